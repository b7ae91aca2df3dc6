"""A student's copy of a sealed assignment. It holds what is asked, and nothing that answers it.

Notebooks that have been handed out import `SealedAssignment` from here, and store what `pack` gave.
"""

import json
import os
import sys
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, NoReturn

from ..display import Passage, Shown, Text, mime_bundle
from ..wording import listed
from .answers.forms import AnyMix, Choice, Choices, Form, Grid, Number, Numbers
from .answers.plain import Plain, to_plain
from .marking.legibility import Legibility, legibility
from .notebook import TRIAL_VARIABLE, Seen, StudentError, Witnessed, display, hand_in, not_set
from .problem import Problem
from .question import Names
from .student import BEFORE_HANDING_IN, NO_ID, Student, version_of

_FORMS: dict[str, Any] = {x.__name__: x for x in (AnyMix, Choice, Choices, Grid, Number, Numbers)}
_NO_VERDICT = "This assignment is sealed: nothing here tells you whether an answer is right."


def can_seal(problem: Problem) -> bool:
    """A function is tried on inputs that only its family can make."""
    return all(type(part.form) in _FORMS.values() for part in problem.parts)


def pack(problems: Mapping[str, tuple[int, Sequence[Problem]]]) -> str:
    """Each problem's versions, under the label by which it will be asked for."""

    def question(number: int, problem: Problem) -> dict[str, Any]:
        forms: dict[str, Any] = {part.name: part.form for part in problem.parts}
        return {
            "digest": problem.digest,
            "shown": mime_bundle(Passage(*problem.posed(problem.names(number)))),
            "forms": {name: [type(form).__name__, asdict(form)] for name, form in forms.items()},
            "statement": problem.page_statement(),
            "prompts": {part.name: [part.prompt, part.points] for part in problem.parts},
        }

    data = {label: [question(n, x) for x in versions] for label, (n, versions) in problems.items()}
    return b64encode(zlib.compress(json.dumps(data).encode(), 9)).decode()


class _Question(Witnessed):
    def __init__(self, seen: Seen, shown: Mapping[str, str]) -> None:
        super().__init__([seen])
        self._shown = shown

    def __repr__(self) -> str:
        return self._shown["text/plain"]

    def _repr_html_(self) -> str:
        return self._shown["text/html"]


class SealedAssignment:
    """Stands where the instructor's notebook has an Assignment."""

    def __init__(self, name: str, variants: bool, questions: str) -> None:
        self.name, self.variants = name, variants
        self._versions = json.loads(zlib.decompress(b64decode(questions)))
        self._student = Student(sys._getframe(1).f_globals)
        # Each problem's label, and the id for which it was shown.
        self._asked: dict[int, tuple[str, str]] = {}

    def ask(self, number: int, label: str) -> Shown:
        self._asked[number] = label, self._id()
        self._student.expect(self._names(number).values())
        if self.variants and not self._id():
            return Passage(Text(NO_ID))
        question = self.question(number)
        return _Question(Seen(number, question["digest"]), question["shown"])

    def check(self, number: int) -> None:
        """Say whether each answer can be read."""
        if TRIAL_VARIABLE in os.environ:
            hand_in(self._answers(number), self._id())
            return
        names = self._names(number)
        slips = self._student.slips(number, names)
        note = self._id_warning([number]) or slips.note
        lines = [
            f"`{names[part]}`: {slips.parts.get(part, x.feedback)}"
            for part, x in self._legibility(number).items()
        ]
        display(Passage(*map(Text, filter(None, [note, *lines, _NO_VERDICT]))), [])

    def total(self) -> None:
        """Say which answers are still blank or unreadable, or may need more places."""
        names = {number: self._names(number) for number in sorted(self._asked)}
        statuses = {
            f"`{names[n][part]}`": x.status
            for n in names
            for part, x in self._legibility(n).items()
        }
        troubled = [x for x, status in statuses.items() if status in ("blank", "unreadable")]
        words = [f"Blank or unreadable: {listed(troubled)}." if troubled else ""]
        if short := [x for x, status in statuses.items() if status == "short"]:
            words.append(
                f"If you rounded {listed(short)}, give a fraction or three decimal places."
            )
        words += [self._student.slips_in(names), self._id_warning(list(self._asked))]
        if len(self._asked) < len(self._versions):
            words.append("Some problems have not been run. Choose Run ▸ Run All Cells.")
        state = " ".join(filter(None, words)) or "Every answer can be read."
        display(Passage(Text(state), Text(f"{_NO_VERDICT} {BEFORE_HANDING_IN}")), [])

    def hint(self, *_: object) -> Passage:
        return Passage(Text("A sealed assignment has no hints."))

    def question(self, number: int) -> dict[str, Any]:
        """What `pack` kept of this student's version."""
        if number not in self._asked:
            raise not_set(number)
        versions = self._versions[self._asked[number][0]]
        return dict(versions[version_of(self._id(), number) % len(versions)])

    def forms(self, number: int) -> dict[str, Form]:
        packed = self.question(number)["forms"]
        return {part: _FORMS[kind](**fields) for part, (kind, fields) in packed.items()}

    def __getitem__(self, number: int) -> NoReturn:
        raise StudentError("This assignment is sealed, so it holds only its questions.")

    def _id(self) -> str:
        return self._student.id if self.variants else ""

    def _id_warning(self, numbers: Sequence[int]) -> str:
        shown_for = (self._asked[x][1] for x in numbers if x in self._asked)
        return self._student.id_warning(shown_for) if self.variants else ""

    def _names(self, number: int) -> Names:
        return {part: f"{part}_{number}" for part in self.question(number)["forms"]}

    def _answers(self, number: int) -> dict[str, Plain]:
        return {x: to_plain(y) for x, y in self._student.answers(self._names(number)).items()}

    def _legibility(self, number: int) -> dict[str, Legibility]:
        answers, names = self._answers(number), self._names(number)
        return {
            part: legibility(form, answers[part], self._student.written(names[part]))
            for part, form in self.forms(number).items()
        }
