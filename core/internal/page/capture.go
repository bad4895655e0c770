package page

import (
	"context"
	"math"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// maxPictureHeight is how much of a long page one picture shows, in CSS pixels.
const maxPictureHeight = 16000

// shotLimit is when a picture that Chrome still owes is taken to be lost.
const shotLimit = 5 * time.Second

// Region is a part of the page to take a picture of.
type Region struct {
	// Box is relative to the viewport, and may reach beyond it.
	recordings.Box
	// Cut is how many CSS pixels at the bottom did not fit.
	Cut float64

	scrollX, scrollY float64
	// density is the screen's pixels to a CSS pixel.
	density float64
	beyond  bool
}

// Region returns the viewport, the whole page or an element's box.
func (t *Tab) Region(ctx context.Context, e *Element, fullPage bool) (Region, error) {
	d, err := t.Main(ctx)
	if err != nil {
		return Region{}, err
	}
	if e != nil {
		if !e.Shown || e.Box.Width == 0 || e.Box.Height == 0 {
			return Region{}, fault.New(fault.NotFound, "%s is not visible. inspect_element says why.", e)
		}
		if err := e.Call(ctx, "bringIntoPicture", nil, nil); err != nil {
			return Region{}, err
		}
		if e, err = e.Refresh(ctx); err != nil {
			return Region{}, err
		}
	}
	var m struct {
		View    recordings.Box `json:"view"`
		Page    recordings.Box `json:"page"`
		Density float64        `json:"density"`
	}
	if err := d.Call(ctx, "measurePage", nil, &m); err != nil {
		return Region{}, err
	}
	r := Region{Box: m.View, scrollX: -m.Page.X, scrollY: -m.Page.Y, density: m.Density}
	if e != nil {
		r.Box = e.Box
	} else if fullPage {
		r.Box = m.Page
	}
	r.Cut = max(0, r.Height-maxPictureHeight)
	r.Height -= r.Cut
	r.beyond = r.X < -1 || r.Y < -1 || r.X+r.Width > m.View.Width+1 || r.Y+r.Height > m.View.Height+1
	return r, nil
}

// Screenshot takes a picture of a region, with scale pixels to a CSS pixel.
// format is jpeg, png or webp.
func (t *Tab) Screenshot(ctx context.Context, r Region, format string, scale float64, quality int) ([]byte, error) {
	d, err := t.Main(ctx)
	if err != nil {
		return nil, err
	}
	defer t.hideBanner(d)()
	params := Params{
		"format": format, "optimizeForSpeed": format != "png", "captureBeyondViewport": r.beyond,
		"clip": Params{
			"x": r.X + r.scrollX, "y": r.Y + r.scrollY,
			"width": math.Ceil(r.Width), "height": math.Ceil(r.Height), "scale": scale / r.density,
		},
	}
	if format != "png" {
		params["quality"] = quality
	}
	return t.Shoot(ctx, params)
}

// Shoot is Page.captureScreenshot, one at a time.
func (t *Tab) Shoot(ctx context.Context, params Params) ([]byte, error) {
	var sent *cdp.Pending
	err := t.betweenShots(ctx, func() {
		sent = t.browser.Send(t.session, "Page.captureScreenshot", params)
		t.shot = sent
	})
	if err != nil {
		return nil, err
	}
	var shot struct {
		Data []byte `json:"data"`
	}
	err = t.Wait(ctx, t.Session(), sent, &shot)
	return shot.Data, err
}

// betweenShots runs do, under the browser's lock, once no picture is being
// taken. For a picture Chrome changes the tab's size and then puts back what it
// found, which undoes any other change made meanwhile.
func (t *Tab) betweenShots(ctx context.Context, do func()) error {
	var over *cdp.Pending
	for {
		running := locked(t, func() *cdp.Pending {
			if t.shot == over {
				do()
				return nil
			}
			return t.shot
		})
		if running == nil {
			return nil
		}
		select {
		case <-running.Done():
		case <-time.After(shotLimit):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		over = running
	}
}

// PDF prints the page.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) {
	d, err := t.Main(ctx)
	if err != nil {
		return nil, err
	}
	defer t.hideBanner(d)()
	var printed struct {
		Data []byte `json:"data"`
	}
	// Printing keeps the renderer busy, which is no hang.
	err = t.Send("Page.printToPDF", Params{"printBackground": true}).Wait(ctx, &printed)
	return printed.Data, Translate(err)
}

// EncodeWebP converts a picture, which Go's libraries cannot.
func (t *Tab) EncodeWebP(ctx context.Context, picture []byte, quality int) ([]byte, error) {
	d, err := t.Main(ctx)
	if err != nil {
		return nil, err
	}
	var encoded []byte
	err = d.Call(ctx, "encodeWebP", Params{"picture": picture, "quality": quality}, &encoded)
	return encoded, err
}

// Marked is a control and where it is in the viewport.
type Marked struct {
	Node ax.Node
	Ref  string
	Box  recordings.Box
}

// Marks returns the first limit controls that can be seen in a region.
func (t *Tab) Marks(ctx context.Context, r Region, limit int) ([]Marked, error) {
	s, err := t.Look(ctx, Scope{Viewport: !r.beyond})
	if err != nil {
		return nil, err
	}
	keys := map[int][]int{}
	for _, n := range s.Tree {
		if n.Kind == ax.Control && len(keys[n.ID.Doc]) < 20*limit {
			keys[n.ID.Doc] = append(keys[n.ID.Doc], n.ID.Key)
		}
	}
	boxes := map[ax.ID]recordings.Box{}
	for number, ids := range keys {
		if d := t.documentOf(ax.ID{Doc: number}); d != nil {
			if err := d.visibleBoxes(ctx, ids, boxes); err != nil {
				return nil, err
			}
		}
	}
	var marks []Marked
	for i, context := range s.Tree.Contexts() {
		n := s.Tree[i]
		b, ok := boxes[n.ID]
		if ok && len(marks) < limit && b.X < r.X+r.Width && b.Y < r.Y+r.Height && b.X+b.Width > r.X && b.Y+b.Height > r.Y {
			t.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name, Context: context})
			n.Context = context
			marks = append(marks, Marked{Node: n, Ref: t.Refs.For(n), Box: b})
		}
	}
	return marks, nil
}

// visibleBoxes adds the boxes, in the tab's viewport, of uncovered elements.
func (d *Document) visibleBoxes(ctx context.Context, ids []int, into map[ax.ID]recordings.Box) error {
	var boxes map[int]recordings.Box
	if err := d.patiently(ctx, "visibleBoxes", Params{"ids": ids}, &boxes); err != nil {
		return err
	}
	// Two points give the offset and scale of the frames around the document.
	origin, unit := ax.Point{}, ax.Point{X: 100, Y: 100}
	for parent, key := d.enclosing(); parent != nil; parent, key = parent.enclosing() {
		for _, p := range []*ax.Point{&origin, &unit} {
			if err := parent.Call(ctx, "throughFrame", Params{"id": key, "x": p.X, "y": p.Y}, p); err != nil {
				return err
			}
		}
	}
	sx, sy := (unit.X-origin.X)/100, (unit.Y-origin.Y)/100
	for key, b := range boxes {
		into[ax.ID{Doc: d.number, Key: key}] = recordings.Box{X: origin.X + b.X*sx, Y: origin.Y + b.Y*sy, Width: b.Width * sx, Height: b.Height * sy}
	}
	return nil
}
