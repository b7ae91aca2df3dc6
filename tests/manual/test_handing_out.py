"""`mark`: who gets which answers, and what a page holds."""

import base64
import io
import json
import random
import re
import zipfile
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from classroom import submissions as s
from manual.classes import (
    HEADER,
    NAME,
    PLAN,
    QUESTION,
    codes_on,
    given,
    hand_in,
    new_course,
    page_data,
    run,
)
from PIL import Image

from course_tools.classroom.course.scheme import read_scheme
from course_tools.classroom.manual.photos import shrunk
from course_tools.classroom.manual.shares import Shares
from course_tools.classroom.sample_class import sample_notebook
from course_tools.content.notebooks import stock_by_name

PAGE = Path("out", f"mark-{NAME}.html")


def shares(course, *markers):
    said = run(course, "mark", NAME, "--out", "out", "--markers", *markers)
    return said, [set(codes_on(Path("out", f"mark-{NAME}-{x}.html"))) for x in markers]


def test_late_work_moves_nobodys_answers(course):
    _, (a, b) = shares(course, "A", "B")
    assert (len(a), len(b), a & b) == (3, 3, set())
    for student in ("away", "new"):
        hand_in(course, student, "Late, but here.")
    assert "has been graded: away" in shares(course, "A", "B")[0]
    run(course, "grade", NAME)
    _, (later_b, later_a) = shares(course, "B", "A")
    assert a < later_a and b < later_b and len(later_a | later_b) == 8
    said, thirds = shares(course, "A", "B", "C")
    assert "shared afresh" in said and list(map(len, thirds)) == [3, 3, 2]


def test_shares_stay_even_and_each_marker_sees_few_questions():
    draw = random.Random(1)
    for _ in range(100):
        dealt, codes = Shares(list("ABCDE"[: draw.randint(1, 5)])), []
        for batch in range(3):
            before, new = (
                dict(dealt.marker_of),
                [f"{batch}/{k}" for k in range(draw.randint(5, 40))],
            )
            codes += new
            dealt.deal(codes)
            loads, takers = Counter(dealt.marker_of.values()), [dealt.marker_of[x] for x in new]
            assert max(loads.values()) - min(loads[x] for x in dealt.markers) <= 1
            assert before.items() <= dealt.marker_of.items() and takers == sorted(takers)


def test_what_is_left_out_is_said_and_names_are_given_only_when_asked(course):
    hand_in(course, "ann", s.cell(s.blank(course, NAME), QUESTION)["source"])
    s.submit(course, "away", b"%PDF", NAME, "work.pdf")
    Path("m.csv").write_text(f"{HEADER}007,{QUESTION},2,Fair\n")
    run(course, "grade", NAME, "--marks", "m.csv")
    said = run(course, "mark", NAME, "--out", "out")
    assert "blank scores 0: 1 answer" in said and "has been graded: away" in said
    assert set(codes_on(PAGE)) == {"0042", "42", "123456789012", "late"}
    assert "Student " not in PAGE.read_text(encoding="utf-8")
    run(course, "mark", NAME, "--out", "out", "--all", "--names")
    marked = next(x for x in page_data(PAGE)["questions"][0]["answers"] if x["student"] == "007")
    assert (marked["name"], marked["score"], marked["comment"]) == ("Student C", 2, "Fair")


def test_a_request_that_makes_no_page_says_why(course, tmp_path):
    assert "share a file" in run(
        course, "mark", NAME, "--out", "o", "--markers", "Al", "al", status=1
    )
    assert "no assignment called" in run(course, "mark", "weak", "--out", "o", status=1)
    assert "Run `grade` first" in run(
        new_course(tmp_path / "new"), "mark", NAME, "--out", "o", status=1
    )
    out = course.root / "reports/../release" / NAME
    assert "goes to students" in run(course, "mark", NAME, "--out", out, status=1)
    assert not Path("o").exists() and not list(course.root.glob("release/**/*.html"))


def test_a_groups_answer_is_marked_once_for_all_its_members(course):
    members = "".join(
        f"    - {{':name': N{x}, ':sid': {x}, ':email': {x}@example.org}}\n" for x in ("g1", "g2")
    )
    with zipfile.ZipFile("export.zip", "w") as export:
        export.writestr("submission_metadata.yml", f"submission_1:\n  :submitters:\n{members}")
        export.writestr("submission_1/week.ipynb", json.dumps(sample_notebook(course, NAME, "g1")))
    run(course, "grade", NAME, "export.zip")
    assert "7 answers" in run(course, "mark", NAME, "--out", "out")
    rows = (f"{x},{QUESTION},2,,{codes_on(PAGE)[x]}\n" for x in ("g1", "g2"))
    Path("m.csv").write_text(HEADER.replace("\n", ",work\n") + "".join(rows))
    run(course, "grade", NAME, "--marks", "m.csv")
    assert given(course) == {"g1": (2, ""), "g2": (2, "")}


@pytest.mark.slow
def test_a_plot_comes_with_its_picture_and_what_it_printed(tmp_path):
    plan = PLAN + "      - {from: graphical-method/plot, points: 2}\n"
    course = new_course(tmp_path / "course", plan)
    notebook = sample_notebook(course, NAME, "ann")
    code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('<b>', 6 * 7)"
    s.cell(notebook, "written-3")["source"] = code
    s.submit(course, "ann", notebook, NAME)
    run(course, "grade", NAME)
    run(course, "mark", NAME, "--out", tmp_path)
    written, plot = page_data(tmp_path / PAGE.name)["questions"]
    assert (written["points"], plot["points"]) == ([1, 1, 1], pytest.approx([2 / 3] * 3))
    html = plot["answers"][0]["html"]
    assert '<img src="data:image/png' in html and "<pre>&lt;b&gt; 42</pre>" in html


@pytest.mark.parametrize("name", stock_by_name())
def test_every_stock_scheme_can_be_ticked(name):
    for cell in nbformat.read(stock_by_name()[name], 4).cells:
        labels = cell.metadata.get("nbgrader", {})
        if labels.get("grade") and labels.get("solution"):
            text = re.search(r"(?s)BEGIN SOLUTION\n(.*)\n### END", cell.source)[1]
            points, notes, _ = read_scheme(text, labels.points, cell.cell_type == "code")
            assert [x.marks for x in points] == [1] * labels.points and "mark)" not in notes


@pytest.mark.parametrize(
    ("text", "points", "notes"),
    [
        (
            "Be kind.\n- One\n  line (1 mark)\n- Two (2 marks)",
            {"One\n  line": 1, "Two": 2},
            "Be kind.",
        ),
        ("One (1.5 marks).\n\nTwo [1.5 points].", {"One": 1.5, "Two": 1.5}, ""),
        ("1. One (1 mark)\n2. Two (1 mark)", {}, "1. One (1 mark)\n2. Two (1 mark)"),
        ("She must mix.", {}, "She must mix."),
    ],
)
def test_a_scheme_is_ticked_only_if_it_adds_up(text, points, notes):
    scheme = read_scheme(text, 3, is_code=False)
    assert (dict(scheme.points), scheme.notes) == (points, notes)


def test_a_large_photo_is_made_small_and_upright():
    photo, turned = (
        Image.frombytes("L", (2400, 1200), random.Random(0).randbytes(2400 * 1200)),
        Image.Exif(),
    )
    turned[0x0112] = 6
    photo.save(data := io.BytesIO(), "JPEG", exif=turned)
    uri = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
    assert Image.open(io.BytesIO(base64.b64decode(shrunk(uri).partition(",")[2]))).size == (
        800,
        1600,
    )
    broken = "data:image/png;base64," + "A" * 500_000
    assert shrunk(broken) == broken


def test_the_marker_sees_asterisks_and_a_comment_that_will_stay(course):
    hand_in(course, "ann", "It is 2*3*4.")
    run(course, "grade", NAME)
    with course.gradebook() as book:
        book.find_comment(QUESTION, NAME, NAME, "ann").manual_comment = "Old remark"
        book.db.commit()
    run(course, "mark", NAME, "--out", "out")
    shown = {x["student"]: x["html"] for x in page_data(PAGE)["questions"][0]["answers"]}
    assert "<p>It is 2*3*4.</p>" in shown["ann"]
    assert "earlier comment: Old remark" in shown["ann"]
