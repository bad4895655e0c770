package ax

import (
	"maps"
	"strconv"
	"sync"
	"sync/atomic"
)

// Counter numbers refs. All tabs of a workbench share one, so that no ref is
// ever given twice.
type Counter struct{ last atomic.Int64 }

// Issued reports whether ref has been given out.
func (c *Counter) Issued(ref string) bool {
	n, err := strconv.ParseInt(ref[1:], 10, 64)
	return err == nil && n > 0 && n <= c.last.Load()
}

// Identity is what makes an element the same one to a reader.
type Identity struct{ Role, Name, Context string }

// Refs is a tab's refs, and what its agent was last told of each line. It is
// safe for concurrent use.
type Refs struct {
	counter *Counter

	mu      sync.Mutex
	refs    map[ID]string
	ids     map[string]ID
	told    map[ID]Identity
	twinned map[ID]bool
	muted   bool
}

// NewRefs makes an empty table.
func NewRefs(counter *Counter) *Refs {
	return &Refs{counter: counter, refs: map[ID]string{}, ids: map[string]ID{}, told: map[ID]Identity{}, twinned: map[ID]bool{}}
}

// Of returns the ref of an element, giving it one if need be.
func (r *Refs) Of(id ID) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	ref, ok := r.refs[id]
	if !ok {
		ref = "e" + strconv.FormatInt(r.counter.last.Add(1), 10)
		r.refs[id] = ref
		r.ids[ref] = id
	}
	return ref
}

// For returns the ref that a line is printed with: only controls have one.
func (r *Refs) For(n Node) string {
	if n.Kind != Control {
		return ""
	}
	return r.Of(n.ID)
}

// Had returns the ref that a line has been given, if any, without giving one.
func (r *Refs) Had(id ID) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refs[id]
}

// Lookup finds the element behind a ref.
func (r *Refs) Lookup(ref string) (ID, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id, ok := r.ids[ref]
	return id, ok
}

// Tell notes what the agent has been told of a line.
func (r *Refs) Tell(id ID, what Identity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.muted {
		r.told[id] = what
	}
}

// Mute makes Tell do nothing until unmute is called, for a reader other than the agent.
func (r *Refs) Mute() (unmute func()) {
	set := func(muted bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.muted = muted
	}
	set(true)
	return func() { set(false) }
}

// Told returns what the agent was last told of a line, if anything.
func (r *Refs) Told(id ID) (Identity, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	what, ok := r.told[id]
	return what, ok
}

// SeenTogether notes the controls of a tree that nothing tells apart.
func (r *Refs) SeenTogether(t Tree) {
	first := map[Identity]ID{}
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, context := range t.Contexts() {
		n := t[i]
		if n.Kind != Control {
			continue
		}
		what := Identity{Role: n.Role, Name: n.Name, Context: context}
		other, seen := first[what]
		if !seen {
			first[what] = n.ID
			continue
		}
		r.twinned[other] = true
		r.twinned[n.ID] = true
	}
}

// WereTwins reports whether both elements have been seen beside one just like them.
func (r *Refs) WereTwins(ref string, id ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.twinned[r.ids[ref]] && r.twinned[id]
}

// Forget drops everything about a document that is gone.
func (r *Refs) Forget(doc int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.refs, func(id ID, _ string) bool { return id.Doc == doc })
	maps.DeleteFunc(r.ids, func(_ string, id ID) bool { return id.Doc == doc })
	maps.DeleteFunc(r.twinned, func(id ID, _ bool) bool { return id.Doc == doc })
	maps.DeleteFunc(r.told, func(id ID, _ Identity) bool { return id.Doc == doc })
}
