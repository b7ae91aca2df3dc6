"""Why Python has no answer under a name, though the student may think that they gave one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..wording import listed
from .answers.plain import is_blank, to_plain
from .marking.marker import Marks
from .question import Names
from .runs import Run, Runs, names_set

_SEE_ABOVE = "Python has no answer under this name. The note above says why."
_DOTS = "Delete the three dots `...`, so that your answer comes straight after the `=`."
_HOW_TO_TYPE = (
    "Type numbers as in `[1/4, 0.75]` or `3/2`, and put anything else in quotes, as in "
    '`"25%"`, `"1 1/2"` or `"A"`.'
)
_AFTER_DOTS = re.compile(r"= *\.\.\. *[^\s#]")
_WORDS = re.compile(
    r"\w+_\d+ *= *[\[(]? *([^\W\d_](?:[^\W_]|[ /-](?!\d))*)(?:[^\W_]|[ /,-])*[\])]?"
)
# What the comment in a handed-out answer cell may hold that looks like an answer.
_EXAMPLE = re.compile(r'(such as|in the form) (\[([^][]|\[[^][]*\])*\]|"[^"]*"( or "\w+")?|[\d/]+)')
_LIKE_AN_ANSWER = re.compile(r'[\d"“]|\b[A-Z]\b(?! [a-z])')
_BARE_VALUE = re.compile(r"""(?:[-\[( ]*(?:\.?\d|["'][^"']|[A-Z]\b(?! *[.\[(@*])))[^=]*""")


class Slips(NamedTuple):
    """A note on the whole problem, and what to say of some parts in place of "No answer yet"."""

    note: str
    parts: Mapping[str, str]

    def added_to(self, marks: Marks) -> Marks:
        parts = (
            x._replace(feedback=self.parts.get(x.name, x.feedback)) if not x.score else x
            for x in marks.parts
        )
        return replace(marks, parts=tuple(parts), note=self.note)


def slips(number: int, names: Names, variables: Mapping[str, object], runs: Runs) -> Slips:
    own = [x for x in runs.latest if x.about & set(names.values())]
    near = own + [x for x in runs.latest if x.problem == number and not x.about]
    blank = {x: name for x, name in names.items() if is_blank(to_plain(variables.get(name)))}
    for run in reversed(own):
        later = runs.latest[runs.latest.index(run) + 1 :]
        lacking = {x for x in names.values() if x in run.about and runs.setter(x) not in later}
        if run.error and lacking:
            return Slips(_stopped(run), {x: _SEE_ABOVE for x in blank if blank[x] in lacking})
    found = {x: words for x, name in blank.items() if (words := _misplaced(x, name, near))}
    found |= {x: _DOTS for x, name in names.items() if _follows_dots(name, runs.setter(name))}
    rest = [x for x in blank if x not in found]
    if rest and (value := _nameless(near)):
        note = (
            f"`{value[:60]}` has no name, so it does not count as an answer. If it is one, type it "
            "in the answer cell, in place of the `...` after its name."
        )
        return Slips(note, found | dict.fromkeys(rest, _SEE_ABOVE))
    if unset := [blank[x] for x in rest if blank[x] not in variables]:
        note = f"`{unset[0]}` has no value. Run the answer cell above, with all of its names in it."
        return Slips(note, found)
    return Slips("", found)


def answered_twice(variables: Iterable[str], runs: Runs) -> str:
    """Which of two cells counts depends on the order in which they run."""
    # With no ids, two runs may be two texts of one cell.
    cells = [re.sub(r"(?m)^\w+ *= *\.\.\..*", "", x.source) for x in runs.latest if x.cell_id]
    counts = Counter(name for source in cells for name in names_set(source))
    twice = listed([f"`{x}`" for x in variables if counts[x] > 1] or [""])
    return twice and (
        f"More than one cell sets {twice}, so the wrong one may be marked. Keep your answer in "
        "its answer cell, and delete the other."
    )


def how_to_type(line: str) -> str:
    """Advice on a line of answers that Python could not run."""
    return _wrong_sign(line) or unquoted(line) or _HOW_TO_TYPE


def unquoted(line: str) -> str:
    """Advice, if the line's answer is words with no quotes.

    >>> [bool(unquoted(x)) for x in ("rows_4 = [Bet/Fold, B]  # a list", "value_4 = p/2", "x = B")]
    [True, False, False]
    """
    found = _WORDS.fullmatch(_code(line))
    if not found or re.search(r"[ /-]\d", found[0]):
        return ""
    word = found[1].strip()
    return f'Python takes `{word}` for a variable. A name or a word goes in quotes: `"{word}"`.'


def _wrong_sign(line: str) -> str:
    if _AFTER_DOTS.search(code := _code(line)):
        return _DOTS
    if code.endswith("="):
        return (
            "Nothing comes after its `=`. Type your answer there, or `...` to leave it for later."
        )
    if re.search("[“”‘’„«»]", code):
        return 'Its quotes are curly, as some keyboards make them. Use straight ones, as in `"A"`.'
    if re.search("[−–]", code):
        return "Its minus sign is a longer dash, as pasted text often has. Type `-` in its place."
    return ""


def _code(line: str) -> str:
    return line.partition("#")[0].strip()


def _stopped(run: Run) -> str:
    error, line = run.error, run.line.strip()
    is_answer = bool(names_set(line) & run.about) and not line.startswith("def ")
    advice = how_to_type(line) if is_answer else _wrong_sign(line)
    if not isinstance(error, SyntaxError):
        if advice == _HOW_TO_TYPE or not (isinstance(error, NameError) or advice == _DOTS):
            advice = ""
        where = f"stopped at `{line[:200]}`" if line else "stopped"
        return f"Python {where}, so the rest of that cell has not run. {advice or _error(run)}"
    code = "".join(map(_code, run.source.splitlines()))
    is_space = isinstance(error, IndentationError) or not run.line[:1].isascii()
    if is_answer and is_space and run.line[:1].isspace():
        advice = "It starts with a space. Delete every space before the name."
    elif isinstance(error, IndentationError):
        advice = "Look at the spaces that start this line, and the line above it."
    elif not _wrong_sign(line) and any(code.count(a) != code.count(b) for a, b in ("[]", "()")):
        advice = "A bracket has no partner. Each `[` needs a `]`, and each `(` needs a `)`."
    return (
        f"Python cannot read `{line[:200]}`, so none of its cell has run. {advice or _error(run)}"
    )


def _error(run: Run) -> str:
    return f"Read the {type(run.error).__name__} under the cell, put it right, and run it again."


def _follows_dots(name: str, run: Run | None) -> bool:
    lines = re.findall(rf"(?m)^{name} *=.*", run.source) if run else []
    return any(_AFTER_DOTS.search(_code(x)) for x in lines[-1:])


def _misplaced(part: str, name: str, runs: Sequence[Run]) -> str:
    lines = [(line, run) for run in runs for line in run.source.splitlines()]
    is_dotted = any(re.fullmatch(rf"{name} *= *\.\.\.", _code(line)) for line, _ in lines)
    for line, run in lines:
        code, comment = _code(line), line.partition("#")[2].strip()
        written, sign, value = re.match(r"(\w*) *(==|=|:|) *(.*)", code).groups()  # type: ignore[union-attr]
        is_given = sign and value not in ("", "...", "None", '""')
        if written == name and is_given and sign != "=":
            return f"Put one `=` between the name and your answer, in place of `{sign}`."
        if written == name and is_given and is_dotted:
            return (
                f"You answered on another line, but `{name} = ...` ran after it and wiped it out. "
                "Move your answer into the answer cell, in place of those dots."
            )
        if written != name and is_given and _bare(written) in (_bare(name), _bare(part)):
            return f"You wrote `{written}`. If that is this answer, its name must be `{name}`."
        is_edited = comment not in run.earlier and name in run.earlier
        has_answer = is_edited or _LIKE_AN_ANSWER.search(_EXAMPLE.sub("", comment))
        if (written == name and has_answer) or re.match(rf"{name} *= *[^. ]", comment):
            return (
                "Python does not read what comes after `#`. If your answer is there, move it "
                "before the `#`, in place of the `...`."
            )
    return ""


def _bare(name: str) -> str:
    return name.casefold().replace("_", "")


def _nameless(runs: Sequence[Run]) -> str:
    """A line that is only a value, and no part of a longer statement."""
    for run in runs:
        depth = 0
        for line in run.source.splitlines():
            code = _code(line)
            if not (depth or line[:1].isspace()) and _BARE_VALUE.fullmatch(code):
                return code
            depth += len(re.findall(r"[\[({]", code)) - len(re.findall(r"[\])}]", code))
    return ""
