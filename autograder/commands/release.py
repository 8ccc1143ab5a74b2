"""`autograder release`."""

from ..course.folder import Course, find_course
from ..formats.kit.publish import publish
from .terminal import short, warn


def run(assignment: str | None, reissue: bool) -> None:
    with find_course() as course:
        for name in course.kit.assignments(assignment):
            if name not in course.ordinary:
                release_one(course, name, reissue)
            else:
                warn([f"{name} is nbgrader's own. Run: nbgrader generate_assignment {name}"])


def release_one(course: Course, name: str, reissue: bool = False) -> None:
    release, warnings = publish(course, name, reissue)
    handout = course.root / "handouts" / (name if release.manifest.personal else f"{name}.zip")
    print(f"Released {name}" + (f": {short(handout)}" if handout.exists() else ""))
    if (single := course.root / "handouts" / f"{name}.ipynb").exists():
        print(f"The same in one file: {short(single)}")
    warn(warnings)
