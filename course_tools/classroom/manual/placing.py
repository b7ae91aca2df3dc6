"""Whose answer a row of marks is for, and whether that answer is still what was marked."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import quote
from ...wording import listed
from ..course.people import People, Person
from ..course.tables import ROUNDED_ID, plain_id
from ..submission import Submission
from .history import Version
from .marks_file import Row
from .record import Record


class NotApplied(Exception):
    """Why a row is not applied."""


class Place(NamedTuple):
    folder_id: str
    question: str


class Placer:
    def __init__(self, record: Record, submissions: Sequence[Submission], people: People) -> None:
        self.name, self.questions, self.people = record.work.name, list(record.work.points), people
        self.histories = record.histories
        self.versions: dict[Place, Version] = {
            Place(x.folder_id or "", question): version
            for x in submissions
            for question, version in record.versions(x).items()
        }
        self.handed_in = {x.folder_id for x in submissions}
        self.by_code = {version.code: place for place, version in self.versions.items()}

    def place(self, row: Row) -> Place:
        if coded := self.by_code.get(row.work.lower()):
            # The code is the surer of the two, but a sheet sorted by halves shows as a mismatch.
            if not (
                self._may_mean(row.student_id, coded.folder_id)
                and self._question(row) == coded.question
            ):
                raise NotApplied(
                    "Its work code is another answer's. Were some columns sorted alone?"
                )
            return coded
        if row.assignment and row.assignment.casefold() != self.name.casefold():
            raise NotApplied(f"It is a mark for {quote(row.assignment)}, not {self.name}.")
        place = Place(self._folder_id(row.student_id), self._question(row))
        version, history = self.versions[place], self.histories[place.folder_id]
        if row.work:
            raise NotApplied("The work has changed since it was marked. `mark` hands it out again.")
        if version.revision or any(
            x.work and x.revision for x in history.versions if x.question == place.question
        ):
            raise NotApplied(
                "The work has changed since it was first graded. If this mark is for the newest, "
                f"put {version.code} beside it, under the heading "
                "work."
            )
        return place

    def _question(self, row: Row) -> str:
        wanted = row.question.casefold()
        found = [x for x in self.questions if x == row.question] or [
            x for x in self.questions if wanted in (x.casefold(), x.rpartition("/")[2].casefold())
        ]
        if len(found) != 1:
            raise NotApplied(f"The question must be {listed(found or self.questions[::-1], 'or')}.")
        return found[0]

    def _may_mean(self, key: str, folder_id: str) -> bool:
        """An id that a spreadsheet has made into a date, or rounded, means nobody else."""
        fitting = [*self.people.answering(key), *self.people.answering(plain_id(key))]
        return not fitting or self.people.filed_as(folder_id) in fitting

    def _folder_id(self, key: str) -> str:
        if ROUNDED_ID.fullmatch(key):
            raise NotApplied("A spreadsheet has rounded the id. Format that column as text.")
        found = self._meant_by(key) or self._meant_by(plain_id(key))
        if len(found) != 1:
            whom = listed(sorted(x.id for x in found), "or") if found else "nobody who is known"
            raise NotApplied(f"That id means {whom}. Use the student_id in grades.csv.")
        filed = [x for x in (found[0].id, *found[0].former_ids) if x in self.handed_in]
        if not filed:
            raise NotApplied("This student has handed nothing in.")
        return filed[0]

    def _meant_by(self, key: str) -> list[Person]:
        """42 is not certain beside a student 0042, whose zeros a spreadsheet would drop."""
        found = self.people.find(key)
        padded = [x for x in self.people.answering(key) if x.id != key == x.id.lstrip("0")]
        return found + [x for x in padded if x not in found]
