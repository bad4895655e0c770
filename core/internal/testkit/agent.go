package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

// Args are a call's arguments. Wherever they are taken, so is a string of JSON
// or nil.
type Args = map[string]any

// Agent is an agent that fails its test when a call goes wrong.
type Agent struct {
	*core.Agent
	t     testing.TB
	waits timeouts.Set
}

// Impatient returns the same agent with short timeouts, for calls that wait for
// what never comes, such as a missing element or the end of a cover. Use it for
// no call that should succeed, which a busy machine would fail.
func (a *Agent) Impatient() *Agent {
	waits := ShortTimeouts()
	waits.Picture = a.waits.Picture
	return &Agent{Agent: a.Agent, t: a.t, waits: waits}
}

// Pictured returns the same agent, whose calls get pictures as they do outside
// tests.
func (a *Agent) Pictured() *Agent {
	waits := a.waits
	waits.Picture = timeouts.Default().Picture
	return &Agent{Agent: a.Agent, t: a.t, waits: waits}
}

// Timeouts are those of a test's calls. These get no pictures, which take much of
// a test's time and which few tests look at. And a page that shares two cores with
// other tests may well keep silent for as long as a hung one does outside them.
func Timeouts() timeouts.Set {
	waits := timeouts.Default()
	waits.Picture = 0
	waits.Hung = 15 * time.Second
	return waits
}

// ShortTimeouts are those of an impatient agent. They leave Hung as it is, or a
// busy machine could turn the expected failure into page_hung.
func ShortTimeouts() timeouts.Set {
	waits := Timeouts()
	waits.Appear = 300 * time.Millisecond
	waits.Ready = 200 * time.Millisecond
	waits.ReplayElement = time.Second
	return waits
}

// ExpectingHang returns the same agent, quick to call a page hung. It is for a
// call that starts an endless loop.
func (a *Agent) ExpectingHang() *Agent {
	waits := a.waits
	waits.Hung = time.Second
	return &Agent{Agent: a.Agent, t: a.t, waits: waits}
}

// NewAgent connects a fresh agent to the test's shared workbench.
func NewAgent(t testing.TB) *Agent {
	t.Helper()
	return Connect(t, Shared(t), core.AgentOptions{})
}

// Connect adds an agent to w. It leaves, with its tabs, when the test ends.
func Connect(t testing.TB, w *core.Workbench, opts core.AgentOptions) *Agent {
	t.Helper()
	if opts.Name == "" {
		opts.Name = "test"
	}
	opts.CloseTabs = true
	// Tests ask for it only to keep their cookies apart, and the extension has none.
	opts.Isolated = opts.Isolated && browserKind(t) != cdp.Extension
	agent, err := w.Agent(opts)
	if err != nil {
		t.Fatalf("connecting an agent: %v", err)
	}
	t.Cleanup(func() { _ = agent.Close() }) // the test may have closed it or its workbench
	return &Agent{Agent: agent, t: t, waits: Timeouts()}
}

// Visit serves html and returns a fresh agent that has it open.
func Visit(t testing.TB, html string) *Agent {
	t.Helper()
	url := Serve(t).Page("/", html)
	agent := NewAgent(t)
	agent.Navigate(url)
	return agent
}

// Call runs a tool and leaves the verdict to the test.
func (a *Agent) Call(tool string, args any) (Reply, error) {
	return a.Begin(tool, args)()
}

// Begin queues a call and returns the function that waits for it.
func (a *Agent) Begin(tool string, args any) (wait func() (Reply, error)) {
	if text, ok := args.(string); ok {
		args = json.RawMessage(text)
	}
	ctx, cancel := context.WithTimeout(timeouts.With(a.t.Context(), a.waits), Patience)
	finish := a.Start(ctx, tool, args, nil)
	return func() (Reply, error) {
		defer cancel()
		result, err := finish()
		return Reply{Result: result, t: a.t}, err
	}
}

// Must runs a tool that has to succeed.
func (a *Agent) Must(tool string, args any) Reply {
	a.t.Helper()
	reply, err := a.Call(tool, args)
	if err != nil {
		a.t.Fatalf("%s %v failed:\n%v", tool, args, err)
	}
	return reply
}

// Fails runs a tool that has to fail with that code.
func (a *Agent) Fails(code, tool string, args any) Reply {
	a.t.Helper()
	reply, err := a.Call(tool, args)
	if failure, ok := errors.AsType[*core.Error](err); !ok || failure.Code != code {
		a.t.Fatalf("%s %v: want %s, got error %v and reply:\n%s", tool, args, code, err, reply.Text)
	}
	return reply
}

// Navigate opens url in the agent's tab.
func (a *Agent) Navigate(url string) Reply {
	a.t.Helper()
	return a.Must("navigate", Args{"url": url})
}

// Click clicks a target.
func (a *Agent) Click(target string) Reply {
	a.t.Helper()
	return a.Must("click", Args{"target": target})
}

// View returns the page's controls, with the largest budget.
func (a *Agent) View() Reply {
	a.t.Helper()
	return a.Must("view_page", Args{"max_chars": 40_000})
}

// Eval returns the value of a JavaScript expression, as encoding/json reads it.
func (a *Agent) Eval(expression string) any {
	a.t.Helper()
	reply := a.Must("evaluate", Args{"expression": expression})
	var value any
	if reply.Data != nil {
		reply.Decode(&value)
	}
	return value
}

// Expect checks that a JavaScript expression has the same JSON as want.
func (a *Agent) Expect(expression string, want any) {
	a.t.Helper()
	var plain any
	encoded, err := json.Marshal(want)
	if err = errors.Join(err, json.Unmarshal(encoded, &plain)); err != nil {
		a.t.Fatalf("%v is not JSON: %v", want, err)
	}
	if diff := cmp.Diff(plain, a.Eval(expression)); diff != "" {
		a.t.Errorf("%s (-want +got):\n%s", expression, diff)
	}
}

// Ref views the page and returns the ref of the only element with that role and
// name. An empty role is any role.
func (a *Agent) Ref(role, name string) string {
	a.t.Helper()
	view := a.View()
	refs := view.Refs(role, name)
	if len(refs) != 1 {
		a.t.Fatalf("want one %s %q, found %d in:\n%s", role, name, len(refs), view.Text)
	}
	return refs[0]
}

// Reply is a tool's reply, with checks that can be chained.
type Reply struct {
	core.Result
	t testing.TB
}

// Has checks that the reply holds every one of texts.
func (r Reply) Has(texts ...string) Reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Text, text) {
			r.t.Errorf("want %q in the reply:\n%s", text, r.Text)
		}
	}
	return r
}

// Lacks checks that the reply holds none of texts.
func (r Reply) Lacks(texts ...string) Reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Text, text) {
			r.t.Errorf("want no %q in the reply:\n%s", text, r.Text)
		}
	}
	return r
}

// Match returns the first match of a regular expression and its groups.
func (r Reply) Match(pattern string) []string {
	r.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.Text)
	if match == nil {
		r.t.Fatalf("want a match of %s in the reply:\n%s", pattern, r.Text)
	}
	return match
}

// Decode reads the reply's data into v.
func (r Reply) Decode(v any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Data, v); err != nil {
		r.t.Fatalf("reading the data %q of a reply: %v\n%s", r.Data, err, r.Text)
	}
}

var refLine = regexp.MustCompile(`\[(e\d+)\] (\S+)(?: ("(?:[^"\\\n]|\\.)*"))?`)

// Refs returns, in order, the refs in the reply that have that role and name.
// An empty role is any role.
func (r Reply) Refs(role, name string) []string {
	var refs []string
	for _, m := range refLine.FindAllStringSubmatch(r.Text, -1) {
		got, _ := strconv.Unquote(m[3]) // no quotes, no name
		if got == name && (role == "" || role == m[2]) {
			refs = append(refs, m[1])
		}
	}
	return refs
}
