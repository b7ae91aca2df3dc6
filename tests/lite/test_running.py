"""A verdict speaks of what is on the screen, and no cell can take the page or the work with it."""

import json

import pytest
from classroom import damage
from lite import student as a
from web.reader import button, expect

from course_tools.browser.output_limit import MOST_PRINTED
from course_tools.exercises.notebook import SEEN_MIME

RIGHT = damage.FIRST + damage.SECOND
OUTDATED = "Out of date"


@pytest.fixture(scope="module")
def opened(profile):
    with profile() as page:
        a.open_notebook(page)
        yield page


@pytest.fixture
def page(opened):
    """Problem 1 is answered rightly. Only its check has been asked to run."""
    a.type_in(opened, "answer-1", RIGHT)
    expect(a.run_cell(opened, "check-1")).to_contain_text("5 of 5 marks")
    return opened


@pytest.mark.parametrize("is_run", [False, True], ids=["not run", "run"])
@pytest.mark.parametrize(
    ("answer", "marks"),
    [
        (RIGHT.replace("17/7", "9"), 4),
        (RIGHT.replace("value_1 = 17/7", ""), 4),
        (RIGHT.replace("value_1 =", "if False: value_1 ="), 4),
        (RIGHT.replace("1/7]", "1/7"), 0),
        ("1 / 0\n" + RIGHT, 0),
        ("", 0),
    ],
    ids=["changed", "line deleted", "line skipped", "bracket lost", "fails", "emptied"],
)
def test_a_check_marks_the_answer_that_is_on_the_screen(page, answer, marks, is_run):
    a.type_in(page, "answer-1", answer)
    expect(a.output_of(page, "check-1")).to_contain_text(OUTDATED)
    if is_run:
        a.run_cell(page, "answer-1")
    verdict = a.run_cell(page, "check-1")
    expect(verdict).to_contain_text(f"{marks} of 5 marks")
    expect(verdict).not_to_contain_text(OUTDATED)


def test_a_deleted_cell_takes_its_values_with_it(page):
    expect(a.run_new_cell(page, "worth = 17/7; 'Set'")).to_contain_text("Set")
    for _ in range(2):
        page.evaluate("jupyterapp.commands.execute('notebook:move-cell-up')")
    (helper,) = (name for name, cell in a.cells(page).items() if "worth =" in cell["source"])
    a.type_in(page, "answer-1", RIGHT.replace("17/7", "worth"))
    expect(a.run_cell(page, "check-1")).to_contain_text("5 of 5 marks")
    a.cell_named(page, helper).locator(".cm-content").click()
    page.evaluate("jupyterapp.commands.execute('notebook:delete-cell')")
    expect(a.output_of(page, "check-1")).to_contain_text(OUTDATED)
    expect(a.run_cell(page, "check-1")).not_to_contain_text("5 of 5 marks")
    expect(a.output_of(page, "answer-1")).to_contain_text("NameError")


def test_the_total_follows_the_work_and_an_edit_greys_only_what_it_concerns(page):
    expect(a.run_cell(page, "check-2")).to_contain_text("0 of 5 marks")
    expect(a.output_of(page, "total")).to_contain_text("Total: 5 of 29")
    expect(a.output_of(page, "total")).not_to_contain_text(OUTDATED)
    a.type_in(page, "answer-1", RIGHT.replace("17/7", "9"))
    expect(a.output_of(page, "total")).to_contain_text(OUTDATED)
    shown = {name: json.dumps(cell) for name, cell in a.cells(page).items()}
    assert [name for name in shown if OUTDATED in shown[name]] == ["check-1", "total"]
    assert SEEN_MIME in shown["check-2"] and SEEN_MIME not in shown["check-1"] + shown["total"]
    a.run_cell(page, "answer-1")
    expect(a.output_of(page, "total")).to_contain_text("Total: 4 of 29")
    expect(a.output_of(page, "total")).not_to_contain_text(OUTDATED)


def test_an_answer_that_changes_while_it_is_checked_gets_no_current_verdict(page):
    a.type_in(page, "answer-1", RIGHT + "\ninput()")
    a.cell_named(page, "check-1").locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    waiting = page.locator(".jp-Stdin-input")
    expect(waiting).to_be_visible()
    a.type_in(page, "answer-1", "value_1 = 9")
    waiting.press("Enter")
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.content.widgets.every("
        "(cell) => cell.model.executionState !== 'running')"
    )
    verdict = json.dumps(a.cells(page)["check-1"])
    assert OUTDATED in verdict or "0 of 5 marks" in verdict


def test_the_menus_run_all_goes_on_after_a_typo(page):
    a.type_in(page, "answer-1", "rose_1 = [6/7, 1/7")
    last = a.cells(page)["problem-7"]["execution_count"] or 0
    a.menu(page, "Run", "Run All Cells")
    expect(a.total_when_run(page)).to_contain_text("Total: 0 of 29")
    cells = a.cells(page)
    assert cells["problem-7"]["execution_count"] > last
    assert all(cells[f"problem-{n}"]["outputs"] for n in range(1, 8))


def test_download_names_what_is_blank_or_unreadable(page):
    a.type_in(page, "answer-1", RIGHT.replace("17/7", "'lots'"))
    assert b"lots" in a.download(page)[1]
    notice = page.locator(".ct-notice")
    expect(notice).to_contain_text("answers to problems 1, 2, 3, 4, 5, 6, 7, 1 answer that your")
    button(page, "Close").click()
    expect(notice).to_be_hidden()


def test_what_is_hidden_of_a_printout_takes_no_memory(page):
    code = """import tracemalloc
tracemalloc.start()
for n in range(5000): print(str(n) * 1000)
kept = tracemalloc.get_traced_memory()[0]
tracemalloc.stop()
f"Little is kept: {kept < 10**6}"
"""
    expect(a.run_new_cell(page, code)).to_contain_text("Little is kept: True")
    page.evaluate("jupyterapp.commands.execute('notebook:delete-cell')")


@pytest.mark.parametrize(
    ("loop", "stop"),
    [
        ("while True: pass", "[data-command='notebook:interrupt-kernel']"),
        ("n = 0\nwhile n < 10: print(n)", ".ct-bar button:text-is('Stop')"),
        ("while True: display(1)", ".ct-bar button:text-is('Stop')"),
    ],
    ids=["silent", "prints", "displays"],
)
def test_an_endless_loop_is_stopped_with_nothing_lost(page, loop, stop):
    a.type_in(page, "answer-2", loop)
    button(page, "Run all").click()
    expect(page.locator(".ct-advice")).to_contain_text("press Stop")
    work = a.download(page)[1]
    assert b"17/7" in work and len(work) < 5 * MOST_PRINTED
    assert (b"the rest is hidden" in work) == ("pass" not in loop)
    page.locator(stop).click()
    expect(page.get_by_text("You stopped this cell")).to_be_in_viewport()
    assert all(a.cells(page)[f"problem-{n}"]["outputs"] for n in range(1, 8))
    # Python gets back all but the loop.
    expect(a.run_cell(page, "check-3")).to_contain_text("0 of 3 marks")
    expect(a.run_cell(page, "total")).to_contain_text("Total: 5 of 29")
    a.type_in(page, "answer-2", "")
