"""The entry point: a connection to a workbench."""

from __future__ import annotations

import os
import shutil
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from ._errors import BrowserUnavailable
from ._page import Page
from ._workbench import Workbench, find, start


class Chrome:
    """A workbench's browser. It and its pages may be used from several threads."""

    def __init__(self, reach: Callable[[], Workbench]) -> None:
        """Use Chrome.connect."""
        self._reach = reach
        self._workbench = reach()
        self._workbench.request("/health")
        self._lock = threading.Lock()
        self._pages: set[Page] = set()

    @classmethod
    def connect(
        cls,
        *,
        name: str | None = None,
        token: str | None = None,
        server_path: str | os.PathLike[str] | None = None,
        args: Sequence[str] = (),
        auto_start: bool = True,
    ) -> Chrome:
        """Use the running workbench, or start one that ends by itself once unused.

        name is the workbench's --name. token replaces the one found on disk.
        server_path is the pitwall program, if it is not on PATH. args are its flags,
        such as ["--headless"]; those that a running workbench cannot honour give a warning.
        """
        wanted = name or os.environ.get("PITWALL_NAME") or "default"

        def reach() -> Workbench:
            running = find(wanted, token)
            # Only the program can tell whether a running workbench honours args.
            if running and not (args and auto_start and shutil.which(os.fspath(server_path or "pitwall"))):
                return running
            if not auto_start:
                raise BrowserUnavailable(f'browser_unavailable: Workbench "{wanted}" is not running.')
            return start(wanted, token, server_path, args)

        return cls(reach)

    @property
    def url(self) -> str:
        """The workbench's address."""
        return self._workbench.url

    def new_page(self, *, name: str = "python", isolated: bool = False) -> Page:
        """Open a page with a tab of its own. name is shown to the human; isolated gives it its own cookies."""
        with self._lock:
            # A background workbench ends when it has had no page for a while.
            if not self._workbench.is_pitwall():
                self._workbench = self._reach()
            session = self._workbench.request("/session/create", {"name": name, "isolated": isolated})["session"]
            page = Page(self._workbench, session, self._forget)
            self._pages.add(page)
            return page

    def _forget(self, page: Page) -> None:
        with self._lock:
            self._pages.discard(page)

    def close(self) -> None:
        """Close the pages that are still open. The workbench goes on, for whoever else uses it."""
        with ExitStack() as closing, self._lock:
            for page in self._pages:
                closing.callback(page.close)

    def __enter__(self) -> Chrome:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
