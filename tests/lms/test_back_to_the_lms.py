"""The sheets and zips that go back to each LMS, read as that LMS would read them."""

import json
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup
from lms import importers
from markdown_it import MarkdownIt

from course_tools.classroom.collect.collecting import collect
from course_tools.classroom.collect.lms.notebook import as_notebook
from course_tools.classroom.collect.records import FILE, Records
from course_tools.classroom.grade import grade_class
from course_tools.classroom.reports.lms_files import lms_files
from course_tools.classroom.submission import Submission
from course_tools.cli import main
from course_tools.content.safe_html import safe_html
from course_tools.errors import CourseError

CANVAS = "Student,ID,SIS Login ID,Section\nAnn Lee,1,alee,A\nBo Ng,2,bng,A\nCy Poe,3,cpoe,A\n"
SCORE = "Oddments [Total Pts: 10 Score] |77"
POINTS = "Oddments Points Grade <Numeric MaxPoints:10 Weight:5>"
ANN, BO = "71-900 - Ann Lee - Oct 5, 2026 914 PM", "72-900 - N2 - Bo Ng- 6 October 2026 914 PM"


def blackboard(heading=SCORE, ann="Lee\tAnn\talee") -> bytes:
    """The Grade Center's ".xls", which is UTF-16 with tabs."""
    total = "Total [Total Pts: up to 1,030 Score] |70"
    lines = [f"Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\t{total}\t{heading}"]
    lines += [f"{ann}\t1\t\t4\tNeeds Grading", "Ng\tBo\tbng\t2\t\t9\t9", "Poe\tCy\tcpoe\t3\t\t7\t7"]
    return "\n".join(lines).encode("utf-16")


def brightspace(heading=POINTS) -> str:
    header = f"OrgDefinedId,Username,Last Name,First Name,{heading},End-of-Line Indicator\n"
    return header + "#001,#alee,Lee,Ann,,#\n#N2,#bng,Ng,Bo,9,#\n#003,#cpoe,Poe,Cy,7,#\n"


def attempt(user: str) -> str:
    return f"Week 3_{user}_attempt_2026-10-05-21-14-07_oddments.ipynb"


@pytest.fixture
def send(shelf, make_zip, make_roster):
    """Each file holds its score out of 20, or none. Returns what is read, warned and written."""

    def run(files=None, roster=None, column=None):
        inputs = files and make_zip(files), roster and make_roster(roster)
        collected = collect(shelf, "oddments", *inputs, column=column)
        submissions = [Submission(x.person, x.folder_id) for x in collected.submissions]
        for x in (x for x in submissions if x.folder_id):
            text = min(shelf.folder("submitted", x.folder_id, "oddments").iterdir()).read_text()
            x.score = float(text) if text else None
        pages = {x.folder_id: f"<main>{x.person.id}</main>" for x in submissions if x.folder_id}
        written, warnings = lms_files("oddments", collected.records, submissions, 20, pages)
        return {x: importers.read(x, written[x]) for x in written}, " ".join(warnings), written

    return run


def test_blackboard_gets_scaled_scores_in_its_own_column_and_loses_no_grade(send):
    files = {attempt("alee"): "16.5", attempt("bng"): "", attempt("new"): "3"}
    read, said, written = send(files, blackboard())
    assert read == {"blackboard.csv": {"alee": 8.25}}
    assert written["blackboard.csv"].splitlines()[0].endswith(f',"{SCORE}"')
    assert f'fills the column "{SCORE}"' in said and "scaled to 10" in said
    assert "new is not in the Blackboard export" in said


@pytest.mark.parametrize(
    ("heading", "grade", "words"),
    [
        ("Oddments [Total Pts: 1,000 Score] |77", 750, "scaled to 1000"),
        ("Oddments [Total Pts: 2.500] |77", 1.88, "scaled to 2.5"),
        ("Oddments [Total Pts: 100 Percentage] |77", 75, "scaled to 100"),
        ("Oddments [Total Pts: 10 Percentage] |77", None, "shown as Percentage"),
        ("Oddments [Total Pts: 100 Letter] |77", None, "shown as Letter"),
        ("Oddments [Total Pts: 1 Complete/Incomplete] |77", None, "Show it as Score"),
        ("Oddments [Punkte gesamt: 10 Punkte] |77", None, "in English"),
        ("Oddments [Total Pts: up to 10 Score] |77", None, "no one column"),
        ("Oddments", None, "no one column"),
        ("Week 3 [Total Pts: 10 Score] |77", None, "--column"),
        (f"{SCORE}\t{SCORE}8", None, "--column"),
    ],
)
def test_a_blackboard_column_is_filled_only_if_certain(send, heading, grade, words):
    read, said, _ = send({attempt("alee"): "15"}, blackboard(heading))
    assert read["blackboard.csv"].get("alee") == grade and words in said


def test_brightspace_gets_scaled_scores_and_loses_no_grade(send):
    files = {f"{ANN}/a.ipynb": "21", f"{BO}/a.ipynb": ""}
    read, said, written = send(files, brightspace())
    assert read["brightspace.csv"] == {("001", "alee"): 10.5}
    assert written["brightspace.csv"].splitlines() == [
        f"OrgDefinedId,Username,{POINTS},End-of-Line Indicator",
        "#001,#alee,10.5,#",
    ]
    assert "will cut the grade of 001 to 10" in said
    assert list(read["brightspace-feedback.zip"]) == ["71"]


@pytest.mark.parametrize(
    ("heading", "grades", "words"),
    [
        ("Quiz Points Grade <Numeric MaxPoints:5>", [15], "new column, oddments"),
        ("Oddments Points Grade <PassFail MaxPoints:5>", [], "is not Numeric"),
        ("ODDMENTS Points Grade <NUMERIC MAXPOINTS:2.5>", [1.88], "scaled to 2.5"),
        ("Oddments Weighted Grade <Numeric MaxPoints:5>", [], "does not hold points"),
        (f"Oddments Scheme Symbol,{POINTS}", [7.5], "scaled to 10"),
        ("Oddments Points Grade", [], "does not say what it is out of"),
    ],
)
def test_a_brightspace_item_is_filled_only_if_certain(send, heading, grades, words):
    read, said, _ = send({f"{ANN}/a.ipynb": "15"}, brightspace(heading))
    assert list(read["brightspace.csv"].values()) == grades and words in said


@pytest.mark.parametrize(("heading", "key"), [("OrgDefinedId", "001"), ("Username", "-alee")])
def test_brightspace_is_sent_whichever_id_its_export_has(send, heading, key):
    roster = f"{heading},Last Name,First Name,End-of-Line Indicator\n#{key},Lee,Ann,#\n"
    assert send({f"{ANN}/a.ipynb": "15"}, roster)[0]["brightspace.csv"] == {(key,): 15}


@pytest.mark.parametrize(
    ("export", "file", "before", "after"),
    [
        (blackboard, attempt("alee"), "W3 [Total Pts: 10 Score] |7", "Mix [Total Pts: 40] |7"),
        (
            brightspace,
            f"{ANN}/a.ipynb",
            "W3 Points Grade <Numeric MaxPoints:10>",
            "W3 Points Grade <Numeric MaxPoints:40 Weight:2>",
        ),
    ],
)
def test_a_named_column_is_remembered_when_its_heading_changes(send, export, file, before, after):
    def grades(*inputs, column=None):
        return list(send(*inputs, column=column)[0][f"{export.__name__}.csv"].values())

    with pytest.raises(CourseError, match='no one column "Total"'):
        grades({file: "15"}, export(before), column="Total")
    assert grades({file: "15"}, export(before), column="w3") == [7.5]
    assert grades(None, export(after)) == [30]
    assert grades(None, export()) == []


def test_ids_and_headings_stay_whole_and_no_name_runs(send):
    heading = "+1 bonus [Total Pts: 20 Score] |77"
    roster = blackboard(heading, ann="=1+1\t@Ann\t-alee")
    written = send({attempt("-alee"): "15"}, roster, column="77")[2]
    assert importers.rows_of(written["blackboard.csv"]) == [
        ["Last Name", "First Name", "Username", heading],
        ["'=1+1", "'@Ann", "-alee", "15"],
    ]


def test_canvas_too_reads_back_its_ids_and_heading(send):
    roster = "Student,ID,SIS Login ID,Section,-Mix- (7)\n=1+1,1,-alee,=2,\nBo,2,=f(1),A,\n"
    written = send({"a_1_9_a.ipynb": "15", "b_2_8_a.ipynb": "5"}, roster, column="7")[2]
    header, _, ann, bo = importers.rows_of(written["canvas.csv"])
    assert (header[-1], ann, bo[2]) == ("-Mix- (7)", ["'=1+1", "1", "-alee", "'=2", "15"], "'=f(1)")


def test_canvas_feedback_answers_the_current_notebook(send):
    first = {"leeann_1_500_2026_10.ipynb": "9", "leeann_1_501_photo.png": "9"}
    first |= {"ngbo_LATE_2_502_a.ipynb": "", "poecy_3_503_a.pdf": "4"}
    read, said, _ = send(first, CANVAS)
    assert read["canvas-feedback.zip"] == {("1", "500"): "1"}
    assert "by hand for 3. It is not in canvas-feedback.zip" in said and "no notebook" in said
    # The same work handed in again is another attachment, and an old download changes nothing.
    for files in ({x.replace("_50", "_60"): text for x, text in first.items()}, first):
        assert list(send(files)[0]["canvas-feedback.zip"]) == [("1", "600")]


@pytest.mark.parametrize(
    "answer",
    [
        "X",
        "`` ` X``",
        "````\n```\nX\n````",
        "> - a\n>\n>       X",
        "<b><pre>\n\n&lt;script>x&lt;/script></pre></b>",
        "|a|\n|-|\n|`\\|X`|",
        "$X$ ![X](data:image/png;base64,AAAA) [X](https://example.org/X)",
        '<ol start="²"><li>a</li></ol>\n\nX',
        pytest.param("a" + "<b>" * 600 + "X", id="deep"),
    ],
)
def test_a_script_is_text_in_the_notebook_even_with_no_sanitiser(answer):
    html = safe_html(answer.replace("X", "<script>x</script>"), {}, keep_tex=True)
    cells = json.loads(as_notebook(f"<main><section>{html}</section></main>"))["cells"]
    shown = BeautifulSoup(
        MarkdownIt("js-default", {"html": True}).render(cells[1]["source"]), "html.parser"
    )
    assert not shown.script and "<script>x</script>" in shown.text


def test_work_put_in_place_by_hand_is_named_and_not_sent(send, shelf):
    send({"leeann_1_500_a.ipynb": "9", "ngbo_2_501_a.ipynb": "8"}, CANVAS)
    ann, bo, cy = (shelf.folder("submitted", x, "oddments") for x in "123")
    cy.parent.mkdir()
    ann.rename(cy)
    send()
    shutil.copytree(bo, ann)
    read, said, _ = send()
    assert read == {
        "canvas.csv": {"1": 8, "2": 8, "3": 9},
        "canvas-feedback.zip": {("2", "501"): "2"},
    }
    assert "Attach feedback by hand for 1, 3." in said


def test_anonymous_work_gets_feedback_under_its_code(send):
    read, *_ = send({"anon_x7_500_a.ipynb": "9", "anon_12_1_a.ipynb": "9"}, CANVAS)
    assert read["canvas.csv"] == {}
    assert read["canvas-feedback.zip"] == {("12", "1"): "anon&#95;12", ("x7", "500"): "anon&#95;x7"}


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_feedback_goes_back_as_the_newest_work_came(send, tmp_path, joint):
    older = ANN.replace("Oct 5", "Oct 4")
    send({f"All/{x}{joint}a.ipynb": "9" for x in (ANN, older, BO)}, brightspace())
    (tmp_path / "sent.zip").write_bytes(
        send({f"{older}{joint}a.ipynb": "9"})[2]["brightspace-feedback.zip"]
    )
    with zipfile.ZipFile(tmp_path / "sent.zip") as archive:
        assert {x: archive.read(x) for x in archive.namelist()} == {
            f"{ANN}{joint}feedback.html": b"<main>001</main>",
            f"{BO}{joint}feedback.html": b"<main>N2</main>",
        }


def as_format_2(course) -> None:
    data = json.loads((course.root / FILE).read_bytes())
    export = data.pop("export")
    data.update(format=2, canvas=export if export and export.pop("lms") == "Canvas" else None)
    for intake in data["assignments"].values():
        (intake["worksheet"] or {}).pop("lms", "")
        del intake["chosen"], intake["on_time"], intake["timed"]
        for receipt in intake["receipts"].values():
            del receipt["reply_to"], receipt["batch"]
    (course.root / FILE).write_text(json.dumps(data), encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "roster"),
    [
        ("leeann_1_500_a.ipynb", CANVAS),
        ("anon_x7_500_a.ipynb", CANVAS),
        ("A_7_assignsubmission_file/a.ipynb", "Identifier,Grade,Maximum Grade\nParticipant 7,,9"),
    ],
)
def test_earlier_records_are_upgraded(send, shelf, file, roster):
    send({file: "9"}, roster)
    now = Records.load(shelf.root)
    as_format_2(shelf)
    upgraded = Records.load(shelf.root)
    for receipt in now.of("oddments").receipts.values():
        receipt.batch = 0
    assert (upgraded.export, upgraded.assignments) == (now.export, now.assignments)


def test_an_earlier_brightspace_course_is_told_what_to_give_again(send, shelf):
    inputs = {f"{ANN}/a.ipynb": "9"}, brightspace()
    whole = send(*inputs)[0]
    as_format_2(shelf)
    read, said, _ = send()
    assert read == {"brightspace.csv": {}, "brightspace-feedback.zip": {}}
    assert "Give Brightspace's export" in said and "by hand for 001." in said
    assert send(*inputs)[0] == whole


@pytest.mark.parametrize(
    ("file", "files"),
    [
        ("alee/a.ipynb", "canvas.csv moodle.csv"),
        ("leeann_1_500_a.ipynb", "canvas.csv canvas-feedback.zip"),
        ("Ann_7_assignsubmission_file/a.ipynb", "moodle.csv moodle-feedback.zip"),
        (attempt("alee"), "blackboard.csv"),
        (f"{ANN}/a.ipynb", "brightspace.csv brightspace-feedback.zip"),
    ],
)
def test_a_download_shows_which_lms_is_in_use(send, file, files):
    assert list(send({file: "9"})[0]) == files.split()


def test_the_command_lists_its_files_and_leaves_no_stale_one(
    course, work, make_zip, make_roster, capsys
):
    folder = grade_class(course, "oddments", make_zip({"alee/a.ipynb": work()})).folder
    assert (folder / "canvas.csv").exists()
    words = [make_zip({f"{ANN}/a.ipynb": work(), f"{BO}/a.pdf": "%PDF"}), "--course", course.root]
    words += ["--roster", make_roster(brightspace())]
    assert main(["grade", "oddments", *map(str, words)]) == 0
    last = "Beside it are grades.csv, grades.xlsx, brightspace.csv and brightspace-feedback.zip."
    assert capsys.readouterr().out.splitlines()[-1] == last
    files = {x.name: x.read_bytes() for x in folder.iterdir()}
    report = files.pop("index.html").decode()
    assert all(x in last and f'href="{x}"' in report for x in files) and "canvas" not in report
    page = course.folder("feedback", "alee", "oddments") / "oddments.html"
    sheet, feedback = (importers.read(x, files[x]) for x in sorted(files)[1::-1])
    assert (sheet, feedback) == ({("001", "alee"): 9.06}, {"71": page.read_text(encoding="utf-8")})
