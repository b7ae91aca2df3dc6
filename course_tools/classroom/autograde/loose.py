"""What an entry that cannot be read might mean. This only decides whether a marker sees it."""

import ast
import re
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ...exact import Notation, NumberError, narrow
from ...exercises.answers.forms import AnyMix, Grid, Number, Numbers
from ...exercises.question import Part, entries
from .reader import evaluate

_FIGURES = re.compile(r"\d*[.,]?\d+")
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**"})
_IN_WORDS = re.compile(
    r"\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twel|thir|fif|twent|fort|hundred"
    r"|half|quarter|all\b|always|rest\b|same|sqrt|root)|√|[^\W\d_a-z]",
    re.IGNORECASE,
)
_MOST_FIGURES = 6


def loose_readings(part: Part, value: object) -> list[Any] | None:
    """Answers to try for one that has the right shape, or None if it could mean anything.

    >>> loose_readings(Part("value", "", Number(), Fraction(3)), "17 over 7")
    ['17/7', '17', '-17', '7', '-7', '17/7', '-17/7']
    """
    if isinstance(part.form, AnyMix) and isinstance(value, str):
        value = value.split(",")
    given, key = entries(value), entries(part.answer)
    is_free = isinstance(part.form, AnyMix) or part.form == Grid()
    has_shape = isinstance(part.form, Number | Numbers | Grid) and len(given) == len(key)
    if not (is_free or has_shape) or not all(isinstance(x, str | int) for x in given):
        return None
    meanings = [_meanings(str(x)) for x in given]
    if not all(meanings):
        return None
    tries = [[x[min(k, len(x) - 1)] for x in meanings] for k in range(max(map(len, meanings)))]
    if has_shape:
        pairs = zip(meanings, key, strict=True)
        tries.insert(0, [min(own, key=lambda x: abs(x - right)) for own, right in pairs])
    return [_shaped(value, iter(x)) for x in tries]


def _meanings(entry: str) -> list[Fraction]:
    """Its sum, each figure in it and their quotients. A sign or a word such as "nil" may be 0."""
    with suppress(NumberError):
        return [Notation().read(entry)]
    text = narrow(entry).translate(_SIGNS)
    figures = [Fraction(x.replace(",", ".")[:30]) for x in _FIGURES.findall(text)]
    if _IN_WORDS.search(text) or len(figures) > _MOST_FIGURES:
        return []
    found = figures + [a / b for a, b in pairwise(figures) if b]
    found += [x / 100 for x in figures if re.search("%|cent", text)]
    for side in text.split("="):
        with suppress(Exception):
            found.append(Fraction(evaluate(ast.parse(side.strip(), mode="eval").body, {})))
    return [y for x in found for y in (x, -x)] or [Fraction(0)]


def _shaped(like: object, numbers: Any) -> Any:
    if isinstance(like, list | tuple):
        return [_shaped(x, numbers) for x in like]
    return str(next(numbers))
