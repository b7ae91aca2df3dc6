"""Which of a student's files is their work on a notebook."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from ....errors import quote
from ...collect.own_names import without_id
from ...course import Coursework
from ...course.master import Master
from ...flags import Code, Flag, Ungradable
from .answers import is_students
from .matching import match, normalised
from .ordinary import restored, suits_nbgrader
from .rebuild import rebuild
from .renumbering import earlier_handout, has_moved, renumbered
from .sent import Cell, Findings, candidates, read_cells

_MAX_NOTEBOOKS = 20
_OTHER_ORDER = (
    "The notebook is an earlier handout, whose questions have since been moved or removed. Each "
    "answer has been put with its own question, where that is still there."
)


@dataclass
class Repaired:
    """A file, its cells as they were sent, and the notebook to run in its place.

    `is_ordinary` says that it is to be run and marked exactly as plain nbgrader would.
    `earlier` is the source of the handout that the student had, if that is not today's.
    """

    path: Path
    sent: list[Cell]
    notebook: NotebookNode
    found: Findings
    is_ordinary: bool = False
    earlier: Master | None = None


def find_work(
    coursework: Coursework, master: Master, files: Mapping[Path, Path]
) -> Repaired | None:
    """The one file that holds work, repaired. None if only other notebooks were handed in."""
    paths = sorted(candidates(files.values()), key=lambda path: path.name != master.path.name)
    if len(proper := [files.get(Path(x.path.name)) for x in coursework.masters]) > 1:
        if (own := files.get(Path(master.path.name))) is None:
            if strays := [x.name for x in paths if x not in proper]:
                raise Ungradable(f"{quote(strays[0])} may be the missing {master.path.name}.")
            return None
        paths = [own]
    if len(paths) > _MAX_NOTEBOOKS:
        raise Ungradable(f"There are more than {_MAX_NOTEBOOKS} notebooks, which is the limit.")
    found: dict[tuple[str, ...], Repaired] = {}
    refusals: dict[str, Ungradable] = {}
    for path in paths:
        try:
            work = _repaired(coursework, master, path)
            found.setdefault(typed_in(work.notebook), work)
        except Ungradable as reason:
            refusals.setdefault(path.name, reason)
    if len(found) > 1 or refusals:
        found.pop(typed_in(master.blank), None)
    if not found:
        raise next(iter(refusals.values()))
    work, *others = found.values()
    if others:
        names = " and ".join(quote(x.path.name) for x in found.values())
        raise Ungradable(f"There are different answers in {names}. Keep one, and grade again.")
    name = work.path.name
    if len(paths) == 1:
        name = without_id(name, work.path.read_bytes, [master.path.stem])
    if name != master.path.name:
        words = f"The file {quote(work.path.name)} was graded as {master.path.name}."
        work.found.notes.insert(0, words)
    work.found.flags += [
        Flag(Code.OTHER_FILE, file, f"Another file may hold later work. {reason}")
        for file, reason in refusals.items()
        if reason.flag.code != Code.OTHER_ASSIGNMENT
    ]
    return work


def _repaired(coursework: Coursework, master: Master, path: Path) -> Repaired:
    cells = read_cells(path)
    if earlier := earlier_handout(cells, coursework, master):
        moved, cells = has_moved(earlier, master), renumbered(cells, earlier, master)
        notebook, found = rebuild(cells, master)
        found.flags[:0] = [Flag(Code.OTHER_ORDER, "", _OTHER_ORDER)] * moved
        return Repaired(path, cells, notebook, found, earlier=earlier)
    if not suits_nbgrader(cells, master):
        return Repaired(path, cells, *rebuild(cells, master))
    match(cells, master, [])  # This refuses another assignment that has the same labels.
    notebook = restored(cells, master, coursework.name, coursework.course.directory.db_url)
    return Repaired(path, cells, notebook, Findings(), is_ordinary=True)


def typed_in(notebook: NotebookNode) -> tuple[str, ...]:
    """All that is the student's in a notebook, whatever its spacing."""
    return tuple(filter(None, (normalised(x.source) for x in notebook.cells if is_students(x))))
