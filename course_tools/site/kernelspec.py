"""Making `python3` mean this Python, whatever is on PATH and whichever kernels the user has."""

import json
import os
import sys
from pathlib import Path

from ..content.files import write_atomic


def own_kernel(folder: Path) -> dict[str, str]:
    """Write a kernelspec in the folder, and return the variables that make Jupyter prefer it."""
    spec = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python 3",
        "language": "python",
    }
    write_atomic(folder / "kernels" / "python3" / "kernel.json", json.dumps(spec))
    places = [str(folder), os.environ.get("JUPYTER_PATH")]
    return {"JUPYTER_PATH": os.pathsep.join(filter(None, places))}
