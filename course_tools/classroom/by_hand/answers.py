"""The answers that wait for a marker, each with a code that says exactly whose work it is."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from ..reports.standing import Standing
from ..results import CellResult, Result


class Answer(NamedTuple):
    """A group's answer has several `owners`, by their work codes, and is marked once."""

    cell: CellResult
    owners: dict[str, Standing]

    @property
    def code(self) -> str:
        return min(self.owners)

    @property
    def student(self) -> Standing:
        return self.owners[self.code]


def work_code(name: str, question: str, result: Result) -> str:
    """Changes whenever a mark given by hand would be set aside. Markers' files hold it."""
    work = next((x.work for x in result.cells if x.name == question), "")
    facts = [name, result.student_id, question, result.revisions.get(question, 0), work]
    # A spreadsheet leaves alone what begins with a letter.
    return "w" + hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]


def answers_to(
    name: str, question: str, standings: Sequence[Standing], marked_too: bool
) -> list[Answer]:
    """In an order that says nothing of who wrote them. A blank already has its 0."""
    found: dict[object, Answer] = {}
    for student in standings:
        if not (result := student.result):
            continue
        cell = next((x for x in result.cells if x.name == question and x.work), None)
        given = student.submission.by_hand(question)
        if cell and (marked_too or given is None):
            team = frozenset(x.id for x in (student.person, *student.team))
            same = (team, result.submission, given, student.submission.comments.get(question))
            answer = found.setdefault(same, Answer(cell, {}))
            answer.owners[work_code(name, question, result)] = student
    return sorted(found.values(), key=lambda answer: answer.code)
