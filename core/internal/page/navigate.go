package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// newsLimit is how long Chrome gets to tell of a navigation that it has accepted.
const newsLimit = 2 * time.Second

// navigator takes a tab from one document to another.
type navigator struct {
	page    *renderer.Page
	dialogs *dialogs
}

// Navigate loads a URL and returns once the new document has begun to arrive.
// It reports whether the URL turned out to be a download.
func (n *navigator) Navigate(ctx context.Context, address string) (download bool, err error) {
	defer n.dialogs.setLeaving(false)
	before := n.page.Frames.Main().Commits
	var sent wire.Reply[cdppage.NavigateResult]
	stopped, err := n.leave(ctx, func(s renderer.Session) *cdp.Pending {
		sent = renderer.Send(s, cdppage.Navigate, cdppage.NavigateParams{URL: address})
		return sent.Pending
	})
	if stopped || err != nil {
		return false, err
	}
	result, err := sent.Result(ctx)
	if err != nil || result.IsDownload {
		return result.IsDownload, err
	}
	if DidNotLoad(result) {
		return false, n.failed(ctx, address, result.ErrorText, before)
	}
	if result.LoaderID == "" {
		return false, nil
	}
	err = n.page.Await(ctx, func() bool {
		main := n.page.Frames.Main()
		return main.Commits > before || main.Navigation == renderer.Idle
	})
	if fault.CodeOf(err) == fault.PageHung {
		return false, n.page.Watchdog.Stuck() // the old page hung while it was unloaded
	}
	if err == nil {
		n.awaitLoader(ctx, string(result.LoaderID), before)
	}
	return false, err
}

// DidNotLoad is false if the site answered, even with an error. The reply then gives its status.
func DidNotLoad(result cdppage.NavigateResult) bool {
	return result.ErrorText != "" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE"
}

// awaitLoader waits for this navigation's own document, in case the news so far was of one that began earlier.
func (n *navigator) awaitLoader(ctx context.Context, loader string, before int) {
	n.page.Briefly(ctx, newsLimit, func() bool {
		main := n.page.Frames.Main()
		wentOn := main.Commits > before+1
		return main.LoaderID == loader || wentOn
	})
}

// failed waits for the error page, which must have arrived before anything else is sent to the tab.
func (n *navigator) failed(ctx context.Context, address, failure string, before int) error {
	if failure != "net::ERR_ABORTED" {
		n.page.Briefly(ctx, newsLimit, func() bool {
			main := n.page.Frames.Main()
			return main.Commits > before && main.Readiness != renderer.Loading
		})
	}
	main := n.page.Frames.Main()
	if main.Commits > before {
		address = cmp.Or(main.FailedURL, address)
	}
	return problem.CouldNotLoad(address, failure, n.page.Monitor.BarringProxy(address))
}

// leave sends a command that replaces the document, whatever state the old one
// is in. stopped is true when the page asked first, with a dialog that is open.
func (n *navigator) leave(ctx context.Context, send func(renderer.Session) *cdp.Pending) (stopped bool, err error) {
	p := n.page
	if err := n.dismissDialog(ctx); err != nil {
		return false, err
	}
	if err := p.Watchdog.ReadyToLeave(ctx); err != nil {
		return false, err
	}
	p.Touch()
	p.Health.Resume()
	sent := send(p.Session())
	err = p.Session().Wait(ctx, sent)
	if fault.CodeOf(err) == fault.PageHung {
		// It hung on being asked to leave.
		p.Watchdog.StopRunningScript(ctx)
		err = p.Session().Wait(ctx, sent)
	}
	destination := p.Frames.Main().Navigating()
	switch code := fault.CodeOf(err); {
	case code == fault.PageHung:
		return false, p.Watchdog.Stuck()
	case code == fault.Timeout && destination != "":
		return false, n.giveUp(destination)
	case ctx.Err() != nil:
		n.stopLoading()
	}
	if fault.CodeOf(err) == fault.DialogOpen {
		return true, nil
	}
	return false, err
}

func (n *navigator) dismissDialog(ctx context.Context) error {
	if n.page.Health.Dialog() == nil {
		return nil
	}
	n.dialogs.setLeaving(true)
	_, err := n.dialogs.AnswerDialog(ctx, Answer{})
	if errors.As(err, new(*cdp.Error)) {
		return n.page.Watchdog.Stuck() // Chrome takes no answer for a page that it has begun to replace
	}
	return err
}

func (n *navigator) stopLoading() { renderer.Send(n.page.Session(), cdppage.StopLoading, wire.None{}) }

// giveUp stops a navigation whose server has not answered.
func (n *navigator) giveUp(address string) error {
	n.stopLoading()
	return problem.LoadingStopped(n.page.ID, address)
}

// Go moves in the tab's history: -1 is back, 1 forward and 0 a reload. mayOpen
// is asked about where that leads.
func (n *navigator) Go(ctx context.Context, delta int, mayOpen func(url string) error) error {
	defer n.dialogs.setLeaving(false)
	address := n.page.Frames.Main().URL
	send := func(s renderer.Session) *cdp.Pending {
		return renderer.Send(s, cdppage.Reload, cdppage.ReloadParams{}).Pending
	}
	if delta != 0 {
		entry, err := n.historyEntry(ctx, delta)
		if err != nil {
			return err
		}
		address = entry.URL
		send = func(s renderer.Session) *cdp.Pending {
			return renderer.Send(s, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID}).Pending
		}
	}
	if err := mayOpen(address); err != nil {
		return err
	}
	awaitNews := n.ExpectMove()
	stopped, err := n.leave(ctx, send)
	if stopped || err != nil {
		return err
	}
	awaitNews(ctx)
	return nil
}

// AnswersPost is true of a page whose reload would send a form again. Chrome asks
// a person before it does that, but not a program.
func (n *navigator) AnswersPost() bool {
	main := n.page.Frames.Main()
	address, _, _ := strings.Cut(cmp.Or(main.FailedURL, main.URL), "#")
	posted, _, _ := strings.Cut(n.page.Monitor.PostedTo(main.LoaderID), "#")
	return posted != "" && posted == address
}

// ExpectMove returns a wait for the news of a navigation that is about to be asked for.
func (n *navigator) ExpectMove() (await func(context.Context)) {
	before := n.page.Frames.Main().Moves
	return func(ctx context.Context) {
		n.page.Briefly(ctx, newsLimit, func() bool {
			main := n.page.Frames.Main()
			return main.Moves > before || main.Navigation == renderer.Started
		})
	}
}

func (n *navigator) historyEntry(ctx context.Context, delta int) (*cdppage.NavigationEntry, error) {
	history, err := renderer.Send(n.page.Session(), cdppage.GetNavigationHistory, wire.None{}).Result(ctx)
	if err != nil {
		return nil, problem.Translate(err)
	}
	i := int(history.CurrentIndex) + delta
	// The blank page that a tab opens with is not somewhere it has been.
	if i < 0 || i >= len(history.Entries) || i == 0 && history.Entries[0].URL == "about:blank" {
		return nil, problem.EndOfHistory(n.page.ID, delta)
	}
	return history.Entries[i], nil
}

// awaitRequestedNavigation waits until a navigation that the page has asked for starts.
func awaitRequestedNavigation(ctx context.Context, p *renderer.Page) {
	if !p.Briefly(ctx, settleLimit/2, func() bool { return p.Frames.Main().Navigation != renderer.Requested }) {
		p.Frames.DropMainRequest() // mailto: and the like go nowhere
	}
}

// arrive waits for a navigation that is under way, and for its document to be
// parsed. before is the count of documents when the action began.
func (n *navigator) arrive(ctx context.Context, before int) error {
	p := n.page
	awaitRequestedNavigation(ctx, p)
	loops := func() bool { return p.Frames.Main().Commits-before >= mostDocuments }
	err := p.Await(ctx, func() bool { return p.Frames.Main().Navigation != renderer.Started || loops() })
	if loops() {
		n.stopLoading()
		return problem.RedirectLoop(p.Frames.Main().URL)
	}
	destination := p.Frames.Main().Navigating()
	if fault.CodeOf(err) == fault.Timeout && destination != "" {
		return n.giveUp(destination)
	}
	if err != nil {
		return err
	}
	parsing, cancel := context.WithTimeout(ctx, parseLimit)
	defer cancel()
	err = p.Await(parsing, func() bool {
		main := p.Frames.Main()
		return main.Commits == before || main.Readiness != renderer.Loading || loops()
	})
	if fault.CodeOf(err) == fault.PageHung {
		return err
	}
	return p.Obstacle()
}

// AwaitLoad waits for the document's load event.
func (n *navigator) AwaitLoad(ctx context.Context) error {
	p := n.page
	return p.Changes.Until(ctx, func() bool { return p.Frames.Main().Readiness == renderer.Complete || p.Health.Err() != nil })
}

// Failure is the error for a tab that shows Chrome's error page, or nil.
func (n *navigator) Failure() error {
	main := n.page.Frames.Main()
	status, failure := n.page.Monitor.Document(main.LoaderID)
	if main.FailedURL == "" || status >= 400 && failure == "" {
		return nil
	}
	return problem.CouldNotLoad(main.FailedURL, failure, n.page.Monitor.BarringProxy(main.FailedURL))
}

// HTTPStatus is the status that the tab's document came with, or zero.
func (n *navigator) HTTPStatus() int {
	status, _ := n.page.Monitor.Document(n.page.Frames.Main().LoaderID)
	return status
}

// Save has Chrome download a URL. The tab goes there first, unless the URL
// holds its own content: a link can only save from its page's origin.
func (n *navigator) Save(ctx context.Context, address string) error {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if scheme != "blob" && scheme != "data" {
		download, err := n.Navigate(ctx, address)
		if download || err != nil {
			return err
		}
		status := n.HTTPStatus()
		if status >= 400 {
			return problem.NothingToSave(address, status)
		}
		address = n.page.Frames.Main().URL
	}
	_, err := askMain(ctx, n.page, script.SaveURL(address))
	return err
}
