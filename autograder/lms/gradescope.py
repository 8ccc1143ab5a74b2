"""Gradescope. Its export has numbered folders, and a YAML file that says whose each is."""

import re
from contextlib import suppress
from typing import Any

from .base import Lms
from .shared.items import Claim, Context, Item, parse_time
from .shared.sheet import Sheet
from .shared.tables import Row

_METADATA = "submission_metadata.yml"


class Gradescope(Lms):
    title = "Gradescope"
    index_file = _METADATA
    id_headings = ("sid",)

    def names_a_download(self, name: str) -> bool:
        return re.fullmatch(r"assignment_\d+_export", name) is not None

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        """A claim for each member of each submission that the metadata describes."""
        source = next((item.files[0] for item in items if item.name == _METADATA), None)
        records, claims = _load(context.text(source)) if source else {}, []
        for item in items:
            record = records.get(item.name)
            submitters = record.get(":submitters") if isinstance(record, dict) else None
            time = parse_time(_text(record, ":created_at"), context.zone)
            for submitter in submitters if isinstance(submitters, list) else []:
                if ids := [key for field in (":sid", ":email") if (key := _text(submitter, field))]:
                    person = self.person(ids[0], _text(submitter, ":name"), tuple(ids[1:]))
                    claims.append(Claim(item.name, person, item.renamed(""), time))
        return claims

    def why_unread(self, item: Item) -> str:
        if re.fullmatch(r"submission_\d+", item.name):
            return f"has no readable student in {_METADATA}. Export it again."
        return ""

    def recognises_sheet(self, sheet: Sheet) -> bool:
        return {"sid", "email"} <= sheet.columns.keys()

    def ids(self, sheet: Sheet, row: Row) -> list[str]:
        return sheet.any_of(super().ids(sheet, row), row)


LMS = Gradescope()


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
