"""A plot is marked by the instructor, who must get to see it wherever the student drew it."""

import pytest
from classroom import submissions as s

from course_tools.classroom.course import create_course
from course_tools.classroom.grade import grade_class
from course_tools.content import code

pytestmark = pytest.mark.slow
NAME = "graphical-method"
DRAWING = "import matplotlib.pyplot as plt\nplt.plot([0, 1], [4, -2])\nplt.show()"
PLACES = ["title-plot", "plot", "answer-1", "written", "total"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("plots") / "course", [NAME])

    def undrawn():
        return s.solved(course, NAME, only=["answer-1", "written"])

    s.submit(course, "reference", s.solved(course, NAME), NAME)
    s.submit(course, "blank", undrawn(), NAME)
    for place in PLACES:
        s.submit(course, f"below-{place}", s.insert(undrawn(), place, s.new_cell(DRAWING)), NAME)
    stripped = undrawn()
    s.cell(stripped, "plot")["source"] = DRAWING
    for k, cell in enumerate(stripped["cells"]):
        cell.update(metadata={}, id=f"cell-{k}")
    s.submit(course, "stripped", stripped, NAME)
    s.submit(course, "photo", undrawn(), NAME)
    s.submit(course, "photo", b"\x89PNG\r\n\x1a\n", NAME, file="graph.png")
    pasted, broken, earlier = undrawn(), undrawn(), undrawn()
    cell = s.cell(pasted, "plot")
    del cell["outputs"], cell["execution_count"]
    cell.update(cell_type="markdown", source="![](attachment:a.png)")
    cell["attachments"] = {"a.png": {"image/png": "iVBORw0KGgo="}}
    s.cell(broken, "plot")["source"] = "import matplotlib.pyplot as plt\nxs = lost\nplt.title(xs)"
    added = ["title-6", "problem-6", "answer-6", "check-6", "title-plot", "plot"]
    earlier["cells"] = [x for x in earlier["cells"] if x["id"] not in added]
    for student, notebook in {"pasted": pasted, "broken": broken, "earlier": earlier}.items():
        s.submit(course, student, notebook, NAME)
    # These have blank problems too, for which the drawing might be meant.
    grade_class(course, NAME, accept=["photo", "pasted", "below-total"])
    return course


def plot_of(course, student):
    return next(cell for cell in s.result(course, NAME, student).cells if cell.name == "plot")


@pytest.mark.parametrize(
    "student", ["reference", "stripped", "photo", "pasted", *(f"below-{place}" for place in PLACES)]
)
def test_a_plot_waits_for_its_mark_and_shows_in_the_feedback(graded, student):
    assert s.marks(graded, student, NAME)["plot"] is None
    (picture,) = plot_of(graded, student).pictures.values()
    page = graded.folder("feedback", student, NAME) / f"{NAME}.html"
    assert f'<img src="{picture}"' in page.read_text(encoding="utf-8")


def test_no_plot_earns_nothing(graded):
    assert s.marks(graded, "blank", NAME)["plot"] == 0 and not plot_of(graded, "blank").pictures


def test_a_plot_that_cannot_be_drawn_again_waits_with_a_note(graded):
    assert s.marks(graded, "broken", NAME)["plot"] is None
    assert "plot drew nothing" in " ".join(s.result(graded, NAME, "broken").notes)


def test_an_edition_without_some_questions_is_flagged_and_not_given_0_for_them(graded):
    result = s.result(graded, NAME, "earlier")
    assert [x.subject for x in result.flags] == ["check-6 plot"]


def test_an_import_inside_a_function_needs_none_from_a_later_cell():
    assert code.used("def f(a):\n    import numpy as np\n    return np.min(a) + b") == {"b"}
