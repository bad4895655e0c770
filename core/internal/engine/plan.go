package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

// replyParts is a reply before it was put together, for the plan that it is a step of.
type replyParts struct {
	call   *Call
	head   string
	lines  []string
	after  aftermath
	values map[ax.ID]string
}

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
	h := &planHost{call: c, net: newNetDiff(c.Agent)}
	report, err := plan.Run(p, &c.Agent.plans, h)
	if report.Status == "" {
		return Result{}, err
	}
	if report.WantsPicture && c.ctx.Err() == nil {
		args, _ := json.Marshal(Shared{Tab: h.failed})
		if shot := h.Call("", "capture_image", args); shot.Code != "" {
			c.Note("No picture could be taken: " + shot.Said)
		}
	}
	if h.pictures > 1 {
		c.Note(fmt.Sprintf("Only the last of %d pictures is attached. capture_image with save keeps the others.", h.pictures))
	}
	c.notes = append(c.notes, h.net.lines(c)...)
	subject := ax.Count(len(report.Steps), "step")
	// Each step's reply has been redacted as that step asked.
	return Result{Verbatim: true, Text: report.Text, Subject: subject, Data: report, Image: h.pictured.Picture, ImageType: h.pictured.ImageType}, err
}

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
	shared.Why = h.call.loggedWhy()
	if shared.Tab = cmp.Or(tab, shared.Tab); spec.Scope == HoldsDesk && tab == "" {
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
	reply := c.Agent.Start(c.ctx, Request{Tool: tool, Args: args, Parent: c, Human: c.Human, Progress: c.Progress})()
	out := plan.Outcome{Code: fault.Code(reply.Code), Text: reply.Text, Data: reply.Data, Said: reply.Text}
	if parts := reply.parts; parts != nil {
		step := parts.call
		out.Said = parts.head
		out.Reads = step.Args != nil && (step.intent().Effect == Reads || step.intent().Effect >= RunsScript && len(intentOf(step.Args).URLs) == 0 || step.Spec.Diffs)
		out.Notes = slices.DeleteFunc(slices.Clone(parts.lines), parts.aboutPage)
		if out.Said == "" {
			out.Said = strings.TrimSpace(tool + " " + reply.Subject)
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.net.add(parts)
		if reply.Picture != nil {
			h.pictured = reply
			h.pictures++
		}
		if reply.Code != "" {
			h.failed = reply.Tab
		}
	}
	if out.Code != "" {
		out.Said = strings.TrimPrefix(out.Said, reply.Code+": ")
	}
	return out
}

// aboutPage is true of the lines that the plan's own diff stands in for.
func (p *replyParts) aboutPage(line string) bool {
	if line == p.after.view {
		asked := commonOf(p.call.Args).Snapshot
		return asked == nil || !*asked
	}
	return slices.ContainsFunc([]string{"NEW ", "CHANGED ", "REMOVED ", "GONE ", "… ", "URL: ", "A dialog is open: "},
		func(start string) bool { return strings.HasPrefix(line, start) })
}
