"""A course is an ordinary nbgrader course: these tests use only nbgrader's own commands."""

import shutil

import pytest
from classroom import damage
from classroom import submissions as s
from nbgrader.apps import NbGraderAPI

from course_tools.classroom.course import create_course
from course_tools.classroom.grade import grade_class
from course_tools.classroom.sample_class import sample_notebook
from course_tools.content.notebooks import source_notebooks
from course_tools.content.paper import set_paper

pytestmark = pytest.mark.slow
ASSIGNMENTS = [path.stem for path in source_notebooks()]


def test_from_release_to_export(course, tmp_path):
    desk = tmp_path / "desk"
    desk.mkdir()
    (desk / "nbgrader_config.py").write_text(
        "c.CourseDirectory.course_id = 'course'\n"
        f"c.Exchange.root = {str(course.root / 'exchange')!r}\n"
        f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n",
        encoding="utf-8",
    )
    s.nbgrader(course, "generate_assignment", s.NAME, "--force")
    s.nbgrader(course, "release_assignment", s.NAME)
    s.nbgrader(course, "fetch_assignment", s.NAME, cwd=desk)
    fetched = desk / s.NAME / "oddments.ipynb"
    assert "No answer yet" in s.nbgrader(course, "validate", str(fetched), cwd=desk)
    shutil.move(s.submit(course, "draft", s.solved(course)), fetched)
    shutil.rmtree(course.root / "submitted")
    assert "Success" in s.nbgrader(course, "validate", str(fetched), cwd=desk)
    s.nbgrader(course, "submit", s.NAME, cwd=desk)
    s.nbgrader(course, "collect", s.NAME)
    s.nbgrader(course, "autograde", s.NAME)
    s.nbgrader(course, "generate_feedback", s.NAME)
    ((student, score),) = s.exported(course).items()
    assert float(score) == sum(s.full_marks(course).values())
    page = course.folder("feedback", student, s.NAME) / "oddments.html"
    assert "5 / 5" in page.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    return create_course(tmp_path_factory.mktemp("whole") / "course")


def first_half(course, name):
    checks = list(s.full_marks(course, name))
    return checks[: len(checks) // 2]


@pytest.fixture(scope="module")
def autograded(whole_course):
    """Three students' work on every assignment, graded by one command."""
    course = whole_course
    for name in ASSIGNMENTS:
        s.submit(course, "reference", s.load(course.master(name).path), name)
        s.submit(course, "blank", s.blank(course, name), name)
        answered = [check.replace("check", "answer") for check in first_half(course, name)]
        s.submit(course, "half", s.solved(course, name, only=answered), name)
    log = s.nbgrader(course, "autograde", "*")
    assert "(repaired)" not in log and "(needs-attention)" not in log, log
    return course


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_reference_blank_and_half_right(autograded, name):
    course, full, half = autograded, s.full_marks(autograded, name), first_half(autograded, name)
    plots = s.marks(course, "blank", name).keys() - full
    assert s.marks(course, "reference", name) == full | dict.fromkeys(plots)
    assert s.marks(course, "blank", name) == dict.fromkeys([*full, *plots], 0)
    assert s.marks(course, "half", name) == {
        x: full[x] if x in half else 0 for x in [*full, *plots]
    }


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_an_assignment_is_well_made(whole_course, name):
    master = whole_course.master(name)
    checks = master.paper("").checks
    # The source's own run has no points declared, so this is each family's own worth.
    unscaled = set_paper(master.path, master.notebook.cells, "", False)
    assert len(checks) >= 5 and checks.keys() == s.full_marks(whole_course, name).keys()
    assert unscaled.warnings == []
    assert any(cell.cell_type == "markdown" for cell in master.graded.values())
    assert not any(cell.get("outputs") for cell in master.notebook.cells)
    released = "\n".join(cell["source"] for cell in s.blank(whole_course, name)["cells"])
    for cell in master.notebook.cells:
        reference = cell.source.partition("### BEGIN SOLUTION\n")[2].partition("### END")[0]
        assert not reference or reference.strip() not in released
        assert cell.cell_type != "code" or not any(x in reference for x in ("solve(", ".answers"))


def test_stock_fast_and_portable_give_the_same_marks(make_course):
    kinds = ["duplicated_answer", "deleted_setup", "stripped", "kernel_dies_after_good_work"]
    students = [*kinds, "renamed", "corrupt", "wrong"]
    courses = stock, fast, portable = [make_course() for _ in range(3)]
    for course in courses:
        for kind in kinds:
            notebook = sample_notebook(course, s.NAME, kind, skill=0.6)
            damage.REPAIRS[kind][0](notebook)
            s.submit(course, kind, notebook)
        s.submit(course, "renamed", s.solved(course), file="homework.ipynb")
        s.submit(course, "corrupt", b"{")
        s.submit(course, "wrong", damage.unreadable(s.solved(course))["wrong assignment"])
    assert "wrong assignment" in s.nbgrader(stock, "autograde", s.NAME, succeeds=False)
    s.grade(fast)
    s.grade(portable, mode="portable")
    for student in students:
        assert s.marks(stock, student) == s.marks(fast, student) == s.marks(portable, student)
    sheet = s.exported(stock)
    assert sheet["corrupt"] == sheet["wrong"] == ""
    assert float(sheet["renamed"]) == sum(s.full_marks(stock).values())
    assert all(float(sheet[kind]) > 0 for kind in kinds)
    s.nbgrader(fast, "generate_feedback", s.NAME)


def test_a_course_without_our_marker_still_gives_a_blank_nothing(course):
    (course.root / "nbgrader_config.py").write_text(
        "c.CourseDirectory.course_id = 'course'", encoding="utf-8"
    )
    s.submit(course, "ann", s.solved(course, only=["answer-1"]))
    s.nbgrader(course, "autograde", s.NAME)
    assert s.marks(course, "ann") == dict.fromkeys(s.full_marks(course), 0) | {"check-1": 5}


def test_the_formgraders_buttons_give_the_marks_and_pages_of_grade(course, monkeypatch):
    unsure = s.solved(course)
    damage.answer_in_the_comment(unsure)
    s.submit(course, "unsure", unsure)
    s.submit(course, "ann", sample_notebook(course, s.NAME, "ann", skill=0.5))

    def outcome():
        pages = {path: path.read_bytes() for path in course.root.glob("feedback/*/*/*.html")}
        return pages, s.marks(course, "ann"), s.marks(course, "unsure")

    grade_class(course, s.NAME)
    ours = outcome()
    shutil.rmtree(course.root / "feedback")
    with course.gradebook() as book:
        for student in ("ann", "unsure"):
            book.remove_submission(s.NAME, student)
    monkeypatch.chdir(course.root)
    buttons = NbGraderAPI(course.directory, config=course.config)
    assert buttons.generate_assignment(s.NAME)["success"]
    assert all(buttons.autograde(s.NAME, student)["success"] for student in ("ann", "unsure"))
    assert buttons.generate_feedback(s.NAME)["success"]
    assert outcome() == ours and len(ours[0]) == 2
