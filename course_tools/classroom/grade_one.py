"""Grade one submission: find it, repair it, run it and mark it."""

import hashlib
import json
import os
from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..content import PACKAGE
from ..content.files import write_whole
from ..content.paper import name_of
from ..display import Passage
from ..errors import CourseError, quote
from ..exercises.student import normal_id
from ..wording import score
from . import witness
from .blanks import explain_blanks, is_blank, is_untouched
from .cell_results import marker, other_results, problem_result, show_in, show_marks_in
from .course import Course
from .master import Master
from .repair import Work, find_work, is_students
from .results import CellResult, Result, Status
from .running.execute import OutOfTime, Run, execute
from .running.launcher import Launcher
from .submission import TIMESTAMP, Ungradable, sent_files, work_digest
from .written import for_formgrader, pictures_in, show_other_files

_MAX_FILES, _MAX_FILE_BYTES = 100, 20 * 2**20


@dataclass(eq=False)
class Job:
    """One student's submission, for one of the assignment's notebooks."""

    course: Course
    name: str
    master: Master
    student_id: str
    aliases: Collection[str] = ()

    def __post_init__(self) -> None:
        self.folder = self.course.folder("submitted", self.student_id, self.name)
        self.digest = work_digest(self.folder)
        stamp = self.folder / TIMESTAMP
        self.timestamp = stamp.read_bytes() if stamp.is_file() else b""
        self.result_file = self.course.result_file(self.name, self.master.name, self.student_id)
        self._acceptance = self.course.record(self.name, "accepted", self.student_id)
        self._accepting = False

    def accept(self) -> None:
        """Accept this submission, though not a later one, whatever the doubts about it."""
        write_whole(self._acceptance, self.digest)
        self._accepting = True

    def excuses(self, doubts: Collection[str]) -> bool:
        """An earlier acceptance covers the doubts that there were then, and a new one ends it."""
        if self.accepted and not self._accepting:
            earlier = Result.load(self.result_file)
            if not (earlier and all(x in " ".join(earlier.notes) for x in doubts)):
                self._acceptance.unlink(missing_ok=True)
        return self.accepted

    @property
    def accepted(self) -> bool:
        return self._acceptance.exists() and self._acceptance.read_bytes() == self.digest.encode()

    @property
    def fingerprint(self) -> str:
        """Changes when the submission, or anything that its marks depend on, changes."""
        settings = self.course.settings
        limits = sorted(set(settings.trait_names(config=True)) - {"workers", "portable"})
        facts = [
            self.digest,
            self.master.digest,
            package_digest(),
            self.accepted,
            self.timestamp.hex(),
        ]
        facts += [sorted(self.aliases) if self.master.variants else []]
        facts += [getattr(settings, limit) for limit in limits]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


@cache
def package_digest() -> str:
    """A release that corrects a mark must not leave the old mark standing."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def grade_one(job: Job, launcher: Launcher) -> tuple[NotebookNode, Result]:
    """The graded notebook and its result. Not even a fault in the grader stops other students'."""
    notebook, is_final = deepcopy(job.master.blank), True
    try:
        if work := find_work(job.course, job.name, job.master, job.folder):
            notebook = work.notebook
            run = execute(work, job.master, launcher, _files_to_run_with(job))
            result, is_final = _marked(job, work, run), not run.timed_out
        else:
            result = _not_handed_in(job)
    except Ungradable as reason:
        result, is_final = _ungraded(job, str(reason)), not isinstance(reason, OutOfTime)
    except CourseError:
        raise
    except Exception as error:
        words = f"The grader failed on this submission: {type(error).__name__}: {error}"[:300]
        notebook, result, is_final = deepcopy(job.master.blank), _ungraded(job, words), False
    # Without its fingerprint, the next run tries again.
    result.submission, result.fingerprint = job.digest, job.fingerprint if is_final else ""
    _ready_for_formgrader(notebook, job, result)
    return notebook, result


def _files_to_run_with(job: Job) -> dict[Path, Path]:
    """The student's other files, and over them the instructor's, as nbgrader copies them."""
    own = {
        place: path
        for place, path in sent_files(job.folder).items()
        if place.parts[0].partition(".")[0] != "course_tools" and place.name != job.master.path.name
        if path.stat().st_size <= _MAX_FILE_BYTES
    }
    theirs = job.course.config.Autograde.get("exclude_overwriting", {}).get(job.name, [])
    ours = {x: path for x, path in job.master.files.items() if x.as_posix() not in theirs}
    return dict(list(own.items())[:_MAX_FILES]) | ours


def _marked(job: Job, work: Work, run: Run) -> Result:
    """The marks on the likeliest reading. Any doubt withholds them until it is accepted."""
    master, files = job.master, sent_files(job.folder)
    notes, doubts = [*work.found.notes, *run.notes], list(work.found.doubts)
    typed_ids = list(dict.fromkeys(normal_id(x.get("student")) for x in run.handed_in.values()))
    student = typed_ids[0] if typed_ids and master.variants else ""
    cells = _problem_results(job, work, run, student, doubts)
    written = [x for x in work.notebook.cells if name_of(x) in master.graded]
    show_other_files(written, {x: path for x, path in files.items() if x not in master.files})
    cells += other_results(work, master, run, files, job.course.config)
    cells.sort(key=lambda cell: list(master.graded).index(cell.name))
    notes += [cell.note for cell in cells if cell.kind == "written" and cell.note]
    status: Status = "repaired" if notes else "graded"
    if not is_blank(cells):
        if master.variants:
            known = {normal_id(x) for x in (job.student_id, *job.aliases)} - {""}
            doubts[:0] = witness.id_doubts(typed_ids, job.student_id, known)
    elif not is_untouched(work, master):
        doubts.insert(0, "The notebook has work in it, but none of its answers could be found.")
    elif others := [x.name for x in files if x.suffix != ".ipynb"]:
        doubts.insert(0, f"The notebook is blank, but the work may be in {quote(others[0])}.")
    else:
        notes.append("No answer to a problem is filled in. Was the notebook saved?")
    doubts += explain_blanks(cells, work, master)
    if run.timed_out and work.is_ordinary:
        doubts.append("A cell ran out of time, and plain nbgrader might have given it longer.")
    show_marks_in(work.notebook, cells)
    result = Result(job.student_id, status, list(dict.fromkeys([*doubts, *notes])), cells)
    result.typed_id = next(iter(typed_ids), None)
    return _accepted_or_flagged(job, result, doubts)


def _accepted_or_flagged(job: Job, result: Result, doubts: list[str]) -> Result:
    if doubts and job.excuses(doubts):
        result.status = "repaired"
        result.notes.append("It was accepted as done.")
    elif doubts:
        total = score(sum(cell.score or 0 for cell in result.cells))
        result.status = "needs-attention"
        result.advice = f"Grade with --accept {job.student_id} to give it {total} automatic marks."
    return result


def _problem_results(
    job: Job, work: Work, run: Run, student: str, doubts: list[str]
) -> list[CellResult]:
    """Each problem, marked on the numbers that the student had. This adds to the doubts."""
    paper = job.master.paper(student)
    mark = marker(run, paper.checks, job.course.settings.trial_seed)
    worked, other_numbers = witness.problems_worked(work.sent, job.master, student, mark)
    checks = {name: x._replace(problem=worked[name]) for name, x in paper.checks.items()}
    doubts += other_numbers or witness.marks_lost(work.sent, checks, mark)
    displays = paper.displays | {
        name_of(x.posed_in): Passage(*x.problem.posed(x.problem.names(x.number)))
        for name, x in checks.items()
        if x.problem is not paper.checks[name].problem and name_of(x.posed_in)
    }
    show_in(work.notebook, displays)
    return [problem_result(work.notebook, x, y, mark(x, y.problem)) for x, y in checks.items()]


def _not_handed_in(job: Job) -> Result:
    """One of several notebooks is missing, and scores 0 as it does in plain nbgrader."""
    cells = [
        CellResult(name, "test", name, float(cell.metadata.nbgrader.points), 0.0)
        for name, cell in job.master.graded.items()
    ]
    notes, earlier = [f"{job.master.path.name} was not handed in."], Result.load(job.result_file)
    was_there = earlier and any(x.score != 0 for x in earlier.cells)
    doubts = [f"An earlier attempt had {job.master.path.name}, which may still be meant."]
    if not (was_there or (earlier and doubts[0] in earlier.notes)):
        doubts = []
    return _accepted_or_flagged(
        job, Result(job.student_id, "graded", notes + doubts, cells), doubts
    )


def _ungraded(job: Job, reason: str) -> Result:
    folder = Path(os.path.relpath(job.folder, job.course.root)).as_posix()
    advice = f"Put it right in {folder}, or give every cell a mark in the formgrader."
    return Result(job.student_id, "needs-attention", [reason], advice=advice)


def _ready_for_formgrader(notebook: NotebookNode, job: Job, result: Result) -> None:
    files = sent_files(job.folder)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and is_students(cell):
            for_formgrader(cell, pictures_in(cell, files))
    if result.notes:
        title = "Needs attention" if result.status == "needs-attention" else "Notes from grading"
        lines = "".join(f"\n    {' '.join(note.split())}" for note in result.notes)
        notebook.cells.insert(0, new_markdown_cell(f"**{title}**\n{lines}", id="grading-notes"))
        notebook.nbformat_minor = 5
