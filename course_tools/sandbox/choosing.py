"""Choosing where code runs. Nothing is started until the first notebook with code arrives."""

import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from pathlib import Path
from typing import Literal

from .interface import Runner, Session, Unavailable
from .kernel import Kernel, Unprotected
from .pyodide import Pyodide
from .settings import Grading

# "own code" is for the instructor's solutions, which need no protection and may need any package.
Mode = Literal["safe", "portable", "no sandbox", "own code"]

_UNPROTECTED = "No sandbox: students' code can reach the network and your files, with this course."


class Sandbox(ExitStack):
    """A runner that several threads may share. `cancelled` stops whatever they are running."""

    def __init__(
        self, settings: Grading, course: Path, mode: Mode, say: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.settings, self._root, self._mode, self._say = settings, course, mode, say
        self.cancelled, self._choosing = threading.Event(), threading.Lock()
        self._chosen: Runner | Unavailable | None = None

    def session(self, files: Mapping[Path, Path], code: str) -> AbstractContextManager[Session]:
        if isinstance(runner := self._runner(), Unavailable):
            raise Unavailable(str(runner))
        return runner.session(files, code)

    @property
    def is_native(self) -> bool:
        """Whether code runs in this machine's own Python, which can do more than Pyodide."""
        return isinstance(self._runner(), Kernel | Unprotected)

    def _runner(self) -> Runner | Unavailable:
        with self._choosing:
            try:
                self._chosen = self._chosen or self._choose()
            except Unavailable as reason:
                self._chosen = reason
            return self._chosen

    def _choose(self) -> Runner:
        settings, mode = self.settings, self._mode
        if mode == "no sandbox":
            self._say(_UNPROTECTED)
        elif mode == "own code" or (mode == "safe" and not settings.portable):
            with suppress(Unavailable):
                kernel = Kernel(settings, self.cancelled, self._root)
                return self.enter_context(closing(kernel))
        if mode in ("no sandbox", "own code"):
            return Unprotected(settings, self.cancelled)
        return Pyodide(settings, self.cancelled, self._say)
