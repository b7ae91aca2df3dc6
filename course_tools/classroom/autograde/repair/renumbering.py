"""Work on an earlier handout: which one it is, and its cells as the present one numbers them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import indent

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ....content.paper import name_of
from ...course import Coursework
from ...course.handouts import earlier_masters, paired, question_of_each_cell
from ...course.master import Master
from ...course.questions import written_question
from .matching import match, normalised
from .sent import Cell


def earlier_handout(cells: Sequence[Cell], work: Coursework, master: Master) -> Master | None:
    """The earlier source whose questions the notebook has, if it has them better than today's."""
    sent = {normalised(cell.source) for cell in cells}

    def fit(source: Master) -> int:
        places = zip(source.blank.cells, question_of_each_cell(source), strict=True)
        asking = [
            x.source
            for x, question in places
            if (question or x.cell_type == "code") and not is_solution(x)
        ]
        return sum(1 if normalised(x) in sent else -1 for x in asking)

    if not master.paper("").assignment:
        return None
    best = max([master, *earlier_masters(work.course, work.name, master)], key=fit)
    return None if best is master else best


def has_moved(old: Master, new: Master) -> bool:
    """Whether a name or number that the old handout has now means another question, or none."""
    return {x.before for x in paired(old, new) if x.before == x.after} != old.graded.keys()


def renumbered(cells: Sequence[Cell], old: Master, new: Master) -> list[Cell]:
    """An answer whose question has gone is kept as the student's own text."""
    places, questions = match(cells, old, []), question_of_each_cell(old)
    pairs, counterparts = paired(old, new), dict[int, tuple[NotebookNode, bool]]()
    for pair in pairs:
        was = [k for k, x in enumerate(questions) if x == pair.before]
        now = zip(new.blank.cells, question_of_each_cell(new), strict=True)
        is_same = pair.likeness == 1 or pair.before in old.paper("").checks
        twins = [(x, is_same) for x, question in now if question == pair.after]
        counterparts |= dict(zip(was[::-1], twins[::-1], strict=False))
    before, after = old.paper("").checks, new.paper("").checks
    numbers = {x.number: None for x in before.values()} | {
        before[x.before].number: after[x.after].number for x in pairs if x.before in before
    }
    variables = {
        variable: f"{part}_{numbers[x.number] or f'was_{x.number}'}"
        for x in before.values()
        for part, variable in x.variables.items()
        if x.number is not None
    }
    found, orphans = [], []
    for cell in cells:
        text = re.sub(r"\w+", lambda word: variables.get(word[0], word[0]), cell.source)
        text = re.sub(
            r"(?<=\bassignment)(\[|\.\w+\()(\d{1,4})",
            lambda x: f"{x[1]}{numbers.get(int(x[2])) or x[2]}",
            text,
        )
        seen = [x._replace(number=numbers[x.number]) for x in cell.seen if numbers.get(x.number)]
        moved, place = replace(cell, source=text, seen=seen), places.get(cell)
        if place is None or not questions[place]:
            found.append(moved)
        elif place in counterparts:
            (twin, is_same), original = counterparts[place], old.blank.cells[place]
            moved.labels = [name_of(twin)]
            if not is_solution(twin) and is_same:
                is_untouched = normalised(cell.source) == normalised(original.source)
                moved.source = twin.source if is_untouched else text
            found.append(moved)
        elif is_solution(old.blank.cells[place]) and questions[place] in before:
            found.append(replace(moved, labels=[""]))
        elif is_solution(original := old.blank.cells[place]) and text != original.source:
            asked = indent(written_question(old, questions[place]).text, "> ")
            source = f"{asked}\n\n{text}" if cell.kind != "code" else text
            orphans.append(replace(moved, source=source, labels=[""]))
    return found + orphans
