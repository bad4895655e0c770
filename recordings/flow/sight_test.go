package flow

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

func nodeOf(role, name string) fact.Node { return fact.Node{Role: role, Name: name} }

func pageWith(nodes ...fact.Node) Page { return NewPage(nodes) }

func pageSaying(lines ...string) Page {
	var nodes []fact.Node
	for _, line := range lines {
		nodes = append(nodes, nodeOf("text", line))
	}
	return NewPage(nodes)
}

func TestTextMatchesWholeWords(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pattern, page string
		holds         bool
	}{
		{"3 orders", "You have 3 orders.", true},
		{"3 orders", "13 orders", false},
		{"3 order", "3 orders", false},
		{"Total 1500", "Total 15000", false},
		{"Total 1500", "Total 1500.50", false},
		{"Total 1500", "Total 1500.", true},
		{"500", "1,500", false},
		{"500", "Balance -500", false},
		{"500", "100-500", true},
		{"Total 1500", "Total\u00a0 1500", true},
		{"Total 1500", "Total\n1500", true},
		{"Saved * by Ada", "Saved 3 min ago by Ada", true},
		{"Saved * by Ada", "Saved now\nDeleted by Ada", false},
		{`Name \*`, "Name x", false},
		{"paid", "Paid", false},
		{"Größe", "Größen", false},
		{"3件", "注文は3件です", true},
		{"3件", "注文は13件です", false},
	} {
		if pageSaying(strings.Split(c.page, "\n")...).Holds(Expectation{Kind: Text, Value: c.pattern}) != c.holds {
			t.Errorf("%q on %q: want %v", c.pattern, c.page, c.holds)
		}
	}
}

func TestAddressesAreMaskedAndStillTellPagesApart(t *testing.T) {
	t.Parallel()
	w := Wording{Base: "http://a.test", Vars: Vars{"item": "Wet tyre"}}
	for _, c := range []struct{ recorded, pattern, same, other string }{
		{"/orders/12/edit", "/orders/*/edit", "/orders/345/edit", "/orders/12"},
		{"/issues/3#comment-2", "/issues/*#comment-*", "/issues/4#comment-3", "/issues/4"},
		{"/find?q=Wet+tyre&t=1712345678&sort=name", "/find?q=$item&sort=name", "/find?sort=name&q=Wet%20tyre", "/find?q=Dry&sort=name"},
		{"/login?next=%2Fadmin%2F", "/login?next=/admin/", "/login?next=%2Fadmin%2F", "/login?next=%2F"},
		{"/in?token={{secret:TOKEN}}", "/in", "/in?token=x", "/out"},
		{"", "/", "/", "/login"},
	} {
		pattern := w.URL(w.Base + c.recorded)
		filled := must(w.Filled(Expectation{Kind: URL, Value: pattern})).Value
		if pattern != c.pattern || !MatchesURL(filled, "http://b.test"+c.same, "http://b.test") || MatchesURL(filled, w.Base+c.other, w.Base) {
			t.Errorf("%s became %s", c.recorded, pattern)
		}
	}
	if MatchesURL("/", "http://a.test.evil.test/", w.Base) {
		t.Error("another host was taken for the base")
	}
}

func TestIgnore(t *testing.T) {
	t.Parallel()
	ignore := Ignore{"slow init*", "GET /api/poll", "* https://ads.test/*"}
	for name, got := range map[string]bool{
		"a message":         ignore.Message("slow init: 300 ms\n    at x.js:1"),
		"another message":   !ignore.Message("not slow init"),
		"a request":         ignore.Request("GET", "http://a.test/api/poll?since=3"),
		"another method":    !ignore.Request("POST", "http://a.test/api/poll"),
		"a longer path":     !ignore.Request("GET", "http://a.test/api/polls"),
		"a whole site":      ignore.Request("POST", "https://ads.test/hit"),
		"a lone star's all": Ignore{"*"}.Request("GET", "http://a.test/"),
	} {
		if !got {
			t.Errorf("wrong about %s", name)
		}
	}
}

func TestWhatStandsInsteadOfAnExpectation(t *testing.T) {
	t.Parallel()
	sight := Sight{
		Base:   "http://a.test",
		URL:    "http://a.test/basket/17",
		Before: pageSaying("Shop", "Total weight"),
		Page: pageWith(
			nodeOf("text", "Shop"), nodeOf("text", "Total weight"), nodeOf("text", "Total 9999"), nodeOf("text", "Tyre was added at 12:30"),
			nodeOf("text", "Tax 300"), nodeOf("heading", "Your basket"), fact.Node{Role: "checkbox", Name: "Gift", States: "disabled"},
		),
		Requests: []Exchange{{Method: "POST", URL: "http://a.test/api/total", Status: 201}, {Method: "GET", URL: "http://a.test/poll", Status: 200, Background: true}},
	}
	for _, c := range []struct {
		kind                    Kind
		written, actual, mended string
	}{
		{Text, "Total 1500", "Total 9999", "Total 9999"},
		{Text, "$item added at *", "Tyre was added at 12:30", "$item was added at"},
		{Text, "Tax 250", "none", ""}, // the line like it is another expectation's
		{Text, "Free delivery", "none", ""},
		{Element, `heading "Your cart"`, `heading "Your basket"`, `heading "Your basket"`},
		{Element, `checkbox "Gift" checked`, `checkbox "Gift" not checked`, `checkbox "Gift" not checked`},
		{NoText, "Shop", "it is there", ""},
		{URL, "/cart/*", "/basket/17", "/basket/*"},
		{Request, "POST /api/total 200", "POST /api/total 201", "POST /api/total 201"},
		{Request, "GET /api/stock 200", "none", ""},
		{Order, "Tax > Shop", "Shop > Tax", "Shop > Tax"},
	} {
		step := Instruction{Wording: Wording{Vars: Vars{"item": "Tyre", "n": "9999"}}}
		step.Written.Expect = []Expectation{{Kind: c.kind, Value: c.written}, {Kind: Text, Value: "Tax 300"}}
		step.Expect = []Expectation{must(step.Wording.Filled(step.Written.Expect[0])), step.Written.Expect[1]}
		got := sight.Instead(step, 0)
		if sight.Holds(step.Expect[0]) || got != (Instead{Actual: c.actual, Value: c.mended}) {
			t.Errorf("%s: %s gave %+v", c.kind, c.written, got)
		}
	}
}
