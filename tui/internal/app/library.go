package app

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// findRecent looks for a recording that the welcome screen can offer.
func (m *Model) findRecent() {
	dir := m.config.RecordingsDir
	if dir == "" || m.home.steerer == nil {
		return
	}
	m.spawn(func(context.Context) result {
		infos, _ := recordings.List(dir) // o reports what is wrong with the folder
		return func() {
			if len(infos) > 0 {
				m.recent = &infos[0]
			}
		}
	})
}

func (m *Model) describe(info recordings.Info) draw.Line {
	line := draw.Line{draw.Text.S(info.Agent), draw.Dim.S(", " + draw.Count(info.Calls, "call") + ", " + m.when(info))}
	if info.Failed > 0 {
		line = line.Add(draw.Bad.F(", %d failed", info.Failed))
	}
	return line
}

func (m *Model) when(info recordings.Info) string {
	started := info.Started.Local()
	if started.Format("2006-01-02") == m.clock().Local().Format("2006-01-02") {
		return started.Format("today 15:04")
	}
	return started.Format("Jan 2 15:04")
}

func (m *Model) listing(info recordings.Info) draw.Line {
	line := draw.Line{draw.Dim.F("%-13s", m.when(info))}.Add(draw.Line{draw.Bold.S(info.Agent)}.Fit(14)...).
		Add(draw.Text.F("%10s", draw.Count(info.Calls, "call")), draw.Dim.F("%7s  ", draw.Duration(info.Duration)))
	var tags []draw.Line
	if info.Live {
		tags = append(tags, draw.Line{draw.Good.S("live")})
	}
	if info.ReplayOf != "" {
		tags = append(tags, draw.Line{draw.Human.S("replay")})
	}
	if info.Failed > 0 {
		tags = append(tags, draw.Line{draw.Bad.F("%d failed", info.Failed)})
	}
	tags = append(tags, draw.Line{draw.Info.S(draw.Address(info.URL))}, draw.Line{draw.Faint.S(info.ID)})
	return line.Add(draw.Join(draw.Gap(2), tags...)...)
}

// chooseRecording lists the recordings, less one, and narrows them as the user types.
func (m *Model) chooseRecording(title, verb, except string, chosen func(recordings.Info)) {
	dir := m.config.RecordingsDir
	m.spawn(func(context.Context) result {
		infos, err := recordings.List(dir)
		infos = slices.DeleteFunc(infos, func(i recordings.Info) bool { return i.ID == except })
		return func() {
			switch {
			case err != nil:
				m.fail(err)
			case len(infos) == 0 && except != "":
				m.note("There is no other recording yet.")
			case len(infos) == 0:
				m.note("There are no recordings yet.")
			case m.prompt == nil:
				m.ask(m.recordingPrompt(title, verb, infos, chosen), "")
			}
		}
	})
}

func (m *Model) recordingPrompt(title, verb string, infos []recordings.Info, chosen func(recordings.Info)) *prompt {
	var found []recordings.Info
	p := &prompt{title: title, verb: verb, placeholder: "type to narrow the list"}
	p.options = func(text string) (list []draw.Line) {
		found = found[:0]
		for _, info := range infos {
			if line := m.listing(info); panes.Matches(line.String(), text) {
				found, list = append(found, info), append(list, line)
			}
		}
		return list
	}
	p.check = func(string) error {
		if len(found) == 0 {
			return errors.New("no recording matches")
		}
		return nil
	}
	p.submit = func(_ string, i int) { chosen(found[i]) }
	return p
}

func (m *Model) openRecording() {
	m.chooseRecording("Open a recording", "open", "", func(info recordings.Info) {
		m.spawn(func(context.Context) result {
			rec, err := recordings.Open(info.Path)
			return func() {
				if err != nil {
					m.fail(err)
					return
				}
				m.leaveRecording()
				m.s = newSession(rec, nil, info.ID)
				m.s.path = info.Path
				m.read(m.s)
			}
		})
	})
}

// leaveRecording goes back from a recording that was opened with o.
func (m *Model) leaveRecording() {
	if m.s == m.home {
		return
	}
	m.s.player.playing = false
	if c, ok := m.s.feed.(io.Closer); ok {
		_ = c.Close() // it was only read
	}
	m.s = m.home
}
