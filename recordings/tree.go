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
	return readTree(page, func(id BlobID) ([]byte, error) { return from.Blob(ctx, id) })
}

func readTree(page Page, blob func(BlobID) ([]byte, error)) (Tree, error) {
	if page.Nodes == "" && page.Tree == "" {
		return Tree{}, nil
	}
	if page.Nodes == "" {
		printed, err := blob(page.Tree)
		return legacy.Tree(string(printed)), err
	}
	data, err := blob(page.Nodes)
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
