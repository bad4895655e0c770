package monitor

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestOperationsAreNamed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ url, body, want string }{
		{url: "/gql", body: `{"query":"fragment F on C { id } query GetCustomer($id: ID) { c }"}`, want: "GetCustomer"},
		{url: "/gql", body: `{"query":"query A { a } query B { b }","operationName":"B"}`, want: "B"},
		{url: "/gql", body: `{"query":"mutation($a: Int) { done: addLine(a: $a) }","operationName":null}`, want: "addLine"},
		{url: "/gql", body: `[{"operationName":"A"},{"query":"{ viewer { id } }"}]`, want: "A,viewer"},
		{url: "/gql", body: `query Bare { a }`, want: "Bare"},
		{url: "/gql?operationName=Persisted&variables=%7B%7D", want: "Persisted"},
		{url: "/rpc", body: `{"jsonrpc":"2.0","method":"eth_call","id":1}`, want: "eth_call"},
		{url: "/search", body: `{"query":"wet tyres","method":"exact"}`},
		{url: "/search?query=tyres"},
		{url: "/search", body: `{"query":{"match":"all"}}`},
		{url: "/form", body: `{"name": broken`},
	} {
		got, isAPI := operationOf(c.url, []byte(c.body))
		if got != c.want || isAPI != (c.want != "") {
			t.Errorf("%s %s is %q, %t; want %q", c.url, c.body, got, isAPI, c.want)
		}
	}
}

func TestAPIErrorsAreRead(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`{"data":null,"errors":[{"message":"not\nfound"},{"message":"b"}]}`: "not found (and 1 more)",
		`[{"result":1},{"error":{"code":-32601,"message":"No method"}}]`:    "No method",
		`{"errors":["plain"]}`:          "plain",
		`{"error":{"code":7}}`:          `{"code":7}`,
		`{"errors":[],"error":null}`:    "",
		`{"data":{"errors":["field"]}}`: "",
		`"error`:                        "",
	} {
		if got := apiErrorIn([]byte(body)); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

func TestAGoodStatusWithErrorsIsAFailure(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.answer("/rpc", 200, `{"jsonrpc":"2.0","error":{"message":"no funds"}}`)
	const send = `fetch('/rpc', {method: 'POST', body: '{"jsonrpc":"2.0","method":"pay"}'})`
	r.wantLines(r.run(`await (await `+send+`).json()`), `POST /rpc pay 200 with errors: "no funds"`)
	r.wantLines(r.run(`await `+send), `POST /rpc pay 200 with errors: "no funds"`)
	r.wantLines(r.run(`await (await fetch('/rpc')).json()`))
}

func TestAnAnsweredRequestIsNotPendingThoughItsBodyIsUnread(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.site.HandleFunc("/proxied", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "{}")
		w.(http.Flusher).Flush() // so that it has no length
	})
	action := r.Mark()
	r.eval(`await fetch('/proxied', {method: 'POST'})`)
	if _, err := r.WaitRequest(r.ctx, Filter{Since: action}, "response"); err != nil {
		t.Fatal(err)
	}
	r.wantLines(r.report(action))
}

func TestLoggedObjectsAreReadThreeLevelsDeep(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`const cart = {user: {address: {city: 'Oslo', deeper: {a: 1}}, password: 'open sesame'}, tags: new Set(['wet']),
			get total() { console.error('a getter ran') }};
		cart.self = {cart};
		console.log('cart', cart, 7);
		console.log({flat: 1});
		console.log({rows: Array(1e5).fill('x'.repeat(1000))});
		reportError({order: {lines: [{sku: 'a'}]}})`)
	messages, _ := r.Messages(Filter{})
	if len(messages) != 4 {
		t.Fatalf("%+v", messages)
	}
	const want = `cart {"user":{"address":{"city":"Oslo","deeper":"{…}"},"password":"[redacted]"},"tags":["wet"],"total":"(getter)","self":`
	if !strings.HasPrefix(messages[0].Text, want) || !strings.HasSuffix(messages[0].Text, "} 7") {
		t.Errorf("got %s", messages[0].Text)
	}
	if messages[1].Text != "{flat: 1}" || !strings.HasSuffix(messages[2].Text, `"…"]}`) || len(messages[2].Text) > 5000 {
		t.Errorf("got %s and %d bytes", messages[1].Text, len(messages[2].Text))
	}
	if !strings.HasSuffix(messages[3].Text, `{"order":{"lines":[{"sku":"a"}]}}`) {
		t.Errorf("what was thrown: %s", messages[3].Text)
	}
}
