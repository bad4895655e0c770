package steer

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
)

const (
	// closeKey closes a popup that the human has been taken into.
	closeKey = "Control+w"
	// liveFirst is how long a step's tree and picture wait, so that the human sees its effect first.
	liveFirst = 100 * time.Millisecond
)

// sight is a takeover in which the human works from the terminal's Screen pane.
// They see one tab and no window, so they are taken into the popups that they open.
type sight struct {
	mu sync.Mutex
	// on is true from the first input until the takeover ends.
	on      bool
	entered []*desk.OwnedTab
}

func (s *sight) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.on = true
}

func (s *sight) isOn() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.on
}

func (s *sight) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.entered {
		// Otherwise the agent's next action would take the popup for its own doing.
		t.Opener().Popups()
	}
	s.on = false
	s.entered = nil
}

// enter makes a popup the current tab of the agent that has it.
func (s *sight) enter(ctx context.Context, popup *desk.OwnedTab) {
	seat := popup.Owner()
	if seat == nil || popup.Status().Readiness == "closed" {
		return
	}
	s.mu.Lock()
	s.entered = append(s.entered, popup)
	s.mu.Unlock()
	_, _ = seat.Select(ctx, popup.Tab) // one that closes again leaves its opener current
}

func (s *sight) hasEntered(t *desk.OwnedTab) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.entered, t)
}
