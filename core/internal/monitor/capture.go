package monitor

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const maxCaptures = 16

// capture is an open window on a tab's console or network.
type capture struct {
	id    string
	kind  string
	start Mark
}

// captureTable holds a tab's open captures.
type captureTable struct {
	mu   sync.Mutex
	open []capture
}

// StartCapture opens a window of a kind, console or network, and returns its id.
func (m *Monitor) StartCapture(kind string) (string, error) {
	c := capture{id: strings.ToLower(rand.Text()), kind: kind, start: m.Mark()}
	return c.id, m.addCapture(c)
}

func (t *captureTable) addCapture(c capture) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.open) >= maxCaptures {
		return fault.New(fault.TooLarge, "This tab already has %d open captures. Finish one first.", maxCaptures)
	}
	t.open = append(t.open, c)
	return nil
}

// Capture returns where a window began, and closes it if finish is true.
func (t *captureTable) Capture(kind, id string, finish bool) (Mark, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.open, func(c capture) bool { return c.id == id && c.kind == kind })
	if i < 0 {
		return Mark{}, fault.New(fault.NotFound, "This tab has no open %s capture with that id. Open one with action=start.", kind)
	}
	start := t.open[i].start
	if finish {
		t.open = slices.Delete(t.open, i, i+1)
	}
	return start, nil
}

// Capturing lists the kinds of window that are open.
func (t *captureTable) Capturing() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var kinds []string
	for _, c := range t.open {
		kinds = append(kinds, c.kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
