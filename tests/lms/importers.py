"""What each LMS would make of an upload, by its own rules. Nothing here uses course_tools."""

import csv
import io
import re
import zipfile

import nbformat


def read(file: str, content: str | bytes) -> dict:
    """Grades or feedback, by whatever the LMS knows a student by."""
    if file.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            given = [(x, archive.read(x).decode()) for x in archive.namelist()]
    else:
        given = content if isinstance(content, str) else content.decode()
    pairs = list(_READERS[file](given))
    assert len(dict(pairs)) == len(pairs), "someone is there twice"
    return dict(pairs)


def rows_of(text: str) -> list[list[str]]:
    rows = list(csv.reader(io.StringIO(text)))
    assert len(set(map(len, rows))) == 1
    return rows


def _canvas_sheet(text):
    """An empty cell would remove a grade. A row with no id is put to the instructor."""
    header, *rows = rows_of(text)
    assert header[:2] == ["Student", "ID"]
    assert not rows or (header[-2], rows[0][0]) == ("Section", "Points Possible")
    grades = [(row[1], float(row[-1])) for row in rows[1:]]
    return [(user, grade) for user, grade in grades if user]


def _canvas_feedback(files):
    """The name's first two numbers are the user and their attachment, unless "anon"."""
    for path, text in files:
        first, *rest = path.rpartition("/")[2].split("_")
        user, attachment, *_ = rest if first == "anon" else filter(str.isdigit, [first, *rest])
        notebook = nbformat.reads(text, 4)
        nbformat.validate(notebook)
        assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
        yield (user, attachment), "\n\n".join(cell.source for cell in notebook.cells)


def _moodle_sheet(text):
    """A row with no grade, or one above the maximum, is skipped."""
    for row in csv.DictReader(io.StringIO(text)):
        if (
            row["Identifier"]
            and row["Grade"]
            and float(row["Grade"]) <= float(row["Maximum Grade"])
        ):
            yield row["Identifier"].removeprefix("Participant "), float(row["Grade"])


def _moodle_feedback(files):
    for path, text in files:
        _, participant, kind, plugin, _ = path.split("_", 4)
        assert (kind, plugin) == ("assignsubmission", "file")
        yield participant, text


def _blackboard_sheet(text):
    """Every field is quoted, and a heading with no id would make a column worth nothing."""
    assert re.fullmatch(r'("([^"]|"")*"(,|\r\n))+', text)
    header, *rows = rows_of(text)
    graded = [x for x in header if x not in ("Last Name", "First Name", "Username")]
    assert all(re.search(r"\|\d+$", x) for x in graded)
    for row in rows:
        (column,) = graded
        yield row[header.index("Username")], float(row[header.index(column)])


def _brightspace_sheet(text):
    """One id or both, then the item, and then # to end the row. It takes no names."""
    header, *rows = rows_of(text)
    count = 2 if header[:2] == ["OrgDefinedId", "Username"] else 1
    assert header[0] in ("OrgDefinedId", "Username") and header[-1] == "End-of-Line Indicator"
    for *ids, grade, end in rows:
        assert re.fullmatch(r".+ Points Grade( <.*>)?", header[count]) and end == "#"
        assert len(ids) == count and any(ids)
        yield tuple(x.removeprefix("#") for x in ids), float(grade)


def _brightspace_feedback(files):
    """A name begins with the numbers of the user and of the assignment."""
    return [(re.match(r"(\d+)-\d+ - ", path)[1], text) for path, text in files]


_READERS = {
    "canvas.csv": _canvas_sheet,
    "canvas-feedback.zip": _canvas_feedback,
    "moodle.csv": _moodle_sheet,
    "moodle-feedback.zip": _moodle_feedback,
    "blackboard.csv": _blackboard_sheet,
    "brightspace.csv": _brightspace_sheet,
    "brightspace-feedback.zip": _brightspace_feedback,
}
