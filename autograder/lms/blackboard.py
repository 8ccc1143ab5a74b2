"""Blackboard. Its download names each file `<title>_<username>_attempt_<time>_<file>`."""

import re

from .base import Lms
from .shared.columns import Column
from .shared.items import Claim, Context, Item, parse_time
from .shared.sheet import Sheet
from .shared.students import squash

_FILE_NAME = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<date>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|(?P<receipt>\.txt))?"
)
_GRADE_HEADING = re.compile(r"(.*?) ?(?:\[[^\[\]:]*: ?(\D*)([\d.,]+) ?([^\]]*)\])? ?\|\d+")
_NOT_POINTS = ("percentage", "letter", "text", "completeincomplete")


class Blackboard(Lms):
    title = "Blackboard"
    sheets_have_download_ids = ids_last = True
    id_headings = ("username", "studentid")
    takes_uploads = True

    def names_work(self, name: str) -> bool:
        return _FILE_NAME.fullmatch(name) is not None

    def read_download(self, items: list[Item], context: Context) -> list[Claim]:
        """The `head` of a name is its title and username. Each attempt has a receipt, in text."""
        found = [(item, match) for item in items if (match := _FILE_NAME.fullmatch(item.name))]
        people = {}
        for item, match in found:
            if match["receipt"]:
                # The first line is "Name: Ada Testwell (atestwell)". Later ones quote the student.
                named = re.match(r"[^:\n]*: *(.*) \((.+)\)\s*$", context.text(item.files[0]), re.M)
                if named and match["head"].endswith(f"_{named[2]}"):
                    people[match["head"]] = self.person(named[2], named[1])
        heads = {match["head"] for _, match in found}
        titles = {head.removesuffix(f"_{person.id}") for head, person in people.items()}
        for head in heads - people.keys():
            people[head] = self.person(_username(head, heads, titles, context))
        return [
            Claim(
                item.name,
                people[match["head"]],
                () if match["receipt"] else item.renamed(match["file"] or ""),
                parse_time(f"{match['date']} {match['time'].replace('-', ':')}", context.zone),
            )
            for item, match in found
        ]

    def recognises_sheet(self, sheet: Sheet) -> bool:
        has = sheet.columns.keys()
        return "username" in has and (
            bool(has & {"lastaccess", "availability"}) or sheet.has_heading_ending(r"\|\d+")
        )

    def grade_column(self, sheet: Sheet, index: int, heading: str) -> Column | None:
        if not (match := _GRADE_HEADING.fullmatch(heading)):
            return None
        title, _, maximum, display = match.groups(default="")
        is_calculated = squash(title) in ("total", "weightedtotal", "overallgrade")
        refusal = ""
        if squash(display) in _NOT_POINTS:
            refusal = f"is shown as {display}. Set its primary display to Score, and download again"
        return Column(index, title, maximum, is_calculated, refusal)


LMS = Blackboard()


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
