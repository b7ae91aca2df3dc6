"""Brightspace: its file names, with a user's id, name and time; its sheet; its feedback zip."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....wording import score
from ...course.people import Identity, folded
from .columns import Column, choose, grades_for
from .dates import read_time
from .sheets import Export, Feedback, Marked, Sheet, Verbatim
from .uploads import File, IsKnown, Upload, matching

NAME = "Brightspace"
ID_HEADINGS = {"brightspace": "brightspaceid brightspaceuserid"}
# Its download comes with this list of the files, which is nobody's work.
INDEX = "index.html"
_NAME = re.compile(
    r"(?:^|/)(\d+)-\d+ - ([^/]+?) ?- ([^/-]{0,20}\d{4}[^/]{0,20}?)(?:/| - )(.+)", re.DOTALL
)
# Week 3 Points Grade <Numeric MaxPoints:20 Weight:10>
_HEADING = re.compile(r"(.+?) Points Grade(?:\s*<(\w+)(.*)>)?", re.IGNORECASE)
_OTHER_HEADING = re.compile(r"(?i)(.+?) ((Weighted|Text) Grade|(Scheme|Grade) Symbol)(\s*<.*>)?")
_MAX_POINTS = re.compile(r" MaxPoints:(\d+(?:\.\d+|,\d\d?)?)(?!\S)", re.IGNORECASE)
_ID_COLUMNS = {"OrgDefinedId": "id", "Username": "login"}
_END = "End-of-Line Indicator"
_NO_FOLDER = "their folder is not known until a Brightspace download with their work is graded"


def uploads(files: Sequence[File], is_known: IsKnown) -> list[Upload]:
    taken = []
    for file, found in matching(_NAME, files):
        name, ids = found[2], {}
        # Some sites put the OrgDefinedId or the username before the name.
        if both := re.fullmatch(r"(\S+) - (.+)", name):
            if is_known(Identity({"folder": both[1]}, both[2])):
                name, ids = both[2], {"folder": both[1]}
            elif re.search(r"\d", both[1]):
                name, ids = both[2], {"id": both[1]}
        path, time, more = tuple(found[4].split("/")), read_time(found[3]), tuple(ids.items())
        upload = Upload(file, "brightspace", found[1], path, name, time, other_ids=more)
        # All that Brightspace put before the student's own name for the file, be it a folder or no.
        taken.append(replace(upload, reply_to=found.string[found.start(1) : found.start(4)]))
    return taken


def export_key(header: Sequence[str], meanings: Mapping[str, int]) -> str:
    """Everyone has a username, whereas an OrgDefinedId may be blank or shared."""
    is_ours = {"orgdefinedid", folded(_END)} & set(map(folded, header))
    kinds = [_ID_COLUMNS[x] for x in _id_places(header)]
    return kinds[-1] if kinds and (is_ours or any(map(_HEADING.fullmatch, header))) else ""


def _id_places(header: Sequence[str]) -> dict[str, int]:
    headings = [folded(heading) for heading in header]
    return {x: headings.index(folded(x)) for x in _ID_COLUMNS if folded(x) in headings}


def columns(export: Export) -> list[Column]:
    """Brightspace knows a grade item by its title."""
    found = []
    for j, heading in enumerate(export.header):
        if parts := _HEADING.fullmatch(heading):
            points, fault = _MAX_POINTS.match(parts[3] or ""), ""
            if not points:
                fault = "does not say what it is out of. Give the export as it was downloaded."
            elif parts[2].lower() != "numeric":
                fault = "is not Numeric. Name one that is with --column."
            out_of = float(points[1].replace(",", ".")) if points else None
            found.append(Column(heading, parts[1], parts[1], out_of, j, fault))
    # A new column with the title of one of these items would put unscaled points in it.
    for j, heading in enumerate(export.header):
        if (parts := _OTHER_HEADING.fullmatch(heading)) and all(x.id != parts[1] for x in found):
            fault = 'does not hold points. Export the grades with "Points grade" ticked.'
            found.append(Column(heading, parts[1], parts[1], None, j, fault))
    return found


def is_in_use(marked: Marked) -> bool:
    return marked.has_ids("brightspace")


def sheet(marked: Marked) -> Sheet:
    """No names, which the import does not take. The number in a file's name is no use to it."""
    if marked.export is None:
        note = "brightspace.csv is empty. Give Brightspace's export of grades as the roster."
        return Sheet([[*_ID_COLUMNS, _END]], [note])
    places = _id_places(marked.export.header)
    column, note = choose(marked, columns, new=Column(f"{marked.name} Points Grade", marked.name))
    if column is None:
        return Sheet([[*places, _END]], [note])
    grades, warnings = grades_for(marked, column, export_key(marked.export.header, {}))
    rows = [[*places, Verbatim(column.heading), _END]]
    for _, _, row, grade in grades:
        # As in the export, # keeps a spreadsheet from changing an id, or running it.
        rows.append(
            [*(f"#{row[j]}" if row and row[j] else "" for j in places.values()), grade, "#"]
        )
    out_of = column.out_of or marked.most
    if column.place is None:
        warnings.append(f"In Brightspace, make {marked.name} Numeric and out of {score(out_of)}.")
    warnings += [
        f"Brightspace will cut the grade of {x.person.id} to {score(out_of)}, unless the item is "
        'set to "Can Exceed".'
        for x in grades
        if float(x.text) > out_of
    ]
    return Sheet(rows, [note, *warnings])


def feedback(marked: Marked) -> list[Feedback]:
    """Each page goes back under the name that the work came under, however that was matched."""
    return [
        Feedback(x.person, f"{x.reply_to}feedback.html", x.page)
        if x.reply_to.startswith(f"{x.person.ids.get('brightspace')}-")
        else Feedback(x.person, why_not=_NO_FOLDER)
        for x in marked.scored
    ]
