package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// tabData is a tab for programs.
type tabData struct {
	Tab       string `json:"tab"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Readiness string `json:"readiness,omitempty"`
	Owner     string `json:"owner,omitempty"`
	Current   bool   `json:"current,omitempty"`
	Focused   bool   `json:"focused,omitempty"`
	Errors    int    `json:"errors"`
	Dialog    string `json:"dialog,omitempty"`
}

func describeTab(c *engine.Call, t *page.Tab) tabData {
	status := t.Status()
	data := tabData{Tab: t.ID, URL: c.Engine().Log.Redactor().URL(status.URL), Title: status.Title}
	if t.InUse() {
		data.Readiness, data.Errors = status.Readiness, t.Monitor.ErrorCount()
	}
	if owner := c.Engine().OwnerOf(t); owner != nil {
		data.Owner = owner.Name
	}
	if current := c.Agent.Current(); current != nil {
		data.Current = current.Tab == t
	}
	if status.Dialog != nil {
		data.Dialog = status.Dialog.String()
	}
	return data
}

func (d tabData) String() string {
	return ax.Label(d.Tab, ax.Clip(d.Title, 60)) + " " + ax.Plain(ax.Clip(d.URL, 200))
}

type sharedOnly struct {
	engine.Shared `hide:"true"`
}

func virtualDesk() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "virtual_desk", Doc: "List the tabs with their owners, and the browser's status.", Scope: engine.HoldsDesk,
	}, func(ctx context.Context, c *engine.Call, _ *sharedOnly) (engine.Result, error) {
		b, err := c.Engine().NeedBrowser(ctx)
		if err != nil {
			return engine.Result{}, err
		}
		focused := b.FocusedTab(ctx)
		tabs := []tabData{}
		var lines []string
		for _, t := range b.Tabs() {
			data := describeTab(c, t)
			data.Focused = t == focused
			notes := []string{cmp.Or(data.Owner, "no agent")}
			if data.Owner == c.Agent.Name {
				notes[0] = "yours"
			}
			if data.Current {
				notes = append(notes, "current")
			}
			if data.Focused {
				notes = append(notes, "focused")
			}
			if data.Dialog != "" {
				notes = append(notes, "dialog open")
			}
			if data.Readiness != "" && data.Readiness != "complete" {
				notes = append(notes, data.Readiness)
			}
			tabs, lines = append(tabs, data), append(lines, fmt.Sprintf("%s (%s)", data, strings.Join(notes, ", ")))
		}
		head := fmt.Sprintf("%s · tabs: %d", c.Engine().State().Browser, len(tabs))
		return engine.Result{Text: strings.Join(append([]string{head}, lines...), "\n"), Data: tabs}, nil
	})
}

func tabStatus() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "tab_status", Doc: "A tab's URL, title, readiness and error count, without asking the page.", Scope: engine.BesideTab,
	}, func(_ context.Context, c *engine.Call, _ *sharedOnly) (engine.Result, error) {
		data := describeTab(c, c.Tab.Tab)
		return engine.Result{Text: fmt.Sprintf("%s · %s · errors: %d", data, data.Readiness, data.Errors), Data: data}, nil
	})
}
