package plan

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

const (
	// answerName is the variable that resume's answer goes into.
	answerName = "answer"
	// probe stands in for a value to come: it reads as text, a number or true.
	probe = "1"
	// maxFilled is the most bytes that variables may add to one step.
	maxFilled = 16 << 20
)

// otherProbes show whether a refusal depends on the probe.
var otherProbes = []string{"0", "1000"}

var (
	nameForm  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reference = regexp.MustCompile(`\$\$|\$[A-Za-z_]\w*(\.\w+)*`)
)

func checkName(name string) error {
	if !nameForm.MatchString(name) {
		return invalid("%s cannot name a variable: use letters, digits and _, and no digit first.", ax.Quote(ax.Clip(name, 40)))
	}
	return nil
}

// values are a plan's variables.
type values struct {
	// declared has every name in the plan, with or without a value yet.
	declared map[string]bool
	given    map[string]any
	// saved are the results of steps, which come from pages. They hide given.
	saved map[string]any
}

// awaited is, while a plan is checked, the value that a step will save.
type awaited struct{}

func declare(p *Plan) *values {
	v := &values{declared: map[string]bool{}, given: map[string]any{}, saved: map[string]any{}}
	for name, value := range p.Vars {
		v.give(name, value)
	}
	for _, g := range p.groups() {
		for _, s := range g.Steps {
			if s.SaveAs != "" {
				v.declared[strings.TrimPrefix(s.SaveAs, "$")] = true
			}
			if q, _ := question(s.Suspend); q != "" {
				v.declared[answerName] = true
			}
		}
	}
	return v
}

func (v *values) clone() *values {
	return &values{declared: v.declared, given: maps.Clone(v.given), saved: maps.Clone(v.saved)}
}

func (v *values) give(name string, value any) {
	v.declared[name] = true
	v.given[name] = value
	delete(v.saved, name)
}

func (v *values) expect(name string) { v.saved[name] = awaited{} }

func (v *values) get(name string) (value any, ok bool) {
	value, ok = v.saved[name]
	if !ok {
		value, ok = v.given[name]
	}
	return value, ok
}

// filling is one pass over a step's arguments.
type filling struct {
	*values
	probe string
	// probed are the paths of the arguments that took a probe.
	probed []string
	added  int
	err    error
}

// fill returns arguments with the variables in them replaced, and probe for
// those that have no value yet.
func (v *values) fill(args map[string]any, probe string) (filled json.RawMessage, probed []string, err error) {
	f := filling{values: v, probe: probe}
	filled = schema.Encode(f.value("", args))
	return filled, f.probed, f.err
}

// fillText replaces the variables in a question, as far as it can.
func (v *values) fillText(text string) string {
	f := filling{values: v}
	return asText(f.value("", text))
}

func (f *filling) value(path string, in any) any {
	switch in := in.(type) {
	case map[string]any:
		out := make(map[string]any, len(in))
		for _, key := range slices.Sorted(maps.Keys(in)) {
			out[key] = f.value(strings.TrimPrefix(path+"."+key, "."), in[key])
		}
		return out
	case []any:
		out := make([]any, len(in))
		for i, item := range in {
			out[i] = f.value(path+"."+strconv.Itoa(i), item)
		}
		return out
	case string:
		// A plan without variables, such as an exported one, needs no escapes.
		if len(f.declared) > 0 {
			return f.text(path, in)
		}
	}
	return in
}

// text replaces the variables in a string. If the string is one variable and nothing
// else, the result keeps the type of its value.
func (f *filling) text(path, in string) any {
	var whole any
	out := reference.ReplaceAllStringFunc(in, func(ref string) string {
		if ref == "$$" {
			return "$"
		}
		parts := strings.Split(ref[1:], ".")
		if !f.declared[parts[0]] || f.err != nil {
			return ref
		}
		value, rest, err := f.follow(parts)
		if _, pending := value.(awaited); pending {
			f.probed = append(f.probed, path)
			return f.probe
		}
		text := asText(value)
		_, fromPage := f.saved[parts[0]]
		f.added += len(text)
		switch {
		case err != nil:
			f.err = err
		case f.added > maxFilled:
			f.err = fault.New(fault.TooLarge, "Its variables come to more than %d bytes.", maxFilled)
		case fromPage && secrets.Mentions(text):
			// A page must not be able to choose a secret for the plan to type.
			f.err = fault.New(fault.Forbidden, "$%s came from a page and names a secret. Write {{secret:NAME}} in the step itself.", parts[0])
		case ref == in && len(rest) == 0:
			whole = value
		}
		if f.err != nil {
			return ref
		}
		return strings.Join(append([]string{text}, rest...), ".")
	})
	if whole != nil {
		return whole
	}
	return out
}

// follow goes down name.field.0 as far as there are objects and arrays, so that
// the end of $file.txt is left as text.
func (f *filling) follow(parts []string) (value any, rest []string, err error) {
	value, ok := f.get(parts[0])
	if !ok {
		return nil, nil, invalid("$%s has no value: no step has saved it by then.", parts[0])
	}
	for i := 1; i < len(parts); i++ {
		switch in := value.(type) {
		case map[string]any:
			value, ok = in[parts[i]]
		case []any:
			value, ok = item(in, parts[i])
		case nil:
			ok = false
		default:
			return value, parts[i:], nil
		}
		if !ok {
			return nil, nil, invalid("$%s has no field %s.", strings.Join(parts[:i], "."), ax.Clip(parts[i], 40))
		}
	}
	return value, nil, nil
}

// item is a list's item by its number, or its length.
func item(list []any, key string) (any, bool) {
	if key == "length" {
		return float64(len(list)), true
	}
	n, err := strconv.Atoi(key)
	if err != nil || n >= len(list) {
		return nil, false
	}
	return list[n], true
}

func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return string(schema.Encode(value))
}
