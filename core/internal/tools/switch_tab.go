package tools

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/recordings"
)

type switchArgs struct {
	Action        string `json:"action,omitempty" enum:"open,select,close,activate,release"`
	Tab           string `json:"tab,omitempty" doc:"Such as t2; default your current tab"`
	URL           string `json:"url,omitempty" doc:"For open"`
	NewWindow     bool   `json:"new_window,omitempty"`
	engine.Acting `hide:"true"`
}

func (a *switchArgs) Check() error {
	if a.Action == "" {
		a.Action = "select"
		if a.URL != "" {
			a.Action = "open"
		}
	}
	switch {
	case a.Action == "select" && a.Tab == "":
		return invalid("Give an action, and for select a tab. virtual_desk lists them.")
	case a.Action != "open" && (a.URL != "" || a.NewWindow):
		return invalid("url and new_window go with action=open.")
	}
	return nil
}

func (a *switchArgs) Intent() engine.Intent {
	return engine.Intent{Effect: effectOfOpening(a.URL), URLs: []*string{&a.URL}, Operations: []recordings.Operation{a.operation()}}
}

func (a *switchArgs) operation() recordings.Operation {
	switch a.Action {
	case "open":
		return recordings.Operation{Verb: recordings.DoOpenTab, URL: a.URL}
	case "select":
		return recordings.Operation{Verb: recordings.DoSelectTab}
	case "close":
		return recordings.Operation{Verb: recordings.DoCloseTab}
	}
	return recordings.Operation{Verb: recordings.DoArrangeTab}
}

func switchTab() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "switch_tab",
		Doc:     "Open a tab, select one as your current tab, close it, activate it (bring it to the front) or release it to the user.",
		InPlans: plan.Traits{ChoosesTab: true},
		Scope:   engine.HoldsDesk,
		Timeout: navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *switchArgs) (engine.Result, error) {
		switch a.Action {
		case "open":
			return openTab(ctx, c, a)
		case "select":
			return selectTab(ctx, c, a.Tab)
		}
		t := c.Agent.Current()
		var err error
		if a.Tab != "" {
			t, err = c.Agent.Tab(a.Tab)
		} else if t == nil {
			err = invalid("You have no tab to %s.", a.Action)
		}
		if err != nil {
			return engine.Result{}, err
		}
		result := engine.Result{Subject: a.Action + " " + t.ID}
		var done string
		switch a.Action {
		case "close":
			done = "Closed " + t.ID
			err = t.Close(ctx)
		case "activate":
			done = "Brought " + t.ID + " to the front"
			err = t.Activate(ctx)
		default:
			done = "Released " + t.ID + "; it stays open"
			err = t.Release(ctx)
		}
		if err != nil {
			return result, err
		}
		result.Text = done
		if a.Action != "activate" {
			c.Agent.Drop(t)
			if now := c.Agent.Current(); now != nil {
				result.Text += ". Your current tab is " + now.ID
			}
		}
		return result, nil
	})
}

func openTab(ctx context.Context, c *engine.Call, a *switchArgs) (engine.Result, error) {
	t, err := c.Agent.OpenTab(ctx, a.NewWindow)
	if err == nil {
		err = c.UseTab(ctx, t)
	}
	if err != nil {
		return engine.Result{}, err
	}
	var result engine.Result
	if a.URL != "" {
		result, err = open(ctx, c, a.URL)
	}
	if result.Text != "" {
		c.Note(result.Text)
	}
	result.Text = "Opened " + t.ID + ", now your current tab"
	result.Subject = "open " + t.ID
	result.Data = describeTab(c, t.Tab)
	return result, err
}

func selectTab(ctx context.Context, c *engine.Call, id string) (engine.Result, error) {
	p, err := c.Engine().Desk.FindTab(id)
	if err != nil {
		return engine.Result{}, err
	}
	if url := p.Status().URL; url != "" && c.Engine().Desk.OwnerOf(p) == nil {
		if err := c.Agent.MayOpen(url); err != nil {
			return engine.Result{}, err
		}
	}
	t, err := c.Agent.Select(ctx, p)
	if err == nil {
		err = c.UseTab(ctx, t)
	}
	if err != nil {
		return engine.Result{}, err
	}
	return engine.Result{Text: "Selected " + t.ID, Subject: "select " + t.ID, View: engine.PageView}, nil
}
