// Package lesson records a task that a person shows in the browser, with no agent.
//
// Steering logs each of the person's steps as it happens. A flow also needs to
// know what came of them, so this package logs the page once it has come to rest.
package lesson

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	banner = "Pitwall is recording what you do. Close the window when you are done."

	lookEvery = 100 * time.Millisecond
	// A page is at rest once it has not changed for restsAfter. One that never stops is left after longestWatch.
	restsAfter   = 600 * time.Millisecond
	longestWatch = 10 * time.Second
)

// Lesson is one task being shown.
type Lesson struct {
	Agent *engine.Agent
	// Began is told when the page is the person's, and Step of each thing that they do.
	Began func(headless bool)
	Step  func(recordings.Step)

	// events are those of the calls that have no reply yet.
	events    []recordings.Event
	after     uint64
	recording string
	// watched is the last step, until its page is at rest.
	watched *watch
	// longPolls counts the requests that a page never stopped waiting for.
	longPolls int
}

// watch follows the page after one step.
type watch struct {
	call    int64
	tab     *desk.OwnedTab
	began   time.Time
	changed time.Time
	last    ax.Tree
}

// Run opens a page and follows the person until ctx ends, they hand the browser
// back or they close its tabs. It returns the id of the recording.
func (l *Lesson) Run(ctx context.Context, url string) (string, error) {
	e := l.Agent.Engine()
	l.after = e.Log.Last()
	reply := l.Agent.Start(ctx, engine.Request{Tool: "navigate", Args: schema.Encode(map[string]string{"url": url})})()
	tab := l.Agent.Current()
	if reply.Code != "" || tab == nil {
		return "", errors.New(reply.Text)
	}
	if err := e.Steering.TakeOverWith(banner); err != nil {
		return "", err
	}
	// What follows must outlast ctx, whose end only says that the person is done.
	work := context.WithoutCancel(ctx)
	l.watched = newWatch(reply.Call, tab)
	l.look(work)
	l.Began(tab.Browser().Info.Headless)
	for ctx.Err() == nil && e.State().Takeover && slices.ContainsFunc(l.Agent.Tabs(), isOpen) {
		l.follow(work)
	}
	// Handing back logs any text that was still being typed. It fails if the person has done so.
	_, _ = e.Steering.Do(work, recordings.Command{Op: recordings.OpHandBack})
	for l.follow(work); l.watched != nil; {
		l.follow(work)
	}
	return l.recording, nil
}

func isOpen(t *desk.OwnedTab) bool { return t.Status().Readiness != "closed" }

func newWatch(call int64, tab *desk.OwnedTab) *watch {
	return &watch{call: call, tab: tab, began: time.Now(), changed: time.Now()}
}

// follow takes in the steps of a moment, and then looks at the page.
func (l *Lesson) follow(ctx context.Context) {
	moment, cancel := context.WithTimeout(ctx, lookEvery)
	defer cancel()
	for moment.Err() == nil {
		events, err := l.Agent.Engine().Log.Events(moment, l.after)
		if err != nil {
			<-moment.Done()
		}
		for _, event := range events {
			l.take(event)
		}
	}
	l.adoptPopups(ctx)
	l.look(ctx)
}

func (l *Lesson) take(event recordings.Event) {
	l.after = event.Seq
	if event.Agent != l.Agent.Name {
		return
	}
	l.events = append(l.events, event)
	switch event.Kind {
	case recordings.KindStart:
		l.recording = event.Run.ID
	case recordings.KindReply:
		steps := recordings.Steps(slices.DeleteFunc(slices.Clone(l.events), func(e recordings.Event) bool { return e.Call != event.Call }))
		l.events = slices.DeleteFunc(l.events, func(e recordings.Event) bool { return e.Call <= event.Call })
		tab, err := l.Agent.Tab(event.Tab)
		if len(steps) == 0 || !steps[0].Human {
			return
		}
		l.Step(steps[0])
		if err == nil {
			l.watched = newWatch(event.Call, tab)
		}
	}
}

// adoptPopups follows the person into the tabs that their page opens.
func (l *Lesson) adoptPopups(ctx context.Context) {
	for _, opener := range l.Agent.Tabs() {
		for _, popup := range opener.Popups() {
			ctx, cancel := context.WithTimeout(ctx, longestWatch)
			_ = popup.AwaitFirstPage(ctx)     // a slow one is taken as it is
			_, _ = l.Agent.Select(ctx, popup) // one that has closed again holds no steps
			cancel()
			l.Agent.Engine().Steering.Refresh()
		}
	}
}

// look logs the watched page if it has changed, and stops watching when nothing more is to be learnt.
func (l *Lesson) look(ctx context.Context) {
	w := l.watched
	if w == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, longestWatch)
	defer cancel()
	snapshot, err := w.tab.Look(ctx, page.Scope{})
	// What changes from here on is the doing of the person's next step.
	movedOn := w.tab.LastCall() != w.call || l.Agent.Engine().Steering.IsTyping(w.tab)
	neverRests := time.Since(w.began) > longestWatch
	if neverRests {
		l.longPolls = w.tab.Monitor.Pending().Count
	}
	if movedOn || neverRests || !isOpen(w.tab) {
		l.watched = nil
		return
	}
	busy := err != nil || w.tab.Status().Navigating != "" || w.tab.Monitor.Pending().Count > l.longPolls
	if err == nil && (w.last == nil || len(ax.Diff(w.last, snapshot.Tree)) > 0) {
		w.last = snapshot.Tree
		w.changed = time.Now()
		l.writer(w).Tree(snapshot)
	}
	if busy {
		w.changed = time.Now()
	}
	if time.Since(w.changed) > restsAfter {
		l.watched = nil
	}
}

func (l *Lesson) writer(w *watch) journal.Writer {
	log := l.Agent.Engine().Log
	return journal.Writer{Log: log, Agent: l.Agent.Name, Tab: w.tab, Emit: func(event recordings.Event) {
		event.Agent = l.Agent.Name
		event.Tab = w.tab.ID
		event.Call = w.call
		log.Append(event)
	}}
}
