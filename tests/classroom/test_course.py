import subprocess
import sys

import pytest
from classroom import submissions as s

from course_tools.classroom.course import Course, create_course
from course_tools.errors import CourseError


def test_an_interrupted_course_can_be_made_again_without_an_activated_venv(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Course, "generate", interrupt)
        with pytest.raises(KeyboardInterrupt):
            create_course(tmp_path, ["morra"])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert create_course(tmp_path, ["morra"]).assignments() == ["morra"]
    assert (tmp_path / "release" / "morra" / "morra.ipynb").exists()


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(CourseError, match="not an empty folder"):
        create_course(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.slow
def test_a_course_may_have_a_percent_sign_in_its_path(tmp_path):
    course = create_course(tmp_path / "My%20course 100%", [s.NAME])
    s.submit(course, "ann", s.solved(course))
    s.nbgrader(course, "autograde", s.NAME)
    assert s.marks(course, "ann") == s.full_marks(course)
    assert [path.parent for path in tmp_path.rglob("gradebook.db")] == [course.root]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize("options", ["", "--portable"])
@pytest.mark.slow
def test_many_workers_keep_within_a_low_limit_on_open_files(course, options):
    students = [f"s{k}" for k in range(8)]
    for student in students:
        s.submit(course, student, s.solved(course))
    s.configure(course, "c.Grading.workers = 16")
    command = f'ulimit -n 100 && exec "$0" -m course_tools grade {s.NAME} {options}'
    subprocess.run(["sh", "-c", command, sys.executable], cwd=course.root, check=True)
    assert all(s.marks(course, student) == s.full_marks(course) for student in students)
