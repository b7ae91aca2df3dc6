"""One module for each learning management system. docs/lms.md describes their formats.

Each has `uploads(files, is_known)`, which picks out the files that it named, and `ID_HEADINGS`,
the roster's headings for its own ids. One that takes marks back is also a `Destination`.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

from . import blackboard, brightspace, canvas, gradescope, moodle
from .columns import Column
from .sheets import Export, Feedback, Marked, Sheet


class Destination(Protocol):
    """An LMS that takes marks back. `NAME`, in lower case, begins the names of its files."""

    NAME: str

    def export_key(self, header: Sequence[str], meanings: Mapping[str, int]) -> str:
        """If a roster is its export, the kind of id by which it knows a row. Otherwise ""."""

    def columns(self, export: Export) -> list[Column]:
        """The columns of grades that the instructor may choose from."""

    def is_in_use(self, marked: Marked) -> bool:
        """Whether the students' ids or their work show it, with no export to say so."""

    def sheet(self, marked: Marked) -> Sheet: ...

    def feedback(self, marked: Marked) -> list[Feedback] | None:
        """For each student with a score, or None if it takes no feedback in bulk."""


# Canvas's names are the least distinctive, so it is last.
SYSTEMS = (gradescope, moodle, blackboard, brightspace, canvas)
DESTINATIONS: tuple[Destination, ...] = (canvas, moodle, blackboard, brightspace)
# These get a sheet where nothing shows which LMS is in use.
USUAL: tuple[Destination, ...] = (canvas, moodle)


def destination(export: Export) -> Destination:
    return next(x for x in DESTINATIONS if export.lms == x.NAME)
