"""A term's work from course.yml to its marks, by way of the instructor's edition and a browser."""

import csv
import io
import re
import shutil
import zipfile
import zlib
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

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
from course_tools.content.cache import cache_folder
from course_tools.content.files import write_atomic
from course_tools.site.exported import copy_site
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
    opens: 2020-01-01
    problems: [{{family: smuggler}}, {{family: upper-envelope}}]
  survey:
    title: Two parts and a file
  damson-final:
    sealed: true
    problems: [{{family: smuggler}}, {{written: Damson question, scheme: [Damson-scheme]}}]
  damson-resit:
    sealed: true
    opens: 2199-03-10
    problems: [{{family: smuggler}}]
  damson-week:
    title: Damson title
    opens: 2199-03-10
    due: 2199-03-17
    files: [damson.txt]
    problems: [{{written: Damson question}}]
"""
UNOPENED = ("damson-final", "damson-resit", "damson-week")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The course, with its edition beside it in site/."""
    root = create_course(tmp_path_factory.mktemp("term") / "course", ["oddments"]).root
    write_atomic(root / "course.yml", PLAN)
    write_atomic(root / "source/survey/data.txt", "forty-two")
    for part in ("first", "second"):
        reading = new_code_cell(f"print({part!r}, open('data.txt').read())")
        notebook = new_notebook(cells=[reading, WRITTEN])
        notebook.metadata = s.load(root / "source/oddments/oddments.ipynb")["metadata"]
        write_atomic(root / f"source/survey/{part}.ipynb", nbformat.writes(notebook))
    write_atomic(root / "source/damson-week/damson.txt", "Damson data")
    assert main(["build", "--course", str(root)]) == 0
    test = root / "source/test-1"
    assert main(["key", "test-1", "--course", str(root), "--out", str(test / "key.html")]) == 0
    shutil.copy(test / "test-1.ipynb", test / "test-1.ipynb.bak")
    shutil.make_archive(root / "release/test-1/all", "zip", root / "source")
    # An earlier site had an assignment that has since been put off.
    earlier = cache_folder() / f"book-{'0' * 16}"
    for place in (".buildinfo", "book/index.html", "notebooks/damson-week.ipynb"):
        write_atomic(earlier / place, "Damson title")
    write_atomic(earlier / "assignments.html", '<section id="assignment-damson-week">')
    copy_site(earlier, root.parent / "site")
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


def contents(name, data):
    """These bytes, and all that is zipped, compressed or in base64 inside them."""
    yield name, data
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from contents(f"{name}/{member}", archive.read(member))
        return
    with suppress(zlib.error):
        yield from contents(f"{name}/packed", zlib.decompress(data, wbits=47))
    if name.endswith(".ipynb") or name.startswith("homework/"):
        # JSON has cut a cell's packed data into lines.
        data = re.sub(rb'\\n(",\s+")?', b"", data)
    for run in re.findall(rb"[A-Za-z0-9+/]{200,}", data):
        with suppress(ValueError):
            yield from contents(f"{name}/base64", b64decode(run + b"=="))


def found_in(folder, words):
    """Which of these words are where, in names or bytes, and the names of all that was searched."""
    found, searched = [], []
    for path in filter(Path.is_file, folder.rglob("*")):
        for name, data in contents(path.relative_to(folder).as_posix(), path.read_bytes()):
            found += [(x, name) for x in words if x.encode() in data or x in name]
            searched.append(name)
    return found, searched


def test_no_byte_of_the_release_or_the_site_gives_away_a_solution_scheme_or_seed(course):
    sources = "".join(course.master(x).path.read_text("utf-8") for x in ("test-1", *UNOPENED))
    seeds = re.findall(r'seed=\\"([0-9a-f]{24})', sources)
    secret = (course.root / ".course-tools/secret").read_text(encoding="utf-8").strip()
    stock_scheme = re.findall(r"(?m)^- ([\w ,]{25,})", WRITTEN.source)
    answers = re.findall(r"(?:rose|colin)_\d = \[.{8,}?\]", sources)
    assert len(seeds) == 4 and secret and course.settings.trial_seed and stock_scheme and answers
    private = [*seeds, secret, course.settings.trial_seed, *SCHEME[:2], *stock_scheme]
    private += ["Damson-scheme", "8 October 2027", ": answer key", "BEGIN MARK", "BEGIN HIDDEN"]
    private += ["BEGIN SOLUTION"]
    release = course.root / "release"
    found, searched = found_in(release, private)
    assert found == [] and "damson-final/damson-final.ipynb/base64/packed" in searched
    for name in ("test-1", "damson-final", "damson-resit"):
        assert found_in(release / name, [*answers, "upper-envelope", "seed="])[0] == []
    unopened = ["damson", "Damson", "17 March 2199"]
    assert {x for x, _ in found_in(release, unopened)[0]} == set(unopened)
    found, searched = found_in(course.root.parent / "site", private + unopened)
    assert found == [] and "lite/files/test-1.ipynb/base64/packed" in searched
    assert "homework/test-1.html/base64/packed" in searched
    assert found_in(course.root.parent / "site/homework", [*answers, "upper-envelope"])[0] == []
    assert "course_tools-0-py3-none-any.whl/course_tools/game.py" in searched
    assert list(cache_folder().glob("*/notebooks/damson*")) == []
