package engine

import (
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

// seenMenus are the menus that an agent's last short view showed, or left out as known.
type seenMenus struct {
	mu    sync.Mutex
	url   string
	menus ax.Menus
}

// before returns the menus that need no repeating at a URL. Another site's only
// look the same, and an agent that loads a page again wants to see it.
func (s *seenMenus) before(url string) ax.Menus {
	s.mu.Lock()
	defer s.mu.Unlock()
	if url == s.url || origins.Of(url) != origins.Of(s.url) {
		return nil
	}
	return s.menus
}

func (s *seenMenus) note(url string, lines ax.Tree) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.url = url
	s.menus = lines.Menus()
}
