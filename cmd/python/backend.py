"""A PEP 517 build backend, so that pip installs the package without the network."""

from __future__ import annotations

import base64
import hashlib
import tarfile
import zipfile
from email.parser import HeaderParser
from pathlib import Path

ROOT = Path(__file__).parent
METADATA = (ROOT / "METADATA").read_bytes()
NAME = "{Name}-{Version}".format_map(dict(HeaderParser().parsestr(METADATA.decode()).items()))
WHEEL = b"Wheel-Version: 1.0\nGenerator: pitwall\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _sources() -> list[Path]:
    return sorted(path for path in (ROOT / "src" / "pitwall").iterdir() if path.is_file())


def _wheel(directory: str, files: dict[str, bytes]) -> str:
    files = {**files, f"{NAME}.dist-info/METADATA": METADATA, f"{NAME}.dist-info/WHEEL": WHEEL}
    record = ""
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(data)}\n"
    files[f"{NAME}.dist-info/RECORD"] = f"{record}{NAME}.dist-info/RECORD,,\n".encode()
    wheel = f"{NAME}-py3-none-any.whl"
    with zipfile.ZipFile(Path(directory, wheel), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _wheel(wheel_directory, {f"pitwall/{path.name}": path.read_bytes() for path in _sources()})


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _wheel(wheel_directory, {"pitwall.pth": bytes(ROOT.resolve() / "src")})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    sdist = f"{NAME}.tar.gz"
    with tarfile.open(Path(sdist_directory, sdist), "w:gz") as archive:
        archive.add(ROOT / "METADATA", f"{NAME}/PKG-INFO")
        for path in [ROOT / "METADATA", ROOT / "pyproject.toml", Path(__file__), *_sources()]:
            archive.add(path, f"{NAME}/{path.relative_to(ROOT).as_posix()}")
    return sdist
