"""Downloads and gradebook exports of a fictional class, as each LMS writes them.

A download is a dict from path to content, for `write_zip`, `write_folder` or `entries`.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath

from autograder.lms.shared.archive import Entry

WHEN = datetime(2031, 3, 4, 21, 5)
DOWNLOADS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope")
TEMPLATES = DOWNLOADS[:4]


@dataclass(frozen=True)
class Pupil:
    number: int
    first: str
    last: str
    username: str

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.username}@example.edu"

    @property
    def sid(self):
        return f"{122 + self.number:05}"

    def file_id(self, lms):
        """The id in the download, which is the student's id when there is no roster."""
        numbers = {"canvas": 4100, "moodle": 7300, "brightspace": 88100}
        if lms in numbers:
            return str(numbers[lms] + self.number)
        return self.username if lms == "blackboard" else self.sid

    def roster_id(self, lms):
        """The student's id once that LMS's export is loaded as the roster."""
        return self.sid if lms == "brightspace" else self.file_id(lms)


ADA = Pupil(1, "Ada", "Testwell", "atestwell")
BO = Pupil(2, "Bo", "Mockson", "b_mockson")
ZOE = Pupil(3, "Zoë", "Fäkeley-O'Dummy", "zfakeley")
CLASS = (ADA, BO, ZOE)


def download(lms, work, *, filename="hw1.ipynb", title="HW 1", when=WHEN, late=()):
    """`work` maps each pupil to a file's content. Canvas shows `late`; most others show `when`."""
    files, metadata = {}, "---\n"
    for pupil, content in work.items():
        key = pupil.file_id(lms)
        if lms == "canvas":
            name = re.sub(r"\W", "", pupil.last + pupil.first).lower()
            name += "_LATE" if pupil in late else ""
            files[f"{name}_{key}_{90000 + pupil.number}_{filename}"] = content
        elif lms == "moodle":
            files[f"{pupil.name}_{key}_assignsubmission_file/{filename}"] = content
        elif lms == "blackboard":
            stem = f"{title}_{key}_attempt_{when:%Y-%m-%d-%H-%M-%S}"
            files[f"{stem}_{filename}"] = content
            files[f"{stem}.txt"] = f"Name: {pupil.name} ({key})\r\nAssignment: {title}\r\n"
        elif lms == "brightspace":
            time = f"{when:%b} {when.day}, {when.year} {when.hour % 12 or 12}{when:%M %p}"
            files[f"{key}-4402 - {pupil.name} - {time}/{filename}"] = content
            files["index.html"] = "<html></html>"
        else:
            folder = f"submission_{600 + pupil.number}"
            metadata += (
                f"{folder}:\n  :submitters:\n  - :name: {pupil.name}\n    :sid: '{key}'\n"
                f"    :email: {pupil.email}\n  :created_at: {when}.000000000 Z\n  :score: 0.0\n"
            )
            files[f"assignment_55_export/{folder}/{filename}"] = content
            files["assignment_55_export/submission_metadata.yml"] = metadata
    return files


def template(lms, pupils=CLASS, *, title="HW 1", maximum=10, grades=None):
    """The bytes of a gradebook export. `grades` maps pupils to what their cell already holds."""
    cells = {pupil: (grades or {}).get(pupil, "") for pupil in pupils}
    if lms == "canvas":
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{title} (5501)"]
            + ["Current Score"],
            ["", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", f"{maximum:.2f}", "(read only)"],
            *(
                [f"{p.last}, {p.first}", p.file_id(lms), p.sid, p.username, "Lab A", cell, "71.50"]
                for p, cell in cells.items()
            ),
            ["Student, Test", "4999", "", "0a1b2c3d", "Lab A", "", ""],
        ]
        return _csv(rows, lineterminator="\n").encode()
    if lms == "moodle":
        rows = [
            ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade"]
            + ["Grade can be changed", "Last modified (grade)", "Feedback comments"],
            *(
                [f"Participant {p.file_id(lms)}", p.name, p.email, "Submitted for grading", cell]
                + [f"{maximum:.2f}", "Yes", "-", "<p>Seen,\nthanks</p>"]
                for p, cell in cells.items()
            ),
        ]
        return _csv(rows, lineterminator="\n").encode("utf-8-sig")
    if lms == "blackboard":
        rows = [
            ["Last Name", "First Name", "Username", "Student ID", "Availability"]
            + ["Total [Total Pts: up to 30 Score] |123450"]
            + [f"{title} [Total Pts: {maximum} Score] |123456"],
            *([p.last, p.first, p.username, p.sid, "Yes", "", cell] for p, cell in cells.items()),
        ]
        return ("\ufeff" + _csv(rows, delimiter="\t", quoting=csv.QUOTE_ALL)).encode("utf-16-le")
    if lms == "brightspace":
        rows = [
            ["OrgDefinedId", "Username", "Last Name", "First Name"]
            + [f"{title} Points Grade <Numeric MaxPoints:{maximum} Weight:5>"]
            + ["End-of-Line Indicator"],
            *([f"#{p.sid}", f"#{p.username}", p.last, p.first, c, "#"] for p, c in cells.items()),
        ]
        return _csv(rows).encode()
    rows = [
        ["First Name", "Last Name", "SID", "Email", "Total Score", "Max Points"],
        *([p.first, p.last, p.sid, p.email, cell, maximum] for p, cell in cells.items()),
    ]
    return _csv(rows).encode()


def read_grades(lms, data, pupils=CLASS):
    """Each pupil's cell in a filled `template`, read without the code under test."""
    text = data.decode("utf-16" if lms == "blackboard" else "utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), delimiter="\t" if lms == "blackboard" else ","))
    key, grade = {"canvas": (1, 5), "moodle": (0, 4), "blackboard": (2, 6), "brightspace": (0, 4)}[
        lms
    ]
    cells = {row[key].removeprefix("Participant ").lstrip("#"): row[grade] for row in rows}
    return {pupil: cells[pupil.roster_id(lms)] for pupil in pupils}


def entries(files):
    return [
        Entry(PurePosixPath(name), len(_bytes(content)), partial(io.BytesIO, _bytes(content)))
        for name, content in sorted(files.items())
    ]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(content))
    return folder


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def _csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()
