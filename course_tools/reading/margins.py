"""Whether a table's first row and first column hold payoffs or names. Numbers can be either.

Each function lists what is likely, with payoffs first. Two answers are two readings.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..exact import Notation, NumberError
from .cells import counts, is_name, is_number, is_pair, read_cell
from .layout import TITLE, Table
from .payoffs import holds_pairs
from .rows import Cell

_HEADING = re.compile(r"rose\b.*|rows?|strateg(?:y|ies)|payoffs?|name|index|player", re.I)


class Margins(NamedTuple):
    """Whether the first row, and the first column, hold something other than payoffs."""

    top: bool
    side: bool


NEITHER, TOP = Margins(False, False), Margins(True, False)
SIDE, BOTH = Margins(False, True), Margins(True, True)


def likely_margins(table: Table) -> list[Margins]:
    if has_size_line(table):
        # Above two columns a size could be payoffs, and between commas a row with a gap.
        return [TOP] if table.width > 2 and table.separator == " " else [NEITHER, TOP]
    if table.width == 1:
        return [NEITHER]
    if table.header is None:
        return _without_header(table)
    likely = [Margins(False, side) for side in _side_under_header(table)]
    corner, *down = table.first_column
    # The words above may be a title, and the first row of numbers the real header.
    has_corner = "\\" in str(corner) or _is_heading(str(corner), down)
    is_apart = table.header_is_set_off and len(table.headings) < table.width
    return (
        [*likely, BOTH] if has_corner or (is_apart and BOTH in _without_header(table)) else likely
    )


def has_size_line(table: Table) -> bool:
    """Whether the first row counts the rows and the columns below it."""
    body = table.body
    size = [str(len(body) - 1), str(len(body[-1].cells))]
    is_size = len(body) > 2 and list(map(str, body[0].cells)) == size
    return is_size and not table.header and is_number(body[1].cells[0])


def _side_under_header(table: Table) -> list[bool]:
    headings, column = table.headings, table.first_column
    if not _has_payoff(column, table) and any(map(is_name, column)):
        return [True]
    if len(headings) == table.width:
        return _numbers_as_names(headings[0], column, headings[1:])
    if table.header_may_be_title:
        return [False, True] if _is_series(column) else [False]
    return [True] if counts(column) and len(column) > 1 else [False, True]


def _without_header(table: Table) -> list[Margins]:
    row, (corner, *down) = table.first_row, table.first_column
    if not down:
        return [SIDE if is_name(corner) and not _has_payoff([corner], table) else NEITHER]
    if "\\" in str(corner):
        return [BOTH]
    in_words = not _has_payoff(down, table) and (corner == "" or any(map(is_name, [corner, *down])))
    numbered = counts(down) and len(down) > 1
    if not _has_payoff([corner], table):
        if in_words:
            return [Margins(top, True) for top in _numbers_as_names(str(corner), row[1:], down)]
        is_corner = corner == "" or (is_name(corner) and len(row) > 2)
        return [BOTH] if is_corner and numbered and counts(row[1:]) else [NEITHER, BOTH]
    if len(row) == table.width - 1:
        # The corner is left out, as when pandas prints a table.
        return [BOTH] if counts(row) and (in_words or numbered) else [NEITHER, BOTH]
    if str(corner) == "0" and counts(row) and len(down) > 1:
        # pandas saves columns without names under 0, 1, 2.
        return [NEITHER, TOP, BOTH] if numbered and len(row) > 2 else [NEITHER, TOP]
    return [NEITHER]


def _numbers_as_names(corner: str, numbers: Sequence[Cell], others: Sequence[Cell]) -> list[bool]:
    """Whether a corner heads these numbers as names, or is a strategy like the `others`."""
    if not corner or "\\" in corner:
        return [True]
    if _opens_a_series(corner, others):
        return [False]
    if _is_heading(corner, others):
        return [True] if counts(numbers) else [False, True]
    # With one row or one column, a player would have no choice to make.
    is_game = len(numbers) > 1 and len(others) > 1
    return [False, True] if (is_game and _is_series(numbers)) or TITLE.match(corner) else [False]


def _has_payoff(cells: Sequence[Cell], table: Table) -> bool:
    return any(map(is_number, cells)) or (any(map(is_pair, cells)) and holds_pairs(table.body))


def _is_heading(corner: str, others: Sequence[Cell]) -> bool:
    """Whether the corner is a word such as Strategy, and the other names are not."""
    return bool(_HEADING.fullmatch(corner)) and not any(_HEADING.fullmatch(str(x)) for x in others)


def _opens_a_series(corner: str, others: Sequence[Cell]) -> bool:
    """Whether the corner is to the other names as A is to B and C, or Plan 1 to Plan 2."""
    patterns = {re.sub(r"\d+|\b[^\W\d]\b", "#", str(name)) for name in [corner, *others]}
    return len(patterns) == 1 and is_name(corner) and all(corner < str(name) for name in others)


def _is_series(cells: Sequence[Cell]) -> bool:
    """Whether numbers rise or fall throughout, as prices, bids or years do when they are names."""
    try:
        numbers = [read_cell(cell, Notation(thousands=",")) for cell in cells]
    except NumberError:
        return False
    if len(numbers) == 2:
        # Any two rise or fall, so it takes more: 5, 8 or 2021, 2020, but not 7, 2 or -1, 6.
        return 0 <= numbers[0] < numbers[1] or numbers[0] > numbers[1] >= 10
    return {(a < b) - (a > b) for a, b in pairwise(numbers)} in ({1}, {-1})
