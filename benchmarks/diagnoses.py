"""Grades labelled answers in real workers: are they marked rightly, and are their mistakes named?

`answers.json` is model-written and model-labelled, without sight of the catalogues of mistakes.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from autograder import files
from autograder.kit.folder import create_kit, open_kit

from .measure import measure


def main() -> None:
    source = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("answers.json")
    answers = {f"a{n}": each for n, each in enumerate(json.loads(source.read_bytes()))}
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        create_kit(kit := Path(folder))
        for name, assignment in open_kit(kit).config.assignments.items():
            ours = {k: x for k, x in answers.items() if x["function"] in assignment.exercises}
            for key, answer in ours.items():
                files.write(kit / name / f"{key}.py", f"import numpy as np\n{answer['source']}")
            if not ours:
                continue
            output = measure(kit, "autograder", "grade", name, name, "--json").output
            for student in json.loads(output)["students"]:
                answer = answers.pop(student["student"])
                result = student["exercises"][answer["function"]]
                fate = "right" if answer["right"] else "named" if result["mistakes"] else "unnamed"
                if (result["score"] == result["max_score"]) != answer["right"]:
                    fate = "MISMARKED"
                counts[fate] += 1
                if fate != "right":
                    print(f"{fate}: {answer['id']} ({answer['note']}): {result['mistakes']}")
    print(dict(counts))
    sys.exit(bool(counts["MISMARKED"] or answers))


if __name__ == "__main__":
    main()
