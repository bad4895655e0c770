package desk

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// OwnedTab is a tab in use, with its owner and its queue of calls.
type OwnedTab struct {
	*page.Tab
	Queue Queue

	desk     *Desk
	lastCall atomic.Int64
	// states holds what other packages keep about the tab, by its type.
	states sync.Map

	// These are guarded by desk.mu.
	owner  *Seat
	leftBy string
	// offeredTo may take the tab from the human, who is lentBy once it has.
	offeredTo, lentBy *Seat
}

// StateOf returns the tab's own T, which starts as the zero value and goes with
// the tab. It lets a package keep what it knows of a tab in a private type.
func StateOf[T any](t *OwnedTab) *T {
	key := reflect.TypeFor[T]()
	state, ok := t.states.Load(key)
	if !ok {
		state, _ = t.states.LoadOrStore(key, new(T))
	}
	return state.(*T)
}

// Owner is the agent that has the tab, or nil.
func (t *OwnedTab) Owner() *Seat {
	t.desk.mu.Lock()
	defer t.desk.mu.Unlock()
	return t.owner
}

// LastCall is the call that the page's events are logged under.
func (t *OwnedTab) LastCall() int64 { return t.lastCall.Load() }

// SetLastCall is for a call that takes its turn on the tab.
func (t *OwnedTab) SetLastCall(id int64) { t.lastCall.Store(id) }

// Acting returns the call whose action is under way in the tab, or zero.
func (t *OwnedTab) Acting() int64 {
	if !t.desk.hooks.IsActing(t) {
		return 0
	}
	return t.LastCall()
}

// Emit logs something that the tab's page did, unless nobody has the tab.
func (t *OwnedTab) Emit(event recordings.Event) {
	owner := t.Owner()
	if owner == nil {
		return
	}
	event.Agent = owner.Name
	event.Tab = t.ID
	event.Call = t.LastCall()
	t.desk.log.Append(event)
}

// PutBody stores a body of one of the tab's requests.
func (t *OwnedTab) PutBody(of *recordings.Request, data []byte) (id recordings.BlobID, lasts bool) {
	if owner := t.Owner(); owner != nil {
		return t.desk.log.PutBody(owner.Name, of, data)
	}
	return "", false
}

// fitToOwner gives a tab in use its owner's settings. It does not wait.
func (t *OwnedTab) fitToOwner() {
	var settings Settings
	t.desk.mu.Lock()
	if t.owner != nil {
		t.owner.hadTabs[t.ID] = true
		settings = t.owner.settings
	}
	t.desk.mu.Unlock()
	t.Emulate(settings.Emulation)
	t.SetUp(settings.Setup)
	t.Monitor.NewRecording()
	t.desk.hooks.Taken(t)
}

// unplug takes a tab off the network if its agent answers its requests.
func (t *OwnedTab) unplug() {
	if owner := t.Owner(); owner != nil && owner.Options.Network != nil {
		t.Monitor.Unplug(owner.Options.Network)
	}
}
