"""What shows only across assignments: missed work, low or falling marks, repeated mistakes."""

from collections import defaultdict
from statistics import fmean, median
from typing import NamedTuple

from ....exercises.kit.chapter import Lesson
from ...course.people import Person
from .model import Column, Term

# Slipping is a fall of this many percentage points, over this many of the latest scores.
FALL, LATEST = 20, 2
# Struggling is a mean of those under this percentage, or this many points under the median.
LOW, BEHIND = 50, 30


class Missed(NamedTuple):
    """`may_be_new` says that all they missed came before the first work that they handed in."""

    person: Person
    columns: list[Column]
    due: int
    may_be_new: bool


class Level(NamedTuple):
    """A student's percentage and the class's median, each averaged over these assignments."""

    names: list[str]
    own: float
    median: float


class Slipping(NamedTuple):
    person: Person
    before: Level
    lately: Level

    @property
    def fall(self) -> float:
        """As much of their fall as the class did not share."""
        return self.before.own - self.lately.own - max(0, self.before.median - self.lately.median)


class Struggling(NamedTuple):
    person: Person
    lately: Level


class Outbreak(NamedTuple):
    """Of the `students` who made a mistake in an assignment, `again` had made it before."""

    name: str
    students: int
    again: int


class Persistent(NamedTuple):
    lesson: Lesson
    outbreaks: list[Outbreak]
    repeaters: int


def missed_work(term: Term) -> list[Missed]:
    """Those who have missed the most come first, and among them those who did so most lately."""
    found, week = [], {x.name: k for k, x in enumerate(term.columns)}
    for person in term.in_class:
        due = [x for x in term.columns if person.id in x.work or x.is_due_from(person.id)]
        if missed := [x for x in due if person.id not in x.work]:
            rest = due[len(missed) :]
            may_be_new = bool(rest) and all(person.id in x.work for x in rest)
            found.append(Missed(person, missed, len(due), may_be_new))
    return sorted(found, key=lambda x: (-len(x.columns), -week[x.columns[-1].name]))


def slipping(term: Term) -> list[Slipping]:
    """Those who have fallen the furthest come first."""
    found = []
    for person, levels in _levels(term):
        if len(levels) > 1 and levels[-1].own < levels[-1].median:
            cut = max(1, len(levels) - LATEST)
            found.append(Slipping(person, _mean(levels[:cut]), _mean(levels[cut:])))
    return sorted((x for x in found if x.fall >= FALL), key=lambda x: -x.fall)


def struggling(term: Term) -> list[Struggling]:
    """Those whose latest scores are low, whether or not they fell. The lowest come first."""
    found = [Struggling(person, _mean(x[-LATEST:])) for person, x in _levels(term) if x]
    low = [x for x in found if x.lately.own < LOW or x.lately.median - x.lately.own >= BEHIND]
    return sorted(low, key=lambda x: x.lately.own)


def _levels(term: Term) -> list[tuple[Person, list[Level]]]:
    """Each student, with their level in each assignment in which they have a score."""
    students = term.in_class
    # The first few to hand in early are no measure of the class.
    settled = [
        x for x in term.columns if not x.deadlines.is_open() or 2 * len(x.scored) >= len(students)
    ]
    levels = defaultdict(list)
    for name, percents in ((x.name, _percentages(x)) for x in settled):
        middle = median(percents.values() or [0])
        for student, own in percents.items():
            levels[student].append(Level([name], own, middle))
    return [(person, levels[person.id]) for person in students]


def _mean(levels: list[Level]) -> Level:
    own, middle = fmean(x.own for x in levels), fmean(x.median for x in levels)
    return Level([name for x in levels for name in x.names], round(own), round(middle))


def _percentages(column: Column) -> dict[str, float]:
    """On the questions that are marked for everyone, so that nobody falls by being marked last."""
    scored = column.scored
    shared = [cell for cell in column.points if all(cell in x.marks for x in scored.values())]
    if not (most := sum(column.points[cell] for cell in shared)):
        return {}
    return {who: 100 * sum(x.marks[cell] for cell in shared) / most for who, x in scored.items()}


def persistent_mistakes(term: Term) -> list[Persistent]:
    """The mistakes that a student has made again. Those that most students repeat come first."""
    outbreaks: dict[Lesson, list[Outbreak]] = defaultdict(list)
    so_far: dict[Lesson, set[str]] = defaultdict(set)
    repeaters: dict[Lesson, set[str]] = defaultdict(set)
    for column in term.columns:
        for lesson, students in column.mistakes.items():
            again = students & so_far[lesson]
            outbreaks[lesson].append(Outbreak(column.name, len(students), len(again)))
            so_far[lesson] |= students
            repeaters[lesson] |= again
    found = [
        Persistent(x, seen, len(repeaters[x])) for x, seen in outbreaks.items() if repeaters[x]
    ]
    return sorted(found, key=lambda x: (-x.repeaters, -len(so_far[x.lesson]), x.lesson))
