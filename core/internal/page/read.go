package page

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// frameTimeout is how long a child frame gets to answer a read.
const frameTimeout = 3 * time.Second

// Snapshot is a tab's lines, its frames' included.
type Snapshot struct {
	Tree          ax.Tree
	URL, Title    string
	Width, Height int
	// Partial is true when a budget left some of the page unread. UnreadControls
	// then counts its controls by selector, and Rows all of the page's table rows.
	Partial              bool
	UnreadControls, Rows int

	document int
	toasts   []ax.Change
	causes   causes
	removed  int
}

// lines is what read and look in read.js return.
type lines struct {
	URL      string `json:"url"`
	Title    string `json:"title"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Doubtful int    `json:"doubtful"`
	Order    []int  `json:"order"`
	Changed  []struct {
		Key int `json:"key"`
		ax.Node
	} `json:"changed"`
	Version int  `json:"version"`
	Partial bool `json:"partial"`
	Unread  struct {
		Controls int `json:"controls"`
		Rows     int `json:"rows"`
	} `json:"unread"`
	RemovedUnread int                 `json:"removedUnread"`
	Toasts        []toast             `json:"toasts"`
	Causes        map[int]scriptCause `json:"causes"`
}

// tree rebuilds a document's lines from those that changed and those known.
func (l *lines) tree(doc int, known map[int]ax.Node) (ax.Tree, map[int]ax.Node) {
	nodes := make(map[int]ax.Node, len(l.Order)/2)
	for _, changed := range l.Changed {
		nodes[changed.Key] = changed.Node
	}
	tree := make(ax.Tree, len(l.Order)/2)
	for i := range tree {
		key := l.Order[2*i]
		n, ok := nodes[key]
		if !ok {
			n = known[key]
			nodes[key] = n
		}
		n.ID, n.Depth = ax.ID{Doc: doc, Key: key}, l.Order[2*i+1]
		tree[i] = n
	}
	return tree, nodes
}

// remember makes a read's lines the document's. It runs under the tab's reading lock.
func (d *Document) remember(l lines) {
	d.lines, d.nodes = l.tree(d.number, d.nodes)
	d.version = l.Version
}

// read runs read in read.js, unless settling has, and remembers the lines.
func (d *Document) read(ctx context.Context, request Params) (lines, error) {
	earlier, answers := d.takeAhead(request)
	if answers {
		return earlier, nil
	}
	var l lines
	request["since"] = d.version
	err := d.patiently(ctx, "read", request, &l)
	if l.Version > 0 { // a frame that did not answer has not thereby changed
		d.remember(l)
	}
	l.follow(earlier)
	return l, err
}

// follow adds what an earlier read was told, which no later one hears again.
func (l *lines) follow(earlier lines) {
	l.Toasts, l.RemovedUnread = append(earlier.Toasts, l.Toasts...), earlier.RemovedUnread+l.RemovedUnread
	if l.Causes == nil {
		l.Causes = map[int]scriptCause{}
	}
	for key, cause := range earlier.Causes {
		if later, ok := l.Causes[key]; !ok || later < cause {
			l.Causes[key] = cause
		}
	}
}

// walk runs read or look in one document, and again after each thing that
// Chrome reveals to it. It adds the document's own facts to s.
func (d *Document) walk(ctx context.Context, function string, request Params, s *Snapshot) (ax.Tree, error) {
	request = maps.Clone(request)
	var l lines
	var tree ax.Tree
	controls, rows := 0, 0
	for range 8 {
		var err error
		if function == "read" {
			l, err = d.read(ctx, request)
			tree = d.lines
		} else {
			l = lines{}
			err = d.patiently(ctx, function, request, &l)
			tree, _ = l.tree(d.number, nil)
		}
		if err != nil {
			return nil, err
		}
		for _, message := range l.Toasts {
			s.toasts = append(s.toasts, ax.Change{Op: ax.Gone, Node: message.Node, Cause: d.cause(message.Cause)})
		}
		s.removed += l.RemovedUnread
		s.causes.add(d, l.Causes)
		controls, rows = max(controls, l.Unread.Controls), max(rows, l.Unread.Rows)
		if l.Doubtful == 0 {
			break
		}
		if found, err := d.askChrome(ctx); err != nil || !found {
			break
		}
		delete(request, "allowance")
	}
	s.Partial, s.UnreadControls, s.Rows = s.Partial || l.Partial, s.UnreadControls+controls, s.Rows+rows
	if s.document == 0 {
		s.document, s.URL, s.Title, s.Width, s.Height = d.number, l.URL, l.Title, l.Width, l.Height
	}
	return tree, nil
}

// gather appends a document's lines to s, with each frame's under its iframe.
func (d *Document) gather(ctx context.Context, function string, request Params, around ax.Node, s *Snapshot) error {
	tree, err := d.walk(ctx, function, request, s)
	if err != nil {
		return err
	}
	for _, n := range tree {
		n.Depth += around.Depth + 1
		n.InView = n.InView && around.InView
		if n.Unread == "" {
			n.Unread = around.Unread
		}
		s.Tree = append(s.Tree, n)
		if n.Kind != ax.Frame {
			continue
		}
		if child := d.child(ctx, n.ID.Key); child != nil {
			inner := maps.Clone(request)
			delete(inner, "id")
			if err := child.gather(ctx, function, inner, n, s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Tab) snapshot(ctx context.Context, from *Document, function string, request Params) (Snapshot, error) {
	for attempt := 0; ; attempt++ {
		s := Snapshot{causes: causes{}}
		d := from
		if d == nil {
			var err error
			if d, err = t.Main(ctx); err != nil {
				return s, err
			}
		}
		err := d.gather(ctx, function, request, ax.Node{Depth: -1, InView: true}, &s)
		if err == nil && from == nil {
			t.browser.update(func() { t.title = s.Title })
			t.Refs.SeenTogether(s.Tree)
		}
		if !errors.Is(err, errDocumentGone) || from != nil || attempt == 3 {
			return s, err
		}
		t.awaitReplacement(ctx, d)
	}
}

// awaitReplacement waits briefly for the news of a document's end, which can
// come after the failure that it caused.
func (t *Tab) awaitReplacement(ctx context.Context, d *Document) {
	t.briefly(ctx, time.Second, func() bool { return d.frame.doc != d })
}

// briefly waits for a condition, but not longer than limit, nor once the tab is
// closed or frozen. It reports whether the condition held.
func (t *Tab) briefly(ctx context.Context, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	held := false
	_ = t.browser.until(ctx, func() bool {
		held = done()
		return held || t.calm.Err() != nil
	})
	return held
}

// View reads the page afresh, viewport first, and makes that the baseline for
// diffs. allowance is how many lines to read beyond the viewport of a large
// page; text counts towards it if withText. Messages that came and went are
// kept for Changes.
func (t *Tab) View(ctx context.Context, allowance int, withText bool) (Snapshot, error) {
	t.reading.Lock()
	defer t.reading.Unlock()
	s, err := t.snapshot(ctx, nil, "read", Params{"allowance": allowance, "textCounts": withText})
	if err == nil {
		t.baseline, t.changes = s, cameAndWent(nil, s)
	}
	return s, err
}

// Scope narrows a Look. The zero value is the whole page.
type Scope struct {
	Element  *Element
	Query    string
	Viewport bool
}

// Look reads without a budget and leaves the baseline where it is.
func (t *Tab) Look(ctx context.Context, scope Scope) (Snapshot, error) {
	request := Params{"query": scope.Query, "viewport": scope.Viewport}
	if e := scope.Element; e != nil {
		request["id"] = e.ID.Key
		s, err := t.snapshot(ctx, e.Doc, "look", request)
		return s, about(e.String(), err)
	}
	return t.snapshot(ctx, nil, "look", request)
}

// sync moves the baseline to the page as it is now and keeps the difference.
func (t *Tab) sync(ctx context.Context, adopt bool) error {
	t.reading.Lock()
	defer t.reading.Unlock()
	s, err := t.snapshot(ctx, nil, "read", Params{"adopt": adopt})
	if err != nil {
		return err
	}
	if s.document == t.baseline.document {
		earlier := len(t.changes) > 0
		t.changes = append(append(t.changes, s.causes.explain(ax.Diff(t.baseline.Tree, s.Tree))...), cameAndWent(t.baseline.Tree, s)...)
		if earlier {
			t.changes = ax.Merge(t.changes, s.Tree)
		}
	} else {
		t.changes = nil
	}
	if s.removed > 0 {
		unread := ax.Node{Kind: ax.Text, Role: fmt.Sprintf("%d elements", s.removed), States: "outside the part that was read"}
		t.changes = append(t.changes, ax.Change{Op: ax.Removed, Node: unread, Cause: s.causes[ax.ID{}]})
	}
	t.baseline = s
	return nil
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

// Diff returns what has changed since the last View or Diff.
func (t *Tab) Diff(ctx context.Context) ([]ax.Change, error) {
	if err := t.sync(ctx, false); err != nil {
		return nil, err
	}
	return t.Changes(), nil
}

// Changes hands over the changes found so far, without reading the page.
func (t *Tab) Changes() []ax.Change {
	t.reading.Lock()
	defer t.reading.Unlock()
	changes := t.changes
	t.changes = nil
	return changes
}

// Baseline is the page as it was last read for its agent.
func (t *Tab) Baseline() Snapshot {
	t.reading.Lock()
	defer t.reading.Unlock()
	return t.baseline
}

// EnsureBaseline reads the page if its document has not been read yet.
func (t *Tab) EnsureBaseline(ctx context.Context) error {
	d, err := t.Main(ctx)
	if err != nil || t.Baseline().document == d.number {
		return err
	}
	return t.sync(ctx, false)
}

// ShowsText reports whether any frame shows the text, in any letter case.
func (t *Tab) ShowsText(ctx context.Context, text string) (bool, error) {
	if err := t.sync(ctx, false); err != nil { // finds closed shadow roots
		return false, err
	}
	docs, err := t.Documents(ctx)
	for _, d := range docs {
		var shown bool
		if err := d.patiently(ctx, "showsText", Params{"text": text}, &shown); err != nil || shown {
			return shown, err
		}
	}
	return false, err
}

// Poll tests a condition after each change to the page, and several times a
// second for what no mutation shows, until it holds or ctx ends. It lives
// through navigations.
func (t *Tab) Poll(ctx context.Context, test func() (bool, error)) error {
	for round := 0; ; round++ {
		ok, err := test()
		if ok || err != nil && !errors.Is(err, errDocumentGone) {
			return err
		}
		d, err := t.Main(ctx)
		if err != nil {
			return err
		}
		if round > 3 { // a page that never stops changing is tested once a frame at most
			err = d.Call(ctx, "nextFrame", nil, nil)
		}
		if err == nil {
			err = d.Call(ctx, "nextChange", Params{"ms": 50}, nil)
		}
		if errors.Is(err, errDocumentGone) {
			t.awaitReplacement(ctx, d)
		} else if err != nil {
			return err
		}
	}
}
