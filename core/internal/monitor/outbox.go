package monitor

import (
	"maps"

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

// outbox holds what has yet to reach the sink.
type outbox struct {
	queue []queued
	spent struct {
		messages, errors, requests, failures int
		bytes                                int64
	}
	// The latest of what was left out stands for all of it when the call ends.
	droppedMessages, droppedRequests int
	lastMessage                      *Message
	lastRequest                      *request
}

// queued is a message, or a request as it will be when its turn comes.
type queued struct {
	console *recordings.Console
	request *request
}

func spend(spent *int, limit int) bool {
	if *spent >= limit {
		return false
	}
	*spent++
	return true
}

func (t *Tab) enqueue(q queued) {
	t.out.queue = append(t.out.queue, q)
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

func (t *Tab) logMessage(m *Message) {
	spent, limit := &t.out.spent.messages, loggedMessages
	if m.Level == "error" {
		spent, limit = &t.out.spent.errors, loggedErrors
	}
	if !spend(spent, limit) {
		t.out.droppedMessages++
		t.out.lastMessage = m
		return
	}
	t.queueMessage(m)
}

func (t *Tab) queueMessage(m *Message) {
	t.enqueue(queued{console: &recordings.Console{Level: m.Level, Text: m.Text, Source: m.Source, Dropped: t.out.droppedMessages}})
	t.out.droppedMessages = 0
}

// admit decides whether a new request is logged.
func (t *Tab) admit(r *request) {
	if spend(&t.out.spent.requests, loggedRequests) {
		t.startLogging(r)
		return
	}
	t.out.droppedRequests++
	t.out.lastRequest = r
}

// admitFailure gives a request that was left out a second chance once it fails.
func (t *Tab) admitFailure(r *request) {
	if !r.logged && spend(&t.out.spent.failures, loggedFailures) {
		t.out.droppedRequests = max(0, t.out.droppedRequests-1)
		t.startLogging(r)
	}
}

func (t *Tab) startLogging(r *request) {
	r.logged, r.Dropped, t.out.droppedRequests = true, t.out.droppedRequests, 0
	t.logRequest(r)
}

func (t *Tab) logRequest(r *request) {
	if r.logged && !r.queued {
		r.queued = true
		t.enqueue(queued{request: r})
	}
}

// logDropped makes the log's totals true, and renews the call's allowance.
func (t *Tab) logDropped() {
	if t.out.droppedMessages > 0 {
		t.out.droppedMessages--
		t.queueMessage(t.out.lastMessage)
	}
	if t.out.droppedRequests > 0 && !t.out.lastRequest.logged {
		t.out.droppedRequests--
		t.startLogging(t.out.lastRequest)
	}
	t.out.spent = outbox{}.spent
}

func (t *Tab) write() {
	for {
		select {
		case <-t.wake:
			t.flush()
		case <-t.ctx.Done():
			return
		}
	}
}

// flush returns once all that was queued has reached the sink.
func (t *Tab) flush() {
	t.flushing.Lock()
	defer t.flushing.Unlock()
	t.mu.Lock()
	events := make([]recordings.Event, 0, len(t.out.queue))
	for _, q := range t.out.queue {
		if q.request == nil {
			events = append(events, recordings.Event{Kind: recordings.KindConsole, Console: q.console})
			continue
		}
		q.request.queued = false
		events = append(events, recordings.Event{Kind: recordings.KindRequest, Request: new(q.request.snapshot())})
	}
	t.out.queue = nil
	t.mu.Unlock()
	for _, e := range events {
		if e.Request != nil {
			t.hub.redactRequest(e.Request)
		} else {
			e.Console.Text = t.hub.text(e.Console.Text)
		}
		t.sink.Emit(e)
	}
}

func (r *request) snapshot() recordings.Request {
	s := r.Request
	s.RequestHeaders, s.ResponseHeaders = maps.Clone(s.RequestHeaders), maps.Clone(s.ResponseHeaders)
	return s
}
