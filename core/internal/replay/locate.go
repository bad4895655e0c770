package replay

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/recordings"
)

// finder returns the first few elements that a target matches, and their number.
type finder func(context.Context, ax.Target) ([]recordings.Element, int, error)

// search is one attempt to find a recorded element again.
type search struct {
	find finder
	want recordings.Element
	// twins counts the elements like it that the recorded page had.
	twins func() int
	// rowsAlike counts those in rows that differ from its own only in their numbers.
	rowsAlike func() int
}

// sighting is the result of a search: one element, or how many matched instead.
type sighting struct {
	element recordings.Element
	matches int
	// fallback says how it was found, if not by what identified it best.
	fallback string
}

// way is one way to look for an element.
type way struct {
	name   string
	target ax.Target
	accept func(recordings.Element) bool
	// anyRow is true where only accept tells the recorded row from the others.
	anyRow bool
}

const (
	byTestID = "its test id"
	byCSS    = "CSS"
)

// ways lists those that the recording allows, from the most telling to the least.
func (s search) ways() []way {
	want := s.want
	named := want.Role != "" && want.Name != ""
	lasting := recordings.Stable(want.Name, "")
	var ways []way
	if want.Locator.TestID != "" {
		ways = append(ways, way{name: byTestID, target: ax.Target{CSS: want.Locator.TestID}, accept: s.renamed})
	}
	if named {
		target := ax.Target{Role: want.Role, Name: want.Name, Context: want.Context}
		ways = append(ways, way{name: "role, name and context", target: target, accept: s.exact})
	}
	if named && want.Context != "" {
		target := ax.Target{Role: want.Role, Name: want.Name}
		ways = append(ways, way{name: "role and name", target: target, accept: s.alike, anyRow: true})
	}
	// Among many rows, only a search for its own finds it.
	for _, row := range s.rowPatterns() {
		target := ax.Target{Role: want.Role, Name: want.Name, Context: row}
		ways = append(ways, way{name: "role, name and row", target: target, accept: s.alike})
	}
	if named && lasting != want.Name {
		target := ax.Target{Role: want.Role, Name: lasting}
		ways = append(ways, way{name: "role and name", target: target, accept: s.alike, anyRow: true})
	}
	if want.Name != "" {
		ways = append(ways, way{name: "its text", target: ax.Target{Text: want.Name}, accept: s.alike, anyRow: true})
	}
	if want.Locator.CSS != "" {
		ways = append(ways, way{name: byCSS, target: ax.Target{CSS: want.Locator.CSS}, accept: s.acceptsCSS})
	}
	// These outlast a generated id in that selector.
	for _, text := range want.Locator.Unique {
		target, err := ax.ParseTarget(text)
		switch {
		case err != nil || target.Role != "" || text == want.Locator.CSS:
		case s.imported() || byNameAttribute.MatchString(text):
			ways = append(ways, way{name: byCSS, target: target, accept: s.renamed})
		default:
			ways = append(ways, way{name: byCSS, target: target, accept: s.alike})
		}
	}
	return ways
}

var byNameAttribute = regexp.MustCompile(`^\w+\[name=`)

// rowPatterns is the element's row with masks for its ages and ids, and then for its counts.
func (s search) rowPatterns() []string {
	if !s.want.InRow() || s.want.Name == "" {
		return nil
	}
	row := s.want.Context
	patterns := []string{row, recordings.Stable(row, "")}
	if s.countsMayChange() {
		patterns = append(patterns, withoutNumbers(row))
	}
	return slices.Compact(patterns)[1:]
}

// countsMayChange is true unless only their numbers told the recorded rows apart.
func (s search) countsMayChange() bool {
	return slices.Contains(s.want.Locator.Unique, label(recordings.Element{Role: s.want.Role, Name: s.want.Name})) || s.rowsAlike() == 1
}

var numbers = regexp.MustCompile(`[\d*]+(?:[., ]+[\d*]+)*`)

func withoutNumbers(row string) string {
	return numbers.ReplaceAllString(recordings.Stable(row, ""), "*")
}

// run tries each way. A weaker way never overrules a stronger one that finds a
// new twin, and never settles for an element that is only in the same place.
func (s search) run(ctx context.Context) (sighting, error) {
	most := 0
	var first []recordings.Element
	for _, way := range s.ways() {
		found, total, err := s.find(ctx, way.target)
		if err != nil {
			return sighting{}, err
		}
		if total == len(found) {
			found = s.samePlace(slices.DeleteFunc(found, func(el recordings.Element) bool { return !way.accept(el) }))
			total = len(found)
		} else if way.anyRow {
			continue // too many to tell whether any is in the right row
		}
		if len(first) == 0 {
			first = found
		}
		switch {
		case total == 1:
			return s.sighted(found[0], way.name, most > 1), nil
		case way.name == byTestID: // a test id may be shared by design
		case total > 1 && !s.imported() && total != s.twins():
			return sighting{matches: total}, nil
		default:
			most = max(most, total)
		}
	}
	// Chrome's player takes the first of several.
	if s.imported() && len(first) > 0 {
		return s.sighted(first[0], "the first of its matches", true), nil
	}
	return sighting{matches: most}, nil
}

func (s search) sighted(el recordings.Element, way string, hasTwins bool) sighting {
	want := s.want
	same := func(a, b string) bool { return recordings.Stable(a, "") == recordings.Stable(b, "") }
	changed := el.Role != want.Role || !same(el.Name, want.Name) || !same(el.Context, want.Context)
	lostTestID := way != byTestID && want.Locator.TestID != "" && el.Locator.TestID != want.Locator.TestID
	lostName := way == byCSS && want.Name != "" && s.imported()

	found := sighting{element: el, matches: 1}
	if changed && !s.imported() {
		found.fallback = fmt.Sprintf("fallback: found %s by %s; it is now %s", label(want), way, label(el))
	} else if hasTwins || lostTestID || lostName {
		found.fallback = fmt.Sprintf("fallback: found %s by %s", label(want), way)
	}
	return found
}

// imported is true for an element of which only selectors are known.
func (s search) imported() bool { return s.want.Ref == "" }

// samePlace keeps those in the recorded frame and shadow root, if there are any.
func (s search) samePlace(found []recordings.Element) []recordings.Element {
	same := slices.DeleteFunc(slices.Clone(found), func(el recordings.Element) bool {
		return !slices.Equal(el.Locator.Frames, s.want.Locator.Frames) || !slices.Equal(el.Locator.Shadow, s.want.Locator.Shadow)
	})
	if len(same) == 0 {
		return found
	}
	return same
}

func (s search) exact(el recordings.Element) bool {
	return !s.want.InRow() || el.Context == s.want.Context
}

// sameRow lets a row's ids, times and counts change. A context that only told
// twins apart goes when they do.
func (s search) sameRow(el recordings.Element) bool {
	if !s.want.InRow() || recordings.Stable(el.Context, "") == recordings.Stable(s.want.Context, "") {
		return true
	}
	return withoutNumbers(el.Context) == withoutNumbers(s.want.Context) && s.countsMayChange()
}

func (s search) alike(el recordings.Element) bool {
	if s.imported() {
		return strings.EqualFold(el.Name, s.want.Name) || s.want.Role == ""
	}
	sameKind := el.Role == s.want.Role || (pressable(el.Role) && pressable(s.want.Role))
	return sameKind && s.sameRow(el) && recordings.Alike(el.Name, s.want.Name)
}

func pressable(role string) bool { return role == "button" || role == "link" || role == "clickable" }

// renamed accepts a new name, unless it is a risky one that nobody said yes to.
func (s search) renamed(el recordings.Element) bool {
	if s.imported() {
		return true
	}
	newlyRisky := gate.RiskOfPress(el.Role, el.Name, "") != "" && gate.RiskOfPress(s.want.Role, s.want.Name, "") == ""
	return s.sameRow(el) && el.Role == s.want.Role && !newlyRisky
}

// acceptsCSS trusts an id or a name attribute, but a position only with the same
// name and row: whatever comes next slides into the place of what is gone.
func (s search) acceptsCSS(el recordings.Element) bool {
	positional := strings.Contains(s.want.Locator.CSS, " > ")
	return s.renamed(el) && (s.imported() || !positional || recordings.Alike(el.Name, s.want.Name))
}

func label(el recordings.Element) string {
	text := el.Role
	if el.Name != "" {
		text = strings.TrimSpace(text + " " + strconv.Quote(el.Name))
	}
	if el.Context != "" {
		text += " in " + el.Context
	}
	return cmp.Or(text, el.Locator.TestID, el.Locator.CSS, strings.Join(el.Locator.Unique, ", "))
}

// twinsIn counts the nodes of a recorded tree that read as el does, in its row.
func twinsIn(tree recordings.Tree, el recordings.Element) int {
	return countIn(tree, el, func(row string) bool { return row == el.Context })
}

// rowsAlikeIn counts those in any row that differs from el's only in its numbers.
func rowsAlikeIn(tree recordings.Tree, el recordings.Element) int {
	own := withoutNumbers(el.Context)
	return countIn(tree, el, func(row string) bool { return row != "" && withoutNumbers(row) == own })
}

func countIn(tree recordings.Tree, el recordings.Element, isItsRow func(string) bool) int {
	const outside = -1
	count := 0
	rowDepth := outside
	for _, node := range tree.Nodes {
		if node.Depth <= rowDepth {
			rowDepth = outside
		}
		inPlace := !el.InRow() || rowDepth != outside || isItsRow(node.Context)
		if inPlace && node.Role == el.Role && node.Name == el.Name {
			count++
		}
		if rowDepth == outside && isItsRow(node.Label()) {
			rowDepth = node.Depth
		}
	}
	return count
}
