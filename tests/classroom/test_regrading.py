import pytest
from classroom import damage
from classroom import submissions as s
from sqlalchemy import Engine, event

from course_tools.cli import main
from course_tools.errors import CourseError
from course_tools.sandbox import connection
from course_tools.sandbox.interface import Died, TimedOut


def mark_by_hand(course, student="ann"):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade("written", s.NAME, s.NAME, student)
        grade.manual_score, grade.needs_manual_grade = 2, False
        gradebook.find_comment("written", s.NAME, s.NAME, student).manual_comment = "Good."
        gradebook.db.commit()


def by_hand(course, student="ann"):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade("written", s.NAME, s.NAME, student)
        comment = gradebook.find_comment("written", s.NAME, s.NAME, student)
        return grade.manual_score, grade.needs_manual_grade, comment.manual_comment


@pytest.fixture
def graded(course):
    notebook = s.solved(course)
    damage.answer(notebook, damage.FIRST + damage.SECOND)
    s.submit(course, "ann", notebook)
    s.grade(course)
    mark_by_hand(course)
    return course


def test_a_second_run_grades_only_what_is_new(graded):
    s.submit(graded, "bob", s.solved(graded))
    steps = []
    assert set(s.grade(graded, progress=lambda *step: steps.append(step))) == {"ann", "bob"}
    assert steps == [(1, 1)]
    assert by_hand(graded) == (2, False, "Good.")


def test_a_resubmission_keeps_a_hand_mark_only_while_its_answer_stands(graded):
    notebook = s.solved(graded, only=["answer-2", "written"])
    s.submit(graded, "ann", notebook)
    s.grade(graded)
    assert s.marks(graded, "ann")["check-1"] == 0
    assert by_hand(graded) == (2, False, "Good.")
    s.cell(notebook, "written")["source"] = "Second thoughts."
    s.submit(graded, "ann", notebook)
    assert "Another attempt had 2 for written" in s.grade(graded)["ann"].note
    assert by_hand(graded) == (None, True, None)
    s.submit(graded, "ann", s.solved(graded))
    assert "Another attempt" not in s.grade(graded)["ann"].note
    assert by_hand(graded) == (2, False, "Good.")


def test_a_mark_that_no_longer_fits_is_named_with_its_own_problem(graded):
    with graded.gradebook() as gradebook:
        gradebook.find_grade("check-2", s.NAME, s.NAME, "ann").manual_score = 1.5
        gradebook.db.commit()
    s.submit(graded, "ann", s.solved(graded, only=["answer-1"]))
    assert "Another attempt had 1.5 for check-2" in s.grade(graded)["ann"].note


def test_a_corrupt_resubmission_does_not_keep_the_old_score(graded):
    s.submit(graded, "ann", b"")
    assert s.grade(graded)["ann"].status == "needs-attention"
    assert set(s.marks(graded, "ann").values()) == {None}


def test_a_corrected_problem_is_flagged_and_accepted_on_the_numbers_handed_out(graded):
    def correct(notebook):
        problem = s.cell(notebook, "problem-1")
        problem["source"] = problem["source"].replace("[[1, 3], [11, -1]]", "[[2, 4], [12, 0]]")
        s.cell(notebook, "check-1")["metadata"]["nbgrader"]["points"] = 10

    s.edit_source(graded, correct)
    flagged = s.grade(graded)["ann"]
    # Adding 1 to every payoff changes only the value.
    assert flagged.status == "needs-attention" and "10 on those, and 8 on" in flagged.notes[0]
    assert main(["grade", s.NAME, "--course", str(graded.root), "--accept", "all"]) == 0
    assert s.grade(graded)["ann"].status == "repaired"
    assert s.marks(graded, "ann")["check-1"] == 10
    assert by_hand(graded) == (2, False, "Good.")
    assert "[[2, 4]" in s.cell(s.blank(graded), "problem-1")["source"]


@pytest.mark.parametrize("was_flagged", [True, False])
def test_an_acceptance_does_not_cover_a_later_doubt(course, was_flagged):
    def change(notebook):
        s.cell(notebook, "problem-1")["source"] = 'assignment.ask(1, "oddments", seed=9)'

    notebook = s.solved(course)
    value = "value_1 = ...  # 17/7" if was_flagged else "value_1 = 17/7"
    damage.answer(notebook, damage.FIRST + damage.SECOND.replace("value_1 = 17/7", value))
    s.submit(course, "ann", notebook)
    assert s.grade(course, accept=["ann"])["ann"].status != "needs-attention"
    course = s.configure(course, "c.Grading.cell_seconds = 60")
    assert s.grade(course)["ann"].status != "needs-attention"
    s.edit_source(course, change)
    for seconds in (61, 62):
        course = s.configure(course, f"c.Grading.cell_seconds = {seconds}")
        assert s.grade(course)["ann"].status == "needs-attention"
    assert s.grade(course, accept=["ann"])["ann"].status == "repaired"


def test_a_hand_mark_goes_when_a_cell_that_the_answer_uses_changes(course):
    for value in ("2.4", "17/7"):
        notebook = s.insert(s.solved(course), "problem-1", s.new_cell(f"v = {value}"))
        damage.answer(notebook, damage.FIRST + damage.SECOND.replace("17/7", "v"))
        s.submit(course, "ann", notebook)
        s.grade(course)
        with course.gradebook() as gradebook:
            grade = gradebook.find_grade("check-1", s.NAME, s.NAME, "ann")
            assert grade.manual_score is None
            grade.manual_score = 4.5
            gradebook.db.commit()


@pytest.mark.parametrize("file", ["my answer.png", "answer.pdf"])
def test_a_file_beside_the_notebook_waits_to_be_marked_each_time_it_changes(course, file):
    s.submit(course, "ann", s.solved(course, only=["answer-1"]))
    for content in (b"first", b"the second"):
        s.submit(course, "ann", content, file=file)
        (written,) = (x for x in s.grade(course)["ann"].cells if x.kind == "written")
        assert file in written.work and list(written.pictures) == [file] * file.endswith("png")
        assert by_hand(course)[:2] == (None, True)
        mark_by_hand(course)


def test_a_notebook_that_was_filed_in_the_wrong_place_is_named(graded, capsys):
    s.submit(graded, "bo", s.solved(graded), name=".", file="oddments.ipynb")
    s.submit(graded, "cy", s.solved(graded), name="Odd ments")
    assert main(["grade", s.NAME, "--course", str(graded.root)]) == 0
    said = capsys.readouterr().out
    assert "submitted/bo/oddments.ipynb is not" in said and "submitted/cy/Odd ments is" in said


@pytest.mark.parametrize("failure", [TimedOut, Died])
def test_a_cell_that_ran_out_of_time_or_was_killed_is_tried_again(course, monkeypatch, failure):
    def unlucky(self, request, seconds):
        if "value_1 = 17" in request:
            raise failure("was unlucky")
        return ask(self, request, seconds)

    notebook, ask = s.solved(course), connection._Connection.ask
    damage.answer(notebook, damage.FIRST + damage.SECOND)
    s.submit(course, "ann", notebook)
    with monkeypatch.context() as patch:
        patch.setattr(connection._Connection, "ask", unlucky)
        assert s.grade(course)["ann"].cells[0].score == 4
    assert s.grade(course)["ann"].cells[0].score == 5


def test_a_cell_added_after_grading_is_refused_before_release_is_deleted(graded):
    labels = s.cell(s.load(graded.master(s.NAME).path), "setup")["metadata"]["nbgrader"]
    extra = s.new_cell("1") | {"metadata": {"nbgrader": labels | {"grade_id": "extra"}}}
    s.edit_source(graded, lambda notebook: notebook["cells"].append(extra))
    log = s.nbgrader(graded, "generate_assignment", s.NAME, "--force", succeeds=False)
    assert "extra. Undo that" in log and "Traceback" not in log
    assert s.blank(graded) and by_hand(graded) == (2, False, "Good.")


def test_a_full_disk_is_one_line_and_loses_nothing(graded, capsys):
    def no_room(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    for k in range(12):
        s.submit(graded, f"student{k}", s.blank(graded))
    event.listen(Engine, "connect", no_room)
    try:
        assert main(["grade", s.NAME, "--course", str(graded.root)]) == 1
    finally:
        event.remove(Engine, "connect", no_room)
    (line,) = capsys.readouterr().err.splitlines()
    assert "disk is full" in line
    assert {x.status for x in s.grade(graded).values()} == {"graded"}
    assert by_hand(graded) == (2, False, "Good.")


def test_a_dropped_question_counts_for_nothing_until_it_has_points_again(graded):
    def worth(points):
        s.edit_source(
            graded, lambda nb: s.cell(nb, "written")["metadata"]["nbgrader"].update(points=points)
        )
        return s.grade(graded)["ann"]

    automatic = sum(s.full_marks(graded).values())
    assert worth(0).score == automatic == float(s.exported(graded)["ann"])
    ann = worth(1)
    assert ann.score == automatic + 0.67 and "2 out of 3, now counts as 0.67 out of 1" in ann.note
    assert (worth(3).score, by_hand(graded)) == (automatic + 2, (2, False, "Good."))


def test_removing_a_cell_after_grading_is_refused_and_loses_nothing(graded):
    s.edit_source(graded, lambda notebook: damage.delete(notebook, "check-2"))
    with pytest.raises(CourseError, match="check-2"):
        s.grade(graded)
    assert s.blank(graded) and by_hand(graded) == (2, False, "Good.")


def test_a_fault_in_the_source_is_the_instructors_not_the_students(graded):
    s.edit_source(
        graded, lambda nb: s.cell(nb, "problem-1").update(source="assignment.ask(1, 'odd')")
    )
    with pytest.raises(CourseError, match=r"problem-1.*no exercise called 'odd'"):
        s.grade(graded)
    assert s.marks(graded, "ann") == s.full_marks(graded)


def test_a_garbled_timestamp_stops_nobody(course):
    folder = s.submit(course, "ann", s.solved(course)).parent
    (folder / "timestamp.txt").write_bytes(b"last \xff night")
    assert s.grade(course)["ann"].status == "graded"


def test_nbgraders_late_penalty_applies(course):
    course = s.configure(course, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    folder = s.submit(course, "ann", s.solved(course)).parent
    (folder / "timestamp.txt").write_text("2026-03-02 10:00:00 UTC", encoding="utf-8")
    for due, penalty in [("2026-03-01", sum(s.full_marks(course).values())), ("2026-03-03", 0)]:
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(s.NAME, duedate=f"{due} 10:00:00 UTC")
        s.grade(course)
        with course.gradebook() as gradebook:
            assert gradebook.find_submission(s.NAME, "ann").late_submission_penalty == penalty
