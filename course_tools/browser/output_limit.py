"""An IPython extension for JupyterLite: it drops a cell's output once there is too much of it.

A loop that prints can send messages faster than the page draws them, until memory runs out. The
cell itself goes on, so that it sets what it would set for the grader.
"""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import groupby
from operator import itemgetter
from time import monotonic
from typing import Any

MOST_PRINTED = 50_000
MOST_DISPLAYS = 300
MOST_DISPLAYED = 10_000_000
# After so many writes, text is sent in batches.
_PROMPT_WRITES = 40
_BATCH_SECONDS = 0.5
_TOO_MUCH = """
This cell has shown too much, so the rest is hidden.
If it does not end, it has an endless loop. Press Stop.
"""


def load_ipython_extension(shell: Any) -> None:
    # The kernel has yet to put its streams in `sys`.
    from pyodide_kernel import stderr_stream, stdout_stream

    writers = {"stdout": stdout_stream.write, "stderr": stderr_stream.write}
    request, output = None, Output(writers)

    def current() -> Output:
        """Each cell, and each touch of a widget, is a request with an allowance of its own."""
        nonlocal request, output
        if request is not (latest := getattr(shell.kernel, "_parent_header", None)):
            request, output = latest, Output(writers)
        return output

    def limited(show: Callable[..., None]) -> Callable[..., None]:
        return lambda *given, **named: current().display(show, *given, **named)

    stdout_stream.write = lambda text: current().write("stdout", text)
    stderr_stream.write = lambda text: current().write("stderr", text)
    shell.display_pub.publish = limited(shell.display_pub.publish)
    shell.display_pub.clear_output = limited(shell.display_pub.clear_output)
    shell.displayhook.write_output_prompt = lambda: current().flush()
    # IPython would keep its own copy of all that is printed.
    shell._tee = lambda channel: nullcontext()
    shell.events.register("post_execute", lambda: current().flush())


class Output:
    """Text and displays are counted apart, so a verdict shows however much an answer prints."""

    def __init__(self, writers: dict[str, Callable[[str], object]]) -> None:
        self._writers = writers
        self._held: list[tuple[str, str]] = []
        self._sent_at = 0.0
        self._writes = self._printed = self._displays = self._displayed = 0

    def write(self, stream: str, text: str) -> None:
        if not text or (room := MOST_PRINTED - self._printed) < 0:
            return
        self._writes += 1
        self._printed += len(text)
        self._held.append((stream, text[:room]))
        if len(text) > room:
            self._give_up()
        elif self._writes <= _PROMPT_WRITES or monotonic() > self._sent_at + _BATCH_SECONDS:
            self.flush()

    def display(self, show: Callable[..., None], /, *given: Any, **named: Any) -> None:
        if self._has_displayed_enough():
            return
        self._displays += 1
        self._displayed += len(str((given, named)))
        if self._has_displayed_enough():
            self._give_up()
        else:
            self.flush()
            show(*given, **named)

    def flush(self) -> None:
        for stream, pieces in groupby(self._held, itemgetter(0)):
            self._writers[stream]("".join(text for _, text in pieces))
        self._held, self._sent_at = [], monotonic()

    def _has_displayed_enough(self) -> bool:
        return self._displays > MOST_DISPLAYS or self._displayed > MOST_DISPLAYED

    def _give_up(self) -> None:
        self._held.append(("stderr", _TOO_MUCH))
        self.flush()
