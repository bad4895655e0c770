package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// stuckAfter is how long a page gets to answer before a stop ends its script.
const stuckAfter = time.Second

func (e *Engine) runningCalls() []*Call {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.running))
}

// stop ends a call, or with no id every call, and frees pages that are stuck.
func (s *steering) stop(ctx context.Context, id int64) (string, error) {
	stopped := map[*Agent]bool{}
	for _, c := range s.engine.runningCalls() {
		if id == 0 || c.ID == id {
			stopped[c.Agent] = true
			c.stop(fault.New(fault.Cancelled, "The human stopped the call."))
		}
	}
	withdrawn := id != 0 && len(stopped) == 0 && s.gate.Cancel(id)
	tabs := s.tabs()
	hung, freed := make([]bool, len(tabs)), make([]bool, len(tabs))
	var pings sync.WaitGroup
	for i, t := range tabs {
		if id == 0 || stopped[t.Owner()] || t.lastCall.Load() == id || t.Status().Readiness == "hung" {
			pings.Go(func() {
				hung[i] = t.isStuck(ctx)
				freed[i] = hung[i] && t.StopScripts(ctx)
			})
		}
	}
	pings.Wait()
	for i, t := range tabs {
		if hung[i] && !freed[i] {
			return "", errors.New("the page in " + t.ID + " could not be stopped; navigate it elsewhere, or close it")
		}
	}
	switch {
	case slices.Contains(freed, true):
		return "Stopped the page's script.", nil
	case len(stopped) > 0 || withdrawn:
		return "Stopped.", nil
	}
	return "", errors.New("nothing is running")
}

// isStuck is true of a page that should answer and does not.
func (t *Tab) isStuck(ctx context.Context) bool {
	if status := t.Status(); status.Dialog != nil || status.Navigating != "" || status.Readiness == "crashed" {
		return false
	}
	select {
	case <-t.Send("Runtime.evaluate", page.Params{"expression": "0"}).Done():
	case <-ctx.Done():
	case <-time.After(stuckAfter):
		return true
	}
	return false
}
