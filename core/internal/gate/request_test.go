package gate

import (
	"slices"
	"testing"
)

func TestRiskyMutations(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`{"query":"mutation { deleteRepo(id: 1) { ok } }"}`:                                   "deleteRepo",
		`{"query":"mutation Go($a: In = {b: 1}) {\n x: productDelete(id: $a) { id } }"}`:      "productDelete",
		`{"query":"mutation PayInvoice { run }"}`:                                             "PayInvoice",
		`[{"query":"{ me }"},{"query":"mutation { rename { id } merge_branch { id } }"}]`:     "merge_branch",
		`{"query":"fragment F on A { id } mutation { sendMail { ...F } }","variables":{"a":"`: "sendMail",
		`{"operationName":"RemoveItem","extensions":{"persistedQuery":{}}}`:                   "RemoveItem",
		`query=mutation+%7B+deleteAll+%7D`:                                                    "deleteAll",
		"# tidy up\nmutation { purge }":                                                       "purge",

		`{"query":"query DeleteDialog { deleteToken }"}`:                              "",
		`{"query":"mutation { rename(to: \"delete } pay\", remove: 1) { delete } }"}`: "",
		`{"query":"mutation { orderNoteUpdate { id } } query Q { remove }"}`:          "",
		`{"operationName":"GetDeleteOptions","extensions":{"persistedQuery":{}}}`:     "",
		`{"query":"how to delete a mutation"}`:                                        "",
		`{"text":"mutation { deleteRepo }"}`:                                          "",
		``:                                                                            "",
	} {
		if got := riskyMutation(body); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestJudgingRequests(t *testing.T) {
	t.Parallel()
	const page, target = "https://shop.test/", "https://shop.test/do/it"
	pressing := &Action{Tool: "click", URL: page, Elements: []Element{{Role: "button", Name: "Start over"}}}
	following := &Action{Tool: "click", URL: page, Leads: []string{target}}
	for name, c := range map[string]struct {
		mode    string
		rules   []string
		method  string
		request Request
		want    Effect
	}{
		"a DELETE in an action":         {mode: "risky", method: "DELETE", request: Request{During: pressing}, want: Ask},
		"in a stricter mode":            {mode: "all", method: "DELETE", request: Request{During: pressing}, want: Ask},
		"in the agent's own mode":       {method: "DELETE", request: Request{During: &Action{Mode: AskRisky}}, want: Ask},
		"with no mode":                  {method: "DELETE", request: Request{During: pressing}, want: Allow},
		"outside an action":             {mode: "risky", method: "DELETE", want: Allow},
		"in an approved action":         {mode: "risky", method: "DELETE", request: Request{During: pressing, Approved: true}, want: Allow},
		"in an allowed action":          {mode: "risky", rules: []string{"allow name:over"}, method: "DELETE", request: Request{During: pressing}, want: Allow},
		"approved, but a rule asks":     {mode: "risky", rules: []string{"method:DELETE"}, method: "DELETE", request: Request{During: pressing, Approved: true}, want: Ask},
		"a POST that says DELETE":       {mode: "risky", method: "POST", request: Request{During: pressing, Override: "delete"}, want: Ask},
		"a form that says DELETE":       {rules: []string{"deny method:DELETE"}, method: "POST", request: Request{Body: "id=1&_method=delete"}, want: Deny},
		"JSON that says DELETE":         {rules: []string{"deny method:DELETE"}, method: "POST", request: Request{Body: `{"_method": "DELETE"}`}, want: Deny},
		"a field with a like name":      {rules: []string{"deny method:DELETE"}, method: "POST", request: Request{Body: "sync_method=delete"}, want: Allow},
		"what it says allows nothing":   {rules: []string{"method:POST", "allow method:GET"}, method: "POST", request: Request{Override: "GET"}, want: Ask},
		"a body that fits":              {rules: []string{"deny body:wipe"}, method: "POST", request: Request{Body: `{"op":"WIPE"}`}, want: Deny},
		"a form that fits once decoded": {rules: []string{`deny body:"wipe all"`}, method: "POST", request: Request{Body: `op=wipe+%61ll`}, want: Deny},
		"a body that does not fit":      {rules: []string{"deny body:wipe"}, method: "POST", request: Request{Body: "keep"}, want: Allow},
		"an unread body is stopped":     {rules: []string{"deny body:wipe"}, method: "POST", request: Request{Unread: true}, want: Deny},
		"and never allowed":             {rules: []string{"method:POST", "allow body:keep"}, method: "POST", request: Request{Body: "keep", Unread: true}, want: Ask},
		"a denied page":                 {rules: []string{"deny url:/do/"}, method: "GET", request: Request{Page: true}, want: Deny},
		"a fetch is no page":            {rules: []string{"deny url:/do/"}, method: "GET", want: Allow},
		"a rule about one tool":         {rules: []string{"deny tool:click url:/do/"}, method: "GET", request: Request{Page: true}, want: Allow},
		"allow is not widened":          {rules: []string{"method:GET", "allow url:/do/"}, method: "GET", request: Request{Page: true}, want: Ask},
		"a page that was asked about":   {rules: []string{"url:/do/"}, method: "GET", request: Request{Page: true, During: following, Approved: true}, want: Allow},
		"approved for another reason":   {rules: []string{"url:/do/"}, method: "GET", request: Request{Page: true, During: pressing, Approved: true}, want: Ask},
	} {
		g := mustNew(t, Config{Ask: c.mode, Rules: c.rules})
		if got, _ := g.Judge(Action{Method: c.method, URL: target, Request: c.request}); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnEscapedURLIsStoppedButNotAllowed(t *testing.T) {
	t.Parallel()
	link := Action{Tool: "navigate", URL: "https://shop.test/%64o/caf%C3%A9", Acts: true}
	for rule, want := range map[string]Effect{"deny url:/do/": Deny, "deny url:café": Deny, "allow url:/do/": Ask} {
		if got, _ := mustNew(t, Config{Ask: "actions", Rules: []string{rule}}).Judge(link); got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
}

func TestAlwaysAllowsOneMutation(t *testing.T) {
	t.Parallel()
	mutation := func(name string) Action {
		return Action{Method: "POST", URL: "https://shop.test/graphql", Request: Request{Body: "mutation { " + name + " }"}}
	}
	r := narrowestAllow(mutation("deleteDraft"))
	if !r.matches(mutation("deleteDraft")) || r.matches(mutation("deleteAccount")) {
		t.Errorf("the rule is %s", r)
	}
}

func TestOnlyWhatCanBeStoppedIsFiltered(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string][]Pattern{
		"deny name:pay":    nil,
		"allow url:/do/":   nil,
		"allow body:x":     nil,
		"deny url:/do/":    {{URL: "*", Type: "Document"}},
		"ask body:x":       {{URL: "*"}},
		"deny method:POST": {{URL: "*"}},
	} {
		if got := mustNew(t, Config{Rules: []string{rule}}).Filtered(AskNone); !slices.Equal(got, want) {
			t.Errorf("%s patterns %v", rule, got)
		}
	}
}
