"""One exception for each error code."""

from __future__ import annotations

from typing import Any


class PitwallError(Exception):
    """A call that failed. The message is the reply as a model would read it."""

    code = ""
    data: Any = None
    """What the reply held for a program, such as the status of each step of a plan."""


class InvalidArgs(PitwallError):
    """An argument, or the tool's name, is wrong."""

    code = "invalid_args"


class NotFound(PitwallError):
    """Nothing matches the target."""

    code = "not_found"


class Ambiguous(PitwallError):
    """Several elements match the target."""

    code = "ambiguous"


class StaleRef(PitwallError):
    """The ref's element is gone or has changed."""

    code = "stale_ref"


class Covered(PitwallError):
    """Another element is in front of the target."""

    code = "covered"


class Disabled(PitwallError):
    """The target is disabled."""

    code = "disabled"


class NotConfirmed(PitwallError):
    """The input was sent, but the page did not take it."""

    code = "not_confirmed"


class Timeout(PitwallError):
    """What the call waited for did not happen."""

    code = "timeout"


class AssertionFailed(PitwallError):
    """An asserted condition is false."""

    code = "assertion_failed"


class NavigationFailed(PitwallError):
    """The page could not be loaded."""

    code = "navigation_failed"


class ScriptError(PitwallError):
    """The JavaScript threw."""

    code = "script_error"


class DialogOpen(PitwallError):
    """A dialog must be answered first."""

    code = "dialog_open"


class PageHung(PitwallError):
    """The page does not respond."""

    code = "page_hung"


class PageCrashed(PitwallError):
    """The page's process ended."""

    code = "page_crashed"


class BrowserRestarted(PitwallError):
    """The browser was replaced, and its tabs are gone."""

    code = "browser_restarted"


class BrowserUnavailable(PitwallError):
    """There is no browser, or the workbench does not answer."""

    code = "browser_unavailable"


class Unsupported(PitwallError):
    """This browser cannot do that."""

    code = "unsupported"


class Forbidden(PitwallError):
    """The workbench's settings do not allow it."""

    code = "forbidden"


class Held(PitwallError):
    """The call waits for the human; the same call again goes on waiting."""

    code = "held"


class Denied(PitwallError):
    """The human or a rule said no."""

    code = "denied"


class Cancelled(PitwallError):
    """The call was stopped."""

    code = "cancelled"


class TooLarge(PitwallError):
    """A limit was exceeded."""

    code = "too_large"


class Unauthorized(PitwallError):
    """The token is wrong."""

    code = "unauthorized"


class UnknownSession(PitwallError):
    """The page was closed, sat idle, or belonged to an earlier workbench."""

    code = "unknown_session"


def error_for(code: str, text: str, data: Any) -> PitwallError:
    """Make the exception for a code, which may be newer than this package."""
    kind = next((kind for kind in PitwallError.__subclasses__() if kind.code == code), PitwallError)
    error = kind(text)
    error.code, error.data = code, data
    return error
