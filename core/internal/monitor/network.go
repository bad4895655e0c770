package monitor

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	maxLive      = 10000
	maxURL       = 8 << 10
	maxHeader    = 4 << 10
	maxEarly     = 256
	keptDocument = 32
	// stall is how long a fetch's body may stand still before it counts as unread.
	stall     = time.Second
	needsAuth = "needs HTTP authentication"
	// cancelled is the failure of a request that the page gave up: no fault.
	cancelled = "cancelled"
)

// request is one hop of a request: a redirect begins another.
type request struct {
	recordings.Request
	chromeID, session, frame, loader string
	// When each phase was reached, or zero.
	began, answered, ended, failed int64
	// clock is Chrome's monotonic time at the start, in seconds.
	clock float64
	// endless marks what need not finish: sockets, streams, media, beacons.
	endless          bool
	mocked           bool
	hasPost, sawWire bool
	// heard is when the response last made progress.
	heard              time.Time
	logged, queued     bool
	copying, unfetched bool
	release            context.CancelFunc
	previous           *request
	excerpt            string
	content            content
}

func requestSeq(r *request) int64 { return r.began }

// busy is true while a request is worth waiting for. Chrome never finishes a
// fetch whose body the page does not read.
func (r *request) busy() bool {
	unread := r.Type == "Fetch" && r.answered != 0 && (r.arrived() || time.Since(r.heard) > stall)
	return r.Pending && !r.endless && !unread
}

// arrived is true once the whole of a response of known length is there.
func (r *request) arrived() bool {
	return r.ResponseHeaders["content-encoding"] == "" && r.ResponseHeaders["content-length"] == strconv.FormatInt(r.Size, 10)
}

// primary is true for what an application asks for, as against its assets.
func (r *request) primary() bool {
	return r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR"
}

// incidental is true for what the browser asks for on its own account.
func (r *request) incidental() bool {
	address, _, _ := strings.Cut(r.URL, "?")
	return r.Type == "Preflight" || !r.primary() && strings.Contains(address[strings.LastIndexByte(address, '/')+1:], "favicon")
}

type networkState struct {
	live       map[string]*request
	all        ring[*request]
	documents  ring[*request]
	failures   errorStore[*request]
	lastActive time.Time
	// early holds headers from the wire that overtook their request.
	early map[string]map[string]string
	// earlyResponses likewise.
	earlyResponses map[string]*networkEvent
	// verdicts has why a request was blocked, or "" if it was mocked.
	verdicts map[string]string
	// origin is the top document's.
	origin   string
	topFrame string
	held     heldContent
	assets   map[string]recordings.BlobID
}

func newNetworkState() networkState {
	return networkState{
		live:           map[string]*request{},
		early:          map[string]map[string]string{},
		earlyResponses: map[string]*networkEvent{},
		verdicts:       map[string]string{},
		assets:         map[string]recordings.BlobID{},
	}
}

type wireRequest struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	HasPost bool              `json:"hasPostData"`
	Entries []struct {
		Bytes []byte `json:"bytes"`
	} `json:"postDataEntries"`
}

func (w wireRequest) body() []byte {
	var body []byte
	for _, e := range w.Entries {
		body = append(body, e.Bytes...)
	}
	return body
}

type wireResponse struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	MIME    string            `json:"mimeType"`
}

// networkEvent has the fields that we read of any event about a request.
type networkEvent struct {
	ID        string            `json:"requestId"`
	Loader    string            `json:"loaderId"`
	Frame     string            `json:"frameId"`
	Type      string            `json:"type"`
	Clock     float64           `json:"timestamp"`
	Request   wireRequest       `json:"request"`
	Redirect  *wireResponse     `json:"redirectResponse"`
	Response  wireResponse      `json:"response"`
	Headers   map[string]string `json:"headers"`
	Status    int               `json:"statusCode"`
	Length    int64             `json:"dataLength"`
	Error     string            `json:"errorText"`
	Cancelled bool              `json:"canceled"`
	Blocked   string            `json:"blockedReason"`
	CORS      struct {
		Error string `json:"corsError"`
	} `json:"corsErrorStatus"`
}

// withHeaders adds headers under lower-case names.
func withHeaders(into, from map[string]string) map[string]string {
	if into == nil {
		into = make(map[string]string, len(from))
	}
	for name, value := range from {
		if !strings.HasPrefix(name, ":") {
			into[strings.ToLower(name)] = clip(value, maxHeader)
		}
	}
	return into
}

func (t *Tab) requestSent(session string, p *networkEvent) {
	previous := t.network.live[p.ID]
	if previous != nil {
		if p.Redirect == nil {
			previous.session = session // announced again by the frame or worker that it loads
			return
		}
		t.answer(previous, *p.Redirect)
		previous.unfetched, previous.previous = true, nil
		t.finish(previous, p.Clock)
	}
	if scheme, _, _ := strings.Cut(p.Request.URL, ":"); scheme == "data" || scheme == "blob" || scheme == "chrome-extension" {
		return
	}
	r := &request{
		chromeID: p.ID, session: session, frame: p.Frame, loader: p.Loader, clock: p.Clock,
		hasPost: p.Request.HasPost, previous: previous,
	}
	r.Method, r.URL, r.Type = p.Request.Method, p.Request.URL, cmp.Or(p.Type, "Other")
	r.RequestHeaders = withHeaders(nil, p.Request.Headers)
	if early, ok := t.network.early[p.ID]; ok {
		delete(t.network.early, p.ID)
		r.RequestHeaders, r.sawWire = withHeaders(r.RequestHeaders, early), true
	}
	switch r.Type {
	case "EventSource", "Media", "Ping", "Prefetch", "Preflight", "CSPViolationReport":
		r.endless = true
	case "Script", "Other":
		// A worker's own script ends in a session that may never be ours.
		r.endless = p.Loader == ""
	case "Document":
		t.network.documents.add(r, keptDocument)
		t.network.topFrame = cmp.Or(t.network.topFrame, p.Frame)
	}
	if body := p.Request.body(); len(body) > 0 && len(body) <= maxPostData {
		r.content.post = body
		t.network.held.charge(r, len(body))
	}
	t.begin(r)
	if early := t.network.earlyResponses[p.ID]; early != nil {
		delete(t.network.earlyResponses, p.ID)
		t.wireResponse(session, early)
	}
}

func (t *Tab) begin(r *request) {
	r.ID = "r" + strconv.FormatInt(t.hub.lastID.Add(1), 10)
	r.URL = clip(r.URL, maxURL)
	r.Started, r.Pending, r.began = time.Now(), true, t.tick()
	t.now.requests++
	if !r.endless {
		t.network.lastActive = r.Started
	}
	if len(t.network.live) < maxLive {
		t.network.live[r.chromeID] = r
	}
	t.network.all.add(r, keptEntries)
	t.admit(r)
}

// wireRequest adds the headers that the network stack added, such as Cookie.
func (t *Tab) wireRequest(_ string, p *networkEvent) {
	if r := t.network.live[p.ID]; r != nil && !r.sawWire {
		r.RequestHeaders, r.sawWire = withHeaders(r.RequestHeaders, p.Headers), true
		return
	}
	if len(t.network.early) >= maxEarly {
		clear(t.network.early)
	}
	t.network.early[p.ID] = p.Headers
}

var promptingScheme = regexp.MustCompile(`(?im)^(basic|digest|ntlm|negotiate)\b`)

// wireResponse adds the headers that the page is not shown, such as Set-Cookie.
func (t *Tab) wireResponse(_ string, p *networkEvent) {
	r := t.network.live[p.ID]
	if r == nil {
		if len(t.network.earlyResponses) >= maxEarly {
			clear(t.network.earlyResponses)
		}
		t.network.earlyResponses[p.ID] = p
		return
	}
	if hop := r.previous; hop != nil && hop.Status == p.Status && r.answered == 0 {
		r = hop
	}
	r.ResponseHeaders = withHeaders(r.ResponseHeaders, p.Headers)
}

func (t *Tab) responseReceived(session string, p *networkEvent) {
	r := t.network.live[p.ID]
	if r == nil {
		return
	}
	r.session = session
	if r.Type != "Preflight" {
		r.Type = cmp.Or(p.Type, r.Type)
	}
	if r.Type == "Document" && r.frame == t.network.topFrame {
		t.network.origin = originOf(r.URL)
	}
	t.answer(r, p.Response)
	if r.primary() || r.endless {
		t.logRequest(r)
	}
}

func (t *Tab) answer(r *request, response wireResponse) {
	r.Status, r.MIME, r.answered = response.Status, response.MIME, t.tick()
	r.heard = time.Now()
	// A block is for the next hop of a redirect, whose pause has overtaken this answer.
	if block, ruled := t.network.verdicts[r.chromeID]; ruled && block == "" {
		r.mocked = true
		delete(t.network.verdicts, r.chromeID)
	}
	r.ResponseHeaders = withHeaders(r.ResponseHeaders, response.Headers)
	if r.Status == 401 && promptingScheme.MatchString(r.ResponseHeaders["www-authenticate"]) {
		r.Failure = needsAuth
	}
	r.endless = r.endless || r.MIME == "text/event-stream"
	if !r.endless {
		t.network.lastActive = time.Now()
	}
	if r.Status >= 400 {
		t.fail(r)
	}
}

func (t *Tab) fail(r *request) {
	if r.failed != 0 || r.incidental() {
		return
	}
	r.failed = t.tick()
	t.now.failures++
	t.network.failures.add(r)
	t.admitFailure(r)
}

func (t *Tab) dataReceived(_ string, p *networkEvent) {
	if r := t.network.live[p.ID]; r != nil {
		r.Size += p.Length
		r.heard = time.Now()
		if r.arrived() {
			t.touch()
		}
	}
}

func (t *Tab) loadingFinished(session string, p *networkEvent) {
	if r := t.network.live[p.ID]; r != nil {
		r.session = session
		t.finish(r, p.Clock)
	}
}

func (t *Tab) loadingFailed(_ string, p *networkEvent) {
	r := t.network.live[p.ID]
	if r == nil {
		return
	}
	r.unfetched = true
	blockedFor := t.network.verdicts[p.ID]
	delete(t.network.verdicts, p.ID)
	switch {
	case blockedFor != "":
		r.Failure = blockedFor
	case p.CORS.Error != "":
		r.Failure = "CORS " + p.CORS.Error
	case p.Blocked != "":
		r.Failure = "blocked (" + p.Blocked + ")"
	case r.Status >= 400 || r.Status != 0 && p.Cancelled:
		// Downloads, 204s and empty error pages end so; the status tells the story.
	case p.Cancelled:
		r.Failure = cancelled
	default:
		r.Failure = cmp.Or(p.Error, "failed")
	}
	if r.Failure != "" && r.Failure != cancelled {
		t.fail(r)
	}
	t.finish(r, p.Clock)
}

func (t *Tab) finish(r *request, clock float64) {
	delete(t.network.live, r.chromeID)
	r.Pending, r.ended = false, t.tick()
	r.Duration = time.Since(r.Started)
	if r.clock > 0 && clock > r.clock {
		r.Duration = time.Duration((clock - r.clock) * float64(time.Second))
	}
	if !r.endless {
		t.network.lastActive = time.Now()
	}
	if r.release != nil {
		r.release()
	}
	if !t.copyBodies(r) {
		t.logRequest(r)
	}
}

// abandon ends the requests that nobody will report on any more.
func (t *Tab) abandon(gone func(*request) bool) {
	for _, r := range t.network.live {
		if gone(r) {
			if r.Status == 0 {
				r.Failure = cancelled
			}
			r.unfetched = true
			t.finish(r, 0)
		}
	}
}

type frameEvent struct {
	ID     string `json:"frameId"`
	Reason string `json:"reason"`
	Frame  struct {
		ID     string `json:"id"`
		Parent string `json:"parentId"`
		Loader string `json:"loaderId"`
		URL    string `json:"url"`
	} `json:"frame"`
}

func (t *Tab) frameNavigated(_ string, p *frameEvent) {
	f := p.Frame
	top := f.Parent == ""
	if top {
		t.network.topFrame = f.ID
		if strings.HasPrefix(f.URL, "http") {
			t.network.origin = originOf(f.URL)
		}
		t.console.errorsBefore = t.now.errors
	}
	t.abandon(func(r *request) bool {
		if r.Type == "Document" && r.frame == f.ID && r.answered == 0 {
			return false // the navigation after this one
		}
		return (top || r.frame == f.ID) && r.loader != f.Loader
	})
}

func (t *Tab) frameDetached(_ string, p *frameEvent) {
	if p.Reason != "swap" {
		t.abandon(func(r *request) bool { return r.frame == p.ID })
	}
}
