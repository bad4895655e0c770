package replay

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Archive answers a page's requests from a recording. It is safe for
// concurrent use.
type Archive struct {
	blobs    recordings.Feed
	redactor *recordings.Redactor

	mu      sync.Mutex
	entries map[string][]*archived
	step    int
	// lacked has the requests that it could not answer, and notes those of them that nobody has been told of.
	lacked map[string]bool
	notes  []string
	// stuck is true once the running step has been refused something that it cannot do without.
	stuck bool
}

type archived struct {
	*recordings.Request
	step int
	used bool
}

// NewArchive indexes the requests of steps. The redactor makes a live URL look
// like a recorded one.
func NewArchive(steps []recordings.Step, blobs recordings.Feed, redactor *recordings.Redactor) *Archive {
	a := &Archive{blobs: blobs, redactor: redactor, entries: map[string][]*archived{}, lacked: map[string]bool{}}
	for _, s := range steps {
		for _, r := range s.Requests {
			if r.Status != 0 || r.Failure != "" || isSharedWorker(r) {
				key := shape(r.Method, r.URL)
				a.entries[key] = append(a.entries[key], &archived{Request: r, step: s.N})
			}
		}
	}
	return a
}

// shape is a request without the values of its parameters, which may be times
// or random numbers.
func shape(method, address string) string {
	address, _, _ = strings.Cut(address, "#")
	path, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query)
	return method + " " + path + "?" + strings.Join(slices.Sorted(maps.Keys(values)), "&")
}

// at says which step is running, so that a URL gets the answer that it had then.
func (a *Archive) at(step int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.step = step
	a.stuck = false
}

// refuse blocks a request, and notes why if the page is likely to miss it.
func (a *Archive) refuse(p monitor.Paused, why string) monitor.Verdict {
	a.mu.Lock()
	defer a.mu.Unlock()
	address, _, _ := strings.Cut(a.redactor.URL(p.URL), "?")
	what := p.Method + " " + address
	if !a.lacked[what] && needed(p.Type) {
		a.lacked[what] = true
		a.notes = append(a.notes, "offline: "+what+": "+why)
	}
	a.stuck = a.stuck || p.Type == "Document" || p.Type == "Script"
	return monitor.Verdict{Block: why}
}

func needsOwnBody(resourceType string) bool {
	return resourceType == "Document" || resourceType == "Fetch" || resourceType == "XHR"
}

func needed(resourceType string) bool {
	return slices.Contains([]string{"Document", "Script", "Stylesheet", "Fetch", "XHR"}, resourceType)
}

// lacksAnswer is true when no wait will help the running step. The archive may be nil.
func (a *Archive) lacksAnswer() bool {
	if a == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.stuck
}

// takeNotes returns what has been lacked since it was last asked. The archive may be nil.
func (a *Archive) takeNotes() []string {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	notes := a.notes
	a.notes = nil
	return notes
}

// Lacks names what the steps fetched that a recording cannot answer with.
func Lacks(steps []recordings.Step) []string {
	stored := map[string]bool{}
	for _, s := range steps {
		for _, r := range s.Requests {
			key := shape(r.Method, r.URL)
			stored[key] = stored[key] || r.ResponseBody != ""
		}
	}
	var lacks []string
	for _, s := range steps {
		for _, r := range s.Requests {
			address, _, _ := strings.Cut(r.URL, "?")
			what := ""
			switch {
			case r.Type == "WebSocket" || r.Type == "EventSource":
				what = "the messages of " + address
			case isSharedWorker(r):
				what = "what the shared worker " + address + " does"
			case needed(r.Type) && hasBody(r) && !stored[shape(r.Method, r.URL)]:
				what = fmt.Sprintf("the body of %s %s (%d kB)", r.Method, address, r.Size/1000)
			}
			if what != "" && !slices.Contains(lacks, what) {
				lacks = append(lacks, what)
			}
		}
	}
	return lacks
}

// isSharedWorker is true of a script whose answer went to a process that no tab hears from.
func isSharedWorker(r *recordings.Request) bool {
	return (r.Type == "Script" || r.Type == "Other") && r.Status == 0 && !r.Failed()
}

func hasBody(r *recordings.Request) bool {
	return r.Size > sizeOfHeaders && r.Method != http.MethodHead && r.Status == http.StatusOK
}

// choose returns the running step's next answer, or else the latest before it,
// or else the first after it; and the body that goes with it.
func (a *Archive) choose(method, address string) (*recordings.Request, recordings.BlobID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	all := a.entries[shape(method, address)]
	exact := slices.DeleteFunc(slices.Clone(all), func(e *archived) bool { return e.URL != address })
	if len(exact) > 0 {
		all = exact
	}
	if len(all) == 0 {
		return nil, ""
	}
	at := 0
	for i, e := range all {
		if e.step > a.step {
			break
		}
		at = i
		if e.step == a.step && !e.used {
			break
		}
	}
	chosen := all[at]
	chosen.used = true
	body := chosen.ResponseBody
	// A response that came from the cache has the body of an earlier one.
	cacheable := chosen.Status == http.StatusNotModified || (method == http.MethodGet && chosen.Status == http.StatusOK)
	for i := at; i >= 0 && body == "" && cacheable; i-- {
		if all[i].Status == http.StatusOK {
			body = all[i].ResponseBody
		}
	}
	// A script's first copy is lost if the page is left at once.
	for i := at; i < len(all) && body == "" && cacheable && !needsOwnBody(chosen.Type); i++ {
		body = all[i].ResponseBody
	}
	return chosen.Request, body
}

// Answer never lets a request reach the network.
func (a *Archive) Answer(ctx context.Context, p monitor.Paused) monitor.Verdict {
	r, blob := a.choose(p.Method, a.redactor.URL(p.URL))
	if r == nil && p.Method == http.MethodOptions && p.Headers["access-control-request-method"] != "" {
		return monitor.Verdict{Response: allowPreflight(p)}
	}
	if r == nil {
		return a.refuse(p, "not in the recording")
	}
	if isSharedWorker(r) {
		// It starts and stays silent. What a real one asked for could not be kept from the network.
		return monitor.Verdict{Response: &monitor.Response{Status: http.StatusOK, Headers: map[string]string{"content-type": "text/javascript"}}}
	}
	if r.Status == 0 {
		return monitor.Verdict{Block: r.Failure}
	}
	response := &monitor.Response{Status: r.Status, Headers: map[string]string{}}
	if r.Status == http.StatusNotModified {
		response.Status = http.StatusOK
	}
	if r.MIME != "" {
		response.Headers["content-type"] = r.MIME
	}
	for name, value := range r.ResponseHeaders {
		name = strings.ToLower(name)
		switch name {
		case "content-encoding", "content-length", "transfer-encoding", "set-cookie", "etag", "last-modified":
		default:
			response.Headers[name] = value
		}
	}
	// The same URL may have had another answer at another step.
	response.Headers["cache-control"] = "no-store"
	if blob != "" {
		var err error
		response.Body, err = a.blobs.Blob(ctx, blob)
		if err != nil {
			return a.refuse(p, "its body is missing from the recording")
		}
	} else if hasBody(r) {
		return a.refuse(p, "its body was not recorded")
	}
	return monitor.Verdict{Response: response}
}

// allowPreflight grants what is asked, since a recording seldom has the preflight itself.
func allowPreflight(p monitor.Paused) *monitor.Response {
	return &monitor.Response{Status: http.StatusNoContent, Headers: map[string]string{
		"access-control-allow-origin":      p.Headers["origin"],
		"access-control-allow-credentials": "true",
		"access-control-allow-methods":     p.Headers["access-control-request-method"],
		"access-control-allow-headers":     p.Headers["access-control-request-headers"],
	}}
}

// sizeOfHeaders is the most that a response without a body is taken to measure.
const sizeOfHeaders = 1024
