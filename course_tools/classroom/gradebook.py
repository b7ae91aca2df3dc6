"""Every query of nbgrader's gradebook, and every write to it.

Marks are read in bulk, because each of nbgrader's own score properties scans the whole class.
"""

import logging
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import Select, func, select, update
from sqlalchemy.exc import DatabaseError

from ..errors import CourseError
from ..wording import score
from .people import Clue, Person


class Mark(NamedTuple):
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    unchecked: bool = True

    @property
    def score(self) -> float | None:
        """None until the cell has been marked, by the grader or by hand."""
        given = self.auto if self.manual is None else self.manual
        return None if given is None else given + (self.extra or 0)


@dataclass
class Submission:
    """Marks and comments are by `cell_key`."""

    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0
    seconds_late: float = 0

    def by_hand(self, cell: str) -> float | None:
        return self.marks.get(cell, Mark()).manual


class HandMark(NamedTuple):
    """`question` is the graded cell's key, and `answer` that of the cell which has the comment."""

    student_id: str
    question: str
    answer: str
    score: float | None
    comment: str


def cell_key(notebooks: Sized, notebook: str, cell: str) -> str:
    """What the reports call a cell. Two of an assignment's notebooks may use one name."""
    return f"{notebook}/{cell}" if len(notebooks) > 1 else cell


def submissions(gradebook: api.Gradebook, name: str, only: str = "") -> dict[str, Submission]:
    """Every student's submission by their id, or only this one's."""
    assignment, handed_in = gradebook.find_assignment(name), api.SubmittedAssignment
    found: dict[str, Submission] = defaultdict(Submission)
    penalties = api.SubmittedNotebook.late_submission_penalty
    timing = _by_notebook(assignment, only, handed_in.timestamp, handed_in.extension, penalties)
    for student, time, extension, penalty in gradebook.db.execute(timing):
        found[student].penalty += penalty or 0
        if time and (due := assignment.duedate):
            late = time - (due + extension if extension else due)
            found[student].seconds_late = max(0, late.total_seconds())
    grade = api.Grade
    scores = (grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
    for (student, cell), mark in _by_cell(gradebook, assignment, only, *scores).items():
        found[student].marks[cell] = Mark(*mark)
    comments = _by_cell(gradebook, assignment, only, api.Comment.manual_comment)
    for (student, cell), (comment,) in comments.items():
        if comment and comment.strip():
            found[student].comments[cell] = comment.strip()
    return dict(found)


def give_marks(gradebook: api.Gradebook, name: str, marks: Iterable[HandMark]) -> None:
    """Save them as the formgrader would, but in one transaction."""
    assignment = gradebook.find_assignment(name)
    grades = _by_cell(gradebook, assignment, "", api.Grade.id)
    comments = _by_cell(gradebook, assignment, "", api.Comment.id)
    for student, question, answer, given, comment in marks:
        grade = update(api.Grade).where(api.Grade.id == grades[student, question][0])
        gradebook.db.execute(grade.values(manual_score=given, needs_manual_grade=False))
        if answer:
            row = update(api.Comment).where(api.Comment.id == comments[student, answer][0])
            gradebook.db.execute(row.values(manual_comment=comment or None))
    gradebook.db.commit()


def _by_notebook(assignment: api.Assignment, only: str, *columns: Any) -> Select:
    handed_in, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    query = select(handed_in.student_id, *columns).select_from(handed_in)
    query = query.join(notebook, notebook.assignment_id == handed_in.id)
    query = query.where(handed_in.student_id == only) if only else query
    return query.where(handed_in.assignment_id == assignment.id)


def _by_cell(
    gradebook: api.Gradebook, assignment: api.Assignment, only: str, *columns: Any
) -> dict[tuple[str, str], list[Any]]:
    """These columns of Grade, or of Comment, by the student's id and the cell's key."""
    table = columns[0].class_
    notebooks, notebook = {x.id: x.name for x in assignment.notebooks}, api.SubmittedNotebook
    query = _by_notebook(assignment, only, notebook.notebook_id, api.BaseCell.name, *columns)
    query = query.join(table, table.notebook_id == notebook.id)
    query = query.join(api.BaseCell, api.BaseCell.id == table.cell_id)
    return {
        (student, cell_key(notebooks, notebooks[home], cell)): values
        for student, home, cell, *values in gradebook.db.execute(query)
    }


def enrolled(gradebook: api.Gradebook) -> list[Clue]:
    """The gradebook's students, whoever put them there."""
    student = api.Student
    columns = (
        student.id,
        student.first_name,
        student.last_name,
        student.email,
        student.lms_user_id,
    )
    clues = []
    for student_id, first, last, email, lms_id in gradebook.db.execute(select(*columns)):
        ids = {"folder": student_id, "email": email, "id": lms_id}
        first, last = first or "", last or ""
        known = {kind: value for kind, value in ids.items() if value}
        clues.append(Clue(known, f"{first} {last}".strip(), first, last))
    return clues


def record_students(gradebook: api.Gradebook, people: Iterable[tuple[str, Person]]) -> None:
    """Add or update each (id, person) in one transaction."""
    present = {student.id: student for student in gradebook.db.scalars(select(api.Student))}
    for student_id, person in people:
        student = present.get(student_id)
        if student is None:
            gradebook.db.add(student := api.Student(id=student_id))
        if person.name:
            student.first_name, student.last_name = _split(person)
        student.email = person.ids.get("email", student.email)
    gradebook.db.commit()


def _split(person: Person) -> tuple[str, str]:
    if person.first or person.last:
        return person.first, person.last
    if "," in person.name:
        last, _, first = person.name.partition(",")
    else:
        first, _, last = person.name.rpartition(" ")
    return first.strip(), last.strip()


def totals(
    gradebook: api.Gradebook, name: str, student_id: str
) -> tuple[datetime | None, float, float, bool]:
    """nbgrader's own figures: the time, score and penalty, and whether marks are still to give."""
    try:
        found = gradebook.find_submission(name, student_id)
    except api.MissingEntry:
        return None, 0.0, 0.0, True
    return found.timestamp, found.score, found.late_submission_penalty, found.needs_manual_grade


def checksums(gradebook: api.Gradebook, name: str) -> dict[tuple[str, str], str]:
    """The source's cells, by notebook and name, as they were when the student copy was made."""
    notebooks = (x for a in gradebook.assignments if a.name == name for x in a.notebooks)
    return {(x.name, cell.name): cell.checksum for x in notebooks for cell in x.source_cells}


def is_in_use(gradebook: api.Gradebook, name: str) -> bool:
    return any(x.name == name and x.num_submissions for x in gradebook.assignments)


def due_date(gradebook: api.Gradebook, name: str) -> datetime | None:
    return gradebook.db.scalar(select(api.Assignment.duedate).where(api.Assignment.name == name))


def set_due_date(gradebook: api.Gradebook, name: str, due: datetime | None) -> None:
    if due == due_date(gradebook, name):
        return
    if due is None:
        for row in timings(gradebook, name).values():
            row.extension = None  # nbgrader fails on an extension to no date.
    gradebook.update_or_create_assignment(name, duedate=due)


def timings(
    gradebook: api.Gradebook, name: str, only: str = ""
) -> dict[str, api.SubmittedAssignment]:
    """The rows that hold a `timestamp` and an `extension`: every student's, or only this one's."""
    row = api.SubmittedAssignment
    query = select(row).join(api.Assignment).where(api.Assignment.name == name)
    query = query.where(row.student_id == only) if only else query
    return {x.student_id: x for x in gradebook.db.scalars(query)}


def set_penalties(
    gradebook: api.Gradebook, name: str, rule: Callable[[str, float, float], Any], only: str = ""
) -> None:
    """Give each late notebook `rule(student, score, seconds late)`, held within 0 and its score."""
    row, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    query = select(row, notebook, func.sum(api.Grade.score)).select_from(row).join(api.Assignment)
    query = query.join(notebook, notebook.assignment_id == row.id).join(api.Grade)
    query = query.where(api.Assignment.name == name).group_by(row.id, notebook.id)
    query = query.where(row.student_id == only) if only else query
    for handed_in, work, total in gradebook.db.execute(query).all():
        late = handed_in.total_seconds_late
        penalty = rule(handed_in.student_id, total, late) if late else None
        work.late_submission_penalty = penalty and max(0, min(penalty, total))
    gradebook.db.commit()


class SubmissionRows(NamedTuple):
    """One student's rows for a notebook. Changes to them are saved together, by `commit`."""

    notebook: api.SubmittedNotebook
    grades: dict[str, api.Grade]
    comments: dict[str, api.Comment]
    commit: Callable[[], None]

    def set_aside(self, cells: Mapping[str, str]) -> bool:
        """Move each cell's mark by hand into the other cell's comment. False if there were none."""
        moved = False
        for name, answer in cells.items():
            grade = self.grades[name]
            if grade.manual_score is not None or grade.extra_credit is not None:
                comment = self.comments.get(answer) or next(iter(self.comments.values()))
                words = f"[An earlier attempt had {score(grade.score)} for {name}, given by hand.]"
                comment.manual_comment = f"{comment.manual_comment or ''} {words}".strip()
                grade.manual_score = grade.extra_credit = None
                moved = True
        return moved

    def set_scores(self, scores: Mapping[str, float | None], blank: Collection[str]) -> None:
        """Replace the automatic marks. `blank` are the written answers with nothing in them."""
        for name, mark in scores.items():
            grade = self.grades[name]
            grade.auto_score = mark
            grade.needs_manual_grade = mark is None and grade.manual_score is None
            if comment := self.comments.get(name):
                comment.auto_comment = "No response." if name in blank else None
        self.notebook.late_submission_penalty = None


def rows_for(
    gradebook: api.Gradebook, name: str, notebook: str, student_id: str, time: datetime | None
) -> SubmissionRows:
    """The rows of a submission that was handed in at this time, made now if it is new."""
    gradebook.update_or_create_student(student_id)
    with gradebook.db.no_autoflush:  # nbgrader queries while its new rows are half made.
        gradebook.update_or_create_submission(name, student_id, timestamp=time)
    found = gradebook.find_submission_notebook(notebook, name, student_id)

    def by_name(kind: Any) -> dict[str, Any]:
        """One query, where nbgrader's find_grade would make one for each cell."""
        query = select(api.BaseCell.name, kind).join(kind, kind.cell_id == api.BaseCell.id)
        query = query.where(kind.notebook_id == found.id).order_by(api.BaseCell.name)
        return dict(gradebook.db.execute(query).all())

    return SubmissionRows(found, by_name(api.Grade), by_name(api.Comment), gradebook.db.commit)


@contextmanager
def faults_explained() -> Iterator[None]:
    """A database error as one line. SQLite waits five seconds before it reports a lock."""
    # nbgrader logs a failed write here, and raises it again as an InvalidEntry.
    logging.getLogger("tornado.application").addHandler(logging.NullHandler())
    try:
        yield
    except (DatabaseError, sqlite3.DatabaseError, api.InvalidEntry) as error:
        cause = str(getattr(error, "orig", error))
        if "locked" in cause:
            raise CourseError(
                "The gradebook is locked by another program. Close that program, or let it "
                "finish, and grade again. Nothing is lost."
            ) from None
        raise CourseError(f"The gradebook cannot be used: {cause}.") from None
