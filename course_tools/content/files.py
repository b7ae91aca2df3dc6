"""Listing files, and writing them so that an interruption never leaves half of one."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path


def write_atomic(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
    os.replace(draft, path)


def write_if_changed(path: Path, content: str | bytes) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != data:
        write_atomic(path, data)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes every time: a bare ZipInfo has a fixed date."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def files_under(folder: Path) -> dict[Path, Path]:
    """The files by their place in the folder, in order, without hidden ones and Python's caches."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        place: path
        for place, path in found.items()
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in place.parts)
    }
