"""A page, and what its calls return."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from ._errors import BrowserUnavailable, UnknownSession
from ._workbench import Workbench


@dataclass(frozen=True)
class Reply:
    """A tool's reply: text as a model reads it, and data for a program."""

    text: str
    data: Any = None
    tab: str = ""
    image: bytes = field(default=b"", repr=False)
    image_type: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Element:
    """Something on the page. Its ref is a target, and its context is its row or landmark."""

    ref: str
    role: str
    name: str
    context: str = ""
    value: str = ""
    states: tuple[str, ...] = ()


class Page:
    """A script session, with a tab of its own.

    A target is a ref (e12), a role and name (button "Save"), text=Sign in, a point or CSS.
    Keyword options are the tool's other arguments, such as timeout in milliseconds.
    """

    def __init__(self, workbench: Workbench, session: str, on_close: Callable[[Page], None]) -> None:
        """Use Chrome.new_page."""
        self._workbench = workbench
        self._session = session
        self._on_close = on_close
        self.cdp = Cdp(self)

    def call(self, tool: str, args: Mapping[str, Any] | None = None, /, **options: Any) -> Reply:
        """Run any tool. A failure raises the PitwallError of its code."""
        body = {key: value for key, value in {**(args or {}), **options}.items() if value is not None}
        reply = self._workbench.request(f"/tool/{quote(tool, safe='')}", body, self._session)
        image = base64.b64decode(reply.get("image", ""))
        return Reply(reply["text"], reply.get("data"), reply.get("tab", ""), image, reply.get("image_type", ""))

    def navigate(self, url: str, **options: Any) -> Reply:
        """Load a URL."""
        return self.call("navigate", options, url=url)

    def click(self, target: str, **options: Any) -> Reply:
        """Click an element. The reply says what that caused."""
        return self.call("click", options, target=target)

    def type(self, target: str, text: str, **options: Any) -> Reply:
        """Replace a field's text."""
        return self.call("type", options, target=target, text=text)

    def fill(self, fields: Mapping[str, str | bool | float], **options: Any) -> Reply:
        """Fill several fields, given as target: value."""
        return self.call("fill_form", options, fields=[{"target": t, "value": v} for t, v in fields.items()])

    def wait_for(self, target: str | None = None, **condition: Any) -> Reply:
        """Wait for a target, or for one of text, url, js and network_idle."""
        return self.call("wait_for", condition, target=target)

    def evaluate(self, expression: str, **options: Any) -> Any:
        """Return the whole value of a JavaScript expression. Promises are awaited."""
        return self.call("evaluate", options, expression=expression).data

    def elements(self, **options: Any) -> list[Element]:
        """List the page's elements, however many views that takes."""
        found: list[Element] = []
        while True:
            view = self.call("view_page", options).data
            for e in view["elements"]:
                texts = {key: e.get(key, "") for key in ("ref", "role", "name", "context", "value")}
                found.append(Element(**texts, states=tuple(e.get("states", ()))))
            if not view.get("cursor"):
                return found
            options = {"cursor": view["cursor"]}

    def download(self, url: str | None = None, **options: Any) -> list[dict[str, Any]]:
        """Download a URL, or wait for the downloads that the page began. Return their reports."""
        return self.call("download", {"action": "start" if url else "status", **options}, url=url).data or []

    def close(self) -> None:
        """End the session and close its tabs. Closing twice is fine."""
        self._on_close(self)
        with suppress(UnknownSession, BrowserUnavailable):
            self._workbench.request("/session/close", {}, self._session)

    def __enter__(self) -> Page:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Cdp:
    """Raw access to a page's tab. The workbench needs --allow-cdp."""

    def __init__(self, page: Page) -> None:
        """Use Page.cdp."""
        self._page = page

    def send(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Send a DevTools Protocol command and return its result."""
        return self._page.call("cdp", method=method, params=dict(params or {})).data
