package steer

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/sources"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// keyStyles are those that a remark on how something looks is likely to be about.
	keyStyles = "color background-color font-size font-weight display position width height margin padding gap " +
		"border-width border-color border-radius text-align opacity z-index"
	maxQuote = 1000
)

// pointed is what the human pointed at: an element, or a text or a region in one.
type pointed struct {
	tab     *desk.OwnedTab
	element *page.Element
	quote   string
	region  *recordings.Box
}

// pointsAtNothing is true of a command that names nothing in the page.
func pointsAtNothing(c recordings.Command) bool {
	return c.Target == "" && c.Quote == "" && c.Role == "" && c.Region == nil
}

// pointedBy finds what a command names.
func pointedBy(ctx context.Context, t *desk.OwnedTab, c recordings.Command) (at pointed, err error) {
	at = pointed{tab: t, quote: ax.Clip(strings.TrimSpace(c.Quote), maxQuote), region: c.Region}
	switch {
	case c.Region != nil && (c.Region.Width < 1 || c.Region.Height < 1):
		err = errors.New("the region is empty")
	case c.Region != nil:
		at.element, err = t.Around(ctx, *c.Region)
	case c.Target == "":
		at.element, err = t.Holding(ctx, c.Role, c.Quote, c.Skip)
	default:
		at.element, err = t.Peek(ctx, c.Target)
		if err == nil && at.quote != "" {
			at.element, err = at.element.Holder(ctx, at.quote)
		}
	}
	return at, err
}

// marked is a mark as it was made. What shows only on hover may be gone when the note is sent.
type marked struct {
	notes.Mark
	at      pointed
	picture []byte
}

func (p pointed) isSame(other pointed) bool {
	return p.element.ID == other.element.ID && p.quote == other.quote && p.region == nil && other.region == nil
}

// mark describes what was pointed at.
func (s *surroundings) mark(ctx context.Context, at pointed, withPicture bool) (marked, error) {
	m := marked{at: at}
	if withPicture {
		m.picture, _ = at.tab.Crop(ctx, at.element, at.region) // a hidden element has none
	}
	described, err := describe(ctx, at.tab, at.element)
	if err != nil {
		return m, err
	}
	described.Quote = at.quote
	described.Region = at.region
	// The note is stored, so it is redacted now.
	redactor := s.log.Redactor()
	described.URL = redactor.URL(described.URL)
	encoded, err := json.Marshal(described)
	if err != nil {
		return m, err
	}
	return m, json.Unmarshal(redactor.JSON(encoded), &m.Mark)
}

func describe(ctx context.Context, t *desk.OwnedTab, e *page.Element) (m notes.Mark, err error) {
	m = notes.Mark{Element: journal.Element("", e), Tab: t.ID, URL: t.Status().URL}
	if m.HTML, err = e.Markup(ctx); err != nil {
		return m, err
	}
	if m.Container, err = e.Container(ctx); err != nil {
		return m, err
	}
	// These only add to a mark that is of use without them.
	m.Origin, _ = e.Source(ctx)
	if in, err := e.Inspect(ctx, strings.Fields(keyStyles)); err == nil {
		m.Styles = ownStyles(in)
	}
	_, alike, _ := t.Matches(ctx, ax.Target{CSS: shapeOf(e.Locator)})
	m.Unrivalled = alike == 1
	return m, nil
}

// ownStyles lists the styles that the page sets, with those of one rule together.
func ownStyles(in *page.Inspection) (lines []string) {
	var order []string
	setBy := map[string][]string{}
	for _, style := range in.Styles {
		rules := slices.DeleteFunc(style.Rules, func(rule string) bool { return strings.Contains(rule, sources.BrowserDefault) })
		rule := strings.Join(rules, ", ")
		if rule != "" && setBy[rule] == nil {
			order = append(order, rule)
		}
		setBy[rule] = append(setBy[rule], style.Name+": "+style.Value)
	}
	for _, rule := range order {
		lines = append(lines, strings.Join(setBy[rule], "; ")+" ← "+rule)
	}
	return lines
}

var positions = regexp.MustCompile(`:nth-child\(\d+\)`)

// shapeOf is a selector for the elements in a like place, whichever row they are in.
func shapeOf(l recordings.Locator) string { return positions.ReplaceAllString(l.CSS, "") }

// findAgain returns a mark's element as it is now, or nil if it is gone. An element
// that took its place is not it: after a row is deleted, its selector finds the next.
func findAgain(ctx context.Context, t *desk.OwnedTab, m notes.Mark) (e *page.Element, replaced bool, err error) {
	if m.Tab == t.ID {
		e, err := t.Peek(ctx, m.Ref)
		if err == nil && e.Followed == "" && (isAlike(e, m) || m.Unrivalled) {
			return e, false, nil
		}
		if code := fault.CodeOf(err); err != nil && code != fault.StaleRef && code != fault.NotFound {
			return nil, false, err
		}
	}
	for _, way := range waysTo(m) {
		found, total, err := t.Matches(ctx, way.target)
		if err != nil && fault.CodeOf(err) != fault.InvalidArgs {
			return nil, false, err
		}
		if total == 1 && found[0].Locator.Tag == m.Locator.Tag && (way.isProof || isAlike(found[0], m)) {
			return found[0], true, nil
		}
	}
	return nil, false, nil
}

// way is a target that may find a mark's element. With isProof, its one match is the
// element even if its text has changed.
type way struct {
	target  ax.Target
	isProof bool
}

func waysTo(m notes.Mark) []way {
	ways := []way{{target: ax.Target{CSS: m.Locator.CSS}}}
	if m.Unrivalled {
		ways = append(ways, way{target: ax.Target{CSS: shapeOf(m.Locator)}, isProof: true})
	}
	if m.Name != "" {
		ways = append(ways, way{target: ax.Target{Role: m.Role, Name: m.Name, Context: m.Context}}, way{target: ax.Target{Text: m.Name}})
	}
	return ways
}

func isAlike(e *page.Element, m notes.Mark) bool {
	return e.Role == m.Role && e.Name == m.Name && e.Context == m.Context
}
