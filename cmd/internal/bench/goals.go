package main

import (
	"fmt"
	"math"
)

// figure is the best median among contestants of a kind, in one row.
type figure struct {
	row  string
	kind kind
}

// goal holds if Pitwall's figure in a row is at most limit times another figure.
type goal struct {
	title, wanted string
	row           string
	against       figure
	limit         float64
}

func goals() []goal {
	faster := func(title, row string, times float64) goal {
		return goal{
			title:   title,
			wanted:  fmt.Sprintf("%g× faster than the best peer", times),
			row:     row,
			against: figure{row: row, kind: peer},
			limit:   1 / times,
		}
	}
	linear := func(what, row string, from int) goal {
		title := fmt.Sprintf("%s, %s to %s elements", what, number(float64(from)), number(float64(10*from)))
		return goal{
			title:   title,
			wanted:  "linear: within 12×",
			row:     fmt.Sprint(row, " at ", 10*from),
			against: figure{row: fmt.Sprint(row, " at ", from), kind: ours},
			limit:   12,
		}
	}
	return []goal{
		faster("The ten-step flow", "flow", 2),
		{"The ten-step flow", "within 1.4× of bare CDP", "flow", figure{row: "flow", kind: bareCDP}, 1.4},
		{"Reply characters in that flow", "half of the best peer's", "flow characters", figure{row: "flow characters", kind: peer}, 1.0 / 2},
		{"The same as one plan", "a third of the best peer's", "plan characters", figure{row: "flow characters", kind: peer}, 1.0 / 3},
		faster("A task in a React app", "react", 1.3),
		{"Reply characters in the React task", "0.6 of the best peer's", "react characters", figure{row: "react characters", kind: peer}, 0.6},
		{"Click, with its diff", "no slower than the best peer without one", "click", figure{row: "click", kind: peer}, 1},
		faster("Fill six fields", "fill", 3),
		faster("Evaluate", "evaluate", 5),
		{"Navigate, with its view", "no slower than the best peer without one", "navigate", figure{row: "navigate", kind: peer}, 1},
		faster("Default snapshot, long article", "article", 5),
		faster("Default snapshot, 1,000 rows", "rows1000", 15),
		faster("Default snapshot, 10,000 rows", "rows10000", 50),
		{"Search of 10,000 rows", "5× faster than the best peer's snapshot", "search", figure{row: "rows10000", kind: peer}, 1.0 / 5},
		{"The same, without a match", "5× faster than the best peer's snapshot", "miss", figure{row: "rows10000", kind: peer}, 1.0 / 5},
		{"The page's own work", "within 1.1× of bare Chrome", "page", figure{row: "page", kind: bareCDP}, 1.1},
		faster("Start to first page", "start", 1.4),
		{"Memory after 10,000 rows", "a quarter of the best peer's", "memory", figure{row: "memory", kind: peer}, 1.0 / 4},
		{"The flow, recorded and watched", "within 1.1× of neither", "flow", figure{row: "flow", kind: oursBare}, 1.1},
		{"The flow, with the live page in view", "within 1.15× of no screen", "flow in view", figure{row: "flow in view", kind: oursBare}, 1.15},
		{"A Playwright script on the endpoint", "within 1.5× of bare Chrome", "script", figure{row: "script", kind: bareCDP}, 1.5},
		linear("Snapshot", "snapshot", 1000),
		linear("Snapshot", "snapshot", 10_000),
		linear("Search", "search", 1000),
		linear("Search", "search", 10_000),
		linear("Search without a match", "miss", 1000),
		linear("Search without a match", "miss", 10_000),
		{"Click with its diff, 1,000 to 100,000 elements", "costs by the change: within 10×", "click at 100000", figure{row: "click at 1000", kind: ours}, 10},
		{"Time, 1,000 to 10,000 calls", "linear: within 12×", "time at 10000", figure{row: "time at 1000", kind: ours}, 12},
		{"Memory, 1,000 to 10,000 calls", "linear: within 12×", "memory at 10000", figure{row: "memory at 1000", kind: ours}, 12},
		{"Key to paint after 10,000 calls", "within 3× of an empty run", "key at 10000", figure{row: "key at 2", kind: ours}, 3},
	}
}

// idleLimit is what "near zero" is taken to mean, in per cent of one core.
const idleLimit = 1.0

// sightLimit is the most milliseconds from a click in a takeover to its effect on the screen.
const sightLimit = 150

// verdict is a goal's row of the table, or nil if it was not measured.
func (r *results) verdict(g goal) []string {
	own, ok := r.median(g.row, "pitwall")
	_, other, found := r.best(g.against.row, g.against.kind)
	if !ok || !found {
		return nil
	}
	ratio := own / other
	measured := ratioText(ratio) + "×"
	if g.against.kind == peer && unitOf(g.row) == "ms" {
		measured += " slower"
		if ratio < 1 {
			measured = ratioText(1/ratio) + "× faster"
		}
	}
	return []string{g.title, g.wanted, measured, holds(ratio <= g.limit)}
}

func (r *results) verdicts() [][]string {
	var rows [][]string
	for _, g := range goals() {
		if row := r.verdict(g); row != nil {
			rows = append(rows, row)
		}
	}
	nearZero := fmt.Sprintf("near zero: under %g%% of a core", idleLimit)
	for _, g := range []struct {
		goal
		unit string
	}{
		{goal{title: "Idle CPU", wanted: nearZero, row: "idle", limit: idleLimit}, "%"},
		{goal{title: "Idle CPU, with the live page in view", wanted: nearZero, row: "idle in view", limit: idleLimit}, "%"},
		{goal{title: "A click in a takeover, to its effect", wanted: fmt.Sprintf("under %d ms", sightLimit), row: "takeover click", limit: sightLimit}, " ms"},
	} {
		own, measured := r.median(g.row, "pitwall")
		if measured {
			rows = append(rows, []string{g.title, g.wanted, number(own) + g.unit, holds(own < g.limit)})
		}
	}
	return rows
}

func holds(ok bool) string {
	if ok {
		return "yes"
	}
	return "**no**"
}

// ratioText keeps two decimals where a goal could turn on them.
func ratioText(ratio float64) string {
	if ratio < 3 {
		return fmt.Sprintf("%.2f", ratio)
	}
	return number(ratio)
}

// number has one decimal below 20, and commas above 999.
func number(value float64) string {
	whole := int(math.Round(value))
	switch {
	case value < 19.95:
		return fmt.Sprintf("%.1f", value)
	case whole < 1000:
		return fmt.Sprint(whole)
	}
	text := fmt.Sprint(whole)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
