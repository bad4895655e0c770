package secrets

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const shop, other = "https://shop.test", "https://other.test"

func expect(t *testing.T, v *Vault, text, origin, kind string, want fault.Code) {
	t.Helper()
	got, _, err := v.Expand(text, origin, kind)
	if fault.CodeOf(err) != want || err != nil && (got != "" || strings.Contains(err.Error(), "hunter2")) {
		t.Errorf("%s into %s on %s: got %q, %v; want %q", text, kind, origin, got, err, want)
	}
}

func TestExpandReplacesOnce(t *testing.T) {
	t.Parallel()
	v := NewVault(map[string]Secret{"pw": {Value: "$1{{secret:B}}"}, "B": {Value: "b"}})
	got, used, err := v.Expand("<{{secret:PW}}{{ Secret: b }}>", shop, "text")
	if err != nil || got != "<$1{{secret:B}}b>" || used["PW"] != "$1{{secret:B}}" || used["b"] != "b" {
		t.Errorf("got %q, %v, %v", got, used, err)
	}
}

func TestFirstUseBindsEvenAfterReconnecting(t *testing.T) {
	t.Parallel()
	root, mine := NewVault(nil), map[string]Secret{"PW": {Value: "hunter2"}}
	expect(t, root.With(mine), "{{secret:PW}}{{secret:NONE}}", other, "text", fault.InvalidArgs)
	expect(t, root.With(mine), "{{secret:PW}}", "null", "password", fault.Forbidden)
	expect(t, root.With(mine), "{{secret:PW}}", shop, "password", "")
	expect(t, root.With(mine), "{{secret:pw}}", shop+":443", "password", "")
	expect(t, root.With(mine), "{{secret:pw}}", other, "password", fault.Forbidden)
	expect(t, root.With(mine), "{{secret:PW}}", shop, "text", fault.Forbidden)
	expect(t, root.With(map[string]Secret{"PW": {Value: "another"}}), "{{secret:PW}}", other, "text", "")
	if _, _, err := root.Expand("{{secret:pw}}", shop, "password"); err == nil || !strings.Contains(err.Error(), "PITWALL_SECRET_PW") {
		t.Errorf("another agent's secret: %v", err)
	}
}

func TestListedOriginsReplaceBinding(t *testing.T) {
	t.Parallel()
	v := NewVault(map[string]Secret{"PW": {Value: "hunter2", Origins: []string{"https://*.shop.test"}}})
	expect(t, v.With(map[string]Secret{"pw": {Value: "hunter2"}}), "{{secret:PW}}", other, "password", fault.Forbidden)
	expect(t, v, "{{secret:PW}}", shop, "password", "")
	expect(t, v, "{{secret:PW}}", "https://id.shop.test", "text", "")
}

func FuzzExpand(f *testing.F) {
	f.Add("a{{secret:PW}}{{secret:}}")
	f.Add("{{secret}}")
	f.Fuzz(func(t *testing.T, text string) {
		got, used, err := NewVault(map[string]Secret{"PW": {Value: "hunter2"}}).Expand(text, shop, "password")
		if err == nil && (Mentions(text) != (len(used) > 0) || Mentions(text) == (got == text)) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestWhatAPromptAsksFor(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"Password:":                "password",
		"Enter your PIN":           "password",
		"Paste your API key here":  "api_key",
		"A name for this API key?": "",
		"Which token do you swap?": "",
		"Pin this note as":         "",
	} {
		if got := AskedFor(message); got != want {
			t.Errorf("%q asks for %q", message, got)
		}
	}
}
