package monitor

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// This file turns Chrome's events into the history of requests. All of it runs
// with the log locked.

func (l *requestLog) requestSent(session string, p *network.EventRequestWillBeSent) {
	previous := l.live[p.RequestID]
	if previous != nil && p.RedirectResponse == nil {
		previous.session = session // announced again by the frame or worker that it loads
		return
	}
	if previous != nil {
		l.answer(previous, p.RedirectResponse)
		previous.bodiless = true
		previous.previous = nil
		l.finish(previous, p.Timestamp)
	}
	if isLocal(p.Request.URL) {
		return
	}
	r := newRequest(session, p)
	r.previous = previous
	if previous != nil {
		r.Cause = previous.Cause
	} else {
		r.Cause = l.causeOfRequest(p)
	}
	if p.Type == network.ResourceTypeDocument {
		l.documents.add(r, keptDocuments)
	}
	l.noteParty(r, p.Initiator)
	body, _ := bodyOf(p.Request)
	if r.Type == "Fetch" || r.Type == "XHR" {
		r.Operation, r.isAPI = operationOf(r.URL, body)
	}
	if len(body) > 0 && len(body) <= maxPostData {
		r.content.post = body
		l.held.charge(r, len(body))
	}
	l.begin(r)
	l.wireHeaders.addEarly(r)
}

// isLocal is true for URLs that never reach the network.
func isLocal(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	return scheme == "data" || scheme == "blob" || scheme == "chrome" || scheme == "chrome-extension"
}

func newRequest(session string, p *network.EventRequestWillBeSent) *request {
	r := &request{
		chromeID: p.RequestID,
		session:  session,
		frame:    p.FrameID,
		loader:   p.LoaderID,
		clock:    p.Timestamp,
		hasPost:  p.Request.HasPostData,
	}
	r.Method = p.Request.Method
	r.URL = p.Request.URL
	r.Type = string(cmp.Or(p.Type, network.ResourceTypeOther))
	r.RequestHeaders = withHeaders(nil, p.Request.Headers)
	switch r.Type {
	case "EventSource", "Media", "Ping", "Prefetch", "Preflight", "CSPViolationReport":
		r.endless = true
	case "Script", "Other":
		// A worker's own script ends in a session that may never be ours.
		r.endless = p.LoaderID == ""
	}
	return r
}

func (l *requestLog) responseReceived(session string, p *network.EventResponseReceived) {
	r := l.live[p.RequestID]
	if r == nil {
		return
	}
	r.session = session
	if r.Type != "Preflight" {
		r.Type = cmp.Or(string(p.Type), r.Type)
	}
	if r.Type == "Document" && r.frame == l.topFrame {
		l.app.origin = originOf(r.URL)
	}
	l.answer(r, p.Response)
	if r.primary() || r.endless {
		l.record(r)
	}
}

var promptingScheme = regexp.MustCompile(`(?im)^(basic|digest|ntlm|negotiate)\b`)

func (l *requestLog) answer(r *request, response *network.Response) {
	r.Status = int(response.Status)
	r.MIME = response.MimeType
	r.ResponseHeaders = withHeaders(r.ResponseHeaders, response.Headers)
	r.answered = l.step()
	r.heard = time.Now()
	r.Duration = r.heard.Sub(r.Started)
	// A block is for the next hop of a redirect, whose pause has overtaken this answer.
	block, ruled := l.verdicts[r.chromeID]
	if ruled && block == "" {
		r.mocked = true
		delete(l.verdicts, r.chromeID)
	}
	if r.Status == http.StatusUnauthorized && promptingScheme.MatchString(r.ResponseHeaders["www-authenticate"]) {
		r.Failure = needsAuth
	}
	r.endless = r.endless || r.MIME == "text/event-stream"
	l.noteActivity(r)
	if r.Status >= http.StatusBadRequest {
		l.fail(r)
	}
}

func (l *requestLog) dataReceived(_ string, p *network.EventDataReceived) {
	r := l.live[p.RequestID]
	if r == nil {
		return
	}
	r.Size += p.DataLength
	r.chunks++
	r.heard = time.Now()
	if r.arrived() {
		l.changes.notify()
	}
}

func (l *requestLog) loadingFinished(session string, p *network.EventLoadingFinished) {
	r := l.live[p.RequestID]
	if r != nil {
		r.session = session
		l.finish(r, p.Timestamp)
	}
}

func (l *requestLog) loadingFailed(_ string, p *network.EventLoadingFailed) {
	r := l.live[p.RequestID]
	if r == nil {
		return
	}
	r.bodiless = true
	r.Failure = cmp.Or(l.verdicts[p.RequestID], failureOf(p, r.Status), r.Failure)
	delete(l.verdicts, p.RequestID)
	if r.Failure != "" && r.Failure != cancelled {
		l.fail(r)
	}
	l.finish(r, p.Timestamp)
}

func failureOf(p *network.EventLoadingFailed, status int) string {
	switch {
	case p.CorsErrorStatus != nil:
		return "CORS " + string(p.CorsErrorStatus.CorsError)
	case p.BlockedReason != "":
		return "blocked (" + string(p.BlockedReason) + ")"
	case status >= http.StatusBadRequest || status != 0 && p.Canceled:
		return "" // downloads, 204s and empty error pages end so; the status tells the story
	case p.Canceled:
		return cancelled
	}
	return cmp.Or(p.ErrorText, "failed")
}

// frameNavigated ends the requests of a document that is gone, which Chrome does
// not always do.
func (l *requestLog) frameNavigated(f *proto.Frame) {
	top := f.ParentID == ""
	if top {
		l.topFrame = f.ID
		l.loader = f.LoaderID
	}
	if top && strings.HasPrefix(f.URL, "http") {
		l.app.origin = originOf(f.URL)
	}
	l.noteLoad(f)
	l.abandon(func(r *request) bool {
		if r.Type == "Document" && r.frame == f.ID && r.answered == 0 {
			return false // the navigation after this one
		}
		return (top || r.frame == f.ID) && r.loader != f.LoaderID
	})
}

func (l *requestLog) frameLoaded(_ string, p *page.EventFrameStoppedLoading) {
	loaded, known := l.loads[p.FrameID]
	if known {
		loaded.done = true
		l.loads[p.FrameID] = loaded
	}
}

func (l *requestLog) frameDetached(_ string, p *page.EventFrameDetached) {
	if p.Reason == page.FrameDetachedReasonSwap {
		return // it lives on in another process
	}
	delete(l.loads, p.FrameID)
	l.abandon(func(r *request) bool { return r.frame == p.FrameID })
}
