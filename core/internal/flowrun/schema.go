package flowrun

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

type object = map[string]any

var meanings = map[flow.Kind]string{
	flow.URL:       "The tab's address: /orders/*?tab=open",
	flow.Request:   "A request since the step began: POST /api/orders 201",
	flow.Alert:     "A message or dialog, even one that has gone again",
	flow.Text:      "Whole words on the page. * is any text within a line",
	flow.NoText:    "Words that are not on the page",
	flow.Element:   `A line of the snapshot: textbox "Qty" value="3" not disabled`,
	flow.NoElement: "A line that the snapshot does not have",
	flow.Order:     "Texts from top to bottom: Alpha > Beta",
	flow.Result:    "The value of the step's script",
	flow.Download:  "The name of a file that was saved",
}

func ref(name string) object { return object{"$ref": "#/definitions/" + name} }

func described(text string, schema object) object {
	return object{"description": text, "allOf": []any{schema}}
}

func closed(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

// oneOrMore takes a lone value for a list of one, as the reader does.
func oneOrMore(item object) object {
	return object{"anyOf": []any{object{"type": "array", "items": item}, item}}
}

// Schema is the JSON Schema of a flow whose steps may call these tools.
func Schema(tools []*engine.Tool) json.RawMessage {
	expectation := object{}
	for kind, meaning := range meanings {
		expectation[string(kind)] = described(meaning, ref("text"))
	}
	step := object{
		"flow":     described("The name or path of a flow to call", ref("text")),
		"vars":     described("Values for the variables of that flow", ref("vars")),
		"why":      described("The reason for the step, shown to whoever watches", ref("text")),
		"may_fail": object{"description": "The call may fail, or find no element. What it expects must hold all the same", "type": "boolean"},
		"timeout":  ref("timeout"),
		"expect":   described("What the step must cause", oneOrMore(closed(expectation))),
	}
	for _, tool := range tools {
		if !tool.InPlans.RunsPlans {
			step[tool.Name] = toolSchema(tool)
		}
	}
	root := closed(object{
		"version":  object{"const": flow.Version},
		"name":     ref("text"),
		"base":     object{"description": "The origin of addresses that start with /", "type": "string", "pattern": "^https?://[^/?#]+/?$"},
		"viewport": object{"type": "string", "pattern": `^\d+x\d+$`},
		"timeout":  ref("timeout"),
		"vars":     described("Variables with their defaults, used as $name. One with no value must be given", ref("vars")),
		"ignore":   described("Console messages, and requests as METHOD /path, that fail no step. * is any text", oneOrMore(ref("text"))),
		"steps":    object{"type": "array", "minItems": 1, "items": closed(step)},
	})
	maps.Copy(root, object{
		"$schema":  "http://json-schema.org/draft-07/schema#",
		"title":    "Pitwall flow",
		"required": []string{"version", "steps"},
		"definitions": object{
			"text":    object{"type": []string{"string", "number", "boolean"}},
			"vars":    object{"type": "object", "additionalProperties": object{"type": []string{"string", "number", "boolean", "null"}}},
			"timeout": object{"description": "How long a step waits: 30s", "type": "string", "pattern": `^([\d.]+ ?(ms|s|m))+$`},
		},
	})
	text, _ := json.MarshalIndent(root, "", " ") // maps, lists and scalars
	return append(text, '\n')
}

func toolSchema(tool *engine.Tool) object {
	var args object
	_ = json.Unmarshal(tool.Schema(), &args) // it was made from a struct
	properties, _ := args["properties"].(object)
	if properties == nil {
		properties = object{}
	}
	loosen(args)
	short, hasShort := properties[flow.ShortForm(tool.Name)]
	// The arguments that tools share are not in their own schemas.
	for _, name := range []string{"tab", "timeout", "why", "until", "settle", "snapshot"} {
		if properties[name] == nil && tool.OnPage() {
			properties[name] = ref("text")
		}
	}
	maps.Copy(args, closed(properties))
	forms := []any{args}
	if hasShort {
		forms = append(forms, short)
	}
	if args["required"] == nil {
		forms = append(forms, object{"type": "null"})
	}
	return object{"description": tool.Doc, "anyOf": forms}
}

// loosen lets any scalar stand for any other, since YAML needs no quotes and a variable is text.
func loosen(schema object) {
	kind, _ := schema["type"].(string)
	if slices.Contains([]string{"string", "integer", "number", "boolean"}, kind) && schema["enum"] == nil {
		schema["type"] = []string{"string", "number", "boolean"}
	}
	items, hasItems := schema["items"].(object)
	if hasItems {
		if items["type"] == "string" {
			schema["type"] = []string{"array", "string", "number"}
		}
		loosen(items)
	}
	properties, _ := schema["properties"].(object)
	for _, property := range properties {
		loosen(property.(object))
	}
}
