package recordings

import (
	"context"
	"encoding/json"
	"fmt"
)

// Layout is the text that a viewport shows, with its places and colours. With the
// viewport's picture it lets a terminal draw a page that can be read.
type Layout struct {
	// Width and Height are the viewport's, in CSS pixels.
	Width  int       `json:"width"`
	Height int       `json:"height"`
	Runs   []TextRun `json:"runs,omitempty"`
	// Images are where the page shows pictures, videos and canvases.
	Images []Box `json:"images,omitempty"`
}

// RunKind says what a TextRun is, if it is not plain text.
type RunKind string

// The kinds of run.
const (
	RunField       RunKind = "field"       // the value of a field, whose box it has
	RunPlaceholder RunKind = "placeholder" // likewise, of an empty field
	RunSelect      RunKind = "select"      // the chosen option
	RunButton      RunKind = "button"      // the caption of an input, in the middle of its box
	RunIcon        RunKind = "icon"        // a control that shows no text
)

// TextRun is text on one line and in one style. It is the page's, and not safe to print as it is.
type TextRun struct {
	Text string `json:"text"`
	// Part is the range of Text's characters that is shown, if not all are. A word
	// that is broken or cut off is kept whole, so that redaction can recognise it.
	Part [2]int  `json:"part,omitzero"`
	Box  Box     `json:"box"`
	Kind RunKind `json:"kind,omitempty"`
	// Paragraph is the same, and not zero, in runs that the browser has wrapped as one text.
	Paragraph int `json:"paragraph,omitempty"`
	// Color is #rrggbb.
	Color string `json:"color,omitempty"`
	Bold  bool   `json:"bold,omitempty"`
	// RTL is true in a paragraph that runs from right to left.
	RTL     bool `json:"rtl,omitempty"`
	Focused bool `json:"focused,omitempty"`
	// Options are a select's. Only a Frame has them.
	Options []string `json:"options,omitempty"`
}

// Shown is the part of the text that the page shows.
func (r TextRun) Shown() string {
	if r.Part == [2]int{} {
		return r.Text
	}
	characters := []rune(r.Text)
	to := min(max(r.Part[1], 0), len(characters))
	return string(characters[min(max(r.Part[0], 0), to):to])
}

// ReadLayout returns the layout that goes with a page's picture. It is zero if the page has none.
func ReadLayout(ctx context.Context, from Feed, page Page) (Layout, error) {
	var layout Layout
	if page.Layout == "" {
		return layout, nil
	}
	data, err := from.Blob(ctx, page.Layout)
	if err != nil {
		return layout, err
	}
	if err := json.Unmarshal(data, &layout); err != nil {
		return Layout{}, fmt.Errorf("blob %.12s is not a layout: %w", page.Layout, err)
	}
	return layout, nil
}

// Viewer shows the pages of a live workbench as they are now. Nothing that it shows is logged.
type Viewer interface {
	// Frame waits until an agent's current tab looks other than in the frame whose
	// Version is seen, and returns it. The tab is filmed only during the call.
	Frame(ctx context.Context, agent, seen string) (Frame, error)
	// Locate finds an element of that tab by any target, such as a ref or "x,y".
	Locate(ctx context.Context, agent, target string) (Element, error)
}

// Frame is a tab at one moment.
type Frame struct {
	Version string `json:"version"`
	// URL is the address of the page in the picture.
	URL string `json:"url,omitempty"`
	// Picture is a JPEG of the viewport. There is none while a dialog is open, or
	// if there is no page that can be drawn.
	Picture []byte  `json:"picture,omitempty"`
	Layout  Layout  `json:"layout,omitzero"`
	Dialog  *Dialog `json:"dialog,omitempty"`
}

// Dialog is a dialog that a page has opened.
type Dialog struct {
	// Type is alert, confirm, prompt or beforeunload.
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
	Default string `json:"default,omitempty"`
}

// InputKind says what the human's hand did.
type InputKind string

// The kinds of input, with the fields that each one reads.
const (
	InputMove  InputKind = "move"  // X, Y: with the left button down, this drags
	InputDown  InputKind = "down"  // X, Y, Button, Count, Modifiers
	InputUp    InputKind = "up"    // likewise
	InputWheel InputKind = "wheel" // X, Y, DeltaX, DeltaY
	InputKey   InputKind = "key"   // Text: a chord, such as Control+a
	InputType  InputKind = "type"  // Text, key by key
	InputPaste InputKind = "paste" // Text, all at once
)

// Input is one movement of the human's mouse or keys in a takeover. It is not
// logged itself: the steps that it makes in the page are.
type Input struct {
	Kind InputKind `json:"kind"`
	// X, Y and the deltas are in CSS pixels of the viewport.
	X      int `json:"x,omitempty"`
	Y      int `json:"y,omitempty"`
	DeltaX int `json:"delta_x,omitempty"`
	DeltaY int `json:"delta_y,omitempty"`
	// Button is left, right or middle, and Count is 2 in a double click.
	Button    string   `json:"button,omitempty"`
	Count     int      `json:"count,omitempty"`
	Modifiers []string `json:"modifiers,omitempty"`
	Text      string   `json:"text,omitempty"`
}
