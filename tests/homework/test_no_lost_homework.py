"""The page, other tabs, files and JupyterLite all change one notebook, and none loses any of it."""

import io
import json
import re
from base64 import b64decode, b64encode

import pytest
from classroom import submissions as s
from homework import student as a
from lite import student as lite
from PIL import Image
from web.reader import button, enter, expect

from course_tools.content import ROOT

PROGRAM = """\
def next_plays_2(payoffs, rose_counts, colin_counts):
    rows = [sum(x * n for x, n in zip(row, colin_counts)) for row in payoffs]
    cols = [sum(x * n for x, n in zip(col, rose_counts)) for col in zip(*payoffs)]
    return [rows.index(max(rows)), cols.index(min(cols))]"""
FULL = """
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...given) {
        return window.hasRoom ? put.apply(this, given) : this.transaction.abort();
    };
"""
UPLOAD = """(content) => new Promise((done) => {
    indexedDB.open("JupyterLite Storage - /games/lite/").onsuccess = ({target}) => {
        const files = target.result.transaction("files", "readwrite").objectStore("files");
        files.put({type: "file", format: "base64", content}, "oddments.ipynb");
        files.transaction.oncomplete = () => done();
    };
})"""
HUNG = "IDBFactory.prototype.open = () => ({})"
BLOCKED = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }"


def open_with(page, course, name="oddments", **sources):
    """Open the instructor's own handout in the page, with these cells changed."""
    notebook = s.blank(course, name)
    for cell, text in sources.items():
        s.cell(notebook, cell.replace("_", "-"))["source"] = text
    a.choose(a.open_page(page, name), "Open a file", a.as_file("mine (2).ipynb", notebook))
    expect(page.locator("#hand-in")).to_contain_text("mine (2).ipynb is open.")
    return notebook


def open_latest_copy(page, words=""):
    if not page.locator(".ct-copies[open]").count():
        page.locator(".ct-copies summary").tap()
    page.locator(".ct-copies button", has_text=words).first.tap()


def test_page_to_notebook_to_page_with_a_program_and_a_photo(page, device, course):
    enter(a.problem(a.open_page(page, "coding"), 1), {"rose": ["7/12", "5/12"], "value": "11/3"})
    page.get_by_label("Your answer").fill("See the photo: $p = 7/12$")
    a.choose(page, "Add a photo", a.photo())
    expect(page.locator(".ct-photos img")).to_be_visible()
    expect(a.problem(page, 2)).to_contain_text("next_plays_2")
    a.problem(page, 2).get_by_role("link", name="Open it in the notebook").tap()

    page.wait_for_url("**/lite/**")
    lite.retype(page, "def next_plays_2", PROGRAM)
    expect(lite.run_to_total(page)).to_contain_text("Total: 5 of 10")
    button(page, "More").tap()
    page.get_by_role("link", name="Work in the page").tap()

    expect(a.boxes(page, 1, "value")).to_have_value("11/3")
    expect(page.locator(".ct-gaps")).to_contain_text("Problem 2 is answered in the notebook")
    enter(a.problem(page, 1), {"colin": ["1/3", "2/3"]})
    file, work = a.download(page)
    assert a.source(work, "answer-2") == PROGRAM
    assert s.cell(work, "check-2")["outputs"] and not s.cell(work, "check-1")["outputs"]
    ((name, picture),) = s.cell(work, "written-4")["attachments"].items()
    assert a.source(work, "written-4").endswith(f"$p = 7/12$\n\n![My working](attachment:{name})")
    assert Image.open(io.BytesIO(b64decode(picture["image/jpeg"]))).size == (1350, 1800)

    other = a.open_page(device(), "coding")
    a.choose(other, "Open a file", a.as_file(file, work))
    expect(other.locator(".ct-total")).to_have_text("3 of 7 marks")
    expect(other.locator(".ct-photos img")).to_be_visible()
    for cell in work["cells"]:
        cell["metadata"].pop("trusted", None)
    assert a.download(other) == (file, work)
    s.submit(course, "ann", work, "coding")
    # Problem 3 is blank, and its answer may be in the photo.
    assert a.graded(course, "coding") == {"ann": ("needs-attention", 6)}


def test_two_tabs_keep_each_others_work_through_a_reload(page):
    one, two = a.open_page(page), a.open_page(page.context.new_page())
    # A tab that a phone has put to sleep hears nothing.
    two.evaluate("BroadcastChannel.prototype.postMessage = () => {}")
    a.boxes(one, 1, "value").fill("17/7")
    expect(a.boxes(two, 1, "value")).to_have_value("17/7")
    a.boxes(two, 1, "rose").first.fill("6/7")
    two.get_by_label("Your answer").fill("From the second tab.")
    a.saved(two)
    one.evaluate("""() => {
        const box = document.querySelector("textarea");
        box.value = "From the first.";
        box.dispatchEvent(new Event("input"));
    }""")
    a.saved(one)
    two.reload()
    for tab in (one, two):
        expect(a.boxes(tab, 1, "value")).to_have_value("17/7")
        expect(a.boxes(tab, 1, "rose").first).to_have_value("6/7")
        both = "From the second tab.\n\nFrom the first."
        expect(tab.get_by_label("Your answer")).to_have_value(both)


@pytest.mark.parametrize("storage", [FULL, HUNG, BLOCKED], ids=["full", "hung", "blocked"])
def test_the_page_says_when_it_cannot_save_and_the_download_has_everything(page, storage):
    page.add_init_script(storage)
    a.open_page(page).get_by_label("Your answer").press_sequentially("Kept")
    a.boxes(page, 1, "value").fill("17/7")
    expect(page.get_by_role("alert")).to_contain_text("not saving")
    expect(page.locator(".ct-saved")).to_have_text("Not saved")
    work = a.download(page)[1]
    assert '"17/7"' in a.source(work, "answer-1") and a.source(work, "written") == "Kept"
    if storage == FULL:
        page.evaluate("window.hasRoom = true")
        page.get_by_label("Your answer").press_sequentially("!")
        a.saved(page)
        assert a.source(a.stored(page), "written") == "Kept!"
        assert '"17/7"' in a.source(a.stored(page), "answer-1")


def test_answers_typed_as_python_are_shown_and_their_comments_stay(page, course):
    text = "rose_3 = (1/4,\n  .75)  # I think\n\n# Not sure\ncolin_3 = ...\nvalue_3 = - 3/2"
    open_with(page, course, answer_3=text)
    expect(a.boxes(page, 3, "rose").last).to_have_value(".75")
    expect(a.boxes(page, 3, "value")).to_have_value("-3/2")
    a.boxes(page, 3, "colin").last.fill("1")
    assert a.source(a.download(page)[1], "answer-3") == text.replace("...", "[0, 1]")


@pytest.mark.parametrize(
    "line", ["rose_3 = [p, 1 - p]", "rose_3 = [1, 2, 3]", "rose_3 = [1/2, 1/2", " rose_3 = ..."]
)
def test_the_page_never_overwrites_what_it_cannot_show(page, course, line):
    text = f"{line}\ncolin_3 = ...\nvalue_3 = 4"
    open_with(page, course, answer_3=text)
    card = a.problem(page, 3)
    expect(card.locator("pre")).to_have_text(text)
    expect(a.boxes(page, 3, "value")).to_be_hidden()
    expect(page.locator(".ct-total")).to_have_text("0 of 26 marks")
    a.boxes(page, 1, "value").fill("1")
    assert a.source(a.download(page)[1], "answer-3") == text
    button(card, "Answer it here instead").tap()
    expect(a.boxes(page, 3, "value")).to_be_empty()
    expect(a.boxes(page, 1, "value")).to_have_value("1")
    a.saved(page)
    page.reload()
    open_latest_copy(page)
    expect(card.locator("pre")).to_have_text(text)


def test_an_answer_that_another_cell_sets_is_not_marked_here(page, course):
    sets = s.new_cell("if True:\n    x, value_1 = 4, 5\nrose_2[0] += 1")
    reads = s.new_cell('print("value_3 =", max(rose_3), sep="")\nif value_4 >= 0: y = value_5')
    notebook = s.insert(s.blank(course), "answer-1", sets, reads)
    a.choose(a.open_page(page), "Open a file", a.as_file("a.ipynb", notebook))
    expect(a.problem(page, 1)).to_contain_text("Another cell of your notebook also answers")
    expect(page.locator(".ct-total")).to_have_text("0 of 19 marks")


def test_a_new_id_starts_the_problems_again_and_the_last_ones_work_is_kept(page, course):
    a.give_id(a.open_page(page, "week"), "1001")
    enter(a.problem(page, 1), a.problems_of(course, "week", "1001")[1].answers)
    page.get_by_label("Your answer").fill("Ann's essay")
    for same in ("\u200e01001", "١٠٠١"):
        a.give_id(page, same)
        expect(page.locator(".ct-total")).to_have_text("10 of 13 marks")
    a.give_id(page, "1002")
    expect(page.locator(".ct-id")).to_contain_text("This id has other numbers")
    expect(page.locator(".ct-gaps")).to_contain_text("Problem 1 is blank.")
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Start afresh").tap()
    expect(page.get_by_label("Your answer")).to_be_empty()
    a.saved(page)
    page.reload()
    open_latest_copy(page, "id 1001")
    expect(page.locator(".ct-total")).to_have_text("10 of 13 marks")
    expect(page.get_by_label("Your answer")).to_have_value("Ann's essay")


def test_answers_follow_their_questions_when_those_are_moved_or_reworded(page, course):
    old = s.blank(course, "coding")
    s.cell(old, "answer-1")["source"] = "rose_1 = ...\ncolin_1 = ...\nvalue_1 = '11/3'"
    s.cell(old, "written-4")["source"] = "My essay"
    text = re.sub(r"(_|-|\(|Problem )1\b", r"\g<1>9", json.dumps(old["cells"][2:6]))
    old["cells"][2:6] = json.loads(text.replace("-9, 6", "-1, 6"))
    s.cell(old, "title-4")["source"] = "## Problem 2\n\nShow all your working."
    a.choose(a.open_page(page, "coding"), "Open a file", a.as_file("old.ipynb", old))
    button(page, "Use the latest questions").tap()
    expect(page.locator(".ct-total")).to_have_text("1 of 7 marks")
    expect(page.get_by_label("Your answer")).to_have_value("My essay")


def test_a_page_from_before_the_site_was_published_again_brings_no_old_questions(page, course):
    newer = open_with(page, course, problem_3='assignment.ask(3, "solve-game", seed=77)')
    stamped = newer | {"metadata": {"course_tools": {"edition": "newer"}}}
    page.route("**/notebooks/oddments.ipynb", lambda route: route.fulfill(json=stamped))
    a.saved(page)
    with page.expect_event("load"):
        button(page, "Use the latest questions").tap()
    assert a.stored(page)["cells"] == newer["cells"]


def test_other_questions_are_never_answered_as_these(page, course):
    answers = {f"answer_{n}": f"rose_{n} = ...\ncolin_{n} = ...\nvalue_{n} = 9" for n in (3, 5)}
    answers["answer_5"] += "\npayoffs_5 = ..."
    old = open_with(page, course, problem_3='assignment.ask(3, "solve-game", seed=77)', **answers)
    expect(page.get_by_text("does not match this page")).to_be_visible()
    expect(a.problem(page, 3)).to_be_hidden()
    assert a.download(page)[1]["cells"] == old["cells"]
    button(page, "Use the latest questions").tap()
    expect(a.boxes(page, 5, "value")).to_have_value("9")
    expect(a.boxes(page, 3, "value")).to_be_empty()
    a.saved(page)
    page.get_by_role("link", name="open this work as a notebook").tap()
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
    kept = page.evaluate("""async () => {
        const {contents} = jupyterapp.serviceManager;
        const {path} = (await contents.get("")).content.find((x) => x.name.includes(" until "));
        return (await contents.get(path, {content: true})).content;
    }""")
    assert a.source(kept, "answer-3") == answers["answer_3"]


def test_a_wrong_file_changes_nothing(page, course):
    a.boxes(a.open_page(page), 1, "value").fill("17/7")
    for name, content, words in [
        ("week.ipynb", s.blank(course, "week"), "week.ipynb does not have this page’s"),
        ("empty.ipynb", b"", "empty.ipynb is empty or damaged."),
        ("a.pdf", b"%PDF", "a.pdf is not a notebook."),
    ]:
        a.choose(page, "Open a file", a.as_file(name, content))
        expect(page.locator("#hand-in .ct-status")).to_contain_text(words)
    a.choose(page, "Add a photo", a.as_file("IMG.heic", b"no picture"))
    expect(page.locator(".ct-written .ct-status")).to_contain_text("IMG.heic cannot be read")
    expect(a.boxes(page, 1, "value")).to_have_value("17/7")
    assert a.source(a.stored(page), "written") == "YOUR ANSWER HERE"


def test_a_photo_can_be_removed(page):
    a.open_page(page).get_by_label("Your answer").fill("Two photos")
    a.choose(page, "Add a photo", [a.photo(), a.photo()])
    expect(page.locator(".ct-photos img")).to_have_count(2)
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Remove photo 1").tap()
    expect(page.locator(".ct-photos img")).to_have_count(1)
    cell = s.cell(a.download(page)[1], "written")
    (name,) = cell["attachments"]
    assert cell["source"] == f"Two photos\n\n![My working](attachment:{name})"


def test_a_notebook_from_an_earlier_release_opens_whole(page):
    worked = s.load(ROOT / "tests/releases/v2/worked.ipynb")
    a.choose(a.open_page(page), "Open a file", a.as_file("worked.ipynb", worked))
    # It has variants, which this assignment has not.
    expect(page.get_by_text("does not match this page")).to_be_visible()
    assert a.download(page)[1]["cells"] == worked["cells"]
    button(page, "Use the latest questions").tap()
    expect(page.get_by_label("Your answer")).to_have_value(a.source(worked, "written"))
    expect(page.locator(".ct-total")).to_have_text("0 of 29 marks")


def test_a_notebook_that_jupyterlite_stored_as_an_upload_opens(page, course):
    notebook = s.blank(course)
    s.cell(notebook, "written")["source"] = "Für Rose"
    a.boxes(a.open_page(page), 1, "value").fill("1")
    a.saved(page)
    page.evaluate(UPLOAD, b64encode(json.dumps(notebook, ensure_ascii=False).encode()).decode())
    expect(a.open_page(page).get_by_label("Your answer")).to_have_value("Für Rose")
