"""Each LMS's layout, and what is left in submitted/."""

import io
import os
import zipfile
from pathlib import Path
from random import Random

import pytest

from course_tools.classroom.collect import attempts, downloads
from course_tools.classroom.collect.collecting import collect
from course_tools.errors import CourseError

NB = "oddments.ipynb"


def filed(course) -> dict[str, dict[str, str]]:
    return {
        folder.parent.name: {
            path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8", errors="replace")
            for path in folder.rglob("*")
            if path.is_file()
        }
        for folder in course.root.glob("submitted/*/oddments")
    }


def zipped(files: dict) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


LAYOUTS = {
    "canvas": (
        {
            "leeann_101_9001_oddments.ipynb": "a",
            "müllerzoë_LATE_102_9002_oddments-1.ipynb": "b",
            "smith_103_9003_2026_10_work.ipynb": "c",
            "doejo_104_text.html": "d",
        },
        {"101": {NB: "a"}, "102": {NB: "b"}, "103": {NB: "c"}, "104": {"text.html": "d"}},
    ),
    "canvas, two uploads": (
        {"leeann_101_10000_oddments-1.ipynb": "new", "leeann_101_9999_oddments.ipynb": "old"},
        {"101": {NB: "new"}},
    ),
    "canvas, anonymous": (
        {"anon_x7Kq2_9001_oddments.ipynb": "a", "LATE_anon_b2_9002_oddments.ipynb": "b"},
        {"anon_x7Kq2": {NB: "a"}, "anon_b2": {NB: "b"}},
    ),
    "moodle": (
        {
            "Ann Lee_501_assignsubmission_file/oddments.ipynb": "a",
            "Ann Lee_502_assignsubmission_file_/oddments.ipynb": "b",
            "Zoë O'Neil_503_assignsubmission_file_my_work.ipynb": "c",
            "Zoë O'Neil_503_assignsubmission_onlinetext_onlinetext.html": "d",
        },
        {"501": {NB: "a"}, "502": {NB: "b"}, "503": {NB: "c", "onlinetext.html": "d"}},
    ),
    "moodle, one student": (
        {"Ann Lee_501_assignsubmission_file_/x.ipynb": "a"},
        {"501": {NB: "a"}},
    ),
    "blackboard": (
        {
            "Week_3 work_alee_attempt_2026-10-05-09-00-00_oddments.ipynb": "old",
            "Week_3 work_alee_attempt_2026-10-05-09-00-00_data.txt": "old",
            "Week_3 work_alee_attempt_2026-10-06-21-14-07_my_work.ipynb": "new",
            "Week_3 work_jo_b_attempt_2026-10-05-10-00-00_oddments.ipynb": "b",
        },
        {
            "alee": {NB: "new", "timestamp.txt": "2026-10-06 21:14:07"},
            "jo_b": {NB: "b", "timestamp.txt": "2026-10-05 10:00:00"},
        },
    ),
    "blackboard, cut by its receipt": (
        {
            "hw_1_jo_b_attempt_2026-10-05-10-00-00_oddments.ipynb": "b",
            "hw_1_jo_b_attempt_2026-10-05-10-00-00.txt": "Name: Jo B (jo_b)",
        },
        {
            "jo_b": {
                NB: "b",
                "timestamp.txt": "2026-10-05 10:00:00",
                ".blackboard-receipt.txt": "Name: Jo B (jo_b)",
            }
        },
    ),
    "blackboard, in other languages": (
        {
            "Devoir_3_jo_b_tentative_2026-10-05-10-00-00_oddments.ipynb": "b",
            "Devoir_3_li_尝试_2026-10-05-11-00-00.txt": "姓名：李明（li）",
        },
        {
            "jo_b": {NB: "b", "timestamp.txt": "2026-10-05 10:00:00"},
            "li": {
                "timestamp.txt": "2026-10-05 11:00:00",
                ".blackboard-receipt.txt": "姓名：李明（li）",
            },
        },
    ),
    "brightspace": (
        {
            "71-900 - Ann Lee-Ray - Oct 5, 2026 914 PM/oddments.ipynb": "new",
            "71-900 - Ann Lee-Ray - Oct 5, 2026 1130 AM/oddments.ipynb": "old",
            "72-900 - Jo - B - Sep 30, 2026 1205 AM - work - final.ipynb": "b",
            "index.html": "",
        },
        {
            "71": {NB: "new", "timestamp.txt": "2026-10-05 21:14:00"},
            "72": {NB: "b", "timestamp.txt": "2026-09-30 00:05:00"},
        },
    ),
    "folders": (
        {"ann/oddments.ipynb": "a", "ann/data/x.csv": "x", "jo/work.ipynb": "b"},
        {"ann": {NB: "a", "data/x.csv": "x"}, "jo": {NB: "b"}},
    ),
    "one folder": ({"ann/work.ipynb": "a"}, {"ann": {NB: "a"}}),
    "one file in a folder": ({"Submissions/ann.ipynb": "a"}, {"ann": {NB: "a"}}),
    "files": (
        {"ann.ipynb": "a", "jo_b_oddments.ipynb": "b", "Oddments - 007.ipynb": "c"},
        {"ann": {NB: "a"}, "jo_b": {NB: "b"}, "007": {NB: "c"}},
    ),
    "dates that look like Canvas's ids": (
        {"ann_2026_10_5.ipynb": "a", "jo_2026_10_5.ipynb": "b"},
        {"ann_2026_10_5": {NB: "a"}, "jo_2026_10_5": {NB: "b"}},
    ),
    "nbgrader": (
        {
            "ann/oddments/oddments.ipynb": "a",
            "ann/oddments/timestamp.txt": "2026-10-05 09:00:00.000000 UTC",
            "ann/second/second.ipynb": "other",
            "jo/second/second.ipynb": "other",
        },
        {"ann": {NB: "a", "timestamp.txt": "2026-10-05 09:00:00.000000 UTC"}},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("wrapping", ["zip", "wrapped zip", "folder"])
def test_each_layout_is_recognised(shelf, make_zip, tmp_path, layout, wrapping):
    files, expected = LAYOUTS[layout]
    if wrapping == "wrapped zip":
        files = {f"Downloads/{name}": content for name, content in files.items()}
        files |= {"__MACOSX/._x": "", "Downloads/.DS_Store": "", "Downloads/._a_1_2_x.ipynb": ""}
        files |= {"Downloads/.ipynb_checkpoints/leeann_101_9001_oddments-checkpoint.ipynb": ""}
    download = make_zip(files)
    before = download.read_bytes()
    if wrapping == "folder":
        with zipfile.ZipFile(download) as archive:
            archive.extractall(tmp_path / "unzipped")
    collected = collect(
        shelf, "oddments", tmp_path / "unzipped" if wrapping == "folder" else download
    )
    assert filed(shelf) == expected
    assert collected.unmatched == []
    assert download.read_bytes() == before


def test_lateness_and_a_new_name_are_noted(shelf, make_zip):
    entries = collect(shelf, "oddments", make_zip(LAYOUTS["canvas"][0])).submissions
    assert [x.lms_says_late for x in entries] == [False, True, False, False]
    # Canvas itself adds the -1.
    assert [x.repairs for x in entries[:3]] == [
        [],
        [],
        ["The notebook was handed in as 2026_10_work.ipynb."],
    ]
    assert list(map(vars, collect(shelf, "oddments").submissions)) == list(map(vars, entries))


def test_a_file_that_fits_no_pattern_is_kept_and_reported_until_it_is_moved(shelf, make_zip):
    download = make_zip({"leeann_101_9001_oddments.ipynb": "a", "mystery.ipynb": "b"})
    assert collect(shelf, "oddments", download).unmatched == ["mystery.ipynb"]
    assert collect(shelf, "oddments").unmatched == ["mystery.ipynb"]
    (folder := shelf.folder("submitted", "102", "oddments")).mkdir(parents=True)
    (shelf.root / "unmatched/oddments/mystery.ipynb").rename(folder / NB)
    collected = collect(shelf, "oddments", download)
    assert (collected.unmatched, [x.folder_id for x in collected.submissions]) == (
        [],
        ["101", "102"],
    )
    assert filed(shelf)["102"] == {NB: "b"}


def test_a_resubmission_leaves_nothing_stale_and_loses_nothing(shelf, make_zip):
    collect(shelf, "oddments", make_zip({"a_1_10_oddments.ipynb": "old", "a_1_11_x.py": "x"}))
    collect(shelf, "oddments", make_zip({"a_1_12_oddments.pdf": "new"}))
    assert filed(shelf) == {"1": {"oddments.pdf": "new"}}
    assert (shelf.root / "replaced/1/oddments/1" / NB).read_text(encoding="utf-8") == "old"


@pytest.mark.parametrize(
    "old, new",
    [
        ("a_1_9_oddments.ipynb", "a_1_10_oddments-1.ipynb"),
        ("hw_a_attempt_2026-09-30-23-00-00_x.ipynb", "hw_a_attempt_2026-10-01-01-00-00_x.ipynb"),
        ("1-2 - A - Sep 30, 2026 900 PM/x.ipynb", "1-2 - A - Oct 1, 2026 100 AM/x.ipynb"),
    ],
)
def test_an_old_download_does_not_undo_a_newer_one(shelf, make_zip, old, new):
    collect(shelf, "oddments", make_zip({new: "new"}))
    collected = collect(shelf, "oddments", make_zip({old: "old"}))
    assert [files[NB] for files in filed(shelf).values()] == ["new"]
    assert "keeps an attempt that is newer" in collected.warnings[0]


def test_the_same_download_leaves_the_instructors_correction_alone(shelf, make_zip):
    download = make_zip({"a_1_10_oddments.pdf": "pdf"})
    collect(shelf, "oddments", download)
    (shelf.folder("submitted", "1", "oddments") / NB).write_text("emailed", encoding="utf-8")
    collect(shelf, "oddments", download)
    assert filed(shelf)["1"][NB] == "emailed"


def test_the_courses_own_submitted_folder_is_left_as_it_is(shelf):
    (folder := shelf.folder("submitted", "ann", "oddments")).mkdir(parents=True)
    (folder / "work.ipynb").write_text("a", encoding="utf-8")
    entries = collect(shelf, "oddments", shelf.root / "submitted").submissions
    assert ([x.folder_id for x in entries], filed(shelf)) == (["ann"], {"ann": {"work.ipynb": "a"}})


def test_an_old_download_with_no_times_in_it_is_warned_about(shelf, make_zip):
    sent = [{f"Ann_1_assignsubmission_file/{NB}": text} for text in "abba"]
    warnings = [collect(shelf, "oddments", make_zip(files)).warnings for files in sent]
    assert ["earlier attempt" in str(x) for x in warnings] == [False, False, False, True]


def test_two_notebooks_are_both_kept_for_the_grader_to_judge(shelf, make_zip):
    collect(shelf, "oddments", make_zip({"a_1_10_one.ipynb": "1", "a_1_11_two.ipynb": "2"}))
    assert filed(shelf) == {"1": {"one.ipynb": "1", "two.ipynb": "2"}}


def test_a_student_cannot_send_their_own_timestamp(shelf, make_zip):
    files = {"a_1_10_oddments.ipynb": "a", "a_1_11_timestamp.txt": "2001-01-01"}
    collect(shelf, "oddments", make_zip(files))
    assert filed(shelf) == {"1": {NB: "a", "timestamp-2.txt": "2001-01-01"}}


def test_only_a_sound_timestamp_in_a_folder_counts(shelf, make_zip):
    inner = zipped({NB: "b", "timestamp.txt": "2001-01-01"})
    files = {f"ann/{NB}": "a", "ann/timestamp.txt": "soon", "jo/work.zip": inner}
    collect(shelf, "oddments", make_zip(files))
    assert [sorted(x) for x in filed(shelf).values()] == [[NB, "timestamp-2.txt"]] * 2


def test_another_assignments_download_replaces_nothing(shelf, make_zip):
    collect(shelf, "oddments", make_zip({"a_1_10_oddments.ipynb": "a"}))
    with pytest.raises(CourseError, match="seems to be the download for second"):
        collect(shelf, "oddments", make_zip({f"a_{k}_2{k}_second.ipynb": "b" for k in range(1, 6)}))
    assert filed(shelf) == {"1": {NB: "a"}}


def test_a_students_own_zip_is_opened_and_a_bad_one_stops_nobody(shelf, make_zip, monkeypatch):
    monkeypatch.setattr(attempts, "MAX_BYTES", 10_000)
    files = {
        "a_1_10_work.zip": zipped({"hw/oddments.ipynb": "a", "hw/x.py": "x", "__MACOSX/._x": ""}),
        "b_2_11_work.zip": zipped({"../../oddments.ipynb": "b"}),
        "c_3_12_work.zip": zipped({"oddments.ipynb": "0" * 20_000}),
        "d_4_13_work.zip": "not a zip",
        "e_5_14_oddments.ipynb": "e",
        "e_5_15_film.mp4": "0" * 20_000,
    }
    entries = collect(shelf, "oddments", make_zip(files)).submissions
    found = filed(shelf)
    assert (found["1"], found["5"]) == ({NB: "a", "x.py": "x"}, {NB: "e"})
    assert [list(found[x]) for x in "234"] == [["work.zip"]] * 3
    assert entries[0].repairs == ["The work was inside work.zip."]
    for entry, words in zip(
        entries[1:], ["leads out", "unpacks to", "not a zip", "film.mp4"], strict=True
    ):
        assert words in entry.remarks[0]


@pytest.mark.parametrize("path", ["../x.ipynb", "a/../../x.ipynb", "/x.ipynb", "..\\x", "C:\\x"])
def test_a_zip_with_a_path_that_escapes_is_refused_whole(shelf, make_zip, path):
    with pytest.raises(CourseError, match="leads out of its folder"):
        collect(shelf, "oddments", make_zip({"a_1_10_oddments.ipynb": "a", path: "x"}))
    assert filed(shelf) == {}


def test_a_zip_past_the_limits_is_refused_unread(shelf, tmp_path, make_zip, monkeypatch):
    with zipfile.ZipFile(tmp_path / "large.zip", "w") as archive:
        archive.writestr("a_1_10_oddments.ipynb", "a")
        archive.infolist()[0].file_size = downloads.MAX_BYTES + 1
    with pytest.raises(CourseError, match="more than 2,000 MB"):
        collect(shelf, "oddments", tmp_path / "large.zip")
    monkeypatch.setattr(downloads, "MAX_FILES", 2)
    with pytest.raises(CourseError, match="more than 2 files"):
        collect(shelf, "oddments", make_zip(dict.fromkeys("abc", "")))


def test_what_is_not_a_download_is_named(shelf, tmp_path, make_zip):
    whole = make_zip(
        {"a_1_10_oddments.ipynb": "a", "b_2_11_oddments.ipynb": "b" * 999}
    ).read_bytes()
    (tmp_path / "short.zip").write_bytes(whole[:-30])
    flipped = whole.index(b"b_2_11_oddments.ipynb") + 23
    (tmp_path / "bad.zip").write_bytes(whole[:flipped] + b"\xff\xff" + whole[flipped + 2 :])
    for path, words in [
        (tmp_path / "absent.zip", "There is no zip or folder"),
        (tmp_path / "short.zip", "cut short"),
        (tmp_path / "bad.zip", "is damaged"),
        (make_zip({}, "empty.zip"), "holds no files"),
        (tmp_path, "holds the course itself"),
    ]:
        with pytest.raises(CourseError, match=words):
            collect(shelf, "oddments", path)
    assert collect(shelf, "oddments").submissions == []


def test_a_link_in_a_folder_is_not_followed(shelf, tmp_path):
    (folder := tmp_path / "work" / "ann").mkdir(parents=True)
    (folder / NB).symlink_to(shelf.root / "source/oddments" / NB)
    collect(shelf, "oddments", folder.parent)
    assert filed(shelf) == {"ann": {NB: ""}}


def test_no_odd_name_loses_a_file(shelf, make_zip):
    random = Random(1)
    pieces = ["a", "A", "/", "/", ".", " ", "*", "?", "CON", "é" * 90, ":", "\n", ".txt", "-2"]
    names = {"x" + "".join(random.choices(pieces, k=random.randint(0, 5))) for _ in range(300)}
    names = sorted(x for x in names if ".." not in x and not x.endswith(("/", "/.")))
    files = {f"A_1_assignsubmission_file/{name}": str(k) for k, name in enumerate(names)}
    collect(shelf, "oddments", make_zip(files))
    stored = filed(shelf)["1"]
    assert sorted(stored.values()) == sorted(files.values())
    assert len({name.casefold() for name in stored}) == len(files)


@pytest.mark.parametrize("step", range(1, 8))
def test_unpacking_may_stop_at_any_move(shelf, make_zip, monkeypatch, step):
    collect(shelf, "oddments", make_zip({"a_1_10_x.ipynb": "old", "b_2_11_x.ipynb": "old"}))
    download = make_zip({"a_1_12_x.ipynb": "new", "b_2_13_x.ipynb": "new"})
    moves = []

    def stopping(move):
        def counted(source: Path, target: Path):
            moves.append(source)
            if len(moves) == step:
                raise KeyboardInterrupt
            return move(source, target)

        return counted

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "rename", stopping(os.rename))
        patch.setattr(os, "replace", stopping(os.replace))
        collect(shelf, "oddments", download)
    collect(shelf, "oddments")
    assert filed(shelf) in [{"1": {NB: x}, "2": {NB: x}} for x in ("old", "new")]
    collect(shelf, "oddments", download)
    assert filed(shelf) == {"1": {NB: "new"}, "2": {NB: "new"}}


CLASS = "student_id,name\n002,Ann Ray\n2,Bo Ng\nlee,Cy Lee\nwu,Di Wu\n"
TIME = "attempt_2026-10-05-09-00-00"


@pytest.mark.parametrize("has_roster", [False, True])
@pytest.mark.parametrize(
    "path",
    [
        "oddments 2.ipynb",
        "oddments-2.ipynb",
        "Oddments (2).ipynb",
        "second.ipynb",
        "lee_second.ipynb",
        "Untitled1.ipynb",
        "Copy of oddments.ipynb",
        f"second/{NB}",
        f"submission_2/{NB}",
        f"Week 3_ann_lee_{TIME}_{NB}",
        f"hw_1_2_{TIME}_{NB}",
    ],
)
def test_a_name_with_two_readings_is_unmatched(shelf, make_zip, make_roster, path, has_roster):
    roster = make_roster(CLASS) if has_roster else None
    collected = collect(shelf, "oddments", make_zip({path: "?", "wu.ipynb": "w"}), roster)
    assert (filed(shelf), len(collected.unmatched)) == ({"wu": {NB: "w"}}, 1)


@pytest.mark.parametrize(
    "files",
    [
        {"homework.ipynb": "?"},
        {"2/lee.ipynb": "?"},
        {"10/2.ipynb": "?"},
        {f"2/lee/{NB}": "?", f"2/wu/{NB}": "?"},
        {f"02/{NB}": "?"},
        {f"lee/{NB}": "?", f"Cy Lee/{NB}": "?", "LEE.ipynb": "?", "lee.ipynb": "!"},
    ],
    ids=[
        "a title",
        "in another's folder",
        "a number",
        "wrapped in an id",
        "other zeros",
        "spelt three ways",
    ],
)
def test_with_a_roster_a_plain_name_must_mean_one_student(shelf, make_zip, make_roster, files):
    collected = collect(shelf, "oddments", make_zip(files), make_roster(CLASS))
    assert len(collected.unmatched) == min(2, len(files))
    assert list(filed(shelf)) == ["lee"] * (len(files) > 2)


def test_blackboards_receipt_says_where_the_username_starts(shelf, make_zip, make_roster):
    collect(shelf, "oddments", make_zip({f"Week 3_lee_{TIME}_{NB}": "lee's"}), make_roster(CLASS))
    head = "Week 3_ann_lee_attempt_2026-10-06-09-00-00"
    later = {f"{head}_{NB}": "ann's", f"{head}.txt": "Name: Ann Lee (ann_lee)"}
    collect(shelf, "oddments", make_zip(later))
    assert {x: y[NB] for x, y in filed(shelf).items()} == {"lee": "lee's", "ann_lee": "ann's"}


def test_two_blackboard_assignments_in_one_folder_are_refused(shelf, make_zip):
    files = {f"{title}_lee_{TIME}.txt": "Name: Cy Lee (lee)" for title in ("hw1", "hw2")}
    with pytest.raises(CourseError, match="mixes hw1 and hw2"):
        collect(shelf, "oddments", make_zip(files))


@pytest.mark.parametrize(
    "path",
    [
        "leecy_7_90_Di Wu_8_assignsubmission_file_x.ipynb",
        f"leecy_7_90_hw_wu_{TIME}_x.ipynb",
        "leecy_7_90_wudi_8_91_x.ipynb",
        "lee_8_7_90_x.ipynb",
        f"hw_lee_{TIME}_hw_wu_{TIME}_x.ipynb",
    ],
)
def test_a_students_own_name_for_a_file_cannot_give_it_to_another(
    shelf, make_zip, make_roster, path
):
    roster = make_roster("canvas_id,username,name\n7,lee,Cy Lee\n8,wu,Di Wu\n")
    collect(shelf, "oddments", make_zip({path: "?"}), roster)
    assert list(filed(shelf)) in ([], ["7"])


def test_files_that_only_end_in_numbers_do_not_replace_each_other(shelf, make_zip):
    collect(shelf, "oddments", make_zip({"a_1_10_part-1.ipynb": "1", "a_1_11_part-2.ipynb": "2"}))
    assert filed(shelf) == {"1": {"part-1.ipynb": "1", "part-2.ipynb": "2"}}


def test_attempts_whose_dates_cannot_be_read_are_all_kept(shelf, make_zip):
    dates = {"5 marraskuuta 2026 2114": "november", "5 April 2026 2114": "april"}
    collect(shelf, "oddments", make_zip({f"1-2 - A - {x}/{NB}": y for x, y in dates.items()}))
    assert sorted(filed(shelf)["1"].values()) == ["april", "november"]


@pytest.mark.parametrize(
    "files, names",
    [
        ({"a_1_10_part-2-1.ipynb": "", "a_1_11_oddments-3.ipynb": ""}, [NB, "part-2.ipynb"]),
        ({"a_1_10_part-2.ipynb": ""}, ["part-2.ipynb"]),
        ({"A_1_assignsubmission_file/work.ipynb": ""}, ["work.ipynb"]),
        (
            {"1/part-2.ipynb": "", f"1/{NB}": "", "1/scratch.ipynb": ""},
            [NB, "part-2.ipynb", "scratch.ipynb"],
        ),
        ({"1_part-2.ipynb": "", "1_oddments.ipynb": ""}, [NB, "part-2.ipynb"]),
    ],
)
def test_with_several_notebooks_each_keeps_its_name(shelf, make_zip, files, names):
    (shelf.root / "source/oddments/part-2.ipynb").touch()
    [entry] = collect(shelf, "oddments", make_zip(files)).submissions
    assert (entry.folder_id, sorted(filed(shelf)["1"]), entry.repairs) == ("1", names, [])


def test_a_small_download_that_is_all_another_assignments_is_refused(shelf, make_zip):
    files = {f"s_{k}_1{k}_second.ipynb": "a" for k in (1, 2)}
    with pytest.raises(CourseError, match="seems to be the download for second"):
        collect(shelf, "oddments", make_zip(files))
