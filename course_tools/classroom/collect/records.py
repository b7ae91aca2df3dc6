"""What the course remembers between runs: its people, its roster, and what has been unpacked."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..course import stored
from ..course.people import People, Person
from .lms.sheets import Export

FILE = Path(".course-tools", "students.json")
# Whom a download said that work was from: the kind of id, the id and the name.
Sender = tuple[str, str, str]


@dataclass
class Receipt:
    """The attempt last unpacked for a student. `digest` is of its files; `serial` is Canvas's.

    `reply_to` is as in `Upload`. Attempts that came in one download have one `batch`.
    """

    digest: str
    serial: int = 0
    late: bool = False
    repairs: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    source: Sender | None = None
    reply_to: str = ""
    batch: int = 0


@dataclass
class Intake:
    """One assignment's records. `late` holds Moodle's ids, and `strays` digests.

    `teams` gives the members' ids by kind of team and then by its name. `column` is the heading
    in the LMS's export that the instructor chose.

    The last three hold attempts' digests: the earlier one that is `chosen` for a student, replaced
    ones that came `on_time`, and for each student the one that each worksheet's time is for.
    """

    receipts: dict[str, Receipt] = field(default_factory=dict)
    worksheet: Export | None = None
    late: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    teams: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    column: str = ""
    chosen: dict[str, str] = field(default_factory=dict)
    on_time: list[str] = field(default_factory=list)
    timed: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass
class _Stored:
    people: list[Person]
    has_roster: bool
    export: Export | None
    assignments: dict[str, Intake]
    shared_names: list[str]


@dataclass
class Records:
    """`export` is the newest of an LMS's whole gradebook that was given as a roster."""

    people: People = field(default_factory=People)
    has_roster: bool = False
    export: Export | None = None
    assignments: dict[str, Intake] = field(default_factory=dict)

    def of(self, assignment: str) -> Intake:
        return self.assignments.setdefault(assignment, Intake())

    def columns_taken(self, assignment: str) -> list[str]:
        """The headings that the instructor chose for the other assignments."""
        return [x.column for name, x in self.assignments.items() if name != assignment and x.column]

    def save(self, root: Path) -> None:
        """A run that learnt nothing leaves the file as it is, in whichever format."""
        people, names = list(self.people.by_id.values()), sorted(self.people.shared_names)
        record = _Stored(people, self.has_roster, self.export, self.assignments, names)
        if not (root / FILE).exists() or record != _read(root):
            stored.save(root / FILE, record, _UPGRADES)

    @classmethod
    def load(cls, root: Path) -> "Records":
        if not (root / FILE).exists():
            return cls()
        saved = _read(root)
        people = People(saved.people, saved.shared_names)
        return cls(people, saved.has_roster, saved.export, saved.assignments)


def _read(root: Path) -> _Stored:
    remedy = "move it away and grade again with the roster"
    return stored.load(root / FILE, _Stored, remedy, _UPGRADES)


def _from_format_1(data: dict[str, Any]) -> None:
    data["shared_names"] = []
    for person in data["people"]:
        person["by_name"] = []
    for intake in data["assignments"].values():
        intake.update(teams={}, column="")
        for receipt in intake["receipts"].values():
            receipt["source"] = None


def _from_format_2(data: dict[str, Any]) -> None:
    """Canvas's `reply_to` can be worked out. Brightspace's comes when a download is next graded."""
    canvas = data.pop("canvas")
    data["export"] = canvas and canvas | {"lms": "Canvas"}
    users = {
        folder_id: person["ids"].get("canvas")
        for person in data["people"]
        for folder_id in (person["id"], *person["former_ids"])
    }
    for intake in data["assignments"].values():
        if intake["worksheet"]:
            intake["worksheet"]["lms"] = "Moodle"
        for folder_id, receipt in intake["receipts"].items():
            kind, user, _ = receipt["source"] or ("canvas", users.get(folder_id), "")
            is_known = (
                kind.partition("/")[0] in ("canvas", "anonymous") and user and receipt["serial"]
            )
            receipt["reply_to"] = f"{user}_{receipt['serial']}" if is_known else ""


def _from_format_3(data: dict[str, Any]) -> None:
    for intake in data["assignments"].values():
        intake.update(chosen={}, on_time=[], timed={})
        for receipt in intake["receipts"].values():
            receipt["batch"] = 0


_UPGRADES = [_from_format_1, _from_format_2, _from_format_3]
