"""`autograder mark`."""

import webbrowser
from typing import Annotated

from typer import Option

from ..course.folder import find_course
from ..errors import UserError
from ..formats.current import current_release
from ..marking import server
from ..marking.access import check_questions, read_markers
from ..marking.app import create_app
from ..pages import render
from .arguments import OneOrAll
from .grade import grade_first
from .terminal import tell, warn


def run(
    assignment: OneOrAll = None,
    markers: Annotated[
        list[str] | None,
        Option(
            "--marker",
            metavar="NAME[=QUESTION,...]",
            help="Print a private link for this marker. Repeat the option for each marker.",
        ),
    ] = None,
    instructor: Annotated[
        str, Option(metavar="NAME", help="Your own name, as students see it.")
    ] = "Instructor",
    host: Annotated[
        str, Option(metavar="ADDRESS", help="The address that the marking page listens on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, help="Its port. With 0, a free port is chosen.")
    ] = 0,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    people = read_markers(markers or [], instructor)
    with find_course() as course:
        handed_in = [name for name in course.kit.assignments(assignment) if course.handed_in(name)]
        if not handed_in:
            raise UserError("There is nothing to mark yet. Run `autograder grade` first.")
        releases = (current_release(course, name, tell) for name in handed_in)
        if any(each.only for each in people):
            check_questions(people, {x.manifest.name: x.manifest.exercises for x, _ in releases})
        listener, tokens, warnings = server.listen(course, host, port, people)
        for name in handed_in:
            grade_first(course, name)
    # The course is unlocked from here on, so that grading can go on.
    app = create_app(course, assignment, tokens)
    warn(warnings)
    links = {each.name: f"{server.address(listener)}/{token}/" for token, each in tokens.items()}
    for name, link in links.items():
        print(f"{name}: {link}")
    print("Keep each link secret. Press Ctrl-C when done: every mark is saved as it is given.")
    print("The next grade, report or export writes them into the feedback.", flush=True)
    if browser:  # through a file, since other users of this machine can read a command line
        page = course.store / "marking.html"
        server.write_private(page, render("marking/open.html", link=links[people[-1].name]))
        webbrowser.open(page.resolve().as_uri())
    server.serve(app, listener)
