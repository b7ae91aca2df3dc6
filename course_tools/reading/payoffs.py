"""The cells inside a table's margins, as Rose's exact payoffs."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from ..errors import GameError, quote
from ..exact import Exact, Notation, NumberError, to_fraction
from ..wording import show
from .cells import halves, is_pair, read_cell
from .rows import Cell, Row

T = TypeVar("T")
Place = Callable[[int, int], str]


def read_payoffs(rows: list[Row], first_column: int, separator: str) -> list[list[Exact]]:
    """The payoffs in rows of equal length. Messages count columns from `first_column`."""

    def place(i: int, j: int) -> str:
        return f"row {rows[i].number}, column {first_column + j}"

    cells = [cell for row in rows for cell in row.cells]
    if holds_pairs(rows):
        pairs = _each(rows, _pair, place)
        return first_payoffs(pairs, place)
    if separator != ";" and len(cells) > 1 and _may_be_pairs(cells):
        raise GameError(
            f"{place(0, 0).capitalize()}: {quote(str(cells[0]))} could be a decimal or a payoff "
            "for each player. Write decimals with a point, and pairs in brackets, as in (3, -3)."
        )
    notation = Notation.shown_by((x for x in cells if isinstance(x, str)), separator == ";")
    return _each(rows, cache(lambda cell: read_cell(cell, notation)), place)


def holds_pairs(rows: list[Row]) -> bool:
    """Whether cells give both players' payoffs. Only last cells count: "(1,2)" may be a name."""
    ends = [row.cells[-1] for row in rows if row.cells]
    if 2 * sum(map(is_pair, ends)) > len(ends):
        return True
    # Among pairs without brackets, 1,-1 shows that -1,1 is no decimal.
    return all("," in str(end) for end in ends) and any(
        is_pair(cell) and "(" not in str(cell) for row in rows for cell in row.cells[-20:]
    )


def first_payoffs(
    pairs: Sequence[Sequence[tuple[Exact, Exact]]], place: Place
) -> list[list[Exact]]:
    """The first payoff of each pair, provided that every pair has the same sum."""
    total = sum(pairs[0][0])
    for i, row in enumerate(pairs):
        for j, pair in enumerate(row):
            if sum(pair) != total:
                raise GameError(
                    f"The game is not zero-sum or constant-sum: the two payoffs add up to "
                    f"{show(total)} at {place(0, 0)}, but to {show(sum(pair))} at {place(i, j)}."
                )
    return [[rose for rose, _ in row] for row in pairs]


def _each(rows: list[Row], read: Callable[[Cell], T], place: Place) -> list[list[T]]:
    table: list[list[T]] = []
    for i, row in enumerate(rows):
        table.append([])
        for j, cell in enumerate(row.cells):
            try:
                table[-1].append(read(cell))
            except NumberError as error:
                raise GameError(f"{place(i, j).capitalize()}: {error}.") from None
    return table


def _pair(cell: Cell) -> tuple[Exact, Exact]:
    if not (parts := halves(cell)):
        raise NumberError(f"{quote(str(cell))} is not a pair of payoffs, as the other cells are")
    return to_fraction(parts[0]), to_fraction(parts[1])


def _may_be_pairs(cells: list[Cell]) -> bool:
    """Whether every cell is like 3,0. Few people write a decimal so, and textbooks write pairs."""
    if not all(re.fullmatch(r"-?\d{1,3},(?:\d|[1-9]\d)", str(cell)) for cell in cells):
        return False
    pairs = [tuple(map(int, halves(cell))) for cell in cells]
    return any(second == 0 for _, second in pairs) or len(set(map(sum, pairs))) == 1
