package setup

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat edits TOML a statement at a time, since no library writes it back
// with its comments.
type tomlFormat struct{}

func (tomlFormat) unreadable(string) string { return "" }

func (f tomlFormat) show(path []string, entry any) string {
	text, _ := f.put("", path, entry) // an empty file takes any entry
	return text
}

func (tomlFormat) decode(text string) (table, error) {
	values := table{}
	err := toml.Unmarshal([]byte(text), &values)
	if err == nil {
		return values, nil
	}
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		problem = fmt.Sprintf("line %d, column %d: %s", line, column, problem)
	}
	return nil, errors.New(problem)
}

// statement is a [header] or a key with its value.
type statement struct {
	// path is the full key, of which the enclosing header gave the first depth parts.
	path   []string
	depth  int
	header bool
	// start, keyEnd and end are offsets. A header ends with its key.
	start, keyEnd, end int
}

func statements(text string) ([]statement, error) {
	var (
		parser unstable.Parser
		all    []statement
		under  []string
	)
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{header: node.Kind != unstable.KeyValue}
		if !s.header {
			s.path = slices.Clone(under)
			s.depth = len(under)
		}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			if len(s.path) == s.depth {
				s.start = int(key.Raw.Offset)
			}
			s.path = append(s.path, string(key.Data))
			s.keyEnd = int(key.Raw.Offset + key.Raw.Length)
		}
		s.end = int(node.Raw.Offset + node.Raw.Length)
		if s.header {
			s.end = s.keyEnd
			under = s.path
		}
		all = append(all, s)
	}
	return all, parser.Error()
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (f tomlFormat) put(text string, path []string, value any) (string, error) {
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	// A key that holds the path, or an inline table around it, gets a new value.
	for _, s := range all {
		if !s.header && hasPrefix(path, s.path) {
			values, err := f.decode(text)
			if err != nil {
				return "", err
			}
			value = withValue(lookup(values, s.path...), path[len(s.path):], value)
			return text[:s.keyEnd] + " = " + inlineTOML(value) + text[s.end:], nil
		}
	}
	nl := newline(text)
	if entry, ok := value.(table); ok && path[len(path)-1] == serverName {
		text, err = f.remove(text, path)
		if !blank(text) {
			text = withFinalNewline(text) + nl
		}
		text += "[" + dottedKey(path) + "]" + nl
		for _, key := range orderedKeys(entry) {
			text += dottedKey([]string{key}) + " = " + inlineTOML(entry[key]) + nl
		}
		return text, err
	}
	// A new key goes after the last statement of its table.
	parent := path[:len(path)-1]
	for _, s := range slices.Backward(all) {
		if s.header {
			s.depth = len(s.path)
		}
		if hasPrefix(s.path, parent) && s.depth <= len(parent) {
			at := lineEnd(text, s.end)
			return withFinalNewline(text[:at]) + dottedKey(path[s.depth:]) + " = " + inlineTOML(value) + nl + text[at:], nil
		}
	}
	return "", fmt.Errorf("found no table %s", dottedKey(parent))
}

// remove keeps comments that have a line of their own.
func (f tomlFormat) remove(text string, path []string) (string, error) {
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	for _, s := range slices.Backward(all) {
		switch {
		case hasPrefix(s.path, path):
			start := lineStart(text, s.start)
			end := lineEnd(text, s.end)
			// The blank line above a header goes with it, unless it is still needed.
			if above := lineStart(text, max(start-1, 0)); s.header && blank(text[above:start]) && blank(text[end:lineEnd(text, end)]) {
				start = above
			}
			text = text[:start] + text[end:]
		case !s.header && hasPrefix(path, s.path):
			return f.put(text, path, nil)
		}
	}
	return text, nil
}

// withValue sets what is at path inside a value, or with nil deletes it.
func withValue(in any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	t, ok := in.(table)
	if !ok {
		t = table{}
	}
	t[path[0]] = withValue(t[path[0]], path[1:], value)
	if t[path[0]] == nil {
		delete(t, path[0])
	}
	return t
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func dottedKey(path []string) string {
	keys := slices.Clone(path)
	for i, key := range keys {
		if !bareKey.MatchString(key) {
			keys[i] = scalar(key)
		}
	}
	return strings.Join(keys, ".")
}

func inlineTOML(value any) string {
	var parts []string
	switch v := value.(type) {
	case table:
		for _, key := range orderedKeys(v) {
			parts = append(parts, dottedKey([]string{key})+" = "+inlineTOML(v[key]))
		}
		if len(parts) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, item := range v {
			parts = append(parts, inlineTOML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return scalar(value)
}
