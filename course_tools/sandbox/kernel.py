"""This machine's own Python: forked inside bubblewrap or, if that is asked for, unprotected."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import content
from ..content.cache import cache_folder
from .connection import MB, Worker, connected, started
from .interface import Session, Unavailable
from .settings import Grading

_SCRATCH = "/run/scratch"
_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /var/cache/fontconfig"
_SETTINGS = ("ld.so.cache", "alternatives", "fonts", "localtime")
# All that a worker inherits. The instructor's other variables may hold secrets.
_INHERITED = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
# The fork server imports these once, when the first notebook that seems to need them arrives.
_PRELOAD = {
    r"numpy": ["numpy", "numpy.random"],
    r"scipy|linprog": ["scipy.optimize"],
    r"plot\(|matplotlib": ["matplotlib.pyplot"],
    r"sympy": ["sympy"],
    r"pandas": ["pandas"],
}


class Kernel:
    """One fork server in bubblewrap. Raises Unavailable on a machine that cannot have one."""

    def __init__(self, settings: Grading, cancelled: threading.Event, course: Path) -> None:
        if sys.platform != "linux" or not (bubblewrap := shutil.which("bwrap")):
            raise Unavailable("bubblewrap is not installed")
        self._settings, self._cancelled = settings, cancelled
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                [bubblewrap, *_bubblewrap_arguments(course)],
                env=environment(_SCRATCH),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        try:
            # Ubuntu 24.04 and many containers have the program, and forbid what it needs.
            with self.session({}, ""):
                pass
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._control.close()
        self._server.kill()
        self._server.wait()

    @contextmanager
    def session(self, files: Mapping[Path, Path], code: str) -> Iterator[Session]:
        preload = [x for sign, names in _PRELOAD.items() if re.search(sign, code) for x in names]
        request = json.dumps([preload, 4 * self._settings.file_mb]).encode()
        limits = _limits(self._settings) | {"RLIMIT_NPROC": self._settings.processes}
        ours, theirs = socket.socketpair()
        with theirs, suppress(OSError):  # With no server, the worker will be found not to start.
            socket.send_fds(self._control, [request], [theirs.fileno()])
        with (
            ours,
            ours.makefile("wb") as out,
            ours.makefile("rb") as back,
        ):
            worker = Worker(out, back, kill=lambda: ours.shutdown(socket.SHUT_RDWR))
            with connected(worker, files, self._settings, self._cancelled, limits) as session:
                yield session


class Unprotected:
    """An ordinary process, which can reach all that the instructor can."""

    def __init__(self, settings: Grading, cancelled: threading.Event) -> None:
        self._settings, self._cancelled = settings, cancelled

    @contextmanager
    def session(self, files: Mapping[Path, Path], code: str) -> Iterator[Session]:
        command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
        limits = {} if sys.platform == "win32" else _limits(self._settings)
        # Otherwise each process would search the machine for fonts.
        fonts = {"MPLCONFIGDIR": str(cache_folder() / "matplotlib")}
        with TemporaryDirectory(ignore_cleanup_errors=True) as home:
            (folder := Path(home, "work")).mkdir()
            with (
                started(command, folder, environment(home) | fonts) as worker,
                connected(worker, files, self._settings, self._cancelled, limits) as session,
            ):
                yield session


def environment(home: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR"), home),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([*_library_folders(), str(content.PACKAGE.parent)]),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }


def _limits(settings: Grading) -> dict[str, int]:
    limits = {
        "RLIMIT_CORE": 0,
        "RLIMIT_FSIZE": settings.file_mb * MB,
        # This ends an endless loop even if the grader has been killed.
        "RLIMIT_CPU": int(settings.total_seconds + settings.cell_seconds) + 1,
    }
    # A process on macOS maps far more than it uses, so there the grader watches what it uses.
    return limits | ({"RLIMIT_AS": settings.memory_mb * MB} if sys.platform == "linux" else {})


def _library_folders() -> list[str]:
    """Where packages are installed. A checkout's own folder is not one: it holds solutions."""
    return [x for x in sys.path if Path(x).name in ("site-packages", "dist-packages")]


def _bubblewrap_arguments(course: Path) -> list[str]:
    python = [sys.prefix, sys.base_prefix, *_library_folders(), str(content.PACKAGE)]
    shown = {Path(x) for x in (*_SYSTEM.split(), *(f"/etc/{x}" for x in _SETTINGS), *python)}
    shown |= {path.resolve() for path in map(Path, python)}
    private = {course, Path.home().resolve(), content.ROOT / "notebooks"}
    # `python -m venv .` in a course makes the course a prefix. Only Python's own parts are shown.
    for path in shown & private:
        shown = shown - {path} | {path / "bin", path / "lib", path / "pyvenv.cfg"}
    shown = {path for path in shown if path.exists()}
    hidden = {x for x in private if x.is_dir() and any(x.is_relative_to(y) for y in shown)}
    words = ["--die-with-parent", "--new-session", "--unshare-pid", "--unshare-net"]
    words += ["--unshare-ipc", "--unshare-uts", "--proc", "/proc", "--dev", "/dev"]
    if os.getuid() == 0:
        words += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    else:
        words += ["--unshare-user"]
    for path in sorted(shown | hidden, key=lambda path: len(path.parts)):
        # Folders that bubblewrap makes by itself on the way to a mount are private to root.
        words += [word for x in reversed(path.parents) for word in ("--dir", str(x))]
        words += ["--tmpfs", str(path)] if path in hidden else ["--ro-bind", str(path), str(path)]
    words += ["--dir", "/tmp", "--dir", "/run", "--perms", "0777", "--tmpfs", _SCRATCH]
    for path in (*hidden, Path("/dev"), Path("/")):
        words += ["--remount-ro", str(path)]
    return [*words, "--chdir", "/", sys.executable, "-m", f"{__package__}.fork_server", _SCRATCH]
