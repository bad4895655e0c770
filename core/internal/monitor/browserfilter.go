package monitor

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const (
	// rulingLife is how long a filter's verdict waits for its request to arrive.
	rulingLife = 10 * time.Second
	// closedTabLife is how long a closed tab's rules hold for what it left behind.
	closedTabLife = time.Minute
)

// BrowserFilter pauses requests for the whole browser, after their tab's own TabFilter.
// It catches what that misses: the first request of a tab opened with a modifier,
// which leaves before the tab is attached; what a page sends as its tab closes;
// fetchLater; and a held request that Chrome lets go with its session.
type BrowserFilter struct {
	conn *cdp.Conn
	// blocksStray rules on the requests of no known tab. It must not wait.
	blocksStray func(url string) bool

	mu       sync.Mutex
	patterns []Pattern
	// enabled is the latest command that told Chrome the patterns, if any has.
	enabled *cdp.Pending
	exempt  exemptions
	filters map[string]*TabFilter // by frame
	rulings map[requestKey]*ruling
	swept   time.Time
}

// requestKey tells a request at both pauses. Not every request has an id.
type requestKey struct{ id, frame, method, url string }

func keyOf(p *fetch.EventRequestPaused) requestKey {
	return requestKey{id: string(p.NetworkID), frame: string(p.FrameID), method: p.Request.Method, url: p.Request.URL}
}

// ruling is what filters have made of the requests with one key.
type ruling struct {
	waiting, passed int
	blocked         bool
	changed         time.Time
}

func (r *ruling) expired() bool { return r.waiting == 0 && time.Since(r.changed) > rulingLife }

// NewBrowserFilter makes a browser's filter, which pauses nothing yet.
func NewBrowserFilter(conn *cdp.Conn, blocksStray func(url string) bool) *BrowserFilter {
	return &BrowserFilter{
		conn:        conn,
		blocksStray: blocksStray,
		exempt:      exemptions{},
		filters:     map[string]*TabFilter{},
		rulings:     map[requestKey]*ruling{},
	}
}

// Cover sets the requests to pause. wait returns once that is in force.
func (b *BrowserFilter) Cover(patterns []Pattern) (wait func(context.Context) error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Equal(patterns, b.patterns) {
		b.patterns = patterns
		b.configure()
	}
	sent := b.enabled
	return func(ctx context.Context) error {
		if sent == nil {
			return nil
		}
		return sent.Wait(ctx, nil)
	}
}

// configure tells Chrome what to pause. The lock is held.
func (b *BrowserFilter) configure() {
	b.enabled = send(b.conn, "", fetch.Enable, fetch.EnableParams{Patterns: chromePatterns(b.patterns, b.exempt)})
}

func (b *BrowserFilter) exemptURL(url string, n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.exempt.add(url, n)
	if slices.ContainsFunc(b.patterns, Pattern.coversUploads) {
		b.configure()
	}
}

// assign says whose filter rules on a frame's requests.
func (b *BrowserFilter) assign(frame string, f *TabFilter) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if frame != "" {
		b.filters[frame] = f
	}
}

// forget makes the requests of a filter's frames nobody's.
func (b *BrowserFilter) forget(f *TabFilter) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.filters, func(_ string, other *TabFilter) bool { return other == f })
}

// expect notes that a filter has paused a request. Call ruled with the verdict
// before Chrome is told it.
func (b *BrowserFilter) expect(f *TabFilter, p *fetch.EventRequestPaused) (ruled func(Verdict)) {
	b.assign(string(p.FrameID), f)
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.patterns) == 0 {
		return func(Verdict) {}
	}
	if time.Since(b.swept) > rulingLife {
		b.swept = time.Now()
		maps.DeleteFunc(b.rulings, func(_ requestKey, r *ruling) bool { return r.expired() })
	}
	key := keyOf(p)
	r := b.rulings[key]
	if r == nil || r.expired() {
		r = &ruling{}
		b.rulings[key] = r
	}
	r.waiting++
	return func(v Verdict) {
		b.mu.Lock()
		defer b.mu.Unlock()
		r.waiting--
		r.changed = time.Now()
		if v.letsGo() {
			r.passed++
		} else {
			r.blocked = true
		}
	}
}

// earlier returns the verdict of the filter that has seen a request, if one has.
func (b *BrowserFilter) earlier(p *fetch.EventRequestPaused) (v Verdict, seen bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.rulings[keyOf(p)]
	switch {
	case r == nil || r.expired():
		return Verdict{}, false
	case r.passed > 0:
		r.passed--
		return Verdict{}, true
	case r.waiting > 0 || r.blocked:
		return Verdict{Block: "its tab closed"}, true
	}
	return Verdict{}, false
}

// Handle takes the Fetch events of the browser's own session. It never blocks.
func (b *BrowserFilter) Handle(e cdp.Event) {
	if e.Method != fetch.RequestPaused.Method {
		return
	}
	p, ok := wire.Decode(e, fetch.RequestPaused)
	if !ok {
		blockUnreadable(b.conn, e)
		return
	}
	verdict, seen := b.earlier(p)
	b.mu.Lock()
	filter := b.filters[string(p.FrameID)]
	b.mu.Unlock()
	switch {
	case seen:
	case filter != nil:
		filter.requestPaused(e, p)
		return
	case b.blocksStray(p.Request.URL):
		verdict = Verdict{Block: "not allowed"}
	}
	resume(b.conn, "", p.RequestID, verdict)
}

// blockUnreadable fails a paused request that cannot be judged, which would
// otherwise hang.
func blockUnreadable(conn *cdp.Conn, e cdp.Event) {
	var p struct {
		ID fetch.RequestID `json:"requestId"`
	}
	if e.Decode(&p) == nil {
		resume(conn, e.Session, p.ID, Verdict{Block: "unreadable"})
	}
}
