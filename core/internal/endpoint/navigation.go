package endpoint

import (
	"cmp"
	"context"
	"slices"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

var errSecretNamed = fault.New(fault.Unsupported, "Pitwall fills in {{secret:NAME}} only for its own tools.")

// checkURL takes a URL as Chrome will, and not as a person would mean it.
func (e *Endpoint) checkURL(url string) error {
	if secrets.Mentions(url) {
		return errSecretNamed
	}
	return e.agent.MayOpen(url)
}

type navigateParams struct {
	URL   string `json:"url"`
	Frame string `json:"frameId"`
}

func navigate(ctx context.Context, cmd *command, params navigateParams) error {
	if err := cmd.client.endpoint.checkURL(params.URL); err != nil {
		return err
	}
	return inLane(func(l *lane, cmd *command) {
		if cmp.Or(params.Frame, cmd.session.frame) == l.tab.TargetID() {
			l.goTo(cmd, args{"url": params.URL}, "Went to "+params.URL)
		} else {
			l.pass(cmd) // the rules about places see its request
		}
	})(ctx, cmd)
}

func (l *lane) reload(cmd *command) { l.goTo(cmd, args{"action": "reload"}, "Reloaded") }

func (l *lane) goInHistory(cmd *command) {
	var params cdppage.NavigateToHistoryEntryParams
	err := cmd.decode(&params)
	history, unread := renderer.Send(l.tab.Session(), cdppage.GetNavigationHistory, struct{}{}).Result(cmd.client.ctx)
	i := slices.IndexFunc(history.Entries, func(entry *cdppage.NavigationEntry) bool { return entry.ID == params.EntryID })
	if i < 0 {
		cmd.fail(cmp.Or(err, unread, fault.New(fault.NotFound, "The tab's history has no such entry.")))
		return
	}
	url := history.Entries[i].URL
	if err := l.endpoint.checkURL(url); err != nil {
		cmd.client.refuse(cmd, err)
		return
	}
	switch i - int(history.CurrentIndex) {
	case -1:
		l.goTo(cmd, args{"action": "back"}, "Went back")
	case 1:
		l.goTo(cmd, args{"action": "forward"}, "Went forward")
	default:
		l.goTo(cmd, args{"url": url}, "Went to "+url)
	}
}

func (l *lane) goTo(cmd *command, a args, text string) {
	l.take(cmd, step{tool: "navigate", args: a, run: func(ctx context.Context, r *running) (engine.Result, error) {
		action, _ := a["action"].(string)
		result := engine.Result{Text: text, Subject: action}
		awaitNews := l.tab.ExpectMove()
		sent := cmd.forward()
		if err := r.await(ctx, sent); err != nil || !renderer.IsAnswered(sent) {
			return result, err
		}
		var arrival cdppage.NavigateResult
		if err := sent.Wait(ctx, &arrival); err != nil {
			return result, problem.Translate(err)
		}
		switch {
		case arrival.IsDownload:
			return engine.Result{Text: "The URL is a download; the page stays as it was.", Quiet: true}, nil
		case page.DidNotLoad(arrival):
			url, _ := a["url"].(string)
			return engine.Result{}, problem.CouldNotLoad(url, arrival.ErrorText, "")
		}
		awaitNews(ctx)
		result.View = engine.PageView
		return result, nil
	}})
}

type dialogParams struct {
	Accept bool   `json:"accept"`
	Text   string `json:"promptText"`
}

func (l *lane) answerDialog(cmd *command) {
	var params dialogParams
	if err := cmd.decode(&params); err != nil {
		cmd.fail(err)
		return
	}
	dialog := l.tab.Status().Dialog
	if dialog == nil {
		// Pitwall hears of a dialog at the same time as the client, but not always first.
		cmd.client.awaitSetup()
		dialog = l.tab.Status().Dialog
	}
	if dialog == nil {
		l.pass(cmd)
		return
	}
	a := args{"action": "dismiss"}
	text := "Dismissed " + dialog.String()
	if params.Accept {
		a["action"] = "accept"
		text = "Accepted " + dialog.String()
	}
	if params.Accept && params.Text != "" {
		a["text"] = secrets.ShownAnswer(l.endpoint.agent.Engine().Log.Redactor(), dialog.Message, params.Text)
	}
	l.take(cmd, step{tool: "handle_dialog", args: a, run: func(ctx context.Context, r *running) (engine.Result, error) {
		sent := cmd.forward()
		r.freeLane()
		if err := sent.Wait(ctx, nil); err != nil {
			return engine.Result{}, problem.Translate(err)
		}
		l.tab.AwaitDialogGone(ctx, dialog)
		return engine.Result{Text: text, Subject: a["action"].(string) + " " + dialog.String(), DialogAnswered: true}, nil
	}})
}
