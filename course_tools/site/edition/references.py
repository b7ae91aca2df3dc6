"""A reference into a chapter that is left out becomes plain words. Any other is left to Sphinx."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util import docname_join

from ...wording import capital

# A chapter that is left out is never run, so its labels are read from its text.
_LABELS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^\((?P<label>\S+)\)=\s*(?:#+ (?P<title>.+))?",
        r"\{(?:\w+:)?(?P<kind>\w+)\}(?P<title>.*)\n(?: *:.*\n)*? *:(?:label|name): *(?P<label>\S+)",
        r"(?P<kind>figure):\s+(?:.*\n\s+){0,4}?\{?name: *(?P<label>[\w-]+)",
        r"\$\$ *\((?P<label>[\w:-]+)\) *$",
    )
]
_ABSENT = "(not in this edition)"


class _Target(NamedTuple):
    chapter: int
    kind: str
    title: str


@cache
def targets_in(source: Path, page: str, chapter: int) -> dict[str, _Target]:
    files = (x for x in source.glob(f"{page}.*") if x.suffix in (".md", ".rst", ".ipynb"))
    text = "".join(x.read_text(encoding="utf-8") for x in files)
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    targets = {page: _Target(chapter, "", heading[1] if heading else "")}
    for found in (x.groupdict("") for pattern in _LABELS for x in pattern.finditer(text)):
        target = _Target(chapter, found.get("kind", ""), found.get("title", "").strip())
        targets[found["label"].lower()] = target
    return targets


def _left_out(app: Sphinx, reference: pending_xref) -> _Target | None:
    label = reference["reftarget"]
    if reference["reftype"] == "doc":
        label = docname_join(app.env.docname, label)
    for page, chapter in app.config.left_out_pages.items():
        target = targets_in(Path(app.srcdir), page, chapter).get(label.lower())
        if target and reference["reftype"] != "term":
            return target
    return None


def _words(reference: pending_xref, target: _Target) -> list[nodes.Node]:
    chapter = f"Chapter {target.chapter} of " * bool(target.chapter) + "the full book"
    if reference.astext() == "Chapter %s":
        return [nodes.Text(chapter)]
    if reference.get("refexplicit") and reference["reftype"] != "numref":
        (own,) = reference.children
        return [*own.children, nodes.Text(f" {_ABSENT}")]
    if target.title and not target.kind:
        return [nodes.Text(f"“{target.title}” {_ABSENT}")]
    if target.title and reference["refdomain"] == "prf":
        words = f"the full book’s {target.kind} “{target.title}”"
    else:
        kind = "equation" if reference["reftype"] == "eq" else target.kind or "passage"
        words = f"{'an' if kind[0] in 'aeiou' else 'a'} {kind} in {chapter}"
    before = reference.parent.children[: reference.parent.index(reference)]
    opens_sentence = re.search(r"(^|[.?!]\s+)\Z", "".join(x.astext() for x in before))
    return [nodes.Text(capital(words) if opens_sentence else words)]


def _trim_front_page(app: Sphinx, page: nodes.document) -> None:
    """Its outline loses the parts that have no chapter left, and it starts readers at one."""
    for reference in page.findall(pending_xref):
        if reference.astext() == "the first chapter" and _left_out(app, reference):
            reference["reftype"] = "doc"
            reference["reftarget"] = "/" + next(iter(app.config.kept_pages))
    # One of its boxes sends instructors to the teaching notes.
    for item in [*page.findall(nodes.definition_list_item), *page.findall(nodes.admonition)]:
        references = list(item.findall(pending_xref))
        if references and all(_left_out(app, x) for x in references):
            item.parent.remove(item)


def _degrade(app: Sphinx, page: nodes.document) -> None:
    if app.env.docname == app.config.root_doc:
        _trim_front_page(app, page)
    for reference in list(page.findall(pending_xref)):
        if target := _left_out(app, reference):
            reference.parent.replace(reference, _words(reference, target))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _degrade)
