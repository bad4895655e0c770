"""Drive a Pitwall workbench's browser. Scripts are watched, gated and recorded like any agent.

from pitwall import Chrome

with Chrome.connect() as chrome, chrome.new_page() as page:
    page.navigate("https://example.com")
    print(page.evaluate("document.title"))
"""

from ._chrome import Chrome
from ._errors import (
    Ambiguous,
    AssertionFailed,
    BrowserRestarted,
    BrowserUnavailable,
    Cancelled,
    Covered,
    Denied,
    DialogOpen,
    Disabled,
    Forbidden,
    Held,
    InvalidArgs,
    NavigationFailed,
    NotConfirmed,
    NotFound,
    PageCrashed,
    PageHung,
    PitwallError,
    ScriptError,
    StaleRef,
    Timeout,
    TooLarge,
    Unauthorized,
    UnknownSession,
    Unsupported,
)
from ._page import Cdp, Element, Page, Reply

__all__ = [
    "Ambiguous",
    "AssertionFailed",
    "BrowserRestarted",
    "BrowserUnavailable",
    "Cancelled",
    "Cdp",
    "Chrome",
    "Covered",
    "Denied",
    "DialogOpen",
    "Disabled",
    "Element",
    "Forbidden",
    "Held",
    "InvalidArgs",
    "NavigationFailed",
    "NotConfirmed",
    "NotFound",
    "Page",
    "PageCrashed",
    "PageHung",
    "PitwallError",
    "Reply",
    "ScriptError",
    "StaleRef",
    "Timeout",
    "TooLarge",
    "Unauthorized",
    "UnknownSession",
    "Unsupported",
]
