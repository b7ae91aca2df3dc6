"""Run a rebuilt notebook so that a cell that fails, hangs or crashes costs only itself."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_grade

from ...content import code
from ...content.paper import is_total, name_of
from ...exercises.notebook import ANSWERS_MIME
from ...sandbox.choosing import Sandbox
from ...sandbox.interface import Died, Reply, Runner, Session, Stopped, TimedOut, Unavailable
from ..course.master import Master
from ..flags import Code, Ungradable
from .outputs import error_output, safe_outputs
from .reader import Reader
from .repair import Repaired, is_students


@dataclass
class _Step:
    cell: NotebookNode
    source: str
    done: bool = False
    failed: bool = False
    retried: bool = False


@dataclass
class Run:
    """What each check cell handed in, by its name, and what went wrong on the way."""

    handed_in: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # All that each graded cell put out, by its name. Only what is safe goes in the notebook.
    replies: dict[str, Reply] = field(default_factory=dict)
    missing_modules: set[str] = field(default_factory=set)
    unsupported: bool = False
    overflowed: bool = False
    lacked_file: bool = False
    in_pyodide: bool = False
    timed_out: bool = False
    # By a time limit or a crash, which another run might escape.
    was_cut_short: bool = False


def execute(work: Repaired, master: Master, sandbox: Sandbox, files: Mapping[Path, Path]) -> Run:
    """Fill in the notebook's outputs, and collect the answers. Raises Ungradable."""
    seconds = sandbox.settings.total_seconds
    with suppress(Unavailable):
        return _Execution(work, master, seconds).finish(Reader(master), files)
    try:
        run = _Execution(work, master, seconds).finish(sandbox, files)
    except Unavailable as reason:
        words = f"The notebook has code, and there was no safe way to run it: {reason}."
        raise Ungradable(words, Code.NO_SANDBOX) from None
    run.in_pyodide = not sandbox.is_native
    return run


class _Execution:
    def __init__(self, work: Repaired, master: Master, seconds: float) -> None:
        self.checks, self.run, self.splits = master.paper("").checks, Run(), not work.is_ordinary
        cells = [x for x in work.notebook.cells if x.cell_type == "code"]
        self.steps = [_Step(x, x.source) for x in cells if not (self.checks and is_total(x))]
        self.limit, self.deadline = seconds, time.monotonic() + seconds
        for cell in cells:
            cell.outputs = []

    def finish(self, runner: Runner, files: Mapping[Path, Path]) -> Run:
        text = "\n".join(step.source for step in self.steps)
        while not all(step.done for step in self.steps):
            with runner.session(files, text) as session:
                self._run_until_failure(session)
        self.run.notes = list(dict.fromkeys(self.run.notes))
        return self.run

    def _run_until_failure(self, session: Session) -> None:
        """Run the steps in a new session. Those that are done run again, for their variables."""
        for index, step in enumerate(self.steps):
            if time.monotonic() > self.deadline:
                words = f"The notebook ran for more than {self.limit:g} seconds in all."
                raise Ungradable(words, Code.NOT_RUN)
            if step.failed or (step.done and name_of(step.cell) in self.checks):
                continue
            try:
                reply = self._reply(session, index)
            except Stopped as failure:
                # A crash, or the instructor's own cell, may be bad luck, and gets a second try.
                retry = (
                    isinstance(failure, Died) or not is_students(step.cell)
                ) and not step.retried
                step.retried = True
                if not retry and not self._split(index):
                    step.done = step.failed = True
                    self.run.timed_out |= isinstance(failure, TimedOut)
                    self.run.was_cut_short |= isinstance(failure, TimedOut | Died)
                    step.cell.outputs.append(error_output("Stopped", f"This code {failure}."))
                    self.run.notes.append(
                        f"Code in {_called(step.cell)} {failure}, and was skipped."
                    )
                return
            self.run.missing_modules |= reply.missing
            self.run.unsupported |= reply.unsupported
            self.run.lacked_file |= reply.error == "FileNotFoundError"
            self.run.overflowed |= any(_is_overflow(content) for _, content in reply.outputs)
            if reply.error and code.assigned(step.source) and self._split(index):
                words = f"{reply.error} in {_called(step.cell)}; the rest of it was run."
                self.run.notes += [words] * is_students(step.cell)
                return
            if not step.done:
                if is_grade(step.cell):
                    self.run.replies[name_of(step.cell)] = reply
                step.done = True
                step.cell.outputs.extend(safe_outputs(reply, step.cell.outputs))

    def _reply(self, session: Session, index: int) -> Reply:
        step = self.steps[index]
        name, reply = name_of(step.cell), session(step.source)
        if name in self.checks:
            if _handed_in(reply) is None:
                # The student's code may have reused a name that the instructor's cells set.
                for earlier in self.steps[:index]:
                    if not is_students(earlier.cell) and not is_grade(earlier.cell):
                        session(earlier.source)
                # A check that lists its variables needs each of them to exist.
                for variable in self.checks[name].variables.values():
                    session(f"_ = globals().setdefault({variable!r}, ...)")
                reply = session(step.source)
            if (handed_in := _handed_in(reply)) is None:
                reason = f" ({reply.error})" if reply.error else ""
                raise Ungradable(f"Code in the notebook stops {name} from reading answers{reason}.")
            self.run.handed_in[name] = handed_in
        return reply

    def _split(self, index: int) -> bool:
        """Replace a cell by its statements, so that the sound ones still count."""
        step = self.steps[index]
        pieces = code.statements(step.source)
        if len(pieces) < 2 or step.done or not self.splits or is_grade(step.cell):
            return False
        self.steps[index : index + 1] = [_Step(step.cell, piece) for piece in pieces]
        return True


def _is_overflow(content: Mapping[str, Any]) -> bool:
    """Whether an output is one of NumPy's errors or warnings about too large an integer."""
    words = content.get("text") if content.get("name") == "stderr" else content.get("evalue")
    return bool(re.search("overflow enc|for int32|too large to convert", str(words)))


def _called(cell: NotebookNode) -> str:
    return name_of(cell) or "a new cell"


def _handed_in(reply: Reply) -> dict[str, Any] | None:
    for _, content in reversed(reply.outputs):
        data = content.get("data")
        found = data.get(ANSWERS_MIME) if isinstance(data, dict) else None
        if isinstance(found, dict) and isinstance(found.get("answers"), dict):
            return found
    return None
