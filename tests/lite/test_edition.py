"""A term's work from course.yml to its marks, by way of the instructor's edition and a browser."""

import csv
import io
import re
import zipfile
import zlib
from base64 import b64decode

import nbformat
import pytest
from classroom import submissions as s
from lite import student as a
from nbformat.v4 import new_code_cell, new_notebook
from web.reader import PATIENCE_MS, button, expect

from course_tools.classroom.course import Course, create_course
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.content import ROOT
from course_tools.content.files import write_atomic
from course_tools.site.serving import served

pytestmark = pytest.mark.slow

TITLE = "Games <b>$5 & 10%"
SCHEME = ["She would be predictable", "A best reply punishes that", "An example"]
WRITTEN = s.cell(nbformat.read(ROOT / "notebooks/oddments/oddments.ipynb", 4), "written")
PLAN = f"""\
title: {TITLE}
instructor: Department of Mathematics
term: 2027-autumn
url: https://example.org/games
chapters: [oddments]
late: {{per_day: 10%}}
assignments:
  oddments:
    due: 2027-10-05 17:00
    extensions: {{"1004": 2027-10-08 17:00}}
  week-3:
    title: Mixing by hand
    variants: true
    problems:
      - from: oddments/2
      - {{family: lower-envelope, points: 10}}
      - family: solve-game
        game: [[4, -1, 2], [-2, 3, 0]]
        points: 6
        text: Two shops set their prices.
      - {{written: "Why must Rose mix?", points: 3, scheme: {SCHEME}}}
  test-1:
    sealed: true
    problems: [{{family: smuggler}}, {{family: upper-envelope}}]
  survey:
    title: Two parts and a file
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The course, with its edition beside it in site/."""
    root = create_course(tmp_path_factory.mktemp("term") / "course", ["oddments"]).root
    write_atomic(root / "course.yml", PLAN)
    write_atomic(root / "source/survey/data.txt", "forty-two")
    for part in ("first", "second"):
        notebook = new_notebook(cells=[new_code_cell("print(open('data.txt').read())"), WRITTEN])
        notebook.metadata = s.load(root / "source/oddments/oddments.ipynb")["metadata"]
        write_atomic(root / f"source/survey/{part}.ipynb", nbformat.writes(notebook))
    assert main(["book", "--course", str(root), "--out", str(root.parent / "site")]) == 0
    return Course(root)


@pytest.fixture(scope="module")
def page(browser, course):
    with (
        served(course.root.parent / "site", under="/games/") as address,
        browser.new_context(base_url=address) as context,
    ):
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


def open_assignment(page, name, link="Open the notebook"):
    page.goto("book/index.html")
    page.get_by_role("link", name="Your assignments").click()
    expect(page.locator("#assignment-oddments h2")).to_have_text("Oddments")
    page.locator(f"#assignment-{name}").get_by_role("link", name=link).click()
    expect(button(page, "Start afresh")).to_be_enabled()


def type_into(page, name, text):
    page.evaluate(
        """(name) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const cell = notebook.widgets.find((x) => x.model.id === name);
            notebook.activeCellIndex = notebook.widgets.indexOf(cell);
            return notebook.scrollToCell(cell);
        }""",
        name,
    )
    page.locator(".jp-Cell.jp-mod-active .cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def graded(course, name, file, work):
    """The student's row in grades.csv."""
    s.submit(course, "ann", work, name, file)
    assert main(["grade", name, "--course", str(course.root)]) == 0
    with (course.root / "reports" / name / "grades.csv").open(encoding="utf-8") as sheet:
        (row,) = csv.DictReader(sheet)
    return row["status"], float(row["score"])


def test_a_student_works_their_own_numbers(page, course):
    right = sample_notebook(course, "week-3", "ann")
    open_assignment(page, "week-3")
    assert page.url.endswith("lite/lab/index.html?path=week-3.ipynb")
    expect(page.locator(".ct-bar a").first).to_have_text(TITLE)
    for name in ("student-id", "answer-2", "answer-3"):
        type_into(page, name, s.cell(right, name)["source"])
    expect(a.run_to_total(page)).to_contain_text("Total: 16 of ")
    assert graded(course, "week-3", *a.download(page)) == ("graded", 16)
    assert s.marks(course, "ann", "week-3") == {"check-1": 0, "check-2": 10, "check-3": 6}


def test_a_student_works_a_sealed_test_and_is_told_no_verdict(page, course):
    right = sample_notebook(course, "test-1", "ann")
    open_assignment(page, "test-1")
    type_into(page, "answer-1", s.cell(right, "answer-1")["source"])
    a.run_to_total(page)
    expect(page.get_by_text("Blank or unreadable")).to_contain_text("_2")
    file, work = a.download(page)
    assert b"This can be read" in work and b"Total:" not in work
    marks = s.full_marks(course, "test-1")["check-1"]
    assert marks and graded(course, "test-1", file, work) == ("graded", marks)


def test_each_of_several_notebooks_has_its_files_beside_it(page):
    open_assignment(page, "survey", "Open second.ipynb")
    a.press(button(page, "Run all"))
    expect(page.locator(".jp-OutputArea").first).to_contain_text("forty-two")


def contents(site):
    """Each file, each member of the student wheel, and each sealed notebook's packed questions."""
    for path in filter(lambda x: x.is_file(), site.rglob("*")):
        yield path.relative_to(site).as_posix(), (data := path.read_bytes())
        if path.name.startswith("course_tools") and path.suffix == ".whl":
            with zipfile.ZipFile(io.BytesIO(data)) as wheel:
                yield from ((f"wheel/{x}", wheel.read(x)) for x in wheel.namelist())
        if path.name == "test-1.ipynb":
            set_up = next(x["source"] for x in s.load(path)["cells"] if x["cell_type"] == "code")
            yield "packed/test-1", zlib.decompress(b64decode(set_up.split('"""')[1]))


def test_the_site_holds_no_secret_seed_or_mark_scheme(course):
    source = course.master("test-1").path.read_text(encoding="utf-8")
    seeds = re.findall(r'seed=\\"(\w{16,})', source)
    secret = (course.root / ".course-tools/secret").read_text(encoding="utf-8").strip()
    assert seeds and secret and course.settings.trial_seed
    private = [*seeds, secret, course.settings.trial_seed, *SCHEME[:2], "8 October 2027"]
    stock_scheme = re.findall(r"(?m)^- ([\w ,]{25,})", WRITTEN.source)
    assert stock_scheme
    private += stock_scheme
    files = dict(contents(course.root.parent / "site"))
    assert {"packed/test-1", "wheel/course_tools/game.py"} <= files.keys()
    assert [(x, name) for name, data in files.items() for x in private if x.encode() in data] == []
    for name, data in files.items():
        if name.endswith(".ipynb"):
            assert not re.search(rb"BEGIN (SOLUTION|MARK SCHEME|HIDDEN)", data), name
        if "test-1" in name:
            assert not re.search(rb"upper-envelope|seed=", data), name
