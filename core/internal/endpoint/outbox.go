package endpoint

import (
	"context"
	"sync"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
)

// mostUnsent is how many bytes a client may fall behind before it is let go.
const mostUnsent = 256 << 20

// message is an answer or an event.
type message struct {
	ID      *int64         `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  jsontext.Value `json:"params,omitzero"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *cdp.Error     `json:"error,omitzero"`
	Session string         `json:"sessionId,omitzero"`
}

func (m message) size() int { return len(m.Params) + len(m.Result) }

// outbox keeps a slow client from holding up the CDP reader, which all agents share.
type outbox struct {
	wake chan struct{}
	// giveUp ends the connection.
	giveUp func()

	mu       sync.Mutex
	messages []message
	size     int
}

// put never waits.
func (o *outbox) put(m message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.size > mostUnsent {
		o.giveUp()
		return
	}
	o.messages = append(o.messages, m)
	o.size += m.size()
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// drain writes what has been put, in order. When stop is closed it writes the rest and returns.
func (o *outbox) drain(ctx context.Context, socket *websocket.Conn, stop <-chan struct{}) {
	for last := false; !last; {
		select {
		case <-o.wake:
		case <-stop:
			last = true
		}
		o.mu.Lock()
		batch := o.messages
		o.messages = nil
		o.size = 0
		o.mu.Unlock()
		for _, m := range batch {
			data, err := json.Marshal(m, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
			if err != nil || socket.Write(ctx, websocket.MessageText, data) != nil {
				o.giveUp()
				return
			}
		}
	}
}
