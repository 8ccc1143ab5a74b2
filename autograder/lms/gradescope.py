"""Gradescope's export: numbered folders, and a YAML file that says whose each is."""

import re
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo

from .shared.items import Context, Item, Part, parse_time
from .shared.matching import Person

METADATA = "submission_metadata.yml"
EXPORT = re.compile(r"assignment_\d+_export")
SUBMISSION = re.compile(r"submission_\d+")


def read_export(items: list[Item], context: Context) -> list[Part]:
    """A part for each member of each submission that the metadata describes."""
    source = next((item.files[0] for item in items if item.name == METADATA), None)
    if source is None:
        return []
    records = _load(context.text(source))
    zone = ZoneInfo(context.config.timezone)
    parts = []
    for item in items:
        record = records.get(item.name)
        submitters = record.get(":submitters") if isinstance(record, dict) else None
        time = parse_time(_text(record, ":created_at"), zone)
        for submitter in submitters if isinstance(submitters, list) else []:
            if ids := [key for field in (":sid", ":email") if (key := _text(submitter, field))]:
                person = Person("gradescope", ids[0], _text(submitter, ":name"), tuple(ids[1:]))
                parts.append(Part(item.name, person, item.renamed(""), time))
    return parts


def _load(text: str) -> dict[str, Any]:
    """The records by folder. In a damaged file, each record that is whole still counts."""
    return _parse(text) or {
        folder: record
        for block in re.split(r"(?m)^(?=submission_)", text)
        for folder, record in _parse(block).items()
    }


def _parse(text: str) -> dict[str, Any]:
    import yaml

    with suppress(yaml.YAMLError, RecursionError):
        # This loader makes only text, lists and dicts: the id 00123 is not an octal number.
        records = yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        if isinstance(records, dict):
            return records
    return {}


def _text(record: Any, field: str) -> str:
    value = record.get(field) if isinstance(record, dict) else None
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""
