"""Whose work a file is. This is the one place that decides, when it comes and ever after."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...wording import listed
from ..course import Course
from ..course.people import Identity, People, Person, distinct, folded, names_differ
from . import matching
from .lms import how_to_tell, scoped
from .lms.uploads import GROUP, TEAM, File, Upload
from .records import Intake, Records, Sender


@dataclass
class Bundle:
    """All the files from one student or team. Each of its `doubts` is an owner not found."""

    sender: Sender
    identities: list[Identity]
    uploads: list[Upload] = field(default_factory=list)
    owners: list[Person] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[File]:
        return [upload.file for upload in self.uploads]


def with_owners(uploads: Sequence[Upload], records: Records, name: str) -> list[Bundle]:
    """The uploads of a download, put together by sender. A stranger becomes a new student."""
    intake, people = records.of(name), records.people
    found: dict[tuple[str, str], Bundle] = {}
    for upload in uploads:
        identity = scoped(upload.identity, name)
        kind, key = next(iter(identity.ids.items()))
        named = list(upload.members) if kind in (GROUP, TEAM) else [identity]
        found.setdefault((kind, key), Bundle((kind, key, upload.name), named)).uploads.append(
            upload
        )
    bundles = [found[key] for key in sorted(found)]
    asked = [(bundle, x) for bundle in bundles for x in bundle.identities if x.ids]
    # Someone who is named on two submissions is sure of neither.
    uses = Counter(tuple(x.ids.items()) for _, x in asked)
    asked = [(bundle, x) for bundle, x in asked if uses[tuple(x.ids.items())] == 1]
    fits = matching.identify(people, [x for _, x in asked])
    for (bundle, identity), fit in zip(asked, fits, strict=True):
        if fit.person:
            bundle.owners.append(fit.person)
        else:
            who, maybe = identity.name or bundle.sender[1], sorted(x.id for x in fit.people)
            bundle.doubts.append(
                f"The work of {who} may be from {listed(maybe, 'or')}. Move it from "
                f"unmatched/{name} to submitted/ID/{name}, or do this and grade the download "
                f"again. {how_to_tell(identity.ids)}"
            )
    for bundle in bundles:
        kind, key, label = bundle.sender
        if kind == GROUP:
            members, ids = team_of(people, intake, bundle.sender), bundle.uploads[0].other_ids
            # Canvas names one member. If the roster has them elsewhere, it has other groups.
            is_borne_out = all(any(pair in x.ids.items() for x in members) for pair in ids)
            bundle.owners = members if is_borne_out else []
        elif kind == TEAM:
            intake.teams.setdefault(kind, {})[key] = [person.id for person in bundle.owners]
        if len(bundle.owners) + len(bundle.doubts) < max(1, len(bundle.identities)):
            bundle.doubts.append(
                f"It is not certain who handed in {label or key}. Copy it from unmatched/{name} "
                f"to submitted/ID/{name} for each of them, and delete it there."
            )
    return bundles


def filed_under(course: Course, name: str, person: Person) -> list[str]:
    """The person's ids that have a folder for this assignment."""
    ids = [person.id, *person.former_ids]
    return [x for x in ids if course.folder("submitted", x, name).is_dir()]


def team_of(people: People, intake: Intake, sender: Sender) -> list[Person]:
    members = intake.teams.get(sender[0], {}).get(sender[1], [])
    return [person for x in members if (person := people.filed_as(x))]


def doubt_about(records: Records, name: str, person: Person, filed: Sequence[str]) -> str:
    """Why the work in the folders `filed` may not be theirs, given all that is known by now."""
    intake, people = records.of(name), records.people
    receipt, folders = intake.receipts.get(filed[0]), [f"submitted/{x}/{name}" for x in filed]
    if receipt and (sender := receipt.source) and not _is_from(people, intake, person, sender):
        if sender[0] == "canvas" and _is_a_groups(intake, sender):
            return f"This work came from the group {sender[2]}. Grade the download again."
        return (
            f"This work came from {sender[2] or sender[1]}, which no longer means this student "
            f"alone. Delete {folders[0]}, and grade the download again."
        )
    if len(filed) > 1:
        return f"They have work in {listed(folders)}. Delete all but the one that counts."
    by_name = [kind for kind in person.by_name if kind.partition("/")[2] in ("", name)]
    if by_name and people.is_shared(person.name):
        words = "Only a name ties this work to this student, and two people have that name."
        return f"{words} {how_to_tell(person.ids)}"
    others = (
        [] if person.on_roster else [*people.namesakes(person.name), *people.answering(person.id)]
    )
    if rivals := sorted(x.id for x in distinct(others) if x.on_roster and _may_be(person, x)):
        return f"This may be {listed(rivals, 'or')}. {how_to_tell(person.ids)}"
    return ""


def _is_from(people: People, intake: Intake, person: Person, sender: Sender) -> bool:
    kind, key, name = sender
    if kind in intake.teams:
        return person in team_of(people, intake, sender)
    if kind not in matching.GENERAL:
        return person.ids.get(kind) == key and not _is_a_groups(intake, sender)
    found = matching.fit(people, Identity({kind: key}, name))
    return found.person is person or (key in person.aliases and found.by >= matching.By.NAME)


def _is_a_groups(intake: Intake, sender: Sender) -> bool:
    return folded(sender[2]) in map(folded, intake.teams.get(GROUP, ()))


def _may_be(person: Person, other: Person) -> bool:
    if matching.conflicts(person.ids, other.ids) - set(other.by_name):
        return False
    if person.name and other.name:
        return not names_differ(person.name, other.name)
    return "folder" in person.ids
