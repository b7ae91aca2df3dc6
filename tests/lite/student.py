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


def open_notebook(page, name="oddments", course="."):
    page.goto(f"{course}/lite/lab/index.html?path={name}.ipynb")
    expect(button(page, "Download to hand in")).to_be_enabled()


def press(target):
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
        press(button(page, "Download to hand in"))
    return coming.value.suggested_filename, coming.value.path().read_bytes()


def choose_file(page, name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    with page.expect_file_chooser() as chooser:
        press(button(page, "Open a file"))
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})
