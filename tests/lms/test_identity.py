"""One person stays one student, and two people with one name stay two."""

import glob
import shutil

import pytest

from course_tools.classroom.collect.collecting import collect, on_file
from course_tools.classroom.collect.records import FILE, Records
from course_tools.errors import CourseError

WORKSHEET = "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"


def moodle(*students: tuple[str, int]) -> dict[str, str]:
    return {f"{name}_{key}_assignsubmission_file/x.ipynb": str(key) for name, key in students}


def worksheet(*students: tuple[str, int, str]) -> str:
    rows = (f"Participant {key},{name},{box}@example.org,,,32\n" for name, key, box in students)
    return WORKSHEET + "".join(rows)


def owners(course, collected, name="oddments") -> dict[str, str | None]:
    """Each student's id, and the text of their notebook."""
    return {
        x.person.id: x.folder_id
        and (course.folder("submitted", x.folder_id, name) / f"{name}.ipynb").read_text("utf-8")
        for x in collected.submissions
    }


def test_moodles_changing_ids_are_joined_by_the_worksheets(shelf, make_zip, make_roster):
    for name, (one, other) in {"oddments": (1, 2), "second": (12, 11)}.items():
        download = make_zip(moodle(("Sam Lee", one), ("Sam Lee", other)))
        roster = make_roster(worksheet(("Sam Lee", one, "a"), ("Sam Lee", other, "b")))
        found = owners(shelf, collect(shelf, name, download, roster), name)
        assert found == {"a@example.org": str(one), "b@example.org": str(other)}


def test_without_a_roster_only_a_name_that_is_unique_joins_them(shelf, make_zip):
    collect(shelf, "oddments", make_zip(moodle(("Ann Ray", 1), ("Sam Lee", 2), ("Sam Lee", 3))))
    second = make_zip(moodle(("Ann Ray", 11), ("Sam Lee", 12), ("Jo Bell", 1)))
    found = owners(shelf, collect(shelf, "second", second), "second")
    assert found == {"1": "11", "12": "12", "1-2": "1"}


def test_namesakes_are_not_guessed_and_a_better_roster_settles_them(shelf, make_zip, make_roster):
    roster = make_roster("id,name,email\ns1,Sam Lee,a@example.org\ns2,Sam Lee,b@example.org\n")
    download = make_zip(moodle(("Sam Lee", 7)))
    collected = collect(shelf, "oddments", download, roster)
    assert (owners(shelf, collected), len(collected.unmatched)) == ({"s1": None, "s2": None}, 1)
    assert "may be from s1 or s2" in collected.warnings[0]
    roster = make_roster(worksheet(("Sam Lee", 6, "a"), ("Sam Lee", 7, "b")))
    collected = collect(shelf, "oddments", download, roster)
    assert (owners(shelf, collected), collected.unmatched) == ({"s1": None, "s2": "7"}, [])


def test_another_assignments_worksheet_is_noticed(shelf, make_zip, make_roster):
    roster = make_roster(worksheet(("Ann Ray", 1, "a"), ("Jo Bell", 2, "b")))
    collected = collect(shelf, "second", make_zip(moodle(("Ann Ray", 11))), roster)
    assert owners(shelf, collected, "second") == {"a@example.org": "11", "b@example.org": None}
    assert "another assignment" in collected.warnings[0]
    assert collected.records.of("second").worksheet is None


def test_a_number_that_is_someone_elses_in_another_system_is_no_match(shelf, make_zip, make_roster):
    roster = make_roster("id,name\n1,Ann Ray\n2,Jo Bell\n3,Kim Wu\n")
    download = make_zip(moodle(("Jo Bell", 1), ("Max Orr", 3)))
    collected = collect(shelf, "oddments", download, roster)
    assert owners(shelf, collected) == {"1": None, "2": "1", "3": None}
    assert collected.unmatched == ["Max Orr_3_assignsubmission_file - x.ipynb"]


def test_canvas_is_matched_by_its_id_and_else_by_name(shelf, make_zip, make_roster):
    roster = make_roster("id,canvas_id,name\ns1,101,Sam Lee\ns2,102,Sam Lee\ns3,,Zoë Ann O'Neil\n")
    files = {"leesam_102_1_x.ipynb": "b", "oneilzoëann_7_2_x.ipynb": "c", "wukim_8_3_x.ipynb": "d"}
    collected = collect(shelf, "oddments", make_zip(files), roster)
    assert owners(shelf, collected) == {"101": None, "102": "b", "8": "d", "s3": "c"}
    assert [x.remarks for x in collected.submissions] == [[], [], ["Not on the roster."], []]


def test_a_rosters_ids_are_not_taken_for_canvass_to_tell_namesakes_apart(
    shelf, make_zip, make_roster
):
    roster = make_roster("id,name\n1,Sam Lee\n2,Sam Lee\n3,Ann Ray\n4,Jo Bell\n")
    files = {"leesam_2_7_x.ipynb": "s", "rayann_3_8_x.ipynb": "a", "belljo_4_9_x.ipynb": "j"}
    collected = collect(shelf, "oddments", make_zip(files), roster)
    assert owners(shelf, collected) == {"1": None, "2": None, "3": "a", "4": "j"}
    assert "Add a column canvas_id" in collected.warnings[0]


def test_a_newcomers_folder_is_not_passed_over_for_a_classmates_name(shelf, make_zip):
    collect(shelf, "oddments", make_zip({"lee/x.ipynb": "lee's", "bo/x.ipynb": "bo's"}))
    collected = collect(shelf, "oddments", make_zip({"jo/lee.ipynb": "jo's"}))
    assert owners(shelf, collected) == {"bo": "bo's", "lee": "lee's"}
    assert collected.unmatched == ["jo - lee.ipynb"]


def test_a_roster_that_comes_later_keeps_the_ids_and_is_remembered(shelf, make_zip, make_roster):
    collect(shelf, "oddments", make_zip({"rayann_101_1_x.ipynb": "a"}))
    text = 'Student,ID,SIS User ID,SIS Login ID,Section\n"Ray, Ann",101,007,aray,A\nJo,102,,jo,A\n'
    collect(shelf, "oddments", None, make_roster(text))
    collected = collect(shelf, "oddments")
    assert owners(shelf, collected) == {"101": "a", "102": None}
    person = collected.submissions[0].person
    assert (person.name, person.aliases) == ("Ray, Ann", ["007", "101", "aray"])


def test_lost_zeros_and_letter_case_do_not_make_a_new_student(shelf, make_zip, make_roster):
    download = make_zip({"007/x.ipynb": "a", "JBell/x.ipynb": "b"})
    collect(shelf, "oddments", download, make_roster("id,name\n007,Ann Ray\njbell,Jo Bell\n"))
    resaved = make_roster("id,name\n7,Ann Ray\nJBELL,Jo Bell\n")
    assert owners(shelf, collect(shelf, "oddments", download, resaved)) == {
        "007": "a",
        "jbell": "b",
    }


def test_a_hub_login_is_the_rosters_student(shelf, make_roster):
    text = "Student,ID,SIS User ID,SIS Login ID,Section\nAnn Ray,101,007,aray,A\n"
    collect(shelf, "oddments", None, make_roster(text))
    (folder := shelf.folder("submitted", "aray", "oddments")).mkdir(parents=True)
    (folder / "oddments.ipynb").write_text("a", encoding="utf-8")
    assert owners(shelf, collect(shelf, "oddments")) == {"101": "a"}


def test_ids_are_safe_folders_and_distinct_whatever_their_case(shelf, make_zip):
    keys = ["Ann", "ann", "a[1]", "a*1", "=1+1", "<b>x", "CON", "..."]
    download = make_zip({f"{key}/x.ipynb": key for key in keys})
    found = owners(shelf, collect(shelf, "oddments", download))
    assert sorted(found.values()) == sorted(keys)
    assert len({x.casefold() for x in found}) == len(keys)
    assert all(glob.escape(x) == x and x[0].isalnum() and "+" not in x for x in found)
    assert owners(shelf, collect(shelf, "oddments", download)) == found


@pytest.mark.parametrize("text, words", [("{", "is damaged"), ('{"format": 99}', "later")])
def test_records_that_cannot_be_read_are_not_overwritten(shelf, text, words):
    (shelf.root / FILE).parent.mkdir(exist_ok=True)
    (shelf.root / FILE).write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=words):
        collect(shelf, "oddments")
    assert (shelf.root / FILE).read_text(encoding="utf-8") == text


def brightspace(*students: tuple[str, int]) -> dict[str, str]:
    return {f"{key}-9 - {name} - Oct 5, 2026 914 PM/x.ipynb": str(key) for name, key in students}


def doubts(collected) -> dict[str, str]:
    return {x.person.id: x.owner_flag.text for x in collected.submissions if x.owner_flag}


def test_brightspace_may_put_an_id_before_the_name(shelf, make_zip, make_roster):
    roster = make_roster("OrgDefinedId,Username,Name\n#N1,#a,Ann Lee\n#N2,#b,Ann Lee\n#N3,#c,Bo Ng")
    files = brightspace(("b - Ann Lee", 72), ("Bo Ng", 73))
    files["71-9 - N1 - Ann Lee- 5 October 2026 914 PM - oddments.ipynb"] = "71"
    collected = collect(shelf, "oddments", make_zip(files), roster)
    assert owners(shelf, collected) == {"N1": "71", "N2": "72", "N3": "73"}
    assert (doubts(collected), collected.unmatched, collected.warnings) == ({}, [], [])


def test_a_match_by_name_is_doubted_once_a_namesake_appears(shelf, make_zip, make_roster):
    download = make_zip(brightspace(("Sam Lee", 71)))
    assert not doubts(collect(shelf, "oddments", download, make_roster("id,name\ns1,Sam Lee")))
    collected = collect(shelf, "oddments", None, make_roster("id,name\ns1,Sam Lee\ns2,Sam Lee"))
    assert "brightspace_id to the roster, with 71" in doubts(collected)["s1"]
    roster = make_roster("id,name,brightspace_id\ns1,Sam Lee,\ns2,Sam Lee,71")
    collected = collect(shelf, "oddments", download, roster)
    assert "Delete submitted/s1/oddments" in doubts(collected)["s1"]
    shutil.rmtree(shelf.folder("submitted", "s1", "oddments"))
    collected = collect(shelf, "oddments", download)
    assert (owners(shelf, collected), doubts(collected)) == ({"s1": None, "s2": "71"}, {})


def test_a_roster_can_confirm_a_match_by_name_for_good(shelf, make_zip, make_roster):
    download = make_zip(brightspace(("Sam Lee", 71)))
    collect(shelf, "oddments", download, make_roster("id,name\ns1,Sam Lee"))
    for text in ("brightspace_id\ns1,Sam Lee,71", "email\ns1,Sam Lee,"):
        collected = collect(
            shelf, "oddments", download, make_roster(f"id,name,{text}\ns2,Sam Lee,")
        )
        assert (owners(shelf, collected), doubts(collected)) == ({"s1": "71", "s2": None}, {})


def test_namesakes_in_one_download_are_remembered_in_the_next(shelf, make_zip, make_roster):
    both = make_zip(brightspace(("Sam Lee", 71), ("Sam Lee", 72)))
    collect(shelf, "oddments", both, make_roster("id,name\ns1,Sam Lee"))
    collected = collect(shelf, "second", make_zip(brightspace(("Sam Lee", 72))))
    assert (owners(shelf, collected, "second"), len(collected.unmatched)) == ({"s1": None}, 1)


def test_moving_an_unmatched_file_settles_it_for_the_same_download(shelf, make_zip, make_roster):
    download = make_zip(brightspace(("Sam Lee", 71)))
    roster = make_roster("id,name\ns1,Sam Lee\ns2,Sam Lee")
    [file] = collect(shelf, "oddments", download, roster).unmatched
    (folder := shelf.folder("submitted", "s2", "oddments")).mkdir(parents=True)
    (shelf.root / "unmatched/oddments" / file).rename(folder / "oddments.ipynb")
    collected = collect(shelf, "oddments", download, roster)
    assert owners(shelf, collected) == {"s1": None, "s2": "71"}
    assert (doubts(collected), collected.unmatched, collected.warnings) == ({}, [], [])


def test_work_under_two_ids_of_one_student_waits_for_a_choice(shelf, make_zip, make_roster):
    collect(shelf, "oddments", make_zip(brightspace(("Annie", 71)), "first.zip"))
    roster = make_roster("id,name,brightspace_id\nalee,Ann Lee,")
    download = make_zip({"alee/x.ipynb": "emailed"})
    collect(shelf, "oddments", download, roster)
    roster = make_roster("id,name,brightspace_id\nalee,Ann Lee,71")
    assert "Delete all but" in doubts(collect(shelf, "oddments", None, roster))["alee"]
    shutil.rmtree(shelf.folder("submitted", "alee", "oddments"))
    collected = collect(shelf, "oddments", download)
    assert (owners(shelf, collected), doubts(collected)) == ({"alee": "71"}, {})


FIRST_ROSTER = "id,name,email\n1,Ann Ray,a@x.org\n2,Sam Lee,s@x.org\n3,Sam Lee,t@x.org\n"


@pytest.mark.parametrize(
    "text, words",
    [
        ("id,name,email\n2,Sam Lee,s@x.org\n1,Jo Bell,j@x.org", "row 3: Jo Bell has an id of Ann"),
        ("id,name\n1,Jo Bell", "row 2: Jo Bell has an id of Ann"),
        ("id,name,email\n3,Sam Lee,s@x.org", "row 2: it has ids of two students, 3 and 2"),
        ("id,name,email\n2,Sam Lee,u@x.org\n4,Sam Lee,s@x.org", "row 3: both it and row 2"),
    ],
)
def test_a_roster_that_would_move_marks_is_refused(shelf, make_roster, text, words):
    collect(shelf, "oddments", None, make_roster(FIRST_ROSTER))
    before = (shelf.root / FILE).read_bytes()
    with pytest.raises(CourseError, match=words):
        collect(shelf, "oddments", None, make_roster(text))
    assert (shelf.root / FILE).read_bytes() == before


@pytest.mark.parametrize("row", ["1,Ann Bell,a@x.org", "1,Ann Ray,b@x.org", "9,Ann Ray,a@x.org"])
def test_one_thing_about_a_student_may_change(shelf, make_zip, make_roster, row):
    collect(shelf, "oddments", make_zip({"a@x.org/x.ipynb": "a"}), make_roster(FIRST_ROSTER))
    collected = collect(shelf, "oddments", None, make_roster(f"id,name,email\n{row}"))
    assert (owners(shelf, collected), doubts(collected)) == ({"1": "a"}, {})


@pytest.mark.parametrize("other, work", [("123", "a"), ("1234", None)])
def test_a_roster_may_lack_zeros_only_where_all_ids_have_one_width(
    shelf, make_zip, make_roster, other, work
):
    download = make_zip({"007/x.ipynb": "a", f"{other}/x.ipynb": "b"})
    collected = collect(shelf, "oddments", download, make_roster(f"id\n7\n{other}"))
    assert (owners(shelf, collected), doubts(collected)) == ({"7": work, other: "b"}, {})


def test_one_students_submission_is_as_it_is_in_the_class(shelf, make_zip):
    collected = collect(shelf, "oddments", make_zip(moodle(("A", 1), ("B", 2), ("C", 3))))
    singly = [on_file(shelf, "oddments", Records.load(shelf.root), x).submissions[0] for x in "123"]
    assert list(map(vars, singly)) == list(map(vars, collected.submissions))


def test_a_match_by_name_never_joins_two_records(shelf, make_zip, make_roster):
    download = make_zip(moodle(("Sam Lee", 7)))
    collect(shelf, "oddments", download, make_roster("id,name\ns1,Sam Lee"))
    for name, (a, b) in {"second": (11, 12), "oddments": (7, 8)}.items():
        roster = make_roster(worksheet(("Sam Lee", a, "a"), ("Sam Lee", b, "b")))
        collected = collect(shelf, name, None, roster)
    assert "Delete submitted/s1/oddments" in doubts(collected)["s1"]


def test_a_shared_name_can_show_that_canvass_ids_are_not_the_rosters(shelf, make_zip, make_roster):
    roster = make_roster("id,name\n1,Sam Lee\n2,Sam Lee\n3,Ann Ray\n4,Jo Bell\n5,Di Wu")
    files = {"leesam_5_7_x.ipynb": "s", "rayann_3_8_x.ipynb": "a", "belljo_4_9_x.ipynb": "j"}
    found = owners(shelf, collect(shelf, "oddments", make_zip(files), roster))
    assert found == {"1": None, "2": None, "3": "a", "4": "j", "5": None}


def test_shifted_ids_are_refused_though_they_were_matched_by_name(shelf, make_roster):
    collect(shelf, "oddments", None, make_roster("id,name\ns1,Ann Ray\ns2,Jo Bell"))
    right, shifted = (worksheet(("Ann Ray", k, "a"), ("Jo Bell", 3 - k, "j")) for k in (1, 2))
    collect(shelf, "oddments", None, make_roster(right))
    with pytest.raises(CourseError, match="row 2: Ann Ray has an id of Jo Bell"):
        collect(shelf, "oddments", None, make_roster(shifted))


def test_lost_zeros_are_doubted_once_a_namesake_appears(shelf, make_zip, make_roster):
    def receipts(*logins):
        heads = {x: f"hw_{x}_attempt_2026-10-05-09-00-00" for x in logins}
        files = {f"{head}.txt": f"Name: Sam Lee ({x})" for x, head in heads.items()}
        return make_zip(files | {f"{head}_x.ipynb": x for x, head in heads.items()})

    collect(shelf, "oddments", receipts("007"))
    roster = make_roster("name,username,student_id\nSam Lee,7,s5")
    assert doubts(collect(shelf, "oddments", None, roster)) == {}
    assert "Only a name" in doubts(collect(shelf, "oddments", receipts("007", "7")))["007"]


def test_a_username_that_turns_out_to_be_a_namesakes_id_is_doubted(shelf, make_zip, make_roster):
    roster, download = "id,username,name\n9,12,Sam Lee", make_zip(brightspace(("12 - Sam Lee", 71)))
    assert doubts(collect(shelf, "oddments", download, make_roster(roster))) == {}
    collected = collect(shelf, "oddments", None, make_roster(f"{roster}\n12,sl,Sam Lee"))
    assert "Only a name" in doubts(collected)["9"]
