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
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// listed is about what tools/list sends.
func listed(t *testing.T, g core.Grants) []byte {
	t.Helper()
	var list []testkit.Args
	for _, tool := range core.Tools(g) {
		list = append(list, testkit.Args{"name": tool.Name, "description": tool.Description, "inputSchema": tool.Schema, "annotations": testkit.Args{"readOnlyHint": tool.ReadOnly, "destructiveHint": false}})
	}
	encoded, err := json.Marshal(testkit.Args{"tools": list})
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestTheToolListIsSmallAndPlain(t *testing.T) {
	t.Parallel()
	all, short := listed(t, core.Grants{AllowCDP: true}), listed(t, core.Grants{Tools: "core"})
	t.Logf("all: %d characters, core: %d", len(all), len(short))
	if len(all) > 18_000 || len(short) > 8_000 {
		t.Errorf("the lists have %d and %d characters; the limits are 18,000 and 8,000", len(all), len(short))
	}
	for _, word := range []string{"oneOf", "anyOf", "allOf", "$ref"} {
		if strings.Contains(string(all), `"`+word+`"`) {
			t.Errorf("some clients refuse a schema with %s", word)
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
