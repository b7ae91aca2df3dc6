"""A marker at a page."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect


@contextmanager
def opened(browser, path, **options):
    """The page, which must make no request and raise no error."""
    with browser.new_context(offline=True, **options) as context:
        page, faults = context.new_page(), []
        page.on(
            "request", lambda x: x.url.startswith(("file:", "data:", "blob:")) or faults.append(x)
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(Path(path).resolve().as_uri())
        expect(page.locator("#heading")).to_contain_text("Answer")
        yield page
        assert faults == [] and page.evaluate("window.ran") is None


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def comment(page, text):
    press(page, "c")
    page.keyboard.insert_text(text)


def save(page, key="Control+s"):
    with page.expect_download() as download:
        press(page, key)
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)
