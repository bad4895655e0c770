package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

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
		batch, _ := c.Done().([]batchPage)
		batch, err := visitPages(ctx, c, a, batch)
		if err != nil && len(batch) == 0 {
			return engine.Result{}, err
		}
		c.Did(batch) // a script that failed may still have done something
		result, failure := batchReport(batch)
		return result, cmp.Or(err, failure)
	})
}

// batchPage is a page that has had its turn.
type batchPage struct {
	result batchResult
	err    error
}

// visitPages goes on after the pages that are done, until all are or the gate stops it.
func visitPages(ctx context.Context, c *engine.Call, a *batchArgs, done []batchPage) ([]batchPage, error) {
	pages := make([]batchPage, len(a.URLs))
	next := copy(pages, done)
	tabs := make(chan struct{}, batchTabs)
	var visits sync.WaitGroup
	defer visits.Wait()
	for ; next < len(pages); next++ {
		tabs <- struct{}{}
		if next > 0 {
			c.Did(pages[:next])
		}
		if ctx.Err() == nil {
			if err := c.Proceed(); err != nil {
				return pages[:next], err
			}
		}
		page := &pages[next]
		link := a.URLs[next]
		page.result.URL = link
		visits.Go(func() {
			defer func() { <-tabs }()
			page.err = c.Agent.Blame(c.Contain(func() error { return evaluateAt(ctx, c, link, a, &page.result) }))
		})
	}
	return pages, nil
}

func batchReport(pages []batchPage) (engine.Result, error) {
	var results []batchResult
	var lines []string
	failed := 0
	for _, p := range pages {
		r := p.result
		outcome := cmp.Or(string(r.Value), "undefined")
		if p.err != nil {
			failed++
			outcome = p.err.Error()
			r.Error = outcome
		}
		if r.Status >= 400 {
			outcome = fmt.Sprintf("(HTTP %d) %s", r.Status, outcome)
		}
		results = append(results, r)
		lines = append(lines, ax.Plain(ax.Clip(r.URL, 200)+" → "+outcome))
	}
	result := engine.Result{Text: strings.Join(lines, "\n"), Data: results, Verbatim: true}
	if failed == len(pages) {
		return result, fault.New(cmp.Or(fault.CodeOf(pages[0].err), fault.ScriptError), "No page gave a value.")
	}
	if failed > 0 {
		result.Text = fmt.Sprintf("%d of %d pages failed\n%s", failed, len(pages), result.Text)
	}
	return result, nil
}

func evaluateAt(ctx context.Context, c *engine.Call, link string, a *batchArgs, into *batchResult) error {
	if ctx.Err() != nil {
		return fault.New(fault.CodeOf(context.Cause(ctx)), "The call ended before this page was opened.")
	}
	limit := max(batchPageTime, time.Duration(a.Timeout)*time.Millisecond)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "The page took more than %s.", limit))
	defer cancel()
	t, done, err := c.Agent.ScratchTab(ctx, c.ID)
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
	into.Status = t.HTTPStatus()
	if err != nil {
		return err
	}
	value, err := t.Evaluate(ctx, a.Expression, nil)
	if err == nil && value != nil {
		into.Value, err = unescaped(value)
	}
	return err
}
