"""A problem with an answer that the grader could not read goes to a marker."""

from pathlib import Path

import pytest
from classroom import submissions as s
from manual.classes import NAME, feedback, page_data, run, sheet
from manual.marker import comment, opened, press, save

from course_tools.classroom.sample_class import sample_notebook

PAGE = Path("out", f"mark-{NAME}.html")


@pytest.fixture
def course(course):
    """Ann gave two parts in words, and 007 one part in a PDF. Each part is worth 1."""
    for student, parts in (("ann", ("colin_1", "value_1")), ("007", ("value_1",))):
        notebook = sample_notebook(course, NAME, student)
        cell = s.cell(notebook, "answer-1")
        lines = [x for x in cell["source"].splitlines() if not x.startswith(parts)]
        cell["source"] = "\n".join(lines + ["Colin mixes evenly, for 3"] * (student == "ann"))
        path = s.submit(course, student, notebook, NAME)
    path.with_name("by hand.pdf").write_bytes(b"%PDF-1.4 the value")
    run(course, "grade", NAME)
    run(course, "mark", NAME, "--out", "out")
    return course


def test_each_student_has_their_own_parts_key_and_files(course):
    data = page_data(PAGE)
    assert [x["id"] for x in data["questions"]] == ["written-2", "check-1"]
    answers = {x["student"]: x for x in data["questions"][1]["answers"]}
    assert {x: (y["base"], y["points"]) for x, y in answers.items()} == {
        "ann": (3, [1, 1]),
        "007": (4, [1]),
    }
    assert "Colin mixes evenly" in answers["ann"]["html"] and "colin_1" in answers["ann"]["key"]
    assert list(data["files"]) == ["007"] and sheet(course)["ann"]["score"] == ""
    assert "a person must read it" in feedback(course, "ann")
    run(course, "grade", NAME, "--accept", "ann")
    run(course, "mark", NAME, "--out", "out")
    assert [x["student"] for x in page_data(PAGE)["questions"][1]["answers"]] == ["007"]


@pytest.mark.slow
def test_one_key_settles_it_and_the_feedback_agrees(browser, axe, course):
    with opened(browser, PAGE) as page:
        page.locator("[data-choose]").last.click()
        for _ in range(2):
            is_ann = "Colin mixes evenly" in page.inner_text("#work")
            if not is_ann:
                with page.expect_download() as download:
                    page.get_by_role("link", name="by hand.pdf").click()
                assert download.value.path().read_bytes() == b"%PDF-1.4 the value"
            press(page, "0")
            assert page.input_value("#score") == ("3" if is_ann else "4")
            press(page, "1" if is_ann else "a")
            assert axe(page) == []
            comment(page, "Use the cell.")
            press(page, "Control+Enter")
        run(course, "grade", NAME, "--marks", save(page))
    assert (sheet(course)["ann"]["score"], sheet(course)["007"]["score"]) == ("4", "5")
    told = feedback(course, "ann")
    assert "colin_1 (1/1) Right." in told and "No answer" not in told and "Use the cell." in told
    assert "value_1 (0/1)" in told
