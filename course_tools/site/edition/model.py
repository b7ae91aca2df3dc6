"""All that the site is told of a course, and so all that it can publish of one."""

import os
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

# Tells the extension which file holds the edition that is being built.
EDITION_SETTING = "COURSE_TOOLS_EDITION"


@dataclass(frozen=True)
class Handout:
    """An assignment as students get it. `files` has its notebooks and what lies beside them."""

    name: str
    title: str
    due: datetime | None
    files: Mapping[str, bytes]

    @property
    def notebooks(self) -> list[str]:
        return [place for place in self.files if place.endswith(".ipynb") and "/" not in place]

    def path(self, place: str) -> str:
        """Where a file is published. Several notebooks get a folder, so no two names clash."""
        return place if self.notebooks == [f"{self.name}.ipynb"] else f"{self.name}/{place}"

    def page(self, place: str) -> str:
        """Where a notebook's page is. The first has the assignment's name."""
        is_first = place == self.notebooks[0]
        return f"homework/{self.name}{'' if is_first else f'/{Path(place).stem}'}.html"


@dataclass(frozen=True, kw_only=True)
class Edition:
    """The default is the book itself. No `chapters` means all of them.

    `withheld` names the stock notebooks that the course has changed or not yet opened, and
    does not publish. `left_out` has the pages, other than chapters, that are not for students.
    """

    title: str = ""
    instructor: str = ""
    chapters: Sequence[str] = ()
    handouts: Mapping[str, Handout] = field(default_factory=dict)
    withheld: Sequence[str] = ()
    left_out: Sequence[str] = ()


WHOLE_BOOK = Edition()


def being_built() -> Edition:
    path = os.environ.get(EDITION_SETTING)
    return _load(path) if path else WHOLE_BOOK


@cache
def _load(path: str) -> Edition:
    edition: Edition = pickle.loads(Path(path).read_bytes())
    return edition
