package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/core"
)

func TestSchemasArePlainAndHaveWhatEveryActionTakes(t *testing.T) {
	t.Parallel()
	schemas := map[string]string{}
	for _, tool := range core.Tools(core.Grants{AllowCDP: true}) {
		schemas[tool.Name] = string(tool.Schema)
		for _, word := range []string{"oneOf", "anyOf", "allOf", "$ref"} {
			if strings.Contains(schemas[tool.Name], `"`+word+`"`) {
				t.Errorf("%s: some clients refuse a schema with %s", tool.Name, word)
			}
		}
		if !tool.ReadOnly && strings.Count(schemas[tool.Name], `"why":`) != 1 {
			t.Errorf("%s does not list why once: %s", tool.Name, tool.Schema)
		}
	}
	for name, want := range map[string]string{
		"click":    `"until":{"type":"string","description":`,
		"drag":     `"until":`,
		"wait_for": `"timeout":`,
		"type":     "{{secret:NAME}}",
	} {
		if !strings.Contains(schemas[name], want) {
			t.Errorf("%s lacks %s: %s", name, want, schemas[name])
		}
	}
}

type property struct {
	Type, Description string
	Enum, Required    []string
	Items             *property
	Properties        json.RawMessage
}

// fields lists an object's properties in the order of its schema.
func (p property) fields(t *testing.T) (names []string, types []property) {
	decoder := jsontext.NewDecoder(strings.NewReader(string(p.Properties)))
	for _, err := decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; {
		name, _ := decoder.ReadToken()
		names = append(names, name.String())
		value, _ := decoder.ReadValue()
		var field property
		if err := json.Unmarshal(value, &field); err != nil {
			t.Fatal(err)
		}
		types = append(types, field)
	}
	return names, types
}

func (p property) kind(t *testing.T) string {
	names, _ := p.fields(t)
	switch {
	case p.Enum != nil:
		return "`" + strings.Join(p.Enum, "`, `") + "`"
	case p.Items != nil:
		return "list of " + p.Items.kind(t)
	case names != nil:
		return "{" + strings.Join(names, ", ") + "}"
	}
	return p.Type
}

func toolReference(t *testing.T) string {
	var page strings.Builder
	page.WriteString("# Tools\n\n<!-- Generated from the tool definitions: UPDATE=1 go test ./core -run TestToolReference -->\n\n" +
		"[Working with pages](pages.md) explains targets, replies and errors. A model is given these instructions:\n\n" +
		"```text\n" + core.Instructions() + "\n```\n")
	short := core.Tools(core.Grants{Tools: "core"})
	for _, tool := range core.Tools(core.Grants{AllowCDP: true}) {
		fmt.Fprintf(&page, "\n## %s\n\n%s", tool.Name, tool.Description)
		if slices.ContainsFunc(short, func(c core.Tool) bool { return c.Name == tool.Name }) {
			page.WriteString(" In `--tools core`.")
		}
		page.WriteString("\n")
		var schema property
		if err := json.Unmarshal(tool.Schema, &schema); err != nil {
			t.Fatal(err)
		}
		names, types := schema.fields(t)
		for i, name := range names {
			if name == "why" {
				break // the shared arguments come last, and the instructions describe them
			}
			if i == 0 {
				page.WriteString("\n| Argument | Type | Notes |\n|---|---|---|\n")
			}
			notes := types[i].Description
			if slices.Contains(schema.Required, name) {
				notes = "Required. " + notes
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, types[i].kind(t), strings.ReplaceAll(strings.TrimSpace(notes), "|", `\|`))
		}
	}
	return page.String()
}

func TestToolReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	const path = "../docs/tools.md"
	want := toolReference(t)
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Error("docs/tools.md is out of date: UPDATE=1 go test ./core -run TestToolReference")
	}
}
