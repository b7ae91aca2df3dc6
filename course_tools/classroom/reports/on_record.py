"""Where each student stands in an assignment, from what is stored. Nothing is graded or changed."""

from .. import gradebook
from ..course import Course
from ..intake.entries import entries
from ..intake.records import Records
from ..results import Result
from ..submission import work_digest
from .feedback import outline_of
from .standing import Standing, standing

NOT_GRADED = "This work has not been graded since it came."


def standings_on_record(course: Course, name: str, records: Records) -> list[Standing]:
    points = outline_of(course.masters(name), name).points
    with course.gradebook() as book:
        submissions = gradebook.submissions(book, name)
    found = []
    for entry in entries(course, name, records):
        result, marks = None, gradebook.Submission()
        if filed := entry.folder_id:
            result = course.result(name, filed)
            if result and result.submission == work_digest(course.folder("submitted", filed, name)):
                marks = submissions.get(filed, marks)
            else:
                result = Result(filed, "needs-attention", [NOT_GRADED])
        found.append(standing(entry, result, marks, points))
    return found
