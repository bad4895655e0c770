// Package fault is the error that a tool call answers with: a stable code, what
// happened and the next move.
package fault

import (
	"errors"
	"fmt"
)

// Code starts the text of a failed reply. Programs depend on these values.
type Code string

// The codes.
const (
	InvalidArgs        Code = "invalid_args"
	NotFound           Code = "not_found"
	Ambiguous          Code = "ambiguous"
	StaleRef           Code = "stale_ref"
	Covered            Code = "covered"
	Disabled           Code = "disabled"
	NotConfirmed       Code = "not_confirmed"
	Timeout            Code = "timeout"
	AssertionFailed    Code = "assertion_failed"
	NavigationFailed   Code = "navigation_failed"
	ScriptError        Code = "script_error"
	DialogOpen         Code = "dialog_open"
	PageHung           Code = "page_hung"
	PageCrashed        Code = "page_crashed"
	BrowserRestarted   Code = "browser_restarted"
	BrowserUnavailable Code = "browser_unavailable"
	Unsupported        Code = "unsupported"
	Forbidden          Code = "forbidden"
	Held               Code = "held"
	Denied             Code = "denied"
	Cancelled          Code = "cancelled"
	TooLarge           Code = "too_large"
	ToolError          Code = "tool_error"
)

// Error is a failure that an agent can act on.
type Error struct {
	Code Code
	// Message says what happened and what to do next. The pipeline adds whether
	// the page was touched.
	Message string
	// ActionDone is true if the action itself was carried out, and what failed came after.
	ActionDone bool
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// New makes an Error.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AfterAction is New for a failure that comes after the action was carried out.
func AfterAction(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), ActionDone: true}
}

// CodeOf returns the code of err, or "" if it has none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// MessageOf returns the text of err without its code.
func MessageOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Message
	}
	return err.Error()
}
