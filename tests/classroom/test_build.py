"""`build`: from course.yml to notebooks that are checked, and that are safe to build again."""

import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from classroom import submissions as s

from course_tools import exercise
from course_tools.classroom.assign.compose import compose
from course_tools.classroom.course import Course
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.content.notebooks import source_notebooks
from course_tools.content.paper import set_paper
from course_tools.content.plan import Drawn, Planned, Taken
from course_tools.exercises.catalogue import built_in
from course_tools.exercises.student import version_of

PLAN = """\
term: 2027
assignments:
  week:
    title: <b>$5 & 10%
    due: 2027-10-05 17:00
    problems:
      - from: oddments/2
      - {family: solve-game, game: [[4, -1, 2], [-2, 3, 0]], points: 6, text: Two shops.}
      - {written: "Why mix?", points: 3, scheme: [She would be predictable, An example]}
      - {family: bounds-program}
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("plan")
    (root / "course.yml").write_text(PLAN, encoding="utf-8")
    assert main(["build", "--course", str(root)]) == 0
    return root


@pytest.fixture
def root(template, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "course"))
    return Path.cwd()


@pytest.fixture
def build(root, capsys):
    """Replaces some text in course.yml, builds, and gives the exit status and what was said."""

    def run(old="", new="", *options):
        plan = root / "course.yml"
        assert old in plan.read_text(encoding="utf-8")
        plan.write_text(plan.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
        capsys.readouterr()
        return main(["build", *options]), "".join(capsys.readouterr())

    return run


def notebooks(root):
    return {x: (x.read_bytes(), x.stat().st_mtime_ns) for x in root.glob("*/*/*.ipynb")}


def hand_in(root, name="week"):
    course = Course(root)
    s.submit(course, "ann", sample_notebook(course, name, "ann"), name)
    assert main(["grade", name]) == 0
    return course


def test_a_built_notebook_is_handed_out_and_graded(root):
    course = hand_in(root)
    copy = s.blank(course, "week")
    text = "\n".join(cell["source"] for cell in copy["cells"])
    assert "**Due:** Tuesday 5 October 2027, 17:00" in copy["cells"][0]["source"]
    assert "Mind the signs" in text and "Two shops." in text and "def bounds_4(" in text
    assert "predictable" not in text and "<b>" not in text
    assert s.marks(course, "ann", "week") == {"check-1": 5, "check-2": 6, "check-4": 3}
    assert s.grade(course, "week")["ann"].status == "graded"
    assert "- An example (1.5 marks)" in course.master("week").path.read_text(encoding="utf-8")


def test_titles_are_as_typed_in_the_feedback_and_the_report(root, build):
    assert build('"Why mix?",', '"Why mix?", title: "<u>$3 & $4",')[0] == 0
    hand_in(root)
    for path in ("feedback/ann/week/week.html", "reports/week/index.html"):
        page = BeautifulSoup((root / path).read_text(encoding="utf-8"), "html.parser")
        assert page.h1.text.startswith("<b>$5 & 10%") and "Problem 3: <u>$3 & $4" in page.text


def test_the_due_date_is_not_taken_for_a_written_answer(root):
    course = Course(root)
    s.submit(course, "bo", s.solved(course, "week", only=["answer-1"]), "week")
    written = s.grade(course, "week")["bo"].cells[2]
    assert (written.name, written.score) == ("written-3", 0)


def test_building_again_touches_nothing(root, build):
    before = notebooks(root)
    assert build() == (0, "Checked, and unchanged: week.\n") and notebooks(root) == before


def test_another_term_draws_other_numbers_and_says_so(root, build):
    before = Course(root).master("week").problems()
    status, said = build("term: 2027", "term: 2028")
    after = Course(root).master("week").problems()
    assert status == 0 and "Problem 1" in said and "hand it out again" in said
    assert before[1].game != after[1].game and before[2].game == after[2].game


def test_a_hand_edit_is_never_overwritten(root, build):
    s.edit_source(Course(root), lambda x: s.cell(x, "title-2").update(source="## Mine"), "week")
    status, said = build()
    assert status == 0 and "edited by hand, and is kept" in said
    before = notebooks(root)
    assert b"## Mine" in before[root / "release/week/week.ipynb"][0]
    status, said = build("points: 6", "points: 7")
    assert status == 1 and "line 3 is not applied" in said and notebooks(root) == before


def test_running_and_saving_the_source_is_no_edit(root, build):
    def run(notebook):
        s.cell(notebook, "setup").update(execution_count=1)
        s.cell(notebook, "check-2")["metadata"]["nbgrader"]["points"] = 6

    s.edit_source(Course(root), run, "week")
    assert build("points: 6", "points: 7")[0] == 0
    assert s.full_marks(Course(root), "week")["check-2"] == 7


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("term: 2027", "term: 2028", "change the numbers of Problem 1"),
        ("[4, -1, 2]", "[5, -1, 2]", "change the numbers of Problem 2"),
        ("      - {family: bounds-program}\n", "", "remove"),
    ],
)
def test_work_that_is_in_keeps_its_problems(root, build, old, new, why):
    s.submit(Course(root), "ann", s.blank(Course(root), "week"), "week")
    before = notebooks(root)
    status, said = build(old, new)
    assert status == 1 and why in said and notebooks(root) == before


def test_points_can_change_after_grading_and_a_hand_mark_stays(root, build):
    with hand_in(root).gradebook() as book:
        book.find_grade("written-3", "week", "week", "ann").manual_score = 2
        book.db.commit()
    status, said = build("points: 6", "points: 0")
    assert status == 0 and "numbers are as they were" in said and "next `grade`" in said
    assert main(["grade", "week"]) == 0
    assert ",graded,10,11," in (root / "reports/week/grades.csv").read_text(encoding="utf-8")


def replaced(name, old, new):
    def change(notebook):
        cell = s.cell(notebook, name)
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)

    return change


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (replaced("answer-2", "value_2 = 1", "value_2 = 2"), "solution earns 4 of 6 in check-2"),
        (replaced("answer-2", "value_2 = ...", "value_2 = 1"), "blank notebook earns 2 in check-2"),
        (replaced("answer-2", "rose_2 = ...", "rose_3 = ..."), "has `rose_2 = ...`"),
        (replaced("check-2", "assignment.check(2)", "pass"), "ends with `assignment.check(2)`"),
        (replaced("problem-2", "ask(2", "ask(1"), "two cells ask problem 1"),
    ],
)
def test_an_unsound_notebook_of_ones_own_is_not_released(root, build, change, fault):
    s.edit_source(Course(root), change, "week")
    (root / "course.yml").write_text("", encoding="utf-8")
    handout = (root / "release/week/week.ipynb").read_bytes()
    status, said = build()
    assert status == 1 and fault in said
    assert (root / "release/week/week.ipynb").read_bytes() == handout


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("family: solve-game", "family: oddments", "line 8: The exercise 'oddments' needs"),
        ("    due:", "    sealed: true\n    due:", "line 11: bounds-program asks for a program"),
        ("  week:", "  Week:", "source/week has this name in another case"),
        ("  week:", "  odments:\n  week:", "Did you mean 'oddments'?"),
    ],
)
def test_an_entry_that_cannot_be_built_is_named(build, old, new, words):
    status, said = build(old, new)
    assert status == 1 and words in said


def test_a_rehearsal_leaves_the_real_gradebook_alone(root, build):
    status, said = build("", "", "--sample-class", "4")
    assert status == 0 and main(said.splitlines()[-1].split()[1:]) == 0
    assert (root / "rehearsal/reports/week/grades.csv").read_text("utf-8").count(",graded,") == 3
    with Course(root).gradebook() as book:
        assert not book.students


def test_every_family_and_stock_question_can_be_set(root):
    items = [Drawn(place="", family=name) for name in built_in()]
    items += [Taken(place="", notebook=path.stem) for path in source_notebooks()]
    notebook, _ = compose(Course(root), "all", Planned(place="", problems=items))
    nbformat.validate(notebook)
    checks = set_paper(root / "all.ipynb", notebook.cells, "", False).checks.values()
    answers = {}
    exec("\n".join(x.source for x in notebook.cells if x.id.startswith("answer-")), answers)
    assert len(checks) > len(built_in()) + 90
    for check in checks:
        marks = check.problem.mark(**{part: answers[x] for part, x in check.variables.items()})
        assert marks.score == pytest.approx(marks.max_score), check.problem.name


def test_without_a_term_a_stock_problem_keeps_the_books_numbers(root, build):
    assert build("term: 2027", "")[0] == 0
    assert Course(root).master("week").problems()[1].game == exercise("oddments", 1).game


def test_new_writes_a_plan_that_builds_with_every_line_taken_up(tmp_path):
    assert main(["new", str(tmp_path), "--only", "morra"]) == 0
    lines = (tmp_path / "course.yml").read_text(encoding="utf-8").splitlines()[2:]
    taken_up = [x.replace("# ", "", 1) if x.lstrip().startswith("#") else x for x in lines]
    (tmp_path / "course.yml").write_text("\n".join(taken_up), encoding="utf-8")
    assert main(["build", "--course", str(tmp_path)]) == 0
    assert Course(tmp_path).assignments() == ["morra", "week-3"]


def test_a_plan_gives_the_problems_that_it_always_has(root):
    course = Course(root)
    (root / ".course-tools" / "secret").write_text("known", encoding="utf-8")
    assert course.master("week").problems()[1].seed == "2027/week/oddments/1"
    assert (course.secret_seed("test/smuggler/1"), version_of("ann", 1)) == (
        "8a1fb27e984c1e4217fb6c74",
        19,
    )


def test_a_file_that_leaves_the_source_leaves_the_release(root, build):
    (root / "source/week/answers.txt").write_text("oops", encoding="utf-8")
    nbformat.write(nbformat.v4.new_notebook(), root / "source/week/reading.ipynb")
    assert build("    due:", "    files: answers.txt\n    due:")[0] == 0
    assert (root / "release/week/answers.txt").exists()
    (root / "source/week/answers.txt").unlink()
    (root / "release/week/mine.txt").touch()
    assert "`files` lists 'answers.txt', which source/week lacks" in build()[1]
    assert build("    files: answers.txt\n", "")[0] == 0
    assert [x.name for x in root.glob("release/week/*.txt")] == ["mine.txt"]


def test_an_edit_made_in_the_release_is_kept_and_nothing_else_is(root, build):
    assert "kept" not in build("Two shops.", "Two firms.")[1]
    copy = root / "release/week/week.ipynb"
    copy.write_bytes(edited := copy.read_bytes().replace(b"Two firms.", b"Two banks."))
    assert "kept/release/week/week-1.ipynb" in build("points: 6", "points: 7")[1]
    assert (root / "kept/release/week/week-1.ipynb").read_bytes() == edited


def test_numbers_that_were_handed_out_can_be_put_back(root, build):
    earlier = sample_notebook(Course(root), "week", "ann")
    assert build("[4, -1, 2]", "[5, -1, 2]")[0] == 0
    s.submit(Course(root), "ann", earlier, "week")
    assert s.grade(Course(root), "week")["ann"].status == "needs-attention"
    assert build("[5, -1, 2]", "[4, -1, 2]")[0] == build("points: 3", "points: 4")[0] == 0
    assert s.grade(Course(root), "week")["ann"].status == "graded"


def test_written_questions_cannot_change_places_under_their_answers(root, build):
    assert build("{family: bounds-program}", '{written: "Why not?"}')[0] == 0
    s.submit(Course(root), "ann", s.blank(Course(root), "week"), "week")
    status, said = build('"Why mix?"', '"Why not?"')
    assert status == 1 and "move a problem" in said


def test_dropping_a_due_date_from_graded_work_is_pointed_out(root, build):
    hand_in(root)
    assert "will drop any penalties" in build("    due: 2027-10-05 17:00\n", "")[1]
