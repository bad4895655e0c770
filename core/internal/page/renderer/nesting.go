package renderer

import (
	"context"
	"iter"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// Child returns the document in one of this one's iframes, or nil if it has none yet.
func (d *Document) Child(ctx context.Context, iframe script.Key) *Document {
	known := d.knownChild(iframe)
	if known != nil {
		return known
	}
	node, err := d.Node(ctx, iframe)
	if err != nil {
		return nil
	}
	d.mu.Lock()
	if d.children == nil {
		d.children = map[script.Key]proto.FrameID{}
	}
	d.children[iframe] = node.FrameID
	d.mu.Unlock()

	f := d.Page.Frames.lookUp(node.FrameID)
	if f != nil && f.setup != nil {
		// Chrome holds back only frames that make a request, so a sandboxed srcdoc loads before its scripts are in.
		brief, cancel := context.WithTimeout(ctx, childLimit)
		defer cancel()
		_ = d.Page.Session().Wait(brief, f.setup) // then it has no document yet
	}
	return d.knownChild(iframe)
}

// knownChild finds a child without asking Chrome, and tells it where it is.
func (d *Document) knownChild(iframe script.Key) *Document {
	d.mu.Lock()
	id := d.children[iframe]
	d.mu.Unlock()
	f := d.Page.Frames.lookUp(id)
	if f == nil || f.document == nil {
		return nil
	}
	child := f.document
	child.mu.Lock()
	defer child.mu.Unlock()
	child.parent = d
	child.iframe = iframe
	return child
}

func (d *Document) enclosing() (*Document, script.Key) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.parent, d.iframe
}

// IsChild is true of a document that was reached through an iframe.
func (d *Document) IsChild() bool {
	parent, _ := d.enclosing()
	return parent != nil
}

// Ancestors yields the documents around this one, nearest first, each with the
// key of its iframe that leads here.
func (d *Document) Ancestors() iter.Seq2[*Document, script.Key] {
	return func(yield func(*Document, script.Key) bool) {
		parent, iframe := d.enclosing()
		for parent != nil && yield(parent, iframe) {
			parent, iframe = parent.enclosing()
		}
	}
}

// ToViewport maps a point of the document to the tab's viewport.
func (d *Document) ToViewport(ctx context.Context, at ax.Point) (ax.Point, error) {
	for parent, iframe := range d.Ancestors() {
		mapped, err := Ask(ctx, parent, script.ThroughFrame(script.FramePoint{Frame: iframe, Point: at}))
		if err != nil {
			return at, err
		}
		at = mapped.Point
	}
	return at, nil
}
