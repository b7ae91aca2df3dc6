"""All that a sealed assignment says of an answer. It has the form, and never the right answer."""

import re
from typing import Literal, NamedTuple

from ...wording import listed
from ..answers.cleaning import read_clean
from ..answers.forms import Choice, Choices, Form
from ..answers.plain import Plain, Unreadable, is_blank

_SHORT_DECIMAL = re.compile(r"(?<![\w./])(?:\d*\.\d{1,2}%?|\d+%)(?![\w./])")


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
        read_clean(form, data)
    except Unreadable as error:
        return Legibility("unreadable", unreadable(form, error, typed))
    short = list(dict.fromkeys(_SHORT_DECIMAL.findall(text)))
    if short and not isinstance(form, Choice | Choices):
        words = (
            f"This can be read, but {listed(short[:3])} will be taken as exact. If you rounded, "
            "give a fraction or three decimal places, or it will be marked wrong."
        )
        return Legibility("short", words)
    return Legibility("readable", "This can be read, and will be marked.")


def unreadable(form: Form, error: Unreadable, typed: bool) -> str:
    """`typed` says that the answer was typed as Python, and not into a page's fields."""
    return f"I could not read this: {error}." + f" Give {form.describe()}." * typed
