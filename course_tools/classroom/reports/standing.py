"""Where each student stands: what the grader found, with the marks that the gradebook holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...wording import counted, score
from ..gradebook import Mark, Submission
from ..intake.collecting import Entry
from ..people import Person
from ..results import CellResult, Result

Status = Literal["graded", "repaired", "needs-attention", "missing"]


@dataclass
class Standing:
    """`notes` are for the student too; `remarks` and `marking` are for the instructor alone.

    `score` is what the answers `earned`, less any late penalty.
    """

    person: Person
    status: Status
    folder_id: str | None = None
    score: float | None = None
    earned: float = 0
    to_mark: int = 0
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    marking: list[str] = field(default_factory=list)
    result: Result | None = None
    submission: Submission = field(default_factory=Submission)
    team: list[Person] = field(default_factory=list)

    @property
    def cells(self) -> list[CellResult]:
        return self.result.cells if self.result else []

    @property
    def note(self) -> str:
        return " ".join(filter(None, [*self.notes, *self.remarks, *self.marking]))


def standing(
    entry: Entry, result: Result | None, submission: Submission, points: Mapping[str, float]
) -> Standing:
    if result is None:
        return Standing(entry.person, "missing")
    notes = [*entry.repairs, *result.notes]
    found = Standing(entry.person, "needs-attention", entry.folder_id, notes=notes, result=result)
    found.remarks, found.submission, found.team = entry.remarks, submission, entry.team
    marks = [submission.marks.get(cell, Mark()) for cell in points]
    by_hand = sum(mark.manual is not None and not mark.unchecked for mark in marks)
    if entry.doubt:
        # Marks cannot settle whose work it is, so even those given by hand are withheld.
        found.notes, found.remarks = [], [entry.doubt, *entry.remarks]
    elif result.status != "needs-attention":
        if submission.marks or not points:
            found.status = "repaired" if entry.repairs else result.status
        else:
            found.remarks = [*entry.remarks, "The gradebook holds no marks for this work."]
    elif marks and by_hand == len(marks):
        found.status = "graded"
        found.marking.append("Marked by hand.")
    else:
        found.remarks = [*entry.remarks, result.advice]
        if by_hand:
            found.marking.append(f"Marked by hand so far: {by_hand} of {len(marks)} cells.")
    if found.status != "needs-attention":
        total = found.earned = sum(mark.score or 0 for mark in marks)
        found.score = max(min(total, 0), total - submission.penalty)
        counting = (mark for mark, most in zip(marks, points.values(), strict=True) if most)
        found.to_mark = sum(mark.unchecked or mark.score is None for mark in counting)
        if total == 0 and not by_hand:
            found.remarks = [*entry.remarks, "No answer earned a mark."]
        found.remarks = [*found.remarks, *_odd_marks(result, submission, points)]
        if found.to_mark:
            found.marking.append(f"{counted(found.to_mark, 'written answer')} still to mark.")
    if lateness := _lateness(entry, submission):
        found.marking.append(lateness)
    return found


def _odd_marks(
    result: Result, submission: Submission, points: Mapping[str, float]
) -> Iterator[str]:
    for cell, most in points.items():
        given = submission.by_hand(cell)
        noted, out_of = result.repointed.get(cell, (None, 0))
        words = f"The mark given by hand for {cell}, {score(given)},"
        if given and given > most:
            yield f"{words} is more than its {score(most)} points, and counts."
        elif given and given == noted:
            yield f"{words} dates from when it was out of {score(out_of)}, not {score(most)}."


def _lateness(entry: Entry, submission: Submission) -> str:
    if not (entry.late or submission.seconds_late):
        return ""
    words = "Late"
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        if submission.seconds_late >= seconds:
            count, rest = divmod(submission.seconds_late, seconds)
            # Part of a day can cost as much as a whole one.
            words += f" by {'over ' * bool(rest and unit == 'day')}{counted(int(count), unit)}"
            break
    return words + (
        f", with a penalty of {score(submission.penalty)}." if submission.penalty else "."
    )
