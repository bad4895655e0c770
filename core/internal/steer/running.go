package steer

import (
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
)

// Activity is a call that has passed the gate, and is neither waiting nor answered.
type Activity struct {
	desk.Running
	// Tab is nil for a call that has none.
	Tab *desk.OwnedTab
	// Action is the call as it was judged.
	Action gate.Action
	// Approved is true if the human said yes to it, and Human if it is their own.
	Approved bool
	Human    bool
	// Interruption is what a takeover ends the call with. If nil, the call goes on.
	Interruption error
}

// sendsInput is true of a call whose input Chrome cannot tell from the human's.
func (a Activity) sendsInput() bool { return a.Tab != nil && a.Action.Acts }

// running are the calls that have passed the gate.
type running struct {
	mu    sync.Mutex
	calls map[int64]Activity
}

// Enter notes that a call runs, or how it has changed. A takeover that begins
// afterwards sees it.
func (s *Steering) Enter(a Activity) {
	was := s.running.put(a)
	if a.sendsInput() && !was.sendsInput() {
		s.countInput(a.Tab, 1)
	}
}

// Exit undoes Enter, if that was called.
func (s *Steering) Exit(call int64) {
	if was := s.running.remove(call); was.sendsInput() {
		s.countInput(was.Tab, -1)
	}
}

func (s *Steering) countInput(t *desk.OwnedTab, n int) {
	s.takeover.finishTyping(t)
	s.windows.countInput(t, n)
}

// put returns what the call was before. A call stays with the tab that it entered on.
func (r *running) put(a Activity) Activity {
	r.mu.Lock()
	defer r.mu.Unlock()
	was := r.calls[a.ID]
	if was.sendsInput() {
		a.Tab = was.Tab
	}
	r.calls[a.ID] = a
	return was
}

func (r *running) remove(call int64) Activity {
	r.mu.Lock()
	defer r.mu.Unlock()
	was := r.calls[call]
	delete(r.calls, call)
	return was
}

func (r *running) interrupt() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range r.calls {
		if a.Interruption != nil {
			a.Stop(a.Interruption)
		}
	}
}

// actionIn returns the action that is being carried out in a tab. Of several,
// one that was not approved counts.
func (r *running) actionIn(t *desk.OwnedTab) (action Activity, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range r.calls {
		// A popup or a scratch tab has the number of the call that opened it.
		isHere := a.Tab == t || a.ID == t.LastCall()
		if a.Action.Acts && isHere && (!found || action.Approved) {
			action = a
			found = true
		}
	}
	return action, found
}
