package host

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/scriptapi"
	"github.com/pitwall-dev/pitwall/core"
)

// warningInterval keeps a client that retries from filling the timeline.
const warningInterval = 10 * time.Second

// refusal is the answer to a request that may not be served.
type refusal struct {
	status int
	code   string
	why    string
}

// authorize keeps out web pages, which send Origin or, after DNS rebinding, their
// own Host, and other users, who lack the token.
func (h *Host) authorize(next http.Handler) http.Handler {
	var warnings throttle
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refused := h.check(r)
		if refused == nil {
			next.ServeHTTP(w, r)
			return
		}
		if refused.status == http.StatusUnauthorized {
			w.Header().Set("WWW-Authenticate", `Bearer realm="pitwall"`)
		}
		// Clients ask for /health without the token to learn whether the port is Pitwall's.
		if r.URL.Path != "/health" && warnings.allow() {
			h.notify("warning", fmt.Sprintf("Refused an HTTP request (%d). %s", refused.status, refused.why))
		}
		scriptapi.Refuse(w, refused.status, refused.code, "%s", refused.why)
	})
}

// check returns nil for a request that may be served.
func (h *Host) check(r *http.Request) *refusal {
	switch {
	case len(r.Header["Origin"]) > 0:
		return forbidden("The request has an Origin header, and web pages may not call Pitwall.")
	case !isLoopback(r.Host):
		return forbidden("The Host header must be 127.0.0.1 or localhost.")
	case strings.HasPrefix(r.URL.Path, link.EndpointPath):
		if !h.endpoints.has(r.URL.Path) {
			return &refusal{
				status: http.StatusUnauthorized,
				code:   "unauthorized",
				why:    "This workbench has no such CDP address. `pitwall endpoint` prints one.",
			}
		}
	case !hasToken(r, h.Token):
		return &refusal{
			status: http.StatusUnauthorized,
			code:   "unauthorized",
			why:    "The token is missing or wrong. Send Authorization: Bearer TOKEN; `pitwall status` names the file that holds it.",
		}
	}
	return nil
}

func forbidden(why string) *refusal {
	return &refusal{status: http.StatusForbidden, code: core.CodeForbidden, why: why}
}

func isLoopback(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	return slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, name)
}

func hasToken(r *http.Request, want string) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return false
	}
	return subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(want)) == 1
}

// throttle allows one thing in each warningInterval.
type throttle struct {
	mu   sync.Mutex
	last time.Time
}

func (t *throttle) allow() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.last) < warningInterval {
		return false
	}
	t.last = time.Now()
	return true
}
