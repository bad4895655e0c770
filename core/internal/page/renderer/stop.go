package renderer

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// stopLimit is how long a renderer gets to answer once its script is ended.
const stopLimit = 2 * time.Second

// Stuck marks the page as hung and returns the error for one that can be neither stopped nor left.
func (w *Watchdog) Stuck() error {
	w.setHung(true)
	return problem.StuckError{Tab: w.page.ID}
}

// MarkUnruly has the next stop clear the document's timers too.
func (w *Watchdog) MarkUnruly() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stoppedBefore = true
}

func (w *Watchdog) isUnruly() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stoppedBefore
}

// Ping sends a script that does nothing. The channel is closed when the page has answered.
func (w *Watchdog) Ping() <-chan struct{} {
	return Send(w.page.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: script.Nothing}).Done()
}

// StopScripts ends whatever script is running in the tab, and reports whether
// the page answers again. One that had to be stopped before loses its timers too.
func (w *Watchdog) StopScripts(ctx context.Context) bool { return w.stop(ctx, w.isUnruly()) }

// StopRunningScript is StopScripts that always leaves the timers.
func (w *Watchdog) StopRunningScript(ctx context.Context) bool { return w.stop(ctx, false) }

func (w *Watchdog) stop(ctx context.Context, timersToo bool) bool {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	p := w.page
	main := p.Session()
	disableScripts := func(disabled bool) *cdp.Pending {
		return Send(main, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: disabled}).Pending
	}
	// A page that is on its way would inherit the switch.
	timersToo = timersToo && p.Frames.Main().Navigating() == ""
	if timersToo {
		// Or the next tick could take the thread before its timer is cleared.
		disableScripts(true)
	}
	w.MarkUnruly()
	for _, child := range p.Sessions.Children() {
		Send(p.SessionByID(child), runtime.TerminateExecution, wire.None{})
	}
	ended := Send(main, runtime.TerminateExecution, wire.None{})
	w.forgetAll()
	_ = ended.Wait(ctx, nil) // the ping tells
	if timersToo {
		for _, d := range p.Frames.Documents() {
			d.Send(script.ClearTimers())
		}
	}
	_ = main.ping().Wait(ctx, nil) // even a refusal is an answer
	if timersToo {
		_ = disableScripts(false).Wait(ctx, nil)
	}
	answers := ctx.Err() == nil
	w.setHung(!answers)
	return answers
}

// ReadyToLeave frees a page that is about to be replaced. A navigation that is
// sent to a hung renderer cannot commit, and from then on nothing reaches the
// script to end it.
func (w *Watchdog) ReadyToLeave(ctx context.Context) error {
	status := w.page.Status()
	if status.Readiness != Hung {
		if status.Readiness == Crashed || status.Navigating != "" {
			return nil
		}
		if !w.hangsOnPing(ctx) && !w.isUnruly() {
			return context.Cause(ctx)
		}
	}
	if w.stop(ctx, true) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return w.Stuck()
}

func (w *Watchdog) hangsOnPing(ctx context.Context) bool {
	ctx, cancel := context.WithTimeoutCause(ctx, timeouts.Of(ctx).Hung+longestGap, problem.Silent())
	defer cancel()
	main := w.page.Session()
	return fault.CodeOf(main.Wait(ctx, main.ping())) == fault.PageHung
}
