"""What the term's page and sheet are made from. Students go by their `Person.id`."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ....exercises.kit.chapter import Lesson
from ...collect.lateness import Deadlines
from ...course.people import Person
from ...submission import Status


@dataclass(frozen=True)
class TermScore:
    """What a student handed in. `marks` has each question that is marked, before any penalty.

    Work that `is_new` has come, or changed, since the assignment was graded.
    """

    status: Status
    score: float | None
    penalty: float
    to_mark: int
    marks: dict[str, float]
    is_new: bool
    feedback: Path | None


@dataclass(frozen=True)
class Column:
    """A graded assignment. `unowned` counts the files and submissions that may be anyone's."""

    name: str
    points: dict[str, float]
    deadlines: Deadlines
    work: dict[str, TermScore]
    mistakes: dict[Lesson, set[str]]
    unowned: int
    report: Path | None
    excused: Collection[str] = ()

    def is_due_from(self, student: str) -> bool:
        return not (student in self.excused or self.deadlines.is_open(student))

    @property
    def most(self) -> float:
        return sum(self.points.values())

    @property
    def scored(self) -> dict[str, TermScore]:
        return {student: x for student, x in self.work.items() if x.score is not None}


@dataclass(frozen=True)
class Term:
    """`columns` are in the term's order. `warnings` say what the instructor has yet to do."""

    title: str
    students: list[Person]
    has_roster: bool
    columns: list[Column]
    warnings: list[str]

    @property
    def in_class(self) -> list[Person]:
        """Those who have left keep their scores, but are no longer a concern."""
        return [x for x in self.students if x.on_roster or not self.has_roster]
