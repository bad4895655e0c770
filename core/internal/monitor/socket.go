package monitor

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

const (
	keptFrames = 100
	maxFrame   = 2 << 10
)

// Frame is one message of a WebSocket or an event stream.
type Frame struct {
	Sent bool   `json:"sent"`
	Data string `json:"data"`
}

type socketEvent struct {
	ID      string      `json:"requestId"`
	URL     string      `json:"url"`
	Error   string      `json:"errorMessage"`
	Data    string      `json:"data"`
	Request wireRequest `json:"request"`
	// Response is the handshake's, or a frame in either direction.
	Response struct {
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
		Opcode  int               `json:"opcode"`
		Payload string            `json:"payloadData"`
	} `json:"response"`
}

func (t *Tab) socket(session, method string, p *socketEvent) {
	if method == "Network.webSocketCreated" {
		r := &request{chromeID: p.ID, session: session, endless: true, unfetched: true}
		r.Method, r.URL, r.Type = "GET", p.URL, "WebSocket"
		t.begin(r)
		return
	}
	r := t.network.live[p.ID]
	if r == nil {
		return
	}
	switch strings.TrimPrefix(method, "Network.") {
	case "webSocketWillSendHandshakeRequest":
		r.RequestHeaders = withHeaders(r.RequestHeaders, p.Request.Headers)
	case "webSocketHandshakeResponseReceived":
		t.answer(r, wireResponse{Status: p.Response.Status, Headers: p.Response.Headers})
		t.logRequest(r)
	case "webSocketFrameSent", "webSocketFrameReceived":
		data := p.Response.Payload
		if p.Response.Opcode != 1 {
			data = fmt.Sprintf("(binary, %d bytes)", base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(data, "="))))
		}
		r.Size += int64(len(data))
		t.addFrame(r, Frame{Sent: strings.HasSuffix(method, "Sent"), Data: data})
	case "eventSourceMessageReceived":
		t.addFrame(r, Frame{Data: p.Data})
	case "webSocketFrameError":
		r.Failure = ax.OneLine(p.Error, 200) // the console has it too, so it is not counted twice
	case "webSocketClosed":
		t.finish(r, 0)
	}
}

func (t *Tab) addFrame(r *request, f Frame) {
	f.Data = clip(f.Data, maxFrame)
	c := &r.content
	grown := len(f.Data)
	if len(c.frames.items) == keptFrames {
		grown -= len(c.frames.items[0].Data)
	}
	c.frames.add(f, keptFrames)
	c.frameCount++
	t.network.held.charge(r, grown)
	t.touch()
}
