"""What a check cell puts out: feedback for the student, or the answers for the grader."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..display import Block, Passage, Shown, mime_bundle
from ..errors import CourseError
from .answers.plain import Plain
from .marking.marker import Marks

ANSWERS_MIME = "application/vnd.course-tools.answers.v1+json"
# Set in the grader's kernels. It seeds the inputs on which functions are tried.
TRIAL_VARIABLE = "COURSE_TOOLS_TRIAL"
SEEN_MIME = "application/vnd.course-tools.seen.v1+json"


class StudentError(CourseError):
    """A notebook shows only its message. It is still an error, so nbgrader gives its cell 0."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def not_set(number: int) -> StudentError:
    return StudentError(f"Problem {number} is not set yet. Run the cell that asks it first.")


class Seen(NamedTuple):
    """Which problem a cell showed and, if it was marked, what share of the marks it earned.

    Students' notebooks store this in their outputs, and the grader compares it with what it finds.
    """

    number: int | None
    digest: str
    share: float | None = None


class Witnessed(Passage):
    """A display that also leaves, in the saved notebook, a record of the problems in it."""

    def __init__(self, seen: Sequence[Seen], *blocks: Block) -> None:
        super().__init__(*blocks)
        self._seen = seen

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return _record(self._seen)


def _record(seen: Sequence[Seen]) -> dict[str, Any]:
    return {SEEN_MIME: {"problems": [x._asdict() for x in seen]}}


def hand_in(answers: Mapping[str, Plain], student: str) -> None:
    """Pass the answers to the grader that is running this cell."""
    _publish({ANSWERS_MIME: {"answers": answers, "student": student}}, "")


def show_marks(marks: Marks, seen: Seen) -> float | None:
    """Show the marks to the student, or to whichever nbgrader command is running this cell."""
    stage = os.environ.get("NBGRADER_EXECUTION")
    if stage == "validate" and marks.score < marks.max_score:
        # Validation fails a cell that writes here, and quotes what it wrote.
        print(marks.feedback, file=sys.stderr)
        return None
    display(marks, [seen])
    # In a course without our marker, nbgrader would give a cell with no result full marks.
    return round(marks.score, 4) if stage == "autograde" else None


def display(shown: Shown, seen: Sequence[Seen]) -> None:
    _publish(mime_bundle(shown) | _record(seen), repr(shown))


def shell() -> Any:
    """The IPython that is running this code, or None."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _publish(bundle: dict[str, Any], text: str) -> None:
    if shell():
        sys.modules["IPython"].display.display(bundle, raw=True)
    else:
        print(text)
