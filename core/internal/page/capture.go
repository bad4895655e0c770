package page

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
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

func (r Region) overlaps(b recordings.Box) bool {
	across := b.X < r.X+r.Width && b.X+b.Width > r.X
	down := b.Y < r.Y+r.Height && b.Y+b.Height > r.Y
	return across && down
}

// shutter lets one picture be taken at a time. For a picture Chrome changes the
// tab's size and then puts back what it found, which undoes any other change
// made meanwhile.
type shutter struct {
	mu     sync.Mutex
	latest *cdp.Pending
}

// whenIdle runs do, under the lock, once no picture is being taken.
func (s *shutter) whenIdle(ctx context.Context, do func()) error {
	var over *cdp.Pending
	for {
		s.mu.Lock()
		running := s.latest
		if running == over {
			do()
			s.mu.Unlock()
			return nil
		}
		s.mu.Unlock()
		select {
		case <-running.Done():
		case <-time.After(shotLimit):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		over = running
	}
}

// camera takes a tab's pictures.
type camera struct {
	page     *renderer.Page
	shutter  *shutter
	banners  *banners
	emulator *emulator
	reader   *reader
	// alwaysDrawn is true of a tab that is never in the background.
	alwaysDrawn atomic.Bool

	film  film
	blink blink
}

// Region returns the viewport, the whole page or an element's box.
func (c *camera) Region(ctx context.Context, e *Element, fullPage bool) (Region, error) {
	if e != nil {
		if !e.Shown || e.Box.Width == 0 || e.Box.Height == 0 {
			return Region{}, problem.NothingToPicture(e)
		}
		_, err := ask(ctx, e, script.BringIntoPicture(e.Key))
		if err == nil {
			e, err = e.Refresh(ctx)
		}
		if err != nil {
			return Region{}, err
		}
	}
	m, err := askMain(ctx, c.page, script.MeasurePage())
	if err != nil {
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
func (c *camera) Screenshot(ctx context.Context, r Region, format string, scale float64, quality int) ([]byte, error) {
	params := cdppage.CaptureScreenshotParams{
		Format:                cdppage.CaptureScreenshotFormat(format),
		CaptureBeyondViewport: &r.beyond,
		Clip: &cdppage.Viewport{
			X:      r.X + r.scrollX,
			Y:      r.Y + r.scrollY,
			Width:  math.Ceil(r.Width),
			Height: math.Ceil(r.Height),
			Scale:  scale / r.density,
		},
	}
	if params.Format != cdppage.CaptureScreenshotFormatPng {
		params.Quality = new(int64(quality))
		params.OptimizeForSpeed = new(true)
	}
	return c.shootWithoutBanners(ctx, params)
}

func (c *camera) shootWithoutBanners(ctx context.Context, params cdppage.CaptureScreenshotParams) ([]byte, error) {
	d, err := c.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	c.banners.hide(d)
	defer c.banners.restore()
	return c.shoot(ctx, params)
}

func (c *camera) shoot(ctx context.Context, params cdppage.CaptureScreenshotParams) ([]byte, error) {
	var sent wire.Reply[cdppage.CaptureScreenshotResult]
	err := c.shutter.whenIdle(ctx, func() {
		sent = renderer.Send(c.page.Session(), cdppage.CaptureScreenshot, params)
		c.shutter.latest = sent.Pending
	})
	if err != nil {
		return nil, err
	}
	if err := c.page.Session().Wait(ctx, sent.Pending); err != nil {
		return nil, err
	}
	shot, err := sent.Result(ctx)
	return shot.Data, err
}

// PDF prints the page.
func (c *camera) PDF(ctx context.Context) ([]byte, error) {
	d, err := c.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	c.banners.hide(d)
	defer c.banners.restore()
	// Printing keeps the renderer busy, which is no hang.
	printed, err := renderer.Send(c.page.Session(), cdppage.PrintToPDF, cdppage.PrintToPDFParams{PrintBackground: new(true)}).Result(ctx)
	return printed.Data, problem.Translate(err)
}

// EncodeWebP converts a picture, which Go's libraries cannot.
func (c *camera) EncodeWebP(ctx context.Context, picture []byte, quality int) ([]byte, error) {
	return askMain(ctx, c.page, script.EncodeWebP(picture, quality))
}

// Marked is a control and where it is in the viewport.
type Marked struct {
	Node ax.Node
	Ref  string
	Box  recordings.Box
}

// Marks returns the first limit controls that can be seen in a region.
func (c *camera) Marks(ctx context.Context, r Region, limit int) ([]Marked, error) {
	s, err := c.reader.Look(ctx, Scope{Viewport: !r.beyond})
	if err != nil {
		return nil, err
	}
	controls := map[int][]script.Key{}
	for _, n := range s.Tree {
		if n.Kind == ax.Control && len(controls[n.ID.Doc]) < 20*limit {
			controls[n.ID.Doc] = append(controls[n.ID.Doc], n.ID.Key)
		}
	}
	boxes := map[ax.ID]recordings.Box{}
	for number, elements := range controls {
		d := c.page.Frames.Document(number)
		if d == nil {
			continue
		}
		if err := addVisibleBoxes(ctx, d, elements, boxes); err != nil {
			return nil, err
		}
	}
	var marks []Marked
	for i, row := range s.Tree.Contexts() {
		n := s.Tree[i]
		box, visible := boxes[n.ID]
		if visible && len(marks) < limit && r.overlaps(box) {
			c.page.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name, Context: row})
			n.Context = row
			marks = append(marks, Marked{Node: n, Ref: c.page.Refs.For(n), Box: box})
		}
	}
	return marks, nil
}

// addVisibleBoxes adds the boxes, in the tab's viewport, of those elements that nothing covers.
func addVisibleBoxes(ctx context.Context, d *Document, elements []script.Key, into map[ax.ID]recordings.Box) error {
	boxes, err := renderer.AskUnlessSlow(ctx, d, script.VisibleBoxes(elements))
	if err != nil {
		return err
	}
	// Two points give the offset and scale of the frames around the document.
	const span = 100
	origin, err := d.ToViewport(ctx, ax.Point{})
	if err != nil {
		return err
	}
	far, err := d.ToViewport(ctx, ax.Point{X: span, Y: span})
	if err != nil {
		return err
	}
	scaleX := (far.X - origin.X) / span
	scaleY := (far.Y - origin.Y) / span
	for key, b := range boxes {
		into[ax.ID{Doc: d.Number, Key: key}] = recordings.Box{
			X:      origin.X + b.X*scaleX,
			Y:      origin.Y + b.Y*scaleY,
			Width:  b.Width * scaleX,
			Height: b.Height * scaleY,
		}
	}
	return nil
}
