"""Writing reports/term.html and reports/term.csv."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ...content.files import write_if_changed
from ...wording import listed, score
from ..course import Course
from ..grade_class import only_grader
from ..gradebook import faults_explained
from ..lms.sheets import Rows
from ..reports.grades import as_csv
from ..reports.pages import render
from ..reports.writing import write_report
from . import trends
from .model import Column, Term
from .reading import read_term


class TermReport(NamedTuple):
    page: Path
    term: Term
    missed: list[trends.Missed]
    slipping: list[trends.Slipping]
    mistakes: list[trends.Persistent]


def write_term(course: Course, say: Callable[[str], None] = lambda message: None) -> TermReport:
    with only_grader(course, say), faults_explained():
        term = read_term(course)
        report = TermReport(
            course.root / "reports" / "term.html",
            term,
            trends.missed_work(term),
            trends.slipping(term),
            trends.persistent_mistakes(term),
        )
        write_if_changed(report.page, _page(report))
        write_report(report.page.with_suffix(".csv"), as_csv(_rows(term)), "run `term` again")
    return report


def _rows(term: Term) -> Rows:
    return [
        ["student_id", "name", *(x.name for x in term.columns)],
        *(
            [person.id, person.name, *(_cell(x, person.id) for x in term.columns)]
            for person in term.students
        ),
    ]


def _cell(column: Column, student: str) -> str:
    if (work := column.work.get(student)) is None:
        return "excused" if student in column.excused else "missing"
    return work.status if work.score is None else score(work.score)


def _page(report: TermReport) -> str:
    folder = report.page.parent
    return render(
        "term.html",
        **report._asdict(),
        row_of={person.id: k for k, person in enumerate(report.term.students, 1)},
        link=lambda path: quote(os.path.relpath(path, folder).replace(os.sep, "/")),
        listed=listed,
        fall=trends.FALL,
        latest=trends.LATEST,
    )
