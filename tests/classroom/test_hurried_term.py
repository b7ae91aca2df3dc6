"""An instructor's term, with its mistakes in any order, against a small model of what is right.

To play more terms: COURSE_TOOLS_TERMS=1000 python -m pytest -s tests/classroom/test_hurried_term.py
COURSE_TOOLS_SEED gives other ones.
"""

import json
import os
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from classroom import submissions as s
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy.orm import Session

from course_tools.classroom.assign.build import build_course
from course_tools.classroom.course import Course
from course_tools.cli import main
from course_tools.content.files import zipped
from course_tools.errors import CourseError

TERMS = int(os.environ.get("COURSE_TOOLS_TERMS", 8))
STUDENTS = ["101", "102", "103"]
WORDS = {"mix": "Why must Rose mix her rows?", "saddle": "Define a saddle point."}
# What is typed for the game, by the share of its marks that it earns. N is the problem's number.
GAME = {
    1: "rose_N = [1/2, 1/2]\ncolin_N = [2/5, 3/5]\nvalue_N = 1",
    1 / 3: "rose_N = [1/2, 1/2]",
    0: "",
}
students = st.sampled_from(STUDENTS)
some_students = st.sets(students, min_size=1)
answers = st.fixed_dictionaries(
    {"game": st.sampled_from(list(GAME))}
    | {x: st.sampled_from([f"First words on {x}.", f"More on {x}.", ""]) for x in WORDS}
)
# The write at which the run is stopped, if it is.
interruptions = st.none() | st.integers(1, 30)


@dataclass(frozen=True)
class Question:
    key: str
    points: int
    added: str = ""

    def __str__(self):
        if self.key == "game":
            return f"{{family: solve-game, game: [[4, -1], [-2, 3]], points: {self.points}}}"
        return f"{{written: '{WORDS[self.key]}{self.added}', points: {self.points}}}"


PLAN = [Question("game", 6), Question("mix", 4), Question("saddle", 10)]


def write_plan(root, plan):
    text = f"assignments:\n  hw: {{problems: [{', '.join(map(str, plan))}]}}\n"
    (root / "course.yml").write_text(text, encoding="utf-8")


class Term(RuleBasedStateMachine):
    def __init__(self, template, tally):
        super().__init__()
        self.folder, self.tally = Path(tempfile.mkdtemp()), tally
        self.root = shutil.copytree(template, self.folder / "course")
        self.course, self.plan, self.serials = Course(self.root), PLAN, count(9001)
        self.handouts = [(PLAN, s.blank(self.course, "hw"))]
        # The LMS: each attempt by its serial, and each student's newest at each time.
        self.attempts, self.newest, self.moments = {}, {}, []
        # The share of the marks that was given to (student, question, their words).
        self.hand_marks, self.marks_files, self.found = {}, [], {}

    def teardown(self):
        try:
            if self.found:
                self.put_everything_right()
        finally:
            shutil.rmtree(self.folder)

    @initialize(is_canvas=st.booleans(), work=st.tuples(*[answers] * 3), start=st.integers(0, 3))
    def begin(self, is_canvas, work, start):
        self.is_canvas, self.begins_with_work = is_canvas, start < 3
        self.tally["terms"] += 1
        for student, given in zip(STUDENTS, work, strict=True):
            self.hand_in(student, given, 0)

    def start(self):
        """Most terms are about what happens after the first marks, and some about before."""
        if self.begins_with_work and not self.found:
            self.right_download(None)
            self.mark(set(STUDENTS[:2]), 1, None)

    def hand_in(self, student, given, which):
        plan, blank = self.handouts[which % len(self.handouts)]
        notebook, serial = json.loads(json.dumps(blank)), next(self.serials)
        for number, key in enumerate((x.key for x in plan), 1):
            text = GAME[given[key]].replace("N", str(number)) if key == "game" else given[key]
            if text:
                cell = f"{'answer' if key == 'game' else 'written'}-{number}"
                s.cell(notebook, cell)["source"] = text
        notebook["metadata"]["serial"] = serial
        self.attempts[serial] = {x.key: given[x.key] for x in plan}, json.dumps(notebook).encode()
        self.newest = self.newest | {student: serial}
        self.moments.append(self.newest)

    def download(self, files):
        """`files` has a serial, a name and some bytes for each student."""
        pattern = "name{0}_{0}_{1}_{2}" if self.is_canvas else "{0}/{2}"
        path = self.folder / "submissions.zip"
        path.write_bytes(zipped({pattern.format(x, *y[:2]): y[2] for x, y in files.items()}))
        return path

    def download_of(self, moment):
        return self.download({x: (y, "hw.ipynb", self.attempts[y][1]) for x, y in moment.items()})

    def stored(self):
        folders = ("submitted", "replaced", "unmatched", "reports", "feedback")
        paths = (x for folder in folders for x in (self.root / folder).rglob("*") if x.is_file())
        return {path: path.read_bytes() for path in paths}

    def grade(self, stop_at=None, **options):
        """Whether the input was taken. If it is refused, nothing may change."""
        if stop_at:
            with suppress(CourseError), interrupted(stop_at, self.tally):
                s.grade(self.course, "hw", **options)
        before = self.stored()
        try:
            self.found = s.grade(self.course, "hw", **options)
        except CourseError as error:
            assert "Nothing has changed" in str(error) and self.stored() == before
            self.tally["refused downloads"] += 1
            return False
        return True

    def on_file(self, student):
        path = self.course.folder("submitted", student, "hw") / "hw.ipynb"
        return json.loads(path.read_bytes())["metadata"].get("serial") if path.exists() else None

    def work_of(self, student):
        return self.attempts.get(self.on_file(student), ({},))[0]

    def cell_of(self, question):
        return f"{'check' if question.key == 'game' else 'written'}-{self.plan.index(question) + 1}"

    @rule(stop_at=interruptions)
    def right_download(self, stop_at):
        path = self.download_of(self.newest)
        # Several students may really have handed in less than before.
        assert self.grade(stop_at, download=path) or self.grade(download=path, force=True)
        assert {x: self.on_file(x) for x in STUDENTS} == self.newest

    @rule(student=students, given=answers, which=st.integers(-1, 3), stop_at=interruptions)
    def resubmit(self, student, given, which, stop_at):
        self.start()
        self.hand_in(student, given, which)
        self.right_download(stop_at)

    @rule(when=st.integers(0, 9), only=some_students, stop_at=interruptions)
    def old_or_partial_download(self, when, only, stop_at):
        self.start()
        moment = self.moments[2:][when % len(self.moments[2:])]
        self.grade(stop_at, download=self.download_of({x: moment[x] for x in sorted(only)}))

    @rule(only=some_students, is_pdf=st.booleans())
    def wrong_download(self, only, is_pdf):
        self.start()
        other = json.dumps(self.handouts[0][1]).replace('(\\"hw', '(\\"other').encode()
        file = ("essay.pdf", b"%PDF-1.4") if is_pdf else ("other.ipynb", other)
        path = self.download({x: (next(self.serials), *file) for x in sorted(only)})
        harms = any(map(self.on_file, only))
        assert not (self.grade(download=path) and harms and len(only) > 1)

    @rule(
        change=st.sampled_from(["reword", "reweight", "reorder", "remove"]),
        place=st.integers(0, 2),
        points=st.sampled_from([0, 3, 6, 12]),
    )
    def edit(self, change, place, points):
        self.start()
        plan = list(self.plan)
        question = plan.pop(place := place % len(plan))
        if change == "reword":
            plan.insert(place, replace(question, added="" if question.added else " Be brief."))
        elif change == "reweight":
            plan.insert(place, replace(question, points=points))
        elif change == "reorder" or not plan:
            plan.insert((place + 1) % (len(plan) + 1), question)
        write_plan(self.root, plan)
        if build_course(Course(self.root), say=lambda line: None):
            self.plan = plan
            self.handouts.append((plan, s.blank(self.course, "hw")))
        else:
            assert self.found and change in ("reorder", "remove")
            self.tally["refused edits"] += 1
            write_plan(self.root, self.plan)
        self.course = Course(self.root)
        if self.found:
            assert self.grade()

    @rule(who=some_students, share=st.sampled_from([0, 0.25, 0.5, 1]), stop_at=interruptions)
    def mark(self, who, share, stop_at):
        """Each answer gets its own score, so that one in the wrong place shows."""
        self.start()
        rows = [
            (student, x, words, share / (1 + k + STUDENTS.index(student)) * x.points)
            for student in sorted(who & self.found.keys())
            for k, x in enumerate(self.plan)
            if x.key != "game" and x.points and (words := self.work_of(student).get(x.key))
        ]
        lines = ["student_id,question,score,comment,out_of,work"]
        for student, question, _, marks in rows:
            cell = self.cell_of(question)
            code = self.found[student].work_codes[cell]
            lines.append(f"{student},{cell},{marks:.2f},,{question.points},{code}")
        if rows:
            path = self.folder / f"marks-{len(self.marks_files)}.csv"
            path.write_text("\n".join(lines), encoding="utf-8")
            self.marks_files.append((path, rows))
            self.give_marks_file(-1, stop_at)

    @precondition(lambda self: self.marks_files)
    @rule(which=st.integers(0, 9), stop_at=interruptions)
    def give_marks_file(self, which, stop_at):
        path, rows = self.marks_files[which % len(self.marks_files)]
        assert self.grade(stop_at, marks=[path], replace=True)
        points = {x.key: x.points for x in self.plan}
        for student, x, words, marks in rows:
            if self.work_of(student).get(x.key) == words and points[x.key] == x.points:
                self.hand_marks[student, x.key, words] = round(marks, 2) / x.points

    def put_everything_right(self):
        self.right_download(None)
        if any(x.score is None for x in self.found.values()):
            assert self.grade(accept=STUDENTS)
        self.each_score_is_right_or_withheld()
        assert None not in [self.found[x].score for x in STUDENTS]

    @invariant()
    def each_score_is_right_or_withheld(self):
        self.tally["steps"] += 1
        assert self.found.keys() <= set(STUDENTS)
        for student, found in self.found.items():
            work, right = self.work_of(student), 0
            for x in self.plan:
                share = self.hand_marks.get((student, x.key, work.get(x.key)))
                given = None if share is None or not x.points else share * x.points
                assert found.grades.mark(self.cell_of(x)).manual == pytest.approx(given, abs=0.011)
                right += work.get("game", 0) * x.points if x.key == "game" else given or 0
                self.tally["hand marks"] += given is not None
            self.tally["withheld" if found.score is None else "scores"] += 1
            if found.score is not None:
                assert self.on_file(student) and 0 <= found.score <= sum(
                    x.points for x in self.plan
                )
                assert found.score == pytest.approx(right, abs=0.025)


def interrupted(stop_at, tally):
    """Stops whatever runs in it, as Ctrl+C would, just before one of its writes."""
    writes, stack = count(1), ExitStack()

    def stopping(write):
        def stop_or_write(*arguments, **options):
            if next(writes) == stop_at:
                tally["interruptions"] += 1
                raise KeyboardInterrupt
            return write(*arguments, **options)

        return stop_or_write

    stack.enter_context(suppress(KeyboardInterrupt))
    for owner, name in ((os, "replace"), (os, "rename"), (Session, "commit")):
        stack.enter_context(mock.patch.object(owner, name, stopping(getattr(owner, name))))
    return stack


@pytest.mark.slow
def test_no_order_of_mistakes_loses_or_moves_a_mark(tmp_path):
    write_plan(tmp_path, PLAN)
    assert main(["build", "--course", str(tmp_path)]) == 0
    tally = Counter()

    @seed(int(os.environ.get("COURSE_TOOLS_SEED", 1)))
    def new_term():
        return Term(tmp_path, tally)

    limits = settings(
        max_examples=TERMS,
        stateful_step_count=7,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(new_term, settings=limits)
    print(dict(tally))
    assert tally["hand marks"] and tally["scores"] > tally["withheld"]
