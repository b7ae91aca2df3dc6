"""Set the course up in .venv if need be, and run it. This needs nothing but Python.

python run.py              read the book and work the exercises
python run.py test [ARGS]  add the test tools, and run the quick tests; ARGS go to pytest
python run.py test --slow  run the other tests
python run.py ARGS         run `course-tools ARGS`
"""

import hashlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

# An old Python must be able to read this whole file, or it would never reach this message.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"This course needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
        "Get a newer one from https://www.python.org/downloads/ and run this again with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
INSTALLED = VENV / "course-installed"
UNFINISHED = VENV / "course-unfinished"
LOCK = VENV / "course-lock"
LOG = VENV / "course-install.log"
# These commands need more than a student does: the extra of the same name in pyproject.toml.
EXTRAS = ("test", "pdf")
# The longest path inside .venv on Windows, that of one of JupyterLab's scripts.
DEEPEST_PATH = 155
# A signal is noted and acted on between steps: raising at once could lose track of a new child.
STOP_REQUESTS: "list[int]" = []


class SetupError(Exception):
    """Setting up failed, for a reason that the message gives."""


def main(arguments: list[str]) -> int:
    for number in signal.Signals:
        is_heeded = number.name == "SIGHUP" and signal.getsignal(number) != signal.SIG_IGN
        if is_heeded or number.name in ("SIGINT", "SIGTERM"):
            signal.signal(number, lambda received, _: STOP_REQUESTS.append(received))
    try:
        set_up("")
        if arguments and arguments[0] in EXTRAS:
            set_up(arguments[0])
        if needs_pandoc(arguments) and not shutil.which("pandoc"):
            set_up("exams")
        if arguments[:1] == ["test"]:
            if arguments[1:]:
                install_npm_packages()
            os.chdir(ROOT)
            return become(["-m", "pytest", "-n", "auto", "--maxprocesses=8", *arguments[1:]])
        if arguments[:1] in ([], ["--no-browser"]):
            arguments = ["start", *arguments]
        return become(["-P", "-m", "course_tools", *arguments])
    except (SetupError, OSError, sqlite3.Error) as error:
        say(f"run.py: {error}")
        return 1
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to finish setting up.")
        return 130


def needs_pandoc(arguments: list[str]) -> bool:
    """Whether this command writes an exam or a key as LaTeX or Word."""
    endings = {word.lower().replace("=", ".").rpartition(".")[2] for word in arguments}
    return arguments[:1] in (["worksheet"], ["key"]) and bool(endings & {"tex", "docx"})


def say(words: str) -> None:
    """Progress goes to stderr, so that a command's own output can be piped."""
    print(words, file=sys.stderr, flush=True)


def stamp() -> str:
    """What an installation was made from: this folder, and the lists of packages in it."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    return f"{ROOT.as_uri()}\n{hashlib.sha256(lists).hexdigest()}"


def stamp_file(extra: str) -> Path:
    return INSTALLED.with_name(f"course-{extra}") if extra else INSTALLED


def last_stamp(extra: str = "") -> str:
    return stamp_file(extra).read_text(encoding="utf-8") if stamp_file(extra).exists() else ""


def set_up(extra: str) -> None:
    """Install what a student needs, or else this extra, unless it is there already."""
    if PYTHON.exists() and not UNFINISHED.exists() and last_stamp(extra) == stamp():
        return
    VENV.mkdir(exist_ok=True)
    check_path_length()
    # SQLite has the standard library's one portable lock, and it ends with its process.
    with closing(sqlite3.connect(LOCK, timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise SetupError("another run.py is setting up this folder; let it finish") from None
        install(extra)


def check_path_length() -> None:
    probe = VENV / ("x" * DEEPEST_PATH)
    LOG.touch()  # If the folder cannot be written at all, that is the error to report.
    try:
        probe.touch()
    except OSError:
        raise SetupError(
            f"the path of this folder is too long ({len(str(ROOT))} characters) for the files that "
            "go inside it. Move it somewhere shorter, such as your home folder, and run this again"
        ) from None
    probe.unlink()


def install(extra: str) -> None:
    # pip takes a half-written package for a whole one, and a moved venv points at its old home.
    moved = last_stamp().partition("\n")[0] not in ("", ROOT.as_uri())
    afresh = UNFINISHED.exists() or moved or not PYTHON.exists()
    UNFINISHED.touch()
    if afresh:
        make_environment()
    what = f"the {extra} tools" if extra else "JupyterLab and the rest"
    say(f"Installing {what}. This takes a few minutes, the first time only.")
    wanted = ["-e", f".[{extra}]"] if extra else ["-r", "requirements.txt"]
    try:
        step(
            # A package's newest release may need a compiler here, where an earlier one does not.
            [str(PYTHON), "-m", "pip", "install", "--no-input", "--only-binary=:all:", *wanted],
            "the packages could not be installed; check your connection and run this again. If "
            "this Python is only just out, use the one before",
        )
    except SetupError:
        # An extra that cannot be fetched, as when offline, must not cost the working environment.
        if extra:
            UNFINISHED.unlink()
        raise
    make_link_relative()
    stamp_file(extra).write_text(stamp(), encoding="utf-8")
    UNFINISHED.unlink()


def make_environment() -> None:
    say(f"Making a private Python environment in {VENV}")
    for path in VENV.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        # SQLite keeps a journal open beside the lock, and Windows cannot delete an open file.
        elif path != UNFINISHED and not path.name.startswith(LOCK.name):
            path.unlink()
    step(
        [getattr(sys, "_base_executable", sys.executable), "-m", "venv", str(VENV)],
        "Python could not make an environment (on Debian or Ubuntu, install python3-venv)",
    )


def make_link_relative() -> None:
    """pip writes this folder's path to a .pth file in UTF-8, and Windows misreads its accents."""
    for packages in [*VENV.glob("Lib/site-packages"), *VENV.glob("lib/*/site-packages")]:
        for link in packages.glob("*course_tools*.pth"):
            link.unlink()
            link.write_text(os.path.relpath(ROOT, packages) + "\n", encoding="ascii")


def install_npm_packages() -> None:
    """Only the slow tests need these, and they say so themselves if any are missing."""
    npm, done = shutil.which("npm"), ROOT / "node_modules" / "course-installed"
    wanted = (ROOT / "package.json").read_bytes()
    if npm and not (done.exists() and done.read_bytes() == wanted):
        say("Installing the JavaScript tools that the tests use.")
        try:
            step([npm, "install", "--include=dev", "--no-audit", "--no-fund"], "npm failed")
            done.write_bytes(wanted)
        except SetupError as error:
            say(f"Going on without them: {error}")


def step(command: list[str], failure: str) -> None:
    """Run a command into the log, with a dot every few seconds to show that it is alive."""
    with LOG.open("wb") as log:
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    ticks = 0
    while process.poll() is None and not STOP_REQUESTS:
        time.sleep(0.1)
        ticks += 1
        if ticks % 30 == 0:
            print(".", end="", file=sys.stderr, flush=True)
    if process.poll() is None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if ticks >= 30:
        say("")
    if STOP_REQUESTS:
        raise KeyboardInterrupt
    if process.returncode:
        lines = LOG.read_text(encoding="utf-8", errors="replace").splitlines()
        for error in [line for line in lines if line.startswith("ERROR:")][:1]:
            say(error)
        raise SetupError(f"{failure}. The details are in {LOG}")


def become(arguments: list[str]) -> int:
    """Hand over to the environment's Python, so that signals reach it directly."""
    if STOP_REQUESTS:
        raise KeyboardInterrupt
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    # Python skips a .pth file that is marked hidden, as iCloud is reported to mark them.
    places = [str(ROOT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, places))
    if "course_tools" in arguments:
        os.environ["COURSE_TOOLS_LAUNCHER"] = "run.py"
    command = [str(PYTHON), *arguments]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches both, and the child acts on it.
        return subprocess.call(command)
    os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
