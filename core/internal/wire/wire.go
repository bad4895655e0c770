// Package wire sends cdproto's typed commands over a cdp.Conn and decodes its
// typed events. Commands and events keep the order that the connection gives them.
package wire

import (
	"context"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
)

// None is the parameters, or the result, of a command that has none.
type None = proto.Empty

// Session is where commands go: a target's session, or the browser itself if ID is empty.
type Session struct {
	Conn *cdp.Conn
	ID   string
}

// Reply is the future result of a command in flight.
type Reply[R any] struct {
	*cdp.Pending
	method string
}

// Send queues a command and returns at once, so the CDP reader may call it.
func Send[P, R any](s Session, command proto.Command[P, R], params P) Reply[R] {
	return Reply[R]{Pending: s.Conn.Send(s.ID, command.Method, params), method: command.Method}
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s Session, command proto.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Result(ctx)
}

// Do sends a command and waits for it, without decoding its result.
func Do[P, R any](ctx context.Context, s Session, command proto.Command[P, R], params P) error {
	return Send(s, command, params).Wait(ctx, nil)
}

// Result waits for the command and decodes its result.
func (r Reply[R]) Result(ctx context.Context) (R, error) {
	var result R
	if r.Wait(ctx, &result) == nil {
		return result, nil
	}
	// Either the command failed, or its result needs the more forgiving decoder.
	var raw jsontext.Value
	if err := r.Wait(ctx, &raw); err != nil {
		return result, err
	}
	if err := unmarshal(raw, &result); err != nil {
		return result, fmt.Errorf("%s: %w", r.method, err)
	}
	return result, nil
}

// WithParams gives a command another type of parameters. It is for the fields
// that cdproto leaves out when they are zero although Chrome needs them: embed
// cdproto's struct, and declare those fields again without omitzero.
func WithParams[Q, P, R any](command proto.Command[P, R]) proto.Command[Q, R] {
	return proto.Command[Q, R](command)
}

// WithResult gives a command another type of result, such as one that reads
// only part of a large answer.
func WithResult[S, P, R any](command proto.Command[P, R]) proto.Command[P, S] {
	return proto.Command[P, S](command)
}
