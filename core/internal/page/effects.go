package page

import (
	"context"
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// QuietEffects tells, a line each, what the action's input did that a diff does
// not show: where a key moved the focus, a new title and, if scrolling is asked
// for, where the page scrolled to.
func (a *Action) QuietEffects(ctx context.Context, scrolling bool) (lines []string) {
	if len(a.docs) == 0 {
		return nil
	}
	d := a.docs[len(a.docs)-1]
	var found struct {
		Scrolled *Scrolled `json:"scrolled"`
		Scroller *Element  `json:"scroller"`
		Focus    *Element  `json:"focus"`
		Title    string    `json:"title"`
	}
	if d.Call(ctx, "quietEffects", Params{"scrolling": scrolling}, &found) != nil {
		return nil // the document has gone, and the reply says so
	}
	if s := found.Scrolled; s != nil {
		what := "The page"
		if e := found.Scroller; e != nil && d.Complete(ctx, e) == nil {
			what = e.String()
		}
		lines = append(lines, fmt.Sprintf("%s scrolled to %d of %d px", what, s.Position, s.End))
	}
	if e := found.Focus; e != nil && d.Complete(ctx, e) == nil {
		if e.Role == "iframe" {
			if inner, _ := a.tab.Focused(ctx); inner != nil {
				e = inner
			}
		}
		e.Tell()
		lines = append(lines, "The focus is on "+e.InContext())
	}
	if found.Title != "" {
		lines = append(lines, "Title: "+ax.Quote(ax.Clip(found.Title, 100)))
	}
	return lines
}

// CatchUp waits until the page has heard that the action began. Input takes
// another way there than script does, and would otherwise overtake that news.
func (t *Tab) CatchUp(ctx context.Context, e *Element) error {
	if e != nil {
		return e.Doc.Call(ctx, "catchUp", nil, nil)
	}
	d, err := t.Main(ctx)
	if err != nil {
		return err
	}
	return d.Call(ctx, "catchUp", nil, nil)
}
