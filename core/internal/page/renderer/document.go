package renderer

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// childLimit is how long a child frame gets to answer a read.
const childLimit = 3 * time.Second

// Document is one frame's current document, as Pitwall's isolated world sees it.
type Document struct {
	Page *Page
	// Number is unique in the browser.
	Number  int
	Session Session
	// World is the isolated world.
	World World
	// LoadedBy is the id of the call that loaded it, or zero.
	LoadedBy int64

	frame *frame // guarded by the lock of Page.Frames
	probe sync.Once
	gone  atomic.Bool
	// intercepting is true once a headless document's file choosers come here.
	intercepting atomic.Bool

	mu     sync.Mutex
	parent *Document
	// iframe is the element in parent that holds this document.
	iframe script.Key
	// children are the frames of this document's iframes, as far as they have been looked up.
	children map[script.Key]proto.FrameID
}

// IsGone is true once Chrome has told of the document's end.
func (d *Document) IsGone() bool { return d.gone.Load() }

// AwaitGone waits briefly for the news of the document's end, which can come
// after the failure that it caused.
func (d *Document) AwaitGone(ctx context.Context) { d.Page.Briefly(ctx, time.Second, d.IsGone) }

// PageWorld is the world of the page's own scripts.
func (d *Document) PageWorld() World {
	d.Page.Frames.mu.Lock()
	defer d.Page.Frames.mu.Unlock()
	return d.frame.pageWorld
}

// Send calls a page script and does not wait.
func (d *Document) Send(request script.Request) *cdp.Pending {
	d.probe.Do(d.installProbe)
	return d.SendAsIs(request)
}

// SendAsIs is Send for a call that needs nothing in the page's own world, and adds nothing there.
func (d *Document) SendAsIs(request script.Request) *cdp.Pending {
	return Send(d.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      request.Expression(),
		UniqueContextID: d.World.UniqueID,
		AwaitPromise:    new(true),
	}).Pending
}

func (d *Document) installProbe() {
	if d.Page.Chrome.Info.Kind == cdp.Extension {
		return // it has been there since the document began
	}
	Send(d.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:            d.Page.Sources.Probe,
		UniqueContextID:       d.PageWorld().UniqueID,
		IncludeCommandLineAPI: new(true),
		Silent:                new(true),
	})
}

// Begin tells the document that what starts from now on is the current call's doing.
func (d *Document) Begin() {
	call := d.Page.CurrentCall.Load()
	if d.Page.Health.Dialog() != nil {
		// The page hears of this only after the script that opened the dialog has gone on and started its work.
		d.Send(script.Resume(call))
		return
	}
	d.Send(script.Begin(call))
}

// InterceptChoosers has the document's file choosers reported instead of shown.
func (d *Document) InterceptChoosers(on bool) {
	// A headless browser has no human to give them back to, and each switch delays the next command.
	if d.Page.Chrome.Info.Headless && (!on || d.intercepting.Swap(true)) {
		return
	}
	Send(d.Session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: on})
}

// Do is Ask for a call that gives nothing.
func (d *Document) Do(ctx context.Context, call script.Call[script.None]) error {
	_, err := Ask(ctx, d, call)
	return err
}

// Ask calls a page script and waits for its result.
func Ask[R any](ctx context.Context, d *Document, call script.Call[R]) (R, error) {
	if !call.IsLong() {
		return Receive(ctx, d, call, d.Send(call))
	}
	before := d.Session.ping()
	sent := d.Send(call)
	d.Page.Watchdog.setLongRead(longRead{before: before, read: sent})
	defer d.Page.Watchdog.setLongRead(longRead{})
	return Receive(ctx, d, call, sent)
}

// Receive waits for the result of a call that was sent earlier.
func Receive[R any](ctx context.Context, d *Document, call script.Call[R], sent *cdp.Pending) (R, error) {
	var none R
	if err := d.Session.wait(ctx, sent, true); err != nil {
		return none, err
	}
	// A snapshot is large, and runtime.EvaluateResult would have it parsed once more.
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	if err := sent.Wait(ctx, &reply); err != nil {
		return none, err
	}
	if reply.Exception != nil {
		return none, problem.Unreadable(ExceptionText(reply.Exception))
	}
	return call.Decode(reply.Result.Value)
}

// AskUnlessSlow is Ask, except that a child frame that is slow or gone counts as
// having nothing to say: an advert must not hold up the page.
func AskUnlessSlow[R any](ctx context.Context, d *Document, call script.Call[R]) (R, error) {
	if !d.IsChild() {
		return Ask(ctx, d, call)
	}
	brief, cancel := context.WithTimeout(ctx, childLimit)
	defer cancel()
	result, err := Ask(brief, d, call)
	if err != nil && ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	return result, d.Page.Obstacle()
}

// ExceptionText is an exception's message on one line, without its stack.
func ExceptionText(e *runtime.ExceptionDetails) string {
	text := e.Text
	if e.Exception != nil && e.Exception.Description != "" {
		text, _, _ = strings.Cut(e.Exception.Description, "\n    at ")
	} else if e.Exception != nil {
		text += " " + string(e.Exception.Value)
	}
	return ax.Clip(ax.Plain(text), 1000)
}
