"""A stand-in for Canvas, written from its API's documentation and source. It was never compared
with a running Canvas.

The sources are `submissions_api_controller.rb`, `api/v1/submission.rb`, and `grade_student` in the
assignment's model, all in the repository instructure/canvas-lms.
"""

from collections import defaultdict
from urllib.parse import urlencode

from flask import abort, jsonify, redirect, request

from tests.stand_ins.school import ASSIGNMENT, COURSE, STUDENTS_TOKEN, TEACHER, TOKEN, School

_UNAUTHORIZED = {"status": "unauthorized", "errors": [{"message": "user not authorized"}]}


class Canvas(School):
    THROTTLES = [
        ("403 Forbidden (Rate Limit Exceeded)\n", 403),
        ("429 Too Many Requests (Rate Limit Exceeded)\n", 429, {"Retry-After": "0"}),
    ]

    def __init__(self, size):
        super().__init__(size)
        self.settings = {"grade_group_students_individually": True}
        self.comments, self.names, self.graded_attempt = defaultdict(list), {}, {}
        self.overrides = defaultdict(dict)
        """Fields of a student's submission that a test has set."""
        self.inactive, self.unassigned, self.late_deduction = set(), set(), 0
        self.storage = None
        """The address of another host that keeps the files, as Canvas's own does."""
        course = f"/api/v1/courses/{COURSE}"
        submissions = f"{course}/assignments/{ASSIGNMENT}/submissions"
        self.app.before_request(self._authenticate)
        self.app.register_error_handler(404, lambda _: ({"errors": [{"message": "none"}]}, 404))
        for method, rule, view in [
            ("GET", f"{course}/assignments", self._assignments),
            ("GET", f"{course}/search_users", self._users),
            ("GET", f"{course}/late_policy", self._late_policy),
            ("GET", "/api/v1/group_categories/7/groups", self._groups),
            ("GET", "/api/v1/groups/<int:key>/users", self._members),
            ("GET", submissions, self._submissions),
            ("GET", f"{submissions}/<int:key>", self._one),
            ("PUT", f"{submissions}/<int:key>", self._update),
            ("POST", f"{submissions}/<int:key>/comments/files", self._ticket),
            ("GET", "/api/v1/files/<int:key>/create_success", self._confirm),
            ("GET", "/files/<int:key>/download", self._download),
            ("GET", "/storage/<int:key>", self._stored),
            ("POST", "/storage", self._store),
        ]:
            self.app.add_url_rule(rule, view_func=view, methods=[method])

    def feedback(self, key):
        """The text and the page of each comment that this student can read."""
        return [
            each["comment"] + "".join(self.files[x["id"]].decode() for x in each["attachments"])
            for each in self.comments[key]
        ]

    def _authenticate(self):
        given = request.headers.get("Authorization")
        if not request.path.startswith("/api/") or given == f"Bearer {TOKEN}":
            return None
        if given == f"Bearer {STUDENTS_TOKEN}":
            return (_UNAUTHORIZED, 403) if "submissions" in request.path else None
        challenge = {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        return {"errors": [{"message": "Invalid access token."}]}, 401, challenge

    def _page(self, entries):
        size, page = (
            min(request.args.get("per_page", 10, int), 50),
            request.args.get("page", 1, int),
        )
        response = jsonify(entries[(page - 1) * size : page * size])
        if page * size < len(entries):
            query = urlencode(request.args.to_dict(flat=False) | {"page": page + 1}, doseq=True)
            response.headers["Link"] = f'<{request.base_url}?{query}>; rel="next"'
        return response

    def _assignments(self):
        usual = {"points_possible": 20.0, "grading_type": "points", "due_at": _time(self.due)}
        ours = {
            "id": ASSIGNMENT,
            "name": self.name,
            "group_category_id": 7 if self.groups else None,
        }
        others = [{"id": n, "name": name} for n, name in enumerate(self.other_assignments, 70)]
        return self._page([usual | each for each in [*others, ours | self.settings]])

    def _users(self):
        return self._page(
            [
                {"id": x.id, "name": x.name, "sis_user_id": f"S{x.id}", "login_id": f"p{x.id}"}
                | {"email": f"p{x.id}@example.edu"}
                for x in self.pupils.values()
                if x.id not in self.inactive
            ]
        )

    def _late_policy(self):
        policy = {"late_submission_deduction": self.late_deduction}
        policy["late_submission_deduction_enabled"] = True
        return {"late_policy": policy} if self.late_deduction else abort(404)

    def _groups(self):
        return self._page([{"id": key, "name": name} for key, name in self.groups.items()])

    def _members(self, key):
        return self._page([{"id": x.id} for x in self.pupils.values() if x.group == key])

    def _submissions(self):
        return self._page([self._one(key) for key in self.pupils if key not in self.unassigned])

    def _one(self, key):
        pupil, included = self.pupils[key], request.args.getlist("include[]")
        due = pupil.extension or pupil.due
        versions = [
            {
                "attempt": number,
                "submitted_at": _time(each.at),
                "attachments": [self._file(name, file) for name, file in each.files.items()],
                "group": {"id": each.group or None, "name": self.groups.get(each.group)},
            }
            for number, each in enumerate(pupil.attempts, 1)
        ] or [{"attempt": None, "submitted_at": None}]
        is_late = bool(pupil.attempts and due and pupil.attempts[-1].at > due)
        deducted = self.late_deduction * is_late / 5 if pupil.mark is not None else None
        count = len(pupil.attempts)
        entry = versions[-1] | {
            "user_id": key,
            "cached_due_date": _time(due),
            "excused": pupil.is_excused,
            "late": is_late,
            "late_policy_status": None,
            "entered_score": pupil.mark,
            "score": pupil.mark and pupil.mark - deducted,
            "points_deducted": deducted,
            "grader_id": None if pupil.mark is None else TEACHER,
            "grade_matches_current_submission": self.graded_attempt.get(key, count) == count,
        }
        if "submission_history" in included:
            entry["submission_history"] = versions + versions[-1:] * (pupil.mark is not None)
        if "submission_comments" in included:
            entry["submission_comments"] = self.comments[key]
        return entry | self.overrides[key]

    def _file(self, name, key):
        url = f"{request.host_url}files/{key}/download?download_frd=1&verifier=abc"
        return {"id": key, "display_name": name, "size": len(self.files.get(key, "")), "url": url}

    def _update(self, key):
        pupil, form = self.pupils[key], request.form
        if pupil.is_closed:
            return {"error": "Cannot grade this submission at this time: closed period"}, 400
        if "submission[posted_grade]" in form:
            alone = self.settings["grade_group_students_individually"]
            for each in [pupil] if alone else self.team_of(pupil):
                if each is pupil or not each.is_excused:
                    each.mark, each.is_excused = float(form["submission[posted_grade]"]), False
                    self.graded_attempt[each.id] = len(each.attempts)
                    self.overrides[each.id].pop("grader_id", None)
        attached = [self._file(self.names[x], x) for x in form.getlist("comment[file_ids][]", int)]
        comment = {"id": next(self.ids), "author_id": TEACHER, "attachments": attached}
        for each in (
            self.team_of(pupil) if form.get("comment[group_comment]") == "true" else [pupil]
        ):
            self.comments[each.id].append(comment | {"comment": form["comment[text_comment]"]})
        self.writes.append(key)
        return self.after_write() or self._one(key)

    def _ticket(self, key):
        parameters = {"filename": request.form["name"], "back": request.host_url}
        host = self.storage or request.host_url.rstrip("/")
        return {"upload_url": f"{host}/storage", "upload_params": parameters}

    def _store(self):
        self.names[key := self.keep(request.files["file"].read())] = request.form["filename"]
        return redirect(f"{request.form['back']}api/v1/files/{key}/create_success", 303)

    def _confirm(self, key):
        return self._file(self.names[key], key)

    def _download(self, key):
        return redirect(f"{self.storage or ''}/storage/{key}")

    def _stored(self, key):
        self.fetched.append(key)
        return self.files[key] if key in self.files else abort(404)


def _time(time):
    return time and f"{time:%Y-%m-%dT%H:%M:%SZ}"
