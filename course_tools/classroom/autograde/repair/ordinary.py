"""A notebook that sets none of our problems is put right by nbgrader's own steps, and no others."""

from collections.abc import Sequence
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader.preprocessors import DeduplicateIds, OverwriteCells
from nbgrader.utils import is_solution

from ....content.paper import name_of
from ....content.student_copy import QUIET_LOG
from ...course.master import Master
from .answers import OWN_CELL
from .sent import Cell


def suits_nbgrader(cells: Sequence[Cell], master: Master) -> bool:
    """nbgrader gives no mark for a cell that has been deleted, or has lost its label."""
    needed = {*master.graded, *(name_of(x) for x in master.blank.cells if is_solution(x))}
    return not master.paper("").checks and needed <= {cell.labels[0] for cell in cells}


def restored(cells: Sequence[Cell], master: Master, assignment: str, db_url: str) -> NotebookNode:
    """The student's notebook as it stands, with the instructor's locked cells and hidden tests."""
    labels = {name_of(x): x.metadata for x in master.blank.cells if name_of(x)}
    notebook = NotebookNode(nbformat=4, nbformat_minor=5, cells=[])
    notebook["metadata"] = deepcopy(master.blank.metadata)
    for cell in cells:
        metadata = deepcopy(labels.get(cell.labels[0], NotebookNode()))
        notebook.cells.append(cell.as_node(metadata))
    resources = {"nbgrader": {"notebook": master.name, "assignment": assignment, "db_url": db_url}}
    for step in (DeduplicateIds, OverwriteCells):
        notebook, _ = step(log=QUIET_LOG).preprocess(notebook, resources)
    for number, node in enumerate(notebook.cells):
        node["id"] = f"cell-{number}" if name_of(node) else f"{OWN_CELL}{number}"
        if not name_of(node):
            node.metadata.clear()
    return notebook
