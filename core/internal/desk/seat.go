package desk

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

const (
	// MaxTabs is how many tabs one agent may open.
	MaxTabs = 200
	// closeLimit bounds closing tabs that nobody waits for.
	closeLimit = 5 * time.Second
	// configureLimit bounds giving new settings to the tabs that are open.
	configureLimit = 10 * time.Second
)

// SeatOptions say how an agent gets its tabs, and what becomes of them.
type SeatOptions struct {
	// Isolated gives the agent cookies and storage of its own.
	Isolated bool
	// CloseTabs closes its tabs when it leaves.
	CloseTabs bool
	// KeepContext leaves an isolated agent's tabs open for the next agent.
	KeepContext bool
	// Restarted is true if the agent comes from a workbench that has gone.
	Restarted bool
	// Human is true of the seat that holds the human's own tabs.
	Human bool
	// Bare is true of a plain CDP client, which can neither wait for the human nor be told anything.
	Bare bool
	// Reads says which notes come with its replies.
	Reads notes.Kind
	// Ask is the agent's own ask mode.
	Ask gate.Mode
	// Network, if set, answers all requests of the agent's tabs.
	Network func(context.Context, monitor.Paused) monitor.Verdict
}

// Settings are an agent's defaults. They outlive its tabs and the browser.
type Settings struct {
	// Timeout is that of calls that give none. Zero leaves it to each tool.
	Timeout time.Duration
	// Focus is auto (or empty), never (no tab comes to the front unasked) or keep
	// (a tab comes to the front before each action).
	Focus string
	page.Emulation
	page.Setup
	// NextSite, if set, is for the next origin that the agent opens. Its secrets are still names.
	NextSite *page.Site
}

// WithSite returns the settings with an origin's replaced.
func (s Settings) WithSite(origin string, site page.Site) Settings {
	sites := map[string]page.Site{}
	maps.Copy(sites, s.Sites)
	sites[origin] = site
	s.Sites = sites
	return s
}

// Seat is one agent's place at the desk, with its tabs.
type Seat struct {
	Name    string
	Options SeatOptions
	// Order keeps the agent's calls in order until each has joined a tab's queue.
	Order Queue
	// Sent is what the human has written to the agent.
	Sent Sent

	desk    *Desk
	context browserContext

	// These are guarded by desk.mu.
	tabs     []*OwnedTab // the last is the current one
	hadTabs  map[string]bool
	settings Settings
	closed   []reply.TabClosed
	lost     string
}

// browserContext holds an isolated agent's cookies and storage.
type browserContext struct {
	// mu keeps tabs that open at once from making one each.
	mu      sync.Mutex
	browser *page.Browser
	id      string
}

func (c *browserContext) in(ctx context.Context, b *page.Browser) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.browser == b {
		return c.id, nil
	}
	id, err := b.NewContext(ctx)
	if err != nil {
		return "", err
	}
	c.browser = b
	c.id = id
	return id, nil
}

func (c *browserContext) dispose() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.browser != nil {
		c.browser.DisposeContext(c.id)
	}
}

func (s *Seat) current() *OwnedTab {
	if len(s.tabs) == 0 {
		return nil
	}
	return s.tabs[len(s.tabs)-1]
}

func (s *Seat) remove(t *OwnedTab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *OwnedTab) bool { return other == t })
}

// Current is the tab that the agent's calls go to by default, or nil.
func (s *Seat) Current() *OwnedTab {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	return s.current()
}

// Tabs lists the agent's tabs.
func (s *Seat) Tabs() []*OwnedTab {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	return slices.Clone(s.tabs)
}

// HasHad reports whether a tab is the agent's, or was.
func (s *Seat) HasHad(tab string) bool {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	return s.hadTabs[tab]
}

// Tab returns one of the agent's own tabs.
func (s *Seat) Tab(id string) (*OwnedTab, error) {
	p, err := s.desk.FindTab(id)
	if err != nil {
		return nil, err
	}
	switch owner := s.desk.OwnerOf(p); owner {
	case s:
		return s.desk.owned(p), nil
	case nil:
		return nil, fault.New(fault.Forbidden, "%s is not yours yet. Take it with switch_tab action=select.", p.ID)
	default:
		return nil, belongsTo(p, owner)
	}
}

func belongsTo(t *page.Tab, owner *Seat) error {
	return fault.New(fault.Forbidden, "%s belongs to %s. Open your own with switch_tab.", t.ID, owner.Name)
}

// OpenTab opens a blank tab for the agent and makes it current.
func (s *Seat) OpenTab(ctx context.Context, newWindow bool) (*OwnedTab, error) {
	if len(s.Tabs()) >= MaxTabs {
		return nil, fault.New(fault.TooLarge, "You have %d tabs, which is the limit. Close some with switch_tab.", MaxTabs)
	}
	p, err := s.openPage(ctx, newWindow, s.Settings().Focus == "never")
	if err != nil {
		return nil, err
	}
	return s.Select(ctx, p)
}

// ScratchTab opens a tab for one call alone. It has the agent's cookies, rules
// and recording, but is never its current tab. done closes it.
func (s *Seat) ScratchTab(ctx context.Context, call int64) (t *OwnedTab, done func(), err error) {
	p, err := s.openPage(ctx, false, true)
	if err != nil {
		return nil, nil, err
	}
	t = s.desk.owned(p)
	t.SetLastCall(call)
	s.desk.mu.Lock()
	t.owner = s
	s.desk.mu.Unlock()
	done = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeLimit)
		defer cancel()
		_ = p.Close(ctx) // what the call found still stands
	}
	if err := p.Use(ctx); err != nil {
		done()
		return nil, nil, err
	}
	return t, done, nil
}

// openPage opens a blank tab with the agent's cookies.
func (s *Seat) openPage(ctx context.Context, newWindow, background bool) (*page.Tab, error) {
	b, err := s.desk.Browser.Need(ctx)
	if err != nil {
		return nil, err
	}
	var contextID string
	if s.Options.Isolated {
		if contextID, err = s.context.in(ctx, b); err != nil {
			return nil, err
		}
	}
	return b.OpenTab(ctx, contextID, newWindow, background)
}

// ContextIn returns the id of an isolated agent's cookies and storage, making them if need be.
func (s *Seat) ContextIn(ctx context.Context, b *page.Browser) (string, error) {
	return s.context.in(ctx, b)
}

// Select makes a tab the agent's own and its current one.
func (s *Seat) Select(ctx context.Context, p *page.Tab) (*OwnedTab, error) {
	t := s.desk.owned(p)
	previous := s.take(t)
	if previous != nil && previous != s {
		return nil, belongsTo(p, previous)
	}
	if previous == nil && p.InUse() {
		t.fitToOwner()
	}
	return t, p.Use(ctx)
}

// take makes a tab current unless it is another agent's, and returns whose it was.
func (s *Seat) take(t *OwnedTab) *Seat {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	t.lend(s)
	previous := t.owner
	if previous == nil || previous == s {
		t.owner = s
		s.remove(t)
		s.tabs = append(s.tabs, t)
	}
	return previous
}

// Drop takes a tab that the agent has itself closed or released off its list,
// with the news of that.
func (s *Seat) Drop(t *OwnedTab) {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	s.remove(t)
	s.closed = slices.DeleteFunc(s.closed, func(closed reply.TabClosed) bool { return closed.Tab == t.ID })
}

// TakeClosed returns, once, the current tabs that have closed by themselves.
func (s *Seat) TakeClosed() []reply.TabClosed {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	closed := s.closed
	s.closed = nil
	return closed
}

// TakeLoss returns, once, the news that the agent's browser is gone.
func (s *Seat) TakeLoss() error {
	s.desk.Browser.noteIfGone()
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	lost := s.lost
	s.lost = ""
	if lost == "" {
		return nil
	}
	return fault.New(fault.BrowserRestarted, "%s", lost)
}

// Settings returns the agent's defaults.
func (s *Seat) Settings() Settings {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	return s.settings
}

// Configure changes the agent's defaults, in the tabs that it has as well.
func (s *Seat) Configure(ctx context.Context, settings Settings) error {
	s.desk.mu.Lock()
	s.settings = settings
	s.desk.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, configureLimit, fault.New(fault.Timeout, "The settings are kept, but a tab has not taken them yet."))
	defer cancel()
	var err error
	for _, t := range s.Tabs() {
		err = cmp.Or(err, t.Reemulate(ctx, settings.Emulation))
		if t.InUse() {
			err = cmp.Or(err, t.SetUp(settings.Setup)(ctx))
		}
	}
	return err
}

// ConfigureSites takes only what the settings say of sites, and does not wait for the tabs.
func (s *Seat) ConfigureSites(settings Settings) {
	s.desk.mu.Lock()
	s.settings.Sites = settings.Sites
	s.settings.NextSite = settings.NextSite
	setup := s.settings.Setup
	s.desk.mu.Unlock()
	for _, t := range s.Tabs() {
		if t.InUse() {
			t.SetUp(setup)
		}
	}
}

// Vacate closes the tabs of an agent that leaves, or keeps them for the next of its name.
func (s *Seat) Vacate() {
	s.giveBack()
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	endsContext := s.Options.Isolated && !s.Options.KeepContext
	for _, t := range s.Tabs() {
		// Nobody is left to tell of a failure.
		if t.Borrowed() {
			_ = t.Release(ctx)
		} else if s.Options.CloseTabs || endsContext {
			_ = t.Close(ctx)
		} else if t.InUse() {
			t.SetUp(page.Setup{}) // the next agent must not inherit credentials unawares
		}
	}
	if endsContext {
		s.context.dispose()
	}
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	for _, t := range s.tabs {
		t.owner = nil
		t.leftBy = s.Name
		t.ForgetAnswer()
	}
	s.tabs = nil
}
