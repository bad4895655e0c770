package panes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Timeline is the list of calls. An entry takes one to three rows.
type Timeline struct {
	Run *fold.Run
	// Len and At give the entries that pass the filter.
	Len int
	At  func(i int) *fold.Row
	// Cursor is the selected entry, or -1.
	Cursor int
	// Tail keeps the end in view, even if the cursor is not.
	Tail    bool
	Focused bool
	Now     time.Time
}

// Window draws the entries from *top on, which it moves to keep the cursor in
// view. It also returns the entry that each row belongs to.
func (t Timeline) Window(top *int, width, height int) (rows []draw.Line, owners []*fold.Row) {
	// reach is the first entry in view when last is at the bottom.
	reach := func(last int) int {
		room := height
		for i := last; i >= 0; i-- {
			if room -= len(t.entry(t.At(i), width)); room < 0 {
				return min(i+1, last)
			}
		}
		return 0
	}
	end := reach(t.Len - 1)
	if t.Tail || *top > end {
		*top = end
	}
	if !t.Tail && t.Cursor >= 0 {
		*top = min(max(*top, reach(t.Cursor)), t.Cursor)
	}
	*top = max(*top, 0)
	for i := *top; i < t.Len && len(rows) < height; i++ {
		for n, line := range t.entry(t.At(i), width) {
			mark := draw.Gap(1)
			if i == t.Cursor && n == 0 {
				mark = draw.Accent.S("▸")
			}
			line = draw.Line{mark}.Add(line.Clip(width - 2)...).Fit(width)
			if i == t.Cursor && t.Focused {
				line = line.With(draw.Selected)
			} else if i == t.Cursor {
				line = line.With(draw.Marked)
			}
			rows, owners = append(rows, line), append(owners, t.At(i))
		}
	}
	if spare := height - len(rows); spare > 0 && *top > 0 {
		// The entry above does not fit whole, but its start is better than a gap.
		above := t.At(*top - 1)
		lines := t.entry(above, width)
		lines = draw.Indent(lines[:min(spare, len(lines))], 1)
		rows, owners = append(lines, rows...), append(slices.Repeat([]*fold.Row{above}, len(lines)), owners...)
	}
	return rows, owners
}

// Strip is the calls around the cursor at a glance, in at most width cells. Each
// is a bar that rises with its time, or its mark if it needs a look.
func (t Timeline) Strip(width int) (strip draw.Line) {
	bars := []rune("▁▂▃▄▅▆▇")
	to := min(max(t.Cursor+1+width/2, width), t.Len)
	for i := max(to-width, 0); i < to; i++ {
		switch r := t.At(i); {
		case r.Invocation == nil:
		case r.Reply == nil || r.Reply.Code != "" || r.Problem():
			strip = append(strip, Status(r))
		default:
			ink := draw.Faint
			if i == t.Cursor {
				ink = draw.Accent
			}
			// Each step up is twice the time, from 16 ms to a second.
			height := min(bits.Len(uint(max(r.Reply.Duration.Milliseconds(), 0)/16)), len(bars)-1)
			strip = append(strip, ink.S(string(bars[height])))
		}
	}
	if len(strip) < 3 {
		return nil
	}
	return strip
}

func (t Timeline) entry(r *fold.Row, width int) []draw.Line {
	width -= 2
	digits := 2
	if t.Run.Latest != nil {
		digits = max(digits, len(fmt.Sprint(t.Run.Latest.ID)))
	}
	if r.Notice != nil {
		glyph, ink := noticeMark(r)
		rows := draw.Line{draw.Gap(digits + 1), ink.S(glyph + " "), ink.S(r.Notice.Text)}.Wrap(width, digits+3)
		return rows[:min(len(rows), 2)]
	}
	head := draw.Line{draw.Dim.F("%*d ", digits, r.ID)}
	under := draw.Line{draw.Gap(digits + 3)}
	if p := r.Parent; p != nil {
		branch, trunk := "├ ", "│   "
		if p.Steps[len(p.Steps)-1] == r && !p.Running() {
			branch, trunk = "╰ ", "    "
		}
		head, under = head.Add(draw.Faint.S(branch)), draw.Line{draw.Gap(digits + 1), draw.Faint.S(trunk)}
	} else if len(r.Steps) > 0 {
		under = draw.Line{draw.Gap(digits + 1), draw.Faint.S("│ ")}
	}
	head = head.Add(Status(r), draw.Gap(1))
	if r.Invocation.Human {
		head = head.Add(draw.Human.S("you "))
	} else if len(t.Run.Agents) > 1 && r.Parent == nil {
		head = head.Add(draw.Line{draw.AgentInk(r.Agent.Number).S(r.Agent.Name)}.Clip(14)...).Add(draw.Gap(1))
	}
	head = head.Add(draw.Bold.S(r.Invocation.Tool), draw.Gap(1), draw.Text.S(Subject(r)))
	cost := t.cost(r)
	fits := func(l draw.Line) bool { return head.Width()+2+l.Width()+1+max(cost.Width(), 11) <= width }

	var notes []draw.Line
	caused := trouble(r)
	if effect := effect(r); len(caused) == 0 && len(effect) > 0 {
		if fits(effect) {
			head = head.Add(draw.Gap(2)).Add(effect...)
		} else {
			caused = effect
		}
	}
	if r.Invocation.Why != "" {
		if why := (draw.Line{(draw.Dim | draw.Italic).S("“" + r.Invocation.Why + "”")}); fits(why) {
			head = head.Add(draw.Gap(2)).Add(why...)
		} else {
			notes = append(notes, under.Add(why...))
		}
	}
	if len(caused) > 0 {
		notes = append(notes, under.Add(caused...))
	}
	return append([]draw.Line{draw.Spread(head, cost, width)}, notes...)
}

func (t Timeline) cost(r *fold.Row) draw.Line {
	switch {
	case r.Reply != nil:
		// What cost a second or a thousand tokens stands out.
		took, tokens := draw.Dim, draw.Dim
		if r.Reply.Duration >= time.Second {
			took = draw.Text
		}
		if r.Reply.Tokens >= 1000 {
			tokens = draw.Warn
		}
		return draw.Line{took.S(draw.Duration(r.Reply.Duration)), tokens.F(" %4st", draw.Short(r.Reply.Tokens))}
	case r.Running() && t.Now.Sub(r.Time) >= time.Second:
		return draw.Line{draw.Warn.S(draw.Duration(t.Now.Sub(r.Time).Truncate(time.Second))), draw.Gap(6)}
	}
	return nil
}

// Status is a call's state in one character, which does not rely on its colour.
func Status(r *fold.Row) draw.Span {
	switch {
	case r.Hold != nil:
		return (draw.Warn | draw.Bold).S("◆")
	case r.Running():
		return draw.Accent.S("●")
	case r.Reply == nil:
		return draw.Dim.S("?")
	case r.Reply.Code == "held":
		return draw.Dim.S("◇")
	case r.Failed():
		return (draw.Bad | draw.Bold).S("✗")
	case r.Problem():
		return (draw.Bad | draw.Bold).S("!")
	}
	return draw.Good.S("✓")
}

func noticeMark(r *fold.Row) (string, draw.Ink) {
	switch r.Notice.Level {
	case "join":
		return "→", draw.AgentInk(r.Agent.Number)
	case "end":
		return "←", draw.Dim
	case "error":
		return "✗", draw.Bad
	case "warning":
		return "!", draw.Warn
	case "human":
		return "»", draw.Human
	}
	return "·", draw.Dim
}

// Subject is what a call hit, or was aimed at.
func Subject(r *fold.Row) string {
	if r.Reply != nil && r.Reply.Subject != "" {
		return r.Reply.Subject
	}
	if r.Target != nil && len(r.Target.Elements) > 0 {
		var names []string
		for _, e := range r.Target.Elements {
			names = append(names, element(e))
		}
		return strings.Join(names, ", ")
	}
	var args map[string]any
	_ = json.Unmarshal(r.Args(), &args) // a rejected call may have anything here
	if steps, ok := args["steps"].([]any); ok {
		return draw.Count(len(steps), "step")
	}
	for _, name := range []string{"target", "url", "key", "question", "prompt", "expression", "query", "text", "action", "filter"} {
		if s, _ := args[name].(string); s != "" && s != recordings.Withheld {
			return draw.Address(s)
		}
	}
	return ""
}

func element(e recordings.Element) string {
	if e.Name == "" {
		return e.Role
	}
	return e.Role + ` "` + e.Name + `"`
}

// trouble is what went wrong in a call, and what the human had to do with it.
func trouble(r *fold.Row) draw.Line {
	var parts []draw.Line
	add := func(ink draw.Ink, text string) { parts = append(parts, draw.Line{ink.S(text)}) }
	if r.Hold != nil {
		add(draw.Warn, waitsFor(r.Hold.Kind))
	} else if n := len(r.Decisions); n > 0 && r.Decisions[n-1].Verdict != "resumed" {
		if d := r.Decisions[n-1]; d.Text == Subject(r) {
			add(draw.Human, verdict(&recordings.Decision{Verdict: d.Verdict}))
		} else {
			add(draw.Human, verdict(d))
		}
	}
	if r.Failed() && (r.Reply.Code != "denied" || len(parts) == 0) {
		first, _, _ := strings.Cut(r.Reply.Text, "\n")
		add(draw.Bad, cmp.Or(first, r.Reply.Code))
	}
	var effects recordings.Effects
	if r.Reply != nil && len(r.Steps) == 0 {
		effects = r.Reply.Effects
	}
	bad := slices.DeleteFunc(slices.Clone(effects.Requests), func(x recordings.Exchange) bool { return !fold.Bad(x) })
	if len(bad) == 0 && r.Failures > 0 {
		if i := slices.IndexFunc(r.Requests, func(q *fold.Request) bool { return fold.Bad(q.Exchange) }); i >= 0 {
			bad = append(bad, r.Requests[i].Exchange)
		}
	}
	if len(bad) > 0 && !r.Failed() {
		page, _ := r.Place()
		add(draw.Bad, exchange(bad[0], page))
		if more := max(len(bad), r.Failures) - 1; more > 0 {
			add(draw.Bad, fmt.Sprintf("%d more failed", more))
		}
	}
	if n := max(r.Errors, len(effects.Errors)); n > 0 {
		add(draw.Bad, draw.Count(n, "error"))
	}
	if r.Cortex != nil && r.Cortex.Friction != "" {
		parts = slices.Insert(parts, 0, draw.Line{draw.Warn.S("friction: " + r.Cortex.Friction)})
	}
	if len(effects.Alerts) > 0 {
		ink := draw.Info
		if r.Problem() {
			ink = draw.Warn
		}
		add(ink, `"`+effects.Alerts[0]+`"`)
	}
	return draw.Join(draw.Faint.S(" · "), parts...)
}

// effect is what a call did when nothing went wrong.
func effect(r *fold.Row) draw.Line {
	switch {
	case r.Reply == nil || len(r.Steps) > 0:
		return nil
	case len(r.Downloads) > 0:
		return draw.Line{draw.Info.S("↓ " + r.Downloads[0].Name)}
	case r.Reply.Effects.Navigated && r.Invocation.Tool != "navigate":
		return draw.Line{draw.Info.S("→ " + draw.Path(r.Reply.URL, r.Reply.URL))}
	}
	return tally(r.Reply.Effects.Changes).In(draw.Dim)
}

func exchange(x recordings.Exchange, page string) string {
	q := fold.Request{Request: &recordings.Request{Exchange: x}}
	return x.Method + " " + draw.Path(x.URL, page) + " " + q.Outcome()
}

func verdict(d *recordings.Decision) string {
	text := d.Verdict
	if text == "always" {
		text = "always approved"
	}
	if d.Text != "" {
		text += ": " + d.Text
	}
	return text
}

func waitsFor(kind recordings.HoldKind) string {
	switch kind {
	case recordings.HoldPaused:
		return "paused"
	case recordings.HoldPick:
		return "waiting for your pick"
	case recordings.HoldQuestion:
		return "waiting for your answer"
	case recordings.HoldTakeover:
		return "waiting for you to take over"
	}
	return "waiting for approval"
}
