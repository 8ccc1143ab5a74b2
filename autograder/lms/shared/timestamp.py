"""Reads the `timestamp.txt` that nbgrader's exchange puts in a submission."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil.parser import parse
from dateutil.tz import gettz

_NAMED_ZONE = re.compile(r"(.*\d(?: [AP]M)?) (?![AP]M$)([A-Za-z][\w+/:-]{0,40})")


def parse_timestamp(text: str, likely_zones: Iterable[str] = ()) -> datetime | None:
    """Return the time in UTC, or None if it cannot be known. A time with no zone is in UTC.

    A zone's name means what it means to nbgrader. nbgrader takes an abbreviation that it does not
    know, such as CEST, for UTC. Here the `likely_zones` decide, or else all zones that use it.
    """
    named = _NAMED_ZONE.fullmatch(text := text.strip())
    with suppress(ValueError, OverflowError, OSError):
        time = parse(named[1] if named else text)
        zone = time.tzinfo or UTC
        if named and not time.tzinfo:
            zone = gettz(named[2]) or _zone_called(named[2], time, likely_zones)
        return time.replace(tzinfo=zone).astimezone(UTC) if zone else None
    return None


def _zone_called(abbreviation: str, time: datetime, likely: Iterable[str]) -> tzinfo | None:
    """Return the offset that has this abbreviation at this time, or None if several have."""

    def offsets(zones: Iterable[tzinfo | None]) -> set[timezone]:
        readings = (time.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
        return {timezone(x.utcoffset()) for x in readings if x.tzname() == abbreviation}  # type: ignore[arg-type]

    found = offsets(map(gettz, likely)) or offsets(_every_zone())
    return found.pop() if len(found) == 1 else None


@cache
def _every_zone() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]
