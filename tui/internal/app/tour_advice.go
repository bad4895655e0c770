package app

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// advice says what is going on and what to press, for whatever is on the screen
// now. Each line fits beside the tour's label in 80 columns.
func (m *Model) advice(at stage) (why, do string) {
	if why, do = m.detourAdvice(at); why != "" {
		return why, do
	}
	switch at {
	case watchStage:
		return cmp.Or(m.s.run.Hint, "A scripted agent is about to drive a real Chrome."), "Just watch: each row is one call. `space` would pause it."
	case findStage:
		return m.findAdvice()
	case decideStage:
		return m.decideAdvice()
	case pickStage:
		return m.pickAdvice()
	case replayStage:
		return m.replayAdvice()
	}
	outcome := "Every step went as recorded."
	if m.reruns.ended == 0 {
		outcome = "Nothing was recorded to replay."
	} else if m.reruns.failed {
		outcome = "A replay stops where runs differ."
	}
	return outcome + " Now connect your own agent:", "`q` quits; then run  pitwall setup claude-code  (or codex, cursor…)"
}

// detourAdvice leads back from whatever the user has opened or started on their own.
func (m *Model) detourAdvice(at stage) (why, do string) {
	card := m.card()
	switch p := m.prompt; {
	case p != nil && p.title == denyTitle:
		return "The agent is told your reason, so it can try another way.", "Type one if you like, then press `enter`"
	case p != nil && p.confirm && p.verb == rerunVerb:
		return "A replay acts for real, so it asks first.", "Press `y` to start it."
	case p != nil && p.confirm:
		return "Leaving ends the tour. Next:  pitwall setup CLIENT", "`y` quits, `n` stays."
	case p != nil && p.inline:
		return "Only what matches every word stays in view.", "Type, then press `enter`"
	case p != nil:
		return "Try it: nothing here can harm your own browser.", "`enter` confirms, `esc` goes back to the tour."
	case m.overlay != nil && m.overlay.brief:
		return "That is how it went.", "`esc` closes it."
	case m.overlay != nil || m.s != m.home:
		return "Look around for as long as you like.", "`esc` goes back to the tour."
	case m.s.run.State.Takeover:
		return "You have the browser, and the agent waits.", "Press `t` to hand it back."
	case m.gate.picker != nil && m.gate.picker.hold == nil, m.gate.picker != nil && m.gate.picker.op == recordings.OpRetarget:
		return "You are choosing an element for the agent.", "`j` `k` move, `enter` sends it, `esc` goes back."
	case card != nil && card.Kind == recordings.HoldApproval && at == replayStage:
		return "Even a replay needs your word for this step.", "Press `a` to approve it."
	case card != nil && card.Kind == recordings.HoldPick && at == replayStage:
		return "The replay has lost an element, and asks you for it.", "`j` `k` move, `enter` sends it, `d` gives up."
	case card != nil && card.Kind != recordings.HoldPick && card.Kind != recordings.HoldPaused && (card.Row == nil || !isDelete(card.Row)):
		return "This waits because of your ask mode or rules.", "Press `a` to approve it. `M` changes what waits."
	case m.paused() && (card == nil || card.Kind == recordings.HoldPaused):
		return "Paused: no call reaches the browser.", "`space` resumes, `n` lets one call through."
	case m.s.state(m.s.focus).filter != "" && m.gate.picker == nil, m.s.only != nil:
		return "A filter hides part of the run.", "`esc` clears it."
	}
	return "", ""
}

func (m *Model) findAdvice() (why, do string) {
	s, failed := m.s, m.scripted(caused500)
	list := &s.panes[networkPane]
	switch {
	case s.request != nil && is500(s.request):
		return `Found it: the page sends "name", but the server wants "title".`, "Press `esc` and the agent goes on."
	case s.request != nil:
		return "This request went well. The one to find answered 500.", "Press `esc` to go back to the list."
	case s.focus != networkPane && s.selected != failed:
		return "One call went wrong. The agent waits while you find out why.", "Press `]` to jump to the problem."
	case s.focus != networkPane:
		return fmt.Sprintf("Every pane now shows the moment of call %d, when Save failed.", failed.ID), "Press `4` to see its requests."
	case s.call() == nil || s.call().ID < failed.ID:
		return "These are the requests from before the failure.", "Press `]` to jump to the problem."
	case list.body.Len > 0 && !is500(list.requestAt(list.scroll.Cursor)):
		return "One of these requests answered 500.", "Move to it with `j` `k`"
	}
	return "There is the 500.", "Press `enter` to open it."
}

func (m *Model) decideAdvice() (why, do string) {
	const deny = "Press `d` to deny it, or `a` to approve."
	switch card, call := m.card(), m.scripted(isDelete); {
	case card != nil && m.clock().Sub(card.Since) > 20*time.Second:
		return "No hurry: the shop hears nothing until you decide.", deny
	case card != nil:
		return "The agent wants to delete an order. Risky calls wait for you.", deny
	case call != nil && call.Reply != nil && call.Reply.Code != "held":
		return m.verdict() + " The agent has been told.", "Keep watching: it is about to ask for your help."
	case m.tour.opened:
		return "The agent reads the same request, then turns to the orders.", "Keep watching: it is about to try something risky."
	}
	return `The bug: the page sends "name", but the server wants "title".`, "Keep watching: the agent is about to try something risky."
}

// verdict says in a few words what came of the agent's Delete.
func (m *Model) verdict() string {
	switch call := m.scripted(isDelete); {
	case call == nil:
		return "Beta was already gone."
	case call.Reply != nil && call.Reply.Code == "denied":
		return "Denied, so Beta stays."
	case call.Failed():
		return "Stopped, so Beta stays."
	case len(call.Decisions) == 0:
		return "Not held, so Beta is gone."
	case call.Decisions[len(call.Decisions)-1].Verdict == "edited" || call.Decisions[len(call.Decisions)-1].Verdict == "retargeted":
		return "It ran as you changed it."
	}
	return "Approved, so Beta is gone."
}

func (m *Model) pickAdvice() (why, do string) {
	const next = "Keep watching: one step is left."
	why = m.verdict() + " Now the agent asks you to point."
	switch _, onElement := m.element(); {
	case m.card() == nil && m.scripted(isPick).Failed():
		return "You picked nothing, and the agent was told so.", next
	case m.card() == nil && m.scripted(isPick).Reply != nil:
		return "The agent got your pick as a ref, and inspects it.", next
	case m.gate.picker == nil:
		return why, "Press `p` to pick an element, or `d` to decline."
	case m.s.focus != pagePane:
		return why, "Press `2` to choose in the page's tree."
	case !onElement:
		return why, "Move with `j` `k` to a line with a ref, such as [e7]."
	}
	return why, "Choose any element with `j` `k` and press `enter`"
}

func (m *Model) replayAdvice() (why, do string) {
	why = "All of that was recorded, and can run again as a test."
	if m.tour.err != nil {
		why = "The script could not go on, but its run can be replayed."
	}
	switch {
	case m.reruns.steps > 0:
		return "Replaying with no model, and checking each step's effects.", "Just watch: the rows of the replay come in below the others."
	case m.s.call() != m.s.run.Latest:
		return why, "Press `f` to go to the last call."
	}
	return why, "Press `R` (shift+r) to replay it."
}
