//go:build unix && (race || full)

package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/pitwall-dev/pitwall/cmd/internal/e2e"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

type args = e2e.Args

// agent works in rounds. Each types a token of its own and tries to send it.
type agent struct {
	*run
	number int
	random *rand.Rand
	client *e2e.Agent

	rounds int
	token  string
	size   string
	// faultsSeen is the count of faults when its page was last known to be good.
	faultsSeen int64
	// replies are those that a workbench made, and claims what they mean for the site.
	replies []string
	claims  map[string]claim
}

// claim is what the site may hold under a token: what, once, or else nothing.
type claim struct {
	what    string
	certain bool
	// failure is the reply of a call that failed. If the recording says that the call
	// sent no input, the site may hold nothing.
	failure string
}

// allows reports whether the site may have received this under the token.
func (c claim) allows(received []string) bool {
	if len(received) == 0 {
		return !c.certain
	}
	return len(received) == 1 && received[0] == c.what
}

type reply struct{ code, text string }

// noReply stands for the code of a call that was cancelled or lost its connection.
const noReply = "no reply"

func (a *agent) connect() {
	if a.client != nil {
		a.client.Leaves()
	}
	if a.number == 0 {
		a.client = a.home.HTTPAgent("web")
	} else {
		a.client = a.home.Agent()
	}
}

func (a *agent) callWithin(limit time.Duration, tool string, arguments args) reply {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	a.calls.Add(1)
	result, err := a.client.Client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	if err != nil {
		return reply{noReply, err.Error()}
	}
	r := reply{text: result.Content[0].(mcp.TextContent).Text}
	if result.IsError {
		r.code, _, _ = strings.Cut(r.text, ":")
	}
	if r.text != relay.Lost().Text { // no workbench made that one
		a.replies = append(a.replies, r.text)
	}
	return r
}

func (a *agent) call(tool string, arguments args) reply {
	return a.callWithin(2*e2e.Patience, tool, arguments)
}

func (a *agent) disturbed() bool { return a.faults.Load() != a.faultsSeen }

// expect makes a call and reports whether it ended with that code. Nothing but a
// fault excuses another failure, and nothing excuses a success or other words.
func (a *agent) expect(code, tool string, arguments args, texts ...string) (reply, bool) {
	r := a.call(tool, arguments)
	if r.code != code && (r.code == "" || !a.disturbed()) {
		a.t.Errorf("%s: %s %v should have ended with %q:\n%s", a.token, tool, arguments, code, r.text)
	}
	for _, text := range texts {
		if r.code == code && !strings.Contains(r.text, text) {
			a.t.Errorf("%s: %s %v did not say %q:\n%s", a.token, tool, arguments, text, r.text)
		}
	}
	return r, r.code == code
}

func (a *agent) does(tool string, arguments args, texts ...string) bool {
	_, ok := a.expect("", tool, arguments, texts...)
	return ok
}

// recover loads the page. Each fault may cost one call that reports it, and one
// that was under way.
func (a *agent) recover() {
	for tries := 0; tries < 3; tries++ {
		if a.disturbed() {
			tries = 0
			a.faultsSeen = a.faults.Load()
		}
		r := a.call("navigate", args{"url": a.site.URL + "/page"})
		a.size = "S"
		if r.code == "" {
			return
		}
		if r.code == noReply {
			a.connect()
		}
		a.t.Logf("agent %d recovers from %.100q", a.number, r.text)
	}
	a.t.Errorf("agent %d cannot load its page again", a.number)
}

// sends makes a call that should send the token by that button. A success has to
// be followed by the request, unless a fault comes between.
func (a *agent) sends(button, tool string, arguments args, texts ...string) bool {
	what := button + "-" + a.size
	a.claims[a.token] = claim{what: what}
	r, ok := a.expect("", tool, arguments, texts...)
	if !ok {
		if tool != "run_plan" { // a plan sends nothing itself, but its steps do
			a.claims[a.token] = claim{what: what, failure: r.text}
		}
		return false
	}
	for start := time.Now(); len(a.site.received(a.token)) == 0 && !a.disturbed() && time.Since(start) < e2e.Patience; {
		time.Sleep(time.Millisecond)
	}
	a.claims[a.token] = claim{what: what, certain: !a.disturbed() || strings.Contains(r.text, "Stored "+a.token)}
	return true
}

func (a *agent) work() {
	a.connect()
	a.recover()
	for a.calls.Load() < a.total && !a.t.Failed() && !a.outOfTime() {
		a.rounds++
		a.token = fmt.Sprintf("a%dr%dx", a.number, a.rounds)
		a.claims[a.token] = claim{}
		if a.number == 1 && a.rounds%250 == 100 {
			a.hang()
		}
		if !a.enter() || !a.look() || !a.act() || !a.look() || !a.look() {
			a.recover()
		}
	}
}

// outOfTime leaves a run that is too slow the time to say what it found.
func (r *run) outOfTime() bool {
	deadline, ok := r.t.Deadline()
	return ok && time.Until(deadline) < time.Minute
}

// hang puts the page in an endless loop. Other agents' tabs may share its process.
func (a *agent) hang() {
	a.faults.Add(1)
	a.count("endless loop")
	if r := a.call("evaluate", args{"expression": "for (;;);"}); r.code == "" {
		a.t.Errorf("an endless loop succeeded:\n%s", r.text)
	}
	a.recover()
	a.faults.Add(1)
}

func (a *agent) enter() bool {
	switch size := []string{"S", "M", "L"}[a.random.IntN(3)]; a.random.IntN(4) {
	case 0:
		a.size = size
		return a.does("fill_form", args{"fields": []args{{"target": "#note", "value": a.token}, {"target": "#size", "value": size}}})
	case 1:
		a.size = size
		if !a.does("select_option", args{"target": `combobox "Size"`, "values": []string{size}}) {
			return false
		}
	}
	return a.does("type", args{"target": `textbox "Note"`, "text": a.token})
}

func button(name string) args { return args{"target": fmt.Sprintf("button %q", name)} }

func (a *agent) act() bool {
	refused := func(code, name string) bool {
		_, ok := a.expect(code, "click", button(name))
		return ok
	}
	until := func(name, word string) args {
		arguments := button(name)
		arguments["until"] = word + " " + a.token
		return arguments
	}
	n := a.random.IntN(100)
	switch {
	case n < 20:
		return a.sends("send", "click", button("Save"))
	case n < 45:
		row := []string{"Alpha", "Beta", "Gamma", "Delta"}[n%4]
		return a.sends(row, "click", args{"target": fmt.Sprintf(`button "Choose" in listitem "%s"`, row)}, row)
	case n < 55:
		return a.sends("send", "press_key", args{"key": "Enter", "target": "#note"})
	case n < 62:
		return a.sends("send", "run_plan", args{"steps": []args{
			{"tool": "hover", "args": button("Save")}, {"tool": "click", "args": until("Save", "Stored")},
		}})
	case n < 68:
		return a.does("click", button("Ask"), "Sure?") && a.sends("sure", "handle_dialog", args{"action": "accept"})
	case n < 72:
		return a.does("click", button("Ask"), "Sure?") && a.does("handle_dialog", args{"action": "dismiss"})
	case n < 78:
		return a.sends("fail", "click", until("Fail", "Refused"), " 500")
	case n < 82:
		return a.sends("drop", "click", until("Drop", "Dropped"), "ERR_")
	case n < 86:
		return refused("ambiguous", "Twin")
	case n < 90:
		return refused("denied", "Forbidden")
	case n < 93:
		return refused([]string{"disabled", "covered", "not_found"}[n%3], []string{"Off", "Under", "Nowhere"}[n%3])
	case n < 97:
		a.claims[a.token] = claim{what: "send-" + a.size}
		a.callWithin(time.Duration(a.random.IntN(30))*time.Millisecond, "click", button("Save"))
		a.count("cancelled call")
	case n < 99:
		if a.does("switch_tab", args{"action": "close"}) {
			a.count("closed tab")
		}
	case a.client.Relay != nil:
		a.claims[a.token] = claim{what: "send-" + a.size}
		process := a.client.Relay
		killed := make(chan error)
		time.AfterFunc(time.Duration(a.random.IntN(30))*time.Millisecond, func() { killed <- process.Kill() })
		a.callWithin(time.Second, "click", button("Save"))
		<-killed
		a.connect()
		a.count("killed relay")
	}
	return false
}

func (a *agent) look() bool {
	n := a.random.IntN(60)
	switch {
	case n < 20:
		return a.does("view_page", nil, `value="`+a.token+`"`)
	case n < 25:
		return a.does("view_page", args{"query": "Note"}, `value="`+a.token+`"`)
	case n < 35:
		return a.does("wait_for", args{"target": `button "Save"`, "assert": true})
	case n < 41:
		return a.does("evaluate", args{"expression": "note.value + size.value"}, a.token+a.size)
	case n < 47:
		return a.does("network_monitor", nil)
	case n < 53:
		return a.does("console_logs", nil)
	case n < 54:
		return a.does("capture_image", nil)
	case n < 56 && (a.calls.Load() < a.total/3 || a.rounds%8 == 0): // early ones fill the buffers
		return a.flood()
	}
	return a.does("tab_status", nil)
}

// flood writes about half a megabyte to the console.
func (a *agent) flood() bool {
	a.count("console flood")
	return a.does("evaluate", args{"expression": `for (let i = 0; i < 400; i++) console.log(String(i).padEnd(1500, "."))`})
}
