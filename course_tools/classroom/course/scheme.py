"""A mark scheme as points to tick."""

import hashlib
import math
import re
from typing import NamedTuple

from ...exercises.marking.marker import PartMark
from .results import CellResult

_MARKS = re.compile(r"\s*[(\[](\d*\.?\d+) (?:mark|point)s?[)\]]\.?\s*\Z", re.IGNORECASE)
_BULLET = r"(?:[-*+]|\d+[.)]) +"
_BETWEEN_POINTS = re.compile(rf"\n\s*\n(?=\S)|\n(?={_BULLET})")


class Point(NamedTuple):
    text: str
    marks: float


class Scheme(NamedTuple):
    """All is Markdown. `notes` are the rest of the scheme: all of it, if nothing can be ticked.

    An answer has `base` marks with no point ticked.
    """

    points: list[Point]
    notes: str = ""
    base: float = 0

    @property
    def code(self) -> str:
        """A page saves ticks as this and the points' numbers: "s1a2b3c4d 1 3"."""
        return "s" + hashlib.sha256(repr([x.text for x in self.points]).encode()).hexdigest()[:8]

    def ticked(self, ticks: str, marks: float | None) -> list[int] | None:
        """The places of the points met, if the ticks are for this scheme and give these marks."""
        code, *numbers = ticks.split() or [""]
        met = [k for k in range(len(self.points)) if str(k + 1) in numbers]
        total = self.base + sum(self.points[k].marks for k in met)
        fits = code == self.code and marks is not None and abs(total - marks) < 0.01
        return met if fits and self.points else None


def open_parts_scheme(cell: CellResult) -> Scheme:
    """A point for each part of a problem that the grader could not read."""
    points = [Point(f"`{variable(cell, x)}`", x.max_score) for x in cell.open_parts]
    return Scheme(points, base=cell.score or 0)


def variable(cell: CellResult, part: PartMark) -> str:
    """What the student calls a part."""
    return f"{part.name}_{cell.number}" if cell.number else part.name


def read_scheme(text: str, most: float, is_code: bool) -> Scheme:
    """The list items, paragraphs or comments that end "(1 mark)", if they add up to `most`."""
    points, rest = [], []
    for piece in text.splitlines() if is_code else _BETWEEN_POINTS.split(text):
        if (marks := _MARKS.search(piece)) and (not is_code or piece.lstrip().startswith("#")):
            words = piece[: marks.start()].lstrip(" #" if is_code else " ")
            points.append(Point(re.sub(rf"\A{_BULLET}", "", words), float(marks[1])))
        else:
            rest.append(piece)
    total = sum(x.marks for x in points)
    if total and math.isclose(total, most, rel_tol=0.011):
        # Three points of 0.33 are thirds.
        points = [x._replace(marks=x.marks * most / total) for x in points]
    else:
        points, rest = [], [text]
    notes = ("\n" if is_code else "\n\n").join(rest).strip()
    return Scheme(points, f"~~~~~~\n{notes}\n~~~~~~" if is_code and notes else notes)
