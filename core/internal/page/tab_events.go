package page

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webauthn"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// handle passes an event to the parts that follow it, on the CDP reader.
func (t *Tab) handle(e cdp.Event) {
	if listener := t.listener.Load(); listener != nil {
		(*listener)(e)
	}
	t.Monitor.Handle(e)
	if t.page.Frames.Handle(e) || tabEvents.Handle(t, e) {
		t.page.Changes.Notify()
	}
	if t.browser.config.Event != nil {
		t.browser.config.Event(t, e)
	}
}

var tabEvents = wire.NewRouter(
	wire.On(runtime.ExecutionContextCreated, (*Tab).contextCreated),
	wire.On(cdppage.FrameRequestedNavigation, (*Tab).navigationRequested),
	wire.On(cdppage.FrameNavigated, (*Tab).navigated),
	wire.On(inspector.TargetCrashed, (*Tab).crashed),
	wire.On(cdppage.WindowOpen, func(t *Tab, _ string, e *cdppage.EventWindowOpen) { t.popups.ask(e.URL) }),
	wire.On(cdppage.JavascriptDialogOpening, func(t *Tab, _ string, e *cdppage.EventJavascriptDialogOpening) { t.dialogs.opened(e) }),
	wire.On(cdppage.JavascriptDialogClosed, func(t *Tab, _ string, e *cdppage.EventJavascriptDialogClosed) { t.dialogs.closed(e) }),
	wire.On(runtime.BindingCalled, func(t *Tab, _ string, e *runtime.EventBindingCalled) { t.prompts.reported(e) }),
	wire.On(cdppage.FileChooserOpened, (*Tab).chooserOpened),
	wire.On(cdppage.ScreencastFrame, func(t *Tab, _ string, e *cdppage.EventScreencastFrame) { t.camera.frameCast(e) }),
	wire.On(webauthn.CredentialAdded, func(t *Tab, _ string, e *webauthn.EventCredentialAdded) { t.passkeys.stored(e.Credential) }),
	wire.On(webauthn.CredentialAsserted, func(t *Tab, _ string, e *webauthn.EventCredentialAsserted) { t.passkeys.stored(e.Credential) }),
	wire.On(webauthn.CredentialUpdated, func(t *Tab, _ string, e *webauthn.EventCredentialUpdated) { t.passkeys.stored(e.Credential) }),
	wire.On(webauthn.CredentialDeleted, func(t *Tab, _ string, e *webauthn.EventCredentialDeleted) { t.passkeys.changed(e.CredentialID, nil) }),
	wire.On(input.DragIntercepted, func(t *Tab, _ string, e *input.EventDragIntercepted) { t.mouse.dragged.Store(e.Data) }),
)

func (t *Tab) contextCreated(session string, e *runtime.EventExecutionContextCreated) {
	d := t.page.Frames.ContextCreated(session, e)
	if d != nil && d == t.page.Frames.Main().Document {
		t.banners.restore()
	}
}

func (t *Tab) navigationRequested(_ string, e *cdppage.EventFrameRequestedNavigation) {
	switch e.Disposition {
	case cdppage.ClientNavigationDispositionNewTab, cdppage.ClientNavigationDispositionNewWindow:
		t.popups.ask(e.URL)
		t.browser.expectLinkFrom(t)
	default:
		t.page.Frames.NavigationRequested(e)
	}
}

func (t *Tab) navigated(_ string, e *cdppage.EventFrameNavigated) {
	if e.Frame == nil {
		return
	}
	if !t.page.Frames.IsMain(e.Frame.ID) {
		t.page.Frames.Navigated(e)
		return
	}
	// Whoever sees the new document must not find the old one's troubles.
	t.page.Health.DocumentChanged()
	t.page.Watchdog.DocumentChanged()
	t.dialogs.documentChanged()
	t.page.Frames.Navigated(e)
	t.storage.dropUsedSeeds()
	t.Monitor.SetUnattended(t.browser.Info.Headless)
}

func (t *Tab) crashed(session string, _ *inspector.EventTargetCrashed) {
	if session == t.Session().ID {
		t.page.Health.Crash()
		t.page.Frames.SetNavigation(renderer.Idle)
	}
	t.page.Frames.DropDocuments(session)
}
