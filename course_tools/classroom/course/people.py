"""The people that a course has met, and their ids and names. collect/matching.py matches them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...exercises.student import normal_id


@dataclass
class Identity:
    """What a roster's row or a file's name says about someone: ids by kind, the best first.

    Moodle's ids and Canvas's anonymous ones hold for one assignment: their kind is "moodle/NAME".
    The kind "folder" is a bare name on disk, which may be an id of any kind.
    """

    ids: dict[str, str]
    name: str = ""
    first: str = ""
    last: str = ""
    row: int = 0


@dataclass
class Person:
    """`former_ids` are other ids under which their work was filed before they were recognised.

    `by_name` are the kinds of id that nothing but their name ties to them.
    """

    id: str
    name: str = ""
    first: str = ""
    last: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    former_ids: list[str] = field(default_factory=list)
    on_roster: bool = False
    by_name: list[str] = field(default_factory=list)

    @property
    def aliases(self) -> list[str]:
        """Everything that they might give as their course id."""
        known = [value for kind, value in self.ids.items() if "/" not in kind]
        mailboxes = [value.partition("@")[0] for value in known if "@" in value]
        return sorted({self.id, *self.former_ids, *known, *mailboxes})


def folded(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def name_keys(name: str) -> set[str]:
    """The forms in which a name can be compared: Canvas writes Ann Lee as "leeann".

    >>> name_keys("Lee, Ann Zoë") <= name_keys("Ann Zoe Lee")
    True
    """
    if name.count(",") == 1:
        last, first = map(folded, name.split(","))
        return {first + last, last + first} - {""}
    words = [folded(word) for word in name.split()[:8]]
    return {"".join(words[k:] + words[:k]) for k in range(len(words))} - {""}


def names_differ(name: str, other: str) -> bool:
    """Whether both are given, and are not the same."""
    ours, theirs = name_keys(name), name_keys(other)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


class People:
    """`shared_names` are the keys of names that a download has shown two people to have."""

    def __init__(self, people: Iterable[Person] = (), shared_names: Iterable[str] = ()) -> None:
        self.by_id = {person.id: person for person in people}
        self.shared_names = set(shared_names)
        self.index()

    def index(self) -> None:
        """Bring the look-ups below up to date, after a change to anyone."""
        self._filed: dict[str, Person] = {}
        self._holding: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._answering: dict[str, list[Person]] = defaultdict(list)
        self._named: dict[str, list[Person]] = defaultdict(list)
        for person in self.by_id.values():
            self._filed |= dict.fromkeys([person.id, *person.former_ids], person)
            for pair in person.ids.items():
                self._holding[pair].append(person)
            for alias in set(map(normal_id, person.aliases)):
                self._answering[alias].append(person)
            for key in name_keys(person.name):
                self._named[key].append(person)

    def filed_as(self, folder_id: str) -> Person | None:
        return self._filed.get(folder_id)

    def holding(self, kind: str, value: str) -> list[Person]:
        return self._holding.get((kind, value), [])

    def answering(self, key: str) -> list[Person]:
        """Those with this alias, whatever its letter case and first zeros."""
        return self._answering.get(normal_id(key), [])

    def find(self, key: str) -> list[Person]:
        """Those who go by this id, or failing that by this alias."""
        return [self.by_id[key]] if key in self.by_id else self.answering(key)

    def namesakes(self, name: str) -> list[Person]:
        return distinct(x for key in sorted(name_keys(name)) for x in self._named.get(key, []))

    def is_shared(self, name: str) -> bool:
        return len(self.namesakes(name)) > 1 or not self.shared_names.isdisjoint(name_keys(name))


def distinct(people: Iterable[Person]) -> list[Person]:
    return list({person.id: person for person in people}.values())
