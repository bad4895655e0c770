package engine

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// maxHeldRequests keeps a page from burying the human in cards.
const maxHeldRequests = 100

// fenced makes a browser that is launched here unable to find hosts outside the
// allowlist. That covers what Chrome never pauses: WebSockets and speculative
// prefetches. A proxy finds hosts itself, and must be found.
func fenced(options cdp.Options, allowed []string) cdp.Options {
	routes := func(setting string) bool {
		name, value, _ := strings.Cut(strings.ToLower(setting), "=")
		return value != "" && slices.Contains([]string{
			"http_proxy", "https_proxy", "all_proxy", "--proxy-server", "--proxy-pac-url", "--host-resolver-rules",
		}, name)
	}
	if rules := origins.ResolverRules(allowed); rules != "" && !slices.ContainsFunc(slices.Concat(options.Args, options.Env, os.Environ()), routes) {
		options.Args = append(slices.Clone(options.Args), "--host-resolver-rules="+rules)
	}
	return options
}

// guard turns the backstop on while any request could be stopped.
func (s *steering) guard(ctx context.Context, b *page.Browser) error {
	return b.Guard(ctx, slices.Contains(s.gate.Screened(), "*"))
}

// backstop rules on requests that may not have passed their tab's screen.
func (s *steering) backstop(opened *page.Tab, method, url string) bool {
	if opened == nil {
		return s.gate.Forbids(url) != ""
	}
	s.mu.Lock()
	st := s.stages[opened]
	screened := st == nil || st.screened
	s.mu.Unlock()
	if screened {
		return s.gate.Forbids(url) != ""
	}
	why := s.objection(s.engine.ctx, st.tab, monitor.Paused{Method: method, URL: url})
	if owner := st.tab.Owner(); why != "" && owner != nil {
		s.gate.Tell(owner.Name, "The request for "+st.tab.ID+"'s page was blocked: "+why+".")
	}
	return why != ""
}

// screen has a tab's requests pass the gate.
func (s *steering) screen(t *Tab) {
	patterns := func() (patterns []monitor.Pattern) {
		for _, url := range s.gate.Screened() {
			patterns = append(patterns, monitor.Pattern{URL: url})
		}
		return patterns
	}
	t.Monitor.SetScreen(patterns, func(ctx context.Context, r monitor.Paused) monitor.Verdict {
		s.mu.Lock()
		if st := s.stages[t.Tab]; st != nil {
			st.screened = true
		}
		s.mu.Unlock()
		return monitor.Verdict{Block: s.objection(ctx, t, r)}
	})
}

// rescreen returns once changed rules are in force in every tab.
func (s *steering) rescreen(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	var errs []error
	if b := s.engine.Browser(); b != nil {
		errs = append(errs, s.guard(ctx, b))
	}
	for _, t := range s.tabs() {
		errs = append(errs, t.Monitor.Rescreen(ctx))
	}
	return errors.Join(errs...)
}

// objection says why a request may not go, asking the human if a rule says to.
func (s *steering) objection(ctx context.Context, t *Tab, r monitor.Paused) string {
	if why := s.gate.Forbids(r.URL); why != "" {
		return why
	}
	action := gate.Action{Method: r.Method, URL: r.URL}
	owner := t.Owner()
	if owner != nil {
		action.Agent = owner.Name
	}
	switch effect, rule := s.gate.Judge(action); {
	case effect == gate.Deny:
		return "denied by the rule " + rule
	case effect == gate.Allow, s.gate.TakenOver():
		return ""
	case owner == nil:
		return "no agent has the tab, so nobody is asked"
	default:
		return s.holdRequest(ctx, t, action, rule)
	}
}

func (s *steering) holdRequest(ctx context.Context, t *Tab, action gate.Action, rule string) string {
	redactor := s.engine.Log.Redactor()
	what := action.Method + " " + ax.Plain(ax.Clip(redactor.URL(action.URL), 300))
	switch waiting := len(s.waitingFor(recordings.HoldRequest, action.Agent)); {
	case waiting >= maxHeldRequests:
		return "too many requests wait for the human"
	case waiting == 0:
		s.gate.Tell(action.Agent, "The request "+what+" waits for the human's approval.")
	}
	answer, err := s.gate.Wait(ctx, gate.Ticket{
		Hold:  recordings.Hold{Kind: recordings.HoldRequest, What: what, Reason: rule, URL: redactor.URL(t.Status().URL)},
		Agent: action.Agent, Tab: t.ID, Call: t.lastCall.Load(), Action: action,
	})
	switch {
	case err != nil:
		return "given up while it waited for the human"
	case !answer.Verdict.Permits():
		return "denied by the human" + strings.TrimSuffix(because(answer.Text), ".")
	}
	return ""
}
