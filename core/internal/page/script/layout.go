package script

import "github.com/pitwall-dev/pitwall/recordings"

// Layout is what one document shows in its own viewport.
type Layout struct {
	recordings.Layout
	Frames []FrameBox `json:"frames"`
}

// FrameBox is an iframe, and where its document is drawn.
type FrameBox struct {
	Key Key            `json:"id"`
	Box recordings.Box `json:"box"`
}

// ReadLayout reads the text in a document's viewport, with or without the options of its selects.
func ReadLayout(options bool) Call[Layout] {
	return call[Layout]("readLayout", args{"options": options})
}

// SeenInFrame tells which of some boxes inside an iframe nothing hides. It runs in the iframe's parent.
func SeenInFrame(iframe Key, boxes []recordings.Box) Call[[]bool] {
	return call[[]bool]("seenInFrame", args{"id": iframe, "boxes": boxes})
}
