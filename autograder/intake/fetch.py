"""Fetching students' files from the LMS into the log of attempts."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ..course.folder import Course
from ..lms.download import HandIn
from ..lms.online.base import Account, File, Refused, Site, Submission
from ..lms.shared.archive import MB, list_fetched
from ..records import Origin
from .originals import damage
from .receive import deliver


class Fetcher:
    """Brings into the log those submissions that it does not hold."""

    def __init__(self, course: Course, name: str, site: Site, download: str) -> None:
        self._course, self._name, self._site, self._download = course, name, site, download
        self._content = lru_cache(maxsize=16)(self._fetch)  # a draft's files come again
        self.count = 0
        self.refused: dict[str, list[str]] = defaultdict(list)
        """Whose work could not be fetched, by the reason."""

    def has_pulled(self, *owners: str) -> bool:
        logs = (self._course.log(owner, self._name) for owner in owners)
        return any(self._download in log.downloads_of(x) for log in logs for x in log.standing)

    def lacks(self, owner: str, keys: Iterable[str]) -> set[str]:
        standing = self._course.log(owner, self._name).standing
        held = (
            x.origin.key for x in standing if x.origin.key and not damage(self._course, x.files)
        )
        return set(keys) - set(held)

    def take_in(self, owner: str, submissions: dict[str, tuple[Account, Submission]]) -> None:
        lacking, hand_ins = self.lacks(owner, submissions), []
        for key, (account, each) in submissions.items():
            if key in lacking:
                try:
                    hand_ins.append(self._hand_in(account, each))
                except Refused as reason:
                    self.refused[str(reason)] += [owner] * (owner not in self.refused[str(reason)])
        if hand_ins:
            deliver(self._course, self._name, owner, hand_ins, self._site.lms.name, self._download)
            self.count += len(hand_ins)

    def _hand_in(self, account: Account, submission: Submission) -> HandIn:
        lms, group = self._site.lms, account.group if submission.is_groups else None
        origin = Origin(
            name=group.name if group else account.name,
            lms=lms.name,
            lms_id=account.id if lms.account_tag == lms.name and not group else "",
            submitted_at=submission.at,
            upload=submission.upload,
            is_draft=submission.is_draft,
            key=submission.key,
        )
        contents = [(each.name, each.size, self._content(each)) for each in submission.files]
        entries = list_fetched(contents, self._course.keeps_hidden_files(self._name))
        return HandIn(tuple(entries), origin)

    def _fetch(self, file: File) -> bytes:
        """One that is over the limit is logged as such, and never read."""
        if file.size > self._course.kit.config.limits.file_mb * MB:
            return b""
        content = self._site.fetch(file)
        if len(content) != file.size:
            raise Refused("what came is not the size that the file has")
        return content
