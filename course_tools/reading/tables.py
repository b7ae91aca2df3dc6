"""A table's game, or the games that it could be. In doubt, only its owner can choose."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..errors import GameError
from ..game import Game
from ..matrix import check_size
from ..wording import listed
from .cells import as_name, is_number
from .layout import Table, find_table
from .margins import BOTH, NEITHER, SIDE, TOP, Margins, has_size_line, likely_margins
from .payoffs import read_payoffs
from .readings import Reading, Readings, Shape
from .rows import Cell, RawTable, Row, refuse_ragged

_WORKING = re.compile(
    r"(?:grand |sub)?totals?|(?:row|col|column)\.? (?:min|max|sum|total)\w*\.?|oddments?"
    r"|(?:min|max)(?:imum|ima|imin|imax)?\.?|sum|mean|average",
    re.I,
)


class _Candidate(NamedTuple):
    """One way to read a table. If it leaves out rows or columns, `omits` says which."""

    table: Table
    margins: Margins
    omits: str = ""

    @property
    def shape(self) -> Shape:
        return len(self.table.body) - self.margins.top, self.table.width - self.margins.side

    def game(self) -> Game:
        table, (top, side) = self.table, self.margins
        body, left = table.body[top:], table.left + side
        check_size(*self.shape)
        refuse_ragged(body, left)
        corner, cols = self._column_names()
        rows = [as_name(cell) for cell in table.first_column[top:]] if side else None
        inside = [Row(row.number, row.cells[left:]) for row in body]
        payoffs = read_payoffs(inside, left + 1, table.separator)
        players = [name.strip() for name in corner.split("\\")]
        return Game(payoffs, rows, cols, players if len(set(players) - {""}) == 2 else None)

    def _column_names(self) -> tuple[str, list[str] | None]:
        """The corner, and a name for each column of payoffs if there are any."""
        table, (top, side) = self.table, self.margins
        header = table.body[0] if top else table.header
        if header is None or has_size_line(table):
            return "", None
        width = len(table.body[-1].cells) - table.left
        names = [as_name(cell) for cell in header.cells[table.left :]]
        if side and len(names) == width - 1 and all(names):
            return "", names
        if len(names) == width and all(names[side:]):
            return names[0] if side else "", names[side:]
        if table.header_may_be_title and not top:
            return "", None
        if len(names) > width:
            advice = " Put a name that has spaces in quotes." if table.separator == " " else ""
            raise GameError(
                f"Row {table.body[top].number}, column {table.left + width + 1}: it is "
                f"empty, but row {header.number} has a name for that column.{advice}"
            )
        gap = table.left + [*names, ""].index("", side) + 1
        raise GameError(
            f"Row {header.number}, column {gap}: this column has no name, but others have."
        )

    def phrases(self) -> tuple[str, str, str]:
        """What it makes of the first row, of the first column, and of the table's far edges."""
        names = "its size" if has_size_line(self.table) else "names"
        return (
            f"row {self.table.body[0].number} as {names if self.margins.top else 'payoffs'}",
            f"the first column as {'names' if self.margins.side else 'payoffs'}",
            f"{self.omits} left out" if self.omits else "every row and column",
        )


def table_readings(raw: RawTable, shape: Shape | None) -> Readings:
    """The game of this shape, or else the only likely game, or else a refusal with the choices."""
    try:
        likely = _likely(raw)
    except GameError as error:
        return Readings(None, refusal=str(error))
    if shape and not raw.bare:
        table = likely[0].table
        margins = [NEITHER, SIDE] if table.header else [NEITHER, SIDE, TOP, BOTH]
        possible = likely + [_Candidate(table, x) for x in margins]
        for _, game in _games([x for x in possible if x.shape == shape]):
            return Readings(game)
    first, *rest = likely
    others = list(_games([x for x in rest if x.shape != first.shape]))
    try:
        game = first.game()
    except GameError as error:
        # Another reading may only hide a typing mistake, so it is offered but not taken.
        others = [(x, game) for x, game in others if min(x.shape) > 1]
        return Readings(None, _described(others, first), str(error))
    if not others:
        return Readings(game)
    causes = listed(dict.fromkeys(cause for x, _ in others for cause in _causes(first, x)))
    refusal = f"This table has more than one reading: {causes}."
    return Readings(None, _described([(first, game), *others], first), refusal)


def _likely(raw: RawTable) -> list[_Candidate]:
    """The likely readings. The first takes the most cells as payoffs."""
    if raw.bare:
        if not raw.rows:
            raise GameError("The game is empty: it needs at least one row and one column.")
        return [_Candidate(Table(raw.rows, 0, raw.separator), NEITHER)]
    return [
        _Candidate(table, margins, omits)
        for table, omits in _parts(find_table(raw))
        for margins in likely_margins(table)
    ]


def _parts(table: Table) -> Iterator[tuple[Table, str]]:
    """The table; then without a second table below it, and without totals or minima."""
    yield table, ""
    body = table.body
    gaps = [k for k, (a, b) in enumerate(pairwise(body), 1) if b.number > a.number + 1]
    ends = [k for k in gaps if 2 <= k <= len(body) - 2 and not {k - 1, k + 1} & set(gaps)]
    if ends and all(map(is_number, table.first_column)):
        end = ends[0]
        yield table._replace(body=body[:end]), f"the rows below row {body[end - 1].number}"
    rows, cols = _working(table.first_column), _working(table.headings or table.first_row)
    if rows or cols:
        width = table.left + table.width - len(cols)
        body = [Row(row.number, row.cells[:width]) for row in body[: len(body) - len(rows)]]
        header = table.header
        if header and cols:
            header = Row(header.number, header.cells[: -len(cols)])
        if width > table.left:
            yield table._replace(body=body, header=header), listed(dict.fromkeys(rows + cols))


def _working(names: list[Cell] | list[str]) -> list[str]:
    """The last names, if they are like Total or Row min and follow one that is not."""
    given = [str(name) for name in names if name != ""]
    last = list(takewhile(_WORKING.fullmatch, reversed(given)))
    return last[::-1] if len(last) < len(given) else []


def _games(candidates: list[_Candidate]) -> Iterator[tuple[_Candidate, Game]]:
    """Those that give a game, and only the first of each shape."""
    seen = set()
    for candidate in candidates:
        if candidate.shape not in seen and min(candidate.shape) > 0:
            with suppress(GameError):
                yield candidate, candidate.game()
                seen.add(candidate.shape)


def _causes(first: _Candidate, other: _Candidate) -> Iterator[str]:
    if other.margins.top != first.margins.top:
        names = "its size" if has_size_line(first.table) else "names"
        yield f"row {first.table.body[0].number} could hold payoffs or {names}"
    if other.margins.side != first.margins.side:
        yield "the first column could hold payoffs or names"
    if other.omits:
        yield f"{other.omits} may not belong to the game"


def _described(found: list[tuple[_Candidate, Game]], first: _Candidate) -> list[Reading]:
    """Each game, with the phrases in which the readings differ."""
    phrases = [first.phrases(), *(x.phrases() for x, _ in found)]
    differ = [k for k, options in enumerate(zip(*phrases, strict=True)) if len(set(options)) > 1]
    return [Reading(game, f"with {listed(x.phrases()[k] for k in differ)}") for x, game in found]
