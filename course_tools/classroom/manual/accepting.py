"""`grade --accept`: whose flags the instructor means."""

from collections.abc import Sequence
from pathlib import Path

from ...content.files import write_if_changed
from ...errors import CourseError
from ..collect.collecting import Collected
from ..course import Coursework
from ..submission import Submission


def to_accept(
    work: Coursework, collected: Collected, keys: Sequence[str]
) -> dict[Submission, bool]:
    """Whose flags, and whether that student was named.

    Ask before grading: "all" means those whom an earlier run has flagged, for the same work.
    """
    handed_in, chosen = [x for x in collected.submissions if x.folder_id], dict[Submission, bool]()
    for key in keys:
        people = collected.records.people.find(key)
        if key == "all" and not people:
            chosen = {x: False for x in handed_in if _was_flagged(work, x)} | chosen
        elif len(found := [x for x in handed_in if x.person in people]) == 1:
            chosen[found[0]] = True
        else:
            raise CourseError(
                f"--accept {key}: no one student with that id has handed in {work.name}. Use the "
                "student_id in grades.csv."
            )
    return chosen


def _was_flagged(work: Coursework, submission: Submission) -> bool:
    result = work.saved_result(submission.folder_id or "")
    note = _note(work, submission)
    was_doubted = note.exists() and note.read_text(encoding="utf-8") == submission.attempt
    return was_doubted or bool(result and result.flags and result.attempt == submission.attempt)


def note_doubts(work: Coursework, submissions: Sequence[Submission]) -> None:
    """Doubts are in no saved result, and "all" must know whose have been reported."""
    for submission in submissions:
        if submission.open_doubts:
            write_if_changed(_note(work, submission), submission.attempt)
        else:
            _note(work, submission).unlink(missing_ok=True)


def _note(work: Coursework, submission: Submission) -> Path:
    return work.course.record(work.name, "doubted", submission.folder_id or "")
