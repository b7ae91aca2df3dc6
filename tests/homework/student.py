"""What a student does in an assignment's page, and what their instructor then does."""

import csv
import io
import json

from classroom import submissions as s
from PIL import Image
from web.reader import button, expect

from course_tools.cli import main
from course_tools.content.paper import set_paper

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
_STORED = """async (path) => {
    const {update} = await import("../_static/course-tools/notebook-store.js");
    return update(path, () => ({}));
}"""


def open_page(page, name="oddments"):
    page.goto(f"homework/{name}.html")
    expect(page.locator(".ct-saved")).not_to_be_empty()
    return page


def problem(page, number):
    return page.locator(f'form[data-problem="{number}"]')


def boxes(page, number, part):
    return problem(page, number).locator(f"[data-part={part}] [type=text]")


def give_id(page, student):
    page.get_by_label("Your student id").fill(student)
    button(page, "Start").click()
    expect(problem(page, 1).locator(".ct-part").first).to_be_visible()


def problems_of(course, name, student=""):
    master = course.master(name)
    paper = set_paper(master.path, master.notebook.cells, student, variants=False)
    return {check.number: check.problem for check in paper.checks.values()}


def saved(page):
    expect(page.locator(".ct-saved")).to_have_text("Saved")


def stored(page, path="oddments.ipynb"):
    return page.evaluate(_STORED, path)


def download(page, press=lambda x: x.click()):
    """The file's name and its notebook."""
    with page.expect_download() as coming:
        press(button(page, "Download my work"))
    return coming.value.suggested_filename, json.loads(coming.value.path().read_bytes())


def source(notebook, name):
    return "".join(s.cell(notebook, name)["source"])


def as_file(name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def choose(page, words, file):
    with page.expect_file_chooser() as chooser:
        button(page, words).click()
    chooser.value.set_files(file)


def photo():
    """A phone's photo, 3000 wide and 4000 high, stored on its side."""
    picture, data = Image.new("RGB", (4000, 3000), "ivory"), io.BytesIO()
    tags = picture.getexif()
    tags[0x0112] = 6
    picture.save(data, "JPEG", exif=tags)
    return as_file("IMG_0042.jpg", data.getvalue())


def graded(course, name):
    """Each student's status and automatic marks, by `grade`."""
    assert main(["grade", name, "--course", str(course.root)]) == 0
    with (course.root / "reports" / name / "grades.csv").open(encoding="utf-8-sig") as sheet:
        statuses = {row["student_id"]: row["status"] for row in csv.DictReader(sheet)}
    return {x: (status, _marks(course, x, name)) for x, status in statuses.items()}


def autograded(course, name, student):
    """The automatic marks, by nbgrader's own command."""
    s.nbgrader(course, "autograde", name, "--force", "--student", student)
    return _marks(course, student, name)


def _marks(course, student, name):
    return round(sum(x or 0 for x in s.marks(course, student, name).values()), 2)
