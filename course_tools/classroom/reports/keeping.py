"""Writing reports and feedback without destroying what the instructor made or edited there."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ...content.files import write_atomic
from ...errors import CourseError
from ...wording import listed
from ..course import Course, stored

Files = Mapping[Path, str | bytes | None]


@dataclass
class Ledger:
    """`written` has a digest of each file that was written, with its name.

    Each place that is `awaited` has a file of marks which `--marks` has not wholly taken in.
    """

    written: list[str] = field(default_factory=list)
    awaited: list[str] = field(default_factory=list)


class Keeper:
    """Looks after the files of one assignment or, with no name, those of the term."""

    def __init__(self, course: Course, name: str = "") -> None:
        self.root, self._path = course.root, course.record(name, "written.json")
        exists = self._path.exists()
        self._ledger = stored.load(self._path, Ledger, "delete it") if exists else Ledger()

    def await_marks(self, given: Iterable[Path], unfinished: Iterable[Path]) -> None:
        others = set(self._ledger.awaited) - set(map(self._place, given))
        self._ledger.awaited = sorted(others | set(map(self._place, unfinished)))
        stored.save(self._path, self._ledger)

    def is_awaited(self, path: Path) -> bool:
        if self._place(path) not in self._ledger.awaited or not path.is_file():
            return False
        return _digest(path, path.read_bytes()) not in self._ledger.written

    def note(self, files: Files) -> None:
        """These are about to be written. Noted first, they are known after an interruption."""
        digests = {_digest(path, _bytes(x)) for path, x in files.items() if x is not None}
        if new := digests.difference(self._ledger.written):
            self._ledger.written += sorted(new)
            stored.save(self._path, self._ledger)

    def write(self, files: Files) -> list[str]:
        """Write each, or for None remove it, and say where any edited file has gone."""
        self.note(files)
        ours, copies = set(self._ledger.written), []
        for path, content in files.items():
            new = None if content is None else _bytes(content)
            try:
                old = path.read_bytes() if path.is_file() else None
                if old == new:
                    continue
                if old is not None and _digest(path, old) not in ours:
                    copies.append(self._copy(path, old))
                if new is None:
                    path.unlink()
                else:
                    write_atomic(path, new)
            except PermissionError:
                # On Windows, a spreadsheet locks the file that it has open.
                raise CourseError(
                    f"{path} cannot be written. If a spreadsheet has it open, close it and run "
                    f"this again. {' '.join(_told(copies))}".strip()
                ) from None
        return _told(copies)

    def keep_edited(self, paths: Iterable[Path]) -> list[str]:
        """Copy any of these that was edited, since something else is about to delete them."""
        found = {path: path.read_bytes() for path in paths}
        ours = set(self._ledger.written)
        return _told(
            [self._copy(x, old) for x, old in found.items() if _digest(x, old) not in ours]
        )

    def _copy(self, path: Path, content: bytes) -> str:
        """It goes outside feedback/, all of which may be sent to students."""
        place = self.root / "kept" / path.relative_to(self.root)
        names = (place.with_stem(f"{place.stem}-{k}") for k in count(1))
        copy = next(x for x in names if not x.exists() or x.read_bytes() == content)
        write_atomic(copy, content)
        return self._place(copy)

    def _place(self, path: Path) -> str:
        path = path.resolve()
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()


def _digest(path: Path, content: bytes) -> str:
    return hashlib.sha256(path.name.encode() + content).hexdigest()[:16]


def _bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def _told(copies: list[str]) -> list[str]:
    words = f"What may hold your own edits was kept before it was replaced: see {listed(copies)}."
    return [words] if copies else []
