"""Blackboard: its file names, which hold a username and a time, its receipts and its sheet."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from ....errors import CourseError
from ....reading.file_formats import decode
from ....wording import listed
from ...course.people import folded
from ...course.tables import plain_signs
from .columns import Column, choose, grades_for
from .sheets import Export, Marked, Sheet, Verbatim, as_id
from .uploads import File, IsKnown, Upload, matching

NAME = "Blackboard"
# Its Grade Center lists students by username, which any roster may do.
ID_HEADINGS: dict[str, str] = {}
# The word before the time is "attempt", in the site's language.
_NAME = re.compile(r"(?:^|/)([^/]+?)_[^\d_/]{1,30}_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt$)", re.DOTALL)
# Hidden, so that the grader does not take it for the student's work.
_RECEIPT = ".blackboard-receipt.txt"
# Week 3 [Total Pts: 20 Score] |12345. Older sites leave out the display, or the whole bracket.
_HEADING = re.compile(r"(.*?)\s*(?:\[([^][]*:[^][]*)\])?\s*\|\s*(\d+)", re.DOTALL)
_POINTS = re.compile(r"Total Pts: ((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?: (.+))?", re.IGNORECASE)


def uploads(files: Sequence[File], is_known: IsKnown) -> list[Upload]:
    """A name begins "<title>_<username>", its head, and both parts may hold underscores."""
    matches = list(matching(_NAME, files))
    names, titles = {}, set()
    for file, found in matches:
        if found[3] is None and file.size < 100_000:
            first_line = plain_signs(decode(file.read()).partition("\n")[0].strip())
            receipt = re.fullmatch(r"[^:]{1,30}: *(.{0,200}?) ?\(([^()]+)\)", first_line)
            if receipt and found[1].endswith(f"_{receipt[2]}"):
                names[receipt[2]] = receipt[1]
                titles.add(found[1].removesuffix(receipt[2]))
    if len(titles) > 1:
        raise CourseError(
            f"The download mixes {listed(sorted(x[:-1] for x in titles))}. Give one assignment's "
            "files at a time."
        )
    title = titles.pop() if titles else _title({found[1] for _, found in matches})
    taken = []
    for file, found in matches:
        try:
            time = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        if title and found[1].startswith(title) and (key := found[1].removeprefix(title)):
            path = tuple((found[3] or _RECEIPT).split("/"))
            taken.append(Upload(file, "login", key, path, names.get(key, ""), time))
    return taken


def is_named(file: File) -> bool:
    return bool(_NAME.search("/".join(file.path)))


def _title(heads: Collection[str]) -> str:
    """With no receipt to say so: the only start that leaves usernames, or else nothing."""
    first = min(heads, default="")
    starts = [first[: cut.end()] for cut in re.finditer("_", first)]
    starts = [x for x in starts if all(h.startswith(x) and " " not in h[len(x) :] for h in heads)]
    return starts[0] if len(starts) == 1 else ""


def export_key(header: Sequence[str], meanings: Mapping[str, int]) -> str:
    is_ours = "lastaccess" in map(folded, header) or any(map(_HEADING.fullmatch, header))
    return "login" if is_ours and "login" in meanings else ""


def columns(export: Export) -> list[Column]:
    """Without running totals, which are out of "up to" so many points."""
    found = []
    for j, heading in enumerate(export.header):
        if (parts := _HEADING.fullmatch(heading)) and ": up to " not in (parts[2] or "").lower():
            points = _POINTS.fullmatch(parts[2] or "")
            out_of = float(points[1].replace(",", "")) if points else None
            fault = _fault(out_of, (points[2] or "Score").title() if points else "")
            found.append(Column(heading, parts[1], parts[3], out_of, j, fault))
    return found


def _fault(out_of: float | None, display: str) -> str:
    if out_of is None:
        return "does not give its points in English. Download it with Blackboard in English."
    # Only out of 100 is a number the same whether it is read as points or as a percentage.
    if display == "Score" or (display, out_of) == ("Percentage", 100):
        return ""
    return f"is shown as {display}. Show it as Score in Blackboard, and give a fresh download."


def is_in_use(marked: Marked) -> bool:
    """No other LMS names its files by username."""
    return any(x.came_by == "login" for x in marked.students)


def sheet(marked: Marked) -> Sheet:
    """Never a new column: a heading with no id makes one of text, which is worth nothing."""
    header = ["Last Name", "First Name", "Username"]
    if marked.export is None:
        note = "blackboard.csv is empty. Give the Grade Center's download as the roster."
        return Sheet([header], [note], quote_all=True)
    column, note = choose(marked, columns)
    if column is None:
        return Sheet([header], [note], quote_all=True)
    grades, warnings = grades_for(marked, column, "login")
    rows = [
        [x.last if x.first else x.name, x.first, as_id(key), grade] for x, key, _, grade in grades
    ]
    return Sheet([[*header, Verbatim(column.heading)], *rows], [note, *warnings], quote_all=True)


def feedback(marked: Marked) -> None:
    return None
