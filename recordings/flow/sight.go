package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Sight is what has been seen since a step began.
type Sight struct {
	Base string
	URL  string
	// Before is the page as the step found it, and Page as it is now.
	Before Page
	Page   Page
	// Brought are the lines that the step is known to have added or changed.
	Brought []fact.Node
	// Alerts are the messages and dialogs that came, whether or not they stayed.
	Alerts    []string
	Requests  []Exchange
	Result    string
	Downloads []string
}

// Exchange is a request. One that has ended with no status has a Failure.
type Exchange struct {
	Method  string
	URL     string
	Status  int
	Failure string
	// Background is true if the page sent it by itself.
	Background bool
}

func (x Exchange) pending() bool { return x.Status == 0 && x.Failure == "" }

// Result is the status, or what there is in place of one.
func (x Exchange) Result() string {
	if x.Status != 0 {
		return strconv.Itoa(x.Status)
	}
	return cmp.Or(x.Failure, "no answer")
}

// Meets reports whether a request is what an expectation asks for.
func (x Exchange) Meets(e Expectation, base string) bool {
	if e.Kind != Request {
		return false
	}
	want, err := ParseRequest(e.Value)
	return err == nil && !x.pending() && want.Names(x.Method, x.URL, base) && want.Accepts(x.Status)
}

// Holds judges an expectation whose variables have been filled in.
func (s Sight) Holds(e Expectation) bool {
	switch e.Kind {
	case URL:
		return MatchesURL(e.Value, s.URL, s.Base)
	case Request:
		return slices.ContainsFunc(s.Requests, func(x Exchange) bool { return x.Meets(e, s.Base) })
	case Alert:
		return slices.ContainsFunc(s.messages(), func(text string) bool { return Contains(e.Value, text) })
	case Result:
		return Matches(e.Value, s.Result) || Matches(`"`+e.Value+`"`, s.Result)
	case Download:
		return slices.ContainsFunc(s.Downloads, func(name string) bool { return Matches(e.Value, name) })
	}
	return s.Page.Holds(e)
}

func (s Sight) messages() []string {
	messages := slices.Clone(s.Alerts)
	for _, node := range s.Page.nodes {
		if slices.Contains([]string{"alert", "status", "log", "dialog", "alertdialog"}, node.Role) && node.Name != "" {
			messages = append(messages, tidy(node.Name))
		}
	}
	return messages
}

// Instead is what was seen in the place of something expected.
type Instead struct {
	// Actual is for the person, and is "none" if nothing comes near.
	Actual string
	// Value is what the expectation would have to say, or empty if nothing can take its place.
	Value string
}

var nothing = Instead{Actual: "none"}

// How alike two texts must be, from 0 to 1, for one to be taken for the other's
// successor: if the step brought it, if it is only part of a line, and if it was there before.
const (
	likeIfNew  = 0.35
	likeIfPart = 0.5
	likeIfOld  = 0.7
)

// Instead says what stands in the place of a step's ith expectation, which does not hold.
func (s Sight) Instead(step Instruction, i int) Instead {
	want := step.Expect[i]
	m := mending{Sight: s, want: want}
	// A value that happens to equal another variable's stays as it is.
	m.wording = Wording{Base: s.Base, Vars: step.Wording.Vars.usedIn(step.Written.Expect[i].Value)}
	for _, other := range step.Expect {
		if other.Kind != NoText && other.Kind != NoElement && s.Holds(other) {
			m.others = append(m.others, other)
		}
	}
	found := m.find()
	// What is offered must hold, and must say something.
	mended, err := step.Wording.Filled(Expectation{Kind: want.Kind, Value: found.Value})
	if err != nil || mended.Check() != nil || !s.Holds(mended) || (Vacuous(mended.Value) && want.Kind != URL) {
		found.Value = ""
	}
	return found
}

// mending looks for the successor of one expectation.
type mending struct {
	Sight
	want    Expectation
	wording Wording
	// others are the step's expectations that hold. What they match is taken.
	others []Expectation
}

func (m mending) find() Instead {
	switch m.want.Kind {
	case URL:
		return Instead{Actual: loose.Short(m.URL, m.Base), Value: m.wording.URL(m.URL)}
	case Request:
		return m.request()
	case Alert:
		return m.nearestOf(m.messages(), m.wording.Words)
	case Text:
		return m.text()
	case Element:
		return m.element()
	case Order:
		return m.order()
	case Result:
		return Instead{Actual: cmp.Or(m.Result, "none"), Value: m.wording.Whole(m.Result)}
	case Download:
		return m.nearestOf(m.Downloads, m.wording.Whole)
	}
	return Instead{Actual: "it is there"}
}

func likeness(a, b string) float64 {
	const longest = 400 // beyond this the distance costs too much, and says no more
	a = a[:min(len(a), longest)]
	b = b[:min(len(b), longest)]
	return 1 - float64(levenshtein.ComputeDistance(a, b))/float64(max(len(a), len(b), 1))
}

// nearest keeps the candidate that is most like what was wanted.
type nearest struct {
	Instead
	score float64
	found bool
}

func (n *nearest) offer(score float64, candidate Instead) {
	if !n.found || score > n.score {
		n.Instead = candidate
		n.score = score
		n.found = true
	}
}

func (n *nearest) best() Instead {
	if !n.found {
		return nothing
	}
	return n.Instead
}

// taken is true of a text that another of the step's expectations is about.
func (m mending) taken(node fact.Node) bool {
	alone := Sight{Page: NewPage([]fact.Node{node}), Alerts: []string{node.Text()}}
	return slices.ContainsFunc(m.others, func(other Expectation) bool {
		return slices.Contains([]Kind{Text, Alert, Element}, other.Kind) && alone.Holds(other)
	})
}

func (m mending) nearestOf(texts []string, word func(string) string) Instead {
	var n nearest
	for _, text := range texts {
		if !m.taken(fact.Node{Name: text}) {
			n.offer(likeness(m.want.Value, text), Instead{Actual: text, Value: word(text)})
		}
	}
	return n.best()
}

func (m mending) request() Instead {
	want, _ := ParseRequest(m.want.Value) // the flow has been checked
	var n nearest
	for _, x := range m.Requests {
		taken := slices.ContainsFunc(m.others, func(other Expectation) bool { return x.Meets(other, m.Base) })
		same := want.Names(x.Method, x.URL, m.Base)
		if !same && (taken || x.Background) {
			continue
		}
		short := loose.Short(x.URL, m.Base)
		score := likeness(want.Method+" "+want.URL, x.Method+" "+short)
		found := Instead{Actual: x.Method + " " + short + " " + x.Result(), Value: m.wording.Request(x.Method, x.URL, x.Result())}
		if same {
			score = 1
		}
		if same || x.Method == want.Method || score >= likeIfOld {
			n.offer(score, found)
		}
	}
	return n.best()
}

// unclaimed returns the page's lines that no other expectation is about, and
// how alike each must be to take the place of this one.
func (m mending) unclaimed(accept func(fact.Node) bool) (indexes []int, needed func(i int) float64) {
	old := map[string]bool{}
	for _, node := range m.Before.nodes {
		old[node.Role+" "+node.Text()] = true
	}
	isNew := func(i int) bool { return !old[m.Page.nodes[i].Role+" "+m.Page.nodes[i].Text()] }
	var brought []int
	for i, node := range m.Page.nodes {
		if node.Name == "" || !accept(node) || (isNew(i) && m.taken(node)) {
			continue
		}
		indexes = append(indexes, i)
		same := func(other fact.Node) bool { return other.Role == node.Role && other.Name == node.Name }
		if isNew(i) && slices.ContainsFunc(m.Brought, same) {
			brought = append(brought, i)
		}
	}
	return indexes, func(i int) float64 {
		switch {
		case !isNew(i):
			return likeIfOld
		case slices.Equal(brought, []int{i}): // the one thing that the step brought
			return 0
		}
		return likeIfNew
	}
}

func (m mending) text() Instead {
	indexes, needed := m.unclaimed(func(fact.Node) bool { return true })
	size := len(strings.Fields(m.want.Value))
	var n nearest
	for _, i := range indexes {
		for _, text := range m.passages(i, size) {
			score := likeness(m.want.Value, text)
			if score >= needed(i) && (!n.found || score-needed(i) > n.score) && !m.taken(m.Page.nodes[i]) {
				n.offer(score-needed(i), Instead{Actual: text, Value: m.wording.Words(text)})
			}
		}
	}
	return n.best()
}

// passages are the parts of node i that a pattern of so many words may have been
// about: a line, that with the label before it, or some words of a long line.
func (m mending) passages(i, size int) []string {
	const mostWords = 300
	passages := LinesOf(m.Page.nodes[i])
	for _, line := range slices.Clone(passages) {
		words := strings.Fields(line)
		for from := 0; len(words) > size+2 && from+size <= min(len(words), mostWords); from++ {
			part := strings.Join(words[from:from+size], " ")
			if likeness(m.want.Value, part) >= likeIfPart {
				passages = append(passages, part)
			}
		}
	}
	if i > 0 && len(passages) == 1 {
		label := tidy(m.Page.nodes[i-1].Text())
		if label != "" && strings.HasPrefix(m.want.Value, label+" ") {
			passages = append(passages, label+" "+passages[0])
		}
	}
	return passages
}

func (m mending) element() Instead {
	want, _ := ParseElement(m.want.Value) // the flow has been checked
	i := slices.IndexFunc(m.Page.nodes, want.Names)
	if i >= 0 {
		return m.asElement(want, m.Page.nodes[i])
	}
	indexes, needed := m.unclaimed(func(node fact.Node) bool { return node.Role == want.Role })
	var n nearest
	for _, i := range indexes {
		score := likeness(want.Name, m.Page.nodes[i].Text())
		if score >= needed(i) && !m.taken(m.Page.nodes[i]) {
			n.offer(score-needed(i), m.asElement(want, m.Page.nodes[i]))
		}
	}
	return n.best()
}

// asElement describes a node in as much detail as the pattern has.
func (m mending) asElement(want ElementPattern, node fact.Node) Instead {
	actual := ElementPattern{Role: node.Role, Name: tidy(node.Text())}
	mended := ElementPattern{Role: node.Role, Name: m.wording.Whole(node.Text())}
	if want.Value != nil {
		actual.Value = new(node.Value)
		mended.Value = new(m.wording.Whole(node.Value))
	}
	for _, state := range slices.Concat(want.With, want.Without) {
		if slices.Contains(StatesOf(node), state) {
			mended.With = append(mended.With, state)
		} else {
			mended.Without = append(mended.Without, state)
		}
	}
	actual.With = mended.With
	actual.Without = mended.Without
	return Instead{Actual: actual.String(), Value: mended.String()}
}

func (m mending) order() Instead {
	patterns := OrderedTexts(m.want.Value)
	for _, pattern := range patterns {
		if m.Page.Index(pattern) < 0 {
			return Instead{Actual: "no " + pattern}
		}
	}
	slices.SortStableFunc(patterns, func(a, b string) int { return m.Page.Index(a) - m.Page.Index(b) })
	actual := strings.Join(patterns, OrderSeparator)
	return Instead{Actual: actual, Value: m.wording.Vars.abstract(actual, keep)}
}
