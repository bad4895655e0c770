package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Parse reads a JSON object into the struct that into points to, keeping the
// values of fields that are absent. It forgives what models get wrong without
// ambiguity: values sent as strings, a lone value for an array, null for absent
// and the case of an enum. Errors are fault.InvalidArgs and name the path. They
// never quote a value meant for a free string, which could be a secret.
func Parse(raw []byte, into any) error {
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 || string(raw) == "null" {
		raw = []byte("{}")
	}
	if TooDeep(raw) {
		return fault.New(fault.TooLarge, "The arguments are nested more than %d deep. Pass such data as a string or a file.", maxDepth)
	}
	if !json.Valid(raw) {
		return fault.New(fault.InvalidArgs, "The arguments are not valid JSON.")
	}
	return read(raw, reflect.ValueOf(into).Elem(), "", nil)
}

const maxDepth = 200

// TooDeep reports whether JSON nests more arrays and objects than arguments may.
func TooDeep(raw []byte) bool {
	depth := 0
	quoted := false
	for i := 0; i < len(raw) && depth <= maxDepth; i++ {
		switch c := raw[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth
}

// read stores raw, which is valid JSON without space around it, in v.
func read(raw []byte, v reflect.Value, path string, enum []string) error {
	switch kind := v.Kind(); {
	case isRaw(v.Type()):
		v.SetBytes(bytes.Clone(raw))
		return nil
	case kind == reflect.Interface:
		if json.Unmarshal(raw, v.Addr().Interface()) != nil {
			return fault.New(fault.InvalidArgs, "%s holds a number that is out of range.", path)
		}
		return nil
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return read(raw, v.Elem(), path, enum)
	case kind == reflect.Slice:
		return readSlice(raw, v, path, enum)
	case kind == reflect.Struct, kind == reflect.Map:
		var members map[string]json.RawMessage
		if object := unwrap(raw, '{'); object == nil || json.Unmarshal(object, &members) != nil {
			return mismatch(path, "an object", kindOf(raw))
		}
		if kind == reflect.Map {
			return readMap(members, v, path)
		}
		return readStruct(members, v, path)
	}
	return readScalar(raw, v, path, enum)
}

// unwrap returns the object or array that raw is, or holds as a string.
func unwrap(raw []byte, opener byte) []byte {
	if raw[0] == '"' {
		raw = bytes.TrimSpace([]byte(text(raw)))
	}
	if len(raw) == 0 || raw[0] != opener || !json.Valid(raw) {
		return nil
	}
	return raw
}

// text is a string's content, or any other value as it was written.
func text(raw []byte) string {
	var s string
	if raw[0] != '"' || json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

func readStruct(members map[string]json.RawMessage, v reflect.Value, path string) error {
	fields := fieldsOf(v.Type())
	given := map[string]string{} // a field's name to the name it was sent under
	for _, name := range slices.Sorted(maps.Keys(members)) {
		f, ok := lookup(fields, name)
		if !ok {
			return unknown(fields, path, name)
		}
		raw := members[name]
		if absent(raw, f) {
			continue
		}
		if other, twice := given[f.name]; twice && !bytes.Equal(raw, members[other]) {
			return fault.New(fault.InvalidArgs, "%s and %s are the same argument. Give only %s.",
				join(path, other), join(path, name), f.name)
		}
		given[f.name] = name
		if err := read(raw, allocateField(v, f.index), join(path, f.name), f.enum); err != nil {
			return err
		}
	}
	for _, f := range fields {
		if _, ok := given[f.name]; f.required && !ok {
			if len(f.enum) > 0 {
				return fault.New(fault.InvalidArgs, "%s is required: one of %s.", join(path, f.name), strings.Join(f.enum, ", "))
			}
			return fault.New(fault.InvalidArgs, "%s is required.", join(path, f.name))
		}
	}
	return nil
}

// absent is true for null, and for "" where that cannot be a value: some models
// fill in every optional argument.
func absent(raw []byte, f field) bool {
	if string(raw) != `""` {
		return string(raw) == "null"
	}
	t := deref(f.typ)
	takesText := isRaw(t) || t.Kind() == reflect.Interface || t.Kind() == reflect.String && len(f.enum) == 0
	return !f.required && !takesText
}

func lookup(fields []field, name string) (field, bool) {
	i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
	if i < 0 {
		i = slices.IndexFunc(fields, func(f field) bool { return slices.Contains(f.aliases, name) })
	}
	if i < 0 {
		return field{}, false
	}
	return fields[i], true
}

// allocateField is FieldByIndex that makes the embedded pointers on its way.
func allocateField(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}

func unknown(fields []field, path, name string) error {
	var names, shown []string
	for _, f := range fields {
		names = append(append(names, f.name), f.aliases...)
		if !f.hidden {
			shown = append(shown, f.name)
		}
	}
	message := fmt.Sprintf("Unknown argument %q.", join(path, clip(name)))
	if f, ok := lookup(fields, Nearest(name, names)); ok {
		message += fmt.Sprintf(" Did you mean %q?", f.name)
	}
	if len(shown) > 0 {
		message += " Valid: " + strings.Join(shown, ", ") + "."
	}
	return placedError{path: join(path, name), error: fault.New(fault.InvalidArgs, "%s", message)}
}

func readMap(members map[string]json.RawMessage, v reflect.Value, path string) error {
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(members)))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		item := reflect.New(t.Elem()).Elem()
		if err := read(members[name], item, join(path, clip(name)), nil); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(name).Convert(t.Key()), item)
	}
	return nil
}

func readSlice(raw []byte, v reflect.Value, path string, enum []string) error {
	var items []json.RawMessage
	if array := unwrap(raw, '['); array == nil || json.Unmarshal(array, &items) != nil {
		items = []json.RawMessage{raw}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := read(item, v.Index(i), join(path, strconv.Itoa(i)), enum); err != nil {
			return err
		}
	}
	return nil
}

func readScalar(raw []byte, v reflect.Value, path string, enum []string) error {
	s := text(raw)
	word := strings.TrimSpace(s)
	got := strconv.Quote(clip(s))
	compound := strings.IndexByte("{[n", raw[0]) >= 0
	if compound {
		got = kindOf(raw)
	}
	switch {
	case v.Kind() == reflect.String && len(enum) > 0:
		i := slices.IndexFunc(enum, func(e string) bool { return fold(e) == fold(word) })
		if i < 0 {
			return placedError{path: path, error: fault.New(fault.InvalidArgs, "%s must be one of %s, not %s. Did you mean %q?",
				path, strings.Join(enum, ", "), got, Nearest(word, enum))}
		}
		v.SetString(enum[i])
	case v.Kind() == reflect.String:
		if compound {
			return mismatch(path, "a string", got)
		}
		v.SetString(s)
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(strings.ToLower(word))
		if err != nil {
			return mismatch(path, "true or false", got)
		}
		v.SetBool(b)
	default:
		if want := setNumber(v, word); want != "" {
			return mismatch(path, want, got)
		}
	}
	return nil
}

// setNumber returns what word should have been if it does not fit v.
func setNumber(v reflect.Value, word string) (want string) {
	const exact = 1 << 53 // beyond this a float64 skips whole numbers
	n, err := strconv.ParseFloat(word, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return "a number"
	case v.CanFloat():
		v.SetFloat(n)
	case n != math.Trunc(n):
		return "a whole number"
	case math.Abs(n) < exact && v.CanInt() && !v.OverflowInt(int64(n)):
		v.SetInt(int64(n))
	case n >= 0 && n < exact && v.CanUint() && !v.OverflowUint(uint64(n)):
		v.SetUint(uint64(n))
	default:
		return "a number within range"
	}
	return ""
}

func mismatch(path, want, got string) error {
	return valueError{path: path, error: fault.New(fault.InvalidArgs, "%s must be %s, not %s.", cmp.Or(path, "The arguments"), want, got)}
}

// valueError is an error about the type of the value at a path.
type valueError struct {
	error
	path string
}

func (e valueError) Unwrap() error { return e.error }

// placedError is any other error about the argument at a path.
type placedError struct {
	error
	path string
}

func (e placedError) Unwrap() error { return e.error }

// PathOf returns the path of the argument that Parse gave err for, or "".
func PathOf(err error) string {
	ofValue, _ := errors.AsType[valueError](err)
	placed, _ := errors.AsType[placedError](err)
	return cmp.Or(ofValue.path, placed.path)
}

// IsAbout reports whether Parse gave err for the type of a value at one of the
// paths, or within it.
func IsAbout(err error, paths []string) bool {
	e, ok := errors.AsType[valueError](err)
	return ok && slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(e.path+".", path+".") })
}

func kindOf(raw []byte) string {
	switch raw[0] {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case 't', 'f':
		return "a boolean"
	case 'n':
		return "null"
	}
	return "a number"
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func clip(s string) string {
	if len(s) <= longestWord {
		return s
	}
	return strings.ToValidUTF8(s[:longestWord], "") + "…"
}
