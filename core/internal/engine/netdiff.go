package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

// netDiff is what the steps of a plan changed in all, tab by tab.
type netDiff struct {
	tabs map[*desk.OwnedTab]*tabDiff
	// used are the tabs that steps ran on, in order.
	used []*desk.OwnedTab
}

// tabDiff is a tab as its agent knew it before the plan, and what the steps saw.
type tabDiff struct {
	before   page.Snapshot
	document int
	url      string
	changes  []ax.Change
	// values are the fields whose new value a step's line gives.
	values map[ax.ID]string
	// read are the lines that steps have printed, as they last were.
	read map[ax.ID]ax.Node
	// viewed is true while the plan's reply has a view that no action has followed.
	viewed bool
}

func newNetDiff(tabs []*desk.OwnedTab) netDiff {
	d := netDiff{tabs: map[*desk.OwnedTab]*tabDiff{}}
	for _, t := range tabs {
		document, url := seenOf(t).page()
		d.tabs[t] = &tabDiff{before: t.Baseline(), document: document, url: url, values: map[ax.ID]string{}, read: map[ax.ID]ax.Node{}}
	}
	return d
}

func (d *netDiff) add(step *replyParts) {
	t := step.call.Tab
	if t == nil {
		return
	}
	if d.tabs[t] == nil {
		d.tabs[t] = &tabDiff{values: map[ax.ID]string{}, read: map[ax.ID]ax.Node{}}
	}
	if !slices.Contains(d.used, t) {
		d.used = append(d.used, t)
	}
	d.tabs[t].add(step)
}

func (d *tabDiff) add(step *replyParts) {
	seen := step.seen
	d.changes = append(d.changes, seen.changes...)
	maps.Copy(d.values, step.result.Values)
	if seen.viewed && len(seen.changes) == 0 {
		for _, name := range seen.effects.Alerts {
			d.changes = append(d.changes, ax.Change{Op: ax.New, Node: ax.Node{Kind: ax.Note, Role: "alert", Name: name}})
		}
	}
	for _, n := range step.result.shown {
		d.read[n.ID] = n
	}
	if seen.viewed && step.askedForView() || step.result.showsPage {
		d.viewed = true
	} else if step.call.action != nil {
		d.viewed = false
	}
}

// facts tells the diffs, and leaves the plan's call on the last tab of them.
func (d *netDiff) facts(c *Call) []reply.Fact {
	ctx, cancel := context.WithTimeout(c.ctx, readLimit)
	defer cancel()
	open := c.Agent.Tabs()
	tabs := slices.DeleteFunc(d.used, func(t *desk.OwnedTab) bool { return !slices.Contains(open, t) })
	current := c.Agent.Current()
	if i := slices.Index(tabs, current); i >= 0 {
		tabs = append(slices.Delete(tabs, i, i+1), current)
	}
	var facts []reply.Fact
	for i, t := range tabs {
		c.Tab = t
		style := diffStyle{
			snapshot:    commonOf(c.Args).Snapshot,
			focus:       reply.Focus{Call: c.ID},
			stepOf:      c.stepOf,
			amongOthers: len(tabs) > 1,
			isLast:      i == len(tabs)-1,
		}
		facts = append(facts, d.tabs[t].facts(ctx, c.viewer(), style)...)
	}
	return facts
}

// diffStyle says how one tab's diff is told.
type diffStyle struct {
	// snapshot is the plan's argument of that name.
	snapshot    *bool
	focus       reply.Focus
	stepOf      func(call int64) int
	amongOthers bool
	// Only the last tab gets a view of a new page.
	isLast bool
}

func (d *tabDiff) facts(ctx context.Context, v viewer, style diffStyle) []reply.Fact {
	status := v.tab.Status()
	now := v.tab.Baseline()
	newDocument := status.Document != d.document
	moved := newDocument || status.URL != d.url
	place := v.place(status.Title, status.URL)
	if style.snapshot != nil && !*style.snapshot {
		if moved {
			return []reply.Fact{place}
		}
		return nil
	}
	var changes []ax.Change
	if !newDocument {
		changes = d.net(now)
	}
	passed := d.passed(now.Tree)
	isNewPage := newDocument || isNewRoute(d.url, status.URL, changes)
	switch {
	case d.viewed:
		return []reply.Fact{v.diff(passed, style.focus)}
	case style.isLast && style.snapshot != nil:
		return []reply.Fact{v.diff(passed, style.focus), lastView(ctx, v, ViewRequest{})}
	case style.isLast && isNewPage:
		return []reply.Fact{v.diff(passed, style.focus), lastView(ctx, v, newPageView)}
	}
	diff := v.diff(withoutEchoes(slices.Concat(d.unread(changes), passed), d.values), style.focus)
	facts := []reply.Fact{diff, reply.Earlier(diff.Earlier(style.stepOf))}
	if moved || style.amongOthers && len(diff.Shown)+len(diff.Rest) > 0 {
		return append([]reply.Fact{place}, facts...)
	}
	return facts
}

// unread leaves out the changes whose line a step has printed.
func (d *tabDiff) unread(changes []ax.Change) []ax.Change {
	return slices.DeleteFunc(changes, func(change ax.Change) bool {
		printed, read := d.read[change.Node.ID]
		return read && change.Op != ax.Removed && printed.Line("") == change.Node.Line("")
	})
}

// net is the difference between the page before the plan and now.
func (d *tabDiff) net(now page.Snapshot) []ax.Change {
	changes := ax.Diff(d.before.Tree, now.Tree)
	causes := map[ax.ID]ax.Cause{}
	for _, change := range d.changes {
		earlier, again := causes[change.Node.ID]
		if again {
			change.Cause = change.Cause.Or(earlier)
		}
		causes[change.Node.ID] = change.Cause
	}
	for i := range changes {
		changes[i].Cause = causes[changes[i].Node.ID]
	}
	if !d.before.Partial && !now.Partial {
		return changes
	}
	// On a large page, lines also come and go with how much of it was read.
	ids := map[ax.ID]bool{}
	labels := map[string]bool{}
	var unread []ax.Change
	for _, change := range d.changes {
		ids[change.Node.ID] = true
		labels[change.Node.Label()] = true
		if (change.Op == ax.Removed || change.Op == ax.New) && change.Node.ID == (ax.ID{}) {
			unread = append(unread, change)
		}
	}
	noStepSaw := func(c ax.Change) bool { return !ids[c.Node.ID] && !labels[c.Node.Label()] }
	return append(slices.DeleteFunc(changes, noStepSaw), unread...)
}

// passed lists the messages that a step saw and that the page no longer shows.
func (d *tabDiff) passed(now ax.Tree) []ax.Change {
	shown := map[string]bool{"": true}
	for _, n := range now {
		shown[n.Name] = true
	}
	var gone []ax.Change
	for _, change := range d.changes {
		// A dialog that the plan closed is no news.
		if change.IsAlert() && change.Node.Role != "dialog" && !shown[change.Node.Name] {
			shown[change.Node.Name] = true
			gone = append(gone, ax.Change{Op: ax.Gone, Node: change.Node})
		}
	}
	return gone
}

// lastView is a view of a tab, or just where it is if it cannot be read.
func lastView(ctx context.Context, v viewer, r ViewRequest) reply.Fact {
	// The tab does not become the plan's: what the page does next still belongs to the last step.
	turn := v.tab.Queue.Join()
	defer turn.Leave()
	status := v.tab.Status()
	if turn.Wait(ctx) == nil && canBeRead(v.tab) {
		if view, err := v.view(ctx, r); err == nil {
			return view
		}
	}
	return v.place(status.Title, status.URL)
}
