// Package page drives the tabs of one browser: their frames, snapshots, input,
// navigation and dialogs. It knows nothing of agents, the gate or replies.
package page

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/downloads"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Params are a command's parameters, or a request to a page script.
type Params = map[string]any

// Names numbers tabs and refs. It outlives a browser, so that neither comes
// back with another meaning after a restart.
type Names struct {
	Refs ax.Counter
	tabs atomic.Int64
}

// Config is what a Browser needs from its owner. The functions run on the CDP
// reader and must not wait.
type Config struct {
	Names        *Names
	Hub          *monitor.Hub
	Downloads    *downloads.Manager
	NoSettleHook bool
	// Adopt is called once for each tab that comes into use, before any of its
	// pages runs, and returns where its events go.
	Adopt func(t *Tab) monitor.Sink
	// Prepare is called right after, when the tab's Monitor exists.
	Prepare func(t *Tab)
	// Closed is called when a tab in use has gone.
	Closed func(t *Tab)
	// Event, if set, sees every event of a tab in use, after the tab has.
	Event func(t *Tab, e cdp.Event)
	// Forbids reports whether the browser may not load a URL at all.
	Forbids func(url string) bool
}

// Browser is a connected browser and its tabs.
type Browser struct {
	*cdp.Browser
	config  Config
	scripts scripts
	workers sync.WaitGroup
	filter  *monitor.BrowserFilter

	// mu guards the state of the browser and of all its tabs and frames.
	mu       sync.Mutex
	changed  chan struct{}
	tabs     map[target.ID]*Tab
	sessions map[string]*Tab
	lastDoc  int
	// linkOpener is the tab that has just asked for another. Chrome names no
	// opener for a link that is opened with the middle button or a modifier.
	linkOpener *Tab
	linkOpened time.Time
	// activated is the tab that was last brought to the front from here.
	activated target.ID
}

// New takes over a connected browser.
func New(ctx context.Context, chrome *cdp.Browser, config Config) (*Browser, error) {
	b := &Browser{
		Browser:  chrome,
		config:   config,
		scripts:  loadScripts(),
		changed:  make(chan struct{}),
		tabs:     map[target.ID]*Tab{},
		sessions: map[string]*Tab{},
	}
	b.filter = b.newFilter()
	chrome.Listen(b.handle)
	b.Send("", target.CommandSetDiscoverTargets, Params{"discover": true})
	if b.Info.Kind == cdp.Attached && !b.Info.Headless && !b.Info.Remote {
		config.Downloads.Share(chrome.Conn)
	} else {
		config.Downloads.Enable(chrome.Conn, "")
	}
	attach := autoAttach()
	attach["filter"] = []Params{{"type": "page"}}
	if err := b.Call(ctx, "", target.CommandSetAutoAttach, attach, nil); err != nil {
		return nil, err
	}
	return b, nil
}

// autoAttach holds new targets until they are set up, so that nothing they do is missed.
func autoAttach() Params {
	return Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}
}

// Close lets go of the browser, and ends it if it was launched here.
func (b *Browser) Close() error {
	b.beforeClose()
	err := b.Browser.Close()
	for _, t := range b.Tabs() {
		if t.InUse() {
			t.Monitor.Close()
		}
	}
	b.workers.Wait()
	return err
}

// IsUsers reports whether the browser was there before, and stays afterwards.
func (b *Browser) IsUsers() bool { return b.Info.Kind == cdp.Attached || b.Info.Kind == cdp.Extension }

// Tabs lists the open tabs, oldest first.
func (b *Browser) Tabs() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(maps.Values(b.tabs), func(x, y *Tab) int { return cmp.Compare(x.number, y.number) })
}

// NewContext makes a set of cookies and storage of its own, and returns its id.
func (b *Browser) NewContext(ctx context.Context) (string, error) {
	var made target.CreateBrowserContextResult
	if err := b.Call(ctx, "", target.CommandCreateBrowserContext, Params{"disposeOnDetach": true}, &made); err != nil {
		return "", Translate(err)
	}
	b.config.Downloads.Enable(b.Conn, string(made.BrowserContextID))
	return string(made.BrowserContextID), nil
}

// OpenTab opens a blank tab, which is not yet in use.
func (b *Browser) OpenTab(ctx context.Context, browserContext string, newWindow, background bool) (*Tab, error) {
	// A tab in a window of its own is never throttled, and headless windows cost nothing.
	ownWindow := b.Info.Headless && b.Info.Kind == cdp.Launched
	params := Params{"url": "about:blank"}
	if newWindow || ownWindow || !slices.ContainsFunc(b.Tabs(), func(t *Tab) bool { return t.inContext(browserContext) }) {
		params["newWindow"] = true
	} else if background || b.Info.Kind != cdp.Launched {
		params["background"] = true
	}
	if browserContext != "" {
		params["browserContextId"] = browserContext
	}
	var made target.CreateTargetResult
	if err := b.Call(ctx, "", target.CommandCreateTarget, params, &made); err != nil {
		return nil, Translate(err)
	}
	var t *Tab
	err := b.until(ctx, func() bool {
		if t = b.tabs[made.TargetID]; t != nil {
			t.openedHere, t.alwaysDrawn = true, ownWindow
		}
		return t != nil
	})
	return t, err
}

// until waits for a condition, which is tested with the lock held.
func (b *Browser) until(ctx context.Context, done func() bool) error {
	for {
		b.mu.Lock()
		ok, changed := done(), b.changed
		b.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-b.Done():
			return Translate(cdp.ErrClosed)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// update changes state under the lock and wakes those who wait for it.
func (b *Browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *Browser) handle(e cdp.Event) {
	domain, _, _ := strings.Cut(e.Method, ".")
	switch {
	case domain == "Target":
		b.handleTarget(e)
	case domain == "Fetch" && e.Session == "":
		b.filter.Handle(e)
	case domain == "Browser":
		b.config.Downloads.Handle(e, b.downloadOwner)
		b.update(func() {})
	default:
		b.mu.Lock()
		t := b.sessions[e.Session]
		inUse := t != nil && t.inUse
		b.mu.Unlock()
		if inUse {
			t.handle(e)
		}
	}
}

func (b *Browser) downloadOwner(frameID string) (string, func(recordings.Event)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.tabs {
		if t.inUse && t.frames[frameID] != nil {
			// A window opened only for a download closes again.
			if t.opener != nil && t.commits == 0 {
				t = t.opener
			}
			t.downloads++
			return t.ID, t.sink.Emit
		}
	}
	return "", nil
}

type targetEvent struct {
	SessionID  string      `json:"sessionId"`
	TargetID   target.ID   `json:"targetId"`
	TargetInfo target.Info `json:"targetInfo"`
}

func (b *Browser) handleTarget(e cdp.Event) {
	var p targetEvent
	if e.Decode(&p) != nil {
		return
	}
	switch e.Method {
	case "Target.targetCreated", "Target.targetInfoChanged":
		b.update(func() { b.notice(p.TargetInfo) })
	case "Target.attachedToTarget":
		b.attached(e.Session, p)
	case "Target.detachedFromTarget":
		b.detached(p.SessionID)
	case "Target.targetDestroyed":
		b.destroyed(p.TargetID)
	}
}

// notice records a page target, and returns nil for any other.
func (b *Browser) notice(info target.Info) *Tab {
	if info.Type != "page" || info.Subtype != "" || strings.HasPrefix(info.URL, "devtools:") {
		return nil
	}
	t := b.tabs[info.TargetID]
	if t == nil {
		number := b.config.Names.tabs.Add(1)
		t = newTab(b, "t"+strconv.FormatInt(number, 10), number, info)
		b.tabs[info.TargetID] = t
	}
	if opener := b.tabs[info.OpenerID]; opener != nil && opener.inUse {
		t.opener = opener
	}
	// In the user's browser a popup's first page can arrive before its events are on.
	if !t.inUse || t.commits == 0 && b.IsUsers() {
		t.url = info.URL
	}
	if t.title = info.Title; strings.HasSuffix(strings.TrimSuffix(info.URL, "/"), strings.TrimSuffix(info.Title, "/")) {
		t.title = "" // Chrome's stand-in for a missing title
	}
	return t
}

func (b *Browser) attached(parent string, p targetEvent) {
	var t *Tab
	var popup bool
	b.update(func() {
		if parent != "" {
			t = b.sessions[parent]
		} else if t = b.notice(p.TargetInfo); t != nil {
			if t.session != "" {
				t = nil // somebody else's session, such as the cdp tool's
				return
			}
			t.session = p.SessionID
			if t.opener == nil && time.Since(b.linkOpened) < settleLimit {
				t.opener = b.linkOpener
			}
			b.linkOpener = nil
			popup = t.opener != nil && !t.released
		}
		if t != nil {
			b.sessions[p.SessionID] = t
		}
	})
	switch {
	case t != nil && parent != "":
		worker := p.TargetInfo.Type != "iframe"
		if setup := t.instrument(p.SessionID, worker); !worker {
			b.update(func() { t.frame(string(p.TargetInfo.TargetID)).setup = setup })
		}
	case popup:
		t.adopt()
		b.update(func() { t.opener.popups = append(t.opener.popups, t) })
	}
	b.Send(p.SessionID, "Runtime.runIfWaitingForDebugger", nil)
}

func (b *Browser) detached(session string) {
	var t *Tab
	var whole bool
	b.update(func() {
		if t = b.sessions[session]; t == nil {
			return
		}
		delete(b.sessions, session)
		delete(t.pulses, session)
		t.dropDocuments(session)
		if whole = t.session == session; !t.inUse {
			if whole {
				t.session = ""
			}
			t = nil
		}
	})
	if t == nil {
		return
	}
	t.Monitor.Detach(session)
	if whole {
		b.destroyed(t.targetID)
	}
}

func (b *Browser) destroyed(id target.ID) {
	b.mu.Lock()
	t := b.tabs[id]
	delete(b.tabs, id)
	b.mu.Unlock()
	if t == nil {
		return
	}
	// The owner hears first, so that a call that the close wakes can tell of it.
	if t.InUse() {
		b.config.Closed(t)
		b.workers.Go(t.Monitor.Close)
	}
	b.update(func() {
		t.closed = true
		t.interrupt(fault.New(fault.NotFound, "Tab %s was closed.", t.ID))
	})
}
