"""Putting attempts into submitted/, so that a kill leaves nothing half done.

An attempt is first written whole to a waiting folder. Saving its receipt makes it the one that
counts, and `move_into_place` then moves it into place, in this run or at the start of the next.
"""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...content.files import write_atomic
from ..course import Course
from ..course.safe_names import safe_path
from .attempts import HandIn
from .files import SECRET, TIMESTAMP, download_digest, files_in, stamp_in, time_in, untimed_digest
from .lms.uploads import File
from .records import Intake, Receipt, Sender


@dataclass(eq=False)
class Arrival:
    """A student's attempt in a download. If it is not the one on file, it is in `draft`.

    The LMS may show that it `is_older` than that one. Where nothing shows their order, it
    `is_returning` if it has been replaced before.
    """

    student: str
    receipt: Receipt
    folder: Path
    draft: Path | None = None
    stamp: bytes = b""
    is_older: bool = False
    is_returning: bool = False


def unpack(
    course: Course, name: str, student_id: str, attempt: HandIn, sender: Sender, intake: Intake
) -> Arrival:
    """Write an attempt where it can be looked at. Nothing counts until it is staged."""
    folder, files = course.folder("submitted", student_id, name), attempt.files
    old = intake.receipts.get(student_id) if folder.is_dir() else None
    said = attempt.serial, attempt.late, attempt.repairs, attempt.remarks, sender, attempt.reply_to
    new = Receipt(download_digest(files), *said)
    arrival = Arrival(student_id, new, folder, stamp=files.get(TIMESTAMP, b""))
    # The same download again leaves alone whatever the instructor has put right by hand.
    if old and old.digest in (new.digest, untimed_digest(files)):
        return arrival
    if folder.is_dir() and download_digest(files_in(folder)) == new.digest:
        return arrival
    arrival.draft = _waiting(course, name) / ".drafts" / student_id
    _write_folder(arrival.draft, files)
    # Work that came under another id of the same kind was never this student's.
    is_anothers = old and old.source and old.source[0] == sender[0] and old.source[1] != sender[1]
    if not folder.is_dir() or is_anothers:
        return arrival
    before, now = time_in(stamp_in(folder)), time_in(arrival.stamp)
    if before and now and before != now:
        arrival.is_older = now < before
    elif old and old.serial and new.serial:
        arrival.is_older = new.serial < old.serial
    elif untimed_digest(files) != untimed_digest(files_in(folder)):
        earlier = {untimed_digest(files_in(x)) for x in replaced_attempts(course, name, student_id)}
        was_corrected = course.record(name, "corrected", student_id, new.digest).exists()
        arrival.is_returning = was_corrected or untimed_digest(files) in earlier
    return arrival


def stage(course: Course, name: str, arrival: Arrival, intake: Intake, batch: int) -> None:
    """Make it the attempt that counts, once the receipts are saved."""
    student, folder, new = arrival.student, arrival.folder, arrival.receipt
    old = intake.receipts.get(student) if folder.is_dir() else None
    if not arrival.draft:
        new.batch = old.batch if old else batch
        if old and old.digest != new.digest and intake.chosen.get(student) == new.digest:
            return
        if old and old.digest != new.digest and arrival.stamp and not stamp_in(folder):
            write_atomic(folder / TIMESTAMP, arrival.stamp)
        if not (old and (new.serial < old.serial or replace(new, source=None) == old)):
            intake.receipts[student] = new
        return
    # What the instructor has put right is kept, for when its attempt comes back.
    corrected, present = course.record(name, "corrected", student), files_in(folder)
    if old and (download_digest(present) != old.digest or (corrected / old.digest).exists()):
        _write_folder(corrected / old.digest, present)
    if folder.is_dir() and (earlier := files_in(corrected / new.digest)):
        _write_folder(arrival.draft, earlier)
    arrival.draft.rename(_waiting(course, name) / f"{student}.{new.digest}")
    if old and not old.late and old.digest not in intake.on_time:
        intake.on_time.append(old.digest)
    intake.receipts[student] = replace(new, batch=batch)
    intake.chosen.pop(student, None)


def choose(course: Course, name: str, student_id: str, earlier: Path, intake: Intake) -> None:
    """Put back a replaced attempt. It stays until a download brings one that is new."""
    folder, files = course.folder("submitted", student_id, name), files_in(earlier)
    receipt = intake.receipts.setdefault(student_id, Receipt(download_digest(files_in(folder))))
    has_own_time = TIMESTAMP in files and untimed_digest(files) not in intake.on_time
    intake.chosen[student_id] = (download_digest if has_own_time else untimed_digest)(files)
    if files != files_in(folder):
        _write_folder(draft := _waiting(course, name) / ".drafts" / student_id, files)
        draft.rename(_waiting(course, name) / f"{student_id}.{receipt.digest}")


def is_chosen(course: Course, name: str, student_id: str, intake: Intake) -> bool:
    """Whether what is in submitted/ is an attempt to which the instructor went back."""
    if student_id not in intake.chosen:
        return False
    files = files_in(course.folder("submitted", student_id, name))
    return intake.chosen[student_id] in (download_digest(files), untimed_digest(files))


def keep_exchanged(course: Course, name: str, student_id: str) -> None:
    """`nbgrader collect` deletes the attempt that it replaces, so a copy is kept from each run."""
    folder = course.folder("submitted", student_id, name)
    if not (folder / SECRET).is_file():
        return
    copy = course.record(name, "exchanged", student_id)
    files, last = files_in(folder), files_in(copy)
    # The exchange gives each attempt a secret of its own.
    if SECRET in last and last[SECRET] != files.get(SECRET):
        keep_earlier(course, name, student_id, last)
    if last != files:
        _write_folder(copy, files)


def _write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def replaced_attempts(course: Course, name: str, student_id: str) -> list[Path]:
    """The student's folders in replaced/, in the order in which they were put there."""
    found = (x for x in _replaced(course, name, student_id).glob("*") if x.name.isdecimal())
    return sorted(found, key=lambda x: int(x.name))


def keep_earlier(course: Course, name: str, student_id: str, files: Mapping[str, bytes]) -> None:
    """Put in replaced/ an attempt that came with a later one, or after it."""
    kept = replaced_attempts(course, name, student_id)
    kept.append(course.folder("submitted", student_id, name))
    if all(untimed_digest(files_in(x)) != untimed_digest(files) for x in kept):
        _write_folder(draft := _waiting(course, name) / ".earlier", files)
        set_aside(course, name, student_id, draft)


def set_aside(course: Course, name: str, student_id: str, folder: Path) -> None:
    numbers = [int(x.name) for x in replaced_attempts(course, name, student_id)]
    _replaced(course, name, student_id).mkdir(parents=True, exist_ok=True)
    shutil.move(folder, _replaced(course, name, student_id) / str(max(numbers, default=0) + 1))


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
                set_aside(course, name, student_id, folder)
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(ready, folder)
    shutil.rmtree(waiting)


def discard_drafts(course: Course, name: str) -> None:
    shutil.rmtree(_waiting(course, name), ignore_errors=True)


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
