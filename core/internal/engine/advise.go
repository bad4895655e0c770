package engine

import (
	"cmp"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/advice"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/cortex"
	"github.com/pitwall-dev/pitwall/recordings"
)

// advise shows Cortex an agent's call that has ended, logs what it makes of it,
// and returns any hint or advice. A plan is seen through its steps.
func advise(c *Call, seen observation, failure error) []reply.Fact {
	if c.Spec == nil || c.Human || c.Spec.InPlans.RunsPlans {
		return nil
	}
	call := cortexCall(c, seen, failure)
	tab := cmp.Or(c.Tab, c.Agent.Current())
	view := c.Agent.adviser.Consult(call, comparedArgs(c, call), tab)
	if tab == nil && view.Friction == "" || call.Code == string(fault.Held) {
		return nil
	}
	c.emit(recordings.Event{Kind: recordings.KindCortex, Cortex: &view})
	if view.Friction != "" {
		c.engine.pauseForFriction(c.Agent.Name, view.Friction)
		return []reply.Fact{reply.Friction{Kind: view.Friction, Advice: view.Advice}}
	}
	if c.Parent != nil || c.Foreign != nil {
		return nil
	}
	arrived := c.Spec.Surveys || seen.effects.Navigated
	if arrived && failure == nil && c.Agent.run.Via != "replay" {
		if hint, worthGiving := c.Agent.flows.Hint(c.FlowFolders(), tab); worthGiving {
			return []reply.Fact{hint}
		}
	}
	if !c.Spec.Surveys {
		return nil
	}
	if hint, worthGiving := advice.Hint(view, tab, c.Agent.hasTool); worthGiving {
		return []reply.Fact{hint}
	}
	return nil
}

func cortexCall(c *Call, seen observation, failure error) cortex.Call {
	intent := c.intent().recorded()
	onTab := c.Spec.Scope == HoldsTab
	navigates := onTab && c.Spec.Surveys && !c.Spec.ReadOnly
	hadEffect := hasOwnEffect(seen.effects, c.ID)
	call := cortex.Call{
		Tool:       c.Spec.Name,
		Acted:      c.touched(),
		NoChange:   seen.outcome.Unchanged && !hadEffect,
		Described:  true,
		Navigates:  navigates,
		RunsScript: onTab && !navigates && intent.Does(recordings.DoScript),
		EntersData: intent.Does(recordings.DoFill, recordings.DoAppend, recordings.DoSelect, recordings.DoUpload),
	}
	call.OnlyRead = call.RunsScript && !hadEffect
	if failure != nil {
		call.Code = string(coded(failure).Code)
	}
	return call
}

// hasOwnEffect leaves out what a call only saw, such as a clock that ticked.
func hasOwnEffect(effects recordings.Effects, call int64) bool {
	changed := slices.ContainsFunc(effects.Changes, func(change recordings.Change) bool { return change.Cause.MayBe(call) })
	requested := slices.ContainsFunc(effects.Requests, func(x recordings.Exchange) bool { return x.Cause.MayBe(call) })
	return effects.Navigated || changed || requested
}

// comparedArgs is empty but for a failed call, or a read that may repeat one.
func comparedArgs(c *Call, call cortex.Call) string {
	switch {
	case c.Args == nil:
		return "unread " + string(c.Request.Args)
	case call.Code != "" || !call.Acted:
		return digest(c.Args)
	}
	return ""
}

func (e *Engine) pauseForFriction(agent, kind string) {
	if e.config.PauseOnFriction {
		e.Steering.Gate.Pause(agent)
		e.Notify(agent, "warning", "Cortex paused "+agent+": "+kind)
	}
}
