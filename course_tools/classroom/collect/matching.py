"""Which known person an identity is. One person stays one, and two with one name stay two.

An identity is tried as an id of the same kind, then as an id under another heading or spelling, and
last as a name. The first of these that fits anyone decides, and it must fit one person alone.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from ...exercises.student import normal_id
from ..course.people import Identity, People, Person, distinct, name_keys, names_differ
from ..course.safe_names import safe_id
from .lms import ACCOUNTS

# Ids that people choose or copy, and so may turn up under another heading. The rest are an LMS's.
GENERAL = {"id", "login", "email", "folder"}


class By(IntEnum):
    """How an identity fits, the surest first. `DOUBT` fits too loosely to act on."""

    ID = 0
    SPELLING = 1
    NAME = 2
    DOUBT = 3


class Fit(NamedTuple):
    people: list[Person]
    by: By

    @property
    def person(self) -> Person | None:
        return self.people[0] if len(self.people) == 1 and self.by != By.DOUBT else None


def identify(people: People, identities: Sequence[Identity]) -> list[Fit]:
    """Who each identity in a download is. A stranger becomes a new student."""
    fits = fit_all(people, identities)
    aliases = {x.casefold() for person in people.by_id.values() for x in person.aliases}
    for k, (identity, found) in enumerate(zip(identities, fits, strict=True)):
        if found.person:
            kinds = identity.ids.keys() - ({"folder"} if found.by == By.NAME else GENERAL)
            by = By.NAME if _may_be_a_namesakes(people, found.person, identity) else found.by
            learn(found.person, identity, kinds - found.person.ids.keys(), by)
            if found.by == By.SPELLING:
                found.person.ids |= {
                    f"written {x}": identity.ids[x] for x in identity.ids.keys() & GENERAL
                }
        elif not any(x.on_roster or x in holders(people, identity) for x in found.people):
            fits[k] = Fit([add(people, identity, aliases)], By.ID)
    people.index()
    return fits


def adopt(people: People, identities: Sequence[Identity]) -> list[Person]:
    """Who each identity is, when its "folder" already names a folder or a row of the gradebook."""
    adopted = []
    for identity, found in zip(identities, fit_all(people, identities), strict=True):
        person, folder_id = found.person, identity.ids["folder"]
        # Two ids that nbgrader already holds are never merged into one student.
        if person and "folder" not in person.ids and found.by != By.NAME:
            person.former_ids.append(folder_id)
        else:
            person = people.by_id[folder_id] = Person(folder_id)
        learn(person, identity, identity.ids.keys() - person.ids.keys(), By.ID)
        adopted.append(person)
    people.index()
    return adopted


def fit_all(people: People, identities: Sequence[Identity]) -> list[Fit]:
    """The identities are of different people, so someone whom two fit equally well is neither's."""
    names = Counter(key for identity in identities for key in name_keys(identity.name))
    people.shared_names |= {key for key, count in names.items() if count > 1}
    in_files = [x.ids[kind] for x in identities for kind in x.ids.keys() & GENERAL if not x.row]
    padded = _are_padded(in_files or people.by_id)
    fits = [fit(people, identity, padded) for identity in identities]
    claims: dict[str, list[By]] = {}
    for found in fits:
        if found.person:
            claims.setdefault(found.person.id, []).append(found.by)
    return [
        Fit(x.people, By.DOUBT)
        if x.person and sum(by <= x.by for by in claims[x.person.id]) > 1
        else x
        for x in fits
    ]


def fit(people: People, identity: Identity, padded: bool = False) -> Fit:
    """`padded` is what the whole class has shown, in `fit_all`."""
    name = identity.name or re.sub(r"[_.]+", " ", identity.ids.get("folder", ""))
    namesakes = people.namesakes(name)
    if found := holders(people, identity):
        # The id says one student, and the name another.
        rivals = [] if found[0] in namesakes or not found[0].name else namesakes
        is_sound = not rivals and not is_someone_else(found[0], identity)
        return Fit(distinct(found + rivals), By.ID if is_sound else By.DOUBT)
    near = distinct(x for value in identity.ids.values() for x in people.answering(value))
    near = [x for x in near if not conflicts(x.ids, identity.ids)]
    same, respelt = [], []
    for person, (kind, value) in product(near, identity.ids.items()):
        aliases = _aliases(people, person, identity, kind)
        may_lack_zeros = padded or (person in namesakes and not people.is_shared(name))
        if value in aliases:
            same.append(person)
        elif any(_is_respelt(value, x, identity, may_lack_zeros) for x in aliases):
            respelt.append(person)
    if same or respelt:
        return Fit(distinct(same or respelt), By.ID if same else By.SPELLING)
    found = [x for x in namesakes if not conflicts(x.ids, identity.ids)]
    if found and not people.is_shared(name):
        return Fit(found, By.NAME)
    return Fit(distinct(found + near), By.DOUBT)


def is_known(people: People, identity: Identity) -> bool:
    """Whether someone has this id, and no other name than this."""
    found = fit(people, identity)
    return found.by <= By.SPELLING and not all(
        names_differ(x.name, identity.name) for x in found.people
    )


def holders(people: People, identity: Identity) -> list[Person]:
    """Those with an id of the same kind and spelling, unless an LMS gives them another account."""
    pairs = [pair for pair in identity.ids.items() if pair[0] != "folder"]
    found = distinct(x for pair in pairs for x in people.holding(*pair))
    return [x for x in found if not conflicts(x.ids, identity.ids) & ACCOUNTS]


def conflicts(ids: Mapping[str, str], others: Mapping[str, str]) -> set[str]:
    """The kinds in which the two have different ids."""
    kinds = ids.keys() & others.keys() - {"folder"}
    return {kind for kind in kinds if normal_id(ids[kind]) != normal_id(others[kind])}


def is_someone_else(person: Person, identity: Identity) -> bool:
    """A name may change, but not along with an id, nor on the word of a number that is reused."""
    agreeing = [kind for kind, value in identity.ids.items() if person.ids.get(kind) == value]
    is_weak = len(agreeing) == 1 and (agreeing[0] == "id" or "/" in agreeing[0])
    return names_differ(person.name, identity.name) and (
        is_weak or bool(conflicts(person.ids, identity.ids))
    )


def learn(person: Person, identity: Identity, kinds: Iterable[str], by: By) -> None:
    """Give the person these of the identity's ids. What rests on a name stays marked so."""
    through = {kind for kind, value in identity.ids.items() if person.ids.get(kind) == value}
    is_by_name = by == By.NAME or (through and through <= set(person.by_name))
    for kind in [kind for kind in identity.ids if kind in set(kinds)]:
        if is_by_name and kind not in person.ids:
            person.by_name.append(kind)
        person.ids[kind] = identity.ids[kind]
    if not person.name:
        person.name, person.first, person.last = identity.name, identity.first, identity.last


def add(people: People, identity: Identity, taken: set[str]) -> Person:
    """A new student, whose id is not one of the lower-case ones taken, and now joins them."""
    student_id = safe_id(next(iter(identity.ids.values())), taken)
    taken.add(student_id.casefold())
    people.by_id[student_id] = Person(
        student_id, identity.name, identity.first, identity.last, dict(identity.ids)
    )
    return people.by_id[student_id]


def _aliases(people: People, person: Person, identity: Identity, kind: str) -> list[str]:
    """The person's ids that the identity's id of this kind could be, under whatever heading."""
    if names_differ(person.name, identity.name):
        return []
    if kind == "folder":
        return person.aliases
    # Two systems can give one number to different people, so a name must bear a number out.
    is_named = identity.name and person.name and not people.is_shared(identity.name)
    if kind in GENERAL and (is_named or not identity.ids[kind].isdigit()):
        general = [x for heading, x in person.ids.items() if heading in GENERAL]
        return general + [x.partition("@")[0] for x in general]
    # A roster lists every id that a folder could have been named by.
    headings = (kind, "folder") if identity.row and "/" not in kind else (kind,)
    return [person.ids[x] for x in headings if x in person.ids]


def _may_be_a_namesakes(people: People, person: Person, identity: Identity) -> bool:
    """A number that is only their username may be the id of someone who has yet to enrol."""
    number = identity.ids.get("folder", "")
    is_other = number.isdigit() and normal_id(number) != normal_id(person.ids.get("id", number))
    return is_other and bool(identity.name) and not people.is_shared(identity.name)


def _is_respelt(value: str, alias: str, identity: Identity, may_lack_zeros: bool) -> bool:
    """Spreadsheets drop the first zeros from a roster. Nothing drops them from a file's name."""
    if normal_id(value) != normal_id(alias):
        return False
    return not value.isdigit() or (may_lack_zeros and (identity.row > 0 or len(alias) < len(value)))


def _are_padded(ids: Iterable[str]) -> bool:
    """Numbers that are all of one width show that 7 and 007 cannot be two people."""
    widths = Counter(len(x) for x in set(ids) if x.isdigit())
    return len(widths) == 1 and widths.total() > 1
