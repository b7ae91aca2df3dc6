"""From `new` to a sheet and feedback, for a synthetic Canvas class, as an instructor types it."""

import csv
import shutil

import pytest
from classroom import submissions as s

from course_tools.classroom.course import Course
from course_tools.classroom.sample_class import write_sample_class
from course_tools.cli import main

PLAN = """
assignments:
  typed:
    problems: [from: oddments]
  programs:
    problems: [{family: oddments}, {family: bounds-program}, {family: program-pivot}]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("whole-class") / "course"
    assert main(["new", str(root), "--only", "oddments"]) == 0
    (root / "course.yml").write_text(PLAN, encoding="utf-8")
    assert main(["build", "--course", str(root)]) == 0
    return Course(root)


def graded(built, name, sample, folder):
    course = Course(shutil.copytree(built.root, folder))
    inputs = [sample.download, "--roster", sample.roster, "--course", folder]
    assert main(["grade", name, *map(str, inputs)]) == 0
    with (folder / "reports" / name / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    for student in filter(scores.get, scores):
        page = course.folder("feedback", student, name) / f"{name}.html"
        assert f"<b>{scores[student]}</b> out of" in page.read_text(encoding="utf-8")
    return course, scores


@pytest.mark.parametrize(
    ("name", "size"),
    [("typed", 60), pytest.param("programs", 60, marks=pytest.mark.slow)],
)
def test_a_class_gets_the_same_marks_every_way(built, tmp_path, request, name, size):
    sample = write_sample_class(built, name, size, tmp_path)
    course, scores = graded(built, name, sample, tmp_path / "usual")
    assert len(set(scores.values())) > 2 and sum(map(bool, scores.values())) >= 0.8 * size
    stock = Course(shutil.copytree(built.root, tmp_path / "stock"))
    marked = sorted(filter(scores.get, scores))[:: 1 if size < 60 or name == "programs" else 6]
    for student in marked:
        shutil.copytree(*(x.folder("submitted", student, name) for x in (course, stock)))
    s.nbgrader(stock, "autograde", name)
    assert all(s.marks(stock, x, name) == s.marks(course, x, name) for x in marked)
    request.getfixturevalue("no_bubblewrap")
    assert graded(built, name, sample, tmp_path / "hidden")[1] == scores
