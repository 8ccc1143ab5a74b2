"""A student's feedback page."""

import re
from pathlib import Path
from typing import Any

from .. import files
from ..checks.notebook.pictures import CHECKSUM
from ..course.folder import Course
from ..formats.registry import format_of
from ..intake.pictures import pictures_of
from ..markup import picture_address
from ..pages import render
from ..records import Mark, MarkedAnswer
from ..release.questions import question
from ..release.record import Release, load_numbers

_MAX_PICTURE_CHARS = 6_000_000
"""A page holds this much of a student's pictures, so that it can still be sent by mail."""
_TOLD: Any = {
    "score": True,
    "max_score": True,
    "late_penalty": True,
    "exercises": {"__all__": {"score", "source", "comment", "items", "diagnoses"}},
}


def what_it_tells(mark: Mark) -> str:
    """Return a digest of all that a student would want to hear of again, if it changed."""
    answers = {
        k: x.model_copy(update={"score": x.score_if_given}) for k, x in mark.exercises.items()
    }
    told = mark.model_copy(update={"exercises": answers}).model_dump_json(include=_TOLD)
    return files.digest(told + "provisional" * (not mark.is_final))


def feedback_page(course: Course, student: str, assignment: str) -> Path:
    folder = course.folder(format_of(course, assignment).feedback_folder, student, assignment)
    return folder / f"{assignment}.html"


def write_feedback(course: Course, release: Release, mark: Mark) -> None:
    manifest, assignment = release.manifest, release.manifest.name
    numbers = load_numbers(course, assignment, mark.student) if manifest.personal else {}
    questions = {
        name: question(course, release, name, numbers)
        for name, answer in mark.exercises.items()
        if _needs_explaining(answer)
    }
    for name in questions.keys() & {key for key, each in manifest.exercises.items() if each.title}:
        questions[name] = re.sub(r"\A#+ .*\n*", "", questions[name])  # which the title repeats
    page = feedback_page(course, mark.student, assignment)
    values = {"title": manifest.title, "exercises": manifest.exercises, "questions": questions}
    pictures = _pictures(course, assignment, mark)
    files.write(
        page, render("feedback.html", mark=mark, deck=manifest.slides, pictures=pictures, **values)
    )
    for name, content in course.stamps(mark.student, assignment).items():
        files.write(page.with_name(name), content)


def _pictures(course: Course, assignment: str, mark: Mark) -> dict[str, str]:
    """Return the `data:` address of each picture in the written answers, as far as they fit."""
    wanted = [
        x
        for each in mark.exercises.values()
        if each.is_prose
        for x in CHECKSUM.findall(each.source)
    ]
    receipt = course.receipt(mark.group or mark.student, assignment) if wanted else None
    pictures = pictures_of(course, receipt.files) if receipt else {}
    shown, room = {}, _MAX_PICTURE_CHARS
    for checksum in wanted:
        if len(address := picture_address(pictures.get(checksum, ""))) <= room:
            shown[checksum], room = address, room - len(address)
    return shown


def _needs_explaining(answer: MarkedAnswer) -> bool:
    by_a_person = answer.by_hand or answer.waits or answer.comment or answer.extra_credit
    return bool(by_a_person) or answer.messages not in ([], ["Not attempted."])
