package monitor

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pitwall-dev/pitwall/cdp"
)

// largeBody is the size from which a request's body is not read.
const largeBody = 1 << 20

// Paused is a request that has not left yet. Nothing in it is redacted.
type Paused struct {
	Method, URL, Type, Frame string
	// Headers have lower-case names.
	Headers map[string]string
	Body    []byte
	// Partial is true if Body is not the whole: it is too large, or holds a file.
	Partial bool
	// Missed is true if the request got past its tab, which was not attached yet or
	// is gone. The tab's history may never show it.
	Missed bool
}

func pausedOf(e *fetch.EventRequestPaused, abridged bool) Paused {
	body, whole := bodyOf(e.Request)
	return Paused{
		Method:  e.Request.Method,
		URL:     e.Request.URL,
		Type:    string(e.ResourceType),
		Frame:   string(e.FrameID),
		Headers: withHeaders(nil, e.Request.Headers),
		Body:    body,
		Partial: !whole || abridged,
	}
}

// bodyOf returns what Chrome tells of a request's body, up to largeBody.
func bodyOf(r *network.Request) (body []byte, whole bool) {
	whole = !r.HasPostData || len(r.PostDataEntries) > 0
	for _, entry := range r.PostDataEntries {
		room := largeBody - len(body)
		if entry.Bytes == nil || len(entry.Bytes) > room {
			whole = false // an entry without bytes stands for a file or a stream
		}
		body = append(body, entry.Bytes[:min(room, len(entry.Bytes))]...)
	}
	return body, whole
}

// Verdict is what becomes of a paused request. The zero value lets it go.
type Verdict struct {
	// Block fails the request, and is the reason that replies give: "denied by a rule".
	Block string
	// Response answers it without the network.
	Response *Response

	// headers, if set, replace those of a request that goes.
	headers []*fetch.HeaderEntry
}

func (v Verdict) letsGo() bool { return v.Block == "" && v.Response == nil }

// Response is a made-up answer to a request.
type Response struct {
	Status  int
	Headers map[string]string
	Body    []byte
}

// resume tells Chrome the verdict on a request that it has paused.
func resume(conn *cdp.Conn, session string, id fetch.RequestID, v Verdict) {
	switch {
	case v.Block != "":
		send(conn, session, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonBlockedByClient})
	case v.Response != nil:
		send(conn, session, fetch.FulfillRequest, v.Response.fulfilment(id))
	default:
		send(conn, session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id, Headers: v.headers})
	}
}

func (r *Response) fulfilment(id fetch.RequestID) fetch.FulfillRequestParams {
	status := cmp.Or(r.Status, http.StatusOK)
	params := fetch.FulfillRequestParams{
		RequestID:      id,
		ResponseCode:   int64(status),
		ResponsePhrase: cmp.Or(http.StatusText(status), "Unknown"),
		Body:           r.Body,
	}
	for name, values := range r.Headers {
		// Chrome joins repeated headers with newlines, and refuses them so joined.
		for value := range strings.SplitSeq(values, "\n") {
			params.ResponseHeaders = append(params.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return params
}
