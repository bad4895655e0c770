package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// repeatsToSuggest is how many calls in a row give an argument before it is
// suggested as a default.
const repeatsToSuggest = 4

// Settings are an agent's defaults. They outlive its tabs and the browser.
type Settings struct {
	// Timeout is that of calls that give none. Zero leaves it to each tool.
	Timeout time.Duration
	// Focus is auto (or empty), never (no tab comes to the front unasked) or keep
	// (a tab comes to the front before each action).
	Focus string
	page.Emulation
}

// habit is the value that an argument has had in the last few calls.
type habit struct {
	value any
	calls int
}

func (h *habit) repeats(value any, given bool) bool {
	if !given || value != h.value {
		*h = habit{value: value}
	}
	h.calls++
	return given && h.calls == repeatsToSuggest
}

// Settings returns the agent's defaults.
func (a *Agent) Settings() Settings {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	return a.settings
}

// Configure changes the agent's defaults, in the tabs that it has as well.
func (a *Agent) Configure(ctx context.Context, s Settings) error {
	a.engine.mu.Lock()
	a.settings = s
	a.engine.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, defaultTimeout, fault.New(fault.Timeout, "The settings are kept, but a tab has not taken them yet."))
	defer cancel()
	var err error
	for _, t := range a.Tabs() {
		err = cmp.Or(err, t.Reemulate(ctx, s.Emulation))
	}
	return err
}

// fitToOwner gives a tab in use its owner's settings. It does not wait.
func (t *Tab) fitToOwner() {
	e := t.engine
	e.mu.Lock()
	var emulation page.Emulation
	if t.owner != nil {
		t.owner.hadTabs[t.ID], emulation = true, t.owner.settings.Emulation
	}
	e.mu.Unlock()
	t.Emulate(emulation)
	t.Monitor.NewRecording()
	e.steering.screen(t)
}

// HasHad reports whether a tab is the agent's, or was.
func (a *Agent) HasHad(tab string) bool {
	a.engine.mu.Lock()
	defer a.engine.mu.Unlock()
	return a.hadTabs[tab]
}

// inFront is the last resort for input that did not reach a tab behind the
// user's: it tries again with the tab in front, and gives the front back.
func (c *Call) inFront(ctx context.Context, failure error, again func() error) error {
	browser := c.Tab.Browser()
	if !browser.IsUsers() || c.Agent.Settings().Focus == "never" {
		return failure
	}
	front := browser.FocusedTab(ctx)
	if front == nil || front == c.Tab.Tab || c.Tab.Activate(ctx) != nil {
		return failure
	}
	c.Note("The press did not arrive in the background, so the tab was brought to the front for a second try.")
	err := again()
	_ = front.Activate(context.WithoutCancel(ctx)) // the user may have closed it meanwhile
	return err
}

// applySettings is the last stage before a tool runs.
func (c *Call) applySettings() error {
	a, args := c.Agent, commonOf(c.Args)
	if c.Tab == nil || c.Human {
		return nil
	}
	c.engine.mu.Lock()
	focus, current := a.settings.Focus, a.current() == c.Tab
	sameTab := c.Parent == nil && a.tabHabit.repeats(args.Tab, args.Tab != "" && !current)
	sameTimeout := c.Parent == nil && a.timeoutHabit.repeats(args.Timeout, args.Timeout != 0)
	c.engine.mu.Unlock()
	if a.Grants.Tools != "core" {
		if sameTab && a.FirstTime("default tab") {
			c.Note(fmt.Sprintf("Tip: configure_session tab=%s makes that the default.", c.Tab.ID))
		}
		if sameTimeout && a.FirstTime("default timeout") {
			c.Note(fmt.Sprintf("Tip: configure_session timeout=%d makes that the default.", args.Timeout))
		}
	}
	if focus == "keep" && c.intent().acts() {
		return c.Tab.Activate(c.ctx)
	}
	return nil
}
