package monitor

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
)

//go:embed upload.js
var uploadScript string

const (
	// reassureEvery is how often the page hears that its upload is still being ruled on.
	reassureEvery = time.Second
	// exemptionLimit bounds the time from an upload's verdict to its start.
	exemptionLimit = 30 * time.Second
)

// announcement is upload.js's news of a request that it is about to send, or has
// done with.
type announcement struct {
	ID          int    `json:"id"`
	Ended       bool   `json:"ended"`
	Method      string `json:"method"`
	URL         string `json:"url"`
	ContentType string `json:"type"`
	Body        string `json:"body"`
	Partial     bool   `json:"partial"`
}

// upload names an announced request.
type upload struct {
	session string
	world   runtime.ExecutionContextID
	id      int
}

// uploads rules on large requests before they are sent, and keeps Chrome from
// pausing those that may go.
type uploads struct {
	binding string
	filter  *TabFilter
	enabled bool
	jobs    jobs

	mu     sync.Mutex
	giveUp map[upload]context.CancelFunc
}

func newUploads(binding string, filter *TabFilter, enabled bool) *uploads {
	return &uploads{binding: binding, filter: filter, enabled: enabled, giveUp: map[upload]context.CancelFunc{}}
}

func (u *uploads) attach(session string, worker bool) {
	if !u.enabled {
		return
	}
	conn := u.filter.conn
	source := strings.Replace(uploadScript, "__PITWALL_BINDING__", u.binding, 1)
	send(conn, session, runtime.AddBinding, runtime.AddBindingParams{Name: u.binding})
	if worker {
		send(conn, session, runtime.Evaluate, runtime.EvaluateParams{Expression: source, Silent: new(true)})
		return
	}
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: source, RunImmediately: new(true)}
	send(conn, session, page.AddScriptToEvaluateOnNewDocument, script)
}

func (u *uploads) close() { u.jobs.wait(context.Background()) }

func (u *uploads) announced(e cdp.Event, p *runtime.EventBindingCalled) {
	var a announcement
	if p.Name != u.binding || (cdp.Event{Params: []byte(p.Payload)}).Decode(&a) != nil {
		return
	}
	which := upload{session: e.Session, world: p.ExecutionContextID, id: a.ID}
	if a.Ended {
		u.end(which)
		return
	}
	request := Paused{
		Method:  a.Method,
		URL:     a.URL,
		Type:    "XHR",
		Headers: map[string]string{"content-type": a.ContentType},
		Body:    []byte(a.Body),
		Partial: a.Partial,
	}
	ctx, cancel := context.WithCancel(u.filter.ctx)
	u.mu.Lock()
	u.giveUp[which] = cancel
	u.mu.Unlock()
	u.jobs.start(func() {
		defer u.end(which)
		u.rule(ctx, which, request)
	})
}

func (u *uploads) end(which upload) {
	u.mu.Lock()
	defer u.mu.Unlock()
	cancel := u.giveUp[which]
	if cancel != nil {
		cancel()
		delete(u.giveUp, which)
	}
}

func (u *uploads) rule(ctx context.Context, which upload, request Paused) {
	f := u.filter
	if f.mocks(request) {
		u.tell(which, "go") // only a paused request can be given an answer
		return
	}
	verdict := u.verdictOn(ctx, which, request)
	if verdict.Block != "" {
		f.requests.noteBlocked(request, verdict.Block)
		u.tell(which, "block")
		return
	}
	since := locked(f.requests, func() int64 { return f.requests.now.step })
	restore := f.exemptURL(request.URL)
	defer restore()
	u.tell(which, "go")
	ctx, cancel := context.WithTimeout(ctx, exemptionLimit)
	defer cancel()
	f.requests.awaitUnderWay(ctx, since, request)
}

// verdictOn waits for a verdict, and gives the upload up if its document goes.
func (u *uploads) verdictOn(ctx context.Context, which upload, request Paused) Verdict {
	decide := u.filter.judge()
	if decide == nil {
		return Verdict{}
	}
	decided := make(chan Verdict, 1)
	u.jobs.start(func() { decided <- decide(ctx, request) })
	for {
		select {
		case verdict := <-decided:
			return verdict
		case <-time.After(reassureEvery):
		}
		told := u.tell(which, "wait")
		u.jobs.start(func() {
			if told.Wait(ctx, nil) != nil {
				u.end(which)
			}
		})
	}
}

func (u *uploads) tell(which upload, verdict string) *cdp.Pending {
	detail, _ := json.Marshal(map[string]any{"id": which.id, "verdict": verdict}) // these always encode
	return send(u.filter.conn, which.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("dispatchEvent(new CustomEvent(%q, {detail: %s}))", u.binding, detail),
		ContextID:  which.world,
		Silent:     new(true),
	})
}

// awaitUnderWay waits until an announced request is past the point at which Chrome
// would pause it, or ctx ends. That point comes after any CORS preflight.
func (l *requestLog) awaitUnderWay(ctx context.Context, since int64, announced Paused) {
	url := clip(announced.URL, maxURL)
	isIt := func(r *request) bool {
		return r.began > since && !r.claimed && r.Method == announced.Method && r.URL == url
	}
	var sent *request
	_ = l.await(ctx, func() bool {
		if sent == nil {
			i := slices.IndexFunc(l.all.items, isIt)
			if i < 0 {
				return false
			}
			sent = l.all.items[i]
			sent.claimed = true
		}
		return sent.onWire || sent.answered != 0 || !sent.Pending
	})
}
