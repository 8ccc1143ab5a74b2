"""A simulated class for the `demo` command."""

import random
from pathlib import Path

from .. import files, notebooks
from ..course.folder import Course
from ..formats.current import current_release
from ..lms.shared.students import Student
from ..notebooks import as_json
from .answers import ASSIGNMENT, answers_of_a_student, with_answers
from .prose import photograph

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
    """Write right, wrong and unfinished work. Return the assignment's name, and the folder."""
    release = current_release(course, ASSIGNMENT)[0]
    folder = course.kit.root / "simulated_class"
    for number, student in enumerate(course.roster()):
        answers = answers_of_a_student(release, random.Random(number))
        notebook = with_answers(release.notebook, answers)
        if number in _MISHAPS:
            notebook["cells"].append(notebooks.cell("mishap", True, _MISHAPS[number]))
        for place, cell in enumerate(notebook["cells"]):
            if number == _PHOTOGRAPHER and cell["id"] in release.written:
                picture = photograph(release.written[cell["id"]][0])
                notebook["cells"][place] = cell | {
                    "source": "I did this one on paper:\n\n![photo.png](attachment:photo.png)",
                    "attachments": {"photo.png": {"image/png": picture}},
                }
        files.write(folder / f"{student.id}.ipynb", as_json(notebook))
    course.keep_simulated_work(folder.iterdir())
    return ASSIGNMENT, folder
