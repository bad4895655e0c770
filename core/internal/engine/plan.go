package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

// planHost makes the calls of one plan.
type planHost struct {
	call *Call

	mu  sync.Mutex
	net netDiff
	// pictured is the last reply with a picture, and failed the tab of the last failure.
	pictured Reply
	failed   string
	pictures int
}

// RunPlan runs a plan's steps as calls of their own, and ends with what they
// changed in all.
func (c *Call) RunPlan(p *plan.Plan) (Result, error) {
	h := &planHost{call: c, net: newNetDiff(c.Agent.Tabs())}
	report, err := plan.Run(p, &c.Agent.plans, h)
	if report.Status == "" {
		return Result{}, err
	}
	if report.WantsPicture && c.ctx.Err() == nil {
		args, _ := json.Marshal(Shared{Tab: h.failed})
		if shot := h.Call("", "capture_image", args); shot.Code != "" {
			c.note(reply.NoPicture{Why: shot.Said})
		}
	}
	if h.pictures > 1 {
		c.note(reply.OnePictureOf(h.pictures))
	}
	c.note(h.net.facts(c)...)
	subject := ax.Count(len(report.Steps), "step")
	// Each step's reply has been redacted as that step asked.
	return Result{Verbatim: true, Text: report.Text, Subject: subject, Data: report, Image: h.pictured.Picture, ImageType: h.pictured.ImageType}, err
}

func (h *planHost) Context() context.Context { return h.call.ctx }

func (h *planHost) Describe(tool string) plan.Traits {
	spec, err := h.call.Agent.FindTool(tool)
	if err != nil {
		return plan.Traits{}
	}
	return spec.InPlans
}

func (h *planHost) Complete(tool string, args map[string]any, tab string) map[string]any {
	spec, err := h.call.Agent.FindTool(tool)
	if err != nil {
		return args
	}
	if !spec.newArgs().common().onPage {
		return args
	}
	shared := commonOf(h.call.Args).Shared
	shared.Why = loggedWhy(h.call)
	shared.Tab = cmp.Or(tab, shared.Tab)
	if spec.Scope == HoldsDesk && tab == "" {
		shared.Tab = "" // there it names the tab to close or select
	}
	return withDefaults(args, shared)
}

func (h *planHost) Finish(args map[string]any) map[string]any {
	own := commonOf(h.call.Args)
	return withDefaults(args, Acting{Until: own.Until, Settle: own.Settle})
}

func withDefaults(args map[string]any, defaults any) map[string]any {
	all := map[string]any{}
	raw, _ := json.Marshal(defaults) // strings and numbers
	_ = json.Unmarshal(raw, &all)
	for name, value := range args {
		if _, given := all[name]; !given || value != nil && value != "" {
			all[name] = value
		}
	}
	return all
}

func (h *planHost) Vet(tool string, raw json.RawMessage) error {
	a := h.call.Agent
	spec, err := a.FindTool(tool)
	if err != nil {
		return err
	}
	args, err := spec.Parse(raw)
	if err != nil {
		return err
	}
	for _, url := range intentOf(args).URLs {
		if address.StartsAtRoot(*url) || secrets.Mentions(*url) {
			continue // it depends on the page that the step finds, or on the vault
		}
		whole, err := address.Complete(*url, "")
		if err == nil {
			err = a.MayOpen(whole)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *planHost) HasTab(id string) error {
	_, err := h.call.Agent.Tab(id)
	return err
}

func (h *planHost) Call(label, tool string, args json.RawMessage) plan.Outcome {
	c := h.call
	if c.Progress != nil && label != "" {
		c.Progress("Step " + label + ": " + tool)
	}
	// The plan's timeout is for each step, so the steps get the context that has none.
	ctx := c.ctx
	if commonOf(c.Args).Timeout > 0 {
		ctx = timeouts.Patient(ctx)
	}
	answer := c.Agent.Start(ctx, Request{Tool: tool, Args: args, Parent: c, Human: c.Human, Progress: c.Progress})()
	out := plan.Outcome{Call: answer.Call, Code: fault.Code(answer.Code), Text: answer.Text, Data: answer.Data, Said: answer.Text}
	if step := answer.parts; step != nil {
		out.Said = cmp.Or(step.own, strings.TrimSpace(tool+" "+answer.Subject))
		out.Reads = step.isRead()
		out.Notes = reply.Words(step.withoutPage(step.facts))
		h.add(answer)
	}
	if out.Code != "" {
		out.Said = reply.WithoutCode(out.Said, out.Code)
	}
	return out
}

func (h *planHost) add(step Reply) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.net.add(step.parts)
	if step.Picture != nil {
		h.pictured = step
		h.pictures++
	}
	if step.Code != "" {
		h.failed = step.Tab
	}
}

// isRead is true of a step that is there for the sake of its text.
func (p *replyParts) isRead() bool {
	if p.call.Args == nil {
		return false
	}
	intent := p.call.intent()
	givesValue := intent.Effect >= RunsScript && len(intent.URLs) == 0
	return intent.Effect == Reads || givesValue || p.call.Spec.Diffs || p.call.Spec.Scope == WatchesTab
}

// withoutPage leaves out the facts that the plan's own diff stands in for.
func (p *replyParts) withoutPage(facts []reply.Fact) []reply.Fact {
	var kept []reply.Fact
	for _, fact := range facts {
		switch fact := fact.(type) {
		case reply.Diff, reply.Moved, reply.DialogOpen, reply.LateChange:
		case reply.Earlier:
			kept = append(kept, reply.Earlier(p.withoutPage(fact)))
		case reply.View:
			if p.askedForView() {
				kept = append(kept, fact)
			}
		default:
			kept = append(kept, fact)
		}
	}
	return kept
}

func (p *replyParts) askedForView() bool {
	asked := commonOf(p.call.Args).Snapshot
	return asked != nil && *asked
}
