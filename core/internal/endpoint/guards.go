package endpoint

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// This file guards the commands to a target that could get past the rules.

// worldParams are all the ways in which a command names a JavaScript world.
type worldParams struct {
	ContextID   int64  `json:"contextId"`
	ExecutionID int64  `json:"executionContextId"`
	UniqueID    string `json:"uniqueContextId"`
	WorldName   string `json:"worldName"`
	ContextName string `json:"executionContextName"`
}

// check refuses Pitwall's own world, whose scripts tell the gate what an input would hit.
func (w worldParams) check(in *session) error {
	byName := w.WorldName == script.World || w.ContextName == script.World
	hidden := &in.hiddenWorlds
	if byName || hidden.has(w.ContextID) || hidden.has(w.ExecutionID) || hidden.has(w.UniqueID) {
		return fault.New(fault.Forbidden, "That JavaScript world is Pitwall's own.")
	}
	return nil
}

func outsideOwnWorld(ctx context.Context, cmd *command, params worldParams) error {
	if err := params.check(cmd.session); err != nil {
		return err
	}
	return forwardAsItIs(ctx, cmd)
}

// rulesRequests is true while the allowlist, a rule or the ask mode could stop a request.
func (e *Endpoint) rulesRequests() bool { return len(e.gate.Restricted(e.agent.Options.Ask)) > 0 }

type requestParams struct {
	URL    string `json:"url"`
	Method string `json:"method"`
	Body   string `json:"postData"`
}

// continueRequest keeps a request from becoming another after the rules have seen it.
func continueRequest(ctx context.Context, cmd *command, changed requestParams) error {
	e := cmd.client.endpoint
	if changed != (requestParams{}) && e.rulesRequests() {
		return fault.New(fault.Forbidden, "A request's URL, method and body may not be changed while an allowlist, a rule or an ask mode applies to requests.")
	}
	if err := e.agent.MayOpen(changed.URL); err != nil {
		return err
	}
	return forwardAsItIs(ctx, cmd)
}

// loadResource guards a request that Chrome sends without pausing it.
func loadResource(ctx context.Context, cmd *command, params requestParams) error {
	e := cmd.client.endpoint
	if e.rulesRequests() {
		return fault.New(fault.Denied, "The rules about requests would not see this one.")
	}
	if err := e.agent.MayOpen(params.URL); err != nil {
		return err
	}
	return forwardAsItIs(ctx, cmd)
}

func trace(ctx context.Context, cmd *command) error {
	if !cmd.client.endpoint.agent.Grants.AllowCDP {
		return fault.New(fault.Forbidden, "A trace is of the whole browser, other agents' tabs too, so it needs --allow-cdp.")
	}
	return forwardAsItIs(ctx, cmd)
}

func usePasskeys(ctx context.Context, cmd *command) error {
	if t := cmd.client.tabOf(ctx, cmd.session.frame); t != nil {
		t.LeavePasskeys()
	}
	return forwardAsItIs(ctx, cmd)
}
