"""What a student's feedback says, and what it keeps from them."""

import re
from pathlib import Path

import pytest
from classroom import submissions as s
from manual.classes import NAME, PLAN, QUESTION, feedback, hand_in, new_course, page_data, run

from course_tools.classroom.sample_class import sample_notebook
from course_tools.content.safe_html import safe_html
from course_tools.exercises.marking.marker import LAST_RESORT, PartMark

POINT = "She would be predictable"


def rebuild(course, plan):
    (course.root / "course.yml").write_text(plan)
    run(course, "build")
    return run(course, "grade", NAME)


def tick(course, score, ticks):
    run(course, "mark", NAME, "--out", "out", "--all")
    code = page_data(Path("out", f"mark-{NAME}.html"))["questions"][0]["schemeCode"]
    row = f"ann,{QUESTION},{score},{ticks and f'{code} {ticks}'}"
    Path("m.csv").write_text(f"student_id,question,score,ticks\n{row}\n")
    return run(course, "grade", NAME, "--marks", "m.csv", "--replace")


def test_ticks_are_shown_while_they_fit_the_scheme_and_the_score(course):
    past = PLAN.replace("2027", "2020")
    rebuild(course, past)
    tick(course, 2, "1 3")
    told = feedback(course, "ann")
    assert f"Met (1/1) {POINT}" in told and "Missed (0/1) A best reply" in told
    assert POINT not in feedback(course, "007")
    rebuild(course, f"{past}        points: 4\n")
    assert f"Met (1.33/1.33) {POINT}" in feedback(course, "ann")
    rebuild(course, past.replace("An example", "Another point"))
    assert POINT not in feedback(course, "ann") and "2 / 3" in feedback(course, "ann")
    tick(course, 1, "1 3")
    assert POINT not in feedback(course, "ann")


@pytest.mark.parametrize("student", ["away", "not-yet-known"])
def test_a_scheme_is_held_back_while_anyone_has_time(course, student):
    past = PLAN.replace("2027", "2020")
    rebuild(
        course,
        past.replace("    variants", f"    extensions: {{{student}: 2099-01-01}}\n    variants"),
    )
    assert "some students still have time" in tick(course, 1, "1")
    assert POINT not in feedback(course, "ann")
    assert "still have time" not in rebuild(course, past) and POINT in feedback(course, "ann")


@pytest.mark.slow
def test_feedback_on_a_sealed_test_has_its_story_and_no_scheme_or_next_try(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = PLAN.replace("due: 2027-10-05 17:00", "sealed: true").replace(
        "points: 5", "points: 8, title: The farmer, text: Rice needs rain."
    )
    course = new_course(tmp_path / "course", plan)
    notebook = sample_notebook(course, NAME, "ann")
    s.cell(notebook, "answer-1")["source"] += "\nvalue_1 = 1000\nrose_1 = [1, 0]"
    s.cell(notebook, QUESTION)["source"] = "Because."
    s.submit(course, "ann", notebook, NAME)
    run(course, "grade", NAME)
    assert "may not have sat it" in tick(course, 1, "1")
    told = feedback(course, "ann")
    assert "Problem 1: The farmer" in told and "Rice needs rain." in told and "If you play" in told
    assert not re.search(rf"{POINT}|Not yet|hint|again\b|Double-click|written-2|check-1", told)


def test_a_flag_is_put_in_the_students_terms_and_an_old_comment_goes(course):
    Path("m.csv").write_text(f"student_id,question,score,comment\nann,{QUESTION},1,Too short\n")
    run(course, "grade", NAME, "--marks", "m.csv")
    hand_in(course, "ann", "A much longer answer.")
    s.submit(course, "away", b"%PDF", NAME, "work.pdf")
    assert "Ask for the" in run(course, "grade", NAME)
    told = feedback(course, "away")
    assert "saved as an .ipynb file" in told and "Ask for the" not in told
    assert "Too short" not in feedback(course, "ann")


@pytest.mark.parametrize(
    ("said", "final"),
    [
        (f"Not yet. {LAST_RESORT}", "This is not right."),
        ("Not yet. Look again at the entry for A.", "There is a mistake in the entry for A."),
        ("Not yet. So equalising fails. Start again.", "So equalising fails."),
    ],
)
def test_final_feedback_asks_for_no_next_try(said, final):
    assert PartMark("value", "wrong", 0, 1, said).final_feedback == final


def test_stars_that_multiply_are_kept():
    for text in ("2*3*4", "p*q*r", "(1-p)*3 + 4*(1-q)", "2**3 + 4**5", "2*-3*-4"):
        assert safe_html(text, {}).strip() == f"<p>{text}</p>"
    assert safe_html("*a* 2*p* **b**", {}).count("</") == 4
