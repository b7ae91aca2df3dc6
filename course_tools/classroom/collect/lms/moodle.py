"""Moodle: its file names, its grading worksheet as roster and sheet, and its feedback zip."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ....wording import score
from ...course.people import People, Person, folded, names_differ
from .columns import Column
from .sheets import (
    Export,
    Feedback,
    Marked,
    Rows,
    Sheet,
    changes_note,
    points_in,
    scaled,
    scaling_note,
)
from .uploads import GROUP, File, IsKnown, Upload, matching

NAME = "Moodle"
ID_HEADINGS = {"moodle": "identifier participant participantid"}
_NAME = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_[a-z]+(?:_?/|_)(.+)", re.DOTALL)
_PARTICIPANT = re.compile(r"[^\W\d][^\d]{2,30}(\d+)")


def id_kind(assignment: str) -> str:
    """Moodle numbers its participants afresh for each assignment."""
    return f"moodle/{assignment}"


def uploads(files: Sequence[File], is_known: IsKnown) -> list[Upload]:
    """With blind marking everyone is called Participant, which is no name."""
    return [
        Upload(file, "moodle", x[2], tuple(x[3].split("/")), x[1].removeprefix("Participant"))
        for file, x in matching(_NAME, files)
    ]


def in_groups(found: Sequence[Upload], groups: Collection[str]) -> list[Upload]:
    """Group work has the group's name, and a number that is no participant's.

    Work whose name fits two groups, or that shares it with other work, gets no group's name as key.
    """
    numbers = Counter(name for name, _ in {(folded(x.name), x.key) for x in found})
    named: dict[str, list[str]] = {}
    for group in groups:
        named.setdefault(folded(group), []).append(group)
    result = []
    for upload in found:
        fitting = named.get(folded(upload.name), []) if upload.kind == "moodle" else []
        if len(fitting) == 1 and numbers[folded(upload.name)] == 1:
            upload = replace(upload, kind=GROUP, key=fitting[0])
        elif fitting:
            upload = replace(upload, kind=GROUP, key=f"{upload.name}_{upload.key}")
        result.append(upload)
    return result


def worksheet_columns(header: list[str], sample: Rows, columns: dict[str, int]) -> dict[str, int]:
    """The meanings of a roster's columns, corrected by what Moodle's worksheet looks like."""
    headings = set(map(folded, header))
    if "identifier" in headings:
        participants = any(folded(x).startswith("participant") for row in sample for x in row)
        if not participants and "maximumgrade" not in headings:
            columns.setdefault("id", columns.pop("moodle"))
    elif _is_translated_worksheet(header, sample):
        columns = {meaning: j for meaning, j in columns.items() if j > 1} | {"moodle": 0}
        # With blind marking only the status and the grade come before the maximum.
        if maximum_column(header, sample) != 3:
            columns["name"] = 1
        if emails := [j for j, cell in enumerate(sample[0]) if re.fullmatch(r"\S+@\S+", cell)]:
            columns.setdefault("email", emails[0])
    return columns


def _is_translated_worksheet(header: list[str], sample: Rows) -> bool:
    """Moodle's headings follow the site's language, but its worksheet keeps its shape."""
    return (
        len(header) >= 8
        and sum("(" in heading for heading in header) >= 2
        and not _PARTICIPANT.fullmatch(header[0])
        and all(_PARTICIPANT.fullmatch(row[0]) for row in sample)
        and maximum_column(header, sample) is not None
    )


def maximum_column(header: list[str], rows: Rows) -> int | None:
    """Moodle's Maximum Grade, in any language: the same 100.00 all the way down, after Grade."""
    headings = [folded(heading) for heading in header]
    if "maximumgrade" in headings:
        return headings.index("maximumgrade")
    for j in reversed(range(3, len(header))):
        values = {row[j] if j < len(row) else "" for row in rows}
        if len(values) == 1 and re.fullmatch(r"[1-9]\d{0,3}([.,]\d+)?", values.pop()):
            return j
    return None


def export_key(header: Sequence[str], meanings: Mapping[str, int]) -> str:
    return "moodle" if "moodle" in meanings else ""


def columns(export: Export) -> list[Column]:
    """A worksheet is for one assignment, so there is nothing to choose."""
    return []


def is_in_use(marked: Marked) -> bool:
    return marked.has_ids("moodle")


def has_grades(export: Export) -> bool:
    return "grade" in map(folded, export.header) or bool(maximum_column(export.header, export.rows))


def is_late(status: str) -> bool:
    return bool(re.search(r"\blate\b", status))


def worksheet_owner(
    name: str, listed: Mapping[str, str], downloaded: Mapping[str, str], people: People
) -> str:
    """The assignment whose worksheet lists these numbers and names, while `name` is graded."""
    known = [(name, *pair) for pair in downloaded.items()] + [
        (kind.removeprefix(id_kind("")), number, person.name)
        for person in people.by_id.values()
        for kind, number in person.ids.items()
        if kind.startswith(id_kind(""))
    ]
    # A group's number may be in any worksheet, but under another name.
    owners = [x for x, key, who in known if key in listed and not names_differ(who, listed[key])]
    if not listed or name in owners:
        return name
    # A worksheet that fits no assignment so far is filed under a name that none can have.
    return owners[0] if owners else f"?{min(listed)}" if downloaded else name


def participant(person: Person, assignment: str) -> str:
    """Their number. One that no roster bears out may be a group's, and so someone else's too."""
    return person.ids.get(id_kind(assignment), "") if person.on_roster else ""


def feedback(marked: Marked) -> list[Feedback]:
    return [
        Feedback(x.person, f"Participant_{number}_assignsubmission_file_/feedback.html", x.page)
        if (number := participant(x.person, marked.name))
        else Feedback(x.person, why_not="no roster bears out their number in this assignment")
        for x in marked.scored
    ]


def sheet(marked: Marked) -> Sheet:
    name, most, students, export = marked.name, marked.most, marked.students, marked.export
    kind = id_kind(name)
    if export is None:
        header = ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]
        rows = [[*header, "Last modified (grade)"]]
        for x in students:
            number = participant(x.person, name)
            who = [x.person.name or x.person.id, x.person.ids.get("email", "")]
            rows.append(
                [number and f"Participant {number}", *who, score(x.score), score(most), "-"]
            )
        note = (
            f"moodle.csv is out of {score(most)}, and marks only those on a roster. Give the "
            "assignment's grading worksheet as the roster to have it filled in."
        )
        return Sheet(rows, [note] * is_in_use(marked))
    headings = [folded(heading) for heading in export.header]
    if "scale" in headings:
        note = "moodle.csv is empty: Moodle grades this by a scale. Set its grade type to Point."
        return Sheet([export.header], [note])
    maximum = maximum_column(export.header, export.rows)
    column = headings.index("grade") if "grade" in headings else (maximum or 0) - 1
    out_of = (None if maximum is None else points_in(export.rows[0][maximum])) or most
    by_key = {x.person.ids[kind]: x for x in students if kind in x.person.ids}
    # Comments would be imported too, over newer ones. They follow "Last modified (grade)".
    dates = [j for j, heading in enumerate(export.header) if "(" in heading and j > column]
    last = max(dates, default=len(headings))
    kept = [j for j, x in enumerate(headings) if j <= last and x != "feedbackcomments"]
    rows, warnings, changed = [export.header], [], []
    for key, row in zip(export.keys, export.rows, strict=True):
        student, grade = by_key.pop(key, None), None
        if student and student.score is not None:
            grade = scaled(student.score, most, out_of)
            is_locked = ("gradecanbechanged", "No") in zip(headings, row, strict=True)
            if is_locked or grade > out_of:
                why = "is locked" if is_locked else f"is above {score(out_of)}"
                warnings.append(
                    f"Moodle will skip {student.person.id}, whose grade {why}. Enter it by hand."
                )
            elif points_in(row[column]) not in (None, round(grade, 2)):
                changed.append(student.person.id)
        elif student and student.handed_in and row[column]:
            warnings.append(f"{student.person.id} has no score now, but {row[column]} in Moodle.")
        # Moodle skips a row with no grade, whereas the worksheet's old one may be out of date.
        rows.append([*row[:column], score(grade), *row[column + 1 :]])
    warnings += [
        f"{x.person.id} is not in the Moodle worksheet, and so not in moodle.csv."
        for x in students
        if x.handed_in and (kind not in x.person.ids or x.person.ids[kind] in by_key)
    ]
    rows = [[row[j] for j in kept] for row in rows]
    return Sheet(rows, warnings + changes_note(NAME, changed) + scaling_note(NAME, most, out_of))
