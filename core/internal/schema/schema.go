// Package schema derives a tool's JSON Schema from its argument struct, and
// reads a model's arguments into that struct.
//
// The tags are:
//
//	json:"name,omitempty"  without omitempty or omitzero the argument is required
//	doc:"…"                its description
//	enum:"a,b"             its values, or those of its items
//	alias:"ref,selector"   other names that are accepted
//	hide:"true"            accepted but not advertised; covers an embedded struct's fields
//	type:"object"          replaces the advertised type
//
// A json.RawMessage or an any takes every JSON value as it is. Clients want one
// type a property, so the first is advertised as an object and the second as a
// string.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// field is one argument of a struct, with embedded structs flattened.
type field struct {
	name, doc, jsonType string
	aliases, enum       []string
	required, hidden    bool
	index               []int
	typ                 reflect.Type
}

// fieldsOf lists a struct's arguments in order. As in Go, a field hides a more
// deeply embedded one of the same name.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	add := func(f field) {
		i := slices.IndexFunc(fields, func(g field) bool { return g.name == f.name })
		if i < 0 {
			fields = append(fields, f)
		} else if len(f.index) < len(fields[i].index) {
			fields[i] = f
		}
	}
	for sf := range t.Fields() {
		name, options, _ := strings.Cut(sf.Tag.Get("json"), ",")
		hidden := sf.Tag.Get("hide") == "true"
		switch {
		case name == "-":
		case sf.Anonymous && name == "" && deref(sf.Type).Kind() == reflect.Struct:
			for _, f := range fieldsOf(deref(sf.Type)) {
				f.index = slices.Concat(sf.Index, f.index)
				f.hidden = f.hidden || hidden
				add(f)
			}
		case sf.IsExported():
			add(field{
				name:     cmp.Or(name, sf.Name),
				doc:      sf.Tag.Get("doc"),
				jsonType: sf.Tag.Get("type"),
				aliases:  list(sf.Tag.Get("alias")),
				enum:     list(sf.Tag.Get("enum")),
				required: !strings.Contains(options, "omit"),
				hidden:   hidden,
				index:    sf.Index,
				typ:      sf.Type,
			})
		}
	}
	return fields
}

func list(tag string) []string {
	return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' })
}

func deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func isRaw(t reflect.Type) bool { return t == reflect.TypeFor[json.RawMessage]() }

// node is one level of a schema.
type node struct {
	Type        string          `json:"type"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Items       *node           `json:"items,omitempty"`
	Properties  json.RawMessage `json:"properties,omitempty"`
	Required    []string        `json:"required,omitempty"`
}

// Shown is a hidden argument to advertise after all. Doc may be empty.
type Shown struct{ Name, Doc string }

// Of returns the schema of v, a struct or a pointer to one. Those of shown that v
// has as hidden arguments come last.
func Of(v any, shown ...Shown) json.RawMessage {
	t := deref(reflect.TypeOf(v))
	fields := fieldsOf(t)
	for _, s := range shown {
		f, ok := lookup(fields, s.Name)
		if ok && f.hidden {
			f.hidden = false
			f.doc = s.Doc
			fields = append(fields, f)
		}
	}
	return Encode(describeFields(fields, []reflect.Type{t}))
}

// describe is given the structs around t: without $ref, a struct that contains
// itself can only be an open object.
func describe(t reflect.Type, enum []string, around []reflect.Type) node {
	t = deref(t)
	kind := t.Kind()
	zero := reflect.Zero(t)
	switch {
	case isRaw(t), kind == reflect.Map, slices.Contains(around, t):
		return node{Type: "object"}
	case kind == reflect.Struct:
		return describeFields(fieldsOf(t), append(around, t))
	case kind == reflect.Slice:
		return node{Type: "array", Items: new(describe(t.Elem(), enum, around))}
	case kind == reflect.Bool:
		return node{Type: "boolean"}
	case zero.CanInt(), zero.CanUint():
		return node{Type: "integer"}
	case zero.CanFloat():
		return node{Type: "number"}
	}
	return node{Type: "string", Enum: enum}
}

func describeFields(fields []field, around []reflect.Type) node {
	n := node{Type: "object"}
	var properties []string // a map would lose the order
	for _, f := range fields {
		if f.hidden {
			continue
		}
		p := describe(f.typ, f.enum, around)
		p.Description = f.doc
		p.Type = cmp.Or(f.jsonType, p.Type)
		properties = append(properties, string(Encode(f.name))+":"+string(Encode(p)))
		if f.required {
			n.Required = append(n.Required, f.name)
		}
	}
	n.Properties = json.RawMessage("{" + strings.Join(properties, ",") + "}")
	return n
}

// Encode writes JSON as a model should read it, with <, > and & as they are. v
// must be something that encodes, such as a value that was read from JSON.
func Encode(v any) json.RawMessage {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v)
	return bytes.TrimSpace(b.Bytes())
}
