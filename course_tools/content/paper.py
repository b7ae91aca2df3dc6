"""The problems that a notebook sets, found by running the instructor's cells in this process."""

import ast
import runpy
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ..display import Shown
from ..errors import CourseError
from ..exercises import Assignment
from ..exercises.problem import Problem
from ..exercises.question import Names
from ..wording import score
from . import code

# Running the instructor's cells borrows the working folder and the import path.
RUNNING = threading.RLock()


def name_of(cell: NotebookNode) -> str:
    """A cell's name in the gradebook; empty for a cell that nbgrader does not track."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def is_total(cell: NotebookNode) -> bool:
    """Whether a cell only shows the student their running total."""
    return len(code.statements(cell.source)) == 1 and bool(code.last_call(cell.source, "total"))


class Check(NamedTuple):
    """What a check cell marks: a problem, and the notebook's variable for each of its parts.

    The problem is out of the cell's points. `posed_in` is the cell that sets it.
    """

    problem: Problem
    variables: Names
    number: int | None
    posed_in: NotebookNode

    @property
    def label(self) -> str:
        return self.problem.title if self.number is None else f"Problem {self.number}"


@dataclass
class Paper:
    """The assignment as one student sees it: its checks, and what its locked cells display.

    `warnings` are for the instructor. `names` are the variables that its cells leave behind.
    """

    checks: dict[str, Check] = field(default_factory=dict)
    displays: dict[str, Shown] = field(default_factory=dict)
    assignment: Assignment | None = None
    warnings: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.assignment.name if self.assignment else ""

    @property
    def variants(self) -> bool:
        return bool(self.assignment and self.assignment.variants)


def set_paper(path: Path, cells: Sequence[NotebookNode], student_id: str, variants: bool) -> Paper:
    """The paper for this id. `variants` draws afresh for it, whatever the source says."""
    cells = [x for x in cells if x.cell_type == "code" and not is_solution(x)]
    setting = _Setting(path, student_id)
    if any("course_tools" in cell.source for cell in cells):
        with inside(path.parent):
            for cell in cells:
                setting.run(cell)
                for assignment in (x for x in setting.names.values() if isinstance(x, Assignment)):
                    assignment.variants |= variants
                    # A sealed assignment's few versions are all in its student copy.
                    assignment.sealed &= not variants
                    if assignment.variants or not setting.paper.variants:
                        setting.paper.assignment = assignment
    setting.paper.names = set(setting.names)
    return setting.paper


class _Setting:
    def __init__(self, path: Path, student_id: str) -> None:
        self.path, self.paper, self.failure = path, Paper(), ""
        self.names: dict[str, Any] = {"student_id": student_id, "__name__": "__main__"}
        self.names["print"] = self.names["display"] = lambda *_, **__: None
        self.names["get_ipython"] = lambda: _Magics(self.names)
        self.asked: dict[int, NotebookNode] = {}
        self.latest = NotebookNode(source="", metadata={})

    def run(self, cell: NotebookNode) -> None:
        call = code.last_call(cell.source, "check") if is_grade(cell) else None
        if is_total(cell) or (is_grade(cell) and not call):
            return
        for number in code.asks(cell.source):
            if self.asked.setdefault(number, cell) is not cell:
                raise CourseError(f"In {self.path}, two cells ask problem {number}. Renumber one.")
        *earlier, last = code.statements(cell.source) or [""]
        try:
            exec("\n".join(earlier), self.names)
            if call:
                self._add_check(cell, call)
            else:
                self._show(cell, last)
        except Exception as error:
            # A cell may need the student's work. That matters only if a check needs it.
            self.failure = self.failure or f"cell {name_of(cell)!r} fails: {error}"
            if call:
                raise CourseError(f"In {self.path}, {self.failure}") from error

    def _show(self, cell: NotebookNode, last: str) -> None:
        self.latest = cell
        if (tree := code.parsed(last)) and tree.body and isinstance(tree.body[0], ast.Expr):
            if isinstance(shown := eval(last, self.names), Shown):
                self.paper.displays[name_of(cell)] = shown
        else:
            exec(last, self.names)

    def _add_check(self, cell: NotebookNode, call: ast.Call) -> None:
        assert isinstance(call.func, ast.Attribute)
        checker = eval(ast.unparse(call.func.value), self.names)
        if isinstance(checker, Problem):
            named = {
                x.arg: x.value.id for x in call.keywords if x.arg and isinstance(x.value, ast.Name)
            }
            check = Check(checker, named, None, self.latest)
        elif isinstance(checker, Assignment):
            (argument,) = [*call.args, *(keyword.value for keyword in call.keywords)]
            number = eval(ast.unparse(argument), self.names)
            if any(x.number == number for x in self.paper.checks.values()):
                raise CourseError(f"another cell checks problem {number} too. Renumber one.")
            problem = checker[number]
            check = Check(
                problem, problem.names(number), number, self.asked.get(number, self.latest)
            )
        else:
            return
        name, points = name_of(cell), cell.metadata.nbgrader.points
        if not points:
            self.paper.warnings.append(
                f"{check.label} earns nothing: its cell {name} has 0 points. Unless you have "
                "dropped it, give the cell its points."
            )
        elif abs(points - check.problem.points) > 1e-3:
            self.paper.warnings.append(
                f"Students see {check.label} out of {score(check.problem.points)}, but its cell "
                f"{name} has {score(points)} points. Set it with `assignment.ask`, or change them."
            )
        self.paper.checks[name] = check._replace(problem=check.problem.worth(points))


class _Magics:
    """Stands in for IPython. Only magics that run code can change a problem."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic == "run":
            self._names |= runpy.run_path(line.split()[-1], self._names, "__main__")
        elif magic == "time":
            exec(line, self._names)

    def run_cell_magic(self, magic: str, line: str, body: str) -> None:
        if magic in ("time", "capture"):
            exec(code.as_python(body), self._names)

    def __getattr__(self, name: str) -> Any:
        return lambda *_, **__: None


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    """Work as a kernel in this folder would, and forget afterwards the modules found there."""
    with RUNNING, chdir(folder):
        before = set(sys.modules)
        sys.path.insert(0, str(folder))
        try:
            yield
        finally:
            sys.path.remove(str(folder))
            sys.path_importer_cache.pop(str(folder), None)
            for name in set(sys.modules) - before:
                if Path(getattr(sys.modules[name], "__file__", None) or "").is_relative_to(folder):
                    del sys.modules[name]
