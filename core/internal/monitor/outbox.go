package monitor

import (
	"context"
	"sync"

	"github.com/pitwall-dev/pitwall/recordings"
)

// How much one call may add to the event log.
const (
	loggedMessages = 300
	loggedErrors   = 100
	loggedRequests = 500
	loggedFailures = 100
	loggedBytes    = 32 << 20
)

// spend takes one from an allowance, and reports whether one was left.
func spend(spent *int, limit int) bool {
	if *spent >= limit {
		return false
	}
	*spent++
	return true
}

// outbox takes events to the sink, off the CDP reader.
type outbox struct {
	hub     *Hub
	sink    Sink
	writers jobs
	// flushing keeps the events in order.
	flushing sync.Mutex

	mu sync.Mutex
	// queue holds functions, so that a request is logged as it is when its turn comes.
	queue  []func() recordings.Event
	closed bool
}

func newOutbox(hub *Hub, sink Sink) *outbox { return &outbox{hub: hub, sink: sink} }

func (o *outbox) add(event func() recordings.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	o.queue = append(o.queue, event)
	if len(o.queue) == 1 {
		o.writers.start(o.flush)
	}
}

// flush returns once all that was queued has reached the sink.
func (o *outbox) flush() {
	o.flushing.Lock()
	defer o.flushing.Unlock()
	o.mu.Lock()
	queue := o.queue
	o.queue = nil
	o.mu.Unlock()
	for _, event := range queue {
		e := event()
		if e.Request != nil {
			o.hub.redactRequest(e.Request)
		} else {
			e.Console.Text = o.hub.text(e.Console.Text)
		}
		o.sink.Emit(e)
	}
}

// close returns once what was queued has been written. It drops what comes later.
func (o *outbox) close() {
	o.mu.Lock()
	o.closed = true
	o.mu.Unlock()
	o.writers.wait(context.Background())
}
