"""The process that runs students' code: an IPython shell, spoken to in lines of JSON.

The first line in sets it up, and each later one is a cell. Each line out is a kind and a content.
Every sandbox runs this one file, so it imports nothing else of the instructors' tools.
"""

import base64
import gc
import io
import json
import os
import random
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, BinaryIO

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

_IN_PYODIDE = sys.platform == "emscripten"


class _Channel:
    """The two pipes to the grader. Printed text is sent in batches."""

    requests: BinaryIO
    replies: BinaryIO
    stream = text = ""

    def receive(self) -> Any:
        return json.loads(self.requests.readline() or "null")

    def send(self, kind: str, **content: object) -> None:
        self.flush()
        self.replies.write(json.dumps([kind, content], default=_as_text).encode() + b"\n")
        self.replies.flush()

    def print(self, stream: str, text: str) -> None:
        if stream != self.stream or len(self.text) > 8192:
            self.flush()
        self.stream, self.text = stream, self.text + text

    def flush(self) -> None:
        text, self.text = self.text, ""
        if text:
            self.send("stream", name=self.stream, text=text)


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else repr(value)


_grader = _Channel()


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        _grader.print(self.name, text)
        return len(text)


class _Displays(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        _grader.send("display_data", data=data)

    def clear_output(self, wait: bool = False) -> None:
        """The grader keeps every output."""


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        """A result has no `Out[1]:` before it."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        _grader.send("execute_result", data=format_dict)


class _Shell(InteractiveShell):
    def showtraceback(self, *_: Any, **__: Any) -> None:
        _send_error(sys.exc_info()[1])

    showsyntaxerror = showtraceback

    def system(self, command: str) -> None:
        """`!command`. Where there are no processes, the rest of its cell can still run."""
        if re.search(r"\b(pip3?|conda) install\b", command):
            return
        if _IN_PYODIDE:
            _grader.send("unsupported")
        else:
            self.system_piped(command)

    def ask_exit(self) -> None:
        os._exit(0)


def _send_error(error: BaseException | None) -> None:
    _grader.send("error", ename=type(error).__name__, evalue=str(error))


class _AskForModule:
    """Tells the grader of a module that the work lacks. The answer says where to find it, if so."""

    def __init__(self) -> None:
        self._folder = os.getcwd()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if path is not None or not self._is_wanted_by_the_work():
            return None
        _grader.send("needs", module=name)
        sys.path += _grader.receive()
        return PathFinder.find_spec(name)

    def _is_wanted_by_the_work(self) -> bool:
        """Libraries try many imports that they can do without."""
        frame: Any = sys._getframe(2)
        while "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_own_file = frame.f_code.co_filename.startswith(self._folder)
        return is_own_file or package in ("__main__", "course_tools")


def _reported(start: Callable[..., None]) -> Callable[..., None]:
    def reporting(*arguments: object, **options: object) -> None:
        _grader.send("unsupported")
        start(*arguments, **options)

    return reporting


def prepare() -> InteractiveShell:
    """All that is the same for every submission, and so is done before a fork or a snapshot."""
    # In Pyodide this file stands outside the package, so it has no relative imports.
    import_module("course_tools.exercises").names()
    config = Config(HistoryManager={"enabled": False})
    shell = _Shell.instance(config=config, displayhook_class=_Results, display_pub_class=_Displays)
    if _IN_PYODIDE:
        # These fail there, and would work in the kernel.
        for kind, method in ((subprocess.Popen, "__init__"), (threading.Thread, "start")):
            setattr(kind, method, _reported(getattr(kind, method)))
    # Grading installs nothing, and always draws plots inline.
    for magic in ("pip", "conda", "matplotlib"):
        shell.register_magic_function(lambda line: None, "line", magic)
    shell.run_cell("import IPython.display")
    shell.user_ns.pop("IPython")
    # Otherwise each fork's garbage collector would write to, and so copy, the shared memory.
    gc.freeze()
    return shell


def serve() -> None:
    """Answer the grader on standard input and output, until it hangs up."""
    shell = _Shell.instance()
    _grader.requests, _grader.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stdout, sys.stderr = _Stream("stdout"), _Stream("stderr")
    _set_up(**_grader.receive())
    _grader.send("done")
    while (cell := _grader.receive()) is not None:
        result = shell.run_cell(cell)
        if not result.success:
            _send_error(result.error_before_exec or result.error_in_exec)
        _grader.send("done")


def _set_up(files: dict[str, str], environment: dict[str, str], limits: dict[str, int]) -> None:
    for place, content in files.items():
        with suppress(OSError):  # A student's file may clash with a folder's name.
            Path(place).parent.mkdir(parents=True, exist_ok=True)
            Path(place).write_bytes(base64.b64decode(content))
    os.environ.update(environment)
    sys.path.insert(0, os.getcwd())
    sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, _AskForModule())
    # A fork or a snapshot would give every submission the same random numbers.
    random.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    for name, most in limits.items():
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(getattr(resource, name), (most, most))


if __name__ == "__main__":
    prepare()
    serve()
