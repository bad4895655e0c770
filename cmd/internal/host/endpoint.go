package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
)

// endpoints are the CDP addresses that have been asked for. Until then there is none.
type endpoints struct {
	mu      sync.Mutex
	all     []*endpoint
	used    time.Time
	clients sync.WaitGroup
}

// endpoint is one address. Its token is good for nothing else.
type endpoint struct {
	token string
	// ctx ends when the address does, and its clients with it.
	ctx    context.Context
	cancel context.CancelFunc
	// wrapped is the one agent of a wrapped server. Otherwise each client is an agent with these options.
	wrapped *core.Endpoint
	agent   core.AgentOptions
}

// add returns an address that is there already if it serves as well.
func (es *endpoints) add(ctx context.Context, e *endpoint) *endpoint {
	es.mu.Lock()
	defer es.mu.Unlock()
	if e.wrapped == nil {
		es.used = time.Now()
	}
	for _, other := range es.all {
		if e.wrapped == nil && other.wrapped == nil && reflect.DeepEqual(e.agent, other.agent) {
			return other
		}
	}
	e.ctx, e.cancel = context.WithCancel(ctx)
	es.all = append(es.all, e)
	return e
}

func (es *endpoints) remove(which func(*endpoint) bool) {
	es.mu.Lock()
	defer es.mu.Unlock()
	es.all = slices.DeleteFunc(es.all, func(e *endpoint) bool {
		if which(e) {
			e.cancel()
		}
		return e.ctx.Err() != nil
	})
}

// find returns the endpoint at a path, or nil. The lock is held.
func (es *endpoints) find(path string) *endpoint {
	token := []byte(strings.TrimPrefix(path, link.EndpointPath))
	for _, e := range es.all {
		if subtle.ConstantTimeCompare(token, []byte(e.token)) == 1 {
			return e
		}
	}
	return nil
}

func (es *endpoints) has(path string) bool {
	es.mu.Lock()
	defer es.mu.Unlock()
	return es.find(path) != nil
}

// enter counts a client of the endpoint at a path, which is nil if that has just gone.
func (es *endpoints) enter(path string) (e *endpoint, leave func()) {
	es.mu.Lock()
	defer es.mu.Unlock()
	e = es.find(path)
	if e == nil {
		return nil, nil
	}
	es.clients.Add(1)
	return e, func() {
		es.mu.Lock()
		defer es.mu.Unlock()
		if e.wrapped == nil {
			es.used = time.Now()
		}
		es.clients.Done()
	}
}

// awaited is true while a printed address may still get a client.
func (es *endpoints) awaited(idle time.Duration) bool {
	es.mu.Lock()
	defer es.mu.Unlock()
	return time.Since(es.used) < idle && slices.ContainsFunc(es.all, isBare)
}

func isBare(e *endpoint) bool { return e.wrapped == nil }

// stop returns once every client has gone.
func (es *endpoints) stop() {
	es.remove(func(*endpoint) bool { return true })
	es.clients.Wait()
}

func (h *Host) addressOf(e *endpoint) string {
	return "ws" + strings.TrimPrefix(h.URL, "http") + link.EndpointPath + e.token
}

func (h *Host) admitEndpoint(hello link.Hello) (access link.Access, err error) {
	if err := h.Workbench.CheckEndpoint(); err != nil {
		return access, err
	}
	e := h.endpoints.add(h.serving, &endpoint{token: rand.Text(), agent: hello.Agent.ForEndpoint(false)})
	access.Welcome.Endpoint = h.addressOf(e)
	status := h.Workbench.Status()
	asks := status.Ask != "none" || cmp.Or(hello.Agent.Ask, "none") != "none"
	if asks || len(status.Rules) > 0 {
		access.Welcome.Notes = []string{"a bare CDP client gets no approval cards: what needs approval is refused, and its scripts run unjudged"}
	}
	return access, nil
}

// admitWrapper takes the wrapper's own token, which its server keeps from one workbench to the next.
func (h *Host) admitWrapper(hello link.Hello) (access link.Access, err error) {
	if err := h.Workbench.CheckEndpoint(); err != nil {
		return access, err
	}
	agent, leave, err := h.join(relayPrefix+hello.ID, hello.Agent.ForEndpoint(true))
	if err != nil {
		return access, err
	}
	e := h.endpoints.add(h.serving, &endpoint{token: hello.Token, wrapped: agent.Endpoint()})
	access.Wrapped = e.wrapped
	access.Leave = func() {
		h.endpoints.remove(func(other *endpoint) bool { return other == e })
		leave()
	}
	return access, nil
}

func (h *Host) serveCDP(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		http.Error(w, "This is a CDP address. Connect to it with ws://.", http.StatusUpgradeRequired)
		return
	}
	e, done := h.endpoints.enter(r.URL.Path)
	if e == nil {
		http.NotFound(w, r)
		return
	}
	defer done()
	served := e.wrapped
	if served == nil {
		agent, leave, err := h.join("endpoint:"+rand.Text(), e.agent)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		defer leave()
		served = agent.Endpoint()
	}
	served.ServeHTTP(w, r.WithContext(e.ctx))
}
