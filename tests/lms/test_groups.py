"""Work that several students handed in together."""

import shutil

import pytest
from lms import importers

from course_tools.classroom.collect.collecting import collect
from course_tools.classroom.grade import grade_class
from course_tools.errors import CourseError

# Team Red's number is also Cy's.
RED, BLUE = (f"{x}_assignsubmission_file/oddments.ipynb" for x in ("Team Red_13", "Team Blue_27"))
CLASS = (
    "First Name,Last Name,SID,Email\nAnn,Lee,007,ann@x.org\nBo,Ng,A2,bo@x.org\nCy,Poe,7,cy@x.org"
)
ANN, BO = "{':name': Ann Lee, ':sid': 007, ':email': ann@x.org}", "{':name': Bo Ng, ':sid': A2}"


def worksheet(groups=("Team Red", "Team Red", "Team Blue", "Team Blue")) -> str:
    people = zip(range(11, 15), ["Ann", "Bo", "Cy", "Di"], groups, strict=True)
    rows = (f"Participant {key},{name},{name},{group},,32\n" for key, name, group in people)
    return "Identifier,Full name,Username,Group,Grade,Maximum Grade\n" + "".join(rows)


def export(**teams: str) -> dict[str, str]:
    listed = "".join(f"{key}:\n  :submitters: [{team}]\n" for key, team in teams.items())
    files = {f"{key}/oddments.ipynb": key for key in teams} | {"submission_metadata.yml": listed}
    return {f"assignment_5_export/{path}": text for path, text in files.items()}


def sure(course, collected) -> dict[str, str]:
    """The work that would get a score, by student."""
    return {
        x.person.id: (folder / "oddments.ipynb").read_text(encoding="utf-8")
        for x in collected.submissions
        if x.folder_id and not x.owner_flag
        if (folder := course.folder("submitted", x.folder_id, "oddments"))
    }


def test_each_member_of_a_moodle_group_gets_its_mark(course, work, make_zip, make_roster, sheet):
    download = make_zip({RED: work(value_3="99"), BLUE: work()})
    grade_class(course, "oddments", download, make_roster(worksheet()))
    assert [row[4] for row in sheet(course, "moodle")[1:]] == ["28", "28", "29", "29"]
    assert {row["status"] for row in sheet(course).values()} == {"graded"}
    assert collect(course, "oddments").submissions[0].aliases == ["Ann", "Bo"]


def test_a_group_that_came_without_its_worksheet_marks_nobody(course, work, make_zip, sheet):
    grade_class(course, "oddments", make_zip({RED: work()}))
    assert sheet(course, "moodle")[1][:2] == ["", "Team Red"]


def test_the_worksheet_may_come_after_the_groups_work(shelf, make_zip, make_roster):
    download = make_zip({RED: "red", BLUE: "blue"})
    collect(shelf, "oddments", download)
    assert sure(shelf, collect(shelf, "oddments", None, make_roster(worksheet()))) == {}
    found = sure(shelf, collect(shelf, "oddments", download))
    assert found == {"Ann": "red", "Bo": "red", "Cy": "blue", "Di": "blue"}


def test_a_student_who_changes_group_loses_the_old_groups_mark(shelf, make_zip, make_roster):
    download = make_zip({RED: "red"})
    collect(shelf, "oddments", download, make_roster(worksheet()))
    moved = make_roster(worksheet(["Team Red", "Team Blue", "Team Blue", "Team Blue"]))
    collected = collect(shelf, "oddments", None, moved)
    assert sure(shelf, collected) == {"Ann": "red"}
    assert "Delete submitted/Bo/oddments" in collected.submissions[1].owner_flag.text
    shutil.rmtree(shelf.folder("submitted", "Bo", "oddments"))
    assert not any(x.owner_flag for x in collect(shelf, "oddments", download).submissions)


@pytest.mark.parametrize(
    "groups, files",
    [
        (["Team Red", "Team Red", "Team-Red", "Team-Red"], [RED]),
        (["Team Red"] * 4, [RED, RED.replace("13", "14")]),
        ([""] * 4, [RED]),
    ],
    ids=["alike", "two of one name", "no groups"],
)
def test_a_group_that_is_not_certain_is_unmatched(shelf, make_zip, make_roster, groups, files):
    collect(shelf, "oddments", None, make_roster(worksheet(groups)))
    collected = collect(shelf, "oddments", make_zip(dict.fromkeys(files, "?")))
    assert (sure(shelf, collected), len(collected.unmatched)) == ({}, len(files))


@pytest.mark.parametrize("has_roster", [True, False])
def test_gradescope_names_each_folders_submitters(shelf, make_zip, make_roster, has_roster):
    download = make_zip(export(submission_901=f"{ANN}, {BO}", submission_902="{':sid': 7}"))
    collected = collect(shelf, "oddments", download, make_roster(CLASS) if has_roster else None)
    found = sure(shelf, collected)
    assert found == {"007": "submission_901", "A2": "submission_901", "7": "submission_902"}
    assert (collected.unmatched, "A2" in collected.submissions[0].aliases) == ([], True)
    collected = collect(shelf, "oddments", make_zip(export(submission_901=ANN)))
    assert "A2" not in sure(shelf, collected)


@pytest.mark.parametrize(
    "teams",
    [
        {"submission_1": ""},
        {"submission_1": "{':name': Ann Lee}"},
        {"submission_1": "{':name': Ann Lee, ':sid': A2, ':email': ann@x.org}"},
        {"submission_1": ANN, "submission_2": ANN},
    ],
    ids=["nobody", "no id", "another's id", "twice"],
)
def test_a_submitter_who_is_not_certain_is_unmatched(shelf, make_zip, make_roster, teams):
    collected = collect(shelf, "oddments", make_zip(export(**teams)), make_roster(CLASS))
    assert (sure(shelf, collected), len(collected.unmatched)) == ({}, len(teams))
    assert "unmatched/oddments" in collected.warnings[0]


@pytest.mark.parametrize("text", ["", "[", "- a", "submission_1: {':submitters': [a]}"])
def test_a_damaged_list_of_submitters_is_refused(shelf, make_zip, text):
    with pytest.raises(CourseError, match="Export the submissions again"):
        collect(shelf, "oddments", make_zip({"submission_metadata.yml": text}))


def sent(report, file: str) -> dict:
    return importers.read(file, (report.folder / file).read_bytes())


def test_moodles_feedback_goes_to_a_group_by_its_own_number_unless_it_is_one_members(
    course, work, make_zip, make_roster, tmp_path
):
    (marks := tmp_path / "marks.csv").write_text("student_id,question,score\nCy,written,1\n")
    inputs = make_zip({RED: work(), BLUE: work()}), make_roster(worksheet())
    report = grade_class(course, "oddments", *inputs, marks=[marks])
    ((number, page),) = sent(report, "moodle-feedback.zip").items()
    assert number == "13" and "Feedback for Team Red" in page and "Ann" not in page
    assert "by hand for Cy, Di." in str(report.warnings)


def canvas_groups(*groups: str) -> str:
    rows = zip(["Ann Lee,1,,al", "Bo Ng,2,,bn", "Cy Poe,3,,cp"], groups, strict=True)
    header = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    return header + "".join(f"{who},A,{group},,\n" for who, group in rows)


def test_canvass_export_of_groups_names_the_members(course, work, make_zip, make_roster, sheet):
    roster = make_roster("Student,ID,Section,oddments (5)\nAnn Lee,1,A,\nBo Ng,2,A,\nCy Poe,3,A,\n")
    download = make_zip({"teamred_2_90_oddments.ipynb": work()})
    assert "export of the groups" in str(grade_class(course, "oddments", download, roster).warnings)
    roster = make_roster(canvas_groups("Team Red", "Team Red", ""))
    report = grade_class(course, "oddments", download, roster)
    assert sheet(course, "canvas")[2:] == [["Ann Lee", "1", "A", "29"], ["Bo Ng", "2", "A", "29"]]
    assert list(sent(report, "canvas-feedback.zip")) == [("2", "90")]


def test_another_set_of_canvas_groups_marks_nobody(shelf, make_zip, make_roster):
    roster = make_roster(canvas_groups("Team 1", "Team 2", "Team 1"))
    collected = collect(shelf, "oddments", make_zip({"team1_2_90_oddments.ipynb": "?"}), roster)
    assert (sure(shelf, collected), len(collected.unmatched)) == ({}, 1)


def test_a_group_that_the_worksheet_lacks_does_not_disown_it(shelf, make_zip, make_roster):
    collect(shelf, "oddments", make_zip({RED: "r"}), make_roster(worksheet(["Team Blue"] * 4)))
    collected = collect(shelf, "oddments", make_zip({RED: "r"}), make_roster(worksheet()))
    assert (sure(shelf, collected), collected.warnings) == ({"Ann": "r", "Bo": "r"}, [])
