package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
)

// FocusedTab returns the tab that the user has in front, or nil if none can be
// told. Tabs in use emulate the focus, so only the others can be asked.
func (b *Browser) FocusedTab(ctx context.Context) *Tab {
	if b.Info.Kind == cdp.Extension {
		return b.activeTab(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	tabs := b.Tabs()
	asked := make([]*cdp.Pending, len(tabs))
	for i, t := range tabs {
		if !t.InUse() && t.Session() != "" {
			asked[i] = t.Send("Runtime.evaluate", Params{"expression": `2 * document.hasFocus() + (document.visibilityState === "visible")`})
		}
	}
	var front *Tab
	best := 0
	for i, p := range asked {
		var reply struct {
			Result struct {
				Value int `json:"value"`
			} `json:"result"`
		}
		if p != nil && p.Wait(ctx, &reply) == nil && reply.Result.Value > best {
			front, best = tabs[i], reply.Result.Value
		}
	}
	if front != nil {
		return front
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tabs[b.activated]
}

// activeTab asks the extension, which knows without attaching to the user's tabs.
func (b *Browser) activeTab(ctx context.Context) *Tab {
	var reply struct {
		Targets []struct {
			ID    target.ID `json:"targetId"`
			State struct {
				Active bool `json:"tabActive"`
			} `json:"embedderData"`
		} `json:"targetInfos"`
	}
	_ = b.Call(ctx, "", target.CommandGetTargets, nil, &reply) // then none can be told
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, info := range reply.Targets {
		if info.State.Active {
			return b.tabs[info.ID]
		}
	}
	return nil
}
