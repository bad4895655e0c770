package endpoint

import (
	"context"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Clients choose options, set dates and give files by script. A script cannot be
// judged, but the events that it sends can be overheard and made into steps.

const (
	// largestAction is the size from which a script is a client's library, and does nothing yet.
	largestAction = 8 << 10
	// listenLimit is how long a script that has not returned is listened to.
	listenLimit = 5 * time.Second
)

var (
	// sendsEvents and setsControl match the scripts that are listened to. Others only read, as far as is known.
	sendsEvents = regexp.MustCompile(`dispatchEvent|\.click\(\)|\.(requestSubmit|submit)\(`)
	setsControl = regexp.MustCompile(`injected\.(fill|selectOptions|setInputFiles)\(`)
	// mayClick matches what clients fall back on when a real click fails.
	mayClick = regexp.MustCompile(`\.click\(\)|\.(requestSubmit|submit)\(|(Mouse|Pointer)Event`)
)

// mayAct takes a command's parameters. Playwright's have a whole file or text after the code that sets it.
func mayAct(params []byte) bool {
	if len(params) > largestAction {
		return setsControl.Match(params[:largestAction])
	}
	return sendsEvents.Match(params) || setsControl.Match(params)
}

func runScript(ctx context.Context, cmd *command, world worldParams) error {
	if err := world.check(cmd.session); err != nil {
		return err
	}
	if !mayAct(cmd.Params) || cmd.client.tabOf(ctx, cmd.session.frame) == nil {
		return forwardAsItIs(ctx, cmd)
	}
	return inLane((*lane).script)(ctx, cmd)
}

// overhearing is a script that is being listened to.
type overhearing struct {
	*command
	// action began before the script, and goes to its first step.
	action atomic.Pointer[page.Action]
	// sent is set when isSent is closed.
	sent   *cdp.Pending
	isSent chan struct{}
}

func (l *lane) script(cmd *command) {
	err := l.endpoint.objection(cmd)
	if cmd.attempt == nil && l.lastRefusal.isRecent() && mayClick.Match(cmd.Params) {
		err = l.lastRefusal.err
	}
	if err != nil {
		cmd.fail(err)
		return
	}
	if mayClick.Match(cmd.Params) {
		cmd.attempt.touch() // even if it is not overheard
	}
	l.finish()
	ctx, cancel := context.WithTimeout(cmd.client.ctx, listenLimit)
	defer cancel()
	journal.AwaitPictures(ctx, l.tab)
	_ = l.tab.EnsureBaseline(ctx) // a page that cannot be read still gets its script

	o := &overhearing{command: cmd, isSent: make(chan struct{})}
	o.action.Store(l.tab.Begin())
	l.overhear.Store(o)
	l.tab.OverhearScripts(true)
	o.sent = cmd.forward()
	close(o.isSent)

	// The lane goes on when the script returns, or when the client does not wait for that.
	go func() {
		_ = l.tab.AwaitForeign(ctx, o.sent) // the client hears of a failure
		cancel()
	}()
	l.next(ctx, listenLimit, func(*command) bool { return false })
	l.tab.OverhearScripts(false)
	l.overhear.Store(nil)
	if unused := o.action.Swap(nil); unused != nil {
		unused.End()
	}
}

// logScripted makes a step of what a script has just done. It runs on the CDP reader,
// so that the requests which follow are logged under that step.
func (l *lane) logScripted(o *overhearing, g *page.Gesture) {
	if secrets.Mentions(g.Text) {
		g.Text = recordings.Withheld // a replay would type the secret itself
	}
	tool, a, verb := scriptedCall(g)
	if tab := l.endpoint.tabArg(l.tab); tab != "" {
		a["tab"] = tab
	}
	foreign := &engine.Foreign{Past: true, Begun: o.action.Swap(nil)}
	foreign.Find = func(ctx context.Context) (*page.Element, error) {
		g.Place(ctx)
		return g.Element, nil
	}
	foreign.Run = func(ctx context.Context, c *engine.Call) (engine.Result, error) {
		c.Tab.Touch()
		<-o.isSent
		l.endpoint.noteTyped(o.command, g.Element, g.Text)
		result := engine.Result{Text: verb + " " + nameOf(g.Element) + " by script"}
		if g.Verb == recordings.DoSelect {
			result.Chosen = map[string][]string{"target": g.Values}
			l.endpoint.noteTyped(o.command, g.Element, strings.Join(g.Values, ", "))
		}
		return result, (&running{Call: c, freeLane: func() {}}).await(ctx, o.sent)
	}
	l.start(o.command, tool, a, foreign)
}

// scriptedCall is the call that would do what a script did, and the start of its text.
func scriptedCall(g *page.Gesture) (tool string, a args, verb string) {
	a = args{"target": g.Element.Locator.CSS}
	switch g.Verb {
	case recordings.DoFill:
		a["text"] = g.Text
		return "type", a, "Filled"
	case recordings.DoSelect:
		a["values"] = append([]string{}, g.Values...)
		return "select_option", a, "Selected " + ax.Quote(ax.Clip(strings.Join(g.Values, ", "), 200)) + " in"
	case recordings.DoUpload:
		a["paths"] = g.Values
		return "file_upload", a, "Gave " + ax.Count(len(g.Values), "file") + " to"
	}
	return "click", a, "Clicked"
}
