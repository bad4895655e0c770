package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Document is Pitwall's isolated world in one frame's current document.
type Document struct {
	tab       *Tab
	frame     *frame
	number    int
	session   string
	context   string
	contextID int64
	probe     sync.Once
	// loadedBy is the call that loaded the document, or 0.
	loadedBy int64
	// intercepting is true once a headless document's file choosers come here.
	intercepting atomic.Bool

	// Guarded by browser.mu.
	parent *Document
	owner  int            // the iframe's key in parent
	frames map[int]string // frame ids by their iframes' keys

	// Guarded by tab.reading.
	version int
	nodes   map[int]ax.Node
	lines   ax.Tree
	ahead   *ahead
}

// Main returns the main frame's document, waiting if it is between two.
func (t *Tab) Main(ctx context.Context) (*Document, error) {
	var d *Document
	var obstacle error
	err := t.browser.until(ctx, func() bool {
		d, obstacle = t.main().doc, context.Cause(t.calm)
		return d != nil || obstacle != nil
	})
	if obstacle != nil {
		return nil, obstacle
	}
	if err == nil {
		err = t.trespass()
	}
	return d, err
}

// Session is the CDP session that the document's frame belongs to.
func (d *Document) Session() string { return d.session }

// Command runs a CDP command in the document's session.
func (d *Document) Command(ctx context.Context, method string, params, result any) error {
	return d.tab.Wait(ctx, d.session, d.tab.browser.Send(d.session, method, params), result)
}

// Send calls a function of the page script's api and does not wait.
func (d *Document) Send(function string, request any) *cdp.Pending {
	d.probe.Do(func() {
		if d.tab.browser.Info.Kind == cdp.Extension {
			return // it has been there since the document began
		}
		d.tab.browser.Send(d.session, runtime.CommandEvaluate, Params{
			"expression":            d.tab.browser.scripts.probe,
			"uniqueContextId":       locked(d.tab, func() string { return d.frame.pageContext }),
			"includeCommandLineAPI": true,
			"silent":                true,
		})
	})
	// Chrome would compile each argument of a function as a script of its own.
	argument, _ := json.Marshal(request, jsontext.AllowInvalidUTF8(true)) // plain data
	return d.tab.browser.Send(d.session, runtime.CommandEvaluate, Params{
		"expression":      fmt.Sprintf("pitwall.call(%q, %s)", function, argument),
		"uniqueContextId": d.context,
		"awaitPromise":    true,
	})
}

// Call calls a function of the page script's api. A Refusal there is a coded
// error here, whose message lacks its subject: "is no longer in the page".
func (d *Document) Call(ctx context.Context, function string, request, result any) error {
	if function != "look" && function != "find" && function != "showsText" {
		return d.receive(ctx, d.Send(function, request), result)
	}
	// These can take seconds on a huge page, which has not hung for that.
	work := ownWork{d.tab.ping(d.session), d.Send(function, request)}
	d.tab.browser.update(func() { d.tab.reads = work })
	defer d.tab.browser.update(func() { d.tab.reads = ownWork{} })
	return d.receive(ctx, work.read, result)
}

func (d *Document) receive(ctx context.Context, p *cdp.Pending, result any) error {
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	if err := d.tab.wait(ctx, d.session, p, &reply, true); err != nil {
		return err
	}
	if reply.Exception != nil {
		return fault.New(fault.ScriptError, "Pitwall could not read the page: %s", exceptionText(reply.Exception))
	}
	answer := struct {
		Value   any        `json:"value"`
		Code    fault.Code `json:"code"`
		Message string     `json:"message"`
	}{Value: result}
	if err := json.Unmarshal([]byte(reply.Result.Value), &answer, jsontext.AllowInvalidUTF8(true)); err != nil {
		return fmt.Errorf("reading the page script's answer: %w", err)
	}
	if answer.Code != "" {
		return &refusal{fault.Error{Code: answer.Code, Message: ax.Plain(answer.Message)}}
	}
	return nil
}

// refusal is an error of the page script that still needs its subject.
type refusal struct{ cause fault.Error }

func (r *refusal) Error() string { return r.cause.Error() }
func (r *refusal) Unwrap() error { return &r.cause }

// about completes a refusal with what it is about.
func about(subject string, err error) error {
	if r, ok := errors.AsType[*refusal](err); ok {
		return fault.New(r.cause.Code, "%s %s.", subject, r.cause.Message)
	}
	return err
}

func exceptionText(e *runtime.ExceptionDetails) string {
	text := e.Text
	if e.Exception != nil && e.Exception.Description != "" {
		text, _, _ = strings.Cut(e.Exception.Description, "\n    at ")
	} else if e.Exception != nil {
		text += " " + string(e.Exception.Value)
	}
	return ax.Clip(ax.Plain(text), 1000)
}

// Evaluate runs an expression in the isolated world and returns a handle to its value.
func (d *Document) Evaluate(ctx context.Context, expression string) (objectID string, err error) {
	var reply runtime.EvaluateResult
	if err := d.Command(ctx, runtime.CommandEvaluate, Params{"expression": expression, "uniqueContextId": d.context}, &reply); err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", &refusal{fault.Error{Code: fault.StaleRef, Message: "is no longer in the page"}}
	}
	return string(reply.Result.ObjectID), nil
}

// Release frees a handle.
func (d *Document) Release(objectID string) {
	d.tab.browser.Send(d.session, runtime.CommandReleaseObject, Params{"objectId": objectID})
}

// domNode is what Chrome knows of an element.
type domNode struct {
	BackendNodeID int64  `json:"backendNodeId"`
	FrameID       string `json:"frameId"`
}

func (d *Document) domNode(ctx context.Context, key int) (domNode, error) {
	var reply struct {
		Node domNode `json:"node"`
	}
	object, err := d.Evaluate(ctx, fmt.Sprintf("pitwall.byID(%d)", key))
	if err != nil {
		return reply.Node, err
	}
	defer d.Release(object)
	err = d.Command(ctx, "DOM.describeNode", Params{"objectId": object}, &reply)
	return reply.Node, err
}

// resolve returns a handle to a node in one of the frame's worlds.
func (d *Document) resolve(ctx context.Context, backendNodeID, contextID int64) (string, error) {
	var reply struct {
		Object runtime.RemoteObject `json:"object"`
	}
	err := d.Command(ctx, "DOM.resolveNode", Params{"backendNodeId": backendNodeID, "executionContextId": contextID}, &reply)
	return string(reply.Object.ObjectID), err
}

// CallOnNode runs a function in the isolated world with a node as its `this`,
// and reads what it returns.
func (d *Document) CallOnNode(ctx context.Context, backendNodeID int64, function string, result any) error {
	object, err := d.resolve(ctx, backendNodeID, d.contextID)
	if err != nil {
		return err
	}
	defer d.Release(object)
	var reply struct {
		Result struct {
			Value any `json:"value"`
		} `json:"result"`
	}
	reply.Result.Value = result
	return d.Command(ctx, runtime.CommandCallFunctionOn, Params{"objectId": object, "functionDeclaration": function, "returnByValue": true}, &reply)
}

// child returns the document in one of this one's iframes, or nil if it has none yet.
func (d *Document) child(ctx context.Context, key int) *Document {
	t := d.tab
	find := func() *Document {
		f := t.frames[d.frames[key]]
		if f == nil || f.doc == nil {
			return nil
		}
		f.doc.parent, f.doc.owner = d, key
		return f.doc
	}
	if child := locked(t, find); child != nil {
		return child
	}
	node, err := d.domNode(ctx, key)
	if err != nil {
		return nil
	}
	setup := locked(t, func() *cdp.Pending {
		if d.frames == nil {
			d.frames = map[int]string{}
		}
		d.frames[key] = node.FrameID
		if f := t.frames[node.FrameID]; f != nil {
			return f.setup
		}
		return nil
	})
	if setup != nil {
		// Chrome holds back only frames that make a request, so a sandboxed srcdoc loads before its scripts are in.
		brief, cancel := context.WithTimeout(ctx, frameTimeout)
		defer cancel()
		_ = t.Wait(brief, t.Session(), setup, nil) // then it has no document yet
	}
	return locked(t, find)
}

// enclosing returns the document around this one and the key of its iframe there.
func (d *Document) enclosing() (*Document, int) {
	d.tab.browser.mu.Lock()
	defer d.tab.browser.mu.Unlock()
	return d.parent, d.owner
}

// Documents lists the main document and those of all visible frames.
func (t *Tab) Documents(ctx context.Context) ([]*Document, error) {
	main, err := t.Main(ctx)
	if err != nil {
		return nil, err
	}
	docs := []*Document{main}
	if locked(t, func() bool { return len(t.frames) == 1 }) {
		return docs, nil
	}
	for i := 0; i < len(docs); i++ {
		var keys []int
		if err := docs[i].patiently(ctx, "shownFrames", nil, &keys); err != nil {
			return nil, err
		}
		for _, key := range keys {
			if child := docs[i].child(ctx, key); child != nil {
				docs = append(docs, child)
			}
		}
	}
	return docs, nil
}

// patiently is Call, except that a child frame that is slow or gone counts as
// having nothing to say: an advert must not hold up the page.
func (d *Document) patiently(ctx context.Context, function string, request, result any) error {
	if parent, _ := d.enclosing(); parent == nil {
		return d.Call(ctx, function, request, result)
	}
	brief, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	if err := d.Call(brief, function, request, result); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return d.tab.Obstacle()
}

func (t *Tab) documentOf(id ax.ID) *Document {
	return locked(t, func() *Document {
		for _, f := range t.frames {
			if f.doc != nil && f.doc.number == id.Doc {
				return f.doc
			}
		}
		return nil
	})
}
