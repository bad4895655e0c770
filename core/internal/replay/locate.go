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

// run tries the ways to find the element, from the most telling to the least.
// A weaker way never overrules a stronger one that finds a new twin, and never
// settles for an element that is only in the same place.
func (s search) run(ctx context.Context) (sighting, error) {
	want, loc := s.want, s.want.Locator
	ways := []struct {
		name   string
		target ax.Target
		usable bool
		accept func(recordings.Element) bool
		// anyRow is true where only accept tells the recorded row from the others.
		anyRow bool
	}{
		{"its test id", ax.Target{CSS: loc.TestID}, loc.TestID != "", s.renamed, false},
		{"role, name and context", ax.Target{Role: want.Role, Name: want.Name, Context: want.Context}, want.Role != "" && want.Name != "", s.exact, false},
		{"role and name", ax.Target{Role: want.Role, Name: want.Name}, want.Role != "" && want.Name != "" && want.Context != "", s.alike, true},
		{"its text", ax.Target{Text: want.Name}, want.Name != "", s.alike, true},
		{"CSS", ax.Target{CSS: loc.CSS}, loc.CSS != "", s.byCSS, false},
	}
	most := 0
	for i, way := range ways {
		if !way.usable {
			continue
		}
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
		byTestID := i == 0
		switch {
		case total == 1:
			return s.sighted(found[0], way.name, !byTestID && loc.TestID != "" && found[0].Locator.TestID != loc.TestID || most > 1), nil
		case total > 1 && !byTestID && !s.imported() && total != s.twins():
			return sighting{matches: total}, nil
		case !byTestID:
			most = max(most, total)
		}
	}
	return sighting{matches: most}, nil
}

func (s search) sighted(el recordings.Element, way string, secondChoice bool) sighting {
	found := sighting{element: el, matches: 1}
	if changed := el.Role != s.want.Role || el.Name != s.want.Name || el.Context != s.want.Context; changed && !s.imported() {
		found.fallback = fmt.Sprintf("fallback: found %s by %s; it is now %s", label(s.want), way, label(el))
	} else if secondChoice || way == "CSS" && s.want.Name != "" && s.imported() {
		found.fallback = fmt.Sprintf("fallback: found %s by %s", label(s.want), way)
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
	return s.sameRow(el) && recordings.Alike(el.Name, s.want.Name) && (el.Role == s.want.Role || pressable(el.Role) && pressable(s.want.Role))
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

// byCSS trusts an id or a name attribute, but a position only with the same
// name and row: whatever comes next slides into the place of what is gone.
func (s search) byCSS(el recordings.Element) bool {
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

// twinsIn counts the lines of a recorded tree that read as el does, in its context.
func twinsIn(tree string, el recordings.Element) (n int) {
	own := ax.Label(el.Role, el.Name)
	inside := -1 // the depth of the context's line, while under it
	for line := range strings.Lines(tree) {
		text := strings.TrimLeft(line[1:], " ")
		depth := len(line) - len(text)
		if depth <= inside {
			inside = -1
		}
		if _, rest, ok := strings.Cut(text, "] "); ok && strings.HasPrefix(text, "[e") {
			text = rest
		}
		if strings.HasPrefix(text, own) && (!el.InRow() || inside >= 0 || strings.Contains(text, el.Context)) {
			n++
		}
		if inside < 0 && el.InRow() && strings.HasPrefix(text, el.Context) {
			inside = depth
		}
	}
	return n
}
