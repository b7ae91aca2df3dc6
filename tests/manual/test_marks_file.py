"""A file of marks gives the same rows however it was saved, or a message."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from course_tools.classroom.manual.marks_file import number_in, read_marks
from course_tools.errors import CourseError
from course_tools.exact import NumberError

TABLE = [
    ["student_id", "question", "score", "comment"],
    ["1001", "written", "2.5", 'Très bien; but "why", exactly?\n\nSee 1,2,3.'],
    ["ann", "plot", "0", "'=1+1"],
    ["1003", "written", "3", "'tis right"],
]
READ = [
    ("1001", "written", 2.5, TABLE[1][3]),
    ("ann", "plot", 0, "=1+1"),
    ("1003", "written", 3, "'tis right"),
]


def saved(table, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(table)
    return text.getvalue().encode(encoding)


def workbook(table):
    book = Workbook()
    for k, (student, question, score, comment) in enumerate(table):
        student = int(student) if student.isdigit() else student
        book.active.append([student, question, float(score) if k else score, comment])
    book.save(data := io.BytesIO())
    return data.getvalue()


SAVINGS = {
    "with a byte order mark": saved(TABLE, "utf-8-sig", quoting=csv.QUOTE_ALL),
    "in Germany": saved(
        [[*x[:2], x[2].replace(".", ","), x[3]] for x in TABLE], "cp1252", delimiter=";"
    ),
    "as Unicode text": saved(TABLE, "utf-16", delimiter="\t"),
    "on an old Mac": saved(TABLE).replace(b"\r\n", b"\r"),
    "with a title and gaps": saved([["Week 3"], [], TABLE[0], ["", "", "", ""], *TABLE[1:], []]),
    "with other headings": saved([["Student ID", "Question", "SCORE", "Comments"], *TABLE[1:]]),
    "with columns moved and added": saved([[x[3], "note", *x[2::-1]] for x in TABLE]),
    "joined to another": saved(TABLE[:2], "utf-8-sig")
    + saved([x[::-1] for x in (TABLE[0], *TABLE[2:])], "utf-8-sig"),
    "as a workbook": workbook(TABLE),
}


def read(folder, data):
    (folder / "marks.csv").write_bytes(data)
    rows = read_marks(folder / "marks.csv")
    assert not any(row.fault for row in rows)
    return [(x.student_id, x.question, number_in(x.score, 3), x.comment) for x in rows]


@pytest.mark.parametrize("way", SAVINGS)
def test_any_saving_gives_the_same_marks(tmp_path, way):
    assert read(tmp_path, SAVINGS[way]) == READ


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row with the headings"),
        ("student_id,question,score\n1,written,\n", "no scores"),
        ("student_id,question,score,Score\n1,written,1,2\n", "two columns are headed score"),
        ('student_id,question,score,comment\n1,written,1,"Oh\n2,written,2,\n', "left open"),
    ],
)
def test_a_file_with_no_one_reading_is_refused(tmp_path, text, cause):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, text.encode())


@pytest.mark.parametrize(
    "text", ["1/2", "50%", "01. Mai", "2 of 3", "nan", "1e0", "1.2.3", "9" * 999]
)
def test_a_score_is_a_plain_decimal(text):
    with pytest.raises(NumberError):
        number_in(text, 3)


def test_three_decimals_are_in_doubt_only_where_thousands_could_be_meant():
    assert number_in("1,500", 3) == number_in("1.500", 3) == 1.5
    with pytest.raises(NumberError):
        number_in("1,500", 2000)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text("ab é,;\t|\"'=1\n", max_size=20).map(lambda x: f"a{x}z"),
    st.integers(0, 300),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_a_comment_and_its_score_survive(tmp_path_factory, comment, hundredths, sign, encoding):
    score = str(hundredths / 100).replace(".", "," if sign == ";" else ".")
    data = saved([TABLE[0], ["1", "written", score, comment]], encoding, delimiter=sign)
    folder = tmp_path_factory.getbasetemp()
    assert read(folder, data) == [("1", "written", hundredths / 100, comment)]
