"""A file of marks, as a marking page saved it or as a spreadsheet saved it again."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import CourseError, quote
from ...exact import Notation, NumberError
from ..collect.lms.sheets import Rows
from ..course.people import folded
from ..course.tables import readings

_NEEDED = {"studentid", "question", "score"}
_HEADINGS = ["studentid", "question", "score", "comment", "outof", "assignment", "work", "ticks"]
# The apostrophe by which page.js keeps a spreadsheet from making a formula, a number or a date.
_GUARD = re.compile(r"\A'(?=[!-@\[-`{-~])")
_ROW_IN_A_CELL = re.compile(r'\n[^\s,;]+([,;\t])"?[A-Za-z][\w/-]{3,}"?\1"?\d')
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")


class Row(NamedTuple):
    """The cells as text. `comment` is None in a file without that column. A `fault` spoils it."""

    student_id: str
    question: str
    score: str
    comment: str | None
    out_of: str
    assignment: str
    work: str
    ticks: str
    file: Path
    place: str
    fault: str


def read_marks(path: Path) -> list[Row]:
    """The rows that have a score or a comment. A file that has no marks at all is refused."""
    tables = [x for x in readings(path, "marks file") if any(map(_is_header, x))]
    if not tables:
        raise CourseError(
            f"The marks file {path} has no row with the headings student_id, question and score."
        )
    rows = [row for table in tables for row in _rows(table, path) if row.score or row.comment]
    if not rows:
        raise CourseError(f"The marks file {path} has no scores in it.")
    return rows


def number_in(cell: str, most: float) -> float:
    """Raises NumberError. 2/3 could be two marks of three, so only decimals are taken."""
    if not re.fullmatch(r"[-+−]?(\d{1,20}|\d{0,20}[.,]\d{1,20})", cell):
        raise NumberError(f"{quote(cell)} is not a plain number, such as 2 or 1.5")
    # 1,500 has a second reading only where it could be a mark.
    return float(Notation(decimal=".," if most < 1000 else "").read(re.sub("^,", ".", cell)))


def _is_header(row: Sequence[str]) -> bool:
    return {folded(cell[:30]) for cell in row} >= _NEEDED


def _rows(table: Rows, path: Path) -> Iterator[Row]:
    """A header may come again, where files have been joined."""
    header: list[str] = []
    for number, cells in enumerate(table, 1):
        place = f"{path}, row {number}"
        if _is_header(cells):
            header = [re.sub("^comments$", "comment", folded(cell)) for cell in cells]
            if twice := [x for x in _HEADINGS if header.count(x) > 1]:
                raise CourseError(f"{place}: two columns are headed {twice[0]}. Rename one.")
        elif header:
            values = dict.fromkeys(_HEADINGS, "") | dict(zip(header, cells, strict=False))
            if not values["work"] and any(map(_ROW_IN_A_CELL.search, cells)):
                raise CourseError(f"{place}: a quotation mark is left open.")
            fault = _fault(values["comment"], has_extra_cells=any(cells[len(header) :]))
            row = Row._make([*(_GUARD.sub("", values[x]) for x in _HEADINGS), path, place, fault])
            yield row if "comment" in header else row._replace(comment=None)


def _fault(comment: str, has_extra_cells: bool) -> str:
    if has_extra_cells:
        return "It has more cells than the header. Put quotation marks round a cell with a comma."
    if comment.isdecimal():
        return f"The comment is the number {comment}, which may be the decimals of the score."
    if _FAILED_FORMULA.fullmatch(comment):
        return f"A spreadsheet took the comment for a formula, and left {comment}."
    return ""
