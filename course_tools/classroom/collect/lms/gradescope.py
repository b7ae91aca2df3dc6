"""Gradescope: its export, in which a list names the submitters of each numbered folder."""

import re
from collections.abc import Sequence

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
    teams = _submitters(index) if index else {}
    return [
        Upload(file, TEAM, file.path[0], file.path[1:], members=teams[file.path[0]])
        for file in files
        if len(file.path) > 1 and file.path[0] in teams
    ]


def _submitters(index: File) -> dict[str, tuple[Identity, ...]]:
    try:
        # This loader builds no objects and leaves all as text, so the id 007 keeps its zeros.
        listed = yaml.load(index.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {key: tuple(map(_clue, x.get(":submitters") or ())) for key, x in listed.items()}
    except (yaml.YAMLError, AttributeError, TypeError):
        raise CourseError(f"{INDEX} cannot be read. Export the submissions again.") from None


def _clue(submitter: dict[str, str]) -> Identity:
    name, sid, email = (submitter.get(x, "").strip() for x in (":name", ":sid", ":email"))
    ids = {"id": sid, "email": email}
    return Identity({kind: x for kind, x in ids.items() if x not in ("", "~", "null")}, name)
