package app

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
)

// binding is a row of the key table, which drives dispatch, the footer, the
// card, the help and the documentation.
type binding struct {
	group string
	// keys are separated by spaces; shown stands for them, if it is set.
	keys, shown string
	// hint is for the footer or the card, and help for the help and the docs. A
	// row without one is left out there. A small help stops at the colon.
	hint, help string
	when       func(*Model) bool
	do         func(m *Model, key string)
}

const (
	groupCard       = "When a call waits"
	groupMove       = "Move"
	groupLook       = "Look"
	groupSteer      = "Steer"
	groupRecordings = "Recordings"
	groupGeneral    = "General"
)

func (b binding) label() string { return cmp.Or(b.shown, strings.Fields(b.keys)[0]) }

func just(do func(*Model)) func(*Model, string) { return func(m *Model, _ string) { do(m) } }

func all(conditions ...func(*Model) bool) func(*Model) bool {
	return func(m *Model) bool {
		return !slices.ContainsFunc(conditions, func(holds func(*Model) bool) bool { return !holds(m) })
	}
}

// keyTable is in order of precedence: a key goes to the first row that applies.
func keyTable() []binding {
	var (
		always    = func(*Model) bool { return true }
		plain     = func(m *Model) bool { return m.overlay == nil }
		welcome   = all(plain, (*Model).welcoming)
		browsing  = func(m *Model) bool { return plain(m) && !m.welcoming() }
		live      = func(m *Model) bool { return plain(m) && m.s.live() }
		recording = func(m *Model) bool { return plain(m) && m.s.steerer == nil }
		agent     = func(m *Model) bool { return live(m) && m.s.agent() != nil }
		several   = func(m *Model) bool { return plain(m) && len(m.s.run.Agents) > 1 }
		takeover  = func(m *Model) bool { return live(m) && m.s.run.State.Takeover }
		picking   = func(m *Model) bool { return live(m) && m.gate.picker != nil }
		idle      = func(m *Model) bool { return live(m) && !takeover(m) && !picking(m) }
		paused    = func(m *Model) bool { return live(m) && m.paused() }
		library   = func(m *Model) bool { return plain(m) && m.config.RecordingsDir != "" }
		hasCall   = func(m *Model) bool { return plain(m) && m.s.call() != nil }
		canRerun  = func(m *Model) bool { return m.config.Rerun != nil && m.reruns.steps == 0 }
		options   = func(m *Model) bool { return len(m.card().Options) > 0 }
	)
	in := func(ps ...pane) func(*Model) bool {
		return func(m *Model) bool { return browsing(m) && slices.Contains(ps, m.s.focus) && !m.s.hasDetail() }
	}
	card := func(kinds ...recordings.HoldKind) func(*Model) bool {
		return func(m *Model) bool {
			return live(m) && !takeover(m) && m.card() != nil && slices.Contains(kinds, m.card().Kind) &&
				(!picking(m) || m.gate.picker.hold == m.card())
		}
	}
	send := func(op recordings.Op) func(*Model, string) {
		return func(m *Model, _ string) { m.send(recordings.Command{Op: op}) }
	}
	decide := func(op recordings.Op) func(*Model, string) {
		return func(m *Model, _ string) { m.send(recordings.Command{Op: op, Hold: m.card().ID}) }
	}
	const (
		approval, request, pick = recordings.HoldApproval, recordings.HoldRequest, recordings.HoldPick
		question, handover      = recordings.HoldQuestion, recordings.HoldTakeover
	)
	return []binding{
		{groupCard, "a", "", "approve", "approve", all(idle, card(approval, request)), decide(recordings.OpApprove)},
		{groupCard, "A", "", "always", "always approve: now and whenever the same comes again", all(idle, card(approval, request)), decide(recordings.OpAlways)},
		{groupCard, "e", "", "edit", "edit arguments: then run it", all(idle, card(approval)), just((*Model).editCall)},
		{groupCard, "r", "", "retarget", "retarget: run it on another element", all(idle, card(approval), (*Model).canRetarget), just((*Model).retarget)},
		{groupCard, "1 2 3 4 5 6 7 8 9", "1…9", "choose", "choose: an option of a question", all(card(question), options), (*Model).chooseOption},
		{groupCard, "a enter", "", "answer", "answer: in your own words", card(question), just((*Model).answer)},
		{groupCard, "p", "", "pick", "", all(idle, card(pick)), just((*Model).pick)},
		{groupCard, "t", "", "take over", "", card(handover), just((*Model).takeOver)},
		{groupCard, "/", "", "search", "", all(func(m *Model) bool { return picking(m) || takeover(m) }, in(pagePane)), just((*Model).filter)},
		{groupCard, "enter", "", "send", "send your pick: the element under the cursor", all(picking, in(pagePane)), just((*Model).sendPick)},
		{groupCard, "enter", "", "click or type", "click or type: during a takeover", all(takeover, in(pagePane)), just((*Model).operate)},
		{groupCard, "!", "", "press a key", "press a key: during a takeover", all(takeover, agent), just((*Model).pressKey)},
		{groupCard, "t", "", "hand back", "", takeover, send(recordings.OpHandBack)},
		{groupCard, "d", "", "deny", "deny: type a reason, then enter", card(approval, request, pick, question, handover), just((*Model).deny)},
		{groupCard, "esc", "", "cancel", "", picking, just((*Model).cancelPick)},
		{groupCard, "space", "", "resume", "", all(paused, card(recordings.HoldPaused)), just((*Model).togglePause)},
		{groupCard, "n", "", "let one through", "", card(recordings.HoldPaused), send(recordings.OpStep)},

		{groupMove, "j k down up", "j k", "move", "down, up: so do the arrows and the wheel", always, (*Model).move},
		{groupMove, "g G home end", "g G", "", "first, last", always, (*Model).move},
		{groupMove, "pgdown pgup ctrl+d ctrl+u", "pgdn", "", "a page down: pgup goes up", always, (*Model).move},
		{groupMove, "h l left right", "h l", "", "previous, next: call, from any pane", in(callsPane), (*Model).stepCall},
		{groupMove, "h l left right", "h l", "call", "", browsing, (*Model).stepCall},
		{groupMove, "enter", "", "open", "open: a call, a request or a message", in(callsPane, networkPane, consolePane), just((*Model).open)},
		{groupMove, "esc", "", "back", "back: or clear the filter", (*Model).canGoBack, just((*Model).back)},
		{groupMove, "1 2 3 4 5 6 7", "1…7", "panes", "panes: Call, Page, Diff, Network, Console, Cortex, Screen", in(callsPane), (*Model).focusPane},
		{groupMove, "1 2 3 4 5 6 7", "", "", "", browsing, (*Model).focusPane},
		{groupMove, "tab shift+tab", "", "", "next pane: shift+tab goes back", browsing, (*Model).focusPane},
		{groupRecordings, "space", "", "stop", "", all(recording, func(m *Model) bool { return m.s.player.playing }), just((*Model).togglePlay)},
		{groupRecordings, "space", "", "play", "play, stop", recording, just((*Model).togglePlay)},
		{groupRecordings, "+ - =", "+ -", "speed", "faster, slower", recording, (*Model).changeSpeed},
		{groupSteer, "space", "", "resume", "", paused, just((*Model).togglePause)},
		{groupSteer, "space", "", "pause", "pause, resume", all(live, browsing), just((*Model).togglePause)},
		{groupLook, "w", "", "whole tree", "whole tree: or only what the model was sent", in(pagePane), just((*Model).toggleWhole)},
		{groupLook, "enter", "", "before, after", "before, after: the picture on Screen", in(screenPane), just(func(m *Model) { m.s.before = !m.s.before })},
		{groupLook, "/", "", "search", "search, filter: the whole run, or the pane in focus", in(callsPane), just((*Model).filter)},
		{groupLook, "/", "", "filter", "", func(m *Model) bool { return browsing(m) && m.s.focus != screenPane }, just((*Model).filter)},
		{groupMove, "] [", "] [", "difference", "", func(m *Model) bool { return !plain(m) && m.overlay.seek != nil }, (*Model).seekInOverlay},
		{groupMove, "] [", "] [", "problem", "problems: the next, the previous", browsing, (*Model).seekProblem},
		{groupMove, "f", "", "", "follow: live calls", browsing, just((*Model).followLive)},
		{groupLook, "z", "", "zoom", "zoom the pane", browsing, just(func(m *Model) { m.s.zoom = !m.s.zoom })},
		{groupLook, "y enter", "", "copy", "", all(welcome, func(m *Model) bool { return len(m.config.Connect) > 0 }), just((*Model).copySnippet)},
		{groupLook, "y", "", "copy", "copy: a call as a shell command, a reply, a line", browsing, just((*Model).copy)},
		{groupLook, "@", "", "agent", "one agent only: then the next, then all", several, just((*Model).nextAgent)},

		{groupSteer, "space", "", "", "", live, just((*Model).togglePause)},
		{groupSteer, "n", "", "step", "let one through: while paused", paused, send(recordings.OpStep)},
		{groupSteer, "P", "", "", "pause one agent: that of the selected call, or resume it", agent, just((*Model).pauseAgent)},
		{groupSteer, "K", "", "stop call", "", all(live, func(m *Model) bool { return m.s.run.Running() > 0 }), just((*Model).stop)},
		{groupSteer, "K", "", "", "stop the call: or a hung page", live, just((*Model).stop)},
		{groupSteer, "M", "", "ask mode", "ask mode: which calls wait for approval", live, just((*Model).askMode)},
		{groupSteer, "b", "", "rules", "breakpoint rules", live, just((*Model).rules)},
		{groupSteer, "p", "", "pick", "pick an element: for the agent", all(idle, agent), just((*Model).pick)},
		{groupSteer, "m", "", "message", "message the agent: it goes with the next reply", agent, just((*Model).messageAgent)},
		{groupSteer, "t", "", "take over", "take over: and hand back", all(idle, agent), just((*Model).takeOver)},
		{groupSteer, ":", "", "", "your own call: starting from the selected one", agent, just((*Model).ownCall)},

		{groupRecordings, "o", "", "recordings", "open a recording", library, just((*Model).openRecording)},
		{groupRecordings, "c", "", "compare", "compare: this run with another", all(library, hasCall), just((*Model).compare)},
		{groupRecordings, "x", "", "export", "export this run", hasCall, just((*Model).export)},
		{groupRecordings, "R", "", "rerun", "rerun to here: up to the selected call", all(hasCall, canRerun), just((*Model).rerun)},

		{groupGeneral, "? q", "", "", "", func(m *Model) bool { return !plain(m) }, just((*Model).back)},
		{groupGeneral, "?", "", "help", "help", plain, just((*Model).help)},
		{groupGeneral, "q ctrl+c", "", "quit", "quit: asks first if that closes an agent's browser", plain, just((*Model).quit)},
		{groupGeneral, "ctrl+c", "", "", "", always, just((*Model).quit)},
		{groupGeneral, "ctrl+l", "", "", "redraw", always, just(func(m *Model) { m.resizeGraphics(); m.run(tea.ClearScreen) })},
	}
}

// active lists the bindings that a key could reach now.
func (m *Model) active() []binding {
	taken := map[string]bool{}
	return slices.DeleteFunc(keyTable(), func(b binding) bool {
		if !b.when(m) {
			return true
		}
		keys := strings.Fields(b.keys)
		shadowed := taken[keys[0]]
		for _, k := range keys {
			taken[k] = true
		}
		return shadowed
	})
}

func (m *Model) press(msg tea.KeyPressMsg) {
	m.flash.line = nil
	if m.prompt != nil {
		m.pressInPrompt(msg)
		return
	}
	key := msg.String()
	for _, b := range keyTable() {
		if !slices.Contains(strings.Fields(b.keys), key) || !b.when(m) {
			continue
		}
		if b.group == groupCard && key != "/" && key != "esc" && m.absorb() {
			return
		}
		b.do(m, key)
		return
	}
}
