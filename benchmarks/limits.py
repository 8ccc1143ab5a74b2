"""The costliest submissions that we know of, each graded by itself with the real command.

    python -m benchmarks.limits [NAME ...]

`taken` cases lie just inside the shipped limits, and `refused` ones past them. The model answer
shows what the command costs anyway. Memory is the peak of the largest process.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder import notebooks
from autograder.config import Limits
from autograder.demo.answers import with_answers
from autograder.kit.folder import create_kit

A = "linear_regression"
FUNCTIONS = ("predict", "mse", "best_candidate", "mse_gradient", "normal_equations", "held_out_mse")
COMMAND = Path(sys.executable).with_name("autograder")
MB, LIMITS = 1 << 20, Limits()


def cases(model: dict[str, Any]) -> dict[str, Callable[[], dict[str, str]]]:
    def plus(source: str) -> str:
        return json.dumps(model | {"cells": [*model["cells"], notebooks.cell("x", True, source)]})

    def holding(key: str, content: str) -> dict[str, str]:
        cell = f'{{"cell_type": "code", "source": "", "{key}": [{content}]}}, '
        return {"a.ipynb": json.dumps(model).replace('"cells": [', f'"cells": [{cell}', 1)}

    def returning(value: str) -> dict[str, str]:
        answers = {name: f"def {name}(*args):\n    return {value}" for name in FUNCTIONS}
        return {"a.ipynb": json.dumps(with_answers(model, answers))}

    def lines(form: str, count: int) -> str:
        return plus("".join(form.format(n) + "\n" for n in range(count)))

    return {
        "model": lambda: {"a.ipynb": json.dumps(model)},
        "refused_brackets": lambda: holding("other", "[]," * (40 * MB // 3) + "[]"),
        "refused_brackets_as_outputs": lambda: holding("outputs", "[]," * (40 * MB // 3) + "[]"),
        "refused_million_numbers": lambda: returning("list(range(10**6))"),
        "refused_five_long": lambda: {f"{n}.ipynb": lines("x{} = 1", 25_000) for n in range(5)},
        "taken_values": lambda: holding("other", '{"a":{}},' * 160_000 + "[]"),
        "taken_wide_text": lambda: holding("other", '"\U0001f600' + "a" * 29 * MB + '"'),
        "taken_picture": lambda: holding("outputs", f'"{"a" * (LIMITS.file_mb - 1) * MB}"'),
        "taken_output_lines": lambda: holding("outputs", '"a",' * 4_500_000 + '""'),
        "taken_output_brackets": lambda: holding("outputs", "[]," * 480_000 + "[]"),
        "taken_statements": lambda: {f"{n}.ipynb": lines("x{} = 1", 4_700) for n in range(2)},
        "taken_undefined": lambda: {"a.ipynb": lines("x{0} = y{0}", 4_700)},
        "taken_syntax_errors": lambda: {"a.ipynb": lines("x{} = (", 4_700)},
        "taken_literal": lambda: {
            f"{n}.ipynb": plus(f"x = [{'1,' * 47_000}{n}]") for n in range(2)
        },
        "taken_lists": lambda: returning("list(range(6_000))"),
        "taken_arrays": lambda: returning("np.arange(60_000.0)"),
        "taken_flags": lambda: returning("np.ones(500_000, bool)"),
        "taken_crashes": lambda: {"a.ipynb": lines("os._exit({})", 4_700)},
    }


def hand_in(folder: Path, files: dict[str, str]) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    folder.mkdir()
    (folder / "student.zip").write_bytes(buffer.getvalue())


def main() -> None:
    if sys.argv[1:2] == ["--write"]:  # in a process of its own, whose memory no child inherits
        kit, name = Path(sys.argv[2]), sys.argv[3]
        model = json.loads((kit / f"course/source/{A}/{A}.ipynb").read_bytes())
        hand_in(kit / "download", cases(model)[name]())
        return
    with tempfile.TemporaryDirectory() as root:
        create_kit(released := Path(root, "released"))
        subprocess.run([COMMAND, "release", A], cwd=released, check=True, capture_output=True)
        for name in sys.argv[1:] or cases({}):
            kit = shutil.copytree(released, Path(root, name))
            subprocess.run([sys.executable, "-m", __spec__.name, "--write", kit, name], check=True)
            began = time.perf_counter()
            with (kit / "out.json").open("w+") as output:
                command: Any = [COMMAND, "grade", A, "download", "--json", "--jobs", "1"]
                process = subprocess.Popen(command, cwd=kit, stdout=output, stderr=subprocess.PIPE)
                usage = os.wait4(process.pid, 0)[2]
                output.seek(0)
                (student,) = json.load(output)["students"]
            print(
                f"{name:28} {(kit / 'download/student.zip').stat().st_size / 1e3:6.0f} kB "
                f"{time.perf_counter() - began:5.1f} s wall {usage.ru_utime + usage.ru_stime:5.1f} "
                f"s CPU {usage.ru_maxrss / 1e3:4.0f} MB  {student['status']} {student['score']}",
                flush=True,
            )
            shutil.rmtree(kit)


if __name__ == "__main__":
    main()
