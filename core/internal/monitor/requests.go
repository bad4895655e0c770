package monitor

import (
	"context"
	"strconv"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	maxLive       = 10000
	maxEarly      = 256
	keptDocuments = 32
	// shortestHold tells a wait for the human from the time that rules take.
	shortestHold = 200 * time.Millisecond
)

// networkMark counts what has happened so far. A step is any phase of any request.
type networkMark struct {
	step               int64
	requests, failures int
}

// requestLog is the history of a tab's requests.
type requestLog struct {
	hub     *Hub
	sink    Sink
	out     *outbox
	changes *signal
	bodies  *bodyReader

	mu          sync.Mutex
	closed      bool
	now         networkMark
	live        map[network.RequestID]*request
	all         ring[*request]
	documents   ring[*request]
	failures    errorStore[*request]
	lastActive  time.Time
	wireHeaders *wireHeaders
	// earlyPauses has the pauses that overtook their request.
	earlyPauses map[pause]context.CancelFunc
	// verdicts has why a request was blocked, or "" if it was mocked.
	verdicts map[network.RequestID]string
	loads    map[proto.FrameID]load
	topFrame proto.FrameID
	app      application
	// loader is that of the top document.
	loader proto.LoaderID
	// followsCauses is true if the page's scripts tell what set them off.
	followsCauses bool
	held          heldContent
	// assets are the bodies that the recording has, by assetKey.
	assets map[string]recordings.BlobID
	// spent is how much of the call's allowance has gone to the event log.
	spent allowance
	// dropped counts what was left out of it, and lastDropped stands for all of that.
	dropped     int
	lastDropped *request
}

// pause names one hop of a paused request.
type pause struct {
	id  network.RequestID
	url string
}

type allowance struct {
	requests, failures int
	bytes              int64
}

func newRequestLog(hub *Hub, c Config, out *outbox, changes *signal) *requestLog {
	live := map[network.RequestID]*request{}
	return &requestLog{
		hub:           hub,
		sink:          c.Sink,
		out:           out,
		changes:       changes,
		bodies:        newBodyReader(c.Conn),
		topFrame:      proto.FrameID(c.TopFrame),
		live:          live,
		wireHeaders:   newWireHeaders(live, changes),
		earlyPauses:   map[pause]context.CancelFunc{},
		verdicts:      map[network.RequestID]string{},
		loads:         map[proto.FrameID]load{},
		app:           application{ownSites: map[string]bool{}},
		followsCauses: !c.NoScript,
		assets:        map[string]recordings.BlobID{},
	}
}

// update makes a change with the log locked, unless it is closed.
func (l *requestLog) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		change()
	}
}

func locked[T any](l *requestLog, get func() T) T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return get()
}

// await waits until done, which runs with the log locked, returns true.
func (l *requestLog) await(ctx context.Context, done func() bool) error {
	return l.changes.await(ctx, func() bool { return locked(l, done) })
}

func (l *requestLog) mark() networkMark {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failures.pinNext()
	return l.now
}

func (l *requestLog) isTopFrame(frame proto.FrameID) bool {
	return locked(l, func() bool { return frame == l.topFrame })
}

// whenGivenUp has giveUp called if the page stops waiting for a paused request.
func (l *requestLog) whenGivenUp(id network.RequestID, url string, giveUp context.CancelFunc) {
	l.update(func() {
		hop := pause{id: id, url: clip(url, maxURL)}
		r := l.live[id]
		if r != nil && r.URL == hop.url {
			r.giveUp = giveUp
			return
		}
		keepBounded(l.earlyPauses, hop, giveUp, maxLive)
	})
}

// noteVerdict keeps a verdict for the request's end. The pause comes from the
// browser and the request from the renderer, so either can be first.
func (l *requestLog) noteVerdict(id network.RequestID, v Verdict) {
	l.update(func() { keepBounded(l.verdicts, id, v.Block, maxLive) })
}

// noteHeld keeps how long a request waited for its verdict.
func (l *requestLog) noteHeld(id network.RequestID, waited time.Duration) {
	l.update(func() {
		r := l.live[id]
		if r != nil && waited > shortestHold {
			r.Held = waited
		}
	})
}

// noteBlocked adds a request that was blocked before Chrome heard of it.
func (l *requestLog) noteBlocked(p Paused, reason string) {
	l.update(func() {
		r := &request{bodiless: true}
		r.Exchange = recordings.Exchange{Method: p.Method, URL: p.URL, Failure: reason}
		r.Type = p.Type
		r.RequestHeaders = p.Headers
		l.begin(r)
		l.fail(r)
		l.finish(r, 0)
	})
}

func (l *requestLog) detach(session string) {
	l.update(func() {
		l.abandon(func(r *request) bool { return r.session == session })
	})
}

// endCall makes the event log's totals true, and renews the allowance.
func (l *requestLog) endCall() {
	l.update(func() {
		if l.dropped > 0 && !l.lastDropped.logged {
			l.dropped--
			l.startRecording(l.lastDropped)
		}
		l.spent = allowance{}
	})
}

func (l *requestLog) close() {
	l.update(func() {
		l.abandon(func(*request) bool { return true })
	})
	l.endCall()
	l.update(func() { l.closed = true })
	l.bodies.close()
}

// The methods below run with the log locked.

// step numbers something that has just happened.
func (l *requestLog) step() int64 {
	l.now.step++
	l.changes.notify()
	return l.now.step
}

func (l *requestLog) begin(r *request) {
	r.ID = "r" + strconv.FormatInt(l.hub.lastID.Add(1), 10)
	r.URL = clip(r.URL, maxURL)
	hop := pause{id: r.chromeID, url: r.URL}
	r.giveUp = l.earlyPauses[hop]
	delete(l.earlyPauses, hop)
	r.Started = time.Now()
	r.Pending = true
	r.began = l.step()
	l.now.requests++
	l.noteActivity(r)
	if len(l.live) < maxLive {
		l.live[r.chromeID] = r
	}
	l.all.add(r, keptEntries)
	if spend(&l.spent.requests, loggedRequests) {
		l.startRecording(r)
		return
	}
	l.dropped++
	l.lastDropped = r
}

func (l *requestLog) noteActivity(r *request) {
	if !r.endless {
		l.lastActive = time.Now()
	}
}

func (l *requestLog) fail(r *request) {
	if r.failed != 0 || r.Incidental() {
		return
	}
	r.failed = l.step()
	l.now.failures++
	l.failures.add(r)
	// A request that was left out of the event log gets a second chance once it fails.
	if !r.logged && spend(&l.spent.failures, loggedFailures) {
		l.dropped = max(0, l.dropped-1)
		l.startRecording(r)
	}
}

func (l *requestLog) finish(r *request, clock proto.MonotonicTime) {
	delete(l.live, r.chromeID)
	r.Pending = false
	r.ended = l.step()
	switch {
	case r.answered != 0 && r.bodiless:
		// A body that the page never reads only ends with the page.
		r.Duration = r.heard.Sub(r.Started)
	case r.clock > 0 && clock > r.clock:
		r.Duration = time.Duration(float64(clock-r.clock) * float64(time.Second))
	default:
		r.Duration = time.Since(r.Started)
	}
	l.noteActivity(r)
	if r.giveUp != nil {
		r.giveUp()
	}
	if !l.copyBodies(r) {
		l.record(r)
	}
}

// abandon ends the requests that nobody will report on any more.
func (l *requestLog) abandon(gone func(*request) bool) {
	for _, r := range l.live {
		if !gone(r) {
			continue
		}
		if r.Status == 0 {
			r.Failure = cancelled
		}
		r.bodiless = true
		l.finish(r, 0)
	}
}

func (l *requestLog) startRecording(r *request) {
	r.logged = true
	r.Dropped = l.dropped
	l.dropped = 0
	l.record(r)
}

// record sends a request to the event log, as it will be when its turn comes.
func (l *requestLog) record(r *request) {
	if !r.logged || r.queued {
		return
	}
	r.queued = true
	l.out.add(func() recordings.Event {
		l.mu.Lock()
		defer l.mu.Unlock()
		r.queued = false
		return recordings.Event{Kind: recordings.KindRequest, Request: new(r.snapshot())}
	})
}
