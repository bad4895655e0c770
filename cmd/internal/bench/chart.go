package main

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// chart draws a panel of bars for each of the main rows. Each panel is linear
// from zero on a scale of its own. The background is drawn too, since an image
// cannot know the colours of the page around it.
func (r *results) chart() string {
	const (
		columns     = 3
		panelWidth  = 310
		panelHeight = 132
		labelWidth  = 132
		barWidth    = 112
		margin      = 18
	)
	keys := []string{"flow", "flow characters", "react", "click", "fill", "navigate", "evaluate", "start", "memory", "article", "rows10000", "agents"}
	field := slices.DeleteFunc(contestants(), func(c contestant) bool { return c.kind == oursBare || c.kind == tunedPeer })
	width := columns*panelWidth + margin
	height := len(keys)/columns*panelHeight + margin + 24

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" role="img">
<title>Pitwall beside its peers: medians, lower is better</title>
<style>
text { font: 12px system-ui, sans-serif; fill: #424a53 } .title, text.ours { font-weight: 600; fill: #1f2328 } .title { font-size: 13px }
.page { fill: #fff } rect.ours { fill: #d9480f } rect.peer { fill: #6e8099 } rect.floor { fill: #c5ccd4 }
@media (prefers-color-scheme: dark) {
  text { fill: #b1bac4 } .title, text.ours { fill: #f0f6fc }
  .page { fill: #0d1117 } rect.ours { fill: #ff8a4c } rect.floor { fill: #3d4651 }
}
</style>
<rect class="page" width="%[1]d" height="%[2]d" rx="8"/>
`, width, height)
	text := func(class string, x, y float64, content string) {
		fmt.Fprintf(&svg, `<text class="%s" x="%.0f" y="%.0f">%s</text>`+"\n", class, x, y, html.EscapeString(content))
	}
	rows := comparedRows()
	for i, key := range keys {
		x := float64(margin + i%columns*panelWidth)
		y := float64(margin + i/columns*panelHeight + 12)
		text("title", x, y, rows[slices.IndexFunc(rows, func(w row) bool { return w.key == key })].title+", "+unitOf(key))
		var longest float64
		for _, c := range field {
			value, _ := r.median(key, c.name)
			longest = max(longest, value)
		}
		for _, c := range field {
			value, ok := r.median(key, c.name)
			if !ok {
				continue
			}
			y += 19
			class := map[kind]string{ours: "ours", peer: "peer", bareCDP: "floor"}[c.kind]
			length := max(1, barWidth*value/longest)
			text(class, x, y, strings.TrimPrefix(c.title, "Chrome "))
			fmt.Fprintf(&svg, `<rect class="%s" x="%.0f" y="%.0f" width="%.1f" height="12"/>`+"\n", class, x+labelWidth-30, y-10, length)
			text(class, x+labelWidth-25+length, y, number(value))
		}
	}
	text("note", margin, float64(height-margin),
		"Medians; shorter is better. Each panel has its own scale. Pitwall's snapshots are budgeted; the others hold the whole page.")
	return svg.String() + "</svg>\n"
}
