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
// may have moved them, they are outlined in the picture from before. One that it
// scrolled to was measured again.
func (r report) Shots(s digest.Step) []shot {
	var shots []shot
	after := shot{Picture: s.Page.Picture}
	before := r.pageBefore(s)
	aimed := outlines(boxes(s), before)
	switch {
	case s.Page.Outline != digest.Box{}:
		after.Outlines = outlines([]digest.Box{s.Page.Outline}, s.Page)
	case after.Picture != "" && !mayHaveMoved(s):
		after.Outlines = outlines(boxes(s), s.Page)
	case len(aimed) > 0:
		shots = append(shots, shot{Picture: before.Picture, Outlines: aimed, Before: true})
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
	scrolls := s.Intent.Does(fact.DoScroll, fact.DoReveal, fact.DoDrag) || scrolledToElement(s)
	return s.Reply.Navigated || s.Reply.Outcome.OpenedTab != "" || scrolls || slices.ContainsFunc(s.Reply.Changes, reshapes)
}

func scrolledToElement(s digest.Step) bool {
	return s.Page.Height > 0 && slices.ContainsFunc(s.Elements, func(el digest.Element) bool {
		return el.Y+el.Height < 0 || el.Y > float64(s.Page.Height)
	})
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

// boxes are where a step found its elements.
func boxes(s digest.Step) []digest.Box {
	var found []digest.Box
	for _, el := range s.Elements {
		found = append(found, digest.Box{X: el.X, Y: el.Y, Width: el.Width, Height: el.Height})
	}
	return found
}

// outlines are those of the boxes that are in a page's picture.
func outlines(boxes []digest.Box, page digest.Page) []outline {
	if page.Picture == "" || page.Width <= 0 || page.Height <= 0 {
		return nil
	}
	across := func(x float64) float64 { return min(max(100*x/float64(page.Width), 0), 100) }
	down := func(y float64) float64 { return min(max(100*y/float64(page.Height), 0), 100) }
	var found []outline
	for _, box := range boxes {
		o := outline{Left: across(box.X), Top: down(box.Y)}
		o.Width = across(box.X+box.Width) - o.Left
		o.Height = down(box.Y+box.Height) - o.Top
		if o.Width > 0 && o.Height > 0 {
			found = append(found, o)
		}
	}
	return found
}
