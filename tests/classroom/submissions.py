"""Helpers that play a student, and that run the real nbgrader."""

import csv
import json
import re
import subprocess
import sys
from copy import deepcopy

from nbgrader.utils import is_solution

from course_tools.classroom.course import Coursework
from course_tools.classroom.grade import grade_class

NAME = "oddments"


def load(path):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def blank(course, name=NAME):
    return load(course.folder("release", ".", name) / f"{name}.ipynb")


def solved(course, name=NAME, only=None):
    """The student copy, with the reference typed into every answer cell, or those named."""
    notebook, source = blank(course, name), load(course.master(name).path)
    for mine, reference in zip(notebook["cells"], source["cells"], strict=True):
        labels = mine["metadata"].get("nbgrader", {})
        if labels.get("solution") and (only is None or labels["grade_id"] in only):
            mine["source"] = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", reference["source"])
    return notebook


def cell(notebook, name):
    named = (
        x for x in notebook["cells"] if x["metadata"].get("nbgrader", {}).get("grade_id") == name
    )
    return next(named)


def new_cell(source, kind="code"):
    extra = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, "id": "new", **extra}


def insert(notebook, after, *cells):
    index = notebook["cells"].index(cell(notebook, after)) + 1
    notebook["cells"][index:index] = deepcopy(cells)
    return notebook


def submit(course, student, notebook, name=NAME, file=None):
    path = course.folder("submitted", student, name) / (file or f"{name}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
    return path


def grade(course, name=NAME, **options):
    """Each submission, by its folder."""
    return {x.folder_id: x for x in grade_class(course, name, **options).submissions if x.folder_id}


def result(course, name, student):
    return Coursework(course, name).saved_result(student)


def marks(course, student, name=NAME):
    """The automatic mark for each code cell, as nbgrader's own gradebook has it."""
    with course.gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(name, name, student).grades
        return {x.name: x.auto_score for x in grades if x.cell_type == "code"}


def full_marks(course, name=NAME):
    graded = course.master(name).graded.items()
    return {key: x.metadata.nbgrader.points for key, x in graded if not is_solution(x)}


def printed(course, student, name=NAME):
    """All that the student's code printed or raised while it was graded."""
    notebook = load(course.folder("autograded", student, name) / f"{name}.ipynb")
    outputs = [output for x in notebook["cells"] for output in x.get("outputs", [])]
    return "".join("".join(x.get("text", x.get("traceback", ""))) for x in outputs)


def nbgrader(course, *arguments, cwd=None, succeeds=True):
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=cwd or course.root,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stdout + done.stderr


def exported(course):
    nbgrader(course, "export")
    with (course.root / "grades.csv").open(encoding="utf-8") as sheet:
        return {row["student_id"]: row["score"] for row in csv.DictReader(sheet)}


def configure(course, *lines):
    """The course again, with more lines in its nbgrader_config.py."""
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write("".join(f"{line}\n" for line in lines))
    return type(course)(course.root)


def edit_source(course, change, name=NAME):
    path = course.master(name).path
    notebook = load(path)
    change(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")
