"""All that a sealed assignment says of an answer. It has the form, and never the right answer."""

import re
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ...exact import narrow
from ...wording import listed
from ..answers.cleaning import read_clean
from ..answers.forms import Choice, Choices, Form
from ..answers.plain import Plain, Unreadable, is_blank
from ..question import entries

_SHORT_DECIMAL = re.compile(r"(?<![\w./])(?:\d*\.\d{1,2}%?|\d+ ?%)(?![\w./])")
_WITH_COMMA = re.compile(r"(?<![\w./,])(\d{1,30},\d{1,2})(?![\w./]|,\d)")


class Legibility(NamedTuple):
    status: Literal["readable", "short", "unreadable", "blank"]
    feedback: str


def legibility(form: Form, data: Plain, text: str, typed: bool = True) -> Legibility:
    """`text` is the answer as it was written, since 0.15 and 3/20 are the same data.

    >>> from ..answers.forms import Number
    >>> [legibility(Number(), "3/20", text).status for text in ("0.15", "0.150", "3/20")]
    ['short', 'readable', 'readable']
    """
    if is_blank(data):
        return Legibility("blank", "No answer yet.")
    try:
        value = read_clean(form, data)
    except Unreadable as error:
        return Legibility("unreadable", unreadable(form, error, typed))
    if not isinstance(form, Choice | Choices) and (short := _short_decimals(narrow(text), value)):
        words = (
            f"This can be read, but {listed(short[:3])} will be taken as exact. If you rounded, "
            "give a fraction or three decimal places, or it will be marked wrong."
        )
        return Legibility("short", words)
    return Legibility("readable", "This can be read, and will be marked.")


def _short_decimals(text: str, value: Any) -> list[str]:
    # Only the value that was read shows whether 0,15 is one number or two.
    sizes = {abs(x) for x in entries(value)}
    with_comma = [x for x in _WITH_COMMA.findall(text) if Fraction(x.replace(",", ".")) in sizes]
    return list(dict.fromkeys([*_SHORT_DECIMAL.findall(text), *with_comma]))


def unreadable(form: Form, error: Unreadable, typed: bool) -> str:
    """`typed` says that the answer was typed as Python, and not into a page's fields."""
    return f"I could not read this: {error}." + f" Give {form.describe()}." * typed
