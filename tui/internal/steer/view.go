package steer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// Card frames what waits for the human, or what the human is in the middle of.
// It has no rows if there is neither.
func (s *Steering) Card(width, height int) draw.Block {
	box := draw.Box{Ink: draw.Human, Padding: 1}
	var rows []draw.Line
	front := s.Cards.Front()
	switch {
	case !s.decks.Live(), s.Hands.OnPage():
		return draw.Block{}
	case s.Takeover.Active():
		box.Title = (draw.Human | draw.Bold).Line("» You have the browser")
		if front != nil {
			rows = append(rows, draw.Bold.Line(front.What))
		}
		rows = append(rows, draw.Text.Paragraphs("Agents wait and see nothing. Work on Screen (7)"+s.orInChrome()+", or in the tree (2).", width-4)...)
	case s.Picker.IsOpen() && s.Picker.open.hold == nil:
		box.Title = (draw.Human | draw.Bold).Line("» Pick an element for " + recipient(s.Picker.open.agent))
		rows = draw.Text.Paragraphs("Click it on Screen (7)"+s.orInChrome()+", or choose it in the tree (2).", width-4)
	case front != nil:
		box.Ink = draw.Warn
		box.Title = (draw.Warn | draw.Bold).Line("◆ " + s.title(front))
		box.Note = s.queueNote(front)
		rows = holdRows(front, width-4, height-2)
	default:
		return draw.Block{}
	}
	if marks := s.decks.Home.Session.Run.Notes.Marks; s.Picker.IsOpen() && len(marks) > 0 {
		list := draw.Line{draw.Human.Spanf("%d marked: ", len(marks)), draw.Text.Span(strings.Join(marks, ", "))}
		rows = append(rows, list.Clip(width-4))
	}
	box.Keys = s.cardHints(box.Ink)
	return s.decks.Terminal.Theme.Frame(box, rows, width, len(rows)+2)
}

// orInChrome offers the browser's own window, if it has one.
func (s *Steering) orInChrome() string {
	if s.decks.Home.Session.Run.State.Headless {
		return ""
	}
	return " or in Chrome"
}

func recipient(agent *timeline.Agent) string {
	if agent.IsHuman() {
		return "a note"
	}
	return agent.Name
}

var holdVerbs = map[recordings.HoldKind]string{
	recordings.HoldRequest:  "has a request waiting to go out",
	recordings.HoldPaused:   "is paused before",
	recordings.HoldPick:     "asks you to pick an element",
	recordings.HoldQuestion: "asks",
	recordings.HoldTakeover: "asks you to take over",
}

func (s *Steering) title(h *timeline.Hold) string {
	if h.Kind == recordings.HoldApproval && s.Picker.IsOpen() {
		return "Pick another target, here" + s.orInChrome() + ", for"
	}
	return cmp.Or(h.Agent.Name, "A page") + " " + cmp.Or(holdVerbs[h.Kind], "wants to")
}

func (s *Steering) queueNote(front *timeline.Hold) draw.Line {
	var queue, age draw.Line
	others := len(s.decks.Home.Session.Run.Holds) - 1
	if others > 0 {
		queue = draw.Warn.Linef("%d more waiting", others)
	}
	waited := s.decks.Loop.Now().Sub(front.Since).Truncate(time.Second)
	if waited > 0 {
		age = draw.Dim.Line(draw.Duration(waited))
	}
	return draw.Join(draw.Faint.Span(" · "), queue, age)
}

// cardHints has the card's keys, which appear when they begin to work.
func (s *Steering) cardHints(ink draw.Ink) draw.Line {
	if s.Cards.inGrace || s.decks.Prompts.Open() {
		return nil
	}
	var hints []draw.Line
	for _, b := range s.decks.KeyTable().Hints() {
		if b.Group == keys.Card {
			hints = append(hints, draw.Line{(ink | draw.Bold).Span(b.Label()), draw.Text.Span(" " + b.Hint)})
		}
	}
	return draw.Join(draw.Gap(3), hints...)
}

// holdRows say what waits, where and why, in at most height rows.
func holdRows(h *timeline.Hold, width, height int) []draw.Line {
	facts := optionRows(h.Options, width, height)
	with := payload(h)
	if with != "" {
		wrapped := draw.Line{draw.Dim.Span("with "), draw.Info.Span(with)}.Wrap(width, 5)
		facts = append(facts, atMost(wrapped, height-4, width)...)
	}
	if h.Body != "" {
		facts = append(facts, bodyRows(h, width, height-3)...)
	}
	place := placeAndRule(h, width)
	if len(place) > 0 {
		facts = append(facts, place)
	}
	if h.Row != nil && h.Row.Reason() != "" {
		facts = append(facts, draw.Line{draw.Dim.Span("why: "), draw.Italic.Span(h.Row.Reason())})
	}
	what := atMost(draw.Bold.Paragraphs(h.What, width), max(height-len(facts), 2), width)
	return atMost(append(what, facts...), height, width)
}

// bodyRows show what a held request would send, and say if that is not all of it.
func bodyRows(h *timeline.Hold, width, height int) []draw.Line {
	rows := draw.Line{draw.Dim.Span("body "), draw.Info.Span(h.Body)}.Wrap(width, 5)
	if len(rows) <= height && !h.BodyCut {
		return rows
	}
	rows = rows[:min(len(rows), max(height, 1))]
	last := len(rows) - 1
	rows[last] = draw.Spread(rows[last], draw.Warn.Line("and more"), width)
	return rows
}

func placeAndRule(h *timeline.Hold, width int) draw.Line {
	var place, rule draw.Line
	if h.URL != "" && !strings.Contains(h.What, h.URL) {
		place = draw.Line{draw.Dim.Span("on "), draw.Text.Span(draw.Address(h.URL))}
	}
	if h.Reason != "" && h.Kind != recordings.HoldPaused {
		rule = draw.Line{draw.Dim.Span("rule: "), draw.Warn.Span(h.Reason)}
	}
	return draw.Join(draw.Gap(3), place.Clip(max(width-rule.Width()-3, width/2)), rule)
}

// optionRows puts a question's options side by side if they fit, or if there are too many for a row each.
func optionRows(options []string, width, height int) []draw.Line {
	var rows []draw.Line
	for i, option := range options {
		rows = append(rows, draw.Line{(draw.Warn | draw.Bold).Spanf("%d ", i+1), draw.Text.Span(option)})
	}
	all := draw.Join(draw.Gap(4), rows...)
	if len(rows) > 0 && (all.Width() <= width || len(rows) > height-2) {
		return all.Wrap(width, 0)
	}
	return rows
}

// plumbing are the arguments that say where and how a call runs, and not what it does.
var plumbing = []string{"target", "ref", "selector", "from", "to", "why", "tab", "timeout", "snapshot", "settle"}

// payload is what a held call would do that its description leaves out.
func payload(h *timeline.Hold) string {
	if h.Kind != recordings.HoldApproval || h.Row == nil {
		return ""
	}
	var parts []string
	for _, a := range args.List(h.Row.Arguments()) {
		switch {
		case slices.Contains(plumbing, a.Name):
		case a.Name == "":
			parts = append(parts, a.Value)
		case a.Value == "true" || !strings.Contains(h.What, a.Value):
			parts = append(parts, a.Name+"="+a.Value)
		}
	}
	return strings.Join(parts, " ")
}

// atMost keeps n rows, but at least one, and says so if there were more.
func atMost(rows []draw.Line, n, width int) []draw.Line {
	n = max(n, 1)
	if len(rows) <= n {
		return rows
	}
	more := draw.Warn.Linef("+%s in Call", draw.Count(len(rows)-n, "line"))
	return append(rows[:n-1:n-1], draw.Spread(rows[n-1], more, width))
}
