"""Put the student's cells into a fresh copy of the instructor's notebook."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ....content import code
from ....content.paper import name_of
from ...course.master import Master
from ...flags import Code, Flag
from .answers import OWN_CELL, resolve_answers
from .matching import Places, match, normalised, sets_any
from .sent import Cell, Findings


def rebuild(cells: Sequence[Cell], master: Master) -> tuple[NotebookNode, Findings]:
    """The repaired notebook, and what was found on the way. Raises Ungradable."""
    return _Rebuilding([replace(cell) for cell in cells], master).result()


class _Rebuilding:
    def __init__(self, cells: Sequence[Cell], master: Master) -> None:
        self.cells, self.master, self.notes = cells, master, list[str]()
        self.originals: list[NotebookNode] = master.blank.cells
        self.variables = {*master.owners, "student_id"}
        self.places: Places = match(cells, master, self.notes)
        places = {name_of(cell): i for i, cell in enumerate(self.originals)}
        self.homes = {variable: places[name] for variable, name in master.homes.items()}

    def result(self) -> tuple[NotebookNode, Findings]:
        self._note_structure()
        copies, added = self._sorted()
        rebuilt: list[NotebookNode] = []
        notebook = self.master.fresh_copy()
        for i, cell in enumerate(notebook.cells):
            rebuilt.extend(self._section(cell, copies[i], added[i]))
        found = Findings(
            self.notes, self._questions_never_seen(), self._other_questions(rebuilt, copies)
        )
        resolve_answers(rebuilt, self.master, found)
        for number, cell in enumerate(rebuilt):
            cell["id"] = cell.get("id") or f"cell-{number}"
            cell["id"] += str(number) if cell["id"] == OWN_CELL else ""
        notebook.update(nbformat_minor=5, cells=rebuilt)
        return notebook, found

    def _note_structure(self) -> None:
        order = list(dict.fromkeys(self.places[x] for x in self.cells if x in self.places))
        if order != sorted(order):
            self.notes.append("Cells were out of order, and were put back.")
        counts = Counter(name_of(self.originals[i]) for i in self.places.values())
        if repeated := [name for name, count in counts.items() if name and count > 1]:
            self.notes.append(f"Cells were duplicated or split: {_some(repeated)}.")
        lost = [x for i, x in enumerate(self.originals) if i not in order and name_of(x)]
        if lost := [x for x in lost if x.cell_type == "code" or is_solution(x)]:
            self.notes.append(f"Deleted cells were restored: {_some([name_of(x) for x in lost])}.")

    def _questions_never_seen(self) -> list[Flag]:
        """An answer that is missing along with its question may never have been set."""
        kept, lost = set(self.places.values()), []
        for i, cell in enumerate(self.originals):
            if is_grade(cell) and cell.metadata.nbgrader.points:
                # The question, the answer and, unless it is marked by hand, its check.
                whole = range(i - (1 if is_solution(cell) else 2), i + 1)
                if kept.isdisjoint(whole) and any(is_solution(self.originals[k]) for k in whole):
                    lost.append(name_of(cell))
        words = f"The notebook lacks the whole question for {_some(lost)}: is it another edition?"
        return [Flag(Code.MISSING_QUESTION, " ".join(lost), words)] if lost else []

    def _sorted(self) -> tuple[list[list[Cell]], list[list[Cell]]]:
        """For each of the master's cells: the student's copies of it, and their cells after it."""
        copies: list[list[Cell]] = [[] for _ in self.originals]
        added: list[list[Cell]] = [[] for _ in self.originals]
        # Work above the set-up cell may need it, so it goes just below.
        first = next((i for i, x in enumerate(self.originals) if x.cell_type == "code"), 0)
        last = first = max(0, first - is_solution(self.originals[first]))
        for cell in self.cells:
            if cell in self.places:
                last = self.places[cell]
                copies[last].append(cell)
                cell = self._typed_into(cell, self.originals[last])
            if not cell.source.strip():
                continue
            answered = [
                i for x, i in self.homes.items() if x in cell.source and sets_any(cell.source, {x})
            ]
            # An answer that is far from its problem must still run after the problem is set.
            last = max(last, first if cell.kind == "code" else 0, min(answered, default=0) - 1)
            added[last].append(cell)
        return copies, added

    def _typed_into(self, cell: Cell, original: NotebookNode) -> Cell:
        """Work typed into one of the instructor's cells, which some editors do not lock."""
        if is_solution(original) or normalised(cell.source) == normalised(original.source):
            return Cell(cell.kind, "")
        typed = _added_lines(cell.source, original.source)
        only_added = normalised(original.source) in normalised(cell.source)
        imports = cell.kind == "code" and "import " in typed
        if sets_any(typed, self.variables) or imports or (only_added and typed):
            self.notes.append(f"Work typed into the locked cell {name_of(original)} was kept.")
            return Cell(cell.kind, typed, count=cell.count)
        return Cell(cell.kind, "")

    def _section(
        self, cell: NotebookNode, copies: list[Cell], added: list[Cell]
    ) -> list[NotebookNode]:
        """One of the master's cells, holding the student's work, and their own cells after it."""
        name = name_of(cell)
        if cell.cell_type == "code" and is_grade(cell):
            # To paste in a picture of a plot, a student must turn its cell to Markdown.
            pasted = [x for x in copies if x.kind == "markdown" and "![" in x.source]
            copies, added = [x for x in copies if x not in pasted], [*pasted, *added]
        if is_solution(cell) and any(x.kind != cell.cell_type for x in copies):
            self.notes.append(f"The cell {name} was turned back to {cell.cell_type}.")
        if not is_solution(cell):
            return [cell, *map(self._own, added)]
        if cell.cell_type != "code":
            prose = [x for x in added if not sets_any(x.source, self.variables)]
            prose = [x for x in prose if x.kind != "code" or not code.assigned(x.source)]
            self._fill_written(cell, [*copies, *prose], moved=bool(prose))
            return [cell, *(self._own(x) for x in added if x not in prose)]
        pieces = _rejoined([x for x in self.cells if x in copies or x in added])
        home = next((x for x in pieces if x in copies), None)
        if home:
            cell.update(source=self._code(home, name), execution_count=home.count)
        rest = [cell if x is home else self._own(x, force_code=x in copies) for x in pieces]
        typed_in = [self._own(x) for x in added if x not in self.cells]
        return [*([] if home else [cell]), *rest, *typed_in]

    def _fill_written(self, cell: NotebookNode, pieces: list[Cell], moved: bool) -> None:
        texts = [
            x.source for x in pieces if normalised(x.source) not in ("", normalised(cell.source))
        ]
        if texts:
            cell.source = "\n\n".join(dict.fromkeys(texts))
        if moved:
            self.notes.append(f"Text in a new cell was added to the answer {name_of(cell)}.")
        pictures = [x.attachments for x in pieces if isinstance(x.attachments, dict)]
        if pictures:
            cell["attachments"] = {name: x for found in pictures for name, x in found.items()}

    def _code(self, cell: Cell, name: str) -> str:
        source = cell.source if cell.kind == "code" else _unfenced(cell.source)
        if code.parsed(source):
            return source
        self.notes.append(f"There is a syntax error in {name}; the rest of the cell was run.")
        return code.salvaged(source)

    def _own(self, cell: Cell, force_code: bool = False) -> NotebookNode:
        if force_code or cell.kind == "code":
            cell = replace(cell, kind="code", source=self._code(cell, "a new cell"))
        return NotebookNode(cell.as_node(NotebookNode()), id=OWN_CELL)

    def _other_questions(
        self, rebuilt: list[NotebookNode], copies: list[list[Cell]]
    ) -> dict[str, str]:
        """Another edition may ask something else, and whoever marks the answer must see what."""
        cells, found = {name_of(x): x for x in rebuilt}, {}
        for i, (question, answer) in enumerate(pairwise(self.originals)):
            if question.cell_type != "markdown" or not (is_grade(answer) and is_solution(answer)):
                continue
            asked, cell = [x.source for x in copies[i] if x.source.strip()], cells[name_of(answer)]
            is_same = any(_wording(question.source) in _wording(x) for x in asked)
            if asked and not (is_same or is_solution(question) or cell.source == answer.source):
                found[name_of(answer)] = asked[0]
                self.notes.append(
                    f"The question for {name_of(answer)} has other words in this notebook."
                )
        return found


def _wording(question: str) -> str:
    """A change of points does not make it another question."""
    return re.sub(r"marks it, out of [\d.]+", "", normalised(question))


def _some(names: list[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")


def _unfenced(markdown: str) -> str:
    """The code in a Markdown cell."""
    return "\n".join(x for x in markdown.split("\n") if not x.lstrip().startswith("```"))


def _added_lines(source: str, original: str) -> str:
    """What the student typed into one of the instructor's cells."""
    known = {line.strip() for line in original.split("\n")} - {""}
    kept = "\n".join(line for line in source.split("\n") if line.strip() not in known)
    return re.sub(r"\A\s*\n", "", kept).rstrip()


def _rejoined(pieces: list[Cell]) -> list[Cell]:
    """The cells, with any that was split off in the middle of a function joined on again."""
    joined: list[Cell] = []
    for piece in pieces:
        whole = f"{joined[-1].source}\n{piece.source}" if joined else ""
        indented = piece.kind == "code" and piece.source.lstrip("\n").startswith((" ", "\t"))
        if indented and "def " in whole and code.parsed(whole):
            joined[-1].source = whole
        else:
            joined.append(piece)
    return joined
