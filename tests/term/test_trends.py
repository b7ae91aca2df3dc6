"""The rules for who is listed, on terms that are written out by hand."""

from datetime import datetime

import pytest

from course_tools.classroom.collect.lateness import Deadlines
from course_tools.classroom.course.people import Person
from course_tools.classroom.reports.term import trends
from course_tools.classroom.reports.term.model import Column, Term, TermScore
from course_tools.exercises.kit.chapter import Lesson

PAST, NOW, FUTURE = (datetime(2027, month, 1) for month in (1, 2, 3))
FLAGGED = TermScore("needs-attention", None, 0, 0, {"auto": 0, "written": 0}, False, None)


def work(auto, written=None, penalty=0):
    marks = {"auto": auto} | ({} if written is None else {"written": written})
    return TermScore(
        "graded", sum(marks.values()) - penalty, penalty, 2 - len(marks), marks, False, None
    )


def week(ann, others=90, *, due=PAST, extended=None, mistakes=None):
    """Ann's work, and the same for each of three others. A number is an automatic mark."""
    given = {"ann": ann} | dict.fromkeys("xyz", others)
    done = {
        k: x if isinstance(x, TermScore) else work(x) for k, x in given.items() if x is not None
    }
    return Deadlines(NOW, due, extended or {}, []), done, mistakes or {}


def term(*weeks, ann_has_left=False):
    people = [
        Person("ann", on_roster=not ann_has_left),
        *(Person(x, on_roster=True) for x in "xyz"),
    ]
    points = {"auto": 100, "written": 100}
    columns = [Column(f"w{k}", points, *x, 0, None) for k, x in enumerate(weeks, 1)]
    return Term("", people, True, columns, [])


def test_a_fall_is_given_in_figures():
    (ann,) = trends.slipping(term(week(100), week(80), week(60, 80), week(None), week(40, 80)))
    assert ann.person.id == "ann"
    assert (ann.before, ann.lately) == ((["w1", "w2"], 90, 90), (["w3", "w5"], 50, 80))


@pytest.mark.parametrize(("last", "count"), [(70, 1), (71, 0)])
def test_the_fall_that_counts_is_the_one_stated(last, count):
    assert len(trends.slipping(term(week(90), week(last)))) == count


def test_a_marked_written_answer_counts():
    both = work(90, 90)
    assert trends.slipping(term(week(both, both), week(work(90, 0), both)))


NOT_SLIPPING = {
    "one score": [week(10)],
    "a hard week": [week(85), week(85), week(25, 35)],
    "marked last": [week(work(90, 90), work(90, 90)), week(work(90), work(90, 90))],
    "flagged": [week(90), week(FLAGGED), week(FLAGGED)],
    "late": [week(90), week(work(89, penalty=60))],
    "missing": [week(90), week(None)],
    "recovered": [week(90), week(10), week(90)],
    "steady while others rise": [week(50, 50), week(50), week(50)],
    "still above the class": [week(100, 50), week(60, 50)],
    "a week that is all flagged": [week(90), week(FLAGGED, FLAGGED)],
}


@pytest.mark.parametrize("case", NOT_SLIPPING)
def test_who_is_not_slipping(case):
    assert trends.slipping(term(*NOT_SLIPPING[case])) == []


@pytest.mark.parametrize(
    ("weeks", "levels"),
    [
        ([week(20), week(30), week(20)], [(["w2", "w3"], 25, 90)]),
        ([week(0)], [(["w1"], 0, 90)]),
        ([week(60), week(60)], [(["w1", "w2"], 60, 90)]),
        ([week(49, 55)], [(["w1"], 49, 55)]),
        ([week(61), week(FLAGGED), week(None)], []),
        ([week(10), week(80), week(80)], []),
    ],
)
def test_low_marks_are_listed_though_they_never_fell(weeks, levels):
    assert [x.lately for x in trends.struggling(term(*weeks))] == levels


def test_the_first_few_to_hand_in_early_are_not_compared():
    early = term(week(90), week(40, 100, due=FUTURE))
    assert trends.slipping(early)
    early.students.extend(Person(x, on_roster=True) for x in "abcde")
    assert not trends.slipping(early)


def test_work_is_missed_only_once_it_is_due():
    weeks = [
        week(None, due=FUTURE),
        week(None, extended={"ann": FUTURE}),
        week(FLAGGED),
        week(0),
        week(None, extended={"ann": PAST, "x": FUTURE}),
        week(None, due=None),
    ]
    (ann,) = trends.missed_work(term(*weeks))
    assert [x.name for x in ann.columns] == ["w5", "w6"] and not ann.may_be_new


def test_joining_late_and_leaving():
    assert trends.missed_work(term(week(None), week(90)))[0].may_be_new
    assert not trends.missed_work(term(week(None), week(None)))[0].may_be_new
    left = term(week(90), week(10), week(None), ann_has_left=True)
    assert not trends.missed_work(left) and not trends.slipping(left)


def test_a_mistake_persists_once_a_student_makes_it_again():
    sign, swap, once = (Lesson(x, "oddments") for x in ("Sign", "Swap", "Once"))
    found = trends.persistent_mistakes(
        term(
            week(0, mistakes={sign: {"x", "y"}, swap: {"x", "y", "z"}, once: {"x", "y"}}),
            week(0, mistakes={swap: {"ann"}}),
            week(0, mistakes={sign: {"x", "z"}}),
        )
    )
    assert found == [(sign, [("w1", 2, 0), ("w3", 2, 1)], 1)]
