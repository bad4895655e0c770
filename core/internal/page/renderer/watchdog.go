package renderer

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/performance"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const (
	// checkEvery is how often a renderer that keeps someone waiting is checked.
	checkEvery = 250 * time.Millisecond
	// longestGap is the most time between two checks that counts as watched.
	longestGap = 4 * checkEvery
	// stalledAfter is how long anything but a script may keep a renderer from answering:
	// layout, logging, Pitwall's own reading.
	stalledAfter = 20 * time.Second
	// floodRate is the console messages between two probes from which a script's
	// time goes mostly to reporting them.
	floodRate = 50
)

// Watchdog tells a page that has hung from one that is merely slow, and can end its scripts.
type Watchdog struct {
	page *Page

	mu sync.Mutex
	// silences is by session. All who wait for a session share one, so the steps
	// of a call do not each start the clock again.
	silences map[string]*silence
	longRead longRead
	// acting is where input is being sent, unless a navigation came before it.
	acting []*Document
	hung   bool
	// stoppedBefore is true once a script of this document has had to be ended.
	stoppedBefore bool
}

// silence is what is known of a renderer that has not answered.
type silence struct {
	// ping waits its turn on the main thread. probe interrupts running
	// JavaScript, so an answer to it alone means that a script has the thread.
	ping, probe     *cdp.Pending
	checked, probed time.Time
	// total is how long it has been watched, and inScript how much of that went to scripts.
	total, inScript time.Duration
	// share is as much of total as the renderer can have had a core for.
	share time.Duration
	// messages is the count of console messages at the last probe.
	messages int
}

// longRead is Pitwall's own read of a whole page, which has begun once before is answered.
type longRead struct{ before, read *cdp.Pending }

func (r longRead) isRunning() bool {
	return r.read != nil && IsAnswered(r.before) && !IsAnswered(r.read)
}

func newWatchdog(p *Page) *Watchdog {
	return &Watchdog{page: p, silences: map[string]*silence{}}
}

type patienceKey struct{}

// Patiently returns a context under which a silent page counts as hung only
// when the context's time is up.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patienceKey{}, true)
}

// IsHung is true from the finding that the page has hung until it answers again.
func (w *Watchdog) IsHung() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hung
}

func (w *Watchdog) setHung(hung bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hung = hung
}

// SetActing names the documents that input is being sent to, which are watched too.
func (w *Watchdog) SetActing(docs []*Document) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.acting = docs
}

// ActingIn returns what SetActing was given.
func (w *Watchdog) ActingIn() []*Document {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.acting
}

// watchedWith lists the sessions that can keep a command to this one waiting.
// Input goes to the main frame, but is answered by the frame that it hits.
func watchedWith(session Session, acting []*Document) []Session {
	sessions := []Session{session}
	for _, d := range acting {
		sessions = append(sessions, d.Session)
	}
	return sessions
}

func (w *Watchdog) setLongRead(read longRead) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.longRead = read
}

func (w *Watchdog) forget(session string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.silences, session)
}

func (w *Watchdog) forgetAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.silences)
}

// DocumentChanged forgets what the old document did.
func (w *Watchdog) DocumentChanged() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hung = false
	w.stoppedBefore = false
	clear(w.silences)
}

// check returns page_hung once a session has been silent for too long.
func (w *Watchdog) check(ctx context.Context, session Session) error {
	p := w.page
	main := p.Frames.Main()
	// Chrome holds a tab's commands back while it waits for a new document,
	// and a tab that was only just opened has no script, but may lack a process.
	justOpened := p.OpenedHere.Load() && p.Touches() == 0 && main.Commits <= 1
	if p.awaitsServer() || justOpened {
		w.forget(session.ID)
		return nil
	}
	messages := p.Monitor.MessageCount()
	awaitsXHR := p.Monitor.AwaitsXHR()
	hungAfter := timeouts.Of(ctx).Hung

	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	s := w.silences[session.ID]
	if s == nil || IsAnswered(s.ping) {
		w.silences[session.ID] = &silence{ping: session.ping(), checked: now, messages: messages}
		return nil
	}
	if now.Sub(s.checked) < checkEvery/2 {
		return nil // another waiter has just checked
	}
	s.advance(session, now, messages, w.longRead.isRunning())

	limit := stalledAfter
	if awaitsXHR && now.Sub(s.probed) >= hungAfter-checkEvery {
		limit = hungAfter // it may be synchronous, which no probe interrupts
	} else if main.Navigation == Started {
		limit = 2 * hungAfter // no probe reaches the old page once the new one is due
	}
	if !s.isOverdue(hungAfter, limit) || ctx.Value(patienceKey{}) != nil {
		return nil
	}
	return w.declareHung(session, hungAfter)
}

// isOverdue leaves out the time that a busy machine has kept the renderer waiting for a core.
func (s *silence) isOverdue(forScripts, forAll time.Duration) bool {
	scriptsShare := s.inScript.Seconds() * s.share.Seconds() / s.total.Seconds()
	// However busy it is, a navigation must have time left to get out of the page.
	isLate := s.total >= 2*forAll
	return scriptsShare >= forScripts.Seconds() || s.share >= forAll || isLate
}

// advance counts the time since the last check, and probes again if it can.
func (s *silence) advance(session Session, now time.Time, messages int, reading bool) {
	passed := min(now.Sub(s.checked), longestGap)
	s.total += passed
	s.share += time.Duration(float64(passed) / timeouts.Slowdown())
	s.checked = now
	if s.probe != nil && !IsAnswered(s.probe) {
		return
	}
	sinceProbe := now.Sub(s.probed)
	flooding := messages-s.messages >= floodRate
	if s.probe == nil {
		s.inScript += passed
	} else if sinceProbe <= longestGap && !reading && !flooding {
		s.inScript += sinceProbe
	}
	s.probe = Send(session, performance.GetMetrics, wire.None{}).Pending
	s.probed = now
	s.messages = messages
}

// declareHung gives the next call a new clock. It runs under the lock.
func (w *Watchdog) declareHung(session Session, hungAfter time.Duration) error {
	s := w.silences[session.ID]
	delete(w.silences, session.ID)
	w.hung = true
	return problem.Hung(w.page.ID, s.total, s.inScript >= hungAfter)
}

// explainEnd is the cause of a context that has ended, or what its time went
// to, if that was a silent renderer or server.
func (w *Watchdog) explainEnd(ctx context.Context, session Session) error {
	cause := context.Cause(ctx)
	if fault.CodeOf(cause) != fault.Timeout {
		return cause
	}
	main := w.page.Frames.Main()
	hungAfter := timeouts.Of(ctx).Hung

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, watched := range watchedWith(session, w.acting) {
		s := w.silences[watched.ID]
		if s != nil && !IsAnswered(s.ping) && s.total >= hungAfter {
			return w.declareHung(watched, hungAfter)
		}
	}
	if main.Navigation == Started {
		return problem.StillLoading(w.page.ID, main.Destination)
	}
	return cause
}
