package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

type viewArgs struct {
	engine.Shared `hide:"true"`
	Filter        string `json:"filter,omitempty" enum:"interactive,all,text" doc:"Default interactive: controls, headings, alerts, rows"`
	MaybeTargeted
	Query    string `json:"query,omitempty" doc:"Only lines with these words, from the whole page"`
	Viewport bool   `json:"viewport,omitempty" doc:"Only what is on screen"`
	MaxChars int    `json:"max_chars,omitempty" doc:"Default 10000, at most 40000"`
	Cursor   string `json:"cursor,omitempty" doc:"Go on where a reply was cut"`
}

func (a *viewArgs) Check() error {
	if a.MaxChars != 0 && a.MaxChars < 300 {
		return invalid("max_chars must be from 300 to %d.", reply.MostChars)
	}
	return nil
}

func (a *viewArgs) Intent() engine.Intent {
	return engine.Intent{Slots: a.slots(), Once: a.Cursor != ""}
}

func viewPage() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:        "view_page",
		Doc:         `Read the page as lines like [e3] button "Save"; e3 is a ref to target. A long page starts at the viewport.`,
		Core:        true,
		Timeout:     30 * time.Second,
		ReadOnly:    true,
		Surveys:     true,
		TakesCursor: true,
	}, func(ctx context.Context, c *engine.Call, a *viewArgs) (result engine.Result, err error) {
		if a.Cursor != "" {
			result, err = c.Resume(ctx, a.Cursor, a.MaxChars)
		} else {
			result, err = c.View(ctx, engine.ViewRequest{
				Filter: ax.Filter(a.Filter), MaxChars: a.MaxChars,
				Scope: page.Scope{Element: c.Target(), Query: strings.TrimSpace(a.Query), Viewport: a.Viewport},
			})
		}
		result.Subject = cmp.Or(a.Query, a.Cursor, a.Filter)
		return result, err
	})
}
