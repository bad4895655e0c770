package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// history says what a run had come to at each of its steps.
type history struct {
	steps  []digest.Step
	causes digest.Causes
	read   func(digest.Page) fact.Tree
}

func newHistory(steps []digest.Step, read func(digest.Page) fact.Tree) *history {
	return &history{steps: steps, causes: digest.CausesIn(steps), read: read}
}

// aftermath is one step with all that came of it before the next action.
type aftermath struct {
	step digest.Step
	// next is the next action, or nil.
	next   *digest.Step
	causes digest.Causes
	caused digest.Effects
	// waited is how long the agent then waited for something.
	waited time.Duration

	// url is where the tab ended up, and newDocument whether a page was loaded.
	url         string
	newDocument bool
	// before and page are the tab's lines before and after, as far as they were read.
	before []fact.Node
	page   []fact.Node
	// lastVisit is the page at this path when the run last saw it.
	lastVisit []fact.Node
	// typed are the texts entered so far, the latest first.
	typed []string
	// typedHere are those entered on the page that the step began on.
	typedHere []string
	// requested has the addresses that earlier steps asked for.
	requested map[string]bool
}

func isAction(s digest.Step) bool { return s.Acts && s.Executed }

func tabAfter(s digest.Step) string { return cmp.Or(s.EndTab, s.Tab) }

func (h *history) after(i int) aftermath {
	s := h.steps[i]
	a := aftermath{step: s, causes: h.causes, url: s.Reply.URL, page: h.read(s.Page).Nodes}
	if !s.Acts {
		return a
	}
	end := i + 1
	for end < len(h.steps) && !isAction(h.steps[end]) {
		end++
	}
	a.caused = h.caused(i, end)
	a.newDocument = s.Reply.Navigated && len(s.Reply.Changes) == 0
	a.url = cmp.Or(a.url, s.Page.URL)
	for _, later := range h.steps[i+1 : end] {
		if later.Tab != tabAfter(s) || later.Reply == nil || later.Plan {
			continue
		}
		a.url = cmp.Or(later.Reply.URL, a.url)
		if later.Page.HasTree() {
			a.page = h.read(later.Page).Nodes
		}
		if later.Succeeded && len(later.Intent.Operations) > 0 {
			a.waited += later.Reply.Duration
		}
	}
	if end < len(h.steps) {
		a.next = &h.steps[end]
		a.follow(*a.next)
	}
	loaded := func(r digest.Request) bool { return r.Type == "Document" && r.URL == withoutFragment(a.url) }
	a.newDocument = a.newDocument || s.Reply.Outcome.OpenedTab != "" || slices.ContainsFunc(a.caused.Requests, loaded)
	h.recall(i, &a)
	if byHand(s) {
		a.caused.Changes = nil
	}
	opensDialog := a.next != nil && answersDialog(*a.next)
	// The page after typing is read only as the next step begins, and may show what that did.
	if byHand(s) && !a.newDocument && !opensDialog && !s.Intent.Does(fact.DoFill) {
		a.caused.Changes = slices.DeleteFunc(changesBetween(a.before, a.page), a.incidental)
	}
	return a
}

// incidental is true of a change between two looks that may not be the step's: a
// field that was typed into, or what the pointer brought up on its way.
func (a *aftermath) incidental(c digest.Change) bool {
	onlyValue := c.Op == "CHANGED" && c.Node.Name == c.Before.Name && c.Node.Value != c.Before.Value
	return onlyValue || c.Node.Role == "tooltip"
}

// follow takes the address at which the next action began, as the page may have moved on by itself.
func (a *aftermath) follow(next digest.Step) {
	if next.Tab != tabAfter(a.step) || next.StartURL == "" || next.StartURL == a.url {
		return
	}
	if pathOf(next.StartURL) != pathOf(a.url) {
		// What was read is of a page that has gone.
		a.page = nil
		a.caused.Changes = nil
	}
	a.url = next.StartURL
}

// caused is what step i caused before step end began. What waited behind a
// dialog belongs to the step that answered it.
func (h *history) caused(i, end int) digest.Effects {
	s := h.steps[i]
	causes := h.causes.Through(end)
	e := causes.Of(i)
	if s.Reply.Outcome.DialogOpen || (end < len(h.steps) && answersDialog(h.steps[end])) {
		return digest.Effects{Alerts: s.Reply.Alerts}
	}
	if byHand(s) {
		e.Requests = h.sentByHand(i, end)
	}
	for j := i - 1; j >= 0 && answersDialog(s); j-- {
		if isAction(h.steps[j]) {
			opener := causes.Of(j)
			told := func(r digest.Request) bool { return r.Started.Before(s.Time) }
			e.Requests = append(e.Requests, slices.DeleteFunc(opener.Requests, told)...)
			e.Changes = append(opener.Changes, e.Changes...)
			break
		}
	}
	if end < len(h.steps) {
		// A request that outlasted the step may have been waiting for the next, as a long poll does.
		outlasts := func(r digest.Request) bool { return r.Started.Add(r.Duration).After(h.steps[end].Time) }
		e.Requests = slices.DeleteFunc(e.Requests, outlasts)
	}
	return e
}

// byHand is true of what a person did in Chrome, which is logged with none of its effects.
func byHand(s digest.Step) bool { return s.Human && s.Reply != nil && s.Reply.URL == "" }

func answersDialog(s digest.Step) bool {
	return (s.Reply != nil && s.Reply.Outcome.DialogAnswered) || (byHand(s) && s.Intent.Does(fact.DoAccept, fact.DoDismiss))
}

// sentByHand goes by time, as no call was there to follow the cause. Text becomes
// a step only once it is complete, so what typing sends is logged under the step before.
func (h *history) sentByHand(i, end int) []digest.Request {
	const prompt = 500 * time.Millisecond
	s := h.steps[i]
	typingFollows := end < len(h.steps) && h.steps[end].Intent.Does(fact.DoFill)
	return slices.DeleteFunc(slices.Clone(s.Requests), func(r digest.Request) bool {
		late := r.Started.Sub(s.Time) > prompt
		isFetch := r.Type != "Document"
		return !r.IsCall() || s.Intent.Does(fact.DoFill) || (isFetch && (late || h.causes.Polls(s, r.Exchange) || (typingFollows && r.Method == "GET")))
	})
}

// recall fills in what came before step i.
func (h *history) recall(i int, a *aftermath) {
	a.requested = map[string]bool{}
	var before, lastVisit digest.Page
	for j, s := range h.steps[:i+1] {
		a.typed = append(typedIn(s), a.typed...)
		a.typedHere = append(a.typedHere, typedIn(s)...)
		if pathOf(s.StartURL) != pathOf(a.step.StartURL) && isAction(s) {
			a.typedHere = nil
		}
		if j == i {
			break
		}
		for _, r := range s.Requests {
			a.requested[r.URL] = true
		}
		typedByHand := byHand(s) && s.Intent.Does(fact.DoFill)
		if s.Page.HasTree() && tabAfter(s) == a.step.Tab && !typedByHand {
			before = s.Page
		}
		if s.Page.HasTree() && pathOf(s.Page.URL) == pathOf(a.url) {
			lastVisit = s.Page
		}
	}
	a.before = h.read(before).Nodes
	a.lastVisit = h.read(lastVisit).Nodes
}

// typedIn returns the lines that a step typed, if they are telling enough to be looked for.
func typedIn(s digest.Step) []string {
	var typed []string
	for _, op := range s.Intent.Operations {
		if !s.Succeeded || (op.Verb != fact.DoFill && op.Verb != fact.DoAppend) {
			continue
		}
		for _, line := range flow.LinesOf(fact.Node{Name: op.Text}) {
			line = plainPart(line)
			telling := utf8.RuneCountInString(line) > 1 && line != "true" && line != "false"
			if telling && !flow.Vacuous(line) && !strings.Contains(line, "{{") {
				typed = append(typed, line)
			}
		}
	}
	return typed
}

var markup = regexp.MustCompile("^[#>-]+ |\\*+|`+|__|~~|\\]\\(\\S*\\)|[][]")

// plainPart is the longest piece of a line that a page shows as it was typed, even if it takes it for Markdown.
func plainPart(line string) string {
	const telling = 12
	longest := slices.MaxFunc(markup.Split(line, -1), func(a, b string) int { return len(a) - len(b) })
	if len(longest) < telling {
		return line
	}
	return strings.TrimSpace(longest)
}

// labelOf is the role and name that a ref last had before step i.
func (h *history) labelOf(ref string, i int) string {
	for _, s := range slices.Backward(h.steps[:i+1]) {
		for _, node := range h.read(s.Page).Nodes {
			if node.Ref == ref {
				return node.Label()
			}
		}
	}
	return ref
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

func pathOf(address string) string {
	path, _, _ := strings.Cut(withoutFragment(address), "?")
	return path
}

// sameLine is true of two nodes that read alike, whatever their refs and places.
func sameLine(a, b fact.Node) bool {
	return a.Role == b.Role && a.Text() == b.Text() && a.Value == b.Value && a.States == b.States
}

func hasLine(nodes []fact.Node, node fact.Node) bool {
	return slices.ContainsFunc(nodes, func(other fact.Node) bool { return sameLine(node, other) })
}

// changesBetween is the diff of a step that was recorded with none, as what a person does in Chrome is.
func changesBetween(before, after []fact.Node) []digest.Change {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	var changes []digest.Change
	for _, node := range after {
		i := slices.IndexFunc(before, func(old fact.Node) bool { return old.Ref != "" && old.Ref == node.Ref })
		switch {
		case i >= 0 && !sameLine(before[i], node):
			changes = append(changes, digest.Change{Op: "CHANGED", Node: node, Before: before[i]})
		case !hasLine(before, node):
			changes = append(changes, digest.Change{Op: "NEW", Node: node})
		}
	}
	for _, node := range before {
		if isRow(node) && !hasLine(after, node) {
			changes = append(changes, digest.Change{Op: "REMOVED", Node: node})
		}
	}
	return changes
}
