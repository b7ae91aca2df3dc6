"""The graded notebook, as nbgrader's formgrader shows it."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from textwrap import indent

from nbformat import NotebookNode

from ...content.paper import name_of
from ...content.safe_html import as_html_cell, pictures_in
from ...display import Shown, mime_bundle
from ...exercises.marking.marker import Marks
from ..course.results import CellResult, Result
from .repair import is_students

# Without variants, every student is shown the same problems.
_bundle = lru_cache(maxsize=64)(mime_bundle)


def for_formgrader(
    notebook: NotebookNode, result: Result, files: Mapping[Path, Path]
) -> NotebookNode:
    """With each check's marks, the grader's notes, and no script of the student's."""
    results = {x.name: x for x in result.cells}
    for cell in notebook.cells:
        found = results.get(name_of(cell))
        if found and found.kind == "problem":
            cell.outputs = _marks_shown(found)
        elif found and found.asked:
            words = f"This notebook's question was worded otherwise:\n{found.asked}"
            cell.source += "\n\n" + indent(words, "# " if found.is_code else "> ", lambda _: True)
        if cell.cell_type == "markdown" and is_students(cell):
            as_html_cell(cell, pictures_in(cell, files))
    if notes := [*(x.text for x in result.flags), *result.notes]:
        lines = "".join(f"\n    {' '.join(note.split())}" for note in notes)
        cell = NotebookNode(cell_type="markdown", id="grading-notes", metadata=NotebookNode())
        notebook.cells.insert(0, NotebookNode(cell, source=f"**Notes from grading**\n{lines}"))
        notebook.nbformat_minor = 5
    return notebook


def output_of(shown: Shown) -> NotebookNode:
    return NotebookNode(output_type="display_data", data=_bundle(shown), metadata={})


def _marks_shown(result: CellResult) -> list[NotebookNode]:
    names = {x.name: f"{x.name}_{result.number}".rstrip("_") for x in result.parts}
    # The last output is what nbgrader's own tools read as the cell's score.
    last = NotebookNode(output_type="execute_result", execution_count=None, metadata={})
    last["data"] = {"text/plain": repr(result.score)}
    marks = mime_bundle(Marks(tuple(result.parts), names, result.note))
    return [NotebookNode(output_type="display_data", data=marks, metadata={}), last]
