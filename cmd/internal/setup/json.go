package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat edits JSON with or without comments and trailing commas. Its fields
// say which of those the client can read.
type jsonFormat struct{ comments, commas bool }

// parseJSON gives a file with no value, such as an empty one, an empty object.
func parseJSON(text string) (string, hujson.Value, error) {
	root, err := hujson.Parse([]byte(text + "\n")) // the last line may be a comment
	if err != nil && hujson.Extra(text+"\n").IsValid() {
		return parseJSON(withFinalNewline(text) + "{}" + newline(text))
	}
	if err != nil {
		return text, root, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return text, root, errors.New("the settings must be one object, in { }")
	}
	return text, root, nil
}

func (jsonFormat) decode(text string) (values table, err error) {
	_, root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	err = decoder.Decode(&values)
	return values, err
}

func (f jsonFormat) unreadable(text string) string {
	_, root, err := parseJSON(text)
	if err != nil {
		return ""
	}
	for v := range root.All() {
		extras := []hujson.Extra{v.BeforeExtra, v.AfterExtra}
		last := hujson.Value{}
		switch inner := v.Value.(type) {
		case *hujson.Object:
			extras = append(extras, inner.AfterExtra)
			if len(inner.Members) > 0 {
				last = inner.Members[len(inner.Members)-1].Value
			}
		case *hujson.Array:
			extras = append(extras, inner.AfterExtra)
			if len(inner.Elements) > 0 {
				last = inner.Elements[len(inner.Elements)-1]
			}
		}
		if !f.comments && slices.ContainsFunc(extras, func(e hujson.Extra) bool { return !e.IsStandard() }) {
			return "comments"
		}
		if !f.commas && last.AfterExtra != nil {
			return "a comma before a closing bracket"
		}
	}
	return ""
}

func (jsonFormat) show(path []string, entry any) string {
	return scalar(path[len(path)-1]) + ": " + jsonStyle{newline: "\n", indent: "  "}.encode(entry, "") + "\n"
}

// member finds a key as clients do: the last of its name counts.
func member(v hujson.Value, key string) (o *hujson.Object, index int) {
	o, _ = v.Value.(*hujson.Object)
	if o != nil {
		for i, m := range slices.Backward(o.Members) {
			if m.Name.Value.(hujson.Literal).String() == key {
				return o, i
			}
		}
	}
	return o, -1
}

func (jsonFormat) put(text string, path []string, value any) (string, error) {
	text, at, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	style := styleOf(text, at)
	for ; len(path) > 0; path = path[1:] {
		o, i := member(at, path[0])
		if i < 0 {
			break
		}
		at = o.Members[i].Value
	}
	nested := func(path []string) any {
		for _, key := range slices.Backward(path) {
			value = table{key: value}
		}
		return value
	}
	if o, ok := at.Value.(*hujson.Object); ok && len(path) > 0 {
		return style.appendMember(text, at, o, path[0], nested(path[1:])), nil
	}
	return text[:at.StartOffset] + style.encode(nested(path), indentAt(text, at.StartOffset)) + text[at.EndOffset:], nil
}

func (f jsonFormat) remove(text string, path []string) (string, error) {
	_, at, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	for depth, key := range path {
		o, i := member(at, key)
		if i < 0 {
			break
		}
		if depth == len(path)-1 {
			return f.remove(cutMember(text, at, o, i), path) // it may be there twice
		}
		at = o.Members[i].Value
	}
	return text, nil
}

// commaAfter returns where the comma after a member is, or -1.
func commaAfter(o *hujson.Object, i int) int {
	v := o.Members[i].Value
	if i == len(o.Members)-1 && v.AfterExtra == nil {
		return -1
	}
	return v.EndOffset + len(v.AfterExtra)
}

// cutMember keeps the comments around the member.
func cutMember(text string, object hujson.Value, o *hujson.Object, i int) string {
	m := o.Members[i]
	before := text[:m.Name.StartOffset]
	after := text[m.Value.EndOffset:]
	if comma := commaAfter(o, i); comma >= 0 {
		after = text[m.Value.EndOffset:comma] + text[comma+1:]
	} else if i > 0 {
		comma = commaAfter(o, i-1)
		before = before[:comma] + before[comma+1:]
	}
	end := len(text) - object.EndOffset + 1
	start := lineStart(before, len(before))
	switch {
	case blank(before[object.StartOffset+1:]) && blank(after[:len(after)-end]):
		return before[:object.StartOffset+1] + after[len(after)-end:]
	case !blank(before[start:]):
		return strings.TrimRight(before, " \t") + after
	case blank(after[:lineEnd(after, 0)]):
		return before[:start] + after[lineEnd(after, 0):]
	}
	return before + strings.TrimLeft(after, " \t")
}

// jsonStyle is how a file lays itself out. Both are empty if it is on one line.
type jsonStyle struct{ newline, indent string }

func styleOf(text string, root hujson.Value) jsonStyle {
	members := root.Value.(*hujson.Object).Members
	if len(members) == 0 {
		return jsonStyle{newline: newline(text), indent: "  "}
	}
	if !strings.Contains(text[root.StartOffset:root.EndOffset], "\n") {
		return jsonStyle{}
	}
	return jsonStyle{newline: newline(text), indent: cmp.Or(indentAt(text, members[0].Name.StartOffset), "  ")}
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s jsonStyle) appendMember(text string, object hujson.Value, o *hujson.Object, key string, value any) string {
	closing := object.EndOffset - 1
	before := strings.TrimRight(text[:closing], " \t\r\n")
	after := text[len(before):]
	outer := indentAt(text, object.StartOffset)
	indent := outer + s.indent
	trailing := ""
	oneLine := !strings.Contains(text[object.StartOffset:closing], "\n")
	if n := len(o.Members); n > 0 {
		last := o.Members[n-1]
		if commaAfter(o, n-1) >= 0 {
			trailing = ","
		} else {
			before = before[:last.Value.EndOffset] + "," + before[last.Value.EndOffset:]
		}
		indent = indentAt(text, last.Name.StartOffset)
		if oneLine {
			s = jsonStyle{}
			indent = " "
		}
	} else if oneLine && s.newline != "" {
		after = s.newline + outer + text[closing:]
	}
	return before + s.newline + indent + s.encode(key, "") + ": " + s.encode(value, indent) + trailing + after
}

// encode writes a value whose first line is already indented by margin.
func (s jsonStyle) encode(value any, margin string) string {
	var parts []string
	switch v := value.(type) {
	case table:
		for _, key := range orderedKeys(v) {
			parts = append(parts, s.encode(key, "")+": "+s.encode(v[key], margin+s.indent))
		}
		if s.newline == "" || len(parts) == 0 {
			return "{" + strings.Join(parts, ", ") + "}"
		}
		next := s.newline + margin + s.indent
		return "{" + next + strings.Join(parts, ","+next) + s.newline + margin + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, s.encode(item, margin))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return scalar(value)
}

// scalar writes a string, number or boolean, in a form that TOML reads too.
func scalar(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what it cannot write fails the check of the edit
	return strings.TrimSpace(out.String())
}
