"""A feedback page as a notebook of Markdown cells, so that its wording is in one place."""

import json
import re
from functools import lru_cache
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from ....display import charts_as_images

_MARKUP = re.compile(r"[&<>\\`*_~\[\]|#=]|@(?=@)|^\s*[-+]|(?<=\d)[.)](?=\s|$)", re.MULTILINE)
_PLAIN_CODE = re.compile(r"[^<`|$\\@\n]+")

_PROBLEM = re.compile(r'(<div class="ct-blocks.*?)(?=</details>)', re.DOTALL)
# With no kernel named, Jupyter would begin by asking for one.
_METADATA = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def as_notebook(page: str) -> str:
    """One cell for the top of the page, and one for each of its sections."""
    body = page.partition("<main>")[2].rpartition("</main>")[0]
    cells = [
        {"cell_type": "markdown", "id": f"cell-{k}", "metadata": {}, "source": _source(html)}
        for k, html in enumerate(re.split(r"(?=<section\b)", body))
    ]
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def _source(html: str) -> str:
    """A problem's own HTML was made for Jupyter, and is kept. No student's text has its class."""
    return "\n\n".join(
        charts_as_images(piece).replace("\n", "&#10;") if k % 2 else _markdown(piece)
        for k, piece in enumerate(_PROBLEM.split(html))
    )


@lru_cache(maxsize=256)
def _markdown(html: str) -> str:
    """Many students have parts of a page in common."""
    soup = BeautifulSoup(html, "html.parser")
    for mark in soup.select("section > h2 > span + span"):
        mark.string = f" ({mark.text})"
    try:
        return str(_Markdown(heading_style="atx").convert_soup(soup)).strip()
    except (RecursionError, ValueError):
        # One student's odd HTML must not stop everyone's reports.
        return _fenced(soup.text)


def _fenced(text: str) -> str:
    fence = "`" + max(["``", *re.findall("`+", text)], key=len)
    return "\n".join([fence, text.strip("\n"), fence])


class _Markdown(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        """Text must not become markup again. MathJax pairs no dollar that is alone in a span."""
        text = _MARKUP.sub(lambda x: f"{x[0][:-1]}&#{ord(x[0][-1])};", text)
        return text.replace("$", "<span>&#36;</span>")

    def convert_math(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Jupyter removes MathML. A result stored by an earlier release may have no TeX."""
        tex = " ".join(re.sub(r"(?<!\\)%.*", "", str(el.get("alttext", ""))).split())
        tex = tex.replace("<", r"\lt ").replace(">", r"\gt ").strip()
        dollars = "$$" if el.get("display") == "block" else "$"
        return f"{dollars}{tex}{dollars}" if tex else text

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        words = self.escape(" ".join(str(el.get("alt", "")).replace("$", "").split()), parent_tags)
        return f"![{words}]({''.join(str(el['src']).split())})"

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = escape(str(el.get("href", ""))).replace("$", "%24")
        return f'<a href="{"".join(address.split())}">{text}</a>' if address else text

    def convert_code(self, el: Tag, text: str, parent_tags: Any) -> str:
        if _PLAIN_CODE.fullmatch(el.text):
            return f"`{el.text}`"
        return f"<code>{self.escape(' '.join(el.text.split()), parent_tags)}</code>"

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Inside anything else, such as a table or bold type, a fence would not hold."""
        if parent_tags <= {"[document]", "section", "details", "div"}:
            return f"\n\n{_fenced(el.text)}\n\n"
        lines = (self.escape(line, parent_tags) for line in el.text.strip("\n").split("\n"))
        return f"<pre>{'&#10;'.join(lines)}</pre>"

    def convert_summary(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n### {text}\n\n"

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Markdown has no way to write these, and without them 2² would read as 22."""
        return f"<{el.name}>{text}</{el.name}>"

    convert_sub = convert_sup
