package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Peek is Resolve for the human: a ref means the element as it is now, whatever
// the agent was told of it.
func (t *Tab) Peek(ctx context.Context, text string) (*Element, error) {
	target, _ := ax.ParseTarget(text) // Resolve reports a bad one
	if id, ok := t.Refs.Lookup(target.Ref); ok {
		if d := t.documentOf(id); d != nil {
			e, err := d.Element(ctx, id.Key)
			return e, about(target.Ref, err)
		}
	}
	return t.Resolve(ctx, text)
}

// Picked returns the element that a pick gesture chose.
func (t *Tab) Picked(ctx context.Context, g *Gesture) (*Element, error) {
	docs, err := t.Documents(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range docs {
		var key int
		// Only the node's own frame answers with a key.
		if d.session == g.session && d.CallOnNode(ctx, g.node, "function () { return pitwall.pickNode(this) }", &key) == nil && key != 0 {
			return d.Element(ctx, key)
		}
	}
	return nil, fault.New(fault.NotFound, "What was picked is no longer in the page.")
}

// Markup is the start of the element's HTML, without secret values.
func (e *Element) Markup(ctx context.Context) (html string, err error) {
	err = e.Call(ctx, "markupOf", nil, &html)
	return html, err
}
