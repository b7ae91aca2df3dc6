"""Wrong, old and blank downloads, and resubmissions that have lost answers."""

from functools import partial
from pathlib import Path

import pytest
from nbformat import v4

from course_tools.classroom.collect.collecting import collect
from course_tools.classroom.course import Coursework
from course_tools.classroom.grade import grade_class
from course_tools.classroom.resubmissions import answers_in
from course_tools.errors import CourseError

NAME, NB = "oddments", "oddments.ipynb"


@pytest.fixture(scope="session")
def blank(template) -> str:
    return (template / "release" / NAME / NB).read_text(encoding="utf-8")


@pytest.fixture
def take(shelf, make_zip):
    """Collect a download as `grade` does, without grading it."""
    answers = partial(answers_in, Coursework(shelf, NAME))
    return lambda files, **options: collect(
        shelf, NAME, make_zip(files), answers=answers, **options
    )


def canvas(users, serial, text, file=NB) -> dict[str, str]:
    return {f"s_{user}_{serial}{user}_{file}": text for user in users}


def folders(users, text) -> dict[str, str]:
    return {f"{user}/{NB}": text for user in users}


def everything(course) -> dict[Path, bytes]:
    return {x: x.read_bytes() for x in course.root.rglob("*") if x.is_file()}


def filed(course) -> dict[str, str]:
    return {x.parts[-3]: x.read_text("utf-8") for x in course.root.glob(f"submitted/*/*/{NB}")}


def scores(course, *inputs, **options) -> dict[str, float | None]:
    report = grade_class(course, NAME, *inputs, **options)
    return {x.person.id: x.score for x in report.submissions}


@pytest.mark.parametrize("serial", [1, 9])
@pytest.mark.parametrize("kind", ["essays", "renamed", "strangers", "slides"])
def test_another_assignments_download_changes_nothing(shelf, take, work, kind, serial):
    take(canvas("12", 5, work()))
    other = work().replace('Assignment(\\"oddments', 'Assignment(\\"another')
    files = {
        "essays": canvas("123", serial, "%PDF", "essay.pdf") | {"mystery.txt": "?"},
        "renamed": canvas("123", serial, other, "mine.ipynb"),
        "strangers": canvas("78", serial, "%PDF", "essay.pdf"),
        "slides": {"week 1.pptx": "", "week 2.pptx": ""},
    }[kind]
    before = everything(shelf)
    with pytest.raises(CourseError, match=r"Nothing has changed.*--force"):
        take(files)
    assert everything(shelf) == before


def test_blank_notebooks_over_real_work_are_refused(shelf, take, work, blank):
    take(canvas("123", 5, work()))
    before = everything(shelf)
    with pytest.raises(CourseError, match="2 of its submissions lack answers"):
        take(canvas("124", 9, blank))
    assert everything(shelf) == before


def test_an_old_download_with_no_times_is_refused_unless_it_is_meant(shelf, take, work):
    old, new = folders("abc", work()), folders("abc", work()) | folders("a", work("Better."))
    take(old), take(new)
    before = everything(shelf)
    with pytest.raises(CourseError, match="an old download: for a it has"):
        take(old)
    assert everything(shelf) == before
    take(old, force=True)
    assert filed(shelf)["a"] == work()


@pytest.mark.parametrize("is_blank", [False, True])
def test_the_right_download_undoes_all_of_a_wrong_one(shelf, take, work, blank, is_blank):
    take(canvas("123", 9, blank if is_blank else "%PDF"), force=True)
    collected = take(canvas("12", 5, work()))
    assert filed(shelf) == {"1": work(), "2": work()}
    assert [x.person.id for x in collected.submissions] == ["1", "2"]
    assert "from 3 in a wrong download" in str(collected.warnings)


def test_a_partial_download_takes_away_nobodys_pdf(shelf, take, work):
    take(canvas("123", 5, work()) | canvas("45", 5, "%PDF"))
    take(canvas("14", 6, work("Again.")))
    assert filed(shelf)["5"] == "%PDF"


def test_the_right_download_returns_after_a_wrong_one_with_no_times(shelf, take, work, blank):
    take(folders("ab", work())), take(folders("ab", blank), force=True), take(folders("ab", work()))
    assert filed(shelf) == {"a": work(), "b": work()}


@pytest.mark.parametrize(
    "first, second",
    [
        ("s_1_10_oddments.ipynb", "s_1_11_oddments-1.ipynb"),
        ("w_1_attempt_2026-10-05-09-00-00_x.ipynb", "w_1_attempt_2026-10-06-09-00-00_x.ipynb"),
    ],
    ids=["canvas", "blackboard"],
)
@pytest.mark.parametrize("order", ["together", "in turn", "newest first"])
def test_the_earlier_attempt_is_kept_in_whatever_order_they_come(
    shelf, take, work, blank, first, second, order
):
    one, two = {first: work()}, {second: blank}
    for files in {"together": [one | two], "in turn": [one, two]}.get(order, [two, one]) * 2:
        take(files)
    (kept,) = shelf.root.glob(f"replaced/1/{NAME}/*/{NB}")
    assert (filed(shelf), kept.read_text(encoding="utf-8")) == ({"1": blank}, work())


def test_lost_answers_wait_for_a_choice_of_attempt(course, make_zip, work, blank, sheet):
    poorer = work("YOUR ANSWER HERE")
    files = canvas("1234", 5, work()) | canvas("12", 6, blank, "oddments-1.ipynb")
    files |= canvas("3", 6, poorer, "oddments-1.ipynb") | canvas("4", 6, work(value_3="99"))
    download = make_zip(files)
    assert scores(course, download, accept=["all"]) == {"1": None, "2": None, "3": None, "4": 28}
    assert "answers for written that this one lacks" in sheet(course)["3"]["note"]
    assert "replaced/1/oddments/1" in sheet(course)["1"]["note"]
    assert scores(course, Path("replaced/1/oddments/1"), accept=["2"])["2"] == 0
    assert scores(course, download, accept=["all"])["3"] is None
    assert scores(course, download, accept=["1", "2", "3"]) == {"1": 29, "2": 0, "3": 29, "4": 28}
    with pytest.raises(CourseError, match="one attempt's folder"):
        scores(course, course.root / "replaced")


def test_a_blank_from_the_exchange_is_flagged_too(course, work, blank):
    (folder := course.folder("submitted", "ann", NAME)).mkdir(parents=True)
    for secret, notebook, score in (("a", work(), 29), ("b", blank, None)):
        (folder / NB).write_text(notebook, encoding="utf-8")
        (folder / "submission_secret.txt").write_text(secret, encoding="utf-8")
        assert scores(course) == {"ann": score}
    assert scores(course, Path("replaced/ann/oddments/1")) == {"ann": 29}


def test_an_ordinary_assignment_that_the_gradebook_has_not_met_is_not_refused(course, make_zip):
    def notebook(answer: str) -> str:
        facts = {"grade": True, "solution": True, "locked": False, "points": 1, "grade_id": "why"}
        cell = v4.new_markdown_cell(answer, metadata={"nbgrader": facts | {"schema_version": 3}})
        return v4.writes(v4.new_notebook(cells=[cell]))

    (source := course.root / "source/essay").mkdir()
    (source / "essay.ipynb").write_text(notebook("The key."), encoding="utf-8")
    download = make_zip(canvas("12", 5, notebook("Because."), "essay.ipynb"))
    assert [x.to_mark for x in grade_class(course, "essay", download).submissions] == [1, 1]


@pytest.mark.parametrize("place", ["ann/mystery.ipynb", "ann/scan.pdf", "x.ipynb", f"{NAME}/a.zip"])
def test_a_file_put_one_folder_short_is_named(course, place):
    (path := course.root / "submitted" / place).parent.mkdir(parents=True)
    path.touch()
    with pytest.raises(CourseError, match=f"submitted/{place} is not graded"):
        grade_class(course, NAME)
