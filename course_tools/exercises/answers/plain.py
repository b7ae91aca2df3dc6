"""Whatever a student assigned, as bounded JSON data.

Every answer passes through here before it is read, so the notebook's check and the grader see
the same thing. A blank is None and a number is its exact text. Other objects are tagged:
{"pairs": [[key, value], …]}, {"set": […]} or {"odd": "why it cannot be read"}.
"""

from decimal import Decimal
from numbers import Number
from typing import Any

from ...exact import NumberError, narrow, to_fraction
from ...game import Game

Plain = None | bool | str | list[Any] | dict[str, Any]

MAX_ITEMS = 2000
MAX_TEXT = 5000
_MAX_DEPTH = 4
_LIBRARIES = ("numpy", "sympy", "pandas")


class Unreadable(Exception):
    """An answer has the wrong shape. The message is a clause that says how."""


class _TooLarge(Exception):
    pass


def to_plain(answer: object) -> Plain:
    """The answer as JSON data. This never raises."""
    items = text = 0

    def convert(value: Any, depth: int) -> Plain:
        nonlocal items, text
        items += 1
        if items > MAX_ITEMS or depth > _MAX_DEPTH:
            raise _TooLarge
        value = _unwrapped(value)
        if isinstance(value, dict):
            pairs = ([convert(x, depth + 1) for x in pair] for pair in dict.items(value))
            return {"pairs": list(pairs)}
        for kind in (list, tuple, range, set, frozenset):
            if isinstance(value, kind):
                members = [convert(x, depth + 1) for x in kind.__iter__(value)]  # type: ignore[arg-type]
                return {"set": sorted(members, key=str)} if kind in (set, frozenset) else members
        single = _single(value)
        text += len(single) if isinstance(single, str) else 0
        if text > 10 * MAX_TEXT:
            raise _TooLarge
        return single

    try:
        return convert(answer, 0)
    except _TooLarge:
        return {"odd": "it is far larger than any answer here"}
    except Exception:
        return {"odd": "it is not made of numbers, words or lists"}


def _unwrapped(value: Any) -> Any:
    """Games and the containers and scalars of NumPy, SymPy and pandas, as Python's own."""
    if isinstance(value, Game):
        return value.payoffs
    kind = type(value)
    if kind.__module__.partition(".")[0] not in _LIBRARIES:
        return value
    if shape := getattr(value, "shape", ()):
        if max(shape) > MAX_ITEMS or getattr(value, "size", 0) > MAX_ITEMS:
            raise _TooLarge
        if kind.__name__ == "Series" and all(isinstance(key, str) for key in value.index):
            return value.to_dict()
        return value.tolist() if kind.__module__.startswith("sympy") else list(value.__array__())
    if kind.__name__ == "Float":
        return float(value)
    if kind.__name__ in ("ndarray", "bool", "bool_"):
        return value.item()
    return value


def _single(value: object) -> Plain:
    if value is None or value is Ellipsis:
        return None
    if type(value) is bool:
        return value
    if isinstance(value, str):
        if str.__len__(value) > MAX_TEXT:
            raise _TooLarge
        return str.encode(value, errors="replace").decode()
    if isinstance(value, Number | Decimal):
        try:
            return str(to_fraction(value))
        except NumberError as error:
            return {"odd": str(error)}
    if callable(value):
        return {"odd": "it is a function, which gives its result only with () after it"}
    return {"odd": f"it is not a number, a word or a list, but of type {type(value).__name__[:40]}"}


def as_list(data: Plain) -> list[Any]:
    if isinstance(data, list):
        return data
    if isinstance(data, dict) and "odd" in data:
        raise Unreadable(str(data["odd"])[:200])
    if isinstance(data, dict) and "set" in data:
        raise Unreadable("curly brackets lose order and repeats, so use square ones")
    raise Unreadable("it is not a list")


def is_blank(data: Plain) -> bool:
    """Whether nothing has been filled in. An empty list is an answer: "none of them"."""
    if isinstance(data, list):
        return bool(data) and all(map(is_blank, data))
    return data is None or (
        isinstance(data, str) and narrow(data).strip() in ("", "...", "…", "……")
    )
