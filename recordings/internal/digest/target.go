package digest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// NameTargets gives each element of a run its Target. tree reads a recorded page.
func NameTargets(steps []Step, tree func(Page) fact.Tree) {
	pages := map[string]Page{}
	for _, s := range steps {
		var before fact.Tree
		if len(s.Elements) > 0 {
			before = tree(pages[s.Tab])
		}
		for i := range s.Elements {
			s.Elements[i].name(s, before)
		}
		if s.Page.HasTree() || (s.Reply != nil && s.Reply.Navigated) {
			pages[cmp.Or(s.EndTab, s.Tab)] = s.Page
		}
	}
}

// name chooses, of the targets that matched the element alone, the first that will do so again.
func (el *Element) name(s Step, before fact.Tree) {
	if len(el.Unique) == 0 {
		el.Unique = el.uniqueIn(before, TextAt(Decode(s.Args), el.Arg))
	}
	var brittle []string
	for _, target := range el.Unique {
		lasting, lasts := el.lasting(target, s.Home, before)
		if lasts {
			el.Target = lasting
			el.Checked = true
			return
		}
		brittle = append(brittle, target)
	}
	el.Checked = len(brittle) > 0
	el.Target = cmp.Or(append(brittle, el.CSS, el.TestID, el.Label())...)
}

// Selectors are those of the unique targets that are CSS, and hold no generated id.
func (el Element) Selectors() []string {
	return slices.DeleteFunc(slices.Clone(el.Unique), func(target string) bool {
		return strings.HasPrefix(target, el.Role+` "`) || strings.HasPrefix(target, "text=") || Generated(target)
	})
}

// uniqueIn works out the unique targets of an element that was recorded without
// them, from the page before its step and the target that its call was given.
func (el Element) uniqueIn(before fact.Tree, given string) []string {
	var unique []string
	alike := namesakes(before, el.Role, func(name string) bool { return name == el.Name })
	inRow := func(context string) bool { return context == el.Row }
	switch {
	case el.Name == "":
	case given == el.Label() || len(alike) == 1:
		unique = append(unique, el.Label())
	case el.Row != "" && (given == el.String() || count(alike, inRow) == 1):
		unique = append(unique, el.String())
	}
	if el.TestID != "" && (given == el.TestID || el.CSS == el.Tag+el.TestID) {
		unique = append(unique, el.TestID)
	}
	if el.CSS != "" && len(el.Frames)+len(el.Shadow) == 0 {
		unique = append(unique, el.CSS)
	}
	return unique
}

// lasting returns a target with masks in place of its ages and ids. It does not
// last if those were all that told the element from others.
func (el Element) lasting(target, home string, before fact.Tree) (masked string, lasts bool) {
	context, isNamed := strings.CutPrefix(target, el.Label())
	if !isNamed || el.Name == "" {
		return target, !Generated(target)
	}
	context = strings.TrimPrefix(context, " in ")
	name := loose.Content(el.Name, home)
	place := loose.Content(context, home)
	if name == el.Name && place == context {
		return target, true
	}
	alike := namesakes(before, el.Role, matcher(name))
	rivals := len(alike)
	masked = el.Role + " " + Quote(name)
	if context != "" {
		rivals = count(alike, matcher(place))
		masked += " in " + place
	}
	return masked, rivals <= 1 && hasWord.MatchString(name)
}

var (
	hasWord = regexp.MustCompile(`\pL`)
	// generatedName finds what frameworks make up: ember412, :r1f:, mui-37, css-1x9fq2b.
	generatedName = regexp.MustCompile(`\d{3,}|[-_]\d+\b|(?:\\:|«|_)[rR]_?[0-9a-z]{1,4}(?:\\:|»|_)|\d[a-z]+\d|ember\d`)
	childPosition = regexp.MustCompile(`:nth-child\(\d+\)`)
)

// Generated is true of a selector or text that holds an id which another run may not have.
func Generated(target string) bool {
	target = childPosition.ReplaceAllString(target, "")
	return generatedName.MatchString(target) || loose.Content(target, "") != target
}

func matcher(masked string) func(string) bool {
	return regexp.MustCompile("^" + loose.Pattern(masked, ".*") + "$").MatchString
}

// namesakes returns, for each control of a role whose name is accepted, the contexts that it is in.
func namesakes(tree fact.Tree, role string, accept func(name string) bool) [][]string {
	var found [][]string
	var above []fact.Node
	for _, node := range tree.Nodes {
		for len(above) > 0 && above[len(above)-1].Depth >= node.Depth {
			above = above[:len(above)-1]
		}
		if node.Ref != "" && node.Role == role && accept(node.Name) {
			contexts := []string{node.Context}
			for _, outer := range above {
				contexts = append(contexts, outer.Label())
			}
			found = append(found, contexts)
		}
		above = append(above, node)
	}
	return found
}

func count(contexts [][]string, accept func(string) bool) int {
	n := 0
	for _, around := range contexts {
		if slices.ContainsFunc(around, accept) {
			n++
		}
	}
	return n
}
