package renderer

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// Node returns what Chrome knows of an element.
func (d *Document) Node(ctx context.Context, key script.Key) (*proto.Node, error) {
	found, err := Call(ctx, d.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      script.NodeOf(key),
		UniqueContextID: d.World.UniqueID,
	})
	if err != nil {
		return nil, err
	}
	if found.ExceptionDetails != nil {
		return nil, problem.NodeGone()
	}
	defer d.Release(found.Result.ObjectID)
	described, err := Call(ctx, d.Session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: found.Result.ObjectID})
	return described.Node, err
}

// Handle returns a handle to a node in one of the document's worlds. Release must follow.
func (d *Document) Handle(ctx context.Context, node proto.BackendNodeID, world World) (runtime.RemoteObjectID, error) {
	resolved, err := Call(ctx, d.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: world.ID})
	if err != nil {
		return "", err
	}
	return resolved.Object.ObjectID, nil
}

// Release frees a handle.
func (d *Document) Release(handle runtime.RemoteObjectID) {
	Send(d.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: handle})
}

// CallOnNode runs a function in the isolated world with a node as its `this`,
// and returns its result as JSON.
func (d *Document) CallOnNode(ctx context.Context, node proto.BackendNodeID, function string) ([]byte, error) {
	handle, err := d.Handle(ctx, node, d.World)
	if err != nil {
		return nil, err
	}
	defer d.Release(handle)
	called, err := Call(ctx, d.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID:            handle,
		FunctionDeclaration: function,
		ReturnByValue:       new(true),
	})
	if err != nil {
		return nil, err
	}
	return called.Result.Value, nil
}
