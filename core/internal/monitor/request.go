package monitor

import (
	"context"
	"maps"
	"strconv"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	maxURL    = 8 << 10
	maxHeader = 4 << 10
	// stall is how long a fetch's body may stand still before it counts as unread.
	stall     = time.Second
	needsAuth = "needs HTTP authentication"
	// cancelled is the failure of a request that the page gave up: no fault.
	cancelled = "cancelled"
)

// request is one hop of a request: a redirect begins another. Its log's lock
// guards it.
type request struct {
	recordings.Request
	chromeID network.RequestID
	session  string
	frame    proto.FrameID
	loader   proto.LoaderID
	// previous is the hop before.
	previous *request

	// The log's step at which each phase was reached, or zero.
	began, answered, ended, failed int64
	// clock is Chrome's time at the start.
	clock proto.MonotonicTime
	// heard is when the response last made progress.
	heard time.Time
	// chunks counts the parts of the response that have come.
	chunks int
	// isAPI marks a request of GraphQL or JSON-RPC, whose answer can fail with a good status.
	isAPI bool

	// endless marks what need not finish: sockets, streams, media, beacons.
	endless bool
	mocked  bool
	hasPost bool
	// onWire is true once the network stack has told the headers that it sent.
	onWire bool
	// logged is true if the event log gets it, and queued while it is on its way there.
	logged, queued bool
	// copying is true while its bodies are being stored.
	copying bool
	// bodiless is true if Chrome has no response body for it.
	bodiless bool
	// claimed is true once an announced upload has been matched with it.
	claimed bool
	// giveUp ends the wait for its verdict.
	giveUp  context.CancelFunc
	content content
}

func beganAt(r *request) int64  { return r.began }
func failedAt(r *request) int64 { return r.failed }

// busy is true while a request is worth waiting for. Chrome never finishes a
// fetch whose body the page does not read.
func (r *request) busy() bool {
	unread := r.Type == "Fetch" && r.answered != 0 && (r.arrived() || time.Since(r.heard) > stall)
	return r.Pending && !r.endless && !unread
}

// awaited is true while a reply should call the request pending. An answered fetch is
// only if its body keeps coming, since the page may never read it.
func (r *request) awaited() bool {
	if r.Type != "Fetch" || r.answered == 0 {
		return r.busy()
	}
	flowingFor := r.heard.Sub(r.Started) - r.Duration
	return r.busy() && r.chunks > 2 && flowingFor > stall/4
}

// arrived is true once the whole of a response of known length is there.
func (r *request) arrived() bool {
	return r.ResponseHeaders["content-encoding"] == "" && r.ResponseHeaders["content-length"] == strconv.FormatInt(r.Size, 10)
}

// primary is true for what an application asks for, as against its assets.
func (r *request) primary() bool {
	return r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR"
}

func (r *request) snapshot() recordings.Request {
	s := r.Request
	s.RequestHeaders = maps.Clone(s.RequestHeaders)
	s.ResponseHeaders = maps.Clone(s.ResponseHeaders)
	return s
}

// withHeaders adds headers under lower-case names.
func withHeaders(into map[string]string, from network.Headers) map[string]string {
	if into == nil {
		into = make(map[string]string, len(from))
	}
	for name, value := range from {
		text, _ := value.(string)
		if !strings.HasPrefix(name, ":") {
			into[strings.ToLower(name)] = clip(text, maxHeader)
		}
	}
	return into
}
