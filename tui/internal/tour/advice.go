package tour

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/library"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/steer"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// advice says what is going on and what to press, for whatever is on the screen
// now. Each line fits beside the tour's label in 80 columns.
func (t *Tour) advice(at stage) (why, do string) {
	why, do = t.detourAdvice(at)
	if why != "" {
		return why, do
	}
	switch at {
	case watchStage:
		return cmp.Or(t.decks.Home.Session.Run.Hint, "A scripted agent is about to drive a real Chrome."), "Just watch: each row is one call. `space` would pause it."
	case debugStage:
		return t.debugAdvice()
	case decideStage:
		return t.decideAdvice()
	case noteStage:
		return t.noteAdvice()
	case flowStage:
		return t.flowAdvice()
	}
	return t.outcome() + " Now connect your own agent:", "`q` quits; then run  pitwall setup claude-code  (or codex, cursor…)"
}

// outcome says in a few words how the script ended.
func (t *Tour) outcome() string {
	switch {
	case t.err != nil && t.replayer() != nil:
		return "A flow stops where runs differ."
	case t.err != nil:
		return "The script could not go on."
	case t.replayer() == nil:
		return "Nothing was recorded to replay."
	}
	return "Your flow passed."
}

// detourAdvice leads back from whatever the user has opened or started on their own.
func (t *Tour) detourAdvice(at stage) (why, do string) {
	card := t.steering.Cards.Front()
	p := t.decks.Prompts.Current()
	deck := t.decks.Shown
	switch {
	case p != nil && p.Topic == steer.DenyTopic:
		return "The agent is told your reason, so it can try another way.", "Type one if you like, then press `enter`"
	case p != nil && p.Topic == library.RerunTopic:
		return "A replay acts for real, so it asks first.", "Press `y` to start it."
	case p != nil && p.Topic == steer.CommentTopic:
		return "Your words go to the agent with the element, its styles and picture.", "Type  make it yellow  and press `enter`"
	case p != nil && p.Topic == library.FlowTopic:
		return "A flow is a short YAML file: each step, and what it must cause.", "Type a name, such as  orders  and press `enter`"
	case p != nil && p.Kind == dialog.Confirm:
		return "Leaving ends the tour. Next:  pitwall setup CLIENT", "`y` quits, `n` stays."
	case p != nil && p.Kind == dialog.Inline:
		return "Only what matches every word stays in view.", "Type, then press `enter`"
	case p != nil:
		return "Try it: nothing here can harm your own browser.", "`enter` confirms, `esc` goes back to the tour."
	case deck.HasBriefOverlay() && at == flowStage:
		return "The demo replays a flow as soon as you have saved it by name.", "`esc` closes this."
	case deck.HasBriefOverlay():
		return "That is how it went.", "`esc` closes it."
	case deck.HasOverlay() || !t.decks.AtHome():
		return "Look around for as long as you like.", "`esc` goes back to the tour."
	case t.steering.Takeover.Active():
		return "You have the browser, and the agent waits.", "Press `t` to hand it back."
	case t.steering.Picker.Unasked() && at != noteStage:
		return "You are choosing an element for the agent.", "`j` `k` move, `enter` sends it, `esc` goes back."
	case card != nil && card.Kind == recordings.HoldApproval && at >= flowStage:
		return "Even a replay needs your word for this step.", "Press `a` to approve it."
	case card != nil && card.Kind == recordings.HoldPick:
		return "The replay has lost an element, and asks you for it.", "`j` `k` move, `enter` sends it, `d` gives up."
	case card != nil && !isExpected(card):
		return "This waits because of your ask mode or rules.", "Press `a` to approve it. `M` changes what waits."
	case t.steering.Controls.Paused() && (card == nil || card.Kind == recordings.HoldPaused):
		return "Paused: no call reaches the browser.", "`space` resumes, `n` lets one call through."
	case deck.Active().Filter() != "" && !t.steering.Picker.IsOpen(), deck.Session.Rows.Agent != nil:
		return "A filter hides part of the run.", "`esc` clears it."
	}
	return "", ""
}

// isExpected is true of a pause, and of the hold that the script brings about.
func isExpected(card *timeline.Hold) bool {
	if card.Kind == recordings.HoldPaused {
		return true
	}
	return card.Row != nil && isDelete(card.Row)
}

func (t *Tour) debugAdvice() (why, do string) {
	s := t.decks.Home.Session
	failed := t.scripted(caused500)
	list := panes.Find[*panes.Network](t.decks.Home)
	inList := t.decks.Home.HasFocus(list)
	switch {
	case is500(t.openRequest()):
		return `Found it: the page sends "name", but the server wants "title".`, "Press `esc` and the agent goes on."
	case t.openRequest() != nil:
		return "This request went well. The one to find answered 500.", "Press `esc` to go back to the list."
	case !inList && s.Selection.Row != failed:
		return "One call went wrong. The agent waits while you find out why.", "Press `]` to jump to the problem."
	case !inList:
		return fmt.Sprintf("Every pane now shows the moment of call %d, when Save failed.", failed.N), "Press `4` to see its requests."
	case s.Call() == nil || s.Call().ID < failed.ID:
		return "These are the requests from before the failure.", "Press `]` to jump to the problem."
	case list.Selected() != nil && !is500(list.Selected()):
		return "One of these requests answered 500.", "Move to it with `j` `k`"
	}
	return "There is the 500.", "Press `enter` to open it."
}

func (t *Tour) decideAdvice() (why, do string) {
	const deny = "Press `d` to deny it, or `a` to approve."
	card := t.steering.Cards.Front()
	call := t.scripted(isDelete)
	switch {
	case card != nil && t.decks.Loop.Now().Sub(card.Since) > 20*time.Second:
		return "No hurry: the shop hears nothing until you decide.", deny
	case card != nil:
		return "The agent wants to delete an order. Risky calls wait for you.", deny
	case call != nil && call.Reply != nil && call.Reply.Code != "held":
		return t.verdict() + " The agent has been told.", "Keep watching: it is about to wait for a note from you."
	case t.opened:
		return "The agent reads the same request, then turns to the orders.", "Keep watching: it is about to try something risky."
	}
	return `The bug: the page sends "name", but the server wants "title".`, "Keep watching: the agent is about to try something risky."
}

// verdict says in a few words what came of the agent's Delete.
func (t *Tour) verdict() string {
	call := t.scripted(isDelete)
	switch {
	case call == nil:
		return "Beta was already gone."
	case call.Reply != nil && call.Reply.Code == "denied":
		return "Denied, so Beta stays."
	case call.Failed():
		return "Stopped, so Beta stays."
	case len(call.Decisions) == 0:
		return "Not held, so Beta is gone."
	case slices.Contains([]string{"edited", "retargeted"}, call.Decisions[len(call.Decisions)-1].Verdict):
		return "It ran as you changed it."
	}
	return "Approved, so Beta is gone."
}

func (t *Tour) noteAdvice() (why, do string) {
	const choose = "Point at what should change. In Chrome, Alt+Shift+M does this too."
	tree := panes.Find[*panes.Page](t.decks.Home)
	switch {
	case t.steering.Picker.IsOpen() && !t.decks.Home.HasFocus(tree):
		return choose, "Press `2` to choose in the page's tree."
	case t.steering.Picker.IsOpen():
		return choose, "Choose any line with `j` `k` and press `m` to comment."
	case t.hasOpenNote():
		return "The agent has your note, and edits the shop's style sheet.", "Keep watching, or press `7` to see the page."
	}
	return t.verdict() + " Now the agent waits for a note.", "Press `p` to point at something in the page."
}

// hasOpenNote is true once the agent's wait has a note, or is about to.
func (t *Tour) hasOpenNote() bool {
	waiting := t.scripted(isAboutNotes).Reply == nil
	return slices.ContainsFunc(t.decks.Home.Session.Run.Notes.Queue, func(n recordings.Note) bool {
		return n.State == recordings.NoteWaiting || n.State == recordings.NoteDelivered && !waiting
	})
}

func (t *Tour) flowAdvice() (why, do string) {
	if replayer := t.replayer(); replayer != nil && !replayer.Left {
		return "As  pitwall replay NAME  would: no model, and each step is checked.", "Just watch: the rows of the replay come in below the others."
	}
	why = "The agent has resolved your note: `7` shows the page, `N` the answer."
	if t.scripted(noteIsOver).Failed() {
		why = "The agent has left the note."
	}
	return why, "Now press `F` (shift+f) to keep this run as a test."
}
