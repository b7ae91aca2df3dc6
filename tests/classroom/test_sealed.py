"""A sealed assignment's handout holds its questions, and nothing that leads to their answers."""

import json
import re
import shutil
import zlib
from base64 import b64decode

import pytest
from classroom import submissions as s

from course_tools import exercise
from course_tools.classroom.course import Course
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.content.files import write_atomic
from course_tools.display import to_text
from course_tools.errors import CourseError
from course_tools.exercises.catalogue import built_in
from course_tools.exercises.sealed import SealedAssignment, can_seal, pack

NAME = "test"
PLAN = """\
assignments:
  test:
    sealed: true
    variants: true
    problems:
      - family: smuggler
      - from: oddments/1
      - {written: "Why mix?", scheme: [She would be predictable]}
"""


def built(root, secret="0123456789abcdef", plan=PLAN):
    write_atomic(root / ".course-tools/secret", secret)
    (root / "course.yml").write_text(plan, encoding="utf-8")
    assert main(["build", "--course", str(root)]) == 0
    return Course(root)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return built(tmp_path_factory.mktemp("sealed"))


@pytest.fixture
def course(template, tmp_path):
    return Course(shutil.copytree(template.root, tmp_path / "course"))


def kernel(notebook):
    """The variables of a notebook that has been run."""
    variables = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], variables)
    return variables


def test_the_handout_names_no_family_seed_hint_or_answer(course):
    handout = json.dumps(s.blank(course, NAME))
    packed = s.cell(s.blank(course, NAME), "setup")["source"].split('"""')[1]
    questions = json.loads(zlib.decompress(b64decode(packed)))
    text = handout + json.dumps(questions, ensure_ascii=False)
    problems = course.master(NAME).problems("ann").values()
    secrets = re.findall(r'seed=\\"(\w+)', course.master(NAME).path.read_text(encoding="utf-8"))
    assert len(secrets) == 2
    secrets += [(course.root / ".course-tools/secret").read_text(), course.settings.trial_seed]
    secrets += [hint for x in problems for hint in x.question.hints]
    secrets += ["smuggler", "predictable", '"oddments', "'oddments", *(x.title for x in problems)]
    assert not [secret for secret in secrets if secret in text]
    keys = {key for x in questions.values() for y in x for key in y}
    assert keys == {"digest", "shown", "forms", "statement", "prompts"}


def test_a_check_says_the_same_of_right_and_wrong_answers(course, desk, capsys):
    notebook = sample_notebook(course, NAME, "ann")
    assert "Every answer can be read." in desk.run_all(notebook)
    said, right = desk.run(s.cell(notebook, "check-1")), kernel(notebook)
    s.cell(notebook, "answer-1")["source"] += "\nvalue_1 = 99\nrose_1 = [3, 4]"
    assert "Every answer can be read." in desk.run_all(notebook)
    assert desk.run(s.cell(notebook, "check-1")) == said
    right["rose_1"] = [1, 0, 0]
    right["assignment"].check(1)
    assert "it has 3 entries, not 2" in capsys.readouterr().out
    with pytest.raises(CourseError, match="sealed"):
        right["assignment"][1]


def test_students_see_their_own_problems_and_are_marked_on_them(course):
    games = set()
    for student in ("ann", "bo", "0042"):
        notebook = sample_notebook(course, NAME, student)
        assignment = kernel(notebook)["assignment"]
        for number, problem in course.master(NAME).problems(student).items():
            label = s.cell(notebook, f"problem-{number}")["source"].split('"')[1]
            assert str(assignment.ask(number, label)).startswith(to_text(problem.statement()))
            games.add(problem.game)
        s.submit(course, student, notebook, NAME)
    s.submit(course, "copier", sample_notebook(course, NAME, "ann"), NAME)
    results = s.grade(course, NAME)
    assert len(games) > 4 and results.pop("copier").status == "needs-attention"
    for student, result in results.items():
        assert not result.notes and s.marks(course, student, NAME) == s.full_marks(course, NAME)


def test_code_that_runs_in_the_grader_cannot_reach_the_key_either(course):
    notebook = s.blank(course, NAME)
    s.cell(notebook, "student-id")["source"] = "student_id = 'ann'"
    s.cell(notebook, "answer-1")["source"] = (
        "print(In, vars(assignment).keys())\nvalue_1 = assignment[1].answers['value']\nrose_1 = 0"
    )
    s.submit(course, "ann", notebook, NAME)
    s.grade(course, NAME)
    assert s.marks(course, "ann", NAME)["check-1"] == 0
    assert "sealed" in s.printed(course, "ann", NAME)
    assert "smuggler" not in s.printed(course, "ann", NAME)


@pytest.mark.slow
def test_another_course_has_other_numbers_and_its_handout_is_flagged(course, tmp_path):
    other = built(tmp_path / "other", "another secret")
    s.submit(course, "ann", sample_notebook(other, NAME, "ann"), NAME)
    result = s.grade(course, NAME)["ann"]
    assert result.status == "needs-attention" and "cannot rebuild" in result.notes[0]


@pytest.mark.slow
def test_stock_nbgrader_seals_it_too(course):
    before = s.blank(course, NAME)
    s.nbgrader(course, "generate_assignment", NAME, "--force")
    assert s.blank(course, NAME) == before


def test_an_exam_is_not_among_the_versions_that_students_hold(course):
    master = course.master(NAME)
    dealt = {x.seed for x in master.paper("").assignment.versions(1)}
    assert master.problems("a")[1].seed in dealt
    assert master.problems("a", variants=True)[1].seed not in dealt


@pytest.mark.parametrize("name", [x for x, y in built_in().items() if y.kind != "program"])
def test_every_familys_own_answers_can_be_read_when_sealed(name, capsys):
    problem = exercise(name)
    assert can_seal(problem)
    notebook = {f"{x}_1": y for x, y in problem.answers.items()}
    notebook |= {"Sealed": SealedAssignment, "questions": pack({"a": (1, [problem])})}
    exec("a = Sealed('test', False, questions); a.ask(1, 'a'); a.total()", notebook)
    assert capsys.readouterr().out.startswith("Every answer can be read.")


def test_a_lost_secret_is_named_and_not_replaced(course, capsys):
    (course.root / ".course-tools/secret").unlink()
    assert main(["build", "--course", str(course.root)]) == 1
    assert "secret is missing" in capsys.readouterr().out
    assert not (course.root / ".course-tools/secret").exists()
