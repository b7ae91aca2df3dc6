"""Writing everything that one run of grading hands back."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ...content.files import write_if_changed
from ...errors import CourseError
from .. import gradebook
from ..course import Course
from ..intake.collecting import Collected
from ..lateness import lateness_warnings
from ..results import Result
from .class_page import class_page
from .feedback import feedback_page, outline_of, write_feedback
from .grades import as_csv, as_workbook, grade_rows, question_rows
from .lms_files import ALL_LMS_FILES, lms_files
from .standing import Standing, standing


@dataclass
class Report:
    """`files` are the sheets and zips in `folder`, beside the class report."""

    folder: Path
    standings: list[Standing]
    unmatched: list[str]
    warnings: list[str]
    files: list[str]


def write_reports(
    course: Course, name: str, collected: Collected, results: Mapping[str, Result]
) -> Report:
    masters = course.masters(name)
    outline = outline_of(masters, name)
    title, points = outline.title, outline.points
    with course.gradebook() as book:
        submissions = gradebook.submissions(book, name)
        said_late = [x.folder_id for x in collected.entries if x.folder_id and x.late]
        on_lateness = lateness_warnings(course, book, name, said_late)
    most, folder = sum(points.values()), course.root / "reports" / name
    standings, links, pages = [], {}, {}
    for entry in collected.entries:
        filed = entry.folder_id or ""
        marks = submissions.get(filed, gradebook.Submission())
        standings.append(standing(entry, results[filed] if filed else None, marks, points))
        if filed:
            pages[filed] = feedback_page(standings[-1], outline)
            # nbgrader hands back a page for each notebook.
            for master in masters:
                place = course.folder("feedback", filed, name) / f"{master.name}.html"
                write_feedback(pages[filed], place, course.folder("submitted", filed, name))
            links[filed] = quote(Path(os.path.relpath(place, folder)).as_posix())
    unmatched = collected.unmatched
    for_lms, warnings = lms_files(name, collected.records, standings, most, pages)
    warnings = [*(x for m in masters for x in m.paper("").warnings), *collected.warnings, *warnings]
    warnings += on_lateness
    grades = grade_rows(standings, unmatched, most)
    written = ["grades.csv", "grades.xlsx", *for_lms]
    files: dict[str, str | bytes | None] = {
        # An LMS's file from an earlier run would hold marks that are out of date.
        **{x: None for x in ALL_LMS_FILES if x not in for_lms},
        "grades.csv": as_csv(grades),
        **for_lms,
        "index.html": class_page(
            standings,
            name=name,
            title=title,
            points=points,
            unmatched=unmatched,
            warnings=warnings,
            links=links,
            files=written,
        ),
        # It goes last, being the one that is most likely to be open and so locked.
        "grades.xlsx": as_workbook(grades, question_rows(standings, outline)),
    }
    for file, text in files.items():
        write_report(folder / file, text, "grade again")
    return Report(folder, standings, unmatched, warnings, written)


def write_report(path: Path, text: str | bytes | None, remedy: str) -> None:
    """None removes the file. On Windows, neither can be done while a spreadsheet has it open."""
    try:
        if text is None:
            path.unlink(missing_ok=True)
        else:
            write_if_changed(path, text)
    except PermissionError:
        raise CourseError(
            f"{path} cannot be written. If a spreadsheet has it open, close it and {remedy}."
        ) from None
