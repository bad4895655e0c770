package endpoint

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestToolsAreSortedByTheirNames(t *testing.T) {
	for _, c := range []struct {
		call     ToolCall
		like     string
		stepwise bool
	}{
		{ToolCall{Tool: "browser_click"}, "click", true},
		{ToolCall{Tool: "agent_browser_open"}, "navigate", true},
		{ToolCall{Tool: "navigate_page", Args: json.RawMessage(`{"initScript":"1"}`)}, "evaluate", false},
		{ToolCall{Tool: "browser_run_code_unsafe"}, "evaluate", false},
		{ToolCall{Tool: "agent_browser_wait_for_function", ReadOnly: true}, "evaluate", false},
		{ToolCall{Tool: "uploadFile"}, "file_upload", false},
		{ToolCall{Tool: "browser_select_option"}, "select_option", false},
		{ToolCall{Tool: "select_page", ReadOnly: true}, "view_page", false},
		{ToolCall{Tool: "take_snapshot"}, "view_page", false},
		{ToolCall{Tool: "fill_and_click"}, "fill_form", false},
		{ToolCall{Tool: "click_and_screenshot"}, "click", true},
		{ToolCall{Tool: "never_heard_of"}, "configure_session", false},
	} {
		if got := kindOf(c.call); got.like != c.like || got.stepwise != c.stepwise {
			t.Errorf("%s is %+v, not like %s", c.call.Tool, got, c.like)
		}
	}
}

func TestTypedArgumentsAreLoggedOnceTheirFieldIsKnown(t *testing.T) {
	a := readArguments(json.RawMessage(`{"fields":[{"uid":"1","value":"alice"},{"uid":"2","value":"monkey"},{"uid":"3","value":7391}]}`), false)
	logs := func(want string) {
		t.Helper()
		if got := string(a.logged()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	logs(`{"fields":[{"uid":"1","value":"{{withheld}}"},{"uid":"2","value":"{{withheld}}"},{"uid":"3","value":"{{withheld}}"}]}`)
	a.shown["alice"] = "alice"
	a.shown["monkey"] = "{{secret:PASSWORD}}"
	logs(`{"fields":[{"uid":"1","value":"alice"},{"uid":"2","value":"{{secret:PASSWORD}}"},{"uid":"3","value":"{{withheld}}"}]}`)
	if got := a.scrub("fill('alice') fill('monkey') fill('7391')"); got != "fill('alice') fill('{{secret:PASSWORD}}') fill('{{withheld}}')" {
		t.Errorf("the reply is logged as %s", got)
	}
}

func TestFilesAreFoundUnderTheirUsualNames(t *testing.T) {
	a := readArguments(json.RawMessage(`{"file":"a","file_path":"b","filePaths":["c"],"paths":["d"],"xpath":"//input"}`), false)
	if got := slices.Sorted(slices.Values(a.stringsUnder(pathNames))); !slices.Equal(got, []string{"a", "b", "c", "d"}) {
		t.Errorf("got %q", got)
	}
}

func TestScriptsThatMayActAreListenedTo(t *testing.T) {
	long := strings.Repeat("A", 2*largestAction)
	for params, want := range map[string]bool{
		"injected.setInputFiles(node, files)" + long: true,
		"library.dispatchEvent" + long:               false,
		"form.requestSubmit()":                       true,
		"document.title":                             false,
	} {
		if mayAct([]byte(params)) != want {
			t.Errorf("%.40s should be listened to: %t", params, want)
		}
	}
}

func TestACommandThatIsNoStepStillKeepsACallFromRunningAgain(t *testing.T) {
	for in, want := range map[*input]bool{
		{Type: "mouseMoved"}:               true,
		{Type: "rawKeyDown", Key: "Shift"}: true,
		{Type: "mouseReleased"}:            false,
		{Text: "に"}:                        false,
	} {
		if (&command{input: *in}).onlyPrepares() != want {
			t.Errorf("%+v only prepares: %t", *in, want)
		}
	}
}

func TestDownloadsAreCopiedOnlyToATemporaryFolder(t *testing.T) {
	own := t.TempDir()
	for folder, want := range map[string]bool{filepath.Dir(own): true, own: false, os.TempDir(): false, "": false, ".": false} {
		if isTemporary(folder) != want {
			t.Errorf("%q may get copies: %t", folder, want)
		}
	}
}

func TestKeysAreNamedByWhatChromeActsOn(t *testing.T) {
	for want, in := range map[string]input{
		"Enter":     {Type: "keyDown", Key: "a", Text: "\r"},
		"Space":     {Type: "rawKeyDown", KeyCode: 32},
		"A":         {Type: "keyDown", Key: "A", Text: "A", Modifiers: shift},
		"Shift+Tab": {Type: "rawKeyDown", Key: "Tab", Modifiers: shift},
		"Control+a": {Type: "rawKeyDown", Key: "a", Modifiers: 2},
	} {
		if got := in.chord(); got != want {
			t.Errorf("%+v is %s, not %s", in, got, want)
		}
	}
}

func TestKeysAddUpToText(t *testing.T) {
	var typed typing
	typed.text.Store(new(""))
	for _, in := range []input{
		{Type: "keyDown", Key: "a", Text: "a"},
		{Type: "keyUp", Key: "a"},
		{Type: "rawKeyDown", Key: "b"},
		{Type: "char", Text: "b"},
		{Type: typeInsert, Text: "éü"},
		{Type: "rawKeyDown", Key: "Backspace"},
		{Type: "keyUp", Key: "Backspace"},
	} {
		typed.add(in)
	}
	if got := *typed.text.Load(); got != "abé" {
		t.Errorf("got %q", got)
	}
}
