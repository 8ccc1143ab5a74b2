"""Moodle's web services. Feedback is a file if the assignment takes those, or else a comment."""

import html
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ...config import Moodle
from ...errors import UserError
from ..moodle import LMS, SHARED_BY_THE_UNGROUPED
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
from .moodle_comment import reference_of_comment, with_feedback
from .web import TOKEN, Web

Json = dict[str, Any]
_AS_STORED = {"moodlewssettingraw": 1, "moodlewssettingfileurl": 0, "moodlewssettingfilter": 0}
"""A marker's comment is written back just as it was read, so Moodle must not format it."""
_REOPENED = (
    "Moodle has opened a new attempt, and counts no new mark for the old one. Enter the mark in "
    "Moodle's gradebook, or wait for their next hand-in"
)
_PAGE_SIZE = 200
_HTML = 1


@dataclass(frozen=True)
class _Grade:
    """All that saving a grade replaces, and that must therefore be sent again."""

    attempt: int
    mark: float | None
    comment: str
    files: list[File]
    workflow_state: str


class MoodleSite(Site):
    lms = LMS

    def __init__(self, settings: Moodle) -> None:
        self._web, self._course = Web(LMS.title, settings.url, sends_bearer=False), settings.course
        self._settings: dict[int, Json] = {}
        self._read: dict[str, _Grade] = {}

    def assignments(self) -> list[OnlineAssignment]:
        found = self._must("mod_assign_get_assignments", courseids=[self._course])
        if not found["courses"]:
            raise UserError(
                f"Moodle has no course {self._course} in which the token's owner is enrolled. "
                "Check `course` in `lms`."
            )
        self._settings = {each["id"]: each for each in found["courses"][0]["assignments"]}
        return list(map(_assignment, self._settings.values()))

    def accounts(self, assignment: OnlineAssignment) -> list[Account]:
        people, settings = list(self._participants(assignment)), self._settings[assignment.id]
        flags = {each["userid"]: each for each in self._rows("user_flags", assignment)}
        marks = {each["userid"]: _mark(each) for each in self._rows("grades", assignment)}
        rows = self._rows("submissions", assignment)
        own = {each["userid"]: each for each in rows}
        shared = {each["groupid"]: each for each in rows if not each["userid"]}
        if settings.get("preventsubmissionnotingroup"):
            shared.pop(0, None)
        accounts = []
        for person in people:
            key, group = person["id"], person.get("groupid", 0)
            row = shared.get(group) if assignment.has_groups else own.get(key)
            history = [row] if row else []
            if row and row["attemptnumber"]:
                history = [each["submission"] for each in _attempts(self._status(assignment, key))]
            # Only this function knows of the overrides for a student, or for their groups.
            dates = self._must(
                "mod_assign_get_participant", assignid=assignment.id, userid=key, embeduser=0
            )
            name = html.unescape(person.get("groupname", str(group)) if group else "Default group")
            submissions = [x for each in history if (x := _submission(each, assignment.has_groups))]
            is_pooled = assignment.has_groups and not group and bool(submissions)
            accounts.append(
                Account(
                    id=str(key),
                    name="" if _is_blind(settings) else person["fullname"],
                    email=person.get("email", ""),
                    other_ids=tuple(filter(None, map(person.get, ("idnumber", "username")))),
                    group=OnlineGroup(group, name) if group or is_pooled else None,
                    due=_time(flags.get(key, {}).get("extensionduedate") or dates["duedate"]),
                    mark=marks.get(key),
                    submissions=submissions,
                    doubt=SHARED_BY_THE_UNGROUPED if is_pooled else "",
                )
            )
        return accounts

    def fetch(self, file: File) -> bytes:
        response = self._web.get(file.url, params={"token": self._web.token})
        if len(response.content) != file.size:  # an error comes as JSON, with the status 200
            with suppress(ValueError):
                self._checked(response.json())
        if not response.ok:
            raise Refused(f"it gave the status {response.status_code}")
        return response.content

    def why_no_marks(self, assignment: OnlineAssignment) -> str:
        settings = self._settings[assignment.id]
        if assignment.maximum <= 0:
            return "is not graded in points. Set its grade type to Point"
        if _is_blind(settings) and not settings.get("markingworkflow"):
            return (
                "is anonymous, which hides grades and not feedback, so students would read their "
                "marks at once. Reveal their identities first, or turn on the marking workflow"
            )
        if not _feedback_plugins(settings):
            return "takes no feedback. Turn on Feedback files in its settings"
        with suppress(Refused):  # without this right, reading the first mark back shows it
            module = self._call("core_course_get_course_module", cmid=settings["cmid"])["cm"]
            if any(each["method"] for each in module.get("advancedgrading", [])):
                return "is graded by a rubric or a guide. Set it to Simple direct grading"
        return ""

    def read(self, assignment: OnlineAssignment, account: str) -> Cell:
        status, settings = self._status(assignment, account), self._settings[assignment.id]
        attempts = _attempts(status)
        with_work = [each for each in attempts if _submission(each["submission"], False)]
        attempt = (with_work or attempts or [{}])[-1]
        number, unseen = attempt.get("submission", {}).get("attemptnumber", 0), ""
        grade, plugins = attempt.get("grade"), attempt.get("feedbackplugins", [])
        is_latest = not attempts or attempt is attempts[-1]
        if is_latest and not grade and settings.get("markingworkflow"):
            # Until a grade is released, Moodle gives its mark in this list alone, and no comment.
            rows = (x for x in self._rows("grades", assignment) if str(x["userid"]) == account)
            grade = next(rows, None)
            unseen = str(grade["timemodified"]) if grade and grade["grader"] > 0 else ""
        comment = "".join(
            field["text"]
            for plugin in plugins
            if plugin["type"] == "comments"
            for field in plugin.get("editorfields", [])
        )
        files = _files(plugins)
        state = status.get("lastattempt", {}).get("gradingstatus", "")
        self._read[account] = _Grade(
            number, _mark(grade), comment, files, state if settings.get("markingworkflow") else ""
        )
        references = [reference_of_comment(comment), *(reference_in(x.name) for x in files)]
        return Cell(
            mark=_mark(grade),
            attempt=number,
            reference=next(filter(None, references), ""),
            refusal=self._why_closed(assignment, account) if is_latest else _REOPENED,
            unseen=unseen,
        )

    def write(
        self, assignment: OnlineAssignment, account: str, mark: float | None, feedback: Feedback
    ) -> None:
        grade, plugins = self._read[account], _feedback_plugins(self._settings[assignment.id])
        data: Json = {}
        if "file" in plugins:
            kept = {x.name: self.fetch(x) for x in grade.files if not reference_in(x.name)}
            page = {feedback.file_name: feedback.page.read_bytes()}
            data["files_filemanager"] = self._upload(kept | page)
        if "comments" in plugins:
            text = with_feedback(grade.comment, feedback, has_file="file" in plugins)
            data["assignfeedbackcomments_editor"] = {"text": text, "format": _HTML}
        with self._web.only_once():
            self._call(
                "mod_assign_save_grade",
                assignmentid=assignment.id,
                userid=account,
                grade=grade.mark if mark is None else mark,
                attemptnumber=grade.attempt,
                addattempt=0,
                workflowstate=grade.workflow_state,
                applytoall=0,
                plugindata=data,
            )

    def _participants(self, assignment: OnlineAssignment) -> Iterator[Json]:
        skip = 0
        while True:
            page = self._must(
                "mod_assign_list_participants",
                assignid=assignment.id,
                groupid=0,
                filter="",
                skip=skip,
                limit=_PAGE_SIZE,
                includeenrolments=0,
            )
            yield from page
            if len(page) != _PAGE_SIZE:
                return
            skip += _PAGE_SIZE

    def _rows(self, kind: str, assignment: OnlineAssignment) -> list[Json]:
        """Return the assignment's `submissions`, `grades` or `user_flags`."""
        found = self._must(f"mod_assign_get_{kind}", assignmentids=[assignment.id])
        if any(each["warningcode"] == "1" for each in found.get("warnings", [])):
            raise UserError(
                f"The token's owner does not have the right to grade {assignment.name}."
            )
        return [row for each in found["assignments"] for row in each[kind.replace("_", "")]]

    def _status(self, assignment: OnlineAssignment, account: object) -> Json:
        return self._must(
            "mod_assign_get_submission_status", assignid=assignment.id, userid=account, **_AS_STORED
        )

    def _why_closed(self, assignment: OnlineAssignment, account: str) -> str:
        """Moodle would take the feedback for such a grade, and drop the mark in silence."""
        with suppress(Refused):  # without this right, reading the mark back still shows it
            found = self._call(
                "gradereport_user_get_grade_items", courseid=self._course, userid=account
            )
            for item in (x for each in found["usergrades"] for x in each["gradeitems"]):
                is_ours = (item["itemmodule"], item["iteminstance"]) == ("assign", assignment.id)
                if is_ours and (item.get("gradeisoverridden") or item.get("gradeislocked")):
                    return "the grade is overridden or locked in Moodle's gradebook"
        return ""

    def _upload(self, contents: dict[str, bytes]) -> int:
        """Put files, by their paths, into a new draft area, and return its id."""
        area = 0
        for path, content in contents.items():
            folder, _, name = f"/{path}".rpartition("/")
            data = {"token": self._web.token, "itemid": area, "filepath": f"{folder}/"}
            (stored,) = self._post("upload.php", data, {"file_1": (name, content)})
            area = self._checked(stored)["itemid"]
        return area

    def _must(self, function: str, **arguments: Any) -> Any:
        """Call a function without which nothing can go on."""
        try:
            return self._call(function, **arguments)
        except Refused as reason:
            raise UserError(f"Moodle refused {function}: {reason}.") from None

    def _call(self, function: str, **arguments: Any) -> Any:
        fixed = {"wstoken": self._web.token, "wsfunction": function, "moodlewsrestformat": "json"}
        return self._post("rest/server.php", fixed | dict(_as_form(arguments)))

    def _post(self, script: str, data: Json, files: Json | None = None) -> Any:
        response = self._web.post(f"{self._web.url}/webservice/{script}", data, files=files)
        if response.status_code == 413:
            raise Refused("it is too large for the server")
        if response.status_code == 403 and not response.content:
            raise UserError("This Moodle has web services, or their REST protocol, switched off.")
        try:
            return self._checked(response.json())
        except ValueError:
            raise self._web.not_understood() from None

    def _checked(self, answer: Any) -> Any:
        """Return an answer, unless it is one of Moodle's errors."""
        if not (isinstance(answer, dict) and answer.keys() & {"errorcode", "errortype"}):
            return answer
        if answer.get("errorcode") == "invalidtoken":
            raise UserError(f"Moodle does not accept the token in {TOKEN}. It may have expired.")
        if answer.get("errorcode") in ("nopermission", "nopermissions", "requireloginerror"):
            raise Refused("the token's owner does not have the right to do this")
        said = self._web.quoted(answer.get("message") or answer.get("error"))
        if answer.get("errorcode") == "accessexception":
            said += ". The token has expired, or its service does not allow this"
        raise Refused(said)


def _as_form(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Name nested values as PHP does, such as `courseids[0]`."""
    if not isinstance(value, dict | list):
        yield name, value
        return
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _as_form(each, f"{name}[{key}]" if name else str(key))


def _assignment(entry: Json) -> OnlineAssignment:
    return OnlineAssignment(
        id=entry["id"],
        name=html.unescape(entry["name"]),
        maximum=entry["grade"],
        due=_time(entry["duedate"]),
        has_groups=bool(entry["teamsubmission"]),
        hidden_until="release the grades" if entry.get("markingworkflow") else "",
    )


def _is_blind(entry: Json) -> bool:
    return bool(entry.get("blindmarking") and not entry.get("revealidentities"))


def _feedback_plugins(entry: Json) -> set[str]:
    return {"file", "comments"} & {
        each["plugin"]
        for each in entry["configs"]
        if (each["subtype"], each["name"], str(each["value"])) == ("assignfeedback", "enabled", "1")
    }


def _attempts(status: Json) -> list[Json]:
    """Return a student's attempts, oldest first, each with any grade and feedback."""
    last, feedback = status.get("lastattempt", {}), status.get("feedback", {})
    latest = {
        "submission": last.get("teamsubmission") or last.get("submission"),
        "grade": feedback.get("grade"),
        "feedbackplugins": feedback.get("plugins", []),
    }
    earlier = sorted(status.get("previousattempts", []), key=lambda each: each["attemptnumber"])
    return [each for each in [*earlier, latest] if each.get("submission")]


def _submission(row: Json, has_group: bool) -> Submission | None:
    files, is_draft = _files(row.get("plugins", [])), row["status"] != "submitted"
    if row["status"] in ("new", "reopened") or (is_draft and not files):
        return None
    at = datetime.fromtimestamp(row["timemodified"], UTC)
    return Submission(at, tuple(files), is_groups=has_group, is_draft=is_draft)


def _files(plugins: list[Json]) -> list[File]:
    return [
        File(
            name=f"{file.get('filepath', '/')}{file['filename']}".lstrip("/"),
            size=file["filesize"],
            url=file["fileurl"],
            version=str(file.get("timemodified")),
        )
        for plugin in plugins
        if plugin["type"] == "file"
        for area in plugin.get("fileareas", [])
        for file in area.get("files", [])
    ]


def _mark(grade: Json | None) -> float | None:
    """Moodle writes -1, or nothing, for no mark."""
    value = float((grade or {}).get("grade") or -1)
    return value if value >= 0 else None


def _time(seconds: int | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
