package host

import (
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
)

// maxPooled is far more HTTP agents and script sessions than one browser can
// serve; it stops a script that forgets to close them.
const maxPooled = 256

// pool holds the agents that have no connection to end with: HTTP agents and
// script sessions. Each ends when it has been idle.
type pool struct {
	host *Host
	idle time.Duration

	mu      sync.Mutex
	agents  map[string]*pooled
	stopped bool
	leaving sync.WaitGroup
}

type pooled struct {
	agent *core.Agent
	opts  core.AgentOptions
	leave func()
	busy  int
	used  time.Time
	timer *time.Timer
}

func newPool(h *Host, idle time.Duration) *pool {
	return &pool{host: h, idle: idle, agents: map[string]*pooled{}}
}

// take returns an agent, which cannot go idle before release. A missing one is
// made from create, or is nil without it.
func (p *pool) take(id string, create *core.AgentOptions) (_ *pooled, release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.agents[id]
	switch {
	case p.stopped:
		return nil, nil, errClosing
	case a != nil:
	case create == nil:
		return nil, nil, nil
	case len(p.agents) >= maxPooled:
		return nil, nil, &core.Error{Code: core.CodeTooLarge, Text: fmt.Sprintf("too_large: %d sessions are open, which is the limit. Close some first.", maxPooled)}
	default:
		a = &pooled{opts: *create}
		a.agent, a.leave, err = p.host.join(id, *create)
		if err != nil {
			return nil, nil, err
		}
		a.timer = time.AfterFunc(p.idle, func() {
			p.remove(id, func(now *pooled) bool { return now == a && a.busy == 0 && time.Since(a.used) >= p.idle })
		})
		p.agents[id] = a
	}
	a.busy++
	return a, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		a.busy--
		a.used = time.Now()
		if !p.stopped && p.agents[id] == a {
			a.timer.Reset(p.idle)
		}
	}, nil
}

// remove ends an agent if it exists and when agrees.
func (p *pool) remove(id string, when func(*pooled) bool) bool {
	p.mu.Lock()
	a := p.agents[id]
	if p.stopped || a == nil || !when(a) {
		p.mu.Unlock()
		return false
	}
	delete(p.agents, id)
	a.timer.Stop()
	p.leaving.Add(1)
	p.mu.Unlock()
	defer p.leaving.Done()
	a.leave()
	return true
}

// stop leaves the remaining agents for the workbench to end.
func (p *pool) stop() {
	p.mu.Lock()
	p.stopped = true
	for _, a := range p.agents {
		a.timer.Stop()
	}
	p.mu.Unlock()
	p.leaving.Wait()
}

// sessions is the pool as the Script API sees it.
type sessions struct{ pool *pool }

func (s sessions) Use(id string, create *core.AgentOptions) (link.Caller, func(), error) {
	a, release, err := s.pool.take(sessionPrefix+id, create)
	if a == nil {
		return nil, nil, err
	}
	return a.agent, release, nil
}

func (s sessions) End(id string) bool {
	return s.pool.remove(sessionPrefix+id, func(*pooled) bool { return true })
}

// agentName makes a client's own name fit for a screen and a rule.
func agentName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	runes := []rune(strings.Join(words, "-"))
	if len(runes) == 0 {
		return "agent"
	}
	return string(runes[:min(len(runes), 40)])
}
