"""Decide which of the student's statements is each answer, and see that it can run.

These work on the rebuilt notebook, whose code cells still carry the student's execution counts.
"""

import builtins

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ....content import code
from ....content.paper import name_of
from ...course.master import Master
from ...flags import Code, Flag
from .sent import Findings

# The id of a cell that the student added begins with this.
OWN_CELL = "own-"
_MAX_MOVES = 50


def is_students(cell: NotebookNode) -> bool:
    return bool(is_solution(cell) or cell.get("id", "").startswith(OWN_CELL))


def _work(cells: list[NotebookNode]) -> list[NotebookNode]:
    return [cell for cell in cells if cell.cell_type == "code" and is_students(cell)]


def _index(cells: list[NotebookNode], cell: NotebookNode) -> int:
    """Two cells may be equal without being the same one."""
    return next(i for i, other in enumerate(cells) if other is cell)


def resolve_answers(cells: list[NotebookNode], master: Master, found: Findings) -> None:
    """Mend the cells in place."""
    _read_near_names(cells, master, found)
    _choose_between_answers(cells, master, found)
    _bring_helpers_forward(cells, found)
    _delay_checks(cells, master, found)


def _read_near_names(cells: list[NotebookNode], master: Master, found: Findings) -> None:
    """Take Rose_2 or rose2 for a rose_2 that is not set; or plain rose, if it is by problem 2."""
    given = {x for cell in _work(cells) for x in code.assigned(cell.source)}
    for name, check in master.paper("").checks.items():
        for part, variable in check.variables.items():
            if variable in given or variable not in master.owners:
                continue
            places = [(cell, variable) for cell in _work(cells)]
            places += [(cell, part) for cell in _work(_beside(cells, name, master))]
            near = [
                (cell, x)
                for cell, wanted in places
                for x in sorted(code.assigned(cell.source))
                if _bare(x) == _bare(wanted) and x not in master.owners
            ]
            if not near:
                continue
            cell, other = near[0]
            cell.source += f"\n{variable} = {other}"
            # A plain name outside the answer cell may be only working.
            if len(near) == 1 and (_bare(other) == _bare(variable) or name_of(cell)):
                found.notes.append(f"The variable {other} was read as {variable}.")
            else:
                words = f"{variable} is not filled in, but {other} may be meant."
                found.flags.append(Flag(Code.OTHER_NAME, variable, words))


def _bare(name: str) -> str:
    return name.casefold().replace("_", "")


def _beside(cells: list[NotebookNode], check: str, master: Master) -> list[NotebookNode]:
    """The cells from just after the previous problem to just before the next, latest first."""
    fixed = [i for i, cell in enumerate(cells) if not is_students(cell)]
    here = next(i for i in fixed if name_of(cells[i]) == check)
    previous = max((i for i in fixed if i < here and name_of(cells[i]) in master.graded), default=0)
    start = next((i for i in fixed if previous < i < here), previous)
    end = next((i for i in fixed if i > here), len(cells))
    return cells[start:end][::-1]


def _choose_between_answers(cells: list[NotebookNode], master: Master, found: Findings) -> None:
    """Of the cells that set an answer, take the one run last; if none was run, the last.

    Where they differ, that is certain only if running the notebook from the top would give its
    check the same one. A leftover `= ...` never wipes an answer, but is flagged if it comes last.
    """
    elsewhere, settled, unsettled, work = [], list[str](), list[str](), _work(cells)
    blanked, places = [], {name_of(cell): i for i, cell in enumerate(cells)}
    for variable in sorted({*master.owners, "student_id"}):
        rivals = [cell for cell in work if variable in code.assigned(cell.source)]
        if not rivals:
            continue
        chosen = _run_last(rivals)
        if not name_of(chosen) and len(rivals) == 1:
            elsewhere.append(variable)
        said = {id(x): _statements_setting(x.source, variable) for x in rivals if rivals[1:]}
        if len(set(said.values())) > 1:
            check = places[master.owners[variable]] if variable in master.owners else len(cells)
            checked = [x for x in rivals if _index(cells, x) < check] or rivals
            was_run = all(x.execution_count for x in rivals)
            is_certain = was_run and said[id(checked[-1])] == said[id(chosen)]
            (settled if is_certain else unsettled).append(variable)
        setting = [x for x in work if variable in code.assigned(x.source, placeholders=True)]
        if _run_last(setting) is not chosen:
            blanked.append(variable)
        if "..." in chosen.source:
            chosen.source = _without(chosen.source, variable, only_placeholders=True)
        for later in setting[_index(setting, chosen) + 1 :]:
            later.source = _without(later.source, variable, only_placeholders=False)
    if elsewhere:
        found.notes.append(f"Found in a new cell: {', '.join(elsewhere)}.")
    if settled:
        found.notes.append(f"Cells disagree on {', '.join(settled)}; the one run last counts.")
    if unsettled:
        words = (
            f"Cells disagree on {', '.join(unsettled)}, and either could be meant. The grader "
            "would take the one run last or, if none was run, the one furthest down."
        )
        found.flags.append(Flag(Code.CELLS_DISAGREE, " ".join(unsettled), words))
    if blanked:
        words = (
            f"One cell answers {', '.join(blanked)}, and a later one has `= ...`, so the student "
            "may have seen a blank. The grader would take the answer."
        )
        found.flags.append(Flag(Code.LATER_BLANK, " ".join(blanked), words))


def _run_last(cells: list[NotebookNode]) -> NotebookNode:
    return max(reversed(cells), key=lambda cell: cell.execution_count or 0)


def _statements_setting(source: str, variable: str) -> tuple[str, ...]:
    return tuple(x for x in code.statements(source) if variable in code.assigned(x))


def _without(source: str, variable: str, only_placeholders: bool) -> str:
    """The code with the statements that set only this variable commented out."""
    tree, lines = code.parsed(source), source.split("\n")
    answered = not only_placeholders
    for node in tree.body if tree else ():
        is_placeholder = code.is_placeholder(node)
        if (
            answered
            and code.bound(node) == {variable}
            and (is_placeholder or not only_placeholders)
        ):
            span = slice(node.lineno - 1, node.end_lineno)
            alone = code.parsed("\n".join(lines[span]))
            if alone and len(alone.body) == 1:
                lines[span] = [f"# {line}" for line in lines[span]]
        answered |= variable in code.bound(node) and not is_placeholder
    return "\n".join(lines)


def _bring_helpers_forward(cells: list[NotebookNode], found: Findings) -> None:
    """Define a name before the cell that needs it. In a live session, any order can work."""
    for _ in range(_MAX_MOVES):
        if (missing := _first_name_out_of_place(cells)) is None:
            break
        i, name, later = missing
        meanings = [_statements_setting(cell.source, name) for cell in later]
        if name_of(later[0]):
            cells[i].source = "\n".join([*meanings[0], cells[i].source])
        else:
            cells.insert(i, cells.pop(_index(cells, later[0])))
        found.notes.append("Code was moved above the cell that needs it.")
        if len(set(meanings)) > 1 and name != "*":
            words = f"{name} is used before it is set, and later cells disagree on it."
            found.flags.append(Flag(Code.CELLS_DISAGREE, name, words))


def _first_name_out_of_place(
    cells: list[NotebookNode],
) -> tuple[int, str, list[NotebookNode]] | None:
    """The index of a cell, a name that it lacks, and the student's later cells that set it."""
    known = set(dir(builtins))
    for i, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        known |= code.assigned(cell.source, placeholders=True)
        for name in sorted(code.used(cell.source) - known) if is_students(cell) else ():
            # `from fractions import *` sets a name that it does not spell out.
            for wanted in (x for x in (name, "*") if x not in known):
                if later := [x for x in _work(cells[i:]) if wanted in code.assigned(x.source)]:
                    return i, wanted, later
    return None


def _delay_checks(cells: list[NotebookNode], master: Master, found: Findings) -> None:
    """Move each check below the last cell that answers it."""
    for name in master.paper("").checks:
        wanted = {variable for variable, owner in master.owners.items() if owner == name}
        here = next(i for i, cell in enumerate(cells) if name_of(cell) == name)
        answering = [x for x in _work(cells[here:]) if code.assigned(x.source) & wanted]
        if answering:
            found.notes.append(f"An answer below {name} was counted.")
            cells.insert(_index(cells, answering[-1]), cells.pop(here))
