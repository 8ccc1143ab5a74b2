"""Writing a letter as a message, and handing it to the instructor's server."""

import os
import smtplib
import ssl
import time
from contextlib import ExitStack, closing, suppress
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import localtime, unquote

from ... import files
from ...checks.manifest import Manifest
from ...config import Mail
from ...errors import UserError, printable
from ...pages import render
from .letters import Letter

PASSWORD = "AUTOGRADER_SMTP_PASSWORD"
_SECONDS = 60
WAITS = (1, 2, 4, 8, 16, 32)
"""Seconds before each new try. They add up to over a minute, by which servers count messages."""
_MAX_PUT_OFF = 3
"""If waiting does not help so many messages in a row, the fault is the server's."""
_REFUSALS = (
    smtplib.SMTPSenderRefused,
    smtplib.SMTPRecipientsRefused,
    smtplib.SMTPDataError,
    smtplib.SMTPNotSupportedError,
)


def subject(letter: Letter, manifest: Manifest, earlier: int) -> str:
    what = "feedback" if letter.kind == "feedback" else "paper" if manifest.personal else "handout"
    what = "provisional " * letter.is_provisional + what
    return _as_text(f"{manifest.title}: your {'updated ' * bool(earlier)}{what}")


def compose(letter: Letter, manifest: Manifest, mail: Mail, earlier: int) -> EmailMessage:
    """`earlier` counts the letters of this kind that the student has had."""
    student, message = letter.student, EmailMessage()
    identity = files.digest(manifest.name, letter.kind, student.email, letter.digest, str(earlier))
    user, _, domain = student.email.rpartition("@")
    message["From"], message["Date"] = _sender(mail), localtime()
    message["To"] = Address(_as_text(student.name)[:60], user, domain)
    message["Subject"] = subject(letter, manifest, earlier)
    message["Message-ID"] = f"<{identity[:32]}@{_sender(mail).domain}>"
    name = manifest.name + letter.file.suffix
    text = render("letter.txt", letter=letter, manifest=manifest, file=name, earlier=earlier)
    message.set_content(text, cte="quoted-printable")
    kind, subtype = ("text", "html") if letter.kind == "feedback" else ("application", "zip")
    message.add_attachment(letter.file.read_bytes(), kind, subtype, filename=name)
    return message


class Post:
    """The instructor's server, to which this connects again whenever the server asks for that."""

    def __init__(self, mail: Mail) -> None:
        self._mail, self._password = mail, os.environ.get(PASSWORD, "")
        if mail.username and not self._password:
            raise UserError(
                f"Put the password of {mail.username} in the environment variable {PASSWORD}."
            )
        self._sender = _sender(mail).addr_spec
        self._server: smtplib.SMTP | None = None
        self._put_off_in_a_row = 0

    def deliver(self, letter: Letter, message: EmailMessage) -> str:
        """Return the server's refusal of this one message, if it gives one."""
        try:
            for wait in (*WAITS, None):
                try:
                    refusal = self._try(letter, message)
                except smtplib.SMTPException as error:
                    if _reply(error)[0] // 100 != 4:
                        raise
                    if wait is None:
                        self._put_off_in_a_row += 1
                        if self._put_off_in_a_row == _MAX_PUT_OFF or not self._is_open:
                            raise
                        return _cause(error)
                    time.sleep(wait)
                else:
                    self._put_off_in_a_row = 0
                    break
        except (OSError, UnicodeError) as error:  # smtplib's errors are among them
            raise UserError(
                f"Sending through {self._mail.host}:{self._mail.port} stopped: {_cause(error)}. "
                "What was sent is recorded, so run the command again for the rest."
            ) from None
        return refusal

    def close(self) -> None:
        if self._server:
            with closing(self._server), suppress(OSError):
                self._server.quit()

    @property
    def _is_open(self) -> bool:
        return bool(self._server and self._server.sock)

    def _try(self, letter: Letter, message: EmailMessage) -> str:
        """No header decides who gets it. A reply of 4xx, which means "later", is raised."""
        server = self._connected()
        try:
            server.send_message(message, self._sender, [letter.student.email])
        except _REFUSALS as error:
            if _reply(error)[0] // 100 == 4:
                raise
            # A message's size is declared with its sender, so a refusal there may be of either.
            if isinstance(error, smtplib.SMTPSenderRefused):
                server = self._connected()
                if server.mail(self._sender)[0] != 250:
                    raise
                server.rset()
            return _cause(error)
        return ""

    def _connected(self) -> smtplib.SMTP:
        """Nothing is said, least of all the password, until the server has proved who it is."""
        if self._server and self._is_open:
            return self._server
        mail, context = self._mail, ssl.create_default_context()
        with ExitStack() as unless_ready:
            if mail.starts_plain:
                server = smtplib.SMTP(mail.host, mail.port, timeout=_SECONDS)
            else:
                server = smtplib.SMTP_SSL(mail.host, mail.port, timeout=_SECONDS, context=context)
            unless_ready.callback(server.close)
            if mail.starts_plain:
                server.starttls(context=context)
            if self._password:
                server.login(mail.username or self._sender, self._password)
            server.ehlo_or_helo_if_needed()
            unless_ready.pop_all()
        self._server = server
        return server


def _sender(mail: Mail) -> Address:
    """All that comes before `<address>` is the name, even if it has a comma and no quotes."""
    name, _, address = mail.sender.strip().removesuffix(">").rpartition("<")
    try:
        return Address(_as_text(unquote(name.strip())), addr_spec=address)
    except (ValueError, IndexError, MessageError):
        raise UserError(
            f'The sender {mail.sender!r} is not an address, or a name and then "<address>".'
        ) from None


def _as_text(text: str) -> str:
    """`=?` would begin an encoded word, which a reader of the header would decode."""
    return printable(text).replace("=?", "= ?")


def _reply(error: Exception) -> tuple[int, str]:
    """Return the server's code and words, or 0 and the error if the server said nothing."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if not isinstance(error, smtplib.SMTPResponseException):
        return 0, str(error).rstrip(".")
    said = error.smtp_error
    return error.smtp_code, said.decode(errors="replace") if isinstance(said, bytes) else said


def _cause(error: Exception) -> str:
    code, text = _reply(error)
    return f"{code} {text}" if code else text
