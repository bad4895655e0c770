package page

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/recordings"
)

// mostCandidates is how many elements are offered when a target is unclear.
const mostCandidates = 5

// finder turns targets into elements.
type finder struct {
	page *renderer.Page
	tab  *Tab
}

// element makes an Element of what a document has described.
func (f *finder) element(ctx context.Context, d *Document, described script.Description) (*Element, error) {
	e := &Element{Description: described, Doc: d, tab: f.tab}
	if err := e.place(ctx); err != nil {
		return nil, err
	}
	return e, nil
}

func (f *finder) describe(ctx context.Context, d *Document, key script.Key) (*Element, error) {
	described, err := renderer.Ask(ctx, d, script.Describe(key))
	if err != nil {
		return nil, err
	}
	return f.element(ctx, d, described)
}

// lookUp returns the document and the key of a ref. The document is nil if there is none.
func (f *finder) lookUp(ref string) (*Document, script.Key) {
	id, ok := f.page.Refs.Lookup(ref)
	if !ok {
		return nil, 0
	}
	return f.page.Frames.Document(id.Doc), id.Key
}

// Matches returns the first few elements that a role, text or CSS target
// matches in all frames, and how many there are.
func (f *finder) Matches(ctx context.Context, wanted ax.Target) (best []*Element, total int, err error) {
	docs, err := f.page.ShownDocuments(ctx)
	if err != nil {
		return nil, 0, err
	}
	rank := math.MaxInt
	for _, d := range docs {
		matches, err := renderer.AskUnlessSlow(ctx, d, script.Find(wanted))
		if err != nil {
			return nil, 0, err
		}
		if matches.Total == 0 || matches.Rank > rank {
			continue
		}
		if matches.Rank < rank {
			rank = matches.Rank
			best = nil
			total = 0
		}
		total += matches.Total
		for _, described := range matches.Found[:min(len(matches.Found), mostCandidates-len(best))] {
			e, err := f.element(ctx, d, described)
			if err != nil {
				return nil, 0, err
			}
			best = append(best, e)
		}
	}
	return best, total, nil
}

// Search is Matches, with a second look if the first finds nothing.
func (f *finder) Search(ctx context.Context, wanted ax.Target) ([]*Element, int, error) {
	found, total, err := f.Matches(ctx, wanted)
	if err != nil || total > 0 {
		return found, total, err
	}
	// It may be in a closed shadow root that no read has met yet.
	if err := f.tab.reader.sync(ctx, false); err != nil {
		return nil, 0, err
	}
	return f.Matches(ctx, wanted)
}

// Resolve finds the one element that a target names.
func (f *finder) Resolve(ctx context.Context, text string) (*Element, error) {
	wanted, err := ax.ParseTarget(text)
	if err != nil {
		return nil, err
	}
	if err := f.tab.EnsureBaseline(ctx); err != nil {
		return nil, err
	}
	switch {
	case wanted.Ref != "":
		e, err := f.byRef(ctx, wanted.Ref)
		if err != nil || wanted.Text == "" {
			return e, err
		}
		shown, err := e.narrowTo(ctx, wanted.Text)
		if err == nil && !shown {
			return nil, problem.NoSuchPhrase(e, wanted.Text)
		}
		return e, err
	case wanted.Point != nil:
		e, err := f.At(ctx, *wanted.Point)
		return e, problem.About(problem.Target(text), err)
	}
	found, total, err := f.Search(ctx, wanted)
	switch {
	case err != nil:
		return nil, problem.About(problem.Target(text), err)
	case total == 0:
		return nil, problem.NoMatch(text, f.similar(wanted))
	case total > 1:
		return nil, problem.Ambiguous(text, total, offer(found))
	}
	e := found[0]
	if wanted.Text != "" && !strings.EqualFold(e.Name, wanted.Text) && !slices.Contains(pressedAsAWhole, e.Role) {
		_, _ = e.narrowTo(ctx, wanted.Text) // or all of it is the target
	}
	return e, nil
}

// pressedAsAWhole are the roles of which it does not matter where they are pressed.
var pressedAsAWhole = []string{"button", "link", "checkbox", "radio", "switch", "tab", "option", "menuitem", "combobox"}

// narrowTo has the pointer go to a phrase if that is only a part of the element's text.
// It reports whether the element shows the phrase at all.
func (e *Element) narrowTo(ctx context.Context, phrase string) (bool, error) {
	place, err := ask(ctx, e, script.PlaceOfPhrase(e.Key, phrase))
	if place.At != nil {
		e.Phrase = recordings.Phrase{Text: phrase, X: place.At.X, Y: place.At.Y}
	}
	return place.Shown, err
}

// Peek is Resolve for the human: a ref means the element as it is now, whatever
// the agent was told of it.
func (f *finder) Peek(ctx context.Context, text string) (*Element, error) {
	wanted, _ := ax.ParseTarget(text) // Resolve reports a bad one
	d, key := f.lookUp(wanted.Ref)
	if d == nil {
		return f.Resolve(ctx, text)
	}
	e, err := f.describe(ctx, d, key)
	return e, problem.About(wanted.Ref, err)
}

// offer returns the lines of elements that the agent is about to be told of.
func offer(found []*Element) []string {
	var lines []string
	for _, e := range found {
		e.Tell()
		lines = append(lines, e.InContext())
	}
	return lines
}

// similar lists controls whose names are close to what was asked for.
func (f *finder) similar(wanted ax.Target) []string {
	words := strings.ToLower(wanted.Name + wanted.Text + strings.Trim(wanted.CSS, "#."))
	tree := f.tab.Baseline().Tree
	var lines []string
	for i, row := range tree.Contexts() {
		n := tree[i]
		name := strings.ToLower(n.Name)
		alike := len(name) > 2 && (strings.Contains(name, words) || strings.Contains(words, name))
		if alike && n.Kind == ax.Control && len(lines) < mostCandidates {
			n.Context = row
			f.page.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name, Context: row})
			lines = append(lines, n.Line(f.page.Refs.For(n)))
		}
	}
	return lines
}

// At finds the element at a point of the viewport, through frames.
func (f *finder) At(ctx context.Context, at ax.Point) (*Element, error) {
	d, err := f.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	inner := at
	for {
		hit, err := renderer.Ask(ctx, d, script.FindAt(inner))
		if err != nil {
			return nil, err
		}
		child := documentIn(ctx, d, hit)
		if child == nil {
			e := &Element{Description: hit, Doc: d, At: &at, tab: f.tab}
			return e, e.place(ctx)
		}
		mapped, err := renderer.Ask(ctx, d, script.ThroughFrame(script.FramePoint{Frame: hit.Key, Point: inner, Inward: true}))
		if err != nil {
			return nil, err
		}
		inner = mapped.Point
		d = child
	}
}

// documentIn returns the document inside an element of d, or nil if that is no iframe or is empty.
func documentIn(ctx context.Context, d *Document, element script.Description) *Document {
	if element.Role != "iframe" {
		return nil
	}
	return d.Child(ctx, element.Key)
}

// Focused returns the element that has the focus, or nil if none has.
func (f *finder) Focused(ctx context.Context) (*Element, error) {
	d, err := f.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	for {
		focused, err := renderer.Ask(ctx, d, script.DescribeFocused())
		if err != nil || focused.Key == 0 {
			return nil, err
		}
		child := documentIn(ctx, d, focused)
		if child == nil {
			return f.element(ctx, d, focused)
		}
		d = child
	}
}

// Wanted is a target, and the input whose Receiver will be asked for, if any.
type Wanted struct {
	Target string
	Input  *Input
}

// ResolveRefs is a short cut to Resolve: one round trip for all the targets that
// are refs to elements of the main frame and are as the agent was told. The others
// are nil.
func (f *finder) ResolveRefs(ctx context.Context, wanted []Wanted) ([]*Element, error) {
	elements := make([]*Element, len(wanted))
	main := f.page.Frames.Main().Document
	var requests []script.Wanted
	var places []int
	for i, w := range wanted {
		parsed, _ := ax.ParseTarget(w.Target) // Resolve reports a bad one
		d, key := f.lookUp(parsed.Ref)
		if d != nil && d == main && parsed.Text == "" {
			requests = append(requests, script.Wanted{Key: key, Input: w.Input})
			places = append(places, i)
		}
	}
	if len(requests) == 0 {
		return elements, nil
	}
	// In a page without frames, what is unique in the document is unique in the tab.
	hasNoFrames := len(f.page.Frames.Documents()) == 1
	answers, err := renderer.Ask(ctx, main, script.DescribeAll(requests, hasNoFrames))
	if problem.IsDocumentGone(err) {
		return elements, nil
	}
	if err != nil {
		return nil, err
	}
	for i, answer := range answers {
		if answer.Element == nil {
			continue
		}
		e, err := f.element(ctx, main, *answer.Element)
		if err != nil {
			return nil, err
		}
		told, wasTold := f.page.Refs.Told(e.ID)
		if wasTold && hasLabel(e, told) && isInRow(e, told) {
			e.receiver = answer.Receiver
			e.Locator.Unique = answer.Unique
			elements[places[i]] = e
		}
	}
	return elements, nil
}

func hasLabel(e *Element, told ax.Identity) bool { return e.Role == told.Role && e.Name == told.Name }

func isInRow(e *Element, told ax.Identity) bool {
	return told.Context == "" || e.Context == told.Context
}

func targetFor(what ax.Identity) ax.Target {
	return ax.Target{Role: what.Role, Name: what.Name, Context: what.Context}
}

func (f *finder) byRef(ctx context.Context, ref string) (*Element, error) {
	d, key := f.lookUp(ref)
	if d == nil {
		return nil, f.unknownRef(ref)
	}
	told, wasTold := f.page.Refs.Told(ax.ID{Doc: d.Number, Key: key})
	e, err := f.describe(ctx, d, key)
	if fault.CodeOf(err) == fault.StaleRef {
		return f.follow(ctx, ref, told)
	}
	if err != nil || !wasTold {
		return e, err
	}
	changed := !hasLabel(e, told)
	if !changed && !isInRow(e, told) {
		// A list that recycles its elements has put this one into another row.
		there, _, err := f.Matches(ctx, targetFor(told))
		isThis := func(other *Element) bool { return other.ID == e.ID }
		changed = err == nil && len(there) > 0 && !slices.ContainsFunc(there, isThis)
	}
	if changed && e.Shown {
		e.Tell()
		return nil, problem.RefChanged(ref, told, e.InContext())
	}
	return e, nil
}

func (f *finder) unknownRef(ref string) error {
	browser := f.tab.browser
	for _, other := range browser.Tabs() {
		_, has := other.Refs.Lookup(ref)
		if has && other != f.tab {
			return problem.RefInOtherTab(ref, other.ID, f.page.ID)
		}
	}
	if browser.config.Names.Refs.Issued(ref) {
		return problem.RefOfOldPage(ref)
	}
	return problem.NoSuchRef(ref)
}

// follow finds the element that was rendered in place of one that has gone.
func (f *finder) follow(ctx context.Context, ref string, was ax.Identity) (*Element, error) {
	if was.Role == "" {
		return nil, problem.RefGone(ref, was, nil)
	}
	found, total, err := f.Matches(ctx, targetFor(was))
	if err != nil {
		return nil, err
	}
	// An element that was there beside the old one is its twin, not its new rendering.
	if total == 1 && found[0].Name == was.Name && !f.page.Refs.WereTwins(ref, found[0].ID) {
		found[0].Followed = ref
		return found[0], nil
	}
	return nil, problem.RefGone(ref, was, offer(found))
}

// Picked returns the element that a pick gesture chose.
func (f *finder) Picked(ctx context.Context, g *Gesture) (*Element, error) {
	return f.byNode(ctx, g.session, g.node)
}

// byNode finds an element by Chrome's id for it in one of the tab's sessions.
func (f *finder) byNode(ctx context.Context, session string, node proto.BackendNodeID) (*Element, error) {
	docs, err := f.page.ShownDocuments(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range docs {
		if d.Session.ID != session {
			continue
		}
		// Only the node's own frame answers with a key.
		answer, _ := d.CallOnNode(ctx, node, script.PickNode)
		key, _ := strconv.Atoi(string(answer))
		if key != 0 {
			return f.describe(ctx, d, key)
		}
	}
	return nil, problem.PickGone()
}
