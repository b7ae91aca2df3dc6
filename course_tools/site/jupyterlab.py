"""JupyterLab on this computer: for a student on their copies, or an instructor on a course."""

import json
import os
import secrets
import socket
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from ..content.cache import cache_folder
from ..content.files import write_atomic
from ..content.notebooks import source_notebooks
from ..errors import CourseError
from .kernelspec import own_kernel
from .processes import python_child, wait_for

_START_SECONDS = 300
_NBGRADER = "nbgrader.server_extensions"


@dataclass(frozen=True)
class Setup:
    """`without` and `settings` are of the browser's plugins, and `extensions` the server's."""

    without: Sequence[str]
    extensions: Mapping[str, bool]
    log: str
    settings: Mapping[str, object] = field(default_factory=dict)


# nbgrader's panels fail outside an nbgrader course.
STUDENT = Setup(
    ["@jupyter/nbgrader"],
    {
        f"{_NBGRADER}.{page}": False
        for page in ("assignment_list", "course_list", "formgrader", "validate_assignment")
    },
    "jupyterlab.log",
)
# The two lists are for a hub, where students fetch their work and there are several courses.
INSTRUCTOR = Setup(
    ["@jupyter/nbgrader:assignment-list", "@jupyter/nbgrader:course-list"],
    {
        f"{_NBGRADER}.assignment_list": False,
        f"{_NBGRADER}.course_list": False,
        f"{_NBGRADER}.formgrader": True,
        f"{__package__}.course_files": True,
    },
    "teach.log",
    # One click on Trust HTML would give a student's page the run of the server.
    {"@jupyterlab/htmlviewer-extension:plugin": {"toolbar": [{"name": "trust", "disabled": True}]}},
)


@dataclass
class Lab:
    process: subprocess.Popen[bytes]
    port: int
    token: str
    log: Path

    def address(self, page: str = "lab") -> str:
        return f"http://127.0.0.1:{self.port}/{page}?token={self.token}"

    def wait(self) -> None:
        """Until Ctrl-C, or JupyterLab's own Shut Down."""
        if wait_for(self.process):
            raise CourseError(f"JupyterLab stopped unexpectedly; the reason is in {self.log}")


def hand_out(folder: Path) -> None:
    """Put a student copy of each notebook in the folder, unless a file has its name."""
    folder.mkdir(parents=True, exist_ok=True)
    for source in source_notebooks():
        if not os.path.lexists(folder / source.name):
            import nbformat

            from ..content.student_copy import student_copy

            write_atomic(folder / source.name, nbformat.writes(student_copy(source)) + "\n")


@contextmanager
def jupyterlab(folder: Path, setup: Setup) -> Iterator[Lab]:
    """Run JupyterLab on loopback. Once it answers, Ctrl-C is the ordinary way to leave."""
    token, log = secrets.token_hex(24), cache_folder() / setup.log
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={_free_port()}",
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.base_url=/",
        "--LabApp.extension_manager=readonly",
    ]
    with (
        tempfile.TemporaryDirectory(prefix="course-tools-", ignore_cleanup_errors=True) as private,
        log.open("wb") as output,
        python_child(
            ["-m", "jupyterlab", *options],
            cwd=folder,  # nbgrader looks here for its configuration.
            env=os.environ | _settings(Path(private), setup) | {"JUPYTER_TOKEN": token},
            stdout=output,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        deadline = time.monotonic() + _START_SECONDS
        while not (port := _answering_port(Path(private, "runtime"))):
            if process.poll() is not None or time.monotonic() > deadline:
                raise CourseError(f"JupyterLab did not start; the reason is in {log}")
            time.sleep(0.1)
        with suppress(KeyboardInterrupt):
            yield Lab(process, port, token, log)
    with suppress(OSError):  # The terminal may be what has just closed.
        print("\nStopped.", flush=True)


def open_in_browser(*addresses: str) -> None:
    def open_each() -> None:
        for address in addresses:
            webbrowser.open_new_tab(address)

    # With no desktop, Python would start a text browser on top of the addresses.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=open_each, daemon=True).start()


def _settings(private: Path, setup: Setup) -> dict[str, str]:
    """Variables that put this run's programs, kernel and configuration before the user's own."""
    # The news pop-up calls another site.
    without = [*setup.without, "@jupyterlab/apputils-extension:announcements"]
    configuration = {
        "labconfig/page_config.json": {"disabledExtensions": dict.fromkeys(without, True)},
        "labconfig/default_setting_overrides.json": setup.settings,
        "jupyter_server_config.json": {"ServerApp": {"jpserver_extensions": setup.extensions}},
    }
    for name, settings in configuration.items():
        write_atomic(private / "config" / name, json.dumps(settings))
    programs = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    places = [str(private / "config"), os.environ.get("JUPYTER_CONFIG_PATH")]
    return own_kernel(private) | {
        "PATH": os.pathsep.join(programs),
        "JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, places)),
        "JUPYTER_RUNTIME_DIR": str(private / "runtime"),
    }


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _answering_port(runtime: Path) -> int | None:
    """The port in the server's own record, since it moves on if ours was taken meanwhile."""
    for record in runtime.glob("jpserver-*.json"):
        with suppress(ValueError, OSError, HTTPException):
            port = json.loads(record.read_text(encoding="utf-8"))["port"]
            with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
                connection.request("GET", "/api")
                connection.getresponse()
            return port
    return None
