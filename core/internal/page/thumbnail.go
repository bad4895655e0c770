package page

import (
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const thumbnailQuality = 55

// cast is a screencast that is waiting for its first frame.
type cast struct {
	started *cdp.Pending
	frame   []byte
}

// Thumbnail takes a JPEG of the viewport for the recording.
//
// It is the first frame of a screencast, because Chrome itself can crash when a
// renderer dies while a screenshot is under way, and thumbnails are taken all
// the time. A screencast shows the window, though, not an emulated size.
func (t *Tab) Thumbnail(ctx context.Context) ([]byte, error) {
	if width, _ := locked(t, func() Emulation { return t.emulation }).Size(); width != 0 {
		return t.Shoot(ctx, Params{"format": "jpeg", "quality": thumbnailQuality, "optimizeForSpeed": true})
	}
	// A screencast begins with what was last drawn, which must be up to date.
	if err := t.Frames(ctx, 2); err != nil {
		return nil, err
	}
	s := wire.Session{Conn: t.browser.Conn, ID: t.Session()}
	c := &cast{}
	err := t.betweenShots(ctx, func() {
		if t.cast != nil {
			c = t.cast
			return
		}
		wire.Send(s, cdppage.StopScreencast, wire.None{})
		c.started = wire.Send(s, cdppage.StartScreencast, cdppage.StartScreencastParams{Format: "jpeg", Quality: new(int64(thumbnailQuality))}).Pending
		t.cast = c
	})
	if err != nil {
		return nil, err
	}
	err = t.browser.until(ctx, func() bool { return c.frame != nil || t.calm.Err() != nil })
	t.browser.update(func() {
		if t.cast == c {
			t.cast = nil
			wire.Send(s, cdppage.StopScreencast, wire.None{})
			t.keepDrawing()
		}
	})
	if frame := locked(t, func() []byte { return c.frame }); frame != nil {
		return frame, nil
	}
	if err == nil {
		err = errDocumentGone
	}
	return nil, err
}

// keepDrawing casts the tab, which keeps it drawing in the background. It need
// not send frames. It runs under the browser's lock.
func (t *Tab) keepDrawing() {
	if !t.alwaysDrawn {
		t.browser.Send(t.session, "Page.startScreencast", Params{"maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1 << 30})
	}
}

func (t *Tab) frameCast(e cdp.Event) {
	frame, ok := wire.Decode(e, cdppage.ScreencastFrame)
	t.browser.update(func() {
		if ok && t.cast != nil && answered(t.cast.started) {
			t.cast.frame = frame.Data
		}
	})
}
