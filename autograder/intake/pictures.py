"""Finds the pictures in a student's written answers: pasted into a cell, or handed in as files."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote

from ..checks.notebook.cells import Unreadable, pictures_in
from ..checks.notebook.pictures import checksum
from ..course.folder import Course
from ..lms.shared.archive import Entry, list_students_zip
from ..markup import with_images_as_markdown
from ..records import Answer, Original, Result
from .candidates import candidates
from .counting import Damaged
from .originals import open_originals

_LINKED_FILE = re.compile(
    r"(!\[[^\]\n]{0,300}\]\() *<?([^()<>\n\"#]{1,300}?)>?( +\"[^\"\n]*\")? *\)"
)
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
_MAX_PICTURE_FILES = 200


def with_named_pictures(
    course: Course, originals: list[Original], result: Result, before: Result | None
) -> Result:
    """Add the checksum of each handed-in picture to the written answer that shows it.

    Answers that say the same and show different pictures are then different answers. One that was
    marked `before` it had such checksums keeps its hand mark.
    """
    showing = {
        name: answer
        for name, answer in result.exercises.items()
        if answer.is_prose and _LINKED_FILE.search(with_images_as_markdown(answer.source))
    }
    files = dict(_picture_files(course, originals)) if showing else {}

    def named(found: re.Match[str]) -> str:
        path = PurePosixPath(unquote(found[2]).replace("\\", "/").casefold())
        same = [each for each in files if each.name == path.name]
        best = next(
            (x for x in same if x.parts[-len(path.parts) :] == path.parts), same and same[0]
        )
        return f"{found[1]}picture#picture-{checksum(files[best])})" if best else found[0]

    answers: dict[str, Answer] = {}
    for name, answer in showing.items():
        source = _LINKED_FILE.sub(named, text := with_images_as_markdown(answer.source))
        changes = {"source": source, "known_as": ""} if source != text else {}
        if changes and before and (earlier := before.exercises.get(name)):
            is_same = earlier.source == (source if earlier.names_pictures else answer.source)
            changes["known_as"] = earlier.digest if is_same else ""
        answers[name] = answer.model_copy(update={**changes, "names_pictures": True})
    return result.model_copy(update={"exercises": result.exercises | answers})


def pictures_of(course: Course, originals: list[Original]) -> dict[str, str]:
    """Return the base64 of every picture in these files, by its checksum."""
    limits = course.kit.config.limits
    found = {checksum(data): data for _, data in _picture_files(course, originals)}
    with suppress(Damaged):
        for entry in candidates(open_originals(course, originals), limits, []):
            with suppress(Unreadable):
                found |= pictures_in(entry.read(limits))
    return found


def _picture_files(
    course: Course, originals: list[Original]
) -> Iterator[tuple[PurePosixPath, str]]:
    """Yield the path in lower case, and the base64, of the picture files, also of those in zips."""
    limits = course.kit.config.limits
    entries: list[Entry] = []
    with suppress(Damaged):
        for entry in open_originals(course, originals):
            with suppress(Unreadable):
                is_a_zip = entry.path.suffix.lower() == ".zip" and not entry.is_given
                entries += (
                    list_students_zip(entry.read(limits), entry.path.name, limits)
                    if is_a_zip
                    else [entry]
                )
    pictures = [each for each in entries if each.path.suffix.lower() in _PICTURE_SUFFIXES]
    pictures.sort(key=lambda each: (each.is_given, len(each.path.parts)))
    for entry in pictures[:_MAX_PICTURE_FILES]:
        with suppress(Unreadable):
            data = base64.b64encode(entry.read(limits)).decode()
            yield PurePosixPath(str(entry.path).casefold()), data
