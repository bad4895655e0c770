package engine

import (
	"maps"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/steer"
)

// unfinished is an agent's last action, if a pause made it answer "held" half-way.
// A pause has no card that could keep this, as an approval has.
type unfinished struct {
	mu  sync.Mutex
	key string
	// document is the page that the call was on, or zero if it had no tab.
	document int
	done     any
}

// Done is what the tool last gave to Did, in this call or in the same call that
// answered "held" before it. It is nil if there was nothing.
func (c *Call) Done() any { return c.clearance.done }

// Did notes how far the tool has got, so that nothing runs twice if the call is
// held and then sent again.
func (c *Call) Did(done any) { c.clearance.done = done }

// keepUnfinished is for a call that answers "held".
func (k *clearance) keepUnfinished() {
	if k.done == nil {
		return
	}
	u := &k.call.Agent.unfinished
	u.mu.Lock()
	defer u.mu.Unlock()
	u.key = k.key()
	u.document = k.document()
	u.done = k.done
}

func (k *clearance) document() int {
	if k.call.Tab == nil {
		return 0
	}
	return k.call.Tab.Status().Document
}

// resume takes up the same call made earlier, if that was held half-way.
func (k *clearance) resume() {
	c := k.call
	if c.Human || k.started || !c.intent().acts() {
		return
	}
	k.done = k.takeUnfinished()
	if !k.gate.Concerns(c.Agent.Name) {
		return
	}
	earlier, _ := k.gate.Earlier(k.approvalTicket(""))
	q, ok := earlier.Data.(*steer.Question)
	if !ok || !q.Started {
		return
	}
	// The elements that had passed need not pass again, unless they have changed.
	k.cleared = q.Progress.(cleared)
	k.elements = maps.Clone(k.elements)
	maps.DeleteFunc(k.elements, func(arg string, was *page.Element) bool {
		now := c.targets.found[arg]
		return now == nil || now.Identity() != was.Identity()
	})
}

// takeUnfinished forgets what is kept in any case: an agent that does something
// else has moved on.
func (k *clearance) takeUnfinished() any {
	u := &k.call.Agent.unfinished
	u.mu.Lock()
	defer u.mu.Unlock()
	done := u.done
	u.done = nil
	if done == nil || u.key != k.key() || u.document != k.document() {
		return nil
	}
	return done
}
