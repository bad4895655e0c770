package digest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Decode returns arguments that the caller may change. Those that are not an
// object are empty.
func Decode(raw json.RawMessage) map[string]any {
	var args map[string]any
	if json.Unmarshal(raw, &args) != nil || args == nil {
		return map[string]any{}
	}
	return args
}

// Encode writes JSON without escaping HTML. It returns nil if v does not encode.
func Encode(v any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if enc.Encode(v) != nil {
		return nil
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// Quote writes v as JSON, which is also a JavaScript literal on one line.
func Quote(v any) string { return string(Encode(v)) }

// ArgsWith returns the arguments with a new target for each of the elements.
// Those of a partial step hold the part that succeeded.
func (s Step) ArgsWith(target func(Element) string) map[string]any {
	args := Decode(s.Args)
	for _, el := range s.Elements {
		holder, key := lookUp(args, el.Arg)
		if holder != nil {
			holder[key] = target(el)
		}
	}
	if s.Partial {
		s.dropFailedItems(args)
	}
	return args
}

// TextAt returns the string at a path such as fields.1.target, or "".
func TextAt(args map[string]any, path string) string {
	holder, key := lookUp(args, path)
	text, _ := holder[key].(string)
	return text
}

// lookUp returns the object that holds the value at a path, or nil, and its key there.
func lookUp(args map[string]any, path string) (holder map[string]any, key string) {
	parts := strings.Split(path, ".")
	key = parts[len(parts)-1]
	var at any = args
	for _, part := range parts[:len(parts)-1] {
		at = child(at, part)
	}
	holder, _ = at.(map[string]any)
	if _, has := holder[key]; !has {
		return nil, key
	}
	return holder, key
}

func child(parent any, name string) any {
	switch parent := parent.(type) {
	case map[string]any:
		return parent[name]
	case []any:
		i, err := strconv.Atoi(name)
		if err == nil && i >= 0 && i < len(parent) {
			return parent[i]
		}
	}
	return nil
}

// dropFailedItems keeps, of a list that names elements, the items that name one of the step's.
func (s Step) dropFailedItems(args map[string]any) {
	for name, value := range args {
		items, isList := value.([]any)
		if !isList || !s.hasElementUnder(name) {
			continue
		}
		var kept []any
		for i, item := range items {
			if s.hasElementUnder(name + "." + strconv.Itoa(i)) {
				kept = append(kept, item)
			}
		}
		args[name] = kept
	}
}

func (s Step) hasElementUnder(path string) bool {
	return slices.ContainsFunc(s.Elements, func(el Element) bool { return strings.HasPrefix(el.Arg, path+".") })
}

// incidentalArgs say how a step is reported, or name something of one run only.
var incidentalArgs = []string{"why", "tab", "timeout", "snapshot", "cursor", "capture_id", "id", "steps", "resume"}

// OwnArgs are the arguments that say what a step does, in a form that holds from run to run.
func (s Step) OwnArgs() string {
	args := s.ArgsWith(func(el Element) string { return el.Role }) // their names are compared apart
	for _, name := range incidentalArgs {
		delete(args, name)
	}
	if s.Home == "" {
		return Quote(args)
	}
	return strings.ReplaceAll(Quote(args), s.Home, "")
}
