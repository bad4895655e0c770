package renderer

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Sessions are the ids of a tab's CDP sessions: its own, and those of its
// workers and of its frames in other processes.
type Sessions struct {
	mu       sync.Mutex
	main     string
	children []string
}

// Main is the tab's own session, or "" if it has none yet.
func (s *Sessions) Main() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.main
}

// SetMain notes the tab's own session.
func (s *Sessions) SetMain(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.main = id
}

// Children lists the other sessions.
func (s *Sessions) Children() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.children)
}

// AddChild notes a frame's or worker's session.
func (s *Sessions) AddChild(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.children = append(s.children, id)
}

func (s *Sessions) removeChild(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.children = slices.DeleteFunc(s.children, func(child string) bool { return child == id })
}

// SessionEnded forgets all that lived in a session.
func (p *Page) SessionEnded(id string) {
	p.Sessions.removeChild(id)
	p.Watchdog.forget(id)
	p.Frames.DropDocuments(id)
}

// Session is one of a page's CDP sessions.
type Session struct {
	ID   string
	page *Page
}

// Session returns the session of the main frame.
func (p *Page) Session() Session { return p.SessionByID(p.Sessions.Main()) }

// SessionByID returns any of the page's sessions.
func (p *Page) SessionByID(id string) Session { return Session{ID: id, page: p} }

// Send queues a command and does not wait.
func Send[P, R any](s Session, command proto.Command[P, R], params P) wire.Reply[R] {
	return wire.Send(wire.Session{Conn: s.page.Chrome.Conn, ID: s.ID}, command, params)
}

// Call sends a command and waits for its result, as Session.Wait does.
func Call[P, R any](ctx context.Context, s Session, command proto.Command[P, R], params P) (R, error) {
	reply := Send(s, command, params)
	if err := s.Wait(ctx, reply.Pending); err != nil {
		var none R
		return none, err
	}
	return reply.Result(ctx)
}

// Do is Call for a command whose result is not needed.
func Do[P, R any](ctx context.Context, s Session, command proto.Command[P, R], params P) error {
	return s.Wait(ctx, Send(s, command, params).Pending)
}

// Wait waits for a command that a renderer must answer. It gives up with a
// coded error when a dialog opens or the page crashes, closes or hangs.
func (s Session) Wait(ctx context.Context, command *cdp.Pending) error {
	return s.wait(ctx, command, false)
}

// wait is Wait. Chrome holds commands back behind a navigation. With
// yieldToNavigation, one that the action's own input started ends the wait,
// since the action waits for that navigation anyway.
func (s Session) wait(ctx context.Context, command *cdp.Pending, yieldToNavigation bool) error {
	p := s.page
	responsive := p.Health.context()
	tick := time.NewTicker(checkEvery)
	defer tick.Stop()
	for {
		select {
		case <-command.Done():
			err := command.Wait(ctx, nil)
			if err == nil {
				p.Watchdog.setHung(false)
			} else if responsive.Err() != nil {
				return context.Cause(responsive)
			}
			return problem.Translate(err)
		case <-responsive.Done():
			return context.Cause(responsive)
		case <-ctx.Done():
			return p.Watchdog.explainEnd(ctx, s)
		case <-tick.C:
			acting := p.Watchdog.ActingIn()
			if yieldToNavigation && acting != nil && p.awaitsServer() {
				return problem.DocumentGone
			}
			var err error
			for _, watched := range watchedWith(s, acting) {
				err = cmp.Or(err, p.Watchdog.check(ctx, watched))
			}
			if err != nil {
				return err
			}
		}
	}
}

// ping sends a command that waits its turn on the renderer's main thread.
func (s Session) ping() *cdp.Pending { return Send(s, runtime.GetIsolateID, wire.None{}).Pending }

// awaitsServer is true while the main frame's next document has been asked for and has not come.
func (p *Page) awaitsServer() bool { return p.Monitor.AwaitsDocument(string(p.Target)) }

// IsAnswered reports whether a command is over, without waiting.
func IsAnswered(command *cdp.Pending) bool {
	select {
	case <-command.Done():
		return true
	default:
		return false
	}
}

// Run is Wait for work that sends commands by itself. The work's context ends with
// whatever would end Wait.
func (s Session) Run(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		responsive := s.page.Health.context()
		tick := time.NewTicker(checkEvery)
		defer tick.Stop()
		for ctx.Err() == nil {
			select {
			case <-responsive.Done():
				cancel(context.Cause(responsive))
			case <-tick.C:
				if err := s.page.Watchdog.check(ctx, s); err != nil {
					cancel(err)
				}
			case <-ctx.Done():
			}
		}
	})
	err := work(ctx)
	err = cmp.Or(context.Cause(ctx), problem.Translate(err))
	cancel(nil)
	watching.Wait()
	return err
}
