"""The `{notebook}` directive, and the notebooks that the site then offers."""

import hashlib
import os
from pathlib import Path
from urllib.parse import quote

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from ..content.files import write_atomic
from ..content.installer import add_installer, without_installer
from ..content.student_copy import student_copy
from ..errors import CourseError
from .building import URL_SETTING
from .chapter_notebook import chapter_notebook
from .edition import assignments
from .edition.choosing import stock_notebooks
from .edition.model import Handout, being_built
from .lite import build_lite
from .lite_kernel import kernel_wheels

_LOG = logging.getLogger(__name__)
_IN_BROWSER = (
    "<span>It checks your answers as you go, in your browser. Nothing is installed.</span>"
)
_IN_JUPYTER = "<span>It checks your answers as you go. Open it in the course’s JupyterLab.</span>"
_IS_SET = '<span>It is one of <a href="{top}assignments.html">your assignments</a>.</span>'
_WITHHELD = "<span>Your instructor will hand out this notebook.</span>"
_RUN_CHAPTER = (
    '<span>You can also <a href="{top}lite/lab/index.html?path=chapters/{page}.ipynb">open this '
    "chapter as a notebook</a>, to change its examples and run them.</span>"
)


class Links(nodes.General, nodes.Element):
    """Stands in for a notebook's links until it is known whether the site has JupyterLite."""


class NotebookLink(SphinxDirective):
    """`{notebook} NAME`: links that open and download the student copy of an assignment."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        if not (source := _source(self.env.app, name)).is_file():
            _LOG.warning("there is no notebook %s", source, location=self.get_location())
            return []
        self.env.metadata[self.env.docname].setdefault("notebooks", []).append(name)
        return [Links(name=name)]


def _source(app: Sphinx, name: str) -> Path:
    return stock_notebooks(Path(app.srcdir)) / name / f"{name}.ipynb"


def _offered(app: Sphinx) -> dict[str, list[str]]:
    """The notebooks that each page offers."""
    pages = sorted(app.env.metadata.items())
    return {page: about["notebooks"] for page, about in pages if "notebooks" in about}


def _fetch_kernel(app: Sphinx, _: object) -> list[str]:
    """This gives the pages to write again, since an earlier build may have been offline."""
    app.config.html_context["has_lite"] = False
    if (_offered(app) or being_built().handouts) and app.builder.name == "html":
        try:
            app.config.html_context["has_lite"] = bool(kernel_wheels())
        except CourseError as error:
            # Not a warning: the book works, and must build when warnings are errors.
            _LOG.info(f"Note: {error}, so the book's notebooks can only be downloaded")
    return list(_offered(app))


def _write_links(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    edition, has_lite = being_built(), app.config.html_context["has_lite"]
    top = "../" * docname.count("/")
    has_code = any("cell_input" in x["classes"] for x in doctree.findall(nodes.container))
    for node in list(doctree.findall(Links)):
        if (name := node["name"]) in edition.withheld:
            links = _WITHHELD
        elif handout := edition.handouts.get(name):
            links = assignments.links(handout, top, has_lite) + _IS_SET.format(top=top)
        else:
            stock = Handout(name, name, None, {f"{name}.ipynb": b""})
            links = assignments.links(stock, top, has_lite)
            links += _IN_BROWSER if has_lite else _IN_JUPYTER
        if has_lite and has_code:
            links += _RUN_CHAPTER.format(top=top, page=quote(Path(docname).name))
        html = f'<p class="notebook-link screen-only">{links}</p>'
        node.replace_self(nodes.raw("", html, format="html"))


def _write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    site, edition = Path(app.outdir), being_built()
    url = os.environ.get(URL_SETTING) or app.config.html_baseurl
    downloads, chapters = _course_files(app.builder.get_target_uri(assignments.PAGE), url), {}
    for docname, names in _offered(app).items():
        page = app.builder.get_target_uri(docname)
        for name in sorted(set(names) - {*edition.handouts, *edition.withheld}):
            path = f"{name}.ipynb"
            downloads[path] = _published(student_copy(_source(app, name)), path, page, url)
        path = f"chapters/{Path(docname).name}.ipynb"
        chapter = chapter_notebook(site / f"{docname}.html")
        if any(cell.cell_type == "code" for cell in chapter.cells):
            chapters[path] = _published(chapter, path, page, url)
    for path, content in downloads.items():
        write_atomic(site / "notebooks" / path, content)
    if app.config.html_context["has_lite"]:
        build_lite(site, app.config.project, {**downloads, **chapters})


def _course_files(page: str, url: str) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for handout in being_built().handouts.values():
        files |= {handout.path(place): data for place, data in handout.files.items()}
        for place in handout.notebooks:
            notebook, path = nbformat.reads(handout.files[place].decode(), 4), handout.path(place)
            for cell in notebook.cells if url else ():  # It may name another site than this.
                cell.source = without_installer(cell.source)
            files[path] = _published(notebook, path, page, url)
    return files


def _published(notebook: NotebookNode, path: str, page: str, url: str) -> str:
    """The notebook's text, with a stamp by which a student's copy is known to be out of date."""
    cells = [x.source for x in notebook.cells]
    cells += [x["data"]["text/plain"] for cell in notebook.cells for x in cell.get("outputs", [])]
    edition = hashlib.sha256(repr(cells).encode()).hexdigest()[:16]
    notebook.metadata["course_tools"] = {"path": path, "page": page, "edition": edition}
    if url:
        add_installer(notebook, url)
    return str(nbformat.writes(notebook)) + "\n"


def setup(app: Sphinx) -> None:
    app.add_directive("notebook", NotebookLink)
    app.connect("env-updated", _fetch_kernel)
    app.connect("doctree-resolved", _write_links)
    app.connect("build-finished", _write_notebooks)
