"""Decide the marks outside the student's kernel, from the instructor's own copy of each problem."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbgrader.preprocessors import IgnorePattern
from nbgrader.utils import determine_grade, is_solution, is_task
from traitlets.config import Config

from ..content import code
from ..content.paper import Check, name_of
from ..display import Shown, mime_bundle, to_html
from ..exercises.marking.marker import Marks
from ..exercises.problem import Problem
from .drawings import DRAWS, cells_of_answer, drawn_by, printed_by, with_neighbours
from .master import Master
from .repair import Work, is_students
from .results import CellResult
from .running.execute import Run
from .witness import Marker
from .written import heading_text, pictures_in, safe_html

_UNFINISHED = "The check did not finish: the code ran too long, or crashed."
_SEE_FILE = "The notebook as it was handed in may hold the picture."
_STDERR = "This test wrote a warning or an error, which nbgrader counts as failing."


def marker(run: Run, checks: Mapping[str, Check], trial: str) -> Marker:
    @cache
    def mark(name: str, problem: Problem) -> Marks:
        answers = run.handed_in.get(name, {}).get("answers", {})
        marks = problem.mark_plain(answers, problem.names(checks[name].number), trial)
        return marks if name in run.handed_in else replace(marks, note=_UNFINISHED)

    return mark


def problem_result(notebook: NotebookNode, name: str, check: Check, marks: Marks) -> CellResult:
    problem, work = check.problem, _work_on(set(check.variables.values()), notebook)
    return CellResult(
        name,
        "problem",
        problem.title if check.number is None else f"{check.label}: {problem.title}",
        round(problem.points, 4),
        round(marks.score, 4),
        statement=to_html(problem.posed(marks.names)),
        work=work,
        note=marks.note,
        number="" if check.number is None else str(check.number),
        chapter=problem.chapter,
        parts=list(marks.parts),
        used_solver=problem.kind == "method" and code.calls_solver(work),
    )


def _work_on(variables: set[str], notebook: NotebookNode) -> str:
    """The student's cells that set these variables, and the earlier ones on which those rely."""
    found: list[str] = []
    for cell in reversed(notebook.cells):
        is_own = cell.cell_type == "code" and is_students(cell)
        if is_own and code.assigned(cell.source, placeholders=True) & variables:
            found.insert(0, cell.source.strip())
            variables = variables | code.used(cell.source)
    return "\n\n".join(found)


def other_results(
    work: Work, master: Master, run: Run, files: Mapping[Path, Path], config: Config
) -> list[CellResult]:
    """The written answers and the ordinary tests, by nbgrader's own rules."""
    results, question = [], ""
    given = {x.source for x in master.blank.cells if x.source}
    for cell in work.notebook.cells:
        name = name_of(cell)
        if name in master.graded and (is_solution(cell) or is_task(cell)):
            result = _written(cell, cell.source if is_task(cell) else question, files)
            if work.is_ordinary and is_solution(cell):
                _add_cells(result, with_neighbours(cell, work.notebook.cells, given), files)
            elif result.is_code:
                _add_drawing(result, cell, work.notebook, files)
            results.append(result)
        elif name in master.graded and name not in master.paper("").checks:
            if work.is_ordinary and name in run.replies:
                outputs = [x | {"output_type": kind} for kind, x in run.replies[name].outputs]
                cell = from_dict(cell | {"outputs": outputs})
                IgnorePattern(config=config)(NotebookNode(cells=[cell]), {})
            results.append(_test(cell))
        elif cell.cell_type == "markdown" and (work.is_ordinary or not is_students(cell)):
            question = cell.source
    return results


def _test(cell: NotebookNode) -> CellResult:
    try:
        score = determine_grade(cell)[0]
    except (ValueError, KeyError):
        score = None
    warned = score == 0 and any(x.get("name") == "stderr" for x in cell.get("outputs", []))
    name, points = name_of(cell), float(cell.metadata.nbgrader.points)
    return CellResult(name, "test", name, points, score, note=_STDERR * warned)


def _written(cell: NotebookNode, heading: str, files: Mapping[Path, Path]) -> CellResult:
    title, _, question = heading.partition("\n") if heading.startswith("#") else ("", "", heading)
    blank = not is_task(cell) and determine_grade(cell)[0] == 0
    work = "" if blank or is_task(cell) else cell.source
    return CellResult(
        name_of(cell),
        "written",
        heading_text(f"# {title.strip('# ')}") or name_of(cell),
        float(cell.metadata.nbgrader.points),
        0.0 if blank else None,
        statement=safe_html(question, {}, keep_tex=True),
        work=work,
        is_code=cell.cell_type == "code",
        pictures=pictures_in(cell, files),
    )


def _add_cells(
    result: CellResult, cells: Sequence[NotebookNode], files: Mapping[Path, Path]
) -> None:
    """Put all these cells before the marker. Work beside a blank answer keeps it from scoring 0."""
    if len(typed := [x.source for x in cells if name_of(x) or x.source.strip()]) > 1:
        result.score, result.work = None, "\n\n".join(typed)
    result.pictures, result.printed = drawn_by(cells), printed_by(cells)
    for cell in cells:
        result.pictures |= pictures_in(cell, files)


def _add_drawing(
    result: CellResult, cell: NotebookNode, notebook: NotebookNode, files: Mapping[Path, Path]
) -> None:
    _add_cells(result, cells_of_answer(cell, notebook.cells), files)
    if result.score is None and not result.pictures and DRAWS.search(result.work):
        result.note = f"{result.name} drew nothing when it was run again. {_SEE_FILE}"


def show_in(notebook: NotebookNode, displays: Mapping[str, Shown]) -> None:
    """Put the problems, by their cells' names, into the notebook that the formgrader shows."""
    for cell in notebook.cells:
        if name_of(cell) in displays and cell.cell_type == "code":
            cell.outputs = [_output(displays[name_of(cell)])]


def show_marks_in(notebook: NotebookNode, results: Sequence[CellResult]) -> None:
    problems = {x.name: x for x in results if x.kind == "problem"}
    for cell in notebook.cells:
        if result := problems.get(name_of(cell)):
            names = {x.name: f"{x.name}_{result.number}".rstrip("_") for x in result.parts}
            # The last output is what nbgrader's own tools read as the cell's score.
            shown = NotebookNode(output_type="execute_result", execution_count=None, metadata={})
            shown["data"] = {"text/plain": repr(result.score)}
            cell.outputs = [_output(Marks(tuple(result.parts), names, result.note)), shown]


def _output(shown: Shown) -> NotebookNode:
    return NotebookNode(output_type="display_data", data=mime_bundle(shown), metadata={})
