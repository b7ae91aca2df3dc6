"""The course's own sheet of grades, as CSV for programs and as a workbook for Excel."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from ...content.files import zipped
from ...wording import score
from ..collect.lms.sheets import Rows, Verbatim
from ..course import Coursework
from ..submission import Submission

UNMATCHED = "The name of this file does not say whose it is."


def as_csv(rows: Iterable[Sequence[str]], line_end: str = "\r\n", quote_all: bool = False) -> str:
    text = io.StringIO()
    writer = csv.writer(
        text, lineterminator=line_end, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    )
    writer.writerows([x if isinstance(x, Verbatim) else _inert(x) for x in row] for row in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula and not re.fullmatch(r"-?[\d.,]*", cell) else cell


def grade_rows(submissions: Sequence[Submission], unmatched: Sequence[str], most: float) -> Rows:
    return [
        ["student_id", "name", "status", "score", "max_score", "note"],
        *(
            [x.person.id, x.person.name, x.status, score(x.score), score(most), x.note]
            for x in submissions
        ),
        *(["", file, "needs-attention", "", score(most), UNMATCHED] for file in unmatched),
    ]


def question_rows(submissions: Sequence[Submission], work: Coursework) -> Rows:
    """Each mark, comment or extra credit that was given by hand."""
    rows = [["student_id", "name", "question", "score", "out_of", "comment", "extra_credit"]]
    for student in submissions:
        for key, question in work.questions.items():
            (_, given, extra), said = student.grades.mark(key), student.grades.comments
            comment = "\n\n".join(filter(None, map(said.get, question.answers)))
            if comment or extra or given is not None:
                who = [student.person.id, student.person.name]
                rows.append(
                    [*who, key, score(given), score(question.points), comment, score(extra)]
                )
    return rows


def as_workbook(grades: Rows, by_question: Rows) -> bytes:
    """The rows for Excel, which would garble a CSV's accents and drop an id's first zeros."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in (("Grades", grades), ("Given by hand", by_question)):
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for letter, width in zip("ABCDEFG", (14, 28, 16, 8, 11, 100, 12), strict=True):
            sheet.column_dimensions[letter].width = width
        for i, row in enumerate(rows, 1):
            for j, (heading, text) in enumerate(zip(rows[0], row, strict=True), 1):
                if text and i > 1 and heading in ("score", "max_score", "out_of", "extra_credit"):
                    sheet.cell(i, j, float(text))
                elif text:
                    # Typed as text, a name such as =1+1 is never run as a formula.
                    sheet.cell(i, j, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"
    book.save(data := io.BytesIO())
    # Without the time of saving, the same grades give the same file.
    with ZipFile(data) as saved:
        parts = {name: saved.read(name) for name in saved.namelist()}
    parts["docProps/core.xml"] = re.sub(
        rb"<dcterms:.*</dcterms:\w+>", b"", parts["docProps/core.xml"]
    )
    return zipped(parts)
