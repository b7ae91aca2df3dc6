"""The files in a zip or a folder. Nothing here writes to either."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from ...errors import CourseError
from .lms.uploads import File

MAX_BYTES = 2_000_000_000
MAX_FILES = 50_000
_CLUTTER = {"__macosx", ".ipynb_checkpoints", "__pycache__", ".git", ".ds_store"}
_CLUTTER |= {"thumbs.db", "desktop.ini"}


@contextmanager
def open_download(path: Path) -> Iterator[list[File]]:
    """The files of a zip, a folder or one notebook, in order of name."""
    try:
        archive = None if path.is_dir() or path.suffix == ".ipynb" else zipfile.ZipFile(path)
        files = _on_disk(path) if archive is None else None
    except FileNotFoundError:
        raise CourseError(f"There is no zip or folder at {path}.") from None
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise CourseError(f"{path} is not a zip, or it is cut short. Download it again.") from None
    if archive is None:
        yield _within_limits(files or [], path.name, MAX_BYTES, MAX_FILES)
    else:
        with archive:
            yield in_zip(archive, path.name, MAX_BYTES, MAX_FILES)


def in_zip(archive: zipfile.ZipFile, label: str, max_bytes: int, max_files: int) -> list[File]:
    """zipfile never reads past the size that a member declares, so the sizes can be trusted."""
    files = []
    for member in archive.infolist():
        name = _member_name(member)
        if name.startswith("/") or re.match("[A-Za-z]:/", name) or ".." in name.split("/"):
            raise CourseError(f"{label} is refused: the path {name!r} leads out of its folder.")
        if member.flag_bits & 1:
            raise CourseError(f"{label} has a password. Unpack it, and give the folder instead.")
        path = tuple(part for part in name.split("/") if part not in ("", "."))
        if path and not name.endswith("/") and not any(map(is_clutter, path)):
            files.append(File(path, member.file_size, partial(_read, archive, member, label)))
    return _within_limits(files, label, max_bytes, max_files)


def _within_limits(files: list[File], label: str, max_bytes: int, max_files: int) -> list[File]:
    if len(files) > max_files:
        raise CourseError(f"{label} is refused: it holds more than {max_files:,} files.")
    if sum(file.size for file in files) > max_bytes:
        raise CourseError(f"{label} is refused: it unpacks to more than {max_bytes // 10**6:,} MB.")
    return sorted(files, key=lambda file: file.path)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:
        # Many programs write UTF-8 names without setting the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return _composed(name.replace("\\", "/"))


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, label: str) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except Exception as error:
        # Each kind of compression has errors of its own.
        raise CourseError(f"{label} is damaged: {member.filename!r} cannot be read.") from error


def _on_disk(root: Path) -> list[File]:
    if not root.is_dir():
        return [File((_composed(root.name),), root.stat().st_size, partial(_read_file, root))]
    files: list[File] = []
    for folder, folders, names in os.walk(root, onerror=_raise):
        folders[:] = [name for name in folders if not is_clutter(name)]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for path in (Path(folder, name) for name in names + links if not is_clutter(name)):
            parts = tuple(map(_composed, path.relative_to(root).parts))
            if path.is_symlink() or not path.is_file():
                # A link could lead to the solutions. It counts as an empty file, so it is noticed.
                files.append(File(parts, 0, bytes))
            else:
                files.append(File(parts, path.stat().st_size, partial(_read_file, path)))
        if len(files) > MAX_FILES:
            break
    return files


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None


def _raise(error: OSError) -> None:
    raise error


def is_clutter(name: str) -> bool:
    return name.casefold() in _CLUTTER or name.startswith("._")


def _composed(name: str) -> str:
    """macOS writes é as two characters, and a name on disk may not be text at all."""
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode("utf-8"))
