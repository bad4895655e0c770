package monitor

import (
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Handle takes the events of the tab's sessions. It never blocks.
func (m *Monitor) Handle(e cdp.Event) {
	handle := m.handlers[e.Method]
	if handle == nil || handle(e) {
		return
	}
	m.add(Message{Level: "warning", Text: "Pitwall could not read Chrome's event " + e.Method + "."}, site{})
	if e.Method == fetch.RequestPaused.Method {
		blockUnreadable(m.conn, e)
	}
}

// handlerTable has a function for each kind of event, which reports whether it
// could read the event.
type handlerTable map[string]func(cdp.Event) bool

func on[P any](table handlerTable, kind proto.Event[P], handle func(cdp.Event, *P)) {
	table[kind.Method] = func(e cdp.Event) bool {
		params, ok := wire.Decode(e, kind)
		if ok {
			handle(e, params)
		}
		return ok
	}
}

// onRequest is on for a handler of the request log, which it calls with the log locked.
func onRequest[P any](table handlerTable, l *requestLog, event proto.Event[P], handle func(session string, params *P)) {
	on(table, event, func(e cdp.Event, params *P) {
		l.update(func() { handle(e.Session, params) })
	})
}

func (m *Monitor) eventHandlers() handlerTable {
	t := handlerTable{}
	on(t, runtime.ConsoleAPICalled, func(e cdp.Event, p *runtime.EventConsoleAPICalled) {
		m.consoleCalled(e.Session, p, m.causeIn(e.Session, p.ExecutionContextID, p.StackTrace))
	})
	on(t, runtime.ExceptionThrown, func(e cdp.Event, p *runtime.EventExceptionThrown) {
		details := p.ExceptionDetails
		m.exceptionThrown(e.Session, details, m.causeIn(e.Session, details.ExecutionContextID, details.StackTrace))
	})
	on(t, log.EntryAdded, func(e cdp.Event, p *log.EventEntryAdded) {
		m.entryAdded(e.Session, p.Entry, m.causeOfEntry(p.Entry))
	})
	on(t, debugger.ScriptParsed, func(e cdp.Event, p *debugger.EventScriptParsed) { m.Scripts.Parsed(e.Session, p) })
	on(t, css.StyleSheetAdded, func(e cdp.Event, p *css.EventStyleSheetAdded) { m.Scripts.SheetAdded(e.Session, p.Header) })

	l := m.requestLog
	onRequest(t, l, network.RequestWillBeSent, func(session string, p *network.EventRequestWillBeSent) {
		if !m.Scripts.Fetching(p) {
			l.requestSent(session, p)
		}
	})
	onRequest(t, l, network.RequestWillBeSentExtraInfo, l.wireHeaders.addToRequest)
	onRequest(t, l, network.ResponseReceived, l.responseReceived)
	onRequest(t, l, network.ResponseReceivedExtraInfo, l.wireHeaders.addToResponse)
	onRequest(t, l, network.DataReceived, l.dataReceived)
	onRequest(t, l, network.LoadingFinished, l.loadingFinished)
	onRequest(t, l, network.LoadingFailed, l.loadingFailed)
	s := sockets{log: l}
	onRequest(t, l, network.WebSocketCreated, s.created)
	onRequest(t, l, network.WebSocketWillSendHandshakeRequest, s.handshakeSent)
	onRequest(t, l, network.WebSocketHandshakeResponseReceived, s.handshakeAnswered)
	onRequest(t, l, network.WebSocketFrameSent, s.frameSent)
	onRequest(t, l, network.WebSocketFrameReceived, s.frameReceived)
	onRequest(t, l, network.WebSocketFrameError, s.failed)
	onRequest(t, l, network.WebSocketClosed, s.closed)
	onRequest(t, l, network.EventSourceMessageReceived, s.streamMessage)
	onRequest(t, l, page.FrameDetached, l.frameDetached)
	onRequest(t, l, page.FrameStoppedLoading, l.frameLoaded)
	on(t, page.FrameNavigated, func(_ cdp.Event, p *page.EventFrameNavigated) {
		if p.Frame.ParentID == "" {
			m.newDocument()
		}
		l.update(func() { l.frameNavigated(p.Frame) })
	})

	on(t, fetch.RequestPaused, m.requestPaused)
	on(t, fetch.AuthRequired, m.authRequired)
	on(t, runtime.BindingCalled, m.uploads.announced)

	on(t, runtime.ExecutionContextCreated, func(e cdp.Event, p *runtime.EventExecutionContextCreated) {
		m.browserFilter.assign(string(m.worlds.created(e.Session, p.Context)), m.TabFilter)
	})
	on(t, runtime.ExecutionContextDestroyed, m.worlds.destroyed)
	on(t, runtime.ExecutionContextsCleared, func(e cdp.Event, _ *runtime.EventExecutionContextsCleared) {
		m.worlds.detach(e.Session)
		m.Scripts.Forget(e.Session)
	})
	return t
}

func send[P, R any](conn *cdp.Conn, session string, command proto.Command[P, R], params P) *cdp.Pending {
	return wire.Send(wire.Session{Conn: conn, ID: session}, command, params).Pending
}
