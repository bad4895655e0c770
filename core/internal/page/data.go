package page

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/runtime"
)

// dataChunk keeps each message well under what any connection takes.
const dataChunk = 384 << 10

// SetData puts a value at window.pitwallData[key] in the page's own world. kind
// says what the bytes are: text, json or binary.
func (t *Tab) SetData(ctx context.Context, key, kind string, data []byte) error {
	d, err := t.Main(ctx)
	if err != nil {
		return err
	}
	// The parts gather where the page cannot see them, so it never has half a value.
	parts, err := d.remote(ctx, runtime.CommandEvaluate, Params{"expression": "[]", "uniqueContextId": locked(t, func() string { return d.frame.pageContext })})
	if err != nil {
		return err
	}
	defer d.Release(string(parts.ObjectID))
	call := func(function string, argument any) error {
		_, err := d.remote(ctx, runtime.CommandCallFunctionOn, Params{
			"objectId": parts.ObjectID, "functionDeclaration": function, "arguments": []Params{{"value": argument}},
		})
		return err
	}
	for chunk := range slices.Chunk(data, dataChunk) {
		if err := call("function (part) { this.push(part) }", chunk); err != nil {
			return err
		}
	}
	return call("function (request) { ("+t.browser.scripts.data+")(this, request) }", Params{"key": key, "kind": kind, "size": len(data)})
}
