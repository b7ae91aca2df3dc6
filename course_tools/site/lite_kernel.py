"""The Python packages of JupyterLite's kernel, and the lock file that says where each one is."""

import hashlib
import json
import os
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from ..content.cache import cached
from ..content.installer import WHEEL
from ..content.pyodide import (
    LOCK_FILE,
    cdn_address,
    download_wheels,
    find_pyodide,
    lock_key,
    pinned_version,
    read_lock,
    with_dependencies,
)
from .wheels import repack

# These come from the site at Pyodide's own versions, with all that they depend on.
_PINNED = ("micropip", "ipython", "jedi")
# These are JupyterLite's own.
_BUNDLED = ("piplite", "ipykernel", "pyodide_kernel")
_BUNDLED_IN = "extensions/@jupyterlite/pyodide-kernel-extension/static/pypi"
# These must match their JavaScript, so they are the installed ones. The first needs the rest.
_WIDGETS = ("anywidget", "ipywidgets", "psygnal", "typing_extensions", "comm")
# As the kernel's worker sees it. In the lock, its digest would refuse a copy cached a minute ago.
_STUDENT_PACKAGE = f"../../../../../{WHEEL}"


def kernel_wheels() -> Path:
    """A folder of the pinned wheels, which npm's Pyodide lacks. Raises CourseError if offline."""
    lock = read_lock(find_pyodide())
    wanted = [f"{x}=={lock['packages'][x]['version']}" for x in with_dependencies(_PINNED, lock)]
    return cached(f"kernel-{pinned_version()}", partial(download_wheels, wanted, lock))


def write_kernel(lite: Path) -> dict[str, Any]:
    """Put the kernel's packages in a built JupyterLite, and give the options that load them."""
    folder, lock = lite / "kernel", read_lock(find_pyodide())
    shutil.copytree(kernel_wheels(), folder, dirs_exist_ok=True)
    packages, cdn = lock["packages"], cdn_address()
    for package in packages.values():
        package["file_name"] = cdn + package["file_name"]
    carried = [*sorted(folder.glob("*.whl")), *(repack(name, folder) for name in _WIDGETS)]
    carried += [next((lite / _BUNDLED_IN).glob(f"{name}-*.whl")) for name in _BUNDLED]
    for wheel in carried:
        name, version = wheel.name.split("-")[:2]
        new = {"name": lock_key(name), "depends": [], "imports": [name], "install_dir": "site"}
        packages.setdefault(lock_key(name), new).update(
            file_name=Path(os.path.relpath(wheel, folder)).as_posix(),
            version=version,
            sha256=hashlib.sha256(wheel.read_bytes()).hexdigest(),
        )
    packages[_WIDGETS[0]]["depends"] = list(map(lock_key, _WIDGETS[1:]))
    (folder / LOCK_FILE).write_text(json.dumps(lock), encoding="utf-8")
    python = lock["info"]["python"].rpartition(".")[0]
    startup = f"/lib/python{python}/site-packages/course_tools/browser/startup.ipy"
    return {
        "lockFileURL": f"kernel/{LOCK_FILE}",
        "packages": [*map(lock_key, [*_PINNED, *_BUNDLED, "comm"]), _STUDENT_PACKAGE],
        "env": {"PYTHONSTARTUP": startup},
    }
