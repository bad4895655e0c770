package schema

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

type button string

type Shared struct {
	Timeout int    `json:"timeout,omitempty"`
	Until   string `json:"until,omitempty"`
}

type Aim struct {
	Target string `json:"target" alias:"ref,selector" doc:"A ref, or <css>"`
}

type entry struct {
	Aim
	Value string  `json:"value"`
	More  []entry `json:"more,omitempty"`
}

type args struct {
	Aim
	Shared   `hide:"true"`
	Button   button          `json:"button,omitempty" enum:"left,right"`
	Clear    *bool           `json:"clear,omitempty"`
	Amount   float64         `json:"amount,omitzero"`
	MaxChars uint16          `json:"max_chars,omitempty"`
	Keys     []string        `json:"keys,omitempty" enum:"Alt,Shift"`
	Paths    []string        `json:"paths,omitempty"`
	Fields   []entry         `json:"fields,omitempty"`
	Vars     map[string]any  `json:"vars,omitempty"`
	Params   json.RawMessage `json:"params,omitempty"`
	Data     any             `json:"data,omitempty"`
	Until    string          `json:"until,omitempty"`
	Skipped  string          `json:"-"`
}

func TestSchemaFollowsTheStruct(t *testing.T) {
	t.Parallel()
	target := `"target":{"type":"string","description":"A ref, or <css>"}`
	want := `{"type":"object","properties":{` + target + `,"until":{"type":"string"},` +
		`"button":{"type":"string","enum":["left","right"]},"clear":{"type":"boolean"},"amount":{"type":"number"},` +
		`"max_chars":{"type":"integer"},"keys":{"type":"array","items":{"type":"string","enum":["Alt","Shift"]}},` +
		`"paths":{"type":"array","items":{"type":"string"}},"fields":{"type":"array","items":{"type":"object",` +
		`"properties":{` + target + `,"value":{"type":"string"},"more":{"type":"array","items":{"type":"object"}}},` +
		`"required":["target","value"]}},"vars":{"type":"object"},"params":{"type":"object"},"data":{"type":"string"}},` +
		`"required":["target"]}`
	if diff := cmp.Diff(want, string(Of(args{}))); diff != "" {
		t.Error(diff)
	}
	if got := string(Of(&struct{}{})); got != `{"type":"object","properties":{}}` {
		t.Errorf("no arguments: %s", got)
	}
}

var accepted = map[string]args{
	`{"target":""}`:                                             {},
	`"{\"ref\":\"e1\"}"`:                                        {Aim: Aim{"e1"}},
	`{"target":"e1","ref":"e1"}`:                                {Aim: Aim{"e1"}},
	`{"selector":1.50,"until":true}`:                            {Aim: Aim{"1.50"}, Until: "true"},
	`{"target":"","timeout":" 1e3","amount":"2.5"}`:             {Shared: Shared{Timeout: 1000}, Amount: 2.5},
	`{"target":"","clear":"False","button":"RIGHT"}`:            {Clear: new(false), Button: "right"},
	`{"target":"","clear":null,"button":"","max_chars":""}`:     {},
	`{"target":"","keys":"[\"alt\"]","paths":"[draft].txt"}`:    {Keys: []string{"Alt"}, Paths: []string{"[draft].txt"}},
	`{"target":"","fields":{"ref":"e2","value":7}}`:             {Fields: []entry{{Aim: Aim{"e2"}, Value: "7"}}},
	`{"target":"","vars":"{\"a\":null}","data":[1]}`:            {Vars: map[string]any{"a": nil}, Data: []any{1.0}},
	`{"target":"","params":{"b":12345678901234567890, "a":1} }`: {Params: json.RawMessage(`{"b":12345678901234567890, "a":1}`)},
}

func TestParseForgives(t *testing.T) {
	t.Parallel()
	for raw, want := range accepted {
		var got args
		if err := Parse([]byte(raw), &got); err != nil {
			t.Errorf("%s: %v", raw, err)
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", raw, diff)
		}
	}
}

var refused = map[string]string{
	``:                              "target is required",
	`{"target":null}`:               "target is required",
	`{"target":`:                    "not valid JSON",
	`[1]`:                           "The arguments must be an object, not an array",
	`{"selecter":"a"}`:              `Unknown argument "selecter". Did you mean "target"?`,
	`{"maxChars":1}`:                `Did you mean "max_chars"?`,
	`{"file_paths":1}`:              `Did you mean "paths"?`,
	`{"ref":"e1","target":"e2"}`:    "ref and target are the same argument",
	`{"target":{"a":"hunter2"}}`:    "target must be a string, not an object.",
	`{"button":"rihgt"}`:            `button must be one of left, right, not "rihgt". Did you mean "right"?`,
	`{"timeout":1.5}`:               "timeout must be a whole number",
	`{"amount":"NaN"}`:              "amount must be a number",
	`{"max_chars":-1}`:              "max_chars must be a number within range",
	`{"max_chars":70000}`:           "max_chars must be a number within range",
	`{"clear":"perhaps"}`:           "clear must be true or false",
	`{"paths":[null]}`:              "paths.0 must be a string, not null",
	`{"fields":[{"target":"e1"}]}`:  "fields.0.value is required",
	`{"fields":[{"valeu":"text"}]}`: `"fields.0.valeu". Did you mean "value"?`,
}

func TestParseNamesTheMistake(t *testing.T) {
	t.Parallel()
	for raw, want := range refused {
		err := Parse([]byte(raw), &args{})
		if fault.CodeOf(err) != fault.InvalidArgs || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", raw, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for raw := range accepted {
		f.Add(raw)
	}
	for raw := range refused {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		var first, second args
		if err := Parse([]byte(raw), &first); err != nil {
			if fault.CodeOf(err) != fault.InvalidArgs || !utf8.ValidString(err.Error()) {
				t.Fatalf("bad error %q", err)
			}
			return
		}
		if err := Parse(Encode(first), &second); err != nil {
			t.Fatalf("its own output is refused: %v", err)
		}
		if a, b := Encode(first), Encode(second); string(a) != string(b) {
			t.Fatalf("%s became %s", a, b)
		}
	})
}
