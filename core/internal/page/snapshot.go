package page

import (
	"cmp"
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// Snapshot is a tab's lines, its frames' included.
type Snapshot struct {
	Tree          ax.Tree
	URL, Title    string
	Width, Height int
	// Partial is true when a budget left some of the page unread. UnreadControls
	// then counts its controls by selector, and Rows all of the page's table rows.
	Partial              bool
	UnreadControls, Rows int
	// Blank is set if there is nothing to read, whatever the filter or the query.
	Blank ax.Blank
	// PDFs are the addresses of those that the page shows in Chrome's viewer, which have no lines.
	PDFs []string

	document int
	toasts   []ax.Change
	causes   causes
	removed  int
}

// lineSource asks one document for its lines. again is true when Chrome has
// revealed something to the document since the last time.
type lineSource func(ctx context.Context, d *Document, again bool) (script.Lines, ax.Tree, error)

// takeSnapshot reads a document with its frames or, if from is nil, the whole page.
func takeSnapshot(ctx context.Context, p *renderer.Page, from *Document, source lineSource) (Snapshot, error) {
	const attempts = 4
	outside := ax.Node{Depth: -1, InView: true}
	if from != nil {
		s := Snapshot{causes: causes{}}
		err := s.gather(ctx, from, source, outside)
		return s, err
	}
	for attempt := 1; ; attempt++ {
		s := Snapshot{causes: causes{}}
		main, err := p.Main(ctx)
		if err != nil {
			return s, err
		}
		err = s.gather(ctx, main, source, outside)
		if err == nil {
			p.Frames.SetTitle(s.Title)
			p.Refs.SeenTogether(s.Tree)
		}
		if !problem.IsDocumentGone(err) || attempt == attempts {
			return s, err
		}
		main.AwaitGone(ctx)
	}
}

// gather appends a document's lines, with each frame's under its iframe.
func (s *Snapshot) gather(ctx context.Context, d *Document, source lineSource, around ax.Node) error {
	tree, err := s.walk(ctx, d, source)
	if err != nil {
		return err
	}
	for _, n := range tree {
		n.Depth += around.Depth + 1
		n.InView = n.InView && around.InView
		n.Unread = cmp.Or(n.Unread, around.Unread)
		s.Tree = append(s.Tree, n)
		if n.Kind != ax.Frame {
			continue
		}
		child := d.Child(ctx, n.ID.Key)
		if child == nil {
			continue
		}
		if err := s.gather(ctx, child, source, n); err != nil {
			return err
		}
	}
	return nil
}

// walk reads one document, and again after each thing that Chrome reveals to
// it. It takes in the document's own facts.
func (s *Snapshot) walk(ctx context.Context, d *Document, source lineSource) (ax.Tree, error) {
	const mostRounds = 8
	var lines script.Lines
	var tree ax.Tree
	var unread script.Unread
	for round := range mostRounds {
		var err error
		lines, tree, err = source(ctx, d, round > 0)
		if err != nil {
			return nil, err
		}
		for _, toast := range lines.Toasts {
			s.toasts = append(s.toasts, ax.Change{Op: ax.Gone, Node: toast.Node, Cause: causeIn(d, toast.Cause)})
		}
		s.removed += lines.RemovedUnread
		s.causes.add(d, lines.Causes)
		unread.Controls = max(unread.Controls, lines.Unread.Controls)
		unread.Rows = max(unread.Rows, lines.Unread.Rows)
		if lines.Doubtful == 0 {
			break
		}
		revealed, err := revealHidden(ctx, d)
		if err != nil || !revealed {
			break
		}
	}
	s.Partial = s.Partial || lines.Partial
	s.UnreadControls += unread.Controls
	s.Rows += unread.Rows
	s.PDFs = append(s.PDFs, lines.PDFs...)
	if s.document == 0 {
		s.document = d.Number
		s.URL = lines.URL
		s.Blank = lines.Blank
		s.Title = lines.Title
		s.Width = lines.Width
		s.Height = lines.Height
	}
	return tree, nil
}

// buildTree rebuilds a document's lines from those that changed and those known.
func buildTree(d *Document, lines script.Lines, known map[script.Key]ax.Node) (ax.Tree, map[script.Key]ax.Node) {
	nodes := make(map[script.Key]ax.Node, len(lines.Order)/2)
	for _, changed := range lines.Changed {
		nodes[changed.Key] = changed.Node
	}
	tree := make(ax.Tree, len(lines.Order)/2)
	for i := range tree {
		key := lines.Order[2*i]
		n, ok := nodes[key]
		if !ok {
			n = known[key]
			nodes[key] = n
		}
		n.ID = ax.ID{Doc: d.Number, Key: key}
		n.Depth = lines.Order[2*i+1]
		tree[i] = n
	}
	return tree, nodes
}

// cameAndWent lists the messages that neither the last read nor this one shows.
func cameAndWent(before ax.Tree, s Snapshot) []ax.Change {
	if len(s.toasts) == 0 {
		return nil
	}
	shown := map[string]bool{}
	for _, tree := range []ax.Tree{before, s.Tree} {
		for _, n := range tree {
			shown[n.Name] = true
		}
	}
	var changes []ax.Change
	for _, gone := range s.toasts {
		if !shown[gone.Node.Name] {
			changes = append(changes, gone)
		}
	}
	return changes
}
