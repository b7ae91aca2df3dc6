"""What an attempt answers, and whether it has lost answers that another attempt had."""

from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ..content import code
from ..content.paper import name_of
from ..errors import CourseError
from ..wording import listed
from .autograde.repair import find_work, is_students
from .autograde.repair.matching import normalised
from .collect.files import sent_files
from .collect.records import Records
from .collect.staging import is_chosen, keep_exchanged, replaced_attempts
from .course import Coursework
from .course.master import Master
from .flags import Code, Flag
from .submission import Submission


def answers_in(work: Coursework, folder: Path) -> set[tuple[str, str]] | None:
    """Each answer cell or variable that is filled in, after its question's key. Nothing is run.

    None if the folder has no notebook that can be read as this assignment's.
    """
    found, is_read = set[tuple[str, str]](), False
    for master in work.masters:
        try:
            repaired = find_work(work, master, sent_files(folder))
        except CourseError:
            raise
        except Exception:
            continue  # Grading says what is wrong with the file, and it must stop nobody else's.
        if repaired:
            found |= {(work.key(master, x), y) for x, y in _answers(repaired.notebook, master)}
            is_read = True
    return found if is_read else None


def _answers(notebook: NotebookNode, master: Master) -> set[tuple[str, str]]:
    own = [x for x in notebook.cells if is_students(x)]
    stubs = {name_of(x): normalised(x.source) for x in master.blank.cells if is_solution(x)}
    variables = {x for cell in own if cell.cell_type == "code" for x in code.assigned(cell.source)}
    variables &= master.owners.keys()
    cells = {name_of(x) for x in own if normalised(x.source) not in ("", stubs.get(name_of(x)))}
    cells |= {master.homes.get(x, "") for x in variables}
    cells -= {master.homes.get("student_id", "")}
    found = {(question, x) for question, names in master.answers.items() for x in cells & {*names}}
    return found | {(master.owners[x], x) for x in variables}


def flag_lost_answers(
    work: Coursework, records: Records, submissions: Sequence[Submission]
) -> None:
    """A student who hands in the wrong copy must not lose their marks unseen."""
    for submission in submissions:
        student = submission.folder_id or ""
        keep_exchanged(work.course, work.name, student)
        others = replaced_attempts(work.course, work.name, student)
        if not others or is_chosen(work.course, work.name, student, records.of(work.name)):
            continue
        present = answers_in(work, work.folder("submitted", student))
        lost = {x: (answers_in(work, x) or set()) - (present or set()) for x in reversed(others)}
        fullest = max(lost, key=lambda x: sum(bool(work.points.get(key)) for key, _ in lost[x]))
        keys = {key for key, _ in lost[fullest]}
        if not (questions := [key for key, most in work.points.items() if most and key in keys]):
            continue
        words = (
            f"Another attempt has answers for {listed(questions)} that this one lacks. To go back "
            f"to it, give replaced/{student}/{work.name}/{fullest.name} as the download."
        )
        if present is None:
            submission.remarks.append(words)  # Work that cannot be read is flagged already.
        else:
            words += f" --accept {student} takes this one as it is."
            submission.doubts.append(Flag(Code.LOST_ANSWERS, "", words))
