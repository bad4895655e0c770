package wrap

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
	"github.com/pitwall-dev/pitwall/core"
)

// callParams are those of tools/call.
type callParams struct {
	Name string `json:"name"`
	Args raw    `json:"arguments"`
	Meta struct {
		Progress raw `json:"progressToken"`
		// Protocol is set from version 2026-07-28 on, whose results name their type.
		Protocol string `json:"io.modelcontextprotocol/protocolVersion"`
	} `json:"_meta"`
}

// call gives a tool call its place in the workbench's order, and answers it later.
func (w *wrapper) call(ctx context.Context, request message) {
	var params callParams
	if decode(request.Params, &params) != nil || params.Name == "" {
		w.client.send(failure(request.ID, invalidParams, "tools/call needs the name of a tool"))
		return
	}
	bench, err := w.workbench.connect(ctx, relay.Target.Reach)
	if err != nil {
		w.client.send(refusal(request, params, core.CodeBrowserUnavailable+": "+err.Error()+". Nothing was done."))
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	w.calls.Store(string(request.ID), cancel)
	tool := w.server.tool(params.Name)
	var answer atomic.Pointer[message]
	forward := func(ctx context.Context) (core.WrappedReply, error) {
		m, err := w.server.call(ctx, request.Params)
		answer.Store(&m)
		reply := replyOf(m)
		reply.Text = strings.ReplaceAll(reply.Text, w.workbench.token, "[redacted]")
		return reply, err
	}
	call := core.WrappedCall{Tool: params.Name, Args: json.RawMessage(params.Args), ReadOnly: tool.Hints.ReadOnly}
	wait := bench.StartWrapped(ctx, call, forward, w.progress(params.Meta.Progress))
	w.running.Go(func() {
		defer cancel()
		defer w.calls.Delete(string(request.ID))
		verdict, err := wait()
		if errors.Is(err, link.ErrLost) {
			err = relay.Lost()
		}
		switch {
		case ctx.Err() != nil: // nobody waits for it
		case err != nil:
			w.client.send(refusal(request, params, err.Error()))
		case verdict.Refusal != "":
			w.client.send(refusal(request, params, verdict.Refusal))
		default:
			m := *answer.Load()
			m.ID = request.ID
			m.Result = withRemarks(m.Result, verdict.Remarks, tool.Output != nil)
			w.client.send(m)
		}
	})
}

// progress keeps a client that has asked for it from giving up on a call that waits.
func (w *wrapper) progress(token raw) func(string) {
	if token == nil {
		return nil
	}
	count := 0
	return func(why string) {
		count++
		params := map[string]any{"progressToken": token, "progress": count, "message": why}
		w.client.send(message{Method: "notifications/progress", Params: encode(params)})
	}
}

func textBlock(text string) raw { return encode(map[string]string{"type": "text", "text": text}) }

func refusal(request message, params callParams, text string) message {
	result := map[string]any{"content": []raw{textBlock(text)}, "isError": true}
	if params.Meta.Protocol != "" {
		result["resultType"] = "complete"
	}
	return message{ID: request.ID, Result: encode(result)}
}

// replyOf is a server's response as it is logged.
func replyOf(m message) core.WrappedReply {
	var failed struct {
		Message string `json:"message"`
	}
	if m.Error != nil && decode(m.Error, &failed) == nil {
		return core.WrappedReply{Text: failed.Message, IsError: true}
	}
	var result struct {
		Content []struct {
			Type string `json:"type"`
			Text string `json:"text"`
			Data []byte `json:"data"`
		} `json:"content"`
		IsError bool `json:"isError"`
	}
	_ = decode(m.Result, &result) // the client gets it as it is, whatever is logged
	reply := core.WrappedReply{IsError: result.IsError}
	var texts []string
	for _, block := range result.Content {
		switch block.Type {
		case "text":
			texts = append(texts, block.Text)
		case "image":
			reply.Image = block.Data
		}
	}
	reply.Text = strings.Join(texts, "\n")
	return reply
}

// withRemarks adds a block of text to a result.
func withRemarks(result raw, remarks string, mustBeStructured bool) raw {
	var fields map[string]raw
	var content []raw
	if remarks == "" || decode(result, &fields) != nil || decode(fields["content"], &content) != nil {
		return result
	}
	fields["content"] = encode(append(content, textBlock(remarks)))
	if !mustBeStructured {
		delete(fields, "structuredContent") // beside it, some clients show the model no text
	}
	return encode(fields)
}
