import shutil

import pytest
from filelock import FileLock
from manual.classes import NAME, hand_in, new_course, run

from course_tools.classroom.course import Course

IDS = ["0042", "42", "007", "ann", "123456789012", "late"]


@pytest.fixture(scope="session")
def template(shared_folder):
    """A graded class. One id is another without its zeros, one is long, and one student is late."""
    root = shared_folder / "by-hand" / "course"
    with FileLock(shared_folder / "by-hand.lock"):
        if not root.exists():
            course = new_course(root)
            for student in IDS:
                path = hand_in(course, student, f"The answer of {student}.")
            path.with_name("timestamp.txt").write_text("2027-10-06 09:00:00")
            roster = "".join(f"{x},Student {chr(65 + k)}\n" for k, x in enumerate([*IDS, "away"]))
            (root / "roster.csv").write_text(f"student_id,name\n{roster}")
            run(course, "grade", NAME, "--roster", root / "roster.csv")
    return root


@pytest.fixture
def course(template, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course(shutil.copytree(template, tmp_path / "course"))
