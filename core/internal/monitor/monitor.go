// Package monitor follows what a tab logs and requests. It keeps a bounded
// history, writes it to the event log, tells each call what it caused, and stops
// the requests that have to be ruled on.
//
// The stores hold what the page produced; everything is redacted on its way out.
package monitor

import (
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/sources"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Hub is what the tabs of one workbench share.
type Hub struct {
	redactor *recordings.Redactor
	lastID   atomic.Int64
	// binding is the name by which upload.js reaches Pitwall. Pages cannot guess it.
	binding string
}

// NewHub makes the hub of a workbench.
func NewHub(redactor *recordings.Redactor) *Hub {
	return &Hub{redactor: redactor, binding: "pitwall" + rand.Text()}
}

// Sink is a tab's owner.
type Sink interface {
	// Emit logs an event, and fills in its agent, tab and call. Like PutBody, it is never
	// called on the CDP reader.
	Emit(recordings.Event)
	// PutBody stores a body of a request. lasts is false if the recording does not keep it.
	PutBody(of *recordings.Request, data []byte) (id recordings.BlobID, lasts bool)
	// Acting returns the call that is acting in the tab, or zero. It must not wait.
	Acting() int64
}

// Config says what a Monitor follows.
type Config struct {
	Conn          *cdp.Conn
	BrowserFilter *BrowserFilter
	Sink          Sink
	// TopFrame is Chrome's id of the tab's main frame.
	TopFrame string
	// NoScript keeps upload.js out of the tab's pages.
	NoScript bool
}

// Monitor follows one tab with its frames and workers. It is safe for concurrent
// use. Each part has a lock of its own, and takes none but those of the outbox and
// the signal while it holds that.
type Monitor struct {
	*consoleLog
	*requestLog
	*TabFilter
	captureTable
	// Scripts leads from the tab's scripts to the project's files.
	Scripts *sources.Scripts

	hub      *Hub
	conn     *cdp.Conn
	changes  *signal
	out      *outbox
	uploads  *uploads
	worlds   *worlds
	handlers handlerTable
}

// Follow starts following a tab. Close it when the tab is gone.
func (h *Hub) Follow(c Config) *Monitor {
	m := &Monitor{hub: h, conn: c.Conn, changes: &signal{}, out: newOutbox(h, c.Sink)}
	m.requestLog = newRequestLog(h, c, m.out, m.changes)
	m.TabFilter = newTabFilter(c.Conn, c.BrowserFilter, m.requestLog)
	m.Scripts = sources.NewScripts(c.Conn, m.mayRuleOn)
	m.consoleLog = &consoleLog{hub: h, conn: c.Conn, out: m.out, changes: m.changes, scripts: m.Scripts, requests: m.requestLog}
	m.uploads = newUploads(h.binding, m.TabFilter, !c.NoScript)
	m.worlds = &worlds{conn: c.Conn}
	m.handlers = m.eventHandlers()
	c.BrowserFilter.assign(c.TopFrame, m.TabFilter)
	return m
}

// Attach asks a page, frame or worker session for its events, without waiting.
// The caller enables Runtime and Page, and adds its own scripts afterwards.
func (m *Monitor) Attach(session string, worker bool) {
	if worker {
		m.noteWorker()
	}
	send(m.conn, session, network.Enable, network.EnableParams{
		MaxTotalBufferSize:    new(int64(4 * maxRecordedAsset)),
		MaxResourceBufferSize: new(int64(2 * maxRecordedAsset)),
		MaxPostDataSize:       new(int64(maxPostData)),
	})
	send(m.conn, session, log.Enable, wire.None{})
	m.attach(session, worker)
	m.uploads.attach(session, worker)
}

// Detach forgets a session and ends the requests that it left unfinished.
func (m *Monitor) Detach(session string) {
	m.TabFilter.detach(session)
	m.worlds.detach(session)
	m.Scripts.Forget(session)
	m.requestLog.detach(session)
}

// Hush takes the event listeners out of the tab's documents if requests are being
// ruled on. It is for a tab that is about to close where no BrowserFilter would see what
// its pages send on their way out.
func (m *Monitor) Hush(ctx context.Context) {
	if m.restrictsScripts() {
		m.worlds.dropListeners(ctx)
	}
}

// Release says that the tab stays open and is no longer subject to rules.
func (m *Monitor) Release() { m.browserFilter.forget(m.TabFilter) }

// Close logs what is left and waits for the tab's goroutines. It must not run
// on the CDP reader.
func (m *Monitor) Close() {
	m.changes.close()
	m.BlockHeld()
	m.uploads.close()
	m.Scripts.Close()
	m.consoleLog.endCall()
	m.close()
	m.out.close()
	time.AfterFunc(closedTabLife, m.Release)
}

// Mark is a moment in a tab's history. The zero value is its beginning.
type Mark struct {
	console consoleMark
	network networkMark
	// call is the one that was acting in the tab, if any.
	call int64
}

// Mark returns the present moment, and protects the next few errors from any
// flood that follows them.
func (m *Monitor) Mark() Mark {
	return Mark{console: m.consoleLog.mark(), network: m.requestLog.mark(), call: m.sink.Acting()}
}

// isOwn reports whether the action that began at the mark caused something. Where the
// cause is not known, it did if that came after the mark.
func (m Mark) isOwn(cause recordings.Cause, cameAfter bool) bool {
	if cause == (recordings.Cause{}) || m.call == 0 && !cause.Background {
		return cameAfter
	}
	return cause.Call == m.call && !cause.Background
}

// Until tests a condition at each message, and whenever a request begins, is answered
// or ends. It reports whether the condition held before ctx ended.
func (m *Monitor) Until(ctx context.Context, done func() bool) bool {
	return ctx.Err() == nil && m.changes.await(ctx, done) == nil
}
