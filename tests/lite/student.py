"""What a student does in JupyterLite."""

import json

from web.reader import button, expect

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
_RUN_NEW_CELL = """async (code) => {
    const panel = jupyterapp.shell.currentWidget;
    await panel.sessionContext.ready;
    // An error shows before its cell ends, and JupyterLite then drops any cell that is waiting.
    while (panel.sessionContext.session.kernel.status === "busy") {
        await new Promise((done) => setTimeout(done, 20));
    }
    await jupyterapp.commands.execute("notebook:insert-cell-below");
    panel.content.activeCell.model.sharedModel.setSource(code);
    jupyterapp.commands.execute("notebook:run-cell");
}"""
_TO_THE_END = """() => {
    const notebook = jupyterapp.shell.currentWidget.content;
    return notebook.scrollToCell(notebook.widgets.at(-1));
}"""
_SHOW = """async (id) => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const place = notebook.widgets.findIndex((cell) => cell.model.id === id);
    await notebook.scrollToItem(place, "center");
    return place;
}"""


def open_notebook(page, name="oddments", course="."):
    page.goto(f"{course}/lite/lab/index.html?path={name}.ipynb")
    expect(button(page, "Download my work")).to_be_enabled()


def press(target):
    target.wait_for()
    target.tap() if target.page.evaluate("navigator.maxTouchPoints") else target.click()


def cell_with(page, words):
    return page.locator(".jp-Cell", has=page.locator(".cm-content", has_text=words))


def retype(page, words, text):
    """Replace the cell that has these words."""
    press(cell_with(page, words).locator(".cm-content"))
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def run_new_cell(page, code):
    """Run code in a cell of its own, and give its output."""
    page.evaluate(_RUN_NEW_CELL, code)
    return page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")


def run_to_total(page):
    press(button(page, "Run all"))
    return total_when_run(page)


def total_when_run(page):
    expect(button(page, "Run all")).to_be_visible()
    # JupyterLab draws only the cells that are in view.
    page.evaluate(_TO_THE_END)
    return page.get_by_text("automatic marks.")


def wait_until_saved(page):
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")


def download(page):
    """The file's name and its bytes."""
    with page.expect_download() as coming:
        press(button(page, "Download my work"))
    return coming.value.suggested_filename, coming.value.path().read_bytes()


def choose_file(page, name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    with page.expect_file_chooser() as chooser:
        press(button(page, "Open a file"))
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def cell_named(page, name):
    """The cell with this id, scrolled into view, since JupyterLab draws no others."""
    return page.locator(f'.jp-Cell[data-windowed-list-index="{page.evaluate(_SHOW, name)}"]')


def type_in(page, name, text):
    press(cell_named(page, name).locator(".cm-content"))
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text) if text else page.keyboard.press("Delete")


def output_of(page, name):
    return cell_named(page, name).locator(".jp-OutputArea")


def run_cell(page, name):
    """Run only this cell, and give its output once it has ended."""
    press(cell_named(page, name).locator(".cm-content"))
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => {})")
    return output_of(page, name)


def cells(page):
    """The cells as the notebook has them, in view or not, by their ids."""
    notebook = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")
    return {cell["id"]: cell for cell in notebook["cells"]}


def menu(page, name, item):
    page.get_by_role("menuitem", name=name, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()
