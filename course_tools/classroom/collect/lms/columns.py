"""Choosing one column of an LMS's export, and working out the grades that go in it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....errors import CourseError
from ....wording import listed, score
from ...course.people import Person
from .sheets import Export, Marked, changes_note, points_in, scaled, scaling_note


class Column(NamedTuple):
    """A column of grades. `id` stays the same from one export to the next.

    A new column has no `place`. A `fault` says why scores cannot go in this one.
    """

    heading: str
    title: str
    id: str = ""
    out_of: float | None = None
    place: int | None = None
    fault: str = ""


class Grade(NamedTuple):
    """`key` is the student's id in the LMS, and `row` theirs in the export, if they have one."""

    person: Person
    key: str
    row: list[str] | None
    text: str


EXCUSED = ("EX", "EXEMPT")
Reader = Callable[[Export], list[Column]]


def heading_of(export: Export, read: Reader, wanted: str) -> str:
    """The whole heading of the column that the instructor names with --column."""
    columns = read(export)
    found = [x for x in columns if wanted in (x.heading, x.id)] or _titled(columns, wanted)
    if len(found) != 1:
        raise CourseError(
            f'The {export.lms} export has no one column "{wanted}". {_advice(export, columns)}'
        )
    return found[0].heading


def choose(marked: Marked, read: Reader, new: Column | None = None) -> tuple[Column | None, str]:
    """The column to fill, if one is certain, and a line to say so. Some LMSs take a `new` one."""
    assert marked.export
    export, columns = marked.export, read(marked.export)

    def remembered(heading: str) -> list[Column]:
        ids = [x.id for x in read(Export([heading], [], []))]
        return [x for x in columns if x.heading == heading or (x.id and x.id in ids)]

    found = remembered(marked.chosen) if marked.chosen else _titled(columns, marked.name)
    taken = [x for heading in marked.taken for x in remembered(heading)]
    file, advice = f"{export.lms.lower()}.csv", _advice(export, columns)
    if len(found) == 1 and found[0] not in taken:
        (column,) = found
        if column.fault:
            return None, f'{file} is empty: the column "{column.heading}" {column.fault}'
        return column, f'{file} fills the column "{column.heading}".'
    # An LMS would match a new heading to any column that has its title.
    if new and not (found or marked.chosen):
        return new, f"{file} makes a new column, {marked.name}. {advice}"
    return None, f"{file} is empty: no one column is certain. {advice}"


def grades_for(
    marked: Marked, column: Column, kind: str, can_add_rows: bool = False
) -> tuple[list[Grade], list[str]]:
    """Only scores, as an empty cell may remove a grade. The LMS knows students by ids of `kind`."""
    assert marked.export
    export, out_of = marked.export, column.out_of or marked.most
    lms, file = export.lms, f"{export.lms.lower()}.csv"
    rows = dict(zip(export.keys, export.rows, strict=True))
    holders = Counter(x.person.ids.get(kind) for x in marked.students)
    grades, warnings, changed = [], [], []
    for student in marked.scored:
        person, key = student.person, student.person.ids.get(kind, "")
        row = rows.get(key)
        old = row[column.place] if row and column.place is not None else ""
        text = score(scaled(student.score or 0, marked.most, out_of))
        if not key or holders[key] > 1:
            why = f"has the id {key} in common with another student" if key else f"has no {lms} id"
            warnings.append(f"{person.id} {why}, and so no row in {file}. Enter that mark by hand.")
        elif not (row or can_add_rows):
            warnings.append(f"{person.id} is not in the {lms} export, and so not in {file}.")
        elif old.upper() in EXCUSED:
            warnings.append(f"{person.id} is excused in {lms}, and stays so.")
        else:
            grades.append(Grade(person, key, row, text))
            if points_in(old) not in (None, float(text)):
                changed.append(person.id)
    order = {key: k for k, key in enumerate(export.keys)}
    grades.sort(key=lambda grade: order.get(grade.key, len(export.keys)))
    return grades, warnings + changes_note(lms, changed) + scaling_note(lms, marked.most, out_of)


def _titled(columns: Sequence[Column], title: str) -> list[Column]:
    """Case and punctuation make no difference, so week-3 is Week 3."""

    def words(text: str) -> list[str]:
        return re.findall(r"[^\W\d_]+|\d+", text.casefold())

    return [x for x in columns if words(x.title) == words(title)]


def _advice(export: Export, columns: Sequence[Column]) -> str:
    if not columns:
        return "The export has no assignments. To fill one, give a fresh export."
    headings = listed((f'"{x.heading}"' for x in columns), "or")
    return f"To fill one of {export.lms}'s, grade with --column and its heading: {headings}."
