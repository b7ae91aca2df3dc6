"""An answer that reads as blank, where the student has typed something, is never a silent 0."""

import re
from collections.abc import Sequence

from ...content import code
from ...content.paper import name_of
from ...errors import quote
from ...exercises.notebook import how_to_type
from ..course.master import Master
from ..course.results import CellResult
from ..flags import Code, Flag
from .repair import Repaired, is_students
from .repair.matching import normalised


def explain_blanks(cells: Sequence[CellResult], work: Repaired, master: Master) -> list[Flag]:
    """Give feedback on each answer line that Python could not run, and return any flags."""
    checks, flags = master.paper("").checks, []
    stubs = {name_of(x): normalised(x.source) for x in master.blank.cells}
    edited = {
        name_of(x)
        for x in work.notebook.cells
        if is_students(x) and normalised(x.source) not in (stubs.get(name_of(x)), "")
    }
    for cell in (x for x in cells if x.name in checks):
        variables = checks[cell.name].variables
        for k, part in enumerate(cell.parts):
            if part.status != "blank" or not (variable := variables.get(part.name)):
                continue
            for line, is_code in _lines_about(variable, work, master):
                if is_code and re.match(r"\w+ *=(?! *(\.\.\.|…|#|$))", line):
                    words = f"This line gives no answer: `{line[:200]}`. {how_to_type(line)}"
                    cell.parts[k] = part._replace(status="unreadable", feedback=words)
                else:
                    words = f"{variable} is blank, but see {quote(line)}."
                    flags.append(Flag(Code.BLANK_BESIDE_WORK, variable, words))
        if all(part.status == "blank" for part in cell.parts) and not flags:
            for home in sorted(
                {master.homes.get(x, "") for x in variables.values()} & edited - {""}
            ):
                words = f"No answer can be found in {home}, which was edited."
                flags.append(Flag(Code.BLANK_BESIDE_WORK, home, words))
    return flags


def is_blank(cells: Sequence[CellResult]) -> bool:
    statuses = {part.status for cell in cells for part in cell.parts}
    return statuses == {"blank"}


def is_untouched(work: Repaired, master: Master) -> bool:
    """Whether the student has typed nothing but their id and their written answers."""
    ours = {normalised(line) for cell in master.blank.cells for line in cell.source.split("\n")}
    own = (x for x in work.notebook.cells if is_students(x) and name_of(x) not in master.graded)
    lines = {normalised(line) for cell in own for line in cell.source.split("\n")} - ours
    return all(not line or code.assigned(line) == {"student_id"} for line in lines)


def _lines_about(variable: str, work: Repaired, master: Master) -> list[tuple[str, bool]]:
    """The student's own lines that begin `variable =`, and whether each is in a code cell."""
    # An answer may also be on the line below its dots.
    line = re.compile(rf"^[^\w\n]{{0,8}}{variable} *=.*(?:\n *[-\d[(\"'].*)?", re.MULTILINE)
    ours = {normalised(x) for cell in master.blank.cells for x in line.findall(cell.source)}
    empty = re.compile(rf"\W*{variable} *= *(\.\.\.|…|None)? *#? *")
    return [
        (typed, cell.kind == "code")
        for cell in work.sent
        for typed in map(normalised, line.findall(cell.source))
        if typed not in ours and not empty.fullmatch(typed)
    ]
