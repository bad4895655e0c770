package export

import (
	"cmp"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// shot is a picture of a page, and the elements to outline in it.
type shot struct {
	// Picture is a blob.
	Picture  string
	Outlines []outline
	// Before is true of the page as the step found it.
	Before bool
}

// outline is a rectangle, in hundredths of a picture's width and height.
type outline struct{ Left, Top, Width, Height float64 }

// Shots are a step's pictures. Its elements were measured before it acted, so if it
// may have moved them, they are outlined in the picture from before.
func (r report) Shots(s digest.Step) []shot {
	var shots []shot
	after := shot{Picture: s.Page.Picture}
	if after.Picture != "" && !mayHaveMoved(s) {
		after.Outlines = outlines(s, s.Page)
	} else if before := r.pageBefore(s); len(outlines(s, before)) > 0 {
		shots = append(shots, shot{Picture: before.Picture, Outlines: outlines(s, before), Before: true})
	}
	if after.Picture != "" {
		shots = append(shots, after)
	}
	return shots
}

func mayHaveMoved(s digest.Step) bool {
	if s.Reply == nil {
		return false
	}
	reshapes := func(c digest.Change) bool { return c.Op != "CHANGED" }
	scrolls := s.Intent.Does(fact.DoScroll, fact.DoReveal, fact.DoDrag)
	return s.Reply.Navigated || s.Reply.Outcome.OpenedTab != "" || scrolls || slices.ContainsFunc(s.Reply.Changes, reshapes)
}

// pageBefore has the last picture of a step's tab, unless the page may have moved since.
func (r report) pageBefore(s digest.Step) digest.Page {
	for _, earlier := range slices.Backward(r.All[:s.N-1]) {
		if earlier.Plan && s.InPlan || cmp.Or(earlier.EndTab, earlier.Tab) != s.Tab {
			continue
		}
		if earlier.Page.Picture != "" || mayHaveMoved(earlier) {
			return earlier.Page
		}
	}
	return digest.Page{}
}

// outlines are those of a step's elements that are in a page's picture.
func outlines(s digest.Step, page digest.Page) []outline {
	if page.Picture == "" || page.Width <= 0 || page.Height <= 0 {
		return nil
	}
	across := func(x float64) float64 { return min(max(100*x/float64(page.Width), 0), 100) }
	down := func(y float64) float64 { return min(max(100*y/float64(page.Height), 0), 100) }
	var found []outline
	for _, el := range s.Elements {
		o := outline{Left: across(el.X), Top: down(el.Y)}
		o.Width = across(el.X+el.Width) - o.Left
		o.Height = down(el.Y+el.Height) - o.Top
		if o.Width > 0 && o.Height > 0 {
			found = append(found, o)
		}
	}
	return found
}
