package endpoint

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

// attempt is one run of a wrapped call by its server. Its methods may be called on
// nil, which is the attempt of a command that came outside any call.
type attempt struct {
	// ctx ends if the call is given up.
	ctx       context.Context
	call      *engine.Call
	arguments *arguments
	// answered is closed when the server has replied. Input that still waits is then discarded.
	answered chan struct{}
	// touched is true once anything has been let through that must not happen twice.
	touched atomic.Bool

	mu sync.Mutex
	// refusal is the reply of the first step that did not run. It holds for all input
	// after it, since servers try again and then try other ways.
	refusal  engine.Reply
	done     []string
	approved bool
}

func (a *attempt) refuse(step engine.Reply) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refusal.Code == "" {
		a.refusal = step
	}
}

// refused is why no more input may go, or nil.
func (a *attempt) refused() error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.refusal.Failure()
}

// touch comes before the command is sent, since a step that fails may still have acted.
func (a *attempt) touch() {
	if a != nil {
		a.touched.Store(true)
	}
}

// ran notes a step that has reached the page.
func (a *attempt) ran(text string) {
	if a == nil || text == "" {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.done = append(a.done, text)
}

func (a *attempt) noteApproval(step *engine.Call) {
	if a == nil || !step.Approved() {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.approved = true
}

// outcome is what has come of the steps so far.
func (a *attempt) outcome() (refusal engine.Reply, done []string, approved bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.refusal, a.done, a.approved
}
