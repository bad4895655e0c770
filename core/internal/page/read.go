package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// reader reads a tab's page, and keeps the baseline that diffs are taken from.
type reader struct {
	page *renderer.Page

	// mu is held for the whole of a read that moves the baseline.
	mu        sync.Mutex
	baseline  Snapshot
	changes   []ax.Change
	documents map[*Document]*documentLines
}

// documentLines is our copy of a document's lines, so that it sends only those that change.
type documentLines struct {
	version int
	nodes   map[script.Key]ax.Node
	tree    ax.Tree
	ahead   *readAhead
}

// readAhead is a read that came with the end of settling, which saves a round
// trip. Its lines are remembered already; the next read takes the rest.
type readAhead struct {
	lines     script.Lines
	allowance int
	// current is true until Pitwall has waited for something else, or the action has ended.
	current bool
}

func (a *readAhead) answers(request script.ReadRequest) bool {
	return a.current && a.allowance == request.Allowance && !request.Adopt && !request.TextCounts
}

// linesOf runs under the lock.
func (r *reader) linesOf(d *Document) *documentLines {
	known := r.documents[d]
	if known == nil {
		maps.DeleteFunc(r.documents, func(old *Document, _ *documentLines) bool { return old.IsGone() })
		known = &documentLines{}
		r.documents[d] = known
	}
	return known
}

func (k *documentLines) remember(d *Document, lines script.Lines) {
	k.tree, k.nodes = buildTree(d, lines, k.nodes)
	k.version = lines.Version
}

// withNews adds to lines what an earlier read was told, which no later one hears again.
func withNews(lines, earlier script.Lines) script.Lines {
	lines.Toasts = append(earlier.Toasts, lines.Toasts...)
	lines.RemovedUnread += earlier.RemovedUnread
	if lines.Causes == nil {
		lines.Causes = map[script.Key]script.Cause{}
	}
	for key, cause := range earlier.Causes {
		later, ok := lines.Causes[key]
		if !ok || later < cause {
			lines.Causes[key] = cause
		}
	}
	return lines
}

// read brings every document's lines up to date. It runs under the lock.
func (r *reader) read(ctx context.Context, wanted script.ReadRequest) (Snapshot, error) {
	return takeSnapshot(ctx, r.page, nil, func(ctx context.Context, d *Document, again bool) (script.Lines, ax.Tree, error) {
		known := r.linesOf(d)
		request := wanted
		request.Since = known.version
		if again {
			request.Allowance = 0
		}
		ahead := cmp.Or(known.ahead, &readAhead{})
		known.ahead = nil
		if ahead.answers(request) {
			return ahead.lines, known.tree, nil
		}
		lines, err := renderer.AskUnlessSlow(ctx, d, script.Read(request))
		if lines.Version > 0 { // a frame that did not answer has not thereby changed
			known.remember(d, lines)
		}
		return withNews(lines, ahead.lines), known.tree, err
	})
}

// askAhead is the request for a readAhead. An allowance starts afresh, as for View.
func (r *reader) askAhead(d *Document, allowance int) *script.ReadRequest {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &script.ReadRequest{Since: r.linesOf(d).version, Allowance: allowance}
}

func (r *reader) keepAhead(d *Document, lines script.Lines, allowance int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.linesOf(d)
	if known.ahead != nil {
		lines = withNews(lines, known.ahead.lines)
	}
	// A call that only watches the tab may have read it since.
	current := lines.Version > known.version
	if current {
		known.remember(d, lines)
	}
	known.ahead = &readAhead{lines: lines, allowance: allowance, current: current}
}

// outdateAhead has the next read ask the page.
func (r *reader) outdateAhead() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, known := range r.documents {
		if known.ahead != nil {
			known.ahead.current = false
		}
	}
}

// View reads the page afresh, viewport first, and makes that the baseline for
// diffs. allowance is how many lines to read beyond the viewport of a large
// page; text counts towards it if withText. Messages that came and went are
// kept for Changes.
func (r *reader) View(ctx context.Context, allowance int, withText bool) (Snapshot, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s, err := r.read(ctx, script.ReadRequest{Allowance: allowance, TextCounts: withText})
	if err == nil {
		r.baseline = s
		r.changes = cameAndWent(nil, s)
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
func (r *reader) Look(ctx context.Context, scope Scope) (Snapshot, error) {
	root := scope.Element
	source := func(ctx context.Context, d *Document, _ bool) (script.Lines, ax.Tree, error) {
		request := script.LookRequest{Query: scope.Query, Viewport: scope.Viewport}
		if root != nil && d == root.Doc {
			request.Root = root.Key
		}
		lines, err := renderer.AskUnlessSlow(ctx, d, script.Look(request))
		tree, _ := buildTree(d, lines, nil)
		return lines, tree, err
	}
	if root == nil {
		return takeSnapshot(ctx, r.page, nil, source)
	}
	s, err := takeSnapshot(ctx, r.page, root.Doc, source)
	return s, root.explain(err)
}

// sync moves the baseline to the page as it is now and keeps the difference.
// With adopt, what has scrolled into view joins the baseline.
func (r *reader) sync(ctx context.Context, adopt bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	s, err := r.read(ctx, script.ReadRequest{Adopt: adopt})
	if err != nil {
		return err
	}
	if s.document == r.baseline.document {
		hadChanges := len(r.changes) > 0
		r.changes = append(r.changes, s.causes.explain(ax.Diff(r.baseline.Tree, s.Tree))...)
		r.changes = append(r.changes, cameAndWent(r.baseline.Tree, s)...)
		if hadChanges {
			r.changes = ax.Merge(r.changes, s.Tree)
		}
		if s.Partial && !r.baseline.Partial {
			more := ax.Node{Kind: ax.Text, Role: "more lines", States: "than were read; view_page query= finds them"}
			r.changes = append(r.changes, ax.Change{Op: ax.New, Node: more, Cause: s.causes[ax.ID{}]})
		}
	} else {
		r.changes = nil
	}
	if s.removed > 0 {
		unread := ax.Node{Kind: ax.Text, Role: fmt.Sprintf("%d elements", s.removed), States: "outside the part that was read"}
		r.changes = append(r.changes, ax.Change{Op: ax.Removed, Node: unread, Cause: s.causes[ax.ID{}]})
	}
	r.baseline = s
	return nil
}

// Diff returns what has changed since the last View or Diff.
func (r *reader) Diff(ctx context.Context) ([]ax.Change, error) {
	if err := r.sync(ctx, false); err != nil {
		return nil, err
	}
	return r.Changes(), nil
}

// Changes hands over the changes found so far, without reading the page.
func (r *reader) Changes() []ax.Change {
	r.mu.Lock()
	defer r.mu.Unlock()
	changes := r.changes
	r.changes = nil
	return changes
}

// Baseline is the page as it was last read for its agent.
func (r *reader) Baseline() Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.baseline
}

// EnsureBaseline reads the page if its document has not been read yet.
func (r *reader) EnsureBaseline(ctx context.Context) error {
	d, err := r.page.Main(ctx)
	if err != nil || r.Baseline().document == d.Number {
		return err
	}
	return r.sync(ctx, false)
}

// ShowsText reports whether any frame shows the text, in any letter case.
func (r *reader) ShowsText(ctx context.Context, text string) (bool, error) {
	if err := r.sync(ctx, false); err != nil { // finds closed shadow roots
		return false, err
	}
	docs, err := r.page.ShownDocuments(ctx)
	for _, d := range docs {
		shown, err := renderer.AskUnlessSlow(ctx, d, script.ShowsText(text))
		if err != nil || shown {
			return shown, err
		}
	}
	return false, err
}
