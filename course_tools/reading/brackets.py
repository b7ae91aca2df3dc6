"""Matrices in brackets, as Python, NumPy, MATLAB and Mathematica write them."""

import re
from typing import Any

from ..errors import GameError
from ..matrix import MAX_STRATEGIES, check_size
from .delimited import split_loosely
from .rows import Row, numbered

_OPENING = re.compile(r"(?:\w{1,40} ?= ?)?(?:[A-Za-z_.]{1,40}(?=\())?(?=[\[({])")
_KEYWORD = re.compile(r", {0,4}dtype ?= ?[\w.]+")
_FRACTION = re.compile(r"Fraction\((-?\d+), ?(\d+)\)")
_LATEX = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
# MATLAB's comments. After a number, % is a percentage unless words follow it.
_COMMENT = re.compile(r"(?:^|(?<=[;\[\]]))[ \t]{0,80}%.*|[ \t]%+ ?[A-Za-z].*", re.MULTILINE)
_TOKEN = re.compile(r"[\[\](){}]|[^\[\](){}]+")
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_GAP = " \t\n\xa0,;"
# Between any two brackets come at most one pair of payoffs and one gap.
_MAX_TOKENS = 4 * (MAX_STRATEGIES + 1)


def bracketed_rows(text: str) -> list[Row] | None:
    """The rows of a matrix in brackets, or None if the text is written in some other way."""
    text = re.sub(r"(?:^|(?<=\s))# .*", "", text) if "# " in text else text
    text = _COMMENT.sub("", text) if "%" in text else text
    text = text.strip().rstrip(";.")
    if not (opening := _OPENING.match(text)):
        return None
    text = _LATEX.sub(r"\1/\2", _FRACTION.sub(r"\1/\2", _KEYWORD.sub("", text[opening.end() :])))
    if _is_table(text):
        return None
    items = _nest(text)
    while len(groups := _groups(items)) == 1:
        items = groups[0]
        if not _groups(items):
            lines = re.split("[;\n]" if "," not in "".join(items) else ";|(?<!,)\n", "".join(items))
            return _rows([_entries(line) for line in lines if line.strip()])
    return _rows([_row(group) for group in _groups(items)])


def _is_table(text: str) -> bool:
    """Whether the opening bracket is only part of a name, a title or a pair of payoffs."""
    if text[0] != "(" and not re.match(r".\s*[A-Za-z]", text):
        return False
    if re.match(r"\(\s*[\[({]", text):
        return False
    lines = text.split("\n")
    is_row = re.compile(r"\s*\([^()]*\)[ ,;]*").fullmatch
    return len(lines) > 1 and not all(is_row(line) for line in lines if line.strip())


def _nest(text: str) -> list[Any]:
    """Lists within lists, one for each pair of brackets, holding the text between them."""
    stack: list[list[Any]] = [[]]
    awaited = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in _CLOSING:
            awaited.append(_CLOSING[token])
            stack[-1].append([])
            stack.append(stack[-1][-1])
            if len(awaited) > 5:
                raise GameError("The brackets are nested too deeply for a matrix.")
        elif token in _CLOSING.values():
            if not awaited or awaited.pop() != token:
                raise GameError(f"The bracket {token} at character {match.end()} has no partner.")
            stack.pop()
        else:
            stack[-1].append(token)
        if len(stack[-1]) > _MAX_TOKENS:
            raise GameError(f"A list has more than {MAX_STRATEGIES} entries, which is the limit.")
    if awaited:
        raise GameError(f"A closing bracket {awaited[-1]} is missing.")
    return stack[0]


def _groups(items: list[Any]) -> list[list[Any]]:
    """The bracketed groups among these items, with nothing but separators between them."""
    groups = [item for item in items if isinstance(item, list)]
    if groups and any(isinstance(item, str) and item.strip(_GAP) for item in items):
        raise GameError(
            "Something stands outside the rows' brackets. Write a game as [[7, 2], [-1, 6]]."
        )
    return groups


def _row(items: list[Any]) -> list[str]:
    if not (pairs := _groups(items)):
        return _entries("".join(items))
    if any(map(_groups, pairs)):
        raise GameError("The brackets are nested too deeply for a matrix.")
    return [f"({''.join(pair)})" for pair in pairs]


def _entries(text: str) -> list[str]:
    return [entry.strip(" \n'\"") for entry in split_loosely(text)]


def _rows(lines: list[list[str]]) -> list[Row]:
    check_size(len(lines), 0)
    rows = numbered(lines)
    if not rows:
        raise GameError("The game is empty: it needs at least one row and one column.")
    for number, line in enumerate(lines, 1):
        if not any(line):
            raise GameError(f"Row {number} is empty.")
    return rows
