"""The page's addresses, and who may use them.

A marker's token is in every address, and there is no cookie that another site could ride on.
"""

import hmac
import threading
from collections import defaultdict
from typing import Any
from urllib.parse import urlencode, urlsplit
from zoneinfo import ZoneInfo

from flask import Flask, Response, abort, g, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from ..checks.manifest import ExerciseSpec
from ..course import history
from ..course.folder import Course
from ..errors import UserError
from ..lms.shared.students import squash
from ..pages import render
from . import handed_in, review
from .access import Marker
from .desk import Desk
from .question import Question
from .turns import Turns

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MAX_FOUND = 50


def create_app(course: Course, only: str | None, markers: dict[str, Marker]) -> Flask:
    """`markers` has each one by their token."""
    app = Flask(__name__, static_url_path="/<token>/static")
    lock = threading.Lock()
    desks: dict[str, Desk] = {}
    turns: dict[tuple[str, str], Turns] = defaultdict(Turns)

    def all_desks() -> list[Desk]:
        for path in sorted((course.store / "results").iterdir()):
            is_wanted = only in (None, path.name) and path.name in course.kit.config.assignments
            if is_wanted and path.name not in desks:
                desks[path.name] = Desk(course, path.name)
        return [desks[name] for name in course.kit.config.assignments if name in desks]

    def own_desks() -> list[Desk]:
        """Return, up to date, those that have a question for this marker."""
        for each in all_desks():
            each.refresh()
        return list(filter(own_exercises, all_desks()))

    def own_exercises(desk: Desk) -> list[ExerciseSpec]:
        exercises = desk.release.manifest.exercises.values()
        return [each for each in exercises if g.marker.may_mark(desk.name, each.name)]

    def desk() -> Desk:
        found = desks.get(request.values.get("a", "")) or abort(404)
        found.refresh()
        _allow(bool(own_exercises(found)))
        return found

    def student(desk: Desk) -> str:
        return desk.students.get(request.values.get("s", "")) or abort(404)

    def question() -> Question:
        found, name = desk(), request.values.get("e", "")
        if name not in found.release.manifest.exercises:
            abort(404)
        _allow(g.marker.may_mark(found.name, name))
        return Question(found, name, g.marker, turns[found.name, name])

    def page(template: str, **values: Any) -> str:
        zone = ZoneInfo(course.kit.config.timezone)
        values |= {"marker": g.marker, "own_exercises": own_exercises}
        return render(f"marking/{template}.html", link=_link, zone=zone, **values)

    @app.url_value_preprocessor
    def admit(endpoint: str | None, values: dict[str, Any] | None) -> None:
        given = (values or {}).pop("token", "").encode()
        admitted = [
            marker
            for token, marker in markers.items()
            if hmac.compare_digest(token.encode(), given)
        ]
        if not admitted or (request.method == "POST" and _is_cross_site()):
            abort(
                Response("Use the link that `autograder mark` printed.", 403, mimetype="text/plain")
            )
        g.marker = admitted[0]
        g.has_lock = lock.acquire()

    @app.teardown_request
    def release(error: BaseException | None) -> None:
        if g.pop("has_lock", False):
            lock.release()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(OSError)
    @app.errorhandler(UserError)
    def cannot(error: Exception) -> Response:
        return Response(str(error), 503, mimetype="text/plain")

    @app.get("/<token>/")
    def overview() -> str:
        return page(
            "overview", desks=own_desks(), queue_of=review.queue, has_reviews=review.accepted
        )

    @app.get("/<token>/question")
    def show() -> str:
        return page("question", **question().show(request.args))

    @app.post("/<token>/question")
    def act() -> tuple[str, int]:
        values = question().act(request.form)
        return page("question", **values), 409 if values["refusal"] else 200

    @app.get("/<token>/review")
    def show_queue() -> str:
        _allow(not g.marker.only)
        found = desk()
        lists = {"queue": review.queue(found), "accepted": review.accepted(found)}
        return page("review", desk=found, names=found.names(), **lists)

    @app.post("/<token>/review")
    def decide() -> BaseResponse:
        _allow(not g.marker.only)
        found, form = desk(), request.form
        review.decide(found, g.marker.name, set(form.getlist("doubt")), form.get("reopen", ""))
        return redirect(_link("review", a=found.name), 303)

    @app.get("/<token>/answers")
    def answers() -> str:
        return page("answers", **question().listing(request.args))

    @app.get("/<token>/names")
    def who() -> str:
        asked = question()
        return page(
            "names", desk=asked.desk, pile=asked.find(request.args), names=asked.desk.names()
        )

    @app.get("/<token>/search")
    def search() -> str:
        words, found = request.args.get("q", "").split(), []
        for each in own_desks():
            for key, name in sorted(each.names().items()):
                if words and all(squash(word) in squash(f"{key} {name}") for word in words):
                    found.append((each, key, name))
        return page("search", found=found[:_MAX_FOUND], count=len(found), query=" ".join(words))

    @app.get("/<token>/student")
    def whole_work() -> str:
        found = desk()
        key, standings = student(found), history.journal(course.store, found.name).read_new()
        members = found.receipts[key].members or [key]
        theirs = [each for each in standings if each.student in members]
        return page("student", desk=found, student=key, name=found.names()[key], standings=theirs)

    @app.get("/<token>/file")
    def file() -> str:
        found = desk()
        key = student(found)
        return page("file", desk=found, student=key, files=handed_in.notebooks(found, key))

    @app.get("/<token>/picture")
    def picture() -> Response:
        found = desk()
        shown = handed_in.picture(found, student(found), request.args.get("p", "")) or abort(404)
        # An SVG that is opened by itself could run a script, so a browser only saves it.
        return Response(shown[0], mimetype=shown[1], headers={"Content-Disposition": "attachment"})

    for each in all_desks():  # so that the first marker does not wait
        for name in each.release.manifest.exercises:
            each.piles(name)
    return app


def _allow(is_allowed: bool) -> None:
    if not is_allowed:
        abort(Response("Your link is for other questions.", 403, mimetype="text/plain"))


def _link(page: str, **query: Any) -> str:
    return f"{page}?{urlencode({key: value for key, value in query.items() if value})}"


def _is_cross_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    return urlsplit(request.headers.get("Origin", request.host_url)).netloc != request.host
