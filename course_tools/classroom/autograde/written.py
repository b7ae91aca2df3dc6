"""All that a marker must see of an answer: its cells, other files, what it drew and printed."""

import mimetypes
import re
from collections.abc import Container, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ...content.paper import name_of
from ...content.safe_html import pictures_in
from ..collect.files import SECRET, is_notebook
from ..course.master import Master
from ..course.results import DRAWN
from .repair import is_students

DRAWS = re.compile(r"matplotlib|\bplt\.|\bplot\(|attachment:|data:image/|\bImage\(")


def with_neighbours(
    answer: NotebookNode, cells: Sequence[NotebookNode], given: Container[str] = ()
) -> list[NotebookNode]:
    """The answer's cell, and the student's new cells beside it, as far as any text `given`."""
    at = next(k for k, cell in enumerate(cells) if cell is answer)
    above, below = (
        list(takewhile(lambda x: is_students(x) and not (name_of(x) or x.source in given), side))
        for side in (cells[:at][::-1], cells[at + 1 :])
    )
    return [*above[::-1], answer, *below]


def cells_of_answer(answer: NotebookNode, cells: Sequence[NotebookNode]) -> list[NotebookNode]:
    """The answer with its neighbours and, if those draw nothing, any of the student's that do.

    A blank answer gets a final 0, so work that may belong to it is always put before the marker.
    """
    found = with_neighbours(answer, cells)
    if not drawn_by(found):
        found += [x for x in cells if is_students(x) and x not in found and DRAWS.search(x.source)]
    return found


def other_files(files: Mapping[Path, Path], master: Master) -> dict[Path, Path]:
    """What came beside the notebook, but for other notebooks and the assignment's own files."""
    return {
        place: path
        for place, path in files.items()
        if not (place in master.files or place.name == SECRET or is_notebook(place.name))
    }


def show_other_files(graded: Sequence[NotebookNode], files: Mapping[Path, Path]) -> None:
    """A photo or a PDF beside the notebook may be any written answer, so add it to each one."""
    answers = [x for x in graded if is_solution(x)]
    shown = {name for cell in answers for name in pictures_in(cell, files)}
    for place, path in files.items():
        name = place.as_posix()
        if name in shown or place.suffix == ".py":
            continue
        words = f"Also handed in: `{name}`, of {path.stat().st_size:,} bytes."
        is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
        for cell in answers:
            if cell.cell_type == "code":
                cell.source += f"\n\n# {words}"
            else:
                cell.source += f"\n\n{words}" + f"\n\n![]({quote(name)})" * is_picture


def drawn_by(cells: Sequence[NotebookNode]) -> dict[str, str]:
    """The pictures in these cells' outputs, as data URIs."""
    bundles = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
    pictures = [x for bundle in bundles for x in bundle.items() if x[0].startswith("image/")]
    return {
        f"{DRAWN}{k}": f"data:{kind};base64,{data}" for k, (kind, data) in enumerate(pictures, 1)
    }


def printed_by(cells: Sequence[NotebookNode]) -> str:
    """The text in these cells' outputs, with any error."""
    texts = []
    for output in (x for cell in cells for x in cell.get("outputs", [])):
        data = output.get("data", {})
        if output.output_type == "error":
            texts.append(f"{output.ename}: {output.evalue}")
        elif not any(kind.startswith("image/") for kind in data):
            texts.append(output.get("text") or data.get("text/plain", ""))
    return "\n".join(x.rstrip() for x in texts if x.strip())
