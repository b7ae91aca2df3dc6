"""A table with two readings gives no game until one is chosen."""

import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from course_tools import Game, GameError, read_game
from course_tools.cli import main
from course_tools.exercises.answers.forms import Grid
from course_tools.exercises.answers.plain import Unreadable
from course_tools.reading import read_text, text_readings

PAYOFFS = Game([[7, 2], [-1, 6]]).payoffs
YEARS = "Year,Hot,Cold\n2020,7,2\n2021,-1,6"


def table(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("text", "whole", "other"),
    [
        (YEARS, (2, 3), "the first column as names"),
        ("Year,Hot,Cold / 2021,7,2 / 2020,-1,6", (2, 3), "the first column as names"),
        ("#,A,B / 1,7,2 / 2,-1,6", (2, 3), "the first column as names"),
        ("Hot Cold / 30 7 2 / 10 -1 6", (2, 3), "the first column as names"),
        ("Crop hot cold / 1 7 2 / 2 -1 6", (2, 3), "the first column as names"),
        ("Crop Very hot Cold / 1 7 2 / 2 -1 6", (2, 3), "the first column as names"),
        ("Bid,£5,£8 / Up,7,2 / Down,-1,6", (3, 2), "row 1 as names"),
        ("Bid;1,5;2,5 / Up;7;2 / Down;-1;6", (3, 2), "row 1 as names"),
        ("x,5,8 / A,7,2 / B,-1,6", (3, 2), "row 1 as names"),
        ("0,1 / 7,2 / -1,6", (3, 2), "row 1 as names"),
        ("0 1 2 / 1 7 2 / 2 -1 6", (3, 3), "row 1 as names and the first column as names"),
        ("2 2 / 7 2 / -1 6", (3, 2), "row 1 as its size"),
        ("7 2 / -1 6 /  / -7 -2 / 1 -6", (4, 2), "the rows below row 2 left out"),
        (",L,R / U,7,2 / D,-1,6 / Min,-1,2 / Max,7,6", (4, 2), "Min and Max left out"),
        (",L,R,Min,Max / U,7,2,2,7 / D,-1,6,-1,6", (2, 4), "Min and Max left out"),
        (",L,R / U,7,2 / D,-1,6 / Total,6,8", (3, 2), "Total left out"),
        ("Kicker,1,2 / A,7,2 / B,-1,6", (3, 2), "row 1 as names"),
        ("Strategy,5,8 / Up,7,2 / Down,-1,6", (3, 2), "row 1 as names"),
        ("Table,4,1 / Chair,7,2 / Bed,-1,6", (3, 2), "row 1 as names"),
        ("Table 4 1 / Chair 7 2 / Bed -1 6", (3, 2), "row 1 as names"),
        ("Rose up,1,2 / Rose down,7,2 / Rose out,-1,6", (3, 2), "row 1 as names"),
        ("L R / Ada \\ Up 5 8 / Mid 7 2 / Down -1 6", (3, 2), "row 2 as names"),
        ("Price War /  / Bid 1 2 / A 7 2 / B -1 6", (3, 2), "row 3 as names"),
        ("Price War / 1 7 2 / 2 -1 6", (2, 3), "the first column as names"),
    ],
)
def test_the_refusal_names_the_shapes_on_offer(text, whole, other):
    with pytest.raises(GameError, match=r"^This table has more than one reading: ") as caught:
        read_game(table(text))
    assert f"shape={whole} to read it with" in str(caught.value)
    assert str(caught.value).endswith(f"shape=(2, 2) to read it with {other}.")
    assert read_game(table(text), shape=whole).shape == whole
    assert read_game(table(text), shape=(2, 2)).payoffs == PAYOFFS


@pytest.mark.parametrize(
    "text",
    [
        ",5,8 / 5,7,2 / 8,-1,6",
        "Bid,5,8 / 5,7,2 / 8,-1,6",
        "5 8 / Up 7 2 / Down -1 6",
        "Hot,Cold / 10,7,2 / 30,-1,6",
        "Bid\t5\t8 / Up\t(7,-7)\t(2,-2) / Down\t(-1,1)\t(6,-6)",
        ",L,R,Row min / U,7,2,2 / D,-1,6,-1 / Column max,7,6",
    ],
)
def test_a_refusal_offers_the_reading_that_would_mend_it(text):
    with pytest.raises(GameError, match=re.escape("shape=(2, 2) to read it with")):
        read_game(table(text))
    assert read_game(table(text), shape=(2, 2)).payoffs == PAYOFFS


@pytest.mark.parametrize(
    "text",
    [
        "2 2 / 7 2",
        "1 2 / 3 4",
        "0,1 / 1,0",
        "1 2 3 / 4 5 6 / 7 8 9",
        "Hot,Mild,Cold / 5,1,4 / 3,9,2",
        "Hot,Mild,Cold / 5,1,4 / 3,9,2 / 4,0,7",
        "Up,7,2 / Mid,1,1 / Down,-1,6",
        "1 2 / 3 4 / 5 6",
        "2 2; 7 2; -1 6",
        "[[1, 2, 3], [2, 5, 6], [3, 8, 9]]",
        r"\begin{pmatrix} 0 & 1 \\ 7 & 2 \\ -1 & 6 \end{pmatrix}",
        "Hot,Cold / 1,7 / 2,6",
        "A,B,C / 1,7,2 / 2,-1,6",
        "Hot,Mild,Cold / 1,7,2 / 1,-1,6",
        "Hot,Cold / 1,7,2 / 2,-1,6",
        "Strategy,Hot,Cold / 1,7,2 / 2,-1,6",
        "Rose\\Colin,5,8 / 5,7,2 / 8,-1,6",
        "Price War /  / Rose\\Colin 5 8 / 5 7 2 / 8 -1 6",
        "Price War / 1 2 / Up 7 2 / Down -1 6",
        "R1,5,8 / R2,7,2 / R3,-1,6",
        "Rock,0,-1,1 / Paper,1,0,-1 / Scissors,-1,1,0",
        "L R / Up 5 8 / Mid 7 2 / Down -1 6",
        "My game / 1 7 2 / 2 -1 6",
        "7 2 /  / -1 6 /  / 3 3 /  / 0 4",
    ],
)
def test_a_table_with_one_reading_is_read_at_once(text):
    assert text_readings(table(text)) == (read_game(table(text)), (), "")


def test_a_shape_takes_any_numbers_as_names_but_must_fit():
    text = "Bus,Hot,Cold\n42,7,2\n9,-1,6\n73,0,0"
    assert read_game(text, shape=(3, 2)).rows == ("42", "9", "73")
    with pytest.raises(GameError, match="The game is 3×3, not 2×2"):
        read_game(text, shape=(2, 2))
    with pytest.raises(GameError, match="The game is 2×2, not 2×1"):
        read_game("7 2; -1 6", shape=(2, 1))


@pytest.mark.parametrize("shape", ["2x2", 2, (2,), (2, 2, 2), (2.5, 2), (0, 0), (-1, 2)])
def test_a_shape_that_is_none(shape):
    with pytest.raises(GameError, match=r"such as \(2, 3\)|The game is 2×3, not"):
        read_game("7 2 0\n-1 6 0", shape=shape)


def test_a_workbook_with_two_readings(tmp_path):
    book = Workbook()
    for row in [["Year", "Hot", "Cold"], [2020, 7, 2], [2021, -1, 6]]:
        book.active.append(row)
    book.save(path := tmp_path / "years.xlsx")
    with pytest.raises(GameError, match="the first column could hold payoffs or names"):
        read_game(path)
    assert read_game(path, shape=(2, 2)) == Game(PAYOFFS, [2020, 2021], ["Hot", "Cold"])


def test_the_command_gives_no_answer_until_a_shape_is_chosen(monkeypatch, capsys):
    def solve(*options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(YEARS.encode())))
        return main(["solve", "-", "--json", *options]), *capsys.readouterr()

    status, out, err = solve()
    assert (status, out) == (1, "")
    assert "--shape 2x3 to read it with the first column as payoffs, or --shape 2x2 to" in err
    status, out, err = solve("--shape", "2x2")
    assert (status, len(json.loads(out)["colin"]), err) == (0, 2, "")
    assert solve("--shape", "3x3")[0] == 1
    assert solve("--shape", "big")[0] == 2


def test_a_students_answer_takes_the_shape_that_was_asked_for():
    text = "2 2\n7 2\n-1 6"
    assert Grid("ABC", "AB").read(text) == ((2, 2), (7, 2), (-1, 6))
    with pytest.raises(Unreadable, match=r"row 1 could hold payoffs or its size$"):
        Grid().read(text)


@st.composite
def written(draw):
    """A game, and the lines of a table that gives it numbers for names, or a size line."""
    m, n = draw(st.integers(2, 4)), draw(st.integers(2, 4))

    def some(entries, count, **options):
        return st.lists(entries, min_size=count, max_size=count, **options)

    def numbers(count):
        return sorted(draw(some(st.integers(0, 30), count, unique=True)))

    payoffs = draw(some(some(st.integers(-3, 9), n), m))
    words = ["Hot", "Cold", "Wet", "Dry"]
    kind = draw(st.sampled_from(["rows", "columns", "both", "size"]))
    if kind == "size":
        return Game(payoffs), [[m, n], *payoffs]
    rows = words[:m] if kind == "columns" else numbers(m)
    cols = words[:n] if kind == "rows" else numbers(n)
    corner = draw(st.sampled_from(["Bid", "Year", "Strategy", "Player", "x"]))
    body = [[name, *row] for name, row in zip(rows, payoffs, strict=True)]
    return Game(payoffs, rows, cols), [[corner, *cols], *body]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(written(), st.sampled_from([",", ";", "\t", " ", " | "]))
def test_the_game_that_was_meant_is_taken_or_offered(case, separator):
    meant, lines = case
    text = "\n".join(separator.join(map(str, line)) for line in lines)
    found = text_readings(text)
    games = [reading.game for reading in found.offered]
    assert meant in (games or [found.game])
    assert read_text(text, shape=meant.shape) == meant
    assert [read_text(text, shape=game.shape) for game in games] == games
    assert not (found.game and games)
