"""A table with one row to a line, and tabs, semicolons, bars, commas or spaces between cells."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from ..errors import GameError
from ..matrix import check_size
from .cells import is_name, is_number, is_pair
from .file_formats import csv_rows
from .rows import MAX_CELLS, RawTable, numbered

# In order of precedence: "1,5;2,5" is two decimals, and "7, 2" is not "7," and "2".
_SEPARATORS = "\t;|, "
_MAX_LINES = 100_000
_SAMPLE = 40
_HINT = re.compile(r'"?sep=(.)"?[,;]*(?=\n)')
_RULE = re.compile(r"[-=_:+| \t─┼]*")
# A word. Quotes, round brackets, "1 / 2", "Ann \ Ben" and a no-break space in 1 200 hold together.
_WORD = re.compile(
    r'"[^"]{0,200}"|(?:\([^()]{0,200}\)|(?<=\d) ?/ ?(?=\d)|(?<=\w) ?\\ ?(?=[^\W\d])(?![dt]?frac)'
    r"|(?<=\d)[\xa0\u202f](?=\d{3}\b)|[^\s|])+"
)
_PAIR = re.compile(r'(?<!["\w])\( ?[-−]?[\d./]{1,30} ?, ?[-−]?[\d./]{1,30} ?\)(?!")')
_NAME_AND_COLON = re.compile(r"^([^\W\d][^:,;\n]{0,40}): +(?=[-−\d])", re.MULTILINE)


def delimited_rows(text: str) -> RawTable:
    """The cells, cut at whichever separator turns most lines into numbers."""
    if text.count("\n") > _MAX_LINES:
        text = text.rstrip(" \t\n,;")
        if text.count("\n") > _MAX_LINES:
            check_size(_MAX_LINES, 0)
    lines = [line if _has_content(line) else "" for line in text.split("\n")]
    if ";" in text and not any(";" in line.rstrip(" ;") for line in lines):
        lines = [line.rstrip(" ;") for line in lines]
    if hint := _HINT.match(text):
        separator, lines[0] = hint[1], ""
    else:
        sample = list(islice(filter(None, lines), _SAMPLE))
        separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
        if _fit(sample, separator) == (0, 0):
            separator = max("\t;,", key="".join(sample).count)
    text = "\n".join(lines)
    if len(_NAME_AND_COLON.findall(text)) == len(list(filter(None, lines))):
        text = _NAME_AND_COLON.sub(lambda m: f'"{m[1]}"{separator}', text)
    try:
        return RawTable(numbered(_split(text, separator)), separator)
    except csv.Error:
        raise GameError("A cell is far too long. Look for a quotation mark left open.") from None


def split_loosely(row: str) -> list[str]:
    """The entries of one row, between commas if it has any, or else between spaces."""
    row = row.strip()
    if row.startswith("(") and len(words := _words(row.replace("),", ") "))) > 1:
        return words
    if row.startswith(("(", "[")) and row.endswith((")", "]")):
        row = row[1:-1]
    return row.split(",", MAX_CELLS + 1) if "," in row else _words(row)


def _has_content(line: str) -> bool:
    is_rule = _RULE.fullmatch(line) and re.search("[-=_─]{2}|:-|-:", line)
    return not is_rule and not line.lstrip().startswith("# ") and bool(line.strip())


def _words(line: str) -> list[str]:
    # A printed game has a bar after each row's name, which may be several words.
    name, bar, rest = line.partition("|")
    if bar and "|" not in rest and is_name(name.strip()):
        return [name.strip(), *_words(rest)]
    return [word[0].strip('"') for word in islice(_WORD.finditer(line), MAX_CELLS + 1)]


def _split(text: str, separator: str) -> Iterator[list[str]]:
    if separator == " ":
        return map(_words, text.split("\n"))
    if separator == "|":
        return (line.strip().removeprefix("|").split("|") for line in text.split("\n"))
    if separator == "," and "(" in text:
        text = _PAIR.sub(r'"\g<0>"', text)
    return csv_rows(text, separator)


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines become a first cell and then only numbers, and how many become some."""
    whole = partly = 0
    for line in lines:
        if len(line) > 20_000:
            line = line[:20_000].rpartition(separator)[0]
        cells = [cell.strip() for cell in next(_split(line, separator), [])[:50] if cell.strip()]
        numbers = [is_number(cell) or is_pair(cell) for cell in cells[1:]]
        # "7,<tab>2" is separated by its comma.
        if any(numbers) and not cells[0].endswith((",", ";")):
            whole += all(numbers)
            partly += 1
    return partly + whole, whole
