package steer

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

const (
	// ReleaseKey gives the keys back to Pitwall.
	ReleaseKey = "ctrl+]"
	// wheelPixels is how far a notch of the wheel scrolls the page.
	wheelPixels = 96
	// doubleClick is the longest time between the presses of one.
	doubleClick = 400 * time.Millisecond
)

// Hands passes the human's mouse and keys to the page on the Screen pane, in a takeover.
type Hands struct {
	deck     *panes.Deck
	takeover *Takeover
	// agent is the one whose page has the keys, or nil while Pitwall has them.
	agent *timeline.Agent
	// wasZoomed is put back afterwards.
	wasZoomed bool

	// pressed is the button that is down, if any, and the last press tells a double click.
	pressed   *recordings.Input
	lastPress recordings.Input
	pressedAt time.Time
	// focus is the field that was last brought into view.
	focus recordings.Box
	// asked is the version of the frame whose dialog the human has been asked about.
	asked string
}

func screenPane(deck *panes.Deck) *panes.Screen { return panes.Find[*panes.Screen](deck) }

// OnPage is true while every key goes to the page. That lasts until the human
// ends it, whatever happens to the takeover, so that a password never lands on a hotkey.
func (h *Hands) OnPage() bool { return h.agent != nil }

// possible is true while there is a page to work in.
func (h *Hands) possible() bool { return h.deck.Frames.Available() && h.takeover.agent() != nil }

// takeOver takes over, with the keys going to the page at once.
func (h *Hands) takeOver() {
	h.deck.Commands.Send(recordings.Command{Op: recordings.OpTakeOver})
	h.grab()
}

func (h *Hands) grab() {
	h.agent = h.takeover.agent()
	h.deck.Focus(screenPane(h.deck))
	h.wasZoomed = h.deck.SetZoom(true)
	h.asked = ""
}

func (h *Hands) release() {
	h.agent = nil
	h.deck.SetZoom(h.wasZoomed)
}

func (h *Hands) send(input recordings.Input) {
	h.deck.Commands.Send(recordings.Command{Op: recordings.OpInput, Agent: h.agent.Name, Input: &input})
}

// Status takes the place of the card, which would take rows from the page.
func (h *Hands) Status() draw.Line {
	line := draw.Human.Line("» The mouse and every key go to the page.")
	card := h.takeover.cards.Front()
	if card == nil {
		return line
	}
	return line.Add(draw.Gap(2), draw.Bold.Span(card.What))
}

// Hints are for the footer.
func (h *Hands) Hints() draw.Line {
	return draw.Join(draw.Gap(2), keys.Hint(ReleaseKey, "gives the keys back to Pitwall"), keys.Hint("alt+←↑↓→", "pan"), keys.Hint("ctrl+w", "closes a popup"))
}

// Press takes a key while the page has them.
func (h *Hands) Press(msg tea.KeyPressMsg) {
	name := msg.String()
	focused := h.findRun(func(run recordings.TextRun) bool { return run.Focused })
	switch {
	case name == ReleaseKey:
		h.release()
	case strings.HasPrefix(name, "alt+") && keys.Arrow(name) != image.Point{}:
		screenPane(h.deck).Pan(keys.Arrow(name))
	case len(focused.Options) > 0 && (name == "enter" || name == "space"):
		h.askOption(focused)
	case msg.Text != "" && !msg.Mod.Contains(tea.ModCtrl) && !msg.Mod.Contains(tea.ModAlt):
		h.send(recordings.Input{Kind: recordings.InputType, Text: msg.Text})
	default:
		h.pressChord(tea.Key(msg))
	}
}

var keyNames = map[rune]string{
	tea.KeyEnter:     "Enter",
	tea.KeyKpEnter:   "Enter",
	tea.KeyTab:       "Tab",
	tea.KeyBackspace: "Backspace",
	tea.KeyDelete:    "Delete",
	tea.KeyInsert:    "Insert",
	tea.KeyEscape:    "Escape",
	tea.KeySpace:     "Space",
	tea.KeyUp:        "ArrowUp",
	tea.KeyDown:      "ArrowDown",
	tea.KeyLeft:      "ArrowLeft",
	tea.KeyRight:     "ArrowRight",
	tea.KeyHome:      "Home",
	tea.KeyEnd:       "End",
	tea.KeyPgUp:      "PageUp",
	tea.KeyPgDown:    "PageDown",
}

func (h *Hands) pressChord(key tea.Key) {
	name := keyNames[key.Code]
	switch {
	case name != "":
	case key.Code >= tea.KeyF1 && key.Code <= tea.KeyF12:
		name = fmt.Sprint("F", key.Code-tea.KeyF1+1)
	case key.Code > ' ' && key.Code <= '~':
		name = string(key.Code)
	default:
		return
	}
	h.send(recordings.Input{Kind: recordings.InputKey, Text: strings.Join(append(modifiersOf(key.Mod), name), "+")})
}

func modifiersOf(mod tea.KeyMod) []string {
	var names []string
	for _, known := range []struct {
		mod  tea.KeyMod
		name string
	}{{tea.ModCtrl, "Control"}, {tea.ModAlt, "Alt"}, {tea.ModShift, "Shift"}, {tea.ModSuper, "Meta"}} {
		if mod.Contains(known.mod) {
			names = append(names, known.name)
		}
	}
	return names
}

// Paste takes pasted text while the page has the keys.
func (h *Hands) Paste(text string) {
	// Terminals send a line break as the Enter key's carriage return.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	h.send(recordings.Input{Kind: recordings.InputPaste, Text: text})
}

// findRun is the zero run if the live page has none that is wanted.
func (h *Hands) findRun(wanted func(recordings.TextRun) bool) recordings.TextRun {
	runs := h.deck.Frames.Latest().Layout.Runs
	i := slices.IndexFunc(runs, wanted)
	if i < 0 {
		return recordings.TextRun{}
	}
	return runs[i]
}

var buttonNames = map[tea.MouseButton]string{tea.MouseLeft: "left", tea.MouseRight: "right", tea.MouseMiddle: "middle"}

var wheelDirections = map[tea.MouseButton]image.Point{
	tea.MouseWheelUp:    {Y: -1},
	tea.MouseWheelDown:  {Y: 1},
	tea.MouseWheelLeft:  {X: -1},
	tea.MouseWheelRight: {X: 1},
}

// mouse takes what the mouse does in a takeover, and reports whether that was meant for the page.
func (h *Hands) mouse(msg tea.MouseMsg) bool {
	mouse := msg.Mouse()
	screen := screenPane(h.deck)
	at, onPage := screen.PointAt(image.Pt(mouse.X, mouse.Y))
	if !h.OnPage() {
		// A first click only gives the page the keys, as the pane then grows.
		_, isClick := msg.(tea.MouseClickMsg)
		if isClick && onPage && h.possible() {
			h.grab()
		}
		return h.OnPage()
	}
	input := recordings.Input{X: at.X, Y: at.Y, Button: buttonNames[mouse.Button], Modifiers: modifiersOf(mouse.Mod)}
	_, isRelease := msg.(tea.MouseReleaseMsg)
	if isRelease {
		h.letGo()
	}
	if !onPage {
		return true
	}
	switch msg.(type) {
	case tea.MouseClickMsg:
		h.press(input)
	case tea.MouseMotionMsg:
		input.Kind = recordings.InputMove
		h.send(input)
		if h.pressed != nil {
			h.pressed.X = at.X
			h.pressed.Y = at.Y
		}
	case tea.MouseWheelMsg:
		// A pane that shows a part of the page first goes to that part's edge.
		direction := wheelDirections[mouse.Button]
		if !screen.Pan(direction) {
			input.Kind = recordings.InputWheel
			input.DeltaX = direction.X * wheelPixels
			input.DeltaY = direction.Y * wheelPixels
			h.send(input)
		}
	}
	return true
}

func (h *Hands) press(input recordings.Input) {
	if input.Button == "" {
		return
	}
	at := image.Pt(input.X, input.Y)
	// Chrome draws a select's menu outside the page, where no picture shows it.
	menu := h.findRun(func(run recordings.TextRun) bool {
		return len(run.Options) > 0 && at.In(picture.Rect(run.Box).Inset(-6))
	})
	if len(menu.Options) > 0 {
		h.askOption(menu)
		return
	}
	h.letGo()
	now := h.deck.Loop.Now()
	input.Kind = recordings.InputDown
	input.Count = 1
	if at == image.Pt(h.lastPress.X, h.lastPress.Y) && now.Sub(h.pressedAt) < doubleClick {
		input.Count = h.lastPress.Count%3 + 1
	}
	h.lastPress = input
	h.pressedAt = now
	h.pressed = &input
	h.send(input)
}

// letGo releases the button that is down, where the pointer last was on the page.
func (h *Hands) letGo() {
	if h.pressed == nil {
		return
	}
	input := *h.pressed
	input.Kind = recordings.InputUp
	h.pressed = nil
	h.send(input)
}

func (h *Hands) askOption(menu recordings.TextRun) {
	agent := h.agent
	at := picture.Middle(picture.Rect(menu.Box))
	var found []string
	h.deck.Prompts.Ask(&dialog.Prompt{
		Title:       "Choose an option",
		Placeholder: "type to narrow the list",
		Verb:        "choose",
		Cursor:      max(slices.Index(menu.Options, menu.Text), 0),
		Options: func(text string) []draw.Line {
			found = slices.DeleteFunc(slices.Clone(menu.Options), func(option string) bool { return !session.Matches(option, text) })
			var list []draw.Line
			for _, option := range found {
				list = append(list, draw.Text.Line(option))
			}
			return list
		},
		Check: func(string) error {
			if len(found) == 0 {
				return errors.New("no option matches")
			}
			return nil
		},
		OnSubmit: func(_ string, i int) {
			h.takeover.call(agent, "select_option", map[string]any{"target": pointTarget(at), "values": found[i : i+1]})
		},
	})
}

// watch asks about a dialog that the page has opened, and keeps the field with the focus in view.
func (h *Hands) watch() {
	if !h.OnPage() {
		return
	}
	frame := h.deck.Frames.Latest()
	if frame.Dialog != nil && frame.Version != h.asked && !h.deck.Prompts.Open() {
		h.asked = frame.Version
		h.pressed = nil
		h.askAbout(*frame.Dialog)
	}
	focus := h.findRun(func(run recordings.TextRun) bool { return run.Focused }).Box
	if focus != h.focus && focus.Width > 0 {
		screenPane(h.deck).Reveal(picture.Rect(focus))
	}
	h.focus = focus
}

func (h *Hands) askAbout(d recordings.Dialog) {
	agent := h.agent
	answer := func(arguments map[string]any) { h.takeover.call(agent, "handle_dialog", arguments) }
	p := &dialog.Prompt{
		Kind:     dialog.Confirm,
		Title:    "The page says",
		About:    cmp.Or(d.Message, "Leave this page?"),
		Verb:     "OK",
		OnSubmit: func(string, int) { answer(map[string]any{"action": "accept"}) },
		OnCancel: func() { answer(map[string]any{"action": "dismiss"}) },
	}
	if d.Type == "prompt" {
		p.Kind = dialog.Text
		p.Text = d.Default
		p.OnSubmit = func(text string, _ int) { answer(map[string]any{"action": "accept", "text": text}) }
	}
	h.deck.Prompts.Ask(p)
}
