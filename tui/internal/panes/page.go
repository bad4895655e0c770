package panes

import (
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func pageSpec() Spec {
	return Spec{
		Name:  "Page",
		Place: Main,
		New:   func(d *Deck) Pane { return &Page{deck: d} },
	}
}

// Page shows the tree at the selected call: what the model was sent of it, or all.
type Page struct {
	List
	// Working is the agent whose page the human picks from or works in, or nil.
	// The pane then shows the whole of that agent's latest tree.
	Working *timeline.Agent

	deck  *Deck
	whole bool
	// view is nil while there is no tree.
	view *treeView
}

// Keys switch between what was sent and the whole tree.
func (p *Page) Keys() []keys.Binding {
	return []keys.Binding{{
		Group: keys.Look, Keys: "w", Hint: "whole tree",
		Help: "whole tree", Detail: "or only what the model was sent",
		Do: p.toggleWhole,
	}}
}

func (p *Page) toggleWhole() {
	p.whole = !p.whole
	p.Reset(false)
	call := p.deck.Session.Call()
	if !p.whole || call == nil || !p.deck.Session.Live() {
		return
	}
	// Only the page as it is now can be asked for.
	if !call.Agent.Left && call.Owns(call.Agent.Last) {
		p.deck.Commands.Look(call.Agent.Name)
	}
}

// Element is the node under the cursor, and whether it can be a target.
func (p *Page) Element() (recordings.Node, bool) {
	node := p.view.nodeAt(p.cursor)
	return node, node.Ref != ""
}

// Line returns the node under the cursor, and how many earlier ones have its name
// or, if it has none, its role and no name.
func (p *Page) Line() (node recordings.Node, earlier int) {
	if p.view == nil || p.cursor >= len(p.view.rows) {
		return node, 0
	}
	node = p.view.nodeAt(p.cursor)
	for _, other := range p.view.tree.nodes[:p.view.rows[p.cursor]] {
		if other.Name == node.Name && (node.Name != "" || other.Role == node.Role) {
			earlier++
		}
	}
	return node, earlier
}

// ClearFilterAt shows the whole tree again, with the cursor on an element.
func (p *Page) ClearFilterAt(ref string) {
	if p.filter == "" {
		return
	}
	p.filter = ""
	p.view = p.view.tree.view(treeQuery{whole: true})
	p.cursor = p.view.find(ref)
	p.moved = true
}

// Copy returns the line under the cursor.
func (p *Page) Copy() []string {
	if p.body.Len == 0 {
		return nil
	}
	return []string{p.view.nodeAt(p.cursor).String()}
}

// Draw shows the tree, which loads in the background.
func (p *Page) Draw(room Room, box *draw.Box) []draw.Line { return p.Show(p.load(), room, box) }

// source is the page to show, and a note if it is an earlier call's.
func (p *Page) source() (recordings.Page, draw.Line) {
	if p.Working != nil {
		return p.Working.Page, nil
	}
	call := p.deck.Session.Call()
	nearest := call.Nearest((*timeline.Row).HasTree)
	if nearest == nil {
		return recordings.Page{}, nil
	}
	return nearest.Page, asOf(nearest, call)
}

func (p *Page) load() Body {
	page, note := p.source()
	if timeline.TreeID(page) == "" {
		p.view = nil
		return Body{Empty: "No page yet."}
	}
	loaded, err := session.LoadTree(p.deck.Session.Blobs, page, newTree)
	switch {
	case err != nil:
		p.view = nil
		return Body{Empty: "Cannot read the page: " + err.Error()}
	case loaded != nil:
		p.turnTo(loaded)
	case p.view != nil:
		// The last tree stays up while the next loads, or stepping would flicker.
		p.turnTo(p.view.tree)
	default:
		return Body{Empty: "Loading…"}
	}
	body := p.withExpected(p.view.body())
	body.Note = dotted(note, body.Note)
	return body
}

// turnTo makes a new view only if the tree or what is asked of it has changed.
func (p *Page) turnTo(t *tree) {
	target, _ := p.deck.Session.Call().Element()
	query := treeQuery{whole: p.whole || p.Working != nil || p.deck.Session.Rows.Search != "", filter: p.filter, ref: target.Ref}
	sameTree := p.view != nil && p.view.tree == t
	if sameTree && p.view.query == query {
		return
	}
	under, onElement := p.Element()
	p.view = t.view(query)
	if onElement && !sameTree {
		// The cursor stays on its element, so that enter never hits another one.
		p.cursor = p.view.find(under.Ref)
	}
}
