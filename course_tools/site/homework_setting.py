"""Which problems a published notebook sets, and what its page needs in order to set them again."""

import ast
import json
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ..browser import homework
from ..content import code
from ..content.installer import without_installer
from ..content.paper import inside, is_total, name_of
from ..errors import GameError
from ..exercises.problem import Problem


class PageProblem(NamedTuple):
    """`html` is the problem with no student's id. `cell` names the cell that answers it."""

    number: int
    points: float
    cell: str
    html: str


class Setting(NamedTuple):
    """`data` is what browser/homework.py is given."""

    data: dict[str, Any]
    problems: list[PageProblem]
    variants: bool
    sealed: bool


def read_setting(notebook: NotebookNode, files: Mapping[str, bytes], folder: Path) -> Setting:
    """The notebook's code runs in `folder`, just as it will in the page."""
    recipes = _recipes(notebook)
    modules = {name: data for name, data in files.items() if name.endswith(".py")}
    text = str([x["code"] for x in recipes]) + str(list(modules.values()))
    needed = modules | {name: data for name, data in files.items() if Path(name).name in text}
    data = {"files": {x: b64encode(y).decode() for x, y in needed.items()}, "problems": recipes}
    setting, problems, variants, sealed = json.dumps(data), [], False, False
    answers = [x for x in notebook.cells if x.cell_type == "code" and is_solution(x)]
    for recipe in recipes:
        number = recipe["number"]
        try:
            with inside(folder):
                found = homework.find(setting, "", number)
        except GameError:
            continue
        variables = {f"{part}_{number}" for part in found.parts}
        cells = [x for x in answers if variables <= code.assigned(x.source, placeholders=True)]
        if len(cells) == 1:
            recipe["digest"] = found.digest
            html = homework.pose(setting, "", number)
            problems.append(PageProblem(number, recipe["points"], name_of(cells[0]), html))
            variants |= found.variants
            sealed |= not isinstance(found.problem, Problem)
    return Setting(data, problems, variants, sealed)


def _recipes(notebook: NotebookNode) -> list[dict[str, Any]]:
    recipes: dict[int, dict[str, Any]] = {}
    statements: list[str] = []
    for cell in notebook.cells:
        if cell.cell_type != "code" or is_solution(cell) or is_total(cell):
            continue
        if not is_grade(cell):
            statements += code.statements(without_installer(cell.source))
            continue
        # A check cell that does anything else may give other marks than its card would.
        match code.last_call(cell.source, "check"), len(code.statements(cell.source)):
            case ast.Call(ast.Attribute(ast.Name(owner)), [ast.Constant(int(number))]), 1:
                points = cell.metadata.nbgrader.points
                recipes[number] = {"number": number, "points": points, "assignment": owner}
                recipes[number]["code"], statements = statements, []
    return list(recipes.values())
