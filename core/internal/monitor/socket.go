package monitor

import (
	"fmt"

	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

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

// sockets keeps a request log up to date with WebSockets and event streams. Its
// methods run with the log locked.
type sockets struct{ log *requestLog }

func (s sockets) created(session string, p *network.EventWebSocketCreated) {
	r := &request{chromeID: p.RequestID, session: session, endless: true, bodiless: true}
	r.Method = "GET"
	r.URL = p.URL
	r.Type = string(network.ResourceTypeWebSocket)
	r.Cause = s.log.causeOfRequest(&network.EventRequestWillBeSent{Initiator: p.Initiator})
	s.log.begin(r)
}

// ifOpen changes a socket or stream, if it is still open.
func (s sockets) ifOpen(id network.RequestID, change func(*request)) {
	r := s.log.live[id]
	if r != nil {
		change(r)
	}
}

func (s sockets) handshakeSent(_ string, p *network.EventWebSocketWillSendHandshakeRequest) {
	s.ifOpen(p.RequestID, func(r *request) {
		r.RequestHeaders = withHeaders(r.RequestHeaders, p.Request.Headers)
	})
}

func (s sockets) handshakeAnswered(_ string, p *network.EventWebSocketHandshakeResponseReceived) {
	s.ifOpen(p.RequestID, func(r *request) {
		s.log.answer(r, &network.Response{Status: p.Response.Status, Headers: p.Response.Headers})
		s.log.record(r)
	})
}

func (s sockets) frameSent(_ string, p *network.EventWebSocketFrameSent) {
	s.ifOpen(p.RequestID, func(r *request) { s.addSocketFrame(r, p.Response, true) })
}

func (s sockets) frameReceived(_ string, p *network.EventWebSocketFrameReceived) {
	s.ifOpen(p.RequestID, func(r *request) { s.addSocketFrame(r, p.Response, false) })
}

func (s sockets) streamMessage(_ string, p *network.EventEventSourceMessageReceived) {
	s.ifOpen(p.RequestID, func(r *request) { s.addFrame(r, Frame{Data: p.Data}) })
}

func (s sockets) failed(_ string, p *network.EventWebSocketFrameError) {
	// The console has it too, so it is not counted as a failure.
	s.ifOpen(p.RequestID, func(r *request) { r.Failure = ax.OneLine(p.ErrorMessage, 200) })
}

func (s sockets) closed(_ string, p *network.EventWebSocketClosed) {
	s.ifOpen(p.RequestID, func(r *request) { s.log.finish(r, 0) })
}

func (s sockets) addSocketFrame(r *request, f *network.WebSocketFrame, sent bool) {
	data := fmt.Sprintf("(binary, %d bytes)", len(f.PayloadData))
	if f.Opcode == textOpcode {
		data = string(f.PayloadData)
	}
	r.Size += int64(len(data))
	s.addFrame(r, Frame{Sent: sent, Data: data})
}

func (s sockets) addFrame(r *request, f Frame) {
	f.Data = clip(f.Data, maxFrame)
	c := &r.content
	grown := len(f.Data)
	if len(c.frames.items) == keptFrames {
		grown -= len(c.frames.items[0].Data)
	}
	c.frames.add(f, keptFrames)
	c.frameCount++
	s.log.held.charge(r, grown)
	s.log.changes.notify()
}
