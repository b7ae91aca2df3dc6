"""When work is due, by course.yml, written in nbgrader's gradebook.

The gradebook's dates have no zone. They are in UTC, as nbgrader expects, if course.yml names its
time zone, and otherwise by the course's own clock.
"""

from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook

from ...content.files import write_if_changed
from ...wording import listed
from ..course import Course, gradebook
from ..course.people import People, Person
from .files import stamp_in, time_in
from .lms import read_time, statuses, worksheet_id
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
    return course.record(name, "due").exists() and not planned_due(course, name)


def record_dates(course: Course, book: Gradebook, name: str, only: str = "") -> None:
    """The due date, and everyone's time and extension or only this student's.

    What was set in the formgrader is left alone. What came from course.yml has a note, so that it
    can be taken back when course.yml drops it.
    """
    due, note = planned_due(course, name), course.record(name, "due")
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
    is_local = planned_due(course, name) and not course.plan.timezone
    now = datetime.now(None if is_local else UTC).replace(tzinfo=None)
    extended, faults = _extensions(course, book, name)
    return Deadlines(now, gradebook.due_date(book, name), _granted(course, name) | extended, faults)


def _granted(course: Course, name: str) -> dict[str, datetime]:
    """Extensions that move no penalty: the worksheet's, and those of students not yet known."""
    records, planned = Records.load(course.root), course.plan.assignments.get(name)
    said, times = statuses(records.of(name).worksheet), dict[str, datetime | None]()
    for person in records.people.by_id.values():
        if (status := said.get(worksheet_id(person, name))) and status.extension:
            times[person.id] = read_time(status.extension)
    times |= planned.extensions if planned else {}
    return {x: until for x, time in times.items() if (until := for_gradebook(course, time))}


def lateness_warnings(course: Course, book: Gradebook, name: str) -> list[str]:
    """Where course.yml could not be followed."""
    words = "course.yml's `late` is used, not the penalty in nbgrader_config.py."
    has_both = bool(course.plan.late_per_day and _has_plugin(course))
    return _extensions(course, book, name)[1] + [words] * has_both


def has_late_rule(course: Course) -> bool:
    return bool(course.plan.late_per_day) or _has_plugin(course)


def _has_plugin(course: Course) -> bool:
    return "plugin_class" in course.config.AssignLatePenalties or (
        course.config.LateSubmissionPlugin.get("penalty_method", "none") != "none"
    )


def planned_due(course: Course, name: str) -> datetime | None:
    planned = course.plan.assignments.get(name)
    return for_gradebook(course, planned.due) if planned else None


def _record_times(course: Course, book: Gradebook, name: str, only: str = "") -> None:
    """When each submission came, and its extension. One from elsewhere is left alone."""
    due, (extended, _) = planned_due(course, name), _extensions(course, book, name)
    withdrawn = []
    for student, row in gradebook.timings(book, name, only).items():
        # The formgrader takes work for ungraded unless this is just as nbgrader reads the file.
        if (folder := course.folder("submitted", student, name)).is_dir():
            row.timestamp = time_in(stamp_in(folder))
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
        found, until = people.find(key), for_gradebook(course, date)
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


def for_gradebook(course: Course, time: datetime | None) -> datetime | None:
    """None for a time in a zone, if there is no telling what the course's clock then said."""
    if time is None or not course.plan.timezone:
        return None if time and time.tzinfo else time
    zoned = time if time.tzinfo else time.replace(tzinfo=ZoneInfo(course.plan.timezone))
    return zoned.astimezone(UTC).replace(tzinfo=None)
