"""Leaving chapters out. The rest keep their numbers, so Theorem 4.2 is always the same one."""

from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx_external_toc.api import SiteMap

from .model import being_built


def numbered_pages(toc: SiteMap) -> list[str]:
    return [page for part in toc.root.subtrees if part.numbered for page in part.files()]


def _with_sections(toc: SiteMap, page: str) -> Iterator[str]:
    yield page
    for section in toc[page].child_files():
        yield from _with_sections(toc, section)


def _leave_out(app: Sphinx, config: Config) -> None:
    """Note each page's chapter number, as kept or left out, and shorten the table of contents."""
    edition, toc = being_built(), config.external_site_map
    numbers = {x: k for k, x in enumerate(numbered_pages(toc), 1) if edition.chapters}
    numbers |= {x: 0 for x in toc.root.child_files() if x.removesuffix(".md") in edition.left_out}
    for chapter, number in numbers.items():
        is_kept = Path(chapter).stem in edition.chapters
        for page in _with_sections(toc, chapter):
            name = page.removesuffix(Path(page).suffix)
            (config.kept_pages if is_kept else config.left_out_pages)[name] = number
            if not is_kept:
                config.exclude_patterns = [*config.exclude_patterns, f"{name}.*"]
        for part in toc.root.subtrees:
            part.items = [x for x in part.items if is_kept or x != chapter]
    toc.root.subtrees = [part for part in toc.root.subtrees if part.items]


def _restore_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx has just counted from 1, and has put each number in four places."""
    for page, chapter in app.config.kept_pages.items():
        for numbers in (env.toc_secnumbers[page], *env.toc_fignumbers.get(page, {}).values()):
            numbers.update({key: (chapter, *old[1:]) for key, old in numbers.items() if old})
        for node in (env.titles[page], *env.tocs[page].findall(nodes.reference)):
            if old := node.get("secnumber"):
                node["secnumber"] = [chapter, *old[1:]]
    return []


def setup(app: Sphinx) -> None:
    app.add_config_value("kept_pages", {}, "env")
    app.add_config_value("left_out_pages", {}, "env")
    # Each of these follows sphinx_external_toc's own step.
    app.connect("config-inited", _leave_out, priority=901)
    app.connect("env-get-updated", _restore_numbers, priority=900)
