package flowrun

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

const (
	pollEvery = 50 * time.Millisecond
	// longestTurn is the most that one look at a page counts for, however long a busy machine took over it.
	longestTurn = 250 * time.Millisecond
	// lookLimit bounds one look at a page, whose script may never yield.
	lookLimit = 15 * time.Second
	// grace is how many times its patience a step waits while its page is still loading or being answered.
	grace = 3
)

// aim waits until each of a step's targets matches one element. An agent takes
// seconds between calls and a flow takes none, so a page may not be ready.
func (r *Runner) aim(ctx context.Context, a *attempt, call plan.Caller) error {
	r.placeTab(a)
	for i, slot := range a.intent.Slots {
		// A later field of a form may appear only once the first is filled.
		if slot.Target == "" || (slot.Late && i > 0) || len(a.result.Failures) > 0 {
			continue
		}
		element, trouble := r.awaitElement(ctx, a, slot.Target)
		if trouble != nil && r.options.Pick && !a.MayFail && ctx.Err() == nil {
			element, trouble = r.askToPick(ctx, a, slot, trouble, call)
		}
		if trouble != nil {
			a.fail(Failure{At: a.placeOfArg(slot.Arg), What: "element", Expected: slot.Target, Actual: trouble.Message, Code: trouble.Code})
		} else if element != nil {
			a.element = element
		}
	}
	return context.Cause(ctx)
}

// awaitElement returns neither an element nor trouble where only the call itself can tell what is wrong.
func (r *Runner) awaitElement(ctx context.Context, a *attempt, text string) (*page.Element, *fault.Error) {
	target, _ := ax.ParseTarget(text) // the tool has checked it
	for wait := timeouts.NewPatience(longestTurn); ; {
		t := r.tabOf(a)
		if t != nil && fault.CodeOf(t.Obstacle()) == fault.PageHung && !r.outOfPatience(ctx, a, wait) {
			r.events.read(ctx, a.index-1, pollEvery) // it may only be slow
			continue
		}
		if t == nil || target.Point != nil || t.Obstacle() != nil || r.agent.MayOpen(t.Status().URL) != nil {
			return nil, nil
		}
		found, total, err := search(ctx, t, target)
		switch {
		case total == 1:
			return found[0], nil
		case fault.CodeOf(err) == fault.InvalidArgs, fault.CodeOf(err) == fault.BrowserRestarted:
			return nil, nil
		case !r.outOfPatience(ctx, a, wait):
			r.events.read(ctx, a.index-1, pollEvery)
		case total > 1:
			return nil, &fault.Error{Code: fault.Ambiguous, Message: fmt.Sprintf("ambiguous: %d elements match", total)}
		default:
			return nil, &fault.Error{Code: fault.NotFound, Message: "not found"}
		}
	}
}

func search(ctx context.Context, t *desk.OwnedTab, target ax.Target) ([]*page.Element, int, error) {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	if err := t.EnsureBaseline(ctx); err != nil {
		return nil, 0, err
	}
	return t.Search(ctx, target)
}

// outOfPatience is true once a wait has lasted long enough.
func (r *Runner) outOfPatience(ctx context.Context, a *attempt, wait *timeouts.Patience) bool {
	limit := a.patience()
	t := r.tabOf(a)
	loading := t != nil && (t.Status().Navigating != "" || t.Status().Readiness == "loading")
	if loading || r.events.awaitsAnswer(a.index) || r.events.awaitsAnswer(a.index-1) {
		limit *= grace
	}
	return ctx.Err() != nil || wait.Outlasts(limit)
}

// askToPick lets the human show the element, and notes the repair.
func (r *Runner) askToPick(ctx context.Context, a *attempt, slot engine.Slot, lost *fault.Error, call plan.Caller) (*page.Element, *fault.Error) {
	prompt := fmt.Sprintf("Step %d needs %s (%s). Which is it now? Your pick is saved in the flow.", a.index+1, slot.Target, lost.Message)
	answer := call("pick_element", schema.Encode(map[string]string{"prompt": prompt}))
	var picked recordings.Element
	t := r.tabOf(a)
	if answer.Code != "" || json.Unmarshal(answer.Data, &picked) != nil || t == nil {
		return nil, lost
	}
	for _, text := range a.namesOf(picked) {
		target, err := ax.ParseTarget(text)
		if err != nil {
			continue
		}
		found, total, _ := search(ctx, t, target) // what cannot be searched for is no name
		if total != 1 || found[0].Ref != picked.Ref {
			continue
		}
		old := valueAt(a.Written.Args, slot.Arg, nil)
		valueAt(a.args, slot.Arg, &text)
		a.result.Picks = append(a.result.Picks, flow.Edit{At: a.placeOfArg(slot.Arg), Old: old, New: a.Wording.Target(text, old)})
		return found[0], nil
	}
	return nil, &fault.Error{Code: lost.Code, Message: lost.Message + ", and the picked element has no target of its own"}
}

// namesOf lists the targets that may match an element, the most readable first.
func (a *attempt) namesOf(el recordings.Element) []string {
	var names []string
	if el.Name != "" {
		label := ax.Label(el.Role, recordings.Stable(el.Name, a.Wording.Base))
		names = append(names, label, label+" in "+recordings.Stable(el.Context, a.Wording.Base))
	}
	return append(names, el.Locator.TestID, el.Locator.CSS)
}

// valueAt returns the text at a path such as fields.1.target, and replaces it if it is given another.
func valueAt(value any, path string, replacement *string) string {
	name, rest, nested := strings.Cut(path, ".")
	switch value := value.(type) {
	case []any:
		i, err := strconv.Atoi(name)
		if err == nil && i < len(value) {
			return valueAt(value[i], rest, replacement)
		}
	case map[string]any:
		if nested {
			return valueAt(value[name], rest, replacement)
		}
		old, _ := value[name].(string)
		if replacement != nil {
			value[name] = *replacement
		}
		return old
	}
	return ""
}
