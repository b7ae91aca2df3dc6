"""A feedback page as a notebook of Markdown cells, so that its wording is in one place."""

import json
import re
from functools import lru_cache
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from ...display import charts_as_images

_MARKUP = re.compile(r"[&<>\\`*_~\[\]|#=]|@(?=@)|^\s*[-+]|(?<=\d)[.)](?=\s|$)", re.MULTILINE)
_PLAIN_CODE = re.compile(r"[^<`|$\\@\n]+")


def as_notebook(page: str) -> str:
    """One cell for the top of the page, and one for each of its sections."""
    body = page.partition("<main>")[2].rpartition("</main>")[0]
    cells = [
        {"cell_type": "markdown", "id": f"cell-{k}", "metadata": {}, "source": _markdown(html)}
        for k, html in enumerate(re.split(r"(?=<section\b)", body))
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1)


@lru_cache(maxsize=256)
def _markdown(html: str) -> str:
    """Many students have a section in common."""
    soup = BeautifulSoup(charts_as_images(html), "html.parser")
    for mark in soup.select("section > h2 > span + span"):
        mark.insert(0, " — ")
    return str(_Markdown(heading_style="atx").convert_soup(soup)).strip()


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
        code = el.get_text()
        if _PLAIN_CODE.fullmatch(code):
            return f"`{code}`"
        return f"<code>{self.escape(' '.join(code.split()), parent_tags)}</code>"

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        if "_inline" in parent_tags:
            return self.convert_code(el, text, parent_tags)
        code = el.get_text().strip("\n")
        fence = "`" + max(["``", *re.findall("`+", code)], key=len)
        return f"\n\n{fence}\n{code}\n{fence}\n\n"

    def convert_div(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A problem's own HTML was made for Jupyter. No student's text can have this class."""
        is_problem = "ct-blocks" in el.get_attribute_list("class")
        text = str(el).replace("\n", "&#10;") if is_problem else text.strip()
        return f" {text} " if "_inline" in parent_tags else f"\n\n{text}\n\n"

    def convert_summary(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n### {text}\n\n"

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Markdown has no way to write these, and without them 2² would read as 22."""
        return f"<{el.name}>{text}</{el.name}>"

    convert_sub = convert_sup
