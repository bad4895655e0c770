package page

import (
	"context"
	"strconv"
	"sync/atomic"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Tab is a browser tab. Until it is in use, only its address and title are
// known and nothing is done to it. Most of what it can do is done by its parts.
type Tab struct {
	ID      string
	Refs    *ax.Refs
	Monitor *monitor.Monitor

	*reader
	*finder
	*navigator
	*dialogs
	*prompts
	*keyboard
	*camera
	*emulator
	*storage
	*evaluator
	*banners
	mouse       *mouse
	popups      *popups
	passkeys    *passkeys
	startScript *startScript

	page           *renderer.Page
	browser        *Browser
	number         int64
	browserContext string
	sink           monitor.Sink

	inUse    atomic.Bool
	released atomic.Bool
	opener   atomic.Pointer[Tab]
	// firstCall is the FirstCall of the latest action.
	firstCall atomic.Int64
	// downloads counts those that the tab has begun.
	downloads atomic.Int64
	// chooser is the file chooser that the current action has opened, if any.
	chooser  atomic.Pointer[chooser]
	listener atomic.Pointer[func(cdp.Event)]
}

func newTab(b *Browser, info *target.Info) *Tab {
	number := b.config.Names.tabs.Add(1)
	p := renderer.New(renderer.Config{
		ID:              "t" + strconv.FormatInt(number, 10),
		Target:          info.TargetID,
		Chrome:          b.Browser,
		Sources:         b.scripts,
		Refs:            ax.NewRefs(&b.config.Names.Refs),
		Changes:         b.changes,
		DocumentNumbers: &b.documents,
		Forbids:         func(origin string) bool { return b.IsUsers() && b.config.Forbids(origin) },
	})
	t := &Tab{
		ID:             p.ID,
		Refs:           p.Refs,
		reader:         &reader{page: p, documents: map[*Document]*documentLines{}},
		dialogs:        &dialogs{page: p},
		prompts:        &prompts{page: p, scripts: map[renderer.Session]addedScript{}},
		startScript:    &startScript{added: map[renderer.Session]addedScript{}},
		keyboard:       &keyboard{page: p},
		storage:        &storage{page: p, seeds: map[cdppage.ScriptIdentifier]string{}},
		evaluator:      &evaluator{page: p},
		banners:        &banners{page: p, texts: map[string]string{}},
		mouse:          &mouse{page: p},
		popups:         &popups{},
		page:           p,
		browser:        b,
		number:         number,
		browserContext: string(info.BrowserContextID),
	}
	shutter := &shutter{}
	t.finder = &finder{page: p, tab: t}
	t.navigator = &navigator{page: p, dialogs: t.dialogs}
	t.passkeys = &passkeys{page: p, prompts: t.prompts}
	t.emulator = &emulator{page: p, shutter: shutter}
	t.camera = &camera{page: p, shutter: shutter, banners: t.banners, emulator: t.emulator, reader: t.reader}
	return t
}

// Status returns the tab's cached state.
func (t *Tab) Status() Status { return t.page.Status() }

// Origin is the scheme and host of the tab's page, or "" if it is not on a site.
func (t *Tab) Origin() string { return renderer.WebOrigin(t.Status().URL) }

// Obstacle is the error for a tab that cannot run anything now, or nil.
func (t *Tab) Obstacle() error { return t.page.Obstacle() }

// Browser returns the browser that the tab is in.
func (t *Tab) Browser() *Browser { return t.browser }

// TargetID is Chrome's id of the tab, and of its main frame.
func (t *Tab) TargetID() string { return string(t.page.Target) }

// ContextID is Chrome's id of the tab's cookies and storage.
func (t *Tab) ContextID() string { return t.browserContext }

// Opener is the tab in use that opened this one, if any.
func (t *Tab) Opener() *Tab { return t.opener.Load() }

func (t *Tab) setOpener(opener *Tab) {
	t.opener.Store(opener)
	t.page.Opener.Store(opener.page)
}

// Borrowed reports whether the tab is one that the user opened in their own browser.
func (t *Tab) Borrowed() bool {
	return t.browser.IsUsers() && !t.page.OpenedHere.Load() && t.Opener() == nil
}

// InUse reports whether Pitwall's scripts and capture are in the tab.
func (t *Tab) InUse() bool { return t.inUse.Load() }

// Session is the CDP session of the tab's main frame, for renderer.Send and renderer.Call.
func (t *Tab) Session() renderer.Session { return t.page.Session() }

// Touch notes that something was sent that may have changed the page.
func (t *Tab) Touch() { t.page.Touch() }

// Poll tests a condition whenever the page may have changed, until it holds or ctx ends.
func (t *Tab) Poll(ctx context.Context, test func() (bool, error)) error {
	return t.page.Poll(ctx, test)
}

// AwaitInput waits until a new page takes input. A browser that Pitwall launches has
// flags with which it does at once.
func (t *Tab) AwaitInput(ctx context.Context) error {
	if t.browser.Info.Kind == cdp.Launched {
		return nil
	}
	return t.Poll(ctx, func() (bool, error) {
		main, err := t.page.Main(ctx)
		if err != nil {
			return false, err
		}
		return renderer.Ask(ctx, main, script.TakesInput())
	})
}

// AwaitDrawn waits until the tab has been drawn some more times.
func (t *Tab) AwaitDrawn(ctx context.Context, times int) error { return t.page.AwaitDrawn(ctx, times) }

// Watchdog notices a hung page, and can end its scripts.
func (t *Tab) Watchdog() *renderer.Watchdog { return t.page.Watchdog }

// Use puts Pitwall's scripts and capture into the tab, if they are not there.
func (t *Tab) Use(ctx context.Context) error {
	if t.InUse() {
		return nil
	}
	if t.Session().ID == "" {
		// Chrome announces the session before it answers.
		params := target.AttachToTargetParams{TargetID: t.page.Target, Flatten: new(true)}
		if err := wire.Do(ctx, t.browser.root(), target.AttachToTarget, params); err != nil {
			return problem.Translate(err)
		}
	}
	return t.Session().Wait(ctx, t.adopt())
}

// adopt takes the tab into use, and returns the last command of its setup.
func (t *Tab) adopt() *cdp.Pending {
	b := t.browser
	t.sink = b.config.Adopt(t)
	t.Monitor = t.startMonitor()
	t.page.Monitor = t.Monitor
	t.Monitor.SetUnattended(b.Info.Headless)
	t.inUse.Store(true)
	b.config.Prepare(t)
	last := t.instrument(t.Session(), false)
	renderer.Send(t.Session(), emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.camera.keepDrawing()
	return last
}

// instrument sets up one session of the tab: its own, a frame's or a worker's.
func (t *Tab) instrument(s renderer.Session, isWorker bool) *cdp.Pending {
	b := t.browser
	t.Monitor.Attach(s.ID, isWorker)
	if s != t.Session() { // which Emulate has told
		t.emulator.join(s)
	}
	renderer.Send(s, target.SetAutoAttach, autoAttach())
	enabled := renderer.Send(s, runtime.Enable, wire.None{})
	if isWorker {
		return enabled.Pending
	}
	renderer.Send(s, cdppage.Enable, cdppage.EnableParams{})
	add := func(source, world string) *cdp.Pending {
		params := cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: world, RunImmediately: new(true)}
		return renderer.Send(s, cdppage.AddScriptToEvaluateOnNewDocument, params).Pending
	}
	if b.Info.Kind == cdp.Extension {
		add(b.scripts.Probe, "")
	}
	if !b.config.NoSettleHook {
		add(b.scripts.Hook, "")
	}
	last := add(b.scripts.Isolated, script.World)
	t.prompts.join(s)
	t.startScript.join(s)
	return last
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	b := t.browser
	b.mu.Lock()
	b.activated = t.page.Target
	b.mu.Unlock()
	return problem.Translate(wire.Do(ctx, b.root(), target.ActivateTarget, target.ActivateTargetParams{TargetID: t.page.Target}))
}

// Raise brings the tab to the front for the human, without waiting.
func (t *Tab) Raise() { renderer.Send(t.Session(), cdppage.BringToFront, wire.None{}) }

// Close closes the tab, without asking its page, and waits until it is gone.
func (t *Tab) Close(ctx context.Context) error {
	t.beforeClose(ctx)
	err := wire.Do(ctx, t.browser.root(), target.CloseTarget, target.CloseTargetParams{TargetID: t.page.Target})
	if err != nil && !t.page.Health.IsClosed() {
		return problem.Translate(err)
	}
	return t.page.Changes.Until(ctx, t.page.Health.IsClosed)
}

// Release detaches from the tab and leaves it open. It comes back under a new
// id, since none of its refs hold.
func (t *Tab) Release(ctx context.Context) error {
	t.beforeRelease()
	t.ReleasePrompts()
	b := t.browser
	status := t.Status()
	params := target.DetachFromTargetParams{SessionID: target.SessionID(t.Session().ID)}
	if err := wire.Do(ctx, b.root(), target.DetachFromTarget, params); err != nil {
		return problem.Translate(err)
	}
	b.destroyed(t.page.Target)
	again := b.notice(&target.Info{TargetID: t.page.Target, Type: "page", URL: status.URL, Title: status.Title})
	if again != nil {
		again.released.Store(true)
	}
	return nil
}
