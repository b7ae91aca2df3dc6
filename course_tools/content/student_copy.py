"""A source notebook as a student gets it, made by nbgrader's own steps without a gradebook."""

import logging
import re
from copy import deepcopy
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.utils import is_grade
from traitlets.config import Config

from ..display import Passage, Text, charts_as_images, mime_bundle
from .code import asks
from .installer import add_installer
from .notice import add_notice
from .paper import name_of, set_paper
from .plan import read_plan
from .sealing import seal

# An answer cell keeps only what is outside its solution markers, such as `rose_1 = ...`.
CODE_STUB = {"python": ""}
# For nbgrader's steps, whose running commentary would bury ours.
QUIET_LOG = logging.Logger("course-tools")
QUIET_LOG.addHandler(logging.NullHandler())
_MADE = re.compile(r"^(\w+) = Assignment\(.*\)[ \t]*(?:#.*)?$", re.MULTILINE)
_OWN_NUMBERS = Passage(
    Text("Your numbers are your own. Fill in your course id, then run all cells to see them.")
)


class DeclarePoints(steps.NbGraderPreprocessor):
    """Tell the notebook's Assignment what each check cell is worth, which a kernel cannot see."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        for cell in code:
            if made := _MADE.search(cell.source):
                check = re.compile(rf"^{made[1]}\.check\((?:number=)?(.*?)\)", re.MULTILINE)
                points = {
                    number: float(x.metadata.nbgrader.points)
                    for x in filter(is_grade, code)
                    for number in check.findall(x.source)
                }
                if points and all(map(str.isdecimal, points)):
                    listing = ", ".join(f"{number}: {x:g}" for number, x in points.items())
                    line = f"\n{made[1]}.points = {{{listing}}}"
                    cell.source = cell.source[: made.end()] + line + cell.source[made.end() :]
        return nb, resources


class Seal(steps.NbGraderPreprocessor):
    """Leave a sealed assignment with its questions alone."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        seal(nb, _source_path(resources))
        return nb, resources


class ClearLeftovers(steps.NbGraderPreprocessor):
    """Take out what nbgrader leaves of a solution: its pasted pictures, and its widgets' state."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.metadata.pop("widgets", None)
        for cell in nb.cells:
            for name in list(cell.get("attachments", ())):
                if f"attachment:{unquote(name)}" not in unquote(cell.source):
                    del cell.attachments[name]
        return nb, resources


class FollowPlan(steps.NbGraderPreprocessor):
    """Add what course.yml has for students: the due date, and where to install the package from."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        plan = read_plan(Path(self.config.CourseDirectory.root))
        if plan.url:
            add_installer(nb, plan.url)
        if (planned := plan.assignments.get(resources["nbgrader"]["assignment"])) and planned.due:
            add_notice(nb, planned.due)
        return steps.ComputeChecksums().preprocess(nb, resources)


class ShowProblems(steps.NbGraderPreprocessor):
    """Save each problem as its cell's output, so that a handout can be read before it is run."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        paper = set_paper(_source_path(resources), nb.cells, "", variants=False)
        asking = [x for x in nb.cells if x.cell_type == "code" and asks(x.source)]
        for cell in [*asking, *(check.posed_in for check in paper.checks.values())]:
            if name_of(cell) and (shown := paper.displays.get(name_of(cell))):
                data = mime_bundle(_OWN_NUMBERS if paper.variants else shown)
                data["text/html"] = charts_as_images(data["text/html"])
                cell.outputs = [nbformat.v4.new_output("display_data", data)]
        return nb, resources


def _source_path(resources: Any) -> Path:
    place = resources["metadata"]
    return Path(place["path"], f"{place['name']}.ipynb").resolve()


def without_solutions(source: NotebookNode, config: Config, folder: Path) -> NotebookNode:
    """A copy with no solution, mark scheme or output. It still has its hidden tests.

    `folder` holds the source. nbgrader runs the solutions there to write out any AUTOTEST.
    """
    notebook = deepcopy(source)
    for step in (
        DeclarePoints,
        steps.IncludeHeaderFooter,
        steps.InstantiateTests,
        steps.LockCells,
        steps.ClearSolutions,
        steps.ClearOutput,
        steps.CheckCellMetadata,
        steps.ClearMarkScheme,
        ClearLeftovers,
        steps.ComputeChecksums,
    ):
        resources = {"metadata": {"path": str(folder)}}
        notebook, _ = step(config=config, log=QUIET_LOG).preprocess(notebook, resources)
    return notebook


def student_copy(source: Path) -> NotebookNode:
    """The notebook to hand out."""
    config = Config(ClearSolutions={"code_stub": CODE_STUB})
    notebook = without_solutions(nbformat.read(source, as_version=4), config, source.parent)
    resources = {"metadata": {"path": str(source.parent), "name": source.stem}}
    for step in (Seal, steps.ClearHiddenTests, steps.ComputeChecksums, ShowProblems):
        notebook, _ = step().preprocess(notebook, resources)
    return notebook
