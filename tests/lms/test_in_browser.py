"""Marking in the real formgrader, and the pages as a browser shows them."""

import base64
import io
import json
import os
import secrets
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager

from course_tools import plot
from course_tools.classroom.grade import grade_class


@contextmanager
def jupyter(course, runtime):
    """A Jupyter server in the course folder, on a free loopback port: its address and token."""
    token = secrets.token_hex(8)
    settings = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", "--port=0", "--allow-root"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(command, cwd=course.root, env=os.environ | settings, **quiet)
    try:
        deadline = time.monotonic() + 180
        while not (found := [x for x in runtime.glob("jpserver-*.json") if x.stat().st_size]):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        yield json.loads(found[0].read_text(encoding="utf-8"))["url"], token
    finally:
        server.kill()
        server.wait()


def pictured(work):
    text = r"Because it must balance. So $p = \frac{6}{7}$, as **here**: ![](attachment:image.png)"
    notebook, picture = json.loads(work(written=text)), io.BytesIO()
    plot([[1, 3], [11, -1]]).figure.savefig(picture, format="png", dpi=50)
    attached = {"image.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    next(x for x in notebook["cells"] if x["id"] == "written")["attachments"] = attached
    return notebook


def shows_the_answer(page):
    answer = page.get_by_text("Because it must balance.")
    assert answer.locator("strong").inner_text() == "here"
    top, bottom = (x.bounding_box() for x in answer.locator("mfrac mn").all())
    assert top["y"] < bottom["y"] and answer.locator("img").evaluate("x => x.naturalWidth") > 0


def test_a_mark_given_in_the_formgrader_reaches_the_sheets(
    browser, course, work, make_zip, sheet, tmp_path
):
    download = make_zip({"a_1_10_oddments.ipynb": json.dumps(pictured(work))})
    grade_class(course, "oddments", download)
    before = sheet(course)["1"]
    assert before["note"] == "1 written answer still to mark."
    with course.gradebook() as book:
        submission = book.find_submission_notebook("oddments", "oddments", "1").id
    with jupyter(course, tmp_path / "runtime") as (url, token), browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}lab?token={token}", wait_until="commit")
        page.goto(f"{url}formgrader/submissions/{submission}/")
        page.get_by_text("Because it must balance.").wait_for()
        shows_the_answer(page)
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        for field, text in (("#written", "2.5"), ("#written-comment", "Say *why* it must.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()
    grade_class(course, "oddments", download)
    after = sheet(course)["1"]
    assert (float(after["score"]), after["note"]) == (float(before["score"]) + 2.5, "")
    assert sheet(course, "canvas")[2][-1] == after["score"]
    feedback = course.folder("feedback", "1", "oddments") / "oddments.html"
    with browser.new_page(offline=True) as page:
        page.goto(feedback.as_uri())
        shows_the_answer(page)
        assert page.inner_text("blockquote em") == "why"


def test_the_pages_fit_a_phone_and_are_accessible(browser, axe, course, work, make_zip):
    files = {f"{'long' * 20}_1_10_x.ipynb": work(rose_1="[1/7, 6/7]"), "b_2_11_x.pdf": "%PDF"}
    report = grade_class(course, "oddments", make_zip(files))
    for scheme in ("light", "dark"):
        size = {"width": 320, "height": 640}
        with browser.new_page(viewport=size, color_scheme=scheme, bypass_csp=True) as page:
            page.goto((report.folder / "index.html").as_uri())
            assert axe(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            page.get_by_role("link", name="longlong").click()
            page.get_by_text("The question").first.click()
            assert "other row's oddment" in page.inner_text("section")
            assert axe(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") == 320


AS_TYPED = [
    "<script>document.title = 'It ran'</script> <img src=x onerror=alert(1) x y>",
    "=1+1 costs $5 or $10, and a_1 * b_2 [x](y z) &amp; @@0@@",
]


def test_canvass_feedback_in_jupyterlab(browser, course, work, make_zip, tmp_path):
    notebook = pictured(work)
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    table = "|a|b|\n|-|-|\n|$|x|<1$|`<b>\\|`|"
    cells["written"]["source"] += f"\n\n{AS_TYPED[0]}\n\n{table}\n\n2<sup>3</sup>"
    cells["answer-1"]["source"] += "\nnote = '''\n```\n<b>$1 and $2</b>\n'''"
    grade_class(course, "oddments", make_zip({"a_1_10_oddments.ipynb": json.dumps(notebook)}))
    with course.gradebook() as book:
        comment = book.find_comment("written", "oddments", "oddments", "1")
        comment.manual_comment = AS_TYPED[1].replace("&", "&amp;") + "\n\n$$q^2$$"
        book.db.commit()
    with zipfile.ZipFile(grade_class(course, "oddments").folder / "canvas-feedback.zip") as archive:
        archive.extractall(course.root)
    size = {"width": 1280, "height": 7000}
    with jupyter(course, tmp_path / "run") as (url, token), browser.new_page(viewport=size) as page:
        page.set_default_timeout(120_000)
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}lab/tree/student_1_10_feedback.ipynb?token={token}")
        last = page.locator(".jp-RenderedMarkdown", has_text="Because it must balance.")
        for maths in ("mjx-mfrac", "td mjx-container", "blockquote mjx-msup"):
            last.locator(maths).wait_for()
        assert last.locator("mjx-merror").count() == 0
        assert last.locator("img").evaluate("x => x.naturalWidth") > 0
        assert last.locator("td code").inner_text() == "<b>|"
        assert last.locator("sup").inner_text() == "3"
        shown = page.locator(".jp-Notebook").inner_text()
        for text in (*AS_TYPED, "```\n<b>$1 and $2</b>", "29 out of 32"):
            assert text in shown
        assert page.locator(".jp-RenderedMarkdown .ct-blocks table").count() > 0
        assert not page.locator(".jp-Dialog").count()
