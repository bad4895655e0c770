package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	defaultWatch = 2 * time.Second
	defaultUntil = 10 * time.Second
)

type observeArgs struct {
	engine.Shared `hide:"true"`
	MaybeTargeted
	Duration   int    `json:"duration,omitempty" doc:"ms"`
	Until      string `json:"until,omitempty" doc:"Text, css=… or url=…"`
	ThenClick  string `json:"then_click,omitempty" doc:"Target"`
	ClickFirst string `json:"click_first,omitempty" doc:"Target"`
}

func (a *observeArgs) Check() error {
	switch {
	case a.Duration < 0:
		return invalid("duration must be positive.")
	case a.ThenClick != "" && a.Until == "":
		return invalid("then_click needs until, which says when.")
	}
	return engine.CheckUntil(a.Until)
}

func (a *observeArgs) Intent() engine.Intent {
	intent := engine.Intent{Slots: append(a.slots(),
		engine.Slot{Arg: "click_first", Target: a.ClickFirst, Presses: true, Optional: true},
		engine.Slot{Arg: "then_click", Target: a.ThenClick, Presses: true, Optional: true, Late: true},
	)}
	if a.ThenClick != "" || a.ClickFirst != "" {
		intent.Effect = engine.Acts
	}
	intent.Operations = a.operations()
	return intent
}

func (a *observeArgs) operations() []recordings.Operation {
	var ops []recordings.Operation
	if a.ClickFirst != "" {
		ops = append(ops, recordings.Operation{Verb: recordings.DoClick, Arg: "click_first"})
	}
	until := engine.ParseUntil(a.Until)
	if until.Target != "" {
		ops = append(ops, recordings.Operation{Verb: recordings.DoWaitElement, Text: until.Target})
	}
	if until.Text != "" {
		ops = append(ops, recordings.Operation{Verb: recordings.DoWaitText, Text: until.Text})
	}
	if a.ThenClick != "" {
		ops = append(ops, recordings.Operation{Verb: recordings.DoClick, Arg: "then_click"})
	}
	return ops
}

func observe() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "observe",
		Doc: "List an element's or the page's changes with their times, for duration or until a condition holds. " +
			"then_click clicks at that moment; click_first once watching has begun.",
		Scope:   engine.WatchesTab,
		Timeout: 45 * time.Second,
	}, func(ctx context.Context, c *engine.Call, a *observeArgs) (engine.Result, error) {
		if time.Duration(a.Duration) >= c.Timeout()/time.Millisecond {
			return engine.Result{}, invalid("duration must be less than the timeout, %d ms.", c.Timeout().Milliseconds())
		}
		watch, err := c.Tab.Watch(ctx, c.Target())
		if err != nil {
			return engine.Result{}, err
		}
		defer watch.Drop()
		lines, failure := watchFor(ctx, c, a)
		// What was seen counts even when the time has run out.
		after, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		seen, err := watch.Stop(after)
		if err != nil && failure == nil && !c.Tab.Interrupted(err) {
			failure = err
		} else if err == nil {
			lines = append(lines, changeLines(seen)...)
		}
		return engine.Result{Text: strings.Join(lines, "\n"), Data: seen}, failure
	})
}

// watchFor clicks and waits as the arguments ask, and says what it did.
func watchFor(ctx context.Context, c *engine.Call, a *observeArgs) (lines []string, err error) {
	began := time.Now()
	press := func(arg string) error {
		if err := c.TakeTab(ctx); err != nil {
			return err
		}
		defer c.ReleaseTab()
		if err := c.Recheck(ctx, arg); err != nil {
			return err
		}
		err := c.OnElement(ctx, arg, func(e *page.Element) error { return e.Click(ctx, page.Press{Button: "left", Count: 1}) })
		if err == nil {
			lines = append(lines, "Clicked "+hit(c.Element(arg)))
		}
		return err
	}
	if a.ClickFirst != "" && c.Done() == nil {
		if err := press("click_first"); err != nil {
			return lines, err
		}
		c.Did("click_first")
	}
	duration := time.Duration(a.Duration) * time.Millisecond
	if a.Until == "" {
		select {
		case <-time.After(cmp.Or(duration, min(defaultWatch, c.Timeout()/2))):
			return lines, nil
		case <-ctx.Done():
			return lines, context.Cause(ctx)
		}
	}
	until := engine.ParseUntil(a.Until)
	limit := cmp.Or(duration, time.Duration(a.Timeout)*time.Millisecond, defaultUntil)
	waiting, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "The time ran out."))
	defer cancel()
	err = c.Tab.Poll(waiting, func() (bool, error) { return holdsIn(waiting, c, until) })
	if fault.CodeOf(err) == fault.Timeout {
		err = fault.New(fault.Timeout, "%s did not come in %s.", until, min(limit, c.Timeout()))
	}
	if err != nil {
		return lines, err
	}
	lines = append(lines, fmt.Sprintf("Saw %s after %d ms", until, time.Since(began).Milliseconds()))
	if a.ThenClick != "" {
		err = press("then_click")
	}
	return lines, err
}

// holdsIn looks for text in the target alone, if there is one.
func holdsIn(ctx context.Context, c *engine.Call, until engine.Condition) (bool, error) {
	if c.Target() == nil || until.Text == "" {
		return until.Holds(ctx, c.Tab.Tab)
	}
	s, err := c.Tab.Look(ctx, page.Scope{Element: c.Target()})
	if fault.CodeOf(err) == fault.StaleRef { // the page has drawn it anew
		var again *page.Element
		if again, err = c.Tab.Resolve(ctx, c.Args.(*observeArgs).Target); err == nil {
			s, err = c.Tab.Look(ctx, page.Scope{Element: again})
		}
	}
	if fault.CodeOf(err) == fault.NotFound {
		return false, nil
	}
	return slices.ContainsFunc(s.Tree, func(n ax.Node) bool {
		return strings.Contains(strings.ToLower(n.Name+"\n"+n.Value+"\n"+n.Cells), strings.ToLower(until.Text))
	}), err
}

func changeLines(seen page.Watched) []string {
	if seen.Lost {
		return []string{"The page navigated, and the list of changes went with it."}
	}
	lines := []string{ax.Count(seen.Total, "change")}
	for i, change := range seen.Changes {
		if skipped := seen.Total - len(seen.Changes); skipped > 0 && i == len(seen.Changes)-1 {
			lines = append(lines, fmt.Sprintf("… %d more", skipped))
		}
		lines = append(lines, fmt.Sprintf("%d ms: %s", change.MS, ax.Plain(change.What)))
	}
	return lines
}
