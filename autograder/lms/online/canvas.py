"""Canvas's REST API. Feedback is a comment on the submission, with the page attached."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.upload import Uploader
from canvasapi.util import combine_kwargs

from ...config import Canvas
from ...errors import UserError
from ..canvas import LMS
from .base import (
    Account,
    Cell,
    Feedback,
    File,
    OnlineAssignment,
    OnlineGroup,
    Refused,
    Site,
    Submission,
    reference_in,
)
from .web import TOKEN, Web

Json = dict[str, Any]
_NOT_IN_POINTS = ("pass_fail", "not_graded")
_MOVED = "They handed in work with a group that they have since left. It does not count for them."
_WAIVED = ("none", "extended")
"""The late statuses that staff set by hand, to say that work is not to count as late."""


class CanvasSite(Site):
    lms = LMS

    def __init__(self, settings: Canvas) -> None:
        self._web = Web(LMS.title, settings.url, sends_bearer=True)
        self._requester = Requester(settings.url, "")
        self._requester._session = self._web  # the library has no other way to set a timeout
        self._course = f"courses/{settings.course}"
        self._settings: dict[int, Json] = {}
        self._attempts: dict[str, int] = {}

    def assignments(self) -> list[OnlineAssignment]:
        listed = self._list(f"{self._course}/assignments", override_assignment_dates=False)
        self._settings = {each["id"]: each for each in listed}
        return list(map(_assignment, listed))

    def accounts(self, assignment: OnlineAssignment) -> list[Account]:
        users = self._list(
            f"{self._course}/search_users", enrollment_type=["student"], include=["email"]
        )
        listed = self._list(self._submissions(assignment), include=["submission_history", "group"])
        handed_in, groups = {each["user_id"]: each for each in listed}, self._groups(assignment)
        enrolled = {each["id"]: each for each in users}
        inactive = sorted((groups.keys() & handed_in.keys()) - enrolled.keys())
        return [
            _account(assignment, key, enrolled.get(key), handed_in.get(key), groups.get(key))
            for key in [*enrolled, *inactive]
        ]

    def fetch(self, file: File) -> bytes:
        with self._translating():
            return self._requester.request("GET", _url=file.url).content

    def why_no_marks(self, assignment: OnlineAssignment) -> str:
        entry = self._settings[assignment.id]
        if entry.get("grading_type") in _NOT_IN_POINTS or not assignment.maximum:
            return "is not graded in points"
        if entry.get("moderated_grading") and not entry.get("grades_published"):
            return "is moderated, so its marks must be entered there"
        return ""

    def read(self, assignment: OnlineAssignment, account: str) -> Cell:
        found = self._ask(
            "GET", f"{self._submissions(assignment)}/{account}", include=["submission_comments"]
        )
        comments = sorted(found.get("submission_comments") or [], key=lambda x: x.get("id", 0))
        references = [
            reference_in(file.get("display_name") or file["filename"])
            for comment in comments
            if str(comment.get("author_id")) != account
            for file in comment.get("attachments") or []
        ]
        self._attempts[account] = found.get("attempt") or 0
        return Cell(
            mark=_mark(found),
            attempt=self._attempts[account],
            reference=next(filter(None, reversed(references)), ""),
            is_excused=bool(found.get("excused")),
            is_outdated=found.get("grade_matches_current_submission") is False,
            deducted=float(found.get("points_deducted") or 0),
            would_deduct=bool(found.get("late")) and self._has_late_policy,
        )

    def write(
        self, assignment: OnlineAssignment, account: str, mark: float | None, feedback: Feedback
    ) -> None:
        place = f"{self._submissions(assignment)}/{account}"
        content = feedback.page.read_bytes()
        page = io.BytesIO(content)
        page.name = feedback.file_name
        about = {"name": page.name, "size": len(content), "content_type": "text/html"}
        with self._translating():
            uploads = f"{place}/comments/files"
            ticket = self._requester.request("POST", uploads, _kwargs=combine_kwargs(**about))
            _, uploaded = Uploader(self._requester, uploads, page).upload(ticket, page)
            if "id" not in uploaded:  # which is then where it points
                uploaded = self._requester.request("GET", _url=uploaded["location"]).json()
        comment: Json = {"text_comment": feedback.note_with_file, "file_ids": [uploaded["id"]]}
        comment |= {"attempt": self._attempts[account]} if self._attempts[account] else {}
        grade = {} if mark is None else {"submission": {"posted_grade": f"{mark:.2f}"}}
        with self._web.only_once():
            self._ask("PUT", place, comment=comment, prefer_points_over_scheme=True, **grade)

    def _submissions(self, assignment: OnlineAssignment) -> str:
        return f"{self._course}/assignments/{assignment.id}/submissions"

    def _groups(self, assignment: OnlineAssignment) -> dict[int, OnlineGroup]:
        """Return each member's group, by their user id."""
        group_set = self._settings[assignment.id].get("group_category_id")
        return {
            member["id"]: OnlineGroup(group["id"], group["name"])
            for group in (self._list(f"group_categories/{group_set}/groups") if group_set else [])
            for member in self._list(f"groups/{group['id']}/users")
        }

    @cached_property
    def _has_late_policy(self) -> bool:
        with suppress(Refused):  # as it is in a course that has never had one
            policy = self._ask("GET", f"{self._course}/late_policy").get("late_policy") or {}
            is_on = policy.get("late_submission_deduction_enabled")
            return bool(is_on and float(policy.get("late_submission_deduction") or 0))
        return False

    def _ask(self, method: str, place: str, **arguments: Any) -> Json:
        with self._translating():
            asked = combine_kwargs(**arguments)
            return self._requester.request(method, place, _kwargs=asked).json()

    def _list(self, place: str, **arguments: Any) -> list[Json]:
        """Return the entries of all its pages. Nothing can go on without them."""
        asked = combine_kwargs(**arguments)
        try:
            with self._translating():
                return list(PaginatedList(_as_it_is, self._requester, "GET", place, _kwargs=asked))
        except Refused as reason:
            raise UserError(
                f"Canvas would not list {place}: {reason}. Check `course` in `lms`, and that the "
                "token's owner is a teacher in that course."
            ) from None

    @contextmanager
    def _translating(self) -> Iterator[None]:
        """Turn the library's errors into ours."""
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise UserError(
                f"Canvas does not accept the token in {TOKEN}. It may have expired."
            ) from None
        except (exceptions.Unauthorized, exceptions.Forbidden):
            raise Refused("the token's owner does not have the right to do this") from None
        except exceptions.ResourceDoesNotExist:
            raise Refused("it was not found") from None
        except exceptions.CanvasException as error:
            raise Refused(self._web.quoted(error)) from None
        except (ValueError, AttributeError):  # it is not JSON, or its next page is on another host
            raise self._web.not_understood() from None


def _as_it_is(requester: Requester, entry: Json) -> Json:
    """The library's own classes try to read every field as a date, which is slow."""
    return entry


def _assignment(entry: Json) -> OnlineAssignment:
    has_groups = bool(entry.get("group_category_id"))
    return OnlineAssignment(
        id=entry["id"],
        name=entry["name"],
        maximum=entry.get("points_possible") or 0,
        due=_time(entry.get("due_at")),
        has_groups=has_groups,
        shares_marks=has_groups and not entry.get("grade_group_students_individually"),
        hidden_until="post the grades" if entry.get("post_manually") else "",
    )


def _account(
    assignment: OnlineAssignment,
    key: int,
    user: Json | None,
    entry: Json | None,
    group: OnlineGroup | None,
) -> Account:
    """Canvas has an `entry` for each student to whom the assignment is given."""
    person, found = user or {}, entry or {}
    due, status = found.get("cached_due_date"), found.get("late_policy_status")
    due = _time(due) if "cached_due_date" in found else assignment.due
    if status == "late" and (at := _time(found.get("submitted_at"))):  # staff have said how late
        due = at - timedelta(seconds=found.get("seconds_late") or 0)
    # The history has a version for each new grade too, so an attempt can be in it several times.
    history = [*(found.get("submission_history") or []), found]
    history = [each for each in history if each.get("submitted_at")]
    own = [each for each in history if _group_of(each, group) in (None, group and group.id)]
    submissions = {x.key: x for x in (_submission(each, group) for each in own)}
    other_ids = (person.get(name) for name in ("sis_user_id", "login_id", "integration_id"))
    return Account(
        id=str(key),
        name=person.get("name") or "",
        email=person.get("email") or "",
        other_ids=tuple(map(str, filter(None, other_ids))),
        is_assigned=entry is not None,
        is_enrolled=user is not None,
        group=group,
        due=due,
        is_never_late=status in _WAIVED,
        is_excused=bool(found.get("excused")),
        mark=_mark(found),
        submissions=sorted(submissions.values(), key=lambda each: each.at),
        doubt=_MOVED if len(own) < len(history) else "",
    )


def _group_of(entry: Json, group: OnlineGroup | None) -> int | None:
    """Return the id of the group for which a version was handed in. `group` is the present one."""
    return entry.get("group", {"id": group and group.id})["id"]


def _submission(entry: Json, group: OnlineGroup | None) -> Submission:
    attached = entry.get("attachments") or []
    files = tuple(
        File(x.get("display_name") or x["filename"], x["size"], x.get("url") or "", str(x["id"]))
        for x in attached
    )
    return Submission(
        datetime.fromisoformat(entry["submitted_at"]),
        files,
        is_groups=_group_of(entry, group) is not None,
        upload=max((each["id"] for each in attached), default=0),
    )


def _mark(entry: Json) -> float | None:
    """Return the mark as it was entered, before Canvas's own late policy.

    Nobody entered the one that Canvas gave by itself while the work was missing.
    """
    is_outdated = entry.get("grade_matches_current_submission") is False
    if is_outdated and "grader_id" in entry and entry["grader_id"] is None:
        return None
    return entry.get("entered_score", entry.get("score"))


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
