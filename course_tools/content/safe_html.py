"""A written answer or a comment as safe HTML, with its mathematics and pictures inside it."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import nh3
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

MAX_PICTURE_MB = 10
_MAX_CHARACTERS = 50_000
PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=\s]+")
_TABLE_RULE = re.compile(r"^[ >]*\|? *:?-+:? *\|", re.MULTILINE)
_INLINE_MATHS = re.compile(r"\$(?=\S)[^$\n]*\S\$(?!\d)")
# In 2*3*4 the stars multiply, but 2*p* has its p in italics.
_TIMES = re.compile(r"(?<=[\w)\]])(?!\*[a-z]\*(?![\w(]))\*\*?(?=[\w(\[]|[-.]\d)", re.ASCII)
_TAGS = {
    "a", "b", "blockquote", "br", "center", "code", "del", "div", "em", "h1", "h2", "h3", "h4",
    "h5", "h6", "hr", "i", "img", "li", "ol", "p", "pre", "s", "span", "strong", "sub", "sup",
    "table", "tbody", "td", "th", "thead", "tr", "u", "ul",
}  # fmt: skip
_MATH_TAGS = {
    "math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot", "mrow",
    "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr",
    "munder", "munderover",
}  # fmt: skip
_MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "accent", "linethickness"}
_ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt", "width"}, "mspace": {"width"}}
_ATTRIBUTES |= {"ol": {"start"}, "li": {"value"}}


def pictures_in(cell: NotebookNode, files: Mapping[Path, Path]) -> dict[str, str]:
    """The pictures pasted into a cell, or named in it and sent beside it, as data URIs."""
    found = {}
    for name, bundle in cell.get("attachments", {}).items():
        for kind, data in bundle.items() if isinstance(bundle, dict) else ():
            found[f"attachment:{name}"] = f"data:{kind};base64,{data}"
    for place, path in files.items():
        kind = mimetypes.guess_type(place.name)[0] or ""
        is_named = kind.startswith("image/") and place.name in unquote(cell.source)
        if is_named and path.stat().st_size <= MAX_PICTURE_MB * 2**20:
            data = base64.b64encode(path.read_bytes()).decode()
            found[place.as_posix()] = f"data:{kind};base64,{data}"
    return {name: uri for name, uri in found.items() if _is_picture(uri)}


def safe_html(markdown: str, pictures: Mapping[str, str], keep_tex: bool = False) -> str:
    """Markdown as HTML that runs no script and fetches nothing. TeX may be kept as `alttext`."""
    if len(PICTURE.sub("", markdown)) > _MAX_CHARACTERS:
        return f"<pre>{escape(markdown)}</pre>"
    if _TABLE_RULE.search(markdown):
        # Jupyter finds the mathematics first, so there a bar in it does not end a table's cell.
        markdown = _INLINE_MATHS.sub(lambda x: re.sub(r"(?<!\\)\|", r"\\vert{}", x[0]), markdown)
    page = BeautifulSoup(_markdown().render(markdown, {"keep_tex": keep_tex}), "html.parser")
    for image in page.find_all("img"):
        address = unquote(str(image.get("src", "")))
        if uri := _picture_at(address, pictures):
            image["src"], image["alt"] = uri, image.get("alt") or "A picture"
        else:
            words = f"[A picture that was not handed in, or cannot be shown: {address[:200]}]"
            link = {"href": address} if address.startswith(("https:", "http:")) else {}
            image.replace_with(page.new_tag("a", attrs=link, string=words))
    return nh3.clean(
        str(page),
        tags=_TAGS | _MATH_TAGS,
        attributes=dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES | {"alttext"}) | _ATTRIBUTES,
        url_schemes={"http", "https", "mailto", "data"},
        attribute_filter=lambda _, name, x: x if name != "href" or _is_link(x) else None,
    )


@cache
def heading_text(heading: str) -> str:
    """A Markdown heading as the plain words that it shows."""
    return BeautifulSoup(safe_html(heading, {}), "html.parser").get_text().strip()


def as_html_cell(cell: NotebookNode, pictures: Mapping[str, str]) -> None:
    """The formgrader shows HTML as it is, and a script there could change marks."""
    cell.pop("attachments", None)
    # As one line, it is not read as Markdown again; and MathJax leaves this class alone.
    html = safe_html(cell.source, pictures).replace("\n", "&#10;")
    cell.source = f'<div class="tex2jax_ignore">{html}</div>'


def _is_link(address: str) -> bool:
    return address.startswith(("https:", "http:", "mailto:"))


def _is_picture(uri: str) -> bool:
    return len(uri) <= MAX_PICTURE_MB * 2**20 * 1.4 and bool(PICTURE.fullmatch(uri))


def _picture_at(address: str, pictures: Mapping[str, str]) -> str:
    if _is_picture(address):
        return address
    # An LMS takes files without their folders.
    path = PurePosixPath(address)
    return "" if _is_link(address) else pictures.get(str(path)) or pictures.get(path.name, "")


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    # With allow_digits off, "$5 or $10" is money.
    markdown.use(dollarmath_plugin, allow_digits=False, double_inline=True, allow_labels=False)
    markdown.use(amsmath_plugin)
    markdown.core.ruler.before("inline", "signs", _keep_signs)
    markdown.inline.ruler.before("emphasis", "times", _times)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        markdown.add_render_rule(kind, _mathematics)
    for kind in ("html_inline", "html_block"):
        markdown.add_render_rule(kind, _html_or_text)
    return markdown


def _keep_signs(state: Any) -> None:
    """The line "- 2" or "> 0" may be working, and "7)" names a question, so those marks stay."""
    for k, token in enumerate(state.tokens):
        if token.type == "list_item_open" and token.info:
            token.attrs["value"] = token.info
        elif token.type in ("list_item_open", "blockquote_open") and token.markup in "-+>":
            text = next(iter(state.tokens[k + 2 : k + 3]), token)
            if text.type == "inline" and re.match(r"[=\d]|[-.(]\d", text.content):
                text.content = f"{token.markup}{' ' * (text.content[0] != '=')}{text.content}"


def _times(state: Any, silent: bool) -> bool:
    if stars := _TIMES.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else stars[0]
        state.pos = stars.end()
    return bool(stars)


def _mathematics(renderer: Any, tokens: Any, k: int, _: Any, env: Any) -> str:
    """MathML, which browsers draw without a script."""
    tex = tokens[k].content
    try:
        maths = str(convert(tex, display="inline" if tokens[k].type == "math_inline" else "block"))
    except Exception:
        # The converter has many errors for TeX that it cannot read.
        return f"<code>{escape(tex)}</code>"
    return maths.replace("<math", f'<math alttext="{escape(tex)}"', 1) if env["keep_tex"] else maths


def _html_or_text(renderer: Any, tokens: Any, k: int, *_: Any) -> str:
    """The sanitiser would drop a tag that it does not allow, so show that as it was typed."""
    text = tokens[k].content
    tags = {x.lower() for x in re.findall(r"</?([^\s/>]*)", text)}
    # In "a<b and c>d" the tag is no tag.
    is_html = tags <= _TAGS and not re.search(r"<\w+ [^=>]*\w[^=>]*>", text)
    return text if is_html else escape(text)
