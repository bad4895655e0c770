package page_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestAScriptThatThrowsASyntaxErrorRunsOnce(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=go>Go</button><script>
		const pay = () => { localStorage.paid++; return new Response("not JSON") }
		const stackless = () => Object.assign(new SyntaxError("mine"), { stack: "SyntaxError: mine" })</script>`)
	here := agent.Eval("location.href")
	for _, script := range []string{
		`await Promise.resolve(pay()).then(r => { return r.json() })`,
		`const r = pay(); return await r.json()`,
		`await pay().json()`,
		`{ paid: await pay().json() }`,
		`async function () { return pay().json() }`,
		`pay(); throw stackless() // return`,
	} {
		calls := []struct {
			tool string
			args testkit.Args
		}{
			{tool: "evaluate", args: testkit.Args{"expression": script}},
			{tool: "evaluate", args: testkit.Args{"expression": script, "target": "#go"}},
			{tool: "navigate", args: testkit.Args{"url": "javascript:" + script}},
			{tool: "batch_evaluate", args: testkit.Args{"expression": script, "urls": []any{here}}},
		}
		for _, c := range calls {
			agent.Eval("localStorage.paid = 0")
			reply, err := agent.Call(c.tool, c.args)
			if said := fmt.Sprint(reply.Text, err); !syntaxError.MatchString(said) {
				t.Errorf("%s %v did not report the script's error: %s", c.tool, c.args, said)
			}
			if paid := agent.Eval("localStorage.paid"); paid != "1" {
				t.Errorf("%s %v ran %v times", c.tool, c.args, paid)
			}
		}
	}
}

var syntaxError = regexp.MustCompile(`SyntaxError: .*(JSON|mine)`)

func TestEachFormOfScriptGivesItsValue(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<meta http-equiv=Content-Security-Policy content="script-src 'none'"><button id=go>Go</button>`)
	for _, script := range []string{
		`7`,
		`const n = await 7; n`,
		`const n = await 7; return n`,
		`const n = [7].map(x => { return x }); await n[0] // return`,
		`function seven() { return 7 }; seven()`,
		`function () { return 7 }`,
		`{ let n = 7; n }`,
		`if (true) return 7; 8`,
	} {
		agent.Expect(script, 7)
	}
	for _, script := range []string{`el.id;`, `const id = el.id; return id`, `x => x.id`} {
		agent.Must("evaluate", testkit.Args{"expression": script, "target": "#go"}).Has(`"go"`)
	}
	for _, script := range []string{`ran = 1; return (`, `ran = 1; if (ran) { return`, "ran = 1; `return", `ran = 1; /* return`} {
		agent.Fails("script_error", "evaluate", testkit.Args{"expression": script}).Has("SyntaxError")
	}
	agent.Expect("typeof ran", "undefined")
}
