package monitor

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// remoteObject is a value that a page logged.
type remoteObject struct {
	Type           string   `json:"type"`
	Subtype        string   `json:"subtype"`
	Value          any      `json:"value"`
	Unserializable string   `json:"unserializableValue"`
	Description    string   `json:"description"`
	ObjectID       string   `json:"objectId"`
	Preview        *preview `json:"preview"`
}

type preview struct {
	Type        string `json:"type"`
	Subtype     string `json:"subtype"`
	Description string `json:"description"`
	Overflow    bool   `json:"overflow"`
	Properties  []struct {
		Name    string   `json:"name"`
		Type    string   `json:"type"`
		Value   string   `json:"value"`
		Preview *preview `json:"valuePreview"`
	} `json:"properties"`
	Entries []struct {
		Key   *preview `json:"key"`
		Value preview  `json:"value"`
	} `json:"entries"`
}

func (o remoteObject) String() string {
	switch {
	case o.Type == "undefined":
		return "undefined"
	case o.Subtype == "null":
		return "null"
	case o.Preview != nil && o.Subtype != "error":
		return o.Preview.String()
	case o.Description != "" || o.Unserializable != "":
		return cmp.Or(o.Description, o.Unserializable)
	}
	return fmt.Sprint(o.Value)
}

// String writes an object much as JSON, so that redaction knows its keys.
func (p preview) String() string {
	if p.Type == "string" {
		return strconv.Quote(p.Description)
	}
	list := p.Subtype == "array" || p.Subtype == "typedarray"
	collection := p.Subtype == "map" || p.Subtype == "set"
	switch p.Subtype {
	case "node", "date", "regexp", "error", "null":
		return p.Description
	}
	if p.Type != "object" {
		return p.Description
	}
	var parts []string
	for _, e := range p.Entries {
		if e.Key != nil {
			parts = append(parts, e.Key.String()+" => "+e.Value.String())
		} else {
			parts = append(parts, e.Value.String())
		}
	}
	for _, property := range p.Properties {
		value := cmp.Or(property.Value, property.Type)
		if property.Preview != nil {
			value = property.Preview.String()
		} else if property.Type == "string" {
			value = strconv.Quote(property.Value)
		}
		if list {
			parts = append(parts, value)
		} else if !collection {
			parts = append(parts, property.Name+": "+value)
		}
	}
	if p.Overflow {
		parts = append(parts, "…")
	}
	inner := strings.Join(parts, ", ")
	switch {
	case list:
		return "[" + inner + "]"
	case p.Description == "Object":
		return "{" + inner + "}"
	}
	return p.Description + " {" + inner + "}"
}

// formatArgs joins a console call's arguments, filling in %s and its like.
func formatArgs(args []remoteObject) string {
	if len(args) == 0 {
		return ""
	}
	first, rest := args[0].String(), args[1:]
	var b strings.Builder
	for args[0].Type == "string" && len(rest) > 0 {
		i := strings.IndexByte(first, '%')
		if i < 0 || i == len(first)-1 {
			break
		}
		b.WriteString(first[:i])
		switch first[i+1] {
		case 's', 'd', 'i', 'f', 'o', 'O':
			b.WriteString(rest[0].String())
			rest = rest[1:]
		case 'c':
			rest = rest[1:]
		case '%':
			b.WriteByte('%')
		default:
			b.WriteString(first[i : i+2])
		}
		first = first[i+2:]
	}
	b.WriteString(first)
	for _, arg := range rest {
		b.WriteString(" " + arg.String())
	}
	return b.String()
}
