package endpoint

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// restLimit is how long a page gets to settle when nothing more is coming.
const restLimit = 1500 * time.Millisecond

// job is a command that waits in a lane.
type job struct {
	*command
	do func(*lane, *command)
}

// lane takes the commands that act on one tab, in order. A step that is made of
// several takes the rest of them from the lane itself.
type lane struct {
	endpoint *Endpoint
	tab      *desk.OwnedTab
	begin    sync.Once
	added    chan struct{}

	// These are for the CDP reader.
	typing   atomic.Pointer[typing]
	overhear atomic.Pointer[overhearing]

	// lastRefusal is that of the last step, if it did not run. Only the lane's own work uses it.
	lastRefusal refusal

	mu      sync.Mutex
	jobs    []job
	working bool
	// steps have not been answered yet, as far as is known.
	steps []*progress
}

func (e *Endpoint) laneOf(t *desk.OwnedTab) *lane {
	l := desk.StateOf[lane](t)
	l.begin.Do(func() {
		l.endpoint = e
		l.tab = t
		l.added = make(chan struct{}, 1)
		t.Listen(l.listen)
	})
	return l
}

// inLane makes a handler that leaves a command to the lane of its tab.
func inLane(do func(*lane, *command)) handler {
	return func(ctx context.Context, cmd *command) error {
		t := cmd.client.tabOf(ctx, cmd.session.frame)
		if t == nil {
			return fault.New(fault.NotFound, "%.80s needs the session of an open page.", cmd.Method)
		}
		cmd.client.endpoint.laneOf(t).add(job{command: cmd, do: do})
		return nil
	}
}

func (l *lane) add(j job) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.jobs = append(l.jobs, j)
	select {
	case l.added <- struct{}{}:
	default:
	}
	if !l.working {
		l.working = true
		go l.work()
	}
}

func (l *lane) work() {
	for {
		l.mu.Lock()
		if len(l.jobs) == 0 {
			l.working = false
			l.mu.Unlock()
			return
		}
		j := l.jobs[0]
		l.jobs = l.jobs[1:]
		l.mu.Unlock()
		if j.client == nil || j.client.ctx.Err() == nil {
			j.do(l, j.command)
		}
	}
}

// next waits for the lane's next command, and takes it if it belongs to the step
// that is running. It returns nil if it does not, or if none comes in time.
func (l *lane) next(ctx context.Context, patience time.Duration, belongs func(*command) bool) *command {
	timeout := time.After(patience)
	for {
		cmd, isEmpty := l.takeIf(belongs)
		if !isEmpty {
			return cmd
		}
		select {
		case <-l.added:
		case <-timeout:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (l *lane) takeIf(belongs func(*command) bool) (cmd *command, isEmpty bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.jobs) == 0 {
		return nil, true
	}
	cmd = l.jobs[0].command
	if !belongs(cmd) {
		return nil, false
	}
	l.jobs = l.jobs[1:]
	return cmd, false
}

// pass sends on a command that is no step of its own.
func (l *lane) pass(cmd *command) {
	if err := l.endpoint.objection(cmd); err != nil {
		cmd.fail(err)
		return
	}
	if !cmd.onlyPrepares() {
		cmd.attempt.touch()
	}
	cmd.forward()
}

// progress follows a step to its reply.
type progress struct {
	hurry    context.CancelFunc
	answered chan struct{}
}

func (l *lane) unanswered() []*progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.steps)
}

// finish ends the steps so far at once, so that none is given what the next one does.
func (l *lane) finish() {
	steps := l.unanswered()
	for _, p := range steps {
		p.hurry()
	}
	for _, p := range steps {
		<-p.answered
	}
}

// rest returns when all that has been sent so far is logged. Pages get that long to settle.
func (e *Endpoint) rest(patience time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var lanes sync.WaitGroup
	for _, t := range e.agent.Tabs() {
		lanes.Add(1)
		e.laneOf(t).add(job{command: &command{}, do: func(l *lane, _ *command) {
			defer lanes.Done()
			defer context.AfterFunc(ctx, l.finish)()
			for _, p := range l.unanswered() {
				<-p.answered
			}
		}})
	}
	lanes.Wait()
}

// listen sees each event of the tab, on the CDP reader.
func (l *lane) listen(e cdp.Event) {
	typing := l.typing.Load()
	if typing != nil && (e.Method == network.RequestWillBeSent.Method || e.Method == runtime.ConsoleAPICalled.Method) {
		typing.hideSoFar(l.endpoint.agent.Engine().Log.Redactor())
	}
	gesture := l.tab.Overheard(e)
	switch script := l.overhear.Load(); {
	case gesture == nil:
	case gesture.Element == nil && typing != nil:
		typing.focusMoved.Store(true)
	case gesture.Element != nil && script != nil:
		l.logScripted(script, gesture)
	}
}
