package page

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

const frameQuality = 55

// film is the tab's one screencast, which all who want a frame share.
//
// Frames come from a screencast because Chrome itself can crash when a renderer
// dies while a screenshot is under way, and frames are taken all the time.
type film struct {
	mu      sync.Mutex
	viewers int
	started *cdp.Pending
	// latest is nil until a frame has come since the last viewer joined. version tells it from others.
	latest  []byte
	version string
}

func (f *film) frame() ([]byte, string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest, f.version
}

// Thumbnail takes a picture of the viewport, with its text, for the recording.
func (c *camera) Thumbnail(ctx context.Context) (recordings.Frame, error) {
	// A screencast begins with what was last drawn, which must be up to date.
	if err := c.page.AwaitDrawn(ctx, 2); err != nil {
		return recordings.Frame{}, err
	}
	// The page reads its text while Chrome encodes the frame.
	layout := make(chan recordings.Layout, 1)
	go func() { layout <- c.layout(ctx, false) }()
	frame, err := c.nextFrame(ctx, "")
	frame.Layout = <-layout
	return frame, err
}

// LiveFrame waits until the viewport looks other than in the frame whose version is
// seen. Chrome sends nothing while the page is still.
func (c *camera) LiveFrame(ctx context.Context, seen string) (recordings.Frame, error) {
	frame, err := c.nextFrame(ctx, seen)
	if err == nil {
		frame.Layout = c.layout(ctx, true)
		frame.URL = c.page.Status().URL
		c.blink.note(frame, c.page.Touches())
	}
	return frame, err
}

func (c *camera) nextFrame(ctx context.Context, seen string) (recordings.Frame, error) {
	frame, err := c.filmUntilChanged(ctx, seen)
	width, _ := c.emulator.emulation().Size()
	if err != nil || width == 0 {
		return frame, err
	}
	// A screencast shows the window, and not an emulated size.
	frame.Picture, err = c.shoot(ctx, cdppage.CaptureScreenshotParams{
		Format:           cdppage.CaptureScreenshotFormatJpeg,
		Quality:          new(int64(frameQuality)),
		OptimizeForSpeed: new(true),
	})
	return frame, err
}

func (c *camera) filmUntilChanged(ctx context.Context, seen string) (frame recordings.Frame, err error) {
	if err := c.shutter.whenIdle(ctx, c.joinFilm); err != nil {
		return frame, err
	}
	defer c.leaveFilm()
	var obstacle error
	err = c.page.Changes.Until(ctx, func() bool {
		frame.Picture, frame.Version = c.film.frame()
		obstacle = c.page.Obstacle()
		changed := frame.Picture != nil && frame.Version != seen
		return obstacle != nil || changed && !c.blink.explains(seen, frame.Version, c.page.Touches())
	})
	return frame, cmp.Or(obstacle, err)
}

// joinFilm starts the screencast anew, which makes Chrome send the page as it is.
func (c *camera) joinFilm() {
	c.film.mu.Lock()
	defer c.film.mu.Unlock()
	c.film.viewers++
	c.film.latest = nil
	renderer.Send(c.page.Session(), cdppage.StopScreencast, wire.None{})
	params := cdppage.StartScreencastParams{Format: cdppage.StartScreencastFormatJpeg, Quality: new(int64(frameQuality))}
	c.film.started = renderer.Send(c.page.Session(), cdppage.StartScreencast, params).Pending
}

func (c *camera) leaveFilm() {
	c.film.mu.Lock()
	defer c.film.mu.Unlock()
	c.film.viewers--
	if c.film.viewers == 0 {
		c.film.latest = nil
		renderer.Send(c.page.Session(), cdppage.StopScreencast, wire.None{})
		c.castIdly()
	}
}

// keepDrawing keeps a new tab drawing in the background. A viewer's screencast does that too.
func (c *camera) keepDrawing() {
	c.film.mu.Lock()
	defer c.film.mu.Unlock()
	if c.film.viewers == 0 {
		c.castIdly()
	}
}

// castIdly casts the tab, which keeps it drawing. It need not send frames.
func (c *camera) castIdly() {
	if !c.alwaysDrawn.Load() {
		renderer.Send(c.page.Session(), cdppage.StartScreencast, cdppage.StartScreencastParams{MaxWidth: 16, MaxHeight: 16, EveryNthFrame: 1 << 30})
	}
}

func (c *camera) frameCast(e *cdppage.EventScreencastFrame) {
	c.film.mu.Lock()
	defer c.film.mu.Unlock()
	if c.film.viewers == 0 || !renderer.IsAnswered(c.film.started) {
		return
	}
	c.film.latest = e.Data
	c.film.version = fmt.Sprintf("%.12x", sha256.Sum256(e.Data))
	renderer.Send(c.page.Session(), cdppage.ScreencastFrameAck, cdppage.ScreencastFrameAckParams{SessionID: e.SessionID})
}
