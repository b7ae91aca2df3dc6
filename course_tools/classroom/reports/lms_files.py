"""What goes back to the LMS in use: its grade sheet, and feedback in bulk."""

import re
from collections.abc import Mapping, Sequence
from html import escape

from ...content.files import zipped
from ..collect.lms import DESTINATIONS, USUAL, Destination, destination
from ..collect.lms.columns import EXCUSED, choose
from ..collect.lms.sheets import Feedback, Marked, Outcome
from ..collect.lms.uploads import GROUP
from ..collect.records import Intake, Receipt, Records
from ..submission import Submission
from .grades import as_csv

_NAME = re.compile(r"(?<=>Feedback for )[^<]*")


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
    shared = _group_pages(intake, pages)
    outcomes = [_outcome(x, intake, pages, shared) for x in submissions]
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


def _group_pages(intake: Intake, pages: Mapping[str, str]) -> dict[str, str]:
    """By its name, the page of each group whose members' pages differ only in whom they are for."""
    found: dict[str, set[str]] = {}
    for student, receipt in intake.receipts.items():
        if student in pages and receipt.source and receipt.source[0] == GROUP:
            group = receipt.source[1]
            found.setdefault(group, set()).add(escape(group).join(_NAME.split(pages[student], 1)))
    return {group: versions.pop() for group, versions in found.items() if len(versions) == 1}


def _outcome(
    student: Submission, intake: Intake, pages: Mapping[str, str], shared: Mapping[str, str]
) -> Outcome:
    filed = student.folder_id or ""
    receipt = intake.receipts.get(filed, Receipt(""))
    came_by, sender, _ = receipt.source or ("", "", "")
    sent = pages.get(filed, ""), came_by, receipt.reply_to, shared.get(sender, "")
    return Outcome(student.person, bool(filed), student.score, *sent)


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
