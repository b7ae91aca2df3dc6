"""Wheels made from files that are at hand: the student package, and installed libraries."""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from ..content import PACKAGE
from ..content.files import zipped
from ..content.package import student_files


def student_wheel() -> bytes:
    """What runs in a reader's browser, or in Colab. The same sources give the same bytes."""
    files = {place: path.read_bytes() for place, path in student_files().items()}
    return _wheel(PACKAGE.name, "0", files)


def repack(name: str, folder: Path) -> Path:
    """An installed library's Python and licence, as a wheel in this folder."""
    library = distribution(name)
    files = {
        place.as_posix(): Path(place.locate()).read_bytes()
        for place in sorted(library.files or [])
        if place.suffix in (".py", ".json") or place.name.startswith("LICENSE")
        if place.parts[0] != ".."
    }
    wheel = folder / f"{name}-{library.version}-py3-none-any.whl"
    wheel.write_bytes(_wheel(name, library.version, files))
    return wheel


def _wheel(name: str, version: str, contents: Mapping[str, bytes]) -> bytes:
    about = f"{name}-{version}.dist-info"
    files = {
        **contents,
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode(),
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = [f"{place},sha256={_digest(data)},{len(data)}\n" for place, data in files.items()]
    return zipped(files | {f"{about}/RECORD": "".join([*record, f"{about}/RECORD,,\n"]).encode()})


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
