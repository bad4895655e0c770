package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Element is an element as it was when it was found.
type Element struct {
	Doc *Document `json:"-"`
	ID  ax.ID     `json:"-"`
	Ref string    `json:"-"`
	// At is set when a point named the element; input then goes to that point.
	At *ax.Point `json:"-"`
	// Followed is the ref of the element that this one was rendered in place of.
	Followed string `json:"-"`
	// Blocked is true when the guard has kept every press so far from the page.
	Blocked bool `json:"-"`

	Key     int    `json:"id"`
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context"`
	// Box is in the tab's viewport.
	Box     recordings.Box     `json:"box"`
	Locator recordings.Locator `json:"locator"`
	Shown   bool               `json:"shown"`
	// Origin is that of its frame.
	Origin string `json:"origin"`
	// Secret is password, code or card for a field that takes one, and Params
	// are the names that the field's value may be sent under.
	Secret string   `json:"secret"`
	Params []string `json:"params"`
	// Submit is the name of the button that submits its form.
	Submit string `json:"submit"`
	// Inside is the control that it is a part of, or the label of.
	Inside *struct {
		Role string `json:"role"`
		Name string `json:"name"`
	} `json:"inside"`

	// receiver came with the description, and answers the first question about it.
	receiver *Receiver
	// opened is what openField said when the field before it was done.
	opened *field
}

// String is the element as a reply names it: [e7] button "Save".
func (e *Element) String() string { return "[" + e.Ref + "] " + ax.Label(e.Role, ax.Clip(e.Name, 80)) }

// InContext is String with the element's row, if it is in one.
func (e *Element) InContext() string {
	if e.Context == "" {
		return e.String()
	}
	return e.String() + " in " + ax.Plain(e.Context)
}

// Identity is what makes it the same element to a reader.
func (e *Element) Identity() ax.Identity {
	return ax.Identity{Role: e.Role, Name: e.Name, Context: e.Context}
}

// Tell notes that the agent has been told what the element is.
func (e *Element) Tell() { e.Doc.tab.Refs.Tell(e.ID, e.Identity()) }

// Call calls a function of the page script's api, with the element as its id.
func (e *Element) Call(ctx context.Context, function string, request Params, result any) error {
	if request == nil {
		request = Params{}
	}
	request["id"] = e.ID.Key
	return about(e.String(), e.Doc.Call(ctx, function, request, result))
}

// BackendNodeID is Chrome's id of the element in its document's session.
func (e *Element) BackendNodeID(ctx context.Context) (int64, error) {
	node, err := e.Doc.domNode(ctx, e.ID.Key)
	return node.BackendNodeID, about(e.String(), err)
}

// Element describes the element with this key.
func (d *Document) Element(ctx context.Context, key int) (*Element, error) {
	e := &Element{}
	if err := d.Call(ctx, "describe", Params{"id": key}, e); err != nil {
		return nil, err
	}
	return e, d.Complete(ctx, e)
}

// Complete fills in what describe in find.js cannot know: the ref, and the
// element's place among frames.
func (d *Document) Complete(ctx context.Context, e *Element) error {
	e.Doc, e.ID = d, ax.ID{Doc: d.number, Key: e.Key}
	e.Ref = d.tab.Refs.Of(e.ID)
	from, to := ax.Point{X: e.Box.X, Y: e.Box.Y}, ax.Point{X: e.Box.X + e.Box.Width, Y: e.Box.Y + e.Box.Height}
	for parent, key := d.enclosing(); parent != nil; parent, key = parent.enclosing() {
		var iframe Element
		err := errors.Join(
			parent.Call(ctx, "describe", Params{"id": key}, &iframe),
			parent.Call(ctx, "throughFrame", Params{"id": key, "x": from.X, "y": from.Y}, &from),
			parent.Call(ctx, "throughFrame", Params{"id": key, "x": to.X, "y": to.Y}, &to))
		if err != nil {
			return err
		}
		e.Locator.Frames = slices.Insert(e.Locator.Frames, 0, iframe.Locator.CSS)
	}
	e.Box = recordings.Box{X: min(from.X, to.X), Y: min(from.Y, to.Y), Width: max(from.X, to.X) - min(from.X, to.X), Height: max(from.Y, to.Y) - min(from.Y, to.Y)}
	return nil
}

// Matches returns the first few elements that a role, text or CSS target
// matches in all frames, and how many there are.
func (t *Tab) Matches(ctx context.Context, target ax.Target) ([]*Element, int, error) {
	docs, err := t.Documents(ctx)
	if err != nil {
		return nil, 0, err
	}
	var best []*Element
	rank, total := 0, 0
	for _, d := range docs {
		var m struct {
			Rank  int        `json:"rank"`
			Total int        `json:"total"`
			Found []*Element `json:"found"`
		}
		if err := d.patiently(ctx, "find", target, &m); err != nil {
			return nil, 0, err
		}
		if m.Total == 0 || total > 0 && m.Rank > rank {
			continue
		}
		if total == 0 || m.Rank < rank {
			best, rank, total = nil, m.Rank, 0
		}
		total += m.Total
		for _, e := range m.Found[:min(len(m.Found), 5-len(best))] {
			if err := d.Complete(ctx, e); err != nil {
				return nil, 0, err
			}
			best = append(best, e)
		}
	}
	return best, total, nil
}

// Search is Matches, with a second look if the first finds nothing.
func (t *Tab) Search(ctx context.Context, target ax.Target) ([]*Element, int, error) {
	found, total, err := t.Matches(ctx, target)
	if err == nil && total == 0 {
		// It may be in a closed shadow root that no read has met yet.
		if err = t.sync(ctx, false); err == nil {
			found, total, err = t.Matches(ctx, target)
		}
	}
	return found, total, err
}

// Resolve finds the one element that a target names.
func (t *Tab) Resolve(ctx context.Context, text string) (*Element, error) {
	target, err := ax.ParseTarget(text)
	if err != nil {
		return nil, err
	}
	if err := t.EnsureBaseline(ctx); err != nil {
		return nil, err
	}
	subject := "The target " + ax.Plain(ax.Clip(text, 200))
	switch {
	case target.Ref != "":
		return t.byRef(ctx, target.Ref)
	case target.Point != nil:
		e, err := t.At(ctx, *target.Point)
		return e, about(subject, err)
	}
	found, total, err := t.Search(ctx, target)
	switch {
	case err != nil:
		return nil, about(subject, err)
	case total == 0:
		return nil, fault.New(fault.NotFound, "%s matches nothing. Call view_page to see what is there.%s", subject, t.similar(target))
	case total > 1:
		return nil, fault.New(fault.Ambiguous, "%s matches %d elements. Use one of their refs.%s", subject, total, candidates(found))
	}
	return found[0], nil
}

func candidates(found []*Element) string {
	var list strings.Builder
	for _, e := range found {
		e.Tell()
		list.WriteString("\n" + e.InContext())
	}
	return list.String()
}

// similar lists controls whose names are close to what was asked for.
func (t *Tab) similar(target ax.Target) string {
	wanted := strings.ToLower(target.Name + target.Text + strings.Trim(target.CSS, "#."))
	tree := t.Baseline().Tree
	var list strings.Builder
	left := 5
	for i, context := range tree.Contexts() {
		n := tree[i]
		name := strings.ToLower(n.Name)
		if left > 0 && n.Kind == ax.Control && len(name) > 2 && (strings.Contains(name, wanted) || strings.Contains(wanted, name)) {
			left--
			n.Context = context
			t.Refs.Tell(n.ID, ax.Identity{Role: n.Role, Name: n.Name, Context: context})
			list.WriteString("\n" + n.Line(t.Refs.For(n)))
		}
	}
	return list.String()
}

// At finds the element at a point of the viewport, through frames.
func (t *Tab) At(ctx context.Context, at ax.Point) (*Element, error) {
	d, err := t.Main(ctx)
	for inner := at; err == nil; {
		e := &Element{At: &at}
		if err = d.Call(ctx, "findAt", inner, e); err != nil {
			break
		}
		var child *Document
		if e.Role == "iframe" {
			child = d.child(ctx, e.Key)
		}
		if child == nil {
			return e, d.Complete(ctx, e)
		}
		err = d.Call(ctx, "throughFrame", Params{"id": e.Key, "x": inner.X, "y": inner.Y, "inward": true}, &inner)
		d = child
	}
	return nil, err
}

// Focused returns the element that has the focus, or nil if none has.
func (t *Tab) Focused(ctx context.Context) (*Element, error) {
	d, err := t.Main(ctx)
	for err == nil {
		var e Element
		if err = d.Call(ctx, "describeFocused", nil, &e); err != nil || e.Key == 0 {
			break
		}
		if e.Role == "iframe" {
			if child := d.child(ctx, e.Key); child != nil {
				d = child
				continue
			}
		}
		return &e, d.Complete(ctx, &e)
	}
	return nil, err
}

// Wanted is a target, and the input whose Receiver will be asked for, if any.
type Wanted struct {
	Target string
	Input  *Input
}

// ResolveRefs is a short cut to Resolve: one round trip for all the targets that
// are refs to elements of the main frame and are as the agent was told. The others
// are nil.
func (t *Tab) ResolveRefs(ctx context.Context, wanted []Wanted) ([]*Element, error) {
	elements := make([]*Element, len(wanted))
	var d *Document
	var requests []Params
	var places []int
	for i, w := range wanted {
		target, _ := ax.ParseTarget(w.Target) // Resolve reports a bad one
		if id, ok := t.Refs.Lookup(target.Ref); ok {
			if in := t.documentOf(id); in != nil && in == locked(t, func() *Document { return t.main().doc }) {
				d, requests, places = in, append(requests, Params{"id": id.Key, "input": w.Input}), append(places, i)
			}
		}
	}
	if d == nil {
		return elements, nil
	}
	var found []struct {
		Element  *Element  `json:"element"`
		Receiver *Receiver `json:"receiver"`
	}
	if err := d.Call(ctx, "describeAll", requests, &found); errors.Is(err, errDocumentGone) {
		return elements, nil
	} else if err != nil {
		return nil, err
	}
	for i, f := range found {
		e := f.Element
		if e == nil {
			continue
		}
		if err := d.Complete(ctx, e); err != nil {
			return nil, err
		}
		if told, ok := t.Refs.Told(e.ID); ok && told.Role == e.Role && told.Name == e.Name && (told.Context == "" || told.Context == e.Context) {
			elements[places[i]], e.receiver = e, f.Receiver
		}
	}
	return elements, nil
}

func (t *Tab) byRef(ctx context.Context, ref string) (*Element, error) {
	id, ok := t.Refs.Lookup(ref)
	d := t.documentOf(id)
	if !ok || d == nil {
		return nil, t.unknownRef(ref)
	}
	told, wasTold := t.Refs.Told(id)
	e, err := d.Element(ctx, id.Key)
	if fault.CodeOf(err) == fault.StaleRef {
		return t.follow(ctx, ref, told)
	}
	if err != nil || !wasTold {
		return e, err
	}
	changed := e.Role != told.Role || e.Name != told.Name
	if !changed && told.Context != "" && e.Context != told.Context {
		// A list that recycles its elements has put this one into another row.
		_, elsewhere, err := t.Matches(ctx, ax.Target{Role: told.Role, Name: told.Name, Context: told.Context})
		changed = err == nil && elsewhere > 0
	}
	if changed && e.Shown {
		e.Tell()
		return nil, fault.New(fault.StaleRef, "%s was %s and is now %s. Repeat the call if you still mean it.", ref, describe(told), e.InContext())
	}
	return e, nil
}

func (t *Tab) unknownRef(ref string) error {
	for _, other := range t.browser.Tabs() {
		if _, ok := other.Refs.Lookup(ref); ok && other != t {
			return fault.New(fault.NotFound, "%s is in tab %s, not in %s.", ref, other.ID, t.ID)
		}
	}
	if t.browser.config.Names.Refs.Issued(ref) {
		return fault.New(fault.StaleRef, "%s was on a page that has gone. Call view_page for fresh refs.", ref)
	}
	return fault.New(fault.NotFound, "There is no %s. Call view_page for refs.", ref)
}

// follow finds the element that was rendered in place of one that has gone.
func (t *Tab) follow(ctx context.Context, ref string, was ax.Identity) (*Element, error) {
	var found []*Element
	total := 0
	if was.Role != "" {
		var err error
		if found, total, err = t.Matches(ctx, ax.Target{Role: was.Role, Name: was.Name, Context: was.Context}); err != nil {
			return nil, err
		}
	}
	// An element that was there beside the old one is its twin, not its new rendering.
	if total == 1 && found[0].Name == was.Name && !t.Refs.WereTwins(ref, found[0].ID) {
		found[0].Followed = ref
		return found[0], nil
	}
	return nil, fault.New(fault.StaleRef, "%s %s is no longer in the page. Call view_page for fresh refs.%s", ref, describe(was), candidates(found))
}

// Refresh returns the element as it is now, following it if it was rendered again.
func (e *Element) Refresh(ctx context.Context) (*Element, error) {
	now, err := e.Doc.Element(ctx, e.ID.Key)
	if fault.CodeOf(err) == fault.StaleRef {
		return e.Doc.tab.follow(ctx, e.Ref, e.Identity())
	}
	return now, err
}

func describe(what ax.Identity) string {
	label := ax.Label(what.Role, ax.Clip(what.Name, 80))
	if what.Context == "" {
		return label
	}
	return fmt.Sprintf("%s in %s", label, ax.Plain(what.Context))
}
