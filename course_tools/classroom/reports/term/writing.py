"""Writing reports/term.html and reports/term.csv."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ....wording import listed, score
from ...collect.lms.sheets import Rows
from ...course import Course
from ..grades import as_csv
from ..keeping import Keeper
from ..pages import render
from ..writing import link
from . import trends
from .model import Column, Term
from .reading import Scorer, read_term


class TermReport(NamedTuple):
    page: Path
    term: Term
    missed: list[trends.Missed]
    struggling: list[trends.Struggling]
    slipping: list[trends.Slipping]
    mistakes: list[trends.Persistent]


def write_term(course: Course, scorer: Scorer, say: Callable[[str], None]) -> TermReport:
    with course.lock(say):
        term = read_term(course, scorer)
        report = TermReport(
            course.root / "reports" / "term.html",
            term,
            trends.missed_work(term),
            trends.struggling(term),
            trends.slipping(term),
            trends.persistent_mistakes(term),
        )
        files = {report.page: _page(report), report.page.with_suffix(".csv"): as_csv(_rows(term))}
        term.warnings.extend(Keeper(course).write(files))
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
    return render(
        "term.html",
        **report._asdict(),
        row_of={person.id: k for k, person in enumerate(report.term.students, 1)},
        link=lambda page: link(page, report.page.parent),
        listed=listed,
        low=trends.LOW,
        behind=trends.BEHIND,
        fall=trends.FALL,
        latest=trends.LATEST,
    )
