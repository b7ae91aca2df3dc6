"""Give each student their own numbers, by editing an assignment's source notebook."""

import re

import nbformat
from nbformat import NotebookNode

from ...content.files import write_atomic
from ...errors import CourseError
from ..course import Course
from ..course.gradebook import is_in_use
from .cells import cell

_CALL = re.compile(r"""(\bAssignment\(\s*(["'])[^"'\n]*\2)\s*(?:,\s*variants=False\s*)?\)""")
_EXPLANATION = (
    "## Your course id\n\n"
    "Your numbers are your own. Type your course id between the quotes below, exactly as your "
    "instructor has it, and then press **Run all**, or choose **Run ▸ Run All Cells**. Letter "
    "case and spaces do not matter."
)
_ID_CELL = 'student_id = ""\n### BEGIN SOLUTION\nstudent_id = "instructor"\n### END SOLUTION'


def id_cells() -> list[NotebookNode]:
    asking = cell("markdown", "title-id", _EXPLANATION)
    return [asking, cell("code", "student-id", _ID_CELL, is_answer=True)]


def turn_on_variants(course: Course, name: str) -> None:
    add_variants(course, name)
    course.generate(name)


def add_variants(course: Course, name: str) -> None:
    master = course.master(name)
    if master.variants:
        return
    with course.gradebook() as book:
        if is_in_use(book, name):
            raise CourseError(f"{name} has been graded, so its numbers can no longer change.")
    notebook = nbformat.read(master.path, as_version=4)
    calls = (x.cell_type == "code" and _CALL.search(x.source) for x in notebook.cells)
    index = next((i for i, call in enumerate(calls) if call), None)
    if index is None:
        raise CourseError(f'{master.path} has no Assignment("{name}") to turn variants on in.')
    setup = notebook.cells[index]
    setup.source = _CALL.sub(r"\1, variants=True)", setup.source)
    notebook.cells[index + 1 : index + 1] = id_cells()
    write_atomic(master.path, nbformat.writes(notebook) + "\n")
