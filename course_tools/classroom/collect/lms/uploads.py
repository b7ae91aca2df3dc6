"""A file in a download, and what its name says about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ...course.people import Identity

# Whether the course knows someone by this id, and by no other name than this.
IsKnown = Callable[[Identity], bool]
# The kinds of upload that are a team's: one that the roster names, and one that lists its members.
GROUP, TEAM = "group", "gradescope"


class File(NamedTuple):
    path: tuple[str, ...]
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Upload:
    """One file from one student. `key` is their id of this `kind`; `path` is their own name for it.

    `serial` is Canvas's attachment id, which grows with time. If `key` is a team's name,
    `members` are its members. `other_ids` are any more that the file's name gives. `reply_to`
    is the part of that name by which the LMS would know whom a file of feedback is for.
    """

    file: File
    kind: str
    key: str
    path: tuple[str, ...]
    name: str = ""
    time: datetime | None = None
    serial: int = 0
    late: bool = False
    members: tuple[Identity, ...] = ()
    other_ids: tuple[tuple[str, str], ...] = ()
    reply_to: str = ""

    @property
    def identity(self) -> Identity:
        return Identity({self.kind: self.key, **dict(self.other_ids)}, self.name)


def matching(pattern: re.Pattern[str], files: Sequence[File]) -> Iterator[tuple[File, re.Match]]:
    return ((file, found) for file in files if (found := pattern.search("/".join(file.path))))
