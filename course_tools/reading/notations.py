"""Text to a game: recognise its notation, and cut it into rows of cells."""

import re

from ..errors import GameError
from ..exact import narrow
from .brackets import bracketed_rows
from .cells import is_number
from .delimited import delimited_rows, split_loosely
from .nfg import read_nfg
from .r_matrix import r_rows, without_r_margins
from .readings import Readings, Shape
from .rows import RawTable, Row, numbered
from .tables import table_readings

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\x1a\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_NAMES_OR_CELLS = re.compile(r"[^\W\d]|[\t|]")
_FENCE = re.compile(r"^ {0,8}(?:```|~~~)[\w-]* *$", re.MULTILINE)
_INLINE_MATHS = re.compile(r"\\\((.{1,80}?)\\\)")
_ENVIRONMENT = re.compile(r"\\begin\{(array|tabular|[pbBvV]?matrix|smallmatrix)\*?\}")
_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")
_COLUMN_SPEC = re.compile(r"\s*(?:\[\w\])?\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}")
_RULES = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|(?:cline|phantom)\{[^{}]*\})")
_SPACING = re.compile(r"\\[,;:! ]|\\(?:q?quad|displaystyle|left|right)\b|[~$]")
_FONT = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm)|mbox|boxed|underline)\{([^{}]*)\}")
_SPAN = re.compile(r"\\multi(column|row)\{(\d{1,3})\}\{[^{}]*\}\{([^{}]*)\}")


def parse(text: str, shape: Shape | None, *, typed: bool) -> Readings:
    """The games in this text, which was either typed or saved in a file."""
    text = _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    # In an ordinary Python string, \begin and \frac start with a backspace and a form feed.
    if "\begin" in text or "\frac" in text:
        raise GameError('Python has changed the backslashes of this LaTeX. Write it as r"...".')
    text = _FENCE.sub("", text)
    # In a spreadsheet's cells, or among names, a full-width comma or bracket may part nothing.
    if typed and not text.isascii() and not _NAMES_OR_CELLS.search(plain := narrow(text)):
        text = plain
    if re.match(r"\s*NFG\s+\d", text):
        return Readings(read_nfg(text))
    if re.match(r"\s*EFG\s+\d", text):
        raise GameError("This is a Gambit game tree. Export it from Gambit as an .nfg file.")
    return table_readings(_table(text, typed), shape)


def _table(text: str, typed: bool) -> RawTable:
    text = _INLINE_MATHS.sub(lambda maths: maths[1] if is_number(maths[1]) else maths[0], text)
    if _ENVIRONMENT.search(latex := _LATEX_COMMENT.sub("", text)):
        cells = _latex_rows(latex)
        # LaTeX marks a corner with an empty cell, so a full array of numbers has no names.
        full = len({len(row.cells) for row in cells}) == 1
        return RawTable(cells, bare=full and all(is_number(x) for row in cells for x in row.cells))
    text = without_r_margins(text)
    if rows := r_rows(text) or bracketed_rows(text):
        return RawTable(rows, bare=True)
    if ";" in (line := text.strip().rstrip(";")) and "\n" not in line:
        return RawTable(_semicolon_rows(line, typed), bare=True)
    return delimited_rows(text)


def _semicolon_rows(line: str, typed: bool) -> list[Row]:
    if not typed and not re.search(r"\d,?\s+[-−.\d]", line):
        raise GameError(
            "The file is one line, so its semicolons could separate columns or rows. Write one "
            "row as [1, 2, 3], or put each row on a line of its own."
        )
    return numbered(map(split_loosely, line.split(";")))


def _latex_rows(text: str) -> list[Row]:
    start, *others = _ENVIRONMENT.finditer(text)
    if others:
        raise GameError("There is more than one LaTeX array. Give just one.")
    before, text = text[: start.start()], text[start.end() :]
    if start[1] in ("array", "tabular") and (spec := _COLUMN_SPEC.match(text)):
        text = text[spec.end() :]
    text, _, after = text.partition("\\end{")
    before = re.sub(r"\\left.|[\s(\[]", "", before[-60:])
    after = re.sub(r"\\right.|[\s)\]]", "", after.partition("}")[2][:60])
    if re.search(r"(?:[-−]|frac\{.*\}|(?:^|[=$])[\d./]+)(?:\\cdot|\\times)?$", before) or (
        after.startswith(("^", "'", "/"))
    ):
        raise GameError("The array has a factor or a power outside it. Work that in first.")
    return numbered(map(_latex_cells, re.split(r"\\\\(?:\[[^\]]{0,9}\])?", text)))


def _latex_cells(line: str) -> list[str]:
    line = _FONT.sub(r"\1", _SPACING.sub(" ", _RULES.sub("", line))).replace("{,}", ".")
    line = _SPAN.sub(lambda m: m[3] + "&" * (int(m[2]) - 1) * (m[1] == "column"), line)
    return [cell.replace("\\&", "&").strip() for cell in re.split(r"(?<!\\)&", line)]
