"""Filing a download: each attempt under its owner, and what is nobody's in unmatched/."""

from collections.abc import Collection, Sequence
from functools import cache

from ...errors import CourseError
from ...wording import listed
from ..course import Course
from ..course.people import names_differ
from .attempts import earlier_attempts, newest_attempt
from .files import download_digest, files_in
from .folders import Context, read_names
from .lms import statuses, worksheet_id
from .lms.uploads import GROUP, File
from .owners import Bundle, filed_under, with_owners
from .records import Intake, Records
from .staging import (
    Arrival,
    discard_drafts,
    forget_strays,
    is_waiting,
    keep_earlier,
    keep_strays,
    replaced_attempts,
    set_aside,
    stage,
    unpack,
)
from .vetting import Answers, check_names, check_work, kept_out, rights_a_wrong


def file_download(
    course: Course,
    name: str,
    files: Sequence[File],
    label: str,
    records: Records,
    answers: Answers,
    force: bool,
) -> list[str]:
    """Returns warnings. With `force`, whatever it holds is taken to be the newest work."""
    if not files:
        raise CourseError(f"{label} holds no files.")
    intake, notebooks, answers = records.of(name), course.notebooks(name), cache(answers)
    others = set(course.assignments()) - {name, *notebooks}
    context = Context(
        name, notebooks, others, records.people, records.has_roster, intake.teams.get(GROUP, {})
    )
    uploads, strays = read_names(files, context)
    bundles = with_owners(uploads, records, name)
    try:
        if not force:
            check_names(uploads, strays, context, label)
        arrivals = {x: bundle for bundle in bundles for x in _unpack(course, name, bundle, intake)}
        if not force:
            check_work(list(arrivals), answers, name, label)
    except CourseError:
        discard_drafts(course, name)
        raise
    older = [] if force else kept_out(list(arrivals), answers)
    warnings = _order_warnings(list(arrivals), older, label)
    warnings += _undo_wrong_download(course, name, list(arrivals), intake, answers)
    batch = 1 + max((x.batch for x in intake.receipts.values()), default=0)
    for arrival, bundle in arrivals.items():
        for earlier in earlier_attempts(bundle.uploads, notebooks) if arrival.draft else ():
            keep_earlier(course, name, arrival.student, earlier)
        if arrival not in older:
            stage(course, name, arrival, intake, batch)
        elif arrival.draft:
            keep_earlier(course, name, arrival.student, files_in(arrival.draft))
    tie_times(records, name, {x.student for x in arrivals})
    return warnings + _seem_groups(bundles) + _file_strays(course, name, strays, bundles, intake)


def tie_times(records: Records, name: str, downloaded: Collection[str] = ()) -> None:
    """Note which attempt each time in the worksheet is for: the first that is seen with it.

    An attempt that has a time gets a new one only if it has just been `downloaded` again.
    """
    intake = records.of(name)
    found = statuses(intake.worksheet)
    for student, receipt in intake.receipts.items():
        person, timed = records.people.filed_as(student), intake.timed.get(student, {})
        status = person and found.get(worksheet_id(person, name))
        if (
            status
            and status.time
            and (student in downloaded or receipt.digest not in timed.values())
        ):
            intake.timed[student] = {status.time: receipt.digest} | timed


def _seem_groups(bundles: Sequence[Bundle]) -> list[str]:
    """Canvas gives a group's file the group's name, and one member's id."""
    named = [(x.sender[2], x.owners[0]) for x in bundles if x.sender[0] == "canvas" and x.owners]
    others = sum(person.on_roster and names_differ(name, person.name) for name, person in named)
    words = (
        "The files' names are not the students'. If this is group work, give Canvas's export of "
        "the groups as --roster with the download, so that every member gets the mark."
    )
    return [words] * (2 * others > len(named))


def _unpack(course: Course, name: str, bundle: Bundle, intake: Intake) -> list[Arrival]:
    attempt, arrivals = newest_attempt(bundle.uploads, course.notebooks(name)), []
    digest = download_digest(attempt.files)
    for person in bundle.owners:
        filed, ids = filed_under(course, name, person), [person.id, *person.former_ids]
        earlier = [x for x in ids if x in intake.receipts and intake.receipts[x].digest == digest]
        # If it was filed under another id of theirs, the instructor keeps it there or deletes it.
        if not (filed and earlier and filed[0] not in earlier):
            student = filed[0] if filed else person.id
            arrivals.append(unpack(course, name, student, attempt, bundle.sender, intake))
    return arrivals


def _order_warnings(arrivals: Sequence[Arrival], older: Sequence[Arrival], label: str) -> list[str]:
    kept = [
        f"{x.student} keeps an attempt that is newer than the one in {label}. To go back to that "
        "one, add --force."
        for x in older
    ]
    return kept + [
        f"{x.student} has gone back to an earlier attempt. If {label} is an old download, grade "
        "the newest one again."
        for x in arrivals
        if x not in older and (x.is_older or x.is_returning)
    ]


def _undo_wrong_download(
    course: Course, name: str, arrivals: Sequence[Arrival], intake: Intake, answers: Answers
) -> list[str]:
    """A download with no answers in it was wrong, if this one puts answers in its place.

    Whoever was only in that one has then handed in nothing.
    """
    if len({x.receipt.source for x in arrivals}) < 2:
        return []
    folders = {x: course.folder("submitted", x, name) for x in intake.receipts}
    batches = {x: receipt.batch for x, receipt in intake.receipts.items() if folders[x].is_dir()}
    righted = {batches.get(x.student) for x in arrivals if rights_a_wrong(x, answers)} - {0, None}
    wrong = {k for k in righted if not any(answers(folders[x]) for x in batches if batches[x] == k)}
    left = sorted(batches.keys() - {x.student for x in arrivals})
    left = [x for x in left if batches[x] in wrong and not replaced_attempts(course, name, x)]
    for student in left:
        set_aside(course, name, student, folders[student])
    words = (
        f"What came from {listed(left)} in a wrong download has been moved to replaced/. If it is "
        f"work on {name} after all, grade its folder there."
    )
    return [words] if left else []


def _file_strays(
    course: Course, name: str, strays: list[File], bundles: Sequence[Bundle], intake: Intake
) -> list[str]:
    unsure = [bundle for bundle in bundles if bundle.doubts]
    keep_strays(course, name, strays + [x for bundle in unsure for x in bundle.files], intake)
    forget_strays(
        course, name, [x for bundle in bundles if not bundle.doubts for x in bundle.files], intake
    )
    waiting = [x for x in unsure if any(is_waiting(course, name, file) for file in x.files)]
    return [doubt for bundle in waiting for doubt in bundle.doubts]
