package replay

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// watchedCalls is how many of its latest calls a watcher keeps, to see what recurs in them.
const watchedCalls = 4

// watcher reads a replay's own steps back from the log, so that they are judged
// exactly as comparing the two recordings would judge them.
type watcher struct {
	feed          recordings.Feed
	agent, origin string
	after         uint64
	events        []recordings.Event
	calls         []int64
	recording     string
}

// read takes in the events so far.
func (w *watcher) read(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 0)
	defer cancel()
	for {
		batch, err := w.feed.Events(ctx, w.after)
		if err != nil || len(batch) == 0 {
			return
		}
		w.after = batch[len(batch)-1].Seq
		for _, e := range batch {
			if e.Agent == w.agent {
				w.add(e)
			}
		}
	}
}

func (w *watcher) add(e recordings.Event) {
	switch {
	case e.Kind == recordings.KindJoin: // what came before was an earlier agent's of this name
		w.events = nil
		w.calls = nil
		w.recording = ""
	case e.Kind == recordings.KindStart && e.Run != nil:
		w.recording = e.Run.ID
	case e.Kind == recordings.KindCall && e.Parent == 0 && (e.Invocation == nil || !e.Invocation.Human):
		w.calls = append(w.calls[max(len(w.calls)+1-watchedCalls, 0):], e.Call)
		w.events = slices.DeleteFunc(w.events, func(old recordings.Event) bool { return !slices.Contains(w.calls, old.Call) })
	}
	w.events = append(w.events, e)
}

// steps returns the latest steps and the index of the last call among them, or -1.
// url is where that call's tab is now.
func (w *watcher) steps(ctx context.Context, url string) ([]recordings.Step, int) {
	w.read(ctx)
	if len(w.calls) == 0 {
		return nil, -1
	}
	// A made-up first call tells the fold which origin addresses are relative to.
	steps := recordings.Steps(append([]recordings.Event{
		{Kind: recordings.KindCall, Call: -1, Invocation: &recordings.Invocation{}},
		{Kind: recordings.KindTarget, Call: -1, Target: &recordings.Target{URL: w.origin}},
	}, w.events...))
	last := slices.IndexFunc(steps, func(s recordings.Step) bool { return s.Call == w.calls[len(w.calls)-1] })
	if last < 0 {
		return nil, -1
	}
	// A made-up next call says where the page has gone since the reply. A replay waits
	// for the page to settle, so it comes as late as an agent's would.
	next := steps[0]
	next.Call = -2
	next.Tab = steps[last].EndTab
	next.Time = time.Now().Add(time.Minute)
	next.Target = &recordings.Target{URL: url}
	return slices.Insert(steps, last+1, next), last
}
