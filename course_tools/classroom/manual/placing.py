"""Whose answer a row of marks is for, and whether that answer is still what was marked."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...errors import quote
from ...wording import listed, significant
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
            if not (
                self._may_mean(row.student_id, coded.folder_id)
                and self._question(row) == coded.question
            ):
                raise NotApplied(
                    "Its work code is another answer's. If the row was copied, delete the code. "
                    "Or were some columns sorted alone?"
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
        """Whether this is the student's id, or what a spreadsheet makes of it."""
        person = self.people.filed_as(folder_id)
        if person is None:
            return key == folder_id
        named = self.people.find(key) or self.people.find(plain_id(key))
        return person in named or any(_is_as_number(key, x) for x in (person.id, folder_id))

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


def _is_as_number(cell: str, student_id: str) -> bool:
    """Whether the cell is the id without its first zeros, in short, or cut to 15 digits.

    >>> [_is_as_number(x, "0123456789012") for x in ("123456789012", "1,23457E+11", "1.3E+11")]
    [True, True, False]
    """
    if not (student_id.isascii() and student_id.isdecimal()):
        return False
    if ROUNDED_ID.fullmatch(cell) and len(cell) < 30:
        short = Decimal(cell.replace(",", "."))
        return significant(int(student_id), len(short.as_tuple().digits)) == short
    digits = str(int(student_id))
    return plain_id(cell) in (digits, digits[:15].ljust(len(digits), "0"))
