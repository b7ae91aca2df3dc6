"""A flag is a reason for withholding a score."""

from dataclasses import dataclass
from enum import StrEnum


class Code(StrEnum):
    """Courses store these values, so none may change."""

    # It is not certain whose work it is. No mark can settle that.
    OWNER = "owner"
    # There are no automatic marks. Marks given by hand, for every question, settle it.
    UNREADABLE = "unreadable"
    OTHER_ASSIGNMENT = "other-assignment"
    NO_SANDBOX = "no-sandbox"
    NOT_RUN = "not-run"
    NOT_GRADED = "not-graded"
    # A mark given by hand is not one that its question can have. Only another mark settles that.
    IMPOSSIBLE_MARK = "impossible-mark"
    # Nobody has read some text beside the question in `subject`. A mark for that one settles it.
    UNREAD = "unread"
    # The work has a likeliest reading, which the instructor may accept.
    CELLS_DISAGREE = "cells-disagree"
    EARLIER_FORMAT = "earlier-format"
    LATENESS = "lateness"
    LATER_BLANK = "later-blank"
    LOST_ANSWERS = "lost-answers"
    MISSING_FILE = "missing-file"
    MISSING_MODULE = "missing-module"
    MISSING_NOTEBOOK = "missing-notebook"
    MISSING_QUESTION = "missing-question"
    MORE_MARKS_SHOWN = "more-marks-shown"
    OTHER_FILE = "other-file"
    OTHER_ID = "other-id"
    OTHER_NAME = "other-name"
    OTHER_NUMBERS = "other-numbers"
    OTHER_ORDER = "other-order"
    OVERFLOW = "overflow"
    SLOW_CELL = "slow-cell"
    UNKNOWN_NUMBERS = "unknown-numbers"
    UNSUPPORTED = "unsupported"
    WORKED_BEFORE_ID = "worked-before-id"


_NO_READING = {
    Code.OWNER,
    Code.UNREADABLE,
    Code.OTHER_ASSIGNMENT,
    Code.NO_SANDBOX,
    Code.NOT_RUN,
    Code.NOT_GRADED,
    Code.IMPOSSIBLE_MARK,
}
# Accepting one of these may give 0 to work that nobody has seen, so `--accept all` does not.
NAMED_ONLY = {Code.UNREAD, Code.UNKNOWN_NUMBERS, Code.MISSING_QUESTION, Code.LOST_ANSWERS}
# A later run may end otherwise, so work with one of these is tried again.
TRANSIENT = {Code.NO_SANDBOX, Code.NOT_RUN, Code.MISSING_MODULE}


@dataclass(frozen=True)
class Flag:
    """`subject` names the cell, variable or file. Only `text` may be reworded in a release."""

    code: Code
    subject: str
    text: str

    @property
    def can_be_accepted(self) -> bool:
        return self.code not in _NO_READING


class Ungradable(Exception):
    """A notebook can be given no automatic marks."""

    def __init__(self, text: str, code: Code = Code.UNREADABLE) -> None:
        super().__init__(text)
        self.flag = Flag(code, "", text)
