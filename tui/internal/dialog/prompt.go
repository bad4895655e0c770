// Package dialog asks the user for a line of text, a choice or a yes, and shows
// passing messages.
package dialog

import (
	"errors"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// Kind is what a prompt asks for.
type Kind int

// The kinds.
const (
	// Text is a line of text in a box, with options above it if there are any.
	Text Kind = iota
	// Inline is a line of text in the status line.
	Inline
	// Menu has numbered options and no text.
	Menu
	// Confirm takes a yes or a no. Its options are only there to be read.
	Confirm
)

// Topic lets other parts of the screen tell what a prompt is about.
type Topic string

// Prompt is one question. It has the keyboard until it is answered or dismissed.
type Prompt struct {
	Kind  Kind
	Topic Topic
	Title string
	About string
	// Verb says what enter does.
	Verb string
	// Text is what the field starts with.
	Text        string
	Placeholder string
	Masked      bool
	// YesKeys confirm, as y does.
	YesKeys []string

	// Options is asked afresh each time, as they can depend on the text.
	Options func(text string) []draw.Line
	// Cursor is the chosen option.
	Cursor int
	// Check refuses text, which then stays to be corrected.
	Check func(text string) error

	OnSubmit func(text string, option int)
	OnChange func(text string)
	OnCancel func()
	// OnRemove lets the user remove an option.
	OnRemove func(option int)
	// OnArrow gets the up and down keys, as -1 and 1, in place of the options.
	OnArrow func(by int)

	input   textinput.Model
	problem string
}

// Restore puts back a text that was refused, unless the user has begun another.
func (p *Prompt) Restore(text string) {
	if p.input.Value() == "" {
		p.input.SetValue(text)
	}
}

func (p *Prompt) hasField() bool { return p.Kind == Text || p.Kind == Inline }

// options also keeps the cursor on one of them.
func (p *Prompt) options() []draw.Line {
	if p.Options == nil {
		return nil
	}
	list := p.Options(p.input.Value())
	p.Cursor = max(min(p.Cursor, len(list)-1), 0)
	return list
}

func (p *Prompt) edit(msg tea.Msg) {
	if !p.hasField() {
		return
	}
	before := p.input.Value()
	p.input, _ = p.input.Update(msg)
	if p.input.Value() == before {
		return
	}
	p.problem = ""
	if p.OnChange != nil {
		p.OnChange(p.input.Value())
	}
}

func (p *Prompt) submitsOn(key string) bool {
	if p.Kind == Confirm && (key == "y" || slices.Contains(p.YesKeys, key)) {
		return true
	}
	return key == "enter"
}

func (p *Prompt) cancelsOn(key string) bool {
	switch key {
	case "n":
		return p.Kind == Confirm
	case "q":
		return p.Kind == Menu
	}
	return key == "esc" || key == "ctrl+c"
}

func (p *Prompt) removesOn(key string) bool {
	return p.OnRemove != nil && p.input.Value() == "" && (key == "ctrl+d" || key == "delete")
}

func (p *Prompt) move(by int) {
	if p.OnArrow != nil {
		p.OnArrow(by)
		return
	}
	p.Cursor += by
}

// Prompts holds the one prompt that can be open.
type Prompts struct{ open *Prompt }

// Current is the open prompt, or nil.
func (ps *Prompts) Current() *Prompt { return ps.open }

// Open is true while a prompt has the keyboard.
func (ps *Prompts) Open() bool { return ps.open != nil }

// Inline is true while a prompt is open in the status line.
func (ps *Prompts) Inline() bool { return ps.open != nil && ps.open.Kind == Inline }

// Boxed is true while a prompt is open in a box.
func (ps *Prompts) Boxed() bool { return ps.open != nil && ps.open.Kind != Inline }

// Ask opens a prompt.
func (ps *Prompts) Ask(p *Prompt) {
	p.input = textinput.New()
	p.input.SetVirtualCursor(false)
	p.input.KeyMap.Paste.SetEnabled(false)
	p.input.Focus()
	p.input.SetValue(p.Text)
	ps.open = p
}

// AskAgain brings back a prompt with its text, and says why the answer was refused.
func (ps *Prompts) AskAgain(p *Prompt, refusal error) {
	p.problem = refusal.Error()
	ps.open = p
}

// Close takes the prompt away without an answer.
func (ps *Prompts) Close() { ps.open = nil }

// Paste puts pasted text into the open prompt, if there is one.
func (ps *Prompts) Paste(msg tea.PasteMsg) {
	if ps.open != nil {
		ps.open.edit(msg)
	}
}

// Press gives a key to the open prompt.
func (ps *Prompts) Press(msg tea.KeyPressMsg) {
	p := ps.open
	key := msg.String()
	options := len(p.options())
	switch {
	case p.submitsOn(key):
		ps.submit()
	case p.cancelsOn(key):
		ps.Close()
		if p.OnCancel != nil {
			p.OnCancel()
		}
	case key == "down", p.Kind == Menu && key == "j":
		p.move(1)
	case key == "up", p.Kind == Menu && key == "k":
		p.move(-1)
	case p.Kind == Menu && isNumberUpTo(key, options):
		p.Cursor = int(key[0] - '1')
		ps.submit()
	case options > 0 && p.removesOn(key):
		p.OnRemove(p.Cursor)
	default:
		p.edit(msg)
	}
}

func isNumberUpTo(key string, most int) bool {
	return len(key) == 1 && key[0] >= '1' && int(key[0]-'0') <= min(most, 9)
}

func (ps *Prompts) submit() {
	p := ps.open
	text := p.input.Value()
	if p.Check != nil {
		if err := p.Check(text); err != nil {
			p.problem = err.Error()
			return
		}
	}
	ps.Close()
	if p.OnSubmit != nil {
		p.OnSubmit(text, p.Cursor)
	}
}

// Required is a Check that refuses empty text, and says what to do.
func Required(advice string) func(string) error {
	return func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New(advice + ", or leave with esc")
		}
		return nil
	}
}

// Choice is a named option.
type Choice struct{ Name, Meaning string }

// Choices are Options that do not depend on the text.
func Choices(choices []Choice) func(string) []draw.Line {
	var list []draw.Line
	for _, c := range choices {
		list = append(list, draw.Line{draw.Bold.Spanf("%-12s", c.Name), draw.Dim.Span(c.Meaning)})
	}
	return func(string) []draw.Line { return list }
}
