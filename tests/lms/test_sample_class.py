"""The synthetic class."""

import json
import zipfile

from course_tools.classroom.course import create_course
from course_tools.classroom.grade import grade_class
from course_tools.classroom.sample_class import sample_notebook, write_sample_class


def test_a_seed_gives_one_class(original, tmp_path):
    first, again, other = (
        write_sample_class(original, "oddments", 6, tmp_path / str(k), seed=seed).download
        for k, seed in enumerate([1, 1, 2])
    )
    assert first.read_bytes() == again.read_bytes() != other.read_bytes()


def test_without_damage_everyone_hands_in_the_notebook(original, tmp_path):
    sample = write_sample_class(original, "oddments", 12, tmp_path, damage=False)
    with zipfile.ZipFile(sample.download) as archive:
        assert [name.rpartition("_")[2] for name in archive.namelist()] == ["oddments.ipynb"] * 12


def test_a_skilled_student_writes_programs_too(tmp_path, make_zip):
    name = "linear-programming"
    course = create_course(tmp_path / "course", only=[name])
    download = make_zip({"ann.ipynb": json.dumps(sample_notebook(course, name, "ann"))})
    [student] = grade_class(course, name, download).submissions
    problems = [cell for cell in student.result.cells if cell.kind == "problem"]
    assert any("def " in cell.work for cell in problems)
    assert [cell.score for cell in problems] == [cell.max_score for cell in problems]
