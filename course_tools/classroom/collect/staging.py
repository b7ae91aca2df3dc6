"""Putting attempts into submitted/, so that a kill leaves nothing half done.

An attempt is first written whole to a waiting folder. Saving its receipt makes it the one that
counts, and `move_into_place` then moves it into place, in this run or at the start of the next.
"""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...content.files import write_atomic
from ..course import Course, Coursework
from ..course.safe_names import safe_path
from ..flags import Code
from .attempts import HandIn
from .files import TIMESTAMP, download_digest, files_in, time_in
from .lms.uploads import File
from .records import Intake, Receipt, Sender


def stage(
    course: Course, name: str, student_id: str, attempt: HandIn, sender: Sender, intake: Intake
) -> bool:
    """Make an attempt ready for `move_into_place`. False if a newer one is there already."""
    folder = course.folder("submitted", student_id, name)
    old = intake.receipts.get(student_id) if folder.is_dir() else None
    new = Receipt(
        download_digest(attempt.files),
        attempt.serial,
        attempt.late,
        attempt.repairs,
        attempt.remarks,
        sender,
        attempt.reply_to,
    )
    # The same download again leaves alone whatever the instructor has put right by hand.
    if old is None or old.digest != new.digest:
        present = files_in(folder)
        before, now = (time_in(files.get(TIMESTAMP, b"")) for files in (present, attempt.files))
        is_older = (before and now and now < before) or (old and 0 < new.serial < old.serial)
        # Work that came under another id of the same kind was never this student's.
        is_anothers = (
            old and old.source and old.source[0] == sender[0] and old.source[1] != sender[1]
        )
        if is_older and not is_anothers and _could_be_graded(course, name, student_id):
            return False
        if not folder.is_dir() or download_digest(present) != new.digest:
            # What the instructor has put right is kept, for when its attempt comes back.
            corrected = course.record(name, "corrected", student_id)
            if old and (
                download_digest(present) != old.digest or (corrected / old.digest).exists()
            ):
                _write_folder(corrected / old.digest, present)
            earlier = files_in(corrected / new.digest) if folder.is_dir() else {}
            _write_folder(draft := _waiting(course, name) / ".draft", earlier or attempt.files)
            draft.rename(draft.with_name(f"{student_id}.{new.digest}"))
    elif new.serial < old.serial or replace(new, source=None) == old:
        return True
    intake.receipts[student_id] = new
    return True


def _write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def _could_be_graded(course: Course, name: str, student_id: str) -> bool:
    """What came in the wrong download must give way to the right one, though that is older."""
    result = Coursework(course, name).saved_result(student_id)
    return not (
        result and {x.code for x in result.flags} & {Code.UNREADABLE, Code.OTHER_ASSIGNMENT}
    )


def was_replaced(course: Course, name: str, student_id: str, attempt: HandIn) -> bool:
    """Whether this attempt gave way to another, and is now coming back."""
    earlier = [download_digest(files_in(x)) for x in _replaced(course, name, student_id).glob("*")]
    if download_digest(attempt.files) not in earlier:
        return False
    return download_digest(attempt.files) != download_digest(
        files_in(course.folder("submitted", student_id, name))
    )


def _replaced(course: Course, name: str, student_id: str) -> Path:
    return course.root / "replaced" / student_id / name


def move_into_place(course: Course, name: str, receipts: Mapping[str, Receipt]) -> None:
    """Move the waiting attempts that have receipts into place. What they replace is kept."""
    waiting = _waiting(course, name)
    if not waiting.exists():
        return
    for student_id, receipt in receipts.items():
        ready = waiting / f"{student_id}.{receipt.digest}"
        if ready.is_dir():
            folder = course.folder("submitted", student_id, name)
            if folder.exists():
                earlier = _replaced(course, name, student_id)
                earlier.mkdir(parents=True, exist_ok=True)
                numbers = [int(x.name) for x in earlier.iterdir() if x.name.isdecimal()]
                shutil.move(folder, earlier / str(max(numbers, default=0) + 1))
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(ready, folder)
    shutil.rmtree(waiting)


def keep_strays(course: Course, name: str, strays: Sequence[File], intake: Intake) -> None:
    """Copy each file that is nobody's to unmatched/, once: moving it away settles the matter."""
    folder, seen = _unmatched_folder(course, name), set(intake.strays)
    taken = {path.name.casefold() for path in folder.glob("*")}
    for file in strays:
        if (mark := _mark(file)) not in seen:
            target = _stray_path(folder, file)
            if not is_waiting(course, name, file):
                target = folder / safe_path((target.name,), taken)
                write_atomic(target, file.read())
            taken.add(target.name.casefold())
            intake.strays.append(mark)


def forget_strays(course: Course, name: str, filed: Sequence[File], intake: Intake) -> None:
    """Remove from unmatched/ the copies of files whose owners are now known."""
    for file in filed:
        if intake.strays and is_waiting(course, name, file):
            _stray_path(_unmatched_folder(course, name), file).unlink()
            mark = _mark(file)
            intake.strays = [x for x in intake.strays if x != mark]


def is_waiting(course: Course, name: str, file: File) -> bool:
    copy = _stray_path(_unmatched_folder(course, name), file)
    return copy.is_file() and copy.read_bytes() == file.read()


def _stray_path(folder: Path, file: File) -> Path:
    return folder / safe_path((" - ".join(file.path).lstrip(".") or "file",), ())


def _mark(file: File) -> str:
    return download_digest({" - ".join(file.path): file.read()})


def unmatched_files(course: Course, name: str) -> list[str]:
    return sorted(x.name for x in _unmatched_folder(course, name).glob("[!.]*"))


def _unmatched_folder(course: Course, name: str) -> Path:
    return course.root / "unmatched" / name


def _waiting(course: Course, name: str) -> Path:
    return course.root / ".course-tools" / "unpacking" / name
