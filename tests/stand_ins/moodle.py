"""A stand-in for Moodle's web services, written from `mod/assign/externallib.php` and
`locallib.php`. Its answers have the keys and types that a running Moodle 4.5 gave.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from flask import abort, jsonify, request

from tests.stand_ins.school import ASSIGNMENT, COURSE, STUDENTS_TOKEN, TEACHER, TOKEN, School


@dataclass
class Grade:
    comment: str = ""
    files: dict[str, int] = field(default_factory=dict)
    modified: int = 0
    state: str = "notmarked"


class Moodle(School):
    """A student has one attempt, whose files they replace, unless the assignment `reopens`."""

    THROTTLES = [("Too Many Requests", 429, {"Retry-After": "0"})]

    def __init__(self, size):
        super().__init__(size)
        self.settings, self.plugins, self.method = {}, ["comments", "file"], None
        self.grades, self.drafts, self.reopens = defaultdict(Grade), defaultdict(dict), False
        self.earlier = defaultdict(list)
        """A student's mark and grade for each attempt that was closed by being graded."""
        self.forbidden = set()
        self.app.post("/webservice/rest/server.php")(self._rest)
        self.app.post("/webservice/upload.php")(self._upload)
        self.app.get("/webservice/pluginfile.php/<int:key>/<name>")(self._download)

    def feedback(self, key):
        """The comment and the files that this student can read, if there are any."""
        grade = self.grades[key]
        text = grade.comment + "".join(self.files[each].decode() for each in grade.files.values())
        return [text] * bool(text)

    def _rest(self):
        form = request.form
        if form["wstoken"] not in (TOKEN, STUDENTS_TOKEN):
            return _error("invalidtoken", "Invalid token - token not found")
        if form["wsfunction"] in self.forbidden:
            return _error("accessexception", "Access control exception")
        if form["wstoken"] != TOKEN and form["wsfunction"] != "mod_assign_get_assignments":
            return _error("nopermission", "error/nopermission")
        pupil = self.pupils.get(form.get("userid", 0, int))
        answer = getattr(self, form["wsfunction"])(form, pupil)
        return answer if isinstance(answer, tuple) else jsonify(answer)

    def mod_assign_get_assignments(self, form, _):
        if form["courseids[0]"] != str(COURSE):
            return {"courses": [], "warnings": [{"item": "course", "warningcode": "2"}]}
        configs = [
            {"plugin": each, "subtype": "assignfeedback", "name": "enabled", "value": "1"}
            for each in self.plugins
        ]
        usual = {"cmid": 3, "grade": 20, "duedate": _time(self.due), "configs": configs}
        usual |= {"teamsubmission": int(bool(self.groups)), "preventsubmissionnotingroup": 0}
        usual |= {"markingworkflow": 0, "blindmarking": 0, "revealidentities": 0}
        ours = {"id": ASSIGNMENT, "name": self.name.replace("&", "&amp;")} | self.settings
        others = [{"id": n, "name": name} for n, name in enumerate(self.other_assignments, 70)]
        listed = [usual | each for each in [*others, ours]]
        return {"courses": [{"id": COURSE, "assignments": listed}], "warnings": []}

    def core_course_get_course_module(self, form, _):
        return {"cm": {"advancedgrading": [{"area": "submissions", "method": self.method}]}}

    def mod_assign_list_participants(self, form, _):
        people = [
            {"id": x.id, "fullname": x.name, "email": f"p{x.id}@example.edu"}
            | ({"groupid": x.group, "groupname": self._group_name(x)} if x.group else {})
            for x in self.pupils.values()
        ]
        return people[int(form["skip"]) :][: int(form["limit"]) or None]

    def mod_assign_get_participant(self, form, pupil):
        return {"id": pupil.id, "duedate": _time(pupil.due)}

    def mod_assign_get_user_flags(self, form, _):
        extended = (each for each in self.pupils.values() if each.extension)
        rows = [{"userid": x.id, "extensionduedate": _time(x.extension)} for x in extended]
        return _rows("userflags", rows)

    def mod_assign_get_grades(self, form, _):
        graded = [x for x in self.pupils.values() if x.mark is not None or x.id in self.grades]
        return _rows("grades", [self._grade(x, x.mark, self.grades[x.id]) for x in graded])

    def mod_assign_get_submissions(self, form, _):
        rows = (self._submission(each) for each in self.pupils.values() if each.attempts)
        return _rows("submissions", list({(x["userid"], x["groupid"]): x for x in rows}.values()))

    def mod_assign_get_submission_status(self, form, pupil):
        grade, has_workflow = (
            self.grades.get(pupil.id, Grade()),
            self.settings.get("markingworkflow"),
        )
        status = {"lastattempt": {"gradingstatus": grade.state if has_workflow else "notgraded"}}
        if pupil.attempts:
            kind = "teamsubmission" if self.groups else "submission"
            status["lastattempt"][kind] = self._submission(pupil)
        is_there = pupil.mark is not None or grade.comment or grade.files
        if is_there and (grade.state == "released" or not has_workflow):
            status["feedback"] = {
                "grade": self._grade(pupil, pupil.mark, grade),
                "plugins": self._feedback_plugins(grade),
            }
        for number, (mark, old) in enumerate(self.earlier[pupil.id]):
            attempt = {"attemptnumber": number, "submission": self._submission(pupil, number)}
            attempt["grade"] = self._grade(pupil, mark, old)
            attempt["feedbackplugins"] = self._feedback_plugins(old)
            status.setdefault("previousattempts", []).insert(0, attempt)
        return status

    def gradereport_user_get_grade_items(self, form, pupil):
        item = {"itemmodule": "assign", "iteminstance": ASSIGNMENT, "gradeislocked": False}
        return {"usergrades": [{"gradeitems": [item | {"gradeisoverridden": pupil.is_closed}]}]}

    def mod_assign_save_grade(self, form, pupil):
        """What is not sent is erased. A mark that cannot be taken is dropped without a word."""
        assert int(form["attemptnumber"]) == len(self.earlier[pupil.id])
        for each in self.team_of(pupil) if form["applytoall"] == "1" else [pupil]:
            if float(form["grade"]) > 20:
                continue
            if not each.is_closed:
                each.mark = None if self.method else float(form["grade"])
            grade = self.grades[each.id]
            grade.comment = form.get("plugindata[assignfeedbackcomments_editor][text]", "")
            if area := form.get("plugindata[files_filemanager]", 0, int):
                grade.files = dict(self.drafts[area])
            grade.modified, grade.state = next(self.ids), form["workflowstate"]
            if self.reopens:
                self.earlier[each.id].append((each.mark, self.grades.pop(each.id)))
                each.mark = None
        self.writes.append(pupil.id)
        return self.after_write()

    def _group_name(self, pupil):
        return self.groups[pupil.group].replace("&", "&amp;")

    def _submission(self, pupil, number=None):
        number = len(self.earlier[pupil.id]) if number is None else number
        row = {"userid": 0 if self.groups else pupil.id, "groupid": pupil.group}
        row |= {"attemptnumber": number, "status": "reopened", "timemodified": 1, "plugins": []}
        for attempt in pupil.attempts[number : number + 1] if self.reopens else pupil.attempts[-1:]:
            row["status"] = "draft" if attempt.is_draft else "submitted"
            row["timemodified"] = _time(attempt.at)
            row["plugins"] = [self._file_plugin(attempt.files, _time(attempt.at))]
        return row

    def _grade(self, pupil, mark, grade):
        written = f"{-1 if mark is None else mark:.5f}"
        grader = TEACHER if grade.modified or mark is not None else -1
        return {
            "userid": pupil.id,
            "grade": written,
            "grader": grader,
            "timemodified": grade.modified,
        }

    def _feedback_plugins(self, grade):
        comments = {"type": "comments", "editorfields": [{"text": grade.comment, "format": 1}]}
        both = [comments, self._file_plugin(grade.files, grade.modified)]
        return [each for each in both if each["type"] in self.plugins]

    def _file_plugin(self, files, modified):
        listed = [
            {"filename": name, "filepath": "/", "filesize": len(self.files.get(key, "?"))}
            | {"fileurl": f"{request.host_url}webservice/pluginfile.php/{key}/{name}"}
            | {"timemodified": modified}
            for name, key in files.items()
        ]
        return {"type": "file", "fileareas": [{"files": listed}]}

    def _upload(self):
        assert request.form["token"] == TOKEN
        area, file = int(request.form["itemid"]) or next(self.ids), request.files["file_1"]
        self.drafts[area][file.filename] = self.keep(file.read())
        return [{"itemid": area, "filename": file.filename}]

    def _download(self, key, name):
        if request.args["token"] != TOKEN or "download" in self.forbidden:
            return {"error": "Access control exception", "errorcode": "accessexception"}
        self.fetched.append(key)
        return self.files[key] if key in self.files else abort(404)


def _error(code, message):
    return {"exception": "moodle_exception", "errorcode": code, "message": message}


def _rows(kind, rows):
    if not rows and kind != "submissions":
        return {"assignments": [], "warnings": [{"item": "assignment", "warningcode": "3"}]}
    return {"assignments": [{"assignmentid": ASSIGNMENT, kind: rows}], "warnings": []}


def _time(time):
    return int(time.timestamp()) if time else 0
