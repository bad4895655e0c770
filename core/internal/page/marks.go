package page

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/overlay"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/picture"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

// This file finds and pictures what the human marks for a note.

const (
	// cropMargin shows a little of what is around a mark.
	cropMargin = 16
	cropWidth  = 800
	cropHeight = 1000
	// viewQuality is high, since a crop is encoded once more.
	viewQuality = 95
)

// Holding returns the innermost element that holds a line of the page's tree. role
// is for a line that has no text, and skip is how many earlier lines are the very same.
func (f *finder) Holding(ctx context.Context, role, text string, skip int) (*Element, error) {
	snapshot, err := f.tab.Look(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	start, isCut := strings.CutSuffix(text, "…")
	lines := slices.DeleteFunc(slices.Clone(snapshot.Tree), func(n ax.Node) bool {
		sameText := n.Name == text || isCut && strings.HasPrefix(n.Name, start)
		return !sameText || role != "" && n.Role != role
	})
	if len(lines) == 0 && text != "" {
		lines = slices.DeleteFunc(slices.Clone(snapshot.Tree), func(n ax.Node) bool { return !strings.Contains(n.Name, start) })
	}
	if skip < 0 || skip >= len(lines) {
		return nil, problem.PickGone()
	}
	line := lines[skip]
	d := f.page.Frames.Document(line.ID.Doc)
	if d == nil {
		return nil, problem.PickGone()
	}
	if line.Kind != ax.Text {
		return f.describe(ctx, d, line.ID.Key)
	}
	described, err := renderer.Ask(ctx, d, script.DescribeHolder(line.ID.Key, start))
	if err != nil {
		return nil, problem.About("The text", err)
	}
	return f.element(ctx, d, described)
}

// Holder returns the innermost element that holds a text: the element itself, one in it or one around it.
func (e *Element) Holder(ctx context.Context, text string) (*Element, error) {
	described, err := ask(ctx, e, script.DescribeHolder(e.Key, text))
	if err != nil {
		return nil, err
	}
	return e.tab.finder.element(ctx, e.Doc, described)
}

// Around returns the innermost element that holds a region of the viewport.
func (f *finder) Around(ctx context.Context, region recordings.Box) (*Element, error) {
	main, err := f.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	described, err := renderer.Ask(ctx, main, script.DescribeAround(region))
	if err != nil {
		return nil, problem.About("The region", err)
	}
	return f.element(ctx, main, described)
}

// Container describes an element that has no name of its own and holds others. It
// is empty for any other.
func (e *Element) Container(ctx context.Context) (string, error) {
	return ask(ctx, e, script.ContainerOf(e.Key))
}

// InViewport takes a region of the page, as Chrome's picker gives it, to the viewport.
func (c *camera) InViewport(ctx context.Context, region recordings.Box) (recordings.Box, error) {
	view, err := c.Region(ctx, nil, false)
	region.X -= view.scrollX
	region.Y -= view.scrollY
	return region, err
}

// Crop takes a JPEG of a region of the viewport or, without one, of an element and
// its margin. It scrolls only to an element that is wholly out of view, since that
// would end a hover.
func (c *camera) Crop(ctx context.Context, e *Element, region *recordings.Box) ([]byte, error) {
	view, err := c.Region(ctx, nil, false)
	if err != nil {
		return nil, err
	}
	box := e.Box
	margin := float64(cropMargin)
	if region != nil {
		box = *region
		margin = 0
	} else if !view.overlaps(box) {
		shown, err := c.Region(ctx, e, false)
		if err != nil {
			return nil, err
		}
		box = shown.Box
	}
	var crop recordings.Box
	crop.X = max(box.X-margin, 0)
	crop.Y = max(box.Y-margin, 0)
	crop.Width = min(box.X+box.Width+margin, view.Width) - crop.X
	crop.Height = min(box.Y+box.Height+margin, view.Height) - crop.Y
	if crop.Width < 1 || crop.Height < 1 {
		return nil, problem.NothingToPicture(e)
	}
	// The picker's own outline would be in the picture.
	renderer.Send(e.Doc.Session, overlay.HideHighlight, wire.None{})
	whole, err := c.undisturbedView(ctx)
	if err != nil {
		return nil, err
	}
	return picture.Cut(whole, view.Width, crop, image.Pt(cropWidth, cropHeight))
}

// undisturbedView takes a JPEG of the whole viewport. For a part of it Chrome would resize
// the window's view for a moment, which ends a hover and loses the human's next click.
func (c *camera) undisturbedView(ctx context.Context) ([]byte, error) {
	return c.shootWithoutBanners(ctx, cdppage.CaptureScreenshotParams{
		Format:           cdppage.CaptureScreenshotFormatJpeg,
		Quality:          new(int64(viewQuality)),
		OptimizeForSpeed: new(true),
	})
}

// HasDocumentOf reports whether the document that a ref was given in is still there.
func (f *finder) HasDocumentOf(ref string) bool {
	d, _ := f.lookUp(ref)
	return d != nil
}
