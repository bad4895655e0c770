package export

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

func isRow(node fact.Node) bool {
	return slices.Contains([]string{"row", "listitem", "article"}, node.Role)
}

func isProse(node fact.Node) bool {
	return node.Ref == "" && (isRow(node) || slices.Contains([]string{"text", "status", "alert", "log"}, node.Role))
}

func isLandmark(node fact.Node) bool {
	return node.Ref == "" && !isProse(node) && !slices.Contains([]string{"heading", "dialog", "alertdialog", "tooltip"}, node.Role)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// steady is false of a line that the page changes by itself, or shows only while it works.
func (a aftermath) steady(node fact.Node) bool {
	return !a.causes.Ticks(node) && !progress.MatchString(node.Name) && node.Role != "progressbar" && node.Role != "timer"
}

// netChanges leaves out the lines that the step brought and then changed or took away again.
func (a aftermath) netChanges() (brought, removed []digest.Change) {
	for _, c := range a.caused.Changes {
		was := c.Before
		if c.Op == "REMOVED" {
			was = c.Node
		}
		earlier := slices.IndexFunc(brought, func(b digest.Change) bool { return isSuccessor(b.Node, was) })
		if earlier >= 0 {
			c.Before = brought[earlier].Before
			brought = slices.Delete(brought, earlier, earlier+1)
		}
		switch {
		case c.Op == "NEW", c.Op == "CHANGED":
			brought = append(brought, c)
		case c.Op == "REMOVED" && earlier < 0:
			removed = append(removed, c)
		}
	}
	// What was inside a dialog or a row went with it, and has no line to say so.
	if len(removed) > 0 && len(a.page) > 0 {
		brought = slices.DeleteFunc(brought, func(c digest.Change) bool { return c.Node.Role != "order" && !hasLine(a.page, c.Node) })
	}
	return slices.DeleteFunc(brought, a.midway), removed
}

// isSuccessor is true if a later change speaks of this node.
func isSuccessor(node, was fact.Node) bool {
	return node.Role == was.Role && node.Name == was.Name && node.Ref == was.Ref
}

// midway is true of a line that was read while a request was under way, and was gone by the next action.
func (a aftermath) midway(c digest.Change) bool {
	pending := func(x digest.Exchange) bool { return x.Result() == digest.Pending }
	if a.next == nil || a.next.Reply == nil || !slices.ContainsFunc(a.step.Reply.Requests, pending) {
		return false
	}
	return slices.ContainsFunc(a.next.Reply.Changes, func(later digest.Change) bool {
		return isSuccessor(c.Node, later.Before) || (later.Op == "REMOVED" && isSuccessor(c.Node, later.Node))
	})
}

// changes expects the most telling of the lines that a step brought, in their own order.
func (x *expecting) changes(brought []digest.Change, most int) {
	brought = slices.DeleteFunc(slices.Clone(brought), func(c digest.Change) bool { return !x.checkable(c) })
	ranked := slices.Clone(brought)
	slices.SortStableFunc(ranked, func(a, b digest.Change) int { return x.weight(b) - x.weight(a) })
	if len(ranked) > most {
		// The end of a list is where its total is, and where a short one shows.
		last := slices.IndexFunc(ranked, func(c digest.Change) bool { return x.weight(c) < x.weight(ranked[most-1]) })
		if last < 0 {
			last = len(ranked)
		}
		ranked = append(ranked[:most-1], ranked[last-1])
	}
	// Controls and explanations are seldom what goes wrong, and a form has many.
	room := map[int]int{plainControl: mostControls, explanation: mostExplanations}
	for _, c := range brought {
		left, isLimited := room[x.weight(c)]
		if !slices.Contains(ranked, c) || (isLimited && left == 0) || (c.Op == "NEW" && x.covered(c.Node)) {
			continue
		}
		if isLimited {
			room[x.weight(c)]--
		}
		x.change(c)
	}
}

func (x *expecting) checkable(c digest.Change) bool {
	node := c.Node
	ownAlert := node.Role == "alert" && x.step.Acts // it has an expectation of its own
	if !x.steady(node) || node.Secret() || ownAlert || x.enteredBy(node) {
		return false
	}
	if isLandmark(node) && node.Value == "" {
		return false
	}
	return !flow.Vacuous(x.wording.Words(node.Text()+" "+node.Value)) || !slices.Equal(flow.StatesOf(node), flow.StatesOf(c.Before))
}

// enteredBy is true of a field that the step itself set, which its tool confirms.
func (a aftermath) enteredBy(node fact.Node) bool {
	isField := func(el digest.Element) bool { return el.Role == node.Role && el.Name == node.Name }
	return a.step.Intent.Does(fact.DoFill, fact.DoAppend, fact.DoSelect, fact.DoUpload) && slices.ContainsFunc(a.step.Elements, isField)
}

// How much a line tells of whether its step went well.
const (
	plainControl = iota
	explanation
	plainContent
	figure
	headline
	typedContent
)

func (x *expecting) weight(c digest.Change) int {
	const sentence = 60
	node := c.Node
	text := node.Text() + " " + node.Value
	switch {
	case slices.ContainsFunc(x.typed, func(typed string) bool { return repeats(text, typed) }):
		return typedContent
	case c.Op == "CHANGED", !isRow(node) && node.Role != "text" && node.Ref == "":
		return headline
	case hasDigit(x.wording.Words(text)):
		return figure
	case node.Role == "text" && len(node.Name) > sentence:
		return explanation
	case node.Ref == "", node.Value != "", node.Role == "option":
		return plainContent
	}
	return plainControl
}

func (x *expecting) change(c digest.Change) {
	node := c.Node
	sameStates := slices.Equal(flow.StatesOf(node), flow.StatesOf(c.Before))
	switch {
	case c.Op == "CHANGED" && c.Before.Role != "" && (node.Value != c.Before.Value || !sameStates):
		x.element(node, c.Before)
		if node.Text() != c.Before.Text() && isProse(node) {
			x.line(node, "")
		}
	case isProse(node):
		x.newLines(node, c.Before)
	default:
		x.element(node, fact.Node{States: node.States})
	}
}

// newLines expects those lines of a text that it did not have before.
func (x *expecting) newLines(node, before fact.Node) {
	const most = 4
	lines := flow.LinesOf(node)
	if len(lines) == 1 {
		x.line(node, firstNewWords(lines[0], before.Text()))
		return
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(flow.LinesOf(before), line) })
	for _, line := range lines[:min(len(lines), most)] {
		x.add(flow.Text, x.wording.Words(line))
	}
}

// firstNewWords is where a text departs from what it was.
func firstNewWords(text, was string) string {
	words := strings.Fields(text)
	old := strings.Fields(was)
	same := 0
	for same < len(words) && same < len(old) && words[same] == old[same] {
		same++
	}
	return strings.Join(words[same:], " ")
}

// line expects a node's text, in a form that no other line of the page could
// satisfy. Of a long text it quotes the part from about focus on.
func (x *expecting) line(node fact.Node, focus string) {
	text := strings.Join(flow.LinesOf(node), " ")
	const lead = 100
	at := strings.Index(text, focus)
	if at > lead {
		x.add(flow.Text, x.wording.Words(text[at:]))
		return
	}
	words := x.wording.Words(text)
	if flow.Vacuous(words) {
		return
	}
	alone := x.count(words) <= 1
	twins := 0
	for _, other := range x.page {
		if other.Role == node.Role && other.Text() == node.Text() {
			twins++
		}
	}
	switch {
	case isProse(node) && alone && strings.Contains(words, " "):
		x.add(flow.Text, words)
	case isProse(node) && twins > 1 && x.anchored(node, words):
	default:
		x.element(node, node)
	}
}

func (x *expecting) count(words string) int {
	filled, _ := x.wording.Filled(flow.Expectation{Kind: flow.Text, Value: words}) // its variables are the wording's own
	return x.shown.Count(filled.Value)
}

// anchored expects a line that has twins together with the label before it, which is new or not.
func (x *expecting) anchored(node fact.Node, words string) bool {
	const longestLabel = 40
	found := false
	for i, other := range x.page {
		if i == 0 || !sameLine(node, other) {
			continue
		}
		label := x.page[i-1]
		pair := x.wording.Words(label.Text()) + " " + words
		usable := label.Name != "" && len(label.Text()) <= longestLabel && x.steady(label) && x.count(pair) == 1
		if usable && !followsIn(x.before, label, node) {
			x.add(flow.Text, pair)
			found = true
		}
	}
	return found
}

func followsIn(nodes []fact.Node, label, node fact.Node) bool {
	for i := 1; i < len(nodes); i++ {
		if sameLine(nodes[i-1], label) && sameLine(nodes[i], node) {
			return true
		}
	}
	return false
}

var plainLabel = regexp.MustCompile(`^\p{Lu}[\pL :]{1,24}$`)

// element expects a node with its value and states, as far as they differ from was.
func (x *expecting) element(node, was fact.Node) {
	pattern := x.wording.Element(node, was)
	if pattern.Value != nil && *pattern.Value == "*" {
		pattern.Value = nil
	}
	saysMore := pattern.Value != nil || len(pattern.With)+len(pattern.Without) > 0
	// A guess goes by what is near the element, which is no part of what the step did.
	if node.Guessed && (!saysMore || (pattern.Value != nil && !plainLabel.MatchString(node.Name))) {
		pattern.Name = ""
	}
	if saysMore || !flow.Vacuous(pattern.Name) {
		x.add(flow.Element, pattern.String())
	}
}

// removals expects rows and dialogs to be gone, and other lines if there is nothing else to go by.
func (x *expecting) removals(removed []digest.Change) {
	nothingElse := !slices.ContainsFunc(x.list, func(e flow.Expectation) bool { return e.Kind.OnPage() })
	start := len(x.list)
	for _, c := range removed {
		node := c.Node
		telling := isRow(node) || node.Role == "dialog" || node.Role == "alertdialog"
		// A twin may be in the part of a large page that was not read.
		certain := len(x.page) > 0 && (telling || (nothingElse && len(x.page) < wholePage && !isLandmark(node)))
		pattern := x.wording.Element(node, node)
		if !certain || node.Guessed || !x.steady(node) || flow.Vacuous(pattern.Name) || len(x.list)-start == mostRemovals {
			continue
		}
		e := flow.Expectation{Kind: flow.NoElement, Value: pattern.String()}
		filled, err := x.wording.Filled(e)
		if err == nil && x.shown.Holds(filled) {
			x.add(e.Kind, e.Value)
		}
	}
}

// order expects the first rows that changed places, as sorting and dragging make them.
func (x *expecting) order(before []fact.Node) {
	const most = 3
	rows := func(nodes, others []fact.Node) []string {
		var texts []string
		for _, node := range nodes {
			isItem := isRow(node) || strings.Contains(node.States, "draggable")
			inOthers := slices.ContainsFunc(others, func(other fact.Node) bool { return other.Role == node.Role && other.Text() == node.Text() })
			if isItem && inOthers && !slices.Contains(texts, node.Text()) {
				texts = append(texts, node.Text())
			}
		}
		return texts
	}
	now := rows(x.page, before)
	was := rows(before, x.page)
	var patterns []string
	for i, text := range now {
		words := x.wording.Words(text)
		if (len(patterns) > 0 || text != was[i]) && len(patterns) < most && !flow.Vacuous(words) {
			patterns = append(patterns, words)
		}
	}
	x.add(flow.Order, strings.Join(patterns, flow.OrderSeparator))
}
