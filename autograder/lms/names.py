"""Downloads whose file names say who handed in what: Canvas, Moodle, Blackboard, Brightspace."""

import re
from collections import Counter
from zoneinfo import ZoneInfo

from .shared.items import Context, Item, Part, parse_time
from .shared.matching import Person
from .shared.students import squash

_CANVAS = (
    r"(?P<name>{name})(?P<late>_LATE|_late)?_(?P<id>{id})_"
    r"(?:(?P<upload>{file_id})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
CANVAS = [
    re.compile(
        r"(?P<name>)(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5})_"
        r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
    ),
    # The first two numbers are the ids, and any after them are the student's choice of file name.
    # But a short number before two long ones ends a group's name, such as `team_1`.
    re.compile(
        _CANVAS.format(name=r"(?:(?!_\d)[^.])*_\d\d?", id=r"[1-9]\d{2,}", file_id=r"\d{3,}")
    ),
    re.compile(_CANVAS.format(name=r"[^.]*?", id=r"[1-9]\d*", file_id=r"\d+")),
]
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?P<old>_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<date>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|(?P<receipt>\.txt))?"
)
_BRIGHTSPACE = (
    r"(?P<folder>(?P<id>\d+)-\d+ ?- (?P<who>.+?) ?- (?P<when>{when}))(?: - (?P<file>.+))?"
)
_FIELD = r"(?:(?! - ).)*"
BRIGHTSPACE = [
    # The date is the first field with a year and then an hour, whatever its language.
    re.compile(_BRIGHTSPACE.format(when=rf"(?:(?!- ).)*\b\d{{4}},? \d{_FIELD}")),
    re.compile(_BRIGHTSPACE.format(when=_FIELD)),
]
BRIGHTSPACE_TIME = re.compile(
    r"(?:(?P<month>[a-z]+)\.? (?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<month_last>[a-z]+)\.?),? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)\s?(?P<half>[ap]m)?"
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Canvas is last, since its form is the easiest to fit by chance.
FORMS = {
    "moodle": [MOODLE],
    "blackboard": [BLACKBOARD],
    "brightspace": BRIGHTSPACE,
    "canvas": CANVAS,
}


def is_lms_name(name: str) -> bool:
    return any(_first(forms, name) for forms in FORMS.values())


def read_names(items: list[Item], context: Context) -> list[Part]:
    """A part for each item that an LMS named."""
    zone = ZoneInfo(context.config.timezone)
    # A name can fit two LMSs, by chance or a student's design. A download comes from one.
    fits = [
        {lms: match for lms, forms in FORMS.items() if (match := _first(forms, item.name))}
        for item in items
    ]
    counts = Counter(lms for matches in fits for lms in matches)
    parts, blackboard = [], []
    for item, matches in zip(items, fits):
        lms = max(matches, key=counts.__getitem__, default=None)
        if lms == "blackboard":
            blackboard.append((item, matches[lms]))
        elif lms == "brightspace":
            parts.append(_brightspace(item, matches[lms], zone))
        elif lms:
            parts.append((_canvas if lms == "canvas" else _moodle)(item, matches[lms]))
    return parts + _blackboard(blackboard, context, zone)


def _first(forms: list[re.Pattern[str]], name: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(name) for form in forms)), None)


def _canvas(item: Item, match: re.Match[str]) -> Part:
    person = Person("canvas", match["id"], match["name"])
    files = item.renamed(match["file"] or match["typed"])
    return Part(
        item.name, person, files, late=bool(match["late"]), upload=int(match["upload"] or 0)
    )


def _moodle(item: Item, match: re.Match[str]) -> Part:
    # Moodle takes the second field for the recipient, and before 4.1 needs the last underscore.
    name = match["name"].replace("_", " ")
    folder = f"{name}_{match['id']}_assignsubmission_file{'_' if match['old'] else ''}"
    person = Person("moodle", match["id"], name)
    return Part(item.name, person, item.renamed(match["file"] or ""), folder=folder)


def _brightspace(item: Item, match: re.Match[str], zone: ZoneInfo) -> Part:
    # Some sites add a username or a student number, as a field or before the name.
    fields = match["who"].split(" - ")
    name = max(fields, key=lambda field: (" " in field, not any(map(str.isdigit, field))))
    fields.remove(name)
    first, *rest = name.split(" ")
    if len(rest) > 1 and (any(map(str.isdigit, first)) or (first.islower() and rest[0].istitle())):
        fields, name = [*fields, first], " ".join(rest)
    person = Person("brightspace", match["id"], name, tuple(fields))
    time = parse_time(_iso(match["when"]), zone)
    return Part(item.name, person, item.renamed(match["file"] or ""), time, folder=match["folder"])


def _iso(when: str) -> str:
    """Brightspace's `Mar 4, 2031 105 PM`, which strptime would read as 22:05."""
    match = BRIGHTSPACE_TIME.fullmatch(when.lower())
    if not match or (month := (match["month"] or match["month_last"])[:3]) not in MONTHS:
        return ""
    day, hour = int(match["day"] or match["day_first"]), int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    return f"{match['year']}-{MONTHS.index(month) + 1:02}-{day:02} {hour:02}:{match['minute']}"


def _blackboard(
    found: list[tuple[Item, re.Match[str]]], context: Context, zone: ZoneInfo
) -> list[Part]:
    people = {}
    for item, match in found:
        if match["receipt"]:
            # The first line is "Name: Ada Testwell (atestwell)". Later ones quote the student.
            named = re.match(r"[^:\n]*: *(.*) \((.+)\)\s*$", context.text(item.files[0]), re.M)
            if named and match["head"].endswith(f"_{named[2]}"):
                people[match["head"]] = Person("blackboard", named[2], named[1])
    heads = {match["head"] for _, match in found}
    titles = {head.removesuffix(f"_{person.id}") for head, person in people.items()}
    for head in heads - people.keys():
        people[head] = Person("blackboard", _username(head, heads, titles, context))
    return [
        Part(
            item.name,
            people[match["head"]],
            () if match["receipt"] else item.renamed(match["file"] or ""),
            parse_time(f"{match['date']} {match['time'].replace('-', ':')}", zone),
        )
        for item, match in found
    ]


def _username(head: str, heads: set[str], titles: set[str], context: Context) -> str:
    """Split `<title>_<username>` with no receipt, when both may hold underscores."""
    splits = [(head[:at], head[at + 1 :]) for at in range(1, len(head) - 1) if head[at] == "_"]

    def evidence(split: tuple[str, str]) -> tuple[bool, int, bool, bool, int]:
        title, username = split
        known = bool(context.directory.with_id(username))
        return (
            title in titles,
            sum(other.startswith(f"{title}_") for other in heads),
            known,
            squash(title) == squash(context.assignment),
            len(username) if known else len(title),
        )

    return max(splits, key=evidence)[1]
