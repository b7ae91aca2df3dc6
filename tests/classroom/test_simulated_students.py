"""The grade is the total that the student last saw, or the submission is flagged.

To run a larger class, and see the share flagged:
COURSE_TOOLS_STUDENTS=1000 python -m pytest -s tests/classroom/test_simulated_students.py
"""

import os
import re
import shutil
from collections import Counter
from functools import cache
from random import Random

import pytest
from classroom import submissions as s
from classroom.desk import clear_outputs

from course_tools.classroom.assign.variants import turn_on_variants
from course_tools.classroom.autograde.reader import Reader
from course_tools.classroom.course import Course, create_course
from course_tools.classroom.sample_class import attempt, typed
from course_tools.exercises.answers.functions import Function
from course_tools.sandbox.choosing import Sandbox
from course_tools.sandbox.interface import Unavailable

pytestmark = pytest.mark.slow
STUDENTS = int(os.environ.get("COURSE_TOOLS_STUDENTS", 48))
ASSIGNMENTS = ["oddments", "dominance", "linear-programming"]
KINDS = ["undamaged", "ordinary", "ordinary", "troubled"]
TROUBLES = ["old handout", "wrong id", "id last", "second thoughts", "copy of a cell"]
SCRATCH = ["6/7 + 1/7", "print(oops)", "x = 3\nx * 2", "assignment.hint({n})", "import math", "1/"]
TYPOS = ["{v} = [25%, 75%]", "{v} = 1 1/2", "{v} = [1/2, 1/2", "{v} = oops", "{v} = 1/0"]


class Student:
    def __init__(self, desk, course, name, number):
        self.desk, self.random = desk, Random(f"{name}/{number}")
        self.id, self.kind = f"s{number}", KINDS[number % len(KINDS)]
        self.trouble = self.random.choice(TROUBLES) if self.kind == "troubled" else ""
        self.notebook, self.skill = s.blank(course, name), self.random.random() ** 0.5
        self.numbers = list(course.master(name).problems())
        self.broken = []

    def cell(self, name):
        return s.cell(self.notebook, name)

    def maybe(self, chance):
        return self.kind != "undamaged" and self.random.random() < chance

    def add(self, after, source, kind="code"):
        cells, new = self.notebook["cells"], s.new_cell(source, kind)
        cells.insert(cells.index(self.cell(after)) + 1, new)
        self.desk.run(new)

    def type_id(self, text):
        self.cell("student-id")["source"] = f"student_id = {text!r}"
        self.desk.run(self.cell("student-id"))

    def work(self):
        """Do the assignment, and return the total seen for the work as it is saved."""
        if self.trouble == "old handout":
            cells = [self.cell(f"problem-{n}") for n in self.numbers]
            old = self.random.choice([x for x in cells if "seed=" in x["source"]])
            old["source"] = old["source"].replace("seed=", "seed=77")
        if self.maybe(0.5):
            self.desk.run_all(self.notebook)
        self.type_id({"wrong id": "someone", "id last": ""}.get(self.trouble, self.id))
        self.desk.run_all(self.notebook)
        order = (
            self.random.sample(self.numbers, len(self.numbers)) if self.maybe(0.7) else self.numbers
        )
        for number in (x for x in order if self.random.random() < 0.9):
            self.answer(number)
        if self.trouble == "id last":
            self.type_id(self.id)
        if self.kind == "undamaged" or self.maybe(0.3):
            self.desk.run_all(self.notebook)
        seen = self.desk.total(self.notebook)
        if self.maybe(0.2):
            clear_outputs(self.notebook)
        return self.total_without_broken_lines() if self.broken else seen

    def total_without_broken_lines(self):
        """Python runs none of a cell with a syntax error. The grader runs its sound lines."""
        self.desk.run(*map(s.new_cell, self.broken))
        return self.desk.total({"cells": [dict(self.cell("total"))]})

    @cache  # noqa: B019
    def shown(self, number):
        """The problem on the student's screen."""
        names = {}
        for name in ("setup", "student-id", f"problem-{number}"):
            exec(self.cell(name)["source"], names)
        return names["assignment"][number]

    def lines(self, number, skill):
        problem = self.shown(number)
        answers, lines = attempt(problem, self.random, skill), {}
        for part, variable in zip(problem.parts, problem.names(number).values(), strict=True):
            if part.name not in answers:
                lines[variable] = f"{variable} = ..."
            elif isinstance(part.form, Function):
                lines[variable] = re.sub(r"def \w+", f"def {variable}", part.form.source, count=1)
            else:
                lines[variable] = f"{variable} = {typed(answers[part.name], self.maybe(0.2))}"
        return lines

    def answer(self, number):
        home, check = f"answer-{number}", f"check-{number}"

        def write(lines):
            self.cell(home)["source"] = "\n".join(lines.values())
            self.desk.run(self.cell(home), *[self.cell(check)] * (not self.maybe(0.15)))

        lines = self.lines(number, self.skill)
        variable = self.random.choice(list(lines))
        typo = {variable: self.random.choice(TYPOS).format(v=variable)}
        if self.maybe(0.25):
            self.add(
                self.random.choice([home, check]), self.random.choice(SCRATCH).format(n=number)
            )
        if self.maybe(0.1):
            self.add(home, self.random.choice(["Not sure.", f"{variable} = 5"]), "markdown")
        if self.maybe(0.3):
            write(self.lines(number, 0))
        if self.maybe(0.2):
            write(lines | typo)
        if self.maybe(0.02):
            # A stale try, in a cell of its own.
            self.add(check, self.lines(number, 0)[variable])
        if self.maybe(0.02):
            write(lines | typo)
            self.broken.append("\n".join((lines | {variable: f"{variable} = ..."}).values()))
            return
        write(lines)
        if self.maybe(0.1):
            self.desk.run(self.cell(f"problem-{number}"), self.cell(home), self.cell(check))
        if self.trouble in ("second thoughts", "copy of a cell") and self.maybe(0.4):
            other = self.lines(number, 0.5)
            place = home if self.trouble == "copy of a cell" else check
            self.add(place, "\n".join(x for x in other.values() if not x.endswith("...")))
            self.desk.run(*[self.cell(home)] * self.maybe(0.5), self.cell(check))


@pytest.fixture(scope="module")
def worked(desk, tmp_path_factory):
    """A course with everyone's work handed in, and each assignment's students with their totals."""
    root = create_course(tmp_path_factory.mktemp("simulated") / "course", ASSIGNMENTS).root
    totals = {}
    for k, name in enumerate(ASSIGNMENTS):
        turn_on_variants(Course(root), name)
        course = Course(root)
        students = [Student(desk, course, name, x) for x in range(k, STUDENTS, len(ASSIGNMENTS))]
        totals[name] = {student: student.work() for student in students}
        for student in students:
            s.submit(course, student.id, student.notebook, name)
    return root, totals


def test_the_grade_is_the_total_seen_or_the_work_is_flagged(worked, tmp_path):
    course = Course(shutil.copytree(worked[0], tmp_path / "course"))
    everyone, flagged, faults = Counter(), Counter(), []
    for name, totals in worked[1].items():
        results = s.grade(course, name)
        for student, seen in totals.items():
            result = results[student.id]
            everyone[student.kind] += 1
            if result.status == "needs-attention":
                flagged[student.kind] += 1
                print(name, student.id, student.trouble or student.kind, result.notes[0][:150])
            elif (got := sum(s.marks(course, student.id, name).values())) != seen:
                faults.append((name, student.id, student.trouble, seen, got, result.notes))
    print({kind: f"{flagged[kind]} of {count} flagged" for kind, count in everyone.items()})
    assert not faults, "\n".join(map(str, faults))
    assert flagged["undamaged"] == 0 < flagged["troubled"]
    assert flagged["ordinary"] <= max(2, 0.08 * everyone["ordinary"])


@pytest.mark.parametrize("name", ASSIGNMENTS[:2])
def test_the_three_runners_agree_on_every_mark_and_flag(worked, tmp_path, monkeypatch, name):
    """The third assignment's program needs SciPy, which the tests cannot get for Pyodide."""

    def outcomes(runner, mode, keep=1):
        course = Course(shutil.copytree(worked[0], tmp_path / runner))
        for k, student in enumerate(worked[1][name]):
            if k % keep:
                shutil.rmtree(course.folder("submitted", student.id, name))
        return {
            student: (
                [(x.score, x.parts, x.digest) for x in found.cells],
                found.result.flags,
                found.notes,
            )
            for student, found in s.grade(course, name, mode=mode).items()
        }

    def refuse(*_):
        raise Unavailable

    sandboxed, session = set(), Sandbox.session
    monkeypatch.setattr(Sandbox, "session", lambda *x: sandboxed.add(x[2]) or session(*x))
    by_reader = outcomes("reader", "safe")
    assert len(sandboxed) <= len(by_reader) / 2
    monkeypatch.setattr(Reader, "session", refuse)
    assert outcomes("kernel", "safe") == by_reader
    by_pyodide = outcomes("pyodide", "portable", keep=3)
    assert by_pyodide and by_pyodide.items() <= by_reader.items()
