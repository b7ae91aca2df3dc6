"""Where each student stands in an assignment, from what is stored. Nothing is graded or changed."""

from .. import gradebook
from ..course import Course
from ..intake.collecting import adopt_known
from ..intake.entries import entries
from ..intake.records import Records
from ..results import Result
from ..submission import work_digest
from .feedback import outline_of
from .standing import Standing, standing

NOT_GRADED = "This work has not been graded since it came."


def standings_on_record(course: Course, name: str, records: Records) -> list[Standing]:
    """`records` gains any student whom only nbgrader's own commands have met."""
    points = outline_of(course.masters(name), name).points
    with course.gradebook() as book:
        submissions = gradebook.submissions(book, name) if gradebook.is_in_use(book, name) else {}
        adopt_known(course, name, records, gradebook.enrolled(book))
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
