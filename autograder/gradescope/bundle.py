"""The zip that is uploaded to Gradescope: two scripts, this package, and one assignment."""

import math
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..checks.manifest import Manifest
from ..config import Config
from ..course.folder import Course
from ..errors import UserError
from ..formats.current import job_for
from ..formats.kit.handout import zipped
from ..formats.registry import format_of
from ..kit.folder import PACKAGE
from ..release.record import Release
from .plan import KIT, MODEL, PLAN, PUBLIC_SECONDS, Plan, handle
from .requirements import requirements

_SCRIPTS = Path(__file__).with_name("scripts")
_GRADER_MB = 400
"""For the trusted process, the template and the model answers' worker."""


def autograder_zip(course: Course, release: Release) -> tuple[bytes, list[str]]:
    assignment, warnings = release.manifest.name, []
    if reason := format_of(course, assignment).why_no_handout(assignment):
        raise UserError(f"Only a kit's assignment can run on Gradescope. {reason}")
    if release.manifest.personal:
        raise UserError(
            f"{assignment} gives each student their own paper, which a Gradescope autograder "
            "cannot mark. Download the submissions, and run `autograder grade`."
        )
    config, strangers = _settings(course, assignment)
    plan = Plan(job=replace(job_for(course, release), root=Path(KIT)), config=config)
    kit = format_of(course, assignment).source_files(course, release)
    content = {
        # A checkout on Windows may have changed the line ends, which Bash would refuse.
        **{path.name: path.read_bytes().replace(b"\r\n", b"\n") for path in _SCRIPTS.iterdir()},
        "python-version": "{}.{}\n".format(*sys.version_info).encode(),
        "requirements.txt": requirements(kit).encode(),
        PLAN: plan.model_dump_json(indent=1).encode(),
        MODEL: (course.root / "source" / assignment / f"{assignment}.ipynb").read_bytes(),
        **{f"{KIT}/{path}": data for path, data in kit.items()},
        **_engine(),
    }
    if strangers:
        warnings.append(
            f"The roster has no email for {', '.join(strangers)}, so Gradescope may not "
            "recognise whose extension it is. Load Gradescope's roster, and export again."
        )
    return zipped(content), warnings + _advice(release.manifest, config)


def _engine() -> dict[str, bytes]:
    """Without the starter kit, which an installed package carries, solutions and all."""
    return {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in PACKAGE.rglob("*")
        if path.is_file()
        and not {"starter_kit", "__pycache__"} & {*path.relative_to(PACKAGE).parts}
    }


def _settings(course: Course, assignment: str) -> tuple[Config, list[str]]:
    """This assignment's settings, and those with an extension whose email is unknown."""
    config, roster = course.own_config, {each.id: each for each in course.roster()}
    settings, strangers = config.assignments[assignment], []
    extensions: dict[str, datetime] = {}
    for student, due in settings.extensions.items():
        known = roster.get(student)
        names = [student, known.email, *known.aliases] if known else [student]
        extensions |= {handle(name): due for name in names if name}
        if not any("@" in name for name in names):
            strangers.append(student)
    own = {assignment: settings.model_copy(update={"extensions": extensions})}
    return config.model_copy(update={"assignments": own, "lms": None}), strangers


def _advice(manifest: Manifest, config: Config) -> list[str]:
    """What must be set on Gradescope's own pages, since no zip can set it."""
    limits = config.limits
    points = sum(manifest.exercises[name].points for name in manifest.automatic)
    minutes = math.ceil(2 * (limits.submission_seconds + PUBLIC_SECONDS) / 60) + 1  # half a CPU
    advice = [
        f"The zip holds the solutions. On Gradescope, set the autograder's points to {points:g}, "
        f"its timeout to at least {minutes} minutes, and its memory to at least "
        f"{limits.memory_mb * limits.processes + _GRADER_MB} MB."
    ]
    written = [each for each in manifest.exercises.values() if each.is_written]
    if written:
        questions = ", ".join(f"{each.name} ({each.points:g})" for each in written)
        advice.append(f"Enable manual grading, with a question for each of: {questions}.")
        settings = config.assignments[manifest.name]
        if config.late.percent_per_day and (settings.due or settings.extensions):
            advice.append("The late penalty is not taken from marks that are given by hand there.")
    return advice
