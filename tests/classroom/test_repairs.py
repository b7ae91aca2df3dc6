"""Every kind of damage goes through real kernels and the real gradebook, in one class."""

import json
import random
from copy import deepcopy

import nbformat
import pytest
from classroom import damage
from classroom import submissions as s
from nbgrader.nbgraderformat import MetadataValidator

from course_tools.classroom.autograde.repair.rebuild import rebuild
from course_tools.classroom.autograde.repair.sent import cells_of
from course_tools.classroom.flags import Ungradable

REASONS = list(damage.unreadable({"cells": []}))


@pytest.fixture(scope="module")
def graded(make_course):
    course = s.configure(make_course(), "c.Grading.cell_seconds = 10")
    for name, (harm, _, _) in (damage.REPAIRS | damage.DOUBTS).items():
        notebook = s.solved(course)
        harm(notebook)
        s.submit(course, name, notebook)
    for number, content in enumerate(damage.unreadable(s.solved(course)).values()):
        s.submit(course, f"unreadable{number}", content)
    s.submit(course, "renamed", s.solved(course), file="My work (2).ipynb")
    s.submit(course, "text_file", json.dumps(s.solved(course)).encode("utf-16"), file="work.txt")
    for student, other in [
        ("blank_beside", s.blank(course)),
        ("two", s.solved(course, only=["answer-1"])),
    ]:
        s.submit(course, student, s.solved(course), file="copy.ipynb")
        s.submit(course, student, other)
    lost = s.blank(course)
    damage.answer(lost, "my_answer = [6/7, 1/7]")
    s.submit(course, "own_names", lost)
    s.submit(course, "work_beside", s.blank(course))
    s.submit(course, "work_beside", b"PK", file="work.zip")
    for student, beside in [
        ("cut_beside_blank", s.blank(course)),
        ("cut_beside", s.solved(course)),
    ]:
        s.submit(course, student, beside)
        s.submit(course, student, json.dumps(s.solved(course)).encode()[:900], file="real.ipynb")
    unquoted = s.solved(course)
    lines = "rose_1 = [25%, 75%]\ncolin_1 = A\nvalue_1 = 1 1/2"
    damage.answer(unquoted, damage.FIRST + lines)
    s.submit(course, "unquoted", unquoted)
    s.submit(course, "untouched", s.blank(course))
    return course, s.grade(course)


@pytest.mark.parametrize("name", damage.REPAIRS)
def test_right_work_keeps_its_marks(graded, name):
    course, results = graded
    _, words, loses = damage.REPAIRS[name]
    assert s.marks(course, name) == s.full_marks(course) | dict.fromkeys(loses, 0)
    assert results[name].status == ("repaired" if words else "graded"), results[name].notes
    assert words in " ".join(results[name].notes)
    written = results[name].cells[-1]
    assert written.score is None and "saddle point" in written.work


def test_every_autograded_notebook_is_small_and_valid(graded):
    course, results = graded
    for student in results:
        path = course.folder("autograded", student, s.NAME) / "oddments.ipynb"
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        assert path.stat().st_size < 500_000


@pytest.mark.parametrize("student", ["renamed", "text_file", "blank_beside"])
def test_the_work_is_found_under_any_name(graded, student):
    course, results = graded
    assert s.marks(course, student) == s.full_marks(course)
    assert "was graded as oddments.ipynb" in results[student].notes[0]


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        *((f"unreadable{number}", reason) for number, reason in enumerate(REASONS)),
        *((name, words) for name, (_, words, _) in damage.DOUBTS.items()),
        ("cut_beside_blank", "'real.ipynb' is corrupt"),
        ("cut_beside", "Another file may hold later work"),
        ("two", "different answers"),
        ("work_beside", "may be in 'work.zip'"),
        ("own_names", damage.UNREAD),
    ],
)
def test_what_cannot_be_graded_has_a_reason_and_no_zero(graded, student, reason):
    course, results = graded
    assert results[student].status == "needs-attention"
    assert reason in " ".join(results[student].notes)
    assert student in results[student].note
    assert results[student].score is None
    assert results[student].unread or set(s.marks(course, student).values()) == {None}


@pytest.mark.parametrize("name", damage.DOUBTS)
def test_a_flag_says_what_accepting_would_give(graded, name):
    course, results = graded
    total = sum(s.full_marks(course).values()) - 5 + damage.DOUBTS[name][2]
    assert sum(x.score or 0 for x in results[name].cells) == total
    how = "leaves the" if results[name].unread else f"to give it {total}"
    assert f"--accept {name} {how} automatic" in results[name].note


def test_a_line_that_python_cannot_run_is_shown_with_how_to_type_it(graded):
    first = graded[1]["unquoted"].cells[0]
    assert first.score == 2
    for part, line in zip(first.parts[2:], ["[25%, 75%]", "A", "1 1/2"], strict=True):
        assert f"`{part.name}_1 = {line}`" in part.feedback and "in quotes" in part.feedback


def test_an_untouched_copy_scores_zero_and_says_why(graded):
    course, results = graded
    assert set(s.marks(course, "untouched").values()) == {0}
    assert results["untouched"].status == "graded"
    assert "No answer" in results["untouched"].notes[0]


def test_any_jumble_of_cells_is_rebuilt_or_refused(course):
    master, draw = course.master(s.NAME), random.Random(5)
    junk = [None, 7, "", "\ud800", "(" * 500, "rose_1 = [", ["a", 1], {"nbgrader": []}, "%%time\n!"]
    original, rebuilt = s.solved(course), 0
    for _ in range(150):
        cells = deepcopy(draw.choices(original["cells"], k=draw.randint(0, 40)))
        for cell in draw.sample(cells, len(cells) // 4):
            cell[draw.choice(["source", "metadata", "id", "cell_type"])] = draw.choice(junk)
        try:
            notebook, _ = rebuild(cells_of(nbformat.from_dict({"cells": cells})), master)
        except Ungradable:
            continue
        rebuilt += 1
        MetadataValidator().validate_nb(notebook)
        names = [x.metadata.nbgrader.grade_id for x in notebook.cells if "nbgrader" in x.metadata]
        assert sorted(names) == sorted(x.id for x in master.blank.cells)
    assert rebuilt > 100
