package endpoint

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// input has the parameters that the commands of the Input domain have between them.
type input struct {
	Type      string `json:"type"`
	Modifiers int    `json:"modifiers"`

	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Button  string  `json:"button"`
	Clicks  int     `json:"clickCount"`
	DeltaX  float64 `json:"deltaX"`
	DeltaY  float64 `json:"deltaY"`
	Touches []struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	} `json:"touchPoints"`
	Dragged struct {
		Files []string `json:"files"`
	} `json:"data"`

	Key     string `json:"key"`
	Text    string `json:"text"`
	KeyCode int    `json:"windowsVirtualKeyCode"`
}

// The commands that have no type of their own get one.
const (
	typeInsert = "insertText"
	typeTap    = "tap"
)

// shift is its bit in Modifiers.
const shift = 8

func takeInput(ctx context.Context, cmd *command) error {
	in := &cmd.input
	if err := cmd.decode(in); err != nil {
		return err
	}
	switch cmd.Method {
	case "Input.insertText":
		in.Type = typeInsert
	case "Input.synthesizeTapGesture":
		in.Type = typeTap
	}
	if err := cmd.client.endpoint.checkFiles(in.Dragged.Files); err != nil {
		return err
	}
	return inLane((*lane).input)(ctx, cmd)
}

func (l *lane) input(cmd *command) {
	in := cmd.input
	switch {
	case in.isModifier() && in.Type == "keyUp":
		cmd.forward() // or it would stay down for the human
	case in.presses():
		l.click(cmd)
	case in.Type == "mouseWheel":
		l.scroll(cmd)
	case in.Type == "drop" && len(in.Dragged.Files) > 0:
		l.dropFiles(cmd)
	case in.Type == typeInsert, in.isKeyDown() && !in.isModifier():
		l.key(cmd)
	case (in.releases() || in.Type == "keyUp") && l.lastRefusal.err != nil:
		cmd.fail(l.lastRefusal.err) // a page may act on the release alone
	default:
		l.pass(cmd)
	}
}

// onlyPrepares is true of what clients send ahead of a press, and may send any number of times.
func (cmd *command) onlyPrepares() bool {
	return cmd.input.Type == "mouseMoved" || cmd.input.isModifier() || cmd.Method == "Input.setInterceptDrags"
}

func (in input) presses() bool {
	return in.Type == "mousePressed" || in.Type == typeTap || in.Type == "touchStart" && len(in.Touches) > 0
}

func (in input) releases() bool {
	return slices.Contains([]string{"mouseReleased", "touchEnd", "touchCancel", "drop", "dragCancel"}, in.Type)
}

// point is false of the end of a touch, which has none.
func (in input) point() (ax.Point, bool) {
	if len(in.Touches) > 0 {
		return ax.Point(in.Touches[0]), true
	}
	return ax.Point{X: in.X, Y: in.Y}, in.Type != "touchEnd" && in.Type != "touchCancel"
}

func (in input) isKeyDown() bool {
	return in.Type == "keyDown" || in.Type == "rawKeyDown" || in.Type == "char"
}

func (in input) isModifier() bool {
	return slices.Contains([]string{"Alt", "Control", "Meta", "Shift"}, in.key())
}

// key goes by what Chrome acts on, which need not be what the client calls the key.
func (in input) key() string {
	const enterCode, spaceCode = 13, 32
	switch {
	case in.Text == "\r" || in.Text == "\n" || in.KeyCode == enterCode:
		return "Enter"
	case in.Text == " " || in.KeyCode == spaceCode:
		return " "
	case in.Text == "\t":
		return "Tab"
	case in.Key == "" || in.Type == "char":
		return in.Text
	}
	return in.Key
}

// isCharacter is true of a key that a field would take as text.
func (in input) isCharacter() bool {
	return in.isKeyDown() && utf8.RuneCountInString(in.key()) == 1 && in.Modifiers&^shift == 0
}

func (in input) modifiers() []string {
	var names []string
	for i, name := range []string{"Alt", "Control", "Meta", "Shift"} {
		if in.Modifiers&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
