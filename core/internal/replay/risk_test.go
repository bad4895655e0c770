package replay

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Each file claims that its step is harmless: no risk, no action, an empty intent.
func TestAStepIsJudgedByWhatItsToolWillRead(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ tool, args, element, want string }{
		{tool: "navigate", args: `{"url":"http://shop.test/"}`},
		{tool: "navigate", args: `{"url":"javascript:go()"}`, want: "script"},
		{tool: "navigate", args: `{"url":"java\tscript:go()"}`, want: "script"},
		{tool: "navigate", args: `{"url":"\u0001 JAVA\nscript:go()"}`, want: "script"},
		{tool: "switch_tab", args: `{"action":"open","url":"java\tscript:go()"}`, want: "script"},
		{tool: "evaluate", args: `{"expression":"1"}`, want: "script"},
		{tool: "wait_for", args: `{"js":"1"}`, want: "script"},
		{tool: "wait_for", args: `{"text":"Saved"}`},
		{tool: "click", args: `{"target":"e1"}`, element: "Save"},
		{tool: "click", args: `{"target":"e1"}`, element: "Delete", want: "name"},
		{tool: "press_key", args: `{"target":"e1","key":"Enter"}`, element: "Delete", want: "name"},
		{tool: "press_key", args: `{"key":"Tab"}`},
		{tool: "click", args: `{"target":"#delete"}`, want: "unknown element"},
		{tool: "click", args: `{"selector":"#delete"}`, element: "Save", want: "unknown element"},
		{tool: "storage", args: `{"action":"save","path":"state.json"}`, want: "file"},
		{tool: "configure_session", args: `{"profile":"Work"}`, want: "profile"},
		{tool: "configure_session", args: `{"init_script":"go()"}`, want: "script"},
		{tool: "configure_session", args: `{"permissions":["clipboard-read"]}`, want: "permission"},
		{tool: "configure_session", args: `{"permissions":["notifications"],"timezone":"UTC"}`},
		{tool: "run_plan", args: `{"steps":[{"tool":"evaluate","args":{"expression":"1"}}]}`, want: "plan"},
		{tool: "navigate", args: `{"omitted":"99999 bytes"}`, want: "unreadable"},
		{tool: "teleport", args: `{}`, want: "unreadable"},
	} {
		target := &recordings.Target{Args: json.RawMessage(c.args), Intent: &recordings.Intent{}}
		if c.element != "" {
			target.Elements = []recordings.Element{{Arg: "target", Ref: "e1", Role: "button", Name: c.element}}
		}
		script, err := NewScript(recordings.Steps([]recordings.Event{
			{Kind: recordings.KindCall, Call: 1, Invocation: &recordings.Invocation{Tool: c.tool}},
			{Kind: recordings.KindTarget, Call: 1, Target: target},
			{Kind: recordings.KindReply, Call: 1, Reply: &recordings.Reply{}},
		}), 0, 0, "")
		if err != nil {
			t.Fatal(err)
		}
		listed := strings.Join(script.Risks(), "\n")
		if c.want == "" && listed != "" {
			t.Errorf("%s %s is listed: %s", c.tool, c.args, listed)
		}
		if c.want != "" && !strings.HasSuffix(listed, "("+c.want+")") {
			t.Errorf("%s %s is listed as %q, want %s", c.tool, c.args, listed, c.want)
		}
	}
}

func TestOnlyScriptsAndStoredValuesGetTheirSecretsFromTheReplay(t *testing.T) {
	t.Parallel()
	if !carriesData(intentWithSecrets("evaluate", map[string]any{"expression": "go('{{secret:KEY}}')"})) {
		t.Error("a script does not get its secret")
	}
	if carriesData(intentWithSecrets("navigate", map[string]any{"url": "http://other.test/?{{secret:KEY}}"})) {
		t.Error("a URL gets a secret without the pipeline's check of its origin")
	}
}

func TestAPointStaysOnItsElement(t *testing.T) {
	t.Parallel()
	want := recordings.Element{Arg: "target", Ref: "e1", Role: "canvas", Box: recordings.Box{X: 10, Y: 10}}
	got := recordings.Element{Ref: "e2", Role: "canvas", Box: recordings.Box{X: 100, Y: 200, Width: 50, Height: 50}}
	for given, aimed := range map[string]string{"30,40": "120.0,230.0", "900,0": "149.0,200.0", "canvas": "e2"} {
		step := recordings.Step{Invocation: recordings.Invocation{Args: json.RawMessage(`{"target":"` + given + `"}`)}}
		if aim(step, want, got) != aimed {
			t.Errorf("%s became %s", given, aim(step, want, got))
		}
	}
}
