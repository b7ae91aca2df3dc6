"""Dates and lengths of time, in any spelling that has only one reading."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import available_timezones

from dateutil import parser

from .entry import YamlEntry, quoted

_END_OF_DAY = time(23, 59, 59)
_CLOCK = re.compile(
    r"(?<![\d:.])\d\d?(?:(?:[:.]\d\d){0,2} ?[ap]\.?m\b\.?|(?::\d\d){1,2}|(?<= \d\d)[.h]\d\d$)",
    re.IGNORECASE,
)
# After the time: Z, BST, +01:00, UTC+1 or Europe/London.
_ZONE = re.compile(r" ?\(?([A-Za-z/_]+|[A-Za-z]*[+-]\d[\d:]*)\)?")
_MIDNIGHT = re.compile(r"midnight|\b24:00|\b12([:.]00)? ?a\.?m", re.IGNORECASE)
_WORDS = parser.parserinfo()
_UNITS = {"m": 1, "min": 1, "minute": 1, "h": 60, "hr": 60, "hour": 60, "d": 1440, "day": 1440}


def time_zone(entry: YamlEntry) -> str:
    # EST and Etc/GMT+5 know nothing of summer time, so deadlines would be an hour out.
    places = sorted(x for x in available_timezones() if "/" in x and not x.startswith("Etc/"))
    return entry.one_of(["UTC", *places], "time zone", advice="Name a city, as in Europe/London.")


def duration(entry: YamlEntry) -> timedelta:
    found = re.fullmatch(r"(\d{1,4}(?:\.\d\d?)?) ?([a-z]+?)s?\.?", entry.word().casefold())
    if not (found and found[2] in _UNITS):
        entry.refuse(f"{entry.name} takes a length of time, as in 15 minutes, 2 hours or 1 day.")
    return timedelta(minutes=float(found[1]) * _UNITS[found[2]])


def opening(entry: YamlEntry) -> datetime:
    """A date alone is the start of that day."""
    return deadline(entry, time())


def deadline(entry: YamlEntry, usual_time: time = _END_OF_DAY) -> datetime:
    """A date and a time. A date alone is the end of that day."""
    text = " ".join(entry.word()[:100].split()).replace("–", "-")
    text = re.sub(r"(?i)\b(12 ?)?noon\b", "12:00", text)
    shown = quoted(entry.word())
    if _MIDNIGHT.search(text):
        entry.refuse(f"{shown} could be the start or the end of that day. Write 00:00 or 23:59.")
    clock = _CLOCK.search(text)
    if clock and _ZONE.fullmatch(text, clock.end()):
        entry.refuse(f"{shown} has a time zone. Leave it out, and go by the course's own clock.")
    if clock and re.fullmatch(r"[1-7]:\d\d", clock[0]):
        entry.refuse(f"{shown} could be am or pm. Write 0{clock[0]} or {clock[0]}pm.")
    day_text = re.sub(r"(?i)\bat\b|(?<=\d)T\b|[@()]", " ", _CLOCK.sub(" ", text, count=1)).strip(
        " ,"
    )
    if not re.search(r"(?<!\d)2[01]\d\d", day_text):
        entry.refuse(f"{shown} needs a year, in four digits, as in 2027-10-05 17:00.")
    try:
        day, *others = _days(day_text)
        at = parser.parse(re.sub(r"[.h](?=\d)", ":", clock[0])).time() if clock else usual_time
    except (ValueError, ArithmeticError):
        entry.refuse(f"{shown} is not a date and time. Write it as in 2027-10-05 17:00.")
    for other in others:
        entry.refuse(
            f"{shown} could be {day.day} {day:%B} or {other.day} {other:%B}. "
            f"Write {day} or {other}."
        )
    if any(_WORDS.weekday(x) not in (None, day.weekday()) for x in re.findall(r"\w+", text)):
        entry.refuse(f"{shown} names the wrong day of the week: {day} is a {day:%A}.")
    return datetime.combine(day, at)


def _days(text: str) -> list[date]:
    """The days that the text can mean, with day or month first. Raises ValueError."""
    # dateutil reads a stray number as a time, and drops some that it cannot place.
    numbers = re.findall(r"\d+", text)
    if len(numbers) + any(map(_WORDS.month, re.findall(r"[A-Za-z]+", text))) != 3:
        raise ValueError(text)
    # 2027-10-05 has its month first everywhere.
    orders = [False] if len(numbers[0]) == 4 else [True, False]
    found = [parser.parse(text, dayfirst=x, ignoretz=True) for x in orders]
    if any({*map(int, numbers)} - {x.year, x.month, x.day} or x.time() != time() for x in found):
        raise ValueError(text)
    return list(dict.fromkeys(x.date() for x in found))
