package page

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

const maxBannerLines = 4

// banners tell whoever looks at a tab what Pitwall is doing there.
type banners struct {
	page *renderer.Page

	mu    sync.Mutex
	texts map[string]string
}

// Banner shows a text until it is called again with the same key and no text.
// It outlives navigations, adds no element to the page and takes no pointer
// events. It does not wait.
func (b *banners) Banner(key, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if text == "" {
		delete(b.texts, key)
	} else {
		lines := strings.SplitN(text, "\n", maxBannerLines)
		for i, line := range lines {
			lines[i] = ax.Clip(ax.Plain(line), 200)
		}
		b.texts[key] = strings.Join(lines, "\n")
	}
	b.draw()
}

// draw runs under the lock.
func (b *banners) draw() {
	main := b.page.Frames.Main().Document
	if main != nil {
		main.SendAsIs(script.StyleBanner(strings.Join(slices.Sorted(maps.Values(b.texts)), "\n")))
	}
}

// restore draws the banners, if there are any, in a new document or after hide.
func (b *banners) restore() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.texts) > 0 {
		b.draw()
	}
}

// hide takes the banners down until restore.
func (b *banners) hide(d *Document) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.texts) > 0 {
		d.Send(script.StyleBanner(""))
	}
}
