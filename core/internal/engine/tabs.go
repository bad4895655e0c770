package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// MaxTabs is how many tabs one agent may open.
const MaxTabs = 200

// Tab is a tab in use, with its owner and its queue of calls.
type Tab struct {
	*page.Tab
	engine *Engine
	queue  queue
	// lastCall is the call that its page's events are logged under.
	lastCall  atomic.Int64
	pictures  pictures
	judgement judgement
	owed      owed

	// reporting guards how far its agent has been told.
	reporting sync.Mutex
	reported  monitor.Mark
	// document and url are what the agent last knew the tab to show.
	document int
	url      string

	// Guarded by engine.mu.
	owner  *Agent
	leftBy string
}

// Owner is the agent that has the tab, or nil.
func (t *Tab) Owner() *Agent {
	t.engine.mu.Lock()
	defer t.engine.mu.Unlock()
	return t.owner
}

// Emit logs something that the tab's page did, unless nobody has the tab.
func (t *Tab) Emit(event recordings.Event) {
	if owner := t.Owner(); owner != nil {
		event.Agent, event.Tab, event.Call = owner.Name, t.ID, t.lastCall.Load()
		t.engine.Log.Append(event)
	}
}

// Put stores content for an event of the tab.
func (t *Tab) Put(data []byte) recordings.BlobID {
	if owner := t.Owner(); owner != nil {
		return t.engine.Log.Put(owner.Name, data)
	}
	return ""
}

// tab returns the engine's side of a tab, making it if need be.
func (e *Engine) tab(p *page.Tab) *Tab {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.tabs[p] == nil {
		e.tabs[p] = &Tab{Tab: p, engine: e}
	}
	return e.tabs[p]
}

// OwnerOf is the agent that has a tab, or nil.
func (e *Engine) OwnerOf(p *page.Tab) *Agent {
	e.mu.Lock()
	defer e.mu.Unlock()
	if t := e.tabs[p]; t != nil {
		return t.owner
	}
	return nil
}

// adopt gives a popup to whoever has its opener.
func (e *Engine) adopt(p *page.Tab) monitor.Sink {
	t, opener := e.tab(p), p.Opener()
	e.mu.Lock()
	defer e.mu.Unlock()
	if from := e.tabs[opener]; t.owner == nil && from != nil && from.owner != nil {
		t.owner = from.owner
		t.lastCall.Store(from.lastCall.Load())
		// It becomes current only once the agent has been told.
		t.owner.tabs = slices.Insert(t.owner.tabs, 0, t)
	}
	return t
}

func (e *Engine) tabClosed(p *page.Tab) {
	e.mu.Lock()
	defer e.mu.Unlock()
	t := e.tabs[p]
	delete(e.tabs, p)
	if t == nil || t.owner == nil {
		return
	}
	a := t.owner
	wasCurrent := a.current() == t
	a.tabs = slices.DeleteFunc(a.tabs, func(other *Tab) bool { return other == t })
	if now := a.current(); wasCurrent && now != nil {
		a.news = append(a.news, t.ID+" closed; your current tab is "+now.ID+".")
	} else if wasCurrent {
		a.news = append(a.news, t.ID+" closed; you have no other tab.")
	}
}

// Drop takes a tab that the agent has itself closed or released off its list,
// with the news of that.
func (a *Agent) Drop(t *Tab) {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	a.tabs = slices.DeleteFunc(a.tabs, func(other *Tab) bool { return other == t })
	a.news = slices.DeleteFunc(a.news, func(line string) bool { return strings.HasPrefix(line, t.ID+" ") })
}

func (a *Agent) current() *Tab {
	if len(a.tabs) == 0 {
		return nil
	}
	return a.tabs[len(a.tabs)-1]
}

// Current is the tab that the agent's calls go to by default, or nil.
func (a *Agent) Current() *Tab {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	return a.current()
}

// Tabs lists the agent's tabs.
func (a *Agent) Tabs() []*Tab {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	return slices.Clone(a.tabs)
}

// OpenTab opens a blank tab for the agent and makes it current.
func (a *Agent) OpenTab(ctx context.Context, newWindow bool) (*Tab, error) {
	if len(a.Tabs()) >= MaxTabs {
		return nil, fault.New(fault.TooLarge, "You have %d tabs, which is the limit. Close some with switch_tab.", MaxTabs)
	}
	p, err := a.openPage(ctx, newWindow, a.Settings().Focus == "never")
	if err != nil {
		return nil, err
	}
	return a.Select(ctx, p)
}

// ReplaceTab closes the call's tab, whose page is stuck, and moves the call to a new one.
func (c *Call) ReplaceTab(ctx context.Context) error {
	old := c.Tab
	if err := old.Close(ctx); err != nil {
		return err
	}
	c.Agent.Drop(old)
	t, err := c.Agent.OpenTab(ctx, false)
	if err != nil {
		return err
	}
	c.Note(old.ID + " could not be stopped, so it was closed with its history. Your current tab is " + t.ID + ".")
	return c.UseTab(ctx, t)
}

// openPage opens a blank tab with the agent's cookies.
func (a *Agent) openPage(ctx context.Context, newWindow, background bool) (*page.Tab, error) {
	b, id, err := a.needContext(ctx)
	if err != nil {
		return nil, err
	}
	return b.OpenTab(ctx, id, newWindow, background)
}

// needContext returns the browser and the agent's context in it, making either if need be.
func (a *Agent) needContext(ctx context.Context) (*page.Browser, string, error) {
	e := a.engine
	b, err := e.NeedBrowser(ctx)
	if err != nil {
		return nil, "", err
	}
	a.makingContext.Lock()
	defer a.makingContext.Unlock()
	e.mu.Lock()
	id := a.browserContext
	e.mu.Unlock()
	if a.config.Isolated && id == "" {
		if id, err = b.NewContext(ctx); err != nil {
			return nil, "", err
		}
		e.mu.Lock()
		if e.browser == b {
			a.browserContext = id
		}
		e.mu.Unlock()
	}
	return b, id, nil
}

// Select makes a tab the agent's own and its current one.
func (a *Agent) Select(ctx context.Context, p *page.Tab) (*Tab, error) {
	e := a.engine
	t := e.tab(p)
	e.mu.Lock()
	if t.owner != nil && t.owner != a {
		defer e.mu.Unlock()
		return nil, othersTab(t, t.owner)
	}
	handedOver := t.owner == nil
	t.owner = a
	a.tabs = append(slices.DeleteFunc(a.tabs, func(other *Tab) bool { return other == t }), t)
	e.mu.Unlock()
	if handedOver && p.InUse() {
		t.fitToOwner()
	}
	return t, p.Use(ctx)
}

func othersTab(t *Tab, owner *Agent) error {
	return fault.New(fault.Forbidden, "%s belongs to %s. Open your own with switch_tab.", t.ID, owner.Name)
}

// FindTab returns the browser's tab with this id, whoever has it.
func (e *Engine) FindTab(id string) (*page.Tab, error) {
	var open []string
	if b := e.Browser(); b != nil {
		for _, p := range b.Tabs() {
			if strings.EqualFold(p.ID, strings.TrimSpace(id)) {
				return p, nil
			}
			open = append(open, p.ID)
		}
	}
	return nil, fault.New(fault.NotFound, "There is no tab %s. Open tabs: [%s].", ax.Quote(ax.Clip(id, 40)), strings.Join(open, ", "))
}

// Tab returns one of the agent's own tabs.
func (a *Agent) Tab(id string) (*Tab, error) {
	p, err := a.engine.FindTab(id)
	if err != nil {
		return nil, err
	}
	switch owner := a.engine.OwnerOf(p); owner {
	case a:
		return a.engine.tab(p), nil
	case nil:
		return nil, fault.New(fault.Forbidden, "%s is not yours yet. Take it with switch_tab action=select.", p.ID)
	default:
		return nil, othersTab(a.engine.tab(p), owner)
	}
}

// ScratchTab opens a tab for the call alone. It has the agent's cookies, rules
// and recording, but is never its current tab. done closes it.
func (c *Call) ScratchTab(ctx context.Context) (t *Tab, done func(), err error) {
	p, err := c.Agent.openPage(ctx, false, true)
	if err != nil {
		return nil, nil, err
	}
	t = c.engine.tab(p)
	t.lastCall.Store(c.ID)
	c.engine.mu.Lock()
	t.owner = c.Agent
	c.engine.mu.Unlock()
	done = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = p.Close(ctx) // what the call found still stands
	}
	if err := p.Use(ctx); err != nil {
		done()
		return nil, nil, err
	}
	return t, done, nil
}
