package monitor

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const (
	copyTimeout = 15 * time.Second
	// closeGrace lets the last bodies reach the recording before a tab goes.
	closeGrace = 250 * time.Millisecond
)

// bodyReader asks Chrome for the bodies of a tab's requests.
type bodyReader struct {
	conn   *cdp.Conn
	ctx    context.Context
	cancel context.CancelFunc
	jobs   jobs
	// assetTurn makes scripts, styles and images take turns, so that copying
	// them never crowds out a call.
	assetTurn chan struct{}
}

func newBodyReader(conn *cdp.Conn) *bodyReader {
	ctx, cancel := context.WithCancel(context.Background())
	return &bodyReader{conn: conn, ctx: ctx, cancel: cancel, assetTurn: make(chan struct{}, 1)}
}

func (b *bodyReader) close() {
	grace := time.AfterFunc(closeGrace, b.cancel)
	b.jobs.wait(context.Background())
	grace.Stop()
	b.cancel()
}

// order returns a function that waits for a finished request's response body. An
// urgent one is asked for at once, because it is lost when the page moves on.
func (b *bodyReader) order(session string, id network.RequestID, urgent bool) func() ([]byte, error) {
	var asked bodyReply
	if urgent {
		asked = b.ask(session, id)
	}
	return func() ([]byte, error) {
		ctx, cancel := context.WithTimeout(b.ctx, copyTimeout)
		defer cancel()
		if urgent {
			return awaitBody(ctx, asked)
		}
		select {
		case b.assetTurn <- struct{}{}:
			defer func() { <-b.assetTurn }()
			return awaitBody(ctx, b.ask(session, id))
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

type bodyReply = wire.Reply[network.GetResponseBodyResult]

func (b *bodyReader) in(session string) wire.Session { return wire.Session{Conn: b.conn, ID: session} }

func (b *bodyReader) ask(session string, id network.RequestID) bodyReply {
	return wire.Send(b.in(session), network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
}

func awaitBody(ctx context.Context, asked bodyReply) ([]byte, error) {
	result, err := asked.Result(ctx)
	return result.Body, err
}

// soFar returns what has arrived of a response, given a copy of its request.
func (b *bodyReader) soFar(ctx context.Context, r *request) ([]byte, error) {
	if r.Pending {
		params := network.StreamResourceContentParams{RequestID: r.chromeID}
		result, err := wire.Call(ctx, b.in(r.session), network.StreamResourceContent, params)
		if err == nil {
			return result.BufferedData, nil
		}
	}
	// It has finished, perhaps only just.
	return awaitBody(ctx, b.ask(r.session, r.chromeID))
}

// sent returns a request's own body, or nil if Chrome no longer has it.
func (b *bodyReader) sent(ctx context.Context, r *request) []byte {
	params := network.GetRequestPostDataParams{RequestID: r.chromeID}
	result, err := wire.Call(ctx, b.in(r.session), network.GetRequestPostData, params)
	if err != nil {
		return nil
	}
	return result.PostData
}
