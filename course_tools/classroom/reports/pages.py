"""The templates of the pages that instructors, markers and students are given."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...content.chapters import chapter_title
from ...content.safe_html import safe_html
from ...wording import counted, score, two_places


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def macros(template: str) -> Any:
    """A template's macros, as functions that return HTML."""
    return _templates().get_template(template).module


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "number": score,
        "marks": two_places,
        "counted": counted,
        "chapter_title": chapter_title,
    }
    # Canvas's notebook of feedback is made from the page, and needs the TeX.
    templates.filters["markdown"] = partial(safe_html, keep_tex=True)
    return templates
