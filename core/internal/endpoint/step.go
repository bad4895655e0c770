package endpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

const (
	// namingLimit bounds asking a page which element an input would go to.
	namingLimit = 10 * time.Second
	// retryWithin is how soon a refused input must come again to count as a retry.
	retryWithin = 2 * time.Second
)

// args are those of one of Pitwall's tools.
type args = map[string]any

// step is the call that stands for a command, and for those that belong with it.
type step struct {
	tool string
	args args
	// aim is nil for a tool that has no element.
	aim *aim
	// run sends the commands, once the gate has let the call through.
	run func(ctx context.Context, r *running) (engine.Result, error)
}

// running is a step that has passed the gate.
type running struct {
	*engine.Call
	tabArg any
	// freeLane says that the step takes no more commands.
	freeLane func()
}

// await frees the lane and waits for the step's last command.
func (r *running) await(ctx context.Context, sent *cdp.Pending) error {
	r.freeLane()
	ctx, cancel := page.Hurried(ctx, r.Foreign.Hurry)
	defer cancel()
	if err := r.Tab.AwaitForeign(ctx, sent); !errors.Is(err, page.ErrHurried) {
		return err
	}
	return nil
}

// amend gives the step the tool and the arguments that its input has turned out to have.
func (r *running) amend(tool string, amended args, elements ...*page.Element) error {
	if r.tabArg != nil {
		amended["tab"] = r.tabArg
	}
	return r.Amend(tool, schema.Encode(amended), elements...)
}

// aim is the element that an input is going to.
type aim struct {
	// element is nil if there is none, or if the page could not say, and then err says why.
	element *page.Element
	err     error
	find    func(context.Context) (*page.Element, error)
	// isCurrent is true until the input has had to wait.
	isCurrent bool
}

// aimWith ends the steps before, and asks the page for the next one's element.
func (l *lane) aimWith(cmd *command, find func(context.Context) (*page.Element, error)) *aim {
	l.finish()
	ctx, cancel := context.WithTimeout(cmd.client.ctx, namingLimit)
	defer cancel()
	e := l.endpoint
	a := &aim{find: find, isCurrent: !e.gate.Concerns(e.agent.Name)}
	// An element is named as the page's last read names it.
	if a.err = l.tab.EnsureBaseline(ctx); a.err == nil {
		a.element, a.err = find(ctx)
	}
	if a.err != nil {
		a.element = nil
	}
	return a
}

// target names the element for a tool's arguments.
func (a *aim) target(otherwise string) string {
	if a.element == nil {
		return otherwise
	}
	return a.element.Ref
}

// check returns the element that the input would go to now, which must be the one that the client aimed at.
func (a *aim) check(ctx context.Context, judged bool) (*page.Element, error) {
	if a.err != nil && !judged {
		return nil, nil // watching must not break what it cannot name
	}
	if a.err != nil || a.isCurrent {
		a.isCurrent = false
		return a.element, a.err
	}
	now, err := a.find(ctx)
	if err != nil || now == nil && a.element == nil {
		return nil, err
	}
	if now == nil || a.element == nil || now.Identity() != a.element.Identity() {
		return nil, fault.New(fault.NotConfirmed, "The page changed while the input waited for the human, and it would now go to another element.")
	}
	return now, nil
}

// refusal is a step that did not run. Clients try again dozens of times, which makes no more steps.
type refusal struct {
	err error
	// of is equal for the same step under the same rules.
	of   string
	when time.Time
}

func (r refusal) isRecent() bool { return r.err != nil && time.Since(r.when) < retryWithin }

// take makes a call of a step. It returns once the step has taken its commands, or has been refused.
func (l *lane) take(cmd *command, s step) {
	e := l.endpoint
	e.warnIfBare()
	if tab := e.tabArg(l.tab); tab != "" {
		s.args["tab"] = tab
	}
	of := fmt.Sprint(s.tool, s.args, e.gate.State())
	err := cmd.attempt.refused()
	if cmd.attempt == nil && l.lastRefusal.isRecent() && l.lastRefusal.of == of {
		err = l.lastRefusal.err
	}
	if err == nil {
		l.finish()
		err = l.run(cmd, s)
	}
	l.lastRefusal = refusal{err: err, of: of, when: time.Now()}
	if err != nil {
		cmd.fail(err)
	}
}

// run returns why the step did not run, if it did not.
func (l *lane) run(cmd *command, s step) error {
	free := make(chan struct{})
	freeLane := sync.OnceFunc(func() { close(free) })
	foreign := &engine.Foreign{Run: func(ctx context.Context, c *engine.Call) (engine.Result, error) {
		defer freeLane()
		if s.aim != nil && s.aim.err == nil {
			_ = c.Tab.CatchUp(ctx, c.Target()) // a page that has gone has nothing to hear
		}
		c.Tab.Touch()
		return s.run(ctx, &running{Call: c, tabArg: s.args["tab"], freeLane: freeLane})
	}}
	if s.aim != nil {
		foreign.Find = func(ctx context.Context) (*page.Element, error) { return s.aim.check(ctx, l.endpoint.judges()) }
	}
	answered := l.start(cmd, s.tool, s.args, foreign)
	select {
	case <-free:
		return nil
	case reply := <-answered:
		if isClosed(free) {
			return nil
		}
		cmd.attempt.refuse(reply)
		return reply.Failure()
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// start begins a call on the lane's tab, and does not wait.
func (l *lane) start(cmd *command, tool string, a args, foreign *engine.Foreign) <-chan engine.Reply {
	p := &progress{answered: make(chan struct{})}
	foreign.Tab = l.tab
	foreign.Hurry, p.hurry = context.WithCancel(context.Background())
	run := foreign.Run
	foreign.Run = func(ctx context.Context, c *engine.Call) (engine.Result, error) {
		cmd.attempt.touch()
		result, err := run(ctx, c)
		cmd.attempt.ran(result.Text)
		cmd.attempt.noteApproval(c)
		return result, err
	}
	l.mu.Lock()
	l.steps = append(l.steps, p)
	l.mu.Unlock()
	wait := l.endpoint.start(cmd, tool, a, foreign)
	answered := make(chan engine.Reply, 1)
	go func() {
		answered <- wait()
		p.hurry()
		l.mu.Lock()
		l.steps = slices.DeleteFunc(l.steps, func(other *progress) bool { return other == p })
		l.mu.Unlock()
		close(p.answered)
	}()
	return answered
}

// start begins a call, as a step of the wrapped call that the command came in, if any.
func (e *Endpoint) start(cmd *command, tool string, a args, foreign *engine.Foreign) (wait func() engine.Reply) {
	ctx := context.Background()
	request := engine.Request{Tool: tool, Args: schema.Encode(a), Foreign: foreign}
	if open := cmd.attempt; open != nil {
		ctx = open.ctx
		request.Parent = open.call
		request.Progress = open.call.Progress
		foreign.Abandoned = open.answered
	}
	return e.agent.Start(ctx, request)
}

// nameOf is an element as a step's text names it. It may be nil.
func nameOf(e *page.Element) string {
	if e == nil {
		return "the page"
	}
	return e.InContext()
}
