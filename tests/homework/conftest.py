"""An instructor's edition with an assignment of each kind, built once a run."""

import shutil

import pytest
from filelock import FileLock
from homework.student import PHONE
from web.reader import PATIENCE_MS

from course_tools.classroom.course import Course, create_course
from course_tools.cli import main
from course_tools.content.files import write_atomic
from course_tools.site.serving import served

PLAN = """\
chapters: [oddments]
assignments:
  oddments:
  week:
    title: Mixing </script> by hand
    due: 2199-10-05 17:00
    variants: true
    problems:
      - {family: smuggler, points: 10}
      - family: elimination
      - {written: "Why must Rose mix?", points: 3}
  test:
    sealed: true
    variants: true
    opens: 2020-01-01
    problems: [{family: smuggler}, {family: test-then-solve, points: 7}]
  coding:
    problems:
      - {family: solve-game, game: [[7, 2], [-1, 6]]}
      - {from: learning/5}
      - {family: own-game, points: 4}
      - {written: Show your working., points: 2}
"""


@pytest.fixture(scope="session")
def term(shared_folder, private_cache):
    """A folder with course/ and its site/."""
    folder = shared_folder / "homework-term"
    with FileLock(f"{folder}.lock"):
        if not (folder / "site").exists():
            root = create_course(folder / "course", ["oddments"]).root
            write_atomic(root / "course.yml", PLAN)
            assert main(["build", "--course", str(root)]) == 0
            assert main(["book", "--course", str(root), "--out", str(folder / "site")]) == 0
    return folder


@pytest.fixture
def course(term, tmp_path):
    return Course(shutil.copytree(term / "course", tmp_path / "course"))


@pytest.fixture(scope="module")
def address(term):
    with served(term / "site", under="/games/") as found:
        yield found


@pytest.fixture
def device(browser, address):
    """Opens a page in a new phone. An error in any of the page's own scripts fails the test."""
    contexts, errors = [], []

    def opened(**options):
        contexts.append(browser.new_context(base_url=address, **(PHONE | options)))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        contexts[-1].on("weberror", lambda x: "/homework/" in x.page.url and errors.append(x.error))
        return contexts[-1].new_page()

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(device):
    return device()
