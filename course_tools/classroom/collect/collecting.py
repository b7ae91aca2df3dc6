"""Taking in a download and a roster, and saying whose work is now in submitted/."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ...errors import CourseError
from ..course import Course, gradebook
from ..course.people import Identity, Person, folded
from ..flags import Code, Flag
from ..submission import Submission
from . import matching
from .downloads import is_clutter, open_download
from .enrolling import enrol
from .files import download_digest, files_in, work_digest
from .filing import file_download, tie_times
from .lms import destination, statuses, worksheet_id
from .lms.columns import heading_of
from .lms.roster import read_roster
from .lms.uploads import File
from .owners import doubt_about, filed_under, team_of
from .records import Records
from .staging import choose, move_into_place, replaced_attempts, unmatched_files
from .vetting import Answers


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
    column: str | None = None,
    answers: Answers = lambda folder: set(),
    force: bool = False,
) -> Collected:
    """Input that is refused changes nothing. The download may be a folder in replaced/."""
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
    if download and download.parts[:1] == ("replaced",):
        download = course.root / download
    earlier = download and _owner_of_replaced(course, name, download)
    with ExitStack() as stack:
        found = stack.enter_context(open_download(download)) if download else []
        files = [x for x in found if download and not _is_roster(x, download, roster_path)]
        if roster:
            warnings += enrol(records, name, roster, files)
        if column is not None:
            _choose_column(records, name, column)
        if download and earlier:
            choose(course, name, earlier, download, intake)
        elif download:
            warnings += file_download(course, name, files, download.name, records, answers, force)
    tie_times(records, name)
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
    _note_drafts(records, name, [submission])
    return Collected(records, [submission], [], [])


def _collected(course: Course, name: str, records: Records) -> Collected:
    found = (_submission(course, name, records, x) for _, x in sorted(records.people.by_id.items()))
    submissions = [x for x in found if x.folder_id or x.person.on_roster]
    _note_drafts(records, name, submissions)
    return Collected(records, submissions, unmatched_files(course, name), [])


def _note_drafts(records: Records, name: str, submissions: list[Submission]) -> None:
    drafts = {key for key, x in statuses(records.of(name).worksheet).items() if x.is_draft}
    for x in submissions:
        if x.folder_id and worksheet_id(x.person, name) in drafts:
            x.remarks.append("Moodle has this as a draft, which the student has not submitted.")


def _submission(
    course: Course, name: str, records: Records, person: Person, wanted: str = ""
) -> Submission:
    if not (filed := filed_under(course, name, person)):
        return Submission(person)
    intake, folder_id = records.of(name), wanted or filed[0]
    folder = course.folder("submitted", folder_id, name)
    found = Submission(person, folder_id, work_digest(folder))
    found.lms_says_late = worksheet_id(person, name) in intake.late
    if receipt := intake.receipts.get(folder_id):
        found.lms_says_late |= receipt.late and intake.chosen.get(folder_id) not in intake.on_time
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


def _choose_column(records: Records, name: str, column: str) -> None:
    """An empty one forgets the choice."""
    if column and records.export is None:
        raise CourseError(
            "--column names a column in your LMS. Give the export of its grades as --roster."
        )
    if column and records.export:
        column = heading_of(records.export, destination(records.export).columns, column)
    for other, intake in records.assignments.items():
        if column and column == intake.column and other != name:
            raise CourseError(
                f'"{column}" is the column of {other}, whose marks it may hold. If that was the '
                f'mistake, first grade {other} with its right column, or with --column "".'
            )
    records.of(name).column = column


def _owner_of_replaced(course: Course, name: str, download: Path) -> str:
    """Whose earlier attempt it is, if it is in replaced/."""
    path, top = download.resolve(), course.root / "replaced"
    if not path.is_relative_to(top):
        return ""
    student = "".join(path.relative_to(top).parts[:1])
    if path not in replaced_attempts(course, name, student):
        raise CourseError(f"Name one attempt's folder, such as replaced/ID/{name}/1.")
    return student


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
    top, found = _submitted(course, name), []
    if course.folder("submitted", "ID", name) != top / "ID" / name:
        return []
    others = set(map(folded, course.assignments())) - {folded(name)}
    for path in sorted([*top.glob("[!.]*"), *top.glob("[!.]*/[!.]*")]):
        if path.is_file():
            found += [path] * (folded(path.stem) not in others and not is_clutter(path.name))
        elif path.parent != top and path.name not in course.assignments():
            is_ours = folded(path.name) == folded(name) and not (path.parent / name).is_dir()
            found += [path] * is_ours
    return [
        f"{top.name}/{x.relative_to(top).as_posix()} is not graded. If it is work on {name}, put "
        f"it in {top.name}/{'ID' if x.parent in (top, top / name) else x.parent.name}/{name}."
        for x in found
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
