"""Taking in a download and a roster, and saying whose work is now in submitted/."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ...errors import CourseError
from ..course import Course
from ..lms import destination, moodle
from ..lms.columns import heading_of
from ..lms.uploads import File, Upload
from ..people import Clue, Person, folded
from ..submission import download_digest
from . import identity
from .attempts import HandIn, newest_attempt
from .downloads import open_download
from .enrolling import enrol
from .entries import Entry, entries, entry_of, filed_under
from .filing import (
    forget_strays,
    is_waiting,
    keep_strays,
    settle,
    stage,
    unmatched_folder,
    was_replaced,
)
from .owners import with_owners
from .records import Intake, Records, Source
from .roster import Roster, read_roster
from .sorting import Context, sort_out

__all__ = ["Collected", "Entry", "collect", "entry_of"]


@dataclass
class Collected:
    records: Records
    entries: list[Entry]
    unmatched: list[str]
    warnings: list[str]


def collect(
    course: Course,
    name: str,
    download: Path | None = None,
    roster_path: Path | None = None,
    enrolled: Sequence[Clue] = (),
    column: str = "",
) -> Collected:
    """`enrolled` are the gradebook's students. Input that is refused changes nothing."""
    records = Records.load(course.root)
    intake = records.of(name)
    settle(course, name, intake.receipts)
    roster = read_roster(roster_path) if roster_path else None
    warnings = list(roster.warnings) if roster else []
    folder_ids = _folder_ids(course, name)
    _adopt(records, enrolled, folder_ids)
    for gone in intake.receipts.keys() - set(folder_ids):
        # What is put there next comes from elsewhere.
        intake.receipts[gone].source, intake.receipts[gone].reply_to = None, ""
    if download and _is_own_folder(course, name, download):
        download = None
    with ExitStack() as stack:
        found = stack.enter_context(open_download(download)) if download else []
        files = [x for x in found if download and not _is_roster(x, download, roster_path)]
        if roster:
            warnings += enrol(records, name, roster, _participants(files, roster))
        if column:
            warnings += _choose_column(records, name, column)
        if download:
            warnings += _take_in(course, name, files, download.name, records)
    records.save(course.root)
    settle(course, name, intake.receipts)
    warnings += _misplaced(course, name)
    unmatched = sorted(x.name for x in unmatched_folder(course, name).glob("[!.]*"))
    return Collected(records, entries(course, name, records), unmatched, warnings)


def _participants(files: Sequence[File], roster: Roster) -> dict[str, str]:
    """Where work is handed in by groups, any name that is not a student's may be a group's."""
    groups = set(map(folded, roster.groups.values()))
    names = {folded(x.name) for x in roster.students} - groups
    return {
        x.key: x.name for x in moodle.uploads(files, bool) if not groups or folded(x.name) in names
    }


def _choose_column(records: Records, name: str, column: str) -> list[str]:
    if records.export is None:
        raise CourseError(
            "--column names a column in Canvas, Blackboard or Brightspace. Give the export of its "
            "grades as --roster."
        )
    heading = heading_of(records.export, destination(records.export).columns, column)
    before = [
        x for x, other in records.assignments.items() if other.column == heading and x != name
    ]
    for other in before:
        records.of(other).column = ""
    records.of(name).column = heading
    return [f'"{heading}" was the column of {x}, whose marks it may hold.' for x in before]


def _take_in(
    course: Course, name: str, files: list[File], label: str, records: Records
) -> list[str]:
    if not files:
        raise CourseError(f"{label} holds no files.")
    intake, notebooks = records.of(name), course.notebooks(name)
    others = set(course.assignments()) - {name, *notebooks}
    context = Context(name, notebooks, others, records.people, records.has_roster)
    uploads, strays = sort_out(files, context)
    _check_assignment(uploads, others, label)
    works = with_owners(uploads, records, name)
    warnings = []
    for work in works:
        attempt = newest_attempt(work.uploads, notebooks)
        for person in work.owners:
            warnings += _file(course, name, person, attempt, work.source, label, intake)
    unsure = [work for work in works if work.doubts]
    keep_strays(course, name, strays + [x for work in unsure for x in work.files], intake)
    forget_strays(
        course, name, [x for work in works if not work.doubts for x in work.files], intake
    )
    for work in unsure:
        if any(is_waiting(course, name, file) for file in work.files):
            warnings += work.doubts
    return warnings


def _file(
    course: Course,
    name: str,
    person: Person,
    attempt: HandIn,
    source: Source,
    label: str,
    intake: Intake,
) -> list[str]:
    filed = filed_under(course, name, person)
    digest = download_digest(attempt.files)
    ids = [person.id, *person.former_ids]
    earlier = [x for x in ids if x in intake.receipts and intake.receipts[x].digest == digest]
    if filed and earlier and filed[0] not in earlier:
        return []  # It was filed under another id of theirs, for the instructor to keep or delete.
    folder_id = filed[0] if filed else person.id
    if not stage(course, name, folder_id, attempt, source, intake):
        return [
            f"{person.id} keeps an attempt that is newer than the one in {label}. To go back "
            f"to that one, first delete submitted/{folder_id}/{name}."
        ]
    if was_replaced(course, name, folder_id, attempt):
        return [
            f"{person.id} has gone back to an earlier attempt. If {label} is an old download, "
            "grade the newest one again."
        ]
    return []


def _check_assignment(uploads: Sequence[Upload], others: set[str], label: str) -> None:
    """The wrong zip would replace the whole class's work, and pass for its newest attempt."""
    names = [x.path[-1] for x in uploads if x.path[-1].endswith(".ipynb")]
    for stem, count in Counter(re.sub(r"(-\d+)?\.ipynb$", "", x) for x in names).most_common(1):
        if stem in others and (count >= max(5, 0.75 * len(names)) or count == len(names) > 1):
            raise CourseError(
                f"{label} seems to be the download for {stem}: {count} of its {len(names)} "
                f"notebooks have that name. Grade it as {stem}, or give the right download."
            )


def adopt_known(course: Course, name: str, records: Records, enrolled: Sequence[Clue]) -> None:
    """Add to the records, without saving them, the students whom `collect` would find."""
    _adopt(records, enrolled, _folder_ids(course, name))


def _adopt(records: Records, enrolled: Sequence[Clue], folder_ids: Sequence[str]) -> None:
    """Take on the students that nbgrader's own commands, or the instructor, have added."""
    known = {x for person in records.people.by_id.values() for x in (person.id, *person.former_ids)}
    in_gradebook = {clue.ids["folder"]: clue for clue in enrolled}
    clues = {x: Clue({"folder": x}) for x in folder_ids} | in_gradebook
    new = sorted(clues.keys() - known)
    adopted = identity.adopt(records.people, [clues[x] for x in new])
    for student_id, person in zip(new, adopted, strict=True):
        person.on_roster |= student_id in in_gradebook and not records.has_roster


def _folder_ids(course: Course, name: str) -> list[str]:
    top = _submitted(course, name)
    found = [path.name for path in top.iterdir()] if top.is_dir() else []
    return [
        x for x in found if not x.startswith(".") and course.folder("submitted", x, name).is_dir()
    ]


def _misplaced(course: Course, name: str) -> list[str]:
    """Work that was put in a student's folder by hand, but not where nbgrader looks for it."""
    top = _submitted(course, name)
    return [
        f"{top.name}/{x.relative_to(top).as_posix()} is not graded. Put the notebook in "
        f"{top.name}/{x.parent.name}/{name}."
        for x in sorted(top.glob("[!.]*/*"))
        if folded(x.stem) == folded(name) and x.name not in course.assignments()
        if not (x.parent / name).is_dir()
    ]


def _submitted(course: Course, name: str) -> Path:
    """The folder that holds one folder for each student."""
    path = course.folder("submitted", "\N{BULLET}", name)
    return next(x for x in (path, *path.parents) if x.name == "\N{BULLET}").parent


def _is_own_folder(course: Course, name: str, download: Path) -> bool:
    if download.resolve() in (course.root.resolve(), *course.root.resolve().parents):
        raise CourseError(f"{download} holds the course itself. Name the LMS's zip or its folder.")
    return download.resolve() == _submitted(course, name).resolve()


def _is_roster(file: File, download: Path, roster: Path | None) -> bool:
    if roster is None or file.path[-1] != roster.name:
        return False
    return download.joinpath(*file.path).resolve() == roster.resolve()
