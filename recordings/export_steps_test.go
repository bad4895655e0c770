package recordings

import (
	"io"
	"strings"
	"testing"
)

func TestEveryFormatTakesChosenSteps(t *testing.T) {
	t.Parallel()
	run := newRun(t.TempDir(), "http://shop.test", Run{})
	for _, name := range []string{"Alpha", "Beta", "Gamma"} {
		button := Element{Arg: "target", Ref: "e1", Role: "button", Name: name, Locator: Locator{CSS: "#" + name}}
		run.call("click", `{"target":"e1"}`, Reply{URL: "/"}, button)
	}
	run.Close()
	r := open(t, run.folder)
	for _, format := range []string{"html", "markdown", "json", "flow", "playwright", "recorder", "plan"} {
		text, _ := exported(t, r, ExportOptions{Format: format, Choices: &ExportChoices{Steps: []int{1, 3}}})
		if !strings.Contains(text, "Alpha") || strings.Contains(text, "Beta") || !strings.Contains(text, "Gamma") {
			t.Errorf("%s of steps 1 and 3:\n%s", format, text)
		}
	}
	_, err := Export(t.Context(), io.Discard, r, ExportOptions{Format: "html", Choices: &ExportChoices{Steps: []int{4}}})
	if err == nil || !strings.Contains(err.Error(), "steps 1 to 3") {
		t.Errorf("a step that is not there gave %v", err)
	}
}
