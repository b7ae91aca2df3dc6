"""Work out which of the instructor's cells each of the student's cells is."""

import re
from collections.abc import Sequence
from functools import lru_cache

from nbgrader.utils import is_grade, is_solution

from ....content import code
from ....content.paper import name_of
from ....errors import quote
from ...course.master import Master
from ...flags import Code, Ungradable
from .sent import Cell

Places = dict[Cell, int]

_HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", re.DOTALL)
_DECLARED = re.compile(r"""\b(?:Sealed)?Assignment\(\s*["']([^"'\n]{1,80})["']""")
_WITH_VARIANTS = re.compile(r"Assignment\([^()\n]{1,90}variants=True")


@lru_cache(maxsize=1024)
def normalised(source: str) -> str:
    """A cell's text without hidden tests or differences of spacing."""
    return " ".join((_HIDDEN.sub("", source) if len(source) < 20_000 else source).split())


def match(cells: Sequence[Cell], master: Master, notes: list[str]) -> Places:
    """The index in the master of every cell that came from there."""
    originals = master.blank.cells
    by_name = {name_of(cell): i for i, cell in enumerate(originals) if name_of(cell)}
    by_id = {cell.get("id"): i for i, cell in enumerate(originals)}
    by_text: dict[str, list[int]] = {}
    for i, cell in enumerate(originals):
        by_text.setdefault(normalised(cell.source), []).append(i)
    places: Places = {}
    for cell in cells:
        name, *ids = cell.labels or [""]
        same_text = by_text.get(normalised(cell.source), []) if cell.source.strip() else []
        guesses = [by_name.get(name), *(by_id.get(x) for x in ids)]
        guesses.append(same_text[0] if len(same_text) == 1 else None)
        if (place := next((x for x in guesses if x is not None), None)) is not None:
            places[cell] = place
    _refuse_another_assignment(cells, places, master)
    _match_answers(cells, places, master)
    if any(map(is_solution, originals)) and not any(
        is_solution(originals[i]) for i in places.values()
    ):
        raise Ungradable(f"No answer cell of {master.name} can be found in the notebook.")
    if any(is_solution(originals[i]) and not cell.labels[0] for cell, i in places.items()):
        notes.append(
            "Answer cells without nbgrader's labels were found by their content and place."
        )
    return places


def _refuse_another_assignment(cells: Sequence[Cell], places: Places, master: Master) -> None:
    """Assignments share their cell names, so those say nothing about which one this is."""
    originals = master.blank.cells
    ours = {name for cell in originals for name in _DECLARED.findall(cell.source)}
    theirs = {name for cell in cells for name in _DECLARED.findall(cell.source)}
    if ours & theirs:
        if not master.variants and any(_WITH_VARIANTS.search(cell.source) for cell in cells):
            raise Ungradable("The notebook was worked with variants on, and now they are off.")
        return
    if ours and theirs:
        raise Ungradable(
            f"This is the wrong assignment: {quote(min(theirs))}, not {master.name}.",
            Code.OTHER_ASSIGNMENT,
        )
    unchanged = [
        normalised(cell.source) == normalised(originals[i].source)
        for cell, i in places.items()
        if not is_solution(originals[i]) and not is_grade(originals[i])
    ]
    if len(unchanged) >= 3 and sum(unchanged) < len(unchanged) / 3:
        raise Ungradable(
            f"This may be the wrong assignment: its text is not {master.name}'s.",
            Code.OTHER_ASSIGNMENT,
        )


def _match_answers(cells: Sequence[Cell], places: Places, master: Master) -> None:
    """Find each missing answer cell by the variables that it sets, or else by its neighbours."""
    originals = master.blank.cells
    for i, original in enumerate(originals):
        if not is_solution(original) or i in places.values():
            continue
        wanted = {x for x, home in master.homes.items() if home == name_of(original)}
        loose = [cell for cell in cells if cell not in places and cell.source.strip()]
        # Text that sets an answer may be only a note.
        found = [x for x in loose if x.kind == "code" and wanted and sets_any(x.source, wanted)]
        if not found:
            beside = [x for x in _following(cells, places, i - 1) if x in loose]
            beside = [x for x in beside if not sets_any(x.source, set(master.homes))]
            found = sorted(beside, key=lambda cell: cell.kind != original.cell_type)
            found = [x for x in found if original.cell_type != "code" or x.kind == "code"]
        if found:
            places[found[0]] = i


def sets_any(source: str, variables: set[str]) -> bool:
    """Whether text sets one of these variables, even if it is not valid code as it stands."""
    lines = re.findall(r"^[ `]{0,8}(?:def +(\w+)|(\w+) *=(?!=))", source, re.MULTILINE)
    return bool(variables & ({a or b for a, b in lines} | code.assigned(source)))


def _following(cells: Sequence[Cell], places: Places, index: int) -> list[Cell]:
    """The unmatched cells that come directly after the master's cell at this index."""
    found, last = [], -1
    for cell in cells:
        last = places.get(cell, last)
        if last == index and cell not in places:
            found.append(cell)
    return found
