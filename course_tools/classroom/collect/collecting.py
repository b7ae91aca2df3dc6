"""Taking in a download and a roster, and saying whose work is now in submitted/."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ...errors import CourseError
from ..course import Course, gradebook
from ..course.people import Identity, Person, folded
from ..flags import Code, Flag
from ..submission import Submission
from . import matching
from .attempts import HandIn, newest_attempt
from .downloads import open_download
from .enrolling import enrol
from .files import download_digest, files_in, work_digest
from .folders import Context, read_names
from .lms import destination, worksheet_id
from .lms.columns import heading_of
from .lms.roster import read_roster
from .lms.uploads import GROUP, File, Upload
from .owners import doubt_about, team_of, with_owners
from .records import Intake, Records, Sender
from .staging import (
    forget_strays,
    is_waiting,
    keep_strays,
    move_into_place,
    stage,
    unmatched_files,
    was_replaced,
)


@dataclass
class Collected:
    records: Records
    submissions: list[Submission]
    unmatched: list[str]
    warnings: list[str]


def collect(
    course: Course,
    name: str,
    download: Path | None = None,
    roster_path: Path | None = None,
    column: str = "",
) -> Collected:
    """Input that is refused changes nothing."""
    records = Records.load(course.root)
    intake = records.of(name)
    move_into_place(course, name, intake.receipts)
    roster = read_roster(roster_path) if roster_path else None
    warnings = []
    _adopt(course, name, records)
    for gone in intake.receipts.keys() - set(_folder_ids(course, name)):
        # What is put there next comes from elsewhere.
        intake.receipts[gone].source, intake.receipts[gone].reply_to = None, ""
    if download and _is_own_folder(course, name, download):
        download = None
    with ExitStack() as stack:
        found = stack.enter_context(open_download(download)) if download else []
        files = [x for x in found if download and not _is_roster(x, download, roster_path)]
        if roster:
            warnings += enrol(records, name, roster, files)
        if column:
            warnings += _choose_column(records, name, column)
        if download:
            warnings += _take_in(course, name, files, download.name, records)
    records.save(course.root)
    move_into_place(course, name, intake.receipts)
    collected = _collected(course, name, records)
    collected.warnings += warnings + _misplaced(course, name)
    return collected


def on_file(course: Course, name: str, records: Records, only: str = "") -> Collected:
    """What is in submitted/ already: everyone's, or what is in this one student's folder."""
    if not only:
        _adopt(course, name, records)
        return _collected(course, name, records)
    submission = _submission(
        course, name, records, records.people.filed_as(only) or Person(only), only
    )
    return Collected(records, [submission], [], [])


def _collected(course: Course, name: str, records: Records) -> Collected:
    found = (_submission(course, name, records, x) for _, x in sorted(records.people.by_id.items()))
    submissions = [x for x in found if x.folder_id or x.person.on_roster]
    return Collected(records, submissions, unmatched_files(course, name), [])


def _submission(
    course: Course, name: str, records: Records, person: Person, wanted: str = ""
) -> Submission:
    if not (filed := _filed_under(course, name, person)):
        return Submission(person)
    intake, folder_id = records.of(name), wanted or filed[0]
    folder = course.folder("submitted", folder_id, name)
    found = Submission(person, folder_id, work_digest(folder))
    found.lms_says_late = worksheet_id(person, name) in intake.late
    if receipt := intake.receipts.get(folder_id):
        found.lms_says_late |= receipt.late
        found.team = team_of(records.people, intake, receipt.source) if receipt.source else []
        # What was said of the download no longer holds once the instructor has put it right.
        if (receipt.repairs or receipt.remarks) and download_digest(
            files_in(folder)
        ) == receipt.digest:
            found.repairs, found.remarks = list(receipt.repairs), list(receipt.remarks)
    if doubt := doubt_about(records, name, person, filed):
        found.owner_flag = Flag(Code.OWNER, folder_id, doubt)
    if records.has_roster and not person.on_roster:
        found.remarks.append("Not on the roster.")
    return found


def _filed_under(course: Course, name: str, person: Person) -> list[str]:
    """The person's ids that have a folder for this assignment."""
    ids = [person.id, *person.former_ids]
    return [x for x in ids if course.folder("submitted", x, name).is_dir()]


def _choose_column(records: Records, name: str, column: str) -> list[str]:
    if records.export is None:
        raise CourseError(
            "--column names a column in your LMS. Give the export of its grades as --roster."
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
    context = Context(
        name, notebooks, others, records.people, records.has_roster, intake.teams.get(GROUP, {})
    )
    uploads, strays = read_names(files, context)
    _check_assignment(uploads, others, label)
    bundles = with_owners(uploads, records, name)
    warnings = []
    for bundle in bundles:
        attempt = newest_attempt(bundle.uploads, notebooks)
        for person in bundle.owners:
            warnings += _file(course, name, person, attempt, bundle.sender, label, intake)
    unsure = [bundle for bundle in bundles if bundle.doubts]
    keep_strays(course, name, strays + [x for bundle in unsure for x in bundle.files], intake)
    forget_strays(
        course, name, [x for bundle in bundles if not bundle.doubts for x in bundle.files], intake
    )
    for bundle in unsure:
        if any(is_waiting(course, name, file) for file in bundle.files):
            warnings += bundle.doubts
    return warnings


def _file(
    course: Course,
    name: str,
    person: Person,
    attempt: HandIn,
    sender: Sender,
    label: str,
    intake: Intake,
) -> list[str]:
    filed = _filed_under(course, name, person)
    digest = download_digest(attempt.files)
    ids = [person.id, *person.former_ids]
    earlier = [x for x in ids if x in intake.receipts and intake.receipts[x].digest == digest]
    if filed and earlier and filed[0] not in earlier:
        return []  # It was filed under another id of theirs, for the instructor to keep or delete.
    folder_id = filed[0] if filed else person.id
    if not stage(course, name, folder_id, attempt, sender, intake):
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


def _adopt(course: Course, name: str, records: Records) -> None:
    """Take on the students that nbgrader's own commands, or the instructor, have added."""
    with course.gradebook() as book:
        enrolled = gradebook.enrolled(book)
    known = {x for person in records.people.by_id.values() for x in (person.id, *person.former_ids)}
    in_gradebook = {identity.ids["folder"]: identity for identity in enrolled}
    identities = {x: Identity({"folder": x}) for x in _folder_ids(course, name)} | in_gradebook
    new = sorted(identities.keys() - known)
    adopted = matching.adopt(records.people, [identities[x] for x in new])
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
