"""Reading the term from a course, one assignment at a time, so that few results are in memory."""

from datetime import datetime
from pathlib import Path

from ...content.chapters import chapters
from ...errors import CourseError
from ...wording import counted
from .. import gradebook
from ..course import Course
from ..intake.filing import unmatched_folder
from ..intake.records import Records
from ..lateness import apply_lateness, deadlines
from ..reports.class_page import common_mistakes
from ..reports.feedback import outline_of
from ..reports.lms_files import excused
from ..reports.on_record import NOT_GRADED, standings_on_record
from ..reports.standing import Standing
from .model import Column, Term, Work


def read_term(course: Course) -> Term:
    with course.gradebook() as book:
        graded = [x.name for x in book.assignments if gradebook.is_in_use(book, x.name)]
    records, with_source = Records.load(course.root), course.assignments()
    columns = [_column(course, name, records) for name in graded if name in with_source]
    left_out = [
        f"{name} is left out, since source/{name} has no notebook. Restore it to see its scores."
        for name in graded
        if name not in with_source
    ] + [
        f"{name} is left out, since none of the work handed in has been graded."
        for name in with_source
        if name not in graded and (_is_handed_in(course, name) or _unmatched(course, name))
    ]
    if not columns:
        raise CourseError(" ".join(left_out) or "Nothing has been graded yet. Run `grade` first.")
    columns = _in_order(course, columns)
    students = [
        person
        for student, person in sorted(records.people.by_id.items())
        if person.on_roster or any(student in x.work for x in columns)
    ]
    warnings = left_out + [warning for x in columns for warning in _warnings(course, x)]
    return Term(course.plan.title, students, records.has_roster, columns, warnings)


def _column(course: Course, name: str, records: Records) -> Column:
    with course.gradebook() as book:
        apply_lateness(course, book, name)  # A mark or a date may have changed since grading.
        dates = deadlines(course, book, name)
    masters = course.masters(name)
    handed_in = [x for x in standings_on_record(course, name, records) if x.status != "missing"]
    page = f"{masters[0].name}.html"
    work = {
        x.person.id: _work(x, course.folder("feedback", x.folder_id or "", name) / page)
        for x in handed_in
    }
    mistakes = common_mistakes([x for x in handed_in if x.score is not None])
    # Flagged work from a stranger may be that of a student on the roster, under another id.
    strangers = [x for x in handed_in if x.score is None and not x.person.on_roster]
    report = course.root / "reports" / name / "index.html"
    return Column(
        name,
        outline_of(masters, name).points,
        dates,
        work,
        {x.lesson: x.students for x in mistakes},
        unowned=_unmatched(course, name) + (len(strangers) if records.has_roster else 0),
        report=report if report.is_file() else None,
        excused=excused(name, records),
    )


def _work(student: Standing, feedback: Path) -> Work:
    marks = student.submission.marks.items()
    is_new = student.result is not None and NOT_GRADED in student.result.notes
    return Work(
        student.status,
        student.score,
        student.submission.penalty,
        student.to_mark,
        {cell: x.score for cell, x in marks if x.score is not None and not x.unchecked},
        is_new,
        # Any feedback on new work would be about an earlier attempt.
        feedback if not is_new and feedback.is_file() else None,
    )


def _in_order(course: Course, columns: list[Column]) -> list[Column]:
    """By due date; then as in course.yml, as in the book, and by name."""
    known = [*course.plan.assignments, *chapters(), *course.assignments()]
    return sorted(columns, key=lambda x: (x.deadlines.due or datetime.max, known.index(x.name)))


def _is_handed_in(course: Course, name: str) -> bool:
    return any(course.folder("submitted", ".", ".").glob(f"*/{name}"))


def _unmatched(course: Course, name: str) -> int:
    return len(list(unmatched_folder(course, name).glob("[!.]*")))


def _warnings(course: Course, column: Column) -> list[str]:
    name, warnings = column.name, list(column.deadlines.faults)
    if new := sum(x.is_new for x in column.work.values()):
        warnings.append(f"{name} has {counted(new, 'submission')} not yet graded. Grade it again.")
    if files := _unmatched(course, name):
        warnings.append(
            f"unmatched/{name} holds {counted(files, 'file')} with no owner, so work that is "
            "shown as missing may be there."
        )
    return warnings
