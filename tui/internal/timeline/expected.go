package timeline

import (
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Expected is a line that a flow is to find after a call, or is not to.
type Expected struct {
	Node   recordings.Node
	Absent bool
}

// Expect makes an Expected that is the same whether its node is from a tree or from a diff.
func Expect(node recordings.Node, absent bool) Expected {
	node.Depth = 0
	node.Sent = false
	node.Context = ""
	return Expected{Node: node, Absent: absent}
}

// Expects reports whether the user has marked this line at the call.
func (r *Row) Expects(line Expected) bool { return r != nil && slices.Contains(r.Expected, line) }

// ToggleExpected reports whether the line is marked now.
func (r *Row) ToggleExpected(line Expected) bool {
	i := slices.Index(r.Expected, line)
	if i >= 0 {
		r.Expected = slices.Delete(r.Expected, i, i+1)
		return false
	}
	r.Expected = append(r.Expected, line)
	return true
}
