"""The grader's end of the pipes to worker.py. It trusts nothing, and keeps only so much."""

import base64
import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, Any

import psutil

from ..exercises.notebook import TRIAL_VARIABLE
from .interface import Died, Reply, Session, Stopped, TimedOut, Unavailable
from .settings import Grading

MB = 2**20
_START_SECONDS = 120
_MAX_MESSAGES = 20_000
_OUTPUTS = ("stream", "display_data", "execute_result", "error")
# What Deno or Python holds before a student's code has run.
_OWN_MB = 300


@dataclass
class Worker:
    """A process that runs worker.py. `provide` gives the folders that hold a module, if any do.

    A cell's time limit is multiplied by the `slowness` of the worker's Python.
    """

    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    memory: Callable[[], int] = lambda: 0
    provide: Callable[[str], list[str]] = lambda module: []
    slowness: float = 1


@contextmanager
def started(command: list[str], folder: Path, environment: Mapping[str, str]) -> Iterator[Worker]:
    """A worker that is a child of this process."""
    process = psutil.Popen(
        command, cwd=folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
    )

    def kill() -> None:
        with suppress(psutil.Error):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.Error):
                    each.kill()

    def memory() -> int:
        with suppress(psutil.Error):
            return process.memory_info().rss
        return 0

    with process:
        yield Worker(process.stdin, process.stdout, kill, memory)


@contextmanager
def connected(
    worker: Worker,
    files: Mapping[Path, Path],
    settings: Grading,
    cancelled: threading.Event,
    limits: Mapping[str, int],
) -> Iterator[Session]:
    """`limits` are those that the worker is to set with `resource`. It is killed at the end."""
    connection = _Connection(worker, settings)
    watchdog = threading.Thread(target=connection.watch, args=[cancelled], daemon=True)
    watchdog.start()
    try:
        contents = {
            x.as_posix(): base64.b64encode(y.read_bytes()).decode() for x, y in files.items()
        }
        environment = {
            "NBGRADER_EXECUTION": "autograde",
            TRIAL_VARIABLE: settings.trial_seed,
        }
        try:
            set_up = {"files": contents, "environment": environment, "limits": limits}
            connection.ask(set_up, _START_SECONDS)
        except Stopped:
            raise Unavailable(
                "Python would not start, as when c.Grading.memory_mb is too low"
            ) from None
        yield lambda cell: connection.ask(cell, settings.cell_seconds * worker.slowness)
    finally:
        connection.closed.set()
        watchdog.join()
        with suppress(OSError):  # What the worker never read cannot be flushed.
            worker.requests.close()


class _Connection:
    def __init__(self, worker: Worker, settings: Grading) -> None:
        self.worker, self.settings, self.closed = worker, settings, threading.Event()
        self.deadline = math.inf
        self.ending: BaseException = Died("stopped the kernel")

    def watch(self, cancelled: threading.Event) -> None:
        """Kill the worker when it passes a limit, which also ends any wait on its pipes."""
        while not self.closed.wait(0.05):
            if cancelled.is_set():
                self.ending = KeyboardInterrupt()
            elif time.monotonic() > self.deadline:
                self.ending = TimedOut(f"ran for more than {self.settings.cell_seconds:g} seconds")
            elif self.worker.memory() > (self.settings.memory_mb + _OWN_MB) * MB:
                self.ending = Stopped(f"used more than {self.settings.memory_mb} MB")
            else:
                continue
            break
        self.worker.kill()

    def ask(self, request: object, seconds: float) -> Reply:
        """Send a request, and read to the end of its reply. Raises Stopped."""
        self.deadline = time.monotonic() + seconds
        reply, room = Reply(), self.settings.output_mb * MB
        self._send(request)
        for _ in range(_MAX_MESSAGES):
            kind, content, size = self._receive(room)
            if (room := room - size) <= 0:
                break
            if kind == "done":
                self.deadline = math.inf
                return reply
            reply.unsupported |= kind == "unsupported"
            if kind == "needs":
                self._provide(str(content.get("module"))[:60], reply)
            elif kind in _OUTPUTS:
                reply.outputs.append((kind, content))
        raise Stopped("printed without end")

    def _provide(self, module: str, reply: Reply) -> None:
        """The time that fetching takes is not the student's."""
        left, self.deadline = self.deadline - time.monotonic(), math.inf
        if not (folders := self.worker.provide(module)):
            reply.missing.add(module)
        self.deadline = time.monotonic() + left
        self._send(folders)

    def _send(self, message: object) -> None:
        with suppress(OSError):  # The next read will find that the worker has gone.
            self.worker.requests.write(json.dumps(message).encode() + b"\n")
            self.worker.requests.flush()

    def _receive(self, most: int) -> tuple[str, dict[str, Any], int]:
        """A message's kind, content and size. One that is malformed has no kind."""
        line = b""
        with suppress(OSError):
            line = self.worker.replies.readline(most)
        if not line:
            raise self.ending
        try:
            kind, content = json.loads(line)
            return str(kind), dict(content), len(line)
        except (ValueError, TypeError, RecursionError):
            return "", {}, len(line)
