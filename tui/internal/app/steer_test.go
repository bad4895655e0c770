package app

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/steer"
)

const agent = "claude-code"

var look = rec.Command{Op: rec.OpLook, Agent: agent}

// atTheGate has a click waiting, on a card that has been up for a while.
func atTheGate(t *testing.T) *user {
	u := start(t, 80, 24)
	u.shop(500)
	u.deleteBeta()
	u.waits(time.Second)
	return u
}

// asked has a hold of another kind waiting.
func asked(t *testing.T, h rec.Hold) *user {
	u := start(t, 80, 24)
	u.shop(500)
	u.begin("ask_human", `{}`, "")
	h.ID = 1
	u.hold(h)
	u.waits(time.Second)
	return u
}

func TestKeysTypedAsACardAppearsAreIgnored(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.deleteBeta()
	u.sees("claude-code wants to")
	for range 4 {
		u.seesNo("a approve")
		u.presses("a")
		u.waits(steer.Grace / 2)
	}
	u.sent()
	u.waits(steer.Grace)
	u.sees("a approve")
	u.presses("a")
	u.sent(rec.Command{Op: rec.OpApprove, Hold: 1})
}

func TestACardThatCameWhileTypingGetsItsGraceAfterwards(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.presses("m")
	u.deleteBeta()
	u.types("read a")
	u.waits(5 * time.Second)
	u.presses("enter a")
	u.sent(rec.Command{Op: rec.OpMessage, Agent: agent, Text: "read a"})
}

func TestWaitingCallsQueueRingOnceAndShowInTheTitle(t *testing.T) {
	u := atTheGate(t)
	u.hold(rec.Hold{ID: 2, Kind: rec.HoldRequest, What: "DELETE /api/items/2"})
	u.sees("HELD 2", "1 more waiting", `click button "Delete" in row "Beta 12.00"`)
	u.hold(rec.Hold{ID: 2, Kind: rec.HoldRequest, What: "DELETE /api/items/2"})
	u.presses("A")
	if title := u.m.View().WindowTitle; !strings.Contains(title, "2 waiting") || strings.Count(u.raw, "\a") != 2 {
		t.Errorf("title %q, terminal sent %q", title, u.raw)
	}
	u.decide(1, "always", "")
	u.presses("A") // a double tap must not decide the next one
	u.sent(rec.Command{Op: rec.OpAlways, Hold: 1})
	u.waits(time.Second)
	u.sees("DELETE /api/items/2", "d deny")
	u.seesNo("e edit")
	u.presses("d")
	u.types("not that one")
	u.presses("enter")
	u.sent(rec.Command{Op: rec.OpDeny, Hold: 2, Text: "not that one"})
	u.decide(2, "denied", "not that one")
	u.sees("LIVE", "denied: not that one")
	if title := u.m.View().WindowTitle; title != "pitwall" {
		t.Errorf("title %q", title)
	}
}

func TestACardOutlivesAHeldReplyAndMovesToTheRepeatedCall(t *testing.T) {
	u := atTheGate(t)
	u.reply(rec.Reply{Code: "held", Text: "held: waiting"})
	u.sees("a approve")
	u.deleteBeta()
	u.sees("7 ◇ click", "8 ◆ click", "a approve")
	u.seesNo("more waiting")
}

func TestTheCardShowsWhatWouldBeTyped(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(200)
	u.begin("type", `{"target":"e6","text":"9000","submit":true}`, "")
	u.hold(rec.Hold{ID: 1, Kind: rec.HoldApproval, What: `type textbox "Amount"`})
	u.sees("with text=9000 submit=true")
}

func TestTheCardShowsWhatARequestWouldSend(t *testing.T) {
	t.Parallel()
	u := asked(t, rec.Hold{Kind: rec.HoldRequest, What: "POST /api/pay", Body: `{"amount":9000}`})
	u.sees(`body {"amount":9000}`)
	u.seesNo("and more")
	u.hold(rec.Hold{ID: 1, Kind: rec.HoldRequest, What: "POST /api/pay", Body: strings.Repeat("word ", 800), BodyCut: true})
	u.sees("POST /api/pay", "body word", "and more", "on 127.0.0.1:8000/orders")
}

func TestEditKeepsTheTextUntilItIsAccepted(t *testing.T) {
	u := atTheGate(t)
	u.presses("e")
	u.types("x")
	u.presses("enter")
	u.sees(`{"target":"e9"}x`, "not valid JSON")
	u.sent()

	u.refuse = errors.New(`unknown argument "targt"`)
	u.presses("ctrl+u")
	u.types("targt=e8")
	u.presses("enter")
	u.sees("targt=e8", `unknown argument "targt"`)
	u.sent(rec.Command{Op: rec.OpEdit, Hold: 1, Args: json.RawMessage(`{"targt":"e8"}`)})
}

func TestADenialGoesToTheCardThatItWasTypedFor(t *testing.T) {
	u := atTheGate(t)
	u.presses("d")
	u.decide(1, "lapsed", "")
	u.hold(rec.Hold{ID: 2, Kind: rec.HoldApproval, What: "something else"})
	u.refuse = errors.New("already decided")
	u.presses("enter")
	u.sent(rec.Command{Op: rec.OpDeny, Hold: 1})
	u.sees("✗ already decided", "something else")
}

func TestRetargetBySearching(t *testing.T) {
	u := atTheGate(t)
	u.presses("r /")
	u.types("抹茶 delete")
	u.presses("enter")
	if show := (rec.Command{Op: rec.OpShow, Agent: agent, Target: "e10"}); u.commands[len(u.commands)-1].Target != show.Target {
		t.Errorf("the last command is not %+v: %+v", show, u.commands)
	}
	u.presses("a enter")
	if last := u.commands[len(u.commands)-1]; last.Op != rec.OpShow || last.Target != "" {
		t.Errorf("the highlight was left on: %+v", last)
	}
	retarget := rec.Command{Op: rec.OpRetarget, Agent: agent, Hold: 1}
	chosen := retarget
	chosen.Target = "e10"
	u.sent(look, retarget, chosen)
}

func TestAPickRequestOpensThePicker(t *testing.T) {
	u := asked(t, rec.Hold{Kind: rec.HoldPick, What: "Which report?"})
	u.sees("asks you to pick", "Which report?", "not sent to the model")
	u.presses("p /")
	u.types("autumn")
	u.presses("enter space m")
	u.types("this one")
	u.presses("enter")
	u.sent(look, rec.Command{Op: rec.OpMark, Agent: agent, Hold: 1, Target: "e11"},
		rec.Command{Op: rec.OpSendMarks, Agent: agent, Hold: 1, Target: "e11", Text: "this one"})
}

func TestTheHumansOwnPickEndsInChromeOrOnEsc(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	open := rec.Command{Op: rec.OpPick, Agent: agent}
	u.presses("p esc")
	u.sent(look, open, rec.Command{Op: rec.OpUnpick})

	u.presses("p")
	u.state(rec.State{Picking: true})
	u.sees("Pick an element for claude-code")
	u.state(rec.State{})
	u.seesNo("Pick an element")
	u.sent(look, open)

	// The news that the last picker has closed is not about the one that was opened since.
	u.presses("p")
	u.state(rec.State{Picking: true})
	u.presses("esc p")
	u.state(rec.State{})
	u.sees("Pick an element for claude-code")
	u.state(rec.State{Picking: true})
	u.state(rec.State{})
	u.seesNo("Pick an element")
}

func TestTheCursorStaysOnItsElementWhenTheTreeChanges(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.presses("p j j")
	u.page("+alert \"Saved\"\n+[e20] button \"Undo\"\n"+ordersTree, nil)
	u.presses("enter")
	if !slices.ContainsFunc(u.commands, func(c rec.Command) bool { return c.Op == rec.OpPick && c.Target == "e8" }) {
		t.Errorf("e8 was not picked: %+v", u.commands)
	}
}

func TestAnswers(t *testing.T) {
	u := asked(t, rec.Hold{Kind: rec.HoldQuestion, What: "Which card?", Options: []string{"Visa", "Amex"}})
	answer := func(text string) rec.Command { return rec.Command{Op: rec.OpAnswer, Hold: 1, Text: text} }
	u.presses("3 1 a down enter a")
	u.types("neither")
	u.presses("enter")
	u.sent(answer("Visa"), answer("Amex"), answer("neither"))
}

func TestHeadlessTakeoverHidesThePassword(t *testing.T) {
	u := asked(t, rec.Hold{Kind: rec.HoldTakeover, What: "Please sign in"})
	u.presses("t")
	u.sent(rec.Command{Op: rec.OpTakeOver}, look)
	u.state(rec.State{Takeover: true})
	u.page(loginTree, nil)
	u.sees("TAKEOVER", "Please sign in", "t hand back")
	call := func(tool, args string) rec.Command {
		return rec.Command{Op: rec.OpCall, Agent: agent, Tool: tool, Args: json.RawMessage(args)}
	}

	u.presses("/")
	u.types("textbox password")
	u.presses("enter enter")
	u.types("hunter2")
	u.sees("•••••••")
	u.seesNo("hunter2")
	u.presses("enter j enter ! enter t")
	u.sent(call("type", `{"target":"e2","text":"hunter2"}`), look, call("click", `{"target":"e3"}`), look,
		call("press_key", `{"key":"Enter"}`), look, rec.Command{Op: rec.OpHandBack})
}

func TestPauseStepAndStop(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.presses("n space")
	u.state(rec.State{Paused: true})
	u.begin("view_page", `{}`, "")
	u.hold(rec.Hold{ID: 1, Kind: rec.HoldPaused, What: "view_page"})
	u.sees("PAUSED", "is paused before", "n let one through")
	u.presses("a n K space")
	u.sent(rec.Command{Op: rec.OpPause}, rec.Command{Op: rec.OpStep}, rec.Command{Op: rec.OpStop, Call: 7}, rec.Command{Op: rec.OpResume})
	if strings.Contains(u.raw, "\a") {
		t.Error("a pause rang the bell")
	}
}

func TestRulesAndAskMode(t *testing.T) {
	u := start(t, 80, 24)
	u.state(rec.State{Ask: "risky", Rules: []string{"deny method:DELETE", "allow tool:hover"}})
	u.presses("b down ctrl+d")
	u.types("ask name:pay")
	u.presses("enter esc M j enter M 1")
	u.sent(rec.Command{Op: rec.OpRemoveRule, Text: "allow tool:hover"}, rec.Command{Op: rec.OpAddRule, Text: "ask name:pay"},
		rec.Command{Op: rec.OpAsk, Text: "actions"}, rec.Command{Op: rec.OpAsk, Text: "none"})
}

func TestOwnCallStartsFromTheSelectedOne(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.presses(": enter")
	u.sent(rec.Command{Op: rec.OpCall, Agent: agent, Tool: "click", Args: json.RawMessage(`{"target":"e7"}`)})
}
