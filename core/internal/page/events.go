package page

import (
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// The stages of a frame's navigation.
const (
	idle = iota
	// requested by the page; it may come to nothing without another event.
	requested
	started
)

// frame is one frame of a tab, in whichever process it lives.
type frame struct {
	doc *Document
	// pageContext is the unique id of the page's own JavaScript world.
	pageContext string
	pageID      int64
	origin      string
	navigation  int
	destination string
	loading     bool
	// loadingSince is the tab's count of touches when loading began.
	loadingSince int
	// setup is the last command that readies the frame's own process, if it has one.
	setup *cdp.Pending
}

func (t *Tab) main() *frame { return t.frames[string(t.targetID)] }

func (t *Tab) frame(id string) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{}
		t.frames[id] = f
	}
	return f
}

// pageEvent has the fields of all the events that a tab follows.
type pageEvent struct {
	FrameID        string `json:"frameId"`
	URL            string `json:"url"`
	Reason         string `json:"reason"`
	Disposition    string `json:"disposition"`
	NavigationType string `json:"navigationType"`
	Frame          struct {
		ID             string `json:"id"`
		LoaderID       string `json:"loaderId"`
		URL            string `json:"url"`
		URLFragment    string `json:"urlFragment"`
		UnreachableURL string `json:"unreachableUrl"`
	} `json:"frame"`
	Context struct {
		ID       int64  `json:"id"`
		UniqueID string `json:"uniqueId"`
		Name     string `json:"name"`
		Origin   string `json:"origin"`
		AuxData  struct {
			FrameID   string `json:"frameId"`
			IsDefault bool   `json:"isDefault"`
		} `json:"auxData"`
	} `json:"context"`
	ContextUniqueID string `json:"executionContextUniqueId"`
	Type            string `json:"type"`
	Message         string `json:"message"`
	DefaultPrompt   string `json:"defaultPrompt"`
	Result          bool   `json:"result"`
	Mode            string `json:"mode"`
	BackendNodeID   int64  `json:"backendNodeId"`
	Data            any    `json:"data"`
}

func (t *Tab) handle(e cdp.Event) {
	var p pageEvent
	t.Monitor.Handle(e)
	if e.Method == "CSS.styleSheetAdded" {
		t.sheetAdded(e)
	} else if e.Method == "Page.screencastFrame" {
		t.frameCast(e)
	} else if follow := t.follower(e.Method); follow != nil && e.Decode(&p) == nil {
		t.browser.update(func() { follow(e.Session, p) })
	}
	if e.Method == "Page.frameNavigated" && p.Frame.ID == t.TargetID() {
		t.Monitor.SetUnattended(t.browser.Info.Headless)
	}
	if see := t.browser.config.Event; see != nil {
		see(t, e)
	}
}

// follower returns what updates the tab's state for an event, under the lock.
func (t *Tab) follower(method string) func(session string, p pageEvent) {
	switch method {
	case "Runtime.executionContextCreated":
		return t.contextCreated
	case "Runtime.executionContextDestroyed":
		return t.contextDestroyed
	case "Runtime.executionContextsCleared":
		return func(session string, _ pageEvent) { t.dropDocuments(session) }
	case "Page.frameRequestedNavigation":
		return t.navigationRequested
	case "Page.frameStartedNavigating":
		return t.navigationStarted
	case "Page.frameStartedLoading":
		return func(_ string, p pageEvent) {
			f := t.frame(p.FrameID)
			f.loading, f.loadingSince = true, t.touches
		}
	case "Page.frameStoppedLoading":
		return t.loadingStopped
	case "Page.frameNavigated":
		return t.navigated
	case "Page.navigatedWithinDocument":
		return t.navigatedWithin
	case "Page.frameDetached":
		return t.frameDetached
	case "Page.domContentEventFired":
		return t.reached("interactive")
	case "Page.loadEventFired":
		return t.reached("complete")
	case "Page.windowOpen":
		return func(_ string, p pageEvent) { t.popupsAsked, t.popupURL = t.popupsAsked+1, p.URL }
	case "Page.javascriptDialogOpening":
		return t.dialogOpened
	case "Page.javascriptDialogClosed":
		return t.dialogClosed
	case "Page.fileChooserOpened":
		return func(session string, p pageEvent) {
			t.chooser = &chooser{session: session, node: p.BackendNodeID, multiple: p.Mode == "selectMultiple"}
		}
	case "Input.dragIntercepted":
		return func(_ string, p pageEvent) { t.dragData = p.Data }
	case "Inspector.targetCrashed":
		return t.rendererCrashed
	}
	return nil
}

func (t *Tab) contextCreated(session string, p pageEvent) {
	c := p.Context
	switch {
	case c.AuxData.FrameID == "":
	case c.AuxData.IsDefault:
		f := t.frame(c.AuxData.FrameID)
		f.pageContext, f.pageID, f.origin = c.UniqueID, c.ID, c.Origin
	case c.Name == world:
		f := t.frame(c.AuxData.FrameID)
		t.dropDocument(f)
		t.browser.lastDoc++
		f.doc = &Document{tab: t, frame: f, number: t.browser.lastDoc, session: session, context: c.UniqueID, contextID: c.ID, loadedBy: t.loadingCall()}
		if f == t.main() && len(t.banners) > 0 {
			t.drawBanner()
		}
	}
}

func (t *Tab) contextDestroyed(_ string, p pageEvent) {
	for _, f := range t.frames {
		if f.doc != nil && f.doc.context == p.ContextUniqueID {
			t.dropDocument(f)
		}
	}
}

func (t *Tab) dropDocuments(session string) {
	for _, f := range t.frames {
		if f.doc != nil && f.doc.session == session {
			t.dropDocument(f)
		}
	}
}

func (t *Tab) dropDocument(f *frame) {
	if f.doc != nil {
		t.Refs.Forget(f.doc.number)
		f.doc = nil
	}
}

func (t *Tab) navigationRequested(_ string, p pageEvent) {
	if p.Disposition == "newTab" || p.Disposition == "newWindow" {
		t.popupsAsked, t.popupURL = t.popupsAsked+1, p.URL
		t.browser.linkOpener, t.browser.linkOpened = t, time.Now()
	} else if f := t.frame(p.FrameID); f.navigation == idle && p.Disposition == "currentTab" {
		f.navigation = requested
	}
}

func (t *Tab) navigationStarted(_ string, p pageEvent) {
	if p.NavigationType != "sameDocument" && p.NavigationType != "historySameDocument" {
		f := t.frame(p.FrameID)
		f.navigation, f.destination = started, p.URL
	}
}

func (t *Tab) loadingStopped(_ string, p pageEvent) {
	f := t.frames[p.FrameID]
	if f == nil {
		return
	}
	f.loading, f.navigation = false, idle
	if f == t.main() {
		t.readiness = "complete"
	}
}

func (t *Tab) navigated(_ string, p pageEvent) {
	f := t.frame(p.Frame.ID)
	f.navigation = idle
	if f != t.main() {
		return
	}
	t.commits++
	t.moves++
	t.url, t.failedURL, t.loaderID = p.Frame.URL+p.Frame.URLFragment, p.Frame.UnreachableURL, p.Frame.LoaderID
	if t.failedURL != "" {
		t.url = t.failedURL
	}
	t.title, t.readiness, t.crashed, t.hung, t.dialog = "", "loading", false, false, nil
	t.stopped, t.leaving = false, false
	t.nextAnswer = nil
	clear(t.pulses)
	if p.Type == "BackForwardCacheRestore" {
		t.readiness = "complete"
	}
	t.dropSeeds()
	for id, old := range t.frames {
		if old != f && old.doc == nil {
			delete(t.frames, id)
		}
	}
	t.calmDown()
}

func (t *Tab) navigatedWithin(_ string, p pageEvent) {
	f := t.frame(p.FrameID)
	if f.navigation == requested {
		f.navigation = idle
	}
	if f == t.main() {
		t.url = p.URL
		t.moves++
	}
}

func (t *Tab) frameDetached(_ string, p pageEvent) {
	// A swapped frame lives on in another process.
	if f := t.frames[p.FrameID]; f != nil && f != t.main() && p.Reason != "swap" {
		t.dropDocument(f)
		delete(t.frames, p.FrameID)
	}
}

func (t *Tab) reached(readiness string) func(string, pageEvent) {
	return func(session string, _ pageEvent) {
		if session == t.session {
			t.readiness = readiness
		}
	}
}

func (t *Tab) rendererCrashed(session string, _ pageEvent) {
	t.dropDocuments(session)
	if session == t.session {
		t.crashed, t.main().navigation = true, idle
		t.interrupt(fault.New(fault.PageCrashed, "The page in %s crashed, and what it held is lost. Navigate or reload to go on.", t.ID))
	}
}
