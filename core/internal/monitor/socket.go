package monitor

import (
	"fmt"

	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// This file follows WebSockets and event streams. All of it runs with the log locked.

const (
	keptFrames = 100
	maxFrame   = 2 << 10
	textOpcode = 1
)

// Frame is one message of a WebSocket or an event stream.
type Frame struct {
	Sent bool   `json:"sent"`
	Data string `json:"data"`
}

func (l *requestLog) socketCreated(session string, p *network.EventWebSocketCreated) {
	r := &request{chromeID: p.RequestID, session: session, endless: true, bodiless: true}
	r.Method = "GET"
	r.URL = p.URL
	r.Type = string(network.ResourceTypeWebSocket)
	r.Cause = l.causeOfRequest(&network.EventRequestWillBeSent{Initiator: p.Initiator})
	l.begin(r)
}

// withSocket changes a socket or stream, if it is still open.
func (l *requestLog) withSocket(id network.RequestID, change func(*request)) {
	r := l.live[id]
	if r != nil {
		change(r)
	}
}

func (l *requestLog) handshakeSent(_ string, p *network.EventWebSocketWillSendHandshakeRequest) {
	l.withSocket(p.RequestID, func(r *request) {
		r.RequestHeaders = withHeaders(r.RequestHeaders, p.Request.Headers)
	})
}

func (l *requestLog) handshakeAnswered(_ string, p *network.EventWebSocketHandshakeResponseReceived) {
	l.withSocket(p.RequestID, func(r *request) {
		l.answer(r, &network.Response{Status: p.Response.Status, Headers: p.Response.Headers})
		l.record(r)
	})
}

func (l *requestLog) frameSent(_ string, p *network.EventWebSocketFrameSent) {
	l.withSocket(p.RequestID, func(r *request) { l.addSocketFrame(r, p.Response, true) })
}

func (l *requestLog) frameReceived(_ string, p *network.EventWebSocketFrameReceived) {
	l.withSocket(p.RequestID, func(r *request) { l.addSocketFrame(r, p.Response, false) })
}

func (l *requestLog) streamMessage(_ string, p *network.EventEventSourceMessageReceived) {
	l.withSocket(p.RequestID, func(r *request) { l.addFrame(r, Frame{Data: p.Data}) })
}

func (l *requestLog) socketFailed(_ string, p *network.EventWebSocketFrameError) {
	// The console has it too, so it is not counted as a failure.
	l.withSocket(p.RequestID, func(r *request) { r.Failure = ax.OneLine(p.ErrorMessage, 200) })
}

func (l *requestLog) socketClosed(_ string, p *network.EventWebSocketClosed) {
	l.withSocket(p.RequestID, func(r *request) { l.finish(r, 0) })
}

func (l *requestLog) addSocketFrame(r *request, f *network.WebSocketFrame, sent bool) {
	data := fmt.Sprintf("(binary, %d bytes)", len(f.PayloadData))
	if f.Opcode == textOpcode {
		data = string(f.PayloadData)
	}
	r.Size += int64(len(data))
	l.addFrame(r, Frame{Sent: sent, Data: data})
}

func (l *requestLog) addFrame(r *request, f Frame) {
	f.Data = clip(f.Data, maxFrame)
	c := &r.content
	grown := len(f.Data)
	if len(c.frames.items) == keptFrames {
		grown -= len(c.frames.items[0].Data)
	}
	c.frames.add(f, keptFrames)
	c.frameCount++
	l.held.charge(r, grown)
	l.changes.notify()
}
