"""What the chapters and their homework promise a reader, a student and an instructor."""

import ast
import re
from contextlib import suppress
from functools import cache

import matplotlib
import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from myst_nb.core.read import read_myst_markdown_notebook
from nbgrader.utils import is_grade, is_solution

from course_tools import Game, GameError, solve, solver
from course_tools.cli import main
from course_tools.content import ROOT
from course_tools.content.chapters import chapters
from course_tools.content.notebooks import further_solutions, source_notebooks
from course_tools.content.paper import set_paper
from course_tools.content.student_copy import student_copy

each_notebook = pytest.mark.parametrize("source", source_notebooks(), ids=lambda path: path.stem)
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


def text_of(chapter):
    return (ROOT / "book" / f"{chapter}.md").read_text(encoding="utf-8")


def code_of(chapter):
    return [x for x in read_myst_markdown_notebook(text_of(chapter)).cells if x.cell_type == "code"]


@cache
def the_books_games():
    """Each Game that a chapter names, and each table of numbers typed in its code."""
    matplotlib.use("agg")
    found = set()
    for chapter in chapters():
        names = {}
        for cell in code_of(chapter):
            exec(cell.source, names)
            found |= {x.payoffs for x in names.values() if isinstance(x, Game)}
            for node in ast.walk(ast.parse(cell.source)):
                with suppress(ValueError, TypeError, GameError):
                    if isinstance(node, ast.List) and ast.unparse(node).startswith("[["):
                        found.add(Game(ast.literal_eval(node)).payoffs)
    return sorted(found)


@pytest.fixture(scope="module")
def readers():
    """What a reader has after typing the visible cells of the linear programming chapter."""
    names = {}
    for cell in code_of("linear-programming"):
        if not cell.metadata.get("tags"):
            exec(cell.source, names)
    return names


@pytest.mark.slow
def test_the_readers_solvers_agree_with_ours_on_the_books_games(readers, capsys):
    assert len(the_books_games()) > 150
    for payoffs in the_books_games():
        table, best = np.array(payoffs, dtype=float), solve(payoffs)
        value, p, q = readers["solve_game"](table)
        assert [value, (p @ table).min(), (table @ q).max()] == pytest.approx([best.value] * 3)
        assert [p.sum(), q.sum()] == pytest.approx([1, 1]) and min(*p, *q) > -1e-9

        capsys.readouterr()
        readers["my_solver"](table)
        solver(payoffs)
        lines = capsys.readouterr().out.splitlines()
        words = [re.sub(r"[-\d., ]", "", line) for line in lines]
        assert words[:3] == words[3:]
        (value,), p, q = ([*map(float, re.findall(r"-?[\d.]+\d", x))] for x in lines[:3])
        rounding = 0.0005 * max(table.shape) * max(1, abs(table).max())
        worst = [(p @ table).min(), (table @ q).max()]
        assert value == pytest.approx(best.value, abs=0.00051)
        assert worst == pytest.approx([best.value] * 2, abs=rounding)


@pytest.mark.slow
@each_notebook
def test_at_most_one_problem_repeats_a_game_from_the_book(source):
    checks = set_paper(source, student_copy(source).cells, "", False).checks.values()
    # A function is tried on many games, and the project's example only shows what to type.
    problems = [x.problem for x in checks if x.problem.game and x.problem.kind != "program"]
    assert len([x.name for x in problems if x.game.payoffs in the_books_games()]) <= 1


@each_notebook
def test_programming_is_marked_as_such_and_only_it_needs_a_library(source):
    cells = student_copy(source).cells
    titles = {x.id: x.source.partition("\n")[0] for x in cells}
    for check in set_paper(source, cells, "", False).checks.values():
        is_marked = "(programming)" in titles[f"title-{check.number}"]
        assert is_marked or check.problem.kind != "program"
    code = "\n".join(x.source for x in cells if x.cell_type == "code")
    assert not re.search(r"(?m)^[^#]*(import|from) (numpy|scipy|matplotlib)", code)


@each_notebook
def test_each_mark_scheme_has_a_point_for_each_mark(source):
    by_hand = [x for x in nbformat.read(source, 4).cells if is_grade(x) and is_solution(x)]
    assert by_hand
    for cell in by_hand:
        points = re.findall(r"(?m)^(?:# )?- .+ \(1 mark\)$", cell.source)
        assert len(points) == cell.metadata.nbgrader.points


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["new", str(folder), "--only", "morra"]) == 0
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("chapter", chapters())
def test_further_problems_are_solved_in_the_course_folder(chapter, course):
    further = text_of(chapter).partition("\n## Further problems\n")[2]
    titles = re.findall(r"\{exercise\} (.+)", further)
    assert len(titles) >= 3 and "{solution}" not in further
    html = (course / "solutions" / f"{chapter}.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert [x.text for x in page.find_all("h2")] == titles
    assert not re.findall(r"\\[a-z]{2,}|\$", page.main.text)


def test_no_further_solution_is_in_the_site(site):
    def words(text):
        return " ".join(re.findall(r"[a-z]+", text))

    pages = [*site.glob("book/*.html"), *site.rglob("*.ipynb"), *site.rglob("*.md")]
    published = words(" ".join(page.read_text(encoding="utf-8") for page in pages))
    for source in further_solutions():
        for solution in source.read_text(encoding="utf-8").split("\n## ")[1:]:
            assert max(map(words, solution.split("\n\n")), key=len) not in published
