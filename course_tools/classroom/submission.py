"""The one record that passes from step to step of grading. Each step fills in its own fields."""

from dataclasses import dataclass, field
from typing import Literal

from .course.gradebook import Grades
from .course.people import Person
from .course.results import CellResult, Result
from .flags import Flag

Status = Literal["graded", "repaired", "needs-attention", "missing"]


@dataclass(eq=False)
class Submission:
    """A student's place in an assignment. With nothing handed in, it has no `folder_id`."""

    person: Person

    # From collect/. `attempt` is a digest of the files, and `team` all who handed them in.
    folder_id: str | None = None
    attempt: str = ""
    team: list[Person] = field(default_factory=list)
    lms_says_late: bool = False
    repairs: list[str] = field(default_factory=list)
    owner_flag: Flag | None = None

    # From autograde/.
    result: Result | None = None

    # From manual/: whether the result's flags are accepted, and the marks that fit this attempt.
    is_accepted: bool = False
    grades: Grades = field(default_factory=Grades)
    work_codes: dict[str, str] = field(default_factory=dict)

    # From scores.py. `score` is what the answers `earned`, less the `penalty` for lateness.
    status: Status = "missing"
    score: float | None = None
    earned: float = 0
    penalty: float = 0
    to_mark: int = 0

    # For the instructor alone: what to look into, and how marking stands.
    remarks: list[str] = field(default_factory=list)
    progress: list[str] = field(default_factory=list)

    @property
    def aliases(self) -> list[str]:
        """The ids whose numbers this work may rightly have."""
        return sorted({x for person in (self.person, *self.team) for x in person.aliases})

    @property
    def cells(self) -> list[CellResult]:
        return self.result.cells if self.result else []

    @property
    def open_flags(self) -> list[Flag]:
        """What keeps the automatic marks from counting."""
        return self.result.flags if self.result and not self.is_accepted else []

    @property
    def is_graded(self) -> bool:
        """Whether the result is for the work that is there now."""
        return self.result is not None and self.result.attempt == self.attempt

    @property
    def notes(self) -> list[str]:
        """What the student is told about their file, if it is certain that it is theirs."""
        if self.owner_flag or not self.result:
            return []
        notes = [*self.repairs, *(x.text for x in self.result.flags), *self.result.notes]
        return notes + ["It was accepted as done."] * self.is_accepted

    @property
    def note(self) -> str:
        """All that the instructor is told."""
        doubt = [self.owner_flag.text] if self.owner_flag else []
        return " ".join([*self.notes, *doubt, *self.remarks, *self.progress])
