"""Deadlines, in a few spellings that have only one reading."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from zoneinfo import available_timezones

from .entry import YamlEntry, quoted

_END_OF_DAY = time(23, 59, 59)
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_DEADLINE = re.compile(
    r"(?:(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*) )?"
    r"(?P<date>\w+[-/. ]\w+[-/. ]\d+)"
    r"(?:(?: at | |t)(?P<time>\d\d?(?::\d\d){1,2}|\d\d?(?::\d\d)? ?[ap]m))?"
)


def time_zone(entry: YamlEntry) -> str:
    # EST and Etc/GMT+5 know nothing of summer time, so deadlines would be an hour out.
    places = sorted(x for x in available_timezones() if "/" in x and not x.startswith("Etc/"))
    return entry.one_of(["UTC", *places], "time zone", advice="Name a city, as in Europe/London.")


def deadline(entry: YamlEntry) -> datetime:
    """A date and a time. A date alone is the end of that day."""
    shown = quoted(entry.word())
    match = _DEADLINE.fullmatch(" ".join(entry.word().lower().replace(",", " ").split()))
    days, times = (_days(match["date"]), _times(match["time"])) if match else ([], [])
    if not (match and days and times):
        entry.refuse(
            f"{shown} is not a date and time. Write it as in 2027-10-05 17:00, with a year and "
            "no time zone."
        )
    first, *others = (datetime.combine(day, at) for day in days for at in times)
    if others:
        entry.refuse(
            f"{shown} has two readings. Write {first:%Y-%m-%d %H:%M} or {others[0]:%Y-%m-%d %H:%M}."
        )
    if not _WEEKDAYS.split()[first.weekday()].startswith(match["weekday"] or ""):
        entry.refuse(f"{shown} names the wrong day of the week: {first.date()} is a {first:%A}.")
    return first


def _days(text: str) -> list[date]:
    """The days that the text can mean. 2027-10-05 has its month first everywhere."""
    a, b, c = re.split("[-/. ]", text)
    days = []
    for year, month, day in [(a, b, c)] if re.fullmatch(r"\d{4}", a) else [(c, b, a), (c, a, b)]:
        if re.fullmatch(r"2[01]\d\d", year):
            with suppress(ValueError, OverflowError):
                days.append(date(int(year), _month(month), int(re.sub("st|nd|rd|th", "", day))))
    return list(dict.fromkeys(days))


def _month(text: str) -> int:
    for number, name in enumerate(_MONTHS.split(), 1):
        if len(text) >= 3 and name.startswith(text):
            return number
    return int(text)


def _times(text: str | None) -> list[time]:
    """The times that the text can mean."""
    if text is None:
        return [_END_OF_DAY]
    hour, minute, second = [*map(int, re.findall(r"\d+", text)), 0, 0][:3]
    if text.endswith("am") and (hour, minute) == (12, 0):
        return [time(0), _END_OF_DAY]
    if text.endswith("m"):
        hours = [hour % 12 + 12 * text.endswith("pm")] if 1 <= hour <= 12 else []
    else:
        # Few deadlines fall before eight in the morning, so 5:00 may well be 5pm.
        hours = [hour, hour + 12] if re.match("[1-7]:", text) else [hour]
    return [time(x, minute, second) for x in hours if x < 24 and max(minute, second) < 60]
