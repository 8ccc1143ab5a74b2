"""What the stand-ins for Canvas and Moodle share: a fictional class, and a server on loopback."""

import itertools
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import flask
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN, STUDENTS_TOKEN = "7f3c9a1e5b7d4c2a8e6f0b1d3a5c7e9f", "0123456789abcdef0123456789abcdef"
COURSE, ASSIGNMENT, TEACHER = 12, 55, 2
DUE = datetime(2021, 3, 4, 17, tzinfo=UTC)
EARLY, DAY = DUE - timedelta(hours=5), timedelta(days=1)


@dataclass
class Attempt:
    at: datetime
    files: dict[str, int]
    """Each file's id in `School.files`, by its name."""
    is_draft: bool = False
    group: int = 0


@dataclass
class Pupil:
    id: int
    name: str
    group: int = 0
    due: datetime | None = DUE
    extension: datetime | None = None
    attempts: list[Attempt] = field(default_factory=list)
    mark: float | None = None
    is_excused: bool = False
    is_closed: bool = False
    """Whether their grade is in a closed grading period, or is overridden in the gradebook."""


class School:
    """One course, whose assignment is out of 20. A subclass adds the routes of its LMS."""

    def __init__(self, size):
        self.pupils = {n: Pupil(n, f"Pupil{n} Fictional") for n in range(101, 101 + size)}
        self.name, self.due, self.groups = "Lab 1: Temperatures", DUE, {}
        self.other_assignments = ["Midterm exam"]
        self.files, self.ids = {}, itertools.count(9001)
        self.requests, self.fetched, self.writes = [], [], []
        self.trouble = lambda: None
        """May return a response, in place of the right one."""
        self.after_write = lambda: None
        """Likewise, once a mark or feedback has been stored."""
        self.app = flask.Flask(__name__)
        self.app.before_request(self._before)

    def _before(self):
        self.requests.append((flask.request.url, str(flask.request.headers), flask.request.form))
        return self.trouble()

    def keep(self, content):
        self.files[key := next(self.ids)] = (
            content.encode() if isinstance(content, str) else content
        )
        return key

    def form_group(self, name, *members):
        self.groups[key := len(self.groups) + 1] = name
        for each in members:
            self.pupils[each].group = key

    def team_of(self, pupil):
        return [x for x in self.pupils.values() if x is pupil or 0 != x.group == pupil.group]

    def hand_in(self, key, content, at=EARLY, name="lab.ipynb", is_draft=False):
        attempt = Attempt(at, {name: self.keep(content)}, is_draft, self.pupils[key].group)
        for each in self.team_of(self.pupils[key]):
            each.attempts.append(attempt)

    def marks(self):
        return {key: each.mark for key, each in self.pupils.items() if each.mark is not None}

    def every(self, count, *responses):
        """Answer each `count`th request with the next of these responses."""
        turns, replies = itertools.cycle(range(count)), itertools.cycle(responses)
        self.trouble = lambda: None if next(turns) else next(replies)


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        pass


@contextmanager
def serving(app):
    """Gives the server's address."""
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
