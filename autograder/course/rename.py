"""Giving an assignment a new name. Every step can be repeated, so a stopped rename can go on."""

import shutil
from itertools import product
from pathlib import Path

from .. import files
from ..bridge.gradebook import rename_assignment, transaction
from ..errors import UserError
from ..kit.edit import with_new_name
from ..kit.folder import CONFIG, open_kit
from ..kit.new import check_name
from ..lms.shared.students import safe_id, squash
from .folder import NAMES, UNFINISHED, Course, Names, load, store
from .set_aside import files_in

_STEPS = ("submitted", "originals", "autograded", "feedback", "pages")
"""The folders that hold one for each student and assignment."""
_KEPT = """
    marks/{}.jsonl history/{}.jsonl reviews/{}.jsonl sent/{}.jsonl papers/{} upgraded/{} results/{}
    unclaimed/{}.json pulled/{}.json pushed/{}.jsonl
"""
_MADE_AGAIN = "manifests/{}.json receipts/{} doubts/{}.json reports/{}.html listings/{}"
_MADE_AGAIN_FOR_A_KIT = """
    source/{0}/{0}.ipynb source/{0}/selfcheck_{0} release/{0}/{0}.ipynb release/{0}/selfcheck_{0}
    handouts/{0}.zip handouts/{0}.ipynb
"""
_KEPT_FOR_A_KIT = """
    source/{} release/{} keys/{} handouts/{} handouts/{}-solutions.ipynb handouts/{}-solutions.html
"""
"""A lecturer may have added to these."""


def rename(course: Course, old: str, new: str, command: str) -> None:
    """It also follows a name that has already been changed by hand in the kit."""
    is_kits = not {old, new} & set(course.unlisted)
    if not (course.store / UNFINISHED).exists():
        _check(course, old, new, is_kits)
    if not course.kit.is_a_kit and course.own_config.settings(old).model_fields_set - {"due"}:
        raise UserError(
            f"Take {old} out of c.Config.assignments first, and put {new} in afterwards."
        )
    is_listed = course.kit.is_a_kit and old in open_kit(course.kit.root).config.assignments
    settings = with_new_name(course.kit, old, new) if is_listed else None
    files.write(course.store / UNFINISHED, command)
    if settings:
        files.write(course.kit.root / CONFIG, settings)
    for source, target in _sources(course, old, new, is_kits):
        _move(source, target)
    for pattern in _MADE_AGAIN.split() + _MADE_AGAIN_FOR_A_KIT.split() * is_kits:
        for name in (old, new):
            remove(course.store / pattern.format(name))
    for pattern in _KEPT_FOR_A_KIT.split() * is_kits:
        _move_into(*(course.store / pattern.format(name) for name in (old, new)))
    for pattern in _KEPT.split():
        if (source := course.store / pattern.format(old)).exists():
            remove(course.store / pattern.format(new))  # from a release that nobody has been sent
            _move(source, course.store / pattern.format(new))
    _move_work(course, old, new)
    rename_assignment(course.gradebook, old, new, is_its_notebook_too=is_kits)
    _rename_groups(course, squash(old), squash(new))
    names = (load(Names, course.store / NAMES) or Names({})).root
    if old in names or names.get(new, [])[-1:] != [old]:
        names[new] = [*names.pop(old, []), old]
        store(Names(names), course.store / NAMES)
    (course.store / UNFINISHED).unlink()


def gather_logs(course: Course, assignment: str) -> None:
    """Take in what a marker's copy of the course logged under one of its earlier names."""
    earlier = set(course.names_of(assignment)) - set(course.kit.assignments())
    for folder, name in product(("marks", "reviews"), earlier):
        if (source := course.store / folder / f"{name}.jsonl").exists():
            target = source.with_stem(assignment)
            with transaction(course.gradebook):  # which keeps the marking page from writing
                ours = target.read_bytes().splitlines() if target.exists() else []
                known = set(ours)
                theirs = [line for line in source.read_bytes().splitlines() if line not in known]
                files.write(target, b"".join(line + b"\n" for line in ours + theirs))
            source.unlink()


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _check(course: Course, old: str, new: str, is_kits: bool) -> None:
    listed = course.kit.assignments()
    if is_kits:
        check_name(new)
    elif safe_id(new) != new or "+" in new:
        raise UserError(f"{new!r} cannot name an assignment. Use letters, digits and _.")
    if old not in listed:
        if (
            not course.students_in("originals", old)
            and not (course.store / "papers" / old).is_dir()
        ):
            course.kit.assignments(old)  # which says that there is no such assignment
        if new not in listed:
            raise UserError(
                f"Neither {old} nor {new} is an assignment. Put one of them back first."
            )
    has_work = course.handed_in(new) or course.students_in("originals", new)
    is_used = has_work or (course.store / "sent" / f"{new}.jsonl").exists()
    both = any(a.exists() and b.exists() for a, b in _sources(course, old, new, is_kits))
    if is_used or both or (old in listed and new in listed):
        raise UserError(f"There is already an assignment called {new}. Choose another name.")


def _sources(course: Course, old: str, new: str, is_kits: bool) -> list[tuple[Path, Path]]:
    """The lecturer's own folders, under each name."""
    if is_kits:
        parts = (course.kit.root / part for part in ("exercises", "solutions"))
        return [(part / old, part / new) for part in parts]
    return [(course.folder(x, ".", old), course.folder(x, ".", new)) for x in ("source", "release")]


def _move_work(course: Course, old: str, new: str) -> None:
    for student in course.students_in("originals", old):
        log = course.log(student, old)
        before, after = (f"originals/{student}/{name}/" for name in (old, new))
        attempts = [
            attempt.model_copy(
                update={
                    "files": [
                        each.model_copy(update={"file": each.file.replace(before, after, 1)})
                        for each in attempt.files
                    ]
                }
            )
            for attempt in log.attempts
        ]
        course.keep_log(student, old, log.model_copy(update={"attempts": attempts}))
    for step in _STEPS:
        for student in course.students_in(step, old):
            folder = course.folder(step, student, old)
            if step in ("feedback", "pages"):
                _move(folder / f"{old}.html", folder / f"{new}.html")
            _move(folder, course.folder(step, student, new))


def _rename_groups(course: Course, old: str, new: str) -> None:
    """A roster may have a column of groups for this assignment alone."""

    def renamed(columns: dict[str, str]) -> dict[str, str]:
        return {new if key == old else key: value for key, value in columns.items()}

    if roster := course.everyone():
        changes = ({"groups": renamed(x.groups), "group_ids": renamed(x.group_ids)} for x in roster)
        course.keep_roster([x.model_copy(update=change) for x, change in zip(roster, changes)])


def _move_into(source: Path, target: Path) -> None:
    """The target may have been released already, under a name that was changed by hand."""
    for path in files_in(source) if source.is_dir() else [Path()]:
        _move(source / path, target / path)
    remove(source)


def _move(source: Path, target: Path) -> None:
    if source.exists() or source.is_symlink():
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
