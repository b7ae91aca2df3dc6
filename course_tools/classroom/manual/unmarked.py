"""The answers that wait for a marker."""

from collections.abc import Sequence
from typing import NamedTuple

from ..course.results import CellResult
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
        cell = next((x for x in student.cells if x.name == question and x.work), None)
        given = student.grades.mark(question).manual
        if cell and (marked_too or given is None):
            team = frozenset(x.id for x in (student.person, *student.team))
            same = (team, student.attempt, given, student.grades.comments.get(question))
            answer = found.setdefault(same, Answer(cell, {}))
            answer.owners[student.work_codes[question]] = student
    return sorted(found.values(), key=lambda answer: answer.code)
