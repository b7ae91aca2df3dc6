"""The file's YAML, within limits on its size, and with a line number for each error."""

import re

import yaml

from ...errors import CourseError
from .entry import YamlEntry

# This loader leaves every value as text, so 0042 is not 34 and 17:00 is not 1020. Only the one
# in C takes a tab after a colon, or a question mark inside {…}.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 20
# In characters, with aliases written out. Each key, value or bracket counts for 20 more.
_MAX_SIZE = 2_000_000
_ADVICE = (
    "On this line and the one above, check the indentation, the space after each colon, and that "
    "text with punctuation is in 'single quotes'."
)


def parse(text: str, file: str) -> YamlEntry:
    """The whole of a file, whose name begins each message."""
    lines = _indented_by_spaces(text.splitlines())
    for number, line in enumerate(lines, 1):
        if found := yaml.reader.Reader.NON_PRINTABLE.search(line):
            raise CourseError(
                f"{file}, line {number}: there is an unprintable character, U+{ord(found[0]):04X}. "
                "Save the file as plain text, in UTF-8."
            )
    text = "\n".join(lines)
    try:
        _check_size(text, file)
        node = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        number = min(_error_line(error), len(lines))
        raise CourseError(
            f"{file}, line {number}: YAML cannot read this ({error.problem}). {_ADVICE}"
        ) from None
    return YamlEntry(node or yaml.MappingNode("", []), "the file", file, lines)


def _indented_by_spaces(lines: list[str]) -> list[str]:
    """Tabs are taken only where they indent every line: beside spaces, their width is a guess."""
    # Text pasted from a web page has no-break spaces.
    lines = [line.replace("\xa0", " ") if line.strip() else "" for line in lines]
    lines = [re.sub(r"^\s+#", lambda x: x[0].expandtabs(), line) for line in lines]
    if any(re.match(r" +[^ #]", line) for line in lines):
        return lines
    return [re.sub(r"^\t[\s-]*", lambda x: x[0].expandtabs(), line) for line in lines]


def _check_size(text: str, file: str) -> None:
    """A few lines of aliases can stand for gigabytes, and deep nesting crashes the loader."""
    size = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _LOADER):
        size += 20
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value)
            size += len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            sizes[event.anchor] = _MAX_SIZE  # An alias inside it would never end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        if size > _MAX_SIZE or len(opened) > _MAX_DEPTH:
            assert event.start_mark
            raise CourseError(
                f"{file}, line {event.start_mark.line + 1}: this is too large or too deeply "
                "nested, with its aliases (*name) written out."
            )


def _error_line(error: yaml.MarkedYAMLError) -> int:
    # A bracket, quote or key that was left open is only noticed further on.
    is_open = re.search("flow|quoted|simple key", error.context or "")
    mark = error.context_mark if is_open else error.problem_mark
    return mark.line + 1 if mark else 1
