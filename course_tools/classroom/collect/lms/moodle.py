"""Moodle: its file names, its grading worksheet as roster and sheet, and its feedback zip."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from ....wording import score
from ...course.people import People, Person, folded, names_differ
from ...course.tables import plain_signs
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
    to_groups,
)
from .uploads import GROUP, File, IsKnown, Upload, matching

NAME = "Moodle"
ID_HEADINGS = {"moodle": "identifier participant participantid"}
_NAME = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_[a-z]+(?:_?/|_)(.+)", re.DOTALL)
_PARTICIPANT = re.compile(r"[^\W\d][^\d]{2,30}(\d+)")
_DRAFT = re.compile(r"(?i)(draft|entwurf|brouillon|borrador|bozza|concept|rascunho) \(|草稿|下書き")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


class Status(NamedTuple):
    """What a worksheet says of someone's work. None is for what it has no way to say.

    `time` is as it is written, or "" for no work. An English `text` gives the `delay`.
    """

    time: str | None
    text: str = ""
    delay: timedelta | None = None
    is_draft: bool = False

    @property
    def extension(self) -> str:
        """Its date, as it is written."""
        return self.text.partition("Extension granted until:")[2].partition(" - ")[0].strip()


def id_kind(assignment: str) -> str:
    """Moodle numbers its participants afresh for each assignment."""
    return f"moodle/{assignment}"


def uploads(files: Sequence[File], is_known: IsKnown) -> list[Upload]:
    """With blind marking everyone is called Participant, which is no name."""
    return [
        Upload(file, "moodle", x[2], tuple(x[3].split("/")), x[1].removeprefix("Participant"))
        for file, x in matching(_NAME, files)
    ]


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
        and len(_date_columns(header)) >= 2
        and not _PARTICIPANT.fullmatch(header[0])
        and all(_PARTICIPANT.fullmatch(row[0]) for row in sample)
        and maximum_column(header, sample) is not None
    )


def _date_columns(header: Sequence[str]) -> list[int]:
    """In every language, Last modified (submission) and Last modified (grade) have brackets."""
    return [j for j, heading in enumerate(header) if "(" in plain_signs(heading)]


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


def statuses(worksheet: Export | None) -> dict[str, Status]:
    """By the participants' numbers."""
    if not worksheet:
        return {}
    headings, found = [folded(x) for x in worksheet.header], {}
    maximum = maximum_column(worksheet.header, worksheet.rows) or 0
    dates = [j for j in _date_columns(worksheet.header) if j > maximum][:-1]
    dates = [j for j, x in enumerate(headings) if x == "lastmodifiedsubmission"] or dates
    for key, row in zip(worksheet.keys, worksheet.rows, strict=True):
        text = row[headings.index("status")] if "status" in headings else ""
        time = row[dates[0]].strip("- ") if dates else None
        is_draft = any(_DRAFT.match(plain_signs(cell)) for cell in (text, *row[1:maximum]))
        found[key] = Status(time, text, _delay(text), is_draft)
    return found


def _delay(status: str) -> timedelta | None:
    """As in "Submitted for grading - 1 day 16 hours late - Graded"."""
    said = "".join(filter(is_late, status.split(" - ")))
    amounts = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", said)
    if not status.startswith("Submitted") or (said and not amounts):
        return None
    return timedelta(seconds=sum(int(count) * _SECONDS[unit] for count, unit in amounts))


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
    """Where groups hand in, Moodle reads every number in the zip as a group's."""
    if any(x.came_by == GROUP for x in marked.students):
        return to_groups(marked, "Group_{}_assignsubmission_file_/feedback.html".format)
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
    dates = [j for j in _date_columns(export.header) if j > column]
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
    if dates and "grade" not in headings:
        warnings.append(
            "Moodle reads only English dates in a worksheet, and so skips anyone graded before. "
            "For a second upload, tick the box that allows updating records modified more recently."
        )
    rows = [[row[j] for j in kept] for row in rows]
    return Sheet(rows, warnings + changes_note(NAME, changed) + scaling_note(NAME, most, out_of))
