// Package monitor follows what a tab logs and requests. It keeps a bounded
// history, writes it to the event log and tells each call what it caused.
//
// The stores hold what the page produced; everything is redacted on its way out.
package monitor

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// closeGrace lets the last bodies reach the recording before a tab goes.
const closeGrace = 250 * time.Millisecond

// Hub is what the tabs of one workbench share.
type Hub struct {
	redactor *recordings.Redactor
	lastID   atomic.Int64
}

// NewHub makes the hub of a workbench.
func NewHub(redactor *recordings.Redactor) *Hub { return &Hub{redactor: redactor} }

// Sink takes a tab's events, and fills in their agent, tab and call. It is never
// called on the CDP reader.
type Sink interface {
	Emit(recordings.Event)
	Put([]byte) recordings.BlobID
}

// Mark is a moment in a tab's history. The zero value is its beginning.
type Mark struct {
	seq                                  int64
	messages, errors, requests, failures int
}

// Tab follows one tab with its frames and workers. It is safe for concurrent use.
type Tab struct {
	hub    *Hub
	conn   *cdp.Conn
	sink   Sink
	ctx    context.Context
	cancel context.CancelFunc
	writer sync.WaitGroup
	jobs   sync.WaitGroup
	wake   chan struct{}
	// assetTurn makes scripts, styles and images take turns, so that copying
	// them never crowds out a call.
	assetTurn chan struct{}
	flushing  sync.Mutex
	// screening keeps Fetch commands in the order of the changes behind them.
	screening sync.Mutex

	mu       sync.Mutex
	closed   bool
	now      Mark
	changed  chan struct{}
	sessions map[string]bool // true for workers
	captures map[string]capture
	console  consoleState
	network  networkState
	fetch    fetchState
	out      outbox
}

// Tab starts following a tab. Close it when the tab is gone.
func (h *Hub) Tab(conn *cdp.Conn, sink Sink) *Tab {
	ctx, cancel := context.WithCancel(context.Background())
	t := &Tab{
		hub: h, conn: conn, sink: sink, ctx: ctx, cancel: cancel,
		wake:      make(chan struct{}, 1),
		assetTurn: make(chan struct{}, 1),
		sessions:  map[string]bool{},
		captures:  map[string]capture{},
		network:   newNetworkState(),
	}
	t.writer.Go(t.write)
	return t
}

// Attach asks a page, frame or worker session for its events, without waiting.
// The caller enables Runtime.
func (t *Tab) Attach(session string, worker bool) {
	t.mu.Lock()
	t.sessions[session] = worker
	t.console.hasWorkers = t.console.hasWorkers || worker
	t.mu.Unlock()
	t.conn.Send(session, "Network.enable", map[string]any{
		"maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 8 << 20, "maxPostDataSize": maxPostData,
	})
	t.conn.Send(session, "Log.enable", nil)
	t.interceptIn(session)
}

// Detach forgets a session and ends the requests that it left unfinished.
func (t *Tab) Detach(session string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.sessions, session)
	t.abandon(func(r *request) bool { return r.session == session })
}

// Handle takes the Network, Fetch, Log and Runtime events of the tab's sessions.
// Page.frameNavigated and Page.frameDetached end the requests of a document
// that is gone, which Chrome does not always do. It never blocks.
func (t *Tab) Handle(e cdp.Event) {
	switch e.Method {
	case "Runtime.consoleAPICalled":
		on(t, e, t.consoleCalled)
	case "Runtime.exceptionThrown":
		on(t, e, t.exceptionThrown)
	case "Log.entryAdded":
		on(t, e, t.entryAdded)
	case "Network.requestWillBeSent":
		on(t, e, t.requestSent)
	case "Network.requestWillBeSentExtraInfo":
		on(t, e, t.wireRequest)
	case "Network.responseReceived":
		on(t, e, t.responseReceived)
	case "Network.responseReceivedExtraInfo":
		on(t, e, t.wireResponse)
	case "Network.dataReceived":
		on(t, e, t.dataReceived)
	case "Network.loadingFinished":
		on(t, e, t.loadingFinished)
	case "Network.loadingFailed":
		on(t, e, t.loadingFailed)
	case "Network.webSocketCreated", "Network.webSocketWillSendHandshakeRequest",
		"Network.webSocketHandshakeResponseReceived", "Network.webSocketFrameSent",
		"Network.webSocketFrameReceived", "Network.webSocketFrameError",
		"Network.webSocketClosed", "Network.eventSourceMessageReceived":
		on(t, e, func(session string, p *socketEvent) { t.socket(session, e.Method, p) })
	case "Fetch.requestPaused":
		on(t, e, t.requestPaused)
	case "Fetch.authRequired":
		on(t, e, t.authRequired)
	case "Page.frameNavigated":
		on(t, e, t.frameNavigated)
	case "Page.frameDetached":
		on(t, e, t.frameDetached)
	}
}

// on decodes an event and hands it to handle with the tab locked.
func on[P any](t *Tab, e cdp.Event, handle func(session string, params *P)) {
	var params P
	if e.Decode(&params) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		handle(e.Session, &params)
	}
}

// Close logs what is left and waits for the tab's goroutines. It must not run
// on the CDP reader.
func (t *Tab) Close() {
	t.mu.Lock()
	t.abandon(func(*request) bool { return true })
	t.logDropped()
	t.closed = true
	t.touch()
	t.mu.Unlock()
	grace := time.AfterFunc(closeGrace, t.cancel)
	t.jobs.Wait()
	grace.Stop()
	t.cancel()
	t.writer.Wait()
	t.flush()
}

// Mark returns the present moment.
func (t *Tab) Mark() Mark {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pinNext()
	return t.now
}

// pinNext protects the next few errors from any flood that follows them.
func (t *Tab) pinNext() {
	t.console.errors.pinned = 0
	t.network.failures.pinned = 0
}

// Changed returns a channel that is closed at the next message, or when a
// request begins, is answered or ends.
func (t *Tab) Changed() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.nextChange()
}

func (t *Tab) nextChange() <-chan struct{} {
	if t.changed == nil {
		t.changed = make(chan struct{})
	}
	return t.changed
}

func (t *Tab) touch() {
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}

// tick numbers something that just happened.
func (t *Tab) tick() int64 {
	t.now.seq++
	t.touch()
	return t.now.seq
}

// await waits until done, which runs with the tab locked, returns true.
func (t *Tab) await(ctx context.Context, done func() bool) error {
	for {
		t.mu.Lock()
		ok, closed, changed := done(), t.closed, t.nextChange()
		t.mu.Unlock()
		if ok {
			return nil
		}
		if closed {
			return errTabClosed()
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func errTabClosed() error { return fault.New(fault.NotFound, "The tab was closed.") }
