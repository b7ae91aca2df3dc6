"""Rosters as LMSs export them and as spreadsheets save them again."""

import pytest
from openpyxl import Workbook

from course_tools.classroom.collect.lms.roster import read_roster
from course_tools.errors import CourseError

PLAIN = 'student_id,name,email\n007,"Müller, Zoë",zoe@example.org\n1234,Ann Lee,ann@example.org\n'
STUDENTS = [
    ({"id": "007", "email": "zoe@example.org"}, "Müller, Zoë"),
    ({"id": "1234", "email": "ann@example.org"}, "Ann Lee"),
]
SEMICOLONS = "student_id;name;email\n007;Müller, Zoë;zoe@example.org\n1234;Ann Lee;ann@example.org"
SAVINGS = {
    "plain": PLAIN,
    "BOM and CRLF": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": PLAIN.replace("\n", "\r"),
    "semicolons in Windows-1252": SEMICOLONS.encode("cp1252"),
    "tabs in UTF-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "a hint for Excel": "sep=;\n" + SEMICOLONS,
    "a title and empty rows": "Class list,,\n,,\n" + PLAIN.replace("\n1234", "\n,,\n\n1234"),
    "a total": PLAIN + "Total,,\n",
    "a count": PLAIN + "Total,2,\n",
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "other headings": PLAIN.replace("student_id,name,email", "Student ID , Full Name,E-mail"),
    "ids kept as text": PLAIN.replace("007", '"=""007"""').replace("1234", "'1234"),
    "ids as numbers": PLAIN.replace("1234", "1234.0"),
    "ids in thousands": PLAIN.replace("1234", '"1,234"'),
    "decomposed accents": PLAIN.replace("ü", "u\u0308"),
    "two exports joined": PLAIN + PLAIN,
}


def students(path):
    return [(student.ids, student.name) for student in read_roster(path).students]


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_resaved_roster_reads_the_same(make_roster, saving):
    assert students(make_roster(SAVINGS[saving])) == STUDENTS


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    book = Workbook()
    book.active.append(["student_id", "name", "email"])
    book.active.append([7, "Müller, Zoë", "zoe@example.org"])
    book.active.append([1234.0, "Ann Lee", "ann@example.org"])
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "roster.xlsx")
    assert students(tmp_path / "roster.xlsx") == STUDENTS


@pytest.mark.parametrize(
    "text, ids",
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5)\n,,,,,Manual Posting\n"
            '    Points Possible,,,,,10.00\nAnn Lee,101,007,alee,A,\n"Student, Test",9,,x,A,\n',
            {"canvas": "101", "id": "007", "login": "alee"},
        ),
        (
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"
            "Participant 501,Ann Lee,ann@example.org,Submitted,,100.00\n",
            {"email": "ann@example.org", "moodle": "501"},
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,"
            "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
            'Teilnehmer/in501,Ann Lee,ann@example.org,Abgegeben,,"100,00",Ja,-,-\n',
            {"email": "ann@example.org", "moodle": "501"},
        ),
        (
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Lee"\t"Ann"\t"alee"\t"007"\n',
            {"login": "alee", "id": "007"},
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
            "#007,#alee,Lee,Ann,#",
            {"id": "007", "login": "alee"},
        ),
        ("id,first_name,last_name,email\nalee,Ann,Lee,\n", {"id": "alee"}),
    ],
    ids=["Canvas", "Moodle", "Moodle in German", "Blackboard", "Brightspace", "nbgrader"],
)
def test_each_export_gives_its_ids_with_the_best_first(make_roster, text, ids):
    [(found, name)] = students(make_roster(text))
    assert (list(found.items()), name) == (list(ids.items()), "Ann Lee")


@pytest.mark.parametrize(
    "content, words",
    [
        ("", "no column of ids"),
        ("007,Ann Lee\n008,Jo Bell\n", "no column of ids"),
        ("id,name\n", "no students"),
        ("id,name\n1.23457E+11,Ann Lee\n", "row 2: a spreadsheet has rounded"),
        ("id,name\n7,Ann Lee\n7,Jo Bell\n", "rows 2 and 3: two students have the id 7"),
        ("id,name,email\n7,A,a@x.org\n7,A,b@x.org\n", "rows 2 and 3: two students have the id 7"),
        ("id,student_id,name\n1,2,Ann Lee\n", "row 1: both id and student_id could hold"),
        ("name,id\nLee, Ann,7\n", "row 2: it has more cells"),
        ('id,name\n7,"Ann Lee\n8,Jo Bell\n', "row 2: a quotation mark is left open"),
        (b"PK\x03\x04 cut short", "Save the table as .xlsx or .csv"),
    ],
)
def test_what_is_uncertain_is_refused_with_its_row(make_roster, content, words):
    with pytest.raises(CourseError, match=words):
        read_roster(make_roster(content))


def test_a_row_without_an_id_is_reported(make_roster):
    roster = read_roster(make_roster(PLAIN + ",Jo Bell,\n"))
    assert roster.warnings == ["Row 4 of the roster is left out, with no id: Jo Bell"]


def test_class_lists_on_two_sheets_are_refused(tmp_path):
    book = Workbook()
    for sheet, row in ((book.active, [1, "Ann Lee"]), (book.create_sheet(), [1, "Jo Bell"])):
        sheet.append(["id", "name"])
        sheet.append(row)
    book.save(tmp_path / "roster.xlsx")
    with pytest.raises(CourseError, match="several sheets"):
        read_roster(tmp_path / "roster.xlsx")
