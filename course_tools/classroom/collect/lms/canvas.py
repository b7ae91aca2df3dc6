"""Canvas: its file names, its gradebook export as a roster, its sheet and its feedback zip."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ....wording import score
from ...course.people import Identity, Person, folded
from .columns import Column, choose, grades_for
from .notebook import as_notebook
from .sheets import Export, Feedback, Marked, Outcome, Sheet, Verbatim, as_id, points_in, to_groups
from .uploads import GROUP, File, IsKnown, Upload

NAME = "Canvas"
ID_HEADINGS = {"canvas": "canvasid canvasuserid lmsuserid lmsid"}
TEST_STUDENT = "Student, Test"
_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]+)_(\d{1,18})_(.+)", re.DOTALL)
_IDS = re.compile(r"(?=(_LATE|_late)?_([1-9]\d{0,17})_(?:(\d{1,18})_(.+)|(\w+\.html)$))")
_NUMBER = re.compile(r"\s*\((\d+)\)$")
_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_OPTIONAL = ["SIS User ID", "SIS Login ID"]


def uploads(files: Sequence[File], is_known: IsKnown) -> list[Upload]:
    chosen = []
    for readings in filter(None, map(_readings, files)):
        # Canvas itself reads the first two numbers. Names and file names may hold numbers too,
        # so where a reading is a known student's, their name must bear it out.
        if len(readings) > 1 and any(is_known(Identity(x.identity.ids)) for x in readings):
            readings = [x for x in readings if is_known(x.identity)]
            chosen += readings if len(readings) == 1 else []
        else:
            chosen.append(readings[0])
    # One id under several names is no id: it may be the year in ann_2026_10_work.ipynb.
    names = Counter(key for key, _ in {(upload.key, upload.name) for upload in chosen})
    return [upload for upload in chosen if names[upload.key] == 1]


def _readings(file: File) -> list[Upload]:
    text = file.path[0]
    if len(file.path) > 1:
        return []
    if found := _ANONYMOUS.fullmatch(text):
        serial, late = int(found[3]), bool(found[1])
        upload = Upload(file, "anonymous", found[2], (found[4],), serial=serial, late=late)
        return [_answerable(upload)]
    readings: dict[int, Upload] = {}
    for found in _IDS.finditer(text):
        if found[4] or found[5] in ("text.html", "link.html"):
            path, name = (found[4] or found[5],), text[: found.start()]
            upload = Upload(
                file, "canvas", found[2], path, name, None, int(found[3] or 0), bool(found[1])
            )
            readings.setdefault(found.start(2), _answerable(upload))
    return list(readings.values())


def _answerable(upload: Upload) -> Upload:
    """Feedback is listed under the name of the file that it answers, so that must be a notebook."""
    is_notebook = upload.serial and upload.path[0].lower().endswith(".ipynb")
    return replace(upload, reply_to=f"{upload.key}_{upload.serial}") if is_notebook else upload


def as_sent(uploads: Sequence[Upload], expected: Sequence[str]) -> list[Upload]:
    """One student's newest files, under their own names. A second upload has a later serial."""
    names = {f"{x}.ipynb" for x in expected}
    sent = {upload.path[-1] for upload in uploads}
    newest: dict[str, Upload] = {}
    for upload in sorted(uploads, key=lambda upload: upload.serial):
        name = _original(upload.path[-1], names)
        newest[name if name in names else _original(name, sent - {name})] = upload
    return [replace(x, path=(name,)) if name in names else x for name, x in newest.items()]


def _original(name: str, names: Collection[str]) -> str:
    """Canvas calls a second work.ipynb work-1.ipynb. Undo that, if it gives one of these names."""
    stem, dot, suffixes = name.partition(".ipynb" if ".ipynb" in name else ".")
    while stem + dot + suffixes not in names:
        stem, count = re.subn(r"-\d{1,2}$", "", stem)
        if not count:
            return name
    return stem + dot + suffixes


def own_headings(header: Sequence[str]) -> dict[str, str]:
    """In Canvas's own export, the heading ID means Canvas's id."""
    headings = set(map(folded, header))
    has_sections = "section" in headings and ("student" in headings or "LastName" in header)
    return {"id": "canvas"} if has_sections or headings & {"sisuserid", "sisloginid"} else {}


def export_key(header: Sequence[str], meanings: Mapping[str, int]) -> str:
    return "canvas" if "canvas" in meanings and folded(header[meanings["canvas"]]) == "id" else ""


def is_points_row(row: Sequence[str]) -> bool:
    return "pointspossible" in map(folded, row[:3])


def columns(export: Export) -> list[Column]:
    """Canvas gives each an id, as in "Week 3 (5121)". One that this package wrote has points."""
    found = []
    for j, heading in enumerate(export.header):
        number = _NUMBER.search(heading)
        points = points_in(export.points[j]) if export.points else None
        if number or points:
            title = _NUMBER.sub("", heading)
            found.append(Column(heading, title, number[1] if number else "", points, j))
    return found


def is_in_use(marked: Marked) -> bool:
    return marked.has_ids("canvas", "anonymous")


def sheet(marked: Marked) -> Sheet:
    """One column, and a row only for a score: Canvas reads an empty cell as "remove the grade"."""
    name, most, export = marked.name, marked.most, marked.export
    if export is None:
        rows = [[*_cells(_known(x.person), _IDENTITY), score(x.score)] for x in marked.scored]
        points = ["Points Possible", "", "", "", "", score(most)]
        note = f"canvas.csv has the column {name}. To fill one of Canvas's, give its export."
        return Sheet([[*_IDENTITY, Verbatim(name)], points, *rows], [note] * is_in_use(marked))
    # Canvas insists on these headings and their order, whatever a spreadsheet did to them.
    headings = [folded(heading) for heading in export.header]
    header = ["Student", "ID", *(x for x in _OPTIONAL if folded(x) in headings), "Section"]
    column, note = choose(marked, columns, new=Column(name, name))
    if column is None:
        return Sheet([header], [note])
    grades, warnings = grades_for(marked, column, "canvas", can_add_rows=True)
    possible = score(most if column.out_of is None else column.out_of)
    rows = [[*header, Verbatim(column.heading)]]
    rows.append(["Points Possible", *[""] * (len(header) - 1), possible])
    for person, key, row, grade in grades:
        cells = _known(person) | dict(zip(headings, row or (), strict=False)) | {"id": key}
        rows.append([*_cells(cells, header), grade])
    return Sheet(rows, [note, *warnings])


def _known(person: Person) -> dict[str, str]:
    ids = person.ids
    return {
        "student": person.name or person.id,
        # Canvas would take any other number in this column for one of its own users.
        "id": ids.get("canvas", ""),
        "sisuserid": ids.get("id", ""),
        "sisloginid": ids.get("login") or ids.get("folder") or ids.get("email", ""),
    }


def _cells(cells: Mapping[str, str], header: Sequence[str]) -> list[str]:
    return [(as_id if x in _OPTIONAL else str)(cells.get(folded(x), "")) for x in header]


def feedback(marked: Marked) -> list[Feedback]:
    alone = [_feedback(x) for x in marked.scored if x.came_by != GROUP]
    grouped = marked._replace(students=[x for x in marked.students if x.came_by == GROUP])
    return alone + to_groups(grouped, "group_{}_feedback.ipynb".format, as_notebook)


def _feedback(student: Outcome) -> Feedback:
    """Canvas reads the first two numbers in a name, so the student's own name is not in it."""
    person = student.person
    if student.reply_to.startswith(f"{person.ids.get('canvas')}_"):
        path = f"student_{student.reply_to}_feedback.ipynb"
        return Feedback(person, path, as_notebook(student.page))
    is_anonymous = student.came_by.startswith("anonymous/")
    if is_anonymous and student.reply_to:
        return Feedback(person, f"{student.reply_to}_feedback.ipynb", as_notebook(student.page))
    if is_anonymous or student.came_by == "canvas":
        return Feedback(person, why_not="Canvas would name it after a file that is no notebook")
    return Feedback(person, why_not="the work is not known to be from a Canvas download")
