"""`autograder mark` as a process, and its page as a marker's keyboard uses it."""

import re
import sqlite3
import subprocess
from contextlib import closing

from playwright.sync_api import expect

from tests.kits import BIN

expect.set_options(timeout=30_000)


class Server:
    """Ann is the instructor, and Bo a marker."""

    def __init__(self, kit, *markers):
        self.kit, self.markers = kit, ["Bo", *markers]
        self.start()

    def start(self):
        command = [BIN / "autograder", "mark", "--no-browser", "--instructor=Ann"]
        command += [f"--marker={each}" for each in self.markers]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, cwd=self.kit.root, **pipes)
        lines = [self.process.stdout.readline().strip() for _ in range(len(self.markers) + 1)]
        assert all(lines), self.process.stderr.read()
        self.links = dict(line.split(": ") for line in lines)
        self.origin = re.match("http://[^/]+", self.links["Ann"])[0]

    def kill(self):
        self.process.kill()
        assert "Traceback" not in self.process.communicate()[1]

    def stored(self, student, name):
        with closing(sqlite3.connect(self.kit.course / "gradebook.db")) as book:
            return book.execute(
                "SELECT manual_score FROM grade JOIN base_cell c ON c.id = cell_id"
                " JOIN submitted_notebook n ON n.id = grade.notebook_id"
                " JOIN submitted_assignment s ON s.id = n.assignment_id"
                " WHERE student_id = ? AND c.name = ?",
                [student, name],
            ).fetchone()[0]


def press(page, *keys):
    """A key's name, or text to type. After each, it waits for any answer from the server."""
    for key in keys:
        (page.keyboard.press if re.fullmatch(r"[A-Z]\w+", key) else page.keyboard.type)(key)
        expect(page.locator("[aria-busy]")).to_have_count(0)


def address(page):
    return page.get_attribute("#marking", "data-address")


def shown(page):
    return page.inner_text("#text").strip()
