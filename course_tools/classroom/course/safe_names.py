"""Names that are safe as folders on any disk, and as nbgrader's glob patterns."""

import re
import unicodedata
from collections.abc import Container

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def safe_id(wanted: str, taken: Container[str]) -> str:
    """An id like the one wanted, whose lower-case form is not taken.

    >>> safe_id("Zoë [*]", set()), safe_id("../x", set()), safe_id("Ann", {"ann"})
    ('Zoe', 'x', 'Ann-2')
    """
    letters = "".join(x for x in unicodedata.normalize("NFKD", wanted) if not _is_accent(x))
    base = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", letters))
    base = _cut(base, 80).strip("_.@-") or "student"
    if _DEVICE.match(base):
        base = f"id_{base}"
    return _free(base, "", taken)


def safe_path(path: tuple[str, ...], taken: Container[str]) -> str:
    """A relative path like this one, whose lower-case form is not taken."""
    parts = [*(_safe_part(part, 60) for part in path[:-1][-4:]), ""]
    stem, dot, suffix = path[-1].rpartition(".")
    if not stem or len(suffix) > 10:
        stem, dot, suffix = path[-1], "", ""
    ending = dot + _safe_part(suffix, 40) if suffix else ""
    return _free("/".join(parts) + _safe_part(stem, 120), ending, taken)


def _safe_part(name: str, size: int) -> str:
    name = _cut(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name), size).rstrip(". ") or "_"
    return f"_{name}" if _DEVICE.match(name) else name


def _free(stem: str, ending: str, taken: Container[str]) -> str:
    name, count = stem + ending, 1
    while name.casefold() in taken:
        count += 1
        name = f"{stem}-{count}{ending}"
    return name


def _cut(text: str, size: int) -> str:
    return text.encode("utf-8", "replace")[:size].decode("utf-8", "ignore")


def _is_accent(letter: str) -> bool:
    return "\u0300" <= letter <= "\u036f"
