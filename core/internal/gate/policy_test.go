package gate

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func mustNew(t *testing.T, c Config) *Gate {
	t.Helper()
	c.Tools = []string{"click", "type", "evaluate", "fill_form", "view_page"}
	g, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func click(name string) Action {
	return Action{
		Agent: "bot", Tool: "click", URL: "https://shop.test/orders", Acts: true,
		Elements: []Element{{"button", name}}, Risk: RiskOfPress("button", name, ""),
	}
}

func TestRiskByName(t *testing.T) {
	for _, name := range []string{
		"Delete", "Yes, delete it", "PAY $12.00", "Send", "Place order", "Submit order", "Drop table", "deleteRow", "btn-remove", "🗑️",
		"De\u00adlete", "Ｄｅｌｅｔｅ", "Konto löschen", "Supprimer", "Envíar", "Usuń", "Удалить", "アカウントを削除する", "立即支付", "삭제하기", "حذف",
	} {
		if RiskOfPress("button", name, "") != RiskName {
			t.Errorf("%q is risky", name)
		}
	}
	for _, e := range []Element{
		{"button", "Save"}, {"button", "Sign in"}, {"button", "Cancel"}, {"button", "OK"}, {"button", "Display"},
		{"button", "Sort order"}, {"button", "Payload"}, {"button", ""}, {"link", "Deleted items"}, {"link", "Order history"},
		{"link", "How to delete a branch that was never merged"}, {"textbox", "Send to"}, {"button", "検索"},
		{"button", "Drop files or click here to upload."}, {"button", "Reset filters"},
	} {
		if risk := RiskOfPress(e.Role, e.Name, ""); risk != "" {
			t.Errorf("%v is harmless, got %s", e, risk)
		}
	}
	if RiskOfPress("button", "OK", "Delete 3 files?") != RiskDialog || RiskOfPress("button", "No", "Delete 3 files?") != "" {
		t.Error("only assent to a grave question is risky")
	}
	for form, want := range map[Form]Risk{
		{Button: "Pay"}: RiskForm, {Button: "Next", Card: true}: RiskForm, {Action: "/items/3/delete"}: RiskForm,
		{Button: "Search", Action: "/search"}: "",
	} {
		if got := RiskOfForm(form); got != want {
			t.Errorf("%+v: got %q", form, got)
		}
	}
}

func TestModesStopMoreAndMore(t *testing.T) {
	actions := []Action{click("Delete"), click("Save"), {Tool: "view_page"}, {Method: "DELETE"}}
	for mode, name := range modeNames {
		for i, a := range actions {
			byWorkbench, _ := mustNew(t, Config{Ask: name}).Judge(a)
			a.Mode = Mode(mode)
			byAgent, _ := mustNew(t, Config{}).Judge(a)
			if (byWorkbench == Ask) != (i < mode) || byAgent != byWorkbench {
				t.Errorf("%s, %+v: %s and %s", name, a, byWorkbench, byAgent)
			}
		}
	}
}

func TestRules(t *testing.T) {
	form := Action{Tool: "fill_form", Risk: RiskForm, Elements: []Element{{"textbox", "Name"}, {"textbox", "IBAN"}}}
	request := Action{Agent: "bot", Method: "DELETE", URL: "https://shop.test/api/items/3"}
	for _, c := range []struct {
		rules  string
		action Action
		want   Effect
	}{
		{"deny name:save", click("Save draft"), Deny},
		{`deny name:"open | save" tool:"type, cl*"`, click("Save"), Deny},
		{`deny name:"1,000"`, click("Pay 1,000"), Deny},
		{"deny name=save", click("Save draft"), Allow},
		{`DENY Role:button name:'save d*'`, click("Save draft"), Deny},
		{"deny role:link name:save", click("Save"), Allow},
		{"tool:type,click agent:b*", click("Save"), Ask},
		{"name:open|save url:/orders", click("Save"), Ask},
		{"allow origin:*.shop.test", click("Delete"), Allow},
		{"allow origin:other.test", click("Delete"), Ask},
		{"ask tool:click; allow name:save", click("Save"), Allow},
		{"allow name:save; ask tool:click", click("Save"), Ask},
		{"deny tool:click; allow name:save", click("Save"), Deny},
		{"deny name:iban", form, Deny},
		{"allow name:name", form, Ask},
		{"allow name:name name:iban", form, Allow},
		{"deny name:*", Action{Tool: "view_page"}, Allow},
		{"method:delete", request, Ask},
		{"deny method:* url:/api/", request, Deny},
		{"deny method:POST", request, Allow},
		{"deny url:/api/", request, Allow},
		{"deny method:*", click("Save"), Allow},
	} {
		g := mustNew(t, Config{Ask: "risky", Rules: strings.Split(c.rules, ";")})
		if got, _ := g.Judge(c.action); got != c.want {
			t.Errorf("%s on %+v: got %s, want %s", c.rules, c.action, got, c.want)
		}
	}
}

var brokenRules = map[string]string{
	"":                              "needs a condition",
	"deny":                          "needs a condition",
	"dney name:a":                   "did you mean deny?",
	"deny names:a":                  "did you mean name?",
	"deny tool:clik":                "did you mean click?",
	"method:DELTE":                  "did you mean DELETE?",
	"deny name: delete":             "needs a value",
	"deny name:a|":                  "needs a value",
	"deny name:pay now":             "put quotes around",
	`deny name:"pay`:                "unclosed quote",
	"deny origin:a.test/b":          "is not an origin",
	"deny name:“delete”":            "curly quotes",
	"deny name:delete, role:button": "ends in punctuation",
	"deny name:delete,remove":       "name:delete|remove",
	"deny role:buton":               "did you mean button?",
	"deny tool:clik*":               "did you mean click?",
	"method:POST name:order":        "have no name",
}

func TestABrokenRuleStopsTheStart(t *testing.T) {
	for text, want := range brokenRules {
		_, err := New(Config{Rules: []string{text}, Tools: []string{"click", "type"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAlwaysAllowsOnlyTheSame(t *testing.T) {
	script := Action{Tool: "evaluate", URL: "about:blank", Risk: RiskScript, Digest: "a"}
	otherScript, elsewhere, submitting := script, click("Save"), click("Save")
	otherScript.Digest, elsewhere.URL, submitting.Risk = "b", "https://other.test/orders", RiskForm
	for _, pair := range [][2]Action{
		{{Method: "DELETE", URL: "https://shop.test/a?token=1"}, {Method: "DELETE", URL: "https://shop.test/ab"}},
		{script, otherScript}, {click("Save"), elsewhere}, {click("Save"), submitting}, {click("*"), click("Save")},
	} {
		if r := narrowestAllow(pair[0]); !r.matches(pair[0]) || r.matches(pair[1]) {
			t.Errorf("%s must allow %+v and not %+v", r, pair[0], pair[1])
		}
	}
}

func TestForbiddenOrigins(t *testing.T) {
	ports := func() []int { return []int{9223} }
	g := mustNew(t, Config{AllowOrigins: []string{"shop.test", "localhost"}, OwnPorts: ports})
	for url, want := range map[string]string{
		"https://shop.test:9223/": "", "http://localhost:80/": "", "about:blank": "",
		"http://localhost:9223/mcp": "http://localhost:9223 is Pitwall's own port",
		"wss://other.test/":         "https://other.test is not an allowed origin",
	} {
		if got := g.Forbids(url); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
	if got := mustNew(t, Config{OwnPorts: ports}).Filtered(AskNone); !slices.Equal(got, []Pattern{{URL: "*:9223/*"}}) {
		t.Errorf("without an allowlist only the port is screened, got %v", got)
	}
}

// FuzzRule checks that a rule survives being saved, and that a page cannot name
// a button so that "always" saves a different rule.
func FuzzRule(f *testing.F) {
	for text := range brokenRules {
		f.Add(text)
	}
	f.Add(`allow name:'a "b"' url="" tool:a,b`)
	f.Add("x\" name:*\n")
	f.Fuzz(func(t *testing.T, text string) {
		rules := []rule{narrowestAllow(click(text))}
		if r, err := parseRule(text, nil); err == nil {
			rules = append(rules, r)
		}
		for _, r := range rules {
			again, err := parseRule(r.String(), nil)
			if err != nil || again.String() != r.String() || again.matches(click(text)) != r.matches(click(text)) {
				t.Fatalf("%s came back as %s, %v", r, again, err)
			}
		}
	})
}

func FuzzNoRuleReachesFurtherThanItSays(f *testing.F) {
	f.Add("Save", "Save all", "allow name:*")
	f.Add(`a" name:"*`, "b", "allow tool:click risk:none")
	f.Add("“1,000”;", "a|b", "ask role=button")
	f.Fuzz(func(t *testing.T, name, other, text string) {
		always := narrowestAllow(click(name))
		if !always.matches(click(name)) || always.matches(click(other)) && !strings.EqualFold(name, other) {
			t.Errorf("%s does not tell %q from %q", always, name, other)
		}
		g := mustNew(t, Config{Rules: []string{"deny name=" + strconv.Quote(name)}})
		before := len(g.State().Rules)
		if _, err := g.AddRule(text); err != nil && len(g.State().Rules) != before {
			t.Errorf("the broken rule %q was added", text)
		}
		if effect, reason := g.Judge(click(name)); effect != Deny {
			t.Errorf("%q got past a rule that denies it, by %s", name, reason)
		}
	})
}
