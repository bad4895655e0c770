package engine

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/cortex"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// hintFrom is how sure a prediction must be to be worth the agent's tokens.
	hintFrom = 0.9
	// classifiedLines is as much of a page as Cortex looks at.
	classifiedLines = 800
)

// insight is the engine's side of Cortex.
type insight struct {
	*cortex.Cortex
	// seed makes the hashes that stand for URLs and arguments mean nothing elsewhere.
	seed maphash.Seed
}

func openInsight(e *Engine) insight {
	return insight{seed: maphash.MakeSeed(), Cortex: cortex.Open(cortex.Options{
		Dir: e.config.CortexDir, FrictionLog: e.config.FrictionLog,
		Warn: func(text string) { e.Notify("", "warning", text) },
	})}
}

// judgement is what Cortex made of a tab's page.
type judgement struct {
	mu   sync.Mutex
	page cortex.Page
	// of is the first line of the tree that was classified. Each read makes a new one.
	of *ax.Node
	// hinted is the last page that got a hint.
	hinted string
}

// classify judges the page as it was last read, and never reads it.
func (t *Tab) classify(url string) cortex.Page {
	s := t.Baseline()
	if read, _, _ := strings.Cut(s.URL, "#"); read != url || len(s.Tree) == 0 {
		return cortex.Classify("", nil)
	}
	j := &t.judgement
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.of != &s.Tree[0] {
		nodes := make([]cortex.Node, min(len(s.Tree), classifiedLines))
		for i := range nodes {
			n := &s.Tree[i]
			nodes[i] = cortex.Node{Depth: n.Depth, Role: n.Role, Name: n.Name, States: n.States}
		}
		j.page, j.of = cortex.Classify(s.Title, nodes), &s.Tree[0]
	}
	return j.page
}

// firstHint is true once for each page that the tab shows.
func (t *Tab) firstHint() bool {
	status := t.Status()
	page := fmt.Sprint(status.Document, status.URL)
	j := &t.judgement
	j.mu.Lock()
	defer j.mu.Unlock()
	first := j.hinted != page
	j.hinted = page
	return first
}

// consult shows Cortex a call that has ended, logs what it makes of it, and adds
// any hint or advice to the reply. A plan is seen through its steps.
func (c *Call) consult(after *aftermath, failure error) {
	if c.Spec == nil || c.Human || c.intent().Plan != nil {
		return
	}
	e := c.engine
	call := cortex.Call{Tool: c.Spec.Name, Acted: c.touched(), NoChange: slices.Contains(after.lines, "No change")}
	if failure != nil {
		call.Code = string(coded(failure).Code)
	}
	// Only a failed call, or a read that may repeat one, is compared with others.
	if c.Args == nil {
		call.Args = maphash.Bytes(e.insight.seed, c.Request.Args)
	} else if failure != nil || !call.Acted {
		call.Args = maphash.String(e.insight.seed, digest(c.Args))
	}
	var page cortex.Page
	t := c.Tab
	if t == nil {
		t = c.Agent.Current()
	}
	if t != nil {
		address := t.Status().URL
		url, _, _ := strings.Cut(address, "#")
		page = t.classify(url)
		call.PageType, call.Place = page.Type, maphash.String(e.insight.seed, address)
	}
	event := &recordings.Cortex{PageType: page.Type, Signals: page.Signals}
	if c.Agent.config.Run.Via != "replay" {
		found := c.Agent.watcher.Observe(call)
		event.Friction, event.Advice = found.Friction, found.Advice
		for _, p := range found.Predictions {
			event.Predictions = append(event.Predictions, recordings.Prediction(p))
		}
	}
	if t == nil && event.Friction == "" || call.Code == string(fault.Held) {
		return
	}
	c.Emit(recordings.Event{Kind: recordings.KindCortex, Cortex: event})
	if event.Friction != "" {
		after.add("Cortex (%s): %s", event.Friction, event.Advice)
		c.pauseForFriction(event.Friction)
	} else if hint := c.hint(event); hint != "" && t.firstHint() {
		after.add("%s", hint)
	}
}

func (c *Call) hint(event *recordings.Cortex) string {
	if !c.Spec.Surveys || c.Parent != nil || len(event.Predictions) == 0 || event.Predictions[0].P < hintFrom {
		return ""
	}
	var next []string
	for i, p := range event.Predictions[:min(len(event.Predictions), 3)] {
		// What other agents did may take a tool that this one has not.
		if _, err := c.Agent.FindTool(p.Tool); err == nil {
			next = append(next, fmt.Sprintf("%s (P=%.2f)", p.Tool, p.P))
		} else if i == 0 {
			return ""
		}
	}
	return fmt.Sprintf("Cortex (%s): next → %s", event.PageType, strings.Join(next, ", "))
}

func (c *Call) pauseForFriction(kind string) {
	if e := c.engine; e.config.PauseOnFriction {
		e.steering.gate.Pause(c.Agent.Name)
		e.Notify(c.Agent.Name, "warning", "Cortex paused "+c.Agent.Name+": "+kind)
	}
}
