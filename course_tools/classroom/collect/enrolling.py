"""Making a roster the class list, without letting it move anyone's marks to someone else."""

from collections.abc import Sequence
from itertools import combinations

from ...errors import CourseError
from ...exercises.student import normal_id
from ...wording import listed
from ..course.people import Identity, People, Person, distinct
from . import matching
from .lms import scoped
from .lms.roster import Roster
from .lms.uploads import GROUP, File
from .matching import GENERAL, By, Fit
from .records import Records


def enrol(records: Records, name: str, roster: Roster, download: Sequence[File]) -> list[str]:
    """Returns warnings. Even another assignment's worksheet tells who is in the class."""
    owner = roster.assignment(name, download, records.people)
    before = [x for x in records.people.by_id.values() if x.on_roster and records.has_roster]
    students = _enrol(records.people, [scoped(identity, owner) for identity in roster.students])
    records.has_roster, records.export = True, roster.export or records.export
    intake = records.of(name)
    if owner == name and roster.worksheet:
        intake.worksheet, intake.late = roster.worksheet, roster.late
    if owner == name and roster.groups:
        groups = intake.teams[GROUP] = {}
        for row, person in zip(roster.students, students, strict=True):
            if group := roster.groups.get(row.row):
                groups.setdefault(group, []).append(person.id)
    gone = sorted(x.id for x in before if not (records.people.filed_as(x.id) or x).on_roster)
    return roster.warnings + [f"This roster drops {listed(gone)} from the class."] * bool(gone)


def _enrol(people: People, rows: Sequence[Identity]) -> list[Person]:
    """Each row's student. Those who have left the class keep their ids and their work."""
    _take_back(people, rows)
    held = [matching.holders(people, row) for row in rows]
    _check(rows, held)
    merged = [_merge(people, found) if found else None for found in held]
    people.index()
    fits = matching.fit_all(people, rows)
    taken = {x.casefold() for p in people.by_id.values() for x in (p.id, *p.former_ids)}
    holding = {person.id for person in merged if person}
    students = []
    for row, person, found in zip(rows, merged, fits, strict=True):
        if person:
            found = Fit([person], By.ID)
        elif not (person := found.person) or person.id in holding:
            person, found = matching.add(people, row, taken), Fit([], By.ID)
        _update(person, row, found.by)
        students.append(person)
    enrolled = {person.id for person in students}
    for person in people.by_id.values():
        person.on_roster = person.id in enrolled
    people.index()
    return students


def _take_back(people: People, rows: Sequence[Identity]) -> None:
    """Forget what was only supposed about someone, where a row now states the facts."""
    for row in rows:
        found = distinct(x for pair in row.ids.items() for x in people.holding(*pair))
        # A namesake can have misled. An id beside another name is a fault, for `_check` to refuse.
        if any(x.ids.keys() & GENERAL and matching.is_someone_else(x, row) for x in found):
            continue
        for person in found:
            sure, stated = person.ids.keys() - set(person.by_name), row.ids.keys() & person.by_name
            is_placed = sure & row.ids.keys() or person.ids.get("folder") in row.ids.values()
            # Two records are never made one on the strength of a name.
            if stated and (is_placed or len(found) > 1):
                # If the name misled once, nothing else that rests on it can stand.
                is_wrong = matching.conflicts(person.ids, row.ids)
                for kind in list(person.by_name) if is_wrong else stated:
                    person.by_name.remove(kind)
                    del person.ids[kind]
            # A group that was taken for a student, before a worksheet was given.
            if not person.ids.keys() & GENERAL and matching.is_someone_else(person, row):
                person.ids = dict(person.ids.items() - row.ids.items())
    people.index()


def _check(rows: Sequence[Identity], held: Sequence[list[Person]]) -> None:
    first_rows: dict[str, int] = {}
    for row, found in zip(rows, held, strict=True):
        place = f"The roster, row {row.row}:"
        for person in found:
            if matching.is_someone_else(person, row):
                raise CourseError(
                    f"{place} {row.name} has an id of {person.name} ({person.id}), whose marks "
                    f"would go with it. Correct the id or, if they are one person, write the name "
                    f"as {person.name}."
                )
            if (first := first_rows.setdefault(person.id, row.row)) != row.row:
                raise CourseError(
                    f"{place} both it and row {first} have an id of {person.id}. Correct one."
                )
        for one, other in combinations(found, 2):
            if any("/" not in kind for kind in matching.conflicts(one.ids, other.ids)):
                raise CourseError(
                    f"{place} it has ids of two students, {one.id} and {other.id}. Correct the "
                    "one that is wrong, or leave that cell empty."
                )


def _merge(people: People, found: list[Person]) -> Person:
    """One row has shown that these records are of one person."""
    person, *others = sorted(found, key=lambda x: not x.on_roster)
    for other in others:
        person.by_name += [kind for kind in other.by_name if kind not in person.ids]
        person.ids = other.ids | person.ids
        person.former_ids += [other.id, *other.former_ids]
        del people.by_id[other.id]
    return person


def _update(person: Person, row: Identity, by: By) -> None:
    kinds = []
    for kind, value in row.ids.items():
        old = person.ids.get(kind, value)
        if normal_id(old) != normal_id(value):
            # Their earlier work came under the old id, and may have its numbers.
            if kind in GENERAL:
                person.ids[f"former {kind}"] = old
        elif len(old) > len(value):
            # A spreadsheet has dropped the first zeros, unless this is a namesake's id.
            by = By.NAME if by == By.SPELLING else by
            continue
        kinds.append(kind)
    matching.learn(person, row, kinds, by)
    if row.name:
        person.name, person.first, person.last = row.name, row.first, row.last
