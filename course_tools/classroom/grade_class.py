"""Grade a class from end to end: collect, grade, report. One thread writes the gradebook."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from ..content.files import write_whole
from ..errors import CourseError
from .by_hand.marks_file import read_marks
from .by_hand.taking_in import take_in
from .course import Course
from .grade_one import Job, grade_one
from .gradebook import (
    Submission,
    cell_key,
    enrolled,
    faults_explained,
    record_students,
    submissions,
)
from .intake.collecting import Collected, collect
from .lateness import apply_lateness
from .recording import auto_scores, record
from .reports.writing import Report, write_reports
from .results import Result, combined
from .running.launcher import UNPROTECTED
from .running.workers import side_by_side
from .submission import TIMESTAMP, time_in, work_digest

LOCK = Path(".course-tools", "grading.lock")
PATIENCE = 10.0


def grade_class(
    course: Course,
    name: str,
    download: Path | None = None,
    roster: Path | None = None,
    *,
    marks: Sequence[Path] = (),
    replace: bool = False,
    accept: Sequence[str] = (),
    column: str = "",
    portable: bool = False,
    say: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Grade what is new in a download, or in submitted/, and bring every report up to date."""
    course.masters(name)
    rows = [row for path in marks for row in read_marks(path)]
    with only_grader(course, say), faults_explained():
        with course.gradebook() as book:
            students = enrolled(book)
        collected = collect(course, name, download, roster, students, column)
        entries = collected.entries
        if not entries and not collected.unmatched:
            raise CourseError(f"Nobody has handed in {name} yet. Name the LMS's zip, or a folder.")
        with course.gradebook() as book:
            record_students(book, ((x.folder_id or x.person.id, x.person) for x in entries))
        aliases = {x.folder_id: x.aliases for x in entries if x.folder_id}
        results = grade_submitted(
            course,
            name,
            list(aliases),
            aliases=aliases,
            accept=[x for key in accept for x in _folder_ids(course, collected, key, name)],
            portable=portable,
            say=say,
            progress=progress,
        )
        if rows:
            taken = take_in(course, name, rows, collected.records.people, results, replace)
            for line in taken.lines():
                say(line)
            collected.warnings[:0] = taken.warnings()
        return write_reports(course, name, collected, results)


def grade_submitted(
    course: Course,
    name: str,
    student_ids: Iterable[str],
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    accept: Collection[str] = (),
    portable: bool = False,
    say: Callable[[str], None] = print,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Result]:
    """Grade what is new or changed in submitted/, and return every student's result."""
    course.generate(name)
    course.settings.portable |= portable
    masters = course.masters(name)
    for master in masters:
        language = master.notebook.metadata.get("kernelspec", {}).get("language", "python")
        if language.lower() != "python":
            raise CourseError(f"{master.path} is in {language}. Only Python can be graded here.")
    jobs = {
        x: [Job(course, name, master, x, (aliases or {}).get(x, ())) for master in masters]
        for x in student_ids
    }
    for student_id in accept:
        if student_id not in jobs:
            raise CourseError(f"--accept: {student_id!r} has no submission for {name}.")
        for job in jobs[student_id]:
            job.accept()
    with course.gradebook() as book:
        held = submissions(book, name)
        results = {job: _still_current(job, held.get(x)) for x in jobs for job in jobs[x]}
        waiting = [job for job, result in results.items() if result is None]
        warned = False
        with closing(side_by_side(course.settings, course.root, waiting, grade_one)) as graded:
            for done, (job, (notebook, result), no_sandbox) in enumerate(graded, 1):
                if no_sandbox and not warned:
                    say(UNPROTECTED.format(no_sandbox))
                    warned = True
                _save(book, job, notebook, result)
                results[job] = result
                progress(done, len(waiting))
        apply_lateness(course, book, name)
    return {
        student_id: combined({x.master.name: found for x in own if (found := results[x])}, masters)
        for student_id, own in jobs.items()
    }


def _still_current(job: Job, saved: Submission | None) -> Result | None:
    """The saved result, if it matches both the submission and what the gradebook holds."""
    result = Result.load(job.result_file)
    graded = job.course.folder("autograded", job.student_id, job.name) / job.master.path.name
    if not (result and saved and graded.exists()) or result.fingerprint != job.fingerprint:
        return None
    notebooks = job.course.notebooks(job.name)
    for cell, score in auto_scores(job, result).items():
        mark = saved.marks.get(cell_key(notebooks, job.master.name, cell))
        if mark is None or mark.auto != score:
            return None
    return result


def _save(book: Gradebook, job: Job, notebook: NotebookNode, result: Result) -> None:
    """The result file goes last: until it is there, a rerun does all of this again."""
    record(book, job, result)
    folder = job.course.folder("autograded", job.student_id, job.name)
    write_whole(folder / job.master.path.name, json.dumps(notebook, ensure_ascii=False))
    if time_in(job.timestamp):
        write_whole(folder / TIMESTAMP, job.timestamp)
    result.save(job.result_file)


def _folder_ids(course: Course, collected: Collected, key: str, name: str) -> list[str]:
    """Whom `--accept KEY` means. "all" is those whose work an earlier run has flagged."""
    people = collected.records.people.find(key)
    if key == "all" and not people:
        filed = [x.folder_id for x in collected.entries if x.folder_id]
        return [x for x in filed if _is_flagged(course, name, x)]
    found = [x.folder_id for x in collected.entries if x.folder_id and x.person in people]
    if len(found) != 1:
        raise CourseError(
            f"--accept {key}: no one student with that id has handed in {name}. Use the "
            "student_id in grades.csv."
        )
    return found


def _is_flagged(course: Course, name: str, student_id: str) -> bool:
    result = course.result(name, student_id)
    digest = work_digest(course.folder("submitted", student_id, name))
    return result is not None and (result.status, result.submission) == ("needs-attention", digest)


@contextmanager
def only_grader(course: Course, say: Callable[[str], None]) -> Iterator[None]:
    lock = FileLock(course.root / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Waiting for another grader in this course to finish.")
        try:
            lock.acquire(timeout=PATIENCE)
        except Timeout:
            raise CourseError(
                f"Another `course-tools grade` is running in {course.root}. Try again when it ends."
            ) from None
    try:
        yield
    finally:
        lock.release()
