"""`grade --marks`: put each certain mark in the gradebook, and say why any other is left out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...errors import quote
from ...exact import NumberError
from ...wording import counted, listed, score
from .. import gradebook, stored
from ..course import Course
from ..gradebook import HandMark, Submission
from ..lateness import apply_lateness
from ..people import People
from ..reports.feedback import outline_of
from ..results import Result
from .answers import work_code
from .marks_file import Row, number_in
from .placing import Doubt, Place, Placer


@dataclass
class TakenIn:
    """`refused` has a sentence for each mark left out."""

    applied: int = 0
    unchanged: int = 0
    refused: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        counts = f"{self.applied} applied, {self.unchanged} already there"
        details = [f"  {line}" for line in (*self.notes, *self.refused)]
        return [f"Marks: {counts}, {len(self.refused)} not applied.", *details]

    def warnings(self) -> list[str]:
        words = f"Not applied, as --marks explained: {counted(len(self.refused), 'mark')}."
        return [words] if self.refused else []


@dataclass
class _History:
    """Each score and comment that has been taken in, by work code.

    A marker's later file repeats them, and must not undo what the instructor has changed since.
    """

    marks: dict[str, list[tuple[float, str | None]]] = field(default_factory=dict)


def take_in(
    course: Course,
    name: str,
    rows: Sequence[Row],
    people: People,
    results: Mapping[str, Result],
    replace: bool,
) -> TakenIn:
    """`results` are by folder id, and must be up to date."""
    outline, taken = outline_of(course.masters(name), name), TakenIn()
    if any(row.comment is None for row in rows):
        taken.notes.append("A file has no column headed comment, so only its scores were read.")
    placed = _by_answer(rows, Placer(name, list(outline.points), people, results), taken)
    record = course.record(name, "taken-in.json")
    history = stored.load(record, _History, "delete it") if record.exists() else _History()
    with course.gradebook() as book:
        submissions, changes = gradebook.submissions(book, name), []
        for place, rivals in placed.items():
            # A comment goes with the answer's cell, which for a problem is not the graded one.
            answer = "".join(outline.comments[place.question][-1:])
            held = _held(submissions[place.folder_id], place, answer)
            code = work_code(name, place.question, results[place.folder_id])
            earlier = history.marks.setdefault(code, [])
            try:
                mark = _agreed(rivals, outline.points[place.question])
                new = _merged(held, *mark, replace=replace, is_repeat=mark in earlier)
            except Doubt as doubt:
                taken.refused.append(f"{_named(rivals)}: {doubt}")
                continue
            if mark not in earlier:
                earlier.append(mark)
            if new == held:
                taken.unchanged += 1
                continue
            changes.append(new)
            if replace and held.score is not None:
                was = f', with the comment "{held.comment}"' if held.comment else ""
                taken.notes.append(f"{_named(rivals)}: It replaces {score(held.score)}{was}.")
        if changes:
            gradebook.give_marks(book, name, changes)
            apply_lateness(course, book, name)
    stored.save(record, history)
    taken.applied = len(changes)
    return taken


def _by_answer(rows: Sequence[Row], placer: Placer, taken: TakenIn) -> dict[Place, list[Row]]:
    placed = defaultdict(list)
    for row in rows:
        try:
            placed[placer.place(row)].append(row)
        except Doubt as doubt:
            taken.refused.append(f"{_named([row])}: {doubt}")
    return placed


def _named(rows: Sequence[Row]) -> str:
    who = f"{rows[0].student_id[:80]}, {rows[0].question[:80]}"
    return f"{who} ({'; '.join(row.place for row in rows)})"


def _held(submission: Submission, place: Place, answer: str) -> HandMark:
    given = submission.by_hand(place.question)
    return HandMark(*place, answer, given, submission.comments.get(answer, ""))


def _agreed(rows: Sequence[Row], most: float) -> tuple[float, str | None]:
    """The score and comment that all the rows for one answer give."""
    if faults := [row.fault for row in rows if row.fault]:
        raise Doubt(faults[0])
    scored = [row for row in rows if row.score]
    if not scored:
        raise Doubt("It has a comment but no score.")
    scores = sorted({_score_in(row, most) for row in scored})
    if len(scores) > 1:
        raise Doubt(f"The scores {listed(map(score, scores))} disagree. Delete all but one.")
    comments = sorted({row.comment for row in scored if row.comment})
    if len(comments) > 1:
        raise Doubt(f"The comments {listed(map(quote, comments))} differ. Delete all but one.")
    return scores[0], comments[0] if comments else scored[0].comment


def _score_in(row: Row, most: float) -> float:
    try:
        marks = number_in(row.score, most)
        out_of = number_in(row.out_of, most) if row.out_of else most
    except NumberError as error:
        raise Doubt(f"{error}.") from None
    if round(out_of, 2) != round(most, 2):
        raise Doubt(f"It was marked out of {score(out_of)}, and is now out of {score(most)}.")
    if not 0 <= round(marks, 4) <= round(most, 4):
        raise Doubt(f"The score {row.score[:20]} is not from 0 to {score(most)}.")
    return min(round(marks, 4), most)


def _merged(
    held: HandMark, marks: float, comment: str | None, *, replace: bool, is_repeat: bool
) -> HandMark:
    """What the gradebook should hold. Only `replace` loses anything that is there."""
    if comment and not held.answer:
        raise Doubt("That question has no answer cell, and so can take no comment.")
    is_said = not comment or f"\n\n{held.comment}".endswith(f"\n\n{comment}")
    if held.score is None:
        said = held.comment if is_said else f"{held.comment}\n\n{comment}".strip()
        return held._replace(score=marks, comment=said)
    is_same = score(held.score) == score(marks)
    deletes_comment = replace and comment == "" and not is_repeat
    if is_same and is_said and not deletes_comment:
        return held
    if is_repeat:
        raise Doubt(
            f"It was taken in before, and has been changed since. The gradebook's "
            f"{score(held.score)} stands. To go back, use the formgrader."
        )
    if replace or (is_same and not held.comment):
        return held._replace(score=marks, comment=held.comment if comment is None else comment)
    ours = (
        f"the comment {quote(held.comment)}"
        if is_same
        else f"{score(held.score)}, not {score(marks)}"
    )
    raise Doubt(f"The gradebook already has {ours}. To overwrite it, add --replace.")
