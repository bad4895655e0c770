package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const (
	mostBatchURLs = 100
	batchTabs     = 4
	batchPageTime = 20 * time.Second
)

type batchArgs struct {
	engine.Acting `hide:"true"`
	URLs          []string `json:"urls"`
	Expression    string   `json:"expression"`
}

func (a *batchArgs) Check() error {
	if len(a.URLs) > mostBatchURLs {
		return fault.New(fault.TooLarge, "urls has %d entries; the limit is %d. Split the call.", len(a.URLs), mostBatchURLs)
	}
	if len(a.URLs) == 0 || strings.TrimSpace(a.Expression) == "" {
		return invalid("batch_evaluate needs urls and an expression.")
	}
	for i, link := range a.URLs {
		if link == "" || address.Scheme(link) == "javascript" {
			return invalid("urls.%d is not the address of a page.", i)
		}
	}
	return nil
}

// batchResult is what one page gave.
type batchResult struct {
	URL    string          `json:"url"`
	Status int             `json:"status,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
	Error  string          `json:"error,omitempty"`
}

func (a *batchArgs) Intent() engine.Intent {
	intent := engine.Intent{Effect: engine.RunsScript}
	for i := range a.URLs {
		intent.URLs = append(intent.URLs, &a.URLs[i])
	}
	return intent
}

func batchEvaluate() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "batch_evaluate",
		Doc:     "Run one expression on each URL, in tabs that close again.",
		Scope:   engine.HoldsDesk,
		Timeout: 50 * time.Second,
	}, func(ctx context.Context, c *engine.Call, a *batchArgs) (engine.Result, error) {
		results, errs := make([]batchResult, len(a.URLs)), make([]error, len(a.URLs))
		var pages errgroup.Group
		pages.SetLimit(batchTabs)
		for i, link := range a.URLs {
			results[i].URL = c.Engine().Log.Redactor().URL(link)
			pages.Go(func() error {
				errs[i] = c.Agent.Blame(evaluateAt(ctx, c, link, a, &results[i]))
				return nil
			})
		}
		_ = pages.Wait() // each page has its own error
		var lines []string
		failed := 0
		for i, r := range results {
			outcome := cmp.Or(string(r.Value), "undefined")
			if errs[i] != nil {
				failed++
				outcome = errs[i].Error()
				results[i].Error = outcome
			}
			if r.Status >= 400 {
				outcome = fmt.Sprintf("(HTTP %d) %s", r.Status, outcome)
			}
			lines = append(lines, ax.Plain(ax.Clip(r.URL, 200)+" → "+outcome))
		}
		result := engine.Result{Text: strings.Join(lines, "\n"), Data: results}
		switch {
		case failed == len(results):
			return result, fault.New(cmp.Or(fault.CodeOf(errs[0]), fault.ScriptError), "No page gave a value.")
		case failed > 0:
			result.Text = fmt.Sprintf("%d of %d pages failed\n%s", failed, len(results), result.Text)
		}
		return result, nil
	})
}

func evaluateAt(ctx context.Context, c *engine.Call, link string, a *batchArgs, into *batchResult) error {
	if ctx.Err() != nil {
		return fault.New(fault.CodeOf(context.Cause(ctx)), "The call ended before this page was opened.")
	}
	limit := max(batchPageTime, time.Duration(a.Timeout)*time.Millisecond)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "The page took more than %s.", limit))
	defer cancel()
	t, done, err := c.ScratchTab(ctx)
	if err != nil {
		return err
	}
	defer done()
	action := t.Begin()
	defer action.End()
	if download, err := t.Navigate(ctx, link); err != nil || download {
		return cmp.Or(err, fault.New(fault.NavigationFailed, "It is a download and not a page."))
	}
	if _, err = action.Settle(ctx); err == nil && a.Settle != "" {
		err = t.AwaitLoad(ctx)
	}
	if err == nil && a.Settle == "network_idle" {
		err = t.Monitor.Idle(ctx, engine.QuietNetwork)
	}
	if err == nil && a.Until != "" {
		err = t.Poll(ctx, func() (bool, error) { return engine.ParseUntil(a.Until).Holds(ctx, t.Tab) })
	}
	if into.Status = t.HTTPStatus(); err != nil {
		return err
	}
	value, err := t.Evaluate(ctx, a.Expression, nil)
	if err == nil && value != nil {
		into.Value, err = unescaped(value)
	}
	return err
}
