"""What the grader asks of a runner."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol


class Stopped(Exception):
    """The session cannot go on. The message says what the cell did: "printed without end"."""


class TimedOut(Stopped):
    """The cell passed its time limit, which on a quieter machine it might not."""


class Died(Stopped):
    """The process ended, by the student's doing or by something outside it."""


class Unavailable(Exception):
    """This runner cannot take the work, for the reason given."""


@dataclass
class Reply:
    """A cell's outputs, as Jupyter's (kind, content) pairs, and the modules that it lacked.

    It is `unsupported` if it tried to start a process or a thread, and the runner has none.
    """

    outputs: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    missing: set[str] = field(default_factory=set)
    unsupported: bool = False

    @property
    def error(self) -> str:
        """The name of the error with which the cell ended, if it did."""
        errors = (content for kind, content in self.outputs if kind == "error")
        return next((str(content.get("ename") or "Error")[:60] for content in errors), "")


# Runs one cell, with the variables of those before it.
Session = Callable[[str], Reply]


class Runner(Protocol):
    def session(self, files: Mapping[Path, Path], code: str) -> AbstractContextManager[Session]:
        """A fresh Python, in a folder with copies of these files. `code` is all that it may run."""
