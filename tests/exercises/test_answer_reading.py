import json
import random
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy
from exercises.loose_parts import mark_loose
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools import Game, exercise
from course_tools.errors import GameError
from course_tools.exercises import Choice, Choices, Grid, Number, Numbers, Part
from course_tools.exercises.answers.forms import AnyMix
from course_tools.exercises.answers.plain import Unreadable, to_plain
from course_tools.reading import read_text

PROBLEM = exercise("solve-game", game=Game([[7, 2], [-1, 6]], rows=["Up", "Down"]))
FORMS = [
    Part("number", "", Number(), F(123457, 7)),
    Part("numbers", "", Numbers(["A", "B"]), (F(123457, 7), F(1))),
    Part("grid", "", Grid(["A"], ["A", "B"]), ((F(123457, 7), F(1)),)),
    Part("any_grid", "", Grid(), ((F(123457, 7),),)),
    Part("choice", "", Choice(["(1,2)", "never typed"]), "never typed"),
    Part("choices", "", Choices(["(1,2)", "never typed"], ordered=True), ("never typed",)),
]


def read(form, answer):
    return form.read(json.loads(json.dumps(to_plain(answer))))


@pytest.mark.parametrize(
    ("form", "answer", "value"),
    [
        *(
            (Number(), x, F(-1, 2))
            for x in ("－１／２", "ー０．５", "-0。5", "－５０％　", "－５ｅ－１")
        ),
        *(
            (form, x, (F(7, 12), F(5, 12)))
            for form in (Numbers("AB", mix=True), AnyMix())
            for x in (
                "7/12，5/12",
                "（7/12, 5/12）",
                "【７／１２、５／１２】",
                "［7，5］／１２",
                "7/12　5/12",
            )
        ),
        (AnyMix(), "０,１", (0, 1)),
        (Numbers("AB"), ["１", "ー２"], (1, -2)),
        (Numbers("AB"), "0,5， 1,5", (F(1, 2), F(3, 2))),
        (Numbers("AB", mix=True), "Ｂ", (0, 1)),
        *(
            (Grid("AB", "AB"), x, ((7, 2), (-1, 6)))
            for x in (
                "［［７，２］，［－１，６］］",
                "7、2；ー1、6",
                "７　２\n－１　６",
                ["7，2", "-1、6"],
            )
        ),
        (Choice(["(1,2)", "(2,1)"]), "（２，１）", "(2,1)"),
        (Choice(["コーヒー", "コヒ"]), "「コーヒー」", "コーヒー"),
        (Choices(["row A", "row B", "row C"]), "ｒｏｗ　Ａ、row C。", ("row A", "row C")),
    ],
)
def test_a_chinese_or_japanese_keyboard_is_read(form, answer, value):
    assert read(form, answer) == value


@pytest.mark.parametrize("answer", ["7、12", "7，12", "１，２００", "1・2"])
@pytest.mark.parametrize("form", [Number(), Numbers("A"), Grid("A", "A")])
def test_a_full_width_comma_is_never_part_of_a_number(form, answer):
    with pytest.raises(Unreadable):
        read(form, answer)


def test_full_width_signs_in_names_stay_as_they_were_typed():
    game = read_text("計画\t雨（強）\t晴、曇\n米\t７\t２\n麦\tー１\t６")
    assert game.payoffs == ((7, 2), (-1, 6)) and game.cols == ("雨（強）", "晴、曇")


@pytest.mark.parametrize(
    "rose",
    [
        [7 / 12, 5 / 12],
        (F(7, 12), F(5, 12)),
        [0.583, 0.417],
        [Decimal("0.5833"), "41.7%"],
        "7/12, 5/12",
        "(7/12; 5/12)",
        "7/12 5/12",
        "0,583; 0,417",
        "(7, 5)/12",
        r"\frac{7}{12}, \frac{5}{12}",
        {"down": 5 / 12, "Up": "7/12"},
        [[7 / 12], [5 / 12]],
        np.array([7, 5]) / 12,
        np.array([[7, 5]], dtype="float32") / 12,
        np.array([[7], [5]]) / 12,
        [sympy.Rational(7, 12), sympy.Float(5 / 12)],
        sympy.Matrix([7, 5]) / 12,
        pd.Series({"Down": 5 / 12, "Up": 7 / 12}),
    ],
    ids=repr,
)
def test_a_mix_in_any_form(rose):
    assert PROBLEM.mark(rose=rose).score == 1


@pytest.mark.parametrize(
    "value",
    [11 / 3, "3 2/3", "3⅔", 3.667, [11 / 3], np.float32(11 / 3), np.array(11 / 3), sympy.S(11) / 3],
    ids=repr,
)
def test_a_number_in_any_form(value):
    assert PROBLEM.mark(value=value).score == 1


def test_names_however_they_are_spelt():
    plays = Choices(["(1,1)", "(1,2)", "(2,1)"])
    for answer in (
        [(2, 1), (1, 2)],
        "(1, 2) and (2, 1)",
        {"1,2", "2,1"},
        np.array([[1, 2], [2, 1]]),
    ):
        assert read(plays, answer) == ("(1,2)", "(2,1)")
    assert read(plays, []) == read(plays, "None") == ()
    assert read(Choice(["y₁", "y₂"]), "Y2") == read(Choice(["y₁", "y₂"]), "y_2") == "y₂"
    assert read(Choice(["yes", "no"]), np.False_) == "no"
    assert read(Choice(["A", "B"]), " row b") == "B"


def test_a_matrix_in_any_form():
    rows = [[7, 2], [-1, 6]]
    for answer in (np.array(rows), sympy.Matrix(rows), pd.DataFrame(rows), Game(rows), "7 2; −1 6"):
        assert read(Grid("AB", "AB"), answer) == ((7, 2), (-1, 6))


class Agreeable:
    def __eq__(self, other):
        return True

    def __iter__(self):
        raise AssertionError("The reader ran the student's code.")

    __repr__ = __float__ = __len__ = __iter__


def looped():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: ..., "No answer yet"),
        (lambda: [..., ...], "No answer yet"),
        (lambda: [7 / 12, ...], "the entry for Down is not filled in"),
        (lambda: [float("nan"), 1], "NaN"),
        (lambda: [1 / 3] * 3, "3 entries, not 2"),
        (lambda: {7 / 12, 5 / 12}, "square ones"),
        (lambda: {"Sideways": 1}, "not one of the choices"),
        (lambda: [True, False], "True is not a number"),
        (lambda: ["1e999999999", 0], "exponent"),
        (lambda: [10**5000, 0], "digits"),
        (lambda: [F(1, 7**1100), 1 - F(1, 11**900)], "Not yet"),
        (lambda: ["__import__('os').getcwd()", 0], "is not a number"),
        (lambda: range(10**18), "far larger"),
        (lambda: np.zeros((1000, 1000)), "far larger"),
        (lambda: iter(int, 1), "not a number, a word or a list"),
        (Agreeable, "of type Agreeable"),
        (looped, "far larger"),
    ],
)
def test_an_odd_answer_gets_a_sentence_and_no_marks(make, words):
    marks = PROBLEM.mark(rose=make())
    assert marks.score == 0 and words in marks.parts[0].feedback


TEXT = st.text("0123456789/.,;%e-−+()[]{} \n\\frac$AB'", max_size=25) | st.text(max_size=8)
SINGLE = st.none() | st.booleans() | st.floats() | st.integers() | st.fractions() | TEXT
KEYS = st.sampled_from(["pairs", "set", "odd", "calls", "A", "B"])
ANYTHING = st.recursive(
    SINGLE, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2)
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(ANYTHING)
def test_fuzzed_answers_never_raise_or_score(answer):
    # The second is what a kernel could hand to the grader if it bypassed to_plain.
    for data in (to_plain(answer), answer):
        assert mark_loose(FORMS, {part.name: data for part in FORMS}).score == 0
    assert PROBLEM.mark(rose=answer, colin=answer, value=answer).feedback


def test_text_that_might_make_a_pattern_backtrack():
    draw = random.Random(1)
    for _ in range(60):
        text = "".join(draw.choices(["1", " ", "(", "[", ",", "/", ".", "\\frac{", ")"], k=2)) * 700
        assert mark_loose(FORMS, {part.name: text for part in FORMS}).score == 0


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("£5", 5),
        ("-$2.50", "-5/2"),
        ("5 €", 5),
        ("2,5", "5/2"),
        ("1 200", 1200),
        ("1,200.5", "2401/2"),
        ("12.500%", "1/8"),
    ],
)
def test_a_number_reads_alike_as_a_payoff_and_as_an_answer(text, value):
    assert read_text(f"{text}\t0\n0\t0").payoffs[0][0] == Number().read(text) == F(value)


@pytest.mark.parametrize("text", ["1,200", "33,333%"])
def test_a_number_with_two_readings_is_neither_a_payoff_nor_an_answer(text):
    with pytest.raises(GameError, match="whole number or a decimal"):
        read_text(f"{text}\t0\n0\t0")
    with pytest.raises(Unreadable, match="whole number or a decimal"):
        Number().read(text)


def test_a_typed_table_that_is_too_large_is_not_trimmed_to_fit():
    problem = exercise("smuggler")
    (a, b), (c, d) = problem.answers["payoffs"]
    assert problem.mark(payoffs=f"{a} {b}\n{c} {d}").score > 0
    assert problem.mark(payoffs=f"9 8 7\n5 {a} {b}\n4 {c} {d}").score == 0
