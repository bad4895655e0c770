package app

import (
	"errors"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// prompt asks for a line of text, a choice or a yes. It has the keyboard until
// it is answered or dismissed.
type prompt struct {
	title, about, placeholder string
	// verb says what enter does.
	verb string
	// inline keeps it to the status line.
	inline bool
	masked bool
	// menu has options and no text; confirm has neither, and takes y or also.
	menu, confirm bool
	also          []string

	// options is asked afresh each time, as they can depend on the text.
	options func(text string) []draw.Line
	cursor  int
	// check refuses text, which then stays to be corrected.
	check  func(text string) error
	submit func(text string, option int)
	change func(text string)
	remove func(option int)
	cancel func()

	input   textinput.Model
	problem string
}

func (m *Model) ask(p *prompt, text string) {
	p.input = textinput.New()
	p.input.SetVirtualCursor(false)
	p.input.KeyMap.Paste.SetEnabled(false)
	p.input.Focus()
	p.input.SetValue(text)
	m.prompt = p
}

func (p *prompt) list() []draw.Line {
	if p.options == nil {
		return nil
	}
	list := p.options(p.input.Value())
	p.cursor = max(min(p.cursor, len(list)-1), 0)
	return list
}

func (p *prompt) edit(msg tea.Msg) {
	if p.menu || p.confirm {
		return
	}
	was := p.input.Value()
	p.input, _ = p.input.Update(msg)
	if text := p.input.Value(); text != was {
		if p.problem = ""; p.change != nil {
			p.change(text)
		}
	}
}

func (m *Model) pressInPrompt(msg tea.KeyPressMsg) {
	p, key := m.prompt, msg.String()
	n := len(p.list())
	switch {
	case key == "enter", p.confirm && (key == "y" || slices.Contains(p.also, key)):
		m.submit()
	case key == "esc", key == "ctrl+c", p.confirm && key == "n", p.menu && key == "q":
		if m.prompt = nil; p.cancel != nil {
			p.cancel()
		}
	case p.inline && (key == "down" || key == "up"):
		m.move(key)
	case key == "down", p.menu && key == "j":
		p.cursor++
	case key == "up", p.menu && key == "k":
		p.cursor--
	case p.menu && len(key) == 1 && key[0] >= '1' && int(key[0]-'0') <= n:
		p.cursor = int(key[0] - '1')
		m.submit()
	case p.remove != nil && n > 0 && (key == "ctrl+d" || key == "delete") && p.input.Value() == "":
		p.remove(p.cursor)
	default:
		p.edit(msg)
	}
}

func (m *Model) submit() {
	p := m.prompt
	text := p.input.Value()
	if p.check != nil {
		if err := p.check(text); err != nil {
			p.problem = err.Error()
			return
		}
	}
	m.prompt = nil
	p.submit(text, p.cursor)
}

// field is the text with its cursor.
func (p *prompt) field() (line draw.Line, cursor int) {
	text := []rune(p.input.Value())
	if p.masked {
		text = []rune(strings.Repeat("•", len(text)))
	}
	at := p.input.Position()
	line = draw.Line{(draw.Accent | draw.Bold).S("› "), draw.Text.S(string(text[:at]))}
	cursor = line.Width()
	text = append(text, ' ')
	line = line.Add(draw.Badge.S(string(text[at])), draw.Text.S(string(text[at+1:])))
	if len(text) == 1 {
		line = line.Add(draw.Dim.S(p.placeholder))
	}
	return line, cursor
}

func (p *prompt) line(width int) draw.Line {
	field, _ := p.field()
	return draw.Line{draw.Bold.S(p.title + " ")}.Add(field...).Clip(width)
}

func (p *prompt) hints() draw.Line {
	if p.confirm {
		return draw.Join(draw.Gap(3), hint("y", p.verb), hint("n", "cancel"))
	}
	hints := []draw.Line{hint("enter", p.verb)}
	if n := len(p.list()); n > 0 {
		hints = append(hints, hint("↑ ↓", "choose"))
		if p.remove != nil {
			hints = append(hints, hint("ctrl+d", "remove"))
		}
	} else if p.input.Value() != "" {
		hints = append(hints, hint("ctrl+u", "clear"))
	}
	return draw.Join(draw.Gap(3), append(hints, hint("esc", "cancel"))...)
}

func (p *prompt) view(width, height int) []draw.Line {
	w, room := width-4, height-2
	var field []draw.Line
	if !p.menu && !p.confirm {
		line, cursor := p.field()
		field = line.Wrap(w, 2)
		if most := max(room-2, 1); len(field) > most {
			// Wrapping at spaces leaves rows short, so go by the share of the text.
			from := min(max(cursor*len(field)/line.Width()-most/2, 0), len(field)-most)
			field = field[from : from+most]
		}
	}
	problem := draw.Bad.Paragraphs(p.problem, w)
	field = append(field, problem[:min(len(problem), 3)]...)
	list := p.list()
	about := draw.Dim.Paragraphs(p.about, w)
	if p.confirm {
		about = draw.Text.Paragraphs(p.about, w)
	}
	rows := about[:max(min(len(about), room-len(field)-min(len(list), 3)), 0)]
	fit := max(room-len(rows)-len(field), 0)
	from := max(min(p.cursor-fit/2, len(list)-fit), 0)
	for i := from; i < min(from+fit, len(list)); i++ {
		line := draw.Line{draw.Gap(2)}
		chosen := i == p.cursor && !p.confirm
		if chosen {
			line = draw.Line{draw.Accent.S("▸ ")}
		}
		if p.menu {
			line = line.Add(draw.Dim.F("%d ", i+1))
		}
		if line = line.Add(list[i]...).Fit(w); chosen {
			line = line.With(draw.Selected)
		}
		rows = append(rows, line)
	}
	rows = append(rows, field...)
	box := draw.Box{Ink: draw.Accent, Title: draw.Line{(draw.Accent | draw.Bold).S(p.title)}, Keys: p.hints()}
	if len(list) > fit {
		box.Note = draw.Line{draw.Dim.F("%d of %d", p.cursor+1, len(list))}
	}
	return box.Draw(draw.Indent(rows, 1), width, min(len(rows)+2, height))
}

func required(what string) func(string) error {
	return func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New(what + ", or leave with esc")
		}
		return nil
	}
}

func menu(names, meanings []string) []draw.Line {
	list := make([]draw.Line, len(names))
	for i, name := range names {
		list[i] = draw.Line{draw.Bold.F("%-12s", name), draw.Dim.S(meanings[i])}
	}
	return list
}
