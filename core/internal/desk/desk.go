// Package desk knows who has what: the browser, the agents, the tabs of each,
// and the queues that keep their calls in order.
package desk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Hooks are how the desk tells the rest of the workbench what happens.
type Hooks struct {
	// Page is completed by the desk with what concerns the owners of tabs.
	Page page.Config
	// Started is called with each new browser, before anything uses it.
	Started func(context.Context, *page.Browser) error
	// Prepare runs on the CDP reader when a tab comes into use, before its pages do.
	Prepare func(*OwnedTab)
	// Taken is called, and must not wait, when a tab in use may have another owner.
	Taken func(*OwnedTab)
	// Closed is called, and must not wait, when a tab has closed.
	Closed func(tab string)
	// IsActing reports whether an action is under way in a tab.
	IsActing func(*OwnedTab) bool
	// Changed is called when a browser has come or gone.
	Changed func()
	// Notify adds a row to the timeline.
	Notify func(level, text string)
}

// Desk is safe for concurrent use.
type Desk struct {
	Browser *Launcher
	Calls   Calls

	log   *recordings.Log
	hooks Hooks

	// mu guards what follows, and who owns which tab. Nothing waits under it.
	mu    sync.Mutex
	seats map[string]*Seat
	tabs  map[*page.Tab]*OwnedTab
}

// New makes a desk with no browser yet. With no allowed origins, all are.
func New(browser cdp.Options, allowed []string, log *recordings.Log, hooks Hooks) *Desk {
	d := &Desk{log: log, hooks: hooks, seats: map[string]*Seat{}, tabs: map[*page.Tab]*OwnedTab{}}
	d.Browser = &Launcher{desk: d, options: browser, allowed: allowed, changing: make(chan struct{}, 1)}
	return d
}

func (d *Desk) pageConfig() page.Config {
	config := d.hooks.Page
	config.Adopt = d.adopt
	config.Closed = d.tabClosed
	config.Prepare = func(p *page.Tab) {
		t := d.owned(p)
		t.unplug()
		d.hooks.Prepare(t)
		t.fitToOwner()
	}
	return config
}

// Admit seats an agent under a name that no other has, and gives it the tabs that
// one of that name left open.
func (d *Desk) Admit(name string, options SeatOptions) *Seat {
	d.mu.Lock()
	defer d.mu.Unlock()
	seat := &Seat{Name: name, Options: options, desk: d, hadTabs: map[string]bool{}}
	for n := 2; d.seats[seat.Name] != nil; n++ {
		seat.Name = fmt.Sprintf("%s-%d", name, n)
	}
	d.seats[seat.Name] = seat
	if options.Restarted {
		seat.lost = "The workbench went away and another has taken its place. " +
			"Lost: your tabs, all refs and any sign-in in a temporary profile. Navigate to start again."
	}
	if options.Isolated || options.CloseTabs {
		return seat
	}
	for _, t := range d.tabs {
		if t.owner == nil && t.leftBy == seat.Name {
			t.owner = seat
			seat.tabs = append(seat.tabs, t)
			seat.hadTabs[t.ID] = true
			t.Monitor.NewRecording()
		}
	}
	slices.SortFunc(seat.tabs, func(x, y *OwnedTab) int { return cmp.Compare(x.LastCall(), y.LastCall()) })
	return seat
}

// Remove frees the name of an agent that has left.
func (d *Desk) Remove(seat *Seat) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.seats, seat.Name)
}

// Seats lists the agents by name.
func (d *Desk) Seats() []*Seat {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.SortedFunc(maps.Values(d.seats), func(a, b *Seat) int { return cmp.Compare(a.Name, b.Name) })
}

// owned returns the desk's side of a tab, making it if need be.
func (d *Desk) owned(p *page.Tab) *OwnedTab {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.tabs[p] == nil {
		d.tabs[p] = &OwnedTab{Tab: p, desk: d}
	}
	return d.tabs[p]
}

// OwnerOf is the agent that has a tab, or nil.
func (d *Desk) OwnerOf(p *page.Tab) *Seat {
	d.mu.Lock()
	defer d.mu.Unlock()
	if t := d.tabs[p]; t != nil {
		return t.owner
	}
	return nil
}

// FindTab returns the browser's tab with this id, whoever has it.
func (d *Desk) FindTab(id string) (*page.Tab, error) {
	var open []string
	if b := d.Browser.Current(); b != nil {
		for _, p := range b.Tabs() {
			if strings.EqualFold(p.ID, strings.TrimSpace(id)) {
				return p, nil
			}
			open = append(open, p.ID)
		}
	}
	return nil, fault.New(fault.NotFound, "There is no tab %s. Open tabs: [%s].", ax.Quote(ax.Clip(id, 40)), strings.Join(open, ", "))
}

// adopt gives a popup to whoever has its opener.
func (d *Desk) adopt(p *page.Tab) monitor.Sink {
	t := d.owned(p)
	opener := p.Opener()
	d.mu.Lock()
	defer d.mu.Unlock()
	from := d.tabs[opener]
	if t.owner == nil && from != nil && from.owner != nil {
		t.owner = from.owner
		t.SetLastCall(from.LastCall())
		// It becomes current only once the agent has been told.
		t.owner.tabs = slices.Insert(t.owner.tabs, 0, t)
	}
	return t
}

func (d *Desk) tabClosed(p *page.Tab) {
	defer d.hooks.Closed(p.ID)
	d.mu.Lock()
	defer d.mu.Unlock()
	t := d.tabs[p]
	delete(d.tabs, p)
	if t == nil || t.owner == nil {
		return
	}
	seat := t.owner
	wasCurrent := seat.current() == t
	seat.remove(t)
	if !wasCurrent {
		return
	}
	closed := reply.TabClosed{Tab: t.ID}
	if now := seat.current(); now != nil {
		closed.Current = now.ID
	}
	seat.closed = append(seat.closed, closed)
}

// loss is how a browser was lost, and what went with it.
type loss struct {
	how        string
	cookiesToo bool
	// tabsMayLive is true of the user's own browser, to which only the connection may be lost.
	tabsMayLive bool
}

// loseTabs takes every tab away. Each agent that had one, but for by, is told at its next call.
func (d *Desk) loseTabs(by *Seat, l loss) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, seat := range d.seats {
		if seat != by && len(seat.tabs) > 0 {
			seat.lost = l.message(seat.tabs)
		}
		seat.tabs = nil
	}
	clear(d.tabs)
}

func (l loss) message(tabs []*OwnedTab) string {
	var names []string
	for _, t := range tabs[max(0, len(tabs)-5):] {
		names = append(names, t.ID+" "+ax.Plain(ax.Clip(t.Status().URL, 100)))
	}
	lost := "all refs"
	if l.cookiesToo {
		lost = "all refs, cookies and sign-ins"
	}
	message := fmt.Sprintf("%s. Lost: your tabs (%s), %s. Navigate to start again.", l.how, strings.Join(names, ", "), lost)
	if l.tabsMayLive {
		message += " If only the connection dropped, virtual_desk lists those tabs under new ids."
	}
	return message
}
