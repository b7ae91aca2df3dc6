"""Homework in a page: the published notebook's own code sets its problems, and they go on cards.

No code of the student's runs here. Their answers arrive as data, as the page wrote them.
"""

import json
from base64 import b64decode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..display import to_html
from ..errors import CourseError, GameError
from ..exercises import Assignment
from ..exercises.answers.plain import to_plain
from ..exercises.marking.legibility import legibility
from ..exercises.problem import Problem, part_tag
from ..exercises.sealed import SealedAssignment, can_seal
from . import card


class Found(NamedTuple):
    """A sealed assignment stands in for its problem, since it holds only the question."""

    problem: Problem | SealedAssignment
    digest: str
    parts: list[str]
    variants: bool


def pose(setting: str, student: str, number: int) -> str:
    """A card's HTML. A program has its task, and no fields."""
    problem, digest, *_ = find(setting, student, number)
    if isinstance(problem, SealedAssignment):
        question, forms = problem.question(number), problem.forms(number)
        parts = [
            (x, prompt, points, forms[x]) for x, (prompt, points) in question["prompts"].items()
        ]
        return card.laid_out(digest, question["statement"], parts, (), str(number))
    if can_seal(problem):
        return card.posed(problem, str(number))
    return to_html(problem.posed(problem.names(number)))


def mark(setting: str, student: str, number: int, answers: dict[str, Any]) -> dict[str, Any]:
    problem = find(setting, student, number).problem
    if isinstance(problem, Problem):
        return card.marked(problem, answers)
    parts = []
    for k, (name, form) in enumerate(problem.forms(number).items()):
        answer = answers.get(name)
        verdict = legibility(form, to_plain(answer), str(answer), typed=False)
        parts.append({"name": name, "label": f"Part {part_tag(k)}", **verdict._asdict()})
    readable = sum(part["status"] in ("readable", "short") for part in parts)
    return {"summary": f"{readable} of {len(parts)} can be read.", "parts": parts}


def find(setting: str, student: str, number: int) -> Found:
    """A student's problem.

    `setting` is JSON. Its "files" lie beside the notebook, in base 64. Each of its "problems" has
    a "number", "points", the "code" since the last one, the variable that holds its "assignment",
    and the "digest" that it had, with no id, when the site was built.
    """
    run = _run(setting, student)
    found = run.until(number)
    # A line may need what this Python lacks, such as NumPy. That must not change the problem.
    if run.has_failed and (expected := run.problems[number].get("digest")):
        usual = _run(setting, "").until(number)
        found = found if usual and usual.digest == expected else None
    if found is None:
        raise GameError("The page cannot show this problem. Work it in the notebook.")
    return found


class _Run:
    """The notebook's locked cells, run only as far as is needed, so that the first card is soon."""

    def __init__(self, setting: str, student: str) -> None:
        data = json.loads(setting)
        for name, content in data["files"].items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(b64decode(content))
        self.problems = {x["number"]: x for x in data["problems"]}
        self.has_failed = False
        self._names: dict[str, Any] = {"student_id": student, "__name__": "__main__"}
        self._names["print"] = self._names["display"] = lambda *_, **__: None
        self._found: dict[int, Found | None] = {}

    def until(self, last: int) -> Found | None:
        for number, about in self.problems.items():
            if last not in self._found and number not in self._found:
                self._found[number] = self._next(number, about)
        return self._found[last]

    def _next(self, number: int, about: dict[str, Any]) -> Found | None:
        for statement in about["code"]:
            try:
                exec(statement, self._names)
            except Exception:
                self.has_failed = True
        owner = self._names.get(about["assignment"])
        with suppress(CourseError):
            if isinstance(owner, Assignment):
                problem = owner[number].worth(about["points"])
                return Found(problem, problem.digest, list(problem.answers), owner.variants)
            if isinstance(owner, SealedAssignment) and "prompts" in (x := owner.question(number)):
                return Found(owner, x["digest"], list(x["prompts"]), owner.variants)
        return None


_run = lru_cache(maxsize=4)(_Run)
