"""One stored notebook, open in two tabs or in a tab and the homework page."""

import json

import pytest
from classroom import damage
from classroom import submissions as s
from lite import student as a
from web.reader import button, expect, is_uncovered

from course_tools.content.files import write_atomic

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
PIXEL += "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
AS_THE_PAGE = """async ([changes, tell]) => {
    const {update} = await import("../../_static/course-tools/notebook-store.js");
    const path = "oddments.ipynb";
    await update(path, (notebook) => {
        for (const cell of notebook.cells) Object.assign(cell, changes[cell.id]);
        return {[path]: notebook};
    });
    if (tell) new BroadcastChannel("course-tools.notebooks").postMessage({path});
}"""
STORED = """async () => {
    const {contents} = jupyterapp.serviceManager;
    const {content} = await contents.get("oddments.ipynb", {content: true});
    return Object.fromEntries(content.cells.map((cell) => [cell.id, cell.source]));
}"""
HAS = """(words) => JSON.stringify(jupyterapp.shell.currentWidget.model.toJSON()).includes(words)"""


@pytest.fixture
def page(profile):
    with profile() as opened:
        a.open_notebook(opened)
        a.type_in(opened, "answer-1", damage.FIRST + damage.SECOND)
        a.wait_until_saved(opened)
        yield opened


def test_a_second_tab_keeps_its_place_and_takes_up_every_change(page):
    other = page.context.new_page()
    a.open_notebook(other)
    place = a.cell_with(other, "value_5 =")
    a.type_in(other, "answer-5", "value_5 = 'other'")
    expect(a.run_cell(page, "check-1")).to_contain_text("5 of 5 marks")
    expect(a.run_new_cell(page, "'new' * 2")).to_contain_text("newnew")
    page.evaluate(
        "jupyterapp.shell.currentWidget.content.activeCell.model.setMetadata('k', 'tagged')"
    )
    for words in ("5 of 5 marks", "newnew", "tagged"):
        other.wait_for_function(HAS, arg=words)
    page.wait_for_function(HAS, arg="value_5 = 'other'")
    assert list(a.cells(other)) == list(a.cells(page))
    expect(place).to_be_in_viewport()
    other.keyboard.type(" # still here")
    expect(place).to_contain_text("value_5 = 'other' # still here")
    expect(a.cell_named(other, "title-5").locator("h2")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:delete-cell')")
    other.wait_for_function(f"(words) => !({HAS})(words)", arg="newnew")
    for tab in (page, other):
        expect(tab.locator(".jp-Dialog, .ct-notice a")).to_have_count(0)


def test_an_unheard_save_is_merged_and_a_clash_keeps_both_versions(page):
    page.evaluate(AS_THE_PAGE, [{"answer-2": {"source": "value_2 = 'theirs'"}}, False])
    a.type_in(page, "answer-1", "value_1 = 'mine'")
    a.wait_until_saved(page)
    stored = page.evaluate(STORED)
    assert (stored["answer-1"], stored["answer-2"]) == ("value_1 = 'mine'", "value_2 = 'theirs'")
    expect(page.locator(".ct-notice a")).to_have_count(0)

    page.evaluate(AS_THE_PAGE, [{"answer-1": {"source": "value_1 = 'rival'"}}, False])
    a.type_in(page, "answer-1", "value_1 = 'last'")
    a.wait_until_saved(page)
    assert page.evaluate(STORED)["answer-1"] == "value_1 = 'last'"
    page.locator(".ct-notice a").click()
    page.wait_for_url("**until*")
    expect(a.cell_with(page, "'rival'")).to_have_count(1)


def test_what_the_page_writes_is_shown_and_checked(page):
    expect(a.run_cell(page, "check-1")).to_contain_text("5 of 5 marks")
    expect(a.output_of(page, "total")).to_contain_text("Total: 5 of 29")
    a.wait_until_saved(page)
    photo = {"source": "![Mine](attachment:a.png)", "attachments": {"a.png": {"image/png": PIXEL}}}
    page.evaluate(
        AS_THE_PAGE, [{"answer-1": {"source": ["value_1 = 17/7"]}, "written": photo}, True]
    )
    expect(a.output_of(page, "total")).to_contain_text("Out of date")
    shown = a.cell_named(page, "written").locator("img")
    expect(shown).to_have_attribute("src", f"data:image/png;base64,{PIXEL}")
    expect(a.run_cell(page, "check-1")).to_contain_text("1 of 5 marks")
    assert PIXEL.encode() in a.download(page)[1]


def test_another_tabs_outputs_run_no_script_in_a_cell_that_was_trusted(page):
    a.run_cell(page, "setup")
    a.wait_until_saved(page)
    script = {"text/html": "<img src=x onerror='window.ran = 1'><b>Shown</b>"}
    output = {"output_type": "display_data", "data": script, "metadata": {}}
    page.evaluate(AS_THE_PAGE, [{"setup": {"outputs": [output], "metadata": {}}}, True])
    expect(a.output_of(page, "setup")).to_contain_text("Shown")
    expect(page.locator("[onerror]")).to_have_count(0)


def test_links_lead_to_a_cell_and_back_to_the_page(profile, host):
    path = host[0] / "two/lite/files/oddments.ipynb"
    notebook = s.load(path)
    notebook["metadata"]["course_tools"]["homework"] = "book/oddments.html"
    write_atomic(path, json.dumps(notebook))
    with profile() as page:
        page.goto("../two/lite/lab/index.html?path=oddments.ipynb&cell=answer-6")
        expect(a.cell_with(page, "line_6 = ...")).to_be_in_viewport()
        a.retype(page, "line_6 = ...", "line_6 = 'typed last'")
        page.get_by_role("link", name="Work in the page").click()
        page.wait_for_url("**/two/book/oddments.html")
        a.open_notebook(page, course="../two")
        assert a.cells(page)["answer-6"]["source"] == "line_6 = 'typed last'"


def test_a_phone_gives_the_notebook_its_screen(profile):
    with profile(**a.TABLET | {"viewport": {"width": 360, "height": 640}}) as page:
        a.open_notebook(page)
        page.wait_for_function("""() => {
            const {width, height} = document.querySelector(".jp-Notebook").getBoundingClientRect();
            return width >= 356 && height >= 550;
        }""")
        assert all(is_uncovered(button(page, x)) for x in ("Run all", "Download my work", "More"))
        button(page, "More").tap()
        expect(button(page, "Open a file")).to_be_in_viewport()
        page.get_by_role("menuitem", name="Run", exact=True).tap()
        expect(page.get_by_text("Run All Cells", exact=True).last).to_be_visible()


def test_cells_that_both_sides_add_to_a_notebook_with_no_ids_are_both_kept(profile):
    merge = """async (versions) => {
        const {merge} = await import("../_static/course-tools/lite/merge.js");
        const {cells, clash} = merge(...versions);
        return [[...cells.values()].map((cell) => cell.source), clash];
    }"""
    versions = [
        {"cells": [{"cell_type": "raw", "source": x} for x in sources], "metadata": {}}
        for sources in (["old"], ["old", "mine"], ["old", "theirs"])
    ]
    with profile() as page:
        page.goto("book/oddments.html")
        assert page.evaluate(merge, versions) == [["old", "mine"], True]
