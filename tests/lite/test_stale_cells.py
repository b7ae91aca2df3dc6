"""Whatever a student has run, edited or deleted, a check finds what a run from the top gives."""

from contextlib import suppress
from random import Random

import pytest

from course_tools.browser.stale_cells import History

LINES = [
    "{a} = {n}",
    "{a} = {b} + {n}",
    "{a} += 1",
    "{a} = 1 / 0",
    "{a} = [",
    "if {b} > 4: {a} = {n}",
    "def f(): return {b} + {n}",
    "{a} = f()",
    "row = [{n}]",
    "row.append({b})",
    "row[0] = {n}",
    "{a} = sum(x + {b} for x in row)",
    "from math import floor",
    "{a} = floor({n})",
]


def run(source, variables):
    with suppress(Exception):
        exec(source, variables)


def values(variables):
    return {name: variables.get(name) for name in ("p", "q", "r", "row")}


def checked(history, variables, cells):
    """Run what a check below these cells needs, and give the places of those that ran."""
    stale = history.prepare([*cells, "check()"])
    for k in stale:
        run(cells[k], variables)
        history.add(cells[k])
    return stale


@pytest.mark.parametrize("seed", range(10))
def test_a_check_finds_what_the_grader_would(seed):
    def new_cell():
        lines = random.choices(LINES, k=random.randint(1, 3))
        names = {"a": random.choice("pqr"), "b": random.choice("pqr"), "n": random.randrange(9)}
        return "\n".join(lines).format(**names) + f"  # {random.random()}"

    random = Random(seed)
    for _ in range(100):
        variables, cells = {}, [new_cell() for _ in range(5)]
        history = History(variables)
        for _ in range(20):
            k, action = random.randrange(len(cells)), random.random()
            if action < 0.3:
                cells[k] = random.choice([new_cell(), new_cell(), ""])
            elif action < 0.4:
                cells.insert(k, cells.pop())
            elif action < 0.8:
                run(cells[k], variables)
                history.add(cells[k])
            else:
                checked(history, variables, cells)
                fresh = {}
                for cell in cells:
                    run(cell, fresh)
                assert values(variables) == values(fresh), cells


def test_only_what_a_change_reaches_is_run_again():
    variables = {}
    history = History(variables)
    cells = ["from math import pi\np = 1", "q = p", "from math import pi\nslow = pi", "r = q"]
    assert checked(history, variables, cells) == [0, 1, 2, 3]
    assert checked(history, variables, cells) == []
    cells[0] += " + 1"
    assert checked(history, variables, cells) == [0, 1, 3]


def test_a_new_id_sets_the_problems_again():
    history = History({})
    cells = ["student_id = 'a'", "other = 1", "assignment.ask(1)"]
    checked(history, {}, cells)
    assert checked(history, {}, ["student_id = 'b'", *cells[1:]]) == [0, 2]
