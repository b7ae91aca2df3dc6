"""The cells of a built notebook, with the labels by which nbgrader knows them."""

import re
from collections.abc import Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ...exercises.answers.forms import AnyMix, Choice, Choices, Grid, Number
from ...exercises.answers.functions import Function
from ...exercises.problem import Problem
from ...exercises.question import Part
from ...wording import counted
from ..sample_class import typed

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_SHAPES: dict[type, str] = {
    Number: "one number",
    Grid: "a list of rows",
    AnyMix: "a list of probabilities",
    Choice: "a name, in quotes",
    Choices: "a list of names",
}


def cell(
    kind: str, name: str, source: str, *, is_answer: bool = False, points: float | None = None
) -> NotebookNode:
    """An answer is the student's to edit. Any other cell is locked."""
    labels = {"grade_id": name, "solution": is_answer, "locked": not is_answer}
    labels |= {"grade": points is not None, "task": False, "schema_version": 3}
    if points is not None:
        labels["points"] = points
    make = new_code_cell if kind == "code" else new_markdown_cell
    return NotebookNode(make(source, id=name, metadata={"nbgrader": labels}))


def answer_cell(problem: Problem, number: int) -> NotebookNode:
    """A blank for each part, and between the markers the answers to the source's numbers."""
    parts = [(problem.names(number)[part.name], part) for part in problem.parts]
    gap = "\n\n\n" if problem.kind == "program" else "\n"
    blanks, answers = (gap.join(write(*x) for x in parts) for write in (_blank, _reference))
    source = f"{blanks}{gap}{BEGIN}\n{answers}\n{END}"
    return cell("code", f"answer-{number}", source, is_answer=True)


def _blank(variable: str, part: Part) -> str:
    if isinstance(part.form, Function):
        return f"def {variable}({', '.join(part.form.parameters)}):\n    return ..."
    return f"{variable} = ...  # {_SHAPES.get(type(part.form), 'a list of numbers')}"


def _reference(variable: str, part: Part) -> str:
    if isinstance(part.form, Function):
        return re.sub(rf"\b{part.name}\(", f"{variable}(", part.form.source)
    return f"{variable} = {typed(part.answer, decimals=False)}"


def mark_scheme(scheme: Sequence[str], points: float) -> str:
    marks = counted(points / max(1, len(scheme)), "mark")
    return "\n".join([BEGIN, *(f"- {' '.join(x.split())} ({marks})" for x in scheme), END])
