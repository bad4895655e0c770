package engine

import (
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// mostOwedReports bounds what the human's calls keep for an agent that is away.
const mostOwedReports = 20

// owed is what the human's own calls found out about a tab, which its agent has
// yet to hear. The log has it under those calls, so it is told but not logged again.
type owed struct {
	mu      sync.Mutex
	changes []ax.Change
	reports []string
	// page is true when the tab has gone to another page.
	page bool
}

// passChanges keeps a human's diff for the agent. To the agent it returns the
// changes since its own last call, and whether it needs a view instead.
func (c *Call) passChanges(changes []ax.Change, newPage bool) (all []ax.Change, view bool) {
	o := &c.Tab.owed
	o.mu.Lock()
	defer o.mu.Unlock()
	all, view = changes, newPage || o.page
	if len(o.changes) > 0 {
		all = ax.Merge(append(o.changes, changes...), c.Tab.Baseline().Tree)
	}
	if c.Human {
		o.changes, o.page = all, view
		return changes, newPage
	}
	o.changes, o.page = nil, false
	return all, view
}

// passReports does the same for failed requests, console errors and downloads.
func (c *Call) passReports(lines []string) []string {
	o := &c.Tab.owed
	o.mu.Lock()
	defer o.mu.Unlock()
	all := append(o.reports, lines...)
	if c.Human {
		o.reports = all[max(len(all)-mostOwedReports, 0):]
		return lines
	}
	o.reports = nil
	return all
}
