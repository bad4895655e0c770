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

const (
	// maxHeldRequests keeps a page from burying the human in cards.
	maxHeldRequests = 100
	maxShownBody    = 4 << 10
)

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

func patternsOf(wanted []gate.Pattern) (patterns []monitor.Pattern) {
	for _, p := range wanted {
		patterns = append(patterns, monitor.Pattern(p))
	}
	return patterns
}

// guard has the browser's own filter cover all that any agent's tab could stop.
func (s *steering) guard(b *page.Browser) (wait func(context.Context) error) {
	strictest := gate.AskNone
	for _, a := range s.engine.Agents() {
		strictest = max(strictest, a.ask)
	}
	return b.Guard(patternsOf(s.gate.Restricted(strictest)))
}

func (s *steering) forbids(url string) bool { return s.gate.Forbids(url) != "" }

// screen has a tab's requests pass the gate, under its present owner's mode. It does
// not wait.
func (s *steering) screen(t *Tab) {
	own := gate.AskNone
	owner := t.Owner()
	if owner != nil {
		own = owner.ask
	}
	s.guard(t.Browser())
	patterns := func() []monitor.Pattern { return patternsOf(s.gate.Filtered(own)) }
	t.Monitor.SetFilter(patterns, func(ctx context.Context, r monitor.Paused) monitor.Verdict {
		why := s.objection(ctx, t, r)
		if why != "" && r.Missed {
			s.tellOfMissed(t, r, why)
		}
		return monitor.Verdict{Block: why}
	})
}

// tellOfMissed tells an agent of a blocked request that no reply would show.
func (s *steering) tellOfMissed(t *Tab, r monitor.Paused, why string) {
	owner := t.Owner()
	switch {
	case owner == nil:
	case r.Type == "Document":
		s.gate.Tell(owner.Name, "The request for "+t.ID+"'s page was blocked: "+why+".")
	default:
		s.gate.Tell(owner.Name, "The request "+s.describeRequest(r.Method, r.URL)+" of "+t.ID+" was blocked: "+why+".")
	}
}

// rescreen returns once changed rules, or a changed mode, are in force in every tab.
func (s *steering) rescreen(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	var errs []error
	b := s.engine.Browser()
	if b != nil {
		errs = append(errs, s.guard(b)(ctx))
	}
	for _, t := range s.tabs() {
		errs = append(errs, t.Monitor.Refilter(ctx))
	}
	return errors.Join(errs...)
}

// Acting returns the call whose action is under way in the tab, or zero.
func (t *Tab) Acting() int64 {
	_, acting := t.ActionUnderWay()
	if !acting {
		return 0
	}
	return t.lastCall.Load()
}

// requestAction is a request of a tab as the gate sees it.
func (s *steering) requestAction(t *Tab, r monitor.Paused) gate.Action {
	action := gate.Action{Method: r.Method, URL: r.URL}
	action.Request = gate.Request{Body: string(r.Body), Unread: r.Partial || r.Headers["content-encoding"] != ""}
	owner := t.Owner()
	if owner == nil {
		return action
	}
	action.Agent = owner.Name
	underWay, acting := t.ActionUnderWay()
	if underWay.Human || s.gate.TakenOver() {
		return action
	}
	action.Request.Page = r.Type == "Document"
	if acting {
		action.Request.During = &underWay.Action
		action.Request.Approved = underWay.Approved
	}
	return action
}

// objection says why a request may not go, asking the human if need be.
func (s *steering) objection(ctx context.Context, t *Tab, r monitor.Paused) string {
	forbidden := s.gate.Forbids(r.URL)
	if forbidden != "" {
		return forbidden
	}
	action := s.requestAction(t, r)
	effect, reason := s.gate.Judge(action)
	switch {
	case effect == gate.Deny:
		return "denied by the rule " + reason
	case effect == gate.Allow, s.gate.TakenOver():
		return ""
	case action.Agent == "":
		return "no agent has the tab, so nobody is asked"
	case ctx.Err() != nil:
		return "its tab is going, so nobody is asked"
	}
	return s.holdRequest(ctx, t, action, s.requestCard(t, r, reason))
}

func (s *steering) describeRequest(method, url string) string {
	return ax.Plain(ax.Clip(method, 20)) + " " + ax.Plain(ax.Clip(s.engine.Log.Redactor().URL(url), 300))
}

// requestCard is what the human is shown of a request.
func (s *steering) requestCard(t *Tab, r monitor.Paused, reason string) recordings.Hold {
	redactor := s.engine.Log.Redactor()
	// It is redacted before it is cut, since half a secret would not be recognised.
	body := redactor.Body(r.Headers["content-type"], r.Body)
	shown := body[:min(len(body), maxShownBody)]
	return recordings.Hold{
		Kind:    recordings.HoldRequest,
		What:    s.describeRequest(r.Method, r.URL),
		Reason:  reason,
		URL:     redactor.URL(t.Status().URL),
		Body:    strings.ToValidUTF8(string(shown), "\uFFFD"),
		BodyCut: r.Partial || len(shown) < len(body),
	}
}

func (s *steering) holdRequest(ctx context.Context, t *Tab, action gate.Action, card recordings.Hold) string {
	waiting := len(s.waitingFor(recordings.HoldRequest, action.Agent))
	if waiting >= maxHeldRequests {
		return "too many requests wait for the human"
	}
	if waiting == 0 {
		s.gate.Tell(action.Agent, "The request "+card.What+" waits for the human's approval.")
	}
	answer, err := s.gate.Wait(ctx, gate.Ticket{Hold: card, Agent: action.Agent, Tab: t.ID, Call: t.lastCall.Load(), Action: action})
	switch {
	case err != nil:
		return "given up while it waited for the human"
	case !answer.Verdict.Permits():
		return "denied by the human" + strings.TrimSuffix(because(answer.Text), ".")
	}
	return ""
}
