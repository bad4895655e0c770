package panes

import (
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Card says who waits for the human, for what, where and why, in at most
// height rows.
func Card(h *fold.Hold, width, height int) (title draw.Line, rows []draw.Line) {
	verb := map[recordings.HoldKind]string{
		recordings.HoldRequest:  "has a request waiting to go out",
		recordings.HoldPaused:   "is paused before",
		recordings.HoldPick:     "asks you to pick an element",
		recordings.HoldQuestion: "asks",
		recordings.HoldTakeover: "asks you to take over",
	}[h.Kind]
	if verb == "" {
		verb = "wants to"
	}
	who := h.Agent.Name
	if who == "" {
		who = "A page"
	}
	title = draw.Line{(draw.Warn | draw.Bold).S("◆ " + who + " " + verb)}

	var facts []draw.Line
	if h.Kind == recordings.HoldApproval && h.Row != nil {
		if with := payload(h); with != "" {
			facts = append(facts, atMost(draw.Line{draw.Dim.S("with "), draw.Info.S(with)}.Wrap(width, 5), max(height-4, 1), width)...)
		}
	}
	var where, rule draw.Line
	if h.URL != "" && !strings.Contains(h.What, h.URL) {
		where = draw.Line{draw.Dim.S("on "), draw.Text.S(draw.Address(h.URL))}
	}
	if h.Reason != "" && h.Kind != recordings.HoldPaused {
		rule = draw.Line{draw.Dim.S("rule: "), draw.Warn.S(h.Reason)}
	}
	if line := draw.Join(draw.Gap(3), where.Clip(max(width-rule.Width()-3, width/2)), rule); len(line) > 0 {
		facts = append(facts, line)
	}
	if h.Row != nil && h.Row.Invocation.Why != "" {
		facts = append(facts, draw.Line{draw.Dim.S("why: "), draw.Italic.S(h.Row.Invocation.Why)})
	}
	if len(h.Options) > 0 {
		var options []draw.Line
		for i, o := range h.Options {
			options = append(options, draw.Line{(draw.Warn | draw.Bold).F("%d ", i+1), draw.Text.S(o)})
		}
		if all := draw.Join(draw.Gap(4), options...); all.Width() <= width || len(options) > height-2 {
			options = all.Wrap(width, 0)
		}
		facts = append(options, facts...)
	}
	rows = atMost(draw.Bold.Paragraphs(h.What, width), max(height-len(facts), 2), width)
	return title, atMost(append(rows, facts...), height, width)
}

// payload is what a held call would do that its description leaves out.
func payload(h *fold.Hold) string {
	var parts []string
	for _, a := range arguments(h.Row.Args()) {
		switch a[0] {
		case "target", "ref", "selector", "from", "to", "why", "tab", "timeout", "snapshot", "settle":
		default:
			if a[0] == "" {
				parts = append(parts, a[1])
			} else if a[1] == "true" || !strings.Contains(h.What, a[1]) {
				parts = append(parts, a[0]+"="+a[1])
			}
		}
	}
	return strings.Join(parts, " ")
}

// atMost keeps n rows, and says so if there were more.
func atMost(rows []draw.Line, n, width int) []draw.Line {
	if n = max(n, 1); len(rows) <= n {
		return rows
	}
	more := draw.Line{draw.Warn.F("+%s in Call", draw.Count(len(rows)-n, "line"))}
	return append(rows[:n-1:n-1], draw.Spread(rows[n-1], more, width))
}
