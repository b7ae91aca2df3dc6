"""What grading one submission found. The marks that count are the gradebook's."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from ..exercises.marking.marker import PartMark
from . import stored
from .gradebook import cell_key

Status = Literal["graded", "repaired", "needs-attention"]
SET_ASIDE = "Marks given by hand to an earlier attempt were moved to the comments."


@dataclass
class CellResult:
    """One graded cell. `name` is its name in the gradebook.

    A "problem" is marked by course_tools and has parts, a "test" is an ordinary nbgrader test,
    and a "written" answer waits for the instructor. `statement` is HTML from the instructor's
    own copy; everything else is plain text, and `work` is the student's. A problem may have a
    `number`, and a `note` that is about no one part. A written answer's `work` is Markdown unless
    `is_code`, and `pictures` holds a data URI for each picture that it shows or draws.
    `printed` is what such code printed, for its marker.
    """

    name: str
    kind: Literal["problem", "test", "written"]
    title: str
    max_score: float
    score: float | None = None
    statement: str = ""
    work: str = ""
    note: str = ""
    number: str = ""
    chapter: str = ""
    parts: list[PartMark] = field(default_factory=list)
    used_solver: bool = False
    is_code: bool = False
    pictures: dict[str, str] = field(default_factory=dict)
    printed: str = ""


@dataclass
class Result:
    """`notes` say what was repaired, or why the submission needs attention.
    `advice` tells the instructor what to do about that.

    `submission` is a digest of the student's files, and `fingerprint` one of all that was used.
    `set_aside` says that marks given by hand to an earlier attempt were moved to the comments.
    `revisions` counts the later attempts that have changed each cell's work. `repointed` has
    each mark given by hand before its cell's points changed, and what it was out of.
    """

    student_id: str
    status: Status
    notes: list[str] = field(default_factory=list)
    cells: list[CellResult] = field(default_factory=list)
    typed_id: str | None = None
    submission: str = ""
    fingerprint: str = ""
    set_aside: bool = False
    advice: str = ""
    revisions: dict[str, int] = field(default_factory=dict)
    repointed: dict[str, tuple[float, float]] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        stored.save(path, self, _UPGRADES)

    @classmethod
    def load(cls, path: Path) -> "Result | None":
        """The saved result, or None if the submission has never been graded."""
        remedy = "delete it, grade again and check that student's marks given by hand"
        return stored.load(path, cls, remedy, _UPGRADES) if path.exists() else None


def combined(results: Mapping[str, Result], notebooks: Sized) -> Result:
    """One student's result for a whole assignment, from that for each notebook by its name."""
    worst = max(results.values(), key=lambda x: get_args(Status).index(x.status))
    notes = [note for result in results.values() for note in result.notes]
    cells = [
        replace(cell, name=cell_key(notebooks, notebook, cell.name))
        for notebook, result in results.items()
        for cell in result.cells
    ]
    if len(notebooks) > 1:
        cells = [replace(x, title=f"{x.name.partition('/')[0]}: {x.title}") for x in cells]
    whole = replace(
        worst, notes=list(dict.fromkeys(notes)), cells=cells, revisions={}, repointed={}
    )
    for notebook, result in results.items():
        key = partial(cell_key, notebooks, notebook)
        whole.revisions |= {key(cell): x for cell, x in result.revisions.items()}
        whole.repointed |= {key(cell): x for cell, x in result.repointed.items()}
    return whole


def _from_format_1(data: dict[str, Any]) -> None:
    """Any new release grades everything again, which fills in the cells' new fields."""
    for cell in data["cells"]:
        del cell["feedback"]
        cell.update(note="", number="", is_code=False, pictures={})
    data.update(set_aside=SET_ASIDE in data["notes"], advice="")


def _from_format_2(data: dict[str, Any]) -> None:
    for cell in data["cells"]:
        cell["printed"] = ""
    data.update(revisions={}, repointed={})


_UPGRADES = [_from_format_1, _from_format_2]
