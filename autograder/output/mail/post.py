"""Writing a letter as a message, and handing it to the instructor's server."""

import os
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import localtime, parseaddr

from ... import files
from ...checks.manifest import Manifest
from ...config import Mail
from ...errors import UserError, printable
from ...pages import render
from .letters import Letter

PASSWORD = "AUTOGRADER_SMTP_PASSWORD"
_SECONDS = 60


def subject(letter: Letter, manifest: Manifest, earlier: int) -> str:
    what = "feedback" if letter.kind == "feedback" else "paper" if manifest.personal else "handout"
    what = "provisional " * letter.is_provisional + what
    return _as_text(f"{manifest.title}: your {'updated ' * bool(earlier)}{what}")


def compose(letter: Letter, manifest: Manifest, mail: Mail, earlier: int) -> EmailMessage:
    """`earlier` counts the letters of this kind that the student has had."""
    student, message = letter.student, EmailMessage()
    identity = files.digest(manifest.name, letter.kind, student.email, letter.digest, str(earlier))
    user, _, domain = student.email.rpartition("@")
    message["From"], message["Date"] = mail.sender, localtime()
    message["To"] = Address(_as_text(student.name)[:60], user, domain)
    message["Subject"] = subject(letter, manifest, earlier)
    message["Message-ID"] = f"<{identity[:32]}@{_sender(mail).rpartition('@')[2]}>"
    name = manifest.name + letter.file.suffix
    text = render("letter.txt", letter=letter, manifest=manifest, file=name, earlier=earlier)
    message.set_content(text, cte="quoted-printable")
    kind, subtype = ("text", "html") if letter.kind == "feedback" else ("application", "zip")
    message.add_attachment(letter.file.read_bytes(), kind, subtype, filename=name)
    return message


@contextmanager
def connect(mail: Mail) -> Iterator[smtplib.SMTP]:
    """Nothing is said, least of all the password, until the server has proved who it is."""
    password = os.environ.get(PASSWORD, "")
    if mail.username and not password:
        raise UserError(
            f"Put the password of {mail.username} in the environment variable {PASSWORD}."
        )
    context = ssl.create_default_context()
    try:
        with closing(
            smtplib.SMTP(mail.host, mail.port, timeout=_SECONDS)
            if mail.starts_plain
            else smtplib.SMTP_SSL(mail.host, mail.port, timeout=_SECONDS, context=context)
        ) as server:
            if mail.starts_plain:
                server.starttls(context=context)
            if password:
                server.login(mail.username or _sender(mail), password)
            yield server
            with suppress(OSError):
                server.quit()
    except (OSError, UnicodeError) as error:  # smtplib's errors are among them
        raise UserError(
            f"Sending through {mail.host}:{mail.port} stopped: {_cause(error)}. "
            "What was sent is recorded, so run the command again for the rest."
        ) from None


def deliver(server: smtplib.SMTP, mail: Mail, letter: Letter, message: EmailMessage) -> str:
    """The server's refusal of this one message, if it gives one. No header decides who gets it."""
    try:
        server.send_message(message, _sender(mail), [letter.student.email])
    except (
        smtplib.SMTPRecipientsRefused,
        smtplib.SMTPDataError,
        smtplib.SMTPNotSupportedError,
    ) as error:
        if server.sock is None:
            raise
        return _cause(error)
    return ""


def _sender(mail: Mail) -> str:
    return parseaddr(mail.sender)[1]


def _as_text(text: str) -> str:
    """`=?` would begin an encoded word, which a reader of the header would decode."""
    return printable(text).replace("=?", "= ?")


def _cause(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        text = said.decode(errors="replace") if isinstance(said, bytes) else said
        return f"{error.smtp_code} {text}"
    return str(error).rstrip(".")
