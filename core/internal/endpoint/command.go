package endpoint

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// serverError is the code that Chrome gives a command that it refuses.
const serverError = -32000

// command is one that a client has sent.
type command struct {
	ID     int64          `json:"id"`
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
	// Session is empty for the client's browser session.
	Session string `json:"sessionId"`

	client  *client
	session *session
	// attempt is the wrapped call that was open when it came, if any.
	attempt *attempt
	// input has the parameters of a command of the Input domain.
	input input
}

// handler carries out a command, or says why not.
type handler func(ctx context.Context, cmd *command) error

// taking makes a handler that needs the command's parameters. One that cannot be read is refused.
func taking[P any](handle func(ctx context.Context, cmd *command, params P) error) handler {
	return func(ctx context.Context, cmd *command) error {
		var params P
		if err := cmd.decode(&params); err != nil {
			return err
		}
		return handle(ctx, cmd, params)
	}
}

func (cmd *command) decode(params any) error {
	if len(cmd.Params) == 0 {
		return nil
	}
	if err := json.Unmarshal(cmd.Params, params, jsontext.AllowInvalidUTF8(true)); err != nil {
		return fault.New(fault.InvalidArgs, "The parameters of %s cannot be read.", cmd.Method)
	}
	return nil
}

// forward passes the command on, and Chrome's answer back.
func (cmd *command) forward() *cdp.Pending { return cmd.forwardThen(nil) }

// forwardThen is forward with a function that may change the result. That runs on the CDP reader.
func (cmd *command) forwardThen(revise func(result []byte) any) *cdp.Pending {
	var params any
	if len(cmd.Params) > 0 {
		params = cmd.Params
	}
	return cmd.client.guest.Send(cmd.session.id, cmd.Method, params, func(result []byte, err error) {
		if err == nil && revise != nil {
			cmd.answer(revise(result))
		} else {
			cmd.relay(result, err)
		}
	})
}

// replace sends the browser another command in this one's place.
func (cmd *command) replace(method string, params any) {
	cmd.client.guest.Send(cmd.client.guest.Root, method, params, cmd.relay)
}

func (cmd *command) relay(result []byte, err error) {
	if err != nil {
		cmd.fail(err)
		return
	}
	cmd.client.out.put(message{ID: &cmd.ID, Session: cmd.Session, Result: result})
}

func (cmd *command) answer(result any) {
	cmd.relay(json.Marshal(result, jsontext.AllowInvalidUTF8(true)))
}

func (cmd *command) fail(err error) {
	refusal, isChromes := errors.AsType[*cdp.Error](err)
	if !isChromes {
		refusal = &cdp.Error{Code: serverError, Message: "Pitwall: " + err.Error()}
	}
	cmd.client.out.put(message{ID: &cmd.ID, Session: cmd.Session, Error: refusal})
}

func forwardAsItIs(_ context.Context, cmd *command) error {
	cmd.forward()
	return nil
}
