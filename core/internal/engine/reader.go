package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

// mostUntoldReports bounds what the human's calls keep for an agent that is away.
const mostUntoldReports = 20

// reader is whoever a call's reply is for. An agent's call and the human's take
// the same way, and differ in who is told what: the human's calls must use up
// nothing that the agent has yet to hear.
type reader interface {
	// arrive is called when the call gets its turn on a tab, and leave when it gives that up.
	arrive(t *desk.OwnedTab) (leave func())
	// resolve finds the element that a target means to this reader.
	resolve(ctx context.Context, t *desk.OwnedTab, target string) (*page.Element, error)
	// mayRead says why the reader may not see a page, if they may not.
	mayRead(url string) error
	// beforeView is called before the whole page is read, which moves the diff's baseline.
	beforeView(ctx context.Context, t *desk.OwnedTab) ([]ax.Change, error)
	// changes returns what to tell of a diff, and whether it takes a view instead.
	changes(t *desk.OwnedTab, changes []ax.Change, newPage bool) (told []ax.Change, view bool)
	// reports takes the failed requests, console errors and downloads that a call is
	// about to tell, and returns those of earlier calls that the reader has not heard.
	reports(t *desk.OwnedTab, facts []reply.Fact) (unheard []reply.Fact)
	// menus are those that the reader has just seen.
	menus() *seenMenus
	// news returns, once, what has happened outside the reader's calls.
	news(withMail bool) []reply.Fact
	// loss returns, once, the error that the reader's browser is gone.
	loss() error
}

// seen is how far a tab's page has been reported. It belongs to the tab, as the
// diff's baseline does.
type seen struct {
	mu       sync.Mutex
	document int
	url      string
	untold   untold

	// reporting is held while a report is made, which may wait for a response.
	reporting sync.Mutex
	reported  monitor.Mark
}

// untold is what the human's calls found out about a tab, which its agent has
// yet to hear. The log has it under those calls, so it is told but not logged again.
type untold struct {
	changes []ax.Change
	reports []reply.Fact
	newPage bool
}

func (s *seen) page() (document int, url string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.document, s.url
}

func (s *seen) setPage(status page.Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.document = status.Document
	s.url = status.URL
}

// report tells of a tab's console and network from where the last report ended.
func report(ctx context.Context, t *desk.OwnedTab, action monitor.Mark) monitor.Report {
	s := seenOf(t)
	s.reporting.Lock()
	defer s.reporting.Unlock()
	report := t.Monitor.Report(ctx, s.reported, action)
	s.reported = report.Next
	return report
}

func seenOf(t *desk.OwnedTab) *seen { return desk.StateOf[seen](t) }

// plus is the untold changes followed by later ones.
func (u untold) plus(t *desk.OwnedTab, later []ax.Change) []ax.Change {
	if len(u.changes) == 0 {
		return later
	}
	return ax.Merge(slices.Concat(u.changes, later), t.Baseline().Tree)
}

type agentReader struct{ agent *Agent }

func (agentReader) arrive(*desk.OwnedTab) func() { return func() {} }

func (agentReader) resolve(ctx context.Context, t *desk.OwnedTab, target string) (*page.Element, error) {
	return t.Resolve(ctx, target)
}

func (r agentReader) mayRead(url string) error { return r.agent.MayOpen(url) }

func (agentReader) beforeView(context.Context, *desk.OwnedTab) ([]ax.Change, error) { return nil, nil }

func (agentReader) changes(t *desk.OwnedTab, changes []ax.Change, newPage bool) ([]ax.Change, bool) {
	s := seenOf(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.untold
	s.untold.changes = nil
	s.untold.newPage = false
	return earlier.plus(t, changes), newPage || earlier.newPage
}

func (agentReader) reports(t *desk.OwnedTab, _ []reply.Fact) []reply.Fact {
	s := seenOf(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	unheard := s.untold.reports
	s.untold.reports = nil
	return unheard
}

func (r agentReader) menus() *seenMenus { return &r.agent.menus }

func (r agentReader) news(withMail bool) []reply.Fact {
	var facts []reply.Fact
	for _, closed := range r.agent.TakeClosed() {
		if r.agent.run.Via != ViaWrap { // whose server has its own names for tabs
			facts = append(facts, closed)
		}
	}
	if withMail {
		facts = append(facts, reply.Texts(r.agent.engine.Steering.Gate.Mail(r.agent.Name))...)
	}
	return facts
}

func (r agentReader) loss() error { return r.agent.TakeLoss() }

type humanReader struct{}

// arrive keeps what the human is shown from counting as what the agent was told of
// a ref, and the agent from answering the human's dialog.
func (humanReader) arrive(t *desk.OwnedTab) func() {
	unmute := t.Refs.Mute()
	t.SetHumanCalls(true)
	return func() {
		t.SetHumanCalls(false)
		unmute()
	}
}

func (humanReader) resolve(ctx context.Context, t *desk.OwnedTab, target string) (*page.Element, error) {
	return t.Peek(ctx, target)
}

func (humanReader) mayRead(string) error { return nil }

// beforeView takes the diff that the view would swallow.
func (humanReader) beforeView(ctx context.Context, t *desk.OwnedTab) ([]ax.Change, error) {
	return t.Diff(ctx)
}

func (humanReader) changes(t *desk.OwnedTab, changes []ax.Change, newPage bool) ([]ax.Change, bool) {
	s := seenOf(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.untold.changes = s.untold.plus(t, changes)
	s.untold.newPage = s.untold.newPage || newPage
	return changes, newPage
}

func (humanReader) reports(t *desk.OwnedTab, facts []reply.Fact) []reply.Fact {
	s := seenOf(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.Concat(s.untold.reports, facts)
	s.untold.reports = all[max(len(all)-mostUntoldReports, 0):]
	return nil
}

func (humanReader) menus() *seenMenus { return new(seenMenus) }

func (humanReader) news(bool) []reply.Fact { return nil }

func (humanReader) loss() error { return nil }
