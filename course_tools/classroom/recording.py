"""Put a result into the gradebook, keeping the instructor's own marks and comments."""

from collections import Counter

from nbgrader.api import Gradebook

from .grade_one import Job
from .gradebook import SubmissionRows, rows_for
from .results import SET_ASIDE, CellResult, Result
from .submission import time_in


def auto_scores(job: Job, result: Result) -> dict[str, float | None]:
    """A submission that needs attention has no automatic marks: not zeros, and not its old ones."""
    scores = {} if result.status == "needs-attention" else {x.name: x.score for x in result.cells}
    return {name: scores.get(name) for name in job.master.graded}


def record(book: Gradebook, job: Job, result: Result) -> None:
    """Save the marks in one transaction. Doing it twice gives the same as doing it once."""
    earlier = Result.load(job.result_file)
    rows = rows_for(book, job.name, job.master.name, job.student_id, time_in(job.timestamp))
    changed = _changed_cells(earlier, result, job) if earlier else {}
    result.revisions = dict(Counter(earlier.revisions if earlier else {}) + Counter(list(changed)))
    if earlier and rows.set_aside(changed):
        # Noted before the commit, since afterwards a rerun would find no marks to move.
        earlier.set_aside = True
        earlier.save(job.result_file)
    result.repointed = _repointed(earlier, result, rows) if earlier else {}
    blank = {x.name for x in result.cells if x.kind == "written" and x.score == 0}
    rows.set_scores(auto_scores(job, result), blank)
    if earlier and earlier.set_aside:
        result.set_aside = True
        result.notes.append(SET_ASIDE)
    rows.commit()


def _repointed(old: Result, new: Result, rows: SubmissionRows) -> dict[str, tuple[float, float]]:
    """2 out of 2 must not become 2 out of 10 in silence. Any other mark ends the matter."""
    before, found = {x.name: x.max_score for x in old.cells}, {}
    for cell in new.cells:
        given = rows.grades[cell.name].manual_score
        noted, out_of = old.repointed.get(cell.name, (None, 0))
        out_of = out_of if noted == given else before.get(cell.name, cell.max_score)
        if given and out_of != cell.max_score:
            found[cell.name] = given, out_of
    return found


def _changed_cells(old: Result, new: Result, job: Job) -> dict[str, str]:
    """The graded cells whose work has changed since it was marked, each with its answer's cell."""
    if old.submission == new.submission:
        return {}
    before, after = ({x.name: x for x in r.cells if x.kind != "test"} for r in (old, new))

    def is_same(was: CellResult, now: CellResult) -> bool:
        # Format 1 kept no pictures, and a new one would show in the text.
        return was.work == now.work and was.pictures in ({}, now.pictures)

    same = {x for x in before.keys() & after.keys() if is_same(before[x], after[x])}
    return {x: "".join(above[-1:]) for x, above in job.master.answers.items() if x not in same}
