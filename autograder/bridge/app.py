"""Has nbgrader's own application load a course's settings, and says what they ask of grading."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader import preprocessors as usual
from nbgrader.apps.autogradeapp import AutogradeApp
from nbgrader.converters import Autograde
from traitlets.utils.importstring import import_item

from ..errors import UserError
from . import KIT_AUTOGRADE, KIT_SANITISE
from .settings import NBGRADER_STEPS, SETTINGS, Layout

_NEEDED_STEPS = (usual.OverwriteCells, usual.Execute, usual.SaveAutoGrades)
_OPTIONAL_STEPS = """
    ClearOutput DeduplicateIds OverwriteKernelspec CheckCellMetadata IgnorePattern LimitOutput
    ClearMetadataPreprocessor AssignLatePenalties
"""
_OF_EXECUTE_FOLLOWED = "enabled timeout extra_arguments skip_cells_with_tag"
_OF_EXECUTE_HARMLESS = """
    allow_error_names coalesce_streams default_language display_data_priority execute_retries
    interrupt_on_timeout iopub_timeout ipython_hist_file raise_on_iopub_timeout record_timing
    shell_timeout_interval shutdown_kernel startup_timeout store_widget_state kernel_manager_class
"""
"""These change no mark that nbgrader gives, and so may be ignored."""


@dataclass(frozen=True)
class Rules:
    """Holds the settings of `nbgrader autograde` that marks depend on."""

    cell_seconds: float | None
    kernel_arguments: list[str]
    skip_tag: str
    ignored_stderr: str
    editable: dict[str, list[str]]
    """For each assignment, this has the files of which a student's own version is used."""
    ignored_files: list[str]
    late_step: Any
    """This is nbgrader's `AssignLatePenalties`, or None if the course does not run it."""
    creates_students: bool


@contextmanager
def as_nbgrader_runs(folder: Path, what: str) -> Iterator[None]:
    """Run code of the course's own from its folder, quietly. Its errors become one line."""
    path, said = list(sys.path), io.StringIO()
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder), redirect_stdout(said), redirect_stderr(said):
            yield
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        cause = error.__context__ if isinstance(error, SystemExit) and error.__context__ else error
        raise UserError(f"{what}: {type(cause).__name__}: {cause}") from None
    finally:
        sys.path[:] = path


@cache
def application(folder: Path) -> Any:
    """Return `nbgrader autograde` as it would start in this folder."""
    with as_nbgrader_runs(folder, str(folder / SETTINGS)):
        log = logging.Logger(__name__, logging.CRITICAL + 1)
        app = AutogradeApp(log=log, raise_config_file_errors=True)
        app.initialize(["--NbGrader.logfile="])
        app.config.CourseDirectory.root = app.coursedir.root
    return app


def read_layout(folder: Path) -> Layout:
    """Return where the course in this folder keeps its files."""
    directory = application(folder).coursedir
    root, (kind, _, file) = Path(directory.root).resolve(), directory.db_url.partition(":///")
    if kind != "sqlite" or not file or "?" in file:
        kind = directory.db_url.partition(":")[0]
        raise UserError(f"{SETTINGS} keeps the gradebook in {kind}. Only a SQLite file works.")
    names = {step: getattr(directory, f"{step}_directory") for step in NBGRADER_STEPS}
    left_out = tuple(directory.student_id_exclude.split(","))
    zone = application(folder).config.Exchange.get("timezone") or "UTC"
    return Layout(root, root / file, directory.directory_structure, names, left_out, zone)


@cache
def read_rules(folder: Path) -> Rules:
    """Return the course's rules. Refuse any setting that affects marks and cannot be followed."""
    app = application(folder)
    with as_nbgrader_runs(folder, str(folder / SETTINGS)):
        converter = Autograde(coursedir=app.coursedir, parent=app)
        _keep_defaults(app.coursedir, "student_id", "notebook_id")
        _keep_defaults(converter, "pre_convert_hook", "post_convert_hook", "exporter_class")
        steps = _steps(converter)
    if arguments := steps[usual.Execute].extra_arguments:
        from ipykernel.kernelapp import IPKernelApp

        with as_nbgrader_runs(folder, f"{SETTINGS}: c.Execute.extra_arguments"):
            IPKernelApp().parse_command_line(arguments)
    execute, ignore = steps[usual.Execute], steps.get(usual.IgnorePattern)
    known = f"{_OF_EXECUTE_FOLLOWED} {_OF_EXECUTE_HARMLESS}".split()
    known += ["kernel_name"] * _is_this_python(execute.kernel_name)
    _keep_defaults(execute, *(name for name in execute.traits(config=True) if name not in known))
    return Rules(
        execute.timeout if execute.timeout and execute.timeout > 0 else None,
        list(execute.extra_arguments),
        execute.skip_cells_with_tag,
        ignore.pattern if ignore else "",
        converter.exclude_overwriting,
        list(app.coursedir.ignore),
        steps.get(usual.AssignLatePenalties),
        converter.create_student,
    )


def _steps(converter: Any) -> dict[type, Any]:
    """Return the preprocessors that `autograde` would run, by their classes."""
    exporter, steps = converter.exporter_class(parent=converter, config=converter.config), {}
    for setting in ("sanitize_preprocessors", "autograde_preprocessors"):
        listed = getattr(converter, setting)
        if listed in ([KIT_SANITISE], [KIT_AUTOGRADE]):  # these stand for nbgrader's own
            listed = getattr(Autograde, setting).default()
        for each in listed:
            kind = import_item(each) if isinstance(each, str) else each
            step = kind(parent=exporter) if isinstance(kind, type) else kind
            if not getattr(step, "enabled", True):
                continue
            name = getattr(kind, "__name__", type(kind).__name__)
            is_stock = type(step).__module__.startswith(("nbgrader.", "nbconvert."))
            only_edits_the_copy = usual.SaveAutoGrades in steps and name != "Execute"
            is_known = name in _OPTIONAL_STEPS.split() or kind in _NEEDED_STEPS
            if not (is_stock and (is_known or only_edits_the_copy)):
                raise _refusal(f"c.Autograde.{setting} has {name}")
            steps[type(step)] = step
    for kind in _NEEDED_STEPS:
        if kind not in steps:
            raise _refusal(f"c.{kind.__name__}.enabled is off, or c.Autograde leaves that step out")
    return steps


def _keep_defaults(configured: Any, *names: str) -> None:
    for name in names:
        if getattr(configured, name) != configured.trait_defaults(name):
            raise _refusal(f"c.{type(configured).__name__}.{name} is set")


def _is_this_python(kernel: str) -> bool:
    """Return whether a kernel's name stands for the Python in which this package is installed."""
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    try:
        command = KernelSpecManager().get_kernel_spec(kernel or "python3").argv[0]
    except NoSuchKernel:
        return False
    return command in ("python", "python3") or Path(command).parent == Path(sys.executable).parent


def _refusal(setting: str) -> UserError:
    return UserError(
        f"{SETTINGS}: {setting}. That can change marks, and cannot be followed here. "
        "Remove the setting, or grade with `nbgrader autograde`."
    )
