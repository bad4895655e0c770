package endpoint

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// This file keeps a client to its own browser contexts.

// closeLimit bounds closing a tab.
const closeLimit = 10 * time.Second

type contextParams struct {
	Context string `json:"browserContextId"`
}

// inOwnContext is for a command that would otherwise go to the browser's default context.
func inOwnContext(_ context.Context, cmd *command, params map[string]jsontext.Value) error {
	var named contextParams
	if err := cmd.decode(&named); err != nil {
		return err
	}
	id, err := cmd.client.own.context(named.Context)
	if err != nil {
		return err
	}
	if params == nil {
		params = map[string]jsontext.Value{}
	}
	params["browserContextId"] = jsontext.Value(schema.Encode(id))
	cmd.replace(cmd.Method, params)
	return nil
}

// setPermissions is no step, so the human is told where a mode or a rule might have stopped it.
func setPermissions(ctx context.Context, cmd *command, params map[string]jsontext.Value) error {
	e := cmd.client.endpoint
	if err := e.objection(cmd); err != nil {
		return err
	}
	if e.judges() {
		e.warn("Not stopped: " + e.agent.Name + " sets its sites' permissions, which may include the camera or the clipboard. That cannot be held.")
	}
	return inOwnContext(ctx, cmd, params)
}

func listContexts(_ context.Context, cmd *command) error {
	own := cmd.client.own
	cmd.answer(map[string]any{"browserContextIds": own.madeContexts(), "defaultBrowserContextId": own.home})
	return nil
}

type proxyParams struct {
	Server string `json:"proxyServer"`
}

// createContext takes none of the client's options.
func createContext(ctx context.Context, cmd *command, params proxyParams) error {
	c := cmd.client
	if params.Server != "" {
		return fault.New(fault.Forbidden, "A client may not choose a proxy, which would get past the allowlist. Give the workbench --chrome-arg=--proxy-server=….")
	}
	if len(c.own.madeContexts()) >= desk.MaxTabs {
		return fault.New(fault.TooLarge, "The client has %d browser contexts, which is the limit.", desk.MaxTabs)
	}
	id, err := c.browser.NewContext(ctx)
	if err != nil {
		return err
	}
	c.own.addContext(id)
	cmd.answer(contextParams{Context: id})
	return nil
}

func disposeContext(_ context.Context, cmd *command, params contextParams) error {
	c := cmd.client
	if params.Context == c.own.home || !c.own.hasContext(params.Context) {
		return fault.New(fault.NotFound, "The client has made no such browser context.")
	}
	if c.endpoint.gate.TakenOver() {
		return c.endpoint.objection(cmd)
	}
	c.endpoint.rest(0)
	c.closeContext(params.Context)
	cmd.answer(struct{}{})
	return nil
}

func (c *client) closeContext(id string) {
	for _, t := range c.endpoint.agent.Tabs() {
		if t.ContextID() == id {
			_ = closeTab(t) // it goes with its context in any case
		}
	}
	c.browser.DisposeContext(id)
	c.own.dropContext(id)
}

// closeBrowser ends only the client's connection.
func closeBrowser(_ context.Context, cmd *command) error {
	cmd.answer(struct{}{})
	return errLeaving
}
