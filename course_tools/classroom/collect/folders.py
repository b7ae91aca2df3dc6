"""Reading a download's names: by an LMS's pattern, or else as plain folders and files."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..course.people import Identity, People
from . import matching
from .attempts import MAX_BYTES
from .lms import (
    has_lms_name,
    read_download,
    scoped,
)
from .lms.uploads import File, Upload
from .own_names import without_id

_WORK = {".ipynb", ".zip", ".pdf", ".py", ".html", ".docx", ".json"}


@dataclass
class Context:
    """What names are read against. `others` are the course's other assignments."""

    assignment: str
    notebooks: Sequence[str]
    others: Collection[str]
    people: People
    has_roster: bool
    groups: Collection[str]

    def is_known(self, identity: Identity) -> bool:
        return matching.is_known(self.people, scoped(identity, self.assignment))

    def owners(self, key: str) -> set[str]:
        """The ids of the students that a plain name could mean."""
        found = matching.fit(self.people, Identity({"folder": key}))
        return {x.id for x in found.people if found.by != matching.By.DOUBT}

    def without_id(self, file: File) -> File:
        if file.size > MAX_BYTES:
            return file
        name = without_id(file.path[-1], file.read, [*self.notebooks, *self.others])
        return file._replace(path=(*file.path[:-1], name))


def read_names(files: Sequence[File], context: Context) -> tuple[list[Upload], list[File]]:
    """The uploads, and the files that cannot be put down to anyone."""
    uploads, rest = _by_lms(_unwrapped(files, context), context)
    # Beside an LMS's files, a few others are strays and not students' own folders.
    if 3 * len(uploads) >= len({file.path[0] for file in rest}):
        return uploads, rest
    plain, strays = _plain(rest, context)
    return uploads + plain, strays


def _by_lms(files: Sequence[File], context: Context) -> tuple[list[Upload], list[File]]:
    """The LMS says whose a file is. An id in its name could only be mistaken for the LMS's own."""
    bare = [context.without_id(file) for file in files]
    sent = dict(zip(map(id, bare), files, strict=True))
    uploads, rest = read_download(bare, context.is_known, context.groups)
    return [replace(x, file=sent[id(x.file)]) for x in uploads], [sent[id(x)] for x in rest]


def _unwrapped(files: Sequence[File], context: Context) -> Sequence[File]:
    """Without the folders that only wrap everything else. One student's own folder stays."""
    assignments = {context.assignment, *context.others}
    while len(tops := {file.path[0] for file in files}) == 1:
        top, inside = tops.pop(), [file._replace(path=file.path[1:]) for file in files]
        if not all(file.path for file in inside) or context.owners(top):
            break
        if read_download([File((top, "x"), 0, bytes)], context.is_known)[0]:
            break
        folders = {file.path[0] for file in inside if len(file.path) > 1}
        stems = [x.path[0].removesuffix(".ipynb") for x in inside if x.path[0].endswith(".ipynb")]
        one_student = (
            set(context.notebooks) <= set(stems) and len(stems) <= len(context.notebooks) + 1
            if len(stems) > 1
            else folders <= assignments
        )
        wrapper = top.casefold() in (context.assignment.casefold(), "submissions", "submitted")
        if one_student and not (wrapper or _by_lms(inside, context)[0]):
            break
        files = inside
    return files


def _plain(files: Sequence[File], context: Context) -> tuple[list[Upload], list[File]]:
    """ID/…, nbgrader's ID/ASSIGNMENT/…, or files such as ID.ipynb and ID_ASSIGNMENT.ipynb."""
    assignment = context.assignment
    nested = any(len(file.path) > 2 and file.path[1] == assignment for file in files)
    doubtful = {file.path[0] for file in files if _names_no_one_student(file, context)}
    uploads, strays = [], []
    for file in files:
        key, path = file.path[0], file.path[1:]
        if len(path) > 1 and path[0] == assignment:
            path = path[1:]
        elif len(path) > 1 and path[0] in context.others and nested:
            continue
        elif not path:
            key, path = _loose(PurePosixPath(key), context)
        if key and file.path[0] not in doubtful:
            path = context.without_id(file._replace(path=path)).path
            uploads.append(Upload(file, "folder", key, path))
        else:
            strays.append(file)
    return uploads, strays


def _names_no_one_student(file: File, context: Context) -> bool:
    """An LMS's name left unread, an assignment's folder, or one student's work in another's."""
    top, *inside = file.path
    if has_lms_name(file):
        return True
    if not inside:
        return False
    if top in (context.assignment, *context.others):
        return True
    inner = inside[0] if len(inside) > 1 else _loose(PurePosixPath(inside[0]), context)[0]
    is_work = file.path[-1].endswith(".ipynb")
    return (
        is_work and bool(context.owners(inner)) and not context.owners(inner) & context.owners(top)
    )


def _loose(name: PurePosixPath, context: Context) -> tuple[str, tuple[str, ...]]:
    """The id in the name of a file with no folder, if it has one, and what to call the file."""
    stem = re.sub(r" ?\(\d+\)$", "", name.stem)
    key, title = stem, context.notebooks[0] if len(context.notebooks) == 1 else stem
    for word in sorted({context.assignment, *context.notebooks}, key=len, reverse=True):
        # "oddments 2" is how a computer names a second copy.
        if re.fullmatch(rf"{re.escape(word)}([-_ ]+[1-9]\d?)?", stem, re.IGNORECASE):
            return "", ()
        rest = re.sub(rf"(?i)^{re.escape(word)}[-_ ]+|[-_ ]+{re.escape(word)}$", "", stem)
        if rest != stem:
            key, title = rest, word if word in context.notebooks else title
            break
    words = "|".join(map(re.escape, [*context.others, "untitled", "copy"]))
    is_title = re.search(rf"(?<![^\W_])({words})(?![^\W\d_])", key, re.IGNORECASE)
    # With a roster, a name that is not on it is more likely a title than a newcomer.
    is_newcomer = name.suffix.lower() in _WORK and not (context.has_roster or is_title)
    # The name had to say whose file it is, so it does not count as renamed.
    return (key, (title + name.suffix,)) if is_newcomer or context.owners(key) else ("", ())
