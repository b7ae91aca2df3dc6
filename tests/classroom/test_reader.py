"""The reader gives what Python gives, or leaves the work to a sandbox."""

import re

import pytest
from classroom import submissions as s
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools.classroom.autograde.reader import Reader
from course_tools.exercises.answers.plain import to_plain
from course_tools.exercises.notebook import ANSWERS_MIME
from course_tools.sandbox.interface import Unavailable

START = "from fractions import Fraction\na = 3\nb = [1, 2.5]\n"
ATOMS = ["0", "2", "-7", "12", "0.25", "1e300", "'A'", "'1/3'", "a", "b", "c", "...", "None"]
FORMS = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} ** {})", "[{}, {}]", "(-{}, {})"]
FORMS += ["Fraction({}, {})", "{{{}: {}}}"]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def master(make_course):
    return make_course().master(s.NAME)


def read(master, source):
    """The error, if any, and what check 1 then hands in as the value."""
    with Reader(master).session({}, source) as run:
        error = run(source).error
        ((_, shown),) = run("assignment.check(1)").outputs
    return error, shown["data"][ANSWERS_MIME]["answers"]["value"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(EXPRESSIONS)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_what_it_reads_is_what_python_gives(master, expression):
    source, variables, error = f"{START}value_1 = {expression}", {}, ""
    try:
        ours = read(master, source)
    except Unavailable:
        assert re.search(r"\*|1e300", expression)
        return
    try:
        exec(source, variables)
    except Exception as raised:
        error = type(raised).__name__
    assert ours == (error, to_plain(variables.get("value_1")))


@pytest.mark.parametrize(
    "source",
    [
        "x = 9**9**9",
        "x = [0] * 10**10",
        "x = 10**10 * 'a'",
        "x = 2**64\n" + "x = x * x\n" * 40,
        "x = [1]\n" + "x = [x, x]\n" * 60,
        "x = 'ab'\n" + "x = x + x\n" * 60,
        "x = '%999999999d' % 1",
        "x = f'{1:999999999}'",
        "x = 1 << 10**10",
        f"{START}x = Fraction('1e999999999')",
        f"{START}x = Fraction(2) ** Fraction(10**9)",
        f"{START}x = Fraction.__init__",
        "x = " + "-" * 5000 + "1",
        "x = 1\n" * 5000,
        "x = open('proof', 'w')",
        "x = ().__class__",
        "x = _small",
        "x = [i for i in [1]]",
        "x = lambda: 1",
        "x = 1\nx(2)",
        "x = assignment",
        "assignment = 1",
        "x = sum",
        "import os",
        "from fractions import *",
        "from .fractions import Fraction",
        "def f(x=open('proof', 'w')):\n    return ...",
        "@print\ndef f(x):\n    return ...",
        "def f(x):\n    x[open('proof', 'w')] = ...",
        "!ls",
    ],
    ids=lambda source: source[-30:],
)
def test_anything_else_is_left_to_a_sandbox(master, source):
    with pytest.raises(Unavailable):
        read(master, source)


def test_a_programs_stub_is_a_blank(master):
    assert read(master, 'def f(rows, k):\n    """Words."""\n    return ...\nvalue_1 = 2') == (
        "",
        "2",
    )
