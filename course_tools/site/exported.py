"""Copying a built site into a user's folder, in place of any that was copied there before."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from ..content.files import files_under, write_atomic
from ..errors import CourseError

_LIST = ".course-tools-files.json"
# The first release kept no list. Its pages and notebooks are known by what they hold.
_UNLISTED = {
    "book/*.html": b"data-core=",
    "notebooks/*.ipynb": b'"edition":',
    "lite/files/**/*.ipynb": b'"edition":',
}


def copy_site(site: Path, out: Path) -> None:
    """A withdrawn assignment or chapter must not stay published, and the user's files must stay."""
    places = [place.as_posix() for place in files_under(site)]
    if (out / "book" / "index.html").exists() and (out / ".buildinfo").exists():
        _remove(out, _exported_before(out) - set(places))
    else:
        for place in places:
            if (theirs := out / place).exists():
                raise CourseError(f"{theirs} would be overwritten; choose an empty folder")
    write_atomic(out / _LIST, json.dumps(places, indent=0))
    shutil.copytree(site, out, dirs_exist_ok=True, copy_function=shutil.copyfile)


def _exported_before(out: Path) -> set[str]:
    with suppress(FileNotFoundError, ValueError):
        return set(json.loads((out / _LIST).read_bytes()))
    return {
        path.relative_to(out).as_posix()
        for pattern, sign in _UNLISTED.items()
        for path in out.glob(pattern)
        if sign in path.read_bytes()
    }


def _remove(out: Path, stale: set[str]) -> None:
    for place, path in files_under(out).items():
        if place.as_posix() in stale:
            path.unlink()
            with suppress(OSError):  # A folder that still holds something.
                for folder in place.parents[:-1]:
                    (out / folder).rmdir()
