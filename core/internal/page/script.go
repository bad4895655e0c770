package page

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

var returnsValue = regexp.MustCompile(`\breturn\b`)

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

// run tries the script as it is, then as the body of a function. Only a syntax
// error leads to the second try, so nothing runs twice.
func (d *Document) run(ctx context.Context, script string, subject []Params) (*runtime.RemoteObject, error) {
	context := locked(d.tab, func() string { return d.frame.pageContext })
	asFunction := func(body string) (*runtime.RemoteObject, error) {
		params := Params{"functionDeclaration": "async function (el) {\n" + body + "\n}", "uniqueContextId": context}
		if subject != nil {
			params = Params{"functionDeclaration": params["functionDeclaration"], "objectId": subject[0]["objectId"], "arguments": subject}
		}
		return d.remote(ctx, runtime.CommandCallFunctionOn, params)
	}
	trimmed := strings.TrimRight(strings.TrimSpace(script), ";")
	var value *runtime.RemoteObject
	var err error
	if subject != nil || strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "function") || strings.HasPrefix(trimmed, "async function") {
		if value, err = asFunction("return (" + trimmed + "\n)"); !errors.Is(err, errSyntax) {
			return value, err
		}
	}
	if subject == nil {
		// REPL mode allows await at the top, and declaring the same name again.
		value, err = d.remote(ctx, runtime.CommandEvaluate, Params{"expression": script, "uniqueContextId": context, "replMode": true})
	}
	if errors.Is(err, errSyntax) && (subject != nil || returnsValue.MatchString(script)) {
		return asFunction(script)
	}
	return value, err
}

var errSyntax = errors.New("the script does not parse")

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
	err := fault.New(fault.ScriptError, "%s", exceptionText(thrown))
	// A SyntaxError thrown while running, as by JSON.parse, has a stack.
	if e := thrown.Exception; e != nil && e.ClassName == "SyntaxError" && !strings.Contains(e.Description, "\n    at ") {
		return nil, errors.Join(err, errSyntax)
	}
	return nil, err
}

// Interrupted reports whether a script's error only means that the script made
// the page navigate, close or open a dialog before it could return.
func (t *Tab) Interrupted(err error) bool { return t.isSequel(err) }
