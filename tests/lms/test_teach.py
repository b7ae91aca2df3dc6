"""`course-tools teach`, with the real JupyterLab and formgrader in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from course_tools.classroom.course import Course
from course_tools.classroom.grade import grade_class
from course_tools.cli import main

pytestmark = pytest.mark.slow
STUDENTS_PAGE = "<p>As sent</p><script>document.body.textContent = 'It ran'</script>"


@pytest.fixture(scope="module")
def taught(template, work, tmp_path_factory):
    """A graded course, and `teach` run from outside it with this Python off the PATH."""
    course = Course(shutil.copytree(template, tmp_path_factory.mktemp("teach") / "my course"))
    submitted = course.folder("submitted", "ann", "oddments")
    submitted.mkdir(parents=True)
    (submitted / "oddments.ipynb").write_text(work(written="To balance."), encoding="utf-8")
    (submitted / "page.html").write_text(STUDENTS_PAGE, encoding="utf-8")
    grade_class(course, "oddments")
    # `nbgrader autograde` does this with a student's other files.
    shutil.copy(submitted / "page.html", course.folder("autograded", "ann", "oddments"))
    process = psutil.Popen(
        [sys.executable, "-m", "course_tools", "teach", "--course", "my course", "--no-browser"],
        cwd=course.root.parent,
        env=os.environ | {"PATH": os.defpath, "JUPYTER_CONFIG_DIR": str(course.root / ".jupyter")},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    try:
        said = ""
        while "Ctrl-C" not in said:
            said += next(process.stdout)
        addresses = dict(re.findall(r"  (.+): +(http://\S+)", said))
        yield SimpleNamespace(course=course, process=process, addresses=addresses)
    finally:
        if process.poll() is None:
            process.terminate()
        process.wait(120)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def test_the_report_the_panel_and_the_formgrader_in_jupyterlab(taught, page, sheet):
    lab = taught.addresses["JupyterLab"]
    page.goto(lab.replace("/lab?", "/lab/tree/reports/oddments/index.html?"))
    viewer = page.frame_locator(".jp-HTMLViewer iframe")
    viewer.get_by_role("link", name="ann").first.click()
    viewer.get_by_text("Feedback for ann").wait_for()
    assert not page.get_by_text("Trust HTML").count()
    page.evaluate("history.back()")
    viewer.get_by_role("link", name="grades.csv").click()
    viewer.get_by_text(re.compile("on your computer.*ann,,graded", re.DOTALL)).wait_for()

    page.goto(lab.replace("/lab?", "/lab/tree/source/oddments/oddments.ipynb?"))
    page.get_by_text("Python 3 | Idle").wait_for()
    page.get_by_role("tab", name="Create Assignment").click()
    page.get_by_text("Total points").wait_for()
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Formgrader").click()
    formgrader = page.frame_locator("iframe[src*=formgrader]")
    formgrader.get_by_role("link", name="oddments", exact=True).wait_for()
    formgrader.get_by_role("link", name="Manual Grading").click()
    formgrader.locator("a[href$='gradebook/oddments']").click()
    formgrader.locator("a[href$='gradebook/oddments/oddments']").click()
    formgrader.get_by_role("link", name="Submission #1").click()
    formgrader.get_by_text("To balance.").wait_for()
    frame = next(x for x in page.frames if "/submissions/" in x.url)
    frame.wait_for_function("window.formgrader?.grades?.loaded")
    with page.expect_response(lambda x: x.request.method == "PUT" and "/grade/" in x.url):
        frame.fill("#written", "2.5")
        frame.locator("#written").blur()
    assert not page.locator(".jp-Dialog").count()
    before = float(sheet(taught.course)["ann"]["score"])
    grade_class(taught.course, "oddments")
    assert float(sheet(taught.course)["ann"]["score"]) == before + 2.5


def test_one_link_leads_to_another_in_jupyterlab_with_no_login(taught, page):
    assert main(["term", "--course", str(taught.course.root)]) == 0
    page.goto(taught.addresses["JupyterLab"].replace("/lab?", "/lab/tree/reports/term.html?"))
    viewer = page.get_by_role("tabpanel", name="term.html").frame_locator("iframe")
    viewer.get_by_role("link", name="oddments").first.click()
    viewer.get_by_role("link", name="grades.csv").wait_for()
    viewer.get_by_role("link", name="ann").first.click()
    viewer.get_by_text("Feedback for ann").wait_for()


def test_the_printed_addresses_work_in_a_tab_of_their_own(taught, page):
    page.goto(taught.addresses["Report on oddments"])
    with page.expect_download() as download:
        page.get_by_role("link", name="grades.xlsx").click()
    assert download.value.path().read_bytes().startswith(b"PK")
    page.get_by_role("link", name="ann").first.click()
    page.get_by_text("Feedback for ann").wait_for()
    page.context.clear_cookies()
    page.reload()
    assert "/login" in page.url
    page.goto(taught.addresses["Formgrader"])
    page.get_by_role("link", name="oddments", exact=True).wait_for()


def test_a_students_page_runs_no_script(taught, page):
    with taught.course.gradebook() as book:
        submission = book.find_submission_notebook("oddments", "oddments", "ann").id
    for place in ("files/submitted/ann/oddments", f"formgrader/submissions/{submission}"):
        page.goto(taught.addresses["JupyterLab"].replace("/lab?", f"/{place}/page.html?"))
        assert page.inner_text("body") == "As sent"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a Unix signal")
def test_ctrl_c_leaves_no_process(taught):
    family = [taught.process, *taught.process.children(recursive=True)]
    listening = [c for p in family for c in p.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    taught.process.send_signal(signal.SIGINT)
    assert taught.process.wait(120) == 0
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_a_folder_that_is_no_course_gets_one_line(tmp_path, capsys):
    assert main(["teach", "--course", str(tmp_path)]) == 1
    assert "is not a course" in capsys.readouterr().err
