"""The cells that a student has run, so that an answer lasts no longer than the line that set it.

Python keeps a variable when its cell is edited and then fails, or no longer sets it, and a check
would mark a value that is not on the screen. So a cell's answers are deleted before it runs again.
"""

import linecache
import os
import re
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from .notebook import TRIAL_VARIABLE, shell

_SETS = re.compile(r"^\s*(?:def +(\w+)|(\w+(?:, *\w+)*) *=(?!=)([^#\n]*))", re.MULTILINE)


@dataclass(eq=False)
class Run:
    """One run of a cell. `earlier` is the text with which that cell was first run.

    `about` are the answers that this or an earlier text of the cell sets, if only in a comment.
    `problem` is the one that was checked next. `line` is where it stopped, if it has an `error`.
    """

    source: str = ""
    cell_id: str = ""
    earlier: str = ""
    about: set[str] = field(default_factory=set)
    problem: int | None = None
    error: BaseException | None = None
    line: str = ""


def names_set(source: str) -> set[str]:
    """The names that a cell sets afresh, whether or not Python can read it.

    >>> sorted(names_set("a = [1,\\n b = 2  # b\\nc = c + 1\\ndef d(x):"))
    ['a', 'b', 'd']
    """
    return {
        name
        for function, names, value in _SETS.findall(source)
        for name in set(re.findall(r"\w+", function or names)) - set(re.findall(r"\w+", value))
    }


def line_of(error: BaseException, variables: dict[str, Any]) -> str:
    """The line of its cell at which an error came."""
    if isinstance(error, SyntaxError):
        return (error.text or "").partition("\n")[0]
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is variables:
            return linecache.getline(frame.f_code.co_filename, number).rstrip()
    return ""


class Runs:
    """`latest` has the last run of each cell that is still in the notebook, the oldest first."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self.latest = [Run()]
        self._variables = variables
        self._answers: set[str] = set()
        self._setters: dict[str, tuple[Run, object]] = {}
        self._deleted: set[str] = set()

    def watch(self, answers: Iterable[str]) -> None:
        """Take these variables for answers. No others are ever deleted."""
        new = set(answers) - self._answers
        self._answers |= new
        self._forget(new)

    def begin_again(self) -> None:
        """A cell with no id may have been deleted unseen. If not, Run All is about to run it."""
        needed = {self.latest[-1], *map(self.setter, self._variables)}
        self.latest = [x for x in self.latest if x.cell_id or x in needed]

    def setter(self, name: str) -> Run | None:
        run, value = self._setters.get(name, (None, None))
        return run if self._variables.get(name) is value else None

    def start(self, source: str, cell_id: str, deleted: Iterable[str]) -> None:
        """Call this before each cell. `deleted` are the ids of cells that have been removed."""
        self._setters = {
            name: (self.setter(name) or self.latest[-1], value)
            for name, value in self._variables.items()
        }
        named = names_set(re.sub(r"(?m)^\s*#", "", source))
        answers = {x for x in named if re.fullmatch(r"\w+_\d+|student_id", x)}
        run = Run(source, cell_id, source, answers)
        # Every cell of one Run All brings the same list, and one of them may be a cell put back.
        gone, self._deleted = set(deleted) - self._deleted, set(deleted)
        same = [x for x in self.latest if _is_same_cell(x, run)]
        if same and cell_id:
            run.about = answers | same[0].about
        run.earlier = same[0].earlier if same else source
        self.latest = [x for x in self.latest if x not in same and x.cell_id not in gone] + [run]
        self._forget(self._answers, names_set(source))

    def fail(self, error: BaseException) -> None:
        self.latest[-1].error, self.latest[-1].line = error, line_of(error, self._variables)

    def _forget(self, names: set[str], being_set: Iterable[str] = ()) -> None:
        for name in names:
            if run := self.setter(name):
                may_be_its_cell = not (run.cell_id and self.latest[-1].cell_id)
                if run not in self.latest or (may_be_its_cell and name in being_set):
                    self._variables.pop(name, None)
                    del self._setters[name]


def _is_same_cell(old: Run, new: Run) -> bool:
    """Not every front end says which cell it is running. Then its answers must tell."""
    if new.cell_id:
        return old.cell_id == new.cell_id
    shared = 2 * len(old.about & new.about)
    return old.source == new.source or shared >= max(1, len(old.about), len(new.about))


def runs_for(variables: dict[str, Any]) -> Runs:
    """It stays empty unless a student is at this kernel. A grader runs each cell once, in order."""
    ipython, is_grading = shell(), {TRIAL_VARIABLE, "NBGRADER_EXECUTION"} & os.environ.keys()
    if ipython and ipython.user_ns is variables and not is_grading:
        (runs := _following(ipython)).begin_again()
        return runs
    return Runs(variables)


@cache
def _following(ipython: Any) -> Runs:
    runs = Runs(ipython.user_ns)

    def before(info: Any) -> None:
        # JupyterLite's kernel, and older ones, do not pass the id on in `info`.
        request: Any = getattr(getattr(ipython, "kernel", None), "get_parent", dict)()
        about = request.get("metadata") or {}
        runs.start(info.raw_cell, about.get("cellId") or "", about.get("deletedCells") or ())

    def after(result: Any) -> None:
        if result and (error := result.error_before_exec or result.error_in_exec):
            runs.fail(error)

    ipython.events.register("pre_run_cell", before)
    ipython.events.register("post_run_cell", after)
    return runs
