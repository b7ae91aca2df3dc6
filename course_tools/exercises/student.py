"""The student at a notebook: their id, and the variables that hold their answers."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from ..wording import listed
from .question import Names
from .runs import runs_for
from .slips import Slips, answered_twice, slips

NO_ID = (
    "Your numbers depend on your course id. Fill in `student_id` at the top of the notebook, "
    "then choose Run ▸ Run All Cells, before you start on this problem."
)
_STALE = "Your `student_id` has changed, and so have your numbers. Choose Run ▸ Run All Cells."
BEFORE_HANDING_IN = (
    "Before you hand in, choose Kernel ▸ Restart Kernel and Run All Cells, and read this again. "
    "Then press Download my work or, if there is no such button, save the notebook."
)
# A sealed notebook carries this many versions of each problem. Notebooks in use rely on it.
VERSIONS = 100


def normal_id(student_id: object) -> str:
    """A course id without what does not matter: letter case, spaces and a number's first zeros."""
    if isinstance(student_id, bool) or not isinstance(student_id, str | int):
        return ""
    text = "".join(unicodedata.normalize("NFKC", str(student_id)[:200]).casefold().split())
    return (text.lstrip("0") or "0") if text.isdigit() else text


def version_of(student_id: str, number: int) -> int:
    """Each sealed problem is dealt separately, so two students seldom share more than one."""
    digest = hashlib.sha256(f"{number}/{student_id}".encode(errors="replace")).digest()
    return int.from_bytes(digest) % VERSIONS


class Student:
    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self._runs = runs_for(variables)
        self.expect(["student_id"])

    def expect(self, variables: Iterable[str]) -> None:
        """From now on, these lose their values when the cell that set them runs again."""
        self._runs.watch(variables)

    @property
    def id(self) -> str:
        return normal_id(self._variables.get("student_id"))

    def answers(self, names: Names) -> dict[str, object]:
        return {part: self._variables.get(variable) for part, variable in names.items()}

    def id_warning(self, shown_for: Iterable[str]) -> str:
        """With variants on, what is amiss if problems were shown for these ids."""
        if not self.id:
            return NO_ID
        return _STALE if any(x != self.id for x in shown_for) else ""

    def slips(self, number: int, names: Names) -> Slips:
        """For a check: what kept answers from reaching Python."""
        for run in self._runs.latest:
            run.problem = number if run.problem is None else run.problem
        found = slips(number, names, self._variables, self._runs)
        twice = answered_twice(names.values(), self._runs)
        return found._replace(note=f"{twice} {found.note}".strip())

    def slips_in(self, problems: Mapping[int, Names]) -> str:
        """For a total: which problems have answers that did not reach Python."""
        found = [
            f"problem {number}"
            for number, names in sorted(problems.items())
            if slips(number, names, self._variables, self._runs).parts
        ]
        words = f"In {listed(found)}, something that you typed does not count. The check says why."
        twice = answered_twice((x for y in problems.values() for x in y.values()), self._runs)
        return f"{twice} {words * bool(found)}".strip()

    def written(self, variable: str) -> str:
        """An answer as it was typed, with the decimals in its value if it was worked out."""
        run = self._runs.setter(variable)
        code = re.sub("#.*", "", run.source) if run else ""
        typed = re.findall(rf"(?ms)^{variable} *=(.*?)(?=^[^\W\d]|\Z)", code)[-1:]
        if typed and not re.search(r"[^\W\d]", typed[0]):
            return typed[0]
        return " ".join([*typed, *_decimals(self._variables.get(variable))])


def _decimals(value: object, depth: int = 2) -> list[str]:
    if isinstance(value, list | tuple) and depth:
        return [x for item in value[:100] for x in _decimals(item, depth - 1)]
    is_decimal = isinstance(value, float) and not value.is_integer()
    return [str(value)] if is_decimal or isinstance(value, str) else []
