"""JupyterLite, built into the site's lite/ folder with the course's notebooks and its own bar."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from html import escape
from pathlib import Path

from jupyter_core.paths import jupyter_path

from ..content.files import write_atomic
from ..errors import CourseError
from .edition.model import being_built
from .lite_kernel import write_kernel

# Only these: nbgrader's, which is installed beside them, needs a server.
_EXTENSIONS = (
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
)
_OURS = "../_static/course-tools"
HEAD = f"""<link rel="icon" href="favicon.ico">
<link rel="stylesheet" href="../{_OURS}/lite/bar.css">
<script type="module" src="../{_OURS}/lite/bar.js"></script></head>"""
_SETTINGS = {
    # This is how bar.js reaches JupyterLab.
    "exposeAppInBrowser": True,
    # A page opens only the notebook in its address, not those that another tab has open.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    # Work is never kept in memory alone: a browser that cannot store it must say so.
    "contentsStorageDrivers": ["asyncStorage"],
    "settingsOverrides": {
        # saving.js saves at every change.
        "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/notebook-extension:tracker": {
            "autoStartDefaultKernel": True,
            "codeCellConfig": {"lineWrap": True},
        },
    },
}


def build_lite(site: Path, title: str, files: Mapping[str, str | bytes]) -> None:
    """`files` has the notebooks and what lies beside them, by their paths in JupyterLite."""
    lite = site / "lite"
    shutil.rmtree(lite, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        for place, text in files.items():
            write_atomic(Path(scratch, "files", place), text)
        _run_builder(Path(scratch), lite)
    config = json.loads((lite / "jupyter-lite.json").read_bytes())
    settings = config["jupyter-config-data"]
    settings |= _SETTINGS | {"appName": title}
    settings["litePluginSettings"][f"{_EXTENSIONS[0]}:kernel"] |= {
        # The copy that the book's pages use, so that a reader fetches it once.
        "pyodideUrl": f"./{_OURS}/pyodide/pyodide.mjs",
        "loadPyodideOptions": write_kernel(lite),
        "disablePyPIFallback": True,
    }
    write_atomic(lite / "jupyter-lite.json", json.dumps(config, indent=1))
    page = lite / "lab" / "index.html"
    head = f'<meta name="course-title" content="{escape(being_built().title)}">{HEAD}'
    write_atomic(page, page.read_text(encoding="utf-8").replace("</head>", head))


def _run_builder(scratch: Path, lite: Path) -> None:
    options = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,
        "federated_extensions": list(map(_installed, _EXTENSIONS)),
        "output_dir": str(lite),
    }
    write_atomic(scratch / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": options}))
    command = [sys.executable, "-c", "from jupyterlite_core.app import main; main()", "build"]
    done = subprocess.run(command, cwd=scratch, capture_output=True)
    if done.returncode:
        raise CourseError(f"JupyterLite did not build: {done.stderr.decode(errors='replace')}")


def _installed(extension: str) -> str:
    places = [Path(folder, extension) for folder in jupyter_path("labextensions")]
    if found := next(filter(Path.is_dir, places), None):
        return str(found)
    raise CourseError(f"JupyterLab's extension {extension} is not installed")
