package engine

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// leadChars is how much text a short view adds to its controls.
const leadChars = 300

// ViewRequest says what a view shows. The zero value is the default view.
type ViewRequest struct {
	Filter   ax.Filter
	Scope    page.Scope
	MaxChars int
	// OnScreen keeps only what the viewport shows, and still moves the baseline.
	OnScreen bool
	// First is the line that an OnScreen view keeps, with those inside it, if not all fit.
	First ax.ID
	// Short favours the main content, and adds its first few lines of text, so that
	// "Order placed" is not missed.
	Short bool
}

// newPageView is what a new page gets in place of a diff.
var newPageView = ViewRequest{MaxChars: reply.ShortView, Short: true}

// ViewedElement is a line with a ref, for programs.
type ViewedElement struct {
	Ref     string   `json:"ref"`
	Role    string   `json:"role"`
	Name    string   `json:"name"`
	Value   string   `json:"value,omitempty"`
	States  []string `json:"states,omitempty"`
	Context string   `json:"context,omitempty"`
}

// Viewed is a view for programs.
type Viewed struct {
	URL      string          `json:"url"`
	Title    string          `json:"title"`
	Elements []ViewedElement `json:"elements"`
	// Cursor reaches what was cut.
	Cursor string `json:"cursor,omitempty"`
}

// View reads the call's tab. A view of the whole page moves the diff's baseline.
func (c *Call) View(ctx context.Context, r ViewRequest) (Result, error) {
	view, err := c.viewer().view(ctx, r)
	if err != nil {
		return Result{}, err
	}
	result := viewResult(view, r.MaxChars)
	result.showsPage = r.Scope == page.Scope{}
	if r.Scope.Element != nil || r.Scope.Query != "" {
		result.Read = linesRead(view)
	}
	return result, nil
}

// linesRead is the start of a view, for the log.
func linesRead(view reply.View) *recordings.Tree {
	const most = 40
	read := &recordings.Tree{Nodes: []recordings.Node{}, Cut: len(view.Lines) > most || view.Rest != nil}
	for _, line := range view.Lines[:min(len(view.Lines), most)] {
		read.Nodes = append(read.Nodes, line.Node.Recorded(line.Ref))
	}
	return read
}

func viewResult(view reply.View, maxChars int) Result {
	data := Viewed{URL: reply.URL(view.Place.URL), Title: view.Place.Title, Elements: []ViewedElement{}}
	for _, line := range view.Lines {
		if line.Ref == "" {
			continue
		}
		n := line.Node
		states, _, _ := strings.Cut(n.States, "options=")
		data.Elements = append(data.Elements, ViewedElement{
			Ref: line.Ref, Role: n.Role, Name: n.Name, Value: n.Value, States: strings.Fields(states), Context: line.Context,
		})
	}
	if view.Rest != nil {
		data.Cursor = view.Rest.Cursor
	}
	return Result{Text: view.Words(), Data: data, MaxChars: maxChars, shown: view.Nodes()}
}

// viewer shows a tab to a reader, and notes what they have been told of its refs.
type viewer struct {
	tab     *desk.OwnedTab
	reader  reader
	cursors *cursors
}

func (c *Call) viewer() viewer { return c.viewerOf(c.Tab) }

func (c *Call) viewerOf(t *desk.OwnedTab) viewer {
	return viewer{tab: t, reader: c.reader, cursors: &c.Agent.cursors}
}

// place says where the tab is. Chrome's error page goes by the URL that failed.
func (v viewer) place(title, url string) reply.Place {
	if strings.HasPrefix(url, "chrome-error:") {
		url = v.tab.Status().URL
	}
	return reply.Place{Title: title, URL: url, Tab: v.tab.ID}
}

// diff is as many changes as fit in a reply, with a cursor for the rest.
func (v viewer) diff(changes []ax.Change, focus reply.Focus) reply.Diff {
	var lines []reply.Change
	for _, change := range changes {
		lines = append(lines, withRef(v.tab.Refs, change))
	}
	diff := reply.Arrange(lines, focus)
	for _, change := range diff.Shown {
		v.tell(change.Node, change.Row)
	}
	if len(diff.Rest) > 0 {
		diff.Cursor = v.cursors.keepText(strings.Join(reply.ChangeLines(diff.Rest), "\n"))
	}
	return diff
}

func (v viewer) tell(n ax.Node, context string) {
	v.tab.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name, Context: context})
}

func (v viewer) view(ctx context.Context, r ViewRequest) (reply.View, error) {
	if r.Filter == "" && r.Scope.Query != "" {
		r.Filter = ax.All
	}
	r.Filter = cmp.Or(r.Filter, ax.Interactive)
	document := v.tab.Status().Document
	snapshot, passed, err := v.read(ctx, r)
	if err != nil {
		return reply.View{}, err
	}
	tree := snapshot.Tree.ModalFirst()
	if r.Scope.Query == "" && r.Scope.Element == nil {
		tree = tree.Folded()
	}
	if r.OnScreen || r.Scope.Viewport {
		tree = tree.Where(func(n ax.Node) bool { return n.InView }, anyNode)
		snapshot.Partial = false
	}
	pages := pager{tab: v.tab, request: r, unread: snapshot.Partial, shown: map[ax.ID]bool{}, document: document}
	var view reply.View
	switch {
	case r.Short:
		view = v.shortView(pages, tree, snapshot)
	case r.OnScreen:
		pages.rest = tree.MarkAsideFrom(r.First).Filtered(r.Filter)
		view = pages.next(v, snapshot, ax.ContentFirst)
	case r.Scope.Query != "":
		pages.rest = tree.Filtered(r.Filter)
		view = pages.next(v, snapshot, ax.InOrder)
	default:
		pages.rest = tree.Filtered(r.Filter)
		view = pages.next(v, snapshot, ax.ViewportFirst)
	}
	view.Passed = passed
	view.PDFs = snapshot.PDFs
	return view, nil
}

// shortView favours a page's main content, and leaves out the menus of the page before.
func (v viewer) shortView(pages pager, tree ax.Tree, snapshot page.Snapshot) reply.View {
	menus := v.reader.menus()
	var repeated ax.Tree
	pages.rest, repeated = tree.MarkAside().Leading(leadChars).WithoutMenus(menus.before(snapshot.URL))
	view := pages.next(v, snapshot, ax.ContentFirst)
	view.Repeated = len(repeated)
	menus.note(snapshot.URL, append(repeated, view.Nodes()...))
	return view
}

func anyNode(ax.Node) bool { return true }

// read also returns the messages that came and went since the page was last read.
func (v viewer) read(ctx context.Context, r ViewRequest) (page.Snapshot, reply.Diff, error) {
	t := v.tab
	if r.Scope != (page.Scope{}) {
		snapshot, err := t.Look(ctx, r.Scope)
		return snapshot, reply.Diff{}, err
	}
	status := t.Status()
	changes, err := v.reader.beforeView(ctx, t)
	if err != nil {
		return page.Snapshot{}, reply.Diff{}, err
	}
	snapshot, err := t.View(ctx, linesToRead(r.MaxChars), r.Filter != ax.Interactive)
	if err != nil {
		return page.Snapshot{}, reply.Diff{}, err
	}
	passed := v.diff(t.Changes(), reply.Focus{})
	document, _ := seenOf(t).page()
	v.reader.changes(t, changes, document != status.Document)
	seenOf(t).setPage(status)
	return snapshot, passed, nil
}

// viewBudget leaves room for what the pipeline adds around a view.
func viewBudget(maxChars int) ax.Budget {
	limit := reply.Limit(maxChars)
	switch maxChars {
	case 0:
		limit.Chars -= 600
	case reply.ShortView:
		limit.Chars -= 100
	}
	limit.Lines -= 12
	return limit
}

// linesToRead is how many lines it takes to fill a view of this size.
func linesToRead(maxChars int) int {
	budget := viewBudget(maxChars)
	return min(budget.Lines, budget.Chars/20) + 1
}

// pager hands out the lines of a view, as many as fit at a time.
type pager struct {
	tab     *desk.OwnedTab
	request ViewRequest
	rest    ax.Tree
	// unread is true while the page has parts that only a whole read will find;
	// shown then says which lines to leave out of that.
	unread   bool
	shown    map[ax.ID]bool
	document int
}

// next takes as many lines as fit, and keeps the rest behind a cursor.
func (p pager) next(v viewer, snapshot page.Snapshot, order ax.Order) reply.View {
	view := reply.View{
		Place:    v.place(snapshot.Title, snapshot.URL),
		Filter:   p.request.Filter,
		Query:    p.request.Scope.Query,
		Blank:    snapshot.Blank,
		OnScreen: p.request.OnScreen || p.request.Scope.Viewport,
	}
	refs := p.tab.Refs
	budget := viewBudget(p.request.MaxChars)
	budget.Chars -= utf8.RuneCountInString(view.Place.Words()) + reply.FooterRoom
	shown, rest := p.rest.Fit(budget, order, func(n ax.Node) int {
		// Refs are given out afterwards, so that they count up in the order of the lines.
		ref := ""
		if n.Kind == ax.Control {
			ref = cmp.Or(refs.Had(n.ID), "e0000")
		}
		return utf8.RuneCountInString(n.Print(view.Filter, ref))
	})
	for i, context := range shown.Contexts() {
		n := shown[i]
		view.Lines = append(view.Lines, reply.Line{Node: n, Ref: refs.For(n), Context: context})
		v.tell(n, context)
		p.shown[n.ID] = true
	}
	if len(shown) == 0 {
		view.HasText = len(snapshot.Tree.Filtered(ax.TextOnly)) > 0
	}
	if len(rest) == 0 && !p.unread {
		return view
	}
	view.Rest = &reply.Rest{Lines: len(rest), Unread: p.unread, Controls: snapshot.UnreadControls, Rows: snapshot.Rows}
	for _, n := range rest {
		switch n.Kind {
		case ax.Text:
			delete(p.shown, n.ID) // a long text may have been cut in the middle
		case ax.Control:
			view.Rest.Controls++
		}
	}
	p.rest = rest
	view.Rest.Cursor = v.cursors.keep(p.resume)
	return view
}

// resume is the Continuation of a view.
func (p pager) resume(ctx context.Context, c *Call, maxChars int) (Result, error) {
	status := p.tab.Status()
	if status.Document != p.document || status.Readiness == "closed" {
		return Result{}, fault.New(fault.StaleRef, "The cursor is for a page that has gone. Call view_page without it.")
	}
	if c.Tab != p.tab {
		return Result{}, fault.New(fault.InvalidArgs, "The cursor is for tab %s. Give that tab too.", p.tab.ID)
	}
	if p.unread {
		whole, err := p.tab.Look(ctx, page.Scope{})
		if err != nil {
			return Result{}, err
		}
		p.rest = whole.Tree.Filtered(p.request.Filter).Where(func(n ax.Node) bool { return !p.shown[n.ID] }, anyNode)
	}
	// The first page's marks stay as they are, so that its cursor works twice.
	p.shown = map[ax.ID]bool{}
	p.unread = false
	p.request.MaxChars = maxChars
	view := p.next(c.viewer(), page.Snapshot{Title: status.Title, URL: status.URL}, ax.InOrder)
	return viewResult(view, maxChars), nil
}
