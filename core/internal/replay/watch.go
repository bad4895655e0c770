package replay

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// watcher reads a replay's own steps back from the log, so that they are judged
// exactly as comparing the two recordings would judge them.
type watcher struct {
	feed          recordings.Feed
	agent, origin string
	after         uint64
	// events are those of the last two calls.
	events    []recordings.Event
	lastCall  int64
	recording string
}

// read takes in the events so far, waiting up to wait for the first.
func (w *watcher) read(ctx context.Context, wait time.Duration) {
	for {
		ctx, cancel := context.WithTimeout(ctx, wait)
		batch, err := w.feed.Events(ctx, w.after)
		cancel()
		if err != nil || len(batch) == 0 {
			return
		}
		w.after = batch[len(batch)-1].Seq
		wait = 0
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
		w.recording = ""
	case e.Kind == recordings.KindStart && e.Run != nil:
		w.recording = e.Run.ID
	case e.Kind == recordings.KindCall && e.Parent == 0 && (e.Invocation == nil || !e.Invocation.Human):
		w.events = slices.DeleteFunc(w.events, func(old recordings.Event) bool { return old.Call != w.lastCall })
		w.lastCall = e.Call
	}
	w.events = append(w.events, e)
}

// steps returns the latest steps and the index of the last call among them.
func (w *watcher) steps() ([]recordings.Step, int) {
	// A made-up first call tells the fold which origin addresses are relative to.
	steps := recordings.Steps(append([]recordings.Event{
		{Kind: recordings.KindCall, Call: -1, Invocation: &recordings.Invocation{}},
		{Kind: recordings.KindTarget, Call: -1, Target: &recordings.Target{URL: w.origin}},
	}, w.events...))
	return steps, slices.IndexFunc(steps, func(s recordings.Step) bool { return s.Call == w.lastCall })
}

func isPending(x recordings.Exchange) bool { return x.Status == 0 && x.Failure == "" }

// outstanding reports whether a step has yet to do what the recorded one did
// before its agent went on: a request is still under way, or a write that the
// page sent by itself, such as an autosave, has not been seen.
func outstanding(want, got recordings.Step) bool {
	count := func(s recordings.Step) (pending, writes int) {
		for _, r := range s.Requests {
			if r.Type != "Document" && r.Type != "Fetch" && r.Type != "XHR" {
				continue
			}
			if isPending(r.Exchange) {
				pending++
			} else if r.Method != "GET" && r.Started.Sub(s.Time) < autosave {
				writes++
			}
		}
		return pending, writes
	}
	wantPending, wantWrites := count(want)
	gotPending, gotWrites := count(got)
	return gotPending > wantPending || (gotWrites < wantWrites && time.Since(got.Time) < autosave)
}

// unanswered lists the requests that hang, though the recording has a prompt answer.
func unanswered(want, got recordings.Step, rebase func(string) string) (found []recordings.Difference) {
	for _, now := range got.Requests {
		i := slices.IndexFunc(want.Requests, func(was *recordings.Request) bool {
			prompt := was.Status != 0 && was.Duration < requestWait/3
			return prompt && was.Method == now.Method && recordings.Alike(rebase(was.URL), now.URL)
		})
		if i >= 0 && isPending(now.Exchange) {
			what := now.Method + " " + strings.TrimPrefix(now.URL, got.Origin())
			found = append(found, recordings.Difference{What: what, A: strconv.Itoa(want.Requests[i].Status), B: "no answer in " + requestWait.String()})
		}
	}
	return found
}
