package flowrun

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// events reads back from the log what the flow's tabs have sent, logged and saved.
type events struct {
	log   *recordings.Log
	agent string
	after uint64

	recording string
	// calls maps each of the flow's calls to the index of its step.
	calls map[int64]int
	// requests are in the order in which they began.
	requests []*request
	byID     map[string]*request
	errors   []*consoleError
	// The rest is of the current step only.
	alerts    []string
	downloads map[string]string
	replies   map[int64]*recordings.Reply
}

// sighting says where in the flow something happened.
type sighting struct {
	// during is the step that was running, and call the call that caused it, or 0 for none.
	during int
	call   int64
	// judged is true once it has been reported or excused.
	judged bool
}

type request struct {
	sighting
	recordings.Request
}

type consoleError struct {
	sighting
	text string
}

func newEvents(log *recordings.Log, agent string) *events {
	return &events{log: log, agent: agent, after: log.Last(), calls: map[int64]int{}, byID: map[string]*request{}}
}

func (e *events) beginStep() {
	e.alerts = nil
	e.downloads = map[string]string{}
	e.replies = map[int64]*recordings.Reply{}
}

// read takes in the events so far as those of a step, waiting up to wait for the first.
func (e *events) read(ctx context.Context, step int, wait time.Duration) {
	for {
		ctx, cancel := context.WithTimeout(ctx, wait)
		batch, err := e.log.Events(ctx, e.after)
		cancel()
		if err != nil || len(batch) == 0 {
			return
		}
		e.after = batch[len(batch)-1].Seq
		wait = 0
		for _, event := range batch {
			if event.Agent == e.agent {
				e.add(event, step)
			}
		}
	}
}

func (e *events) add(event recordings.Event, step int) {
	seen := func(cause recordings.Cause) sighting {
		s := sighting{during: step, call: cause.Call}
		// What has no known cause counts as the doing of the last call.
		if cause == (recordings.Cause{}) {
			s.call = event.Call
		}
		return s
	}
	switch {
	case event.Kind == recordings.KindStart && event.Run != nil:
		e.recording = event.Run.ID
	case event.Reply != nil && e.replies != nil:
		e.replies[event.Call] = event.Reply
		e.alerts = append(e.alerts, event.Reply.Effects.Alerts...)
	case event.Request != nil:
		r := e.byID[event.Request.ID]
		if r == nil {
			r = &request{sighting: seen(event.Request.Cause)}
			e.byID[event.Request.ID] = r
			e.requests = append(e.requests, r)
		}
		r.Request = *event.Request
		r.call = seen(r.Cause).call
	case event.Console != nil && event.Console.Level == "error":
		e.errors = append(e.errors, &consoleError{sighting: seen(event.Console.Cause), text: event.Console.Text})
	case event.Download != nil && event.Download.State == "completed" && e.downloads != nil:
		e.downloads[event.Download.ID] = event.Download.Name
	}
}

func (r *request) exchange() flow.Exchange {
	return flow.Exchange{Method: r.Method, URL: r.URL, Status: r.Status, Failure: r.Failure, Background: r.call == 0}
}

func (r *request) isCall() bool { return r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR" }

// fill adds what the log has of a step to a sight.
func (e *events) fill(sight *flow.Sight, step int) {
	sight.Alerts = slices.Clone(e.alerts)
	sight.Downloads = slices.Sorted(maps.Values(e.downloads))
	sight.Requests = nil
	for _, r := range e.requests {
		if r.during == step && r.isCall() {
			sight.Requests = append(sight.Requests, r.exchange())
		}
	}
}

// wrote is true of a step that caused a request other than a GET.
func (e *events) wrote(step int) bool {
	return slices.ContainsFunc(e.requests, func(r *request) bool { return r.during == step && r.call != 0 && r.Method != "GET" })
}

// isPoll is true of a request that its cause has led to again and again since its own step. A poll
// that asks anew at each answer descends for ever from the call during which it was once answered.
func (e *events) isPoll(r *request) bool {
	const recurring = 3
	step := e.calls[r.call]
	count := 0
	for _, other := range e.requests {
		if other.call == r.call && other.during > step && other.path() == r.path() {
			count++
		}
	}
	return r.during > step && count >= recurring
}

func (r *request) path() string {
	path, _, _ := strings.Cut(r.URL, "?")
	return path
}

// awaitsAnswer is true while a request that the step caused is under way.
func (e *events) awaitsAnswer(step int) bool {
	return slices.ContainsFunc(e.requests, func(r *request) bool {
		return r.during == step && r.call != 0 && r.isCall() && r.Status == 0 && r.Failure == ""
	})
}
