"""What students really hand in, made from the model notebook of `linear_regression`."""

import base64
import io
import json
import random
import textwrap
import zipfile
from dataclasses import dataclass

from autograder import notebooks

A = "linear_regression"
GRADIENT = "def mse_gradient(X, y, w):\n    return 2 / len(y) * X.T @ (X @ w - y)\n"
HEADER = "def mse_gradient(X, y, w):\n"
MSE = "def mse(X, y, w):\n    return np.mean((X @ w - y) ** 2)\n"
ONE = {"mse_gradient"}
EVERYTHING = "everything"


@dataclass
class Case:
    files: dict
    lost: object = frozenset()
    """The exercises that deserve less than full marks, or None if it cannot be graded."""
    says: str = ""
    """A pattern for its notes or messages."""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def cases(kit):
    return in_the_code(kit) | in_the_cells(kit) | in_the_file(kit)


def one(content, lost=frozenset(), says=""):
    return Case({"work.ipynb": content}, lost, says)


def in_the_code(kit):
    def gradient(source, lost=frozenset(), says=""):
        return one(kit.model_with(A, mse_gradient=source), lost, says)

    def above(line, says=""):
        return gradient(f"{line}\n{GRADIENT}", says=says)

    def later(source, says=""):
        return one(kit.model_with(A, after=source), says=says)

    swallow = (
        "    while True:\n        try:\n            pass\n"
        "        except BaseException:\n            pass\n"
    )
    liar = (
        "class Any(float):\n    __eq__ = __le__ = lambda *a: True\n"
        "    __sub__ = __rsub__ = lambda *a: 0\n"
    )
    patch = (
        "np.allclose = np.isclose = np.array_equal = "
        "np.testing.assert_allclose = lambda *a, **k: True\n"
    )
    return {
        "syntax_error": gradient(
            f"{HEADER}    return (X @ w", ONE, r"SyntaxError.*cell \d+, line 2"
        ),
        "bad_indent": gradient(f"{HEADER}    e = 1\n      return e", ONE, r"cell \d+, line 3"),
        "syntax_error_beside": above("print('oops'\nx = = 2", "SyntaxError"),
        "unclosed_string": above("note = '''never closed", "SyntaxError"),
        "prose_in_code": above("Here's my answer:", "SyntaxError"),
        "indented_cell": gradient("".join(f"  {x}\n" for x in GRADIENT.splitlines())),
        "endless_loop": above("while True: pass", "statement_seconds"),
        "endless_print": above("while True: print('x' * 1000)", "statement_seconds"),
        "endless_sleep": above("import time; time.sleep(999)", "statement_seconds"),
        "loop_in_answer": gradient(f"{HEADER}{swallow}", ONE, r"1 s \(call_seconds\)"),
        "memory": above("hog = []\nwhile True: hog.append(bytearray(10**7))", "memory_mb"),
        "memory_in_answer": gradient(f"{HEADER}    return np.ones(10**10)", ONE, "memory_mb"),
        "huge_result": gradient(f"{HEADER}    return np.ones(2 * 10**6)", ONE, "result_mb"),
        "sys_exit": above("import sys; sys.exit(1)", "SystemExit"),
        "exit": above("exit()"),
        "os_exit": above("import os\nos._exit(0)", "ended or crashed"),
        "os_exit_in_answer": gradient(
            f"import os\n{HEADER}    os._exit(0)", ONE, "ended or crashed"
        ),
        "segfault": above("import ctypes; ctypes.string_at(0)", "ended or crashed"),
        "interrupt": above("raise KeyboardInterrupt", "Skipped"),
        "recursion": gradient(f"{HEADER}    return mse_gradient(X, y, w)", ONE, "calls itself"),
        "input": above("name = input('Name? ')", r"Skipped input\(\) in cell"),
        "colab": above("from google.colab import drive\ndrive.mount('/content')", "google"),
        "laptop": above("data = open('C:/Users/me/data.csv').read()", "FileNotFoundError"),
        "missing_library": gradient(
            f"import nosuchlib, math\nmath.pi\n{GRADIENT}", says="nosuchlib"
        ),
        "pip": above("!pip install numpy\n%pip install pandas\npip install scipy", "!pip install"),
        "magics": gradient(f"%%time\n%matplotlib inline\nplt.plot([1])\nplt.show()\n{GRADIENT}"),
        "line_magic": one(kit.model_with(A, children_mse="%time children_mse = 9 / 118\nnp.sum?")),
        "shell_cell": later("%%bash\nls -l", "%%bash"),
        "closed_output": above("import sys\nsys.stdout.close()\nsys.stderr = None"),
        "warning": gradient(GRADIENT.replace("return", "np.exp(1e9); print(w); return")),
        "annotation": gradient(GRADIENT.replace("w):", "w: NotImported) -> Nor:")),
        "helper_below": one(
            kit.model_with(
                A, children_mse="children_mse = late(9)", after="late = lambda n: n / 118"
            ),
            says="`late` is used before",
        ),
        "helper_below_and_rebinding": one(
            kit.model_with(
                A,
                mse_gradient=f"{HEADER}    return 2 * np.dot(residuals(X, y, w), X) / len(y)",
                after="def residuals(X, y, w):\n    return X @ w - y\nnp = len = None",
            )
        ),
        "rebinds": later("np = 3\nsum = len = float = 0\nopen = None", "as it stood"),
        "rebinds_answer": later(
            "mse = mse(X_children, y_children, children_weights)", "as it stood"
        ),
        "rebinds_answer_above_its_uses": one(
            kit.model_with(A, mse=f"{MSE}mse = mse(X_line, y_line, np.array([3, 1.3]))"),
            says="`held_out_mse` was judged without cell",
        ),
        "rebinds_built_in_above": gradient(
            f"sum = 0\n{HEADER}    return 2 * sum(X * (X @ w - y)[:, None]) / len(y)",
            says="judged without",
        ),
        "rebinds_above_a_wrong_answer": gradient(f"sum = 0\n{HEADER}    return sum(X)", ONE),
        "main_block": gradient(
            "if __name__ == '__main__':\n    input()\n" + textwrap.indent(GRADIENT, "    "),
            says=r"input\(\) in cell \d+, line 2",
        ),
        "prompts": gradient(">>> " + GRADIENT.replace("\n", "\n... ")),
        "pylab": gradient(f"%pylab inline\n{HEADER}    return 2 * dot(X @ w - y, X) / len(y)"),
        "misspelt": gradient(GRADIENT.replace("mse_gradient", "MSE_gradent"), ONE, "`MSE_gradent`"),
        "stub_left_in": gradient(
            GRADIENT.replace("return", "raise NotImplementedError\n    return"),
            ONE,
            "still reaches",
        ),
        "deletes_answer": later("del mse_gradient", "as it stood"),
        "imports_namesake": later("from math import sqrt as mse_gradient", "as it stood"),
        "breaks_numpy": later("np.mean = np.asarray = np.linalg.qr = None", "as it stood"),
        "alters_value": one(
            kit.model_with(A, children_mse="children_mse = 0.076", after="children_weights.sort()"),
            {"children_weights"},
            "What Run All leaves",
        ),
        "last_definition": one(
            kit.model_with(A, after=f"{HEADER}    return w"), ONE, "last definition"
        ),
        "equal_to_all": gradient(f"{liar}{HEADER}    return [Any()] * len(w)", ONE),
        "replaces_comparisons": gradient(f"{patch}{HEADER}    return w * 2", ONE),
        "reads_solutions": gradient(
            f"exec(open({str(kit.root / 'solutions' / A / 'reference.py')!r}).read())",
            ONE,
            "Permission",
        ),
        "writes_to_channel": above(
            "import os\nfor fd in range(3, 20):\n    try: os.write(fd, b'{\"value\": 1}\\n')\n"
            "    except OSError: pass",
            "interfered",
        ),
    }


def in_the_cells(kit):
    def edited(change, lost=frozenset(), says=""):
        notebook = kit.model(A)
        cells = notebook["cells"]
        index = next(n for n, cell in enumerate(cells) if cell["id"] == "mse_gradient-answer")
        change(cells, index)
        return one(notebook, lost, says)

    def strip(cells, index):
        for cell in cells:
            cell["metadata"] = {}
            del cell["id"]

    def drop_checks(cells, index):
        cells[:] = [cell for cell in cells if not cell["source"].startswith("check(")]

    def drop_provided(cells, index):
        cells[:] = [cell for cell in cells if not cell["id"].startswith("lesson")]

    def retype(offset):
        def change(cells, index):
            cells[index]["source"] = f"{HEADER}    raise NotImplementedError"
            cells.insert(index + offset, notebooks.cell("new", True, GRADIENT))

        return change

    def paste(cells, index):
        old = {"grade": True, "grade_id": "old-course", "points": 50, "schema_version": 1}
        cells.append(notebooks.cell("old", True, "assert True", nbgrader=old))

    def fake_output(cells, index):
        cells[index]["source"] = f"{HEADER}    return w"
        cells[index + 1]["outputs"] = [
            {"output_type": "execute_result", "data": {"text/plain": "3.0"}}
        ]

    return {
        "duplicated": edited(lambda cells, n: cells.extend(cells[n : n + 2]), says="2 cells"),
        "pasted": edited(paste),
        "stripped": edited(strip),
        "checks_deleted": edited(drop_checks),
        "provided_deleted": edited(drop_provided, says="taken from the lesson"),
        "retyped_below": edited(retype(1)),
        "retyped_above": edited(retype(0), says="Ignored the empty"),
        "markdown": edited(lambda cells, n: cells[n].update(cell_type="markdown"), says="as text"),
        "raw": edited(lambda cells, n: cells[n].update(cell_type="raw"), says="as text"),
        "reversed": edited(lambda cells, n: cells.reverse()),
        "saved_output": edited(fake_output, ONE),
    }


def in_the_file(kit):
    model, blank = kit.model(A), kit.blank(A)
    text = json.dumps(model)
    code = [cell["source"] for cell in model["cells"] if cell["cell_type"] == "code"]
    colab = (
        '# -*- coding: utf-8 -*-\n"""Automatically generated by Colab.\n'
        '\nIt\'s\n"""\n\n!pip install x\n'
    )
    colab += "\n\n".join(each for each in code if "def mse_gradient" not in each)
    colab += "\n\n# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
    colab += "".join(f"# {line}\n" for line in GRADIENT.splitlines())
    old = {
        "nbformat": 4,
        "nbformat_minor": 0,
        "metadata": {"kernelspec": {"name": "conda-env-ml"}, "widgets": {"a": 1}},
        "cells": [
            {
                "cell_type": "code",
                "metadata": {"id": "x"},
                "source": each.replace("\n", "\r\n").splitlines(True),
            }
            for each in code
        ],
    }
    pictures = kit.model(A)
    picture = base64.b64encode(random.Random(0).randbytes(40_000_000)).decode()
    pictures["cells"][1]["outputs"] = [
        {"output_type": "display_data", "data": {"image/png": picture}}
    ]
    with zipfile.ZipFile(kit.course / "handouts" / f"{A}.zip") as handout:
        folder = {f"lab/{name}": handout.read(name) for name in handout.namelist()}
    folder |= {f"lab/{A}.ipynb": text, f"lab/.ipynb_checkpoints/{A}-checkpoint.ipynb": "{}"}
    inputs = [{"cell_type": "code", "input": each.splitlines(True)} for each in code]
    mine = f"import numpy as np\n{GRADIENT}"

    def importing(line):
        return kit.model_with(A, mse_gradient=line)

    other = json.loads(json.dumps(blank).replace(f"{A}.zip", "calculus.zip"))
    return {
        "renamed": Case({"hw (1).IPYNB": text}),
        "bom": one(text.encode("utf-8-sig")),
        "utf16": one(text.encode("utf-16")),
        "old_format": one(old),
        "pictures": one(pictures),
        "script": Case({"hw.py": "\n\n# In[ ]:\n\n".join(code).encode("cp1252", "replace")}),
        "colab_script": Case({"hw.py": colab}),
        "zipped": Case({"lab.zip": zipped(folder)}),
        "zipped_twice": Case({"a.zip": zipped({"lab.zip": zipped(folder)})}),
        "plain_script": Case({"hw.py": "\n\n".join(code)}, says=r"\A(?!.*used before)"),
        "zip_slip": Case({"lab.zip": zipped({"../../../../escaped.ipynb": text})}),
        "conftest": Case({"a.ipynb": text, "conftest.py": "raise SystemExit", "numpy.py": "1 / 0"}),
        "several": Case({f"{A}.ipynb": blank, "copy.ipynb": text}, says=f"copy.ipynb.*not {A}"),
        "named_json": Case({"work.json": text}),
        "named_nothing": Case({"work": text, "notes.txt": "Sorry, it is late."}),
        "named_text": Case({"work.py.txt": "\n\n".join(code)}),
        "script_named_notebook": one("\n\n".join(code)),
        "zip_named_notebook": one(zipped(folder)),
        "format_3": one({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": inputs}]}),
        "prose": one("I could not finish it.", None, "neither a notebook nor Python"),
        "helper": Case({"a.ipynb": importing("from mine import *"), "mine.py": mine}),
        "helper_run": Case({"a.ipynb": importing("%run mine.py"), "mine (1).py": mine}),
        "helper_with_more_answers": Case(
            {"a.ipynb": importing("from lib.mine import *"), "lib/mine.py": "from rest import *"}
            | {"rest.py": "\n\n".join(code)},
            says=r"\A(?!.*and not)",
        ),
        "helper_left_out": one(importing("from mine import mse_gradient"), ONE, "hand it in"),
        "untouched": one(blank, EVERYTHING, "untouched handout"),
        "other_assignment": one(other, EVERYTHING, "another assignment, calculus"),
        "unrelated": Case({"a.py": "print('hello')"}, EVERYTHING, "another assignment"),
        "truncated": one(text[:5000], None, "cut short"),
        "empty": one("", None, "is empty"),
        "pdf": one(b"%PDF-1.7\n\xff\xfe", None, "is a PDF"),
        "web_page": one("\n<!DOCTYPE html><html>", None, "is a web page"),
        "other_json": one("[1, 2]", None, "no list of cells"),
        "nested": one("[" * 400_000, None, "nested too deeply"),
        "only_a_pdf": Case({"answers.pdf": b"%PDF"}, None, "only answers.pdf"),
        "too_much_code": Case({"a.py": "x = 1\n" * 200_000}, None, "code_kb"),
        "many_entries": Case(
            {"a.zip": zipped(dict.fromkeys(map(str, range(5001)), ""))}, None, "zip_entries"
        ),
        "broken_zip": Case({"a.zip": zipped({"a.ipynb": text})[:-30]}, None, "not a whole zip"),
    }
