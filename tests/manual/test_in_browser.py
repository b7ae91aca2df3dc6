"""Markers at the page, in Chromium."""

import csv
import json
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from classroom import submissions as s
from lms.test_in_browser import jupyter
from manual.classes import NAME, PLAN, QUESTION, given, hand_in, new_course, run, sheet
from manual.marker import comment, opened, press, save
from openpyxl import load_workbook
from playwright.sync_api import expect

from course_tools.classroom.sample_class import sample_notebook

pytestmark = pytest.mark.slow
SCRIPT = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
FORMULA = '=HYPERLINK("x", "Très") <script>window.ran = 1</script>'


def one_page(browser, course, *flags, **options):
    run(course, "mark", NAME, "--out", "out", *flags)
    return opened(browser, f"out/mark-{NAME}.html", **options)


def marks_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(row["score"], row["comment"]) for row in csv.DictReader(file)]


def test_two_markers_share_120_answers_by_keyboard(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course, draw = new_course(tmp_path / "course"), random.Random(0)
    deserved = {str(1001 + k): draw.sample("123", draw.randint(0, 3)) for k in range(120)}
    with zipfile.ZipFile("download.zip", "w") as download:
        for student in deserved:
            notebook = sample_notebook(course, NAME, student)
            s.cell(notebook, QUESTION)["source"] = f"Synthetic {student}. {SCRIPT}"
            download.writestr(f"x_{student}_5{student}_week.ipynb", json.dumps(notebook))
    run(course, "grade", NAME, "download.zip")
    run(course, "mark", NAME, "--out", "out", "--markers", "A", "B")
    expected, files = {}, []
    for marker in "AB":
        with opened(browser, f"out/mark-{NAME}-{marker}.html") as page:
            for k in range(60):
                student = re.search(r"Synthetic (\d+)", page.inner_text("#work"))[1]
                ticks = deserved[student]
                press(page, *(ticks or "0"))
                if (marker, k) == ("B", 30):
                    page.reload()
                    expect(page.locator("#count")).to_contain_text("31 of 60 marked")
                    assert page.locator(":checked").count() == len(ticks)
                is_told = k == 0 or len(ticks) == 1
                if is_told:
                    press(page, "q") if k else comment(page, FORMULA)
                press(page, "Enter" if k else "Control+Enter")
                expected[student] = (len(ticks), FORMULA * is_told)
            files.append(save(page, "Enter"))
    assert "120 applied" in run(course, "grade", NAME, "--marks", *files)
    assert len(expected) == 120 and given(course) == expected

    reports, totals = (
        course.root / "reports" / NAME,
        {x: str(5 + y[0]) for x, y in expected.items()},
    )
    assert {x: row["score"] for x, row in sheet(course).items()} == totals
    canvas = list(csv.reader((reports / "canvas.csv").read_text("utf-8").splitlines()))
    assert {row[1]: row[-1] for row in canvas[2:]} == totals
    rows = list(load_workbook(reports / "grades.xlsx")["Given by hand"].rows)[1:]
    assert {x[0].value: (x[3].value, x[5].value or "") for x in rows} == expected
    assert "f" not in {cell.data_type for row in rows for cell in row}

    student = next(x for x, mark in expected.items() if mark == (1, FORMULA))
    with course.gradebook() as book:
        submission = book.find_submission_notebook(NAME, NAME, student)
        address, is_waiting = (
            f"formgrader/submissions/{submission.id}/",
            submission.needs_manual_grade,
        )
    assert not is_waiting
    with jupyter(course, tmp_path / "runtime") as (url, token), browser.new_page() as page:
        page.goto((course.folder("feedback", student, NAME) / f"{NAME}.html").as_uri())
        assert FORMULA in page.inner_text("blockquote") and "1 / 3" in page.inner_text("main")
        page.set_default_timeout(120_000)
        page.route(lambda x: not x.startswith(url), lambda route: route.abort())
        page.goto(f"{url}lab?token={token}", wait_until="commit")
        page.goto(url + address)
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        shown = [page.input_value(f"#{QUESTION}{x}") for x in ("", "-comment")]
        assert shown == ["1", FORMULA] and page.evaluate("window.ran") is None


@pytest.mark.parametrize(("width", "scheme"), [(320, "dark"), (1280, "light")])
def test_the_page_is_accessible_and_safe_even_without_its_policy(
    browser, axe, course, width, scheme
):
    text = rf"So $\frac{{6}}{{7}}$. {SCRIPT} ![](https://example.invalid/x.png) " + "long" * 40
    hand_in(course, "ann", text)
    run(course, "grade", NAME)
    options = {"viewport": {"width": width, "height": 700}, "color_scheme": scheme}
    with one_page(browser, course, "--names", bypass_csp=True, **options) as page:
        for _ in range(6):
            if "Student D" not in page.inner_text("#heading"):
                press(page, "ArrowRight")
        assert "<script>" in page.inner_text("#work") and page.locator("#work mfrac").is_visible()
        own = course.master(NAME).problems("ann")[1].game.payoffs
        shown = [
            x.replace("−", "-")
            for x in page.locator("#problems tbody td:visible").all_inner_texts()
        ]
        assert shown == [str(x) for row in own for x in row]
        comment(page, "long" * 40)
        press(page, "Escape", "2")
        assert axe(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_no_slip_of_a_key_gives_a_mark(browser, course):
    with one_page(browser, course) as page:
        press(page, "Enter", "1", "1", "Enter", "4", "Enter", "s", "7", "Enter", "Escape")
        press(page, "2", ".", "5", "Enter", "Escape")
        assert page.inner_text("#count") == "0 of 6 marked"
        comment(page, "a 1")
        press(page, "Control+Enter", "2", "0", "Escape")
        assert (page.inner_text("#count"), page.input_value("#comment")) == (
            "0 of 6 marked, 1 not yet saved to a file",
            "a 120",
        )
        press(page, "s", "1", ",", "5", "Enter", "ArrowRight", "a", "q", "q", "Enter")
        assert page.inner_text("#heading") == "Answer 4 of 6"
        assert marks_in(save(page)) == [("1.5", "a 120"), ("3", "")]
        assert "Still unmarked: 4" in page.inner_text("#message")


def test_typing_is_never_taken_for_shortcuts(browser, course):
    with one_page(browser, course) as page:
        page.keyboard.type("1cGood.\nAdd a 2nd case")
        press(page, "Control+Enter")
        page.keyboard.type("a weak start")
        press(page, "Escape", "ArrowRight")
        page.keyboard.type("s1.5cFair")
        press(page, "Control+Enter")
        page.keyboard.type("s2q\ns2almost")
        assert marks_in(save(page)) == [
            ("1", "Good.\nAdd a 2nd case"),
            ("", "a weak start"),
            ("1.5", "Fair"),
            ("2", "Good.\nAdd a 2nd case"),
            ("2", "almost"),
        ]


def test_a_mark_can_be_changed_and_changed_back(browser, course):
    with one_page(browser, course) as page:
        student = re.search(r"of (\w+)", page.inner_text("#work"))[1]
        for keys, score in (("12", 2), ("0", 0), ("23", 2)):
            press(page, *keys)
            run(course, "grade", NAME, "--marks", save(page), "--replace")
            run(course, "mark", NAME, "--out", "out", "--all")
            page.reload()
            expect(page.locator("#score")).to_have_value(str(score))
            assert given(course) == {student: (score, "")}
            assert page.locator(":checked").count() == score


def test_work_survives_a_second_tab_and_a_page_written_again(browser, course):
    with one_page(browser, course) as page:
        other = page.context.new_page()
        other.goto(page.url)
        expect(other.locator("#heading")).to_contain_text("Answer")
        press(other, "ArrowRight", "2")
        press(page, "a")
        expect(page.locator("#count")).to_have_text("2 of 6 marked, 2 not yet saved to a file")
        hand_in(course, "away", "Here at last.")
        run(course, "grade", NAME)
        run(course, "mark", NAME, "--out", "out")
        page.reload()
        expect(page.locator("#count")).to_contain_text("2 of 7 marked")


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(browser, course):
    with one_page(browser, course) as page:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
        press(page, "1", "Enter", "a")
        assert page.is_visible("#forgetful") and marks_in(save(page)) == [("1", ""), ("3", "")]


def test_without_a_scheme_the_digits_are_the_score(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course = new_course(tmp_path / "course", PLAN[: PLAN.index("scheme:")] + "points: 10")
    hand_in(course, "ann", "Because.")
    run(course, "grade", NAME)
    with one_page(browser, course) as page:
        press(page, "1", "0", "Enter")
        assert marks_in(save(page, "Enter")) == [("10", "")]
        press(page, "Escape", "s", "Backspace", "Escape", ",", "5")
        assert marks_in(save(page)) == [("0.5", "")]


def test_ticks_and_scores_do_not_outlive_their_scheme_but_comments_do(browser, course):
    def rewrite(plan):
        (course.root / "course.yml").write_text(plan)
        for words in (["build"], ["grade", NAME], ["mark", NAME, "--out", "out"]):
            run(course, *words)
        page.reload()
        expect(page.locator("#comment")).to_have_value("Kept")

    with one_page(browser, course) as page:
        comment(page, "Kept")
        press(page, "Escape", "1")
        rewrite(PLAN.replace("She would be predictable", "Another point"))
        assert (page.locator(":checked").count(), page.input_value("#score")) == (0, "1")
        rewrite(f"{PLAN}        points: 6\n")
        assert page.is_visible("#repointed") and marks_in(save(page)) == [("", "Kept")]


@pytest.mark.skipif(not shutil.which("localc"), reason="needs LibreOffice Calc")
@pytest.mark.parametrize("kind", ["xlsx", "csv:Text - txt - csv (StarCalc):59,34,1"])
def test_the_file_survives_a_real_spreadsheet(browser, course, kind):
    comments = [FORMULA, "1/2", "- a\n- b", '\'tis "so"; é', "007", "(2)"]
    with one_page(browser, course) as page:
        expected = {}
        for k, text in enumerate(comments):
            expected[re.search(r"of (\w+)", page.inner_text("#work"))[1]] = (k / 2, text)
            comment(page, text)
            press(page, "Escape", "s", *str(k / 2), "Enter")
        file = save(page)
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    words = ["--headless", "--infilter=CSV:44,34,76,1,,0,false,true", "--convert-to", kind]
    subprocess.run(["soffice", profile, *words, "--outdir", "again", file], check=True)
    run(course, "grade", NAME, "--marks", *Path("again").iterdir())
    assert given(course) == expected
