"""Filling in the instructor's own Canvas export or Moodle worksheet."""

import pytest
from openpyxl import load_workbook

from course_tools.classroom.collect.collecting import collect
from course_tools.classroom.collect.lms import canvas, moodle
from course_tools.classroom.collect.lms.roster import read_roster
from course_tools.classroom.collect.lms.sheets import Marked, Outcome, points_in
from course_tools.classroom.course.people import Person
from course_tools.classroom.grade import grade_class
from course_tools.classroom.reports.grades import as_csv
from course_tools.classroom.reports.lms_files import lms_files
from course_tools.cli import main
from course_tools.errors import CourseError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),{title},Current Score
    Points Possible,,,,,5.00,{points},(read only)
"Ray, Ann",1,007,aray,A,4.00,,80
"Bell, Jo",2,008,jbell,A,3.00,12.00,60
"Wu, Kim",3,009,kwu,A,2.00,9.00,40
"Orr, Max",4,010,morr,A,1.00,EX,20
"""


def outcomes(kind: str) -> list[Outcome]:
    """The second student needs attention, and the third has handed nothing in."""
    cases = [(True, 16.5), (True, None), (False, None), (True, 3), (True, 20)]
    return [
        Outcome(Person(f"s{k}", ids={kind: str(k)}, on_roster=True), *x)
        for k, x in enumerate(cases, 1)
    ]


def for_canvas(make_roster, title="Oddments (5)", points="20.00"):
    export = read_roster(make_roster(CANVAS.format(title=title, points=points))).export
    return canvas.sheet(Marked("oddments", 20, outcomes("canvas"), export))


def test_canvas_gets_its_own_column_and_no_other_grade(make_roster):
    rows, warnings, _ = for_canvas(make_roster)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Oddments (5)"],
        ["Points Possible", "", "", "", "", "20"],
        ["Ray, Ann", "1", "007", "aray", "A", "16.5"],
        ["s5", "5", "", "", "", "20"],
    ]
    assert warnings == [
        'canvas.csv fills the column "Oddments (5)".',
        "s4 is excused in Canvas, and stays so.",
    ]


@pytest.mark.parametrize("points", ["10.00", '"10,00"', "10"])
def test_scores_are_scaled_to_the_lms_and_it_is_said(make_roster, points):
    rows, warnings, _ = for_canvas(make_roster, points=points)
    assert [rows[1][-1], rows[2][-1]] == ["10", "8.25"]
    assert "scaled to 10" in warnings[-1]


@pytest.mark.parametrize("title", ["Homework 3 (5)", "Peer Oddments (5)", "Odd ments (5)"])
def test_a_column_with_another_title_is_left_alone(make_roster, title):
    rows, warnings, _ = for_canvas(make_roster, title=title)
    assert [row[-1] for row in rows] == ["oddments", "20", "16.5", "3", "20"]
    assert f'--column and its heading: "Quiz (4)" or "{title}"' in warnings[0]


def test_of_two_columns_with_the_title_neither_is_filled(make_roster):
    export = read_roster(make_roster(CANVAS.format(title="Quiz (5)", points="20"))).export
    rows, warnings, _ = canvas.sheet(Marked("quiz", 20, outcomes("canvas"), export))
    assert (len(rows), "--column" in warnings[0]) == (1, True)


def filled(course, name="oddments", roster=None, column=None) -> str:
    """The last heading of canvas.csv."""
    records = collect(course, name, None, roster, column=column).records
    return lms_files(name, records, [], 20, {})[0]["canvas.csv"].splitlines()[0].split(",")[-1]


@pytest.mark.parametrize("column", ["Week 3 (5)", "week 3", "5"])
def test_a_named_column_is_remembered_by_its_id(shelf, make_roster, column):
    def export(title):
        return make_roster(CANVAS.format(title=title, points="20"))

    assert filled(shelf, roster=export("Week 3 (5)"), column=column) == "Week 3 (5)"
    assert (filled(shelf), filled(shelf, "second")) == ("Week 3 (5)", "second")
    assert filled(shelf, roster=export("Second (5)")) == "Second (5)"
    assert filled(shelf, "second") == "Section", "It has the title, but the column is taken."
    assert filled(shelf, roster=export("Week 3 (6)")) == "Section"


def test_a_mistaken_column_is_forgotten_and_is_never_another_assignments(shelf, make_roster):
    roster = make_roster(CANVAS.format(title="Oddments (5)", points="20"))
    assert filled(shelf, "second", roster, "Quiz") == "Quiz (4)"
    with pytest.raises(CourseError, match="is the column of second"):
        filled(shelf, column="Quiz")
    assert filled(shelf, "second", column="Oddments") == "Oddments (5)"
    assert (filled(shelf, "second", column=""), filled(shelf)) == ("second", "Oddments (5)")


@pytest.mark.parametrize("column", ["Week", "Section", "Current Score", "Quiz"])
def test_a_name_that_is_no_one_assignments_column_is_refused(shelf, make_roster, column):
    with pytest.raises(CourseError, match="Give the export"):
        filled(shelf, column=column)
    with pytest.raises(CourseError, match="no one column"):
        filled(shelf, roster=make_roster(CANVAS.format(title="Quiz (5)", points=1)), column=column)


def test_the_command_says_which_column_it_fills(course, make_zip, make_roster, capsys):
    roster = make_roster(CANVAS.format(title="Week 3 (5)", points="32"))
    words = [make_zip({"rayann_1_9_x.pdf": "%PDF"}), "--roster", roster, "--course", course.root]
    assert main(["grade", "oddments", *map(str, words), "--column", "Week 3"]) == 0
    assert 'fills the column "Week 3 (5)"' in capsys.readouterr().out


def test_moodle_is_sent_no_old_grade_and_no_old_comment(make_roster):
    text = "Identifier,Grade,Maximum Grade,Grade can be changed,Feedback comments\n"
    text += "Participant 1,1,20,No,- good\nParticipant 3,9,20,Yes,\nParticipant 5,,20,Yes,\n"
    export = read_roster(make_roster(text)).worksheet
    rows, warnings, _ = moodle.sheet(Marked("oddments", 19, outcomes("moodle/oddments"), export))
    assert ([row[1] for row in rows[1:]], len(rows[0])) == (["17.37", "", "21.05"], 4)
    assert "skip s1, whose grade is locked" in warnings[0]
    assert "skip s5, whose grade is above 20" in warnings[1]


def test_only_canvass_own_ids_go_in_its_id_column():
    rows = canvas.sheet(Marked("oddments", 20, outcomes("id"), None)).rows
    assert rows[2] == ["s1", "", "1", "", "", "16.5"]


@pytest.mark.parametrize(
    "header",
    [
        "Identifier;Full name;Status;Grade;Maximum Grade;Open;Last modified (submission);"
        "Last modified (grade)",
        "Identifiant;Nom complet;Statut;Note;Note maximale;Ouvert;Modifié (travail);Modifié (note)",
    ],
)
def test_moodles_worksheet_changes_only_in_its_grades(make_roster, header):
    lines = [f"Participant {k};Name {k};-;;100,00;Yes;-;-" for k in range(1, 5)]
    export = read_roster(make_roster("\n".join([header, *lines]))).worksheet
    rows, warnings, _ = moodle.sheet(Marked("oddments", 20, outcomes("moodle/oddments"), export))
    assert [row.pop(3) for row in rows[1:]] == ["82.5", "", "", "15"]
    assert [";".join(row) for row in rows] == [header, *(x.replace(";;", ";") for x in lines)]
    assert warnings[0] == "s5 is not in the Moodle worksheet, and so not in moodle.csv."


def test_an_old_grade_in_moodle_is_not_left_unnoticed(make_roster):
    export = read_roster(
        make_roster("Identifier,Grade,Maximum Grade\nParticipant 2,9,20\n")
    ).worksheet
    rows, warnings, _ = moodle.sheet(Marked("oddments", 20, outcomes("moodle/oddments"), export))
    assert (rows[1][1], warnings[0]) == ("", "s2 has no score now, but 9 in Moodle.")


def test_a_formula_stays_text_and_a_number_stays_a_number():
    text = as_csv([["=1+1", "+A1", "-A1", "@x", " =1", "-", "-2.5", "a=b"]])
    assert text == "'=1+1,'+A1,'-A1,'@x,' =1,-,-2.5,a=b\r\n"


def test_excel_gets_accents_first_zeros_and_numbers_and_runs_no_formula(
    course, make_zip, make_roster, work
):
    roster = make_roster("student_id,name\n007,Zoë Ångström\n008,=1+1\x07\n")
    folder = grade_class(course, "oddments", make_zip({"007.ipynb": work()}), roster).folder
    _, zoe, formula = load_workbook(folder / "grades.xlsx").active.rows
    assert [cell.value for cell in zoe[:5]] == ["007", "Zoë Ångström", "graded", 29, 32]
    assert (formula[1].value, formula[1].data_type, formula[3].value) == ("=1+1 ", "s", None)
    assert (folder / "grades.csv").read_bytes().startswith(b"student_id,")


@pytest.mark.parametrize(
    ("cell", "points"),
    [
        ("25", 25),
        ("25,50", 25.5),
        ("1,000.00", 1000),
        ("1.000", 1000),
        ("(read only)", None),
        ("", None),
    ],
)
def test_what_an_assignment_is_out_of(cell, points):
    assert points_in(cell) == points


def test_canvas_is_told_of_changed_grades_and_keeps_a_column_of_no_points(make_roster):
    text = CANVAS.format(title="Oddments (5)", points="0.00").replace("4.00,,80", "4.00,9.00,80")
    export = read_roster(make_roster(text)).export
    rows, warnings, _ = canvas.sheet(Marked("oddments", 20, outcomes("canvas"), export))
    assert [row[-1] for row in rows[1:3]] == ["0", "16.5"]
    assert "canvas.csv changes the grade that Canvas's export holds for s1." in warnings


def test_moodle_names_a_grade_that_will_change_and_sends_no_number_to_a_scale(make_roster):
    def filled_in(text):
        worksheet = read_roster(make_roster(text)).worksheet
        return moodle.sheet(Marked("oddments", 20, outcomes("moodle/oddments"), worksheet))

    held = filled_in(
        "Identifier,Grade,Maximum Grade\nParticipant 1,15,20\nParticipant 5,20.00,20\n"
    )
    assert "moodle.csv changes the grade that Moodle's export holds for s1." in held.warnings
    scale = filled_in('Identifier,Grade,Scale\nParticipant 1,,"Fail\nPass"\n')
    assert len(scale.rows) == 1 and "by a scale" in scale.warnings[0]


def test_a_roster_says_whom_it_drops(shelf, make_roster):
    assert collect(shelf, "oddments", None, make_roster("student_id\nann\nbo\n")).warnings == []
    later = collect(shelf, "oddments", None, make_roster("student_id\nann\ncy\n"))
    assert later.warnings == ["This roster drops bo from the class."]
