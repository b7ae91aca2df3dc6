"""What a check says at a real kernel, when an answer does not reach Python as it was meant."""

import re

import pytest
from classroom import submissions as s
from classroom.desk import open_desk
from classroom.test_sealed import built

from course_tools.content.notebooks import source_notebooks
from course_tools.content.student_copy import student_copy
from course_tools.exercises.runs import Runs, names_set
from course_tools.exercises.slips import slips

# In both assignments, problem 2 asks for these. Only the open one says that they are right.
ODDMENTS = "row_oddments_2 = [2, 12]\ncolumn_oddments_2 = [10, 4]\n"
RIGHT = ODDMENTS + "rose_2 = [6/7, 1/7]\ncolin_2 = [2/7, 5/7]\nvalue_2 = 17/7\n"
PLAN = "assignments:\n" + "".join(
    f"""\
  {name}:
    {option}
    problems:
      - from: oddments/3
      - {{family: oddments, game: [[1, 3], [11, -1]]}}
"""
    for name, option in {"open": "", "exam": "sealed: true", "varied": "variants: true"}.items()
)
TAKEN = re.compile(r"(\w+_2)`?(?: \(1/1\): Right|: This can be read, and will be marked)")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return built(tmp_path_factory.mktemp("checks"), plan=PLAN)


class Work:
    def __init__(self, desk, notebook):
        self.desk, self.notebook = desk, notebook
        desk.run_all(notebook)

    def run(self, *names):
        return self.desk.run(*(s.cell(self.notebook, x) for x in names)).replace("`", "")

    def answer(self, source):
        s.cell(self.notebook, "answer-2")["source"] = source
        return self.run("answer-2", "check-2")


@pytest.fixture(params=["open", "exam"])
def work(request, desk, course):
    return Work(desk, s.blank(course, request.param))


@pytest.fixture(params=[True, False], ids=["cell ids", "no cell ids"])
def front_end(request, desk):
    desk.has_ids = request.param
    yield
    desk.has_ids = True


def with_rose(line):
    return RIGHT.replace("rose_2 = [6/7, 1/7]", line)


def taken(shown):
    return set(TAKEN.findall(shown))


ALL, BEFORE_ROSE = names_set(RIGHT), names_set(ODDMENTS)


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("rose_2 = [6/7, 1/7", set()),
        ("rose_2 = [6/7, 1/0]", BEFORE_ROSE),
        ("rose_2 = B", BEFORE_ROSE),
        ("raise KeyboardInterrupt", BEFORE_ROSE),
        ("", ALL - {"rose_2"}),
        ("# rose_2 = [6/7, 1/7]", ALL - {"rose_2"}),
        ("roes_2 = [6/7, 1/7]", ALL - {"rose_2"}),
        ("if False: rose_2 = [6/7, 1/7]", ALL - {"rose_2"}),
    ],
)
def test_no_answer_outlasts_its_line(work, front_end, line, left):
    assert taken(work.answer(RIGHT)) == ALL
    assert taken(work.answer(with_rose(line))) == left
    assert set(re.findall(r"\w+_2", work.run("total"))) == ALL - left
    assert taken(work.answer(RIGHT)) == ALL


@pytest.mark.parametrize("source", ["# later", "value_2 = 17/7", "[6/7"])
def test_nor_its_cell_however_that_is_rewritten(work, source):
    work.answer(RIGHT)
    assert taken(work.answer(source)) == names_set(source)


@pytest.mark.parametrize(
    ("before", "after"),
    [("value_2 = 17/7", "# value_2 = 17/7"), ("p, value_2 = 0, 17/7", "p, value_2 = 0, 17/")],
)
def test_nor_the_only_line_of_a_cell(work, front_end, before, after):
    assert taken(work.answer(before)) == {"value_2"}
    assert taken(work.answer(after)) == set()


def test_nor_a_deleted_cell(work):
    work.answer(with_rose(""))
    work.desk.run(extra := s.new_cell("rose_2 = [6/7, 1/7]"))
    assert taken(work.run("check-2")) == ALL
    work.desk.delete(extra)
    assert taken(work.run("check-2")) == ALL - {"rose_2"}


def test_nor_a_slip_before_the_problem_was_first_asked(course):
    notebook = s.blank(course, "open")
    answer, check = s.cell(notebook, "answer-2"), s.cell(notebook, "check-2")
    with open_desk() as desk:
        desk.run(s.new_cell("value_2 = 17/7"), s.cell(notebook, "setup"))
        for source in (RIGHT, RIGHT + "["):
            answer["source"] = source
            desk.run(answer)
        assert desk.run(s.cell(notebook, "problem-2"), check).startswith("0 of 5")


def test_nor_a_program_or_an_id(desk, course):
    work = Work(desk, s.blank(course, "varied"))
    for source, is_known in [("student_id = '42'", True), ("student_id = 043", False)]:
        s.cell(work.notebook, "student-id")["source"] = source
        assert ("Fill in student_id" not in work.run("student-id", "problem-1")) == is_known
    (source,) = (x for x in source_notebooks() if x.stem == "morra")
    work = Work(desk, s.load(source))
    assert "✗" not in (shown := work.run("check-7")) and "○" not in shown
    s.cell(work.notebook, "answer-7")["source"] += "\n   return"
    shown = work.run("answer-7", "check-7")
    assert shown.startswith("0 of") and "spaces that start this line" in shown


def test_other_cells_and_variables_are_left_alone(work, front_end):
    work.answer(RIGHT)
    counting = s.new_cell("p_0 = globals().get('p_0', 0) + 1\np_0")
    assert work.desk.run(counting, counting) == "2"
    for source in ["print(rose_2, oops)", "rose_2 = tuple(rose_2)", "value_2 = '17/7'", "1/"]:
        work.desk.run(s.new_cell(source))
        assert taken(work.run("check-2")) == ALL


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("rose_2 = ... [6/7, 1/7]", "Delete the three dots"),
        ("rose_2 = ... 6/7, 1/7", "Delete the three dots"),
        ("rose_2 = ..., [6/7, 1/7]", "Delete the three dots"),
        ("rose_2 = ...  # [6/7, 1/7]", "comes after #"),
        ("rose_2 = ...  # two probabilities, such as [1/20, 19/20] [6/7, 1/7]", "comes after #"),
        ("rose_2 = ...  # two probabilities, such as [6/7, 1/7]", "comes after #"),
        ("# rose_2 = [6/7, 1/7]", "comes after #"),
        ("[6/7, 1/7]", "[6/7, 1/7] has no name"),
        ("rose_2 = ...\n[6/7, 1/7]", "[6/7, 1/7] has no name"),
        ("rose_2 = [6/7, 1/7]\nrose_2 = ...", "wiped it out"),
        ("Rose2 = [6/7, 1/7]", "You wrote Rose2"),
        ("rose_2: [6/7, 1/7]", "Put one ="),
        ("rose_2 =  # two probabilities", "Nothing comes after its ="),
        ("rose_2 = B", 'goes in quotes: "B"'),
        ("rose_2 = row B  # a name", 'goes in quotes: "row B"'),
        ("rose_2 = [A, B]", 'goes in quotes: "A"'),
        (" rose_2 = [6/7, 1/7]", "starts with a space"),
        ("\u3000rose_2 = [6/7, 1/7]", "starts with a space"),
        ("rose_2 = “B”", "quotes are curly"),
        ("rose_2 = [6/7, 1/7", "A bracket has no partner"),
        ("rose_2 = [6/7, 1/0]", "Read the ZeroDivisionError"),
        ("rose_2 = [Fraction(6, 7), 1/7]", "Read the NameError"),
    ],
)
def test_each_slip_gets_its_own_advice(work, front_end, line, advice):
    shown = work.answer(with_rose(line))
    assert advice in shown and "No answer yet" not in shown and "Type numbers" not in shown
    assert advice not in work.run("check-1")
    assert "In problem 2, something that you typed" in work.run("total")
    assert advice not in work.answer(RIGHT) and "that you typed" not in work.run("total")


@pytest.mark.parametrize(
    ("source", "advice"),
    [("rose_2 = [6/7, 1/7]", "Move your answer"), ("[6/7, 1/7]", "no name"), ("B", "no name")],
)
def test_an_answer_in_a_new_cell_is_pointed_out(work, front_end, source, advice):
    work.desk.run(s.new_cell(source))
    shown = work.answer(with_rose("rose_2 = ..."))
    assert advice in shown and "No answer yet" not in shown
    assert advice in work.run("check-2") and advice not in work.run("check-1")


def test_the_check_and_the_total_name_an_answer_that_two_cells_give(work):
    warning, scratch = "More than one cell sets value_2,", s.new_cell("value_2 = 9")
    work.desk.run(scratch)
    assert "More than one" not in work.answer(RIGHT.replace("17/7", "..."))
    assert warning in work.answer(RIGHT) and warning in work.run("total")
    scratch["source"] = "print(value_2)"
    work.desk.run(scratch)
    assert "More than one" not in work.answer(RIGHT) + work.run("total")


@pytest.mark.parametrize("source", source_notebooks(), ids=lambda path: path.stem)
def test_an_untouched_answer_cell_has_no_slip(source):
    cells = [x.source for x in student_copy(source).cells if x.id.startswith("answer-")]
    for cell in cells:
        runs = Runs(variables := {})
        runs.start(cell, "id", [])
        exec(cell, variables)
        assert slips(1, {x: x for x in names_set(cell)}, variables, runs) == ("", {})
    assert cells


def test_a_check_before_its_problem_is_one_sentence(work):
    work.desk.restart()
    work.run("setup", "check-2")
    (error,) = s.cell(work.notebook, "check-2")["outputs"]
    assert error["traceback"] == ["Problem 2 is not set yet. Run the cell that asks it first."]


@pytest.mark.parametrize(
    ("lines", "is_short"),
    [
        ("rose_2 = [0.15, 0.85]", True),
        ("rose_2 = [\n    17/20,  # A\n    0.15,\n]", True),
        ("rose_2 = '15%, 85%'", True),
        ("p = 0.15\nrose_2 = [p, 1 - p]", True),
        ("rose_2 = [round(6/7, 2), 1/7]", True),
        ("rose_2 = [3/20, 17/20]  # not 0.15", False),
        ("rose_2 = [0.150, 0.850]\np = 0.15", False),
    ],
)
def test_a_sealed_check_asks_for_three_places(desk, course, lines, is_short):
    work = Work(desk, s.blank(course, "exam"))
    shown = work.answer(with_rose(lines))
    assert taken(shown) == ALL - ({"rose_2"} if is_short else set())
    assert ("three decimal places" in shown) == is_short
    assert ("If you rounded rose_2," in work.run("total")) == is_short


def test_a_sealed_check_says_the_same_of_any_short_decimal(desk, course):
    work = Work(desk, s.blank(course, "exam"))
    near, far = (work.answer(RIGHT.replace("17/7", x)).replace(x, "") for x in ("2.43", "9.99"))
    assert near == far and "three decimal places" in near


def test_the_grader_forgets_nothing(course):
    notebook = s.blank(course, "open")
    s.cell(notebook, "answer-2")["source"] = RIGHT
    # With most of the answers and no id, this could pass for the answer cell, run again.
    again = s.new_cell(f"import math\n{ODDMENTS}rose_2 = [6/7, 1/7]")
    s.submit(course, "ann", s.insert(notebook, "answer-2", again), "open")
    s.nbgrader(course, "autograde", "open")
    assert s.marks(course, "ann", "open")["check-2"] == 5


def test_every_notebook_says_how_to_run_a_cell_and_hand_in_with_no_keyboard(course):
    for path in [*source_notebooks(), course.master("open").path, course.master("exam").path]:
        how = s.cell(s.load(path), "intro")["source"].partition("**How to work.**")[2]
        assert "▶" in how and "**Download my work**" in how and "Shift" not in how
