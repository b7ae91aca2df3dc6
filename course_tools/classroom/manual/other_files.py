"""The files that came beside a notebook, such as a PDF, for a marker who has only the page."""

import base64
from collections.abc import Iterable
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

from ..collect.files import SECRET, is_notebook, sent_files
from ..course import Coursework
from ..submission import Submission

_MOST_BYTES = 15_000_000


class OtherFile(NamedTuple):
    """`place` is in the course's folder. `data` is base64, or empty if the page has no room."""

    name: str
    place: str
    data: str


def other_files(work: Coursework, students: Iterable[Submission]) -> dict[str, list[OtherFile]]:
    """By the student's id. The smallest go into the page, while it can still be sent by mail."""
    given = {place for master in work.masters for place in master.files}
    sent = [
        (path.stat().st_size, student.person.id, path)
        for student in students
        for place, path in sent_files(work.folder("submitted", student.folder_id or "")).items()
        if not (place in given or place.name == SECRET or is_notebook(place.name))
        if not any(place.as_posix() in cell.pictures for cell in student.cells)
    ]
    found, room = dict[str, list[OtherFile]](), _MOST_BYTES
    for size, student_id, path in sorted(sent):
        room -= size
        data = base64.b64encode(path.read_bytes()).decode() if room >= 0 else ""
        place = Path(relpath(path, work.course.root)).as_posix()
        found.setdefault(student_id, []).append(OtherFile(path.name, place, data))
    return found
