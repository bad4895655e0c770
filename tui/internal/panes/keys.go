package panes

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
)

// OnCalls is true while the calls have the keyboard.
func (d *Deck) OnCalls() bool { return d.HasKeyboard(d.calls().pane) }

// MoveKeys are the rows of the key table that move within and among the panes.
func MoveKeys(decks *Decks) keys.Table {
	d := decks.Shown
	const far = math.MaxInt32 / 2
	page := max(d.Terminal.Height/3, 1)
	scroll := func(by int) func(string) {
		return func(key string) { d.Active().Scroll(by * keys.Direction(key)) }
	}
	nextCall := func(key string) { d.Session.Selection.NextCall(keys.Direction(key)) }
	canOpen := func() bool { return d.focus().Opens && d.HasKeyboard(d.focus().pane) }
	table := keys.In(keys.Move, []keys.Binding{
		{Keys: "j k down up", Shown: "j k", Hint: "move", Help: "down, up", Detail: "so do the arrows and the wheel", DoKey: scroll(1)},
		{Keys: "g G home end", Shown: "g G", Help: "first, last", DoKey: scroll(far)},
		{Keys: "pgdown pgup ctrl+d ctrl+u", Shown: "pgdn", Help: "a page down", Detail: "pgup goes up", DoKey: scroll(page)},
		{Keys: "h l left right", Shown: "h l", Help: "previous, next", Detail: "call, from any pane", When: d.OnCalls, DoKey: nextCall},
		{Keys: "h l left right", Shown: "h l", Hint: "call", When: d.Browsing, DoKey: nextCall},
		{
			Keys: "enter", Hint: "open", Help: "open", Detail: "a call, a request or a message",
			When: canOpen, Do: func() { d.Active().Open() },
		},
		{
			Keys: "esc", Hint: "back", Help: "back", Detail: "or clear the filter",
			When: func() bool { return decks.WayBack() != nil }, Do: func() { decks.WayBack()() },
		},
	})
	return append(table, focusKeys(d)...)
}

// PlayerKeys are the rows of the key table that play a recording.
func PlayerKeys(d *Deck) keys.Table {
	player := d.Session.Player
	recorded := func() bool { return !d.HasOverlay() && !d.Session.Workbench }
	changeSpeed := func(key string) {
		if key == "-" {
			player.SetSpeed(player.Speed / 2)
		} else {
			player.SetSpeed(player.Speed * 2)
		}
		if !player.Playing() {
			d.Flash.Note(fmt.Sprintf("Plays at %d×. space starts.", player.Speed))
		}
	}
	return keys.In(keys.Recordings, []keys.Binding{
		{Keys: "space", Hint: "stop", When: keys.All(recorded, player.Playing), Do: player.Stop},
		{Keys: "space", Hint: "play", Help: "play, stop", When: recorded, Do: player.Play},
		{Keys: "+ - =", Shown: "+ -", Hint: "speed", Help: "faster, slower", When: recorded, DoKey: changeSpeed},
	})
}

// LookKeys are the rows of the key table that work in any pane, after the panes' own.
func LookKeys(decks *Decks) keys.Table {
	d := decks.Shown
	canFilter := func() bool { return d.Browsing() && !d.focus().NoFilter }
	severalAgents := func() bool { return !d.HasOverlay() && len(d.Session.Run.Agents) > 1 }
	nextProblem := func(key string) {
		if !d.Session.Selection.NextProblem(keys.Direction(key)) {
			d.Flash.Success("No problems.")
		}
	}
	// The footer offers the list only when it has something in it.
	offerProblems := keys.Binding{
		Group: keys.Look, Keys: "!", Hint: "problems",
		When: func() bool { return d.Browsing() && len(d.Session.Run.Problems) > 0 },
		Do:   func() { d.Focus(Find[*problemsPane](d)) },
	}
	return slices.Concat(keys.Table{offerProblems}, ownKeys(d), keys.Table{
		{
			Group: keys.Look, Keys: "/", Hint: "search", Help: "search, filter", Detail: "the whole run, or the pane in focus",
			When: d.OnCalls, Do: d.AskFilter,
		},
		{Group: keys.Look, Keys: "/", Hint: "filter", When: canFilter, Do: d.AskFilter},
		{
			Group: keys.Move, Keys: "] [", Shown: "] [", Hint: "problem", Help: "problems", Detail: "the next, the previous",
			When: d.Browsing, DoKey: nextProblem,
		},
		{Group: keys.Move, Keys: "f", Help: "follow", Detail: "live calls", When: d.Browsing, Do: decks.FollowLive},
		{Group: keys.Look, Keys: "z", Hint: "zoom", Help: "zoom the pane", When: d.Browsing, Do: d.ToggleZoom},
		{
			Group: keys.Look, Keys: "y", Hint: "copy", Help: "copy", Detail: "a call as a shell command, a reply, a line",
			When: d.Browsing, Do: d.copy,
		},
		{
			Group: keys.Look, Keys: "v", Help: "view the picture", Detail: "in the system's viewer, or save it",
			When: d.Browsing, Do: d.openPicture,
		},
		{
			Group: keys.Look, Keys: "@", Hint: "agent", Help: "one agent only", Detail: "then the next, then all",
			When: severalAgents, Do: d.Session.Rows.NextAgent,
		},
	})
}

// AskFilter narrows the pane with the keyboard as the user types.
func (d *Deck) AskFilter() {
	pane := d.Active()
	narrow := func(text string) {
		pane.SetFilter(strings.TrimSpace(text))
		pane.Reset(false)
	}
	title := "Filter " + d.focus().Name
	if d.OnCalls() {
		title = "Search the run"
	}
	narrow("")
	d.Prompts.Ask(&dialog.Prompt{
		Kind:     dialog.Inline,
		Title:    title,
		Verb:     "done",
		OnChange: narrow,
		OnCancel: func() { narrow("") },
		OnArrow:  pane.Scroll,
	})
}

func (d *Deck) copy() { d.copyLines(d.Active().Copy()) }

func (d *Deck) copyLines(lines []string) {
	if len(lines) == 0 {
		d.Flash.Note("Nothing to copy here.")
		return
	}
	// What is copied is likely to be pasted into a terminal.
	for i := range lines {
		lines[i] = draw.Plain(lines[i])
	}
	text := strings.Join(lines, "\n")
	switch {
	case len(lines) > 1:
		d.copyText(text, "Copied "+draw.Count(len(lines), "line"))
	case strings.Contains(lines[0], recordings.Withheld):
		d.copyText(text, "Copied, without the typed text: "+lines[0])
	default:
		d.copyText(text, "Copied: "+lines[0])
	}
}

// focusKeys are the rows of the key table that choose a pane.
func focusKeys(d *Deck) keys.Table {
	var numbers, names []string
	// Any pane after the ninth is reached with tab.
	for _, s := range d.panes[1:min(len(d.panes), 10)] {
		numbers = append(numbers, strconv.Itoa(s.number))
		names = append(names, s.Name)
	}
	byNumber := func(key string) { d.focusOn(d.panes[key[0]-'0']) }
	inTurn := func(key string) {
		n := len(d.panes)
		d.focusOn(d.panes[(d.focus().number+keys.Direction(key)+n)%n])
	}
	return keys.In(keys.Move, []keys.Binding{
		{
			Keys: strings.Join(numbers, " "), Shown: fmt.Sprintf("1…%d", len(numbers)),
			Hint: "panes", Help: "panes", Detail: strings.Join(names, ", "),
			When: d.OnCalls, DoKey: byNumber,
		},
		{Keys: strings.Join(numbers, " "), When: d.Browsing, DoKey: byNumber},
		{Keys: "tab shift+tab", Help: "next pane", Detail: "shift+tab goes back", When: d.Browsing, DoKey: inTurn},
	})
}

// ownKeys are the rows of the key table that the panes and overlays bring.
func ownKeys(d *Deck) keys.Table {
	var table keys.Table
	for _, s := range slices.Concat(d.panes, d.overlays, []*slot{d.welcome}) {
		if s.Key.Keys != "" {
			open := s.Key
			open.When = keys.Not(d.HasOverlay)
			open.Do = func() { d.focusOn(s) }
			table = append(table, open)
		}
		for _, b := range s.pane.Keys() {
			b.When = keys.All(func() bool { return d.HasKeyboard(s.pane) }, b.When)
			table = append(table, b)
		}
	}
	return table
}
