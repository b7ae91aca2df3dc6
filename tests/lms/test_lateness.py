"""course.yml's dates and late penalty, through `grade` and through nbgrader's own commands."""

from datetime import datetime, timedelta

import pytest
from classroom import submissions as s

from course_tools.classroom.course import Course
from course_tools.classroom.grade import grade_class
from course_tools.classroom.scores import _late_rule
from course_tools.cli import main

NAME, DAY = "oddments", 24 * 60 * 60
LATE = "late: {per_day: 10%}"


def planned(course, top=LATE, due="2027-10-05 17:00", extensions=""):
    """The course again, with this course.yml."""
    dates = f"due: {due}, extensions: {{{extensions}}}" if extensions else f"due: {due}"
    text = f"{top}\nassignments:\n  {NAME}: {{{dates}}}\n" if due else top
    (course.root / "course.yml").write_text(text, encoding="utf-8")
    return Course(course.root)


def hand_in(course, student, notebook, stamp):
    folder = s.submit(course, student, notebook.encode()).parent
    (folder / "timestamp.txt").write_text(stamp, encoding="utf-8")


def kept(course, *download):
    """Grade, and give the share of their marks that each student keeps, and the warnings."""
    report = grade_class(course, NAME, *download)
    earned = {
        x.person.id: (x.score, sum(mark.score or 0 for mark in x.grades.marks.values()))
        for x in report.submissions
        if x.score is not None
    }
    shares = {student: round(score / total, 9) for student, (score, total) in earned.items()}
    return shares, " ".join(report.warnings)


def mark_by_hand(course, student, marks):
    with course.gradebook() as book:
        grade = book.find_grade("written", NAME, NAME, student)
        grade.manual_score, grade.needs_manual_grade = marks, False
        book.db.commit()


@pytest.mark.parametrize(
    ("seconds", "penalty"), [(1, 3), (DAY, 3), (DAY + 1, 6), (3 * DAY, 9), (11 * DAY, 30)]
)
def test_each_day_or_part_of_one_costs_a_share(course, seconds, penalty):
    assert _late_rule(planned(course))("ann", 30, seconds) == pytest.approx(penalty)


def test_penalties_follow_the_file_and_marks_given_by_hand(
    course, work, make_zip, make_roster, sheet
):
    times = {"ann": "05-17-00-00", "bo": "05-17-00-01", "cy": "07-18-00-00"}
    files = {f"Week_{x}_attempt_2027-10-{t}_oddments.ipynb": work() for x, t in times.items()}
    roster = make_roster("username,email\nann,a@x.org\nbo,b@x.org\ncy,cyd@x.org\ndi,a@y.org\n")
    shares, warnings = kept(planned(course), make_zip(files), roster)
    assert shares == {"ann": 1, "bo": 0.9, "cy": 0.7} and "penalty" not in warnings
    assert "Late by over 2 days, with a penalty of" in sheet(course)["cy"]["note"]

    mark_by_hand(course, "bo", 3)
    extensions = "CYD@x.org: 2027-10-07 17:00, a: 2027-10-09, di: 2027-10-09, zed: 2027-10-09"
    shares, warnings = kept(planned(course, due="2027-10-04 17:00", extensions=extensions))
    assert shares == {"ann": 0.9, "bo": 0.8, "cy": 0.9}
    assert "means ann or di" in warnings and "for zed in" in warnings and "for di" not in warnings

    with course.gradebook() as book:
        book.grant_extension(NAME, "bo", days=1)
    shares, _ = kept(planned(course, f"{LATE}\ntimezone: Asia/Tokyo"))
    assert shares == {"ann": 1, "bo": 1, "cy": 0.7}
    assert kept(planned(course, due=""))[0] == {"ann": 1, "bo": 1, "cy": 1}


def test_a_time_with_two_readings_costs_nothing(course, work, make_zip):
    hand_in(course, "hub", work(), "2027-10-05 21:30:00.123456 UTC")
    hand_in(course, "typed", work(), "11/10/2027 09:00")
    shares, warnings = kept(planned(course), make_zip({"lee_LATE_7_1_oddments.ipynb": work()}))
    assert set(shares.values()) == {1}
    assert "1 submission timed in UTC" in warnings
    assert "2 submissions with no time" in warnings and "late from 7." in warnings

    hand_in(course, "typed", work(), "2027-10-06 17:30")
    for zone, share in [("America/Chicago", 1), ("America/New_York", 0.9)]:
        shares, warnings = kept(planned(course, f"{LATE}\ntimezone: {zone}"))
        assert shares == {"7": 1, "hub": share, "typed": 0.8} and "UTC" not in warnings


@pytest.mark.slow
def test_nbgraders_own_commands_apply_the_penalty(course, work):
    hand_in(course, "ann", work(), "2027-10-08 16:30:00.000000 UTC")
    extensions = "ANN: 2027-10-07 17:00, zed: 2027-10-09"
    course = planned(course, f"{LATE}\ntimezone: Europe/London", extensions=extensions)
    assert "the extension for zed" in s.nbgrader(course, "autograde", NAME)
    automatic = sum(s.full_marks(course).values())
    with course.gradebook() as book:
        penalty = book.find_submission(NAME, "ann").late_submission_penalty
    assert penalty == pytest.approx(0.2 * automatic)
    mark_by_hand(course, "ann", 3)
    assert float(s.exported(course)["ann"]) == pytest.approx(0.8 * (automatic + 3))


def test_what_the_file_leaves_out_stays_the_courses_own(course, work):
    course = s.configure(course, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    hand_in(course, "ann", work(), "2027-10-05 18:00:00")
    own = datetime(2027, 10, 4, 17)
    with course.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate=own)
    assert kept(planned(course, "title: Games", due=""))[0] == {"ann": 0}
    shares, warnings = kept(planned(course, due=""))
    assert shares == {"ann": 0.8} and "not the penalty in nbgrader_config.py" in warnings
    assert main(["term", "--course", str(planned(course, "").root)]) == 0
    with course.gradebook() as book:
        assert book.find_assignment(NAME).duedate == own + timedelta(days=1)
