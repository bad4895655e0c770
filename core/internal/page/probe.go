package page

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/runtime"
)

// askChrome looks into the elements that a walk was in doubt about, for closed
// shadow roots and ElementInternals. It reports whether it found any.
func (d *Document) askChrome(ctx context.Context) (bool, error) {
	var reply struct {
		Result struct {
			ObjectID string `json:"objectId"`
			Deep     struct {
				Value []struct {
					Value struct {
						BackendNodeID int64  `json:"backendNodeId"`
						LocalName     string `json:"localName"`
						ShadowRoot    struct {
							Value struct {
								BackendNodeID int64  `json:"backendNodeId"`
								Mode          string `json:"mode"`
							} `json:"value"`
						} `json:"shadowRoot"`
					} `json:"value"`
				} `json:"value"`
			} `json:"deepSerializedValue"`
		} `json:"result"`
	}
	err := d.Command(ctx, runtime.CommandEvaluate, Params{
		"expression":      "pitwall.takeDoubtful()",
		"uniqueContextId": d.context,
		"serializationOptions": Params{
			"serialization": "deep", "maxDepth": 1, "additionalParameters": Params{"maxNodeDepth": 0},
		},
	}, &reply)
	if err != nil {
		return false, err
	}
	d.Release(reply.Result.ObjectID)
	found, custom := false, false
	for _, item := range reply.Result.Deep.Value {
		custom = custom || strings.Contains(item.Value.LocalName, "-")
		if root := item.Value.ShadowRoot.Value; root.Mode == "closed" {
			if err := d.CallOnNode(ctx, root.BackendNodeID, "function () { pitwall.adoptRoot(this) }", nil); err != nil {
				return false, err
			}
			found = true
		}
	}
	if !custom {
		return found, nil
	}
	adopted, err := d.askInternals(ctx)
	return found || adopted, err
}

func (d *Document) askInternals(ctx context.Context) (bool, error) {
	var keys []int
	if err := d.Call(ctx, "withInternals", nil, &keys); err != nil {
		return false, err
	}
	found := false
	for _, key := range keys {
		node, err := d.domNode(ctx, key)
		if err != nil {
			continue // it left the page meanwhile
		}
		type text struct {
			Value string `json:"value"`
		}
		var tree struct {
			Nodes []struct {
				Role text `json:"role"`
				Name text `json:"name"`
			} `json:"nodes"`
		}
		err = d.Command(ctx, "Accessibility.getPartialAXTree", Params{"backendNodeId": node.BackendNodeID, "fetchRelatives": false}, &tree)
		if err != nil || len(tree.Nodes) == 0 {
			continue
		}
		var adopted bool
		if err := d.Call(ctx, "adoptInternals", Params{"id": key, "role": tree.Nodes[0].Role.Value, "name": tree.Nodes[0].Name.Value}, &adopted); err != nil {
			return false, err
		}
		found = found || adopted
	}
	return found, nil
}
