package page

import (
	"context"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Answer is a reply to a dialog. A prompt without Text gets its default.
type Answer struct {
	Accept bool
	Text   *string
	// Human is true if it is not an agent's.
	Human bool
}

// Verb is "Accepted" or "Dismissed".
func (a Answer) Verb() string {
	if a.Accept {
		return "Accepted"
	}
	return "Dismissed"
}

// dialogAnswer always has its text, since an empty one is an answer too.
type dialogAnswer struct {
	Accept     bool   `json:"accept"`
	PromptText string `json:"promptText"`
}

// dialogs answers a tab's dialogs. The renderer's Health knows which one is open.
type dialogs struct {
	page *renderer.Page

	mu sync.Mutex
	// next is kept for the document's next dialog.
	next *Answer
	// answered describes the dialogs that a kept answer has met.
	answered    []string
	humanDrives bool
	// humanCalls is true while a call of the human's own has the tab.
	humanCalls bool
	// leaving is true once a dialog was dismissed in order to navigate.
	leaving bool
}

func (ds *dialogs) send(d *Dialog, a Answer) *cdp.Pending {
	params := dialogAnswer{Accept: a.Accept, PromptText: d.Default}
	if a.Text != nil {
		params.PromptText = *a.Text
	}
	return renderer.Send(ds.page.Session(), wire.WithParams[dialogAnswer](cdppage.HandleJavaScriptDialog), params).Pending
}

func (ds *dialogs) opened(e *cdppage.EventJavascriptDialogOpening) {
	d := &Dialog{Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt, URL: e.URL}
	ds.mu.Lock()
	defer ds.mu.Unlock()
	switch {
	case ds.leaving && !d.AsksToLeave():
		// One dialog after another must not keep the tab on this page.
		ds.page.Watchdog.MarkUnruly()
		ds.send(d, Answer{})
	case ds.next != nil && !ds.humanDrives && (ds.next.Human || !ds.humanCalls):
		ds.answered = append(ds.answered, ds.next.Verb()+" "+d.String())
		ds.send(d, *ds.next)
		ds.next = nil
	default:
		ds.page.Health.DialogOpened(d)
	}
}

func (ds *dialogs) closed(e *cdppage.EventJavascriptDialogClosed) {
	d := ds.page.Health.Dialog()
	if d != nil && d.AsksToLeave() {
		navigation := renderer.Idle
		if e.Result {
			navigation = renderer.Requested
		}
		ds.page.Frames.SetNavigation(navigation)
	}
	ds.page.Health.DialogClosed()
}

func (ds *dialogs) documentChanged() {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.leaving = false
	ds.next = nil
}

func (ds *dialogs) setLeaving(leaving bool) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.leaving = leaving
}

// AnswerDialog answers the open dialog and returns it. With none open it keeps
// the answer for the document's next one and returns nil.
func (ds *dialogs) AnswerDialog(ctx context.Context, a Answer) (*Dialog, error) {
	health := ds.page.Health
	ds.mu.Lock()
	d := health.Dialog()
	if d == nil {
		ds.next = &a
	}
	ds.mu.Unlock()
	if d == nil {
		return nil, nil
	}
	ds.page.Touch()
	if err := ds.send(d, a).Wait(ctx, nil); err != nil {
		return nil, problem.Translate(err)
	}
	return d, ds.page.Changes.Until(ctx, func() bool { return health.Dialog() != d || health.IsClosed() })
}

// ForgetAnswer drops the answer that was kept for the next dialog. It is for
// when the agent that gave it no longer has the tab.
func (ds *dialogs) ForgetAnswer() {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.next = nil
	ds.answered = nil
}

// SetHumanCalls keeps an agent's answer in advance from the dialogs that the human's own call opens.
func (ds *dialogs) SetHumanCalls(on bool) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.humanCalls = on
}

// setHumanDrives begins or ends a takeover, in which dialogs are the human's to answer.
func (ds *dialogs) setHumanDrives(on bool) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.humanDrives = on
	ds.next = nil
}

// Answered returns the dialogs that a kept answer has met since it was last called.
func (ds *dialogs) Answered() []string {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	answered := ds.answered
	ds.answered = nil
	return answered
}
