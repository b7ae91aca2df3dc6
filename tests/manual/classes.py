"""A short assignment, a synthetic class for it, and the commands that an instructor types."""

import csv
import io
import json
import re
from contextlib import redirect_stderr, redirect_stdout

from bs4 import BeautifulSoup
from classroom import submissions as s

from course_tools.classroom.course import Course, gradebook
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main

NAME, QUESTION = "week", "written-2"
HEADER = "student_id,question,score,comment\n"
PLAN = """
late: {per_day: 10%}
assignments:
  week:
    due: 2027-10-05 17:00
    variants: true
    problems:
      - {family: oddments, points: 5}
      - written: Why must Rose mix in problem 1?
        scheme: [She would be predictable, 'A best reply earns $\\frac{1}{2}$', An example]
"""


def run(course, command, *words, status=0):
    """What the command printed."""
    with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
        ended = main([command, *map(str, words), "--course", str(course.root)])
    assert ended == status, said.getvalue()
    return said.getvalue()


def new_course(root, plan=PLAN):
    root.mkdir(parents=True)
    (root / "course.yml").write_text(plan, encoding="utf-8")
    assert main(["build", "--course", str(root)]) == 0
    return Course(root)


def hand_in(course, student, written, **cell):
    notebook = sample_notebook(course, NAME, student)
    s.cell(notebook, QUESTION).update(source=written, **cell)
    return s.submit(course, student, notebook, NAME)


def given(course, name=NAME, question=QUESTION):
    """Each mark by hand with its comment, by the student's id."""
    with course.gradebook() as book:
        held = gradebook.read_grades(book, name)
    pairs = {x: (y.marks[question].manual, y.comments.get(question, "")) for x, y in held.items()}
    return {student: pair for student, pair in pairs.items() if pair != (None, "")}


def sheet(course, file="grades.csv"):
    with (course.root / "reports" / NAME / file).open(encoding="utf-8", newline="") as rows:
        return {row["student_id"]: row for row in csv.DictReader(rows)}


def feedback(course, student):
    """The words on their page."""
    page = (course.folder("feedback", student, NAME) / f"{NAME}.html").read_text("utf-8")
    return " ".join(BeautifulSoup(page, "html.parser").main.text.split())


def page_data(page):
    return json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page.read_text("utf-8"))[1])


def codes_on(page):
    """The work code of each student whose answer is on the page."""
    answers = (x for question in page_data(page)["questions"] for x in question["answers"])
    return {student: code for x in answers for code, student in x["owners"].items()}
