package page

import (
	"context"
	"math"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Element is an element as it was when it was found. Its Box is in the tab's viewport.
type Element struct {
	script.Description
	Doc *Document
	ID  ax.ID
	Ref string
	// At is set when a point named the element; input then goes to that point.
	At *ax.Point
	// Phrase is set when words inside its text named the element; the pointer then goes to those.
	Phrase recordings.Phrase
	// Followed is the ref of the element that this one was rendered in place of.
	Followed string
	// Blocked is true when the guard has kept every press so far from the page.
	Blocked bool
	// Parked is true when a click found it out of sight, and activated it without the pointer.
	Parked bool

	tab *Tab
	// receiver came with the description, and answers the first question about it.
	receiver *Receiver
	// opened is the field as it was opened when the field before it was done.
	opened *script.Field
}

// String is the element as a reply names it: [e7] button "Save".
func (e *Element) String() string { return "[" + e.Ref + "] " + ax.Label(e.Role, ax.Clip(e.Name, 80)) }

// InContext is String with the element's row, if it is in one.
func (e *Element) InContext() string {
	if e.Context == "" {
		return e.String()
	}
	return e.String() + " in " + ax.Plain(e.Context)
}

// Identity is what makes it the same element to a reader.
func (e *Element) Identity() ax.Identity {
	return ax.Identity{Role: e.Role, Name: e.Name, Context: e.Context}
}

// Tell notes that the agent has been told what the element is.
func (e *Element) Tell() { e.tab.Refs.Tell(e.ID, e.Identity()) }

func (e *Element) isFrame() bool { return e.Role == "iframe" }

// explain makes the element the subject of a page script's refusal.
func (e *Element) explain(err error) error {
	if err == nil {
		return nil
	}
	return problem.About(e.String(), err)
}

// ask calls a page script about the element.
func ask[R any](ctx context.Context, e *Element, call script.Call[R]) (R, error) {
	result, err := renderer.Ask(ctx, e.Doc, call)
	return result, e.explain(err)
}

// askMain calls a page script in the main frame.
func askMain[R any](ctx context.Context, p *renderer.Page, call script.Call[R]) (R, error) {
	main, err := p.Main(ctx)
	if err != nil {
		var none R
		return none, err
	}
	return renderer.Ask(ctx, main, call)
}

// standIn is the element under its own name, but with input going to another of its document.
func (e *Element) standIn(key script.Key) *Element {
	other := *e
	other.Key = key
	other.ID.Key = key
	other.At = nil
	other.Phrase = recordings.Phrase{}
	return &other
}

// BackendNodeID is Chrome's id of the element in its document's session.
func (e *Element) BackendNodeID(ctx context.Context) (proto.BackendNodeID, error) {
	node, err := e.Doc.Node(ctx, e.Key)
	if err != nil {
		return 0, e.explain(err)
	}
	return node.BackendNodeID, nil
}

// place fills in what the element's own document cannot know: its ref, and its place among frames.
func (e *Element) place(ctx context.Context) error {
	e.ID = ax.ID{Doc: e.Doc.Number, Key: e.Key}
	e.Ref = e.tab.Refs.Of(e.ID)
	if !e.Doc.IsChild() {
		return nil
	}
	for parent, key := range e.Doc.Ancestors() {
		iframe, err := renderer.Ask(ctx, parent, script.Describe(key))
		if err != nil {
			return err
		}
		e.Locator.Frames = slices.Insert(e.Locator.Frames, 0, iframe.Locator.CSS)
	}
	from, err := e.Doc.ToViewport(ctx, ax.Point{X: e.Box.X, Y: e.Box.Y})
	if err != nil {
		return err
	}
	to, err := e.Doc.ToViewport(ctx, ax.Point{X: e.Box.X + e.Box.Width, Y: e.Box.Y + e.Box.Height})
	if err != nil {
		return err
	}
	e.Box = recordings.Box{
		X:      min(from.X, to.X),
		Y:      min(from.Y, to.Y),
		Width:  math.Abs(to.X - from.X),
		Height: math.Abs(to.Y - from.Y),
	}
	return nil
}

// Refresh returns the element as it is now, following it if it was rendered again.
func (e *Element) Refresh(ctx context.Context) (*Element, error) {
	now, err := e.tab.finder.describe(ctx, e.Doc, e.Key)
	if fault.CodeOf(err) == fault.StaleRef {
		now, err = e.tab.finder.follow(ctx, e.Ref, e.Identity())
	}
	if err != nil {
		return nil, err
	}
	now.Phrase = e.Phrase
	return now, nil
}

// BoxNow is where the element is now. It is zero if the element has gone.
func (e *Element) BoxNow(ctx context.Context) recordings.Box {
	now, err := e.tab.finder.describe(ctx, e.Doc, e.Key)
	if err != nil {
		return recordings.Box{}
	}
	return now.Box
}

// Markup is the start of the element's HTML, without secret values.
func (e *Element) Markup(ctx context.Context) (string, error) {
	return ask(ctx, e, script.MarkupOf(e.Key))
}
