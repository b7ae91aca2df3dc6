"""Answers and marks follow their questions when the source changes, or the change is refused."""

import shutil

import pytest
from classroom import submissions as s

from course_tools.classroom.collect.records import Records
from course_tools.classroom.course import Course, Coursework
from course_tools.classroom.grade import scores_on_file
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.errors import CourseError

SOLVE, STORY = "{family: solve-game, points: 6}", "{family: smuggler, points: 3}"
MIX, SADDLE = "{written: 'Why must Rose mix?', points: 4}", "{written: 'Define a saddle point.'}"


@pytest.fixture
def build(tmp_path):
    def run(*problems, options="", status=0):
        plan = f"assignments:\n  hw: {{{options}problems: [{', '.join(problems)}]}}\n"
        (tmp_path / "course.yml").write_text(plan, encoding="utf-8")
        assert main(["build", "--course", str(tmp_path)]) == status
        return Course(tmp_path)

    return run


def worked(course):
    notebook = sample_notebook(course, "hw", "ann")
    for k, cell in enumerate(notebook["cells"]):
        if cell["id"].startswith("written"):
            cell["source"] = "About " + notebook["cells"][k - 1]["source"].split("\n")[2]
    return notebook


@pytest.mark.parametrize(
    "options",
    [
        "",
        "variants: true, ",
        pytest.param("sealed: true, variants: true, ", marks=pytest.mark.slow),
    ],
)
def test_answers_on_an_earlier_handout_follow_their_questions(build, options):
    notebook = worked(build(SOLVE, "{family: oddments}", MIX, STORY, SADDLE, options=options))
    course = build(SADDLE, STORY, SOLVE, MIX.replace("must", "should"), options=options)
    s.submit(course, "ann", notebook, "hw")
    assert s.grade(course, "hw")["ann"].score is None
    cells = s.grade(course, "hw", accept=["all"])["ann"].cells
    assert [x.score for x in cells] == [None, 3, 6, None]
    assert (cells[0].work, cells[3].work) == (
        "About Define a saddle point.",
        "About Why must Rose mix?",
    )


def test_two_problems_of_one_family_are_known_by_their_titles(build):
    easy = "{family: oddments, title: Easy, points: 2}"
    hard = "{family: oddments, title: Hard, points: 10}"
    course = build(easy, hard)
    notebook = worked(course)
    s.cell(notebook, "answer-1")["source"] = ""
    course = build(hard, easy)
    s.submit(course, "ann", notebook, "hw")
    assert s.grade(course, "hw")["ann"].score is None
    assert s.grade(course, "hw", accept=["all"])["ann"].score == 10
    build(easy, hard, status=1)


def test_questions_that_were_moved_and_quite_rewritten_lose_no_answer(build):
    notebook = worked(build(MIX, SOLVE, SADDLE))
    course = build(
        SOLVE,
        "{written: 'When is a game strictly determined?'}",
        "{written: 'Pure play fails. How?'}",
    )
    s.submit(course, "ann", notebook, "hw")
    found = s.grade(course, "hw", accept=["ann"])["ann"]
    assert (found.score, found.to_mark) == (6, 2)
    assert all("About Why" in x.work and "About Define" in x.work for x in found.cells[1:])


def test_no_score_is_reported_out_of_points_that_have_changed(build):
    course = build(SOLVE)
    s.submit(course, "ann", worked(course), "hw")
    s.grade(course, "hw")
    work = Coursework(build(SOLVE.replace("6", "2")), "hw")
    assert scores_on_file(work, Records.load(course.root)).submissions[0].score is None
    assert s.grade(work.course, "hw")["ann"].score == 2


def test_an_earlier_sealed_handout_is_marked_on_its_own_numbers(build):
    problem = "{family: solve-game, game: [[%d, -1], [-2, 3]], points: 6}"
    notebook = worked(build(problem % 4, options="sealed: true, "))
    course = build(problem % 5, options="sealed: true, ")
    s.submit(course, "ann", notebook, "hw")
    assert s.grade(course, "hw")["ann"].score is None
    assert s.grade(course, "hw", accept=["all"])["ann"].score == 6


def test_questions_cannot_move_under_their_marks_by_any_route(build, tmp_path):
    course = build(MIX, SADDLE)
    s.submit(course, "ann", worked(course), "hw")
    s.grade(course, "hw")
    build(SADDLE.replace("a saddle", "the saddle"), MIX.replace("must", "should"), status=1)
    build("{written: 'Name two players of poker.'}", SADDLE, status=1)
    shutil.rmtree(tmp_path / "source/hw")
    build(SADDLE, MIX, status=1)
    course = build(MIX, SADDLE)

    def swap(notebook):
        one, other = s.cell(notebook, "title-1"), s.cell(notebook, "title-2")
        one["source"], other["source"] = other["source"], one["source"]

    s.edit_source(course, swap, "hw")
    with pytest.raises(CourseError, match="marks would pass to another"):
        s.grade(course, "hw")


def test_grade_stops_when_the_source_is_not_what_was_built(build, tmp_path):
    course = build(SOLVE)
    s.submit(course, "ann", worked(course), "hw")
    source, plan = tmp_path / "source/hw/hw.ipynb", tmp_path / "course.yml"
    copy = shutil.copy(source, source.with_name("hw-Copy1.ipynb"))
    with pytest.raises(CourseError, match="would count twice"):
        s.grade(course, "hw")
    build(SOLVE, status=1)
    copy.write_bytes(source.read_bytes().replace(b"solve-game/1", b"solve-game/2"))
    with pytest.raises(CourseError, match="has gained hw-Copy1"):
        s.grade(course, "hw")
    copy.unlink()
    plan.write_text(plan.read_text().replace("points: 6", "points: 5"))
    with pytest.raises(CourseError, match="Run `build`"):
        s.grade(Course(tmp_path), "hw")
    assert s.grade(build(SOLVE.replace("6", "5")), "hw")["ann"].score == 5
