package page

import (
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

// handle takes every event of the browser, on the CDP reader.
func (b *Browser) handle(e cdp.Event) {
	domain, _, _ := strings.Cut(e.Method, ".")
	switch {
	case domain == "Target":
		targetEvents.Handle(b, e)
		b.changes.Notify()
	case domain == "Fetch" && e.Session == "":
		b.filter.Handle(e)
	case domain == "Browser":
		b.config.Downloads.Handle(e, b.downloadOwner)
		b.changes.Notify()
	default:
		t := b.tabOfSession(e.Session)
		if t != nil && t.InUse() {
			t.handle(e)
		}
	}
}

var targetEvents = wire.NewRouter(
	wire.On(target.TargetCreated, func(b *Browser, _ string, e *target.EventTargetCreated) { b.notice(e.TargetInfo) }),
	wire.On(target.TargetInfoChanged, func(b *Browser, _ string, e *target.EventTargetInfoChanged) { b.notice(e.TargetInfo) }),
	wire.On(target.AttachedToTarget, (*Browser).attached),
	wire.On(target.DetachedFromTarget, (*Browser).detached),
	wire.On(target.TargetDestroyed, func(b *Browser, _ string, e *target.EventTargetDestroyed) { b.destroyed(e.TargetID) }),
)

func (b *Browser) downloadOwner(frameID string) (string, func(recordings.Event)) {
	for _, t := range b.Tabs() {
		if !t.InUse() || !t.page.Frames.Has(proto.FrameID(frameID)) {
			continue
		}
		// A window opened only for a download closes again.
		if t.Opener() != nil && t.Status().Document == 0 {
			t = t.Opener()
		}
		t.downloads.Add(1)
		return t.ID, t.sink.Emit
	}
	return "", nil
}

// notice records a page target, and returns nil for any other.
func (b *Browser) notice(info *target.Info) *Tab {
	if info == nil || info.Type != "page" || info.Subtype != "" || strings.HasPrefix(info.URL, "devtools:") {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tabs[info.TargetID]
	if t == nil {
		t = newTab(b, info)
		b.tabs[info.TargetID] = t
	}
	opener := b.tabs[info.OpenerID]
	if opener != nil && opener.InUse() {
		t.setOpener(opener)
	}
	// In the user's browser a popup's first page can arrive before its events are on.
	if !t.InUse() || t.Status().Document == 0 && b.IsUsers() {
		t.page.Frames.SetURL(info.URL)
	}
	t.page.Frames.SetTitle(titleOf(info))
	return t
}

// titleOf leaves out the address that Chrome gives for a missing title.
func titleOf(info *target.Info) string {
	if strings.HasSuffix(strings.TrimSuffix(info.URL, "/"), strings.TrimSuffix(info.Title, "/")) {
		return ""
	}
	return info.Title
}

func (b *Browser) attached(parent string, e *target.EventAttachedToTarget) {
	session := string(e.SessionID)
	if parent == "" {
		b.tabAttached(session, e.TargetInfo)
	} else {
		b.childAttached(parent, session, e.TargetInfo)
	}
	wire.Send(wire.Session{Conn: b.Conn, ID: session}, runtime.RunIfWaitingForDebugger, wire.None{})
}

func (b *Browser) tabAttached(session string, info *target.Info) {
	t := b.notice(info)
	if t == nil || t.page.Session().ID != "" {
		return // somebody else's session, such as that of a raw command
	}
	t.page.Sessions.SetMain(session)

	b.mu.Lock()
	b.sessions[session] = t
	if t.Opener() == nil && b.linkOpener != nil && time.Since(b.linkOpened) < settleLimit {
		t.setOpener(b.linkOpener)
	}
	b.linkOpener = nil
	b.mu.Unlock()

	opener := t.Opener()
	if opener != nil && !t.released.Load() {
		t.adopt()
		if opener.prompts.isHolding() {
			t.HoldPrompts()
		}
		opener.popups.add(t)
	}
}

// childAttached sets up a worker, or a frame in another process.
func (b *Browser) childAttached(parent, session string, info *target.Info) {
	t := b.tabOfSession(parent)
	if t == nil || info == nil {
		return
	}
	b.mu.Lock()
	b.sessions[session] = t
	b.mu.Unlock()
	t.page.Sessions.AddChild(session)

	isWorker := info.Type != "iframe"
	setup := t.instrument(t.page.SessionByID(session), isWorker)
	if !isWorker {
		t.page.Frames.SetSetup(proto.FrameID(info.TargetID), setup)
	}
}

func (b *Browser) expectLinkFrom(t *Tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.linkOpener = t
	b.linkOpened = time.Now()
}

func (b *Browser) detached(_ string, e *target.EventDetachedFromTarget) {
	session := string(e.SessionID)
	b.mu.Lock()
	t := b.sessions[session]
	delete(b.sessions, session)
	b.mu.Unlock()
	if t == nil {
		return
	}
	t.page.SessionEnded(session)
	t.prompts.forget(t.page.SessionByID(session))
	t.startScript.forget(t.page.SessionByID(session))
	isMain := t.page.Session().ID == session
	if !t.InUse() {
		if isMain {
			t.page.Sessions.SetMain("")
		}
		return
	}
	t.Monitor.Detach(session)
	if isMain {
		b.destroyed(t.page.Target)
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
		b.permissions.hold(t, nil)
		t.passkeys.use(nil)
		b.workers.Go(t.Monitor.Close)
	}
	t.page.Health.Close()
	b.changes.Notify()
}
