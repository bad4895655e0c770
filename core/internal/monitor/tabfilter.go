package monitor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/cdp"
)

// Decide rules on a paused request. It has a goroutine of its own and may wait:
// its context ends when the page gives the request up or the tab closes.
type Decide func(context.Context, Paused) Verdict

// TabFilter stops a tab's requests before they leave, and has them ruled on.
type TabFilter struct {
	conn          *cdp.Conn
	browserFilter *BrowserFilter
	requests      *requestLog
	routes        routeTable
	access        accessTable
	// ctx ends when nothing may wait for a verdict any more.
	ctx    context.Context
	cancel context.CancelFunc
	jobs   jobs
	// configuring keeps Fetch commands in the order of the changes behind them.
	configuring sync.Mutex

	mu       sync.Mutex
	sessions map[string]bool // true for workers
	patterns func() []Pattern
	decide   Decide
	// answer, if set, stands in for the network.
	answer Decide
	// filtered is what patterns last returned.
	filtered []Pattern
	// unattended is true while the page's own requests are paused only so that
	// their challenges can be declined.
	unattended bool
	exempt     exemptions
	// enabled and uncached are what the sessions were last told.
	enabled, uncached bool
}

func newTabFilter(conn *cdp.Conn, browserFilter *BrowserFilter, requests *requestLog) *TabFilter {
	ctx, cancel := context.WithCancel(context.Background())
	return &TabFilter{
		conn:          conn,
		browserFilter: browserFilter,
		requests:      requests,
		ctx:           ctx,
		cancel:        cancel,
		sessions:      map[string]bool{},
		exempt:        exemptions{},
	}
}

// SetFilter has decide rule on each request that matches one of the patterns,
// in frames and workers too and at every hop of a redirect. It may be asked about
// other requests as well. Call it before the first Attach, and Refilter whenever
// the patterns change. patterns runs on the CDP reader and must not wait.
func (f *TabFilter) SetFilter(patterns func() []Pattern, decide Decide) {
	f.mu.Lock()
	f.patterns = patterns
	f.decide = decide
	f.mu.Unlock()
	f.configure("")
}

// Unplug has answer rule on every request that no route takes, in place of the
// filter and the network. Call it before the first Attach.
func (f *TabFilter) Unplug(answer Decide) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.answer = answer
}

// SetUnattended says whether nobody can answer Chrome's sign-in prompt, which
// holds its request and blocks all input to the tab. Chrome tells of a challenge
// only for a request that it has paused.
func (f *TabFilter) SetUnattended(on bool) {
	f.mu.Lock()
	changed := f.unattended != on
	f.unattended = on
	f.mu.Unlock()
	if changed {
		f.configure("")
	}
}

// Refilter reads the filter's patterns again and waits until they are in force.
func (f *TabFilter) Refilter(ctx context.Context) error {
	for _, sent := range f.configure("") {
		err := sent.Wait(ctx, nil)
		// A frame that has just gone refuses; it sends no more requests either.
		if err != nil && !errors.As(err, new(*cdp.Error)) {
			return err
		}
	}
	return nil
}

// BlockHeld blocks the requests that wait for a verdict, and any that would have
// to from now on. Chrome lets a paused request go when its session ends, so call
// this before detaching.
func (f *TabFilter) BlockHeld() {
	f.cancel()
	f.jobs.wait(context.Background())
}

// restrictsScripts reports whether what scripts send is being ruled on.
func (f *TabFilter) restrictsScripts() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.answer != nil || slices.ContainsFunc(f.filtered, Pattern.coversUploads)
}

func (f *TabFilter) attach(session string, worker bool) {
	f.mu.Lock()
	f.sessions[session] = worker
	f.mu.Unlock()
	f.configure(session)
}

func (f *TabFilter) detach(session string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.sessions, session)
}

// configure tells a new session which requests to pause. It tells all if fresh is
// empty or the patterns have changed, and returns the commands sent to frames.
func (f *TabFilter) configure(fresh string) []*cdp.Pending {
	f.configuring.Lock()
	defer f.configuring.Unlock()
	filtered := f.readPatterns()

	f.mu.Lock()
	defer f.mu.Unlock()
	tellAll := fresh == "" || !slices.Equal(filtered, f.filtered)
	f.filtered = filtered
	mocked := !f.routes.empty() || f.answer != nil
	patterns := f.toPause(mocked)
	f.enabled = f.enabled || len(patterns) > 0
	enable := fetch.EnableParams{Patterns: chromePatterns(patterns, f.exempt), HandleAuthRequests: new(true)}
	var sent []*cdp.Pending
	for session, worker := range f.sessions {
		if !tellAll && session != fresh {
			continue
		}
		// What is in the cache would never be paused.
		if mocked || f.uncached {
			send(f.conn, session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: mocked})
		}
		if !f.enabled {
			continue
		}
		pending := send(f.conn, session, fetch.Enable, enable)
		if !worker {
			sent = append(sent, pending)
		}
	}
	f.uncached = mocked
	return sent
}

func (f *TabFilter) readPatterns() []Pattern {
	f.mu.Lock()
	read := f.patterns
	f.mu.Unlock()
	if read == nil {
		return nil
	}
	return read()
}

// toPause lists the requests that anything wants to see. The lock is held.
func (f *TabFilter) toPause(mocked bool) []Pattern {
	if mocked {
		return []Pattern{{URL: "*"}}
	}
	patterns := slices.Concat(f.filtered, f.access.patterns())
	if f.unattended && len(f.exempt) == 0 {
		patterns = append(patterns, Pattern{Type: "XHR"})
	}
	return patterns
}

// judge returns who rules on requests that no route takes, or nil if nobody does.
func (f *TabFilter) judge() Decide {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.answer == nil && len(f.filtered) > 0 {
		return f.decide
	}
	return f.answer
}

// requestPaused rules on a request that a session of the tab has paused, or the
// browser filter, whose session is empty.
func (f *TabFilter) requestPaused(e cdp.Event, p *fetch.EventRequestPaused) {
	request := pausedOf(p, e.Abridged)
	request.Missed = e.Session == ""
	ruled := func(Verdict) {}
	if !request.Missed {
		ruled = f.browserFilter.expect(f, p)
	}
	carryOut := func(v Verdict) {
		ruled(v)
		if !v.letsGo() {
			f.requests.noteVerdict(p.NetworkID, v)
		}
		v.headers = f.access.headersFor(p.Request)
		resume(f.conn, e.Session, p.RequestID, v)
	}
	verdict, routed := f.routes.take(request)
	decide := f.judge()
	if routed || decide == nil {
		carryOut(verdict)
		return
	}
	ctx, cancel := context.WithCancel(f.ctx)
	f.requests.whenGivenUp(p.NetworkID, request.URL, cancel)
	f.jobs.start(func() {
		defer cancel()
		began := time.Now()
		verdict := decide(ctx, request)
		f.requests.noteHeld(p.NetworkID, time.Since(began))
		carryOut(verdict)
	})
}

func (f *TabFilter) authRequired(e cdp.Event, p *fetch.EventAuthRequired) {
	response := f.access.answer(p)
	if response == nil {
		response = f.withoutSignIn(p)
	}
	send(f.conn, e.Session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: p.RequestID, AuthChallengeResponse: response})
}

// withoutSignIn declines a challenge that nobody can answer, so that the page gets
// its 401. A navigation fails by itself.
func (f *TabFilter) withoutSignIn(p *fetch.EventAuthRequired) *fetch.AuthChallengeResponse {
	f.mu.Lock()
	unattended := f.unattended
	f.mu.Unlock()
	navigation := p.ResourceType == network.ResourceTypeDocument && f.requests.isTopFrame(p.FrameID)
	response := fetch.AuthChallengeResponseResponseDefault
	if unattended && !navigation {
		response = fetch.AuthChallengeResponseResponseCancelAuth
	}
	return &fetch.AuthChallengeResponse{Response: response}
}

// exemptURL keeps Chrome from pausing requests to a URL until restore is called.
func (f *TabFilter) exemptURL(url string) (restore func()) {
	change := func(n int) {
		f.mu.Lock()
		f.exempt.add(url, n)
		f.mu.Unlock()
		f.configure("")
		f.browserFilter.exemptURL(url, n)
	}
	change(1)
	return func() { change(-1) }
}
