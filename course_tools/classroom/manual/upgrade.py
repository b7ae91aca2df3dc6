"""Starting a history from what formats 1 and 2 kept, or from a gradebook of plain nbgrader's."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from ..collect.files import work_digest
from ..course import Coursework
from ..course.gradebook import Grades
from ..course.results import CellResult
from ..flags import Code, Flag
from ..submission import Submission
from .history import HandMark, History


def adopt(work: Coursework, history: History, grades: Grades) -> None:
    """Tie each row of the gradebook that the history lacks to the work that was last graded."""
    student = history.student
    if not (lacking := (grades.marks.keys() & work.points.keys()) - history.shown.keys()):
        return
    result = work.saved_result(student)
    cells = {cell.name: cell for cell in result.cells} if result else {}
    attempt = result.attempt if result else work_digest(work.folder("submitted", student))
    note = work.course.record(work.name, "accepted", student)
    if result and not result.flags and note.exists() and note.read_bytes() == attempt.encode():
        history.accept(attempt, [_as_flag(result.cells)])
    saved = {x.name: _stored(work.result_file(x, student)) for x in work.masters}
    taken_in = _taken_in(work.course.record(work.name, "taken-in.json"))
    for key, question in ((x, work.questions[x]) for x in sorted(lacking)):
        cell, stored = cells.get(key), saved[question.master.name]
        revision = stored.get("revisions", {}).get(question.name, 0)
        version = history.version(key, cell, attempt, revision)
        given, out_of = stored.get("repointed", {}).get(question.name, (None, 0))
        if given is None or given != grades.mark(key).manual:
            out_of = cell.max_score if cell else question.points
        rows = taken_in.get(version.code, [])
        version.marks += [HandMark(x, None, said or "", out_of, True) for x, said in rows]
        version.marks += [HandMark()] * bool(rows)
        history.shown[key] = version.code, HandMark(out_of=out_of)


def was_accepted(history: History, submission: Submission) -> bool:
    """Those formats noted only the attempt. Its flags are the same if its verdicts are."""
    return history.has_accepted(submission.attempt, _as_flag(submission.cells))


def _as_flag(cells: list[CellResult]) -> Flag:
    """The verdicts, which do not change when the points do."""
    tests = [x.score == x.max_score for x in cells if x.kind == "test"]
    return Flag(Code.EARLIER_FORMAT, str([*(y.status for x in cells for y in x.parts), *tests]), "")


def _stored(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


@cache
def _taken_in(path: Path) -> dict[str, list[tuple[float, str | None]]]:
    """Nothing writes this file any more, so it is read once."""
    return _stored(path).get("marks", {})
