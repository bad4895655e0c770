package cortex

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cortex/internal/store"
)

// runWindow is how long after its navigate a run goes on.
const runWindow = time.Minute

// Call is a call that has ended.
//
// Deprecated: This is Pitwall's own wiring. A workbench runs Cortex itself.
type Call struct {
	Tool string
	// PageType is that of the page after the call.
	PageType string
	// Code is the failure's, and empty on success.
	Code string
	// Acted is true of an action, and NoChange of one that caused nothing.
	Acted, NoChange bool
	// OnlyRead is true of a script that was not seen to change anything.
	OnlyRead bool
	// Args and Place are equal for calls with the same arguments, and for calls that
	// ended on the same page. Zero is no page. Neither is stored.
	Args, Place uint64

	// Described is true when the three fields below are filled in. Otherwise they
	// follow from Tool, if it is one of the tools that Pitwall was released with.
	Described bool
	// Navigates is true of a call whose purpose is to take its tab to another page.
	// It begins a run.
	Navigates bool
	// RunsScript is true of a call that runs the agent's own script in its tab.
	RunsScript bool
	// EntersData is true of a call that types, chooses an option or uploads.
	EntersData bool
}

// described fills in what a caller that gives only the tool's name leaves out.
// New tools describe themselves, and are not added here.
func (c Call) described() Call {
	if c.Described {
		return c
	}
	c.Navigates = c.Tool == "navigate"
	c.RunsScript = c.Tool == "evaluate"
	c.EntersData = slices.Contains([]string{"type", "fill_form", "select_option", "file_upload"}, c.Tool)
	return c
}

// Insight is what Cortex makes of a call.
//
// Deprecated: This is Pitwall's own wiring. A workbench runs Cortex itself.
type Insight struct {
	// Predictions are for the next call, likeliest first.
	Predictions []Prediction
	// Friction names the trouble that the agent seems to be in, if any, and Advice
	// is a line for the agent about it.
	Friction, Advice string
}

// Watcher follows one agent. It is safe for concurrent use.
//
// Deprecated: This is Pitwall's own wiring. A workbench runs Cortex itself.
type Watcher struct {
	cortex *Cortex

	mu           sync.Mutex
	pages, tools []string
	// window ends the run. It is nil between runs.
	window   *time.Timer
	friction friction
}

// Watch begins to follow an agent.
func (c *Cortex) Watch() *Watcher { return &Watcher{cortex: c} }

// Observe learns from a call. It never waits for the store.
func (w *Watcher) Observe(call Call) Insight {
	call = call.described()
	call.PageType = cmp.Or(call.PageType, unknown)
	if !store.IsName(call.Tool) || !store.IsName(call.PageType) {
		return Insight{}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.follow(call)
	var insight Insight
	if call.Code == "" {
		insight.Predictions = w.cortex.predict(state{page: call.PageType, tool: call.Tool})
	}
	insight.Friction, insight.Advice = w.friction.see(call)
	if insight.Friction != "" {
		w.cortex.countFriction(insight.Friction)
	}
	return insight
}

func (w *Watcher) follow(call Call) {
	switch {
	case call.Code == "held": // it has not happened yet
		return
	case call.Code != "":
		w.endRun()
		return
	case call.Navigates:
		w.endRun()
		w.beginRun()
	case w.window == nil:
		return
	}
	w.pages = append(w.pages, call.PageType)
	w.tools = append(w.tools, call.Tool)
	if len(w.tools) == store.MaxCalls {
		w.endRun()
	}
}

func (w *Watcher) beginRun() {
	var window *time.Timer
	window = time.AfterFunc(runWindow, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.window == window {
			w.endRun()
		}
	})
	w.window = window
	w.cortex.refresh()
}

func (w *Watcher) endRun() {
	if w.window == nil {
		return
	}
	w.window.Stop()
	if len(w.tools) >= store.MinCalls {
		w.cortex.learn(store.NewEntry(w.pages, w.tools))
	}
	w.window = nil
	w.pages = nil
	w.tools = nil
}

// Close ends the agent's run and keeps it.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.endRun()
}
