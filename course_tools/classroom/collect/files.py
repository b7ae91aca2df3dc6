"""What a student sent: its files, their digests and their time."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from ...content.files import files_under

# nbgrader's own two files in a submission's folder.
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"


def sent_files(folder: Path) -> dict[Path, Path]:
    """The student's files by their place in the folder. A link could point at the solutions."""
    return {
        place: path
        for place, path in files_under(folder).items()
        if not path.is_symlink() and str(place) != TIMESTAMP
        if not any(part.startswith("__MACOSX") for part in place.parts)
    }


def work_digest(folder: Path) -> str:
    """Identifies the work that was graded. Courses store it, so its value must never change."""
    digest = hashlib.sha256()
    for place, path in sent_files(folder).items():
        with path.open("rb") as file:
            digest.update(place.as_posix().encode(errors="replace"))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def download_digest(files: Mapping[str, bytes]) -> str:
    """Identifies the files as they were unpacked, timestamp and all. It too is stored."""
    total = hashlib.sha256()
    for name in sorted(files):
        total.update(f"{name}\0{len(files[name])}\0".encode("utf-8", "replace") + files[name])
    return total.hexdigest()[:24]


def untimed_digest(files: Mapping[str, bytes]) -> str:
    """The same, whatever time the instructor has typed for them."""
    return download_digest({name: x for name, x in files.items() if name != TIMESTAMP})


def files_in(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    found = {path.relative_to(folder).as_posix(): path for path in paths}
    return {x: path.read_bytes() for x, path in found.items() if ".ipynb_checkpoints/" not in x}


def stamp_in(folder: Path) -> bytes:
    """What the folder's timestamp.txt holds, if it has one."""
    return (folder / TIMESTAMP).read_bytes() if (folder / TIMESTAMP).is_file() else b""


def time_in(timestamp: bytes) -> datetime | None:
    """The time in a timestamp.txt, as nbgrader reads it."""
    try:
        return parse_utc(timestamp[:200].decode("utf-8").strip()) if timestamp else None
    except (ValueError, OverflowError, TypeError):
        return None


def is_notebook(name: str) -> bool:
    """By its name. A browser may have added .json or .txt to it."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))
