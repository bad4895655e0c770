package reply

import (
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Moved says that the tab has another URL.
type Moved struct{ URL string }

// Words implements Fact.
func (m Moved) Words() string { return "URL: " + URL(m.URL) }

// AddedOffScreen counts new lines that a view of the viewport does not show.
type AddedOffScreen int

// Words implements Fact.
func (n AddedOffScreen) Words() string {
	return fmt.Sprintf("%d new lines were added off screen.", int(n))
}

// NotSubmitted is a form that its own validation held back.
type NotSubmitted struct{ Reason string }

// Words implements Fact.
func (n NotSubmitted) Words() string { return "Not submitted: " + ax.Plain(n.Reason) }

// FileWanted says that the page opened a file chooser.
type FileWanted struct{}

// Words implements Fact.
func (FileWanted) Words() string {
	return "The page asked for a file. Use file_upload on the same target."
}

// PrintWanted says that the page called for the print dialog.
type PrintWanted struct{}

// Words implements Fact.
func (PrintWanted) Words() string {
	return "The page asked to print. The print dialog was not opened; capture_image format=pdf saves what it would print."
}

// PasskeyWanted says that the page waits for a passkey.
type PasskeyWanted struct{}

// Words implements Fact.
func (PasskeyWanted) Words() string {
	return "The page asked for a passkey, which only a person can give, so no prompt was opened. " +
		"Choose another way on the page, use virtual ones with configure_session passkeys=true, or have the human take over with ask_human."
}

// PermissionWanted says that the page asked for a permission and did not get it.
type PermissionWanted struct{ Name string }

// Words implements Fact.
func (p PermissionWanted) Words() string {
	return "The page asked for the permission " + ax.Quote(p.Name) + ", and the prompt was dismissed. " +
		"Go on without it, grant it with configure_session permissions, or have the human grant it in a visible browser with ask_human."
}

// DialogOpen says that a JavaScript dialog waits for an answer.
type DialogOpen struct{ Dialog fmt.Stringer }

// Words implements Fact.
func (d DialogOpen) Words() string {
	return fmt.Sprintf("A dialog is open: %s. Answer it with handle_dialog.", d.Dialog)
}

// NoChange says that an action was carried out and nothing was seen to follow.
type NoChange struct{}

// Words implements Fact.
func (NoChange) Words() string { return "No change" }

// AnimationPending says that the page was still moving when the wait for it ended.
type AnimationPending struct{}

// Words implements Fact.
func (AnimationPending) Words() string { return "Still pending: an animation." }

// TimerPending says that nothing has changed, and that the action set a long timer.
type TimerPending struct{ MS int }

// Words implements Fact.
func (t TimerPending) Words() string {
	return fmt.Sprintf("No change yet; a %d ms timer is pending.", t.MS)
}

// OnlyRequest is a request that is the only sign of an action having worked.
type OnlyRequest struct {
	Request recordings.Exchange
	// Page is the tab's URL.
	Page string
}

// Words implements Fact.
func (o OnlyRequest) Words() string {
	address := URLFrom(o.Page, o.Request.URL)
	if o.Request.Status < 0 {
		return "The page asked for " + address
	}
	return fmt.Sprintf("%s %s %d", o.Request.Method, address, o.Request.Status)
}
