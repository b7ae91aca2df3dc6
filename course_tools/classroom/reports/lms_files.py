"""What goes back to the LMS in use: its grade sheet, and feedback in bulk."""

from collections.abc import Mapping, Sequence

from ...content.files import zipped
from ..collect.lms import DESTINATIONS, USUAL, Destination, destination
from ..collect.lms.columns import EXCUSED, choose
from ..collect.lms.sheets import Feedback, Marked, Outcome
from ..collect.records import Intake, Receipt, Records
from ..submission import Submission
from .grades import as_csv


def _sheet_name(lms: Destination) -> str:
    return f"{lms.NAME.lower()}.csv"


def _zip_name(lms: Destination) -> str:
    return f"{lms.NAME.lower()}-feedback.zip"


ALL_LMS_FILES = [named(lms) for lms in DESTINATIONS for named in (_sheet_name, _zip_name)]


def lms_files(
    name: str,
    records: Records,
    submissions: Sequence[Submission],
    most: float,
    pages: Mapping[str, str],
) -> tuple[dict[str, str | bytes], list[str]]:
    """The files by name, and what to know before uploading. `pages` is feedback by folder id."""
    intake = records.of(name)
    outcomes = [_outcome(x, intake, pages) for x in submissions]
    exports = {x.lms: x for x in (records.export, intake.worksheet) if x}
    marked = {
        lms: Marked(
            name, most, outcomes, exports.get(lms.NAME), intake.column, records.columns_taken(name)
        )
        for lms in DESTINATIONS
    }
    in_use = [lms for lms in DESTINATIONS if marked[lms].export or lms.is_in_use(marked[lms])]
    files: dict[str, str | bytes] = {}
    warnings = []
    for lms in in_use or USUAL:
        sheet = lms.sheet(marked[lms])
        files[_sheet_name(lms)] = as_csv(sheet.rows, quote_all=sheet.quote_all)
        warnings += sheet.warnings
        if in_use and (feedback := lms.feedback(marked[lms])) is not None:
            sent = {x.path: x.text.encode("utf-8", "replace") for x in feedback if x.path}
            files[_zip_name(lms)] = zipped(sent)
            warnings += _left_out(feedback, _zip_name(lms))
    return files, warnings


def excused(name: str, records: Records) -> set[str]:
    """The ids of the students whom the LMS's export excuses, if its column is certain."""
    if not (export := records.export):
        return set()
    marked = Marked(name, 0, [], export, records.of(name).column, records.columns_taken(name))
    column = choose(marked, destination(export).columns)[0]
    if column is None or column.place is None:
        return set()
    rows = zip(export.keys, export.rows, strict=True)
    found = (
        records.people.answering(key) for key, row in rows if row[column.place].upper() in EXCUSED
    )
    return {people[0].id for people in found if len(people) == 1}


def _outcome(student: Submission, intake: Intake, pages: Mapping[str, str]) -> Outcome:
    filed = student.folder_id or ""
    receipt = intake.receipts.get(filed, Receipt(""))
    came_by = receipt.source[0] if receipt.source else ""
    page = pages.get(filed, "")
    return Outcome(student.person, bool(filed), student.score, page, came_by, receipt.reply_to)


def _left_out(feedback: Sequence[Feedback], file: str) -> list[str]:
    """A line for each reason, with everyone whom it keeps out."""
    reasons: dict[str, list[str]] = {}
    for x in feedback:
        if not x.path:
            reasons.setdefault(x.why_not, []).append(x.person.id)
    return [
        f"Attach feedback by hand for {', '.join(ids)}. It is not in {file}, as {why}."
        for why, ids in reasons.items()
    ]
