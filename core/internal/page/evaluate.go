package page

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

var (
	returnsValue = regexp.MustCompile(`\breturn\b`)
	// looksLikeStatement matches the expressions that a script would take for a block or a declaration.
	looksLikeStatement = regexp.MustCompile(`^(\{|function|async function)`)
)

// evaluator runs an agent's scripts in the page's own world.
type evaluator struct{ page *renderer.Page }

// BeginScript tells the page that the current call is about to run a script
// there, in the element's frame if it has one.
func (v *evaluator) BeginScript(e *Element) {
	d := v.page.Frames.Main().Document
	if e != nil {
		d = e.Doc
	}
	if d != nil {
		d.Send(script.BeginScript())
	}
}

// Evaluate runs a script and returns its value as JSON, or nil for undefined.
// The script may be an expression, statements or a function; with an element it
// runs in that frame, where the element is `el` and the function's argument.
func (v *evaluator) Evaluate(ctx context.Context, source string, e *Element) ([]byte, error) {
	d, err := v.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	var subject []*runtime.CallArgument
	if e != nil {
		d = e.Doc
		node, err := e.BackendNodeID(ctx)
		if err != nil {
			return nil, err
		}
		handle, err := d.Handle(ctx, node, d.PageWorld())
		if err != nil {
			return nil, err
		}
		defer d.Release(handle)
		subject = []*runtime.CallArgument{{ObjectID: handle}}
	}
	value, err := runOnce(ctx, d, source, subject)
	if err != nil {
		return nil, err
	}
	if value.ObjectID != "" {
		// Functions are called, promises awaited and the rest made fit for JSON.
		defer d.Release(value.ObjectID)
		value, err = callInPage(ctx, d, runtime.CallFunctionOnParams{
			ObjectID:            value.ObjectID,
			FunctionDeclaration: v.page.Sources.Value,
			Arguments:           append([]*runtime.CallArgument{{ObjectID: value.ObjectID}}, subject...),
			ReturnByValue:       new(true),
		})
		if err != nil {
			return nil, err
		}
	}
	if value.UnserializableValue != "" {
		return []byte(`"` + value.UnserializableValue + `"`), nil
	}
	if value.Subtype == "null" {
		return []byte("null"), nil
	}
	return value.Value, nil
}

// IsMalformed reports whether a script parses in no form, and so would never run.
func (v *evaluator) IsMalformed(ctx context.Context, source string) bool {
	d, err := v.page.Main(ctx)
	if err != nil {
		return false
	}
	function, err := asFunction(ctx, d, source, false)
	if err != nil {
		return false
	}
	if function != "" {
		source = "(" + function + ")"
	}
	ok, err := parses(ctx, d, source)
	return err == nil && !ok
}

// Interrupted reports whether a script's error only means that the script made
// the page navigate, close or open a dialog before it could return.
func (v *evaluator) Interrupted(err error) bool {
	return !errors.As(err, new(problem.NotRunError)) && v.page.IsReaction(err)
}

// dataChunk keeps each message well under what any connection takes.
const dataChunk = 384 << 10

// SetData puts a value at window.pitwallData[key]. kind says what the bytes
// are: text, json or binary.
func (v *evaluator) SetData(ctx context.Context, key, kind string, data []byte) error {
	d, err := v.page.Main(ctx)
	if err != nil {
		return err
	}
	// The parts gather where the page cannot see them, so it never has half a value.
	parts, err := evaluateInPage(ctx, d, runtime.EvaluateParams{Expression: script.NewParts})
	if err != nil {
		return err
	}
	defer d.Release(parts.ObjectID)
	call := func(function string, argument any) error {
		encoded, err := json.Marshal(argument, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		_, err = callInPage(ctx, d, runtime.CallFunctionOnParams{
			ObjectID:            parts.ObjectID,
			FunctionDeclaration: function,
			Arguments:           []*runtime.CallArgument{{Value: encoded}},
		})
		return err
	}
	for chunk := range slices.Chunk(data, dataChunk) {
		if err := call(script.AddPart, chunk); err != nil {
			return err
		}
	}
	return call(v.page.Sources.JoinParts(), script.PageData{Key: key, Kind: kind, Size: len(data)})
}

// runOnce runs a script in the first form in which it parses.
func runOnce(ctx context.Context, d *Document, source string, subject []*runtime.CallArgument) (*runtime.RemoteObject, error) {
	function, err := asFunction(ctx, d, source, subject != nil)
	switch {
	case err != nil:
		return nil, err
	case function == "":
		// REPL mode allows await at the top, and declaring the same name again.
		return evaluateInPage(ctx, d, runtime.EvaluateParams{Expression: source, ReplMode: new(true)})
	case subject == nil:
		return callInPage(ctx, d, runtime.CallFunctionOnParams{FunctionDeclaration: function, UniqueContextID: d.PageWorld().UniqueID})
	}
	return callInPage(ctx, d, runtime.CallFunctionOnParams{FunctionDeclaration: function, ObjectID: subject[0].ObjectID, Arguments: subject})
}

// asFunction returns the function that stands for a script, or "" if the
// script is to run as it is. It runs none of the script.
func asFunction(ctx context.Context, d *Document, source string, hasElement bool) (string, error) {
	withBody := func(body string) string { return "async function (el) {\n" + body + "\n}" }
	expression := strings.TrimRight(strings.TrimSpace(source), ";")
	if hasElement || looksLikeStatement.MatchString(expression) {
		function := withBody("return (" + expression + "\n)")
		ok, err := parses(ctx, d, "("+function+")")
		if ok || err != nil {
			return function, err
		}
	}
	if hasElement {
		return withBody(source), nil
	}
	if !returnsValue.MatchString(source) {
		return "", nil
	}
	ok, err := parses(ctx, d, source)
	if ok || err != nil {
		return "", err
	}
	return withBody(source), nil
}

// parses reports whether source is a valid script, without running it. Chrome
// cannot compile in REPL mode alone, so the source is evaluated with a last
// statement that can never parse. The parser complains of that statement only
// if all before it was in order.
func parses(ctx context.Context, d *Document, source string) (bool, error) {
	const label = "pitwallEndOfScript"
	reply, err := renderer.Call(ctx, d.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      source + "\n;break " + label,
		UniqueContextID: d.World.UniqueID,
		ReplMode:        new(true),
	})
	if err != nil {
		return false, problem.NotRunError{Cause: err}
	}
	return reply.ExceptionDetails != nil && strings.Contains(renderer.ExceptionText(reply.ExceptionDetails), label), nil
}

func evaluateInPage(ctx context.Context, d *Document, params runtime.EvaluateParams) (*runtime.RemoteObject, error) {
	params.UniqueContextID = d.PageWorld().UniqueID
	params.AwaitPromise = new(true)
	params.UserGesture = new(true)
	reply, err := renderer.Call(ctx, d.Session, runtime.Evaluate, params)
	return reply.Result, cmp.Or(err, thrown(reply.ExceptionDetails))
}

func callInPage(ctx context.Context, d *Document, params runtime.CallFunctionOnParams) (*runtime.RemoteObject, error) {
	params.AwaitPromise = new(true)
	params.UserGesture = new(true)
	reply, err := renderer.Call(ctx, d.Session, runtime.CallFunctionOn, params)
	return reply.Result, cmp.Or(err, thrown(reply.ExceptionDetails))
}

func thrown(exception *runtime.ExceptionDetails) error {
	if exception == nil {
		return nil
	}
	return problem.Thrown(renderer.ExceptionText(exception))
}
