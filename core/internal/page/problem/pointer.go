package problem

import (
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Disabled is an element that takes no input.
func Disabled(e Element) error {
	return fault.New(fault.Disabled, "%s is disabled. Do what enables it first.", e)
}

// Moving is an element that cannot be aimed at.
func Moving(e Element) error {
	return fault.New(fault.Timeout, "%s does not stop moving. Wait, then try again.", e)
}

// Covered is an element behind another. controls has the lines of the cover's first few controls.
func Covered(e, cover Element, controls []string) error {
	return fault.New(fault.Covered, "%s is behind %s. Dismiss that, then try again.%s", e, cover, onLines(controls))
}

// Hidden is an element that the pointer cannot reach.
func Hidden(e Element) error {
	return fault.New(fault.NotFound, "%s is in the page but not visible. Open or hover over whatever shows it first.", e)
}

// Unclicked is a press that was not followed by a click.
func Unclicked(e Element) error {
	return fault.New(fault.NotConfirmed, "%s was pressed but got no click: the page replaced, covered or disabled it before the release. "+
		"Unless the press did what you meant, try again or use press_key Enter on it.", e)
}

// UnseenError is a press that reached no frame of the page.
type UnseenError struct{ Element Element }

func (e UnseenError) Error() string { return e.Unwrap().Error() }
func (e UnseenError) Unwrap() error {
	return fault.New(fault.NotConfirmed, "The press on %s was sent, but the page never saw it arrive. Check with view_page.", e.Element)
}

// KeptMissing is a click of which the press guard blocked every attempt.
func KeptMissing(e Element, attempts int) error {
	return fault.New(fault.NotConfirmed, "%s moved from under the pointer %d times, so the click was blocked. "+
		"Wait for the page to rest, or use press_key on it.", e, attempts)
}

// NotHovered is an element that the pointer never reached.
func NotHovered(e Element) error {
	return fault.New(fault.NotConfirmed, "The pointer did not reach %s: it moves away. Check with view_page.", e)
}

// ParkedError is a control that only a screen reader or the keyboard can reach.
type ParkedError struct{ Element Element }

func (e ParkedError) Error() string { return e.Unwrap().Error() }
func (e ParkedError) Unwrap() error {
	return fault.New(fault.NotFound, "%s is kept out of sight for screen readers, so the pointer cannot reach it. A plain click activates it.", e.Element)
}
