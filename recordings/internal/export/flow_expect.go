package export

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// How much one step checks, so that a flow stays short.
const (
	mostLines        = 12
	mostControls     = 3
	mostExplanations = 2
	mostFetches      = 3
	mostRemovals     = 2
	mostTyped        = 8
	mostNews         = 6
	// wholePage is the number of lines under which a recorded page was read to its end.
	wholePage = 100
)

// expecting chooses the expectations of one step.
type expecting struct {
	aftermath
	wording flow.Wording
	shown   flow.Page
	list    []flow.Expectation
}

func expectationsOf(a aftermath, wording flow.Wording) []flow.Expectation {
	x := &expecting{aftermath: a, wording: wording, shown: flow.NewPage(a.page)}
	if !a.step.Acts {
		x.read()
		return x.list
	}
	if a.step.Intent.Does(fact.DoSelectTab, fact.DoCloseTab, fact.DoArrangeTab) {
		return nil
	}
	x.requests()
	x.address()
	x.alerts()
	if !a.step.Reply.Outcome.DialogOpen && (a.next == nil || !answersDialog(*a.next)) {
		x.content()
	}
	x.add(flow.Result, wording.Whole(a.result()))
	for _, d := range a.step.Downloads {
		if d.State == "completed" {
			x.add(flow.Download, wording.Whole(d.Name))
		}
	}
	return x.list
}

func (a aftermath) result() string {
	result := a.step.Reply.Outcome.Result
	if result == "undefined" {
		return ""
	}
	return result
}

func (x *expecting) add(kind flow.Kind, value string) {
	e := flow.Expectation{Kind: kind, Value: value}
	if (kind == flow.URL || !flow.Vacuous(value)) && e.Check() == nil && !slices.Contains(x.list, e) {
		x.list = append(x.list, e)
	}
}

// moved is true if the tab's address is another than before, ids and all.
func (a aftermath) moved() bool {
	return strings.HasPrefix(a.url, "http") && a.url != a.step.StartURL
}

func (x *expecting) address() {
	pattern := x.wording.URL(x.url)
	if x.moved() && (pattern != x.wording.URL(x.step.StartURL) || x.newDocument) {
		x.add(flow.URL, pattern)
	}
}

func statusOf(r digest.Request) string {
	if r.Status == 0 {
		return "failed"
	}
	return strconv.Itoa(r.Status)
}

func (x *expecting) requests() {
	fetches := 0
	// Which of its many reads an application makes as it starts, and when, is its own business.
	if x.newDocument && len(x.caused.Requests) > 2*mostFetches {
		fetches = mostFetches
	}
	for _, r := range x.caused.Requests {
		answered := r.Status > 0
		if !answered || r.Method == "OPTIONS" || !sameSite(r.URL, x.step.Home, x.url) {
			continue
		}
		if r.Method == "GET" && !r.Failed {
			if !x.worthExpecting(r) || (fetches >= mostFetches && r.Type != "Document") {
				continue
			}
			fetches++
		}
		x.add(flow.Request, x.wording.Request(r.Method, r.URL, statusOf(r)))
	}
}

var assetPath = regexp.MustCompile(`/(assets|static)/|\.(svg|png|jpe?g|gif|webp|ico|woff2?|css|m?js|map|wasm|html)$`)

// worthExpecting is false of a GET that another check covers, or that a page may not need to repeat.
func (x *expecting) worthExpecting(r digest.Request) bool {
	if r.Type == "Document" {
		// It tells the page that was loaded again from the one that it replaced.
		samePattern := x.wording.URL(x.url) == x.wording.URL(x.step.StartURL)
		return samePattern && r.URL == withoutFragment(x.url) && !x.step.Intent.Does(fact.DoNavigate, fact.DoBack, fact.DoForward)
	}
	mayBeCached := x.requested[r.URL] && (x.moved() || len(x.caused.Changes) > 0)
	return !mayBeCached && !x.causes.Polls(x.step, r.Exchange) && !assetPath.MatchString(pathOf(r.URL))
}

// sameSite is false of third parties, whose answers are not the application's.
func sameSite(address string, pages ...string) bool {
	site := func(address string) string {
		u, err := url.Parse(address)
		if err != nil {
			return ""
		}
		domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
		if err != nil {
			return u.Hostname()
		}
		return domain
	}
	return site(address) != "" && slices.ContainsFunc(pages, func(page string) bool { return site(page) == site(address) })
}

// progress is what a page says while it works, which a faster run may never show.
var progress = regexp.MustCompile(`(?i)^(\pL+ing\b.{0,40}(…|\.\.\.)|(loading|saving|sending|searching|please wait)\b.{0,20})$`)

// alerts expects messages and dialogs. One that stays as a status is checked as text.
func (x *expecting) alerts() {
	for _, alert := range x.caused.Alerts {
		stays := func(c digest.Change) bool { return c.Node.Name == alert && c.Op != "GONE" && c.Node.Role != "alert" }
		replaced := func(c digest.Change) bool { return c.Op == "CHANGED" && c.Before.Name == alert && c.Node.Name != alert }
		removed := func(c digest.Change) bool {
			return c.Op == "REMOVED" && c.Node.Name == alert && c.Node.Role == "status"
		}
		changes := x.caused.Changes
		asText := slices.ContainsFunc(changes, stays) && !slices.ContainsFunc(changes, removed)
		if !asText && !slices.ContainsFunc(changes, replaced) && !progress.MatchString(alert) {
			x.add(flow.Alert, x.wording.Words(alert))
		}
	}
}

func (x *expecting) content() {
	newPage := x.newDocument || (x.moved() && pathOf(x.url) != pathOf(x.step.StartURL))
	if newPage {
		x.headings()
		x.standingAlerts()
		x.typedText()
	}
	if x.newDocument {
		x.news()
	}
	x.echoes()
	brought, removed := x.netChanges()
	switch {
	case x.newDocument && x.step.Intent.Does(fact.DoNavigate, fact.DoBack, fact.DoForward, fact.DoReload, fact.DoOpenTab):
		x.changes(brought, mostNews)
	case newPage:
		x.changes(brought, mostLines)
	default:
		x.changes(brought, mostLines)
		x.removals(removed)
		x.order(x.before)
	}
}

func (x *expecting) headings() {
	var all, inMain, fresh []fact.Node
	mainDepth := -1
	for _, node := range x.page {
		if node.Depth <= mainDepth {
			mainDepth = -1
		}
		if node.Role == "main" {
			mainDepth = node.Depth
		}
		if node.Role != "heading" || flow.Vacuous(x.wording.Words(node.Name)) {
			continue
		}
		all = append(all, node)
		if mainDepth >= 0 {
			inMain = append(inMain, node)
		}
		if !hasLine(x.before, node) {
			fresh = append(fresh, node)
		}
	}
	// With no main part to go by, the first heading may be the site's, which every page has.
	chosen := all[:min(len(all), 2)]
	switch {
	case len(inMain) > 0:
		chosen = slices.Concat(inMain[:1], fresh[:min(len(fresh), 1)])
	case len(fresh) > 0:
		chosen = fresh[:1]
	}
	for _, heading := range chosen {
		x.element(heading, heading)
	}
}

func (x *expecting) standingAlerts() {
	for _, node := range x.page {
		if (node.Role == "alert" || node.Role == "status") && x.steady(node) {
			x.add(flow.Alert, x.wording.Words(node.Name))
		}
	}
}

// typedText expects the lines of a new page that show what was typed earlier.
func (x *expecting) typedText() {
	const linesEach = 2
	start := len(x.list)
	// What the page says comes before the names of its controls, which may only repeat it.
	nodes := slices.Clone(x.page)
	slices.SortStableFunc(nodes, func(a, b fact.Node) int { return borrowedness(a) - borrowedness(b) })
	for _, typed := range x.typed {
		found := 0
		for _, node := range nodes {
			if found == linesEach || len(x.list)-start >= mostTyped {
				break
			}
			if x.showsTyped(node, typed) {
				found++
			}
		}
	}
}

func borrowedness(node fact.Node) int {
	switch {
	case node.Ref == "":
		return 0
	case node.Role == "link" && !node.Guessed:
		return 1
	}
	return 2
}

func (x *expecting) showsTyped(node fact.Node, typed string) bool {
	_, notNumber := strconv.ParseFloat(typed, 64)
	switch {
	case node.Value == typed && !node.Secret():
		x.element(node, fact.Node{States: node.States})
		return true
	case !repeats(node.Text(), typed), !x.steady(node), isLandmark(node), x.covered(node):
		return false
	case notNumber == nil && len(typed) < 3 && node.Text() != typed:
		return false // a short number is anywhere
	case hasLine(x.before, node) && node.Role != "row" && node.Role != "heading" && !slices.Contains(x.typedHere, typed):
		return false // it is on every page, as the user's name is
	}
	x.line(node, typed)
	return true
}

// repeats is true of a text that has typed words in any letter case, as the results of a search do.
func repeats(text, typed string) bool {
	return flow.Contains(flow.Literal(strings.ToLower(typed)), strings.ToLower(text))
}

// echoes expects typed text that reached the page by its background traffic while
// the step waited, as it does through a long poll. The rest of such a line may be passing.
func (x *expecting) echoes() {
	const shortest = 4
	for _, c := range x.step.Reply.Changes {
		// A long poll descends from the call during which it was last answered.
		byPoll := c.Cause.Background || (c.Cause.Call != 0 && c.Cause.Call != x.step.Call)
		if !byPoll || (c.Op != "NEW" && c.Op != "CHANGED") || !hasLine(x.page, c.Node) {
			continue
		}
		for _, typed := range x.typed {
			if len(typed) >= shortest && flow.Contains(flow.Literal(typed), c.Node.Text()) {
				x.echo(c.Node, typed)
			}
		}
	}
}

// echo expects typed text in a form that did not hold before the step, when a dialog may have shown it.
func (x *expecting) echo(node fact.Node, typed string) {
	before := flow.NewPage(x.before)
	if before.Count(flow.Literal(typed)) == 0 {
		x.add(flow.Text, x.wording.Words(typed))
		return
	}
	named := func(name string) string { return flow.ElementPattern{Role: node.Role, Name: "*" + name + "*"}.String() }
	if !before.Holds(flow.Expectation{Kind: flow.Element, Value: named(flow.Literal(typed))}) {
		x.add(flow.Element, named(x.wording.Words(typed)))
	}
}

// covered is true of a control whose name is part of a line that is expected already.
func (x *expecting) covered(node fact.Node) bool {
	words := x.wording.Words(node.Name)
	return node.Ref != "" && node.Value == "" && slices.ContainsFunc(x.list, func(e flow.Expectation) bool {
		return slices.Contains([]flow.Kind{flow.Text, flow.Element, flow.Alert}, e.Kind) && flow.Contains(flow.Literal(words), e.Value)
	})
}

// news expects what a step changed on a page that was loaded anew: by sending a
// form, or by asking for other rows.
func (x *expecting) news() {
	wrote := slices.ContainsFunc(x.caused.Requests, func(r digest.Request) bool { return r.Method != "GET" })
	requeried := x.moved() && pathOf(x.url) == pathOf(x.step.StartURL)
	if !wrote && !requeried {
		return
	}
	if len(x.lastVisit) == 0 {
		x.notice()
		return
	}
	var brought, removed []digest.Change
	for _, c := range changesBetween(x.lastVisit, x.page) {
		switch {
		case c.Op == "REMOVED" && confirmation.MatchString(c.Node.Name): // the last form's notice
		case c.Op == "REMOVED":
			removed = append(removed, c)
		case c.Node.Ref == "" || hasDigit(c.Node.Name):
			brought = append(brought, digest.Change{Op: "NEW", Node: c.Node})
		}
	}
	x.changes(brought, mostNews)
	if len(x.page) < wholePage {
		x.removals(removed)
	}
	x.order(x.lastVisit)
}

var confirmation = regexp.MustCompile(`(?i)\b(success\w*|saved|created|added|updated|changed|deleted|removed|sent|placed|thank)\b`)

// notice expects the line that confirms a form, on a site that does not mark it as an alert.
func (x *expecting) notice() {
	for _, node := range x.page {
		if node.Ref == "" && confirmation.MatchString(node.Name) && !hasLine(x.before, node) && x.steady(node) {
			x.line(node, "")
			return
		}
	}
}

// read expects what a read of an element, or a search, returned.
func (x *expecting) read() {
	read := x.step.Reply.Outcome.Read
	if read == nil {
		return
	}
	args := digest.Decode(x.step.Args)
	if len(read.Nodes) == 0 {
		x.add(flow.NoText, x.wording.Words(digest.TextAt(args, "query")))
	}
	x.page = read.Nodes
	x.shown = flow.NewPage(read.Nodes)
	var lines []digest.Change
	for _, node := range read.Nodes {
		lines = append(lines, digest.Change{Op: "NEW", Node: node})
	}
	x.changes(lines, mostLines)
}

func markedExpectation(line ExpectedLine, wording flow.Wording) (e flow.Expectation, ok bool) {
	node := line.Node
	e = flow.Expectation{Kind: flow.Element, Value: wording.Element(node, fact.Node{}).String()}
	if isProse(node) {
		e = flow.Expectation{Kind: flow.Text, Value: wording.Words(node.Text())}
	}
	if node.Role == "alert" && !line.Absent {
		e.Kind = flow.Alert
	}
	if line.Absent {
		e.Kind = map[flow.Kind]flow.Kind{flow.Text: flow.NoText, flow.Element: flow.NoElement}[e.Kind]
	}
	return e, !flow.Vacuous(e.Value) && e.Check() == nil
}
