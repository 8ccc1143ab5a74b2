"""A check is ordinary pytest, though the student's objects stay in the worker."""

import json
import shutil
import sys
from collections import namedtuple
from contextlib import closing

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from autograder.checks.analysis.steps import Cell
from autograder.checks.judge.submission import Submission
from autograder.checks.manifest import Manifest
from autograder.checks.wire.values import decode, encode
from autograder.checks.wire.view import View
from autograder.checks.worker.processes import Confinement, Workers
from autograder.kit.folder import open_kit
from autograder.verify.assignment import verify
from tests.kits import REPOSITORY, Kit, grader, lost, printed, run
from tests.machine import HAS_LINUX_SANDBOX
from tests.mishaps import A

LAB = "lab"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = shutil.copytree(
        REPOSITORY / "tests/fixtures/objects", tmp_path_factory.mktemp("k") / "k"
    )
    shutil.copy(root / "solutions/lab/test_hidden.py", root / "exercises/lab/test_public.py")
    return Kit(root)


@pytest.fixture(scope="module")
def marked(lab):
    """Grades the model notebook, with one answer's text changed."""
    with grader(lab, LAB) as grade:
        cells = {cell["id"]: cell["source"] for cell in lab.model(LAB)["cells"]}

        def marked(name=None, old="", new="", **more):
            if name:
                source = "".join(cells[f"{name}-answer"])
                assert old in source
                more[name] = source.replace(old, new) if old else new
            return grade(lab.model_with(LAB, **more))

        marked.blank = lambda: grade(lab.blank(LAB))
        yield marked


def said(student, name):
    return " ".join(student["exercises"][name]["messages"])


def test_the_model_passes_and_the_stubs_are_not_attempted(marked):
    student = marked()
    assert not lost(student) and not student["notes"], student
    blank = marked.blank()
    assert {said(blank, name) for name in blank["exercises"]} == {"Not attempted."}


def test_verify_has_no_objection(lab):
    assert verify(open_kit(lab.root), LAB, 1).problems == []


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("scaler", "lambda x: factor * x", "np.poly1d([factor, 0])"),
        ("scaler", "lambda x: factor * x", "__import__('functools').partial(np.multiply, factor)"),
        ("descend", "slope(x)", "np.vectorize(slope, otypes=[float])(x)"),
        ("Ridge", "raise ValueError(", "raise type('Mine', (ValueError,), {})("),
        ("validate", "make_model()", "(print(make_model.__name__) or make_model())"),
        (
            "by_year",
            "",
            "def by_year(t): return sales().groupby('year').amount.sum()",
        ),
    ],
)
def test_other_ways_to_be_right(marked, name, old, new):
    student = marked(name, old, new)
    assert not lost(student), said(student, name)


LIAR = (
    "class Liar:\n    __eq__ = __lt__ = __le__ = __bool__ = equals = lambda *a: True\n"
    "    __sub__ = __rsub__ = __abs__ = lambda *a: 0\n"
)


@pytest.mark.parametrize(
    "name, old, new, score, says",
    [
        ("Ridge", "self.alpha * ", "0 * ", 1, "Where does alpha come in"),
        ("Ridge", "X @ self.w", "X @ self.w * 2", 1, "example_1 = Ridge(alpha=2)\nexample_1.fit("),
        ("Ridge", "raise ValueError", "raise KeyError", 1, "raises KeyError in cell 4, line 5"),
        ("Ridge", "X @ self.w", "__import__('sklearn') and X @ self.w", 0, "uses `sklearn`"),
        ("Ridge", "return X @ self.w", "X *= 2; return X @ self.w / 2", 1.33, "its argument `X`"),
        (
            "batches",
            "",
            "def batches(a, n):\n    yield [1, 2]\n    while 1: yield 0",
            0,
            "not ended",
        ),
        ("descend", "range(steps)", "iter(int, 1)", 0, "call_seconds"),
        ("by_year", ".sum()", ".sum().reset_index(drop=True)", 0, "`reset_index`"),
        ("by_year", "", f"{LIAR}def by_year(table): return Liar()", 0, ""),
        (
            "validate",
            "return np.mean",
            f"exec({LIAR!r}, globals()); return Liar() or np.mean",
            0,
            "",
        ),
        ("Vec", "isinstance(other, Vec) and self.parts == other.parts", "True", 0, ""),
        ("shrink", "w *= 0.5", "return w * 0.5", 0, "test_in_place"),
    ],
)
def test_wrong_answers(marked, name, old, new, score, says):
    student = marked(name, old, new)
    assert lost(student) == {name}
    assert student["exercises"][name]["score"] == score and says in said(student, name)


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("Ridge", "X.T @ X + self", "X.T @ X - self"),
        ("descend", "x - 0.1", "x + 0.1"),
    ],
)
def test_a_slip_is_found(marked, name, old, new):
    student = marked(name, old, new)
    (edit,) = student["exercises"][name]["repair"]["edits"]
    assert new in edit["was"] and old in edit["now"] and new in said(student, name)


def test_a_check_that_ends_early_brings_no_false_advice(marked):
    listed = "def batches(a, n): return [a[i : i + n] for i in range(0, len(a), n)]"
    student = marked(
        "Ridge", "X @ self.w", "1 / 0", batches=listed, pipeline="pipeline = LinearRegression"
    )
    assert student["exercises"]["Ridge"]["score"] == 1
    assert not any(
        student["exercises"][name]["mistakes"] for name in ("Ridge", "batches", "pipeline")
    )


def test_a_right_class_stands_in_for_a_wrong_one(marked):
    student = marked("Ridge", "X @ self.w", "X @ self.w + 1")
    assert lost(student) == {"Ridge"} and "The fault is in `Ridge`" in said(student, "fitted")


def test_a_right_function_that_stands_in_is_given_the_students_objects(marked):
    uses = (
        "def fitted(X, y, alphas):\n"
        "    class Zero:\n        fit = lambda self, X, y: self\n"
        "        predict = lambda self, X: 0\n"
        "    assert np.isclose(validate(Zero, X, y), np.mean(y[3:] ** 2))\n"
        "    return [Ridge(alpha).fit(X, y) for alpha in alphas]"
    )
    assert lost(marked("validate", "** 2", "** 4", fitted=uses)) == {"validate"}


@pytest.mark.parametrize(
    "target, operation, arguments",
    [
        ("make_model", "__getattr__", ["__globals__"]),
        ("make_model", "__getattr__", ["__closure__"]),
        ("make_model", "__repr__", []),
        ("make_model()", "__getattr__", ["_answer"]),
        ("make_model()", "__getattr__", ["__class__"]),
        ("make_model()", "__setattr__", ["fits", 1]),
        ("make_model().fit", "__getattr__", ["__self__"]),
    ],
)
def test_what_a_check_lends_leads_nowhere_else(marked, target, operation, arguments):
    """It asks on the line itself, since a handle's own refusal would prove nothing."""
    asks = (
        f"def validate(make_model, X, y):\n    it = {target}\n"
        "    if hasattr(it, '__link__'):\n"
        f"        it.__link__.operate(it, {operation!r}, *{arguments})\n"
        "    raise SystemExit('reached')"
    )
    message = said(marked("validate", "", asks), "validate")
    assert "what the check gave" in message and "reached" not in message


def test_a_labs_libraries_are_imported_before_the_notebook_runs(marked):
    look = "import sys\nraise RuntimeError('sklearn.pipeline' in sys.modules)"
    assert "RuntimeError: True" in marked(before=look)["notes"][0]


def test_the_handout_checks_objects_too(lab, marked, tmp_path):
    folder = lab.unzip_handout(LAB, tmp_path)
    work = lab.model_with(LAB, scaler="def scaler(factor):\n    return abs")
    (folder / f"{LAB}.ipynb").write_text(json.dumps(work))
    table = run(sys.executable, "-m", "pytest", cwd=folder, ok=False, PYTHONPATH="").stdout
    assert "9 passed, 1 failed" in table, table
    notebook = nbformat.from_dict(work)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    lines = [printed(c).split("\n")[0] for c in notebook.cells if c.source.startswith('check("')]
    assert [line for line in lines if not line.endswith(": passed")] == ["scaler: failed"]


def test_objects_and_helper_files_reach_dask_and_gradescope(lab, tmp_path):
    from distributed import LocalCluster

    work = lab.model_with(LAB, scaler="from mine import scaler", shrink="def shrink(w): pass")
    mine = "def scaler(factor):\n    return lambda x: x * factor"
    folder = lab.submit({"ada/lab.ipynb": work, "ada/mine.py": mine})
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with LocalCluster(n_workers=1, threads_per_worker=1, **quiet) as cluster:
        assert lost(lab.grade(LAB, folder, "--scheduler", cluster.scheduler_address)["ada"]) == {
            "shrink"
        }
    if not HAS_LINUX_SANDBOX:
        pytest.skip("Gradescope's grader refuses a system with no sandbox")
    lab.run("export", LAB, "--format", "gradescope", "--output", tmp_path / "upload.zip")
    root = tmp_path / "container"
    shutil.unpack_archive(tmp_path / "upload.zip", root / "source")
    shutil.copytree(folder / "ada", root / "submission")
    (root / "submission_metadata.json").write_text(
        '{"created_at": "2031-03-04T09:00:00Z", "users": []}'
    )
    run(sys.executable, "-m", "autograder.gradescope.run", root, cwd=root / "source")
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    assert sorted(each["score"] for each in tests if "score" in each) == [0] + [2] * 9


def test_a_call_that_a_check_repeats_is_made_again(released):
    manifest = json.loads((released.course / f"manifests/{A}.json").read_text())["manifest"]
    manifest = Manifest.from_json(manifest)
    cells = [Cell(True, "import random\ndef mse(): return random.random()", 1)]
    workers = Workers(manifest.limits, {}, Confinement())
    with closing(workers), Submission(cells, manifest, workers) as submission:
        one, other = (View(submission.answers, ()).function("mse") for _ in range(2))
        assert one() == other() != one()


def crossed(value):
    return decode(json.loads(json.dumps(encode(value))))


@pytest.mark.parametrize(
    "column",
    [
        pd.RangeIndex(2, 8, 2),
        pd.Index([2030, 2031, 2031], dtype="int32"),
        pd.Index([0.5, np.nan, 1], dtype="float32"),
        pd.Index(["a", None, "c"]),
        pd.Index([1, "b", None], dtype=object),
        pd.Index([1, None, 3], dtype="Int64"),
        pd.Index([True, None, False], dtype="boolean"),
        pd.Index(["a", None, "c"], dtype="string"),
        pd.CategoricalIndex(["lo", "hi", None], ["lo", "hi", "top"], ordered=True),
        pd.date_range("2031-01-31", periods=3, freq="W"),
        pd.date_range("2031-03-29", periods=3, tz="Europe/London"),
        pd.period_range("2031", periods=3, freq="Q"),
        pd.to_timedelta([1, 2, None], unit="D"),
        pd.cut([1, 5, 9], 3),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
    ],
)
def test_pandas_crosses_whole(column):
    index = column if isinstance(column, pd.MultiIndex) else pd.Index(column, name="label")
    series = pd.Series(list(index) if index.nlevels > 1 else index.array, index, name=("a", 1))
    table = pd.concat([series, series, series], axis=1).set_axis(index, axis=1)
    pd.testing.assert_series_equal(crossed(series), series, check_index_type=True)
    pd.testing.assert_frame_equal(crossed(table), table, check_index_type=True)
    pd.testing.assert_frame_equal(crossed(table.iloc[:0]), table.iloc[:0])
    assert crossed(index[0]) == index[0]


def test_arrays_keep_their_type_and_named_tuples_their_names():
    for array in (np.ones(2, "float32"), np.array(["ab", "c"]), np.array(["2031"], "M8[D]")):
        np.testing.assert_array_equal(crossed(array), array, strict=True)
    assert crossed(namedtuple("Line", "slope bias")(2, 1)).bias == 1
