"""Only what is meant for students reaches release/, and only when it opens may it be published."""

import gzip
import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from classroom import submissions as s
from matplotlib.figure import Figure

from course_tools.classroom.assign import compose
from course_tools.classroom.assign.release import unopened
from course_tools.classroom.course import Course
from course_tools.classroom.course.giveaways import gives_away
from course_tools.classroom.sample_class import sample_notebook
from course_tools.cli import main
from course_tools.content.files import write_atomic, zipped

SCHEME = "A best reply punishes her"
PLAN = f"""\
assignments:
  test:
    sealed: true
    instructions: "Read [the notes](my%20notes.md), with care. Your answers go below."
    problems: [{{family: smuggler}}, {{written: "Why mix?", scheme: [{SCHEME}]}}]
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("handout")
    write_atomic(root / "course.yml", PLAN)
    assert main(["build", "--course", str(root)]) == 0
    return root


@pytest.fixture
def root(template, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "course"))
    return Path.cwd()


@pytest.fixture
def build(root, capsys):
    """Builds this course.yml, and gives what was said."""

    def run(plan=PLAN, status=0):
        write_atomic(root / "course.yml", plan)
        capsys.readouterr()
        assert main(["build"]) == status
        return "".join(capsys.readouterr())

    return run


def put(folder, files):
    for place, content in files.items():
        write_atomic(folder / place, content)


def released(root):
    folder = root / "release/test"
    return {x.relative_to(folder).as_posix() for x in folder.rglob("*") if x.is_file()}


def add_code(root, source, **labels):
    cell = s.new_cell(source)
    if labels:
        usual = {"grade_id": "extra", "solution": False, "locked": True, "schema_version": 3}
        cell["metadata"]["nbgrader"] = usual | labels
    s.edit_source(Course(root), lambda x: s.insert(x, "check-1", cell), "test")


def test_a_file_goes_out_only_if_it_is_named_or_listed(root, build):
    wanted = {"my notes.md": "![](img/a.png)", "img/a.png": "", "data/1.csv": "", "b.txt": ""}
    wanted |= {"pkg/__init__.py": "from .util import f", "pkg/util.py": "f = 'more/c.csv'"}
    wanted |= {"more/c.csv": ""}
    others = ["answers", "a.png", "c.csv", "img/b.png", "old/my notes.md", "my notes.md~", "f.py"]
    put(root / "source/test", wanted | dict.fromkeys([*others, ".test.ipynb.swp"], ""))
    add_code(root, "import pkg")
    said = build(PLAN + "    files: [data/, '*.txt']\n")
    assert released(root) == {"test.ipynb", *wanted}
    assert all(x in said for x in others) and "list it under `files`" in said


def test_no_file_with_answers_goes_out_though_it_is_listed(root, build, capsys):
    folder = root / "source/test"
    source = (folder / "test.ipynb").read_bytes()
    assert main(["key", "test"]) == 0
    printed = capsys.readouterr().out.replace(SCHEME, "")
    assert main(["key", "test", "--out", "key.html"]) == 0
    key = (root / "key.html").read_text(encoding="utf-8").replace(SCHEME, "")
    word = zipped({"word/document.xml": b"<t>A best re</t><t>ply punishes her</t>"})
    strays = {"test.bak": source, "old/test.ipynb": source, "key.html": key, "key.txt": printed}
    strays |= {"a.docx": word, "a.zip": zipped({"a.gz": gzip.compress(source)}), "c.yml": PLAN}
    strays |= {"wide.txt": SCHEME.encode("utf-16"), "mine.py": "@family('a')\ndef a(draw): ..."}
    strays["seed.txt"] = Course(root).master("test").problems()[1].seed
    put(folder, strays)
    shutil.make_archive(folder / "all", "gztar", folder / "old")
    (page := Figure()).text(0, 0, SCHEME)
    page.savefig(folder / "scheme.pdf")
    said = build(PLAN + "    files: ['*']\n")
    assert released(root) == {"test.ipynb"} and Course(root).master("test").files == {}
    assert all(x in said for x in strays) and "holds a solution or a mark scheme" in said


@pytest.mark.parametrize("data", [b"PK", b"\x1f\x8b..", b"%PDF-1.4", b"\xff\xfe\\ud800", b""])
def test_a_file_that_only_looks_packed_is_harmless(data):
    assert not gives_away(data, [["secret"]])


def test_strays_are_withdrawn_from_the_release_and_none_is_lost(root, build):
    source = (root / "source/test/test.ipynb").read_bytes()
    put(root, dict.fromkeys(["source/test/todo.txt", "release/test/todo.txt"], "Harder next year"))
    put(root / "release", {"test/.old": source, "test/a.txt": SCHEME, "b.bak": source})
    put(root, {"release/test/mine.txt": "Good luck", "withdrawn/1/test/a.txt": "An earlier one"})
    assert "Moved release/test/a.txt to withdrawn/2/test/a.txt" in build()
    assert released(root) == {"test.ipynb", "mine.txt"} and not (root / "release/b.bak").exists()
    assert (root / "withdrawn/1/b.bak").read_bytes() == source
    assert (root / "withdrawn/1/test/todo.txt").exists()


@pytest.mark.slow
def test_stock_nbgrader_holds_back_the_same_files(root):
    source = (root / "source/test/test.ipynb").read_bytes()
    put(root / "source/test", {"my notes.md": "", "a/b.bak": source, ".swp": source, "c.txt": ""})
    s.nbgrader(Course(root), "generate_assignment", "test", "--force")
    assert {x.name for x in root.glob("release/test/*")} == {"test.ipynb", "my notes.md"}
    s.submit(Course(root), "ann", s.blank(Course(root), "test"), "test")
    for step in ("autograde", "generate_feedback"):
        s.nbgrader(Course(root), step, "test")
    sent = {x.name for x in root.glob("feedback/ann/test/*")}
    assert sent == {"test.html", "my notes.md", "timestamp.txt", "submission_secret.txt"}


def test_a_picture_pasted_into_a_scheme_stays_behind(root, build):
    def paste(notebook):
        cell = s.cell(notebook, "written-2")
        cell["source"] = "![](attachment:q.png)\n" + cell["source"].replace(
            SCHEME, "![](attachment:a.png)"
        )
        cell["attachments"] = {x: {"image/png": "AAAA"} for x in ("q.png", "a.png")}

    s.edit_source(Course(root), paste, "test")
    build()
    assert list(s.cell(s.blank(Course(root), "test"), "written-2")["attachments"]) == ["q.png"]


@pytest.mark.slow
def test_students_code_finds_only_their_own_files_and_those_of_hidden_tests(root, build):
    source = (root / "source/test/test.ipynb").read_bytes()
    files = {"my notes.md": "", "test.bak": source, "todo.txt": "", "cases.txt": "42"}
    put(root / "source/test", files)
    test = "assert value_1 is not ... and open('cases.txt').read() == '42'"
    add_code(root, f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS", grade=True, points=2)
    build()
    assert released(root) == {"test.ipynb", "my notes.md"}
    course = Course(root)
    notebook = sample_notebook(course, "test", "ann")
    s.cell(notebook, "answer-1")["source"] += "\nimport os\nprint(os.listdir())"
    s.submit(course, "ann", notebook, "test")
    s.grade(course, "test")
    seen = s.printed(course, "ann", "test")
    assert [x for x in files if x in seen] == ["my notes.md", "cases.txt"]
    assert s.marks(course, "ann", "test")["extra"] == 2


def test_what_sealing_cannot_take_out_stops_the_build(root, build):
    add_code(root, "from course_tools.exercises import family\n@family('a', 'A')\ndef a(d): ...")
    scratch = s.load(root / "source/test/test.ipynb") | {"cells": [s.new_cell(SCHEME, "markdown")]}
    write_atomic(root / "source/test/scratch.ipynb", json.dumps(scratch))
    said = build(status=1)
    assert "a family's code" in said and "scratch.ipynb has answers to test.ipynb" in said
    assert released(root) == {"test.ipynb"}


@pytest.mark.parametrize(
    "words",
    [
        "key test --out release/test/key.html",
        "key test --out source/../release/new/key.html",
        "worksheet test --course . --out release/test",
        "worksheet oddments --out release",
        "key test --out site/book/key.html",
    ],
)
def test_no_key_is_written_in_the_release_or_a_site(root, words, capsys):
    put(root / "site", {".buildinfo": "", "book/index.html": ""})
    assert main(words.split()) == 1 and "which goes to students" in capsys.readouterr().err
    assert [x.name for x in root.glob("release/**/*.*")] == ["test.ipynb"]


def test_an_exam_with_no_course_or_seed_cannot_be_guessed_but_can_be_printed_again(root, capsys):
    def sheet(*options):
        assert main(["worksheet", "oddments", "--versions=5", "--out=quiz", *options]) == 0
        return (root / "quiz/worksheet.html").read_bytes()

    first = sheet()
    seed = capsys.readouterr().out.partition("--seed ")[2].split()[0]
    assert sheet() != first == sheet("--seed", seed)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago", ""])
@pytest.mark.parametrize("minutes", [-5, 5])
def test_an_assignment_opens_by_the_courses_clock(root, zone, minutes):
    opens = datetime.now(ZoneInfo(zone) if zone else None) + timedelta(minutes=minutes)
    write_atomic(root / "course.yml", f"{PLAN}    opens: {opens:%Y-%m-%d %H:%M}\ntimezone: {zone}")
    assert list(unopened(Course(root))) == ["test"] * (minutes > 0)


@pytest.mark.parametrize("plan", [PLAN, "assignments:\n  test:\n"])
def test_sealed_work_with_no_date_never_opens_even_if_sealed_by_hand(build, plan):
    assert "`book` holds it back: it is sealed" in build(plan)


def test_a_sealed_test_takes_no_question_whose_scheme_is_public(root, build):
    plan = "assignments:\n  final:\n    sealed: true\n    problems: [from: %s]\n"
    assert "cannot be sealed" in build(plan % "graphical-method/plot", status=1)
    assert "oddments/written is public, so that question is left out" in build(plan % "oddments")
    assert all(x.startswith("check-") for x in Course(root).master("final").graded)


def test_nor_can_a_stock_notebook_with_one_be_sealed_by_hand(course, capsys):
    def seal(notebook):
        cell = s.cell(notebook, "setup")
        cell["source"] = cell["source"].replace('"oddments")', '"oddments", sealed=True)')

    s.edit_source(course, seal)
    assert main(["build", "--course", str(course.root)]) == 1
    assert "have the scheme of written" in capsys.readouterr().out


@pytest.mark.slow
def test_such_a_question_that_an_earlier_release_set_keeps_its_marks(root, build, monkeypatch):
    plan = "assignments:\n  old:\n    sealed: true\n    problems: [from: oddments/written]\n"
    with monkeypatch.context() as earlier:
        earlier.setattr(compose._Composer, "_is_set_already", lambda *_: True)
        build(plan)
    course = Course(root)
    s.submit(course, "ann", s.solved(course, "old"), "old")
    write_atomic(root / "marks.csv", "student_id,question,score\nann,written-1,2\n")
    assert s.grade(course, "old", marks=[root / "marks.csv"])["ann"].score == 2
    assert "have the scheme of written-1" in build(
        plan.replace("written]", "written]\n    title: A")
    )
    assert s.grade(Course(root), "old")["ann"].score == 2


def test_a_sealed_scheme_goes_out_with_no_other_assignment(root, build):
    other = (
        '  hw: {files: ["*.txt"], instructions: "See Données.csv", problems: [family: oddments]}\n'
    )
    build(PLAN + other.replace('files: ["*.txt"], ', ""))
    secret = (root / ".course-tools/secret").read_bytes()
    put(root / "source/hw", {"a.txt": SCHEME, "b.txt": secret, "Donne\u0301es.csv": "1"})
    build(PLAN + other)
    assert sorted(x.suffix for x in root.glob("release/hw/*")) == [".csv", ".ipynb"]
