"""`mark`: share out an assignment's written answers, and write a page for each marker."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nbgrader.utils import is_solution, is_task

from ...content.files import write_whole
from ...errors import CourseError
from ...wording import counted, listed, score
from ..course import Course
from ..gradebook import cell_key
from ..intake.records import Records
from ..master import Master
from ..questions import written_question
from ..reports.feedback import outline_of
from ..reports.on_record import standings_on_record
from ..reports.standing import Standing
from ..safe_names import safe_path
from .answers import answers_to
from .page import Pile, marking_page
from .scheme import read_scheme
from .shares import Shares


class HandedOut(NamedTuple):
    """`pages` has the number of answers on each. `notes` say what is on none of them."""

    pages: dict[Path, int]
    notes: list[str]


def hand_out(
    course: Course, name: str, out: Path, markers: Sequence[str], *, names: bool, marked_too: bool
) -> HandedOut:
    stems = _file_stems(name, markers)
    standings = standings_on_record(course, name, Records.load(course.root))
    if not any(x.cells for x in standings):
        raise CourseError(f"No work on {name} has been graded yet. Run `grade` first.")
    masters = course.masters(name)
    piles = list(_piles(masters, name, standings, marked_too))
    notes = list(_notes(masters, standings, piles))
    record = course.record(name, "shares.json")
    shares = Shares.load(record)
    if shares.markers != sorted(stems):
        if shares.marker_of:
            notes.append(
                "The markers have changed, so the answers are shared afresh. Marks saved from "
                "the earlier pages can still be taken in."
            )
        shares = Shares(sorted(stems))
    shares.deal([x.code for pile in piles for x in pile.answers])
    title, pages = outline_of(masters, name).title, {}
    for marker, stem in stems.items():
        own = [
            pile._replace(answers=answers)
            for pile in piles
            if (answers := [x for x in pile.answers if shares.marker_of[x.code] == marker])
        ]
        if own:
            path = out / f"mark-{stem}.html"
            write_whole(path, marking_page(name, title, marker, f"marks-{stem}.csv", own, names))
            pages[path] = sum(len(pile.answers) for pile in own)
        elif marker:
            notes.append(f"{marker} has nothing to mark.")
    shares.save(record)
    return HandedOut(pages, notes)


def _file_stems(name: str, markers: Sequence[str]) -> dict[str, str]:
    stems = {x: safe_path((f"{name}-{x}",), ()) for x in markers}
    if len({x.casefold() for x in stems.values()}) < len(markers):
        raise CourseError("--markers: two markers would share a file. Give each a different name.")
    return stems or {"": name}


def _piles(
    masters: Sequence[Master], name: str, standings: Sequence[Standing], marked_too: bool
) -> Iterator[Pile]:
    for master in masters:
        for cell_name, cell in master.graded.items():
            if is_solution(cell) and cell.metadata.nbgrader.points:
                key = cell_key(masters, master.name, cell_name)
                question = written_question(master, cell_name)
                scheme = read_scheme(question.scheme, question.points, cell.cell_type == "code")
                answers = answers_to(name, key, standings, marked_too)
                yield Pile(key, question, scheme, master.variants, answers)


def _notes(
    masters: Sequence[Master], standings: Sequence[Standing], piles: Sequence[Pile]
) -> Iterator[str]:
    for pile in piles:
        if pile.answers and not pile.scheme.points:
            yield (
                f'{pile.key} has no scheme of points that end "(1 mark)" and add up to '
                f"{score(pile.question.points)}, so its scores are typed."
            )
    keys = {pile.key for pile in piles}
    if blanks := sum(x.name in keys and not x.work for s in standings for x in s.cells):
        yield f"Left out, as a blank scores 0: {counted(blanks, 'answer')}."
    if unread := [x.person.id for x in standings if x.result and not x.cells]:
        yield f"Left out, until their work has been graded: {listed(unread)}."
    graded = {cell_key(masters, m.name, key): x for m in masters for key, x in m.graded.items()}
    if tasks := [key for key, cell in graded.items() if is_task(cell)]:
        yield f"Left for the formgrader, as a task has no answer cell: {listed(tasks)}."
