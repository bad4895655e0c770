package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// QuietNetwork is how long no request may be in flight for the network to be idle.
const QuietNetwork = 500 * time.Millisecond

// Condition is something about a page to wait for. One of its fields is set.
type Condition struct{ Text, Target, URL string }

// ParseUntil reads an until argument: text, css=… or url=….
func ParseUntil(until string) Condition {
	if strings.HasPrefix(until, "css=") {
		return Condition{Target: until}
	}
	if url, ok := strings.CutPrefix(until, "url="); ok {
		return Condition{URL: url}
	}
	return Condition{Text: strings.TrimPrefix(until, "text=")}
}

func (a Acting) check() error {
	if a.Timeout < 0 || a.Timeout > MaxWait {
		return fault.New(fault.InvalidArgs, "timeout is in milliseconds, from 1 to %d.", MaxWait)
	}
	return CheckUntil(a.Until)
}

// CheckUntil refuses an until argument that is only a prefix.
func CheckUntil(until string) error {
	if w := ParseUntil(until); until != "" && (w == Condition{} || w.Target == "css=") {
		return fault.New(fault.InvalidArgs, "until needs text, css=SELECTOR or url=PART.")
	}
	return nil
}

func (w Condition) String() string {
	switch {
	case w.Target != "":
		return ax.Plain(ax.Clip(w.Target, 200))
	case w.URL != "":
		return "URL " + ax.Quote(ax.Clip(w.URL, 200))
	}
	return "text " + ax.Quote(ax.Clip(w.Text, 200))
}

// Holds tests the condition once.
func (w Condition) Holds(ctx context.Context, t *page.Tab) (bool, error) {
	if w.URL != "" {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(w.URL), `\*`, ".*")
		return regexp.MatchString(pattern, t.Status().URL)
	}
	if w.Text != "" {
		return t.ShowsText(ctx, w.Text)
	}
	target, err := ax.ParseTarget(w.Target)
	if err != nil {
		return false, err
	}
	if target.Ref != "" || target.Point != nil {
		e, err := t.Resolve(ctx, w.Target)
		if fault.CodeOf(err) == fault.StaleRef {
			// A ref that was only renamed resolves the second time.
			if e, err = t.Resolve(ctx, w.Target); fault.CodeOf(err) == fault.StaleRef {
				return false, nil
			}
		}
		return err == nil && e.Shown, err
	}
	found, _, err := t.Matches(ctx, target)
	return slices.ContainsFunc(found, isShown), err
}

func isShown(e *page.Element) bool { return e.Shown }

// await waits for what an action's settle and until arguments ask for. ctx ends after timeout.
func await(ctx context.Context, t *desk.OwnedTab, args Acting, timeout time.Duration) error {
	what := "settle=" + args.Settle
	var err error
	switch args.Settle {
	case "load":
		err = t.AwaitLoad(ctx)
	case "network_idle":
		err = t.Monitor.Idle(ctx, QuietNetwork)
	}
	if err == nil && args.Until != "" {
		until := ParseUntil(args.Until)
		what = until.String()
		err = t.Poll(ctx, func() (bool, error) { return until.Holds(ctx, t.Tab) })
	}
	if err != nil && fault.CodeOf(context.Cause(ctx)) == fault.Timeout {
		return fault.AfterAction(fault.Timeout, "The action was done, but %s did not come in %s. Do not repeat it blindly.", what, timeout)
	}
	return err
}
