package monitor

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
)

// formatValue writes a value that a page logged.
func formatValue(o *runtime.RemoteObject) string {
	switch {
	case o.Type == runtime.RemoteObjectTypeUndefined:
		return "undefined"
	case o.Subtype == runtime.RemoteObjectSubtypeNull:
		return "null"
	case o.Preview != nil && o.Subtype != runtime.RemoteObjectSubtypeError:
		return formatPreview(o.Preview)
	case o.Description != "" || o.UnserializableValue != "":
		return cmp.Or(o.Description, string(o.UnserializableValue))
	}
	var value any
	_ = cdp.Event{Params: o.Value}.Decode(&value) // it was read as JSON with its event
	return fmt.Sprint(value)
}

// formatPreview writes an object much as JSON, so that redaction knows its keys.
func formatPreview(p *runtime.ObjectPreview) string {
	if p.Type == runtime.ObjectPreviewTypeString {
		return strconv.Quote(p.Description)
	}
	if p.Type != runtime.ObjectPreviewTypeObject {
		return p.Description
	}
	var parts []string
	for _, entry := range p.Entries {
		parts = append(parts, formatEntry(entry))
	}
	switch p.Subtype {
	case runtime.ObjectPreviewSubtypeNode, runtime.ObjectPreviewSubtypeDate, runtime.ObjectPreviewSubtypeRegexp,
		runtime.ObjectPreviewSubtypeError, runtime.ObjectPreviewSubtypeNull:
		return p.Description
	case runtime.ObjectPreviewSubtypeArray, runtime.ObjectPreviewSubtypeTypedarray:
		for _, property := range p.Properties {
			parts = append(parts, formatProperty(property))
		}
		return "[" + joinParts(parts, p.Overflow) + "]"
	case runtime.ObjectPreviewSubtypeMap, runtime.ObjectPreviewSubtypeSet:
	default:
		for _, property := range p.Properties {
			parts = append(parts, property.Name+": "+formatProperty(property))
		}
	}
	braced := "{" + joinParts(parts, p.Overflow) + "}"
	if p.Description == "Object" {
		return braced
	}
	return p.Description + " " + braced
}

func formatEntry(e *runtime.EntryPreview) string {
	if e.Key == nil {
		return formatPreview(e.Value)
	}
	return formatPreview(e.Key) + " => " + formatPreview(e.Value)
}

func formatProperty(p *runtime.PropertyPreview) string {
	switch {
	case p.ValuePreview != nil:
		return formatPreview(p.ValuePreview)
	case p.Type == runtime.PropertyPreviewTypeString:
		return strconv.Quote(p.Value)
	}
	return cmp.Or(p.Value, string(p.Type))
}

func joinParts(parts []string, overflow bool) string {
	if overflow {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

// formatArgs joins a console call's arguments, filling in %s and its like.
func formatArgs(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	first := formatValue(args[0])
	rest := args[1:]
	var b strings.Builder
	for args[0].Type == runtime.RemoteObjectTypeString && len(rest) > 0 {
		i := strings.IndexByte(first, '%')
		if i < 0 || i == len(first)-1 {
			break
		}
		b.WriteString(first[:i])
		switch first[i+1] {
		case 's', 'd', 'i', 'f', 'o', 'O':
			b.WriteString(formatValue(rest[0]))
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
		b.WriteString(" " + formatValue(arg))
	}
	return b.String()
}
