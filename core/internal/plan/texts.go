package plan

import (
	"encoding/json"

	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// Blank hides whatever could be typed text, given how to do that to a call's
// arguments and the text that stands in.
func (p *Plan) Blank(args func(json.RawMessage) json.RawMessage, standIn string) {
	for name := range p.Vars {
		p.Vars[name] = standIn
	}
	if from, _ := p.resumption(); from != nil && from.Answer != nil {
		p.Resume = schema.Encode(resumption{ID: from.ID, Answer: standIn})
	}
	for _, g := range p.groups() {
		for i := range g.Steps {
			g.Steps[i].Args = args(g.Steps[i].Args)
		}
	}
}

// Texts returns what the plan may type: its vars, its answer, and its steps'
// texts and values.
func (p *Plan) Texts() []string {
	texts := leaves(p.Vars)
	if from, _ := p.resumption(); from != nil {
		texts = append(texts, leaves(from.Answer)...)
	}
	for _, g := range p.groups() {
		for _, s := range g.Steps {
			// They are read as forgivingly as the tools will read them. What cannot be, does not run.
			var args map[string]json.RawMessage
			var fields []map[string]any
			var text any
			_ = schema.Parse(s.Args, &args)
			_ = schema.Parse(args["fields"], &fields)
			_ = json.Unmarshal(args["text"], &text)
			texts = append(texts, leaves(text)...)
			for _, f := range fields {
				texts = append(texts, leaves(f["value"])...)
			}
		}
	}
	return texts
}

// leaves returns the strings and numbers in a JSON value.
func leaves(value any) (texts []string) {
	switch value := value.(type) {
	case string, float64:
		texts = append(texts, asText(value))
	case []any:
		for _, item := range value {
			texts = append(texts, leaves(item)...)
		}
	case map[string]any:
		for _, item := range value {
			texts = append(texts, leaves(item)...)
		}
	}
	return texts
}
