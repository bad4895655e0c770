package journal

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// A picture must be finished before the next action begins, which it slows. So an
	// uneventful call gets its picture only once the tab has been left alone for pictureDelay.
	pictureDelay = 60 * time.Millisecond
	// navigationCheck is how soon a picture is given up once its page is leaving.
	navigationCheck = 100 * time.Millisecond
)

// Answered is what matters to its picture of a call that has been answered.
type Answered struct {
	Reply recordings.Reply
	// MayHaveChanged is true if the page may look different after the call.
	MayHaveChanged bool
	Risky          bool
	Script         bool
}

// isEventful is true of a call that someone stepping through the run will stop at.
func (a Answered) isEventful() bool {
	effects := a.Reply.Effects
	// The gate takes every script for risky, but most only read.
	onlyRead := a.Script && !effects.Navigated && len(effects.Changes) == 0 && len(effects.Requests) == 0
	if a.Risky && !onlyRead || a.Reply.Code != "" || len(effects.Errors) > 0 {
		return true
	}
	return slices.ContainsFunc(effects.Requests, recordings.Exchange.Failed)
}

// Picture is a call's picture that has yet to be taken.
type Picture struct {
	// due ends when it begins, and can no longer be skipped. lull ends it, unless makeDue has.
	due     context.Context
	makeDue func()
	lull    *time.Timer
	// over ends when it has been taken or skipped.
	over context.Context
	end  func()
}

// owed are a tab's pictures that have yet to be taken.
type owed struct {
	mu       sync.Mutex
	pictures []*Picture
}

// Reserve returns the picture that a call should get, or nil. The call must still
// have its tab, and hand the picture to AfterCall. limit is how long it may take.
func Reserve(t *desk.OwnedTab, call Answered, limit time.Duration) *Picture {
	if limit == 0 || !call.MayHaveChanged && !call.isEventful() {
		return nil
	}
	skipUndue(t) // they would show this call's page
	p := &Picture{}
	p.over, p.end = context.WithTimeout(context.Background(), limit)
	p.due, p.makeDue = context.WithCancel(context.Background())
	p.lull = time.AfterFunc(pictureDelay, p.makeDue)
	if call.isEventful() {
		p.makeDue()
	}
	o := desk.StateOf[owed](t)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.pictures = slices.DeleteFunc(o.pictures, func(p *Picture) bool { return p.over.Err() != nil })
	o.pictures = append(o.pictures, p)
	return p
}

// PostponePictures keeps those that are not due from beginning while a call has the tab.
func PostponePictures(t *desk.OwnedTab) (resume func()) {
	postponed := slices.DeleteFunc(owedBy(t), func(p *Picture) bool { return !p.lull.Stop() })
	return func() {
		for _, p := range postponed {
			p.lull.Reset(pictureDelay)
		}
	}
}

// AwaitPictures comes before anything is done to a tab, so that no picture shows
// the next step's page. It skips those that are not due, and waits for the others.
func AwaitPictures(ctx context.Context, t *desk.OwnedTab) {
	skipUndue(t)
	for _, p := range owedBy(t) {
		p.await(ctx, t)
	}
}

func skipUndue(t *desk.OwnedTab) {
	for _, p := range owedBy(t) {
		if p.due.Err() == nil {
			p.end()
		}
	}
}

// AwaitLastPictures comes before a tab is closed, and skips none.
func AwaitLastPictures(ctx context.Context, t *desk.OwnedTab) {
	for _, p := range owedBy(t) {
		p.makeDue()
		p.await(ctx, t)
	}
}

// await gives the picture up if the tab waits for a server, since its page then answers nothing.
func (p *Picture) await(ctx context.Context, t *desk.OwnedTab) {
	for t.Status().Navigating == "" {
		select {
		case <-p.over.Done():
			return
		case <-ctx.Done():
			return
		case <-time.After(navigationCheck):
		}
	}
	p.end()
}

// take takes a reserved picture once it is due, or at once when ctx ends.
func (w Writer) take(ctx context.Context, p *Picture) {
	defer p.end()
	select {
	case <-p.due.Done():
	case <-ctx.Done():
	case <-p.over.Done():
		return
	}
	event, taken := w.picture(p.over)
	if taken {
		w.Emit(event)
		p.end()
		w.Log.Flush(w.Agent)
	}
}

// picture stores the viewport with its text, unless the tab cannot be drawn or is touched meanwhile.
func (w Writer) picture(ctx context.Context) (event recordings.Event, taken bool) {
	before := w.Tab.Status()
	if w.Tab.Obstacle() != nil || before.Navigating != "" {
		return event, false
	}
	frame, err := w.Tab.Thumbnail(ctx)
	outline := w.outline(ctx)
	status := w.Tab.Status()
	if err != nil || status.Touches != before.Touches {
		return event, false
	}
	snapshot := w.Tab.Baseline()
	recorded := &recordings.Page{
		URL:     status.URL,
		Title:   status.Title,
		Picture: w.Log.Put(w.Agent, frame.Picture),
		Width:   snapshot.Width,
		Height:  snapshot.Height,
		Outline: outline,
	}
	if frame.Layout.Width > 0 {
		layout, _ := json.Marshal(frame.Layout) // strings and numbers
		recorded.Layout = w.Log.Put(w.Agent, layout)
		recorded.Width = frame.Layout.Width
		recorded.Height = frame.Layout.Height
	}
	return recordings.Event{Kind: recordings.KindPage, Page: recorded}, true
}

// outline measures the call's last element again, if the call had to scroll to any.
func (w Writer) outline(ctx context.Context) recordings.Box {
	viewport := w.Tab.Baseline()
	wasOutOfView := func(e *page.Element) bool {
		box := e.Box
		return box.X < 0 || box.Y < 0 || box.X+box.Width > float64(viewport.Width) || box.Y+box.Height > float64(viewport.Height)
	}
	if !slices.ContainsFunc(w.Elements, wasOutOfView) {
		return recordings.Box{}
	}
	return w.Elements[len(w.Elements)-1].BoxNow(ctx)
}

func owedBy(t *desk.OwnedTab) []*Picture {
	o := desk.StateOf[owed](t)
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.pictures)
}
