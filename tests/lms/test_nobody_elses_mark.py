"""Over random classes whose names and ids collide, marks and feedback reach only work's authors.

Each notebook is a number, with one bit set for each author, and that number is also its mark.
For a larger run, with its figures: CLASSES=3000 pytest -s tests/lms/test_nobody_elses_mark.py
"""

import os
import re
import shutil
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass
from random import Random

import pytest
import yaml
from lms import importers
from traitlets.config import Config

from course_tools.classroom.collect.collecting import collect
from course_tools.classroom.course import Course, gradebook
from course_tools.classroom.reports.lms_files import lms_files
from course_tools.classroom.submission import Submission
from course_tools.content.files import zipped
from course_tools.errors import CourseError

CLASSES = int(os.environ.get("CLASSES", 25))
ASSIGNMENTS = ["one", "two"]
NAMES = [(first, last) for first in ("Ann", "Bo", "Zoë", "Lee") for last in ("Lee", "Ng", "Wu")]
LOGINS = ["lee", "ann_lee", "jo_ann_lee", "ng", "bo_ng", "wu", "1_wu", "x", "7", "007", "12"]
NUMBERS = [str(k) for k in range(1, 13)]
MOST = 1000


@dataclass
class Student:
    bit: int
    first: str
    last: str
    group: int
    ids: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"


def a_class(random: Random) -> list[Student]:
    """Every system numbers the class from 1 to 12, each in its own order."""
    size = random.randint(3, 8)
    pools = dict.fromkeys(["canvas", "brightspace"], NUMBERS)
    pools |= {"id": [*NUMBERS, "007", "002", "0012"], "login": LOGINS}
    ids = {kind: random.sample(pool, size) for kind, pool in pools.items()}
    participants = random.sample(range(1, 21), 2 * size)
    ids |= {f"moodle/{x}": list(map(str, participants[k::2])) for k, x in enumerate(ASSIGNMENTS)}
    ids["email"] = [f"{login}@example.org" for login in ids["login"]]
    return [
        Student(1 << k, *random.choice(NAMES), random.randint(1, 3), {x: ids[x][k] for x in ids})
        for k in range(size)
    ]


def a_roster(lms: str, students: list[Student], assignment: str) -> list[list[str]]:
    columns = {
        "canvas": {"Student": "sorted", "ID": "canvas", "SIS User ID": "id", "Section": "group"},
        "moodle": {"Identifier": "participant", "Full name": "name", "Email address": "email"},
        "blackboard": {"Name": "name", "Username": "login", "Student ID": "id"},
        "brightspace": {"OrgDefinedId": "id", "Username": "login", "Name": "name"},
        "gradescope": {"Name": "name", "SID": "id", "Email": "email"},
        "folders": {"student_id": "id", "name": "name"},
    }[lms.removesuffix(" groups")]
    if lms.startswith("moodle"):
        columns |= {"Group": "group"} if "groups" in lms else {}
        columns |= {"Grade": "", "Maximum Grade": "most"}
    elif lms == "blackboard":
        columns |= {f"{x} [Total Pts: {MOST} Score] |{k}": "" for k, x in enumerate(ASSIGNMENTS)}
    rows = [list(columns)]
    for x in students:
        cells = {"name": x.name, "sorted": f"{x.last}, {x.first}", "group": f"Team {x.group}"}
        cells |= {"participant": f"Participant {x.ids[f'moodle/{assignment}']}", "most": str(MOST)}
        rows.append([(cells | x.ids).get(meaning, "") for meaning in columns.values()])
    return rows


def a_download(
    random: Random, lms: str, students: list[Student], assignment: str, day: int
) -> list[tuple[list[Student], dict[str, str]]]:
    """Some of the class's submissions, each as its authors and its files."""
    teams = [[x] for x in students]
    if lms in ("moodle groups", "gradescope"):
        teams = [team for k in (1, 2, 3) if (team := [x for x in students if x.group == k])]
    share, has_receipts = random.choice([0.2, 0.6, 1]), random.random() < 0.7
    title, has_ids = random.choice(["Week 3", "hw_1"]), random.random() < 0.3
    has_folders, sent = random.random() < 0.5, []
    for team in [x for x in teams if random.random() < share] or teams[:1]:
        x, own = team[0], random.choice([assignment, assignment, "7_12_work", "2"]) + ".ipynb"
        head = f"{title}_{x.ids['login']}_attempt_2026-10-0{day}-09-00-00"
        who = f"{x.ids['id']} - " * has_ids + x.name
        path = {
            "canvas": f"{(x.last + x.first).lower()}_{x.ids['canvas']}_{day}{x.bit}_{own}",
            "moodle": f"{x.name}_{x.ids[f'moodle/{assignment}']}_assignsubmission_file/{own}",
            "moodle groups": f"Team {x.group}_{x.group * 4}_assignsubmission_file/{own}",
            "blackboard": f"{head}_{own}",
            "brightspace": f"{x.ids['brightspace']}-9 - {who} - Oct {day}, 2026 914 PM/{own}",
            "gradescope": f"submission_{x.group}/{own}",
            "folders": f"submissions/{x.ids['id']}" + (f"/{own}" if has_folders else ".ipynb"),
        }[lms]
        files = {path: str(sum(x.bit for x in team))}
        if lms == "blackboard" and has_receipts:
            files[f"{head}.txt"] = f"Name: {x.name} ({x.ids['login']})"
        sent.append((team, files))
    return sent


def as_zip(lms: str, sent: list[tuple[list[Student], dict[str, str]]]) -> bytes:
    files = {path: text for _, files in sent for path, text in files.items()}
    if lms == "gradescope":
        files["submission_metadata.yml"] = yaml.dump(
            {
                f"submission_{team[0].group}": {
                    ":submitters": [
                        {":name": x.name, ":sid": x.ids["id"], ":email": x.ids["email"]}
                        for x in team
                    ]
                }
                for team, _ in sent
            }
        )
    return zipped({path: text.encode() for path, text in files.items()})


def mishandled(rows: list[list[str]]) -> list[list[str]]:
    """With the ids moved down a row, as when one column is sorted alone."""
    header, *body = rows
    j = next(j for j, x in enumerate(header) if "id" in x.lower())
    moved = zip(body, [*body[1:], body[0]], strict=True)
    return [header, *([*row[:j], other[j], *row[j + 1 :]] for row, other in moved)]


def play(seed: str, lms: str, folder, tally: Counter) -> None:
    random = Random(seed)
    students = a_class(random)
    for name in ASSIGNMENTS:
        (folder / "course/source" / name).mkdir(parents=True)
        (folder / "course/source" / name / f"{name}.ipynb").touch()
    course, roster, download = (
        Course(folder / "course", Config()),
        folder / "r.csv",
        folder / "d.zip",
    )
    # Where only a name can match, a namesake who has never been seen beside them is unknowable.
    names = Counter(x.name for x in students)
    unseen = {name for name, count in names.items() if count > 1}
    whole_roster = None
    for day in range(1, 6):
        name, listed = random.choice(ASSIGNMENTS), []
        if random.random() < 0.6:
            listed = [x for x in students if random.random() < 0.9] or students
            random.shuffle(listed)
            style = lms if random.random() < 0.75 else "folders"
            owner = name if random.random() < 0.85 else "one"
            rows = a_roster(style, listed, owner)
            if whole_roster and random.random() < 0.2 and names.most_common(1)[0][1] == 1:
                rows = mishandled(whole_roster[1])
                roster.write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
                with pytest.raises(CourseError, match="row"):
                    collect(course, whole_roster[0], None, roster)
                continue
            roster.write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
        sent = a_download(random, lms, students, name, day)
        download.write_bytes(as_zip(lms, sent))
        tally["runs"] += 1
        try:
            collected = collect(course, name, download, roster if listed else None)
        except CourseError:
            tally["refused"] += 1
            continue
        is_ordinary = len(listed) == len(students) and rows == a_roster(lms, listed, name)
        if is_ordinary and "another assignment" not in str(collected.warnings):
            whole_roster = name, rows
        elif listed and owner != name and lms == "moodle groups":
            whole_roster = None  # Groups' files cannot show that this was the wrong worksheet.
        named = [x for team, files in sent for x in team if x.name in str(files) or lms == "canvas"]
        for together in (listed, named):
            unseen -= {x for x, count in Counter(x.name for x in together).items() if count > 1}
        excused = sum(x.bit for x in students if x.name in unseen)
        marks = marks_of(course, name, collected)
        check(seed, name, students, collected, marks, excused, tally)
        # What this run has taught may bear on the other assignment's work too.
        (other,) = set(ASSIGNMENTS) - {name}
        found = collect(course, other)
        check(seed, other, students, found, marks_of(course, other, found), excused, tally)
        for team, _ in sent:
            for kind in ["all", *["own roster"] * is_ordinary]:
                tally[f"{kind}: sent"] += 1
                tally[f"{kind}: held"] += sum(x.bit for x in team) not in marks.values()


def marks_of(course, name, collected) -> dict[str, int]:
    return {
        x.person.id: int(next(place.glob("*.ipynb")).read_bytes())
        for x in collected.submissions
        if x.folder_id and not x.owner_flag
        if (place := course.folder("submitted", x.folder_id, name))
    }


def sent_to_group(file: str, collected, name: str) -> bool:
    sources = (x.source for x in collected.records.of(name).receipts.values())
    return file == "moodle-feedback.zip" and any(x and x[0] == "group" for x in sources)


def check(seed, name, students, collected, marks, excused, tally) -> None:
    def assert_theirs(kind: str, value: str, mark: int) -> None:
        kind = {"folder": "id"}.get(kind, kind)
        theirs = (x for x in students if (x.ids | {"group": str(x.group * 4)}).get(kind) == value)
        for x in (x for x in theirs if not x.bit & mark):
            assert x.bit & excused and mark & excused, (seed, kind, value)
            tally["unknowable"] += 1

    submissions = [
        Submission(x.person, x.folder_id, score=marks.get(x.person.id))
        for x in collected.submissions
    ]
    for person, mark in ((x.person, x.score) for x in submissions):
        for kind, value in (
            person.ids.items() if mark and not person.name.startswith("Team") else ()
        ):
            # Another assignment's Moodle id carries none of this one's marks.
            if "/" not in kind or kind == f"moodle/{name}":
                assert_theirs(kind, value, mark)
    pages = {x.folder_id: f"<main>{x.score}</main>" for x in submissions if x.folder_id}
    for file, content in lms_files(name, collected.records, submissions, MOST, pages)[0].items():
        lms = file.partition(".")[0].partition("-")[0]
        for key, sent in importers.read(file, content).items():
            if file == "brightspace.csv":
                ids = dict(zip(("id", "login"), key, strict=True))
            elif sent_to_group(file, collected, name):
                ids = {"group": key}
            else:
                kind = {"moodle": f"moodle/{name}", "blackboard": "login"}.get(lms, lms)
                ids = {kind: key[0] if file == "canvas-feedback.zip" else key}
            for kind, value in ids.items():
                assert_theirs(kind, value, int(re.search(r"\d+", str(sent))[0]))
            tally[file] += 1


@pytest.mark.parametrize(
    "lms",
    ["canvas", "moodle", "moodle groups", "blackboard", "brightspace", "gradescope", "folders"],
)
def test_work_never_lands_with_another_person(lms, tmp_path, monkeypatch):
    # Nobody comes from nbgrader here, and making a gradebook for each class would take seconds.
    monkeypatch.setattr(Course, "gradebook", lambda course: nullcontext())
    monkeypatch.setattr(gradebook, "enrolled", lambda book: [])
    tally = Counter()
    for k in range(CLASSES):
        play(f"{lms}/{k}", lms, tmp_path / "class", tally)
        shutil.rmtree(tmp_path / "class")
    print(lms, dict(sorted(tally.items())))
    assert tally["all: held"] < tally["all: sent"] / 2
    if lms in ("canvas", "moodle", "blackboard", "brightspace"):
        assert tally[f"{lms}.csv"] and (lms == "blackboard" or tally[f"{lms}-feedback.zip"])
