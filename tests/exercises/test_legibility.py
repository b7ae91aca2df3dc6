"""What a sealed assignment says of an answer, given only its form."""

import pytest

from course_tools.exercises import Choice, Grid, Number, Numbers
from course_tools.exercises.marking.legibility import legibility

MIX = Numbers("AB", mix=True)


@pytest.mark.parametrize(
    ("form", "text", "status"),
    [
        *((Number(), x, "short") for x in ["0.15", "-.5", "15%", "15 %", "０．１５", "0,15"]),
        *((Number(), x, "readable") for x in ["0.150", "3/20", "15", "1,500.125", "33.333%"]),
        (MIX, "0.15,0.85", "short"),
        (MIX, "1/3, 0.67", "short"),
        (MIX, "0.333 0.667", "readable"),
        (MIX, "0,1", "readable"),
        (MIX, "0,33; 0,67", "short"),
        (MIX, "0.15", "unreadable"),
        (Grid(), "[[1,2],[3,4]]", "readable"),
        (Choice(["0.5", "1.5"]), "0.5", "readable"),
        (Number(), " ", "blank"),
    ],
)
def test_only_a_short_decimal_gets_a_warning(form, text, status):
    found = legibility(form, text, text)
    assert found.status == status
    assert ("and will be marked" in found.feedback) == (status == "readable")


def test_a_page_is_not_told_how_to_type_python():
    in_python, in_a_page = (legibility(MIX, "x", "x", typed).feedback for typed in (True, False))
    assert in_python == f"{in_a_page} Give {MIX.describe()}."
