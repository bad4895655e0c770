package core

// The values of Error.Code. docs/pages.md says when each is given.
const (
	CodeInvalidArgs        = "invalid_args"
	CodeNotFound           = "not_found"
	CodeAmbiguous          = "ambiguous"
	CodeStaleRef           = "stale_ref"
	CodeCovered            = "covered"
	CodeDisabled           = "disabled"
	CodeNotConfirmed       = "not_confirmed"
	CodeTimeout            = "timeout"
	CodeAssertionFailed    = "assertion_failed"
	CodeNavigationFailed   = "navigation_failed"
	CodeScriptError        = "script_error"
	CodeDialogOpen         = "dialog_open"
	CodePageHung           = "page_hung"
	CodePageCrashed        = "page_crashed"
	CodeBrowserRestarted   = "browser_restarted"
	CodeBrowserUnavailable = "browser_unavailable"
	CodeUnsupported        = "unsupported"
	CodeForbidden          = "forbidden"
	CodeHeld               = "held"
	CodeDenied             = "denied"
	CodeCancelled          = "cancelled"
	CodeTooLarge           = "too_large"
	// CodeToolError is logged for a failure that a wrapped server reports.
	CodeToolError = "tool_error"
)
