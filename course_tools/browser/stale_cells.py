"""Which cells must run again, so that Python holds what a run from the top would give it.

The grader runs a notebook from the top. A student edits, deletes and runs cells in any order, and
Python keeps whatever they ever set. So each variable is traced to the run that set it.
"""

import ast
import dis
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import count, pairwise
from types import CodeType
from typing import Any, NamedTuple

# Runs are numbered from 1. An import gives the same value whichever cell makes it.
_IMPORTED = 0
_CHANGED_IN_PLACE = re.compile(
    r"(\w+)(?:\[.*\] *[-+*/]?=(?!=)|\.(?:append|extend|insert|pop|remove|reverse|sort|update)\()"
)


class _Cell(NamedTuple):
    reads: set[str]
    sets: set[str]
    imports: set[str]
    # What its functions read, whenever they are called.
    reads_later: set[str]


class _Run(NamedTuple):
    """The run that each variable came from: those that this one found, and those that it set."""

    found: dict[str, int]
    left: dict[str, int]


class History:
    """What has run in a kernel. `as_python` turns a cell's magics into Python.

    >>> variables = {"p": 1, "q": 2, "r": 3}
    >>> history = History(variables)
    >>> for source in ("p = 1", "q = p + 1", "r = 3"):
    ...     history.add(source)
    >>> history.prepare(["p = 5", "q = p + 1", "r = 3", "check()"]), variables
    ([0, 1], {'r': 3})
    """

    def __init__(self, variables: dict[str, Any], as_python: Callable[[str], str] = str) -> None:
        self._variables = variables
        self._cell = cache(lambda source: _read(source, as_python))
        self._numbers = count(1)
        self._origins: dict[str, int] = {}
        self._runs: dict[str, _Run] = {}

    def add(self, source: str) -> None:
        """Record a run, whether or not it failed."""
        cell = self._cell(source)
        left = dict.fromkeys(cell.sets, next(self._numbers)) | dict.fromkeys(
            cell.imports, _IMPORTED
        )
        self._runs[source] = _Run(dict(self._origins), left)
        self._origins |= left

    def prepare(self, sources: Sequence[str], below: Sequence[str] = ()) -> list[int]:
        """Forget each value that is out of date, and say which cells to run before the last."""
        last = len(sources) - 1
        stale = {last} | {k for k, x in enumerate(sources) if x and x not in self._runs}
        runs = [self._runs[x] for x in (*sources, *below) if x in self._runs]
        on_screen = {origin for run in runs for origin in run.left.items()}
        doomed = {name for name, _ in self._origins.items() - on_screen}
        size = 0
        while size < (size := len(stale) + len(doomed)):
            self._spread(sources, stale, doomed)
        for name in doomed & self._origins.keys():
            del self._origins[name]
            self._variables.pop(name, None)
        return sorted(stale - {last})

    def _spread(self, sources: Sequence[str], stale: set[int], doomed: set[str]) -> None:
        """Add the cells that depend on a stale one, and those whose values a stale one needs."""
        setters: dict[str, int] = {}
        cells = list(map(self._cell, sources))
        runs = [self._runs.get(x, _Run({}, {})) for x in sources]
        for k, cell in enumerate(cells):
            # A check reads its answers without naming them.
            reads = {*cell.reads, *setters} if k == len(cells) - 1 else cell.reads
            for name in _through_functions(reads, {x: cells[j] for x, j in setters.items()}):
                setter = setters.get(name)
                due = None if setter is None else runs[setter].left.get(name)
                if runs[k].found.get(name) != due or (setter in stale and due != _IMPORTED):
                    stale.add(k)
                if k in stale and (name in doomed or self._origins.get(name) != due):
                    doomed.add(name)
                    stale.add(k if setter is None else setter)
            if k in stale:
                doomed |= cell.sets
            setters |= dict.fromkeys(cell.sets | cell.imports, k)


def _through_functions(names: Iterable[str], setters: dict[str, _Cell]) -> set[str]:
    found, waiting = set[str](), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += setters[name].reads_later if name in setters else ()
    return found


def _read(source: str, as_python: Callable[[str], str]) -> _Cell:
    cell = _Cell(set(), set(), set(), set())
    try:
        code = compile(as_python(source), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return cell
    steps = (x for x in dis.get_instructions(code) if x.opname != "EXTENDED_ARG")
    for before, step in pairwise(steps):
        name, action = step.argval, step.opname
        if action in ("LOAD_NAME", "LOAD_GLOBAL") and name not in cell.imports:
            cell.reads.add(name)
        elif action in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            # An import further down a cell may not be reached.
            is_import = before.opname.startswith("IMPORT_") and not (cell.sets or cell.reads)
            (cell.imports if is_import else cell.sets).add(name)
    cell.sets.update(cell.reads.intersection(_CHANGED_IN_PLACE.findall(source)))
    cell.imports.difference_update(cell.sets)
    cell.reads_later.update(_read_inside(code))
    # A cell that fails, or skips a line, passes on the value that it found.
    cell.reads.update(cell.sets, cell.reads_later - cell.imports)
    if ".ask(" in source:
        cell.reads.add("student_id")
    return cell


def _read_inside(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            steps = dis.get_instructions(inner)
            yield from (x.argval for x in steps if x.opname in ("LOAD_NAME", "LOAD_GLOBAL"))
            yield from _read_inside(inner)
