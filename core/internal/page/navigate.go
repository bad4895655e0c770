package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Navigate loads a URL and returns once the new document has begun to arrive.
// It reports whether the URL turned out to be a download.
func (t *Tab) Navigate(ctx context.Context, url string) (download bool, err error) {
	defer t.stay()
	var result cdppage.NavigateResult
	before := t.Status().Document
	if stopped, err := t.leave(ctx, cdppage.CommandNavigate, Params{"url": url}, &result); stopped || err != nil {
		return false, err
	}
	switch {
	case result.IsDownload:
		return true, nil
	case result.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		// The site answered; the reply gives its status.
	case result.ErrorText != "":
		// The error page must have arrived before anything else is sent to the tab.
		if result.ErrorText != "net::ERR_ABORTED" {
			t.briefly(ctx, 2*time.Second, func() bool { return t.commits > before && t.readiness != "loading" })
		}
		at := locked(t, func() string {
			if t.commits > before {
				return t.failedURL
			}
			return ""
		})
		return false, couldNotLoad(cmp.Or(at, url), result.ErrorText)
	}
	if result.LoaderID == "" {
		return false, nil
	}
	if err = t.await(ctx, func() bool { return t.commits > before || t.main().navigation == idle }); fault.CodeOf(err) == fault.PageHung {
		err = t.stuck() // the old page hung while it was unloaded
	}
	return false, err
}

// LoadError is the failure to load a URL, which is the last of any redirects.
type LoadError struct {
	error
	URL string
}

func (e LoadError) Unwrap() error { return e.error }

func couldNotLoad(url, failure string) error {
	if failure == "net::ERR_UNSAFE_REDIRECT" {
		return fault.New(fault.Forbidden, "%s redirects to a URL that no site may open, such as file: or chrome:.", showURL(url))
	}
	return LoadError{fault.New(fault.NavigationFailed, "Could not load %s: %s. %s", showURL(url), failure, advice(failure)), url}
}

func advice(failure string) string {
	for _, known := range [][2]string{
		{"CONNECTION_REFUSED", "Nothing is listening there; check the port and that the server runs."},
		{"NAME_NOT_RESOLVED", "Check the host name."},
		{"ERR_CERT", "Its certificate is not trusted; --ignore-https-errors accepts it."},
		{"ERR_SSL", "The TLS handshake failed; the server may speak plain http."},
		{"TOO_MANY_REDIRECTS", "It redirects in a loop."},
		{"AUTH", "It asks for HTTP authentication; put user:password@ in the URL."},
		{"UNSAFE_PORT", "Chrome never connects to that port; serve on another."},
		{"BLOCKED_BY_CLIENT", "A rule, a route or the origin allowlist blocks it."},
		{"EMPTY_RESPONSE", "The server closed the connection without an answer."},
		{"ABORTED", "The server sent no page, or the page that is open refused to leave."},
	} {
		if strings.Contains(strings.ToUpper(failure), known[0]) {
			return known[1]
		}
	}
	return "Check the address, or try again."
}

// leave sends a command that replaces the document, whatever state the old one
// is in. stopped is true when the page asked first, with a dialog that is open.
func (t *Tab) leave(ctx context.Context, method string, params, result any) (stopped bool, err error) {
	if t.Status().Dialog != nil {
		t.browser.update(func() { t.leaving = true })
		if _, err := t.AnswerDialog(ctx, Answer{}); errors.As(err, new(*cdp.Error)) {
			return false, t.stuck() // Chrome takes no answer for a page that it has begun to replace
		} else if err != nil {
			return false, err
		}
	}
	if err := t.free(ctx); err != nil {
		return false, err
	}
	t.browser.update(func() {
		t.touches++
		t.calmDown()
	})
	sent := t.Send(method, params)
	err = t.Wait(ctx, t.Session(), sent, result)
	if fault.CodeOf(err) == fault.PageHung {
		// It hung on being asked to leave.
		t.stopScripts(ctx, false)
		if err = t.Wait(ctx, t.Session(), sent, result); fault.CodeOf(err) == fault.PageHung {
			return false, t.stuck()
		}
	}
	if to := t.Status().Navigating; fault.CodeOf(err) == fault.Timeout && to != "" {
		return false, t.giveUp(to)
	}
	if ctx.Err() != nil {
		t.Send(cdppage.CommandStopLoading, nil)
	}
	if fault.CodeOf(err) == fault.DialogOpen {
		return true, nil
	}
	return false, err
}

func (t *Tab) stay() { t.browser.update(func() { t.leaving = false }) }

// giveUp stops a navigation whose server has not answered.
func (t *Tab) giveUp(url string) error {
	t.Send(cdppage.CommandStopLoading, nil)
	return fault.New(fault.Timeout, "%s did not answer in time, so loading was stopped and %s shows what it did before. Try again with a longer timeout.", showURL(url), t.ID)
}

func showURL(url string) string { return ax.Plain(ax.Clip(url, 300)) }

// Go moves in the tab's history: -1 is back, 1 forward and 0 a reload. mayOpen
// is asked about where that leads.
func (t *Tab) Go(ctx context.Context, delta int, mayOpen func(url string) error) error {
	defer t.stay()
	method, params, url := cdppage.CommandReload, Params{}, t.Status().URL
	if delta != 0 {
		var history cdppage.GetNavigationHistoryResult
		if err := t.Send(cdppage.CommandGetNavigationHistory, nil).Wait(ctx, &history); err != nil {
			return Translate(err)
		}
		i := int(history.CurrentIndex) + delta
		// The blank page that a tab opens with is not somewhere it has been.
		if i < 0 || i >= len(history.Entries) || i == 0 && history.Entries[0].URL == "about:blank" {
			return fault.New(fault.NavigationFailed, "%s has no page to go %s to.", t.ID, map[int]string{-1: "back", 1: "forward"}[delta])
		}
		method, params, url = cdppage.CommandNavigateToHistoryEntry, Params{"entryId": history.Entries[i].ID}, history.Entries[i].URL
	}
	if err := mayOpen(url); err != nil {
		return err
	}
	before := locked(t, func() int { return t.moves })
	if stopped, err := t.leave(ctx, method, params, nil); stopped || err != nil {
		return err
	}
	t.briefly(ctx, 2*time.Second, func() bool { return t.moves > before || t.main().navigation == started })
	return nil
}

// Failure is the error for a tab that shows Chrome's error page, or nil.
func (t *Tab) Failure() error {
	url := locked(t, func() string { return t.failedURL })
	status, failure := t.Monitor.Document(locked(t, func() string { return t.loaderID }))
	if url == "" || status >= 400 && failure == "" {
		return nil
	}
	return couldNotLoad(url, cmp.Or(failure, "Chrome shows its error page"))
}

// HTTPStatus is the status that the tab's document came with, or zero.
func (t *Tab) HTTPStatus() int {
	status, _ := t.Monitor.Document(locked(t, func() string { return t.loaderID }))
	return status
}
