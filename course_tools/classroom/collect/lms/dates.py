"""Times as an LMS writes them for people, in the language of its site."""

import re
from datetime import datetime

from ...course.people import folded

_MONTHS = """
    january januar janner janvier enero gennaio januari janeiro
    february februar fevrier febrero febbraio februari fevereiro
    march marz mars marzo maart marco
    april avril abril aprile
    may mai mayo maggio mei maio
    june juni juin junio giugno junho
    july juli juillet julio luglio julho
    august aout agosto augustus
    september septembre septiembre settembre setembro
    october oktober octobre octubre ottobre outubro
    november novembre noviembre novembro
    december dezember decembre diciembre dicembre dezembro
"""
_NUMBERED = {x: k for k, line in enumerate(_MONTHS.strip().split("\n"), 1) for x in line.split()}
_PARTS = re.compile(r"(.*\d{4}\D.*?)(?<!\d)(\d{1,2})[:_.]?(\d\d)\s?(?:([AP])\.?\s?M\.?)?", re.I)
_IN_FIGURES = re.compile(r"(\d{4})\s?[年년]\s?(\d\d?)\s?[月월]\s?(\d\d?)\s?[日일]")
_HALVES = {"A": ("上午", "午前", "오전"), "P": ("下午", "午後", "오후")}


def read_time(text: str) -> datetime | None:
    """None unless it is certain. So a date such as 7/10/2027 is not read.

    >>> str(read_time("Oct 5, 2026 914 PM")), str(read_time("mardi 5 octobre 2027, 09:20"))
    ('2026-10-05 21:14:00', '2027-10-05 09:20:00')
    """
    if not (found := _PARTS.fullmatch(text)) or not (date := _date(found[1])):
        return None
    halves = [half for half, words in _HALVES.items() if any(x in text for x in words)]
    hour, half = int(found[2]), (found[4] or "".join(halves)).upper()
    try:
        return datetime(*date, hour % 12 + 12 * (half == "P") if half else hour, int(found[3]))
    except ValueError:
        return None


def _date(text: str) -> tuple[int, int, int] | None:
    if found := _IN_FIGURES.search(text):
        return int(found[1]), int(found[2]), int(found[3])
    words = [folded(x) for x in re.findall(r"[^\W\d]{3,}", text)]
    months = {k for name, k in _NUMBERED.items() if any(map(name.startswith, words))}
    numbers = sorted(re.findall(r"\d+", text), key=len)
    if len(months) != 1 or len(numbers) != 2 or len(numbers[0]) > 2 or len(numbers[1]) != 4:
        return None
    return int(numbers[1]), months.pop(), int(numbers[0])
