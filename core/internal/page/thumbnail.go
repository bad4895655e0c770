package page

import (
	"cmp"
	"context"
	"sync/atomic"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const thumbnailQuality = 55

// cast is a screencast that is waiting for its first frame.
type cast struct {
	started *cdp.Pending
	frame   atomic.Pointer[[]byte]
}

// Thumbnail takes a JPEG of the viewport for the recording.
//
// It is the first frame of a screencast, because Chrome itself can crash when a
// renderer dies while a screenshot is under way, and thumbnails are taken all
// the time. A screencast shows the window, though, not an emulated size.
func (c *camera) Thumbnail(ctx context.Context) ([]byte, error) {
	width, _ := c.emulator.emulation().Size()
	if width != 0 {
		return c.shoot(ctx, cdppage.CaptureScreenshotParams{
			Format:           cdppage.CaptureScreenshotFormatJpeg,
			Quality:          new(int64(thumbnailQuality)),
			OptimizeForSpeed: new(true),
		})
	}
	// A screencast begins with what was last drawn, which must be up to date.
	if err := c.page.AwaitDrawn(ctx, 2); err != nil {
		return nil, err
	}
	var running *cast
	if err := c.shutter.whenIdle(ctx, func() { running = c.startCast() }); err != nil {
		return nil, err
	}
	err := c.page.Changes.Until(ctx, func() bool { return running.frame.Load() != nil || c.page.Health.Err() != nil })
	c.stopCast(running)
	frame := running.frame.Load()
	if frame == nil {
		return nil, cmp.Or(err, problem.DocumentGone)
	}
	return *frame, nil
}

// startCast starts a screencast, or joins the one that is running.
func (c *camera) startCast() *cast {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cast == nil {
		renderer.Send(c.page.Session(), cdppage.StopScreencast, wire.None{})
		params := cdppage.StartScreencastParams{Format: cdppage.StartScreencastFormatJpeg, Quality: new(int64(thumbnailQuality))}
		c.cast = &cast{started: renderer.Send(c.page.Session(), cdppage.StartScreencast, params).Pending}
	}
	return c.cast
}

func (c *camera) stopCast(running *cast) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cast == running {
		c.cast = nil
		renderer.Send(c.page.Session(), cdppage.StopScreencast, wire.None{})
		c.keepDrawing()
	}
}

// keepDrawing casts the tab, which keeps it drawing in the background. It need not send frames.
func (c *camera) keepDrawing() {
	if !c.alwaysDrawn.Load() {
		renderer.Send(c.page.Session(), cdppage.StartScreencast, cdppage.StartScreencastParams{MaxWidth: 16, MaxHeight: 16, EveryNthFrame: 1 << 30})
	}
}

func (c *camera) frameCast(e *cdppage.EventScreencastFrame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cast != nil && renderer.IsAnswered(c.cast.started) {
		c.cast.frame.Store(&e.Data)
	}
}
