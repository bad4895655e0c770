package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

type waitArgs struct {
	engine.Shared `hide:"true"`
	Text          string `json:"text,omitempty"`
	Target        string `json:"target,omitempty" alias:"ref,selector"`
	URL           string `json:"url,omitempty" doc:"Part of the URL; * is any text"`
	NetworkIdle   bool   `json:"network_idle,omitempty"`
	JS            string `json:"js,omitempty" doc:"An expression to become truthy"`
	Gone          bool   `json:"gone,omitempty" doc:"Wait for the opposite"`
	Assert        bool   `json:"assert,omitempty" doc:"Check now, without waiting"`
}

func (a *waitArgs) Check() error {
	given := []bool{strings.TrimSpace(a.Text) != "", a.Target != "", a.URL != "", a.NetworkIdle, a.JS != ""}
	if len(slices.DeleteFunc(given, func(set bool) bool { return !set })) != 1 {
		return invalid("Give exactly one of text, target, url, network_idle and js.")
	}
	if a.NetworkIdle && a.Gone {
		return invalid("gone does not go with network_idle.")
	}
	return nil
}

func (a *waitArgs) effect() engine.Effect {
	if a.JS != "" {
		return engine.RunsScript
	}
	return engine.Reads
}

func (a *waitArgs) condition() engine.Condition {
	return engine.Condition{Text: a.Text, Target: a.Target, URL: a.URL}
}

func (a *waitArgs) String() string {
	what := a.condition().String()
	if a.NetworkIdle {
		what = "an idle network"
	} else if a.JS != "" {
		what = "js " + ax.Quote(ax.Clip(a.JS, 100))
	}
	if a.Gone {
		return "the absence of " + what
	}
	return what
}

func (a *waitArgs) holds(ctx context.Context, t *desk.OwnedTab) (bool, error) {
	var holds bool
	var err error
	switch {
	case a.NetworkIdle:
		holds = t.Monitor.Pending().Count == 0
	case a.JS != "":
		var value []byte
		value, err = t.Evaluate(ctx, a.JS, nil)
		holds = !slices.Contains([]string{"", "false", "null", "0", `""`, `"NaN"`, `"-0"`}, string(value))
	default:
		holds, err = a.condition().Holds(ctx, t.Tab)
	}
	return err == nil && holds != a.Gone, err
}

func (a *waitArgs) Intent() engine.Intent {
	return engine.Intent{Effect: a.effect(), Operations: []recordings.Operation{a.operation()}}
}

func (a *waitArgs) operation() recordings.Operation {
	switch {
	case a.NetworkIdle:
		return recordings.Operation{Verb: recordings.DoWaitNetwork}
	case a.JS != "":
		return recordings.Operation{Verb: recordings.DoWaitScript, Text: a.JS, Gone: a.Gone}
	case a.URL != "":
		return recordings.Operation{Verb: recordings.DoWaitURL, Text: a.URL, Gone: a.Gone}
	case a.Target != "":
		return recordings.Operation{Verb: recordings.DoWaitElement, Arg: "target", Text: a.Target, Gone: a.Gone}
	}
	return recordings.Operation{Verb: recordings.DoWaitText, Text: a.Text, Gone: a.Gone}
}

func waitFor() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:            "wait_for",
		Doc:             "Wait for one of text, target, url, network_idle or js (default 10 s), and report what changed.",
		Scope:           engine.WatchesTab,
		Core:            true,
		Diffs:           true,
		OutwaitsScripts: true,
	}, func(ctx context.Context, c *engine.Call, a *waitArgs) (engine.Result, error) {
		result := engine.Result{Subject: a.String(), Quiet: true}
		// A script may throw until what it looks for exists.
		var thrown error
		test := func() (bool, error) {
			if a.JS != "" {
				// A script can act, so none runs during a pause.
				if err := c.Proceed(); err != nil {
					return false, err
				}
			}
			holds, err := a.holds(ctx, c.Tab)
			if err == nil {
				thrown = nil
			}
			if fault.CodeOf(err) == fault.ScriptError && !c.Tab.IsMalformed(ctx, a.JS) {
				thrown = err
				return false, nil
			}
			return holds, err
		}
		var holds bool
		var err error
		switch {
		case a.Assert && a.Timeout == 0:
			holds, err = test()
		case a.NetworkIdle:
			err = c.Tab.Monitor.Idle(ctx, engine.QuietNetwork)
			holds = err == nil
		default:
			err = c.Tab.Poll(ctx, test)
			holds = err == nil
		}
		if holds {
			result.Text = "Found " + a.String()
			return result, nil
		}
		if fault.CodeOf(err) == fault.PageHung || err != nil && fault.CodeOf(context.Cause(ctx)) != fault.Timeout {
			return result, err
		}
		if thrown != nil {
			result.Text = "It last threw " + thrown.Error()
		} else if a.NetworkIdle {
			result.Text = c.Tab.Monitor.Pending().String()
		}
		if a.Assert {
			return result, fault.New(fault.AssertionFailed, "Expected %s. Call view_page to see what is there.", a)
		}
		return result, fault.New(fault.Timeout, "Waited %s for %s. Call view_page to see what is there.", c.Timeout(), a)
	})
}
