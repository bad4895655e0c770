package app

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// pane numbers the panes as their keys do.
type pane int

const (
	callsPane pane = iota
	callPane
	pagePane
	diffPane
	networkPane
	consolePane
	cortexPane
	screenPane
	paneCount
)

func (p pane) String() string {
	return [...]string{"Calls", "Call", "Page", "Diff", "Network", "Console", "Cortex", "Screen"}[p]
}

// session is one feed, and the user's place in it.
type session struct {
	feed    recordings.Feed
	steerer recordings.Steerer
	name    string
	// path is where a recording was opened from.
	path string
	run  *fold.Run
	// loaded is true once the feed has answered, and ended once it has no more.
	loaded, ended bool
	err           error

	selected *fold.Row
	follow   bool
	// only narrows the timeline to one agent.
	only  *fold.Agent
	focus pane
	// tabs are the panes that have had the focus, the latest first.
	tabs []pane
	zoom bool
	// whole is for the Page pane, and before for the Screen pane.
	whole, before bool
	panes         [paneCount]paneState
	// request or message is open in its pane, which detail then scrolls.
	request *fold.Request
	message *fold.Message
	detail  paneState
	player  player
	search  blobSearch
}

type paneState struct {
	filter string
	scroll panes.Scroll
	sieve  panes.Sieve
	// body is what was drawn last, and so what keys act on.
	body      panes.Body
	tree      *panes.Tree
	requestAt func(int) *fold.Request
	messageAt func(int) *fold.Message
}

func newSession(feed recordings.Feed, steerer recordings.Steerer, name string) *session {
	return &session{
		feed: feed, steerer: steerer, name: name, run: fold.New(), follow: steerer != nil,
		tabs: []pane{callPane}, player: player{speed: 1},
	}
}

func (s *session) live() bool { return s.steerer != nil && !s.ended }

// read asks for the next batch. Only one is ever on its way, so a busy
// workbench makes batches larger and not frames more.
func (m *Model) read(s *session) {
	after := s.run.Seq
	m.spawn(func(ctx context.Context) result {
		events, err := s.feed.Events(ctx, after)
		return func() {
			s.apply(events)
			switch {
			case err == nil:
				m.read(s)
			case errors.Is(err, context.Canceled):
			default:
				s.ended = true
				s.run.Finish()
				if !errors.Is(err, io.EOF) {
					s.err = err
				}
			}
		}
	})
}

func (s *session) apply(events []recordings.Event) {
	s.loaded = true
	changed := s.run.Apply(events)
	s.panes[callsPane].sieve.Forget(changed)
	s.search.next = min(s.search.next, changed)
	if slices.ContainsFunc(events, func(e recordings.Event) bool { return e.Request != nil }) {
		s.panes[networkPane].sieve.Forget(0)
	}
	// A workbench can run for weeks. What is dropped here stays in its recordings.
	if s.steerer != nil && s.run.Trim(fold.Limits{Rows: 20_000, Messages: 50_000, Requests: 20_000}) {
		s.search.next = 0
		for p := range s.panes {
			s.panes[p].sieve = panes.Sieve{}
		}
	}
}

// rows are the timeline's entries that pass its filters.
func (s *session) rows() (int, func(int) *fold.Row) {
	all, state := s.run.Rows, &s.panes[callsPane]
	if state.filter == "" && s.only == nil {
		return len(all), func(i int) *fold.Row { return all[i] }
	}
	words := strings.Fields(strings.ToLower(state.filter))
	hits := state.sieve.Sift([2]any{state.filter, s.only}, len(all), func(i int) bool {
		return (s.only == nil || all[i].Agent == s.only) &&
			!slices.ContainsFunc(words, func(w string) bool { return !all[i].Mentions(w) && !s.search.finds(state.filter, all[i], w) })
	})
	return len(hits), func(i int) *fold.Row { return all[hits[i]] }
}

// place is where a row is among rows, or would be.
func (s *session) place(row *fold.Row) (int, bool) {
	n, at := s.rows()
	if row == nil {
		return 0, false
	}
	low, high := 0, n
	for low < high {
		if mid := (low + high) / 2; at(mid).Index < row.Index {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < n && at(low) == row
}

// settle moves the selection to where following, or a filter, wants it.
func (s *session) settle(card *fold.Hold) {
	n, at := s.rows()
	if n == 0 {
		return
	}
	listed := func(r *fold.Row) bool { _, ok := s.place(r); return ok }
	switch {
	case s.follow && card != nil && listed(card.Row):
		s.choose(card.Row)
	case s.follow && listed(s.run.Latest):
		s.choose(s.run.Latest)
	case s.follow:
		s.choose(at(n - 1))
	case s.selected == nil:
		for i := range n {
			if at(i).Invocation != nil || s.ended && i == n-1 {
				s.choose(at(i))
				break
			}
		}
	default:
		i, _ := s.place(s.selected)
		s.choose(at(min(i, n-1)))
	}
}

// choose turns every pane to a row's moment.
func (s *session) choose(row *fold.Row) {
	if row == s.selected {
		return
	}
	s.selected = row
	for p := callPane; p < paneCount; p++ {
		// Someone who is working in a list keeps their place as live calls arrive.
		if !s.follow || p != s.focus || !s.panes[p].body.Pick {
			s.panes[p].scroll = panes.Scroll{}
		}
	}
	if !s.follow {
		s.closeDetail()
	}
}

func (s *session) call() *fold.Row { return s.selected.Call() }

func (s *session) hasDetail() bool { return s.request != nil || s.message != nil }

func (s *session) closeDetail() { s.request, s.message, s.detail = nil, nil, paneState{} }

// state is that of a pane, or of the detail that is open in it.
func (s *session) state(p pane) *paneState {
	if p == s.focus && s.hasDetail() {
		return &s.detail
	}
	return &s.panes[p]
}

func (s *session) setFocus(p pane) {
	if p != s.focus {
		s.closeDetail()
	}
	if s.focus = p; p != callsPane {
		s.tabs = slices.Insert(slices.DeleteFunc(s.tabs, func(t pane) bool { return t == p }), 0, p)
	}
}

// agent is the connected agent that a command is meant for.
func (s *session) agent() *fold.Agent {
	for _, row := range []*fold.Row{s.selected, s.run.Latest} {
		if row != nil && row.Agent.Name != "" && !row.Agent.Left {
			return row.Agent
		}
	}
	if connected := s.run.Connected(); len(connected) > 0 {
		return connected[len(connected)-1]
	}
	return nil
}
