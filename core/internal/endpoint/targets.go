package endpoint

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// This file keeps a client to its own targets and windows.

// errNoTarget has Chrome's own words, which clients look for.
var errNoTarget = &cdp.Error{Code: -32602, Message: "No target with given id found"}

type targetParams struct {
	TargetID string `json:"targetId,omitzero"`
}

// targetInfo describes a target, or with no id the client's browser session.
func (c *client) targetInfo(ctx context.Context, id string) (targetInfo, error) {
	var result struct {
		Info targetInfo `json:"targetInfo"`
	}
	err := c.guest.Send(c.guest.Root, target.GetTargetInfo.Method, targetParams{TargetID: id}, nil).Wait(ctx, &result)
	return result.Info, err
}

// checkTarget passes no id, which stands for the session's own target.
func (c *client) checkTarget(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	info, err := c.targetInfo(ctx, id)
	if err == nil && !c.own.hasTarget(info) {
		return errNoTarget
	}
	return err
}

func onOwnTarget(ctx context.Context, cmd *command, params targetParams) error {
	if err := cmd.client.checkTarget(ctx, params.TargetID); err != nil {
		return err
	}
	return forwardAsItIs(ctx, cmd)
}

type attachParams struct {
	TargetID   string `json:"targetId"`
	AutoAttach bool   `json:"autoAttach"`
	Flatten    bool   `json:"flatten"`
}

// errNotFlat refuses sessions whose commands would come inside others, past the guards.
var errNotFlat = fault.New(fault.Forbidden, "The endpoint attaches only with flatten: true.")

func attach(ctx context.Context, cmd *command, params attachParams) error {
	if !params.Flatten {
		return errNotFlat
	}
	return onOwnTarget(ctx, cmd, targetParams{TargetID: params.TargetID})
}

func autoAttach(ctx context.Context, cmd *command, params attachParams) error {
	if params.AutoAttach && !params.Flatten {
		return errNotFlat
	}
	return forwardAsItIs(ctx, cmd)
}

func startTarget(ctx context.Context, cmd *command) error {
	cmd.client.awaitSetup()
	return forwardAsItIs(ctx, cmd)
}

func listTargets(_ context.Context, cmd *command) error {
	cmd.forwardThen(func(result []byte) any {
		var list struct {
			Infos []jsontext.Value `json:"targetInfos"`
		}
		_ = json.Unmarshal(result, &list, jsontext.AllowInvalidUTF8(true)) // or there are none
		list.Infos = slices.DeleteFunc(list.Infos, func(raw jsontext.Value) bool {
			var info targetInfo
			return json.Unmarshal(raw, &info, jsontext.AllowInvalidUTF8(true)) != nil || !cmd.client.own.hasTarget(info)
		})
		return list
	})
	return nil
}

type windowParams struct {
	Window int64 `json:"windowId"`
}

func findWindow(ctx context.Context, cmd *command, params targetParams) error {
	if err := cmd.client.checkTarget(ctx, params.TargetID); err != nil {
		return err
	}
	cmd.forwardThen(func(result []byte) any {
		var found windowParams
		if json.Unmarshal(result, &found) == nil {
			cmd.client.own.windows.add(found.Window)
		}
		return jsontext.Value(result)
	})
	return nil
}

func onOwnWindow(ctx context.Context, cmd *command, params windowParams) error {
	if !cmd.client.own.windows.has(params.Window) {
		return &cdp.Error{Code: serverError, Message: "Browser window not found"}
	}
	return forwardAsItIs(ctx, cmd)
}
