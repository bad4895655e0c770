package endpoint

import (
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

const (
	longestToolName = 100
	// mostStepsTold is how many of the steps that have run a reply names.
	mostStepsTold = 10
)

// The arguments in which servers take files, and options to choose.
var (
	pathNames   = regexp.MustCompile(`^(files?|paths?|(file|local)_?(path|name)s?)$`)
	optionNames = regexp.MustCompile(`^values$`)
)

// ToolCall is a call to the MCP server that drives the endpoint.
type ToolCall struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
	// ReadOnly is the server's own hint.
	ReadOnly bool `json:"read_only,omitempty"`
}

// ToolReply is that server's answer.
type ToolReply struct {
	Text    string `json:"text"`
	IsError bool   `json:"is_error,omitempty"`
	Image   []byte `json:"image,omitempty"`
}

// Verdict says what the agent is to be told of a call.
type Verdict struct {
	// Refusal, if set, is an error that takes the place of the server's answer.
	Refusal string `json:"refusal,omitempty"`
	// Remarks go after the server's answer.
	Remarks string `json:"remarks,omitempty"`
}

// Forward has the server run a call.
type Forward func(ctx context.Context) (ToolReply, error)

// Call takes a call through the gate and the log. It has its place in the order when Call
// returns. forward is called again if the server gave up before the human said yes.
func (e *Endpoint) Call(ctx context.Context, call ToolCall, forward Forward, progress func(string)) (wait func() Verdict) {
	place := e.calls.Join()
	return func() Verdict {
		defer place.Leave()
		_ = place.Wait(ctx) // the call is then logged as cancelled
		w := &wrappedCall{endpoint: e, kind: kindOf(call), forward: forward}
		w.arguments = readArguments(call.Args, w.kind.reads())
		answer := e.agent.Start(ctx, engine.Request{
			Tool:     ax.Clip(ax.Plain(call.Tool), longestToolName),
			Args:     w.arguments.raw,
			Progress: progress,
			Wrapped: &engine.Wrapped{
				Like:     w.kind.like,
				Effect:   w.kind.effect,
				Stepwise: w.kind.stepwise,
				Options:  w.arguments.stringsUnder(optionNames),
				Logged:   w.arguments.logged,
				Run:      w.run,
			},
		})()
		if answer.Code != "" && answer.Code != string(fault.ToolError) {
			return Verdict{Refusal: answer.Text}
		}
		return Verdict{Remarks: answer.Remarks}
	}
}

// wrappedCall is a ToolCall on its way.
type wrappedCall struct {
	endpoint  *Endpoint
	kind      kind
	arguments *arguments
	forward   Forward
}

func (w *wrappedCall) run(ctx context.Context, c *engine.Call) (engine.Result, error) {
	if err := w.check(); err != nil {
		return engine.Result{}, err
	}
	var held engine.Reply
	for {
		a := &attempt{ctx: ctx, call: c, arguments: w.arguments, answered: make(chan struct{})}
		answer, err := w.try(a)
		if held.Code != "" {
			// A yes that the new run has not used would tell the agent to send the call once more.
			w.endpoint.gate.Cancel(held.Call)
		}
		refusal, done, approved := a.outcome()
		// Only of a call that is all steps is it known that nothing else has run.
		untouched := w.kind.stepwise && !a.touched.Load()
		if !untouched {
			c.Did(true)
		}
		if err == nil && refusal.Code == "" {
			return w.result(c, answer, done, approved)
		}
		if err == nil && refusal.Code == string(fault.Held) {
			err = c.AwaitDecision(refusal)
			if err == nil && untouched {
				held = refusal
				continue
			}
			if err == nil {
				err = fault.New(fault.Held, "The human's answer came after the server had given up, so the call went no further. Send it again.")
			}
		} else if err == nil {
			err = refusal.Failure()
		}
		return engine.Result{Text: w.alreadyRun(done), Subject: subjectOf(done)}, err
	}
}

// check refuses what no guard would see: a server may read the files to upload by itself.
func (w *wrappedCall) check() error {
	if secrets.Mentions(string(w.arguments.raw)) {
		return errSecretNamed
	}
	if w.kind.effect != engine.Uploads {
		return nil
	}
	paths := w.arguments.stringsUnder(pathNames)
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(w.endpoint.agent.Grants.WorkDir, path)
		}
	}
	return w.endpoint.checkFiles(paths)
}

// try returns once the server has answered and the steps that it made are logged.
func (w *wrappedCall) try(a *attempt) (ToolReply, error) {
	e := w.endpoint
	e.open.Store(a)
	answer, err := w.forward(a.ctx)
	// The steps of a call that was given up end with its context. This could reach them first, and leave a card open.
	if a.ctx.Err() == nil {
		close(a.answered)
	}
	e.rest(restLimit)
	e.open.Store(nil)
	if a.ctx.Err() != nil {
		return answer, context.Cause(a.ctx)
	}
	return answer, err
}

func (w *wrappedCall) result(c *engine.Call, answer ToolReply, done []string, approved bool) (engine.Result, error) {
	e := w.endpoint
	if approved && !c.Approved() {
		c.Note(reply.Approved{}.Words())
	}
	if approved && answer.IsError {
		c.Note(w.alreadyRun(done)) // the server may have given up just as the input went
	}
	if w.kind.like == "navigate" && !answer.IsError && !e.connected.Load() {
		const unwatched = "This server has not connected to Pitwall's browser, so what it does is neither seen nor gated. " +
			"Put {cdp} where its command takes a CDP address."
		e.warn(unwatched)
		c.Note(unwatched)
	}
	text := e.typed.scrub(w.arguments.scrub(answer.Text))
	result := engine.Result{Text: text, Subject: subjectOf(done), Image: answer.Image, MaxChars: reply.MostChars}
	if answer.IsError {
		return result, fault.AfterAction(fault.ToolError, "%s", headline(text))
	}
	return result, nil
}

// alreadyRun tells the agent what repeating the call would repeat.
func (w *wrappedCall) alreadyRun(done []string) string {
	var lines []string
	if len(done) > 0 {
		lines = append(lines, "This has already run, and would run again if you repeat the call:")
		// Pitwall's refs mean nothing to the server.
		lines = append(lines, ownRef.ReplaceAllString(strings.Join(done[:min(len(done), mostStepsTold)], "\n"), ""))
	}
	if len(done) > mostStepsTold {
		lines = append(lines, "and "+ax.Count(len(done)-mostStepsTold, "more step"))
	}
	if w.kind.effect == engine.RunsScript {
		lines = append(lines, "The script has run up to that point.")
	}
	return strings.Join(lines, "\n")
}

var ownRef = regexp.MustCompile(`\[e\d+\] `)

func subjectOf(done []string) string {
	if len(done) < 2 {
		return ""
	}
	return ax.Count(len(done), "step")
}

// headline is the first line of a reply that is not a heading.
func headline(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return ax.Plain(line)
		}
	}
	return "The server gave no reason."
}
