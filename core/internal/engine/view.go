package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

const (
	// shortView is the size of the view that a new page gets in place of a diff.
	shortView = 2000
	// footerRoom is kept free in a view for the line that says what was cut.
	footerRoom = 140
	// leadChars is how much text a short view adds to its controls.
	leadChars = 300
)

// ViewRequest says what a view shows. The zero value is the default view.
type ViewRequest struct {
	Filter   ax.Filter
	Scope    page.Scope
	MaxChars int
	// OnScreen keeps only what the viewport shows, and still moves the baseline.
	OnScreen bool
	// Lead adds the first few lines of text, so that "Order placed" is not missed.
	Lead bool
}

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

// view is lines being paged out to an agent.
type view struct {
	tab     *Tab
	request ViewRequest
	rest    ax.Tree
	// unread is true while the page has parts that only a whole read will find;
	// shown then says which lines to leave out of that.
	unread   bool
	shown    map[ax.ID]bool
	document int
}

// View reads the call's tab. A view of the whole page moves the diff's baseline.
func (c *Call) View(ctx context.Context, r ViewRequest) (Result, error) {
	t := c.Tab
	if r.Filter == "" && r.Scope.Query != "" {
		r.Filter = ax.All
	}
	r.Filter = cmp.Or(r.Filter, ax.Interactive)
	budget := c.viewBudget(r.MaxChars)
	var s page.Snapshot
	var err error
	var gone []string
	status := t.Status()
	var changes []ax.Change
	if c.Human && r.Scope == (page.Scope{}) {
		// A view would swallow what has changed.
		if changes, err = t.Diff(ctx); err != nil {
			return Result{}, err
		}
	}
	if r.Scope != (page.Scope{}) {
		s, err = t.Look(ctx, r.Scope)
	} else if s, err = t.View(ctx, allowanceFor(budget), r.Filter != ax.Interactive); err == nil {
		gone = c.showChanges(t.Changes(), nil)
		document, _ := t.known()
		c.passChanges(changes, document != status.Document)
		t.know(status)
	}
	if err != nil {
		return Result{}, err
	}
	tree := s.Tree.ModalFirst()
	if r.OnScreen || r.Scope.Viewport {
		tree = tree.Where(func(n ax.Node) bool { return n.InView }, func(ax.Node) bool { return true })
		s.Partial = false
	}
	if r.Lead {
		tree = tree.Leading(leadChars)
	} else {
		tree = tree.Filtered(r.Filter)
	}
	v := &view{tab: t, request: r, rest: tree, unread: s.Partial, shown: map[ax.ID]bool{}, document: status.Document}
	result := v.page(c, s, budget, r.Scope.Query == "")
	result.Text = strings.Join(append([]string{result.Text}, gone...), "\n")
	return result, nil
}

// viewBudget leaves room for what the pipeline adds around a view.
func (c *Call) viewBudget(maxChars int) ax.Budget {
	limit := limitsFor(maxChars)
	switch maxChars {
	case 0:
		limit.Chars -= 600
	case shortView:
		limit.Chars -= 100
	}
	limit.Lines -= 12
	return limit
}

// allowanceFor is how many lines to read in order to fill a budget.
func allowanceFor(b ax.Budget) int { return min(b.Lines, b.Chars/20) + 1 }

// Header is the line that says where a tab is.
func (c *Call) Header(title, url string) string {
	if strings.HasPrefix(url, "chrome-error:") {
		url = c.Tab.Status().URL
	}
	header := c.showWholeURL(url) + " · " + c.Tab.ID
	if title = ax.Title(title); title != "" {
		header = title + " · " + header
	}
	return header
}

// page prints as many lines as fit, and keeps the rest behind a cursor.
func (v *view) page(c *Call, s page.Snapshot, budget ax.Budget, viewportFirst bool) Result {
	refs, filter := v.tab.Refs, v.request.Filter
	header := c.Header(s.Title, s.URL)
	budget.Chars -= utf8.RuneCountInString(header) + footerRoom
	shown, rest := v.rest.Fit(budget, viewportFirst, func(n ax.Node) int {
		return utf8.RuneCountInString(n.Print(filter, refs.For(n)))
	})
	data := Viewed{URL: c.showWholeURL(s.URL), Title: s.Title, Elements: []ViewedElement{}}
	lines := []string{header}
	for i, context := range shown.Contexts() {
		n, ref := shown[i], refs.For(shown[i])
		lines = append(lines, n.Print(filter, ref))
		c.tell(n, context)
		v.shown[n.ID] = true
		if ref != "" {
			states, _, _ := strings.Cut(n.States, "options=")
			data.Elements = append(data.Elements, ViewedElement{ref, n.Role, n.Name, n.Value, strings.Fields(states), context})
		}
	}
	for _, n := range rest {
		if n.Kind == ax.Text {
			delete(v.shown, n.ID) // a long text may have been cut in the middle
		}
	}
	if len(rest) > 0 || v.unread {
		next := *v
		next.rest = rest
		data.Cursor = c.Agent.cursors.keep(next.resume)
		lines = append(lines, "… not shown: "+notShown(rest, s, v.unread)+". Use query, or view_page cursor="+data.Cursor)
	} else if len(shown) == 0 {
		lines = append(lines, v.nothing(s))
	}
	return Result{Text: strings.Join(lines, "\n"), Data: data, MaxChars: v.request.MaxChars}
}

func notShown(rest ax.Tree, s page.Snapshot, unread bool) string {
	if !unread {
		return fmt.Sprintf("%d more lines", len(rest))
	}
	controls := s.UnreadControls + len(slices.DeleteFunc(slices.Clone(rest), func(n ax.Node) bool { return n.Kind != ax.Control }))
	text := fmt.Sprintf("the rest of the page, with %d more controls", controls)
	if s.Rows > 20 {
		text += fmt.Sprintf(" (%d table rows in all)", s.Rows)
	}
	return text
}

func (v *view) nothing(s page.Snapshot) string {
	switch {
	case v.request.Scope.Query != "":
		return "No line matches " + ax.Quote(ax.Clip(v.request.Scope.Query, 100)) + "."
	case len(s.Tree) > 0 && v.request.Filter == ax.Interactive:
		return "No controls. filter=text shows the text."
	}
	return "Nothing to show."
}

// resume prints the next page of a view.
func (v view) resume(ctx context.Context, c *Call, maxChars int) (Result, error) {
	status := v.tab.Status()
	if status.Document != v.document || status.Readiness == "closed" {
		return Result{}, fault.New(fault.StaleRef, "The cursor is for a page that has gone. Call view_page without it.")
	}
	if c.Tab != v.tab {
		return Result{}, fault.New(fault.InvalidArgs, "The cursor is for tab %s. Give that tab too.", v.tab.ID)
	}
	if v.unread {
		s, err := v.tab.Look(ctx, page.Scope{})
		if err != nil {
			return Result{}, err
		}
		v.rest = s.Tree.Filtered(v.request.Filter).Where(func(n ax.Node) bool { return !v.shown[n.ID] }, func(ax.Node) bool { return true })
	}
	// The first page's marks stay as they are, so that its cursor works twice.
	v.unread, v.shown, v.request.MaxChars = false, map[ax.ID]bool{}, maxChars
	return v.page(c, page.Snapshot{Title: status.Title, URL: status.URL}, c.viewBudget(maxChars), false), nil
}
