package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// Page is a snapshot, ready to be held against expectations.
type Page struct {
	nodes []fact.Node
	// lines are its texts in document order, and text is all of them.
	lines []string
	text  string
}

// NewPage takes the lines of a snapshot, in document order.
func NewPage(nodes []fact.Node) Page {
	p := Page{nodes: nodes}
	for _, node := range nodes {
		p.lines = append(p.lines, LinesOf(node)...)
	}
	p.text = strings.Join(p.lines, "\n")
	return p
}

// LinesOf returns the texts that a node puts on its page.
func LinesOf(node fact.Node) []string {
	var lines []string
	for line := range strings.Lines(node.Text()) {
		line = tidy(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Lines returns the page's texts in document order.
func (p Page) Lines() []string { return p.lines }

// Nodes returns the page's snapshot.
func (p Page) Nodes() []fact.Node { return p.nodes }

// OnPage is true of the kinds of expectation that Page.Holds judges.
func (k Kind) OnPage() bool {
	return slices.Contains([]Kind{Text, NoText, Element, NoElement, Order}, k)
}

// Holds judges an expectation of the page's content.
func (p Page) Holds(e Expectation) bool {
	switch e.Kind {
	case Text:
		return Contains(e.Value, p.text)
	case NoText:
		return !Contains(e.Value, p.text)
	case Element:
		return p.hasElement(e.Value)
	case NoElement:
		return !p.hasElement(e.Value)
	case Order:
		return p.hasInOrder(OrderedTexts(e.Value))
	}
	return false
}

// Count says how often the page has a pattern's words.
func (p Page) Count(pattern string) int {
	// Doubling the line ends keeps one match from using up the edge of the next.
	return len(wordsOf(pattern).FindAllStringIndex(strings.ReplaceAll(p.text, "\n", "\n\n"), -1))
}

// Index is where in the page's text a pattern's words first are, or -1.
func (p Page) Index(pattern string) int {
	found := wordsOf(pattern).FindStringSubmatchIndex(p.text)
	if found == nil {
		return -1
	}
	return found[2]
}

// OrderSeparator stands between the texts of an order expectation.
const OrderSeparator = " > "

// OrderedTexts returns the patterns of an order expectation.
func OrderedTexts(value string) []string { return strings.Split(value, OrderSeparator) }

func (p Page) hasInOrder(patterns []string) bool {
	rest := p.text
	for _, pattern := range patterns {
		found := wordsOf(pattern).FindStringSubmatchIndex(rest)
		if found == nil {
			return false
		}
		rest = rest[found[3]:]
	}
	return true
}

func (p Page) hasElement(text string) bool {
	want, err := ParseElement(text)
	return err == nil && slices.ContainsFunc(p.nodes, want.Matches)
}

// ElementPattern is the value of an element expectation.
type ElementPattern struct {
	Role string
	// Name is empty for any, and Value is nil for any.
	Name  string
	Value *string
	// With and Without are the states that it must and must not have.
	With    []string
	Without []string
}

// States are those that an element expectation can name.
var States = []string{
	"checked", "mixed", "selected", "pressed", "expanded", "collapsed", "current",
	"ascending", "descending", "disabled", "readonly", "required", "invalid",
}

const quotedText = `("(?:[^"\\]|\\.)*")`

var elementForm = regexp.MustCompile(`^([a-z]+)(?:\s+` + quotedText + `)?(?:\s+value=` + quotedText + `)?((?:\s+[a-z]+)*)$`)

// ParseElement reads a line as a snapshot prints it, less its ref: textbox "Qty" value="3" not disabled.
func ParseElement(text string) (ElementPattern, error) {
	parts := elementForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return ElementPattern{}, fmt.Errorf(`an element is written as in textbox "Qty" value="3" not disabled, not %q`, text)
	}
	p := ElementPattern{Role: parts[1], Name: unquote(parts[2])}
	if parts[3] != "" {
		p.Value = new(unquote(parts[3]))
	}
	negated := false
	for _, word := range strings.Fields(parts[4]) {
		switch {
		case word == "not":
		case !slices.Contains(States, word):
			return ElementPattern{}, fmt.Errorf("%q is not a state: put the name in double quotes, or use one of %s", word, strings.Join(States, ", "))
		case negated:
			p.Without = append(p.Without, word)
		default:
			p.With = append(p.With, word)
		}
		negated = word == "not"
	}
	if negated {
		return ElementPattern{}, fmt.Errorf("not needs a state after it in %q", text)
	}
	return p, nil
}

var (
	quoteEscaper   = strings.NewReplacer(`\*`, `\*`, `\`, `\\`, `"`, `\"`)
	quoteUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, " ")
)

func quote(pattern string) string { return `"` + quoteEscaper.Replace(pattern) + `"` }

func unquote(text string) string {
	if text == "" {
		return ""
	}
	return quoteUnescaper.Replace(text[1 : len(text)-1])
}

// Names reports whether a node is the element meant, whatever its value and states.
func (p ElementPattern) Names(node fact.Node) bool {
	if node.Role != p.Role {
		return false
	}
	names := append(LinesOf(node), node.Name, node.Text())
	return p.Name == "" || slices.ContainsFunc(names, func(name string) bool { return Matches(p.Name, name) })
}

// Matches reports whether a node is the element meant, and as it should be.
func (p ElementPattern) Matches(node fact.Node) bool {
	if !p.Names(node) || (p.Value != nil && !Matches(*p.Value, node.Value)) {
		return false
	}
	states := StatesOf(node)
	has := func(state string) bool { return slices.Contains(states, state) }
	lacks := func(state string) bool { return !has(state) }
	return !slices.ContainsFunc(p.With, lacks) && !slices.ContainsFunc(p.Without, has)
}

// StatesOf returns those of a node's states that an expectation can name.
func StatesOf(node fact.Node) []string {
	states, _, _ := strings.Cut(node.States, "options=")
	return slices.DeleteFunc(strings.Fields(states), func(state string) bool { return !slices.Contains(States, state) })
}

func (p ElementPattern) String() string {
	words := []string{p.Role}
	if p.Name != "" {
		words = append(words, quote(p.Name))
	}
	if p.Value != nil {
		words = append(words, "value="+quote(*p.Value))
	}
	words = append(words, p.With...)
	for _, state := range p.Without {
		words = append(words, "not "+state)
	}
	return strings.Join(words, " ")
}
