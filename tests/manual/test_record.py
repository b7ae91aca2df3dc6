"""A mark given by hand stays with the work that it was given for, whatever happens next."""

import json
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

from classroom import submissions as s
from manual.classes import HEADER, NAME, PLAN, QUESTION, codes_on, given, hand_in, run, sheet

from course_tools.classroom.autograde import seen
from course_tools.classroom.course.results import CellResult
from course_tools.classroom.manual.history import History
from course_tools.classroom.sample_class import sample_notebook


def in_formgrader(course, student, score, comment):
    with course.gradebook() as book:
        book.find_grade(QUESTION, NAME, NAME, student).manual_score = score
        book.find_comment(QUESTION, NAME, NAME, student).manual_comment = comment
        book.db.commit()


def take(course, rows, head=HEADER):
    Path("m.csv").write_text(head + rows.replace("Q", QUESTION), encoding="utf-8")
    return run(course, "grade", NAME, "--marks", "m.csv")


def test_each_version_of_an_answer_keeps_its_own_mark(course):
    random, marks, now = Random(3), {}, "The answer of ann."
    for _ in range(25):
        if now != "pdf" and random.random() < 0.5:
            marks[now] = random.choice([0, 1, 2.5]), f"On {now}"
            in_formgrader(course, "ann", *marks[now])
        now = random.choice(["The answer of ann.", "Second.", "Third.", "pdf"])
        s.submit(course, "ann", b"%PDF", NAME) if now == "pdf" else hand_in(course, "ann", now)
        # Commands that grade nothing must not tie the old mark to the new work.
        run(course, "term") if random.random() < 0.3 else None
        run(course, "grade", NAME)
        assert given(course).get("ann") == marks.get(now)
    assert len(marks) == 3


def test_the_right_download_undoes_a_wrong_one_and_brings_back_what_was_put_right(course):
    right = {"x_77_100_week.ipynb": json.dumps(sample_notebook(course, NAME, "77"))}
    for file, files in {"right.zip": right, "wrong.zip": {"x_77_200_essay.pdf": "%PDF"}}.items():
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(*next(iter(files.items())))
    run(course, "grade", NAME, "right.zip")
    take(course, "77,Q,2,Good\n")
    (course.folder("submitted", "77", NAME) / "timestamp.txt").write_text("2027-10-06 09:00")
    for file, score in (("wrong.zip", ""), ("right.zip", "6.3")):
        run(course, "grade", NAME, file)
        assert sheet(course)["77"]["score"] == score


def test_rewording_a_question_voids_no_mark_and_no_markers_file(course):
    take(course, "007,Q,1,\n")
    run(course, "mark", NAME, "--out", "out")
    code = codes_on(Path("out", f"mark-{NAME}.html"))["ann"]
    (course.root / "course.yml").write_text(PLAN.replace("must", "should"), encoding="utf-8")
    run(course, "build")
    take(course, f"ann,Q,2,,{code}\n", HEADER.replace("\n", ",work\n"))
    assert given(course) == {"007": (1, ""), "ann": (2, "")}


def test_a_mark_outlasts_the_loss_of_its_result_and_of_its_rows(course):
    take(course, "ann,Q,2,Good\n")
    course.record(NAME, "results", NAME, "ann.json").unlink()
    with course.gradebook() as book:
        book.remove_submission(NAME, "ann")
    run(course, "grade", NAME)
    assert given(course) == {"ann": (2, "Good")}


def test_a_mark_cleared_in_the_formgrader_stays_cleared(course):
    take(course, "ann,Q,2,Good\n")
    in_formgrader(course, "ann", None, "")
    run(course, "grade", NAME)
    assert given(course) == {}


def test_a_formgraders_mark_is_out_of_the_points_that_the_formgrader_showed(course):
    in_formgrader(course, "ann", 1.5, "")
    (course.root / "course.yml").write_text(f"{PLAN}        points: 10\n", encoding="utf-8")
    run(course, "build")
    in_formgrader(course, "007", 2, "")
    run(course, "grade", NAME)
    assert given(course) == {"ann": (5, ""), "007": (2, "")}


def test_the_sheet_and_nbgraders_export_have_one_score(course):
    in_formgrader(course, "ann", -7, "")
    in_formgrader(course, "late", 3, "")
    run(course, "grade", NAME)
    assert (sheet(course)["ann"]["score"], sheet(course)["late"]["score"]) == ("", "7.2")
    assert "is not from 0 to 3" in sheet(course)["ann"]["note"]
    exported = s.exported(course)
    assert (exported["ann"], exported["late"]) == ("", "7.2")


def test_an_acceptance_outlasts_new_words_for_its_flag_and_returns_with_its_attempt(
    course, monkeypatch
):
    borrowed = sample_notebook(course, NAME, "007")
    s.submit(course, "ann", borrowed, NAME)
    run(course, "grade", NAME, "--accept", "ann")
    other_ids = seen.other_ids
    monkeypatch.setattr(
        seen, "other_ids", lambda *x: [replace(y, text="New words.") for y in other_ids(*x)]
    )
    for notebook, score in ((sample_notebook(course, NAME, "late"), ""), (borrowed, "5")):
        s.submit(course, "ann", notebook, NAME)
        run(course, "grade", NAME)
        assert (
            sheet(course)["ann"]["score"] == score and "New words." in sheet(course)["ann"]["note"]
        )


def test_a_damaged_record_is_named_and_changes_no_mark(course):
    take(course, "ann,Q,2,Good\n")
    with closing(sqlite3.connect(course.root / "gradebook.db")) as book, book:
        book.execute("update course_tools_history set history = '{}' where student = 'ann'")
    assert "record of ann's marks is damaged" in run(course, "grade", NAME, status=1)
    assert given(course) == {"ann": (2, "Good")}


def test_a_mark_goes_when_a_module_changes_and_stays_for_a_last_newline(course):
    s.submit(course, "ann", b"value = 1", NAME, "mine.py")
    take(course, "ann,check-1,3,\nann,Q,2,\n")
    s.submit(course, "ann", b"value = 2", NAME, "mine.py")
    hand_in(course, "ann", "The answer of ann.\n")
    run(course, "grade", NAME)
    assert (given(course, question="check-1"), given(course)) == ({}, {"ann": (2, "")})


def test_work_marked_wholly_by_hand_keeps_a_score_when_a_question_is_dropped(course):
    s.submit(course, "away", b"%PDF", NAME, "work.pdf")
    take(course, "away,check-1,4,\naway,Q,2,\n")
    (course.root / "course.yml").write_text(f"{PLAN}        points: 0\n", encoding="utf-8")
    run(course, "build")
    run(course, "grade", NAME)
    assert [sheet(course)["away"][x] for x in ("score", "max_score")] == ["4", "5"]


def test_a_tasks_mark_belongs_to_the_whole_attempt():
    task, history = CellResult("task", "written", "A task", 3), History(NAME, "ann")
    first = history.version("task", task, "one attempt")
    assert history.version("task", task, "another") is not first
    assert history.version("task", task, "one attempt") is first
