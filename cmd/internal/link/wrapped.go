package link

import (
	"context"
	"errors"

	"github.com/pitwall-dev/pitwall/core"
)

// EndpointPath is followed by the token in a CDP address.
const EndpointPath = "/cdp/"

// A wrapped call goes to and fro: the workbench asks the wrapper to forward it, gets
// the server's answer, and then gives its verdict or asks once more.

// serverAnswer is what came of forwarding a call.
type serverAnswer struct {
	Reply core.WrappedReply `json:"reply"`
	Error string            `json:"error,omitempty"`
}

// StartWrapped is core.Endpoint.Call across the connection. forward must return when its context ends.
func (c *Client) StartWrapped(ctx context.Context, call core.WrappedCall, forward func(context.Context) (core.WrappedReply, error), progress func(string)) func() (core.WrappedVerdict, error) {
	ctx, cancel := context.WithCancel(ctx)
	wait := c.await(ctx, request{Wrapped: &call}, waiter{progress: progress, forward: func(id uint64) {
		reply, err := forward(ctx)
		answer := serverAnswer{Reply: reply}
		if err != nil {
			answer.Error = err.Error()
		}
		if ctx.Err() == nil {
			_ = c.wire.send(request{ID: id, Answer: &answer}) // the reader notices a broken connection
		}
	}})
	return func() (core.WrappedVerdict, error) {
		defer cancel()
		r, err := wait()
		return r.Verdict, err
	}
}

func (s *server) beginWrapped(ctx context.Context, req request) (finish func() (response, error)) {
	answers := make(chan serverAnswer, 1)
	s.answers.Store(req.ID, answers)
	forward := func(ctx context.Context) (core.WrappedReply, error) {
		if err := s.send(response{ID: req.ID, Forward: true}); err != nil {
			return core.WrappedReply{}, err
		}
		select {
		case answer := <-answers:
			if answer.Error != "" {
				return answer.Reply, errors.New(answer.Error)
			}
			return answer.Reply, nil
		case <-ctx.Done():
			return core.WrappedReply{}, context.Cause(ctx)
		}
	}
	wait := s.access.Wrapped.Call(ctx, *req.Wrapped, forward, s.progressOf(req))
	return func() (response, error) {
		defer s.answers.Delete(req.ID)
		return response{Verdict: wait()}, nil
	}
}

func (s *server) takeAnswer(req request) {
	waiting, ok := s.answers.Load(req.ID)
	if !ok {
		return
	}
	select {
	case waiting.(chan serverAnswer) <- *req.Answer:
	default:
	}
}
