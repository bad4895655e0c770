//go:build full

package app

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
)

// A monkey presses keys, resizes and clicks while hostile events arrive.
func TestNothingOverflowsOrReachesTheTerminal(t *testing.T) {
	var keys []string
	for _, b := range start(t, 80, 24).m.keyTable() {
		keys = append(keys, strings.Fields(b.Keys)[0])
	}
	keys = append(keys, strings.Fields("2 3 4 5 6 7 k [ l esc esc esc esc enter enter 漢 up down")...)
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		u := start(t, 80, 24, func(c *Config) { c.Name = hostile })
		u.deliver(tea.ColorProfileMsg{Profile: []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI, colorprofile.ASCII}[seed%3]})
		for range 600 {
			text := strings.Repeat(hostile, 1+random.IntN(8))
			switch random.IntN(40) {
			case 0:
				u.deliver(tea.WindowSizeMsg{Width: 30 + random.IntN(150), Height: 6 + random.IntN(45)})
			case 1, 2:
				u.deliver(tea.MouseClickMsg{X: random.IntN(u.m.Terminal.Width), Y: random.IntN(u.m.Terminal.Height), Button: tea.MouseLeft})
			case 3:
				u.join(hostile + fmt.Sprint(random.IntN(3)))
				u.url, u.title = text, text
				u.begin(hostile, string(args.Encode(map[string]any{text: text, "list": []any{nil}})), text, rec.Element{Name: text, Context: text})
			case 4:
				u.reply(rec.Reply{Text: text + "\nPOST x\nNEW [e1", Subject: text, Effects: rec.Effects{Alerts: []string{text}, Changes: []rec.Change{{Op: text, Line: text, Was: text}}}})
				u.page("+[e1] textbox \""+text+"\\\n-  [e2]"+text, nil)
				u.cortex(rec.Cortex{PageType: text, Friction: text, Predictions: []rec.Prediction{{Tool: text, P: 7}}})
			case 5:
				u.console("error", text, text)
				u.request(fmt.Sprint(u.seq), text, text, 500, text, text, text)
				u.notice([]string{"hint", "error"}[random.IntN(2)], text)
			case 6:
				kinds := []rec.HoldKind{rec.HoldApproval, rec.HoldRequest, rec.HoldPaused, rec.HoldPick, rec.HoldQuestion, rec.HoldTakeover}
				u.hold(rec.Hold{ID: 1 + random.Int64N(2), Kind: kinds[random.IntN(len(kinds))], What: text, Reason: text, Options: []string{text, text}})
			case 7:
				u.decide(1+random.Int64N(2), text, text)
				u.state(rec.State{Ask: text, Takeover: random.IntN(4) == 0, Rules: []string{text}})
			case 8:
				u.event(rec.Event{Kind: []rec.Kind{rec.KindEnd, rec.KindReply, "future"}[random.IntN(3)]})
			case 9, 10, 11:
				u.waits(time.Second)
			default:
				u.presses(keys[random.IntN(len(keys))])
			}
			u.fits()
			view := u.m.View()
			if rest := sgr.ReplaceAllString(view.Content, "") + view.WindowTitle + u.clipboard; strings.ContainsAny(rest, "\x1b\a\r\x00\u009b\u202e") {
				t.Fatalf("seed %d: a control character got through: %q", seed, rest)
			}
		}
	}
}
