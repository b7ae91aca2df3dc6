"""Typed and pasted games: what is read, and what is refused with which words."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools import Game, GameError, games
from course_tools.reading import read_text, text_readings

PLAIN = Game([[7, 2], [-1, 6]])
NAMED = Game(PLAIN, ["Up", "Down"], ["Left", "Right"])


@pytest.mark.parametrize(
    "text",
    [
        "7 2; -1 6",
        "7,2;-1,6",
        "7, 2; −1, 6;",
        "7 2\n-1 6",
        "\n\t7,2\n\t-1,6\n",
        "7,\t2\n-1,\t6",
        "7\xa02\n–1\xa06",
        "7 2;\n-1 6;",
        "7;2\r-1;6\r",
        "7,2,\n\n-1,6,\n,,\n",
        "sep=;\n7;2\n-1;6",
        "7 | 2\n-1 | 6",
        "$7,$2\n-$1,$6",
        "７ ２\n－１ ６",
        "14 / 2  2.0\n-1e0  600%",
        "[[7, 2], [-1, 6]]",
        "[[7, 2],  # up\n [-1, 6],\n]",
        "[[ 7.  2.]\n [-1.  6.]]",
        "A = np.array([[7, 2], [-1, 6]], dtype=int8)",
        '[["7", "2"], ["-1", "6"]]',
        "((Fraction(7, 1), Fraction(2, 1)), (Fraction(-1, 1), Fraction(6, 1)))",
        "[7 2; -1 6]",
        "A = [7, 2\n -1, 6];",
        "% Rose's gains\nA = [7 2 % up\n -1 600%]; % 2 by 2",
        "m <- matrix(c(7, 2, -1, 6), nrow = 2, byrow = TRUE)",
        "matrix(c(7, -1,\n 2, 6), ncol=2)",
        "matrix(c(7, -1, 2, 6), 2, 2)",
        "     [,1] [,2]\n[1,]    7    2\n[2,]   -1    6",
        "| 7 | \\(\\frac{4}{2}\\) |\n| \\(-1\\) | 6 |",
        "[7, 2]\n[-1, 6]",
        "(7, 2), (-1, 6)",
        "(7, 2)\n(-1, 6)",
        "{{7, 2}, {-1, 6}}",
        "```python\n[[7, 2], [-1, 6]]\n```",
        r"$$A = \begin{pmatrix} 7 & 2 \\ -1 & 6 \end{pmatrix}$$",
        r"\left[\begin{array}{r@{}r}\frac{14}{2} & \mathbf{2} \\[2pt] -1 & 6 \end{array}\right]",
        "My game\n7 2\n-1 6",
        "Payoffs to Rose, in pounds\n\n7,2\n-1,6",
        "Game 1\n7 2\n-1 6",
        "The 2 by 2 game of chapter 6\n\n7 2\n-1 6",
        "My game\n\n7,2\n-1,6\n\nSource: Straffin, 1993",
        "# a comment\n7,2\n-1,6",
        "(7,-7) (2,-2)\n(-1,1) (6,-6)",
        "(7, 3),(2, 8)\n(-1, 11),(6, 4)",
        "7,-7\t2,-2\n-1,1\t6,-6",
        "[[(7, -7), (2, -2)], [(-1, 1), (6, -6)]]",
    ],
)
def test_unlabelled(text):
    assert read_text(text) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        ",Left,Right\nUp,7,2\nDown,-1,6",
        "Left,Right\nUp,7,2\nDown,-1,6",
        "Strategy;Left;Right\nUp;7,0;2,0\nDown;-1,0;6,0",
        "\tLeft\tRight\nUp\t7\t2\nDown\t-1\t6",
        "     Left Right\nUp      7     2\nDown   -1     6",
        "Table 3: a game,,\n,,\n,Left,Right\nUp,7,2\n\nDown,-1,6",
        "Exported,2024-01-05\nRows,2\n\n,Left,Right\nUp,7,2\nDown,-1,6",
        "Title\n,,Left,Right\n,Up,7,2\n,Down,-1,6",
        ",Left,Right\n,(£),(£)\nUp,7,2\nDown,-1,6",
        "| | Left | Right |\n|---|--:|--:|\n| Up | 7 | 2 |\n| Down | −1 | 6 |",
        ',Left,Right\nUp,"(7,-7)","(2,-2)"\nDown,"(-1,1)","(6,-6)"',
        r"\begin{array}{c|cc}& \text{Left} & Right \\\hline Up & 7 & 2 \\ Down & -1 & 6\end{array}",
        repr(NAMED),
    ],
)
def test_labelled(text):
    assert read_text(text) == NAMED


@pytest.mark.parametrize(
    ("text", "rows", "cols"),
    [
        ("Up,7,2\nDown,-1,6", "Up Down", "A B"),
        ("Up: 7, 2\nDown: -1, 6", "Up Down", "A B"),
        ("L,R\n7,2\n-1,6", "A B", "L R"),
        ("      L R\n[1,]  7 2\n[2,] -1 6", "A B", "L R"),
        ("   [,1] [,2]\nUp  7 2\nDown -1 6", "Up Down", "A B"),
        (",0,1\n0,7,2\n1,-1,6", "0 1", "0 1"),
        ("   0  1\n0  7  2\n1 -1  6", "0 1", "0 1"),
        ("Fingers,1,2\n1,7,2\n2,-1,6", "1 2", "1 2"),
        ("Rose,1,2\nUp,7,2\nDown,-1,6", "Up Down", "1 2"),
        ("Strategy,L,R\n1,7,2\n2,-1,6", "1 2", "L R"),
        (",L,R\n10,7,2\n20,-1,6", "10 20", "L R"),
        (",10,20\nUp,7,2\nDown,-1,6", "Up Down", "10 20"),
        ("Rose\\Colin,10,20\n5,7,2\n9,-1,6", "5 9", "10 20"),
        (",3-0,2-1\n4-0,7,2\n3-1,-1,6", "4-0 3-1", "3-0 2-1"),
        (",Min,Max\nNone,7,2\nNA,-1,6", "None NA", "Min Max"),
    ],
)
def test_partial_and_numeric_names(text, rows, cols):
    assert read_text(text) == Game(PLAIN, rows.split(), cols.split())


@pytest.mark.parametrize(
    ("text", "payoffs"),
    [
        ("5", [[5]]),
        ("1 2 3", [[1, 2, 3]]),
        ("[1, 2, 3]", [[1, 2, 3]]),
        ("1;2;3", [[1], [2], [3]]),
        ("1\n2\n3", [[1], [2], [3]]),
        ("[[1], [2]]", [[1], [2]]),
        ("2 3\n5 0 1\n0 5 1", [[5, 0, 1], [0, 5, 1]]),
        ("matrix(c(1, 2, 3, 4, 5, 6), nrow=2)", [[1, 3, 5], [2, 4, 6]]),
        ("A,1,2\nB,3,0", [[1, 2], [3, 0]]),
        ("A,B\n1,3\n2,0", [[1, 3], [2, 0]]),
        ("Go left 1 2\nGo right 3 0", [[1, 2], [3, 0]]),
        ("1 1/2\n0 1", [[1, "1/2"], [0, 1]]),
        ("1 1/2, 2\n0, ½", [["3/2", 2], [0, "1/2"]]),
        ("1,5 2,25\n3 4", [["1.5", "2.25"], [3, 4]]),
        ("1,5;1,250\n3;4", [["1.5", "1.25"], [3, 4]]),
        ("1.234,5;1.200\n3;4", [["1234.5", 1200], [3, 4]]),
        ("1\xa0234,5;2\n3;4", [["1234.5", 2], [3, 4]]),
        ('"1,200",0.5\n3,4', [[1200, "0.5"], [3, 4]]),
        ("1.200,2\n3,4", [["1.2", 2], [3, 4]]),
    ],
)
def test_numbers_and_shapes(text, payoffs):
    assert read_text(text).payoffs == Game(payoffs).payoffs


@pytest.mark.parametrize("rows", [["R1", "R2"], ["1", "2"]])
def test_a_corner_with_spaces_names_the_players(rows):
    text = "Ada \\ Ben C1 C2\n{} 7 2\n{} -1 6".format(*rows)
    assert read_text(text) == Game(PLAIN, rows, ["C1", "C2"], ["Ada", "Ben"])


@pytest.mark.parametrize(
    "game", [games.morra(), games.war(), games.one_card_poker(), games.advertising()]
)
def test_a_printed_game_can_be_pasted_back(game):
    again = read_text(repr(game))
    assert (again.payoffs, again.rows, again.cols) == (game.payoffs, game.rows, game.cols)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no payoffs"),
        ("hello there", "no payoffs"),
        (",Left,Right", "no payoffs"),
        ("[]", "empty"),
        ("[[1, 2], []]", "Row 2 is empty"),
        ("7 2; -1", "Row 2 has 1 entry, but row 1 has 2"),
        ("7\n-1,6\n3,4", "Row 1 has 1 entry"),
        ("Up,7\nDown,-1,6", "Row 1 has 1 entry"),
        ("Up 7 2\nDown,-1,6\nMid,1,1", "Row 1 has"),
        (",A,B\nUp,7,2\nDown", "Row 3 has 0 entries"),
        (",A,B\nUp,,\nDown,1,2", "Row 2 has 0 entries"),
        (",A,B\nUp,x,y\nDown,1,2", "Row 2, column 2: 'x' is not a number"),
        (",A,B,C\nUp,7,2,\nDown,1,2,", "Row 2, column 4: it is empty"),
        (",A,,C\nUp,7,2,1\nDown,1,2,1", "Row 1, column 3: this column has no name"),
        ("7,,2\n1,2,3", "Row 1, column 2: it is empty"),
        (",2\n-1,6", "Row 1, column 1: it is empty"),
        ("7,2\n,6", "Row 2, column 1: it is empty"),
        ("x,2\n-1,6", "Row 1, column 1: 'x' is not a number"),
        ("L R\nseven 0 2\n2 -2 2", "Row 2, column 1: 'seven' is not a number"),
        ("7 x\n-1 6", "Row 1, column 2: 'x' is not a number"),
        ("NaN,NaN\n1,2", "Row 1, column 1: 'NaN' is not a number"),
        ("nan,1\nnan,2", "Row 1, column 1: 'nan' is not a number"),
        ("(5),1\n(3),2", "minus sign"),
        ("1-Feb,3-Apr\n1,2", "Row 1, column 1: '1-Feb' is a date"),
        ("Title\n\n1,01/02/2024\n1,2", "Row 3, column 2: '01/02/2024' is a date"),
        ("1 1/0\n1 2", "divides by zero"),
        ("1 1e999999999\n1 2", "Row 1, column 2: the exponent"),
        ("1,200;2\n3;4", "Write 1200 or 1.2000"),
        ("1.200;2\n3;4", "Write 1200 or 1.2000"),
        ("3,3\t0,5\n5,0\t1,1", "a decimal or a payoff for each player"),
        ("(3,3) (0,5)\n(5,0) (1,1)", "not zero-sum.*6 at row 1, column 1.*5 at row 1, column 2"),
        ("Kicker,1,2\nA,7,2\nB,-1,6", "row 1 could hold payoffs or names"),
        (",A,B\nUp,7,2\nDown,-1,6\nTotal,6,8", "Total may not belong to the game"),
        (",A,B,Row min\nUp,7,2,2\nDown,-1,6,-1", "Row min may not belong to the game"),
        (",A,A\nUp,7,2\nDown,-1,6", "both called 'A'"),
        ("[[7, 2], [-1, 6]", "closing bracket ] is missing"),
        ("[[7, 2), [-1, 6]]", "no partner"),
        ("[[7, 2], [-1, 6]] * 2", "outside the rows"),
        ("[[7, x], [-1, 6]]", "Row 1, column 2"),
        (r"\frac{1}{2}\begin{pmatrix} 7 & 2 \\ -1 & 6 \end{pmatrix}", "factor"),
        (r"\begin{pmatrix} 7 & 2 \\ -1 & 6 \end{pmatrix}^T", "power"),
        ("2 4\n5 0 1\n0 5 1", "Row 1 has 2 entries"),
        ("matrix(c(1, 2, 3), nrow=2)", "3 entries in c.* do not fit"),
        ("matrix(c(1, 2, 3), ncol=4)", "3 entries in c.* do not fit"),
        ("matrix(c(1, 2), nrow=n)", "give only nrow, ncol and byrow"),
        ("  [,1]\n[1,] 7\n  [,2]\n[1,] 2", "in parts"),
        (",1,2,3\nUp,7,2\nDown,-1,6", "Row 2, column 4: it is empty"),
        ("\begin{bmatrix} 7 & \frac{4}{2} \\ -1 & 6 \\end{bmatrix}", 'Write it as r"..."'),
        (r"7 & 2 \\ -1 & 6", "'&' is not a number"),
        (",,Colin,\n,,L,R\nRose,Up,7,2\n,Down,-1,6", "Row 2, column 2: this column has no name"),
        ("Firm A \\ Firm B L R\nUp 7 2\nDown -1 6", "Put a name that has spaces in quotes"),
        ('EFG 2 R "tree"', "game tree"),
    ],
)
def test_refusals_name_the_place_and_the_cause(text, message):
    with pytest.raises(GameError, match=message):
        read_text(text)


@pytest.mark.parametrize(
    ("unit", "times", "message"),
    [
        ("1,2\n", 1001, "more than 1000 rows"),
        ("1,2\n", 200_000, "more than 1000 rows"),
        ("1,", 1001, "more than 1000 columns"),
        ("1 ", 200_000, "more than 1000 columns"),
        ("1;", 200_000, "more than 1000 rows"),
        ("[1],", 200_000, "more than 1000 entries"),
        ("[", 200_000, "too deeply"),
        ("9", 1001, "more than 1000 digits"),
        ("9", 200_000, "too long"),
        (" ", 30_000_001, "larger than 30 MB"),
    ],
)
def test_limits(unit, times, message):
    with pytest.raises(GameError, match=message):
        read_text(unit * times)


def size_line(matrix):
    return [str(len(matrix) - 1), str(len(matrix[0]))]


MATRICES = st.integers(1, 4).flatmap(
    lambda n: st.lists(
        st.lists(st.fractions(-99, 99, max_denominator=6), min_size=n, max_size=n),
        min_size=1,
        max_size=4,
    )
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(MATRICES, st.sampled_from([",", ", ", ";", "\t", " ", " | "]), st.booleans())
def test_any_table_survives_being_written_down(matrix, separator, labelled):
    game = Game(matrix)
    lines = [list(map(str, row)) for row in matrix]
    if labelled:
        lines = [["", *game.cols]] + [[x, *line] for x, line in zip(game.rows, lines, strict=True)]
    elif len(lines) == 1:
        separator = ","
    found = text_readings("\n".join(map(separator.join, lines)))
    assert found.choose(game.shape).game == game
    # Only a first row that is a size, or counts from 0, leaves any doubt.
    assert found.game or lines[0] in (["0", "1", "2", "3"][: len(lines[0])], size_line(matrix))


PIECES = [*'0127-.,,;;  \t\n\n\n/[]()|&"\\', "Up", "Rose", "Game", "NaN", "\\\\", "1,2\n", ",A,B\n"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_a_game_or_one_line_of_complaint(text):
    try:
        game = read_text(text)
    except GameError as error:
        assert str(error) and "\n" not in str(error)
    else:
        assert all(type(x) is Fraction for row in game.payoffs for x in row)
