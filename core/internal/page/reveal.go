package page

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// doubtfulNode is an element as Chrome's deep serialisation gives it.
type doubtfulNode struct {
	Value struct {
		LocalName  string `json:"localName"`
		ShadowRoot struct {
			Value struct {
				Node proto.BackendNodeID `json:"backendNodeId"`
				Mode string              `json:"mode"`
			} `json:"value"`
		} `json:"shadowRoot"`
	} `json:"value"`
}

// revealHidden has Chrome look into the elements that a read was in doubt about,
// for closed shadow roots and ElementInternals. It reports whether it found any.
func revealHidden(ctx context.Context, d *Document) (bool, error) {
	doubtful, err := takeDoubtful(ctx, d)
	if err != nil {
		return false, err
	}
	found := false
	anyCustom := false
	for _, node := range doubtful {
		anyCustom = anyCustom || strings.Contains(node.Value.LocalName, "-")
		root := node.Value.ShadowRoot.Value
		if root.Mode != "closed" {
			continue
		}
		if _, err := d.CallOnNode(ctx, root.Node, script.AdoptRoot); err != nil {
			return false, err
		}
		found = true
	}
	if !anyCustom {
		return found, nil
	}
	adopted, err := revealInternals(ctx, d)
	return found || adopted, err
}

func takeDoubtful(ctx context.Context, d *Document) ([]doubtfulNode, error) {
	reply, err := renderer.Call(ctx, d.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      script.TakeDoubtful,
		UniqueContextID: d.World.UniqueID,
		SerializationOptions: &runtime.SerializationOptions{
			Serialization:        runtime.SerializationOptionsSerializationDeep,
			MaxDepth:             new(int64(1)),
			AdditionalParameters: jsontext.Value(`{"maxNodeDepth":0}`),
		},
	})
	if err != nil || reply.Result == nil || reply.Result.DeepSerializedValue == nil {
		return nil, err
	}
	d.Release(reply.Result.ObjectID)
	var nodes []doubtfulNode
	err = json.Unmarshal(reply.Result.DeepSerializedValue.Value, &nodes, jsontext.AllowInvalidUTF8(true))
	return nodes, err
}

// revealInternals passes on the roles and names that only Chrome knows.
func revealInternals(ctx context.Context, d *Document) (bool, error) {
	elements, err := renderer.Ask(ctx, d, script.WithInternals())
	if err != nil {
		return false, err
	}
	found := false
	for _, key := range elements {
		node, err := d.Node(ctx, key)
		if err != nil {
			continue // it left the page meanwhile
		}
		params := accessibility.GetPartialAXTreeParams{BackendNodeID: node.BackendNodeID, FetchRelatives: new(false)}
		tree, err := renderer.Call(ctx, d.Session, accessibility.GetPartialAXTree, params)
		if err != nil || len(tree.Nodes) == 0 {
			continue
		}
		adopted, err := renderer.Ask(ctx, d, script.AdoptInternals(key, textOf(tree.Nodes[0].Role), textOf(tree.Nodes[0].Name)))
		if err != nil {
			return false, err
		}
		found = found || adopted
	}
	return found, nil
}

func textOf(value *accessibility.Value) string {
	var text string
	if value != nil {
		_ = json.Unmarshal(value.Value, &text, jsontext.AllowInvalidUTF8(true)) // or it has none
	}
	return text
}
