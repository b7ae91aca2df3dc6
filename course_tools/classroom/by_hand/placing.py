"""Whose answer a row of marks is for, and whether that answer is still what was marked."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import quote
from ...wording import listed
from ..people import People, Person
from ..results import Result
from ..tables import ROUNDED_ID, plain_id
from .answers import work_code
from .marks_file import Row


class Doubt(Exception):
    """Why a row is not applied."""


class Place(NamedTuple):
    folder_id: str
    question: str


class Placer:
    """`results` are by folder id, and `questions` are the graded cells' keys."""

    def __init__(
        self, name: str, questions: list[str], people: People, results: Mapping[str, Result]
    ) -> None:
        self.name, self.questions, self.people, self.results = name, questions, people, results
        self.by_code = {
            work_code(name, question, result): Place(folder_id, question)
            for folder_id, result in results.items()
            for question in questions
        }

    def place(self, row: Row) -> Place:
        if coded := self.by_code.get(row.work.lower()):
            # The code is the surer of the two, but a sheet sorted by halves shows as a mismatch.
            if not (
                self._may_mean(row.student_id, coded.folder_id)
                and self._question(row) == coded.question
            ):
                raise Doubt("Its work code is another answer's. Were some columns sorted alone?")
            return coded
        if row.assignment and row.assignment.casefold() != self.name.casefold():
            raise Doubt(f"It is a mark for {quote(row.assignment)}, not {self.name}.")
        place = Place(self._folder_id(row.student_id), self._question(row))
        result = self.results[place.folder_id]
        if row.work:
            raise Doubt("The work has changed since it was marked. `mark` hands it out again.")
        if result.revisions.get(place.question):
            raise Doubt(
                "The work has changed since it was first graded. If this mark is for the newest, "
                f"put {work_code(self.name, place.question, result)} beside it, under the heading "
                "work."
            )
        return place

    def _question(self, row: Row) -> str:
        wanted = row.question.casefold()
        found = [x for x in self.questions if x == row.question] or [
            x for x in self.questions if wanted in (x.casefold(), x.rpartition("/")[2].casefold())
        ]
        if len(found) != 1:
            raise Doubt(f"The question must be {listed(found or self.questions[::-1], 'or')}.")
        return found[0]

    def _may_mean(self, key: str, folder_id: str) -> bool:
        """An id that a spreadsheet has made into a date, or rounded, means nobody else."""
        fitting = [*self.people.answering(key), *self.people.answering(plain_id(key))]
        return not fitting or self.people.filed_as(folder_id) in fitting

    def _folder_id(self, key: str) -> str:
        if ROUNDED_ID.fullmatch(key):
            raise Doubt("A spreadsheet has rounded the id. Format that column as text.")
        found = self._meant_by(key) or self._meant_by(plain_id(key))
        if len(found) != 1:
            whom = listed(sorted(x.id for x in found), "or") if found else "nobody who is known"
            raise Doubt(f"That id means {whom}. Use the student_id in grades.csv.")
        filed = [x for x in (found[0].id, *found[0].former_ids) if x in self.results]
        if not filed:
            raise Doubt("This student has handed nothing in.")
        return filed[0]

    def _meant_by(self, key: str) -> list[Person]:
        """42 is not certain beside a student 0042, whose zeros a spreadsheet would drop."""
        found = self.people.find(key)
        padded = [x for x in self.people.answering(key) if x.id != key == x.id.lstrip("0")]
        return found + [x for x in padded if x not in found]
