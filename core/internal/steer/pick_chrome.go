package steer

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/recordings"
)

// gestured takes what the human does in Chrome's picker, on the CDP reader.
func (p *picker) gestured(tab *desk.OwnedTab, g *page.Gesture) {
	p.worker.do(func(ctx context.Context) {
		trouble := ""
		if err := p.follow(ctx, tab, g); err != nil {
			trouble = "The pick was not taken: " + ax.Plain(fault.MessageOf(problem.Translate(err)))
			agent := ""
			if owner := tab.Owner(); owner != nil {
				agent = owner.Name
			}
			p.workbench.Notify(agent, "warning", trouble)
		}
		// The human is looking at Chrome, and may have no screen open.
		if w := p.wishOn(tab, p.gate.Waiting()); w != nil {
			p.edit(w, func(d *draft) { d.problem = trouble })
		}
	})
}

func (p *picker) follow(ctx context.Context, tab *desk.OwnedTab, g *page.Gesture) error {
	w := p.wishOn(tab, p.gate.Waiting())
	if g.Picker == page.PickerBegin {
		return p.begin(ctx, tab, w, g)
	}
	switch {
	case w == nil:
	case g.Picker == page.PickerCancel:
		p.cancel(w)
	case g.Picker == page.PickerClick:
		return p.clicked(ctx, tab, w, g)
	case w.retargets:
	case g.Picker == page.PickerDrag:
		return p.dragged(ctx, tab, w, g)
	case g.Picker == page.PickerWrite:
		p.edit(w, func(d *draft) { d.write(g.Text) })
	case g.Picker == page.PickerErase:
		p.edit(w, (*draft).erase)
	case g.Picker == page.PickerRegion:
		p.edit(w, func(d *draft) {
			d.gathers = true
			d.byRegion = !d.byRegion
		})
	case g.Picker == page.PickerSend:
		_, err := p.send(w, "", "")
		return err
	}
	return nil
}

// begin opens the picker from Chrome, where the pointer can stay on what it hovers over.
func (p *picker) begin(ctx context.Context, tab *desk.OwnedTab, w *wish, g *page.Gesture) error {
	if w == nil {
		w = unaskedWish(tab.Owner(), tab)
		defer p.open(w)
	}
	if w.retargets {
		return nil
	}
	p.edit(w, func(d *draft) { d.gathers = true })
	if g.Element == nil {
		return nil
	}
	g.Place(ctx)
	_, err := p.toggle(ctx, w, pointed{tab: tab, element: g.Element, quote: g.Text})
	return err
}

func (p *picker) clicked(ctx context.Context, tab *desk.OwnedTab, w *wish, g *page.Gesture) error {
	e, err := tab.Picked(ctx, g)
	if err != nil {
		return err
	}
	at := pointed{tab: tab, element: e}
	if p.draftFor(w).gathers {
		_, err = p.toggle(ctx, w, at)
	} else {
		_, err = p.pick(ctx, w, at, "", "")
	}
	return err
}

func (p *picker) dragged(ctx context.Context, tab *desk.OwnedTab, w *wish, g *page.Gesture) error {
	// Chrome dims the page while it takes regions, which would be in the picture.
	p.edit(w, func(d *draft) { d.byRegion = false })
	p.changed()
	region, err := tab.InViewport(ctx, *g.Region)
	if err != nil {
		return err
	}
	at, err := pointedBy(ctx, tab, recordings.Command{Region: &region})
	if err == nil {
		_, err = p.toggle(ctx, w, at)
	}
	return err
}
