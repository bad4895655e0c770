package flow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// Marshal writes a flow as YAML.
func (f *File) Marshal() ([]byte, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	put(root, "version", plain(strconv.Itoa(Version)))
	putText(root, "name", f.Name)
	putText(root, "base", f.Base)
	putText(root, "viewport", f.Viewport)
	if f.Timeout > 0 {
		putText(root, "timeout", f.Timeout.String())
	}
	putVars(root, f.Vars)
	if len(f.Ignore) > 0 {
		patterns := &yaml.Node{Kind: yaml.SequenceNode}
		for _, pattern := range f.Ignore {
			patterns.Content = append(patterns.Content, scalar(pattern))
		}
		put(root, "ignore", patterns)
	}
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for _, s := range f.Steps {
		steps.Content = append(steps.Content, s.node())
	}
	put(root, "steps", steps)
	return dump(root)
}

func dump(node *yaml.Node) ([]byte, error) {
	text, err := yaml.Dump(node, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	// scalar has put these in double quotes, where the library leaves them as they are.
	return invisible.ReplaceAllFunc(text, func(char []byte) []byte {
		return bytes.Trim([]byte(strconv.QuoteToASCII(string(char))), `"`)
	}), err
}

// invisible are the characters that could make a line read as another.
var invisible = regexp.MustCompile(`\p{Cf}`)

func (s Step) node() *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	putText(node, "flow", s.Flow)
	putVars(node, s.Vars)
	if s.Tool != "" {
		put(node, s.Tool, s.argsNode())
	}
	putText(node, "why", s.Why)
	if s.MayFail {
		put(node, "may_fail", plain("true"))
	}
	if s.Timeout > 0 {
		putText(node, "timeout", s.Timeout.String())
	}
	if len(s.Expect) > 0 {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, e := range s.Expect {
			item := &yaml.Node{Kind: yaml.MappingNode}
			put(item, string(e.Kind), scalar(e.Value))
			list.Content = append(list.Content, item)
		}
		put(node, "expect", list)
	}
	return node
}

func (s Step) argsNode() *yaml.Node {
	value, isShort := s.Args[ShortForm(s.Tool)]
	if isShort && len(s.Args) == 1 {
		return valueNode(value)
	}
	return valueNode(s.Args)
}

// valueNode puts a value on one line, unless it holds a list of objects.
func valueNode(value any) *yaml.Node {
	node := &yaml.Node{Style: yaml.FlowStyle}
	switch value := value.(type) {
	case string:
		return scalar(value)
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, name := range argNames(value) {
			put(node, name, valueNode(value[name]))
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range value {
			node.Content = append(node.Content, valueNode(item))
		}
	default:
		text, _ := json.Marshal(value) // a number or a boolean that was read from JSON
		return plain(string(text))
	}
	for _, child := range node.Content {
		objectInList := node.Kind == yaml.SequenceNode && child.Kind == yaml.MappingNode
		if objectInList || (child.Kind != yaml.ScalarNode && child.Style != yaml.FlowStyle) {
			node.Style = 0
		}
	}
	return node
}

// argNames are in the order in which a person would say them.
func argNames(args map[string]any) []string {
	first := []string{"action", "key", "target", "from", "to", "url", "text", "value", "values"}
	rank := func(name string) int {
		i := slices.Index(first, name)
		if i < 0 {
			return len(first)
		}
		return i
	}
	return slices.SortedFunc(maps.Keys(args), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
}

func plain(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// scalar is quoted by the library if it has to be. Double quotes, which have
// escapes, keep what a terminal would not show as it is out of the file.
func scalar(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, scalar(key), value)
}

func putText(mapping *yaml.Node, key, text string) {
	if text != "" {
		put(mapping, key, scalar(text))
	}
}

func putVars(mapping *yaml.Node, vars []Var) {
	if len(vars) == 0 {
		return
	}
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, v := range vars {
		put(node, v.Name, scalar(v.Value))
	}
	put(mapping, "vars", node)
}

// String names the step by its tool and what that is aimed at. It has nothing that the step types.
func (s Step) String() string {
	if s.Tool == "" {
		return strings.TrimSpace("expect " + s.Flow)
	}
	words := []string{s.Tool}
	for _, name := range slices.Concat([]string{"action", "key", "url", "query", "direction"}, targetArgs) {
		if s.Args[name] != nil {
			words = append(words, fmt.Sprint(s.Args[name]))
		}
	}
	return strings.Join(words, " ")
}
