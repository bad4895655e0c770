// Package advice shows Cortex the calls of an agent and the pages that they end
// on, and returns what Cortex makes of them.
package advice

import (
	"fmt"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/cortex"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// hintFrom is how sure a prediction must be to be worth the agent's tokens.
	hintFrom = 0.9
	// classifiedLines is as much of a page as Cortex looks at.
	classifiedLines = 800
	mostHinted      = 3
)

// Adviser follows one agent.
type Adviser struct {
	watcher *cortex.Watcher
	// learns is false for a replay, whose calls say nothing of what agents do.
	learns bool
	// seed makes the hashes that stand for URLs and arguments mean nothing elsewhere.
	seed maphash.Seed
}

// New starts to follow an agent.
func New(c *cortex.Cortex, learns bool) *Adviser {
	return &Adviser{watcher: c.Watch(), learns: learns, seed: maphash.MakeSeed()}
}

// Close ends the agent's run.
func (a *Adviser) Close() { a.watcher.Close() }

// Consult shows Cortex a call that has ended. args is equal for calls with the
// same arguments, or empty where they need not be compared. tab may be nil.
func (a *Adviser) Consult(call cortex.Call, args string, tab *desk.OwnedTab) recordings.Cortex {
	if args != "" {
		call.Args = maphash.String(a.seed, args)
	}
	var page cortex.Page
	if tab != nil {
		url := tab.Status().URL
		page = classify(tab, url)
		call.PageType = page.Type
		call.Place = maphash.String(a.seed, url)
	}
	view := recordings.Cortex{PageType: page.Type, Signals: page.Signals}
	if !a.learns {
		return view
	}
	found := a.watcher.Observe(call)
	view.Friction = found.Friction
	view.Advice = found.Advice
	for _, p := range found.Predictions {
		view.Predictions = append(view.Predictions, recordings.Prediction(p))
	}
	return view
}

// pageMemory is what Cortex has made of a tab's page.
type pageMemory struct {
	mu   sync.Mutex
	page cortex.Page
	// classified is the first line of the tree that page is of. Each read makes a new one.
	classified *ax.Node
	// hinted is the last page that got a hint.
	hinted string
}

// classify judges the page as it was last read, and never reads it.
func classify(tab *desk.OwnedTab, url string) cortex.Page {
	snapshot := tab.Baseline()
	if withoutFragment(snapshot.URL) != withoutFragment(url) || len(snapshot.Tree) == 0 {
		return cortex.Classify("", nil)
	}
	memory := desk.StateOf[pageMemory](tab)
	memory.mu.Lock()
	defer memory.mu.Unlock()
	if memory.classified == &snapshot.Tree[0] {
		return memory.page
	}
	nodes := make([]cortex.Node, min(len(snapshot.Tree), classifiedLines))
	for i := range nodes {
		n := &snapshot.Tree[i]
		nodes[i] = cortex.Node{Depth: n.Depth, Role: n.Role, Name: n.Name, States: n.States}
	}
	memory.page = cortex.Classify(snapshot.Title, nodes)
	memory.classified = &snapshot.Tree[0]
	return memory.page
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}

// Hint returns the tools that are likely to come next, once for each page and
// only where Cortex is sure. What other agents did may take a tool that this one
// has not, which hasTool tells.
func Hint(view recordings.Cortex, tab *desk.OwnedTab, hasTool func(name string) bool) (reply.Hint, bool) {
	predictions := view.Predictions
	if len(predictions) == 0 || predictions[0].P < hintFrom || !hasTool(predictions[0].Tool) {
		return reply.Hint{}, false
	}
	hint := reply.Hint{PageType: view.PageType}
	for _, p := range predictions[:min(len(predictions), mostHinted)] {
		if hasTool(p.Tool) {
			hint.Next = append(hint.Next, p)
		}
	}
	return hint, isFirstHint(tab)
}

func isFirstHint(tab *desk.OwnedTab) bool {
	status := tab.Status()
	page := fmt.Sprint(status.Document, status.URL)
	memory := desk.StateOf[pageMemory](tab)
	memory.mu.Lock()
	defer memory.mu.Unlock()
	first := memory.hinted != page
	memory.hinted = page
	return first
}
