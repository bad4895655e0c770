package app

import (
	"fmt"
	"time"

	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// longestPause cuts short the minutes in which a recorded agent did nothing.
const longestPause = 10 * time.Second

// player steps through a recording at its own pace, or a multiple of it.
type player struct {
	playing bool
	speed   int
	serial  int
}

func (m *Model) togglePlay() {
	s := m.s
	if s.player.playing {
		s.player.playing = false
		return
	}
	n, at := s.rows()
	if n == 0 || s.selected == nil {
		return
	}
	if s.seek(1, isCall) == nil {
		s.goTo(at(0))
	}
	s.follow, s.player.playing = false, true
	m.playNext(s)
}

func (m *Model) playNext(s *session) {
	p := &s.player
	next := s.seek(1, func(*fold.Row) bool { return true })
	if p.playing = next != nil; !p.playing {
		return
	}
	p.serial++
	serial := p.serial
	m.later(min(next.Time.Sub(s.selected.Time), longestPause)/time.Duration(p.speed), func() {
		if p.playing && p.serial == serial {
			s.choose(next)
			m.playNext(s)
		}
	})
}

func (m *Model) changeSpeed(key string) {
	p := &m.s.player
	if key == "-" {
		p.speed = max(p.speed/2, 1)
	} else {
		p.speed = min(p.speed*2, 32)
	}
	if p.playing {
		m.playNext(m.s)
	} else {
		m.note(fmt.Sprintf("Plays at %d×. space starts.", p.speed))
	}
}
