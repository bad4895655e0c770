package steer

import (
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
)

// The conditions of the keys. Each implies that the live workbench is in view and under no overlay.

func (s *Steering) live() bool     { return s.decks.Live() && s.decks.Uncovered() }
func (s *Steering) hasAgent() bool { return s.live() && s.decks.Home.Session.Agent() != nil }
func (s *Steering) paused() bool   { return s.live() && s.Controls.Paused() }
func (s *Steering) picking() bool  { return s.live() && s.Picker.IsOpen() }
func (s *Steering) working() bool  { return s.live() && s.Takeover.Active() }
func (s *Steering) idle() bool     { return s.live() && !s.picking() && !s.working() }
func (s *Steering) inTree() bool   { return s.live() && s.decks.Home.HasKeyboard(treePane(s.decks.Home)) }

func (s *Steering) onScreen() bool {
	return s.live() && s.decks.Frames.Available() && s.decks.Home.HasKeyboard(screenPane(s.decks.Home))
}

// takeOver does so on the Screen pane if that has the keyboard, and otherwise in the tree.
func (s *Steering) takeOver() {
	if s.onScreen() && s.Hands.possible() {
		s.Hands.takeOver()
		return
	}
	s.Takeover.start()
}

// card holds while a card of one of the kinds can be answered.
func (s *Steering) card(kinds ...recordings.HoldKind) keys.Condition {
	return func() bool {
		if !s.live() || s.working() || !s.Cards.FrontIs(kinds...) {
			return false
		}
		return !s.picking() || s.Picker.open.hold == s.Cards.Front()
	}
}

// CardKeys are the rows of the key table that the card shows. They come before all others.
func (s *Steering) CardKeys() keys.Table {
	cards := s.Cards
	approvable := keys.All(s.idle, s.card(recordings.HoldApproval, recordings.HoldRequest))
	editable := keys.All(s.idle, s.card(recordings.HoldApproval))
	noting := keys.All(s.picking, s.Picker.takesNotes)
	question := s.card(recordings.HoldQuestion)
	paused := s.card(recordings.HoldPaused)
	deniable := s.card(recordings.HoldApproval, recordings.HoldRequest, recordings.HoldPick, recordings.HoldQuestion, recordings.HoldTakeover)
	table := keys.In(keys.Card, []keys.Binding{
		{Keys: "a", Hint: "approve", Help: "approve", When: approvable, Do: cards.decide(recordings.OpApprove)},
		{
			Keys: "A", Hint: "always", Help: "always approve", Detail: "now and whenever the same comes again",
			When: approvable, Do: cards.decide(recordings.OpAlways),
		},
		{Keys: "e", Hint: "edit", Help: "edit arguments", Detail: "then run it", When: editable, Do: cards.edit},
		{
			Keys: "r", Hint: "retarget", Help: "retarget", Detail: "run it on another element",
			When: keys.All(editable, cards.hasElement), Do: s.Picker.retarget,
		},
		{
			Keys: "1 2 3 4 5 6 7 8 9", Shown: "1…9", Hint: "choose", Help: "choose", Detail: "an option of a question",
			When: keys.All(question, cards.hasOptions), DoKey: cards.chooseOption,
		},
		{Keys: "a enter", Hint: "answer", Help: "answer", Detail: "in your own words", When: question, Do: cards.answer},
		{Keys: "p", Hint: "pick", When: keys.All(s.idle, s.card(recordings.HoldPick)), Do: s.Picker.pick},
		{Keys: "t", Hint: "take over", When: s.card(recordings.HoldTakeover), Do: s.takeOver},
		{Keys: "/", Hint: "search", When: keys.All(keys.Not(s.idle), s.inTree), Do: s.searchTree},
		{
			Keys: "enter", Hint: "send", Help: "send your pick", Detail: "space marks several, and m adds a comment",
			When: keys.All(s.picking, s.inTree), Do: s.Picker.sendCursor,
		},
		{Keys: "space", Hint: "mark", When: noting, Do: s.Picker.mark},
		{Keys: "m", Hint: "comment", When: noting, Do: s.Picker.comment},
		{
			Keys: "enter", Hint: "click or type", Help: "click or type", Detail: "during a takeover",
			When: keys.All(s.working, s.inTree), Do: s.Takeover.operate,
		},
		{Keys: "enter", Hint: "send", When: keys.All(s.picking, s.onScreen), Do: s.Pointer.send},
		{Keys: "left right up down", Shown: "←↑↓→", Hint: "point", When: keys.All(s.picking, s.onScreen), DoKey: s.Pointer.step},
		{Keys: "enter", Hint: "work in the page", When: keys.All(s.working, s.onScreen, s.Hands.possible), Do: s.Hands.grab},
		{
			Keys: "!", Hint: "press a key", Help: "press a key", Detail: "during a takeover",
			When: keys.All(s.working, s.hasAgent), Do: s.Takeover.askKey,
		},
		{Keys: "t", Hint: "hand back", When: s.working, Do: s.Controls.send(recordings.OpHandBack)},
		{Keys: "d", Hint: "deny", Help: "deny", Detail: "type a reason, then enter", When: deniable, Do: cards.deny},
		{Keys: "esc", Hint: "cancel", When: s.picking, Do: s.Picker.cancel},
		{Keys: "space", Hint: "resume", When: keys.All(s.paused, paused), Do: s.Controls.togglePause},
		{Keys: "n", Hint: "let one through", When: paused, Do: s.Controls.send(recordings.OpStep)},
	})
	for i, b := range table {
		// Searching and leaving decide nothing.
		if b.Keys != "/" && b.Keys != "esc" {
			table[i] = cards.guarded(b)
		}
	}
	return table
}

func (s *Steering) searchTree() {
	s.decks.Home.AskFilter()
	// Whoever searches has seen the picker.
	if s.Picker.IsOpen() {
		s.Cards.inGrace = false
	}
}

// PauseKeys come early in the footer.
func (s *Steering) PauseKeys() keys.Table {
	toggle := s.Controls.togglePause
	return keys.In(keys.Steer, []keys.Binding{
		{Keys: "space", Hint: "resume", When: s.paused, Do: toggle},
		{Keys: "space", Hint: "pause", Help: "pause, resume", When: keys.All(s.live, s.decks.Home.Browsing), Do: toggle},
		{Keys: "space", When: s.live, Do: toggle},
	})
}

// Keys are the other rows of the key table that steer.
func (s *Steering) Keys() keys.Table {
	controls := s.Controls
	running := func() bool { return s.decks.Home.Session.Run.Running() > 0 }
	free := keys.All(s.idle, s.hasAgent)
	table := keys.In(keys.Steer, []keys.Binding{
		{Keys: "n", Hint: "step", Help: "let one through", Detail: "while paused", When: s.paused, Do: controls.send(recordings.OpStep)},
		{Keys: "P", Help: "pause one agent", Detail: "that of the selected call, or resume it", When: s.hasAgent, Do: controls.toggleAgentPause},
		{Keys: "K", Hint: "stop call", When: keys.All(s.live, running), Do: controls.stop},
		{Keys: "K", Help: "stop the call", Detail: "or a hung page", When: s.live, Do: controls.stop},
		{Keys: "M", Hint: "ask mode", Help: "ask mode", Detail: "which calls wait for approval", When: s.live, Do: controls.chooseAskMode},
		{Keys: "b", Hint: "rules", Help: "breakpoint rules", When: s.live, Do: controls.editRules},
		{Keys: "p", Hint: "pick", Help: "pick an element", Detail: "for the agent", When: free, Do: s.Picker.pick},
		{Keys: "m", Hint: "message", Help: "message the agent", Detail: "it goes with the next reply", When: s.hasAgent, Do: controls.message},
		{Keys: "t", Hint: "take over", Help: "take over", Detail: "and hand back; on Screen, by sight", When: free, Do: s.takeOver},
		{Keys: ":", Help: "your own call", Detail: "starting from the selected one", When: s.hasAgent, Do: controls.ownCall},
	})
	return append(table, s.noteKeys()...)
}
