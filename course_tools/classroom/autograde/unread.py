"""Which of a student's text no answer came from, and which questions it may be meant for."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ...content import code
from ..course.handouts import question_of_each_cell
from ..course.master import Master
from .repair import is_students
from .repair.matching import match, normalised
from .repair.sent import Cell

_EMPTY = re.compile(r"\W*(\w+ *=[ .…?]*('')?)?")
# Above the first question, a few words with no small number in them are the student's name.
_NAME = re.compile(r"\W*(([^\W\d]+|\w*\d{4}\w*)\b[^\w=]*){0,4}")
_GIVES_UP = re.compile(
    r"\W*((I.?m |I am )?(not sure|stuck)|I (do not|don.?t) know|no idea|idk|skip(ped)?|to ?do)\W*",
    re.IGNORECASE,
)
_OUR_CALL = re.compile(r"\w+\.(ask|check|hint|solution|total)\(\d*(, \d+)?\)|get_ipython\(\).*")
_WORDS = re.compile(r"[^\W\d_]+([ ,]+[^\W\d_]+){3}|[^\x00-\x7f]{6}")


class Typed(NamedTuple):
    """What the student typed in a cell, and the graded cell under whose question it stands.

    It stands under none if it is above the first question or at the very end.
    """

    cell: Cell
    text: str
    question: str

    @property
    def has_words(self) -> bool:
        return self.cell.kind != "code" or bool(_WORDS.search(self.text))

    @property
    def has_picture(self) -> bool:
        return self.cell.kind != "code" and bool(re.search(r"!\[|<img", self.text))

    def mentions(self, number: str) -> bool:
        """As in "Problem 2", "Q2", "rose_2" or a line that begins "2)"."""
        ways = r"(\b(problem|question|exercise|q|no)\W{0,2}|[a-z]_|^\W{0,4}(?=\d+[.):](?!\d)))"
        return bool(number and re.search(rf"(?im){ways}{number}(?!\d)", self.text))


def typed_by_student(sent: Sequence[Cell], master: Master) -> list[Typed]:
    originals, places, found = master.blank.cells, match(sent, master, []), list[Typed]()
    ours = {normalised(line) for cell in originals for line in cell.source.split("\n")}
    questions, question = question_of_each_cell(master), ""
    last = max(k for k, cell in enumerate(sent) if cell in places) if places else -1
    for k, cell in enumerate(sent):
        original = originals[places[cell]] if cell in places else None
        question = questions[places[cell]] if cell in places else question
        if original is None or is_solution(original):
            lines = cell.source.split("\n")
        else:
            lines = _added_to(original, cell)
        new = [x for x in lines if x.strip() and normalised(x) not in ours]
        is_at_top = not (question or any(x.question for x in found)) and k <= last
        if new and not (is_at_top and all(_NAME.fullmatch(x[:200]) for x in new)):
            found.append(Typed(cell, "\n".join(lines).strip(), question if k <= last else ""))
    return found


def _added_to(original: NotebookNode, cell: Cell) -> list[str]:
    """What is new in a locked cell, and is not just another edition's wording."""
    known = [x for x in map(normalised, original.source.split("\n")) if x]
    new = [x for x in cell.source.split("\n") if normalised(x) not in ("", *known)]
    if not new or is_grade(original) or normalised(original.source) in normalised(cell.source):
        return new
    return [
        x
        for x in (new if cell.kind != "code" else ())
        if any(y in x for y in known) or not get_close_matches(x[:2000], known, n=1)
    ]


def feeding(variables: Collection[str], notebook: NotebookNode) -> set[str]:
    """These variables, and all from which the student's code works them out."""
    own = (x for x in notebook.cells if x.cell_type == "code" and is_students(x))
    statements = [y for x in own for y in code.statements(x.source)]
    names, before = set(variables), 0
    while len(names) > before:
        before = len(names)
        names.update(*(code.used(x) for x in statements if code.assigned(x) & names))
    return names


def unread_in(
    typed: Typed,
    master: Master,
    read: Collection[str],
) -> list[str]:
    """Its lines, statements and comments. `read` are the variables that gave answers."""
    if typed.cell.kind != "code":
        pieces = typed.text.split("\n")
    else:
        comments = {x for cell in master.blank.cells for x in _comments(cell.source)}
        statements = (x for x in _statements(typed.text) if not _is_harmless(x, read))
        pieces = [*statements, *(x for x in _comments(_runnable(typed.text)) if x not in comments)]
    return [
        x for x in pieces if not (_EMPTY.fullmatch(x.partition("  #")[0]) or _GIVES_UP.fullmatch(x))
    ]


def has_prose(typed: Typed, master: Master, read: Collection[str]) -> bool:
    """Whether it has words that could be a written answer. A comment on code is about that code."""
    if typed.cell.kind != "code":
        return bool(unread_in(typed, master, read))
    if (tree := code.parsed(typed.text)) and tree.body:
        rest = typed.text.split("\n")[tree.body[-1].end_lineno :]
        typed = typed._replace(text="\n".join([*code.statements(typed.text), *rest]))
    return any(_WORDS.search(y) for x in unread_in(typed, master, read) for y in _strings(x))


def _strings(piece: str) -> list[str]:
    """The text in a statement's quotes, or else all of it."""
    if not (tree := code.parsed(piece)):
        return [piece]
    return [str(x.value) for x in ast.walk(tree) if isinstance(x, ast.Constant)]


def _runnable(source: str) -> str:
    return source if code.parsed(source) else code.salvaged(source)


def _statements(source: str) -> tuple[str, ...]:
    return code.statements(_runnable(source))


def _comments(source: str) -> Iterator[str]:
    """A line that is commented out may have a comment of its own."""
    return (x.strip() for found in re.findall("#.*", source) for x in found.split("#"))


def _is_harmless(statement: str, read: Collection[str]) -> bool:
    if not (tree := code.parsed(statement)):
        return False
    node, names = tree.body[0], code.assigned(statement)
    if isinstance(node, ast.Import | ast.ImportFrom) or code.is_placeholder(node):
        return True
    if names:
        return names <= {*read, "student_id"}
    # print(x) holds no value. A lone B may be a strategy's name.
    values = [x for x in ast.walk(node) if isinstance(x, ast.Constant)]
    is_lone = re.fullmatch(r"[\w, ()]+", statement) and not re.match(r"\w+\(", statement)
    return bool(_OUR_CALL.fullmatch(statement)) or not (
        values or (is_lone and not code.used(statement) <= set(read))
    )
