package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Outcome is what came of one step.
type Outcome struct {
	N           int
	Title       string
	Duration    time.Duration
	Notes       []string
	Differences []recordings.Difference
	Reply       string
}

// Runner replays one script. Its exported fields are set before Run.
type Runner struct {
	Script *Script
	Agent  *engine.Agent
	// Blobs is the recording. It is nil for steps that were imported, which have
	// no recorded effects to check.
	Blobs recordings.Feed
	// Archive, if set, is answering the agent's requests.
	Archive *Archive
	// Pick asks the human for an element that cannot be found.
	Pick bool
	// Strict also checks the page's text and the results of scripts.
	Strict bool
	// KeepGoing goes on after a step that diverges.
	KeepGoing bool
	// OnlyListedRisks stops at a risky step that Script.Risks did not list.
	OnlyListedRisks bool
	// Ignore has patterns for the messages and requests that are not checked.
	Ignore []string
	// Resize gives the tabs the recorded viewport, on which layouts depend.
	Resize bool
	// Report is told of each step as it ends.
	Report func(Outcome)

	baseline *recordings.Baseline
	watcher  watcher
	// found is the element that was last found again.
	found recordings.Element
	// foundHidden is true if the last step's call sent nothing, as its element could not be seen.
	foundHidden bool
	// unfolding is the last action, if it was one.
	unfolding *unfolding
	// tabs maps the recording's tabs to this run's.
	tabs map[string]string
}

// Run reports every step up to the first that diverges, and returns the id of
// its own recording. An error means that the replay could not go on.
func (r *Runner) Run(ctx context.Context) (recording string, err error) {
	r.watcher = watcher{feed: r.Agent.Engine().Log, agent: r.Agent.Name, origin: r.Script.origin}
	r.baseline = recordings.NewBaseline(ctx, r.Script.all, r.Blobs, r.Ignore)
	r.tabs = map[string]string{}
	err = r.steps(ctx)
	r.watcher.read(ctx)
	return r.watcher.recording, err
}

func (r *Runner) steps(ctx context.Context) error {
	diverged := false
	for n, i := range r.Script.chosen {
		step := r.Script.all[i]
		start := time.Now()
		out := Outcome{N: step.N, Title: step.String()}
		err := r.prepare(ctx, n, &out)
		if err == nil {
			err = r.step(ctx, i, &out)
		}
		if err == nil && len(out.Differences) > 0 {
			err = r.unfoldAgain(ctx, i, &out)
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			r.notify("error", "The replay could not go on at step %d: %v", step.N, err)
			return fmt.Errorf("step %d (%s): %w", step.N, step, err)
		}
		out.Duration = time.Since(start)
		out.Notes = append(out.Notes, r.Archive.takeNotes()...)
		for _, note := range out.Notes {
			r.notify("warning", "Step %d: %s", step.N, note)
		}
		r.Report(out)
		if len(out.Differences) > 0 {
			r.notify("error", "Diverged at step %d (%s): %s", step.N, step, out.Differences[0])
			diverged = true
		}
		if diverged && !r.KeepGoing {
			break
		}
	}
	if !diverged {
		r.notify("info", "Every step went as recorded (steps run: %d).", r.Script.Len())
	}
	return nil
}

// prepare gets to the page on which the nth of the chosen steps began.
func (r *Runner) prepare(ctx context.Context, n int, out *Outcome) error {
	step := r.Script.all[r.Script.chosen[n]]
	if r.Archive != nil {
		r.Archive.at(step.N)
	}
	if n == 0 {
		return r.arrive(ctx, step, out)
	}
	r.followRedirect(ctx, r.Script.all[r.Script.chosen[n-1]], step)
	return nil
}

// arrive opens the page that the first step began on.
func (r *Runner) arrive(ctx context.Context, step recordings.Step, out *Outcome) error {
	if r.Resize && step.Page.Width > 0 {
		var settings desk.Settings
		settings.Width = step.Page.Width
		settings.Height = step.Page.Height
		if err := r.Agent.Configure(ctx, settings); err != nil {
			return err
		}
	}
	if origins.Of(step.Target.URL) == "" || step.Intent().Does(recordings.DoNavigate) {
		return nil
	}
	address := r.Script.rebase(step.Target.URL)
	reply := r.call(ctx, "navigate", map[string]any{"url": address, "why": fmt.Sprintf("Go to where step %d began", step.N)})
	if reply.Code != "" {
		return errors.New(reply.Text)
	}
	now := r.currentURL()
	if now != "" && !recordings.Alike(now, address) {
		out.Notes = append(out.Notes, fmt.Sprintf("%s led to %s; it may need a sign-in that came before this step", address, now))
	}
	return nil
}

// followRedirect waits for the page to move on by itself, if it did so between
// two steps of the recording.
func (r *Runner) followRedirect(ctx context.Context, before, step recordings.Step) {
	from := before.Reply.URL
	to := step.Target.URL
	moved := from != "" && to != "" && from != to
	if !moved || before.Tab != step.Tab || r.Agent.Current() == nil {
		return
	}
	wait := patienceOf(min(step.Time.Sub(before.Time)+effectWait, requestWait))
	for !recordings.Alike(r.currentURL(), r.Script.rebase(to)) {
		if !r.pause(ctx, wait) {
			return
		}
	}
}

// fatal are the failures that say nothing about the site, and after which a replay cannot go on.
var fatal = []fault.Code{
	fault.BrowserUnavailable, fault.BrowserRestarted, fault.Cancelled, fault.Denied, fault.Forbidden, fault.Unsupported, fault.InvalidArgs,
}

func (r *Runner) step(ctx context.Context, i int, out *Outcome) error {
	step := r.Script.all[i]
	r.foundHidden = false
	var reply engine.Reply
	// A page can render an element again between finding it and using it.
	for range 3 {
		args, err := r.arguments(ctx, i, out)
		if err != nil || len(out.Differences) > 0 {
			return err
		}
		reply = r.repeat(ctx, step, args)
		if fault.Code(reply.Code) != fault.StaleRef {
			break
		}
	}
	code := fault.Code(reply.Code)
	r.foundHidden = code == fault.NotFound && reply.Outcome.Action == recordings.ActionNotSent
	if step.Target.Acts && !r.foundHidden {
		r.noteUnfolding(i)
	}
	current, _ := r.ownTabs()
	if r.tabs[step.Tab] == "" && step.Tab != "" && current != "" {
		r.tabs[step.Tab] = current
	}
	siteIsDown := code == fault.NavigationFailed && i == r.Script.chosen[0] && step.Reply.Code == ""
	if siteIsDown || (slices.Contains(fatal, code) && reply.Code != step.Reply.Code) {
		return errors.New(reply.Text)
	}
	got, differences := r.judge(ctx, i)
	out.Differences = differences
	if len(differences) == 0 && code == "" && r.Blobs != nil {
		r.checkContent(ctx, i, got, out)
	}
	if len(out.Differences) > 0 {
		out.Reply = reply.Text
	}
	return nil
}

// lenient gives a step that succeeded all the time that a busy machine may need to do so again.
func lenient(ctx context.Context, step recordings.Step) context.Context {
	if step.Reply.Code != "" {
		return ctx
	}
	return timeouts.Unattended(ctx)
}
