package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
)

const (
	// settleLimit is how long an action's requests, timers and animations get.
	settleLimit = time.Second
	// parseLimit is how long a document that keeps arriving gets before it is read.
	parseLimit = 5 * time.Second
	// mostDocuments is how many pages one action may pass through.
	mostDocuments = 10
)

// Action is a tab's state just before an action, from which Settle tells what
// the action started.
type Action struct {
	Before Status
	Mark   monitor.Mark
	// Quiet says that no input was sent, so an untouched page needs no frame.
	Quiet bool
	// ReadNext says that Diff follows Settle at once or, on a new document, View with Allowance.
	ReadNext  bool
	Allowance int

	tab                    *Tab
	docs                   []*Document
	popupsAsked, downloads int
}

// Begin starts an action on the given elements. End must follow.
func (t *Tab) Begin(elements ...*Element) *Action { return t.BeginCall(0, elements...) }

// BeginCall is Begin for the call with this id, which becomes the cause of what the action changes.
func (t *Tab) BeginCall(call int64, elements ...*Element) *Action {
	a := &Action{Before: t.Status(), Mark: t.Monitor.Mark(), tab: t}
	t.browser.update(func() {
		a.popupsAsked, a.downloads, t.chooser = t.popupsAsked, t.downloads, nil
		t.call = call
		if main := t.main().doc; main != nil {
			a.docs = append(a.docs, main)
		}
	})
	for _, e := range elements {
		if !slices.Contains(a.docs, e.Doc) {
			a.docs = append(a.docs, e.Doc)
		}
	}
	if a.Before.Navigating == "" {
		t.browser.update(func() { t.acting = a.docs })
	}
	for _, d := range a.docs {
		d.begin()
	}
	a.interceptChoosers(true)
	return a
}

// End gives file choosers back to the human.
func (a *Action) End() {
	a.tab.browser.update(func() {
		a.tab.acting = nil
		a.tab.call = 0
	})
	a.interceptChoosers(false)
	if a.ReadNext {
		a.tab.outdateAhead()
	}
}

func (a *Action) interceptChoosers(on bool) {
	for _, d := range a.docs {
		// A headless browser has no human to give them back to, and each switch delays the next command.
		if !a.tab.browser.Info.Headless || on && !d.intercepting.Swap(true) {
			a.tab.browser.Send(d.session, "Page.setInterceptFileChooserDialog", Params{"enabled": on})
		}
	}
}

// Settled is what an action left behind.
type Settled struct {
	// Pending is "work" or "animation" if the limit ran out on one.
	Pending string `json:"pending"`
	// Timer is the delay in ms of a timer that was too long to wait for.
	Timer int `json:"timer"`
	// Rejections are the browser's own objections to a form.
	Rejections  []string `json:"rejections"`
	Downloading bool     `json:"downloading"`
	// Chooser is true when the page asked for a file and got none.
	Chooser bool `json:"-"`
}

// Settle waits for what the action started. It returns early, without an
// error, when a dialog opens or the tab closes.
func (a *Action) Settle(ctx context.Context) (Settled, error) {
	t := a.tab
	t.browser.update(func() { t.acting = nil })
	s, err := a.settleDocuments(ctx)
	if t.isSequel(err) {
		err = nil
	}
	if s.Downloading || locked(t, func() bool { return t.popupsAsked != a.popupsAsked }) {
		t.outdateAhead()
	}
	if s.Downloading {
		t.briefly(ctx, settleLimit, func() bool { return t.downloads > a.downloads })
	}
	t.briefly(ctx, settleLimit, func() bool { return t.popupsAsked == a.popupsAsked || len(t.popups) > 0 })
	s.Chooser = locked(t, func() bool { return t.chooser != nil })
	return s, err
}

func (a *Action) settleDocuments(ctx context.Context) (Settled, error) {
	t := a.tab
	var s Settled
	// A page may redirect by script several times, and new scripts start more work.
	for round, waitedForFiles := 0, false; round < 2*mostDocuments; round++ {
		if err := t.arrive(ctx, a.Before); err != nil {
			return s, err
		}
		main, err := t.Main(ctx)
		if err != nil {
			return s, err
		}
		loading := t.Status().Document != a.Before.Document
		docs := []*Document{main}
		if !loading && len(a.docs) > 1 {
			docs = append(slices.Clone(a.docs[1:]), main)
		}
		began := time.Now()
		for _, d := range docs {
			err = a.settleIn(ctx, d, settleLimit-time.Since(began), loading, &s)
			if err != nil && !errors.Is(err, errDocumentGone) {
				return s, err
			}
		}
		if err != nil {
			t.awaitReplacement(ctx, main)
		}
		if locked(t, func() bool {
			return t.main().doc != main || t.main().navigation != idle && t.main().destination != a.Before.Navigating || t.main().navigation == requested
		}) {
			t.outdateAhead()
			continue
		}
		if loading || waitedForFiles || !a.awaitFiles(ctx, settleLimit-time.Since(began)) {
			break
		}
		waitedForFiles = true
	}
	return s, nil
}

// settleIn runs settleAndRead in settle.js and adds what it found to s.
func (a *Action) settleIn(ctx context.Context, d *Document, limit time.Duration, loading bool, s *Settled) error {
	request, allowance := Params{"limit": limit.Milliseconds(), "loading": loading, "quiet": a.Quiet}, 0
	if loading {
		allowance = a.Allowance
	}
	if parent, _ := d.enclosing(); a.ReadNext && parent == nil {
		request["read"] = d.askAhead(allowance)
	}
	// A document whose scripts are switched off has no timers to end the wait.
	bounded, cancel := context.WithTimeout(ctx, 2*settleLimit)
	defer cancel()
	var own struct {
		Settled
		Lines *lines `json:"lines"`
	}
	if err := d.Call(bounded, "settleAndRead", request, &own); err != nil && (bounded.Err() == nil || ctx.Err() != nil) {
		return err
	}
	if own.Lines != nil {
		d.keepAhead(*own.Lines, allowance)
	}
	s.Pending, s.Timer = max(s.Pending, own.Pending), max(s.Timer, own.Timer)
	s.Rejections, s.Downloading = append(s.Rejections, own.Rejections...), s.Downloading || own.Downloading
	return nil
}

// awaitFiles waits for the scripts, styles and frames that the action began to
// load, which the hook cannot see. It reports whether there were any.
func (a *Action) awaitFiles(ctx context.Context, limit time.Duration) bool {
	t := a.tab
	framesDone := func() bool {
		for _, f := range t.frames {
			if f != t.main() && (f.loading && f.loadingSince > a.Before.Touches || f.navigation == requested) {
				return false
			}
		}
		return true
	}
	if locked(t, framesDone) && t.Monitor.Loading(a.Mark) == 0 {
		return false
	}
	t.outdateAhead()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !t.briefly(ctx, limit, framesDone) {
		t.browser.update(func() {
			for _, f := range t.frames {
				if f.navigation == requested {
					f.navigation = idle
				}
			}
		})
	}
	for changed := t.Monitor.Changed(); t.Monitor.Loading(a.Mark) > 0 && ctx.Err() == nil; changed = t.Monitor.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// arrive waits for a navigation that is under way, and for its document to be parsed.
func (t *Tab) arrive(ctx context.Context, before Status) error {
	if !t.briefly(ctx, settleLimit/2, func() bool { return t.main().navigation != requested }) {
		t.browser.update(func() {
			if t.main().navigation == requested {
				t.main().navigation = idle // mailto: and the like go nowhere
			}
		})
	}
	loops := func() bool { return t.commits-before.Document >= mostDocuments }
	err := t.await(ctx, func() bool { return t.main().navigation != started || loops() })
	if locked(t, loops) {
		t.Send("Page.stopLoading", nil)
		return fault.New(fault.NavigationFailed, "%s redirects or reloads in a loop, by script. Navigate elsewhere.", showURL(t.Status().URL))
	}
	if to := t.Status().Navigating; fault.CodeOf(err) == fault.Timeout && to != "" {
		return t.giveUp(to)
	}
	if err != nil {
		return err
	}
	parsing, cancel := context.WithTimeout(ctx, parseLimit)
	defer cancel()
	if err := t.await(parsing, func() bool { return t.commits == before.Document || t.readiness != "loading" || loops() }); fault.CodeOf(err) == fault.PageHung {
		return err
	}
	return t.Obstacle()
}

// AwaitLoad waits for the document's load event.
func (t *Tab) AwaitLoad(ctx context.Context) error {
	return t.browser.until(ctx, func() bool { return t.readiness == "complete" || t.calm.Err() != nil })
}

// Popups returns the tabs that this one has opened since it was last called.
func (t *Tab) Popups() []*Tab {
	return locked(t, func() []*Tab {
		popups := t.popups
		t.popups = nil
		return popups
	})
}

// AwaitFirstPage waits until a popup shows what it was opened for.
func (t *Tab) AwaitFirstPage(ctx context.Context) error {
	limit := settleLimit / 2 // one that its opener writes into never navigates
	if locked(t, func() bool { return t.opener != nil && strings.HasPrefix(t.opener.popupURL, "http") }) {
		limit = parseLimit
	}
	t.briefly(ctx, limit, func() bool { return t.commits > 0 || t.main().navigation != idle })
	_, err := (&Action{tab: t, Mark: t.Monitor.Mark()}).Settle(ctx)
	return err
}
