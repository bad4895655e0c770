package app

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// keyTable joins the parts' keys. A key goes to the first row that applies, and
// the footer and the help list them in this order.
func (m *Model) keyTable() keys.Table {
	return slices.Concat(
		m.steering.CardKeys(),
		panes.MoveKeys(m.decks),
		panes.PlayerKeys(m.decks.Shown),
		m.steering.PauseKeys(),
		panes.LookKeys(m.decks),
		m.steering.Keys(),
		m.library.Keys(),
		m.generalKeys(),
	)
}

func (m *Model) generalKeys() keys.Table {
	return keys.In(keys.General, []keys.Binding{
		{Keys: "? q", When: m.decks.Shown.HasOverlay, Do: func() { m.decks.WayBack()() }},
		{
			Keys: "q ctrl+c", Hint: "quit", Help: "quit", Detail: "asks first if that closes an agent's browser",
			When: m.decks.Uncovered, Do: m.quit,
		},
		{Keys: "ctrl+c", Do: m.quit},
		{Keys: "ctrl+l", Help: "redraw", Do: m.Terminal.Redraw},
	})
}

func (m *Model) quit() {
	home := m.decks.Home.Session
	connected := home.Run.Connected()
	closesBrowser := m.config.OwnsBrowser && home.Live() && len(connected) > 0
	if !closesBrowser || m.tour.Done() {
		m.Loop.Run(tea.Quit)
		return
	}
	who := connected[0].Name + " is connected"
	if len(connected) > 1 {
		who = draw.Count(len(connected), "agent") + " are connected"
	}
	m.Prompts.Ask(&dialog.Prompt{
		Kind:     dialog.Confirm,
		Title:    "Quit?",
		About:    who + ". Quitting closes the browser, with its tabs.",
		Verb:     "quit",
		YesKeys:  []string{"q", "ctrl+c"},
		OnSubmit: func(string, int) { m.Loop.Run(tea.Quit) },
	})
}
