package page

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
)

// Tab is a browser tab. Until it is in use, only its address and title are
// known and nothing is done to it.
type Tab struct {
	ID      string
	Refs    *ax.Refs
	Monitor *monitor.Monitor

	browser        *Browser
	number         int64
	targetID       target.ID
	browserContext string
	sink           monitor.Sink

	// Guarded by browser.mu.
	session         string
	inUse, released bool
	openedHere      bool
	alwaysDrawn     bool
	closed          bool
	crashed, hung   bool
	opener          *Tab
	url, title      string
	frames          map[string]*frame
	commits         int    // documents that the main frame has had
	moves           int    // navigations of the main frame, within a document too
	loaderID        string // of the current document
	failedURL       string // what the error page stands in for
	readiness       string // loading, interactive or complete
	dialog          *Dialog
	nextAnswer      *Answer
	answered        []string
	popups          []*Tab
	popupsAsked     int
	popupURL        string // of the last one asked for
	downloads       int
	chooser         *chooser
	dragData        any
	banners         map[string]string
	emulation       Emulation
	seeds           map[string]string // origins by the scripts that fill their storage
	sheets          map[string]sheet
	shot            *cdp.Pending // the latest picture
	cast            *cast
	humanDrives     bool
	touches         int
	pulses          map[string]*pulse // by session
	reads           ownWork
	acting          []*Document // where input is being sent, unless a navigation came before it
	call            int64       // the call whose action is under way, or 0
	leaving         bool        // a dialog was dismissed in order to navigate
	stopped         bool        // a script of this document had to be ended
	// calm ends when something keeps the renderer from answering.
	calm      context.Context
	interrupt context.CancelCauseFunc

	// reading guards the baseline and the documents' copies of their lines.
	reading  sync.Mutex
	baseline Snapshot
	changes  []ax.Change
}

func newTab(b *Browser, id string, number int64, info target.Info) *Tab {
	t := &Tab{
		ID: id, Refs: ax.NewRefs(&b.config.Names.Refs),
		browser: b, number: number, targetID: info.TargetID, browserContext: string(info.BrowserContextID),
		frames: map[string]*frame{string(info.TargetID): {}}, readiness: "complete", pulses: map[string]*pulse{},
	}
	t.calmDown()
	return t
}

func (t *Tab) calmDown() {
	if t.calm == nil || t.calm.Err() != nil && !t.closed {
		t.calm, t.interrupt = context.WithCancelCause(context.Background())
		clear(t.pulses)
	}
}

func (t *Tab) inContext(id string) bool { return id == "" || id == t.browserContext }

// Status is what is known of a tab without asking it.
type Status struct {
	URL, Title string
	// Readiness is loading, interactive, complete, crashed, hung or closed.
	Readiness string
	Dialog    *Dialog
	// Document changes with each new document in the main frame.
	Document int
	// Navigating is the address of a navigation that has not arrived yet.
	Navigating string
	// Touches counts the input, scripts and navigations sent to the tab.
	Touches int
}

// Status returns the tab's cached state.
func (t *Tab) Status() Status {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	s := Status{URL: t.url, Title: t.title, Readiness: t.readiness, Dialog: t.dialog, Document: t.commits, Touches: t.touches}
	if main := t.main(); main.navigation == started {
		s.Navigating = main.destination
	}
	switch {
	case t.closed:
		s.Readiness = "closed"
	case t.crashed:
		s.Readiness = "crashed"
	case t.hung:
		s.Readiness = "hung"
	}
	return s
}

// Browser returns the browser that the tab is in.
func (t *Tab) Browser() *Browser { return t.browser }

// TargetID is Chrome's id of the tab, and of its main frame.
func (t *Tab) TargetID() string { return string(t.targetID) }

// ContextID is Chrome's id of the tab's cookies and storage.
func (t *Tab) ContextID() string { return t.browserContext }

// Opener is the tab in use that opened this one, if any.
func (t *Tab) Opener() *Tab { return locked(t, func() *Tab { return t.opener }) }

// Borrowed reports whether the tab is one that the user opened in their own browser.
func (t *Tab) Borrowed() bool {
	return t.browser.IsUsers() && locked(t, func() bool { return !t.openedHere && t.opener == nil })
}

// InUse reports whether Pitwall's scripts and capture are in the tab.
func (t *Tab) InUse() bool { return locked(t, func() bool { return t.inUse }) }

// Session is the CDP session of the tab's main frame.
func (t *Tab) Session() string { return locked(t, func() string { return t.session }) }

// Touch notes that something was sent that may have changed the page.
func (t *Tab) Touch() { t.browser.update(func() { t.touches++ }) }

func locked[T any](t *Tab, get func() T) T {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return get()
}

// Use puts Pitwall's scripts and capture into the tab, if they are not there.
func (t *Tab) Use(ctx context.Context) error {
	if t.InUse() {
		return nil
	}
	if t.Session() == "" {
		// Chrome announces the session before it answers.
		if err := t.browser.Call(ctx, "", target.CommandAttachToTarget, Params{"targetId": t.targetID, "flatten": true}, nil); err != nil {
			return Translate(err)
		}
	}
	return t.Wait(ctx, t.Session(), t.adopt(), nil)
}

func (t *Tab) adopt() *cdp.Pending {
	b := t.browser
	t.sink = b.config.Adopt(t)
	t.Monitor = t.startMonitor()
	t.Monitor.SetUnattended(b.Info.Headless)
	b.update(func() { t.inUse = true })
	b.config.Prepare(t)
	session := t.Session()
	last := t.instrument(session, false)
	b.Send(session, "Emulation.setFocusEmulationEnabled", Params{"enabled": true})
	b.update(t.keepDrawing)
	return last
}

// instrument sets up one session of the tab: its own, a frame's or a worker's.
func (t *Tab) instrument(session string, worker bool) *cdp.Pending {
	b := t.browser
	t.Monitor.Attach(session, worker)
	b.update(func() {
		if session != t.session { // which Emulate has told
			t.emulateIn(session, Emulation{})
		}
	})
	b.Send(session, target.CommandSetAutoAttach, autoAttach())
	last := b.Send(session, "Runtime.enable", nil)
	if worker {
		return last
	}
	b.Send(session, "Page.enable", nil)
	const add = "Page.addScriptToEvaluateOnNewDocument"
	if b.Info.Kind == cdp.Extension {
		b.Send(session, add, Params{"source": b.scripts.probe, "runImmediately": true})
	}
	if !b.config.NoSettleHook {
		b.Send(session, add, Params{"source": b.scripts.hook, "runImmediately": true})
	}
	return b.Send(session, add, Params{"source": b.scripts.isolated, "worldName": world, "runImmediately": true})
}

// Send queues a command for the tab's main frame and does not wait.
func (t *Tab) Send(method string, params any) *cdp.Pending {
	return t.browser.Send(t.Session(), method, params)
}

// Call runs a command on the tab's main frame, under the guards of Wait.
func (t *Tab) Call(ctx context.Context, method string, params, result any) error {
	return t.Wait(ctx, t.Session(), t.Send(method, params), result)
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	t.browser.update(func() { t.browser.activated = t.targetID })
	return Translate(t.browser.Call(ctx, "", target.CommandActivateTarget, Params{"targetId": t.targetID}, nil))
}

// Close closes the tab, without asking its page, and waits until it is gone.
func (t *Tab) Close(ctx context.Context) error {
	t.beforeClose(ctx)
	err := t.browser.Call(ctx, "", target.CommandCloseTarget, Params{"targetId": t.targetID}, nil)
	if err != nil && !locked(t, func() bool { return t.closed }) {
		return Translate(err)
	}
	return t.browser.until(ctx, func() bool { return t.closed })
}

// Release detaches from the tab and leaves it open. It comes back under a new
// id, since none of its refs hold.
func (t *Tab) Release(ctx context.Context) error {
	t.beforeRelease()
	b := t.browser
	status := t.Status()
	if err := b.Call(ctx, "", target.CommandDetachFromTarget, Params{"sessionId": t.Session()}, nil); err != nil {
		return Translate(err)
	}
	b.destroyed(t.targetID)
	b.update(func() {
		if again := b.notice(target.Info{TargetID: t.targetID, Type: "page", URL: status.URL, Title: status.Title}); again != nil {
			again.released = true
		}
	})
	return nil
}

// errDocumentGone is a command whose document went away under it.
var errDocumentGone = fault.New(fault.StaleRef, "The page navigated meanwhile. Call view_page to see where it is.")

// Translate gives the errors of the connection their codes.
func Translate(err error) error {
	if errors.Is(err, cdp.ErrClosed) {
		return fault.New(fault.BrowserRestarted, "The browser went away during the call.")
	}
	refused, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return err
	}
	for _, code := range []fault.Code{fault.Unsupported, fault.TooLarge} {
		if reason, ok := strings.CutPrefix(refused.Message, string(code)+": "); ok {
			return fault.New(code, "%s", reason)
		}
	}
	for _, sign := range []string{"ontext was destroyed", "find context", "ontextId not found", "navigated or closed", "Target closed", "Session with given id", "Promise was collected"} {
		if strings.Contains(refused.Message, sign) {
			return errDocumentGone
		}
	}
	return err
}
