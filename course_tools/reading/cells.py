"""What one cell holds: a name, a payoff, or something that was meant to be a payoff."""

import re
import unicodedata
from collections.abc import Sequence

from ..errors import quote
from ..exact import Exact, Notation, NumberError, is_numeric, to_fraction
from .rows import Cell

_PAIR = re.compile(r"\(([^(),;]+)[,;]([^(),;]+)\)|([^(),;]+),([^(),;]+)")
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mrz|mai|okt|dez|ene|abr|ago|dic|fév|avr"
    r"|juin|juil|aoû|déc)[a-zé]?\.?"
)
_DATE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d+)?|{_MONTH}[-./ ]+\d+"
    r"|\d{1,4}([-./])\d\d?\1\d{1,4}(?:[ T][\d:.]+)?",
    re.IGNORECASE,
)
_MISSING = re.compile(
    r"[-+−]?(?:nan|inf|infinity|∞)|n/?a|null|true|false|#.*[!?]|#n/a|=.*|[-–—?#]+"
)
_ENDS_IN_NUMBERS = re.compile(r"[\s,;|][-−]?[\d./]+[\s,;|]+[-−]?[\d./]+$")


def is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or is_numeric(cell)


def is_pair(cell: Cell) -> bool:
    """Whether the cell holds a payoff for each player, as (3, −3) does."""
    return not is_number(cell) and all(map(is_number, halves(cell) or [""]))


def halves(cell: Cell) -> list[str]:
    match = _PAIR.fullmatch(str(cell))
    return [half.strip() for half in match.groups() if half] if match else []


def is_name(cell: Cell) -> bool:
    """Whether the cell cannot have been meant as a payoff, even a mistyped or missing one."""
    if not isinstance(cell, str) or not cell or is_number(cell):
        return False
    if _MISSING.fullmatch(cell.lower()) or is_date(cell) or _ENDS_IN_NUMBERS.search(cell[-80:]):
        return False
    return any(map(str.isalpha, cell)) or not any(map(str.isdigit, cell)) or is_pair(cell)


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) < 40 and bool(_DATE.fullmatch(cell))


def counts(cells: Sequence[Cell]) -> bool:
    """Whether the cells run 1, 2, 3 or 0, 1, 2, as numbered strategies do."""
    texts = list(map(str, cells))
    return any(texts == [str(k + first) for k in range(len(cells))] for first in (0, 1))


def as_name(cell: Cell) -> str:
    return " ".join(unicodedata.normalize("NFC", str(cell)).split())


def read_cell(cell: Cell, notation: Notation) -> Exact:
    """The payoff in a cell. Raises NumberError, with advice where the cause is a common one."""
    if not isinstance(cell, str):
        return to_fraction(cell)
    if len(cell) < 20 and cell.removeprefix("-").isdecimal():
        return int(cell)
    try:
        return notation.read(cell)
    except NumberError:
        if is_date(cell):
            why = "is a date, which a spreadsheet makes of a fraction. For 1/2, type =1/2"
        elif re.fullmatch(r"[$£€]?(\([\d.,]+\)|[\d.,]+-)", cell):
            why = "is not a number. Put a minus sign before a loss"
        else:
            raise
    raise NumberError(f"{quote(cell)} {why}")
