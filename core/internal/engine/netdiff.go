package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// netDiff is what the steps of a plan changed in all, tab by tab.
type netDiff struct {
	tabs map[*Tab]*tabDiff
	// used are the tabs that steps ran on, in order.
	used []*Tab
}

// tabDiff is a tab as its agent knew it before the plan, and what the steps saw.
type tabDiff struct {
	before   page.Snapshot
	document int
	url      string
	changes  []ax.Change
	// values are the fields whose new value a step's line gives.
	values map[ax.ID]string
	// viewed is true while the plan's reply has a view that no action has followed.
	viewed bool
}

func newNetDiff(a *Agent) netDiff {
	d := netDiff{tabs: map[*Tab]*tabDiff{}}
	for _, t := range a.Tabs() {
		start := &tabDiff{before: t.Baseline()}
		start.document, start.url = t.known()
		d.tabs[t] = start
	}
	return d
}

func (d *netDiff) add(step *replyParts) {
	t := step.call.Tab
	if t == nil {
		return
	}
	if d.tabs[t] == nil {
		d.tabs[t] = &tabDiff{}
	}
	if !slices.Contains(d.used, t) {
		d.used = append(d.used, t)
	}
	seen, after := d.tabs[t], step.after
	seen.changes = append(seen.changes, after.changes...)
	if seen.values == nil {
		seen.values = map[ax.ID]string{}
	}
	maps.Copy(seen.values, step.values)
	if after.viewed && len(after.changes) == 0 {
		for _, name := range after.effects.Alerts {
			seen.changes = append(seen.changes, ax.Change{Op: ax.New, Node: ax.Node{Kind: ax.Note, Role: "alert", Name: name}})
		}
	}
	seen.viewed = after.viewed && !step.aboutPage(after.view) || seen.viewed && step.call.action == nil
}

// lines prints the diffs, and leaves the plan's call on the last tab of them.
func (d *netDiff) lines(c *Call) (lines []string) {
	ctx, cancel := context.WithTimeout(c.ctx, readLimit)
	defer cancel()
	open, current := c.Agent.Tabs(), c.Agent.Current()
	tabs := slices.DeleteFunc(d.used, func(t *Tab) bool { return !slices.Contains(open, t) })
	if i := slices.Index(tabs, current); i >= 0 {
		tabs = append(slices.Delete(tabs, i, i+1), current)
	}
	for i, t := range tabs {
		c.Tab = t
		lines = append(lines, d.tabs[t].lines(ctx, c, len(tabs) > 1, i == len(tabs)-1)...)
	}
	return lines
}

// lines prints one tab's diff. Only the last tab gets a view of a new page.
func (d *tabDiff) lines(ctx context.Context, c *Call, several, last bool) []string {
	status, now := c.Tab.Status(), c.Tab.Baseline()
	var changes []ax.Change
	fresh := status.Document != d.document
	if !fresh {
		changes = d.net(now)
	}
	passing := d.passing(now.Tree)
	moved := fresh || status.URL != d.url
	header := c.Header(status.Title, status.URL)
	snapshot := commonOf(c.Args).Snapshot
	switch {
	case snapshot != nil && !*snapshot && moved:
		return []string{header}
	case snapshot != nil && !*snapshot:
		return nil
	case d.viewed:
		return c.showChanges(passing, nil)
	case last && snapshot != nil:
		return append(c.showChanges(passing, nil), c.lastView(ctx, ViewRequest{}))
	case last && (fresh || moved && len(changes) > routeChanges):
		return append(c.showChanges(passing, nil), c.lastView(ctx, ViewRequest{MaxChars: shortView, Lead: true}))
	}
	lines := c.showChanges(slices.Concat(changes, passing), d.values)
	if moved || several && len(lines) > 0 {
		return append([]string{header}, lines...)
	}
	return lines
}

// net is the difference between the page before the plan and now.
func (d *tabDiff) net(now page.Snapshot) []ax.Change {
	changes := ax.Diff(d.before.Tree, now.Tree)
	if !d.before.Partial && !now.Partial {
		return changes
	}
	// On a large page, lines also come and go with how much of it was read.
	ids, labels := map[ax.ID]bool{}, map[string]bool{}
	var unread []ax.Change
	for _, change := range d.changes {
		ids[change.Node.ID], labels[change.Node.Label()] = true, true
		if change.Op == ax.Removed && change.Node.ID == (ax.ID{}) {
			unread = append(unread, change)
		}
	}
	return append(slices.DeleteFunc(changes, func(c ax.Change) bool { return !ids[c.Node.ID] && !labels[c.Node.Label()] }), unread...)
}

// passing lists the messages that a step saw and that the page no longer shows.
func (d *tabDiff) passing(now ax.Tree) (gone []ax.Change) {
	shown := map[string]bool{"": true}
	for _, n := range now {
		shown[n.Name] = true
	}
	for _, change := range d.changes {
		// A dialog that the plan closed is no news.
		if change.IsAlert() && change.Node.Role != "dialog" && !shown[change.Node.Name] {
			shown[change.Node.Name] = true
			gone = append(gone, ax.Change{Op: ax.Gone, Node: change.Node})
		}
	}
	return gone
}

// lastView is a view of the call's tab, or just where it is if it cannot be read.
func (c *Call) lastView(ctx context.Context, r ViewRequest) string {
	// Not TakeTab: what the page does next still belongs to the last step.
	turn := c.Tab.queue.join()
	defer turn.leave()
	status := c.Tab.Status()
	if turn.wait(ctx) == nil && c.Tab.Obstacle() == nil && status.Navigating == "" {
		if view, err := c.View(ctx, r); err == nil {
			return view.Text
		}
	}
	return c.Header(status.Title, status.URL)
}
