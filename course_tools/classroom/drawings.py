"""Code that the instructor marks, such as a plot: finding all of it, and what it drew and printed."""

import re
from collections.abc import Sequence
from itertools import takewhile

from nbformat import NotebookNode

from ..content.paper import name_of
from .repair import is_students

DRAWS = re.compile(r"matplotlib|\bplt\.|\bplot\(|attachment:|data:image/|\bImage\(")


def cells_of_answer(answer: NotebookNode, cells: Sequence[NotebookNode]) -> list[NotebookNode]:
    """The answer's cell and the student's new cells beside it; if those draw nothing, any that do.

    A blank answer gets a final 0, so work that may belong to it is always put before the marker.
    """
    at = next(k for k, cell in enumerate(cells) if cell is answer)
    above, below = (
        list(takewhile(lambda x: is_students(x) and not name_of(x), side))
        for side in (cells[:at][::-1], cells[at + 1 :])
    )
    found = [*above[::-1], answer, *below]
    if not drawn_by(found):
        found += [x for x in cells if is_students(x) and x not in found and DRAWS.search(x.source)]
    return found


def drawn_by(cells: Sequence[NotebookNode]) -> dict[str, str]:
    """The pictures in these cells' outputs, as data URIs."""
    bundles = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
    pictures = [x for bundle in bundles for x in bundle.items() if x[0].startswith("image/")]
    return {f"Plot {k}": f"data:{kind};base64,{data}" for k, (kind, data) in enumerate(pictures, 1)}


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
