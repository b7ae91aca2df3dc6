"""course.yml's dates and late penalty, through `grade` and through nbgrader's own commands."""

from datetime import datetime, timedelta

import pytest
from classroom import submissions as s
from nbgrader.apps import NbGraderAPI

from course_tools.classroom.collect.lateness import deadlines
from course_tools.classroom.collect.lms import read_time
from course_tools.classroom.course import Course
from course_tools.classroom.grade import grade_class
from course_tools.classroom.scores import _late_rule
from course_tools.cli import main

NAME, DAY = "oddments", 24 * 60 * 60
LATE = "late: {per_day: 10%}"
LONDON = f"{LATE}\ntimezone: Europe/London"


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


def test_work_that_may_be_late_waits_for_its_time_or_a_decision(course, work, make_zip, sheet):
    hand_in(course, "hub", work(), "2027-10-05 21:30:00.123456 UTC")
    hand_in(course, "early", work(), "2027-10-04 21:30:00.123456 UTC")
    hand_in(course, "typed", work(), "11/10/2027 09:00")
    download = make_zip({"a_LATE_7_1_oddments.ipynb": work(), "b_8_2_oddments.ipynb": work()})
    shares, warnings = kept(planned(course), download)
    assert shares == {"8": 1, "early": 1} and "penalty" not in warnings
    assert "timezone" in sheet(course)["hub"]["note"] and "no time" in sheet(course)["7"]["note"]

    hand_in(course, "typed", work(), "2027-10-06 17:30")
    grade_class(course, NAME, accept=["7"])
    for zone, share in [("America/Chicago", 1), ("America/New_York", 0.9)]:
        shares, _ = kept(planned(course, f"{LATE}\ntimezone: {zone}"))
        assert shares == {"7": 1, "8": 1, "early": 1, "hub": share, "typed": 0.8}
    assert NbGraderAPI(course.directory).get_autograded_students(NAME) == shares.keys()


def test_days_are_by_the_courses_clock_and_begin_at_the_deadline(course, work):
    times = {"a": "30 17:15:00", "b": "30 17:15:01", "c": "31 17:00:00", "d": "31 17:05:00"}
    for student, time in times.items():
        hand_in(course, student, work(), f"2027-10-{time}")
    top = "late: {per_day: 12.5%, grace: 15 minutes}\ntimezone: Europe/London"
    found = grade_class(planned(course, top, "2027-10-30 17:00"), NAME).submissions
    assert [(x.penalty, x.score) for x in found] == [(0, 29), *[(3.63, 25.37)] * 2, (7.25, 21.75)]
    assert found[0].lateness == ""
    assert found[3].lateness == (
        "Your work was due on Saturday 30 October 2027, 17:00, and came on Sunday 31 October 2027, "
        "17:05. That counts as 2 days late. At 12.5% for each day or part of one, it takes 7.25 "
        "off the 29 marks that your answers earned."
    )


def test_a_typed_time_outlasts_a_resubmission(course, work, make_zip, sheet):
    course = planned(course)
    assert "Nothing says when 1 submission came" in kept(course, make_zip({"a.ipynb": work()}))[1]
    (course.folder("submitted", "a", NAME) / "timestamp.txt").write_text("2027-10-06 09:30")
    assert kept(course, make_zip({"a.ipynb": work("Again.")}))[0] == {}
    assert "had the time 2027-10-06 09:30" in sheet(course)["a"]["note"]
    assert grade_class(course, NAME, accept=["all"]).submissions[0].score == 26.1


def test_an_earlier_attempt_that_is_chosen_is_not_late_for_the_later_ones_sake(
    course, work, make_zip
):
    kept(planned(course), make_zip({"a_7_1_oddments.ipynb": work()}))
    download = make_zip({"a_LATE_7_2_oddments.ipynb": work("Again.")})
    assert kept(planned(course), download)[0] == {}
    for given in (course.root / "replaced" / "7" / NAME / "1", download):
        assert kept(planned(course), given)[0] == {"7": 1}


def test_gradescope_gives_a_time(course, work, make_zip):
    times = {"a": "2027-10-05 15:59:00.123456000 Z", "b": "2027-10-05 09:01:00.000000000 -07:00"}
    listed = "".join(
        f"submission_{k}:\n  :submitters: [{{':sid': {x}}}]\n  :created_at: {times[x]}\n"
        for k, x in enumerate(times)
    )
    files = {f"submission_{k}/oddments.ipynb": work() for k in range(2)}
    download = make_zip(files | {"submission_metadata.yml": listed})
    assert kept(planned(course, LONDON), download)[0] == {"a": 1, "b": 0.9}


ENGLISH = (
    "Identifier,Full name,Username,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)"
)
CHINESE = "标识符,全名,Username,状态,成绩,最高分,可以更改成绩,最后修改（提交）,最后修改（成绩）"


def from_moodle(make_zip, make_roster, notebook, rows, header=ENGLISH):
    """A download and a worksheet, from each student's status and time."""
    lines = [
        f'Participant {k},{x},{x},{status},,29.00,Yes,"{time}",-'
        for k, (x, (status, time)) in enumerate(rows.items())
    ]
    files = {f"{x}_{k}_assignsubmission_file/oddments.ipynb": notebook for k, x in enumerate(rows)}
    return make_zip(files), make_roster("\n".join([header, *lines]))


def test_moodles_time_counts_if_moodle_agrees(course, work, make_zip, make_roster, sheet):
    done, thursday = "Submitted for grading", "Thursday, 7 October 2027, 9:20 AM"
    rows = {
        "early": (done, "Tuesday, 5 October 2027, 4:05 PM"),
        "late": (f"{done} - 1 day 16 hours late - Graded", thursday),
        "extended": (f"{done} - 1 day 16 hours late", thursday),
        "draft": ("Draft (not submitted)", thursday),
        "excused": (done, thursday),
        "less": (f"{done} - 20 mins late", thursday),
        "more": (f"{done} - 5 mins 3 secs late", "Tuesday, 5 October 2027, 4:05 PM"),
        "since": ("No submission", "-"),
    }
    course = planned(course, LONDON, extensions="extended: 2027-10-08")
    shares, _ = kept(course, *from_moodle(make_zip, make_roster, work(), rows))
    assert shares == {"early": 1, "late": 0.8, "extended": 1, "draft": 0.8}
    assert "as a draft" in sheet(course)["draft"]["note"]
    assert "20 mins late" in sheet(course)["less"]["note"]


def test_an_extension_that_only_moodle_knows_keeps_the_assignment_open(
    course, work, make_zip, make_roster
):
    status = "No submission - Extension granted until: Thursday, 31 December 2099, 5:00 PM"
    course = planned(course, due="2020-10-05 17:00")
    kept(course, *from_moodle(make_zip, make_roster, work(), {"cy": (f'"{status}"', "-")}))
    with course.gradebook() as book:
        dates = deadlines(course, book, NAME)
    assert dates.is_open("cy") and not dates.is_open()


def test_the_same_work_handed_in_again_counts_from_when_it_first_came(course, work, make_zip):
    name = "hw_{}_attempt_2027-10-{}-12-00-00_oddments.ipynb"
    files = {name.format(x, day): work() for x in ("ann", "bo") for day in ("05", "07")}
    files[name.format("bo", "07")] = work(value_3="99")
    assert kept(planned(course), make_zip(files))[0] == {"ann": 1, "bo": 0.8}


def test_a_worksheets_time_is_for_one_attempt(course, work, make_zip, make_roster):
    def given(text, day):
        rows = {"li": ("已提交", f"2027年10月{day}日 星期四 09:20")}
        return from_moodle(make_zip, make_roster, work(text), rows, CHINESE)

    course = planned(course)
    shares, warnings = kept(course, *given("First.", 6))
    assert shares == {"li": 0.9} and "For a second upload" in warnings
    assert kept(course, *given("Second.", 6))[0] == {}
    assert kept(course, *given("Second.", 7))[0] == {"li": 0.8}
    assert kept(course, None, given("Third.", 8)[1])[0] == {}
    assert kept(course, given("Third.", 8)[0])[0] == {"li": 0.7}


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Thursday, 7 October 2027, 12:20 AM", "2027-10-07 00:20:00"),
        ("Thursday, October 7, 2027, 12:20\N{NARROW NO-BREAK SPACE}PM", "2027-10-07 12:20:00"),
        ("Sonntag, 7. März 2027, 21:20", "2027-03-07 21:20:00"),
        ("martes, 5 de octubre de 2027, 9:20 p. m.", "2027-10-05 21:20:00"),
        ("2027년 10월 7일, 목요일, 오후 2:05", "2027-10-07 14:05:00"),
        ("7/10/2027, 09:20", "None"),
        ("sunnuntai 7. marraskuuta 2027, 09:20", "None"),
        ("mar. 5 oct. 2027, 09:20", "None"),
        ("31 June 2027, 09:20", "None"),
    ],
)
def test_a_written_time_is_read_only_if_it_is_certain(text, time):
    assert str(read_time(text)) == time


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
