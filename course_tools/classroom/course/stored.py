"""The records in a course's .course-tools/ folder: dataclasses as JSON, with a format number.

A record's fields are its format. To change them, add an upgrade from the format before.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ...content.files import write_atomic
from ...errors import CourseError

Record = TypeVar("Record")
Upgrade = Callable[[dict[str, Any]], None]


def save(path: Path, record: Any, upgrades: Sequence[Upgrade] = ()) -> None:
    write_atomic(
        path, json.dumps({"format": len(upgrades) + 1, **_fields_of(record)}, default=_fields_of)
    )


def load(path: Path, kind: type[Record], remedy: str, upgrades: Sequence[Upgrade] = ()) -> Record:
    """The record, or a CourseError that names the file. The first upgrade is from format 1."""
    try:
        data = json.loads(path.read_bytes())
        if (version := data.pop("format")) > len(upgrades) + 1:
            raise CourseError(f"{path} is from a later course-tools. Upgrade to use it.")
        for upgrade in upgrades[version - 1 :]:
            upgrade(data)
        record: Any = msgspec.convert(data, kind)
        # A field that is missing or misnamed would otherwise take its default in silence.
        if json.loads(json.dumps(record, default=_fields_of)) != data:
            raise ValueError("it has other fields than those expected")
    except (ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise CourseError(f"{path} is damaged. Restore it from a backup, or {remedy}.") from error
    return record


def _fields_of(record: Any) -> dict[str, Any]:
    """Quicker than `asdict`. msgspec's own way would leave out a field that took its default."""
    return {x.name: getattr(record, x.name) for x in fields(record)}
