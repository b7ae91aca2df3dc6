"""The answers that wait for a marker."""

from collections.abc import Sequence
from typing import NamedTuple

from ..course.results import CellResult
from ..flags import TRANSIENT
from ..submission import Submission


class Answer(NamedTuple):
    """A group's answer has several `owners`, by their work codes, and is marked once."""

    cell: CellResult
    owners: dict[str, Submission]

    @property
    def code(self) -> str:
        return min(self.owners)

    @property
    def student(self) -> Submission:
        return self.owners[self.code]


def answers_to(question: str, submissions: Sequence[Submission], marked_too: bool) -> list[Answer]:
    """In an order that says nothing of who wrote them. A blank already has its 0."""
    found: dict[object, Answer] = {}
    for student in submissions:
        cell = next((x for x in student.cells if x.name == question), None)
        given = student.grades.mark(question).manual
        if cell and _is_wanted(cell, student, marked_too):
            team = frozenset(x.id for x in (student.person, *student.team))
            same = (team, student.attempt, given, student.grades.comments.get(question))
            answer = found.setdefault(same, Answer(cell, {}))
            answer.owners[student.work_codes[question]] = student
    return sorted(found.values(), key=lambda answer: answer.code)


def _is_wanted(cell: CellResult, student: Submission, marked_too: bool) -> bool:
    if cell.kind != "problem":
        return bool(cell.work) and (marked_too or student.grades.mark(cell.name).manual is None)
    # A mark for a problem includes its automatic marks, so those must not be about to change.
    is_final = all(x.can_be_accepted and x.code not in TRANSIENT for x in student.open_flags)
    return is_final and (cell.name in student.unread or (marked_too and bool(cell.key)))
