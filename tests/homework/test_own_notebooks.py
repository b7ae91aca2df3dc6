"""The page of a notebook that an instructor wrote by hand."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_tools import GameError
from course_tools.browser import homework
from course_tools.classroom.assign.cells import cell
from course_tools.content.notebooks import source_notebooks
from course_tools.content.paper import set_paper
from course_tools.site.edition.model import Handout
from course_tools.site.homework import homework_page

SET_UP = 'from course_tools.exercises import Assignment, exercise\nwork = Assignment("own")'
ANSWER = "rose_1 = ...\ncolin_1 = ...\nvalue_1 = ..."
FAMILY = b"""
from course_tools.exercises import Number, Part, Question, family

@family("page-test", "A family of one's own")
def own(draw):
    return Question([open("words.txt").read()], [Part("value", "How many?", Number(), 3)])
"""


def page_of(asks, answer=ANSWER, check="work.check(1)", files=None):
    notebook = nbformat.v4.new_notebook(metadata={"course_tools": {"page": ""}})
    notebook.cells = [
        cell("code", "setup", SET_UP),
        cell("markdown", "title", "## First\n\nIt costs <script>alert(1)</script> $x^2$."),
        cell("code", "asks", asks),
        cell("code", "answer", answer, is_answer=True),
        cell("code", "check", check, points=6),
    ]
    handout = Handout("own", "Own <work>", None, {"own.ipynb": b"", **(files or {})})
    html = homework_page(handout, "own.ipynb", nbformat.writes(notebook), {}, has_lite=True)
    return BeautifulSoup(html, "html.parser")


def test_a_family_beside_the_notebook_is_drawn_and_marked_out_of_its_cells_points(
    tmp_path, monkeypatch
):
    files = {"mine.py": FAMILY, "words.txt": b"Count <these>.", "large.csv": b"1,2"}
    monkeypatch.setattr("course_tools.exercises.catalogue._OWN_FAMILIES", {})
    page = page_of('import mine\nwork.ask(1, "page-test")', "value_1 = ...", files=files)
    assert "Count <these>." in page.select_one('form[data-problem="1"]').text
    assert (
        page.h1.text == "Own <work>" and page.select("main math") and not page.select("main script")
    )
    setting = page.select_one("#ct-setting").text
    assert list(json.loads(setting)["files"]) == ["mine.py", "words.txt"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert homework.mark(setting, "", 1, {"value": "3"})["score"] == 6


@pytest.mark.parametrize("line, is_drawn", [("import numpy", True), ("G = numpy.eye(2)", False)])
def test_a_line_that_fails_in_the_browser_never_changes_a_problem(line, is_drawn):
    asks = f'G = [[1, 0], [0, 2]]\nimport numpy\n{line}\nwork.ask(1, "solve-game", game=G)'
    setting = page_of(asks).select_one("#ct-setting").text.replace("numpy", "absent")
    if is_drawn:
        assert homework.mark(setting, "", 1, {"value": "2/3"})["score"] == 2
    else:
        with pytest.raises(GameError, match="Work it in the notebook"):
            homework.pose(setting, "", 1)


@pytest.mark.parametrize(
    "asks, check",
    [
        ('p = exercise("solve-game")', "p.check(rose=rose_1, colin=colin_1, value=value_1)"),
        ('work.ask(1, "solve-game")', "assert value_1 > 0\nwork.check(1)"),
        ('work.ask(1, "oddments")', "work.check(1)"),
    ],
)
def test_what_no_card_can_mark_opens_in_the_notebook(asks, check):
    page = page_of(asks, check=check)
    assert not page.select("form") and asks in page.main.text
    assert page.select_one("[data-cell=answer] a")["href"].endswith("own.ipynb&cell=answer")


@pytest.mark.parametrize("source", source_notebooks(), ids=lambda path: path.stem)
def test_every_stock_problem_is_in_its_page(site, source):
    page = BeautifulSoup((site / f"homework/{source.stem}.html").read_bytes(), "html.parser")
    cells = nbformat.read(source, 4).cells
    for check in set_paper(source, cells, "", variants=False).checks.values():
        card = page.select_one(f'form[data-problem="{check.number}"]')
        has_fields = check.problem.kind != "program"
        assert [x["data-part"] for x in card.select("fieldset")] == [*check.variables] * has_fields
        assert float(card["data-points"]) == pytest.approx(check.problem.points)
    answers = [x.id for x in cells if x.metadata.nbgrader.solution]
    assert [x["data-cell"] for x in page.select("[data-cell]")] == answers
