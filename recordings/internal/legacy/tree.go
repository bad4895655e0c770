package legacy

import (
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

const quoted = `"((?:[^"\\]|\\.)*)"`

var (
	// printedNode has the ref, role, name, value and the rest of a line.
	printedNode = regexp.MustCompile(`(?s)^(?:\[(e\d+)\] )?(\S*)(?: ` + quoted + `)?(?: value=` + quoted + `)?(.*)$`)
	// context follows the states, in which a select's options are quoted.
	context = regexp.MustCompile(`^((?:[^"]|"(?:[^"\\]|\\.)*")*?) in ([a-z]+(?: ".*)?)$`)
	// changeNotes are what a diff adds to a node's line.
	changeNotes = regexp.MustCompile(`( \(no longer \w+\)| value=""| \(came and went\))+$`)
	unescaper   = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n")
)

// Tree reads the text that Page.Tree refers to.
func Tree(printed string) fact.Tree {
	var tree fact.Tree
	for line := range strings.SplitSeq(printed, "\n") {
		if len(line) < 2 {
			continue
		}
		text := strings.TrimLeft(line[1:], " ")
		if strings.HasPrefix(text, "…") {
			tree.Cut = true
			continue
		}
		n := node(text)
		n.Depth = (len(line) - 1 - len(text)) / 2
		n.Sent = line[0] == '+'
		tree.Nodes = append(tree.Nodes, n)
	}
	return tree
}

func node(line string) fact.Node {
	parts := printedNode.FindStringSubmatch(line)
	n := fact.Node{
		Ref:   parts[1],
		Role:  parts[2],
		Name:  unescaper.Replace(parts[3]),
		Value: unescaper.Replace(parts[4]),
	}
	rest := parts[5]
	if split := context.FindStringSubmatch(rest); split != nil {
		rest = split[1]
		n.Context = split[2]
	}
	n.States = strings.TrimPrefix(rest, " ")
	return n
}

// ChangedNode reads Change.Line or Change.Was.
func ChangedNode(line string) fact.Node {
	return node(changeNotes.ReplaceAllString(line, ""))
}
