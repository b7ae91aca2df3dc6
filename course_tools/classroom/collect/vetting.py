"""Whether a download is the right one, judged before it changes anything."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from ...errors import CourseError
from ...wording import counted, listed
from .files import is_notebook
from .folders import Context
from .lms.uploads import File, Upload
from .staging import Arrival

# What the attempt in a folder answers, or None if it has no notebook of this assignment's.
Answers = Callable[[Path], set[tuple[str, str]] | None]

# This many first attempts show whether a download is for another assignment.
_SAMPLE = 8


def _refusal(why: str) -> CourseError:
    return CourseError(f"{why} Nothing has changed. If you do mean this download, add --force.")


def check_names(
    uploads: Sequence[Upload], strays: Sequence[File], context: Context, label: str
) -> None:
    others, own = context.others, context.notebooks
    paths = [x.path for x in uploads] or [context.without_id(x).path for x in strays]
    names = [x[-1].removesuffix(".ipynb") for x in paths if x[-1].endswith(".ipynb")]
    # Canvas numbers a second upload, but the 4 of week-4 is part of its name.
    stems = (x if x in {*others, *own} else re.sub(r"-\d+$", "", x) for x in names)
    for stem, count in Counter(stems).most_common(1):
        if stem in others and (count >= max(5, 0.75 * len(names)) or count == len(names) > 1):
            raise _refusal(
                f"{label} seems to be the download for {stem}: {count} of its {len(names)} "
                "notebooks have that name."
            )
    may_be_work = (is_notebook(x.path[-1]) or x.path[-1].lower().endswith(".zip") for x in strays)
    if not uploads and len(strays) > 1 and not any(may_be_work):
        raise _refusal(f"{label} has no notebook, and no file that names a student.")


def check_work(arrivals: Sequence[Arrival], answers: Answers, name: str, label: str) -> None:
    """Refuse a download that harms most of those who are in it, or that goes back in time.

    One submission alone is no class's download: it is taken, and flagged if need be.
    """
    if len({x.receipt.source for x in arrivals}) < 2:
        return
    if back := [x.student for x in arrivals if x.is_returning and not _has_more(x, answers)]:
        who = listed(back) if len(back) <= 5 else counted(len(back), "student")
        raise _refusal(
            f"{label} seems to be an old download: for {who} it has work that a later one replaced."
        )
    first = [x for x in arrivals if not x.folder.is_dir()]
    seen = [x for x in arrivals if x.folder.is_dir()] + first[:_SAMPLE]
    foreign = [x for x in seen if answers(x.draft or x.folder) is None]
    if _are_most(foreign, seen) and any(x.draft for x in foreign):
        raise _refusal(
            f"{label} seems to be for another assignment: most of its submissions have no "
            f"notebook of {name} that can be read."
        )
    poorer = [x for x in seen if (x.draft and x in foreign) or _would_lose(x, answers)]
    if _are_most(poorer, seen):
        raise _refusal(
            f"{label} seems to be old, or blank: {len(poorer)} of its submissions lack answers "
            "that are already in."
        )


def kept_out(arrivals: Sequence[Arrival], answers: Answers) -> list[Arrival]:
    """The attempts that are older than real work. What came in a wrong download gives way."""
    older = [x for x in arrivals if x.is_older and answers(x.folder) is not None]
    over_blanks = [x for x in older if rights_a_wrong(x, answers)]
    return [x for x in older if x not in over_blanks or not _are_most(over_blanks, arrivals)]


def rights_a_wrong(arrival: Arrival, answers: Answers) -> bool:
    """Whether it has answers, and would replace an attempt that has none."""
    if not (arrival.draft and arrival.folder.is_dir()):
        return False
    return not answers(arrival.folder) and bool(answers(arrival.draft))


def _are_most(some: Sequence[Arrival], arrivals: Sequence[Arrival]) -> bool:
    return len({x.receipt.source for x in some}) > 1 and 2 * len(some) > len(arrivals)


def _would_lose(arrival: Arrival, answers: Answers) -> bool:
    if not (arrival.draft and arrival.folder.is_dir()) or arrival.is_older:
        return False
    return bool((answers(arrival.folder) or set()) - (answers(arrival.draft) or set()))


def _has_more(arrival: Arrival, answers: Answers) -> bool:
    """Then it was the download in between that was the wrong one."""
    present = answers(arrival.folder)
    return present is None or bool(arrival.draft and (answers(arrival.draft) or set()) > present)
