"""One student's newest attempt, as the files that belong in their folder under submitted/."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ...errors import CourseError
from ..course.safe_names import safe_path
from .downloads import in_zip
from .files import SECRET, TIMESTAMP, is_notebook, time_in
from .lms import as_sent
from .lms.uploads import File, Upload

MAX_BYTES = 100_000_000
MAX_FILES = 1_000


@dataclass
class HandIn:
    files: dict[str, bytes] = field(default_factory=dict)
    serial: int = 0
    late: bool = False
    repairs: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    reply_to: str = ""
    superseded: list[Upload] = field(default_factory=list)


def newest_attempt(uploads: Sequence[Upload], expected: Sequence[str]) -> HandIn:
    """`expected` names the assignment's notebooks. Attempts that cannot be ordered are all kept."""
    times = [upload.time for upload in uploads if upload.time]
    time = max(times) if len(times) == len(uploads) else None
    chosen = as_sent([upload for upload in uploads if time in (upload.time, None)], expected)
    attempt = HandIn(serial=max(x.serial for x in chosen), late=any(x.late for x in chosen))
    attempt.reply_to = max(chosen, key=lambda x: (bool(x.reply_to), x.serial)).reply_to
    used = {id(x.file) for x in chosen}
    attempt.superseded = [x for x in uploads if id(x.file) not in used]
    files = [upload.file._replace(path=upload.path) for upload in chosen]
    if uploads[0].kind == "folder":
        attempt.files = {x.path[0]: x.read() for x in files if _is_nbgraders(x)}
        files = [x for x in files if "/".join(x.path) not in attempt.files]
    files = _opened(_small_enough(files, attempt), attempt)
    notebooks = [file for file in files if _is_notebook(file)]
    if len(notebooks) < len(expected) and len(chosen) < len(uploads):
        lack = "too few notebooks" if notebooks else "no notebook"
        attempt.remarks.append(f"The newest attempt has {lack}. Look at the earlier ones.")
    # A student's own timestamp.txt must not pass for nbgrader's.
    taken = {TIMESTAMP, SECRET}
    main = _clear_candidate(notebooks, expected[0]) if len(expected) == 1 else None
    if main:
        wanted, sent = f"{expected[0]}.ipynb", main.path[-1]
        taken.add(wanted.casefold())
        attempt.files[wanted] = main.read()
        if sent != wanted:
            attempt.repairs.append(f"The notebook was handed in as {sent}.")
    folders = {x.casefold() for file in files for x in file.path[:-1]}
    for file in files:
        if file is not main:
            name = _place(file.path, taken, folders)
            attempt.files[name] = file.read()
    if time:
        attempt.files[TIMESTAMP] = f"{time:%Y-%m-%d %H:%M:%S %Z}".strip().encode()
    return attempt


def earlier_attempts(uploads: Sequence[Upload], expected: Sequence[str]) -> list[dict[str, bytes]]:
    """The files of each attempt that another in the same download supersedes, the oldest first."""
    found: list[dict[str, bytes]] = []
    later = newest_attempt(uploads, expected)
    while later.superseded:
        attempt = newest_attempt(later.superseded, expected)
        if TIMESTAMP not in attempt.files:
            attempt.files = later.files | attempt.files  # Canvas replaces one file at a time.
        found.insert(0, attempt.files)
        later = attempt
    return found


def _is_nbgraders(file: File) -> bool:
    if file.size > 200:
        return False
    return file.path == (SECRET,) or (file.path == (TIMESTAMP,) and bool(time_in(file.read())))


def _place(path: tuple[str, ...], taken: set[str], folders: set[str]) -> str:
    """A free name. No file may have a folder's name, or lie under another file's."""
    if path[-1].casefold() in folders:
        path = (*path[:-1], f"file-{path[-1]}")
    name = safe_path(path, taken)
    if any(str(x).casefold() in taken for x in PurePosixPath(name).parents):
        name = safe_path(("-".join(path),), taken)
    if any(other.startswith(f"{name.casefold()}/") for other in taken):
        name = safe_path((f"file-{name}",), taken)
    taken.add(name.casefold())
    return name


def _small_enough(files: Sequence[File], attempt: HandIn) -> list[File]:
    """As many files as the limits allow, notebooks first and then the smallest."""
    kept: list[File] = []
    left_out, room = [], MAX_BYTES
    for file in sorted(files, key=lambda file: (not _is_notebook(file), file.size)):
        if file.size <= room and len(kept) < MAX_FILES:
            kept.append(file)
            room -= file.size
        else:
            left_out.append(file.path[-1])
    if left_out:
        more = f" and {len(left_out) - 1} more" * (len(left_out) > 1)
        attempt.remarks.append(
            f"Left in the download, past the limit of {MAX_BYTES // 10**6} MB and "
            f"{MAX_FILES:,} files a student: {left_out[0]}{more}."
        )
    return sorted(kept, key=lambda file: file.path)


def _opened(files: list[File], attempt: HandIn) -> list[File]:
    """With the student's own zips unpacked, unless a notebook came beside them."""
    if any(map(_is_notebook, files)):
        return files
    opened: list[File] = []
    room = MAX_BYTES
    for file in files:
        name, inside = file.path[-1], []
        if name.lower().endswith(".zip"):
            data = file.read()
            try:
                with zipfile.ZipFile(io.BytesIO(data)) as archive:
                    members = in_zip(archive, name, room, MAX_FILES)
                    inside = [_in_memory(member) for member in members]
            except CourseError as error:
                attempt.remarks.append(str(error))
            except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
                attempt.remarks.append(f"{name} is not a zip that can be opened.")
        if inside:
            room -= sum(member.size for member in inside)
            attempt.repairs.append(f"The work was inside {name}.")
            while all(len(x.path) > 1 and x.path[0] == inside[0].path[0] for x in inside):
                inside = [x._replace(path=x.path[1:]) for x in inside]
        opened += inside or [file]
    return opened


def _in_memory(file: File) -> File:
    data = file.read()
    return file._replace(read=lambda: data)


def _clear_candidate(notebooks: Sequence[File], assignment: str) -> File | None:
    """The only notebook, or the only one with the assignment's name. The grader sees them all."""
    wanted = f"{assignment}.ipynb"
    named = [x for x in notebooks if x.path[-1] == wanted]
    exact = [x for x in notebooks if x.path == (wanted,)]
    return next((found[0] for found in (notebooks, exact, named) if len(found) == 1), None)


def _is_notebook(file: File) -> bool:
    return is_notebook(file.path[-1])
