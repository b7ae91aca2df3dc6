"""Games as people type, paste and save them."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from ..errors import GameError, quote
from ..game import Game
from .file_formats import OLD_EXCEL, ZIP, decode
from .readings import Readings, Shape

__all__ = ["read_bytes", "read_game", "read_text"]

MAX_BYTES = 30_000_000
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,7}$")
_NUMBER_FIRST = re.compile(
    r"[\[({$]|\\(?:begin|left|\[|[dt]?frac)|[-+−]?\.?\d[^A-Za-z]*(?:[eE][-+]?\d+)?(?:$|[ ,;])"
)


def read_game(source: str | os.PathLike[str], *, shape: Shape | None = None) -> Game:
    """The game in a CSV, TSV, xlsx or Gambit .nfg file, or in pasted text.

    Args:
        source: The name of the file, or the text itself.
        shape: The game's numbers of rows and columns. A table with two readings, such as one
            whose first column could be payoffs or names, is refused without it.

    >>> read_game("7 2; -1 6") == Game([[7, 2], [-1, 6]])
    True
    >>> read_game("Plan,Wet,Dry\\n1,5,2\\n2,3,6", shape=(2, 2)).cols
    ('Wet', 'Dry')
    """
    if not isinstance(source, str | os.PathLike):
        raise GameError("read_game takes a file name or text. For rows of numbers, use Game.")
    if isinstance(source, str) and not _names_a_file(source):
        return text_readings(source, shape).taken(_shape_argument)
    return file_readings(file_bytes(source), shape).taken(_shape_argument)


def read_text(text: str, *, shape: Shape | None = None) -> Game:
    """The game in typed or pasted text. It uses the standard library alone, and opens no file.

    Args:
        text: Rows of payoffs, in any notation that `read_game` takes.
        shape: The game's numbers of rows and columns, as for `read_game`.
    """
    return text_readings(text, shape).taken(_shape_argument)


def read_bytes(data: bytes) -> Game:
    """The game in the contents of a file, whatever the file's name says that it holds."""
    return file_readings(data).taken(_shape_argument)


def _shape_argument(shape: Shape) -> str:
    return f"shape={shape}"


def file_bytes(source: str | os.PathLike[str]) -> bytes:
    """The file's contents, up to just past the limit."""
    path = Path(os.path.expanduser(source))
    if os.path.isdir(path):
        raise GameError(f"{path} is a folder. Give the name of a file in it.")
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        where = "" if path.is_absolute() else f" in the current folder, {Path.cwd()}"
        raise GameError(f"There is no file called '{path}'{where}.") from None
    except OSError as error:
        raise GameError(f"'{path}' cannot be opened: {error.strerror}.") from None
    except ValueError:
        raise GameError(f"{quote(str(path))} is not a file name.") from None


def text_readings(text: str, shape: Shape | None = None) -> Readings:
    """What `read_text` finds, for callers who put the choice to their user in their own way."""
    _check_length(text)
    return _of_shape(lambda shape: _parse(text, shape, typed=True), shape)


def file_readings(data: bytes, shape: Shape | None = None) -> Readings:
    """The same for the contents of a file."""
    _check_length(data)
    return _of_shape(lambda shape: _parse_file(data, shape), shape)


def _of_shape(read: Callable[[Shape | None], Readings], shape: object) -> Readings:
    """What `read` finds, refused if it is not of the shape that was asked for."""
    match shape:
        case None:
            return read(None)
        case [int(rows), int(cols)]:
            found = read((rows, cols))
        case _:
            raise GameError("Give the shape as the numbers of rows and columns, such as (2, 3).")
    if found.game is None or found.game.shape == (rows, cols):
        return found
    refusal = "The game is {}×{}, not {}×{}.".format(*found.game.shape, rows, cols)
    return Readings(None, refusal=refusal)


def _parse_file(data: bytes, shape: Shape | None) -> Readings:
    if data.startswith(ZIP):
        from .workbook import read_workbook

        return read_workbook(data, shape)
    if data.startswith(OLD_EXCEL):
        raise GameError(
            "This is an old or password-protected Office file. Save the table as .xlsx or .csv."
        )
    text = decode(data)
    if data.startswith(b"%PDF") or len(re.findall("[\x01-\x08\ufffd]", text[:2000])) > 8:
        raise GameError("This file holds neither text nor a workbook. Save the table as .csv.")
    return _parse(text, shape, typed=False)


def _check_length(content: str | bytes) -> None:
    if len(content) > MAX_BYTES:
        raise GameError(f"The input is larger than {MAX_BYTES // 10**6} MB, which is the limit.")


def _parse(text: str, shape: Shape | None, *, typed: bool) -> Readings:
    # Compiling the parser's patterns would slow every `import course_tools`.
    from .notations import parse

    return parse(text, shape, typed=typed)


def _names_a_file(source: str) -> bool:
    if "\n" in source or "\r" in source or len(source) > 4096 or not source.strip():
        return False
    if os.path.exists(source) or _EXTENSION.search(source.strip()):
        return True
    has_rows = re.search(r"\d[ ,;&\t]+[-−]?\d|\[.*\d|^NFG ", source)
    return not has_rows and not _NUMBER_FIRST.match(source.strip())
