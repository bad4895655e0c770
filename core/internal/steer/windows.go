package steer

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// windows keeps each tab showing what the holds, the picker and a takeover call for.
type windows struct {
	// takeoverBanner, if set, takes the place of the usual one.
	takeoverBanner atomic.Pointer[string]
	*surroundings
	picker *picker

	mu  sync.Mutex
	all map[*page.Tab]*window
}

// window is a tab as the human sees and uses it.
type window struct {
	stage *page.Stage
	tab   *desk.OwnedTab
	// inputs counts the calls that may be sending input. Chrome cannot tell
	// theirs from the human's, so nothing is picked or followed meanwhile.
	inputs int
	// pointedAt is the element under the human's cursor in the terminal.
	pointedAt page.Highlight
}

func (ws *windows) add(t *desk.OwnedTab) {
	ws.mu.Lock()
	ws.all[t.Tab] = &window{stage: page.NewStage(t.Tab), tab: t}
	ws.mu.Unlock()
	ws.refresh()
}

// tabs lists the open tabs that are in use.
func (ws *windows) tabs() []*desk.OwnedTab {
	ws.refresh()
	ws.mu.Lock()
	defer ws.mu.Unlock()
	var tabs []*desk.OwnedTab
	for _, w := range ws.all {
		tabs = append(tabs, w.tab)
	}
	return tabs
}

// handle takes an event of a tab, and returns the human's gesture that it stands
// for, if any. The tab is nil if it is not in use.
func (ws *windows) handle(t *page.Tab, event cdp.Event) (*desk.OwnedTab, *page.Gesture) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	w := ws.all[t]
	if w == nil {
		return nil, nil
	}
	gesture := w.stage.Handle(event)
	if w.inputs > 0 {
		return w.tab, nil
	}
	return w.tab, gesture
}

// refresh brings every window up to date, and forgets those that have closed.
func (ws *windows) refresh() {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	browser := ws.desk.Browser.Current()
	maps.DeleteFunc(ws.all, func(t *page.Tab, _ *window) bool {
		return t.Browser() != browser || t.Status().Readiness == "closed"
	})
	waiting := ws.gate.Waiting()
	for _, w := range ws.all {
		w.stage.Set(ws.sceneOf(w, waiting))
	}
}

func (ws *windows) sceneOf(w *window, waiting []gate.Ticket) page.Scene {
	scene := page.Scene{Highlight: w.pointedAt}
	if ws.gate.TakenOver() && w.tab.Owner() != nil {
		scene.Following = true
		scene.Banner = "You have the browser. Hand it back with t in Pitwall."
		if banner := ws.takeoverBanner.Load(); banner != nil {
			scene.Banner = *banner
		}
		if ws.sight.isOn() {
			scene.Banner = "" // in the terminal it would only hide a part of the page
		}
	}
	if wish := ws.picker.wishOn(w.tab, waiting); wish != nil {
		draft := ws.picker.draftFor(wish)
		scene.Banner = draft.banner(wish)
		scene.ByRegion = draft.byRegion
		scene.Picking = w.inputs == 0
	}
	for _, t := range waiting {
		q, ok := t.Data.(*Question)
		if ok && q.Tab == w.tab && scene.Highlight == (page.Highlight{}) {
			scene.Highlight = q.Highlight
		}
	}
	return scene
}

// countInput counts a call into or out of those that may be sending input to a tab.
func (ws *windows) countInput(t *desk.OwnedTab, n int) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if w := ws.all[t.Tab]; w != nil {
		w.inputs += n
		w.stage.Set(ws.sceneOf(w, ws.gate.Waiting()))
	}
}

// pointAt marks one element in all the tabs, or none if t is nil.
func (ws *windows) pointAt(t *desk.OwnedTab, highlight page.Highlight) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.all {
		w.pointedAt = page.Highlight{}
		if w.tab == t {
			w.pointedAt = highlight
		}
	}
}

// bringToFront shows a tab to the human, where there is a window.
func bringToFront(t *desk.OwnedTab) {
	if !t.Browser().Info.Headless {
		// Unlike Activate, this takes the keyboard from the address bar too.
		t.Raise()
	}
}
