"""`grade --marks`: what is applied, and what is reported."""

from pathlib import Path

import pytest
from classroom import submissions as s
from manual.classes import HEADER, NAME, PLAN, QUESTION, codes_on, given, hand_in, run, sheet
from openpyxl import load_workbook

from course_tools.classroom.sample_class import sample_notebook

CODED = "student_id,question,score,comment,out_of,assignment,work\n"


def take(course, *texts, flags=(), status=0):
    files = [Path(f"{k}.csv") for k in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text.replace("Q", QUESTION), encoding="utf-8")
    return run(course, "grade", NAME, "--marks", *files, *flags, status=status)


@pytest.fixture
def codes(course):
    run(course, "mark", NAME, "--out", "out")
    return codes_on(Path("out", f"mark-{NAME}.html"))


def everything(course):
    kept = [*course.root.glob("reports/**/*.*"), *course.root.glob("feedback/**/*.*")]
    return given(course), {path: path.read_bytes() for path in kept}


def test_marks_count_at_once_and_a_second_import_changes_nothing(course):
    text = HEADER + "ann,Q,2.5,Say why.\n007,Q,0,\nlate,Q,3,\n0042,Q,,\n"
    assert "3 applied, 0 already there, 0 not applied" in take(course, text)
    assert given(course) == {"ann": (2.5, "Say why."), "007": (0, ""), "late": (3, "")}
    grades = sheet(course)
    assert [grades[x]["score"] for x in ("ann", "007", "late")] == ["7.5", "5", "7.2"]
    assert grades["007"]["note"] == "" and "still to mark" in grades["0042"]["note"]
    page = (course.folder("feedback", "late", NAME) / f"{NAME}.html").read_text(encoding="utf-8")
    assert "Your work was due on" in page and "takes 0.8 off the 8 marks" in page
    before = everything(course)
    assert "0 applied, 3 already there, 0 not applied" in take(course, text)
    assert everything(course) == before


def test_each_doubtful_row_is_named_and_the_rest_are_applied(course):
    doubtful = {
        "ann,Q,3.5,": "not from 0 to 3",
        "late,Q,2/3,": "not a plain number",
        "0042,Q,1,5": "decimals of the score",
        "123456789012,Q,1,Good, but short": "more cells than the header",
        "42,Q,1,": "means 0042 or 42",
        "1.23457E+11,Q,1,": "rounded the id",
        "nobody,Q,1,": "nobody who is known",
        "away,Q,1,": "handed nothing in",
        "ann,written,1,": f"must be {QUESTION} or check-1",
        "ann,check-1,-1,": "not from 0 to 5",
        "late,check-1,,Only words": "no score",
        "0042,check-1,1,#NAME?": "for a formula",
    }
    said = take(course, HEADER + "\n".join([*doubtful, "7,Q,1,"]))
    for number, reason in enumerate(doubtful.values(), 2):
        assert reason in next(x for x in said.splitlines() if f"row {number})" in x)
    assert (given(course), given(course, question="check-1")) == ({"007": (1, "")}, {})
    assert "12 marks" in (course.root / "reports" / NAME / "index.html").read_text("utf-8")


def test_rows_that_disagree_are_both_left_out(course):
    first = HEADER + "ann,Q,1,\n007,Q,2,Good\nlate,Q,2,Good\n0042,Q,2,\n"
    second = HEADER + "ANN,Q,2,\n007,Q,2,Poor\nlate,Q,2.0,\n0042,Q,20,\n"
    said = take(course, first, second, flags=["--replace"])
    assert given(course) == {"late": (2, "Good")}
    assert "(0.csv, row 2; 1.csv, row 2): The scores 1 and 2 disagree" in said


def test_a_mark_in_the_gradebook_gives_way_only_when_asked(course):
    take(course, HEADER + "ann,Q,1,Not good\n007,Q,1,Not good\nlate,Q,1,\n")
    later = HEADER + "ann,Q,3,\n007,Q,1,good\nlate,Q,1,Added\n"
    assert "already has 1, not 3" in take(course, later)
    assert given(course) == {"ann": (1, "Not good"), "007": (1, "Not good"), "late": (1, "Added")}
    assert 'replaces 1, with the comment "Not good"' in take(course, later, flags=["--replace"])
    unheaded = "student_id,question,score,Kommentar\nlate,Q,2,Gut\n"
    assert "no column headed comment" in take(course, unheaded, flags=["--replace"])
    assert given(course) == {"ann": (3, ""), "007": (1, "good"), "late": (2, "Added")}


def test_a_mark_for_work_that_has_changed_is_not_applied(course, codes):
    coded = CODED + "".join(f"{x},Q,3,,3,week,{codes[x]}\n" for x in ("ann", "007"))
    take(course, HEADER + "late,Q,2,First thoughts\n")
    hand_in(course, "ann", "A second thought.")
    hand_in(course, "late", "Mine too.")
    same = sample_notebook(course, NAME, "007", skill=0)
    s.cell(same, QUESTION)["source"] = "The answer of 007."
    s.submit(course, "007", same, NAME)
    said = take(course, coded, HEADER + "late,Q,2,First thoughts\n")
    assert said.count("The work has changed") == 2
    assert given(course) == {"007": (3, "")}
    code = said.split(" beside it")[0].split()[-1]
    for _ in range(2):
        take(course, f"{CODED}late,Q,1,Better,,,{code}\n")
        assert given(course)["late"] == (1, "Better")


def test_a_new_picture_is_changed_work(course):
    def paste(picture):
        attached = {"a.png": {"image/png": picture}}
        hand_in(course, "ann", "![](attachment:a.png)", attachments=attached)

    paste("AAAA")
    run(course, "grade", NAME)
    run(course, "mark", NAME, "--out", "out")
    paste("BBBB")
    code = codes_on(Path("out", f"mark-{NAME}.html"))["ann"]
    assert "has changed" in take(course, f"{CODED}ann,Q,3,,3,week,{code}\n")
    assert given(course) == {}


def test_the_work_code_settles_a_spoilt_id_and_shows_a_shifted_row(course, codes):
    rows = [
        f"42,Q,1,,3,week,{codes['0042']}",
        f"42,Q,2,,3,week,{codes['42']}",
        f"1.23457E+11,Q,3,,3,week,{codes['123456789012']}",
        f"ann,Q,3,,3,week,{codes['late']}",
        f"007,Q,3,,6,week,{codes['007']}",
        "late,Q,3,,3,other,w0123456789ab",
    ]
    said = take(course, CODED + "\n".join(rows))
    assert given(course) == {"0042": (1, ""), "42": (2, ""), "123456789012": (3, "")}
    for reason in ("another answer's", "marked out of 6", "a mark for 'other'"):
        assert reason in said


def test_work_that_cannot_be_read_can_be_marked_from_a_sheet(course):
    s.submit(course, "away", b"%PDF", NAME, "work.pdf")
    take(course, HEADER + "away,check-1,4,From the PDF\naway,Q,2,\n")
    assert [sheet(course)["away"][x] for x in ("status", "score")] == ["graded", "6"]
    assert "From the PDF" in (course.folder("feedback", "away", NAME) / "week.html").read_text(
        "utf-8"
    )


def test_a_file_that_cannot_be_read_stops_the_run_before_any_change(course):
    said = take(course, HEADER + "ann,Q,1,\n", "student_id,grade\nann,1\n", status=1)
    assert "1.csv has no row with the headings" in said and given(course) == {}


def test_a_repeated_row_undoes_nothing_until_it_is_given_with_replace(course):
    right = HEADER + "ann,Q,1,\n007,Q,1,Fair\nlate,Q,1,\n"
    wrong = HEADER + "ann,Q,3,On appeal\n007,Q,1,\nlate,Q,1,Too harsh\n"
    take(course, right)
    first = given(course)
    take(course, wrong, flags=["--replace"])
    assert "The gradebook's 3 stands" in take(course, right)
    assert given(course) == {"ann": (3, "On appeal"), "007": (1, ""), "late": (1, "Too harsh")}
    assert "It replaces 3" in take(course, right, flags=["--replace"])
    assert given(course) == first


def test_a_row_copied_with_its_work_code_marks_nobody(course, codes):
    copies = {"1003": "ann", "": "007", "0042": "42", "1.23458E+11": "123456789012", "lat": "late"}
    rows = "".join(f"{x},Q,3,,3,week,{codes[owner]}\n" for x, owner in copies.items())
    assert take(course, CODED + rows).count("another answer's") == 5 and given(course) == {}


def test_an_edited_workbook_stays_until_its_marks_are_in(course):
    take(course, HEADER + "ann,Q,1,Old\n")
    path = course.root / "reports" / NAME / "grades.xlsx"
    book = load_workbook(path)
    book["Given by hand"]["D2"] = 2
    book.save(path)
    edited = path.read_bytes()
    assert "grades are in new-grades.xlsx" in run(course, "grade", NAME, "--marks", path)
    run(course, "grade", NAME)
    assert path.read_bytes() == edited and path.with_name("new-grades.xlsx").exists()
    run(course, "grade", NAME, "--marks", path, "--replace")
    assert given(course) == {"ann": (2, "Old")} and not path.with_name("new-grades.xlsx").exists()
    assert (course.root / "kept/reports" / NAME / "grades-1.xlsx").read_bytes() == edited
    assert path.read_bytes() != edited


def test_the_workbook_lists_extra_credit(course):
    with course.gradebook() as book:
        book.find_grade("check-1", NAME, NAME, "ann").extra_credit = 0.5
        book.db.commit()
    run(course, "grade", NAME)
    sheet = load_workbook(course.root / "reports" / NAME / "grades.xlsx")["Given by hand"]
    assert list(sheet.values)[1:] == [("ann", "Student D", "check-1", None, 5, None, 0.5)]


def test_whatever_was_edited_is_kept_and_nothing_else_is(course):
    run(course, "term")
    places = [f"reports/{NAME}/{x}" for x in ("grades.csv", "blackboard.csv", "index.html")]
    places += [f"feedback/ann/{NAME}/{NAME}.html", "reports/term.csv", "reports/term.html"]
    for k in (1, 2):
        for place in places:
            (course.root / place).write_text(f"Edit {k}")
        said = take(course, HEADER + f"007,Q,{k},\n", flags=["--replace"]) + run(course, "term")
        for copy in (f"kept/{x.replace('.', f'-{k}.')}" for x in places):
            assert copy in said and (course.root / copy).read_text() == f"Edit {k}"
    assert "kept" not in run(course, "grade", NAME)
    assert len(list(course.root.glob("kept/**/*.*"))) == 2 * len(places)


def test_a_mark_keeps_its_share_when_its_questions_points_change(course):
    take(course, HEADER + "ann,Q,3,\n007,Q,2,\n")
    for points, share in ((10, 6.67), (1.5, 1), (12, 8)):
        (course.root / "course.yml").write_text(f"{PLAN}        points: {points}\n")
        run(course, "build")
        assert f"2 out of 3, now counts as {share} out of {points}" in run(course, "grade", NAME)
        assert given(course) == {"ann": (points, ""), "007": (share, "")}
    said = take(course, HEADER + "007,Q,9,\n", flags=["--replace"])
    assert "now counts" not in said and given(course)["007"] == (9, "")
