package steer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// maxHeldRequests keeps a page from burying the human in cards.
	maxHeldRequests = 100
	maxShownBody    = 4 << 10
)

// Requests takes what pages send through the gate.
type Requests struct {
	*surroundings
	windows *windows
	running *running
}

func patternsOf(wanted []gate.Pattern) (patterns []monitor.Pattern) {
	for _, pattern := range wanted {
		patterns = append(patterns, monitor.Pattern(pattern))
	}
	return patterns
}

// Guard has the browser itself pause all that any agent's tab could stop, which
// covers the requests that outlive their tab.
func (rs *Requests) Guard(b *page.Browser) (wait func(context.Context) error) {
	strictest := gate.AskNone
	for _, seat := range rs.desk.Seats() {
		strictest = max(strictest, seat.Options.Ask)
	}
	return b.Guard(patternsOf(rs.gate.Restricted(strictest)))
}

// Filter has a tab's requests pass the gate, under its present owner's mode. It does
// not wait.
func (rs *Requests) Filter(t *desk.OwnedTab) {
	own := gate.AskNone
	if owner := t.Owner(); owner != nil {
		own = owner.Options.Ask
	}
	rs.Guard(t.Browser())
	patterns := func() []monitor.Pattern { return patternsOf(rs.gate.Filtered(own)) }
	t.Monitor.SetFilter(patterns, func(ctx context.Context, r monitor.Paused) monitor.Verdict {
		why := rs.objection(ctx, t, r)
		if why != "" && r.Missed {
			rs.tellOfMissed(t, r, why)
		}
		return monitor.Verdict{Block: why}
	})
}

// tellOfMissed tells an agent of a blocked request that no reply would show.
func (rs *Requests) tellOfMissed(t *desk.OwnedTab, r monitor.Paused, why string) {
	if owner := t.Owner(); owner != nil {
		blocked := reply.RequestBlocked{Request: rs.describe(r), IsPage: r.Type == "Document", Tab: t.ID, Why: why}
		rs.gate.Tell(owner.Name, blocked.Words())
	}
}

// Refilter returns once changed rules, or a changed mode, are in force in every tab.
func (rs *Requests) Refilter(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	var errs []error
	if b := rs.desk.Browser.Current(); b != nil {
		errs = append(errs, rs.Guard(b)(ctx))
	}
	for _, t := range rs.windows.tabs() {
		errs = append(errs, t.Monitor.Refilter(ctx))
	}
	return errors.Join(errs...)
}

// IsActing reports whether an action is under way in a tab.
func (s *Steering) IsActing(t *desk.OwnedTab) bool {
	_, acting := s.running.actionIn(t)
	return acting
}

// actionOf is a request of a tab as the gate sees it.
func (rs *Requests) actionOf(t *desk.OwnedTab, r monitor.Paused) gate.Action {
	action := gate.Action{Method: r.Method, URL: r.URL}
	action.Request = gate.Request{
		Body:     string(r.Body),
		Unread:   r.Partial || r.Headers["content-encoding"] != "",
		Override: r.Headers["x-http-method-override"],
	}
	owner := t.Owner()
	if owner == nil {
		return action
	}
	action.Agent = owner.Name
	underWay, acting := rs.running.actionIn(t)
	if underWay.Human || rs.gate.TakenOver() {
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
func (rs *Requests) objection(ctx context.Context, t *desk.OwnedTab, r monitor.Paused) string {
	if forbidden := rs.gate.Forbids(r.URL); forbidden != "" {
		return forbidden
	}
	action := rs.actionOf(t, r)
	effect, reason := rs.gate.Judge(action)
	switch {
	case effect == gate.Deny:
		return "denied by the rule " + reason
	case effect == gate.Allow, rs.gate.TakenOver():
		return ""
	case action.Agent == "":
		return "no agent has the tab, so nobody is asked"
	case ctx.Err() != nil:
		return "its tab is going, so nobody is asked"
	}
	if owner := t.Owner(); owner != nil && owner.Options.Bare {
		return "it needs approval (" + reason + "), which a bare CDP client cannot wait for"
	}
	return rs.hold(ctx, t, action, rs.card(t, r, reason))
}

// describe redacts the URL before it is cut, since half a secret would not be recognised.
func (rs *Requests) describe(r monitor.Paused) string {
	return ax.Plain(ax.Clip(r.Method, 20)) + " " + reply.URL(rs.log.Redactor().URL(r.URL))
}

// card is what the human is shown of a request.
func (rs *Requests) card(t *desk.OwnedTab, r monitor.Paused, reason string) recordings.Hold {
	body := rs.log.Redactor().Body(r.Headers["content-type"], r.Body)
	shown := body[:min(len(body), maxShownBody)]
	return recordings.Hold{
		Kind:    recordings.HoldRequest,
		What:    rs.describe(r),
		Reason:  reason,
		URL:     t.Status().URL,
		Body:    strings.ToValidUTF8(string(shown), "\uFFFD"),
		BodyCut: r.Partial || len(shown) < len(body),
	}
}

func (rs *Requests) hold(ctx context.Context, t *desk.OwnedTab, action gate.Action, card recordings.Hold) string {
	waiting := rs.waitingFor(recordings.HoldRequest, action.Agent)
	if len(waiting) >= maxHeldRequests {
		return "too many requests wait for the human"
	}
	// The agent is told of one request for each call, so that a page cannot fill its reply.
	call := t.LastCall()
	if !slices.ContainsFunc(waiting, func(other gate.Ticket) bool { return other.Call == call }) {
		rs.gate.Tell(action.Agent, reply.RequestHeld(card.What).Words())
	}
	answer, err := rs.gate.Wait(ctx, gate.Ticket{Hold: card, Agent: action.Agent, Tab: t.ID, Call: call, Action: action})
	switch {
	case err != nil:
		return "given up while it waited for the human"
	case !answer.Verdict.Permits():
		return "denied by the human" + strings.TrimSuffix(reply.Because(answer.Text), ".")
	}
	return ""
}
