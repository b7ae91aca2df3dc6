"""A mark scheme as points to tick."""

import math
import re
from typing import NamedTuple

_MARKS = re.compile(r"\s*[(\[](\d*\.?\d+) (?:mark|point)s?[)\]]\.?\s*\Z", re.IGNORECASE)
_BULLET = r"(?:[-*+]|\d+[.)]) +"
_BETWEEN_POINTS = re.compile(rf"\n\s*\n(?=\S)|\n(?={_BULLET})")


class Point(NamedTuple):
    text: str
    marks: float


class Scheme(NamedTuple):
    """All is Markdown. `notes` are the rest of the scheme: all of it, if nothing can be ticked."""

    points: list[Point]
    notes: str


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
