"""One marker's page. It holds its answers as data, and page.js shows them one at a time."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..course.markdown import PICTURE
from ..course.questions import WrittenQuestion
from ..course.results import CellResult
from ..reports.pages import macros, render
from ..submission import Submission
from .photos import shrunk
from .scheme import Scheme
from .unmarked import Answer


class Pile(NamedTuple):
    """A question, by its `cell_key`, and some answers to it. `has_variants` is its notebook's."""

    key: str
    question: WrittenQuestion
    scheme: Scheme
    has_variants: bool
    answers: list[Answer]


def marking_page(
    name: str, title: str, marker: str, file: str, piles: Sequence[Pile], names: bool
) -> str:
    """`file` is what the marks will be saved as."""
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    everyone = {x.student.person.id: x.student for pile in piles for x in pile.answers}
    problems = {key: macros("answer.html").problems(_problems(x)) for key, x in everyone.items()}
    data = {
        "assignment": name,
        "file": file,
        "questions": [
            {
                "id": pile.key,
                "most": pile.question.points,
                "points": [point.marks for point in pile.scheme.points],
                "scheme": _digest(repr(pile.scheme.points)),
                "unfolded": _problems_meant(pile),
                "answers": [_answer(x, names) for x in pile.answers],
            }
            for pile in piles
        ],
        # Each student's problems are nearly the same text, which would be most of a large page.
        "problems": base64.b64encode(
            gzip.compress(json.dumps(problems).encode(), mtime=0)
        ).decode(),
    }
    return render(
        "marking.html",
        title=title,
        marker=marker,
        piles=piles,
        data=data,
        script=script,
        script_digest=_digest(script),
    )


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _answer(answer: Answer, names: bool) -> dict[str, object]:
    people = [x.person for x in answer.owners.values()]
    held = answer.student.grades
    given = held.mark(answer.cell.name).manual
    comment = held.comments.get(answer.cell.name, "")
    typed = "" if answer.cell.is_code else PICTURE.sub("…", answer.cell.work)
    html = macros("answer.html").for_marker(
        answer.cell,
        typed,
        # Markdown reads 2*3*4 as 234, with the 3 in italics.
        loses_stars=len(re.findall(r"[\w)]\*+(?=[\w(])", typed)) > 1,
        comment=comment if given is None else "",
    )
    return {
        "code": answer.code,
        "student": answer.student.person.id,
        "owners": {code: x.person.id for code, x in answer.owners.items()},
        "name": "; ".join(x.name or x.id for x in people) if names else "",
        "html": PICTURE.sub(lambda found: shrunk(found[0]), html),
        "score": given,
        "comment": "" if given is None else comment,
    }


def _problems(student: Submission) -> list[CellResult]:
    return [x for x in student.cells if x.kind == "problem"]


def _problems_meant(pile: Pile) -> list[str]:
    """Which problems begin unfolded: those that it names or, with variants, the one above it."""
    student = pile.answers[0].student
    mentions = re.findall(r"(?i)\bproblems? (\d+(?:(?:, | and | or )\d+)*)", pile.question.text)
    numbers = re.findall(r"\d+", " ".join(mentions))
    named = [x.name for x in _problems(student) if x.number in numbers]
    order = [x.name for x in student.cells]
    above = [x.name for x in _problems(student) if x.name in order[: order.index(pile.key)]]
    return named or (above[-1:] if pile.has_variants else [])
