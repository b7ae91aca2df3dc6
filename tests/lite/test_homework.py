"""A notebook in the browser, from its chapter to its grade."""

import re

import pytest
from classroom import damage
from classroom import submissions as s
from lite import student as a
from web.reader import button, expect

from course_tools.classroom.course import create_course


@pytest.mark.parametrize("device", [{}, a.TABLET], ids=["laptop", "tablet"])
def test_the_total_that_a_student_saw_is_their_grade(profile, device, tmp_path):
    with profile(**device) as page:
        page.goto("book/oddments.html")
        a.press(page.get_by_role("link", name="Open the notebook"))
        expect(page.get_by_text("saved in this browser only")).to_be_visible()
        expect(page.locator(".jp-OutputArea table").first).to_contain_text("11")
        a.retype(page, "row_oddments_1 = ...", damage.FIRST + damage.SECOND.replace("17/7", "9"))
        a.wait_until_saved(page)
        page.reload()
        expect(a.cell_with(page, "rose_1 = [6/7, 1/7]")).to_have_count(1)
        expect(a.run_to_total(page)).to_contain_text("Total: 4 of ")
        name, work = a.download(page)
        assert page.locator(".jp-Notebook").bounding_box()["width"] > 650
    course = create_course(tmp_path / "course", [s.NAME])
    path = s.submit(course, "ann", work, file=name)
    result = s.grade(course)["ann"]
    assert (result.status, result.notes) == ("graded", [])
    assert sum(s.marks(course, "ann").values()) == 4
    # The record of what was seen survives JupyterLite's own way of saving.
    path.write_bytes(work.replace(b"rose_1 = [6/7, 1/7]", b"rose_1 = [1, 0]"))
    assert "shows 4 of 5 marks" in s.grade(course)["ann"].notes[0]


@pytest.fixture(scope="module")
def page(profile):
    with profile() as opened:
        a.open_notebook(opened)
        yield opened


def test_a_check_above_its_problem_says_what_to_do(page):
    expect(a.run_new_cell(page, "assignment.check(1)")).to_contain_text("press Run all")
    page.evaluate("jupyterapp.commands.execute('notebook:delete-cell')")


def test_hints_explanations_pictures_and_live_figures_work(page):
    a.run_to_total(page)
    expect(a.run_new_cell(page, "assignment.hint(1)")).to_contain_text("Hint")
    working = a.run_new_cell(page, "explain([[2, 2, 3, -1], [4, 1, 2, 6]])")
    expect(working.locator("svg.ct-chart")).to_be_visible()
    figure = a.run_new_cell(page, "from course_tools import live\nlive.pivots([[7, 2], [-1, 6]])")
    figure = figure.locator(".ct-piece")
    expect(figure).to_be_visible()
    before = figure.inner_text()
    figure.locator("table button").first.click()
    expect(figure).not_to_have_text(before, use_inner_text=True)


def test_a_long_printout_is_whole_and_in_order(page):
    output = a.run_new_cell(page, "for n in range(3000): print(n)\n'End'")
    expect(output).to_contain_text("End")
    assert re.findall(r"(?m)^\d+$|End", output.inner_text()) == [*map(str, range(3000)), "End"]


def test_numpy_loads_when_a_cell_first_needs_it(page):
    expect(a.run_new_cell(page, "import sys; 'numpy' in sys.modules")).to_contain_text("False")
    hidden = "from course_tools import solve\nsolve(__import__('numpy').eye(2) * 7).value"
    expect(a.run_new_cell(page, hidden)).to_contain_text("needs NumPy. Run it again")
    expect(a.run_new_cell(page, hidden)).to_contain_text("Fraction(7, 2)")


@pytest.mark.parametrize(
    ("code", "library"),
    [
        ("from scipy.optimize import linprog", "SciPy"),
        ("def later():\n    import scipy", "SciPy"),
        ("from course_tools import plot\nplot([[7, 2], [-1, 6]])", "matplotlib"),
    ],
)
def test_a_library_that_cannot_be_reached_is_named(page, code, library):
    output = a.run_new_cell(page, code)
    expect(output).to_contain_text(f"{library} could not be fetched")
    expect(output).not_to_contain_text("Traceback")
    expect(button(page, "Download my work")).to_be_enabled()
