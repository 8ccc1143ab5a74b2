"""What `run_autograder` runs: one submission, in Gradescope's folders."""

import argparse
import json
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from .. import files
from ..checks.notebook.cells import Unreadable, read_cells
from ..errors import UserError
from ..formats.kit.choose import choose
from ..formats.kit.grader import KitGrader
from ..formats.tasks import Job, Task
from ..lms.shared.archive import list_folder
from ..records import Result
from . import results
from .metadata import read_lateness
from .plan import MODEL, PLAN, PUBLIC_SECONDS, Plan


def grade_submission(root: Path) -> None:
    """A fault of the grader leaves no results, which Gradescope shows as a failure."""
    target = root / "results" / "results.json"
    target.unlink(missing_ok=True)
    target.parent.mkdir(exist_ok=True)
    plan, job = _open(root)
    try:
        choice = choose(tuple(list_folder(root / "submission")), job.manifest, plan.config.limits)
    except Unreadable as error:
        outcome = results.unreadable(str(error))
    else:
        late = read_lateness(plan, root / "submission_metadata.json")
        public, hidden = _grade(job, Task("submission", choice.cells, {}, files=choice.modules))
        notes = [f"Graded {choice.name}.", *choice.notes]
        outcome = results.graded(public, hidden, notes, late)
    files.write(target, json.dumps(outcome, indent=1))


def rehearse(root: Path) -> None:
    plan, job = _open(root)
    cells = read_cells(MODEL, (root / "source" / MODEL).read_bytes(), plan.config.limits.code_kb)
    for result in _grade(job, Task("model", cells, {})):
        for name in job.manifest.automatic:
            if (answer := result.exercises[name]).state != "passed":
                raise UserError(f"The model answer to {name} fails: {' '.join(answer.messages)}")
    print("The model answers get full marks.")


def _open(root: Path) -> tuple[Plan, Job]:
    """Shut other users out of all but Python. Even the metadata holds earlier hidden results."""
    for path in root.iterdir():
        if path.name != "runtime" and not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o700)
    plan = Plan.model_validate_json((root / "source" / PLAN).read_bytes())
    return plan, replace(plan.job, root=root / "source" / plan.job.root)


def _grade(job: Job, task: Task) -> tuple[Result, Result]:
    """Public checks first, so that code which has met the hidden inputs cannot pass them on."""
    seconds = min(job.manifest.limits["submission_seconds"], PUBLIC_SECONDS)
    brief = replace(job.manifest, limits=job.manifest.limits | {"submission_seconds": seconds})
    public = _run(replace(job, manifest=brief), task, public=True)
    hidden = _run(job, task, public=False)
    for line in hidden.attention:  # only staff see what is printed
        print(f"Attention: {line}")
    if hidden.unprotected:
        print(f"Not protected from students' code: {', '.join(hidden.unprotected)}.")
    return public, hidden


def _run(job: Job, task: Task, public: bool) -> Result:
    with closing(KitGrader(job, public, guard=f"{__package__}.guard")) as grader:
        if "files" in grader.unprotected:
            raise UserError(
                "Students' code could read the solutions here: there is no Landlock, "
                "and it cannot be run as another user."
            )
        result = grader.grade(task)
    if result.status != "graded":
        raise UserError(" ".join(result.attention))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(prog="run_autograder")
    parser.add_argument("root", type=Path)
    parser.add_argument("--rehearse", action="store_true", help="grade the model answers")
    arguments = parser.parse_args()
    try:
        (rehearse if arguments.rehearse else grade_submission)(arguments.root.resolve())
    except (UserError, OSError) as error:
        sys.exit(f"Not graded. {error}")


if __name__ == "__main__":
    main()
