package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// header says what state the workbench is in, who is where, and the totals.
func (m *Model) header() draw.Line {
	s, run := m.s, m.s.run
	left := draw.Line{(draw.Accent | draw.Bold).S(" pitwall ")}
	said := s.selected != nil && s.selected.Agent.Name == s.name
	if s.steerer != nil && s.name != "" && s.name != "default" && !said {
		left = left.Add(draw.Line{draw.Dim.S(s.name)}.Clip(16)...).Add(draw.Gap(1))
	}
	left = left.Add(m.badge(), draw.Gap(1))

	var totals, tokens, settings draw.Line
	if run.Calls > 0 {
		totals = draw.Line{draw.Text.S(draw.Count(run.Calls, "call"))}
		if run.Steps > 0 && m.width >= 120 {
			totals = totals.Add(draw.Dim.S(" +" + draw.Count(run.Steps, "step")))
		}
		tokens = draw.Line{draw.Dim.S("~" + draw.Short(run.Tokens) + " tok")}
	}
	var rec draw.Line
	if s.live() {
		ask, ink := cmp.Or(run.State.Ask, "none"), draw.Warn
		if ask == "none" {
			ink = draw.Dim
		}
		settings = draw.Line{draw.Dim.S("ask: "), ink.S(ask)}
		if n := len(run.State.Rules); n > 0 {
			settings = settings.Add(draw.Dim.S(" +" + draw.Count(n, "rule")))
		}
		if run.State.Recording == "on" {
			rec = draw.Line{draw.Bad.S("●"), draw.Dim.S(" rec")}
		} else if strings.HasPrefix(run.State.Recording, "stopped") {
			rec = draw.Line{(draw.Bad | draw.Bold).S("! rec stopped")}
		}
	} else if s.steerer == nil && m.width >= 120 {
		settings = draw.Line{draw.Dim.S(s.name)}
	}

	var who, page, address draw.Line
	if row := s.selected; row != nil && !m.welcoming() {
		who = agentLabel(run, row.Agent)
		if others := len(run.Connected()) - 1; others > 0 && s.live() {
			who = who.Add(draw.Dim.F(" +%d", others))
		}
		if url, title := row.Call().Place(); url != "" {
			page = draw.Join(draw.Gap(1), draw.Line{draw.Dim.S(row.Call().Tab)}, draw.Line{draw.Text.S(title)}).Clip(40)
			address = draw.Line{draw.Dim.S("  " + draw.Address(url))}
		}
	}
	left = left.Add(draw.Join(draw.Faint.S(" · "), who, page)...)
	right := draw.Join(draw.Gap(2), settings, totals, tokens, rec).Add(draw.Gap(1))
	if left.Width()+right.Width()+2 > m.width {
		// The timeline numbers the calls too, and nothing else names the page.
		right = draw.Join(draw.Gap(2), settings, tokens, rec).Add(draw.Gap(1))
	}
	if m.width-left.Width()-right.Width() > 16 {
		left = left.Add(address...)
	}
	return draw.Spread(left, draw.Line{draw.Gap(1)}.Add(right.Clip(m.width-20)...), m.width)
}

func agentLabel(run *fold.Run, a *fold.Agent) draw.Line {
	label := draw.Line{(draw.AgentInk(a.Number) | draw.Bold).S(a.Name)}
	if slices.Contains(run.State.PausedAgents, a.Name) {
		label = label.Add(draw.Warn.S(" (paused)"))
	}
	return label
}

func (m *Model) badge() draw.Span {
	s, state := m.s, m.s.run.State
	ink, text := draw.Good, "● LIVE"
	switch waiting := len(m.waiting()); {
	case m.home.live() && m.home.run.State.Takeover:
		ink, text = draw.Human, "» TAKEOVER"
	case waiting > 1:
		ink, text = draw.Warn, fmt.Sprint("◆ HELD ", waiting)
	case waiting == 1:
		ink, text = draw.Warn, "◆ HELD"
	case s.player.playing:
		ink, text = draw.Accent, fmt.Sprintf("▸ PLAYING %d×", s.player.speed)
	case s.steerer == nil:
		ink, text = draw.Accent, "■ VIEWING"
	case s.ended:
		ink, text = draw.Bad, "■ ENDED"
	case state.Paused:
		ink, text = draw.Warn, "‖ PAUSED"
	case len(s.run.Connected()) == 0:
		ink, text = draw.Dim, "○ WAITING"
	}
	return (ink | draw.Badge | draw.Bold).S(" " + text + " ")
}

// title is the terminal's, which shows a waiting call from another tab or window.
func (m *Model) title() string {
	if waiting := m.waiting(); len(waiting) > 0 {
		return draw.Line{draw.Text.F("◆ %d waiting: %s", len(waiting), waiting[0].What)}.Clip(60).String() + " · pitwall"
	}
	if name := m.home.name; name != "" && name != "default" {
		return "pitwall · " + draw.Plain(name)
	}
	return "pitwall"
}

// statusLine has the most pressing of: a filter being typed, a passing message,
// trouble with the workbench, a tip, and Cortex's forecast.
func (m *Model) statusLine() draw.Line {
	s := m.s
	var line draw.Line
	switch {
	case m.prompt != nil && m.prompt.inline:
		line = m.prompt.line(m.width - 2)
	case m.flash.line != nil:
		line = m.flash.line
	case s != m.home && len(m.waiting()) > 0:
		line = draw.Line{draw.Warn.S("◆ A live call is waiting for you. esc goes back to it.")}
	case s.err != nil:
		line = draw.Line{draw.Bad.S("✗ No more events: " + s.err.Error())}
	case s.steerer != nil && s.ended:
		line = draw.Line{draw.Warn.S("The workbench has stopped. What it did is still here to read.")}
	case s.live() && strings.HasPrefix(s.run.State.Recording, "stopped"):
		line = draw.Line{draw.Bad.S("! Recording " + s.run.State.Recording)}
	case m.reruns.steps > 0:
		line = draw.Line{draw.Accent.F("● Rerunning %s…", draw.Count(m.reruns.steps, "step"))}
	case m.tour != nil:
		return nil
	case s.live() && s.run.Hint != "":
		line = draw.Line{(draw.Accent | draw.Bold).S("Tip "), draw.Text.S(s.run.Hint)}
		if forecast := panes.Forecast(s.call()); line.Width()+forecast.Width()+6 <= m.width {
			line = draw.Spread(line, forecast, m.width-2)
		}
	case m.overlay == nil && m.prompt == nil:
		line = panes.Forecast(s.call())
	}
	return draw.Line{draw.Gap(1)}.Add(line...)
}

// footer shows the keys that work now, as many as fit.
func (m *Model) footer() draw.Line {
	if m.prompt != nil {
		if m.prompt.inline {
			return draw.Line{draw.Gap(1)}.Add(m.prompt.hints()...)
		}
		return nil
	}
	var hints []draw.Line
	var end draw.Line
	for _, b := range m.active() {
		switch {
		case b.hint == "" || b.group == groupCard:
		case b.group == groupGeneral:
			end = draw.Join(draw.Gap(2), end, hint(b.label(), b.hint))
		default:
			hints = append(hints, hint(b.label(), b.hint))
		}
	}
	line := draw.Line{}
	for _, h := range hints {
		if line.Width()+h.Width()+end.Width()+6 <= m.width {
			line = draw.Join(draw.Gap(2), line, h)
		}
	}
	return draw.Spread(draw.Line{draw.Gap(1)}.Add(line...), end.Add(draw.Gap(1)), m.width)
}

func hint(key, job string) draw.Line {
	return draw.Line{(draw.Accent | draw.Bold).S(key), draw.Dim.S(" " + job)}
}
