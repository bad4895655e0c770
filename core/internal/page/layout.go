package page

import (
	"context"
	"math"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// framesLimit is how long a page's frames get, together, to tell their text.
	framesLimit = 3 * time.Second
	// layoutLimit is how long a busy page gets before its picture goes without text.
	layoutLimit = 8 * time.Second
)

// glance asks a document something on the human's behalf. Unlike renderer.Ask it
// leaves the watchdog alone, so that watching a busy page changes nothing for the agent.
func glance[R any](ctx context.Context, d *Document, call script.Call[R]) (R, error) {
	sent := d.SendAsIs(call)
	select {
	case <-sent.Done():
		return renderer.Receive(ctx, d, call, sent)
	case <-ctx.Done():
		var none R
		return none, context.Cause(ctx)
	}
}

// layout reads the text in the viewport, through frames. It is zero if the page does not tell.
func (c *camera) layout(ctx context.Context, options bool) recordings.Layout {
	ctx, cancel := context.WithTimeout(ctx, layoutLimit)
	defer cancel()
	for {
		main, err := c.page.Main(ctx)
		if err != nil {
			return recordings.Layout{}
		}
		layout := layoutOf(ctx, main, options)
		// If the page has left meanwhile, the next one is asked, or its picture might stay without text.
		if layout.Width > 0 || !main.IsGone() || ctx.Err() != nil {
			return layout
		}
	}
}

func layoutOf(ctx context.Context, d *Document, options bool) recordings.Layout {
	own, err := glance(ctx, d, script.ReadLayout(options))
	if err != nil {
		return recordings.Layout{}
	}
	ctx, cancel := context.WithTimeout(ctx, framesLimit)
	defer cancel()
	for _, frame := range own.Frames {
		child := d.Child(ctx, frame.Key)
		if child != nil {
			addFrame(ctx, d, frame, layoutOf(ctx, child, options), &own.Layout)
		}
	}
	return own.Layout
}

// addFrame adds what can be seen of an iframe's layout to that of its parent.
func addFrame(ctx context.Context, parent *Document, frame script.FrameBox, inner recordings.Layout, to *recordings.Layout) {
	if inner.Width == 0 {
		return
	}
	scale := frame.Box.Width / float64(inner.Width)
	outward := func(b recordings.Box) recordings.Box {
		return recordings.Box{
			X:      math.Round(frame.Box.X + b.X*scale),
			Y:      math.Round(frame.Box.Y + b.Y*scale),
			Width:  math.Round(b.Width * scale),
			Height: math.Round(b.Height * scale),
		}
	}
	for _, image := range inner.Images {
		to.Images = append(to.Images, outward(image))
	}
	var boxes []recordings.Box
	for _, run := range inner.Runs {
		boxes = append(boxes, outward(run.Box))
	}
	seen, _ := glance(ctx, parent, script.SeenInFrame(frame.Key, boxes)) // a frame that has gone shows nothing
	for i, isSeen := range seen {
		if isSeen {
			run := inner.Runs[i]
			run.Box = boxes[i]
			to.Runs = append(to.Runs, run)
		}
	}
}
