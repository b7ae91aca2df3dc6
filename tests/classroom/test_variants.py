import pytest
from classroom import submissions as s

from course_tools.classroom.course import Course
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.wording import show_all


@pytest.fixture
def varied(course):
    assert main(["variants", s.NAME, "--course", str(course.root)]) == 0
    return Course(course.root)


@pytest.mark.slow
def test_each_student_has_their_own_numbers_and_a_copy_is_flagged(varied):
    master = varied.master(s.NAME)
    assert master.problems("ann7")[2].game != master.problems("bob8")[2].game
    anns = sample_notebook(varied, s.NAME, " ANN 7")
    s.submit(varied, "ann7", anns)
    s.submit(varied, "bob8", sample_notebook(varied, s.NAME, "bob8"))
    s.submit(varied, "cat9", anns)
    log = s.nbgrader(varied, "autograde", s.NAME)
    assert s.marks(varied, "ann7") == s.marks(varied, "bob8") == s.full_marks(varied)
    assert "cat9 (needs-attention): The notebook has the numbers for the id 'ann7'" in log
    assert s.exported(varied)["cat9"] == ""

    assert "accepted as done" in s.grade(varied, accept=["cat9"])["cat9"].notes[-1]
    assert s.grade(varied)["cat9"].status == "repaired"
    assert s.marks(varied, "cat9") == s.full_marks(varied)
    s.submit(varied, "cat9", sample_notebook(varied, s.NAME, "bob8"))
    assert s.grade(varied)["cat9"].status == "needs-attention"


def test_copied_answers_under_ones_own_id_lose_marks(varied):
    copied = sample_notebook(varied, s.NAME, "ann7")
    s.cell(copied, "student-id")["source"] = "student_id = 'bob8'"
    s.submit(varied, "bob8", copied)
    s.grade(varied)
    assert s.marks(varied, "bob8")["check-2"] < s.full_marks(varied)["check-2"]


def test_another_id_on_record_will_do_but_none_is_flagged(varied, capsys):
    s.submit(varied, "1001", sample_notebook(varied, s.NAME, "0042"))
    s.submit(varied, "1002", sample_notebook(varied, s.NAME, ""))
    (roster := varied.root / "roster.csv").write_text("student_id,username\n1001,42\n1002,bo\n")
    results = s.grade(varied, roster=roster)
    assert results["1001"].status == "graded"
    assert "a blank id" in results["1002"].notes[0]
    assert main(["key", s.NAME, "--course", str(varied.root), "--student", "1001"]) == 0
    problem = varied.master(s.NAME).problems("42")[2]
    key = capsys.readouterr().out
    assert str(problem.game) in key and show_all(problem.answers["rose"]) in key


def test_variants_cannot_be_turned_on_after_grading(course, capsys):
    s.submit(course, "ann", s.solved(course))
    s.grade(course)
    before = course.master(s.NAME).path.read_bytes()
    assert main(["variants", s.NAME, "--course", str(course.root)]) != 0
    assert "has been graded" in capsys.readouterr().err
    assert course.master(s.NAME).path.read_bytes() == before
