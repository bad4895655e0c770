package script

import (
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Measures are the sizes that a picture is planned with, relative to the viewport.
type Measures struct {
	View recordings.Box `json:"view"`
	Page recordings.Box `json:"page"`
	// Density is the screen's pixels to a CSS pixel.
	Density float64 `json:"density"`
}

// MeasurePage measures the viewport and the page.
func MeasurePage() Call[Measures] { return call[Measures]("measurePage", nil) }

// BringIntoPicture scrolls an element to where a picture can show it.
func BringIntoPicture(key Key) Call[None] { return call[None]("bringIntoPicture", about(key)) }

// VisibleBoxes gives the boxes of those elements that nothing covers.
func VisibleBoxes(elements []Key) Call[map[Key]recordings.Box] {
	return call[map[Key]recordings.Box]("visibleBoxes", args{"ids": elements})
}

// EncodeWebP converts a picture.
func EncodeWebP(picture []byte, quality int) Call[[]byte] {
	return call[[]byte]("encodeWebP", args{"picture": picture, "quality": quality})
}

// StyleBanner shows a text above the page, or none if it is empty.
func StyleBanner(text string) Call[None] { return call[None]("styleBanner", args{"text": text}) }

// StepBinding is the binding through which FollowHuman reports each Step.
const StepBinding = "pitwallStep"

// Step is something that the human did in a document.
type Step struct {
	Verb    recordings.Verb `json:"verb"`
	Element *Description    `json:"element"`
	// To is where a drag ended.
	To *Description `json:"to"`
	// Text is all of a field's text, or a key.
	Text   string   `json:"text"`
	Values []string `json:"values"`
	// Done says that the field being typed in was left.
	Done bool `json:"done"`
}

// FollowHuman starts or stops reporting the human's steps.
func FollowHuman(on bool) Call[None] { return call[None]("followHuman", args{"on": on}) }

// PromptBinding is the binding through which each prompt that was held back is reported.
const PromptBinding = "pitwallPrompt"

// HoldPrompts keeps the browser's own prompts from opening until a time.
func HoldPrompts(until time.Time) Call[None] {
	return call[None]("holdPrompts", args{"until": until.UnixMilli()})
}

// SaveURL has Chrome download a URL of the document's own origin.
func SaveURL(address string) Call[None] { return call[None]("saveURL", args{"url": address}) }

// Item is one entry of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// UseStorage changes local or session storage, and gives what it then holds.
func UseStorage(kind string, set []Item, remove []string) Call[[]Item] {
	return call[[]Item]("useStorage", args{"kind": kind, "set": set, "remove": remove})
}

// SeedStorage fills a document's storage, if it is of this origin.
func SeedStorage(origin string, local, session []Item) Call[None] {
	return call[None]("seedStorage", args{"origin": origin, "local": local, "session": session})
}

// Inspection is an element as DevTools would show it. The scripts leave the rules empty.
type Inspection struct {
	Tag        string      `json:"tag"`
	Attributes [][2]string `json:"attributes"`
	InViewport bool        `json:"inViewport"`
	Styles     []Style     `json:"styles"`
	// Hidden is nil if the element can be seen.
	Hidden *Hiding `json:"hidden"`
}

// Style is one property of an element.
type Style struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Longhands is empty if CSS has no such property.
	Longhands []string `json:"longhands"`
	// Rules are those that win the cascade for it: .save (app.css:12).
	Rules []string `json:"rules"`
}

// Hiding is why an element cannot be seen.
type Hiding struct {
	Reason string `json:"reason"`
	// Key is the element whose properties hide it, if any do.
	Key       Key      `json:"id"`
	Longhands []string `json:"longhands"`
	Rules     []string `json:"rules"`
}

// InspectElement reads an element's attributes and computed styles.
func InspectElement(key Key, properties []string) Call[Inspection] {
	return call[Inspection]("inspectElement", args{"id": key, "properties": properties})
}

// StartWatch starts recording the changes to an element or, with a zero key, to the page.
func StartWatch(key Key) Call[int] { return call[int]("startWatch", about(key)) }

// Watched is what a watch saw: the first changes and the last, out of Total.
type Watched struct {
	Changes []struct {
		MS   int    `json:"ms"`
		What string `json:"what"`
	} `json:"changes"`
	Total int `json:"total"`
	// Lost is true when the document went away with the record.
	Lost bool `json:"lost,omitempty"`
}

// StopWatch ends the record that StartWatch began.
func StopWatch(watch int) Call[Watched] { return call[Watched]("stopWatch", args{"watch": watch}) }
