package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// readLimit bounds the read after an action, which has a time of its own so
// that a call that ran out of time still says what it did.
const readLimit = 10 * time.Second

// routeChanges is the size of diff from which a new URL counts as a new page.
const routeChanges = 15

// observation is what a call caused.
type observation struct {
	// facts are for the reply.
	facts []reply.Fact
	// earlier are the facts that earlier calls, or the last page, caused.
	earlier reply.Earlier
	// effects and outcome are for the log.
	effects recordings.Effects
	outcome recordings.Outcome
	// changes are the whole diff, for a plan's net diff.
	changes []ax.Change
	// viewed is true when the facts hold a view of the page.
	viewed bool
	// pageUnchanged is true when the page was read and nothing in it had changed.
	pageUnchanged bool
	// linesUntouched is true when the page was read and any change was its own doing, such as a clock's.
	linesUntouched bool
}

func (o *observation) add(facts ...reply.Fact) { o.facts = append(o.facts, facts...) }

// observer finds out what a call caused, once its tool has run.
type observer struct {
	observation
	call   *Call
	result Result
	// failure is the tool's error or, without one, the first of the observer's own.
	failure error
	acted   bool
	settled page.Settled
}

// observe waits for the page to settle, and gathers all that the call caused.
func observe(c *Call, result Result, failure error) (observation, error) {
	if c.Tab == nil || c.Wrapped != nil { // the steps of a wrapped call tell what it caused
		return observation{}, failure
	}
	o := observer{call: c, result: result, failure: failure, acted: c.touched()}
	if o.acted && o.pageIsThere() {
		o.fail(o.settle())
	}
	limit := timeouts.Of(c.ctx).Stretch(readLimit)
	ctx, cancel := context.WithTimeoutCause(c.ctx, limit, fault.New(fault.Timeout, "The page could not be read in %s.", limit))
	defer cancel()
	o.gather(ctx)
	return o.observation, o.failure
}

func (o *observer) fail(err error) {
	if o.failure == nil {
		o.failure = err
	}
}

// pageIsThere is false after failures that leave no page to ask.
func (o *observer) pageIsThere() bool {
	return !slices.Contains([]fault.Code{
		fault.Cancelled, fault.PageHung, fault.PageCrashed, fault.BrowserRestarted, fault.NavigationFailed,
	}, fault.CodeOf(o.failure))
}

// canBeRead is false while a tab has a dialog open, has crashed or is between pages.
func canBeRead(t *desk.OwnedTab) bool { return t.Obstacle() == nil && t.Status().Navigating == "" }

func (o *observer) settle() error {
	c := o.call
	ctx, cancel := c.limited()
	defer cancel()
	args := commonOf(c.Args)
	c.action.Quiet = o.result.Quiet
	c.action.Allowance = linesToRead(reply.ShortView)
	c.action.ReadNext = args.Until == "" && args.Settle == "" && c.Spec.Scope != WatchesTab
	if c.Foreign != nil {
		var stop context.CancelFunc
		c.action.Hurry, stop = context.WithTimeout(c.Foreign.Hurry, c.Timeout())
		defer stop()
	}
	var err error
	if o.settled, err = c.action.Settle(ctx); err != nil {
		return err
	}
	if err := o.navigationFailure(); err != nil {
		return err
	}
	if o.failure != nil || c.Tab.Obstacle() != nil {
		return nil
	}
	if err := await(ctx, c.Tab, args.Acting, c.Timeout()); !c.Tab.Interrupted(err) {
		return err
	}
	return nil
}

func (o *observer) navigationFailure() error {
	c := o.call
	if c.Tab.Status().Document != c.action.Before.Document {
		return c.Tab.Failure()
	}
	url := c.Tab.Monitor.RefusedSince(c.action.Mark)
	if url == "" {
		return nil
	}
	return fault.AfterAction(fault.Forbidden, "The action was done, but %s was not opened: Chrome lets no site open such a URL. "+
		"With --allow-file, navigate can.", reply.URL(url))
}

func (o *observer) gather(ctx context.Context) {
	c := o.call
	wantsDiff := o.acted || o.result.View != NoView || c.Spec.Diffs
	if wantsDiff && c.Spec.Scope == WatchesTab && c.TakeTab(ctx) != nil {
		return
	}
	o.add(reply.Texts(c.Tab.Answered())...)
	if wantsDiff && o.pageIsThere() && canBeRead(c.Tab) {
		if err := o.readPage(ctx); !c.Tab.Interrupted(err) {
			o.fail(err)
		}
	}
	if o.wantsQuietEffects() {
		effects := c.action.QuietEffects(ctx, script.EffectsRequest{
			Scrolling: !o.effects.Navigated,
			Wordless:  o.linesUntouched && !o.effects.Navigated,
		})
		o.add(reply.Texts(quietLines(effects))...)
		o.add(wordlessFacts(effects)...)
	}
	for _, reason := range o.settled.Rejections {
		o.add(reply.NotSubmitted{Reason: reason})
	}
	if o.settled.Chooser {
		o.add(reply.FileWanted{})
	}
	o.readPrompts()
	o.readReports(ctx)
	o.readPopups(ctx)
	o.readDialog()
	o.noteIfNothing()
}

// wantsQuietEffects is true where the focus or a scroll may be all that an action did.
func (o *observer) wantsQuietEffects() bool {
	if !o.acted || o.result.Quiet || o.failure != nil || o.viewed || len(o.result.Values) > 0 {
		return false
	}
	if o.call.Foreign != nil && o.call.Foreign.Hurry.Err() != nil {
		return false
	}
	return canBeRead(o.call.Tab) && (o.linesUntouched || o.call.intent().movesFocus())
}

// readPage adds the diff, or a view where a diff would say less.
func (o *observer) readPage(ctx context.Context) error {
	c := o.call
	status := c.Tab.Status()
	document, url := seenOf(c.Tab).page()
	newDocument := status.Document != document
	o.effects.Navigated = newDocument || url != "" && status.URL != url
	var changes []ax.Change
	if !newDocument {
		var err error
		if changes, err = c.Tab.Diff(ctx); err != nil {
			return err
		}
	}
	told, newPage := c.reader.changes(c.Tab, changes, newDocument)
	if request, wanted := o.viewFor(newPage || isNewRoute(url, status.URL, changes)); wanted {
		if request.OnScreen {
			o.noteAddedOffScreen(changes)
		}
		return o.addView(ctx, request, changes)
	}
	if o.effects.Navigated {
		o.add(reply.Moved{URL: status.URL})
	}
	var undone error
	if commonOf(c.Args).Snapshot == nil {
		undone = o.addDiff(told, changes)
	}
	o.logChanges(changes)
	seenOf(c.Tab).setPage(status)
	return undone
}

// isNewRoute is true where a page has become another without loading a document.
// A change of fragment alone keeps its diff.
func isNewRoute(from, to string, changes []ax.Change) bool {
	from, _, _ = strings.Cut(from, "#")
	to, _, _ = strings.Cut(to, "#")
	return from != "" && from != to && len(changes) > routeChanges
}

// viewFor returns the view that takes the place of the diff, if one does.
func (o *observer) viewFor(newPage bool) (ViewRequest, bool) {
	if asked := commonOf(o.call.Args).Snapshot; asked != nil {
		return ViewRequest{}, *asked
	}
	if o.result.View == ViewportView {
		onScreen := ViewRequest{Filter: ax.All, MaxChars: reply.ShortView, OnScreen: true}
		if target := o.call.Target(); target != nil {
			onScreen.First = target.ID
		}
		return onScreen, true
	}
	return newPageView, newPage || o.result.View == PageView
}

// noteAddedOffScreen is for scrolling, which may load more than it shows.
func (o *observer) noteAddedOffScreen(changes []ax.Change) {
	var added reply.AddedOffScreen
	for _, change := range changes {
		if change.Op == ax.New && !change.Node.InView {
			added++
		}
	}
	if added > 0 {
		o.add(added)
	}
}

// addDiff tells the changes that the reader has not heard, of which the call caused its own.
func (o *observer) addDiff(told, own []ax.Change) error {
	c := o.call
	diff := c.viewer().diff(withoutEchoes(told, o.result.Values), o.focus())
	if diff.Words() != "" {
		o.add(diff)
	}
	o.earlier = append(o.earlier, diff.Earlier(c.stepOf)...)
	o.pageUnchanged = len(own) == 0
	o.linesUntouched = !slices.ContainsFunc(own, func(change ax.Change) bool { return !change.Cause.Background })
	if c.intent().pressesKey() {
		return nil // a form that is sent may well be emptied
	}
	return checkKept(c.Tab, c.targets.found, own, o.result.Values)
}

// focus is what the call's diff is ranked around.
func (o *observer) focus() reply.Focus {
	c := o.call
	var focus reply.Focus
	if o.acted {
		own := cmp.Or(c.Parent, c).ID
		focus.Call = min(own, cmp.Or(c.action.FirstCall, own))
	}
	tree := c.Tab.Baseline().Tree
	for _, e := range c.targets.found {
		at := slices.IndexFunc(tree, func(n ax.Node) bool { return n.ID == e.ID })
		if at >= 0 {
			focus.Targets = append(focus.Targets, at)
		}
	}
	return focus
}

func (o *observer) addView(ctx context.Context, r ViewRequest, changes []ax.Change) error {
	view, err := o.call.viewer().view(ctx, r)
	if err != nil {
		return err
	}
	o.add(view)
	o.viewed = true
	o.logChanges(changes)
	if !o.effects.Navigated || len(changes) > 0 {
		return nil
	}
	for _, n := range o.call.Tab.Baseline().Tree {
		if n.Role == "alert" {
			o.effects.Alerts = append(o.effects.Alerts, n.Name)
		}
	}
	return nil
}

func (o *observer) logChanges(changes []ax.Change) {
	o.changes = append(o.changes, changes...)
	logChanges(&o.effects, o.call.Tab.Refs, changes)
}

// readReports adds failed requests, console errors and downloads, those that
// came since the last call included.
func (o *observer) readReports(ctx context.Context) {
	c := o.call
	if c.Spec.Scope == BesideTab && c.action == nil {
		return // the tools that read these lists would say everything twice
	}
	since := c.Tab.Monitor.Mark()
	if c.action != nil {
		since = c.action.Mark
	}
	report := report(ctx, c.Tab, since)
	o.effects.Requests = report.ActionRequests
	o.effects.Errors = monitor.Headlines(report.ActionErrors)
	facts := reply.Texts(slices.Concat(monitor.Lines(report), c.engine.Downloads.Report(ctx, c.Tab.ID)))
	earlier := reply.Texts(monitor.EarlierLines(report, c.fromCall))
	unheard := c.reader.reports(c.Tab, slices.Concat(earlier, facts))
	o.earlier = slices.Concat(o.earlier, unheard, earlier)
	o.add(facts...)
}

func (o *observer) readPopups(ctx context.Context) {
	c := o.call
	opener := c.Tab
	if o.acted && o.pageIsThere() {
		o.followPopups(ctx)
		if c.Tab != opener {
			o.fail(c.Tab.Failure())
		}
		return
	}
	if c.Spec.Scope == BesideTab {
		return
	}
	for _, popup := range opener.Popups() {
		o.add(reply.TabAppeared{Tab: popup.ID, URL: popup.Status().URL, Opener: opener.ID})
	}
}

// followPopups moves the agent to the last tab that its action opened.
func (o *observer) followPopups(ctx context.Context) {
	c := o.call
	opener := c.Tab
	popups := opener.Popups()
	if len(popups) == 0 {
		return
	}
	last := popups[len(popups)-1]
	for _, popup := range popups[:len(popups)-1] {
		o.add(reply.TabOpened{Tab: popup.ID, URL: popup.Status().URL, Page: opener.Status().URL})
		o.outcome.OpenedTab = popup.ID
	}
	_ = last.AwaitFirstPage(ctx) // the view shows how far it got
	if last.Status().Readiness == "closed" {
		o.add(reply.Texts(c.engine.Downloads.Report(ctx, opener.ID))...)
		o.add(reply.TabFlashed{})
		return
	}
	t, err := c.Agent.Select(ctx, last)
	c.ReleaseTab()
	if err != nil {
		return
	}
	c.Tab = t
	o.add(reply.TabEntered{Tab: t.ID, Was: opener.ID})
	o.outcome.OpenedTab = t.ID
	if c.TakeTab(ctx) == nil && canBeRead(t) {
		_ = o.addView(ctx, newPageView, nil) // the tab is named either way
	}
	o.readPrompts()
	loading := report(ctx, t, monitor.Mark{})
	o.add(reply.Texts(slices.Concat(monitor.Lines(loading), monitor.EarlierLines(loading, o.call.fromCall)))...)
}

// readPrompts names the browser's own prompts that the page has asked for.
func (o *observer) readPrompts() {
	for _, prompt := range o.call.Tab.HeldPrompts() {
		switch prompt {
		case page.Print:
			o.add(reply.PrintWanted{})
		case page.Passkey:
			o.add(reply.PasskeyWanted{})
		default:
			o.add(reply.PermissionWanted{Name: string(prompt)})
		}
	}
}

func (o *observer) readDialog() {
	dialog := o.call.Tab.Status().Dialog
	if dialog == nil {
		return
	}
	o.outcome.DialogOpen = true
	if fault.CodeOf(o.failure) != fault.DialogOpen {
		o.add(reply.DialogOpen{Dialog: dialog})
		o.effects.Alerts = append(o.effects.Alerts, dialog.Message)
	}
}

func (o *observer) noteIfNothing() {
	isSilent := len(o.facts) == 0 && !o.result.Quiet
	nothing := isSilent && o.acted && o.pageUnchanged
	switch {
	case o.settled.Pending == "animation":
		o.add(reply.AnimationPending{})
	case isSilent && o.settled.Timer > 0:
		o.add(reply.TimerPending{MS: o.settled.Timer})
	case nothing && len(o.result.Values) == 0:
		o.add(reply.NoChange{})
		o.outcome.Unchanged = true
	}
	if !nothing || len(o.effects.Requests) == 0 || o.effects.Requests[0].Status == 0 {
		return
	}
	o.add(reply.OnlyRequest{Request: o.effects.Requests[0], Page: o.call.Tab.Status().URL})
}

// quietLines tells, a line each, what an action did that its diff does not show.
func quietLines(effects page.QuietEffects) []string {
	var lines []string
	if effects.Scrolled != nil {
		what := "The page"
		if effects.Scroller != nil {
			what = effects.Scroller.String()
		}
		lines = append(lines, fmt.Sprintf("%s scrolled to %d of %d px", what, effects.Scrolled.Position, effects.Scrolled.End))
	}
	if effects.Focus != nil {
		lines = append(lines, "The focus is on "+effects.Focus.InContext())
	}
	if effects.Title != "" {
		lines = append(lines, "Title: "+ax.Quote(ax.Clip(effects.Title, 100)))
	}
	return lines
}

// stepOf numbers a call in the agent's run, as the screen and the recording do.
func (c *Call) stepOf(call int64) int { return c.engine.Log.StepOf(c.Agent.Name, call) }

func (c *Call) fromCall(call int64) string { return reply.FromCall(c.stepOf(call)) }
