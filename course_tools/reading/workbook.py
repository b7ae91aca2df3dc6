"""The game in an Excel workbook."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from ..errors import GameError, quote
from ..game import letter
from .cells import is_number
from .file_formats import visible_sheets
from .readings import Readings, Shape
from .rows import Cell, RawTable, numbered
from .tables import table_readings


def read_workbook(data: bytes, shape: Shape | None) -> Readings:
    """The games on the one visible sheet that holds a table of numbers."""
    with visible_sheets(data, formulas=True) as typed, visible_sheets(data) as computed:
        sheets = {a.title: numbered(_lines(a, b)) for a, b in zip(typed, computed, strict=True)}
    counts = {
        name: sum(is_number(cell) for row in rows[:50] for cell in row.cells[:50])
        for name, rows in sheets.items()
    }
    # A sheet of notes may hold a number or two.
    least = 4 if max(counts.values(), default=0) >= 4 else 1
    tables = [name for name, count in counts.items() if count >= least]
    tables = tables or [name for name, rows in sheets.items() if rows][:1]
    if not tables:
        raise GameError("The workbook is empty.")
    if len(tables) > 1:
        raise GameError(
            f"The sheets {quote(tables[0])} and {quote(tables[1])} both hold numbers. "
            "Hide the sheets that you do not want, or save the right one as .csv."
        )
    found = table_readings(RawTable(sheets[tables[0]]), shape)
    if found.refusal:
        return found._replace(refusal=f"Sheet {quote(tables[0])}: {found.refusal}")
    return found


def _lines(typed: Any, computed: Any) -> Iterator[list[Cell]]:
    """Each row's values. The results of formulas are read only as far as they are needed."""
    results = enumerate(computed.iter_rows(), 1)
    for number, cells in enumerate(typed.iter_rows(), 1):
        if formulas := [j for j, cell in enumerate(cells) if cell.data_type == "f"]:
            cells = next(row for k, row in results if k == number)
        for j in formulas:
            if cells[j].value is None and cells[j].data_type == "n":
                raise GameError(
                    f"Sheet {quote(typed.title)}: the formula in cell {letter(j)}{number} has no "
                    "saved result. Open the workbook in a spreadsheet and save it again."
                )
        yield [_cell(cell.value) for cell in cells]


def _cell(value: object) -> Cell:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, bool | time | timedelta):
        return str(value)
    return value if isinstance(value, int | float) else str(value or "")
