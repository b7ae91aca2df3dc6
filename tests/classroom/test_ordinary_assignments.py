"""An assignment with none of our problems gets the marks that plain nbgrader gives it."""

import json
import shutil

import pytest
from classroom import submissions as s

from course_tools.classroom.course import Course
from course_tools.classroom.grade import grade_class

pytestmark = pytest.mark.slow
AUTOTESTS = """
python3:
  setup: ""
  hash: "{{snippet}}"
  dispatch: "type({{snippet}})"
  normalize: "str({{snippet}})"
  check: 'assert {{snippet}} == "{{value}}"'
  templates:
    default:
      - {test: "{{snippet}}", fail: differs}
"""


def labelled(name, source, kind="code", **labels):
    labels = {"grade": "points" in labels, "solution": False, "locked": False} | labels
    metadata = {"nbgrader": labels | {"grade_id": name, "schema_version": 3}}
    return s.new_cell(source, kind) | {"id": name, "metadata": metadata}


def answer(name, source, **options):
    return labelled(
        name, f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", solution=True, **options
    )


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


NOTEBOOKS = {
    "single/single": [
        labelled("setup", "%pwd\n%env MODE=test\nfrom given import BASE", locked=True),
        s.new_cell("scale = 1"),
        answer("first", "k = BASE + 4200"),
        labelled("auto", "### AUTOTEST k * scale", points=1),
        labelled("secret", hidden("assert k == 4242, 'DESIRED: 4242'"), points=2),
        answer("second", "def half(x):\n    return x / 2"),
        labelled("timed", "%%time\nassert half(3) == 1.5", points=1),
        labelled("partial", "sum(half(x) == x / 2 for x in (1, 2, 4))", points=3),
        answer("essay", "Because.", kind="markdown", points=2),
        labelled("task", "Be tidy.", "markdown", task=True, grade=False, locked=True, points=1),
    ],
    "pair/a": [answer("first", "k = 1"), labelled("test", "assert k == 1", points=1)],
    "pair/b": [answer("first", "k = 2"), labelled("test", hidden("assert k == 2"), points=4)],
}
HALF = "def half(x):\n    return x / 2"
RIGHT = {"first": "k = 4242", "second": HALF, "essay": "It is *so*."}
STUDENTS = {
    "right": RIGHT,
    "blank": {},
    "wrong": {"first": "k = 99", "second": HALF.replace("/", "//")},
    "syntax_error": RIGHT | {"first": "k = 4242\nprint("},
    "error_first": RIGHT | {"first": "oops\nk = 4242"},
    "left_the_stub": RIGHT | {"first": "k = 4242\nraise NotImplementedError()"},
    "warns": RIGHT
    | {"second": "import sys\ndef half(x):\n    print(x, file=sys.stderr)\n    return x / 2"},
    "edits_a_test": {"first": "k = 1", "auto": "pass", "secret": "pass", "partial": "3"},
    "answers_too_late": RIGHT | {"first": "", "second": f"{HALF}\nk = 4242"},
    "own_scale": RIGHT | {"first": "k = 2121\nscale = 2"},
}


def hand_in(course, student, name, notebook, typed):
    copy = s.load(course.folder("release", ".", name) / f"{notebook}.ipynb")
    for cell, source in typed.items():
        s.cell(copy, cell)["source"] = source
    s.submit(course, student, copy, name, f"{notebook}.ipynb")


def every_mark(course):
    with course.gradebook() as book:
        return {
            (work.student_id, x.name, grade.name): (grade.auto_score, grade.needs_manual_grade)
            for assignment in book.assignments
            for work in assignment.submissions
            for x in work.notebooks
            for grade in x.grades
        }


@pytest.fixture(scope="module")
def ours(make_course):
    course = make_course()
    (course.root / "autotests.yml").write_text(AUTOTESTS, encoding="utf-8")
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python"}}
    for place, cells in NOTEBOOKS.items():
        path = course.root / "source" / f"{place}.ipynb"
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": kernel, "cells": cells})
        )
    (course.root / "source" / "single" / "given.py").write_text("BASE = 42")
    for name in ("single", "pair"):
        course.generate(name)
    for student, typed in STUDENTS.items():
        hand_in(course, student, "single", "single", typed)
    for student, answers in {"right": "12", "wrong": "22", "only_a": "1"}.items():
        for notebook, k in zip("ab", answers, strict=False):
            hand_in(course, student, "pair", notebook, {"first": f"k = {k}"})
    return course, {name: grade_class(course, name) for name in ("single", "pair")}


def test_the_marks_are_plain_nbgraders(ours, tmp_path):
    course, reports = ours
    for folder in ("source/single", "source/pair", "submitted"):
        shutil.copytree(course.root / folder, tmp_path / folder)
    shutil.copy(course.root / "autotests.yml", tmp_path)
    (tmp_path / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'plain'")
    plain = Course(tmp_path)
    for step in ("generate_assignment", "autograde"):
        s.nbgrader(plain, step, "*")
    assert every_mark(course) == every_mark(plain)
    assert len({x.score for x in reports["single"].submissions}) >= 5
    scores = {x.person.id: x.score for x in reports["pair"].submissions if x.folder_id}
    assert scores == {"right": 5, "wrong": 4, "only_a": 1}


def test_a_missing_notebook_is_named_or_flagged(ours):
    course, reports = ours
    assert "b.ipynb was not handed in." in [x.note for x in reports["pair"].submissions]
    s.submit(course, "only_a", b"{}", "pair", "b (1).ipynb")
    try:
        assert "may be the missing b.ipynb" in s.grade(course, "pair")["only_a"].notes[0]
    finally:
        (course.folder("submitted", "only_a", "pair") / "b (1).ipynb").unlink()
        s.grade(course, "pair")


def test_a_notebook_that_only_an_earlier_attempt_had_is_flagged(ours):
    course, _ = ours
    path = course.folder("submitted", "right", "pair") / "a.ipynb"
    kept = path.read_bytes()
    path.unlink()
    try:
        assert s.grade(course, "pair")["right"].status == "needs-attention"
        assert s.grade(course, "pair", accept=["right"])["right"].status == "repaired"
    finally:
        path.write_bytes(kept)
        s.grade(course, "pair")


def test_stock_feedback_is_the_same_page_with_nothing_from_a_hidden_test(ours):
    course, _ = ours
    pages = {path: path.read_bytes() for path in course.root.glob("feedback/*/*/*.html")}
    for name in ("single", "pair"):
        s.nbgrader(course, "generate_feedback", name, "--force")
    assert {path: path.read_bytes() for path in course.root.glob("feedback/*/*/*.html")} == pages
    assert b"4242" not in pages[course.folder("feedback", "wrong", "single") / "single.html"]


def test_work_beside_a_blank_written_answer_waits_for_the_marker(ours):
    course, _ = ours
    below = s.insert(s.blank(course, "single"), "essay", s.new_cell("My essay.", "markdown"))
    s.submit(course, "below", below, "single")
    s.submit(course, "paper", s.blank(course, "single"), "single")
    s.submit(course, "paper", b"%PDF", "single", "essay.pdf")
    results = s.grade(course, "single")
    essays = {
        x: next(c for c in results[x].cells if c.name == "essay")
        for x in ("below", "paper", "blank")
    }
    assert [x.score for x in essays.values()] == [None, None, 0]
    assert "My essay." in essays["below"].work and "essay.pdf" in essays["paper"].work
