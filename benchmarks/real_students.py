"""Grades real students' attempts, from the data set of Hu and others (ASE 2019), with no catalogue.

Each question becomes an assignment as a lecturer would write it, with the course's own cases as its
hidden checks. The marks must agree with the course's labels, and each repair must pass those cases.
"""

import argparse
import ast
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from autograder import files, notebooks
from autograder.notebooks import as_json

from .measure import measure
from .tokens import changed_tokens

PASS_THEIR_TESTS = {"wrong_3_268", "wrong_3_269"}
"""The data set labels these wrong."""
SMALL = 15

_CHECKS = '''\
import pytest

CASES = {cases}


@pytest.mark.exercise("{name}")
@pytest.mark.parametrize("number", range(len(CASES)))
def test_case(student, number):
    """Case {{number}}."""
    arguments, expected = CASES[number]
    result = student.{name}(*arguments)
    assert result == expected, f"got {{result!r}}, expected {{expected!r}}"
'''
_ORACLE = """\
import json, sys
name, cases, programs = json.load(sys.stdin)
for program in programs:
    names = {}
    for source in program:
        try:
            exec(source, names)
        except Exception:
            pass
    try:
        passed = all(names[name](*arguments) == right for arguments, right in eval(cases))
    except Exception:
        passed = False
    print(passed, file=sys.stderr)
"""


def write_kit(kit: Path, name: str, question: dict[str, Any], forbid: list[str]) -> None:
    (model,) = (x for x in ast.parse(question["reference"]).body if getattr(x, "name", "") == name)
    assert isinstance(model, ast.FunctionDef)
    stub = f"def {name}({ast.unparse(model.args)}):\n    raise NotImplementedError"
    exercise = f"Exercise(points=1, may_change_arguments=True, forbid={forbid})"
    texts = {
        "grading_config.py": (
            "from autograder.config import Assignment, Config, Exercise, Limits\n"
            f"lab = Assignment(exercises={{{name!r}: {exercise}}})\n"
            "config = Config(assignments={'lab': lab}, limits=Limits(call_seconds=1))"
        ),
        "exercises/lab/lesson.py": f'# %%\n{question["prelude"]}\n\n# %% exercise="{name}"\n{stub}',
        "exercises/lab/test_public.py": _CHECKS.format(name=name, cases=_cases(question, 2)),
        "solutions/lab/reference.py": f"{question['prelude']}\n{question['reference']}",
        "solutions/lab/test_hidden.py": _CHECKS.format(name=name, cases=_cases(question)),
        "solutions/lab/mistakes.py": f"HINTS = {{{name!r}: ['Try a small example.']}}",
    }
    for path, text in texts.items():
        files.write(kit / path, text + "\n")


def _cases(question: dict[str, Any], count: int | None = None) -> str:
    pairs = [f"({each['arguments']}, {each['expected']})" for each in question["cases"][:count]]
    return f"[{', '.join(pairs)}]"


def false_repairs(name: str, question: dict[str, Any], repairs: dict[str, str]) -> list[str]:
    """Plain Python runs each repair after its attempt, with none of the grader's code."""
    programs = [[question["prelude"], question["wrong"][key], x] for key, x in repairs.items()]
    done = subprocess.run(
        [sys.executable, "-c", _ORACLE],
        input=json.dumps([name, _cases(question), programs]),
        capture_output=True,
        text=True,
        check=True,
    )
    answers = [line for line in done.stderr.splitlines() if line in ("True", "False")]
    return [key for key, answer in zip(repairs, answers, strict=True) if answer != "True"]


def run(name: str, question: dict[str, Any], options: argparse.Namespace) -> bool:
    attempts = question["right"] | question["wrong"]
    keys = random.Random(0).sample(sorted(attempts), min(options.size, len(attempts)))
    with tempfile.TemporaryDirectory() as folder:
        write_kit(kit := Path(folder), name, question, question.get("forbid", []))
        measure(kit, "autograder", "release", "lab")
        blank = json.loads((kit / "course/release/lab/lab.ipynb").read_bytes())
        for key in keys:
            answer = notebooks.cell("answer", True, attempts[key])
            cells = [answer if f"def {name}" in "".join(x["source"]) else x for x in blank["cells"]]
            files.write(kit / "class" / f"{key}.ipynb", as_json(blank | {"cells": cells}))
        cost = measure(kit, "autograder", "grade", "lab", "class", "--json", "--jobs", options.jobs)
    results = {x["student"]: x["exercises"][name] for x in json.loads(cost.output)["students"]}
    is_right = {key: key in question["right"] or key in PASS_THEIR_TESTS for key in keys}
    differ = [key for key in keys if (results[key]["score"] == 1) != is_right[key]]
    wrong = [key for key in keys if not is_right[key]]
    repairs = {key: x["source"] for key in wrong if (x := results[key]["repair"])}
    small = [key for key in repairs if changed_tokens(attempts[key], repairs[key]) <= SMALL]
    false = false_repairs(name, question, repairs)
    named = [key for key in wrong if results[key]["mistakes"]]
    print(f"{name}: {len(keys)} attempts, {len(wrong)} of them wrong\n  {cost}")
    print(f"  marks that differ from the label: {len(differ)} {' '.join(differ)}")
    for label, found in [
        (f"a repair of at most {SMALL} tokens", small),
        ("a repair of any size", list(repairs)),
        ("a cause", named),
        ("a cause or a line", list({*named, *repairs})),
    ]:
        print(f"  {label}: {len(found)}, or {len(found) / max(len(wrong), 1):.0%}")
    print(f"  false repairs: {len(false)} {' '.join(false)}")
    for key in wrong[: options.show]:
        print(f"\n{key}\n{attempts[key].strip()}", *results[key]["messages"], sep="\n  > ")
    return not differ and not false


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("attempts", type=Path, help="the data set's attempts.json")
    parser.add_argument("--size", type=int, default=10_000, help="attempts at each question")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--show", type=int, default=0, help="print this many students' messages")
    options = parser.parse_args()
    questions = json.loads(options.attempts.read_bytes())
    agreed = [run(name, question, options) for name, question in questions.items()]
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
