package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// readLimit bounds the read after an action, which has a time of its own so
// that a call that ran out of time still says what it did.
const readLimit = 10 * time.Second

// routeChanges is the size of diff from which a new URL counts as a new page.
const routeChanges = 15

// aftermath is what a call caused, as lines for the reply and as data for the log.
type aftermath struct {
	lines   []string
	effects recordings.Effects
	// viewed is true when lines hold a view of the page.
	viewed bool
	// view and changes are what lines were made from, for a plan's net diff.
	view    string
	changes []ax.Change
	// unchanged is true when the page was read and nothing had changed.
	unchanged bool
}

func (a *aftermath) add(format string, args ...any) {
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

func isShown(e *page.Element) bool { return e.Shown }

// observe settles after the tool has run, and gathers all that it caused.
// failure is the tool's error; one of observe's own is returned only without it.
func (c *Call) observe(result Result, failure error) (aftermath, error) {
	var after aftermath
	if c.Tab == nil {
		return after, failure
	}
	acted := c.touched()
	var settled page.Settled
	if acted && readable(failure) {
		var err error
		if settled, err = c.settle(result, failure == nil); failure == nil {
			failure = err
		}
	}
	ctx, cancel := context.WithTimeoutCause(c.ctx, readLimit, fault.New(fault.Timeout, "The page could not be read in %s.", readLimit))
	defer cancel()
	wantsDiff := acted || result.View != NoView || c.Spec.Diffs
	if wantsDiff && c.Spec.Scope == WatchesTab && c.TakeTab(ctx) != nil {
		return after, failure
	}
	for _, answered := range c.Tab.Answered() {
		after.add("%s", answered)
	}
	if wantsDiff && readable(failure) && c.Tab.Obstacle() == nil && c.Tab.Status().Navigating == "" {
		if err := c.readChanges(ctx, result, &after); failure == nil && !c.Tab.Interrupted(err) {
			failure = err
		}
	}
	if keyed := c.intent().movesFocus(); acted && !result.Quiet && failure == nil && !after.viewed && c.Tab.Obstacle() == nil &&
		c.Tab.Status().Navigating == "" && len(result.Values) == 0 && (keyed || after.unchanged) {
		after.lines = append(after.lines, c.action.QuietEffects(ctx, !after.effects.Navigated)...)
	}
	for _, rejection := range settled.Rejections {
		after.add("Not submitted: %s", ax.Plain(rejection))
	}
	if settled.Chooser {
		after.add("The page asked for a file. Use file_upload on the same target.")
	}
	c.readReports(ctx, &after)
	if acted && readable(failure) {
		opener := c.Tab
		if c.followPopups(ctx, &after); c.Tab != opener && failure == nil {
			failure = c.Tab.Failure()
		}
	} else if c.Spec.Scope != BesideTab {
		for _, popup := range c.Tab.Popups() {
			after.add("%s opened new tab %s %s", c.Tab.ID, popup.ID, c.showWholeURL(popup.Status().URL))
		}
	}
	if d := c.Tab.Status().Dialog; d != nil && fault.CodeOf(failure) != fault.DialogOpen {
		after.add("A dialog is open: %s. Answer it with handle_dialog.", d)
		after.effects.Alerts = append(after.effects.Alerts, d.Message)
	}
	c.sayIfNothing(result, settled, acted, &after)
	return after, failure
}

// readable is false after failures that leave no page to ask.
func readable(failure error) bool {
	return !slices.Contains([]fault.Code{
		fault.Cancelled, fault.PageHung, fault.PageCrashed, fault.BrowserRestarted, fault.NavigationFailed,
	}, fault.CodeOf(failure))
}

func (c *Call) settle(result Result, succeeded bool) (page.Settled, error) {
	ctx, cancel := c.limited()
	defer cancel()
	args := commonOf(c.Args)
	c.action.Quiet, c.action.Allowance = result.Quiet, allowanceFor(c.viewBudget(shortView))
	c.action.ReadNext = args.Until == "" && args.Settle == "" && c.Spec.Scope != WatchesTab
	settled, err := c.action.Settle(ctx)
	if err == nil && c.Tab.Status().Document != c.action.Before.Document {
		err = c.Tab.Failure()
	} else if address := c.Tab.Monitor.RefusedSince(c.action.Mark); err == nil && address != "" {
		err = fault.New(fault.Forbidden, "The action was done, but %s was not opened: Chrome lets no site open such a URL. With --allow-file, navigate can.", c.showWholeURL(address))
	}
	if err == nil && succeeded && c.Tab.Obstacle() == nil {
		if err = c.await(ctx); c.Tab.Interrupted(err) {
			err = nil
		}
	}
	return settled, err
}

// readChanges adds the diff, or a view where a diff would say less.
func (c *Call) readChanges(ctx context.Context, result Result, after *aftermath) error {
	t := c.Tab
	status := t.Status()
	document, url := t.known()
	newDocument := status.Document != document
	after.effects.Navigated = newDocument || url != "" && status.URL != url
	snapshot := commonOf(c.Args).Snapshot
	var changes []ax.Change
	if !newDocument {
		var err error
		if changes, err = t.Diff(ctx); err != nil {
			return err
		}
	}
	told, newPage := c.passChanges(changes, newDocument)
	var undone error
	switch {
	case snapshot != nil && !*snapshot:
		if after.effects.Navigated {
			after.add("URL: %s", c.showWholeURL(status.URL))
		}
	case snapshot != nil:
		return c.addView(ctx, ViewRequest{}, changes, after)
	case result.View == ViewportView:
		// Scrolling may load more than it shows.
		if below := slices.DeleteFunc(slices.Clone(changes), func(c ax.Change) bool { return c.Op != ax.New || c.Node.InView }); len(below) > 0 {
			after.add("%d new lines were added off screen.", len(below))
		}
		return c.addView(ctx, ViewRequest{Filter: ax.All, MaxChars: shortView, OnScreen: true}, changes, after)
	case newPage, result.View == PageView, after.effects.Navigated && len(changes) > routeChanges:
		return c.addView(ctx, ViewRequest{MaxChars: shortView, Lead: true}, changes, after)
	default:
		if after.effects.Navigated {
			after.add("URL: %s", c.showWholeURL(status.URL))
		}
		after.lines = append(after.lines, c.showChanges(told, result.Values)...)
		after.unchanged = len(changes) == 0
		undone = c.checkKept(changes, result.Values)
	}
	c.recordChanges(changes, after)
	t.know(status)
	return undone
}

func (c *Call) addView(ctx context.Context, r ViewRequest, changes []ax.Change, after *aftermath) error {
	view, err := c.View(ctx, r)
	if err != nil {
		return err
	}
	after.lines, after.viewed, after.view = append(after.lines, view.Text), true, view.Text
	c.recordChanges(changes, after)
	if after.effects.Navigated && len(changes) == 0 {
		for _, n := range c.Tab.Baseline().Tree {
			if n.Role == "alert" {
				after.effects.Alerts = append(after.effects.Alerts, n.Name)
			}
		}
	}
	return nil
}

func (t *Tab) known() (document int, url string) {
	t.reporting.Lock()
	defer t.reporting.Unlock()
	return t.document, t.url
}

func (t *Tab) know(status page.Status) {
	t.reporting.Lock()
	defer t.reporting.Unlock()
	t.document, t.url = status.Document, status.URL
}

// readReports adds failed requests, console errors and downloads, those that
// came since the last call included.
func (c *Call) readReports(ctx context.Context, after *aftermath) {
	if c.Spec.Scope == BesideTab && c.action == nil {
		return // the tools that read these lists would say everything twice
	}
	t := c.Tab
	since := t.Monitor.Mark()
	if c.action != nil {
		since = c.action.Mark
	}
	report := t.report(ctx, since)
	after.effects.Requests = report.ActionRequests
	after.effects.Errors = monitor.Headlines(report.ActionErrors)
	after.lines = append(after.lines, c.passReports(slices.Concat(monitor.Lines(report), c.engine.Downloads.Report(ctx, t.ID)))...)
}

// report tells of the tab's console and network from where the last one ended.
func (t *Tab) report(ctx context.Context, action monitor.Mark) monitor.Report {
	t.reporting.Lock()
	defer t.reporting.Unlock()
	report := t.Monitor.Report(ctx, t.reported, action)
	t.reported = report.Next
	return report
}

// followPopups moves the agent to the last tab that its action opened.
func (c *Call) followPopups(ctx context.Context, after *aftermath) {
	opener := c.Tab
	popups := opener.Popups()
	for i, p := range popups {
		if i < len(popups)-1 {
			after.add("Opened new tab %s %s", p.ID, c.showURL(p.Status().URL))
			continue
		}
		_ = p.AwaitFirstPage(ctx) // the view shows how far it got
		if p.Status().Readiness == "closed" {
			after.lines = append(after.lines, c.engine.Downloads.Report(ctx, opener.ID)...)
			after.add("A new tab opened and closed again.")
			return
		}
		t, err := c.Agent.Select(ctx, p)
		if c.ReleaseTab(); err != nil {
			return
		}
		c.Tab = t
		after.add("Opened new tab %s, now your current tab (it was %s).", t.ID, opener.ID)
		if c.TakeTab(ctx) == nil && t.Obstacle() == nil && t.Status().Navigating == "" {
			_ = c.addView(ctx, ViewRequest{MaxChars: shortView, Lead: true}, nil, after) // the tab is named either way
		}
		after.lines = append(after.lines, monitor.Lines(t.report(ctx, monitor.Mark{}))...)
	}
}

func (c *Call) sayIfNothing(result Result, settled page.Settled, acted bool, after *aftermath) {
	nothing := acted && after.unchanged && len(after.lines) == 0 && !result.Quiet
	switch {
	case settled.Pending == "animation":
		after.add("Still pending: an animation.")
	case settled.Timer > 0 && len(after.lines) == 0 && !result.Quiet:
		after.add("No change yet; a %d ms timer is pending.", settled.Timer)
	case nothing && len(result.Values) == 0:
		after.add("No change")
	}
	if requests := after.effects.Requests; nothing && len(requests) > 0 && requests[0].Status != 0 {
		// With nothing to see, the request is the only sign that it worked.
		if r := requests[0]; r.Status > 0 {
			after.add("%s %s %d", r.Method, c.showURL(r.URL), r.Status)
		} else {
			after.add("The page asked for %s", c.showURL(r.URL))
		}
	}
}
