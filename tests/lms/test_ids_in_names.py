"""Downloads that are named with the student's id, as 20231234_oddments.ipynb is."""

import json
import shutil

import pytest
from classroom import submissions as s

from course_tools.classroom.assign.variants import turn_on_variants
from course_tools.classroom.collect.collecting import collect
from course_tools.classroom.course import Course
from course_tools.classroom.sample_class import sample_notebook
from course_tools.errors import CourseError

# The second id has the shape of Canvas's two numbers.
ROSTER = """student_id,name,username,canvas_id
20231234,Ada Lee,alee,101
b.k_2023_7,Bo Kim,bkim,102
0042,Cy Ray,cray,103
"""
STUDENTS = [line.split(",") for line in ROSTER.splitlines()[1:]]
# Canvas's name for a student is not always the roster's.
LAYOUTS = {
    "canvas": "nickname{user}_{number}_9{number}_{file}.ipynb",
    "canvas, sent again": "{user}_LATE_{number}_9{number}_{file}-1.ipynb",
    "moodle": "{name}_5{number}_assignsubmission_file/{file}.ipynb",
    "moodle, flat": "{name}_5{number}_assignsubmission_file_{file}.ipynb",
    "blackboard": "Week 3_{user}_attempt_2026-10-05-09-00-00_{file}.ipynb",
    "brightspace": "7{number}-900 - {name} - Oct 5, 2026 914 PM - {file}.ipynb",
    "gradescope": "submission_{number}/{file}.ipynb",
    "folders": "{user}/{file}.ipynb",
    "loose": "{file}.ipynb",
    "loose, wrapped": "all of it/{file}.ipynb",
}


@pytest.fixture(scope="module")
def with_variants(template, tmp_path_factory):
    root = shutil.copytree(template, tmp_path_factory.mktemp("ids") / "course")
    (root / "source/second/second.ipynb").rename(root / "source/second/week-4.ipynb")
    (root / "source/second").rename(root / "source/week-4")
    for name in ("oddments", "week-4"):
        turn_on_variants(Course(root), name)
    return root


@pytest.fixture
def course(with_variants, tmp_path):
    return Course(shutil.copytree(with_variants, tmp_path / "course"))


def download(course, layout, assignment, ids=tuple(x[0] for x in STUDENTS)):
    files, index = {}, {}
    for typed, (own, name, user, number) in zip(ids, STUDENTS, strict=True):
        file = f"{typed}_{assignment}"
        path = LAYOUTS[layout].format(name=name, user=user, number=number, file=file)
        files[path] = json.dumps(sample_notebook(course, assignment, typed))
        index[f"submission_{number}"] = {":submitters": [{":name": name, ":sid": own}]}
    return files | (
        {"submission_metadata.yml": json.dumps(index)} if layout == "gradescope" else {}
    )


@pytest.mark.parametrize("assignment", ["oddments", "week-4"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_goes_to_its_owner_with_no_note(course, make_zip, make_roster, layout, assignment):
    files, roster = download(course, layout, assignment), make_roster(ROSTER)
    graded = s.grade(course, assignment, download=make_zip(files), roster=roster)
    assert {x.person.name: (x.status, x.notes) for x in graded.values()} == {
        x[1]: ("graded", []) for x in STUDENTS
    }
    for student in graded:
        assert s.marks(course, student, assignment) == s.full_marks(course, assignment)


def test_a_folder_of_them_needs_no_roster_and_suits_stock_nbgrader(course, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    for name, text in download(course, "loose", s.NAME).items():
        (folder / name).write_text(text, encoding="utf-8")
    collect(course, s.NAME, folder)
    # nbgrader's own exchange, or the instructor, files a notebook under the name that it came with.
    s.submit(course, "dee", sample_notebook(course, s.NAME, "dee"), file="dee_oddments.ipynb")
    log = s.nbgrader(course, "autograde", s.NAME)
    assert "graded as" not in log and "(repaired)" not in log
    for student in ["dee", *(x[0] for x in STUDENTS)]:
        assert s.marks(course, student) == s.full_marks(course)


@pytest.mark.parametrize("meant", ["oddments", "week-4"])
@pytest.mark.parametrize("layout", ["canvas", "canvas, sent again", "moodle", "folders", "loose"])
def test_another_assignments_download_is_refused(course, make_zip, make_roster, layout, meant):
    (other,) = {"oddments", "week-4"} - {meant}
    with pytest.raises(CourseError, match=f"the download for {meant}: 3 of its 3"):
        collect(course, other, make_zip(download(course, layout, meant)), make_roster(ROSTER))


@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard", "folders"])
def test_a_classmates_file_earns_nobody_a_mark(course, make_zip, make_roster, layout):
    files = download(course, layout, s.NAME, ids=["b.k_2023_7", "20231234", "0042"])
    graded = s.grade(course, download=make_zip(files), roster=make_roster(ROSTER))
    assert [x.person.name for x in graded.values() if x.score is not None] == ["Cy Ray"]


def test_a_file_renamed_with_a_classmates_id_earns_nobody_a_mark(course, make_zip, make_roster):
    files = {"0042_oddments.ipynb": json.dumps(sample_notebook(course, s.NAME, "20231234"))}
    graded = s.grade(course, download=make_zip(files), roster=make_roster(ROSTER))
    assert [x.status for x in graded.values()] == ["needs-attention"]


def test_canvas_takes_the_upload_with_the_id_over_an_earlier_one(course, make_zip, make_roster):
    files = {
        "leeada_101_900_oddments.ipynb": json.dumps(sample_notebook(course, s.NAME, "")),
        "leeada_101_901_20231234_oddments.ipynb": json.dumps(
            sample_notebook(course, s.NAME, "20231234")
        ),
    }
    (ada,) = s.grade(course, download=make_zip(files), roster=make_roster(ROSTER)).values()
    assert (ada.person.name, ada.status) == ("Ada Lee", "graded")
