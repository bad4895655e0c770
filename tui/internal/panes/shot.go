package panes

import (
	"context"
	"image"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// shot is a picture of the page, live or recorded, and what to say and outline with it.
type shot struct {
	// frame is set for a live one, and id and page for a recorded one.
	frame recordings.Frame
	id    recordings.BlobID
	page  recordings.Page

	note draw.Line
	// mark is outlined, and subject is what a small pane shows. Both may be empty.
	mark, subject image.Rectangle
}

func (s shot) exists() bool { return s.id != "" || s.frame.Picture != nil }

func (s shot) size() image.Point {
	if s.id == "" {
		return image.Pt(s.frame.Layout.Width, s.frame.Layout.Height)
	}
	return image.Pt(s.page.Width, s.page.Height)
}

// read gets the picture and its layout. It runs off the update loop.
func (s shot) read(ctx context.Context, feed recordings.Feed) ([]byte, recordings.Layout, error) {
	if s.id == "" {
		return s.frame.Picture, s.frame.Layout, nil
	}
	data, err := feed.Blob(ctx, s.id)
	layout, _ := recordings.ReadLayout(ctx, feed, s.page) // the picture alone will do
	return data, layout, err
}

// liveShot outlines the element of a call that has yet to act on it. call may be nil.
func liveShot(frame recordings.Frame, call *timeline.Row) shot {
	chosen := shot{frame: frame, note: draw.Good.Line("live")}
	element, found := call.Element()
	switch {
	case !found:
	case call.Running() || call.Held != nil:
		chosen.mark = picture.Rect(element.Box)
		chosen.subject = chosen.mark
	case call.Reply != nil && !call.Reply.Effects.Navigated:
		chosen.subject = picture.Rect(element.Box)
	}
	return chosen
}

// focusOf is where the field with the focus is. It is empty if there is none.
func focusOf(layout recordings.Layout) image.Rectangle {
	for _, run := range layout.Runs {
		if run.Focused {
			return picture.Rect(run.Box)
		}
	}
	return image.Rectangle{}
}

// recordedShot finds the latest picture as of a call, or from before it.
func recordedShot(call *timeline.Row, before bool) shot {
	source := call.Nearest(func(r *timeline.Row) bool {
		if before {
			return !call.Owns(r) && r.Page.Picture != ""
		}
		return r.Page.Picture != "" || repliedWithPicture(r)
	})
	if source == nil {
		return shot{}
	}
	chosen := shot{id: source.Page.Picture, page: source.Page, note: asOf(source, call)}
	if before {
		chosen.note = draw.Warn.Line("before the call")
	}
	element, _ := call.Element()
	switch {
	case repliedWithPicture(source) && (source == call || chosen.id == ""):
		chosen.id = source.Reply.Image
		chosen.page.Layout = ""
		chosen.note = dotted(chosen.note, draw.Dim.Line("as sent to the model"))
	case source == call && call.Page.Outline != recordings.Box{}:
		chosen.mark = picture.Rect(call.Page.Outline)
		chosen.subject = chosen.mark
	case source != call || !mayHaveMoved(call):
		chosen.mark = picture.Rect(element.Box)
		chosen.subject = chosen.mark
	case !call.Reply.Effects.Navigated:
		chosen.subject = picture.Rect(element.Box)
	}
	return chosen
}

func repliedWithPicture(row *timeline.Row) bool { return row.Reply != nil && row.Reply.Image != "" }

// mayHaveMoved is true if a call may have moved its element, whose box dates from
// before it: an outline on the picture from after would point at something else.
func mayHaveMoved(call *timeline.Row) bool {
	if call.Reply == nil {
		return false
	}
	effects := call.Reply.Effects
	if effects.Navigated || call.Intent().Does(recordings.DoScroll, recordings.DoReveal, recordings.DoDrag) {
		return true
	}
	return slices.ContainsFunc(effects.Changes, func(c recordings.Change) bool { return c.Op != "CHANGED" })
}
