"""Writing everything that one run of grading hands back."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ...content.files import write_if_changed
from ...errors import CourseError
from ..collect.collecting import Collected
from ..course import Coursework
from .class_page import class_page
from .feedback import feedback_page, write_feedback
from .grades import as_csv, as_workbook, grade_rows, question_rows
from .lms_files import ALL_LMS_FILES, lms_files


@dataclass
class Report(Collected):
    """`files` are the sheets and zips in `folder`, beside the class report."""

    folder: Path
    files: list[str]


def write_reports(work: Coursework, collected: Collected) -> Report:
    folder, submissions = work.course.root / "reports" / work.name, collected.submissions
    links, pages = {}, {}
    for student in submissions:
        if filed := student.folder_id:
            pages[filed] = feedback_page(work, student)
            # nbgrader hands back a page for each notebook.
            for master in work.masters:
                place = work.folder("feedback", filed) / f"{master.name}.html"
                write_feedback(pages[filed], place, work.folder("submitted", filed))
            links[filed] = link(place, folder)
    for_lms, on_upload = lms_files(work.name, collected.records, submissions, work.most, pages)
    collected.warnings[:0] = [x for master in work.masters for x in master.paper("").warnings]
    collected.warnings += on_upload
    grades = grade_rows(submissions, collected.unmatched, work.most)
    written = ["grades.csv", "grades.xlsx", *for_lms]
    files: dict[str, str | bytes | None] = {
        # An LMS's file from an earlier run would hold marks that are out of date.
        **{x: None for x in ALL_LMS_FILES if x not in for_lms},
        "grades.csv": as_csv(grades),
        **for_lms,
        "index.html": class_page(work, collected, links, written),
        # It goes last, being the one that is most likely to be open and so locked.
        "grades.xlsx": as_workbook(grades, question_rows(submissions, work)),
    }
    for file, text in files.items():
        write_report(folder / file, text, "grade again")
    return Report(**vars(collected), folder=folder, files=written)


def link(page: Path, folder: Path) -> str:
    """The address of a page, from another in this folder."""
    return quote(Path(os.path.relpath(page, folder)).as_posix())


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
