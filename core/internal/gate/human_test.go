package gate_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type command = recordings.Command

const orders = `<title>Orders</title><h1>Orders</h1>
<table><tr><td>Alpha</td><td><button id=a>Delete</button></td></tr>
<tr><td id=name>Beta</td><td><button id=b>Delete</button></td></tr></table>
<button id=save onclick="fetch('/save', {method: 'POST'})">Save</button>
<form action=/done><label>Amount <input id=amount name=amount></label><button>Pay now</button></form>
<script>for (const b of document.querySelectorAll('td button'))
  b.onclick = () => fetch('/orders/' + b.id, {method: 'DELETE'}).catch(() => {})</script>`

// scene is an agent on the orders page, with a human at the controls.
type scene struct {
	t     *testing.T
	bench *core.Workbench
	agent *testkit.Agent
	site  *testkit.Site
	seen  uint64
}

// shared sets a scene on the shared workbench, and leaves its gate open again.
func shared(t *testing.T, opts core.AgentOptions) *scene {
	s := stage(t, testkit.Shared(t), opts)
	t.Cleanup(s.openGate)
	return s
}

func stage(t *testing.T, bench *core.Workbench, opts core.AgentOptions) *scene {
	opts.Name = t.Name()[strings.LastIndex(t.Name(), "Test")+len("Test"):]
	opts.Name = opts.Name[:min(len(opts.Name), 30)]
	s := &scene{t: t, bench: bench, agent: testkit.Connect(t, bench, opts), site: testkit.Serve(t)}
	s.site.Page("/done", "<h1>Done</h1>")
	start := s.site.Page("/orders", orders)
	s.agent.Navigate(start)
	// An earlier test may have left events of an agent with this name.
	s.next(func(e recordings.Event) bool {
		return e.Target != nil && strings.Contains(string(e.Target.Args), start)
	})
	return s
}

func asking(t *testing.T, mode string, opts core.AgentOptions) *scene {
	s := shared(t, opts)
	s.do(command{Op: recordings.OpAsk, Text: mode})
	return s
}

func (s *scene) try(c command) (string, error) {
	return s.bench.Control().Do(context.Background(), c)
}

func (s *scene) do(c command) string {
	s.t.Helper()
	line, err := s.try(c)
	if err != nil {
		s.t.Fatalf("%s: %v", c.Op, err)
	}
	return line
}

// own makes a call as the human.
func (s *scene) own(tool, args string) {
	s.t.Helper()
	s.do(command{Op: recordings.OpCall, Agent: s.agent.Name(), Tool: tool, Args: []byte(args)})
}

// next reads on to the agent's next event that fits.
func (s *scene) next(fits func(recordings.Event) bool) recordings.Event {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), testkit.Patience)
	defer cancel()
	for {
		events, err := s.bench.Control().Events(ctx, s.seen)
		if err != nil {
			s.t.Fatalf("the event never came: %v", err)
		}
		for _, e := range events {
			if s.seen = e.Seq; e.Agent == s.agent.Name() && fits(e) {
				return e
			}
		}
	}
}

// card waits for the next hold, which has to mention texts, and returns its ID.
func (s *scene) card(texts ...string) int64 {
	s.t.Helper()
	h := s.next(func(e recordings.Event) bool { return e.Hold != nil }).Hold
	for _, text := range texts {
		if !strings.Contains(h.What+" "+h.Reason+" "+h.URL, text) {
			s.t.Errorf("the card lacks %q: %+v", text, h)
		}
	}
	return h.ID
}

// begins starts a call, and returns a function that checks its code.
func (s *scene) begins(tool string, args any) func(code string) testkit.Reply {
	wait := s.agent.Begin(tool, args)
	return func(code string) testkit.Reply {
		s.t.Helper()
		reply, err := wait()
		if (err != nil) != (code != "") || !strings.HasPrefix(reply.Text, code) {
			s.t.Fatalf("%s: want code %q, got %v\n%s", tool, code, err, reply.Text)
		}
		return reply
	}
}

// changed checks which requests, other than for pages, the site has had.
func (s *scene) changed(want ...string) {
	s.t.Helper()
	var got []string
	testkit.Eventually(s.t, "the site gets "+strings.Join(want, ", "), func() bool {
		got = slices.DeleteFunc(s.site.Received(), func(r string) bool {
			return strings.HasPrefix(r, "GET ") && !strings.HasPrefix(r, "GET /done")
		})
		return len(got) >= len(want)
	})
	if !slices.Equal(got, want) {
		s.t.Errorf("the site got %q, want %q", got, want)
	}
}
