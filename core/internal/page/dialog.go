package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog. The page is
// frozen while one is open.
type Dialog struct{ Type, Message, Default string }

func (d *Dialog) String() string {
	if d.Type == "beforeunload" {
		return `beforeunload "Leave this page?"`
	}
	text := ax.Label(d.Type, ax.Clip(d.Message, 500))
	if d.Default != "" {
		text += " default=" + ax.Quote(ax.Clip(d.Default, 100))
	}
	return text
}

// Answer is a reply to a dialog. A prompt without Text gets its default.
type Answer struct {
	Accept bool
	Text   *string
}

// Verb is "Accepted" or "Dismissed".
func (a Answer) Verb() string {
	if a.Accept {
		return "Accepted"
	}
	return "Dismissed"
}

func (a Answer) params(d *Dialog) Params {
	text := d.Default
	if a.Text != nil {
		text = *a.Text
	}
	return Params{"accept": a.Accept, "promptText": text}
}

func (t *Tab) dialogOpened(_ string, p pageEvent) {
	d := &Dialog{Type: p.Type, Message: p.Message, Default: p.DefaultPrompt}
	if t.leaving && d.Type != "beforeunload" {
		// One dialog after another must not keep the tab on this page.
		t.stopped = true
		t.browser.Send(t.session, "Page.handleJavaScriptDialog", Answer{}.params(d))
		return
	}
	if a := t.nextAnswer; a != nil && !t.humanDrives {
		t.nextAnswer = nil
		t.answered = append(t.answered, a.Verb()+" "+d.String())
		t.browser.Send(t.session, "Page.handleJavaScriptDialog", a.params(d))
		return
	}
	t.dialog = d
	t.interrupt(fault.New(fault.DialogOpen, "A dialog is open: %s. Answer it with handle_dialog.", d))
}

func (t *Tab) dialogClosed(_ string, p pageEvent) {
	if t.dialog != nil && t.dialog.Type == "beforeunload" {
		if t.main().navigation = requested; !p.Result {
			t.main().navigation = idle
		}
	}
	t.dialog = nil
	if !t.crashed {
		t.calmDown()
	}
}

// AnswerDialog answers the open dialog and returns it. With none open it keeps
// the answer for the document's next one and returns nil.
func (t *Tab) AnswerDialog(ctx context.Context, a Answer) (*Dialog, error) {
	var d *Dialog
	t.browser.update(func() {
		if d = t.dialog; d == nil {
			t.nextAnswer = &a
		} else {
			t.touches++
		}
	})
	if d == nil {
		return nil, nil
	}
	if err := t.Send("Page.handleJavaScriptDialog", a.params(d)).Wait(ctx, nil); err != nil {
		return nil, Translate(err)
	}
	return d, t.browser.until(ctx, func() bool { return t.dialog != d || t.closed })
}

// ForgetAnswer drops the answer that was kept for the next dialog. It is for
// when the agent that gave it no longer has the tab.
func (t *Tab) ForgetAnswer() {
	t.browser.update(func() {
		t.nextAnswer = nil
		t.answered = nil
	})
}

// setHumanDrives begins or ends a takeover, in which dialogs are the human's to answer.
func (t *Tab) setHumanDrives(on bool) {
	t.browser.update(func() {
		t.humanDrives = on
		t.nextAnswer = nil
	})
}

// Answered returns the dialogs that a kept answer has met since it was last called.
func (t *Tab) Answered() []string {
	return locked(t, func() []string {
		answered := t.answered
		t.answered = nil
		return answered
	})
}

// Obstacle is the error for a tab that cannot run anything now, or nil.
func (t *Tab) Obstacle() error {
	if err := context.Cause(locked(t, func() context.Context { return t.calm })); err != nil {
		return err
	}
	return t.trespass()
}
