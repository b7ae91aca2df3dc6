"""The class list: an LMS's own export, or any table with a column of ids."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....errors import CourseError
from ...course.people import Identity, People, folded
from ...course.tables import ROUNDED_ID, plain_id, readings
from . import DESTINATIONS, SYSTEMS, canvas, moodle
from .sheets import Export, Rows
from .uploads import File

_LMS_HEADINGS = {kind: words for x in SYSTEMS[::-1] for kind, words in x.ID_HEADINGS.items()}
_HEADINGS = _LMS_HEADINGS | {
    "id": "id studentid sisuserid sisid idnumber orgdefinedid studentnumber studentno userid sid "
    "matriculationnumber matrikelnummer",
    "login": "username login loginid sisloginid netid user",
    "email": "email emailaddress mail studentemail emailadresse",
    "name": "name student fullname studentname",
    "first": "firstname first givenname forename vorname prenom",
    "last": "lastname last surname familyname nachname",
    "status": "status",
    "group": "group groupname gruppe groupe grupo gruppo groep 小组 群組",
}
_MEANING = {word: meaning for meaning, words in _HEADINGS.items() for word in words.split()}
_KINDS = ("id", "login", "email", *_LMS_HEADINGS)


@dataclass
class Roster:
    """It may be the `export` of an LMS's whole gradebook, or one assignment's Moodle `worksheet`.

    `late` holds ids in the worksheet, and `groups` the group named in each row, by its number.
    """

    students: list[Identity]
    export: Export | None = None
    worksheet: Export | None = None
    late: list[str] = field(default_factory=list)
    groups: dict[int, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def assignment(self, name: str, download: Sequence[File], people: People) -> str:
        """The assignment that it is for, while `name` is graded. Only a worksheet has its own."""
        numbered = {x.ids["moodle"]: x.name for x in self.students if "moodle" in x.ids}
        # Where work is handed in by groups, any name that is not a student's may be a group's.
        groups = set(map(folded, self.groups.values()))
        names = {folded(x.name) for x in self.students} - groups
        uploads = moodle.uploads(download, bool)
        sent = {x.key: x.name for x in uploads if not groups or folded(x.name) in names}
        owner = moodle.worksheet_owner(name, numbered, sent, people)
        if owner != name:
            self.warnings.append(
                "The roster is the Moodle worksheet of another assignment, so students were "
                f"matched by name. Give the worksheet of {name} to have it filled in."
            )
        return owner


def read_roster(path: Path) -> Roster:
    """The students in a CSV or xlsx file. What cannot be read with certainty is refused."""
    found = [
        (len(columns), -start, table, columns)
        for table in readings(path, "roster")
        for start in range(min(30, len(table)))
        if (columns := _columns(table[start], table[start + 1 : start + 6]))
    ]
    if not found:
        raise CourseError(
            f"The roster {path} has no column of ids. Give it a header row with student_id, "
            "username or email, or use the export from your LMS."
        )
    _, start, table, columns = max(found, key=lambda reading: reading[:2])
    if len(columns) > 1 and any(n == len(columns) and x != table for n, _, x, _ in found):
        raise CourseError(
            f"The roster {path} has class lists on several sheets. Put the class on one sheet."
        )
    try:
        return _roster(table, -start, columns)
    except CourseError as error:
        raise CourseError(f"The roster {path}, {error}") from None


def _columns(header: list[str], below: Rows) -> dict[str, int]:
    """What each column means, if this row is a header."""
    meanings, columns = _MEANING | canvas.own_headings(header), dict[str, int]()
    for j, heading in enumerate(header):
        if meaning := meanings.get(folded(heading)):
            columns.setdefault(meaning, j)
    columns = moodle.worksheet_columns(header, [row for row in below if any(row)], columns)
    return columns if any(kind in columns for kind in _KINDS) else {}


def _roster(table: Rows, start: int, columns: dict[str, int]) -> Roster:
    header = table[start]
    while not header[-1]:
        header = header[:-1]
    # A student's id is the LMS's own, or else the leftmost of their id and login.
    kinds = [kind for kind in _KINDS if kind in columns]
    kinds.sort(key=lambda x: (x != "canvas", columns[x] if x in ("id", "login") else len(header)))
    _check_one_id_column(header, columns, start + 1)
    roster, export = Roster([]), Export(header, [], [])
    seen: dict[tuple[str, str], Identity] = {}
    for number, row in enumerate(table[start + 1 :], start + 2):
        if any(row[len(header) :]) and len(header) > 1:
            raise CourseError(
                f"row {number}: it has more cells than the header. Put quotation marks round any "
                "name that holds a comma."
            )
        row = (row + [""] * len(header))[: len(header)]
        cells = {meaning: row[j] for meaning, j in columns.items()}
        if canvas.is_points_row(row):
            export.points = row
            continue
        if row == header or not any(cells.values()) or cells.get("name") == canvas.TEST_STUDENT:
            continue
        if any("\n" in cell for cell in cells.values()) and _swallows_rows(cells):
            raise CourseError(f"row {number}: a quotation mark is left open.")
        identity = _student(cells, kinds, number)
        if not identity.ids or _is_footer(row, identity, len(columns)):
            text = " ".join(filter(None, row))[:60]
            roster.warnings.append(f"Row {number} of the roster is left out, with no id: {text}")
            continue
        main = next(iter(identity.ids.items()))
        first = seen.setdefault(main, identity)
        if first.name != identity.name or any(
            first.ids.get(k, x) != x for k, x in identity.ids.items()
        ):
            raise CourseError(
                f"rows {first.row} and {number}: two students have the id {main[1]}. Correct one."
            )
        if first is identity:
            roster.students.append(identity)
            export.rows.append(row)
            if "moodle" in identity.ids and moodle.is_late(cells.get("status", "")):
                roster.late.append(identity.ids["moodle"])
            if identity.ids.keys() & {"moodle", "canvas"} and cells.get("group"):
                roster.groups[number] = cells["group"]
    if not roster.students:
        raise CourseError(f"row {start + 1}: there are no students below this header.")
    _drop_shared_ids(roster.students)
    _keep_export(roster, export, columns)
    return roster


def _keep_export(roster: Roster, export: Export, columns: dict[str, int]) -> None:
    """A roster that is an LMS's own sheet is kept, to be filled in."""
    keyed = [
        (lms, kind) for lms in DESTINATIONS if (kind := lms.export_key(export.header, columns))
    ]
    if not keyed:
        return
    lms, kind = keyed[0]
    export.lms, export.keys = lms.NAME, [x.ids.get(kind, "") for x in roster.students]
    if lms is moodle:
        roster.worksheet = export if moodle.has_grades(export) else None
        return
    roster.export = export
    # Ids go back as they were read, without what a spreadsheet put round them.
    for row, student in zip(export.rows, roster.students, strict=True):
        for kind in columns.keys() & {"id", "login"}:
            row[columns[kind]] = student.ids.get(kind, "")


def _check_one_id_column(header: list[str], columns: dict[str, int], number: int) -> None:
    """Beside `student_id`, `id` may only count the rows, and nothing says which is which."""
    for j, heading in enumerate(header):
        if "id" in columns and j not in columns.values() and _MEANING.get(folded(heading)) == "id":
            raise CourseError(
                f"row {number}: both {header[columns['id']]} and {heading} could hold the "
                "students' ids. Rename the one that does not."
            )


def _student(cells: dict[str, str], kinds: list[str], number: int) -> Identity:
    ids: dict[str, str] = {}
    for kind in kinds:
        value = plain_id(cells[kind])
        if ROUNDED_ID.fullmatch(value):
            if not ids or kind in ("canvas", "moodle"):
                raise CourseError(
                    f"row {number}: a spreadsheet has rounded an id to {value}. Use the file as "
                    "it was downloaded, or format that column as text."
                )
        elif kind == "moodle":
            if digits := re.search(r"\d+$", value):
                ids[kind] = digits[0]
        elif (kind != "canvas" or value.isdigit()) and (kind != "email" or "@" in value) and value:
            ids[kind] = value
    name, first, last = (" ".join(cells.get(x, "").split()) for x in ("name", "first", "last"))
    if first and not last and first not in name:
        name, last = "", name
    return Identity(ids, name or f"{first} {last}".strip(), first, last, number)


def _is_footer(row: list[str], identity: Identity, width: int) -> bool:
    """Whether a row is a total, or a lone remark such as "Exported on Monday"."""
    first, *others = filter(None, row)
    if folded(first) in ("total", "average", "count"):
        return not any(letter.isalpha() for cell in others for letter in cell)
    return width > 1 and not others and "moodle" not in identity.ids and " " in first


def _swallows_rows(cells: dict[str, str]) -> bool:
    return any(re.search(r"\n.*[,;\t|]", cell) for cell in cells.values())


def _drop_shared_ids(students: list[Identity]) -> None:
    """An address or login that two students share tells nothing about either."""
    uses = Counter(pair for student in students for pair in student.ids.items())
    for student in students:
        for pair in list(student.ids.items())[1:]:
            if uses[pair] > 1:
                del student.ids[pair[0]]
