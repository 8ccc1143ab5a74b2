"""`autograder send`."""

from contextlib import closing
from typing import Annotated, Literal

from typer import Argument

from ..config import Mail
from ..course.folder import Course, find_course
from ..errors import UserError, printable
from ..formats.current import current_release
from ..formats.registry import format_of
from ..output.mail.letters import Letter, Outbox, addressees
from ..output.mail.post import Post, compose, subject
from ..release.record import Release
from .arguments import Assignment, Provisional, Yes
from .grade import grade_first
from .terminal import short, tell, warn


def run(
    assignment: Assignment,
    kind: Annotated[Literal["papers", "feedback"], Argument(metavar="papers|feedback")],
    yes: Yes = False,
    provisional: Provisional = False,
) -> None:
    with find_course() as course:
        mail = course.kit.config.mail
        course.kit.assignments(assignment)
        if not addressees(course):
            raise UserError("Addresses come from the roster. Run: autograder roster FILE")
        if kind == "papers" and (
            reason := format_of(course, assignment).why_no_handout(assignment)
        ):
            raise UserError(reason)
        if yes and mail is None:
            raise UserError(_no_server(course))
        if kind == "feedback":
            batch = grade_first(course, assignment)
            release, outbox = batch.release, Outbox(course, batch.release)
            letters = outbox.feedback(batch.marks, provisional)
        else:
            release, warnings = current_release(course, assignment, tell)
            warn(warnings)
            outbox = Outbox(course, release)
            letters = outbox.papers()
        held = [each for each in letters if each.held]
        due = [each for each in letters if not each.held and not outbox.has_gone(each)]
        warn([f"Held back for {each.student.id}: {each.held}." for each in held])
        rest = f"{len(letters) - len(held) - len(due)} had already gone, and {len(held)} held back."
        if yes and mail:
            sent = _send(mail, release, outbox, due) if due else 0
            print(f"Sent {sent}. {len(due) - sent} refused, {rest}")
            return
        for letter in due:
            title = subject(letter, release.manifest, len(outbox.history(letter)))
            print(printable(f'{letter.student.email}: "{title}", with {short(letter.file)}'))
        print(f"Would send {len(due)}. {rest} Nothing was sent: add --yes.")
        warn([] if mail else [_no_server(course)])


def _no_server(course: Course) -> str:
    example = 'Mail(host="...", sender="...")'
    return f"To send, {course.how_to_set('mail', example)}."


def _send(mail: Mail, release: Release, outbox: Outbox, letters: list[Letter]) -> int:
    sent = 0
    with closing(Post(mail)) as post:
        for letter in letters:
            message = compose(letter, release.manifest, mail, len(outbox.history(letter)))
            if refusal := post.deliver(letter, message):
                warn([f"{letter.student.email} ({letter.student.id}) was refused: {refusal}."])
            else:
                outbox.record(letter)
                print(printable(f"Sent to {letter.student.email}."), flush=True)
                sent += 1
    return sent
