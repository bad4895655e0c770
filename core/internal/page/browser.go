package page

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/downloads"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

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
	config      Config
	scripts     script.Sources
	workers     sync.WaitGroup
	filter      *monitor.BrowserFilter
	permissions *permissions
	changes     *renderer.Signal
	// documents counts the documents of all tabs.
	documents atomic.Int64

	mu       sync.Mutex
	tabs     map[target.ID]*Tab
	sessions map[string]*Tab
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
		changes:  renderer.NewSignal(chrome.Done()),
		tabs:     map[target.ID]*Tab{},
		sessions: map[string]*Tab{},
	}
	b.filter = b.newFilter()
	b.permissions = newPermissions(b.root())
	chrome.Listen(b.handle)
	wire.Send(b.root(), target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true})
	config.Downloads.Stage(b.Info.DownloadDir)
	if b.Info.Kind == cdp.Attached && !b.Info.Headless && !b.Info.Remote {
		config.Downloads.Share(chrome.Conn)
	} else {
		config.Downloads.Enable(chrome.Conn, "")
	}
	attach := autoAttach()
	attach.Filter = target.Filter{{Type: "page"}}
	if err := wire.Do(ctx, b.root(), target.SetAutoAttach, attach); err != nil {
		return nil, err
	}
	return b, nil
}

// root is the session of the browser itself.
func (b *Browser) root() wire.Session { return wire.Session{Conn: b.Conn} }

// autoAttach holds new targets until they are set up, so that nothing they do is missed.
func autoAttach() target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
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

func (b *Browser) tab(id target.ID) *Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tabs[id]
}

func (b *Browser) tabOfSession(session string) *Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sessions[session]
}

// NewContext makes a set of cookies and storage of its own, and returns its id.
func (b *Browser) NewContext(ctx context.Context) (string, error) {
	made, err := wire.Call(ctx, b.root(), target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if err != nil {
		return "", problem.Translate(err)
	}
	b.config.Downloads.Enable(b.Conn, string(made.BrowserContextID))
	b.permissions.noteContext(string(made.BrowserContextID))
	return string(made.BrowserContextID), nil
}

// DisposeContext ends what NewContext made, without waiting.
func (b *Browser) DisposeContext(id string) {
	wire.Send(b.root(), target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: proto.BrowserContextID(id)})
}

// OpenTab opens a blank tab, which is not yet in use.
func (b *Browser) OpenTab(ctx context.Context, browserContext string, newWindow, background bool) (*Tab, error) {
	// A tab in a window of its own is never throttled, and headless windows cost nothing.
	ownWindow := b.Info.Headless && b.Info.Kind == cdp.Launched
	hasWindow := slices.ContainsFunc(b.Tabs(), func(t *Tab) bool { return browserContext == "" || browserContext == t.browserContext })
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: proto.BrowserContextID(browserContext)}
	if newWindow || ownWindow || !hasWindow {
		params.NewWindow = new(true)
	} else if background || b.Info.Kind != cdp.Launched {
		params.Background = new(true)
	}
	made, err := wire.Call(ctx, b.root(), target.CreateTarget, params)
	if err != nil {
		return nil, problem.Translate(err)
	}
	var t *Tab
	err = b.changes.Until(ctx, func() bool {
		t = b.tab(made.TargetID)
		return t != nil
	})
	if err != nil {
		return nil, err
	}
	t.page.OpenedHere.Store(true)
	t.camera.alwaysDrawn.Store(ownWindow)
	return t, nil
}

// FocusedTab returns the tab that the user has in front, or nil if none can be
// told. Tabs in use emulate the focus, so only the others can be asked.
func (b *Browser) FocusedTab(ctx context.Context) *Tab {
	if b.Info.Kind == cdp.Extension {
		return b.activeTab(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	tabs := b.Tabs()
	asked := map[*Tab]wire.Reply[runtime.EvaluateResult]{}
	for _, t := range tabs {
		if !t.InUse() && t.page.Session().ID != "" {
			asked[t] = renderer.Send(t.page.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: script.FocusScore})
		}
	}
	b.mu.Lock()
	front := b.tabs[b.activated]
	b.mu.Unlock()
	best := 0
	for _, t := range tabs {
		reply, ok := asked[t]
		if !ok {
			continue
		}
		answer, err := reply.Result(ctx)
		if err != nil || answer.Result == nil {
			continue
		}
		score, _ := strconv.Atoi(string(answer.Result.Value)) // or zero
		if score > best {
			front = t
			best = score
		}
	}
	return front
}

// activeTab asks the extension, which knows without attaching to the user's tabs.
func (b *Browser) activeTab(ctx context.Context) *Tab {
	found, _ := wire.Call(ctx, b.root(), target.GetTargets, target.GetTargetsParams{}) // then none can be told
	for _, info := range found.TargetInfos {
		var state struct {
			Active bool `json:"tabActive"`
		}
		if json.Unmarshal(info.EmbedderData, &state) == nil && state.Active {
			return b.tab(info.TargetID)
		}
	}
	return nil
}
