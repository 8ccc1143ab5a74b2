"""Making a release from a kit."""

import json
from contextlib import closing
from dataclasses import replace

from ... import files
from ...bridge import is_nbgrader_assignment
from ...bridge.database import align_cells
from ...bridge.generate import generate_release
from ...checks.explain.diagnose import may_change_arguments
from ...checks.judge.checker import Checker
from ...checks.manifest import Manifest
from ...course.folder import Course
from ...course.set_aside import clear
from ...errors import UserError, object_to
from ...kit.beside import stripped_files
from ...kit.lesson import read_lesson
from ...kit.model import model_answers
from ...kit.numbers import draw_numbers
from ...kit.proof import build_checker, open_suite
from ...kit.solutions import load_solutions
from ...kit.solved.current import current_lab
from ...notebooks import as_json
from ...release.owner import SPECIMEN
from ...release.placeholders import fill_notebook
from ...release.record import Release, inputs_secret, release_path
from .handout import MAX_CARRIED_MB, carried, support_files, write_one_file, zipped
from .papers import check_placeholders, plan_papers, specimen, write_papers
from .rehearsal import faulty_cells
from .source import source_notebook


def publish(course: Course, name: str, reissue: bool) -> tuple[Release, list[str]]:
    """Write the handouts, once the reference has passed every check.

    The release that it gives has no fingerprint yet, and is not stored.
    """
    folder, file = course.root / "source" / name, f"{name}.ipynb"
    if is_nbgrader_assignment(folder):
        raise UserError(
            f"{folder} holds an nbgrader assignment of your own, which releasing the kit's {name} "
            f"would replace. Rename it, or take {name} out of grading_config.py."
        )
    lab = current_lab(course.kit, name)
    solutions = load_solutions(course.kit.root, name)
    lesson = read_lesson(course.kit, solutions)
    manifest, solutions = lesson.manifest, solutions.citing(lesson.manifest)
    numbers = draw_numbers(manifest, solutions, course.secret, SPECIMEN, course.names_of(name)[0])
    check_placeholders(lesson, numbers)
    for secret in (inputs_secret(course, name), ""):
        with closing(open_suite(solutions, manifest, is_public=not secret)) as suite:
            plain = replace(solutions, mistakes=[])
            manifest = _with_changes_allowed(build_checker(manifest, plain, suite, secret, numbers))
    support = support_files(manifest, solutions, numbers)
    model = model_answers(manifest, solutions, numbers)
    source = source_notebook(lesson, solutions, model)
    papers, warnings = (
        plan_papers(course, lesson, solutions, reissue) if manifest.personal else ({}, [])
    )
    warnings += stripped_files(course.kit.root, manifest)
    if lab:
        warnings += lab.warnings
        object_to(faulty_cells(replace(lesson, manifest=manifest), solutions, manifest), None)
    if lesson.left_out:
        warnings.append(f"{name} leaves out {', '.join(lesson.left_out)}, which has no points.")
    if not (content := carried(support)):
        warnings.append(f"{name} has no handout in one file: it would be over {MAX_CARRIED_MB} MB.")

    release_path(course, name).unlink(missing_ok=True)  # so that an interrupted release is redone
    for each in (folder, course.root / "release" / name):
        clear(course, each, ours=[*support, file, "test_public.py"])  # the last is format 1's
    for path, data in (support | {file: as_json(source).encode()}).items():
        files.write(folder / path, data)
    warnings += align_cells(course.gradebook, name, name, source["cells"])
    generate_release(course.root, name)
    released_file = course.root / "release" / name / file
    notebook = json.loads(released_file.read_bytes())
    if manifest.personal:
        files.write(folder / file, as_json(fill_notebook(source, numbers)))
        files.write(released_file, as_json(specimen(notebook, numbers)))
        write_papers(course, lesson, solutions, papers, notebook, support, content)
    else:
        handout = zipped(support | {file: released_file.read_bytes()})
        files.write(course.root / "handouts" / f"{name}.zip", handout)
        write_one_file(course.root / "handouts" / file, notebook, content)

    written = {n: solutions.reference[n] for n in manifest.written}
    release = Release(
        fingerprint="",
        manifest=manifest,
        notebook=notebook,
        functions=lab.reference if lab else [model[n] for n in manifest.functions],
        specimen=numbers,
        written={n: (each.answer, each.guide) for n, each in written.items()},
        rubrics={n: list(each.rubric) for n, each in written.items()},
    )
    return release, warnings


def _with_changes_allowed(checker: Checker) -> Manifest:
    """The self-check and the grader use other inputs, and must still apply the same rule."""
    exercises = dict(checker.manifest.exercises)
    for name in checker.manifest.automatic:
        is_allowed = may_change_arguments(exercises[name], checker.evidence(name))
        exercises[name] = replace(exercises[name], may_change_arguments=is_allowed)
    return replace(checker.manifest, exercises=exercises)
