"""The whole flow, with real kernels and the real gradebook."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import datetime

import pytest
from filelock import FileLock
from nbgrader.apps import NbGraderAPI
from nbgrader.utils import notebook_hash

from course_tools.classroom.course import Course
from course_tools.classroom.course.folder import LOCK_FILE
from course_tools.classroom.course.results import Result
from course_tools.classroom.flags import Code, Flag
from course_tools.classroom.grade import grade_class
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.errors import CourseError


@pytest.fixture(scope="session")
def automatic(original) -> float:
    """The marks for every problem, which leaves out the written answer."""
    problems = original.master("oddments").problems("").values()
    return sum(part.points for problem in problems for part in problem.parts)


def page(course, student_id: str = "") -> str:
    folder = course.folder("feedback", student_id, "oddments")
    path = folder / "oddments.html" if student_id else course.root / "reports/oddments/index.html"
    return path.read_text(encoding="utf-8")


def mark_by_hand(course, student_id: str, cell: str, score: float, extra=None, comment="") -> None:
    place = ("oddments", "oddments", student_id)
    with course.gradebook() as book:
        mark = book.find_grade(cell, *place)
        mark.manual_score, mark.extra_credit, mark.needs_manual_grade = score, extra, False
        if comment:
            book.find_comment(cell.replace("check", "answer"), *place).manual_comment = comment
        book.db.commit()


def regraded(course, *inputs) -> int:
    """Grade, and say how many notebooks were run."""
    runs = []
    grade_class(course, "oddments", *inputs, progress=lambda done, total: runs.append(done))
    return max(runs, default=0)


def test_the_five_minute_flow(tmp_path, capsys, monkeypatch, sheet):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "demo", "--only", "oddments", "--sample-class", "9"]) == 0
    printed = capsys.readouterr().out
    assert "synthetic" in printed
    assert main(printed.splitlines()[-1].split()[1:]) == 0
    printed = capsys.readouterr().out
    assert "Graded 8 of 8" in printed
    assert "6 graded, 1 repaired, 1 for attention, 1 missing" in printed
    assert "7 written answers still to mark" in printed
    course = Course("demo")
    rows = sheet(course)
    assert list(rows["1001"]) == ["student_id", "name", "status", "score", "max_score", "note"]
    assert [x for x, row in rows.items() if not row["score"]] == ["1003", "1009"]
    assert len({row["score"] for row in rows.values()}) > 3
    assert {row[1]: row[-1] for row in sheet(course, "canvas")[2:]} == {
        x: row["score"] for x, row in rows.items() if row["score"]
    }
    headings = ["Needs your attention", ">Scores<", ">Problems<", "Not swapping the oddments"]
    places = [page(course).index(heading) for heading in headings]
    assert places == sorted(places)


def test_again_and_again(course, work, make_zip, sheet, automatic):
    files = {"a_1_10_oddments.ipynb": work(), "b_2_11_oddments.ipynb": work(value_3="99")}
    assert regraded(course, make_zip(files)) == 2
    assert [float(row["score"]) for row in sheet(course).values()] == [automatic, automatic - 1]
    first = sheet(course), page(course), page(course, "1")
    assert regraded(course, make_zip(files)) == 0
    assert (sheet(course), page(course), page(course, "1")) == first

    mark_by_hand(course, "1", "written", 2.5)
    mark_by_hand(course, "2", "written", 1, extra=0.5)
    mark_by_hand(course, "2", "check-1", 0, comment="Come and see me.")
    assert regraded(course) == 0
    assert (float(sheet(course)["1"]["score"]), sheet(course)["1"]["note"]) == (automatic + 2.5, "")
    assert "Come and see me." in page(course, "2").split("Problem 2")[0]
    before = float(sheet(course)["2"]["score"])

    files["b_2_12_oddments-1.ipynb"] = work()
    assert regraded(course, make_zip(files)) == 1
    assert float(sheet(course)["2"]["score"]) == before + 1
    assert "Come and see me." in page(course, "2")

    source = course.root / "source/oddments/oddments.ipynb"
    notebook = json.loads(source.read_text(encoding="utf-8"))
    check = next(cell for cell in notebook["cells"] if cell["id"] == "check-2")
    check["metadata"]["nbgrader"]["points"] += 10
    source.write_text(json.dumps(notebook), encoding="utf-8")
    assert regraded(course) == 2
    assert float(sheet(course)["1"]["score"]) == automatic + 12.5
    assert float(sheet(course)["1"]["max_score"]) == float(first[0]["1"]["max_score"]) + 10

    grade_class(course, "oddments", make_zip({"a_1_13_oddments.ipynb": "{"}))
    assert (sheet(course)["1"]["status"], sheet(course)["1"]["score"]) == ("needs-attention", "")
    assert [row[1] for row in sheet(course, "canvas")[2:]] == ["2"]


def test_unread_text_withholds_a_score_until_its_question_is_marked_or_accepted(
    course, work, make_zip, automatic
):
    def scores(**decisions):
        found = grade_class(course, "oddments", **decisions).submissions
        return [(x.score, "Unread." in x.note) for x in found]

    grade_class(course, "oddments", make_zip({f"a_{k}_1{k}_oddments.ipynb": work() for k in "12"}))
    for path in course.record("oddments", "results").rglob("*.json"):
        result = Result.load(path)
        result.flags.append(Flag(Code.UNREAD, "check-1", "Unread."))
        result.save(path)
    mark_by_hand(course, "1", "written", 1)
    assert scores() == [(None, True)] * 2
    mark_by_hand(course, "1", "check-1", course.master("oddments").points["check-1"] - 2)
    assert scores(accept=["2"]) == [(automatic - 1, False), (automatic, False)]


def test_work_marked_wholly_by_hand_reaches_the_sheets(course, make_zip, sheet):
    grade_class(course, "oddments", make_zip({"a_1_10_work.pdf": "%PDF", "mystery.ipynb": "?"}))
    assert [(x["name"], x["status"], x["score"]) for x in sheet(course).values()] == [
        ("a", "needs-attention", ""),
        ("mystery.ipynb", "needs-attention", ""),
    ]
    *most, last = course.master("oddments").graded
    for cell in most:
        mark_by_hand(course, "1", cell, 1)
    grade_class(course, "oddments")
    assert sheet(course)["1"]["score"] == ""
    assert f"{len(most)} of {len(most) + 1} cells" in sheet(course)["1"]["note"]
    mark_by_hand(course, "1", last, 0)
    grade_class(course, "oddments")
    assert (sheet(course)["1"]["status"], sheet(course)["1"]["score"]) == ("graded", f"{len(most)}")


def test_what_students_write_stays_text(course, work, make_zip, make_roster, sheet):
    tag = "<q>x</q>"
    notebook = work(written=tag, value_1=repr(tag), value_2="solve(assignment[2].game).value")
    files = {"a_1_10_oddments.ipynb": notebook, "b_2_11_<q>x.pdf": "%PDF", "=2+2<q>x": ""}
    roster = make_roster(f"Student,ID,Section\n{tag},1,=3+3\n=1+1,2,A\n")
    grade_class(course, "oddments", make_zip(files), roster)
    mark_by_hand(course, "1", "written", 1, comment=tag)
    grade_class(course, "oddments", accept=["1"])
    assert [row["name"] for row in sheet(course).values()][:2] == [tag, "'=1+1"]
    assert not any(cell.startswith("=") for row in sheet(course, "canvas") for cell in row)
    assert sheet(course)[""]["name"].startswith("'=2+2")
    for html in (page(course), page(course, "1"), page(course, "2")):
        assert "<q>x" not in html
        assert "http" not in html.replace("http-equiv", "")
    assert page(course, "1").count("&lt;q&gt;x&lt;/q&gt;") >= 4
    assert "Problem 2" in page(course).split("call the solver")[1].split("<h2>")[0]


def test_feedback_shows_no_solution_and_no_hidden_test(course, work, make_zip, sheet, automatic):
    source = course.root / "source/oddments/oddments.ipynb"
    notebook = json.loads(source.read_text(encoding="utf-8"))
    facts = {"grade": True, "grade_id": "extra", "locked": True, "points": 1, "solution": False}
    hidden = '### BEGIN HIDDEN TESTS\nassert value_1 == 4321, "hush"\n### END HIDDEN TESTS'
    cell = {"cell_type": "code", "id": "extra", "outputs": [], "execution_count": None}
    cell |= {"source": hidden, "metadata": {"nbgrader": facts | {"schema_version": 3}}}
    notebook["cells"].append(cell)
    source.write_text(json.dumps(notebook), encoding="utf-8")
    grade_class(course, "oddments", make_zip({"a_1_10_oddments.ipynb": work()}))
    assert float(sheet(course)["1"]["score"]) == automatic
    html = page(course, "1")
    assert "0 / 1" in html
    for secret in ("4321", "hush", "SOLUTION", "game.payoffs", "(1 mark)."):
        assert secret not in html


def test_moodle_gets_its_worksheet_and_feedback_back(course, work, make_zip, make_roster, sheet):
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
    roster = make_roster(header + "Participant 7,Ann Ray,Submitted - 2 hours late,,100.00,-\n")
    download = make_zip({"Ann Ray_7_assignsubmission_file/oddments.ipynb": work()})
    grade_class(course, "oddments", download, roster)
    mark_by_hand(course, "7", "written", 3)
    report = grade_class(course, "oddments")
    assert (sheet(course, "moodle")[1][3], sheet(course)["7"]["note"]) == ("100", "Late.")
    with zipfile.ZipFile(report.folder / "moodle-feedback.zip") as archive:
        sent = archive.read("Participant_7_assignsubmission_file_/feedback.html")
    assert sent.decode() == page(course, "7")


def test_with_variants_any_own_id_will_do_and_anothers_can_be_accepted(
    course, make_zip, make_roster, sheet, automatic
):
    assert main(["variants", "oddments", "--course", str(course.root)]) == 0
    theirs = json.dumps(sample_notebook(course, "oddments", "ARay"))
    download = make_zip({"a_1_10_oddments.ipynb": theirs, "b_2_11_oddments.ipynb": theirs})
    roster = make_roster("Student,ID,SIS Login ID,Section\nA,1,aray,X\nB,2,bell,X\n")
    grade_class(course, "oddments", download, roster)
    assert [row["score"] for row in sheet(course).values()] == [f"{automatic:g}", ""]
    assert main(["grade", "oddments", "--course", str(course.root), "--accept", "Bell"]) == 0
    assert [row["score"] for row in sheet(course).values()] == [f"{automatic:g}"] * 2


def test_lateness_and_its_penalty(course, work, make_zip, sheet, automatic):
    course.config.LateSubmissionPlugin.penalty_method = "zero"
    with course.gradebook() as book:
        book.update_or_create_assignment("oddments", duedate=datetime(2026, 10, 5, 12))
    files = {
        f"hw_{user}_attempt_2026-10-05-{hour}-30-00_oddments.ipynb": work()
        for user, hour in (("early", 11), ("late", 14))
    }
    grade_class(course, "oddments", make_zip(files))
    assert [float(row["score"]) for row in sheet(course).values()] == [automatic, 0]
    assert f"Late by 2 hours, with a penalty of {automatic:g}." in sheet(course)["late"]["note"]


@pytest.mark.slow
def test_the_exchange_carries_work_in_and_feedback_out(course, work, tmp_path, sheet, automatic):
    def nbgrader(*words: str, folder=course.root) -> None:
        settings = [f"--Exchange.root={course.root / 'exchange'}", "--course=lms-course"]
        settings.append(f"--Exchange.cache={tmp_path / 'cache'}")
        command = [sys.executable, "-m", "nbgrader", *words, *settings]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    (course.root / "exchange").chmod(0o777)
    (home := tmp_path / "home" / "oddments").mkdir(parents=True)
    (home / "oddments.ipynb").write_text(work(), encoding="utf-8")
    nbgrader("release_assignment", "oddments")
    nbgrader("submit", "oddments", folder=home.parent)
    nbgrader("collect", "oddments")
    grade_class(course, "oddments")
    [(student_id, row)] = sheet(course).items()
    assert (row["status"], float(row["score"])) == ("graded", automatic)
    (course.folder("feedback", student_id, "oddments") / "notes.txt").write_bytes(b"Mine")
    # As the formgrader's Generate Feedback does, which empties each student's folder first.
    assert NbGraderAPI(course.directory, config=course.config).generate_feedback("oddments")[
        "success"
    ]
    assert [x.read_bytes() for x in course.root.glob("kept/**/*.*")] == [b"Mine"]
    nbgrader("release_feedback", "oddments")
    secret = course.folder("submitted", student_id, "oddments") / "submission_secret.txt"
    name = notebook_hash(secret=secret.read_text(encoding="utf-8"), notebook_id="oddments")
    sent = course.root / "exchange" / "lms-course" / "feedback" / f"{name}.html"
    assert sent.read_text(encoding="utf-8") == page(course, student_id)


def test_a_second_grader_waits_and_then_says_why_it_stops(course, make_zip, monkeypatch):
    monkeypatch.setattr("course_tools.classroom.course.folder.LOCK_SECONDS", 0.1)
    download, said = make_zip({"a_1_10_work.pdf": "%PDF"}), []
    with FileLock(course.root / LOCK_FILE), pytest.raises(CourseError, match="is running"):
        grade_class(course, "oddments", download, say=said.append)
    assert said == ["Waiting for another grader in this course to finish."]
    assert not (course.root / "submitted").exists()
    assert len(grade_class(course, "oddments", download).submissions) == 1


@pytest.mark.slow
def test_a_locked_gradebook_is_one_clear_line(course, make_zip, capsys):
    download = make_zip({"a_1_10_work.pdf": "%PDF"})
    words = ["grade", "oddments", str(download), "--course", str(course.root)]
    with closing(sqlite3.connect(course.root / "gradebook.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert main(words) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "The gradebook is locked" in line
    assert main(words) == 0


@pytest.mark.parametrize(
    "words, message",
    [
        (["grade", "odments"], "no assignment called"),
        (["grade", "oddments"], "Nobody has handed in"),
        (["grade", "oddments", "--roster", "absent.csv"], "absent.csv cannot be read"),
        (["grade", "oddments", "../download.zip", "--accept", "9"], "--accept 9"),
        (["new", "x", "--sample-class", "0"], "from 1 to"),
    ],
)
def test_a_mistake_is_one_line(course, make_zip, monkeypatch, capsys, words, message):
    make_zip({"a_1_10_work.pdf": "%PDF"})
    monkeypatch.chdir(course.root)
    assert main(words) != 0
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


# The real command, which kills itself just before it moves a file to a certain place.
DOOMED = """
import os, signal, sys
from course_tools.cli import main

def watch(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
main(sys.argv[2:])
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL")
@pytest.mark.slow
def test_killed_runs_end_in_the_same_sheets(
    course, template, work, make_zip, make_roster, tmp_path
):
    files = {"a_1_10_x.ipynb": work(), "b_2_11_oddments.ipynb": work(value_3="99")}
    download = make_zip(files | {"c_3_12_work.pdf": "%PDF", "mystery.txt": "?"})
    roster = make_roster("Student,ID,Section\nA,1,X\nB,2,X\nC,3,X\nD,4,X\n")
    unbroken = Course(shutil.copytree(template, tmp_path / "unbroken"))
    grade_class(unbroken, "oddments", download, roster)
    words = ["grade", "oddments", download, "--course", course.root, "--roster", roster]
    for place in (
        "students.json",
        "submitted/2/oddments",
        "autograded/1/oddments/oddments.ipynb",
        "/1.json",
        "canvas.csv",
    ):
        run = subprocess.run([sys.executable, "-c", DOOMED, place, *words], capture_output=True)
        assert run.returncode == -9, (place, run.stderr)
    grade_class(course, "oddments", download, roster)
    for file in ("grades.csv", "canvas.csv", "canvas-feedback.zip", "index.html"):
        ours, theirs = (x.root / "reports" / "oddments" / file for x in (course, unbroken))
        assert ours.read_bytes() == theirs.read_bytes()
    assert page(course, "2") == page(unbroken, "2")


def test_work_whose_owner_is_in_doubt_has_no_score_in_any_sheet(
    course, work, make_zip, make_roster, sheet
):
    roster = make_roster("id,name,canvas_id\nalee,Ann Lee,")
    grade_class(course, "oddments", make_zip({"annie_71_10_oddments.ipynb": work()}, "first.zip"))
    grade_class(course, "oddments", make_zip({"alee/oddments.ipynb": work(value_1="0")}), roster)
    mark_by_hand(course, "alee", "written", 2)
    grade_class(course, "oddments", None, make_roster("id,name,canvas_id\nalee,Ann Lee,71"))
    (row,) = sheet(course).values()
    assert (row["status"], row["score"]) == ("needs-attention", "")
    assert "Delete all but" in row["note"] and len(sheet(course, "canvas")) == 2
