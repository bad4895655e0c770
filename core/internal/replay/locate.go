package replay

import (
	"cmp"
	"context"
	"fmt"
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
	if want.Name != "" {
		ways = append(ways, way{name: "its text", target: ax.Target{Text: want.Name}, accept: s.alike, anyRow: true})
	}
	if want.Locator.CSS != "" {
		ways = append(ways, way{name: byCSS, target: ax.Target{CSS: want.Locator.CSS}, accept: s.acceptsCSS})
	}
	return ways
}

// run tries each way. A weaker way never overrules a stronger one that finds a
// new twin, and never settles for an element that is only in the same place.
func (s search) run(ctx context.Context) (sighting, error) {
	most := 0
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
	return sighting{matches: most}, nil
}

func (s search) sighted(el recordings.Element, way string, hasTwins bool) sighting {
	want := s.want
	changed := el.Role != want.Role || el.Name != want.Name || el.Context != want.Context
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

// sameRow lets a row's ids and times change. A context that only told twins
// apart goes when they do.
func (s search) sameRow(el recordings.Element) bool {
	return !s.want.InRow() || recordings.Alike(el.Context, s.want.Context)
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
	return s.exact(el) && el.Role == s.want.Role && !newlyRisky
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
	return cmp.Or(text, el.Locator.TestID, el.Locator.CSS)
}

// twinsIn counts the nodes of a recorded tree that read as el does, in its row.
func twinsIn(tree recordings.Tree, el recordings.Element) int {
	const outside = -1
	count := 0
	rowDepth := outside
	for _, node := range tree.Nodes {
		if node.Depth <= rowDepth {
			rowDepth = outside
		}
		inPlace := !el.InRow() || rowDepth != outside || node.Context == el.Context
		if inPlace && node.Role == el.Role && node.Name == el.Name {
			count++
		}
		if rowDepth == outside && node.Label() == el.Context {
			rowDepth = node.Depth
		}
	}
	return count
}
