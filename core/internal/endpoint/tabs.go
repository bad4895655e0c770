package endpoint

import (
	"context"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
)

// firstPageLimit bounds the loading of the page that a tab is opened with.
const firstPageLimit = time.Minute

type openParams struct {
	URL        string `json:"url"`
	Context    string `json:"browserContextId"`
	NewWindow  bool   `json:"newWindow"`
	Background bool   `json:"background"`
}

// openTab has Pitwall open the tab, blank, so that its capture is there before the first page.
func openTab(ctx context.Context, cmd *command, params openParams) error {
	e := cmd.client.endpoint
	if params.URL == "about:blank" {
		params.URL = ""
	}
	if err := e.checkURL(params.URL); err != nil {
		return err
	}
	if err := e.objection(cmd); err != nil {
		return err
	}
	// A replay begins with a blank tab of its own.
	if params.URL == "" && !e.stepped.Load() {
		_, err := openBlank(ctx, cmd, params)
		return err
	}
	e.rest(0)
	e.stepped.Store(true)
	opened := false
	run := func(ctx context.Context, c *engine.Call) (engine.Result, error) {
		t, err := openBlank(ctx, cmd, params)
		if err != nil {
			return engine.Result{}, err
		}
		opened = true
		result := engine.Result{Text: "Opened " + t.ID, Subject: "open " + t.ID}
		cmd.attempt.ran(result.Text)
		if err := c.UseTab(ctx, t); err != nil || params.URL == "" {
			return result, err
		}
		ctx, cancel := context.WithTimeout(ctx, firstPageLimit)
		defer cancel()
		_, err = t.Navigate(ctx, params.URL)
		return result, err
	}
	reply := e.start(cmd, "switch_tab", args{"action": "open", "url": params.URL}, &engine.Foreign{Run: run, Hurry: ctx})()
	if opened {
		return nil
	}
	cmd.attempt.refuse(reply)
	return reply.Failure()
}

// openBlank answers the command, unless it fails.
func openBlank(ctx context.Context, cmd *command, params openParams) (*desk.OwnedTab, error) {
	c := cmd.client
	id, err := c.own.context(params.Context)
	if err != nil {
		return nil, err
	}
	if len(c.endpoint.agent.Tabs()) >= desk.MaxTabs {
		return nil, fault.New(fault.TooLarge, "The client has %d tabs, which is the limit.", desk.MaxTabs)
	}
	cmd.attempt.touch()
	p, err := c.browser.OpenTab(ctx, id, params.NewWindow, params.Background)
	if err != nil {
		return nil, err
	}
	t, err := c.endpoint.agent.Select(ctx, p)
	if err == nil {
		cmd.answer(targetParams{TargetID: t.TargetID()})
	}
	return t, err
}

func closeTarget(ctx context.Context, cmd *command, params targetParams) error {
	t := cmd.client.tabOf(ctx, params.TargetID)
	if t == nil || t.TargetID() != params.TargetID {
		return onOwnTarget(ctx, cmd, params)
	}
	cmd.client.endpoint.laneOf(t).add(job{command: cmd, do: (*lane).close})
	return nil
}

func (l *lane) close(cmd *command) {
	l.finish()
	err := l.endpoint.objection(cmd)
	if err == nil {
		cmd.attempt.touch()
		err = closeTab(l.tab)
	}
	if err != nil {
		cmd.fail(err)
		return
	}
	cmd.answer(map[string]bool{"success": true})
}

// askToClose lets the page object, as closing does not.
func (l *lane) askToClose(cmd *command) {
	l.finish()
	journal.AwaitLastPictures(cmd.client.ctx, l.tab)
	l.pass(cmd)
}

func closeTab(t *desk.OwnedTab) error {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	journal.AwaitLastPictures(ctx, t)
	return t.Close(ctx)
}
