"""Problems and written questions, taken out of the stock notebooks."""

import ast
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ...content import code
from ...content.notebooks import stock_by_name
from ...content.paper import name_of
from ..course.giveaways import lines_of
from ..course.master import Master

_HEADING = re.compile(r"## (?:Problem \d+(?: \([^)]*\))?: )?(.*?)(?: \(programming\))?\n+")
_WHO_MARKS = re.compile(r"\s*(Double-click the cell[^.]*\. )?Your instructor marks it, out of \d\.")


class Excerpt(NamedTuple):
    """`graded` is its check or its hand-marked answer. Only a problem has code that `asks` it."""

    title: str
    text: str
    graded: NotebookNode
    asks: str


def excerpts(notebook: str) -> dict[str, Excerpt]:
    """In order, by what `from:` calls each: a problem's number, or a hand-marked cell's id."""
    path = stock_by_name()[notebook]
    cells = {name_of(x): x for x in nbformat.read(path, as_version=4).cells}
    found = {}
    for name, graded in cells.items():
        if is_grade(graded):
            part = name.removeprefix("check-")
            _, title, text = _HEADING.split(cells[f"title-{part}"].source, maxsplit=1)
            asks = cells[f"problem-{part}"].source if part != name else ""
            found[part] = Excerpt(title, _WHO_MARKS.sub("", text), graded, asks)
    return found


def public_schemes(masters: Sequence[Master]) -> list[str]:
    """The hand-marked cells of sealed notebooks that are answered in a stock notebook."""
    cells = (x for master in masters if master.is_sealed for x in master.notebook.cells)
    by_hand = (x for x in cells if is_grade(x) and is_solution(x))
    return [name_of(x) for x in by_hand if lines_of(x) in _stock_schemes()]


@cache
def _stock_schemes() -> list[list[str]]:
    found = (x for name in stock_by_name() for x in excerpts(name).values())
    return [lines_of(x.graded) for x in found if not x.asks]


def recipe(asks: str) -> tuple[str, str, dict[str, str]]:
    """The code before `ask`, the family, and the code of each of its other arguments."""
    (call,) = code.asks(asks).values()
    options = {str(x.arg): ast.unparse(x.value) for x in call.keywords}
    before = "".join(f"{line}\n" for line in code.statements(asks)[:-1])
    return before, ast.literal_eval(call.args[1]), options
