package steer

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// stuckAfter is how long a page gets to answer before a stop ends its script.
const stuckAfter = time.Second

// stop ends a call, or with no id every call, and frees pages that are stuck.
func (s *Steering) stop(ctx context.Context, id int64) (string, error) {
	stopped := map[*desk.Seat]bool{}
	for _, call := range s.desk.Calls.All() {
		if id == 0 || call.ID == id {
			stopped[call.Seat] = true
			call.Stop(fault.New(fault.Cancelled, "The human stopped the call."))
		}
	}
	withdrawn := id != 0 && len(stopped) == 0 && s.gate.Cancel(id)
	var suspects []*desk.OwnedTab
	for _, t := range s.windows.tabs() {
		if id == 0 || stopped[t.Owner()] || t.LastCall() == id || t.Status().Readiness == "hung" {
			suspects = append(suspects, t)
		}
	}
	freed, err := freeStuckPages(ctx, suspects)
	switch {
	case err != nil:
		return "", err
	case freed:
		return "Stopped the page's script.", nil
	case len(stopped) > 0 || withdrawn:
		return "Stopped.", nil
	}
	return "", errors.New("nothing is running")
}

// freeStuckPages ends the scripts of the tabs that do not answer, and reports whether there were any.
func freeStuckPages(ctx context.Context, tabs []*desk.OwnedTab) (bool, error) {
	stuck := make([]bool, len(tabs))
	freed := make([]bool, len(tabs))
	var pings sync.WaitGroup
	for i, t := range tabs {
		pings.Go(func() {
			stuck[i] = isStuck(ctx, t)
			freed[i] = stuck[i] && t.Watchdog().StopScripts(ctx)
		})
	}
	pings.Wait()
	freedAny := false
	for i, t := range tabs {
		if stuck[i] && !freed[i] {
			return false, errors.New("the page in " + t.ID + " could not be stopped; navigate it elsewhere, or close it")
		}
		freedAny = freedAny || freed[i]
	}
	return freedAny, nil
}

// isStuck is true of a page that should answer and does not.
func isStuck(ctx context.Context, t *desk.OwnedTab) bool {
	status := t.Status()
	if status.Dialog != nil || status.Navigating != "" || status.Readiness == "crashed" {
		return false
	}
	select {
	case <-t.Watchdog().Ping():
	case <-ctx.Done():
	case <-time.After(stuckAfter):
		return true
	}
	return false
}
