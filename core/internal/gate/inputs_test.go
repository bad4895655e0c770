package gate_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// way is a way of sending input, on a page where that input calls act().
type way struct {
	name string
	html string
	tool string
	args string
	// first is a script that readies the page.
	first string
	// stop is what a rule stops it by, if that is not its name.
	stop string
	// harmless is true if only a rule asks about it, and not the mode risky.
	harmless bool
}

const (
	riskyNames = "name:Delete|Pay|Send"
	actScript  = `<script>function act() { fetch("/do/it", {method: "POST"}) }</script>`
	deleteIt   = `<button id=it onclick="act()">Delete</button>`
	fillsBox   = `<button onclick="act()" style="width:100%;height:100%;margin:0;display:block">Pay</button>`
	farDown    = `<div style="height:3000px"></div>`
	bulkSelect = `<select id=it aria-label=Bulk onchange="act()"><option>Choose<option>Delete selected</select>`
	clickIt    = `{"target":"#it"}`
	enterInIt  = `{"target":"#it","key":"Enter"}`
	submitIt   = `{"target":"#it","text":"hi","submit":true}`
	onEnter    = `onkeydown="if (event.key === 'Enter') act()"`
	onSubmit   = `onsubmit="act(); return false"`
)

// approval waits for the next card that asks for an approval.
func (s *scene) approval() int64 {
	s.t.Helper()
	return s.next(func(e recordings.Event) bool { return e.Hold != nil && e.Hold.Kind == recordings.HoldApproval }).Hold.ID
}

// reached checks how often the site has been asked to act.
func (s *scene) reached(want int) {
	s.t.Helper()
	count := func() int { return strings.Count(strings.Join(s.site.Received(), "\n"), " /do/it") }
	testkit.Eventually(s.t, "the input reaches the site", func() bool { return count() >= want })
	if count() != want {
		s.t.Fatalf("the site was reached %d times, want %d: %q", count(), want, s.site.Received())
	}
}

func TestInputBesideARiskyControlIsNotStopped(t *testing.T) {
	t.Parallel()
	for _, w := range []way{
		{name: "a row with a button", html: `<div id=it onclick="act()">Beta <button onclick="event.stopPropagation()">Delete</button></div>`, tool: "click", args: `{"target":"400,15"}`},
		{name: "another button of the form", html: `<form><button id=it type=button onclick="act()">Back</button><button>Pay</button></form>`, tool: "press_key", args: enterInIt},
		{name: "a list under its field", html: `<div><input id=it ` + onEnter + `><ul><li>Milk <button>Delete</button></ul></div>`, tool: "type", args: submitIt},
		{name: "a field before another's button", html: `<div><input id=it ` + onEnter + `><input><button>Send</button></div>`, tool: "type", args: submitIt},
		{name: "an option further on", html: `<select id=it onchange="act()"><option>A<option>B<option>Delete</select>`, tool: "press_key", args: `{"target":"#it","key":"ArrowDown"}`},
		{name: "a risky word in an editor", html: `<div id=it contenteditable oninput="oninput = null; act()">x</div>`, tool: "type", args: `{"target":"#it","text":"Delete"}`},
		{name: "a Continue after no question", html: `<p>We will send a code. <a href="#">Send it again?</a></p><button id=it onclick="act()">Continue</button>`, tool: "click", args: clickIt},
		{name: "a key with no focus", html: `<body ` + onEnter + `>` + deleteIt, tool: "press_key", args: `{"key":"Enter"}`},
	} {
		t.Run(w.name, func(t *testing.T) {
			s := blank(t, impatient)
			s.agent.Navigate(s.site.Page("/", actScript+w.html))
			s.do(command{Op: recordings.OpAddRule, Text: "deny role:button,option " + riskyNames})
			s.addRule("deny risk:dialog")
			s.agent.Must(w.tool, w.args)
			s.reached(1)
		})
	}
}

// blank sets a scene with no page yet.
func blank(t *testing.T, opts core.AgentOptions) *scene {
	bench := testkit.Shared(t)
	opts.Name = rand.Text() // the log also has the events of the agents before it
	s := &scene{t: t, bench: bench, agent: testkit.Connect(t, bench, opts), site: testkit.Serve(t)}
	t.Cleanup(s.openGate)
	return s
}

// openGate ends every pause and takeover, and takes away the mode and the rules.
func (s *scene) openGate() {
	_, _ = s.try(command{Op: recordings.OpHandBack}) // there may be no takeover
	s.do(command{Op: recordings.OpResume})
	s.do(command{Op: recordings.OpAsk, Text: "none"})
	for _, rule := range s.bench.Status().Rules {
		s.do(command{Op: recordings.OpRemoveRule, Text: rule})
	}
}
