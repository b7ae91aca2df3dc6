"""An IPython extension for JupyterLite: it answers the questions of static/lite/running.js."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .stale_cells import History

_CHECK = re.compile(r"^(\w+)\.check\((\d+)\)", re.MULTILINE)


def load_ipython_extension(shell: Any) -> None:
    history = History(shell.user_ns, shell.input_transformer_manager.transform_cell)

    def prepare(runs: list[str], sources: list[str], below: list[str]) -> list[int]:
        for run in runs:
            history.add(run)
        return history.prepare(sources, below)

    def unfinished(code: str) -> list[str]:
        return list(_unfinished(code, shell.user_ns))

    # Unlike a hidden cell, a comm leaves no trace in the student's Python.
    for answer in (prepare, unfinished):
        target = f"course_tools.{answer.__name__}"
        shell.kernel.comm_manager.register_target(target, partial(_reply, answer))


def _reply(answer: Callable[..., object], comm: Any, message: dict[str, Any]) -> None:
    comm.close({"answer": answer(**message["content"]["data"])})


def _unfinished(code: str, variables: dict[str, Any]) -> Iterator[str]:
    """The answers to this code's checks that are blank or cannot be read."""
    from ..exercises.answers.functions import Function
    from ..exercises.answers.plain import to_plain
    from ..exercises.marking.legibility import legibility
    from ..exercises.sealed import SealedAssignment

    for name, number in _CHECK.findall(code):
        assignment = variables[name]
        if isinstance(assignment, SealedAssignment):
            forms = assignment.forms(int(number))
        else:
            forms = {part.name: part.form for part in assignment[int(number)].parts}
        for part, form in forms.items():
            value = variables.get(f"{part}_{number}")
            data = form.call(value) if isinstance(form, Function) else to_plain(value)
            if legibility(form, data, "").status != "readable":
                yield f"{part}_{number}"
