package page

import (
	"cmp"
	"context"
)

// Scrolled is how far a scroll got.
type Scrolled struct {
	Moved    int `json:"moved"`
	Position int `json:"position"`
	End      int `json:"end"`
	// Around is true when the element does not scroll but something around it did.
	Around bool `json:"around"`
	// Frame is the key of the largest iframe of a document in which nothing scrolls.
	Frame int `json:"frame"`
	// Wheeled is true when nothing could scroll, so the element got wheel events.
	Wheeled bool `json:"-"`
}

// Scroll scrolls an element, or with nil the page's main scroller.
func (t *Tab) Scroll(ctx context.Context, e *Element, direction string, amount int) (Scrolled, error) {
	var s Scrolled
	d, err := t.Main(ctx)
	if err != nil {
		return s, err
	}
	request := Params{"direction": direction, "amount": amount}
	if e != nil && e.Role == "iframe" {
		if child := e.Doc.child(ctx, e.ID.Key); child != nil {
			d, e = child, nil
		}
	}
	if e == nil {
		// A page that is all frames scrolls in the largest of them.
		for d != nil && err == nil {
			s = Scrolled{}
			if err = d.Call(ctx, "scrollSome", request, &s); s.Frame == 0 {
				break
			}
			d = d.child(ctx, s.Frame)
		}
	} else {
		err = e.Call(ctx, "scrollSome", request, &s)
	}
	if s.Moved > 0 {
		t.Touch()
	}
	if err != nil || e == nil || s.End > 0 {
		return s, err
	}
	// Maps and editors scroll by script.
	amount = cmp.Or(amount, max(int(e.Box.Height*0.8), 100))
	delta := map[string][2]int{
		"up": {0, -amount}, "top": {0, -1e6}, "down": {0, amount}, "bottom": {0, 1e6}, "left": {-amount, 0}, "right": {amount, 0},
	}[direction]
	s.Wheeled, s.Around = true, false
	return s, e.Wheel(ctx, delta[0], delta[1])
}

// Reveal scrolls the element into view.
func (e *Element) Reveal(ctx context.Context) error {
	err := e.Call(ctx, "reveal", nil, nil)
	if err == nil {
		e.Doc.tab.Touch()
	}
	return err
}
