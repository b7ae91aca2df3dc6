import shutil
import sys
from pathlib import Path

import pytest
from classroom.desk import open_desk
from filelock import FileLock

from course_tools.classroom.course import Course, create_course


@pytest.fixture(scope="session")
def make_course(shared_folder, tmp_path_factory):
    """Gives a new course that holds the oddments assignment. Copying one is quicker than `new`."""
    template = shared_folder / "classroom-template" / "course"
    with FileLock(shared_folder / "classroom-template.lock"):
        if not template.exists():
            create_course(template, ["oddments"])
    return lambda: Course(shutil.copytree(template, tmp_path_factory.mktemp("class") / "course"))


@pytest.fixture
def course(make_course):
    return make_course()


@pytest.fixture(scope="module")
def desk():
    with open_desk() as opened:
        yield opened


@pytest.fixture
def no_bubblewrap(monkeypatch):
    """As on macOS and Windows."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))


@pytest.fixture
def bubblewrap(missing):
    if not shutil.which("bwrap"):
        missing("bubblewrap is not installed")
