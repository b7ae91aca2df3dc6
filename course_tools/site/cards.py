"""The HTML that the build writes round practice problems and progress. Scripts wake it up."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

from ..browser.lab import CLASSICS, Size
from ..browser.practice import offered, pose, solution
from ..exercises.kit.chapter import Family

# MathJax would otherwise read "$5 or $6" in a story as LaTeX.
_PIECE = "ct-piece tex2jax_ignore mathjax_ignore"


class ProgressRow(NamedTuple):
    code: str
    title: str
    address: str


def _asleep(need: str) -> str:
    return (
        f'<p class="ct-asleep">{need} needs JavaScript, in a recent Chrome, Edge, Firefox or '
        "Safari, and the book on a web server.</p>"
    )


def button(action: str, words: str, more: str = "") -> str:
    return f'<button type="button" data-action="{action}"{more}>{words}</button>'


CHECK = '<button class="ct-main">Check</button>'
HINT = button("hint", "Hint", " data-instant")


def practice(chapter: str, lab: str) -> str:
    return (
        f'<div class="ct-practice {_PIECE}" id="practice-{escape(chapter)}">'
        '<p class="ct-awake ct-quiet">Type fractions such as 2/7, or decimals to three places. '
        "In a mix, an empty box counts as 0. "
        f'For a game of your own, try the <a href="{escape(lab)}">game lab</a>. '
        '<span class="ct-tally"></span></p>'
        f"{_asleep('Marking')}{''.join(map(_card, offered(chapter)))}</div>"
    )


def _card(family: Family) -> str:
    name, title = escape(family.name), escape(family.title)
    buttons = [
        HINT,
        button("solution", "Solution", ' data-instant aria-expanded="false"'),
        button("another", "Another one"),
    ]
    # With autocomplete, a browser would put a later problem's entries back into the first.
    return (
        '<form class="ct-card" method="dialog" autocomplete="off" '
        f'data-family="{name}" aria-label="{title}">'
        f'<p class="ct-title"><b>{title}</b> <span class="ct-count ct-awake"></span></p>'
        f'<div class="ct-problem" tabindex="-1">{pose(family.name, 1)}</div>'
        f'<div class="ct-buttons ct-awake">{CHECK}'
        f"{''.join(buttons)}</div>"
        '<div class="ct-status" role="status"></div>'
        f'<div class="ct-solution" hidden>{solution(family.name, 1)}</div></form>'
    )


def progress(chapters: Sequence[ProgressRow]) -> str:
    rows = []
    for code, title, address in chapters:
        names = [family.name for family in offered(code)]
        link = f"{address.partition('#')[0]}#practice-{code}"
        rows.append(
            f'<li data-families="{escape(" ".join(names))}">'
            f'<a href="{escape(link)}">{escape(title)}</a>'
            f'<progress class="ct-awake" max="{len(names)}" value="0" aria-hidden="true">'
            f'</progress><span class="ct-count ct-quiet">{len(names)} kinds of problem</span></li>'
        )
    return (
        f'<div class="ct-progress {_PIECE}">{_asleep("Keeping your progress")}'
        f'<ul>{"".join(rows)}</ul><p class="ct-tally ct-awake"></p>'
        f'<div class="ct-buttons ct-awake">{button("export", "Export")}'
        f"{button('import', 'Import')}{button('reset', 'Reset my progress')}"
        '<input type="file" hidden></div>'
        '<div class="ct-status" role="status"></div></div>'
    )


def lab() -> str:
    options = "".join(f'<option value="{x}">{escape(CLASSICS[x].title)}</option>' for x in CLASSICS)
    menus = [
        '<label class="ct-entry"><span>Or pick a classic</span><select id="ct-classic">'
        f'<option value="">Choose…</option>{options}</select></label>'
    ]
    menus += [
        _size_menu(name, parameter, size)
        for name, classic in CLASSICS.items()
        for parameter, size in classic.sizes.items()
    ]
    page = Template(Path(__file__).with_name("lab.html").read_text(encoding="utf-8"))
    return page.substitute(classics="".join(menus))


def _size_menu(classic: str, parameter: str, size: Size) -> str:
    options = (f"<option{' selected' * (k == size.usual)}>{k}</option>" for k in size.choices)
    return (
        f'<label class="ct-entry" data-classic="{classic}" hidden><span>{escape(size.label)}</span>'
        f'<select name="{parameter}">{"".join(options)}</select></label>'
    )
