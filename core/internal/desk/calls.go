package desk

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Calls numbers the calls of a workbench, and knows which are running.
type Calls struct {
	mu      sync.Mutex
	last    int64
	running map[int64]Running
}

// Running is a call that has not been answered.
type Running struct {
	ID   int64
	Seat *Seat
	// Stop ends the call with a cause.
	Stop context.CancelCauseFunc
}

// Number gives a number to a call that does not run here, as the human's in Chrome do not.
func (c *Calls) Number() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last++
	return c.last
}

// Begin numbers a call and gives it the last place in its agent's order, so that
// the numbers are in that order too.
func (c *Calls) Begin(seat *Seat, stop context.CancelCauseFunc) (Running, *Place) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running == nil {
		c.running = map[int64]Running{}
	}
	c.last++
	call := Running{ID: c.last, Seat: seat, Stop: stop}
	c.running[call.ID] = call
	return call, seat.Order.Join()
}

// End forgets a call.
func (c *Calls) End(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.running, id)
}

// All lists the running calls.
func (c *Calls) All() []Running {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.running))
}
