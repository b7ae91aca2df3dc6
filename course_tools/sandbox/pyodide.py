"""The Python that students had in their browser, under Deno, which may only read its own files.

The cache holds a runtime: Pyodide, IPython, the student package, and a snapshot of Python with
those imported. Beside it are the packages that submissions have asked for.
"""

import hashlib
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from ..content import pyodide
from ..content.cache import cache_folder, cached
from ..content.files import write_atomic
from ..content.package import package_digest, student_files
from ..errors import CourseError
from .connection import connected, started
from .interface import Session, Unavailable
from .kernel import environment
from .settings import Grading

_HERE = Path(__file__).parent
# IPython and all that its shell imports, in any version. They are pure Python.
_SHELL = """IPython asttokens decorator executing ipython_pygments_lexers matplotlib_inline
    prompt_toolkit pure_eval pygments six stack_data traitlets typing_extensions wcwidth"""
# NumPy needs the first three, and Pyodide's standard library comes without bytecode.
_PREPARE = """
import ctypes, platform, sysconfig, sys
sys.dont_write_bytecode = False
sys.path[0] = "/library"
import worker
worker.prepare()
sys.dont_write_bytecode = True
"""
_COMPILE = """
import compileall, py_compile, re
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
compileall.compile_dir("/packages", quiet=2, rx=re.compile("/tests/"), invalidation_mode=mode)
"""
_FETCH_SECONDS = 900
# V8 would spend as long optimising Python as a notebook takes to run.
_NO_OPTIMISER = "--no-wasm-tier-up,--no-wasm-dynamic-tiering"


class Pyodide:
    """Raises Unavailable if the runtime is not in the cache, and cannot be made."""

    def __init__(
        self, settings: Grading, cancelled: threading.Event, say: Callable[[str], None]
    ) -> None:
        self._settings, self._cancelled, self._say = settings, cancelled, say
        self._fetching, self._unpacked = threading.Lock(), cache(self._unpack)
        if not (deno := pyodide.find_deno()):
            raise Unavailable("Deno is not installed, or is not made for this computer")
        self._deno = deno
        try:
            self._packages = cache_folder() / f"packages-{pyodide.pinned_version()}"
            self._packages.mkdir(exist_ok=True)
            facts = [pyodide.pinned_version(), version("ipython"), package_digest()]
            key = hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
            self._runtime = cached(f"sandbox-{key}", self._make_runtime)
        except CourseError as error:
            raise Unavailable(str(error)) from None
        self._lock = pyodide.read_lock(self._runtime)

    @contextmanager
    def session(self, files: Mapping[Path, Path], code: str) -> Iterator[Session]:
        settings = self._settings
        seconds = int(settings.total_seconds + _FETCH_SECONDS)
        pages = 16 * min(settings.memory_mb, 4096)
        limits = f"--v8-flags=--wasm-max-mem-pages={pages},{_NO_OPTIMISER}"
        command = self._command(self._runtime, self._packages, limits, "serve", str(seconds))
        with started(command, self._runtime, _environment(self._runtime)) as worker:
            worker = replace(worker, provide=self._provide, slowness=3)
            with connected(worker, files, settings, self._cancelled, {}) as session:
                yield session

    def _command(self, runtime: Path, packages: Path, flag: str, task: str, text: str) -> list[str]:
        closed = ["--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock"]
        reading = [f"--allow-read={_escaped(x)}" for x in (runtime, packages)]
        script = [str(runtime / "launch.mjs"), task, str(packages), text]
        return [self._deno, "run", *closed, *reading, flag, *script]

    def _run_trusted(self, runtime: Path, packages: Path, task: str, text: str, out: Path) -> None:
        """Run our own Python, which may write in the folder `out`."""
        command = self._command(runtime, packages, f"--allow-write={_escaped(out)}", task, text)
        done = subprocess.run(command, env=_environment(runtime), capture_output=True, cwd=runtime)
        if done.returncode:
            complaint = " ".join(done.stderr.decode(errors="replace").split())[:200]
            raise CourseError(f"Pyodide would not start ({complaint})")

    def _make_runtime(self, folder: Path) -> None:
        self._say("Preparing the sandbox for students' code. This is slow only the first time.")
        source, library = pyodide.find_pyodide(), folder / "library"
        for path in (*(source / name for name in pyodide.FILES), _HERE / "launch.mjs"):
            shutil.copyfile(path, folder / path.name)
        for place, path in (student_files() | {"worker.py": _HERE / "worker.py"}).items():
            write_atomic(library / place, path.read_bytes())
        for spec in filter(None, map(find_spec, _SHELL.split())):
            path = Path(spec.origin or "")
            if spec.submodule_search_locations:
                leave = shutil.ignore_patterns("__pycache__")
                shutil.copytree(path.parent, library / spec.name, ignore=leave)
            else:
                shutil.copyfile(path, library / path.name)
        self._run_trusted(folder, self._packages, "snapshot", _PREPARE, out=folder)

    def _provide(self, module: str) -> list[str]:
        """The folders, as the sandbox sees them, of one of Pyodide's packages and all it needs."""
        named = [x for x, about in self._lock["packages"].items() if module in about["imports"]]
        needed = sorted(pyodide.with_dependencies(named[:1], self._lock))
        with self._fetching:
            return [f"/packages/{x}" for x in needed] if all(map(self._unpacked, needed)) else []

    def _unpack(self, package: str) -> bool:
        try:
            cached(f"{self._packages.name}/{package}", partial(self._fetch, package))
        except CourseError as error:
            self._say(f"{error}.")
            return False
        return True

    def _fetch(self, package: str, folder: Path) -> None:
        self._say(f"Fetching {package} for the sandbox. This is slow only the first time.")
        pyodide.unpack_package(package, self._lock, folder)
        self._run_trusted(self._runtime, folder, "run", _COMPILE, out=folder)


def _environment(runtime: Path) -> dict[str, str]:
    # Any script may keep data in Deno's folders, where the next submission could read it. So
    # those are said to be inside a file, where nothing can be made.
    nowhere = dict.fromkeys(("DENO_DIR", "TMPDIR", "TEMP", "TMP"), str(runtime / "launch.mjs"))
    return environment(str(runtime)) | nowhere | pyodide.QUIET_DENO


def _escaped(path: Path) -> str:
    """A comma separates Deno's paths, unless it is doubled."""
    return str(path).replace(",", ",,")
