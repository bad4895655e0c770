package page

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// This file is for tabs that another CDP client drives.

// HasFrame reports whether a frame is the tab's. The main frame has the tab's TargetID.
func (t *Tab) HasFrame(id string) bool { return t.page.Frames.Has(proto.FrameID(id)) }

// AtInFrame is At for a point in the viewport of a frame with a process of its own, or of the main frame.
func (t *Tab) AtInFrame(ctx context.Context, frame string, at ax.Point) (*Element, error) {
	if frame == t.TargetID() {
		return t.At(ctx, at)
	}
	if _, err := t.page.ShownDocuments(ctx); err != nil { // which tells each frame where it is
		return nil, err
	}
	d := t.page.Frames.DocumentOf(proto.FrameID(frame))
	if d == nil {
		return nil, problem.DocumentGone
	}
	at, err := d.ToViewport(ctx, at)
	if err != nil {
		return nil, err
	}
	return t.At(ctx, at)
}

// ByNode finds an element by Chrome's id for it in the process of a frame.
func (t *Tab) ByNode(ctx context.Context, frame string, node proto.BackendNodeID) (*Element, error) {
	d := t.page.Frames.DocumentOf(proto.FrameID(frame))
	if d == nil {
		return nil, problem.DocumentGone
	}
	return t.byNode(ctx, d.Session.ID, node)
}

// AwaitForeign waits for a command of the other client's, or for the page's reaction to it.
func (t *Tab) AwaitForeign(ctx context.Context, sent *cdp.Pending) error {
	return t.page.UnlessReaction(t.Session().Wait(ctx, sent))
}

// Listen sets a function that sees each event of the tab first, on the CDP reader.
func (t *Tab) Listen(listener func(cdp.Event)) { t.listener.Store(&listener) }

// OverhearScripts starts or stops reporting what scripts do to controls. It does not wait.
func (t *Tab) OverhearScripts(on bool) {
	for _, d := range t.page.Frames.Documents() {
		if on {
			renderer.Send(d.Session, runtime.AddBinding, runtime.AddBindingParams{Name: script.OverheardBinding, ExecutionContextName: script.World})
		}
		d.Send(script.OverhearScripts(on))
	}
}

// OverhearFocus has every move of the focus in the element's document reported. It does not wait.
func (e *Element) OverhearFocus() {
	renderer.Send(e.Doc.Session, runtime.AddBinding, runtime.AddBindingParams{Name: script.OverheardBinding, ExecutionContextName: script.World})
	e.Doc.Send(script.OverhearScripts(false))
}

// Overheard returns what an event reports, or nil. A gesture without an element is a move of the focus.
func (t *Tab) Overheard(e cdp.Event) *Gesture {
	called, ok := wire.Decode(e, runtime.BindingCalled)
	if !ok || called.Name != script.OverheardBinding {
		return nil
	}
	var heard script.Overheard
	if json.Unmarshal([]byte(called.Payload), &heard, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	g := &Gesture{Verb: heard.Verb, Text: heard.Text, Values: heard.Values}
	for _, d := range t.page.Frames.Documents() {
		if heard.Element != nil && d.Session.ID == e.Session && d.World.ID == called.ExecutionContextID {
			g.Element = &Element{Description: *heard.Element, Doc: d, tab: t, receiver: heard.Receiver}
		}
	}
	return g
}

// AwaitDialogGone waits for the news that a dialog which the other client has answered has closed.
func (t *Tab) AwaitDialogGone(ctx context.Context, d *Dialog) {
	ctx, cancel := context.WithTimeout(ctx, newsLimit)
	defer cancel()
	_ = t.page.Changes.Until(ctx, func() bool { return t.page.Health.Dialog() != d }) // or the reply says that it is open
}
