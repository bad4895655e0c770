package ax

import (
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Recorded is the node as a recording keeps it. ref may be empty.
func (n Node) Recorded(ref string) recordings.Node {
	node := recordings.Node{
		Ref:     ref,
		Role:    n.Role,
		Name:    n.Name,
		Value:   n.Value,
		States:  n.States,
		Guessed: n.Guessed,
		Context: n.Context,
	}
	if strings.HasSuffix(n.Name, "…") || strings.Contains(n.Name, " | ") {
		node.Cells = n.Cells
	}
	return node
}
