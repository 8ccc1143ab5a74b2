"""A simulated class for the `demo` command."""

import random
from pathlib import Path

from .. import files, notebooks
from ..course.folder import Course
from ..formats.current import current_release
from ..kit.solutions import load_solutions
from ..lms.shared.students import Student
from ..notebooks import as_json
from .prose import photograph
from .simulate import Simulator

CLASS_SIZE = 30
_FIRST = ["Ada", "Bo", "Cy", "Dée", "Eli", "Flo"]
_LAST = ["Testwell", "Mockson", "Fakeley", "Sampleton", "Dummett"]
_PHOTOGRAPHER = 7
_MISHAPS = {
    3: "from google.colab import drive\ndrive.mount('/content/drive')",
    11: "!pip install seaborn\nname = input('Your name: ')",
    19: "sum = 0\nnp = 'no problem'",
}


def enrol(course: Course, size: int = CLASS_SIZE) -> None:
    names = [f"{first} {last}" for last in _LAST for first in _FIRST]
    students = [
        Student(id=f"simulated{n + 1:0{len(str(size))}}", name=names[n % len(names)])
        for n in range(size)
    ]
    course.keep_roster(students)


def write_class(course: Course) -> tuple[str, Path]:
    """Right, wrong and unfinished work on the assignment that has the most mistakes to show."""
    catalogue = {name: load_solutions(course.kit.root, name) for name in course.kit.assignments()}
    labs = [each for each in catalogue.values() if not each.generators]
    solutions = max(labs, key=lambda each: len(each.mistakes))
    release = current_release(course, solutions.assignment)[0]
    simulator = Simulator(release, solutions)
    folder = course.kit.root / "simulated_class"
    for number, student in enumerate(course.roster()):
        notebook = simulator.notebook(random.Random(number), {})
        if number in _MISHAPS:
            notebook["cells"].append(notebooks.cell("mishap", True, _MISHAPS[number]))
        for cell in notebook["cells"]:
            if number == _PHOTOGRAPHER and cell["id"] in release.written:
                cell["source"] = "I did this one on paper:\n\n![photo.png](attachment:photo.png)"
                picture = photograph(release.written[cell["id"]][0])
                cell["attachments"] = {"photo.png": {"image/png": picture}}
        files.write(folder / f"{student.id}.ipynb", as_json(notebook))
    course.keep_simulated_work(folder.iterdir())
    return solutions.assignment, folder
