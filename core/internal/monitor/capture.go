package monitor

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const maxCaptures = 16

// capture is an open window on a tab's console or network.
type capture struct {
	kind  string
	start Mark
}

// StartCapture opens a window of a kind, console or network, and returns its id.
func (t *Tab) StartCapture(kind string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.captures) >= maxCaptures {
		return "", fault.New(fault.TooLarge, "This tab already has %d open captures. Finish one first.", maxCaptures)
	}
	id := strings.ToLower(rand.Text())
	t.captures[id] = capture{kind, t.now}
	t.pinNext()
	return id, nil
}

// Capture returns where a window began, and closes it if finish is true.
func (t *Tab) Capture(kind, id string, finish bool) (Mark, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, ok := t.captures[id]
	if !ok || c.kind != kind {
		return Mark{}, fault.New(fault.NotFound, "This tab has no open %s capture with that id. Open one with action=start.", kind)
	}
	if finish {
		delete(t.captures, id)
	}
	return c.start, nil
}

// Capturing lists the kinds of window that are open.
func (t *Tab) Capturing() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var kinds []string
	for _, c := range t.captures {
		kinds = append(kinds, c.kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
