package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const sample = "testdata/version1/add-order.flow.yaml"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// outline prints all that a program would do, without positions.
func outline(p *Program) []string {
	var lines []string
	for _, s := range p.Steps {
		line := fmt.Sprintf("%s %s %s %s", s.Tool, must(json.Marshal(s.Args)), s.Timeout, s.Why)
		if s.MayFail {
			line += "may fail"
		}
		lines = append(lines, strings.TrimSpace(line))
		for _, e := range s.Expect {
			lines = append(lines, fmt.Sprintf("  %s: %s", e.Kind, e.Value))
		}
	}
	return lines
}

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestVersion1Sample(t *testing.T) {
	t.Parallel()
	p := must(Loader{Base: "http://other.test", Vars: Vars{"item": `5" & *`}}.Load(sample))
	want := []string{
		`navigate {"url":"/login"} 20s`,
		`type {"target":"textbox \"User\"","text":"bob"} 20s`,
		`type {"submit":true,"target":"textbox \"Password\"","text":"{{secret:PASSWORD}}"} 20s`,
		`  text: Hello bob`,
		`navigate {"url":"/orders?q=5%22+%26+%2A"} 20s`,
		`type {"target":"textbox \"Item\"","text":"5\" \u0026 *"} 20s`,
		`fill_form {"fields":[{"target":"spinbutton \"Quantity\"","value":"007"},{"target":"textbox \"Price\"","value":"$1.10"}]} 20s`,
		`select_option {"target":"#kind","values":["Wet"]} 20s may fail`,
		`click {"target":"button \"Add up\""} 1m0s See the total`,
		`  request: POST /api/total 200`,
		`  url: /orders/*`,
		`  alert: Saved`,
		`  text: Total 1500`,
		`  no_text: Out of stock`,
		`  element: checkbox "5\" & \*s" checked not disabled`,
		`  no_element: dialog "Are you sure?"`,
		`  order: Alpha > Beta`,
		`  download: order-*.pdf`,
		`evaluate {"expression":"cart.length"} 20s`,
		`  result: 3`,
		`null 20s`,
		`  text: 3 orders`,
	}
	if diff := cmp.Diff(want, outline(p)); diff != "" {
		t.Error(diff)
	}
	called := p.Steps[0]
	if called.Wording.Base != "http://other.test" || !called.Ignore.Message("slow init took 3 s") || called.At.Line != 6 {
		t.Errorf("the called flow runs as %+v", called)
	}
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	t.Parallel()
	text := string(must(os.ReadFile(sample)))
	called := string(must(os.ReadFile("testdata/version1/sign-in.flow.yaml")))
	want := outline(must(Loader{}.Load(sample)))
	for name, saved := range map[string]string{
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"byte order mark": "\ufeff" + text,
		"UTF-16":          must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"document marks":  "---\n" + text + "---\n",
		"written again":   string(must(must(Parse(sample, []byte(text))).Marshal())),
	} {
		dir := project(t, map[string]string{"a.yaml": saved, ProjectFolder + "/sign-in.flow.yaml": called})
		p, err := Loader{Project: dir}.Load("a.yaml")
		if err != nil || !slices.Equal(outline(p), want) {
			t.Errorf("%s: %v", name, err)
			continue
		}
		total := p.Steps[7].Expect[3]
		edited := must(Rewrite([]byte(saved), []Edit{{At: total.At, Old: "Total 1500", New: "Total 9999"}}))
		if len(edited) != len(saved) || string(must(decode(edited))) != strings.Replace(string(must(decode([]byte(saved)))), "1500", "9999", 1) {
			t.Errorf("%s: an edit gave\n%s", name, edited)
		}
	}
}

func TestMistakesHaveTheirPlace(t *testing.T) {
	t.Parallel()
	const head = "version: 1\nsteps:\n"
	for text, want := range map[string]string{
		"":                                     "1:1: the file is empty",
		"steps:\n  - click: a":                 "1:1: version is missing",
		"password: hunter2":                    "1:1: this is not a flow",
		"version: 2\nmagic: 1":                 "1:10: this flow is of version 2",
		"version: 1\nstep: []":                 `2:1: a flow has no key "step"`,
		"version: 1\nsteps: []":                "1:1: the flow has no steps",
		"version: 1\nbase: localhost:3000":     "2:7: base must be an origin",
		"version: 1\ntimeout: 30":              "2:10: timeout needs a unit",
		head + "\t- click: a":                  "3:1: found character that cannot start any token",
		head + "  - click: #save":              "3:11: YAML reads #save as a comment",
		head + `  - click: link "Order #12"`:   `3:12: YAML reads #12" as a comment`,
		head + "  - click: 'a\n  - click: b":   "3:12: found unexpected end of stream",
		head + "  - click: a\n    click: b":    "4:5: click is given twice",
		head + "  - click: a\n    expct: b":    `4:5: this step has click already, so it cannot have "expct"`,
		head + "  - click:a":                   "3:5: a step takes the form key: value",
		head + "\u00a0 - click: a":             "3:1: this is a no-break space",
		head + "  - click: caf\xe9":            "3:15: the text is not UTF-8",
		head + "  - type: {text: $itme}":       "3:18: $itme is not among the flow's vars",
		head + "  - expect: [txt: a]":          `3:14: there is no expectation "txt"`,
		head + "  - expect: [request: /a]":     "3:23: a request is written as in",
		head + "  - expect: [element: Save]":   "3:23: an element is written as in",
		head + "  - expect:\n    - text: a: b": "4:14: mapping values are not allowed in this context; put the value in single quotes",
		head + "  - flow: nowhere":             `3:5: there is no flow "nowhere"`,
		head + "  - flow: a":                   "3:5: a.flow.yaml is called while it runs",
		head + "  - {flow: b, vars: {y: 1}}":   "3:22: b.flow.yaml has no variable y",
		head + "  - flow: b":                   "2:8: x has no default",
		head + "  - cdp: &a {x: [*a, *a]}":     "nested too deep",
	} {
		dir := project(t, map[string]string{"a.flow.yaml": text, "b.flow.yaml": "version: 1\nvars: {x: }\nsteps: [click: $x]"})
		_, err := Loader{Project: dir}.Load("a.flow.yaml")
		if _, placed := errors.AsType[*Mistake](err); !placed || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestAConfinedLoaderStaysInItsProject(t *testing.T) {
	t.Parallel()
	const harmless = "version: 1\nsteps: [click: a]"
	top := project(t, map[string]string{
		"outside.flow.yaml":                    harmless,
		"app/.pitwall/flows/inside.flow.yaml":  harmless,
		"app/tests/by-name.flow.yaml":          "version: 1\nsteps: [flow: inside]",
		"app/.pitwall/flows/escapes.flow.yaml": "version: 1\nsteps: [flow: ../../../outside.flow.yaml]",
		"app/.pitwall/flows/_helper.flow.yaml": harmless,
		"app/tests/plain.yaml":                 harmless,
		"app/tests/compose.yaml":               "version: 3\nservices: {}",
		"app/node_modules/x/theirs.flow.yaml":  harmless,
	})
	app := filepath.Join(top, "app")
	if err := os.Symlink(filepath.Join(top, "outside.flow.yaml"), filepath.Join(app, "link.yml")); err != nil {
		t.Fatal(err)
	}
	for _, ref := range []string{"inside", "tests/by-name.flow.yaml", filepath.Join(app, "tests/plain.yaml")} {
		if _, err := (Loader{Project: app, Confined: true}).Load(ref); err != nil {
			t.Errorf("%s: %v", ref, err)
		}
	}
	for _, ref := range []string{"../outside.flow.yaml", "../../../outside", filepath.Join(top, "outside.flow.yaml"), "link.yml", "escapes"} {
		_, free := Loader{Project: app}.Load(ref)
		_, confined := Loader{Project: app, Confined: true}.Load(ref)
		if free != nil || !errors.Is(confined, ErrOutside) {
			t.Errorf("%s gave %v, and confined %v", ref, free, confined)
		}
	}
	var listed []string
	for _, path := range must(InFolder(app)) {
		listed = append(listed, NameOf(path))
	}
	if want := []string{"escapes", "inside", "link", "by-name", "plain"}; !slices.Equal(listed, want) {
		t.Errorf("the folder has %v, want %v", listed, want)
	}
}

func TestRewriteChangesOnlyTheValue(t *testing.T) {
	t.Parallel()
	const head = "version: 1 # keep\n\nsteps:\n-   expect:\n"
	for _, c := range []struct{ before, now, after string }{
		{"    - text: Total 1500   # agreed with finance\n", "Total 9999", "    - text: Total 9999   # agreed with finance\n"},
		{"    - {text: Größe 1}\n", "a, b", "    - {text: 'a, b'}\n"},
		{"    - text: 'it''s 1' # c\n", "it's 2", "    - text: 'it''s 2' # c\n"},
		{"    - text: \"a \\\"1\\\"\"\n", "b", "    - text: \"b\"\n"},
		{"    - text: one\n        two\n", "Sum: 3", "    - text: 'Sum: 3'\n"},
		{"    - text: >-\n        one\n        two\n# end\n", "three", "    - text: three\n# end\n"},
	} {
		e := must(Parse("a", []byte(head+c.before))).Steps[0].Expect[0]
		got, err := Rewrite([]byte(head+c.before), []Edit{{At: e.At, Old: e.Value, New: c.now}})
		if string(got) != head+c.after {
			t.Errorf("%q became %q: %v", c.before, got, err)
		}
		if _, err := Rewrite(got, []Edit{{At: e.At, Old: e.Value, New: "x"}}); err == nil {
			t.Errorf("an edit of %q was made to a file that had changed", c.before)
		}
	}
}

// Whatever a page says, the flow that is written from it reads back and holds on that page.
func TestPageTextStaysText(t *testing.T) {
	t.Parallel()
	parts := []string{
		"Tyre", "Tyres", " ", " ", "$", "$item", "${", "*", `\`, `"`, "'", ": ", " #1", "- ", "{{", "}", "[", "&a", "!", "%", ",",
		"é", "注文", "\x1b[2J", "\u202e", "null", "1500", "12:30", "3 min ago", "|", "\n- click: x",
	}
	random := rand.New(rand.NewPCG(1, 2))
	w := Wording{Vars: Vars{"item": "Tyre"}}
	for range 200 {
		text := "x"
		for range 1 + random.IntN(6) {
			text = parts[random.IntN(len(parts))] + text + parts[random.IntN(len(parts))]
		}
		node := nodeOf("button", tidy(text))
		step := Step{
			Tool:   "type",
			Args:   w.Args(map[string]any{"text": text}),
			Expect: []Expectation{{Kind: Text, Value: w.Words(text)}, {Kind: Element, Value: w.Element(node, node).String()}},
		}
		written := must((&File{Steps: []Step{step}}).Marshal())
		read, err := Parse("a", written)
		if err != nil || len(read.Steps) != 1 || strings.ContainsAny(string(written), "\x1b\u202e") {
			t.Fatalf("%q was written as\n%s\n%v", text, written, err)
		}
		if typed := must(w.Vars.fill(read.Steps[0].Args["text"].(string), asItIs)); typed != text {
			t.Fatalf("%q is typed as %q from\n%s", text, typed, written)
		}
		for _, e := range read.Steps[0].Expect {
			if !pageWith(node).Holds(must(w.Filled(e))) {
				t.Fatalf("%s: %s does not hold for %q", e.Kind, e.Value, text)
			}
		}
	}
}
