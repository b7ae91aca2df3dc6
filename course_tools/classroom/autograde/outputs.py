"""A student's outputs, made safe to open in the formgrader.

The formgrader shows HTML as it is, and a script there could change marks. So only text and
bitmaps are kept.
"""

import re
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode

from ...sandbox.interface import Reply

_MAX_TEXT = 20_000
_MAX_OUTPUTS = 40
_MAX_PICTURE = 2_000_000
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


def safe_outputs(reply: Reply, earlier: Sequence[NotebookNode]) -> list[NotebookNode]:
    """The outputs that there is room for after a cell's earlier ones. Errors always fit."""
    outputs: list[NotebookNode] = []
    room = _MAX_TEXT - sum(len(x.get("text", "")) for x in earlier)
    for kind, content in reply.outputs:
        full = room <= 0 or len(earlier) + len(outputs) >= _MAX_OUTPUTS
        if kind == "error" and not any(x.output_type == "error" for x in outputs):
            outputs.append(error_output(_text(content.get("ename")), _text(content.get("evalue"))))
        # nbgrader gives a test 0 for anything on stderr, even a harmless warning.
        elif kind == "stream" and not full:
            text = _text(content.get("text"), room)
            room -= len(text)
            outputs.append(NotebookNode(output_type=kind, name="stdout", text=text))
        elif kind in ("display_data", "execute_result") and (kind != "display_data" or not full):
            data = content["data"] if isinstance(content.get("data"), dict) else {}
            kept = _pictures(data) | {"text/plain": _text(data.get("text/plain")) or " "}
            outputs.append(NotebookNode(output_type=kind, data=kept, metadata={}))
            if kind == "execute_result":
                outputs[-1]["execution_count"] = None
    return outputs[: 2 * _MAX_OUTPUTS]


def error_output(name: str, words: str) -> NotebookNode:
    return NotebookNode(
        output_type="error", ename=name, evalue=words, traceback=[f"{name}: {words}"]
    )


def _pictures(bundle: Any) -> dict[str, str]:
    found = bundle.items() if isinstance(bundle, dict) else ()
    return {
        kind: data
        for kind, data in found
        if kind in ("image/png", "image/jpeg") and isinstance(data, str)
        if len(data) <= _MAX_PICTURE and _BASE64.fullmatch(data)
    }


def _text(value: object, most: int = _MAX_TEXT) -> str:
    text = value.encode(errors="replace").decode() if isinstance(value, str) else ""
    return text if len(text) <= most else text[:most] + "\n[The rest is cut.]\n"
