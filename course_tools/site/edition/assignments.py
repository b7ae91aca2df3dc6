"""The page of a course's assignments, and the ways to it."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from ...content.markdown import when
from .model import Handout, being_built

PAGE = "assignments"
_HOW = (
    "Each assignment opens in your browser, with nothing to install. Your work is saved in that "
    "browser only, so press <b>Download my work</b> when you have finished, and hand in that file."
)


def links(handout: Handout, top: str, has_lite: bool) -> str:
    """Links that open and download an assignment, from a page where `top` leads to the site's."""
    found = []
    for place in handout.notebooks:
        name = escape(place) if len(handout.notebooks) > 1 else ""
        words = f"Do the homework{name and ': '}{name.removesuffix('.ipynb')}"
        found.append(f'<a class="open-page" href="{top}{quote(handout.page(place))}">{words}</a> ')
        if has_lite:
            address = f"{top}lite/lab/index.html?path={quote(handout.path(place))}"
            words = f"Open {name or 'the notebook'}"
            found.append(f'<a class="open-notebook" href="{address}">{words}</a> ')
    downloads = (
        f'<a href="{top}notebooks/{quote(handout.path(place))}" download>'
        f"Download <strong>{escape(place)}</strong></a>"
        for place in sorted(handout.files, key=lambda place: place not in handout.notebooks)
    )
    return "".join(found) + " · ".join(downloads) + " "


def _section(handout: Handout, has_lite: bool) -> str:
    due = f'<p class="due">Due {when(handout.due)}</p>' if handout.due else ""
    return (
        f'<section id="assignment-{escape(handout.name)}"><h2>{escape(handout.title)}</h2>{due}'
        f'<p class="notebook-link">{links(handout, "", has_lite)}</p></section>'
    )


def _page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    if handouts := being_built().handouts.values():
        has_lite = app.config.html_context["has_lite"]
        body = (
            '<section id="assignments" class="mathjax_ignore"><h1>Assignments</h1>'
            f"<p>{_HOW}</p>"
            f"{''.join(_section(x, has_lite) for x in handouts)}</section>"
        )
        yield PAGE, {"title": "Assignments", "body": body}, "page.html"


def _add_to_sidebar(app: Sphinx, config: Config) -> None:
    if being_built().handouts:
        config.templates_path = [*config.templates_path, str(Path(__file__).parent / "templates")]
        for parts in config.html_sidebars.values():
            parts.insert(-1, "assignments-link.html")


def _add_to_front_page(app: Sphinx, page: nodes.document, name: str) -> None:
    if being_built().handouts and name == app.config.root_doc:
        link = f'<a href="{app.builder.get_relative_uri(name, PAGE)}">Your assignments</a>'
        line = nodes.raw("", f'<p class="notebook-link">{link}</p>', format="html")
        if opening := page.next_node(lambda x: isinstance(x, nodes.paragraph) and not x["classes"]):
            opening.parent.insert(opening.parent.index(opening), line)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _add_to_sidebar)
    app.connect("doctree-resolved", _add_to_front_page)
    app.connect("html-collect-pages", _page)
