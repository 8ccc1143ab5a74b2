"""Sending, to a real SMTP server on loopback that demands TLS and a password."""

import email
import email.policy
import io
import socket
import ssl
import zipfile
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from autograder.output.mail import post
from tests.kits import Kit, run
from tests.nbgrader_course import marked, small_course, write
from tests.small import Small, work

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data|Requiring AUTH")

PASSWORD = "correct horse"
NAMES = {
    "ada": "Zoë O'Dummy, Jr. <eve@example.edu>",
    "bo": "=?utf-8?q?x=0ABcc:_eve@example.edu?=",
    "cy": 'Cy "the" Fakeley\nBcc: eve@example.edu',
}
ROSTER = "id,name,email\n" + "".join(
    f'{s},"{name.replace(chr(34), chr(34) * 2)}",{s}@example.edu\n' for s, name in NAMES.items()
)


class Server:
    def __init__(self):
        self.inbox, self.refused, self.hang_up_after = [], set(), None
        self.replies_to_mail, self.senders = [], set()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.replies_to_mail and (reply := self.replies_to_mail.pop(0)):
            return reply
        self.senders.add(address)
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if len(self.inbox) == self.hang_up_after:
            server.transport.close()
        if address in self.refused:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (address,) = envelope.rcpt_tos
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.inbox.append((address.partition("@")[0], message))
        return "250 OK"

    def take(self):
        taken, self.inbox = self.inbox, []
        assert len(dict(taken)) == len(taken)
        return dict(taken)


@pytest.fixture(scope="module")
def released(tmp_path_factory, warm):
    kit = Small.create(tmp_path_factory.mktemp("mail") / "kit", personal=["quiz"])
    kit.roster(ROSTER)
    kit.run("release")
    return kit


@pytest.fixture
def kit(released, tmp_path, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("AUTOGRADER_SMTP_PASSWORD", PASSWORD)
    return released.copy(tmp_path / "kit")


@contextmanager
def serving(kit, certificate, tls="starttls", **assignments):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {
        "starttls": {"tls_context": context, "require_starttls": True},
        "implicit": {"ssl_context": context, "auth_require_tls": False},
        "none": {"auth_require_tls": False},
    }[tls]

    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"staff", PASSWORD.encode()), handled=False)

    server = Server()
    controller = Controller(
        server,
        "127.0.0.1",
        port,
        authenticator=authenticate,
        auth_required=True,
        ready_timeout=60,
        server_hostname="test",
        **options,
    )
    settings = {"host": "127.0.0.1", "port": port, "sender": "Staff <staff@example.edu>"}
    settings |= {"username": "staff", "tls": "implicit" if tls == "implicit" else None}
    kit.configure(f"mail=Mail(**{settings!r}),", **assignments or {"quiz": {}})
    controller.start()
    try:
        yield server
    finally:
        controller.stop()


@pytest.fixture
def server(kit, certificate):
    with serving(kit, certificate) as server:
        yield server


def attached(message):
    (part,) = message.iter_attachments()
    return part.get_payload(decode=True)


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_each_student_gets_their_own_paper_once(kit, certificate, tls):
    with serving(kit, certificate, tls) as server:
        shown = kit.run("send", "quiz", "papers").stdout
        assert "Would send 3." in shown and "ada@example.edu" in shown and not server.inbox
        kit.run("send", "quiz", "papers", "--yes")
        inbox = server.take()
        assert "Sent 0. 0 refused, 3 had" in kit.run("send", "quiz", "papers", "--yes").stdout
        assert not server.inbox
    assert inbox.keys() == NAMES.keys()
    for student, message in inbox.items():
        assert attached(message) == (kit.course / f"handouts/quiz/{student}.zip").read_bytes()
        assert (
            f"({student})"
            in zipfile.ZipFile(io.BytesIO(attached(message))).read("quiz.ipynb").decode()
        )
        (to,) = message["To"].addresses
        assert to.addr_spec == f"{student}@example.edu" and "Bcc" not in message
        assert to.display_name == " ".join(NAMES[student].split()).replace("=?", "= ?")
    assert not any(PASSWORD.encode() in p.read_bytes() for p in kit.root.rglob("*") if p.is_file())


def test_it_resumes_after_a_failure_without_repeats(kit, server):
    server.hang_up_after = 1
    assert "run the command again" in kit.refuses("send", "quiz", "papers", "--yes")
    server.hang_up_after = None
    kit.run("send", "quiz", "papers", "--yes")
    assert list(server.take()) == list(NAMES)


@pytest.mark.parametrize("reply", ["552 Message size exceeds the limit", "550 Too big"])
def test_a_message_that_is_refused_with_its_sender_stops_no_other(kit, server, reply):
    server.replies_to_mail = [reply]
    assert reply in kit.run("send", "quiz", "papers", "--yes").stderr
    assert list(server.take()) == ["bo", "cy"]
    server.replies_to_mail = ["550 You may not send as that"] * 2
    assert "You may not" in kit.refuses("send", "quiz", "papers", "--yes")


def test_it_waits_when_the_server_says_later(kit, server, monkeypatch):
    monkeypatch.setattr(post, "WAITS", (0, 0))
    server.replies_to_mail = ["", "451 Slow down", "421 Too many messages", "", *["452 Full"] * 3]
    assert "452 Full" in kit.run("send", "quiz", "papers", "--yes").stderr
    assert list(server.take()) == ["ada", "bo"]


@pytest.mark.parametrize("name", ["Dr Lee, Stats 101", '"Lee, Dr"', "Zoë (Stats: 101)", ""])
def test_the_senders_name_is_only_a_name(kit, server, name):
    kit.edit("grading_config.py", "Staff <", f"{name} <")
    kit.run("send", "quiz", "papers", "--yes")
    (sender,) = server.take()["ada"]["From"].addresses
    assert server.senders == {sender.addr_spec} == {"staff@example.edu"}
    assert sender.display_name == name.strip('"')


def test_a_bad_address_is_reported_and_the_rest_go(kit, server):
    kit.roster(
        'id,email\ndi,\ned,"ed@example.edu, eve@example.edu"\nflo,x@example.edu\ngil,X@example.edu'
    )
    kit.run("release")
    kit.roster("id,email\nhal,hal@example.edu")
    server.refused = {"ada@example.edu"}
    said = kit.run("send", "quiz", "papers", "--yes").stderr
    assert list(server.take()) == ["bo", "cy"]
    for cause in (
        "550 No such",
        "di: the roster has no",
        "not one email",
        "gil: X@",
        "hal: it has no file",
    ):
        assert cause in said
    server.refused = set()
    kit.roster("id,email\nbo,bo2@example.edu")
    kit.run("send", "quiz", "papers", "--yes")
    assert list(server.take()) == ["ada", "bo2"]


def test_feedback_waits_for_its_marks_and_goes_again_when_they_change(kit, server):
    files = {"ada.ipynb": work(2), "bo.ipynb": work(2, "Zero is arbitrary."), "cy.ipynb": "{"}
    kit.download(files, "quiz")
    assert "send quiz feedback" in kit.run("status").stdout
    said = kit.run("send", "quiz", "feedback", "--yes").stderr
    assert "bo: it is unmarked" in said and "cy: it is unreadable" in said
    assert list(server.take()) == ["ada"]
    for score, title in [(0.5, "your feedback"), (1, "your updated feedback")]:
        kit.mark_by_hand("quiz", "bo", score)
        kit.run("send", "quiz", "feedback", "--yes")
        ((student, message),) = server.take().items()
        assert student == "bo" and message["Subject"] == f"Temperatures: {title}"
        assert f"{2 + score:g} / 4".encode() in attached(message)
    status = kit.run("status").stdout
    assert "quiz yes 3/3 2 0 1 0 2" in " ".join(status.split()) and "send" not in status


@pytest.mark.parametrize(
    "tls, environment, cause",
    [
        ("none", {}, "STARTTLS"),
        ("starttls", {"SSL_CERT_FILE": ""}, "CERTIFICATE_VERIFY_FAILED"),
        ("starttls", {"AUTOGRADER_SMTP_PASSWORD": "wrong"}, "535"),
        ("starttls", {"AUTOGRADER_SMTP_PASSWORD": ""}, "AUTOGRADER_SMTP_PASSWORD"),
    ],
)
def test_nothing_goes_to_a_server_that_is_not_safe(kit, certificate, tls, environment, cause):
    with serving(kit, certificate, tls) as server:
        done = kit.run("send", "quiz", "papers", "--yes", ok=False, **environment)
    assert cause in done.stderr and not server.inbox and not (kit.course / "sent").exists()


def test_an_nbgrader_course_sends_to_the_addresses_in_its_gradebook(tmp_path, certificate):
    cells = [marked("k", "k = 1", solution=True), marked("test_k", "assert k == 1", points=1)]
    write(tmp_path / "submitted/ada/ps1", small_course(tmp_path, cells))
    course, server = Kit(tmp_path), Server()
    run("nbgrader", "db", "student", "add", "ada", "--email=ada@example.edu", cwd=tmp_path)
    assert "c.Config.mail" in course.refuses("send", "ps1", "feedback", "--yes")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mail = {"host": "127.0.0.1", "port": port, "sender": "staff@example.edu"}
    write(tmp_path, {"nbgrader_config.py": f"c.Config.mail = {mail}"})
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    controller = Controller(server, "127.0.0.1", port, ready_timeout=60, tls_context=context)
    controller.start()
    try:
        course.run("send", "ps1", "feedback", "--yes", SSL_CERT_FILE=str(certificate))
    finally:
        controller.stop()
    (page,) = server.take()["ada"].iter_attachments()
    assert "1 / 1" in str(page.get_content())
