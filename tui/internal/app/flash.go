package app

import (
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
)

// flash is a passing message in the status line.
type flash struct {
	line   draw.Line
	serial int
}

func (m *Model) say(text string) {
	m.show(draw.Line{draw.Good.S("✓ "), draw.Text.S(text)}, 4*time.Second)
}

func (m *Model) note(text string) {
	m.show(draw.Line{draw.Dim.S("· "), draw.Text.S(text)}, 6*time.Second)
}

func (m *Model) fail(err error) { m.show(draw.Line{draw.Bad.S("✗ " + err.Error())}, 15*time.Second) }

func (m *Model) show(line draw.Line, d time.Duration) {
	m.flash = flash{line, m.flash.serial + 1}
	serial := m.flash.serial
	m.later(d, func() {
		if m.flash.serial == serial {
			m.flash.line = nil
		}
	})
}
