"""What the readers of each kind of download share."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timezone, tzinfo
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from ...checks.notebook.cells import Unreadable
from ...config import Config
from .archive import Entry
from .matching import Directory, Person


@dataclass(frozen=True)
class Item:
    """A file or a folder at one level of a download. The paths of its files start at its name."""

    name: str
    files: tuple[Entry, ...]

    @property
    def is_folder(self) -> bool:
        return len(self.files[0].path.parts) > 1

    def renamed(self, name: str) -> tuple[Entry, ...]:
        """Its files under another name. A folder with no name gives its contents."""
        name = name.strip() or ("" if self.is_folder else self.name)
        return tuple(
            replace(entry, path=PurePosixPath(name, *entry.path.parts[1:])) for entry in self.files
        )


@dataclass(frozen=True)
class Context:
    """What is known of the course while a download is read."""

    assignment: str
    directory: Directory
    config: Config

    @property
    def zone(self) -> tzinfo:
        """The time zone of the times in a download that name none."""
        return ZoneInfo(self.config.timezone)

    def text(self, entry: Entry) -> str:
        """A receipt, a timestamp or metadata. One that cannot be read says nothing."""
        try:
            return entry.read(self.config.limits).decode("utf-8-sig", errors="replace")
        except Unreadable:
            return ""


@dataclass(frozen=True)
class Claim:
    """Whose an item of a download says it is. One attempt can be made of several items."""

    item: str
    """The item's name in the download."""
    person: Person
    files: tuple[Entry, ...]
    """Under the names that the student gave them. See `Item.renamed`."""
    submitted_at: datetime | None = None
    late: bool = False
    """Whether the LMS itself calls it late."""
    folder: str = ""
    """The folder under which the LMS hands feedback back, if it can."""
    upload: int = 0
    """If the LMS gives no time but numbers files as they arrive, that number."""


def list_items(entries: tuple[Entry, ...] | list[Entry]) -> list[Item]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.path.parts[0], len(entry.path.parts) > 1].append(entry)
    return [Item(name, tuple(files)) for (name, _), files in groups.items() if name[0] != "."]


def first_match(patterns: list[re.Pattern[str]], name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(name) for pattern in patterns)), None)


def parse_time(text: str, zone: tzinfo) -> datetime | None:
    """An ISO date and time, as nbgrader and Gradescope write them, or None if it is not one."""
    match = re.fullmatch(
        r"([12]\d{3}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:(Z|UTC|GMT)|([-+][\d:]+))?",
        text.strip(),
    )
    if not match:
        return None
    try:
        time = datetime.fromisoformat(match[1] + (match[3] or ""))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc if match[2] else zone)
