package page

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

var (
	returnsValue = regexp.MustCompile(`\breturn\b`)
	// looksLikeStatement matches the expressions that a script would take for a block or a declaration.
	looksLikeStatement = regexp.MustCompile(`^(\{|function|async function)`)
)

// Evaluate runs an agent's script in the page's own world and returns its value
// as JSON, or nil for undefined. The script may be an expression, statements or
// a function; with an element it runs in that frame, where the element is `el`
// and the function's argument.
func (t *Tab) Evaluate(ctx context.Context, script string, e *Element) ([]byte, error) {
	d, err := t.Main(ctx)
	if err != nil {
		return nil, err
	}
	var subject []Params
	if e != nil {
		d = e.Doc
		node, err := e.BackendNodeID(ctx)
		if err != nil {
			return nil, err
		}
		object, err := d.resolve(ctx, node, locked(t, func() int64 { return d.frame.pageID }))
		if err != nil {
			return nil, err
		}
		defer d.Release(object)
		subject = []Params{{"objectId": object}}
	}
	value, err := d.run(ctx, script, subject)
	if err != nil {
		return nil, err
	}
	if value.ObjectID != "" {
		// Functions are called, promises awaited and the rest made fit for JSON.
		defer d.Release(string(value.ObjectID))
		value, err = d.remote(ctx, runtime.CommandCallFunctionOn, Params{
			"objectId": value.ObjectID, "functionDeclaration": t.browser.scripts.value,
			"arguments": append([]Params{{"objectId": value.ObjectID}}, subject...), "returnByValue": true,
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

// run runs the script once, in the first form in which it parses.
func (d *Document) run(ctx context.Context, script string, subject []Params) (*runtime.RemoteObject, error) {
	function, err := d.asFunction(ctx, script, subject != nil)
	if err != nil {
		return nil, err
	}
	context := locked(d.tab, func() string { return d.frame.pageContext })
	switch {
	case function == "":
		// REPL mode allows await at the top, and declaring the same name again.
		return d.remote(ctx, runtime.CommandEvaluate, Params{"expression": script, "uniqueContextId": context, "replMode": true})
	case subject == nil:
		return d.remote(ctx, runtime.CommandCallFunctionOn, Params{"functionDeclaration": function, "uniqueContextId": context})
	}
	return d.remote(ctx, runtime.CommandCallFunctionOn, Params{"functionDeclaration": function, "objectId": subject[0]["objectId"], "arguments": subject})
}

// asFunction returns the function that stands for the script, or "" if the
// script is to run as it is. It runs none of the script.
func (d *Document) asFunction(ctx context.Context, script string, hasElement bool) (string, error) {
	withBody := func(body string) string { return "async function (el) {\n" + body + "\n}" }
	expression := strings.TrimRight(strings.TrimSpace(script), ";")
	if hasElement || looksLikeStatement.MatchString(expression) {
		function := withBody("return (" + expression + "\n)")
		if ok, err := d.parses(ctx, "("+function+")"); ok || err != nil {
			return function, err
		}
	}
	if hasElement {
		return withBody(script), nil
	}
	if !returnsValue.MatchString(script) {
		return "", nil
	}
	if ok, err := d.parses(ctx, script); ok || err != nil {
		return "", err
	}
	return withBody(script), nil
}

// parses reports whether source is a valid script, without running it. Chrome
// cannot compile in REPL mode alone, so the source is evaluated with a last
// statement that can never parse. The parser complains of that statement only
// if all before it was in order.
func (d *Document) parses(ctx context.Context, source string) (bool, error) {
	const label = "pitwallEndOfScript"
	var reply runtime.EvaluateResult
	err := d.Command(ctx, runtime.CommandEvaluate, Params{"expression": source + "\n;break " + label, "uniqueContextId": d.context, "replMode": true}, &reply)
	if err != nil {
		return false, notRun(err)
	}
	return reply.ExceptionDetails != nil && strings.Contains(exceptionText(reply.ExceptionDetails), label), nil
}

// NotRunError is a failure that came before any of a script had run.
type NotRunError struct{ error }

func (e NotRunError) Unwrap() error { return e.error }

func notRun(err error) error { return NotRunError{err} }

func (d *Document) remote(ctx context.Context, method string, params Params) (*runtime.RemoteObject, error) {
	params["awaitPromise"], params["userGesture"] = true, true
	var reply runtime.EvaluateResult
	if err := d.Command(ctx, method, params, &reply); err != nil {
		return nil, err
	}
	thrown := reply.ExceptionDetails
	if thrown == nil {
		return reply.Result, nil
	}
	return nil, fault.New(fault.ScriptError, "%s", exceptionText(thrown))
}

// Interrupted reports whether a script's error only means that the script made
// the page navigate, close or open a dialog before it could return.
func (t *Tab) Interrupted(err error) bool {
	_, early := errors.AsType[NotRunError](err)
	return !early && t.isSequel(err)
}
