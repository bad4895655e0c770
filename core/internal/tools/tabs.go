package tools

import (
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
	data := tabData{Tab: t.ID, URL: status.URL, Title: status.Title}
	if t.InUse() {
		data.Readiness = status.Readiness
		data.Errors = t.Monitor.ErrorCount()
	}
	if owner := c.Engine().Desk.OwnerOf(t); owner != nil {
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

func (*sharedOnly) Intent() engine.Intent { return engine.Intent{} }
