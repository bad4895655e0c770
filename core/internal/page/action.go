package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

const (
	// settleLimit is how long an action's requests, timers and animations get.
	settleLimit = time.Second
	// parseLimit is how long a document that keeps arriving gets before it is read.
	parseLimit = 5 * time.Second
	// mostDocuments is how many pages one action may pass through.
	mostDocuments = 10
	// hurryLimit is how long a page that has been hurried gets to answer.
	hurryLimit = 500 * time.Millisecond
)

// Action is a tab's state just before an action, from which Settle tells what
// the action started.
type Action struct {
	Before Status
	Mark   monitor.Mark
	// FirstCall is the id of the call that began the action, or zero. A call that finds a dialog open carries the last action on.
	FirstCall int64
	// Quiet says that no input was sent, so an untouched page needs no frame.
	Quiet bool
	// ReadNext says that Diff follows Settle at once or, on a new document, View with Allowance.
	ReadNext  bool
	Allowance int
	// Hurry, if not nil, ends when Settle should wait no longer.
	Hurry context.Context

	tab *Tab
	// docs are the main document and then those of the action's elements.
	docs        []*Document
	popupsAsked int
	downloads   int64
}

// Begin starts an action on the given elements. End must follow.
func (t *Tab) Begin(elements ...*Element) *Action { return t.BeginCall(0, elements...) }

// BeginCall is Begin for the call with this id, which becomes the cause of what the action changes.
func (t *Tab) BeginCall(call int64, elements ...*Element) *Action {
	a := &Action{
		Before:      t.Status(),
		Mark:        t.Monitor.Mark(),
		tab:         t,
		popupsAsked: t.popups.countAsked(),
		downloads:   t.downloads.Load(),
	}
	if a.Before.Dialog == nil {
		t.firstCall.Store(call)
	}
	a.FirstCall = t.firstCall.Load()
	t.chooser.Store(nil)
	t.page.CurrentCall.Store(call)
	main := t.page.Frames.Main().Document
	if main != nil {
		a.docs = append(a.docs, main)
	}
	for _, e := range elements {
		if !slices.Contains(a.docs, e.Doc) {
			a.docs = append(a.docs, e.Doc)
		}
	}
	if a.Before.Navigating == "" {
		t.page.Watchdog.SetActing(a.docs)
	}
	for _, d := range a.docs {
		d.Begin()
	}
	a.interceptChoosers(true)
	return a
}

// End gives file choosers back to the human.
func (a *Action) End() {
	a.tab.page.Watchdog.SetActing(nil)
	a.tab.page.CurrentCall.Store(0)
	a.interceptChoosers(false)
	if a.ReadNext {
		a.tab.reader.outdateAhead()
	}
}

func (a *Action) interceptChoosers(on bool) {
	for _, d := range a.docs {
		d.InterceptChoosers(on)
	}
}

// CatchUp waits until the page has heard that the action began. Input takes
// another way there than script does, and would otherwise overtake that news.
func (t *Tab) CatchUp(ctx context.Context, e *Element) error {
	if e != nil {
		return e.Doc.Do(ctx, script.CatchUp())
	}
	_, err := askMain(ctx, t.page, script.CatchUp())
	return err
}

// Settled is what an action left behind.
type Settled struct {
	script.Settled
	// Chooser is true when the page asked for a file and got none.
	Chooser bool
}

func (s *Settled) add(own script.Settled) {
	s.Pending = max(s.Pending, own.Pending)
	s.Timer = max(s.Timer, own.Timer)
	s.Rejections = append(s.Rejections, own.Rejections...)
	s.Downloading = s.Downloading || own.Downloading
}

// Settle waits for what the action started. It returns early, without an
// error, when a dialog opens or the tab closes.
func (a *Action) Settle(ctx context.Context) (Settled, error) {
	t := a.tab
	t.page.Watchdog.SetActing(nil)
	if a.Hurry != nil {
		var cancel context.CancelFunc
		ctx, cancel = Hurried(ctx, a.Hurry)
		defer cancel()
	}
	s, err := a.settleDocuments(ctx)
	err = t.page.UnlessReaction(err)
	if errors.Is(err, ErrHurried) {
		err = nil
	}
	if s.Downloading || t.popups.countAsked() != a.popupsAsked {
		t.reader.outdateAhead()
	}
	if s.Downloading {
		t.page.Briefly(ctx, settleLimit, func() bool { return t.downloads.Load() > a.downloads })
	}
	t.page.Briefly(ctx, settleLimit, func() bool { return t.popups.arrived(a.popupsAsked) })
	s.Chooser = t.chooser.Load() != nil
	return s, err
}

// ErrHurried ends a wait that Hurried has cut short.
var ErrHurried = errors.New("the next action is waiting")

// Hurried returns a context that ends a moment after hurry does.
func Hurried(ctx, hurry context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(hurry, func() { time.AfterFunc(hurryLimit, func() { cancel(ErrHurried) }) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

func (a *Action) isHurried() bool { return a.Hurry != nil && a.Hurry.Err() != nil }

// settleDocuments goes round while the page redirects by script, or new scripts start more work.
func (a *Action) settleDocuments(ctx context.Context) (Settled, error) {
	t := a.tab
	var s Settled
	waitedForFiles := false
	for range 2 * mostDocuments {
		if err := t.navigator.arrive(ctx, a.Before.Document); err != nil {
			return s, err
		}
		main, err := t.page.Main(ctx)
		if err != nil {
			return s, err
		}
		loading := t.Status().Document != a.Before.Document
		docs := []*Document{main}
		if !loading && len(a.docs) > 1 {
			docs = append(slices.Clone(a.docs[1:]), main)
		}
		deadline := time.Now().Add(settleLimit)
		for _, d := range docs {
			err = a.settleIn(ctx, d, time.Until(deadline), loading, &s)
			if err != nil && !problem.IsDocumentGone(err) {
				return s, err
			}
		}
		if err != nil {
			main.AwaitGone(ctx)
		}
		if a.isLeaving(main) {
			t.reader.outdateAhead()
			continue
		}
		if loading || waitedForFiles || a.isHurried() || !a.awaitFiles(ctx, time.Until(deadline)) {
			break
		}
		waitedForFiles = true
	}
	return s, nil
}

// isLeaving is true if the document has gone, or a navigation that came with the action will replace it.
func (a *Action) isLeaving(d *Document) bool {
	main := a.tab.page.Frames.Main()
	if main.Document != d || main.Navigation == renderer.Requested {
		return true
	}
	return main.Navigation == renderer.Started && main.Destination != a.Before.Navigating
}

// settleIn settles one document and adds what it found to s.
func (a *Action) settleIn(ctx context.Context, d *Document, limit time.Duration, loading bool, s *Settled) error {
	request := script.SettleRequest{LimitMS: limit.Milliseconds(), Loading: loading, Quiet: a.Quiet}
	allowance := 0
	if loading {
		allowance = a.Allowance
	}
	if a.ReadNext && !d.IsChild() {
		request.Read = a.tab.reader.askAhead(d, allowance)
	}
	if a.isHurried() {
		d.Send(script.Hurry())
	} else if a.Hurry != nil {
		defer context.AfterFunc(a.Hurry, func() { d.Send(script.Hurry()) })()
	}
	// A document whose scripts are switched off has no timers to end the wait.
	bounded, cancel := context.WithTimeout(ctx, 2*settleLimit)
	defer cancel()
	own, err := renderer.Ask(bounded, d, script.SettleAndRead(request))
	if err != nil && (bounded.Err() == nil || ctx.Err() != nil) {
		return err
	}
	if own.Lines != nil {
		a.tab.reader.keepAhead(d, *own.Lines, allowance)
	}
	s.add(own.Settled)
	return nil
}

// awaitFiles waits for the scripts, styles and frames that the action began to
// load, which the hook cannot see. It reports whether there were any.
func (a *Action) awaitFiles(ctx context.Context, limit time.Duration) bool {
	t := a.tab
	framesDone := func() bool { return t.page.Frames.ChildrenAtRest(a.Before.Touches) }
	if framesDone() && !t.Monitor.Loading(a.Mark) {
		return false
	}
	t.reader.outdateAhead()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !t.page.Briefly(ctx, limit, framesDone) {
		t.page.Frames.DropRequests()
	}
	return t.Monitor.Until(ctx, func() bool { return !t.Monitor.Loading(a.Mark) })
}

// QuietEffects are what an action's input did that a diff does not show.
type QuietEffects struct {
	Scrolled *script.Scrolled
	// Scroller is nil if it was the page that scrolled.
	Scroller *Element
	// Focus is where a key moved the focus.
	Focus *Element
	// Title is the new title.
	Title string
	// Selection is set if other text is selected than before.
	Selection *script.SelectedText
	Format    *script.Format
	Looks     []Restyled
	// MoreLooks counts the elements that Looks has no room for.
	MoreLooks int
}

// Restyled is an element that looks different although no line of it has changed.
type Restyled struct {
	// Element is nil for the page as a whole.
	Element *Element
	// Changes are empty for a canvas whose pixels cannot be read.
	Changes []string
}

// QuietEffects asks the page for them.
func (a *Action) QuietEffects(ctx context.Context, wanted script.EffectsRequest) QuietEffects {
	if len(a.docs) == 0 {
		return QuietEffects{}
	}
	d := a.docs[len(a.docs)-1]
	found, err := renderer.Ask(ctx, d, script.QuietEffects(wanted))
	if err != nil {
		return QuietEffects{} // the document has gone, and the reply says so
	}
	element := func(described *script.Description) *Element {
		if described == nil {
			return nil
		}
		e, _ := a.tab.finder.element(ctx, d, *described) // or nil
		return e
	}
	effects := QuietEffects{
		Scrolled:  found.Scrolled,
		Scroller:  element(found.Scroller),
		Focus:     element(found.Focus),
		Title:     found.Title,
		Selection: found.Selection,
		Format:    found.Format,
		MoreLooks: found.MoreLooks,
	}
	for _, look := range found.Looks {
		effects.Looks = append(effects.Looks, Restyled{Element: element(look.Element), Changes: look.Changes})
	}
	if effects.Focus == nil {
		return effects
	}
	if effects.Focus.isFrame() {
		inner, _ := a.tab.Focused(ctx)
		effects.Focus = cmp.Or(inner, effects.Focus)
	}
	effects.Focus.Tell()
	return effects
}
