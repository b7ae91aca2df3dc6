"""A page for each student, made from their marks and their own work, so no hidden test is in it."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...content.files import write_if_changed
from ...exercises.catalogue import lesson
from ...exercises.kit.chapter import Lesson
from ..gradebook import Mark, cell_key
from ..master import Master
from ..results import CellResult
from ..submission import SECRET, TIMESTAMP
from ..written import heading_text
from .pages import render
from .standing import Standing


class Section(NamedTuple):
    cell: CellResult
    mark: Mark
    comments: list[str]
    lessons: list[Lesson]


class Outline(NamedTuple):
    """An assignment's title, and its graded cells in order, by `cell_key`.

    `comments` gives the cells whose comments belong with each: the answers just above it.
    """

    title: str
    points: dict[str, float]
    comments: dict[str, list[str]]


def outline_of(masters: Sequence[Master], name: str) -> Outline:
    texts = (x.source for x in masters[0].notebook.cells if x.cell_type == "markdown")
    heading = re.match(r"\s*(# .+)", next(texts, ""))
    outline = Outline(heading_text(heading[1]) if heading and len(masters) == 1 else name, {}, {})
    for master in masters:
        for cell, answers in master.answers.items():
            key, *above = (cell_key(masters, master.name, x) for x in (cell, *answers))
            outline.points[key] = float(master.graded[cell].metadata.nbgrader.points)
            outline.comments[key] = above
    return outline


def feedback_page(student: Standing, outline: Outline) -> str:
    title, points, places = outline
    cells = {cell.name: cell for cell in student.cells}
    comments, sections = dict(student.submission.comments), []
    for name in places if student.score is not None else ():
        cell = cells.get(name) or CellResult(name, "written", name, points.get(name, 0))
        mark = student.submission.marks.get(name, Mark())
        said = [comments.pop(x) for x in places[name] if x in comments]
        mistakes = [lesson(part.mistake, cell.chapter) for part in cell.parts if part.mistake]
        to_read = {(x.chapter, x.section): x for x in mistakes}
        sections.append(Section(cell, mark, said, list(to_read.values())))
    return render(
        "feedback.html",
        student=student,
        title=title,
        most=sum(points.values()),
        sections=sections,
        comments=[comments[name] for name in sorted(comments)],
    )


def write_feedback(page: str, path: Path, submitted: Path) -> None:
    """Beside the page go the two files without which `nbgrader release_feedback` stops."""
    write_if_changed(path, page)
    folder = path.parent
    for file in (TIMESTAMP, SECRET):
        if (submitted / file).is_file():
            write_if_changed(folder / file, (submitted / file).read_bytes())
        elif not (folder / file).exists():
            write_if_changed(folder / file, secrets.token_hex(16) if file == SECRET else "")
