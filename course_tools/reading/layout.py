"""Find the table among its titles and notes, and the line of words that names its columns."""

import re
from itertools import takewhile
from typing import NamedTuple

from ..errors import GameError
from .cells import as_name, counts, is_date, is_name, is_number, is_pair
from .payoffs import holds_pairs
from .rows import Cell, RawTable, Row, filled

TITLE = re.compile(r"(?:game|table|exercise|problem|example|question|figure|chapter)\b", re.I)
_NOTE = re.compile(r"(?:source|notes?)\b.{0,3}:", re.I)


class Table(NamedTuple):
    """The rows that hold numbers, which begin at column `left`, and any header in words."""

    body: list[Row]
    left: int
    separator: str
    header: Row | None = None

    @property
    def width(self) -> int:
        return max(len(row.cells) for row in self.body) - self.left

    @property
    def first_row(self) -> list[Cell]:
        return self.body[0].cells[self.left :]

    @property
    def first_column(self) -> list[Cell]:
        return [row.cells[self.left] for row in self.body]

    @property
    def headings(self) -> list[str]:
        return [as_name(cell) for cell in self.header.cells[self.left :]] if self.header else []

    @property
    def header_is_set_off(self) -> bool:
        """Whether a blank line, or any other, comes between it and the numbers."""
        return self.header is not None and self.header.number < self.body[0].number - 1

    @property
    def header_may_be_title(self) -> bool:
        """Whether its cells may be a title's words, which were cut at spaces or commas."""
        if not self.header or self.header.cells[0] == "" or "\\" in "".join(self.headings):
            return False
        return self.separator == " " or self.header_is_set_off


def find_table(raw: RawTable) -> Table:
    """The table in these rows. A row that might hold payoffs is never taken for a title."""
    rows, spaced = raw.rows, raw.separator == " "
    start = _first_payoff_row(rows, spaced)
    above, body = rows[:start], rows[start:]
    while len(body) > 1 and _is_note(body[-1], spaced):
        body.pop()
    if not body:
        raise GameError("There are no payoffs here. Write a game as rows of numbers: 7 2; -1 6")
    if spaced:
        body = list(map(_join_name, body))
    left = min(len(list(takewhile(lambda cell: cell == "", row.cells))) for row in body)
    table = Table(body, left, raw.separator)
    if faulty := _rows_without_payoffs(above, table):
        above, table = above[: -len(faulty)], table._replace(body=faulty + body)
    return table._replace(header=_header(above, table))


def _first_payoff_row(rows: list[Row], spaced: bool) -> int:
    numeric = [row for row in rows if any(map(is_number, row.cells))]
    pairs = not numeric or holds_pairs(rows)
    width = len(filled((numeric or rows)[-1])) if rows else 0

    def is_text(row: Row) -> bool:
        cells = filled(row)
        if any(is_number(cell) or (pairs and is_pair(cell)) for cell in cells):
            return spaced and row is not rows[-1] and _is_title_with_numbers(row, rows[-1], width)
        return any(map(is_name, cells)) or (len(cells) == 1 < width and is_date(cells[0]))

    # Details such as "Version, 2" may stand above a blank line and the header.
    details = list(takewhile(lambda row: _is_detail(row, width), rows))
    for k in range(min(len(details), len(rows) - 1), 0, -1):
        if is_text(rows[k]) and rows[k].number > rows[k - 1].number + 1:
            return k + len(list(takewhile(is_text, rows[k:])))
    return len(list(takewhile(is_text, rows)))


def _is_detail(row: Row, width: int) -> bool:
    return len(filled(row)) <= 2 < width and is_name(row.cells[0])


def _is_title_with_numbers(row: Row, last: Row, width: int) -> bool:
    """Whether a line such as "Game 1" or "The 2 by 2 game" is unlike the table's rows."""
    cells = filled(row)
    if not is_name(cells[0]):
        return False
    if TITLE.match(str(cells[0])):
        return len(cells) != width or not is_name(last.cells[0])
    ends_in_numbers = all(map(is_number, _join_name(row).cells[1:]))
    return len(cells) != width and not ends_in_numbers and sum(map(is_name, cells)) > len(cells) / 2


def _is_note(row: Row, spaced: bool) -> bool:
    cells = filled(row)
    text = " ".join(map(str, cells))
    is_sentence = len(text.split()) > 2 and (spaced or len(cells) == 1)
    return bool(_NOTE.match(text)) or (is_sentence and all(map(is_name, cells)))


def _join_name(row: Row) -> Row:
    """Where spaces separate cells, a name such as "Go left" arrives in pieces."""
    words = list(takewhile(lambda cell: is_name(cell) and not is_pair(cell), row.cells[:-1]))
    if len(words) < 2:
        return row
    return Row(row.number, [" ".join(map(str, words)), *row.cells[len(words) :]])


def _rows_without_payoffs(above: list[Row], table: Table) -> list[Row]:
    """Named rows between the header and the first payoff. They are faulty rows, not titles."""
    if table.separator == " ":
        return []
    for k, row in enumerate(above):
        names, later = row.cells[table.left + 1 :], above[k + 1 :]
        is_header = len(set(names) - {""}) == len(names) == table.width - 1 > 1
        if is_header and all(any(line.cells[table.left : table.left + 1]) for line in later):
            return [] if _is_sentence(table._replace(header=row)) else later
    return []


def _header(above: list[Row], table: Table) -> Row | None:
    """The lowest line that names each column, or else a last line that is no title."""
    tables = [table._replace(header=row) for row in reversed(above)]
    fitting = [x for x in tables if _names_each_column(x) and not _is_sentence(x)]
    if "\\" in str(table.first_column[0]):
        # Rose\Colin begins the real header, but Rose\Up may be a row just below it.
        return next((x.header for x in fitting if not x.header_is_set_off), None)
    # A row of units may stand below the real names, and repeats itself.
    distinct = [x for x in fitting if len(set(x.headings)) == len(x.headings)]
    if fitting:
        return (distinct or fitting)[0].header
    if not above or len(filled(above[-1])) < 2 or _has_blank_corner(table):
        return None
    # Above numbered rows, even a sentence may be "Plan wet dry".
    heads_numbers = counts(table.first_column) and len(tables[0].headings) >= table.width
    return above[-1] if heads_numbers or not tables[0].header_may_be_title else None


def _names_each_column(table: Table) -> bool:
    """Whether the header has a name for each column, or for each but the first."""
    names = table.headings
    if len(names) == table.width:
        return all(names[1:])
    return len(names) == table.width - 1 > 1 and all(names) and not _has_blank_corner(table)


def _has_blank_corner(table: Table) -> bool:
    """Whether the first row of numbers begins as a header does, and so needs none above it."""
    row = table.first_row
    return row[0] == "" or (len(row) == table.width - 1 and counts(row))


def _is_sentence(table: Table) -> bool:
    """Whether the header is a title such as "My game", which was cut at its spaces or commas."""
    words = table.headings
    if len(words) < 2 or table.separator not in (" ", ",") or not table.header_may_be_title:
        return False
    is_prose = words[0][:1].isupper() and all(word[:1].islower() for word in words[1:])
    return is_prose or bool(TITLE.match(words[0]) and not all(map(TITLE.match, words[1:])))
