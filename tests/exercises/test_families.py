"""What every built-in family promises, whatever the seed."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from bs4 import BeautifulSoup

from course_tools import GameError, exercise, games
from course_tools.content.chapters import chapters
from course_tools.exercises import Assignment
from course_tools.exercises.answers.forms import Choice, Choices, Grid, Number, Numbers
from course_tools.exercises.answers.functions import Function
from course_tools.exercises.catalogue import built_in, lessons
from course_tools.exercises.marking import optimal
from course_tools.exercises.marking.marker import LAST_RESORT
from course_tools.exercises.question import entries

FAMILIES = dict(sorted(built_in().items()))
CHAPTERS = chapters()
SEEDS = range(200)
# Checks that depend little on the numbers are made on the first few seeds only.
FEW = range(6)

each_family = pytest.mark.parametrize("name", FAMILIES)
problem_of = cache(exercise)


def converted(value, convert):
    if isinstance(value, tuple | list):
        return [converted(item, convert) for item in value]
    return convert(value) if isinstance(value, Fraction | int) else value


def lost(marks):
    return [part for part in marks.parts if part.status != "right"]


def mark_of(problem, name, answers):
    return next(part for part in problem.mark(**answers).parts if part.name == name)


def check_worked_answers(problem):
    marks = problem.mark(**problem.answers)
    assert not lost(marks), (problem.seed, marks.feedback)
    assert marks.score == marks.max_score > 0
    assert problem.mark().score == 0


def check_mistakes(problem):
    earlier = {}
    for part in problem.parts:
        for mistake in part.mistakes:
            answers = earlier | {mistake.if_wrong: None, part.name: mistake.answer}
            mark = mark_of(problem, part.name, answers)
            assert (mark.score, mark.mistake) == (0, mistake.name), (problem.seed, mark)
        # No judge looks back at a mix, and mixes are the slowest answers to mark.
        if not getattr(part.form, "mix", False):
            earlier[part.name] = part.answer


def check_display(problem):
    """Each part is asked for, hinted at three times and answered, in text and in HTML alike."""
    asked, hints, solution = problem, problem.hint(3), problem.solution()
    for shown in (asked, hints, solution):
        page = BeautifulSoup(shown._repr_html_(), "html.parser")
        paragraphs = ["".join(p.text.split()) for p in page.find_all("p")]
        text = "".join(str(shown).replace("`", "").split())
        assert paragraphs and all(paragraph in text for paragraph in paragraphs)
        assert "Fraction(" not in text
    working, _, answers = str(solution).rpartition("Answers\n-------")
    for part in problem.parts:
        assert f"`{part.name}` ({part.points} mark" in " ".join(str(asked).split())
        assert f"`{part.name}`:" in answers
    assert len(set(problem.question.hints)) == 3 and len(working.split()) >= 10


def test_there_are_enough_families_of_each_chapter_and_kind():
    by_chapter = Counter(family.chapter for family in FAMILIES.values() if family.chapter)
    assert sorted(by_chapter) == sorted(CHAPTERS)
    assert min(by_chapter.values()) >= 2
    kinds = {family.kind for family in FAMILIES.values()}
    assert kinds == {"method", "model", "backwards", "program"}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(x, marks=[pytest.mark.slow] * (y.kind == "program"))
        for x, y in FAMILIES.items()
    ],
)
def test_two_hundred_variants_are_marked_rightly(name, monkeypatch):
    # A listed mistake is judged when it is drawn and again here, and this function is pure.
    monkeypatch.setattr(optimal, "near_optimal", cache(optimal.near_optimal))
    family, seen, layouts = FAMILIES[name], set(), set()
    for seed in SEEDS:
        problem = exercise(name, seed)
        wording = str(problem)
        if wording not in seen:
            check_worked_answers(problem)
            check_mistakes(problem)
        seen.add(wording)
        layouts.add(tuple((part.name, part.points) for part in problem.parts))
    assert len(layouts) == 1
    assert family.classic or len(seen) >= 100


@each_family
def test_hints_and_solutions_display(name):
    for seed in FEW:
        check_display(problem_of(name, seed))


@each_family
def test_a_seed_always_gives_the_same_problem(name):
    assert str(exercise(name, 0)) == str(problem_of(name, 0))


@each_family
def test_answers_may_be_floats_three_decimals_or_the_text_of_the_key(name):
    for problem in (problem_of(name, seed) for seed in FEW):
        parts = [part for part in problem.parts if not isinstance(part.form, Function)]
        for typed in (
            {part.name: converted(part.answer, float) for part in parts},
            {part.name: converted(part.answer, lambda x: round(float(x), 3)) for part in parts},
            {part.name: part.form.write(part.answer) for part in parts},
        ):
            assert not lost(problem.mark(**problem.answers | typed)), (problem.seed, typed)


def test_every_mistake_with_a_lesson_is_recognised():
    named = set()
    for problem in (problem_of(name, seed) for name in FAMILIES for seed in FEW):
        named |= {mistake.name for part in problem.parts for mistake in part.mistakes}
    teaching = exercise("solve-game", game=[[7, 2], [-1, 6]])
    named |= {teaching.mark(rose=mix).parts[0].mistake for mix in ([0.5, 0.6], [0.58, 0.42])}
    by_judges = {"same-mix", "missed-target", "p-for-x", "negated-constraints"}
    assert set(lessons()) == named | by_judges


def filled(part, number):
    """An answer of the right shape with one number everywhere."""
    return converted(part.answer, lambda _: number)


def is_numeric(part):
    return isinstance(part.form, Number | Numbers | Grid)


@each_family
def test_junk_earns_nothing_and_never_raises(name):
    problem = problem_of(name, 0)
    for junk in (..., "", "?", float("nan"), object(), [None], [[[[[1]]]]], {"x": "y"}, len, 1j):
        marks = problem.mark(**dict.fromkeys(problem.answers, junk))
        assert marks.score == 0, (junk, marks.feedback)
        assert all(part.feedback for part in marks.parts)


@each_family
def test_odd_answers_of_the_right_shape_never_raise(name):
    random = Random(name)
    numbers = [0, 0, 1, 1, -1, 2, 0.5, 0.001, 10**18, -(10**300), Fraction(1, 10**200)]

    def odd(part):
        if isinstance(part.form, Choice):
            return random.choice(part.form.options)
        if isinstance(part.form, Choices):
            return random.choices(part.form.options, k=random.randrange(6))
        if isinstance(part.form, Function):
            return lambda *arguments: random.choice([*numbers, *arguments, numbers[:2]])
        share = random.choice([0.2, 1])
        return converted(
            part.answer, lambda x: random.choice(numbers) if random.random() < share else x
        )

    for seed in FEW:
        problem = problem_of(name, seed)
        for _ in range(8):
            marks = problem.mark(**{part.name: odd(part) for part in problem.parts})
            for part in marks.parts:
                assert part.feedback.removeprefix("Not yet.").strip(), part
                assert (part.score == part.max_score) == (part.status in ("right", "follows"))


def near_misses(part):
    if isinstance(part.form, Choice):
        return part.form.options
    if isinstance(part.form, Choices):
        return [[], part.form.options, *([x] for x in part.form.options)]
    if isinstance(part.form, Function):
        return [lambda *arguments: None, lambda *arguments: 1]
    return [filled(part, 0), filled(part, 1), converted(part.answer, lambda x: 2 * x + 3)]


@each_family
def test_every_wrong_answer_gets_advice_of_its_own(name):
    for problem in (problem_of(name, seed) for seed in FEW[:2]):
        for part in problem.parts:
            for answer in near_misses(part):
                words = mark_of(problem, part.name, {part.name: answer}).feedback
                assert words.removeprefix("Not yet.").strip() not in ("", LAST_RESORT), part.name


@pytest.mark.parametrize(
    "name", [name for name, x in FAMILIES.items() if x.chapter in CHAPTERS[:5]]
)
def test_no_idea_is_used_before_its_chapter(name):
    early = FAMILIES[name].chapter in CHAPTERS[:3] and name != "dominating-mix"
    untaught = r"oddment|\bmix|probabilit|\b[pq] =" if early else "oddment"
    for problem in (problem_of(name, seed) for seed in FEW):
        words = [str(shown) for shown in (problem, problem.hint(3), problem.solution())]
        words += [part.advice for part in problem.parts]
        words += [known.feedback for part in problem.parts for known in part.mistakes]
        assert not re.search(untaught, " ".join(words).lower())


@pytest.mark.parametrize("name", [name for name, x in FAMILIES.items() if x.kind == "program"])
def test_a_notebook_calls_a_function_by_its_numbered_name(name, capsys):
    parts = list(problem_of(name, 0).answers)
    notebook = {"Assignment": Assignment} | {f"{x}_5": lambda *arguments: 99 for x in parts}
    exec("assignment = Assignment('mine')", notebook)
    assignment = notebook["assignment"]
    words = f"{assignment.ask(5, name)} {assignment.hint(5, 3)}"
    assignment.check(5)
    feedback = capsys.readouterr().out
    for part in parts:
        assert f"{part}_5(" in feedback
        assert not re.search(rf"\b{part}[(`]", words + feedback)


@each_family
@pytest.mark.parametrize("number", [0, 1])
def test_a_lazy_answer_unlocks_nothing(name, number):
    for problem in (problem_of(name, seed) for seed in FEW):
        for later in (0, 1, Fraction(1, 2)):
            lazy = {}
            for part in filter(is_numeric, problem.parts):
                even = Fraction(1, len(entries(part.answer)))
                answer = filled(part, even if getattr(part.form, "mix", False) else later)
                mark = mark_of(problem, part.name, lazy | {part.name: answer})
                assert mark.status != "follows", (problem.seed, lazy, mark)
                lazy[part.name] = filled(part, number)


@each_family
def test_a_constant_table_is_never_the_answer(name):
    for problem in (problem_of(name, seed) for seed in FEW):
        for part in problem.parts:
            if isinstance(part.form, Grid):
                for number in {0, 1, *entries(part.answer)}:
                    answers = {part.name: filled(part, number)}
                    assert mark_of(problem, part.name, answers).score == 0, (problem.seed, answers)


OWN_GAMES = [
    [[7, 2], [-1, 6]],
    [[1, 2], [0, 5]],
    [[0, 0], [0, 0]],
    [[5]],
    [[1, 2, 3]],
    [[1], [2]],
    [[2, 2, 3, -1], [4, 3, 2, 6]],
    [[4, 0], [0, 4], [1, 1]],
    [[0, 3, 1], [3, 0, 1]],
    [["1/3", "-1/7"], ["-1/2", "2/9"]],
    games.advertising(),
    games.penalty_kicks(),
    games.matching_pennies(),
    games.rock_paper_scissors(),
    games.morra(),
    games.war(),
]


@pytest.mark.parametrize(
    "name", [name for name, x in FAMILIES.items() if "game" in x.build.__annotations__]
)
def test_an_instructors_game_is_set_rightly_or_refused_with_a_reason(name):
    accepted = 0
    for game in [*OWN_GAMES, problem_of(name, 0).game]:
        try:
            problem = exercise(name, game=game)
        except GameError as error:
            assert f"{name!r} needs" in str(error)
            continue
        accepted += 1
        check_worked_answers(problem)
        check_display(problem)
    assert accepted
