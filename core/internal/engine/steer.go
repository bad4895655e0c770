package engine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// glanceLimit bounds what is asked of a page on the human's behalf.
const glanceLimit = 10 * time.Second

// steering is the human's side of the engine.
type steering struct {
	engine *Engine
	gate   *gate.Gate
	wake   chan struct{}
	// start starts the worker, which most workbenches never need.
	start func()

	// mu guards what follows. It may be held while calling the gate, never the reverse.
	mu     sync.Mutex
	stages map[*page.Tab]*stage
	// chores are for the worker, in order.
	chores []func(context.Context)
	// picker is the one that the human opened, if any.
	picker *picker
	// steps are what the human has done in this takeover, by agent.
	steps map[string][]string
}

// stage is a tab as the human sees and uses it.
type stage struct {
	*page.Stage
	tab *Tab
	// acting counts the calls that may be sending input. Chrome cannot tell
	// theirs from the human's, so nothing is picked or followed meanwhile.
	acting int
	shown  page.Highlight
	// typing is the human's text so far in the field that they are in.
	typing *page.Gesture
}

func newSteering(e *Engine) (*steering, error) {
	s := &steering{engine: e, wake: make(chan struct{}, 1), stages: map[*page.Tab]*stage{}, steps: map[string][]string{}}
	s.start = sync.OnceFunc(func() { e.workers.Go(s.work) })
	config := e.config.gate()
	config.Changed = e.logState
	config.Emit = func(event recordings.Event) {
		e.Log.Append(event)
		s.nudge()
	}
	var err error
	s.gate, err = gate.New(config)
	return s, err
}

func (s *steering) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// work does what the CDP reader and the gate cannot wait for.
func (s *steering) work() {
	for {
		select {
		case <-s.engine.ctx.Done():
			return
		case <-s.wake:
		}
		s.mu.Lock()
		chores := s.chores
		s.chores = nil
		s.mu.Unlock()
		for _, chore := range chores {
			ctx, cancel := context.WithTimeout(s.engine.ctx, glanceLimit)
			chore(ctx)
			cancel()
		}
		s.restage()
	}
}

// later gives the worker a chore. The lock is held.
func (s *steering) later(chore func(context.Context)) {
	s.chores = append(s.chores, chore)
	s.nudge()
}

// prepare runs on the CDP reader when a tab comes into use, before its pages do.
func (s *steering) prepare(t *Tab) {
	s.start()
	s.mu.Lock()
	s.stages[t.Tab] = &stage{Stage: page.NewStage(t.Tab), tab: t}
	s.mu.Unlock()
	s.restage()
}

// see runs on the CDP reader for each event of a tab in use.
func (s *steering) see(t *page.Tab, event cdp.Event) {
	if event.Method == "Page.frameNavigated" {
		var p struct {
			Frame struct {
				ID string `json:"id"`
			} `json:"frame"`
		}
		if event.Decode(&p) == nil && p.Frame.ID == t.TargetID() {
			s.gate.Navigated(t.ID)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.stages[t]
	if st == nil {
		return
	}
	if event.Method == "Network.requestWillBeSent" || event.Method == "Runtime.consoleAPICalled" {
		s.hideTyping(st)
	}
	switch g := st.Handle(event); {
	case g == nil || st.acting > 0:
	case g.Tool == "pick" || g.Tool == "unpick":
		if p := s.pickerOn(st.tab, s.gate.Waiting()); p != nil {
			s.later(func(ctx context.Context) { s.pickedInChrome(ctx, p, g) })
		}
	default:
		s.follow(st, g)
	}
}

// restage makes every tab show what the holds, the picker and a takeover call for.
func (s *steering) restage() {
	s.mu.Lock()
	defer s.mu.Unlock()
	browser := s.engine.Browser()
	maps.DeleteFunc(s.stages, func(t *page.Tab, _ *stage) bool { return t.Browser() != browser || t.Status().Readiness == "closed" })
	waiting := s.gate.Waiting()
	for _, st := range s.stages {
		st.Set(s.sceneOf(st, waiting))
	}
}

func (s *steering) sceneOf(st *stage, waiting []gate.Ticket) page.Scene {
	scene := page.Scene{Highlight: st.shown, Following: s.gate.TakenOver() && st.tab.Owner() != nil}
	if scene.Following {
		scene.Banner = "You have the browser. Hand it back with t in Pitwall."
	}
	if p := s.pickerOn(st.tab, waiting); p != nil {
		scene.Banner, scene.Picking = p.prompt+" — click an element; Esc cancels", st.acting == 0
	}
	for _, t := range waiting {
		if q, ok := t.Data.(*question); ok && q.tab == st.tab && scene.Highlight == (page.Highlight{}) {
			scene.Highlight = q.highlight
		}
	}
	return scene
}

// act counts a call into or out of those that may be sending input to a tab.
func (s *steering) act(t *Tab, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if st := s.stages[t.Tab]; st != nil {
		s.finishTyping(st)
		st.acting += n
		st.Set(s.sceneOf(st, s.gate.Waiting()))
	}
}

func (s *steering) tabs() (tabs []*Tab) {
	s.restage() // forgets closed tabs
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, st := range s.stages {
		tabs = append(tabs, st.tab)
	}
	return tabs
}

func (s *steering) leave(a *Agent) {
	s.gate.Leave(a.Name)
	s.setPicker(func(p *picker) *picker {
		if p != nil && p.agent == a {
			return nil
		}
		return p
	})
}

func (s *steering) close() { s.gate.Close() }

// mail returns the lines that the human has left for the call's reply.
func (s *steering) mail(c *Call) []string {
	if c.Parent != nil {
		return nil // the plan's own reply has them
	}
	return s.gate.Mail(c.Agent.Name)
}

// state is the human's share of the workbench's state.
func (s *steering) state() recordings.State {
	state := s.gate.State()
	s.mu.Lock()
	defer s.mu.Unlock()
	state.Picking = s.picker != nil
	return state
}

func (s *steering) waitingFor(kind recordings.HoldKind, agent string) []gate.Ticket {
	return slices.DeleteFunc(s.gate.Waiting(), func(t gate.Ticket) bool { return t.Kind != kind || t.Agent != agent })
}

// Watch says that a human is watching until leave is called.
func (e *Engine) Watch() (leave func()) { return e.steering.gate.Watch() }

// Held counts what waits for the human.
func (e *Engine) Held() int { return len(e.steering.gate.Waiting()) }
