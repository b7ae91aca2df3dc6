"""When work was due and when it came, by course.yml and the files, written in nbgrader's gradebook.

The gradebook's times have no zone. They are in UTC, as nbgrader expects, if course.yml names its
time zone, and otherwise by the course's own clock.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook

from ...content.files import write_if_changed
from ...wording import counted, listed
from ..course import Course, gradebook
from ..course.people import People, Person
from ..submission import Submission
from .files import TIMESTAMP, stamp_in, time_in
from .records import Records


class Deadlines(NamedTuple):
    """`extended` is by student, and `faults` say which extensions could not be followed."""

    now: datetime
    due: datetime | None
    extended: dict[str, datetime]
    faults: list[str]

    def is_open(self, student_id: str = "") -> bool:
        """Whether this student, or one with no extension, still has time."""
        until = self.extended.get(student_id, self.due)
        return until is not None and self.now <= until


def loses_due_date(course: Course, name: str) -> bool:
    """Whether the gradebook has a date that came from course.yml, and is no longer there."""
    return course.record(name, "due").exists() and not _due(course, name)


def record_dates(course: Course, book: Gradebook, name: str, only: str = "") -> None:
    """The due date, and everyone's time and extension or only this student's.

    What was set in the formgrader is left alone. What came from course.yml has a note, so that it
    can be taken back when course.yml drops it.
    """
    due, note = _due(course, name), course.record(name, "due")
    if due:
        write_if_changed(note, str(due))
        gradebook.set_due_date(book, name, due)
    elif note.exists() and note.read_text(encoding="utf-8") == str(gradebook.due_date(book, name)):
        gradebook.set_due_date(book, name, None)
    is_dropped = not due and note.exists()
    _record_times(course, book, name, "" if is_dropped else only)
    if is_dropped:
        note.unlink()


def deadlines(course: Course, book: Gradebook, name: str) -> Deadlines:
    """The dates as `record_dates` left them, and the time now by the same clock."""
    is_local = _due(course, name) and not course.plan.timezone
    now = datetime.now(None if is_local else UTC).replace(tzinfo=None)
    return Deadlines(now, gradebook.due_date(book, name), *_extensions(course, book, name))


def lateness_warnings(
    course: Course, book: Gradebook, name: str, submissions: Sequence[Submission], only: str = ""
) -> list[str]:
    """Where course.yml could not be followed."""
    warnings = _extensions(course, book, name)[1]
    config, per_day = course.config, course.plan.late_per_day
    has_plugin = "plugin_class" in config.AssignLatePenalties or (
        config.LateSubmissionPlugin.get("penalty_method", "none") != "none"
    )
    if per_day and has_plugin:
        warnings.append("course.yml's `late` is used, not the penalty in nbgrader_config.py.")
    if not (per_day or (has_plugin and _due(course, name))) or not gradebook.due_date(book, name):
        return warnings
    untimed = [x for x, row in gradebook.timings(book, name, only).items() if not row.timestamp]
    if zoned := [x for x in untimed if _handed_in(course, name, x)]:
        warnings.append(
            f"No late penalty was worked out for {counted(len(zoned), 'submission')} timed in UTC, "
            "since course.yml does not say where its clock is. Add a line such as "
            "`timezone: Europe/London`, and grade again."
        )
    if untimed := [x for x in untimed if x not in zoned]:
        late = [x.person.id for x in submissions if x.lms_says_late and x.folder_id in untimed]
        warnings.append(
            f"No late penalty was worked out for {counted(len(untimed), 'submission')} with no "
            "time of handing in. "
            + (f"The LMS says that work is late from {listed(late)}. " if late else "")
            + "Take any penalty off in the LMS, or write the time, such as 2027-10-06 09:30, in "
            f"submitted/ID/{name}/{TIMESTAMP} and grade again."
        )
    return warnings


def _due(course: Course, name: str) -> datetime | None:
    planned = course.plan.assignments.get(name)
    return _for_gradebook(course, planned.due) if planned else None


def _record_times(course: Course, book: Gradebook, name: str, only: str = "") -> None:
    """When each submission came, and its extension. One from elsewhere is left alone."""
    due, (extended, _) = _due(course, name), _extensions(course, book, name)
    withdrawn = []
    for student, row in gradebook.timings(book, name, only).items():
        if due:
            row.timestamp = _for_gradebook(course, _handed_in(course, name, student))
        elif course.folder("submitted", student, name).is_dir():
            row.timestamp = time_in(stamp_in(course.folder("submitted", student, name)))
        note = course.record(name, "extended", student)
        if due and student in extended:
            write_if_changed(note, "")
            row.extension = extended[student] - due
        elif note.exists():
            row.extension = None
            withdrawn.append(note)
    book.db.commit()
    for note in withdrawn:
        note.unlink()


def _extensions(
    course: Course, book: Gradebook, name: str
) -> tuple[dict[str, datetime], list[str]]:
    """The extended dates by the students' ids in the gradebook, and what is wrong with any."""
    planned = course.plan.assignments.get(name)
    if not (planned and planned.extensions):
        return {}, []
    people, faults = _everyone(course, book, name), []
    dates: dict[str, datetime] = {}
    # In order of date, so that a student who is named twice ends with the later.
    for key, date in sorted(planned.extensions.items(), key=lambda extension: extension[1]):
        found, until = people.find(key), _for_gradebook(course, date)
        if len(found) != 1 or not until:
            whom = listed(sorted(x.id for x in found), "or") if found else "nobody who is known"
            faults.append(
                f"{planned.place}: the extension for {key} in {name} is not applied, since that id "
                f"means {whom}. Use the student_id in grades.csv."
            )
            continue
        person = found[0]
        if dates.get(person.id, until) != until:
            faults.append(
                f"{planned.place}: {person.id} has two extensions for {name}. The later is used."
            )
        dates |= dict.fromkeys([person.id, *person.former_ids], until)
    return dates, faults


def _everyone(course: Course, book: Gradebook, name: str) -> People:
    """Those whom `grade` has met, and those whom only nbgrader's own commands have."""
    met = Records.load(course.root).people
    others: dict[str, dict[str, str]] = {
        x.parent.name: {} for x in course.folder("submitted", ".", ".").glob(f"*/{name}")
    }
    others |= {identity.ids["folder"]: identity.ids for identity in gradebook.enrolled(book)}
    new = [Person(x, ids=ids) for x, ids in others.items() if not met.filed_as(x)]
    return People([*met.by_id.values(), *new])


def _handed_in(course: Course, name: str, student_id: str) -> datetime | None:
    """A time that has just one reading. nbgrader's own parser guesses at 05/10/2027 and at BST."""
    text = (
        stamp_in(course.folder("submitted", student_id, name))
        .decode("utf-8-sig", "replace")
        .strip()
    )
    try:
        return datetime.fromisoformat(re.sub(" (UTC|GMT)$", "Z", text)) if ":" in text else None
    except ValueError:
        return None


def _for_gradebook(course: Course, time: datetime | None) -> datetime | None:
    """None for a time in a zone, if there is no telling what the course's clock then said."""
    if time is None or not course.plan.timezone:
        return None if time and time.tzinfo else time
    zoned = time if time.tzinfo else time.replace(tzinfo=ZoneInfo(course.plan.timezone))
    return zoned.astimezone(UTC).replace(tzinfo=None)
