"""The cells of a roster or a file of marks, however a spreadsheet saved them."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ...errors import CourseError, GameError
from ...reading.file_formats import OLD_EXCEL, ZIP, csv_rows, decode, visible_sheets
from .people import folded

Rows = list[list[str]]

MAX_BYTES = 20_000_000
ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


def readings(path: Path, kind: str) -> Iterator[Rows]:
    """Each table that the file might be: one for each separator, or for each sheet."""
    file = f"The {kind} {path}"
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"{file} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise CourseError(f"{file} is over the limit of {MAX_BYTES // 10**6} MB.")
    if data.startswith((ZIP, OLD_EXCEL)):
        yield from _sheets(data, file)
        return
    text = decode(data).replace("\0", "").rstrip("\x1a")
    for separator in ",;\t|":
        try:
            yield [[_tidy(cell) for cell in row] for row in csv_rows(text, separator)]
        except csv.Error:
            continue


def plain_signs(text: str) -> str:
    """With ordinary brackets, colons and spaces for the wide ones of Chinese and Japanese."""
    return unicodedata.normalize("NFKC", text)


def plain_id(cell: str) -> str:
    """An id without what a spreadsheet or Brightspace puts round it: ="007", '007, #007, 7.0."""
    value = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("'#").strip()
    if re.fullmatch(r"[1-9]\d{0,2}([,\s'’]\d{3})+(\.00?)?|[1-9]\d{0,2}(\.\d{3})+(,00?)?", value):
        return re.sub(r"\D", "", re.sub(r"[.,]00?$", "", value))
    value = re.sub(r"^(\d+)[.,]00?$", r"\1", value)
    return "" if not folded(value) or value.casefold() in ("n/a", "null") else value


def _sheets(data: bytes, file: str) -> list[Rows]:
    try:
        with visible_sheets(data) as sheets:
            return [
                [[_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
                for sheet in sheets
            ]
    except GameError as error:
        raise CourseError(f"{file} cannot be read. {error}") from error


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, int | float) and value == int(value):
        # The format 00000 is how a spreadsheet keeps an id's first zeros.
        width = len(number_format) if number_format and not number_format.strip("0") else 0
        return str(int(value)).zfill(width)
    return "" if value is None else _tidy(str(value))


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b\u200e\u200f").strip()
