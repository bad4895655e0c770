package page

import (
	"cmp"
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const (
	// pulseEvery is how often a renderer that keeps someone waiting is checked.
	pulseEvery = 250 * time.Millisecond
	// hungAfter is how long a page's script may keep its renderer from answering.
	hungAfter = 4 * time.Second
	// stalledAfter is the same for everything else: layout, logging, Pitwall's
	// own reading, a machine that is short of CPU.
	stalledAfter = 20 * time.Second
	// stopLimit is how long a renderer gets to answer once its script is ended.
	stopLimit = 2 * time.Second
	// floodRate is the console messages between two probes from which a script's
	// time goes mostly to reporting them.
	floodRate = 50
)

// pulse is what is known of a renderer's silence. All who wait for it share
// one, so the stages of a call do not each start the clock again.
type pulse struct {
	// ping waits its turn on the main thread. probe interrupts running
	// JavaScript, so an answer to it alone means that a script has the thread.
	ping, probe      *cdp.Pending
	checked, probed  time.Time
	silent, scripted time.Duration
	messages         int
}

// ownWork is a read of the whole page, which has begun once before is answered.
type ownWork struct{ before, read *cdp.Pending }

func answered(p *cdp.Pending) bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

func (t *Tab) ping(session string) *cdp.Pending {
	return t.browser.Send(session, "Runtime.getIsolateId", nil)
}

type patienceKey struct{}

// Patiently returns a context under which a silent page counts as hung only
// when the context's time is up.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patienceKey{}, true)
}

// takePulse returns page_hung once a session has been silent for too long.
func (t *Tab) takePulse(ctx context.Context, session string) error {
	messages, awaitsServer, awaitsXHR := t.Monitor.MessageCount(), t.Monitor.AwaitsDocument(t.TargetID()), t.Monitor.AwaitsXHR()
	b, now := t.browser, time.Now()
	b.mu.Lock()
	defer b.mu.Unlock()
	// Chrome holds a tab's commands back while it waits for a new document,
	// and a tab that was only just opened has no script, but may lack a process.
	if awaitsServer || t.openedHere && t.touches == 0 && t.commits <= 1 {
		delete(t.pulses, session)
		return nil
	}
	p := t.pulses[session]
	if p == nil || answered(p.ping) {
		t.pulses[session] = &pulse{ping: t.ping(session), checked: now, messages: messages}
		return nil
	}
	// Time that nobody watched does not count.
	passed := min(now.Sub(p.checked), 4*pulseEvery)
	if passed < pulseEvery/2 {
		return nil
	}
	p.silent += passed
	if p.probe == nil || answered(p.probe) {
		ours := t.reads != (ownWork{}) && answered(t.reads.before) && !answered(t.reads.read)
		if p.probe == nil {
			p.scripted += passed
		} else if took := now.Sub(p.probed); took <= 4*pulseEvery && !ours && messages-p.messages < floodRate {
			p.scripted += took
		}
		p.probe, p.probed, p.messages = b.Send(session, "Performance.getMetrics", nil), now, messages
	}
	p.checked = now
	limit := stalledAfter
	if awaitsXHR && now.Sub(p.probed) >= hungAfter-pulseEvery {
		limit = hungAfter // it may be synchronous, which no probe interrupts
	} else if t.main().navigation == started {
		limit = 2 * hungAfter // no probe reaches the old page once the new one is due
	}
	if p.scripted < hungAfter && p.silent < limit || ctx.Value(patienceKey{}) != nil {
		return nil
	}
	return t.declareHung(session)
}

// declareHung gives the next call a new clock. It runs under the browser's lock.
func (t *Tab) declareHung(session string) error {
	p := t.pulses[session]
	delete(t.pulses, session)
	t.hung = true
	why := "a script is keeping it busy"
	if p.scripted < hungAfter {
		why = "it is busy, or blocked in a synchronous request"
	}
	return fault.New(fault.PageHung, "%s has not answered for %s: %s. Navigate to stop it, or give wait_for a timeout if it may finish.", t.ID, p.silent.Truncate(time.Second), why)
}

// whyLate is the cause of a context that has ended, or what its time went to, if that was
// a silent renderer or server.
func (t *Tab) whyLate(ctx context.Context, session string) error {
	cause := context.Cause(ctx)
	return locked(t, func() error {
		if p := t.pulses[session]; fault.CodeOf(cause) == fault.Timeout && p != nil && !answered(p.ping) && p.silent >= hungAfter {
			return t.declareHung(session)
		}
		if main := t.main(); fault.CodeOf(cause) == fault.Timeout && main.navigation == started {
			return fault.New(fault.Timeout, "%s is still waiting for %s. Give a longer timeout, or navigate elsewhere.", t.ID, showURL(main.destination))
		}
		return cause
	})
}

// Wait waits for a command that a renderer must answer. It gives up with a
// coded error when a dialog opens or the page crashes, closes or hangs.
func (t *Tab) Wait(ctx context.Context, session string, p *cdp.Pending, result any) error {
	return t.wait(ctx, session, p, result, false)
}

// wait is Wait. A command that checks on input need not outlast a navigation
// that the input started, behind which Chrome holds it back: settling sees to that.
func (t *Tab) wait(ctx context.Context, session string, p *cdp.Pending, result any, checks bool) error {
	calm := locked(t, func() context.Context { return t.calm })
	tick := time.NewTicker(pulseEvery)
	defer tick.Stop()
	for {
		select {
		case <-p.Done():
			err := p.Wait(ctx, result)
			if err != nil && calm.Err() != nil {
				return context.Cause(calm)
			}
			if err == nil && locked(t, func() bool { return t.hung }) {
				t.browser.update(func() { t.hung = false })
			}
			return Translate(err)
		case <-calm.Done():
			return context.Cause(calm)
		case <-ctx.Done():
			return t.whyLate(ctx, session)
		case <-tick.C:
			acting := locked(t, func() []*Document { return t.acting })
			if checks && acting != nil && t.Monitor.AwaitsDocument(t.TargetID()) {
				return errDocumentGone
			}
			// Input goes to the main frame, but is answered by the frame that it hits.
			err := t.takePulse(ctx, session)
			for _, d := range acting {
				err = cmp.Or(err, t.takePulse(ctx, d.session))
			}
			if err != nil {
				return err
			}
		}
	}
}

// await waits for a condition that the page must bring about, unless it hangs.
// An obstacle ends the wait too, without an error.
func (t *Tab) await(ctx context.Context, done func() bool) error {
	for !t.briefly(ctx, pulseEvery, done) && t.Obstacle() == nil {
		select {
		case <-ctx.Done():
			return t.whyLate(ctx, t.Session())
		case <-t.browser.Done():
			return Translate(cdp.ErrClosed)
		default:
		}
		if err := t.takePulse(ctx, t.Session()); err != nil {
			return err
		}
	}
	return nil
}

// StuckError is the failure of a tab whose page can be neither stopped nor left.
type StuckError struct{ error }

func (e StuckError) Unwrap() error { return e.error }

func (t *Tab) stuck() error {
	t.browser.update(func() { t.hung = true })
	return StuckError{fault.New(fault.PageHung, "The page in %s can be neither stopped nor left. Close the tab with switch_tab.", t.ID)}
}

// StopScripts ends whatever script is running in the tab, and reports whether
// the page answers again. One that had to be stopped before loses its timers too.
func (t *Tab) StopScripts(ctx context.Context) bool {
	return t.stopScripts(ctx, locked(t, func() bool { return t.stopped }))
}

func (t *Tab) stopScripts(ctx context.Context, timersToo bool) bool {
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	b := t.browser
	// A page that is on its way would inherit the switch.
	if timersToo = timersToo && t.Status().Navigating == ""; timersToo {
		// Or the next tick could take the thread before its timer is cleared.
		t.Send("Emulation.setScriptExecutionDisabled", Params{"value": true})
	}
	var ended *cdp.Pending
	b.update(func() {
		for session, owner := range b.sessions {
			if owner == t && session != t.session {
				b.Send(session, "Runtime.terminateExecution", nil)
			}
		}
		ended, t.stopped = b.Send(t.session, "Runtime.terminateExecution", nil), true
		clear(t.pulses)
	})
	_ = ended.Wait(ctx, nil) // the ping tells
	if timersToo {
		for _, d := range t.liveDocuments() {
			d.Send("clearTimers", nil)
		}
	}
	_ = t.ping(t.Session()).Wait(ctx, nil) // even a refusal is an answer
	if timersToo {
		_ = t.Send("Emulation.setScriptExecutionDisabled", Params{"value": false}).Wait(ctx, nil)
	}
	free := ctx.Err() == nil
	b.update(func() { t.hung = !free })
	return free
}

// free readies a tab to be left. A navigation that is sent to a hung renderer
// cannot commit, and from then on nothing reaches the script to end it.
func (t *Tab) free(ctx context.Context) error {
	status := t.Status()
	if status.Readiness == "crashed" || status.Navigating != "" && status.Readiness != "hung" {
		return nil
	}
	if status.Readiness != "hung" {
		limited, cancel := context.WithTimeoutCause(ctx, hungAfter+4*pulseEvery, fault.New(fault.Timeout, "The page is silent."))
		defer cancel()
		err := t.Wait(limited, t.Session(), t.ping(t.Session()), nil)
		if fault.CodeOf(err) != fault.PageHung && !locked(t, func() bool { return t.stopped }) {
			return context.Cause(ctx)
		}
	}
	if t.stopScripts(ctx, true) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return t.stuck()
}
