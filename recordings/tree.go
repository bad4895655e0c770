package recordings

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/pitwall-dev/pitwall/recordings/internal/legacy"
)

// maxDepth bounds a node's depth, which readers turn into indentation.
const maxDepth = 1000

// ReadTree returns the snapshot of a page event, or of a step's Page, in a
// recording of any age. It is empty if the page has none.
func ReadTree(ctx context.Context, from Feed, page Page) (Tree, error) {
	if page.Nodes == "" && page.Tree == "" {
		return Tree{}, nil
	}
	if page.Nodes == "" {
		printed, err := from.Blob(ctx, page.Tree)
		return legacy.Tree(string(printed)), err
	}
	data, err := from.Blob(ctx, page.Nodes)
	if err != nil {
		return Tree{}, err
	}
	var tree Tree
	if err := json.Unmarshal(data, &tree); err != nil {
		return Tree{}, fmt.Errorf("blob %.12s is not a tree: %w", page.Nodes, err)
	}
	for i, node := range tree.Nodes {
		tree.Nodes[i].Depth = min(max(node.Depth, 0), maxDepth)
	}
	return tree, nil
}
