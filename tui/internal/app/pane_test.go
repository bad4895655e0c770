package app

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// toolsPane is a made-up pane that lists the tools that were called.
type toolsPane struct {
	panes.List
	deck  *panes.Deck
	shout bool
}

func (p *toolsPane) Draw(room panes.Room, box *draw.Box) []draw.Line {
	var rows []draw.Line
	for _, row := range p.deck.Session.Run.Rows {
		if row.IsCall() {
			text := "used " + row.Tool
			if p.shout {
				text = strings.ToUpper(text)
			}
			rows = append(rows, draw.Text.Line(text))
		}
	}
	return p.Show(p.Lines(rows), room, box)
}

func (p *toolsPane) Keys() []keys.Binding {
	return []keys.Binding{{Group: keys.Look, Keys: "U", Hint: "shout", Help: "shout it", Do: func() { p.shout = !p.shout }}}
}

func TestAPaneIsOneTypeAndOneRowOfTheTable(t *testing.T) {
	t.Parallel()
	spec := panes.Spec{
		Name:     "Tools",
		Place:    panes.Main,
		New:      func(d *panes.Deck) panes.Pane { return &toolsPane{deck: d} },
		Mentions: func(row *timeline.Row, word string) bool { return word == "opener" && row.ID == 1 },
	}
	u := start(t, 160, 45, func(c *Config) { c.Panes = append(panes.Table(), spec) })
	u.shop(500)
	u.presses("U 8")
	u.sees("8 Tools", "used navigate", "U shout")
	u.presses("U /")
	u.types("fill")
	u.presses("enter y")
	u.seesNo("USED NAVIGATE")
	if u.clipboard != "USED FILL_FORM" {
		t.Errorf("copied %q", u.clipboard)
	}
	u.presses("1")
	u.clicks("Tools")
	u.sees("USED FILL_FORM")
	u.presses("?")
	u.sees("shout it", "1…8")
	u.presses("esc esc esc /")
	u.types("opener")
	u.sees("▸ 1 ✓ navigate", "1 of 1 found")
}
