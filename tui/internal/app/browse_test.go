package app

import (
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

func TestEveryPaneFollowsTheSelectedCall(t *testing.T) {
	u := start(t, 160, 45)
	u.shop(500)
	u.sees(`+ alert "Could not save"`, "500 POST   /api/items", "✗ Uncaught TypeError")
	u.presses("g j")
	u.sees("t1 Sign in", "200 GET    /login", "Nothing logged yet.", "f follows")
	u.seesNo("+ alert", "500 POST")
	u.presses("2")
	u.sees(`[e1] textbox "Email"`, "1 more not sent")
	u.presses("l")
	u.sees(`row "Beta 12.00"`, "loaded 3 items", "2 from this call")

	u.deleteBeta()
	u.sees("▸ 2 ✓ run_plan")
	u.presses("f")
	u.sees("▸ 7 ◆ click")
}

func TestProblemKeysGoRound(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	for _, step := range [][2]string{{"]", "▸ 5 ✗"}, {"]", "▸ 6 !"}, {"g [", "▸ 6 !"}, {"[", "▸ 5 ✗"}} {
		u.presses(step[0])
		u.sees(step[1])
	}
}

func TestALateErrorMarksItsCallAndASearchFindsIt(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.presses("/")
	u.types("socket LOST")
	u.sees("Nothing in this run matches")
	u.console("error", "Lost the socket", "")
	u.sees("▸ 6 ! click", "1 of 1 found")
	u.seesNo("navigate")
	u.presses("enter esc")
	u.sees("navigate")
}

func TestFilterNarrowsOnlyTheFocusedPane(t *testing.T) {
	u := start(t, 160, 45)
	u.shop(500)
	u.presses("4 /")
	u.types("post login")
	u.presses("enter")
	u.sees("303 POST   /login", "loaded 3 items", "navigate /login")
	u.seesNo("500 POST")
	u.presses("enter")
	u.sees("Request body", "password={{secret:PASSWORD}}", "Cookie: [redacted]")
	u.presses("5 enter")
	u.sees("at save (app.js:41)")
}

func TestWholeTreeIsAskedForOnlyAtTheLatestCall(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.presses("2")
	u.seesNo("Autumn report")
	u.presses("w")
	u.sees(`░ [e11] clickable "Autumn report"`)
	u.sent(rec.Command{Op: rec.OpLook, Agent: "claude-code"})
	u.presses("w h w")
	u.sent()
}

func TestCopy(t *testing.T) {
	u := start(t, 80, 24)
	copied := func(keys, want string) {
		t.Helper()
		if u.presses(keys); u.clipboard != want {
			t.Errorf("%s copied %q, want %q", keys, u.clipboard, want)
		}
	}
	copied("j y", "codex mcp add pitwall -- pitwall mcp")
	u.shop(500)
	copied("4 y", site+"/api/items")
	copied("2 y", `[e7] button "Save"`)
	u.begin("evaluate", `{"expression": "a < 'b'"}`, "")
	copied("esc y", `pitwall call evaluate '{"expression":"a < '\''b'\''"}'`)
}

func TestMouse(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.clicks("navigate")
	u.sees("▸ 1 ✓ navigate")
	u.deliver(tea.MouseWheelMsg{X: 5, Y: 3, Button: tea.MouseWheelDown})
	u.sees("▸ 2 ✓ run_plan")
	u.clicks("Network")
	u.clicks("303 POST")
	u.seesNo("r2 · document")
	u.clicks("303 POST")
	u.sees("r2 · document")
}

func TestAgentsAreFilteredAndPausedOneByOne(t *testing.T) {
	u := start(t, 100, 30)
	u.shop(500)
	u.join("codex")
	u.begin("view_page", `{}`, "")
	u.presses("z @")
	u.sees("Calls of claude-code", "navigate")
	u.seesNo("codex view_page")
	u.presses("@ P")
	u.sees("codex view_page")
	u.seesNo("navigate")
	u.sent(rec.Command{Op: rec.OpPause, Agent: "codex"})
	u.state(rec.State{PausedAgents: []string{"codex"}})
	u.sees("codex (paused)")
	u.presses("P")
	u.sent(rec.Command{Op: rec.OpResume, Agent: "codex"})
}

func TestQuitAsksOnlyIfThatClosesAnAgentsBrowser(t *testing.T) {
	for _, c := range []struct{ owns, connected bool }{{true, true}, {true, false}, {false, true}} {
		u := start(t, 80, 24, func(config *Config) { config.OwnsBrowser = c.owns })
		u.shop(200)
		if !c.connected {
			u.event(rec.Event{Kind: rec.KindEnd})
		}
		if u.presses("q"); u.quit == (c.owns && c.connected) {
			t.Fatalf("%+v: quit is %v", c, u.quit)
		}
		if !u.quit {
			u.sees("claude-code is connected")
			if u.presses("n"); u.quit {
				t.Fatal("n quit")
			}
			if u.presses("q y"); !u.quit {
				t.Fatal("y did not quit")
			}
		}
		u.sent()
	}
}

func TestAnIdleScreenHasNoTimerAndLoadsNothingUnseen(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.begin("wait_for", `{"text":"Done"}`, "")
	u.waits(5 * time.Second)
	u.sees("● wait_for Done", "5s")
	u.reply(rec.Reply{Text: "Found"})
	u.waits(2 * time.Second)
	if len(u.timers) > 0 || u.loads > 0 {
		t.Errorf("%d timers, %d blobs loaded", len(u.timers), u.loads)
	}
}

func TestAMissingBlobIsReported(t *testing.T) {
	u := start(t, 160, 45)
	u.shop(500)
	clear(u.blobs)
	u.presses("2")
	u.sees("Cannot read the page: file does not exist", "Cannot show the picture")
}

func TestGraphicsAreDrawnOverThePaneAndRemovedWithIt(t *testing.T) {
	for _, c := range []struct{ term, program, draws, erases string }{
		{"xterm-kitty", "", "\x1b_G", "a=d"},
		{"xterm", "iTerm.app", "\x1b]1337;File=", ""},
		{"foot", "", "\x1bP0;1q", ""},
		{"tmux-256color", "iTerm.app", "", ""},
	} {
		u := start(t, 80, 24, func(config *Config) {
			config.Getenv = func(name string) string { return map[string]string{"TERM": c.term, "TERM_PROGRAM": c.program}[name] }
		})
		u.deliver(uv.CellSizeEvent{Width: 8, Height: 16})
		u.deliver(uv.PrimaryDeviceAttributesEvent{62, 4, 22})
		u.shop(500)
		u.raw = ""
		u.presses("7")
		u.waits(time.Second)
		u.sees("▀▀▀")
		if c.draws == "" && u.raw != "" || c.draws != "" && !strings.HasPrefix(u.raw, "\x1b7\x1b[8;14H"+c.draws) {
			t.Errorf("%s was sent %.40q", c.term, u.raw)
		}
		u.raw = ""
		if u.presses("1"); !strings.Contains(u.raw, c.erases) {
			t.Errorf("%s: the picture was not removed", c.term)
		}
	}
}

const hostile = "\x1b]0;owned\a\x1b[2J\u009b31m\r\u202e漢字👩‍👩‍👧❤️\xff\x00"

var sgr = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestAnElementThatMayHaveMovedIsOutlinedOnlyInThePictureFromBefore(t *testing.T) {
	u := start(t, 80, 24)
	u.deliver(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
	u.shop(500)
	u.presses("7")
	u.sees("640×360")
	u.seesNo("##")
	u.presses("enter")
	u.sees("before the call", "##")
}

func TestASearchReadsPagesAndBodies(t *testing.T) {
	for word, want := range map[string]string{"抹茶": "4", "doctype": "1"} {
		u := start(t, 80, 24)
		u.shop(200)
		u.presses("/")
		u.types(word)
		u.sees("▸ "+want, "1 of 1 found")
	}
}

func TestAScreenThatIsLeftOpenDropsItsOldestRows(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.presses("/")
	u.types("view")
	u.presses("enter g")
	for range 26_000 {
		u.begin("view_page", `{}`, "")
		u.reply(rec.Reply{})
	}
	u.presses("g")
	u.sees("6.0k older ones not shown", "1 of 20000 found", "▸ 6007 ")
}
