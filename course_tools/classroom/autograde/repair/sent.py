"""The notebook that a student sent, read as plain cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import nbformat
from nbformat import NotebookNode

from ....content.installer import without_installer
from ....content.notice import without_notice
from ....errors import quote
from ....exercises.notebook import SEEN_MIME, Seen
from ....reading.file_formats import decode
from ...collect.files import is_notebook
from ...flags import Flag, Ungradable

MAX_NOTEBOOK_MB = 100
_MAX_CELLS = 1000
# Of lists, objects and their entries. Each takes far more memory than its bytes in the file.
_MAX_VALUES = 2_000_000


@dataclass
class Findings:
    """`notes` say what was repaired, and `flags` where the work has a second reading.

    `asked` has the student's copy of each written question that is not the course's.
    """

    notes: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    asked: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Cell:
    """A cell as the student sent it. Of its saved outputs, only `seen` is read."""

    kind: str
    source: str
    labels: list[str] = field(default_factory=list)
    count: int | None = None
    attachments: Any = None
    seen: list[Seen] = field(default_factory=list)

    def as_node(self, metadata: NotebookNode) -> NotebookNode:
        node = NotebookNode(cell_type=self.kind, source=self.source, metadata=metadata)
        if self.kind == "code":
            node.update(outputs=[], execution_count=self.count)
        elif isinstance(self.attachments, dict):
            node["attachments"] = self.attachments
        return node


def candidates(sent: Iterable[Path]) -> list[Path]:
    """The files that are notebooks by name or, failing that, by their first character."""
    files = list(sent)
    if not files:
        raise Ungradable("The submission holds no file.")
    notebooks = [path for path in files if is_notebook(path.name)]
    notebooks = notebooks or [path for path in files if _start(path).startswith(b"{")]
    if not notebooks:
        kind = "a PDF" if _start(files[0]).startswith(b"%PDF") else "not a notebook"
        raise Ungradable(f"{quote(files[0].name)} is {kind}. Ask for the .ipynb file.")
    return notebooks


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \r\n\t")


def read_cells(path: Path) -> list[Cell]:
    name = quote(path.name)
    if path.stat().st_size > MAX_NOTEBOOK_MB * 2**20:
        raise Ungradable(f"{name} is over {MAX_NOTEBOOK_MB} MB. Ask for it with outputs cleared.")
    if _start(path).startswith(b"%PDF"):
        raise Ungradable(f"{name} is a PDF. Ask for the notebook itself.")
    data = path.read_bytes()
    if not data.strip():
        raise Ungradable(f"{name} is empty.")
    if sum(map(data.count, b",[{")) > _MAX_VALUES:
        raise Ungradable(f"{name} holds too much data to read. Ask for it with outputs cleared.")
    try:
        # nbformat.read would also validate, and give a duplicated cell a new id.
        notebook = nbformat.convert(nbformat.reader.reads(decode(data), strict=False), 4)
    except Exception:
        # nbformat fails in many ways on JSON that is not a notebook.
        raise Ungradable(f"{name} is corrupt: it cannot be read as a notebook.") from None
    return cells_of(notebook)


def cells_of(notebook: NotebookNode) -> list[Cell]:
    if len(notebook.cells) > _MAX_CELLS:
        raise Ungradable(f"The notebook has more than {_MAX_CELLS} cells, which is the limit.")
    return [_cell(cell) for cell in notebook.cells]


def _cell(cell: NotebookNode) -> Cell:
    text, count = str(cell.get("source") or ""), cell.get("execution_count")
    metadata = cell["metadata"] if isinstance(cell.get("metadata"), dict) else {}
    graded = metadata.get("nbgrader")
    name = graded.get("grade_id") if isinstance(graded, dict) else None
    # Colab keeps a cell's id in its metadata.
    labels = [name, cell.get("id"), metadata.get("id")]
    text = without_notice(without_installer(text.replace("\r\n", "\n").replace("\0", "")))
    return Cell(
        "code" if cell.get("cell_type") == "code" else "markdown",
        text.encode(errors="replace").decode(),
        [label if isinstance(label, str) else "" for label in labels],
        count if isinstance(count, int) else None,
        cell.get("attachments"),
        _seen(cell),
    )


def _seen(cell: NotebookNode) -> list[Seen]:
    try:
        records = (x.get("data", {}).get(SEEN_MIME) for x in cell.get("outputs", []))
        found = [x for record in records if record for x in record["problems"]]
        # JupyterLite saves no key for a None.
        return [msgspec.convert([x.get(key) for key in Seen._fields], Seen) for x in found]
    except (AttributeError, KeyError, TypeError, msgspec.ValidationError):
        return []
