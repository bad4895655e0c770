package app

import (
	"image/color"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

func atBothSizes(t *testing.T, story func(*user)) {
	story(start(t, 80, 24))
	story(start(t, 160, 45))
}

func TestGoldenWelcome(t *testing.T) {
	atBothSizes(t, func(u *user) {
		u.state(rec.State{Ask: "none", Recording: "on"})
		u.notice("info", "No display found, so Chrome will run headless.")
		u.golden("welcome")
		u.presses("?")
		u.golden("help")
	})
}

func TestGoldenPanes(t *testing.T) {
	atBothSizes(t, func(u *user) {
		u.shop(500)
		u.golden("calls")
		for _, p := range [][2]string{{"2 w", "page"}, {"4", "network"}, {"enter", "request"}, {"6", "cortex"}} {
			u.presses(p[0])
			u.golden(p[1])
		}
	})
}

func TestGoldenCard(t *testing.T) {
	atBothSizes(t, func(u *user) {
		u.shop(500)
		u.deleteBeta()
		u.waits(3 * time.Second)
		u.deliver(tea.BackgroundColorMsg{Color: color.White})
		u.golden("held-light")
		u.deliver(tea.BackgroundColorMsg{Color: color.Black})
		u.presses("r /")
		u.types("alpha")
		u.presses("enter")
		u.golden("retarget")
		u.presses("esc esc 7")
		u.deliver(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
		u.golden("held-plain")
	})
}

func TestGoldenAgents(t *testing.T) {
	u := start(t, 120, 30)
	u.shop(500)
	u.join("codex")
	u.begin("ask_human", `{"question":"Which card should I pay with?"}`, "")
	u.hold(rec.Hold{ID: 1, Kind: rec.HoldQuestion, What: "Which card should I pay with?", Options: []string{"Visa", "Company card"}})
	u.notice("hint", "Press m to message the agent.")
	u.waits(time.Second)
	u.golden("question")
	u.presses("M")
	u.golden("ask-mode")
}
