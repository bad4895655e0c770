package problem

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Closed is the failure of anything asked of a closed tab.
func Closed(tab string) error { return fault.New(fault.NotFound, "Tab %s was closed.", tab) }

// Crashed is the failure of anything asked of a tab whose renderer has died.
func Crashed(tab string) error {
	return fault.New(fault.PageCrashed, "The page in %s crashed, and what it held is lost. Navigate or reload to go on.", tab)
}

// DialogOpen is the failure of anything asked of a page that a dialog has frozen.
func DialogOpen(dialog fmt.Stringer) error {
	return fault.New(fault.DialogOpen, "A dialog is open: %s. Answer it with handle_dialog.", dialog)
}

// Hung is the failure of a page that has been silent for too long.
func Hung(tab string, silent time.Duration, inScript bool) error {
	why := "it is busy, or blocked in a synchronous request"
	if inScript {
		why = "a script is keeping it busy"
	}
	return fault.New(fault.PageHung, "%s has not answered for %s: %s. "+
		"Navigate to stop it, or give wait_for a timeout if it may finish.", tab, silent.Truncate(time.Second), why)
}

// Silent ends a wait for a page that may have hung.
func Silent() error { return fault.New(fault.Timeout, "The page is silent.") }

// StuckError is the failure of a tab whose page can be neither stopped nor left.
type StuckError struct{ Tab string }

func (e StuckError) Error() string { return e.Unwrap().Error() }
func (e StuckError) Unwrap() error {
	return fault.New(fault.PageHung, "The page in %s can be neither stopped nor left. Close the tab with switch_tab.", e.Tab)
}

// OriginNotAllowed is the failure of a tab whose page is outside the allowlist.
func OriginNotAllowed(tab, origin string) error {
	return fault.New(fault.Forbidden, "%s shows %s, which is not an allowed origin. Close the tab, or navigate elsewhere.", tab, origin)
}

// Unreadable is an exception in Pitwall's own script.
func Unreadable(exception string) error {
	return fault.New(fault.ScriptError, "Pitwall could not read the page: %s", exception)
}

// Thrown is an exception in an agent's script.
func Thrown(exception string) error { return fault.New(fault.ScriptError, "%s", exception) }

// NotRunError is a failure that came before any of an agent's script had run.
type NotRunError struct{ Cause error }

func (e NotRunError) Error() string { return e.Cause.Error() }
func (e NotRunError) Unwrap() error { return e.Cause }

// UnknownDevice is a device that cannot be emulated.
func UnknownDevice(known []string) error {
	return fault.New(fault.InvalidArgs, "device must be one of %s or desktop. For another size, use viewport.", strings.Join(known, ", "))
}

// CookieRefused is a cookie that Chrome would not store.
func CookieRefused(name string) error {
	return fault.New(fault.InvalidArgs, "Chrome refused the cookie %s. "+
		"Its name and value may hold no semicolon or control character, and 4,096 bytes at most.", quote(name, 80))
}
