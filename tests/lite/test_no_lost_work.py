"""Closed tabs, second tabs, other devices, fresh starts and new editions."""

import json

import pytest
from classroom import submissions as s
from lite import student as a
from web.reader import button, expect

from course_tools.content.files import write_atomic

MINE = "rose_1 = 'mine'"
HOLD_THE_STORE = """() => new Promise((held) => {
    window.isHeld = true;
    indexedDB.open("JupyterLite Storage - /courses/one/lite/").onsuccess = ({target}) => {
        const files = target.result.transaction("files", "readwrite").objectStore("files");
        const hold = () => held(window.isHeld && (files.count().onsuccess = hold) && true);
        hold();
    };
})"""


@pytest.fixture
def page(profile):
    """The oddments notebook, with some work typed in."""
    with profile() as opened:
        a.open_notebook(opened)
        a.retype(opened, "row_oddments_1 = ...", MINE)
        yield opened


def has(page, words):
    expect(a.cell_with(page, words)).to_have_count(1)


def test_work_outlives_its_tab_follows_a_second_one_and_stays_in_its_course(page):
    a.wait_until_saved(page)
    other = page.context.new_page()
    a.open_notebook(other)
    a.retype(other, MINE, "rose_1 = 'newer'")
    a.wait_until_saved(other)
    other.close()
    has(page, "newer")
    a.wait_until_saved(page)
    a.open_notebook(page, course="../two")
    has(page, "row_oddments_1 = ...")


def test_a_new_edition_is_announced_and_starting_afresh_keeps_the_old_work(page, host):
    a.wait_until_saved(page)
    expect(page.locator(".ct-notice")).to_be_empty()
    path = host[0] / "one/lite/files/oddments.ipynb"
    old, new = path.read_bytes(), s.load(path)
    new["metadata"]["course_tools"]["edition"] = "another"
    s.cell(new, "answer-1")["source"] = "corrected = ..."
    write_atomic(path, json.dumps(new))
    try:
        page.reload()
        expect(page.locator(".ct-notice")).to_contain_text("a newer version")
        page.once("dialog", lambda dialog: dialog.accept())
        button(page, "Start afresh").click()
        has(page, "corrected = ...")
        expect(page.locator(".ct-notice")).to_contain_text("earlier work is kept")
        expect(page.locator(".ct-notice")).not_to_contain_text("newer")
        a.wait_until_saved(page)
        page.locator(".ct-notice a").click()
        has(page, MINE)
    finally:
        write_atomic(path, old)


def test_a_file_from_elsewhere_opens_and_replaces_nothing(page):
    notebook = json.loads(a.download(page)[1].replace(b"'mine'", b"'from my phone'"))
    for name, content in {"a.pdf": b"%PDF", "a.ipynb": b"", "b.ipynb": b'{"cells": 3}'}.items():
        a.choose_file(page, name, content)
        fault = "not a notebook" if name == "a.pdf" else "empty or damaged"
        expect(page.locator(".ct-notice")).to_contain_text(f"{name} is {fault}")
    a.choose_file(page, "oddments (2).ipynb.txt", b"\xef\xbb\xbf" + json.dumps(notebook).encode())
    has(page, "from my phone")
    expect(page.locator(".ct-notice a")).to_contain_text("oddments until ")
    assert a.download(page)[0] == "oddments.ipynb"

    del notebook["metadata"]["course_tools"]
    script = {"text/html": "<img src=x onerror='window.ran = 1'><b>Shown</b>"}
    output = {"output_type": "display_data", "data": script, "metadata": {}}
    s.cell(notebook, "setup").update(outputs=[output], metadata={"trusted": True})
    a.choose_file(page, "Week 3 #2.ipynb", notebook)
    expect(page.get_by_text("Shown", exact=True)).to_be_visible()
    assert a.download(page)[0] == "Week 3 _2.ipynb" and not page.evaluate("window.ran")
    expect(button(page, "Start afresh")).to_be_disabled()


def test_a_download_has_the_students_id_and_names_blanks_before_python_starts(page):
    notebook = json.loads(a.download(page)[1])
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("= ...", "= 1").replace("YOUR ANSWER", "Mine")
    s.cell(notebook, "answer-2")["source"] = 'student_id = "Ann 7"\nvalue_2 = ...  # one number'
    page.context.route("**/pyodide.asm.wasm", lambda route: None)
    a.choose_file(page, "oddments.ipynb", notebook)
    expect(page.locator(".ct-notice")).to_contain_text("earlier work is kept")
    assert a.download(page)[0] == "Ann7_oddments.ipynb"
    expect(page.locator(".ct-notice")).to_have_text("Blank or unreadable: value_2.")


def test_a_full_store_is_announced_and_the_work_can_still_be_downloaded(page):
    page.evaluate("IDBObjectStore.prototype.put = () => { throw new Error('Full') }; 0")
    page.keyboard.insert_text(" # more")
    expect(page.get_by_text("NOT being saved")).to_be_visible()
    assert b"# more" in a.download(page)[1]


def test_a_save_that_hangs_is_not_shown_as_saved(page):
    a.wait_until_saved(page)
    page.evaluate(HOLD_THE_STORE)
    page.keyboard.insert_text(" # more")
    expect(page.get_by_text("NOT being saved")).to_be_visible()
    assert b"# more" in a.download(page)[1]
    page.evaluate("window.isHeld = false")
    expect(page.get_by_text("saved in this browser only")).to_be_visible()
    a.wait_until_saved(page)
    page.reload()
    has(page, "# more")


def test_typing_while_python_starts_is_kept_and_an_error_is_pointed_out(page):
    held = []
    page.context.route("**/pyodide.asm.wasm", lambda route: held.append(route))
    a.wait_until_saved(page)
    page.reload()
    button(page, "Run all").click()
    a.retype(page, MINE, "value_1 = ")
    expect(button(page, "Starting Python…")).to_be_visible()
    expect(page.locator(".jp-OutputArea table").first).to_be_attached()
    page.context.unroute_all()
    expect(button(page, "Run all")).to_be_visible()
    page.keyboard.type("17/7")
    has(page, "value_1 = 17/7")
    expect(a.total_when_run(page)).to_contain_text("Total: 0 of 29")
    button(page, "Go to the error").click()
    expect(page.locator(".jp-OutputArea", has_text="SyntaxError").first).to_be_in_viewport()
    expect(a.run_to_total(page)).to_contain_text("Total: 1 of 29")
    expect(button(page, "Go to the error")).to_be_hidden()


def test_what_an_upload_overwrites_is_kept(page):
    theirs = a.download(page)[1].replace(b"'mine'", b"'theirs'")
    a.wait_until_saved(page)
    with page.expect_file_chooser() as chooser:
        page.get_by_title("Upload Files").first.click()
    chooser.value.set_files({"name": "oddments.ipynb", "mimeType": "text/plain", "buffer": theirs})
    page.get_by_role("button", name="Overwrite").click()
    has(page, "theirs")
    a.wait_until_saved(page)
    page.locator(".ct-notice a").click()
    page.wait_for_url("**until*")
    has(page, MINE)
