"""Written answers and comments keep their Markdown, mathematics and pictures, and run nothing."""

from random import Random

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html
from nbformat import NotebookNode

from course_tools.content.safe_html import as_html_cell, safe_html

DOT = "data:image/png;base64,iVBORw0KGgo="
PIECES = [
    "<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "[a](javascript:alert(1))",
    "<a href='data:text/html,x'>a</a>", r"$\href{javascript:alert(1)}{x}$", "![a](//example.org/a)",
    r"$\text{</math><img src=x onerror=alert(1)>}$", "<div onclick='alert(1)'>", "</div>", "```",
    "\n\n", "$$", "$", "<pre>", "<style>", "<svg onload=alert(1)>", "    ", "<!--", "<math>", "`",
]  # fmt: skip


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("It is **so**.", "<strong>so</strong>"),
        (r"$\frac{6}{7}$", "<mfrac>"),
        ("$$\np + q\n$$", 'display="block"'),
        (r"\begin{align} a &= b \end{align}", "<mtable"),
        ("It costs $5 or $10.", "$5 or $10"),
        ("If a<b and c>d", "a&lt;b and c&gt;d"),
        ("x<sub>1</sub>", "<sub>1</sub>"),
        ("<script>go()</script>", "&lt;script&gt;go()"),
        ("$x^1^2$", "<code>x^1^2</code>"),
        ("|a|b|\n|-|-|\n|1|2|", "<td>2</td>"),
        ("|a|b|\n|-|-|\n|$|1-3| = 2$|end|", "<mn>2</mn></mrow></math></td>\n<td>end</td>"),
        ("|a|b|\n|-|-|\n|$5|$10|", "<td>$5</td>\n<td>$10</td>"),
        ("![](attachment:image.png)", DOT),
        ("<img src='pictures/my%20graph.png' width=200>", DOT),
        (f"![]({DOT})", DOT),
        ("![](lost.png)", "not handed in, or cannot be shown: lost.png"),
        ("![](https://example.org/my%20graph.png)", '<a href="https://example.org/my'),
    ],
)
def test_what_was_typed_is_shown(typed, shown):
    assert shown in safe_html(typed, {"attachment:image.png": DOT, "my graph.png": DOT})


def test_a_sign_or_a_number_that_starts_a_line_is_not_lost_to_markdown():
    html = safe_html("- 2 is the value\n+ 3\n\n> 0\n\n>= 1\n\n5) a\n7) b\n\n- words", {})
    page = BeautifulSoup(html, "html.parser")
    assert list(page.stripped_strings) == [
        "- 2 is the value",
        "+ 3",
        "> 0",
        ">= 1",
        "a",
        "b",
        "words",
    ]
    assert [x["value"] for x in page.select("ol li")] == ["5", "7"]


def test_no_mixture_of_markup_runs_a_script_or_fetches_anything():
    random = Random(0)
    for _ in range(400):
        cell = NotebookNode(source="".join(random.choices(PIECES, k=random.randint(1, 7))))
        page = safe_html(cell.source, {})
        as_html_cell(cell, {})
        for tag in BeautifulSoup(page + markdown2html(cell.source), "html.parser").find_all():
            assert tag.name not in ("script", "style", "svg", "img"), cell.source
            assert not any(name.startswith("on") for name in tag.attrs), cell.source
            assert tag.get("href", "https:").startswith("https:"), cell.source
