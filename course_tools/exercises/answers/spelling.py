"""Reading the names of options, however they are spelt."""

import re
from collections.abc import Sequence

from ...errors import quote
from ...exact import narrow
from .plain import Plain, Unreadable, as_list

_KINDS = ("row", "column", "col")
_FILLERS = (*_KINDS, "rows", "columns", "line", "lines", "none", "and", "then", "always")


def _words(data: Plain) -> list[str]:
    if isinstance(data, bool):
        return ["yes" if data else "no"]
    if isinstance(data, str):
        text = " ".join(narrow(data).casefold().replace("−", "-").split()).removesuffix(".")
        text = text.replace(" /", "/").replace("/ ", "/")
        return re.findall(r"[^\s,;()\[\]{}\"'“”‘’_]+", text)
    if isinstance(data, dict) and "set" in data:
        data = data["set"]
    return [word for item in as_list(data) for word in _words(item)]


def named_options(data: Plain, options: Sequence[str]) -> list[str]:
    """The options that the answer spells out, however it was split into lists and text."""
    if isinstance(data, str) and data.strip() in options:
        return [data.strip()]
    words = _words(data)
    spellings = sorted(((_words(x), x) for x in options), key=lambda pair: -len(pair[0]))
    spellings += [
        (list(spelling), x)
        for x in options
        for spelling in _other_spellings(x)
        if sum(spelling in _other_spellings(other) for other in options) == 1
    ]
    chosen, start = [], 0
    while start < len(words):
        for spelling, option in spellings:
            if spelling and words[start : start + len(spelling)] == spelling:
                chosen.append(option)
                start += len(spelling)
                break
        else:
            if words[start] not in _FILLERS:
                raise _stray(words, start, options)
            start += 1
    return chosen


def _stray(words: list[str], start: int, options: Sequence[str]) -> Unreadable:
    """Why the words from here on name no option."""
    if start and words[start - 1] in _KINDS:
        start -= 1
    for option in options:
        kind, *name = _words(option) or [""]
        if kind in _KINDS and name and words[start : start + len(name)] == name:
            label = option.partition(" ")[2]
            return Unreadable(f'say whether {label} is a row or a column, as in "{option}"')
    return Unreadable(f"{quote(' '.join(words[start:]))} is not one of the choices")


def _other_spellings(option: str) -> set[tuple[str, ...]]:
    """Other ways to type a name: y1 or y_1 for y₁, col B for column B, true for yes."""
    words = _words(option)
    digits = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
    swaps = {"column": "col", "yes": "true", "no": "false"}
    return {
        tuple(word.translate(digits) for word in words),
        tuple(swaps.get(word, word) for word in words),
        ("".join(words).translate(digits),),
        tuple(_words(re.sub("([₀-₉]+)", r"_\1", option).translate(digits))),
    }
