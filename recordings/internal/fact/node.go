package fact

import (
	"strings"
	"unicode"
)

// Tree is a snapshot of a page.
type Tree struct {
	// Nodes are in document order.
	Nodes []Node `json:"nodes"`
	// Cut is true when the page had more than was kept.
	Cut bool `json:"cut,omitempty"`
}

// Node is one line of a snapshot. Its texts are the page's, and not safe to
// print as they are; Label and String are.
type Node struct {
	// Ref is set on controls only.
	Ref   string `json:"ref,omitempty"`
	Role  string `json:"role"`
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
	// States are words with spaces between them: checked disabled type=date.
	States string `json:"states,omitempty"`
	// Guessed is true if the name, or the role of a dialog, is not the page's own word.
	Guessed bool `json:"guessed,omitempty"`
	// Context tells a control from others of its name where no row does: form "Billing".
	Context string `json:"context,omitempty"`
	// Cells is the whole text of a row whose name is only its start.
	Cells string `json:"cells,omitempty"`
	// Depth counts the node's ancestors in its tree.
	Depth int `json:"depth,omitempty"`
	// Sent is true of a node in a tree that the agent has been told of.
	Sent bool `json:"sent,omitempty"`
}

// Secret is true of a field whose text must not be shown.
func (n Node) Secret() bool {
	for state := range strings.FieldsSeq(n.States) {
		if state == "secret" || state == "value=[redacted]" {
			return true
		}
	}
	return false
}

// Text is the name or, of a row, all that it says.
func (n Node) Text() string {
	if n.Cells == "" {
		return n.Name
	}
	return strings.ReplaceAll(n.Cells, " | ", " ")
}

// Label is the role and name: button "Save".
func (n Node) Label() string {
	if n.Name == "" {
		return plain(n.Role)
	}
	return plain(n.Role) + " " + quote(n.Name)
}

// String is the line as a snapshot prints it, without indentation.
func (n Node) String() string {
	line := n.Label()
	if n.Ref != "" {
		line = "[" + plain(n.Ref) + "] " + line
	}
	if n.Value != "" {
		line += " value=" + quote(n.Value)
	}
	if n.States != "" {
		line += " " + plain(n.States)
	}
	if n.Guessed {
		line += " guessed"
	}
	if n.Context != "" {
		line += " in " + plain(n.Context)
	}
	return line
}

var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`)

func quote(text string) string {
	if strings.ContainsAny(text, "\"\\\n") {
		text = escaper.Replace(text)
	}
	return `"` + plain(text) + `"`
}

// plain leaves nothing that could end the line or make it read backwards.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r), r == '\u2028', r == '\u2029':
			return ' '
		case r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
			return -1
		}
		return r
	}, text)
}
