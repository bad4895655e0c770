package flow

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Edit gives the value at a position a new text.
type Edit struct {
	At  Position
	Old string
	New string
}

// Rewrite makes edits to one file and leaves every other byte of it as it is.
func Rewrite(data []byte, edits []Edit) ([]byte, error) {
	if len(edits) == 0 {
		return data, nil
	}
	source, err := decode(data)
	if err != nil {
		return nil, err
	}
	path := edits[0].At.File
	root, err := (&reader{path: path}).document(source)
	if err != nil {
		return nil, err
	}
	// From the end, so that each position still holds when its turn comes.
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(b.At.Line-a.At.Line, b.At.Column-a.At.Column, cmp.Compare(a.New, b.New))
	})
	edits = slices.Compact(edits)
	text := string(source)
	for i, edit := range edits {
		if i > 0 && edit.At == edits[i-1].At {
			return nil, edit.At.Errorf("this would have to be %q in one run and %q in another; use a variable or *", edit.New, edits[i-1].New)
		}
		text, err = edit.apply(text, root)
		if err != nil {
			return nil, err
		}
	}
	if _, err := Parse(path, []byte(text)); err != nil {
		return nil, err
	}
	return encodingOf(data).NewEncoder().Bytes([]byte(text))
}

// encodingOf is the one that decode found.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func (e Edit) apply(text string, root *yaml.Node) (string, error) {
	node, inBrackets := scalarAt(root, e.At, false)
	if node == nil || node.Value != e.Old {
		return "", e.At.Errorf("the file has changed since it was run, so it was left as it is")
	}
	start := offsetOf(text, e.At)
	written := spellingOf(node).FindString(text[start:])
	if written == "" {
		return "", e.At.Errorf("this value has an anchor or a tag, so change it by hand to %q", e.New)
	}
	replacement, err := spell(e.New, node.Style, inBrackets)
	return text[:start] + replacement + text[start+len(written):], err
}

func scalarAt(node *yaml.Node, at Position, inBrackets bool) (found *yaml.Node, foundInBrackets bool) {
	if node.Kind == yaml.ScalarNode && node.Line == at.Line && node.Column == at.Column {
		return node, inBrackets
	}
	for _, child := range node.Content {
		found, foundInBrackets = scalarAt(child, at, inBrackets || node.Style&yaml.FlowStyle != 0)
		if found != nil {
			return found, foundInBrackets
		}
	}
	return nil, false
}

// lineEnd is what YAML counts lines by.
var lineEnd = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

func offsetOf(text string, at Position) int {
	start := 0
	if at.Line > 1 {
		ends := lineEnd.FindAllStringIndex(text, at.Line-1)
		start = ends[len(ends)-1][1]
	}
	column := 1
	for i := range text[start:] {
		if column == at.Column {
			return start + i
		}
		column++
	}
	return len(text)
}

// spellingOf matches a scalar as it stands in its file.
func spellingOf(node *yaml.Node) *regexp.Regexp {
	words := strings.Fields(regexp.QuoteMeta(node.Value))
	switch node.Style {
	case yaml.SingleQuotedStyle:
		return regexp.MustCompile(`^'(?:[^']|'')*'`)
	case yaml.DoubleQuotedStyle:
		return regexp.MustCompile(`^"(?s:[^"\\]|\\.)*"`)
	case yaml.LiteralStyle, yaml.FoldedStyle:
		return regexp.MustCompile(`^[|>][-+\d]*[\s\pZ]+` + strings.Join(words, `[\s\pZ]+`))
	}
	return regexp.MustCompile(`^` + strings.Join(words, `[\s\pZ]+`))
}

// spell writes a text on one line, in the quotes that its predecessor had.
func spell(text string, was yaml.Style, inBrackets bool) (string, error) {
	node := scalar(text)
	node.Style = cmp.Or(node.Style, was&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle))
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
	if inBrackets {
		list.Style = yaml.FlowStyle
	}
	written, err := dump(list)
	if err != nil {
		return "", err
	}
	line := strings.TrimSpace(string(written))
	if inBrackets {
		return line[1 : len(line)-1], nil
	}
	return strings.TrimPrefix(line, "- "), nil
}
