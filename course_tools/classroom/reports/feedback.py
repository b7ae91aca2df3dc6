"""A page for each student, made from their marks and their own work, so no hidden test is in it."""

import secrets
from pathlib import Path
from typing import NamedTuple

from ...content.files import write_if_changed
from ...exercises.catalogue import lesson
from ...exercises.kit.chapter import Lesson
from ..collect.files import SECRET, TIMESTAMP
from ..course import Coursework
from ..course.gradebook import Mark
from ..course.results import CellResult
from ..submission import Submission
from .pages import render


class Section(NamedTuple):
    cell: CellResult
    mark: Mark
    comments: list[str]
    lessons: list[Lesson]


def feedback_page(work: Coursework, student: Submission) -> str:
    cells = {cell.name: cell for cell in student.cells}
    comments, sections = {cell: x for cell, x in student.grades.comments.items() if x}, []
    for name, question in work.questions.items() if student.score is not None else ():
        cell = cells.get(name) or CellResult(name, "written", name, question.points)
        mark = student.grades.mark(name)
        said = [comments.pop(x) for x in question.answers if x in comments]
        mistakes = [lesson(part.mistake, cell.chapter) for part in cell.parts if part.mistake]
        to_read = {(x.chapter, x.section): x for x in mistakes}
        sections.append(Section(cell, mark, said, list(to_read.values())))
    return render(
        "feedback.html",
        student=student,
        title=work.title,
        most=work.most,
        sections=sections,
        comments=[comments[name] for name in sorted(comments)],
    )


def write_exchange_files(folder: Path, submitted: Path) -> None:
    """Beside the page go the two files without which `nbgrader release_feedback` stops."""
    for file in (TIMESTAMP, SECRET):
        if (submitted / file).is_file():
            write_if_changed(folder / file, (submitted / file).read_bytes())
        elif not (folder / file).exists():
            write_if_changed(folder / file, secrets.token_hex(16) if file == SECRET else "")
