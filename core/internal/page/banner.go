package page

import (
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Banner tells whoever looks at the tab what Pitwall is doing there, until it is
// called again with the same key and no text. It outlives navigations, adds no
// element to the page and takes no pointer events. It does not wait.
func (t *Tab) Banner(key, text string) {
	t.browser.update(func() {
		if t.banners == nil {
			t.banners = map[string]string{}
		}
		if t.banners[key] = ax.Clip(ax.Plain(text), 200); text == "" {
			delete(t.banners, key)
		}
		t.drawBanner()
	})
}

// drawBanner runs under the browser's lock.
func (t *Tab) drawBanner() {
	d := t.main().doc
	if d == nil {
		return
	}
	text := strings.Join(slices.Sorted(maps.Values(t.banners)), "\n")
	t.browser.Send(d.session, "Runtime.callFunctionOn", Params{
		"functionDeclaration": `(text) => pitwall.call("styleBanner", { text })`,
		"arguments":           []Params{{"value": text}},
		"uniqueContextId":     d.context,
	})
}

// hideBanner takes the banner down until the returned function is called.
func (t *Tab) hideBanner(d *Document) (restore func()) {
	if locked(t, func() bool { return len(t.banners) == 0 }) {
		return func() {}
	}
	d.Send("styleBanner", Params{"text": ""})
	return func() { t.browser.update(t.drawBanner) }
}
