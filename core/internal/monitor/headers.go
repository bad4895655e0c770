package monitor

import "github.com/chromedp/cdproto/network"

// wireHeaders adds to requests the headers that only the network stack sees. Those can
// overtake their request. Its methods run with the request log locked.
type wireHeaders struct {
	// live and changes are the request log's.
	live    map[network.RequestID]*request
	changes *signal

	earlyRequests  map[network.RequestID]network.Headers
	earlyResponses map[network.RequestID]*network.EventResponseReceivedExtraInfo
}

func newWireHeaders(live map[network.RequestID]*request, changes *signal) *wireHeaders {
	return &wireHeaders{
		live:           live,
		changes:        changes,
		earlyRequests:  map[network.RequestID]network.Headers{},
		earlyResponses: map[network.RequestID]*network.EventResponseReceivedExtraInfo{},
	}
}

// addEarly gives a new request the headers that came before it.
func (w *wireHeaders) addEarly(r *request) {
	headers, sent := w.earlyRequests[r.chromeID]
	if sent {
		delete(w.earlyRequests, r.chromeID)
		r.RequestHeaders = withHeaders(r.RequestHeaders, headers)
		r.onWire = true
	}
	response := w.earlyResponses[r.chromeID]
	if response != nil {
		delete(w.earlyResponses, r.chromeID)
		w.addToResponse(r.session, response)
	}
}

// addToRequest adds the headers that the network stack added, such as Cookie.
func (w *wireHeaders) addToRequest(_ string, p *network.EventRequestWillBeSentExtraInfo) {
	r := w.live[p.RequestID]
	if r == nil || r.onWire {
		keepBounded(w.earlyRequests, p.RequestID, p.Headers, maxEarly)
		return
	}
	r.RequestHeaders = withHeaders(r.RequestHeaders, p.Headers)
	r.onWire = true
	if r.claimed {
		w.changes.notify()
	}
}

// addToResponse adds the headers that the page is not shown, such as Set-Cookie.
func (w *wireHeaders) addToResponse(_ string, p *network.EventResponseReceivedExtraInfo) {
	r := w.live[p.RequestID]
	if r == nil {
		keepBounded(w.earlyResponses, p.RequestID, p, maxEarly)
		return
	}
	if r.previous != nil && r.previous.Status == int(p.StatusCode) && r.answered == 0 {
		r = r.previous
	}
	r.ResponseHeaders = withHeaders(r.ResponseHeaders, p.Headers)
}
