package monitor

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
)

// Pattern chooses requests to stop before they leave the browser.
type Pattern struct {
	// URL must match the whole URL, with * for anything. Empty matches all.
	URL string `json:"urlPattern,omitempty"`
	// Type is one of Chrome's resource types, such as Document. Empty matches all.
	Type string `json:"resourceType,omitempty"`
}

// Paused is a request that has not left yet. Nothing in it is redacted.
type Paused struct {
	Method, URL, Type, Frame string
	// Headers have lower-case names.
	Headers map[string]string
	Body    []byte
}

// Verdict is what becomes of a paused request. The zero value lets it go.
type Verdict struct {
	// Block fails the request, and is the reason that replies give: "denied by a rule".
	Block string
	// Response answers it without the network.
	Response *Response
}

// Response is a made-up answer to a request.
type Response struct {
	Status  int
	Headers map[string]string
	Body    []byte
}

type fetchState struct {
	patterns func() []Pattern
	decide   func(context.Context, Paused) Verdict
	// screened is what patterns last returned.
	screened []Pattern
	routes   []*route
	// answer, if set, stands in for the network.
	answer func(context.Context, Paused) Verdict
	// unattended is true while the page's own requests are paused only so that
	// their challenges can be declined.
	unattended bool
	// enabled and uncached are what the sessions were last told.
	enabled, uncached bool
}

// SetScreen has decide rule on each request that matches one of the patterns,
// in frames and workers too and at every hop of a redirect. Call it before the
// first Attach, and Rescreen whenever the patterns change.
//
// patterns runs on the CDP reader and must not wait. decide has a goroutine of
// its own and may: its context ends when the page gives the request up or the
// tab closes. With routes in place it may be asked about other requests too.
func (t *Tab) SetScreen(patterns func() []Pattern, decide func(context.Context, Paused) Verdict) {
	t.mu.Lock()
	t.fetch.patterns, t.fetch.decide = patterns, decide
	t.mu.Unlock()
	t.interceptIn("")
}

// Unplug has answer rule on every request that no route takes, in place of the
// screen and the network. Call it before the first Attach.
func (t *Tab) Unplug(answer func(context.Context, Paused) Verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fetch.answer = answer
}

// Rescreen reads the screen's patterns again and waits until they are in force.
func (t *Tab) Rescreen(ctx context.Context) error {
	for _, p := range t.interceptIn("") {
		// A frame that has just gone refuses; it sends no more requests either.
		if err := p.Wait(ctx, nil); err != nil && !errors.As(err, new(*cdp.Error)) {
			return err
		}
	}
	return nil
}

// interceptIn tells a new session, or all if that is empty or the patterns have
// changed, which requests to pause.
func (t *Tab) interceptIn(fresh string) []*cdp.Pending {
	t.screening.Lock()
	defer t.screening.Unlock()
	t.mu.Lock()
	read := t.fetch.patterns
	t.mu.Unlock()
	var patterns []Pattern
	if read != nil {
		patterns = read()
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	f := &t.fetch
	all := fresh == "" || !slices.Equal(patterns, f.screened)
	f.screened = patterns
	routed := len(f.routes) > 0 || f.answer != nil
	if routed {
		patterns = []Pattern{{URL: "*"}}
	} else if f.unattended {
		patterns = append(slices.Clone(patterns), Pattern{Type: "Fetch"}, Pattern{Type: "XHR"}, Pattern{Type: "EventSource"})
	}
	var sent []*cdp.Pending
	for session, worker := range t.sessions {
		if !all && session != fresh {
			continue
		}
		// What is in the cache would never be paused.
		if routed || f.uncached {
			t.conn.Send(session, "Network.setCacheDisabled", map[string]bool{"cacheDisabled": routed})
		}
		if len(patterns) > 0 {
			p := t.conn.Send(session, "Fetch.enable", map[string]any{"patterns": patterns, "handleAuthRequests": true})
			if !worker {
				sent = append(sent, p)
			}
		} else if f.enabled {
			t.conn.Send(session, "Fetch.disable", nil)
		}
	}
	f.enabled, f.uncached = len(patterns) > 0, routed
	return sent
}

type pausedEvent struct {
	ID        string      `json:"requestId"`
	NetworkID string      `json:"networkId"`
	Frame     string      `json:"frameId"`
	Type      string      `json:"resourceType"`
	Request   wireRequest `json:"request"`
}

func (t *Tab) requestPaused(session string, p *pausedEvent) {
	paused := Paused{
		Method: p.Request.Method, URL: p.Request.URL, Type: p.Type, Frame: p.Frame,
		Headers: withHeaders(nil, p.Request.Headers), Body: p.Request.body(),
	}
	decide := t.fetch.answer
	if decide == nil && len(t.fetch.screened) > 0 {
		decide = t.fetch.decide
	}
	if verdict, ok := t.routed(paused); ok || decide == nil {
		t.resume(session, p, verdict)
		return
	}
	ctx, cancel := context.WithCancel(t.ctx)
	if r := t.network.live[p.NetworkID]; r != nil && r.URL == paused.URL {
		r.release = cancel
	}
	t.jobs.Go(func() {
		defer cancel()
		verdict := decide(ctx, paused)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.resume(session, p, verdict)
	})
}

func (t *Tab) resume(session string, p *pausedEvent, v Verdict) {
	params := map[string]any{"requestId": p.ID}
	if v.Block == "" && v.Response == nil {
		t.conn.Send(session, "Fetch.continueRequest", params)
		return
	}
	t.noteVerdict(p.NetworkID, v)
	if v.Block != "" {
		params["errorReason"] = "BlockedByClient"
		t.conn.Send(session, "Fetch.failRequest", params)
		return
	}
	headers := []map[string]string{}
	for name, values := range v.Response.Headers {
		// Chrome joins repeated headers with newlines, and refuses them so joined.
		for value := range strings.SplitSeq(values, "\n") {
			headers = append(headers, map[string]string{"name": name, "value": value})
		}
	}
	status := cmp.Or(v.Response.Status, http.StatusOK)
	params["responseCode"], params["responsePhrase"] = status, cmp.Or(http.StatusText(status), "Unknown")
	params["responseHeaders"], params["body"] = headers, v.Response.Body
	t.conn.Send(session, "Fetch.fulfillRequest", params)
}

// noteVerdict keeps a verdict for the request's end. The pause comes from the
// browser and the request from the renderer, so either can be first.
func (t *Tab) noteVerdict(id string, v Verdict) {
	if len(t.network.verdicts) >= maxLive {
		clear(t.network.verdicts)
	}
	t.network.verdicts[id] = v.Block
}

// SetUnattended says whether nobody can answer Chrome's sign-in prompt, which
// holds its request and blocks all input to the tab. Chrome tells of a challenge
// only for a request that it has paused, and to pause one copies its whole body.
func (t *Tab) SetUnattended(on bool) {
	t.mu.Lock()
	changed := t.fetch.unattended != on
	t.fetch.unattended = on
	t.mu.Unlock()
	if changed {
		t.interceptIn("")
	}
}

// authRequired declines a challenge, so that the page gets its 401. A
// navigation fails by itself.
func (t *Tab) authRequired(session string, p *pausedEvent) {
	response := "Default"
	if t.fetch.unattended && (p.Type != "Document" || p.Frame != t.network.topFrame) {
		response = "CancelAuth"
	}
	t.conn.Send(session, "Fetch.continueWithAuth", map[string]any{"requestId": p.ID, "authChallengeResponse": map[string]string{"response": response}})
}
