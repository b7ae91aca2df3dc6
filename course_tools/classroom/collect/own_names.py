"""The id that **Download my work** puts in a file's name, as in 20231234_oddments.ipynb."""

import re
from collections.abc import Callable, Collection

_TYPED_ID = re.compile(rb"""student_id *= *(?:\\"|')?([^"'#\\]*)""")


def without_id(name: str, read: Callable[[], bytes], notebooks: Collection[str]) -> str:
    """The name, less the id that stands just before one of these notebooks' names.

    Canvas puts numbers there too, so it counts as an id only if the notebook holds the same one.

    >>> without_id("ada_7_80_0123_week-4.ipynb", lambda: b"student_id = '0123'", ["week-4"])
    'ada_7_80_week-4.ipynb'
    """
    ending = rf"(?=({'|'.join(map(re.escape, notebooks))})[-\d ()]*\.ipynb)"
    for typed in _TYPED_ID.findall(read()) if re.search(f"_{ending}", name) else ():
        # As `idForName` writes it, in browser/static/notebook.js.
        written = re.sub(r"[^\w@.-]", "", typed.decode(errors="replace")).lstrip(".")[:60]
        if written and (found := re.search(rf"(?<![^_ ]){re.escape(written)}_{ending}", name)):
            return name[: found.start()] + name[found.end() :]
    return name
