"""`term` on really graded, synthetic courses."""

import csv
import os
import shutil
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from classroom import submissions as s
from filelock import FileLock

from course_tools.classroom.course import Course, create_course, folder
from course_tools.classroom.grade import grade_class
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main

WEEKS = ["oddments", "again"]
SCRIPT = "<script>document.title='run'</script>"
ROSTER = f"student_id,name\nann,Ann Zoë\nbob,=1+1\ncy,{SCRIPT}\ndee,Dee\neve,Eve\n"
PLAN = """\
late: {per_day: 10%}
assignments:
  again: {due: 2020-01-08 17:00}
  oddments: {due: 2020-01-01 17:00}
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Ann is late, Bob repeats a mistake, Cy falls away, Dee is flagged and Eve sends nothing."""
    top = tmp_path_factory.mktemp("term")
    root = create_course(top / "course", ["oddments"]).root
    (root / "source/again").mkdir()
    shutil.copy(root / "source/oddments/oddments.ipynb", root / "source/again/again.ipynb")
    (root / "course.yml").write_text(PLAN, encoding="utf-8")
    (top / "roster.csv").write_text(ROSTER, encoding="utf-8")
    course = Course(root)
    for name in WEEKS:
        course.generate(name)
        right, wrong = (sample_notebook(course, name, "any") for _ in range(2))
        s.cell(wrong, "answer-1")["source"] += "\nvalue_1 = -value_1"
        late = s.submit(course, "ann", right, name).with_name("timestamp.txt")
        late.write_text("2020-01-02 09:00", encoding="utf-8")
        s.submit(course, "bob", wrong, name)
        s.submit(course, "cy", right if name == "oddments" else s.blank(course, name), name)
        s.submit(course, "dee", b"%PDF", name)
        grade_class(course, name, roster=top / "roster.csv")
    return root


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded, tmp_path / "course"))


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def term(root):
    """Run the command, and give the sheet by student and the page's words."""
    assert main(["term", "--course", str(root)]) == 0
    page = BeautifulSoup((root / "reports/term.html").read_bytes(), "html.parser")
    for address in (unquote(x["href"]) for x in page("a")):
        assert page.select(address) if address[0] == "#" else (root / "reports" / address).is_file()
    return rows(root / "reports/term.csv"), " ".join(page.main.get_text().split())


def agrees_with_grades(root, sheet, name):
    grades = rows(root / "reports" / name / "grades.csv")
    expected = {who: x["score"] or x["status"] for who, x in grades.items() if who}
    return expected == {who: x[name] for who, x in sheet.items()}


def test_the_sheet_and_the_lists(course):
    def stored():
        files = (
            x for x in course.root.rglob("*") if x.is_file() and x.stem not in ("term", "written")
        )
        return {x: x.read_bytes() for x in files if x.suffix != ".lock"}

    before = stored()
    sheet, page = term(course.root)
    assert stored() == before
    assert list(sheet["ann"]) == ["student_id", "name", *WEEKS]
    assert all(agrees_with_grades(course.root, sheet, name) for name in WEEKS)
    assert [x["again"] for x in sheet.values()][2:] == ["0", "needs-attention", "missing"]
    assert (sheet["ann"]["name"], sheet["bob"]["name"]) == ("Ann Zoë", "'=1+1")
    assert "Missed work: 1 student" in page and "(eve) missed 2 of 2: oddments, again." in page
    assert "Struggling: 1 student" in page and "(cy) has 50% in oddments and again." in page
    assert "Slipping: 1 student" in page and "(cy) fell from 100% to 0% in again." in page
    assert "repeated by 1 student. oddments: 1 · again: 1 (1 again) Reteach: Games as" in page
    assert "26.1 1 to mark late −2.9" in page and "not certain" not in page


def test_a_mark_given_since_grading_changes_the_penalty_too(course):
    with course.gradebook() as book:
        mark = book.find_grade("written", "oddments", "oddments", "ann")
        mark.manual_score, mark.needs_manual_grade = 3, False
        book.db.commit()
    sheet, page = term(course.root)
    assert sheet["ann"]["oddments"] == "28.8" and "28.8 late −3.2" in page
    grade_class(course, "oddments")
    assert agrees_with_grades(course.root, sheet, "oddments")


def test_work_that_is_not_graded_or_has_no_owner(course):
    s.submit(course, "ann", b"{}", "again")
    s.submit(course, "stranger", b"{}", "again")
    (course.root / "unmatched/oddments").mkdir(parents=True)
    (course.root / "unmatched/oddments/mine.ipynb").touch()
    sheet, page = term(course.root)
    assert sheet["ann"]["again"] == sheet["stranger"]["again"] == "needs-attention"
    assert "again has 2 submissions not yet graded" in page and "holds 1 file" in page
    assert "Work on oddments and again whose owner is not certain may be theirs." in page


def test_an_extension_and_a_new_roster(course, tmp_path):
    plan = PLAN.replace(
        "08 17:00", "08 17:00, extensions: {EVE: 2099-01-01 17:00, zed: 2099-01-01 17:00}"
    )
    (course.root / "course.yml").write_text(plan, encoding="utf-8")
    roster = tmp_path / "roster.csv"
    roster.write_text(ROSTER.replace(f"cy,{SCRIPT}", "fay,Fay"), encoding="utf-8")
    grade_class(Course(course.root), "again", roster=roster)
    sheet, page = term(course.root)
    assert "(eve) missed 1 of 1: oddments." in page and "eve missing not due" in page
    assert "the extension for zed in again is not applied" in page
    assert sheet["fay"]["oddments"] == "missing" and sheet["cy"]["oddments"] == "29"
    assert "Slipping: 0" in page and "cy Not on the roster" in page


@pytest.mark.parametrize(
    ("plan", "order"), [("assignments: {again: {}, oddments: {}}", WEEKS[::-1]), ("", WEEKS)]
)
def test_the_order_without_due_dates(course, plan, order):
    (course.root / "course.yml").write_text(plan, encoding="utf-8")
    sheet, page = term(course.root)
    assert list(sheet["ann"])[2:] == order and "The order is not certain" in page


def test_an_assignment_whose_source_was_removed(course):
    shutil.rmtree(course.root / "source/again")
    sheet, page = term(course.root)
    assert "again" not in sheet["ann"] and "again is left out, since source/again" in page


@pytest.mark.slow
def test_before_grading_and_after_stock_nbgrader(tmp_path, capsys):
    course = create_course(tmp_path / "course", ["oddments"])
    assert main(["term", "--course", str(course.root)]) == 1
    assert "Nothing has been graded yet" in capsys.readouterr().err
    s.submit(course, "ann", s.solved(course))
    assert main(["term", "--course", str(course.root)]) == 1
    assert "none of the work handed in has been graded" in capsys.readouterr().err
    with course.gradebook() as book:
        book.add_student("bob", first_name="Bob", last_name="Mock")
    s.nbgrader(course, "autograde", "oddments")
    sheet, page = term(course.root)
    assert [list(x.values()) for x in sheet.values()] == [
        ["ann", "", "29"],
        ["bob", "Bob Mock", "missing"],
    ]
    assert "The course has no roster" in page


def test_a_course_graded_by_the_first_release(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "releases/v1/course.zip") as archive:
        archive.extractall(tmp_path)
    assert agrees_with_grades(tmp_path, term(tmp_path)[0], "oddments")


def test_a_grader_at_work_and_a_sheet_that_is_open(course, monkeypatch, capsys):
    monkeypatch.setattr(folder, "LOCK_SECONDS", 0.1)
    with FileLock(course.root / folder.LOCK_FILE):
        assert main(["term", "--course", str(course.root)]) == 1
    assert "is running" in capsys.readouterr().err
    replace = os.replace

    def as_on_windows(draft, path):
        if path.name == "term.csv":
            raise PermissionError
        replace(draft, path)

    monkeypatch.setattr(os, "replace", as_on_windows)
    assert main(["term", "--course", str(course.root)]) == 1
    assert "If a spreadsheet has it open" in capsys.readouterr().err
    assert (course.root / "reports/term.html").exists()


def test_the_page_in_a_browser(course, browser, axe, tmp_path):
    roster = tmp_path / "roster.csv"
    others = "".join(f"s{k},Student {'Long' * k}\n" for k in range(30))
    roster.write_text(ROSTER + others, encoding="utf-8")
    grade_class(course, "again", roster=roster)
    term(course.root)
    address, requests = (course.root / "reports/term.html").as_uri(), []
    for scheme, width in (("light", 1280), ("dark", 320)):
        size = {"width": width, "height": 600}
        with browser.new_page(color_scheme=scheme, viewport=size) as page:
            page.on("request", lambda request: requests.append(request.url))
            page.goto(address)
            assert page.title() == "The term" and page.get_by_text(SCRIPT).count() == 3
            last = page.locator("details a").last
            assert not last.is_visible()
            page.get_by_text("25 more").click()
            last.click()
            assert axe(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") == width
            page.locator(".grid").evaluate("x => x.scrollBy(500, 0)")
            corner, name = (
                page.locator(f"{x} th").first.bounding_box() for x in ("thead", ":target")
            )
            assert -1 <= corner["y"] < name["y"] < 600 and corner["x"] == name["x"] > 0
    assert set(requests) == {address}


def test_a_student_whom_the_lms_excuses_has_not_missed_that_work(course, tmp_path):
    lines = (f"{x},{'Exempt' * (x == 'eve')}\n" for x in ("ann", "bob", "cy", "dee", "eve"))
    (tmp_path / "export.csv").write_text(
        "Username,Again [Total Pts: 9 Score] |7\n" + "".join(lines)
    )
    grade_class(course, "again", roster=tmp_path / "export.csv")
    sheet, words = term(course.root)
    assert [sheet["eve"][x] for x in WEEKS] == ["missing", "excused"]
    assert "missed 1 of 1: oddments." in words
