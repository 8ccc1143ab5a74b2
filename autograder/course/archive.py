"""Ending a term: a whole copy of the kit is made first, and only then is the course emptied."""

import shutil
from contextlib import suppress
from pathlib import Path

from .. import files
from ..bridge.settings import SETTINGS
from ..config import Assignment
from ..errors import UserError
from ..kit.edit import ABOUT_STUDENTS, without_students
from ..kit.folder import CONFIG, open_kit
from .folder import UNFINISHED, Course, start_afresh
from .journal import now
from .rename import remove

_OF_THE_TERM = """
    originals receipts results marks history reviews doubts upgraded sent papers keys handouts pages
    manifests reports exchange roster.json groups.jsonl names.json simulated.txt marking-key.json
    given listings unclaimed set?aside marking.html gradebook-*.db *-marks.csv pulled pushed
    templates.txt
"""
"""What we store about a term's students, or work out from its secret."""


def next_term(course: Course, archive: Path, command: str) -> list[str]:
    """Gives warnings of settings that are still last term's."""
    if not (course.store / UNFINISHED).exists():
        _copy(course, archive)
        files.write(course.store / UNFINISHED, command)
    for pattern in _OF_THE_TERM.split():
        for path in list(course.store.glob(pattern)):
            remove(path)
    for step in ("submitted", "autograded", "feedback"):
        for folder in course.layout.folders(step):
            remove(folder)
            with suppress(OSError):
                folder.parent.rmdir()  # if it is empty, since it may have the student's name
    for name in course.kit.assignments():
        remove(course.folder("release", ".", name))
        if name not in course.unlisted:
            remove(course.folder("source", ".", name))
    remove(course.gradebook)
    if course.kit.is_a_kit:
        files.write(course.kit.root / CONFIG, without_students(course.kit))
    start_afresh(course.store, began=now())
    (course.store / UNFINISHED).unlink()
    config = course.own_config
    warnings = ["Set this term's `course` in `lms`, before you pull."] * bool(config.lms)
    if course.kit.is_a_kit:
        return _left_over(open_kit(course.kit.root).config.assignments, CONFIG) + warnings
    undated = {k: x.model_copy(update={"due": None}) for k, x in config.assignments.items()}
    return _left_over(undated, SETTINGS) + warnings  # its due times went with the gradebook


def _copy(course: Course, archive: Path) -> None:
    root = course.kit.root
    if archive.exists() and (not archive.is_dir() or any(archive.iterdir())):
        raise UserError(f"{archive} already exists and is not empty. Choose another folder.")
    if archive.is_relative_to(course.root):
        raise UserError(f"{archive} is inside the course. Choose a folder outside it.")
    partial = archive.with_name(f".{archive.name}.partial")

    def left_out(folder: str, names: list[str]) -> list[str]:
        """The kit's own Python and git history, and the archives of earlier terms."""
        if Path(folder).is_relative_to(course.root) and Path(folder) != root:
            return [".lock"] * (Path(folder) == course.store)
        paths = [Path(folder, name) for name in names]
        return [
            path.name
            for path in paths
            if path in (archive, partial, root / ".git")
            or any((path / marker).exists() for marker in ("pyvenv.cfg", "conda-meta", CONFIG))
        ]

    shutil.rmtree(partial, ignore_errors=True)
    try:
        shutil.copytree(root, partial, symlinks=True, ignore=left_out)
        _check_whole(course, partial)
        if archive.exists():
            archive.rmdir()
        partial.rename(archive)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _check_whole(course: Course, copy: Path) -> None:
    """A link, or an absolute path in nbgrader's settings, would lead back to the live course."""
    root = copy / course.root.relative_to(course.kit.root)
    places = [root]
    if root == copy:
        from ..bridge.app import read_layout  # which takes seconds to import

        layout = read_layout(copy)
        places = [layout.root, layout.gradebook, layout.folder("submitted", ".", ".")]
    places += [x for x in places[0].iterdir() if x.is_symlink() and x.is_dir()]
    if outside := [x.resolve() for x in places if not x.resolve().is_relative_to(copy)]:
        raise UserError(
            f"A copy would still use {outside[0]}, so nothing was done. Keep the whole course in "
            f"this folder, with no links to folders and only relative paths in {SETTINGS}."
        )


def _left_over(assignments: dict[str, Assignment], file: str) -> list[str]:
    warnings = [
        f"{name} still has last term's `{setting}`. Empty it in {file}."
        for name, each in assignments.items()
        for setting in ABOUT_STUDENTS
        if getattr(each, setting)
    ]
    if dated := [name for name, each in assignments.items() if each.due]:
        warnings.append(f"Set this term's `due` for {', '.join(dated)} in {file}.")
    return warnings
