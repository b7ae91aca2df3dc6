"""A blank beside text or a file that nobody read goes to a marker. Any other blank is a 0."""

import pytest
from classroom import submissions as s

from course_tools.classroom.course import Course
from course_tools.cli import main

PLAN = """\
assignments:
  hw:
    problems:
      - {family: solve-game, game: [[4, -1], [-2, 3]], points: 6}
      - {family: solve-game, game: [[4, -1], [-2, 3]], points: 6}
      - {written: 'Why must Rose mix?', points: 4}
      - {written: 'Define a saddle point.', points: 4}
"""
FIRST = "rose_1 = [1/2, 1/2]\ncolin_1 = [2/5, 3/5]\nvalue_1 = 1"
MIXES = "rose_2 = [1/2, 1/2]\ncolin_2 = [2/5, 3/5]\n"
PROSE = "She would be predictable otherwise."

# Each is a cell's name, and its new text. "+" appends, and "code" or "markdown" adds a cell below.
UNREAD = {
    "bare": ("answer-2", "", "[1/2, 1/2]\n[2/5, 3/5]\n1"),
    "colon": ("answer-2", "", f"{MIXES}value_2: 1"),
    "a_sum": ("answer-2", "", f"{MIXES}4 * 2/5 - 3/5"),
    "unclosed": ("answer-2", "", f"{MIXES}value_2 = [1"),
    "double_equals": ("answer-2", "", f"{MIXES}value_2 == 1"),
    "backwards": ("answer-2", "", f"{MIXES}1 = value_2"),
    "misspelt": ("answer-2", "", f"{MIXES}val_2 = 1"),
    "in_words": ("answer-2", "", f"{MIXES}value_2 = one"),
    "in_quotes": ("answer-2", "", f"{MIXES}value_2 = 'exactly one'"),
    "percentages": ("answer-2", "", "colin_2 = [40%, 60%]"),
    "comment": ("answer-2", "", f"{MIXES}value_2 = ...  # one number: 1"),
    "comment_on_another": ("answer-2", "", "rose_2 = [1/2, 1/2]  # and the value is 1"),
    "copied_name": ("answer-2", "", f"{MIXES}value_1 = 1"),
    "printed": ("answer-2", "code", "print(1)"),
    "other_names": ("check-2", "code", "p = [1/2, 1/2]\nprint(p)"),
    "markdown": ("answer-2", "markdown", "Rose: half and half"),
    "in_the_question": ("title-2", "+", "\n\nThe value is 1"),
    "in_the_check": ("check-2", "+", "\n# v = 1"),
    "in_the_call": ("check-2", "", "assignment.check(2, value_2=1)"),
    "a_dash": ("answer-2", "", f"{MIXES}value_2 = '-'"),
    "nonsense": ("answer-2", "", f"{MIXES}value_2 = 'import os; x = 7 ('"),
    "nonsense_in_a_list": ("answer-2", "", "colin_2 = ['2/5', 'abc']"),
    "another_language": ("answer-2", "", f"{MIXES}value_2 = 'eins'"),
    "half_filled": ("answer-2", "", "colin_2 = ['2/5', '']"),
    "in_a_sentence": ("answer-2", "", f"{MIXES}value_2 = 'v = 5 over 5'"),
    "a_sum_in_quotes": ("answer-2", "", f"{MIXES}value_2 = '4×2/5 − 3/5'"),
    "another_script": ("answer-2", "", f"{MIXES}value_2 = '一'"),
    "named_entries": ("answer-2", "", "colin_2 = ['q=2/5', '60 per cent']"),
    "prose_for_a_list": ("answer-2", "", "colin_2 = 'B 3/5 and A 2/5'"),
    "photo_under_another": ("answer-1", "markdown", "![](attachment:page.png)"),
    "at_the_top": ("intro", "markdown", "v = 1"),
    "at_the_end": ("total", "markdown", "v = 1"),
    "under_another": ("answer-1", "markdown", "And in Q2 the value is 1."),
    "in_a_written_answer": ("written-3", "", "Problem 2 has the value 1."),
}
HARMLESS = {
    "untouched": ("answer-2", "+", ""),
    "emptied": ("answer-2", "", ""),
    "part_done": ("answer-2", "", f"{MIXES}value_2 = ...  # one number"),
    "nothing_after_the_sign": ("answer-2", "", f"{MIXES}value_2 = "),
    "none": ("answer-2", "", f"{MIXES}value_2 = None"),
    "working_that_is_used": ("answer-2", "", "p = 1/2\nq = 1 - p\nrose_2 = [p, q]\nrose_2"),
    "name": ("intro", "markdown", "Name: Ann Lee, s1004"),
    "gives_up": ("answer-2", "markdown", "I'm not sure."),
    "a_sum_that_is_wrong": ("answer-2", "", f"{MIXES}3 + 4"),
    "loop": ("answer-1", "+", "\nfor name, line in zip('AB', 'CD'):\n    pass"),
    "hint": ("check-2", "code", "assignment.hint(2)"),
    "imports": ("check-2", "code", "from fractions import Fraction"),
    "read_and_wrong": ("answer-2", "", "colin_2 = [25%, 75%]"),
    "division_by_zero": ("answer-2", "", f"{MIXES}value_2 = 1/0"),
    "anothers_working": ("answer-1", "markdown", "I took 4 - (-1) = 5 first."),
    "written_answer": ("written-3", "", "If p = 1/2 she is safe."),
}
WRITTEN = {
    "comment": ("answer-1", "+", f"\n# {PROSE}"),
    "string": ("total", "code", f"print('{PROSE}')"),
    "one_word": ("total", "+", "\n# predictable"),
    "far_above": ("intro", "markdown", PROSE),
    "under_the_next": ("written-4", "", f"3) {PROSE}\n\n4) It is safe."),
    "in_the_question": ("title-3", "+", f" {PROSE}"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("unread")
    (root / "course.yml").write_text(PLAN, encoding="utf-8")
    assert main(["build", "--course", str(root)]) == 0
    course = Course(root)

    def hand_in(student, name, how, text):
        notebook = s.blank(course, "hw")
        s.cell(notebook, "answer-1")["source"] = FIRST
        if how in ("", "+"):
            cell = s.cell(notebook, name)
            cell["source"] = cell["source"] * len(how) + text
        else:
            s.insert(notebook, name, s.new_cell(text, how))
        s.submit(course, student, notebook, "hw")

    for student, edit in (UNREAD | HARMLESS).items():
        hand_in(student, *edit)
    for student, edit in WRITTEN.items():
        hand_in(f"written_{student}", *edit)
    for student, text in [("file", ""), ("file_and_no_blank", f"{MIXES}value_2 = 5")]:
        hand_in(student, "answer-2", "", text)
        s.submit(course, student, b"%PDF-1.4", "hw", "by hand.pdf")
    for student, first in [("photo_of_one_answer", FIRST), ("photo_of_everything", "")]:
        notebook = s.blank(course, "hw")
        s.cell(notebook, "answer-1")["source"] = first
        photo = {"source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": "AAAA"}}}
        s.cell(notebook, "written-3").update(photo)
        s.submit(course, student, notebook, "hw")
    return s.grade(course, "hw")


@pytest.mark.parametrize("student", UNREAD)
def test_the_marker_gets_the_text_and_the_key_and_the_score_waits(graded, student):
    found = graded[student]
    assert (found.score, found.unread) == (None, ["check-2"])
    assert UNREAD[student][2].strip() in found.cells[1].work
    assert "2/5" in found.cells[1].key and not found.cells[0].key


@pytest.mark.parametrize("student", HARMLESS)
def test_a_blank_with_nothing_unread_beside_it_needs_nobody(graded, student):
    assert graded[student].score >= 6 and not graded[student].flags


def test_a_written_answers_photo_may_answer_any_blank_problem(graded):
    assert graded["photo_of_one_answer"].unread == ["check-2"]
    assert graded["photo_of_everything"].unread == ["check-1", "check-2"]


def test_a_file_matters_only_beside_a_blank(graded):
    assert graded["file"].unread == ["check-2"] and "by hand.pdf" in graded["file"].cells[1].work
    assert graded["file_and_no_blank"].score == 10


@pytest.mark.parametrize("student", WRITTEN)
def test_a_written_answer_typed_anywhere_reaches_its_marker(graded, student):
    answer = graded[f"written_{student}"].cells[2]
    assert answer.score is None and "predictable" in answer.work


def test_a_written_answer_that_is_nowhere_is_a_blank(graded):
    for student in ("untouched", "name", "loop", "hint", "working_that_is_used", "written_answer"):
        assert graded[student].cells[3].score == 0
