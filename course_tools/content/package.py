"""This package's own files: those that students get, and a digest of them all."""

import hashlib
from functools import cache
from pathlib import Path

from . import PACKAGE
from .files import files_under

# Students need nothing from these, and the last holds the solutions.
LEFT_OUT = {"content", "classroom", "site", "sandbox", "commands", "cli", "__main__", "material"}


def student_files() -> dict[str, Path]:
    """What runs in a reader's browser, in Colab or in Pyodide, by its place on the import path."""
    return {
        f"{PACKAGE.name}/{place.as_posix()}": path
        for place, path in files_under(PACKAGE).items()
        if place.with_suffix("").parts[0] not in LEFT_OUT
    }


@cache
def package_digest() -> str:
    """A release that corrects a mark must not leave the old mark standing."""
    digest = hashlib.sha256()
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.mjs")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
