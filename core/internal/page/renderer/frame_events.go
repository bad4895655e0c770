package renderer

import (
	"cmp"
	"maps"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// ContextCreated takes a new JavaScript world. It returns the document if the world is Pitwall's.
func (fs *Frames) ContextCreated(session string, e *runtime.EventExecutionContextCreated) *Document {
	var place struct {
		FrameID   proto.FrameID `json:"frameId"`
		IsDefault bool          `json:"isDefault"`
	}
	if e.Context == nil || json.Unmarshal(e.Context.AuxData, &place) != nil || place.FrameID == "" {
		return nil
	}
	world := World{ID: e.Context.ID, UniqueID: e.Context.UniqueID}

	fs.mu.Lock()
	defer fs.mu.Unlock()
	if place.IsDefault {
		f := fs.frame(place.FrameID)
		f.pageWorld = world
		f.origin = e.Context.Origin
		return nil
	}
	if e.Context.Name != script.World {
		return nil
	}
	f := fs.frame(place.FrameID)
	fs.dropDocument(f)
	f.document = &Document{
		Page:     fs.page,
		Number:   int(fs.page.DocumentNumbers.Add(1)),
		Session:  fs.page.SessionByID(session),
		World:    world,
		LoadedBy: fs.page.loadingCall(),
		frame:    f,
	}
	return f.document
}

// contextDestroyed takes the end of a JavaScript world.
func (fs *Frames) contextDestroyed(_ string, e *runtime.EventExecutionContextDestroyed) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.byID {
		if f.document != nil && f.document.World.UniqueID == e.ExecutionContextUniqueID {
			fs.dropDocument(f)
		}
	}
}

// DropDocuments takes the end of all of a session's documents.
func (fs *Frames) DropDocuments(session string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.byID {
		if f.document != nil && f.document.Session.ID == session {
			fs.dropDocument(f)
		}
	}
}

func (fs *Frames) dropDocument(f *frame) {
	if f.document != nil {
		fs.page.Refs.Forget(f.document.Number)
		f.document.gone.Store(true)
		f.document = nil
	}
}

// NavigationRequested takes a page's wish to replace a frame's document.
func (fs *Frames) NavigationRequested(e *cdppage.EventFrameRequestedNavigation) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.frame(e.FrameID)
	if f.navigation == Idle && e.Disposition == cdppage.ClientNavigationDispositionCurrentTab {
		f.navigation = Requested
	}
}

func (fs *Frames) navigationStarted(_ string, e *cdppage.EventFrameStartedNavigating) {
	switch e.NavigationType {
	case cdppage.FrameStartedNavigatingNavigationTypeSameDocument, cdppage.FrameStartedNavigatingNavigationTypeHistorySameDocument:
		return
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.frame(e.FrameID)
	f.navigation = Started
	f.destination = e.URL
}

func (fs *Frames) loadingStarted(_ string, e *cdppage.EventFrameStartedLoading) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.frame(e.FrameID)
	f.loading = true
	f.loadingSince = fs.page.Touches()
}

func (fs *Frames) loadingStopped(_ string, e *cdppage.EventFrameStoppedLoading) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byID[e.FrameID]
	if f == nil {
		return
	}
	f.loading = false
	f.navigation = Idle
	if f == fs.main {
		fs.loaded.Readiness = Complete
	}
}

// Navigated takes a frame's new document.
func (fs *Frames) Navigated(e *cdppage.EventFrameNavigated) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.frame(e.Frame.ID)
	f.navigation = Idle
	if f != fs.main {
		return
	}
	if f.document == nil {
		f.origin = e.Frame.SecurityOrigin // its worlds will say so too, but may come much later
	}
	fs.loaded = Loaded{
		URL:       cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment),
		Readiness: Loading,
		LoaderID:  string(e.Frame.LoaderID),
		FailedURL: e.Frame.UnreachableURL,
		Commits:   fs.loaded.Commits + 1,
		Moves:     fs.loaded.Moves + 1,
	}
	if e.Type == cdppage.NavigationTypeBackForwardCacheRestore {
		fs.loaded.Readiness = Complete
	}
	maps.DeleteFunc(fs.byID, func(_ proto.FrameID, old *frame) bool {
		return old != fs.main && old.document == nil
	})
}

func (fs *Frames) navigatedWithin(_ string, e *cdppage.EventNavigatedWithinDocument) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.frame(e.FrameID)
	f.dropRequest()
	if f == fs.main {
		fs.loaded.URL = e.URL
		fs.loaded.Moves++
	}
}

func (fs *Frames) detached(_ string, e *cdppage.EventFrameDetached) {
	if e.Reason == cdppage.FrameDetachedReasonSwap {
		return // it lives on in another process
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byID[e.FrameID]
	if f != nil && f != fs.main {
		fs.dropDocument(f)
		delete(fs.byID, e.FrameID)
	}
}

func (fs *Frames) reached(session, readiness string) {
	if session != fs.page.Sessions.Main() {
		return
	}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.loaded.Readiness = readiness
}

// frameEvents are the events that concern Frames alone.
var frameEvents = wire.NewRouter(
	wire.On(runtime.ExecutionContextDestroyed, (*Frames).contextDestroyed),
	wire.On(runtime.ExecutionContextsCleared, func(fs *Frames, session string, _ *runtime.EventExecutionContextsCleared) {
		fs.DropDocuments(session)
	}),
	wire.On(cdppage.FrameStartedNavigating, (*Frames).navigationStarted),
	wire.On(cdppage.FrameStartedLoading, (*Frames).loadingStarted),
	wire.On(cdppage.FrameStoppedLoading, (*Frames).loadingStopped),
	wire.On(cdppage.NavigatedWithinDocument, (*Frames).navigatedWithin),
	wire.On(cdppage.FrameDetached, (*Frames).detached),
	wire.On(cdppage.DomContentEventFired, func(fs *Frames, session string, _ *cdppage.EventDomContentEventFired) {
		fs.reached(session, Interactive)
	}),
	wire.On(cdppage.LoadEventFired, func(fs *Frames, session string, _ *cdppage.EventLoadEventFired) {
		fs.reached(session, Complete)
	}),
)

// Handle takes an event that concerns no other part of the tab, and reports whether it was one.
func (fs *Frames) Handle(e cdp.Event) bool { return frameEvents.Handle(fs, e) }
