package page

import (
	"context"

	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Guard has Config.Blocks rule on requests, after their tab's own screen. It sees
// those that the screen misses: a shared worker's, and the first of a tab opened
// with the middle button or a modifier, which leaves before the tab is attached.
// In the user's browser it rules on the latter alone, and an extension cannot have it.
func (b *Browser) Guard(ctx context.Context, on bool) error {
	switch {
	case b.Info.Kind == cdp.Extension || b.guarded.Swap(on) == on:
		return nil
	case on && b.IsUsers():
		return b.Call(ctx, "", "Fetch.enable", Params{"patterns": []Params{{"resourceType": "Document"}}}, nil)
	case on:
		return b.Call(ctx, "", "Fetch.enable", Params{"patterns": []Params{{"urlPattern": "*"}}}, nil)
	}
	return b.Call(ctx, "", "Fetch.disable", nil, nil)
}

func (b *Browser) guard(e cdp.Event) {
	var p struct {
		ID      string    `json:"requestId"`
		Frame   target.ID `json:"frameId"`
		Type    string    `json:"resourceType"`
		Request struct {
			Method string `json:"method"`
			URL    string `json:"url"`
		} `json:"request"`
	}
	if e.Decode(&p) != nil || !b.guarded.Load() {
		return
	}
	rule := func(t *Tab) {
		if (t != nil || !b.IsUsers()) && b.config.Blocks(t, p.Request.Method, p.Request.URL) {
			b.Send("", "Fetch.failRequest", Params{"requestId": p.ID, "errorReason": "BlockedByClient"})
		} else {
			b.Send("", "Fetch.continueRequest", Params{"requestId": p.ID})
		}
	}
	b.mu.Lock()
	t := b.tabs[p.Frame]
	first := p.Type == "Document" && t != nil && t.inUse && t.opener != nil && t.commits == 0
	b.mu.Unlock()
	if first {
		b.workers.Go(func() { rule(t) })
	} else {
		rule(nil)
	}
}

// trespass is the error for a tab whose page is outside the allowlist. In the
// user's browser a new tab's first page can get there.
func (t *Tab) trespass() error {
	if !t.browser.IsUsers() {
		return nil
	}
	origin := webOrigin(locked(t, func() string { return t.main().origin }))
	if origin == "" || !t.browser.config.Blocks(nil, "GET", origin) {
		return nil
	}
	return fault.New(fault.Forbidden, "%s shows %s, which is not an allowed origin. Close the tab, or navigate elsewhere.", t.ID, origin)
}
