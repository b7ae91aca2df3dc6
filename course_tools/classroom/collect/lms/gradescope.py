"""Gradescope: its export, in which a list names the submitters of each numbered folder."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import yaml

from ....errors import CourseError
from ...course.people import Identity
from .uploads import TEAM, File, IsKnown, Upload

# Its roster lists students by SID and email, which any roster may do.
ID_HEADINGS: dict[str, str] = {}
INDEX = "submission_metadata.yml"
FOLDER = re.compile(r"submission_\d+")


def uploads(files: Sequence[File], is_known: IsKnown) -> list[Upload]:
    index = next((file for file in files if file.path == (INDEX,)), None)
    listed, taken = _submissions(index) if index else {}, []
    for file in (x for x in files if len(x.path) > 1 and x.path[0] in listed):
        members, time = listed[file.path[0]]
        taken.append(Upload(file, TEAM, file.path[0], file.path[1:], time=time, members=members))
    return taken


def _submissions(index: File) -> dict[str, tuple[tuple[Identity, ...], datetime | None]]:
    """Each folder's submitters and time."""
    try:
        # This loader builds no objects and leaves all as text, so the id 007 keeps its zeros.
        listed = yaml.load(index.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            key: (tuple(map(_clue, x.get(":submitters") or ())), _time(x.get(":created_at", "")))
            for key, x in listed.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise CourseError(f"{INDEX} cannot be read. Export the submissions again.") from None


def _time(text: str) -> datetime | None:
    """Ruby writes 2027-10-05 16:05:09.123456000 Z, or an offset such as -07:00 for the Z."""
    try:
        time = datetime.fromisoformat(re.sub(r" (?=Z|[-+])", "", text))
    except ValueError:
        return None
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _clue(submitter: dict[str, str]) -> Identity:
    name, sid, email = (submitter.get(x, "").strip() for x in (":name", ":sid", ":email"))
    ids = {"id": sid, "email": email}
    return Identity({kind: x for kind, x in ids.items() if x not in ("", "~", "null")}, name)
