"""Finding, starting and talking to a workbench."""

from __future__ import annotations

import http.client
import json
import os
import shutil
import subprocess
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ._errors import BrowserUnavailable, error_for


@dataclass(frozen=True)
class Workbench:
    """A workbench's HTTP endpoint. Each request has its own connection, so threads share nothing."""

    url: str
    token: str = field(repr=False)

    def _connection(self, timeout: float | None) -> closing[http.client.HTTPConnection]:
        # Unlike urllib, http.client never hands the token to a proxy.
        return closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=timeout))

    def is_pitwall(self) -> bool:
        """Ask /health without the token, since the port may be another program's by now."""
        try:
            with self._connection(10) as connection:
                connection.request("GET", "/health")
                return connection.getresponse().getheader("WWW-Authenticate") == 'Bearer realm="pitwall"'
        except (OSError, http.client.HTTPException):
            return False

    def request(self, path: str, body: Mapping[str, Any] | None = None, session: str = "") -> dict[str, Any]:
        """Send a request once: a POST if it has a body. Raise its error, if any."""
        data = None if body is None else json.dumps(dict(body), default=os.fspath).encode()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json", "X-Session": session}
        try:
            with self._connection(None) as connection:
                connection.request("GET" if data is None else "POST", path, data, headers)
                reply: dict[str, Any] = json.load(connection.getresponse())
        except ConnectionRefusedError as error:
            raise BrowserUnavailable(
                f"browser_unavailable: No workbench is at {self.url}. Nothing was done."
            ) from error
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise BrowserUnavailable(
                f"browser_unavailable: The workbench did not answer ({error}). The call may have taken effect."
            ) from error
        if not reply.get("ok"):
            raise error_for(reply.get("code", ""), reply.get("text", ""), reply.get("data"))
        return reply


def _state_dir() -> Path:
    if home := os.environ.get("PITWALL_HOME"):
        return Path(home).expanduser()
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "pitwall"
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local") / "pitwall"
    return Path.home() / ".local" / "state" / "pitwall"


def find(name: str, token: str | None) -> Workbench | None:
    """Return the running workbench of that name, if there is one."""
    try:
        info = json.loads((_state_dir() / "workbenches" / name / "workbench.json").read_bytes())
        workbench = Workbench(info["url"], token or Path(info["token_file"]).read_text(encoding="utf-8").strip())
    except (OSError, ValueError, KeyError):
        return None
    return workbench if workbench.is_pitwall() else None


def start(name: str, token: str | None, server_path: str | os.PathLike[str] | None, args: Sequence[str]) -> Workbench:
    """Have the pitwall program start a workbench. Of several that try at once, it lets one win."""
    program = shutil.which(os.fspath(server_path or "pitwall"))
    if program is None:
        missing = f"{server_path} is not a program" if server_path else "pitwall is not on PATH"
        raise BrowserUnavailable(f"browser_unavailable: {missing}. Install Pitwall, or give its path as server_path.")
    done = subprocess.run(
        [program, "serve", "--detach", "--name", name, *args],
        env={**os.environ, "PITWALL_TOKEN": token} if token else None,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    workbench = find(name, token) if done.returncode == 0 else None
    if workbench is None:
        raise BrowserUnavailable(f"browser_unavailable: {done.stderr.strip() or f'{program} started no workbench.'}")
    for note in done.stderr.splitlines():
        warnings.warn(note, stacklevel=3)
    return workbench
