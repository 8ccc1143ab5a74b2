"""What runs in Jupyter runs here, with a real kernel as the oracle, and leaves one answer."""

import html
import json
import os
import re

import nbformat
import pytest
from jupyter_client import KernelManager

from autograder import notebooks
from tests.kits import grader, lost
from tests.machine import needs_linux_sandbox
from tests.mishaps import GRADIENT, HEADER, A

NOTEBOOKS = {
    "await": ["import asyncio\nseen = await asyncio.sleep(0, 'slept')"],
    "task": ["import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, 3))\nseen = await task"],
    "async_for": [
        "async def count():\n    yield 1\n    yield 2",
        "seen = [n async for n in count()]",
    ],
    "underscore": ["x = 20", "x + 1", "x + 2;", "print(x)", "seen = _"],
    "underscores": ["1", "%matplotlib inline\n2", "1 + 2\n[4]", "seen = _, __, ___, Out[2], _1"],
    "own_underscore": ["for _ in range(3): pass", "7", "seen = _"],
    "append": [
        "%%writefile m1.py\na = 1",
        "%%writefile -a m1.py\nb = a + 1",
        "from m1 import b as seen",
    ],
    "run": ["%%writefile m2.py\nseen = __name__", "%run m2.py"],
    "run_shares": ["k = 4", "%%writefile m3.py\nseen = k * 2", "%run -i m3"],
    "timeit": ["seen = 'kept'", "%%timeit -n 2 -r1\nseen = 'leaked'", "%timeit -n1 -r1 seen = 0"],
    "time": ["%%time\na = 2\nb = %time a + 1", "%time seen = a * b"],
    "capture": ["%%capture out\nn = 5\nprint('said')", "seen = n, out.stdout"],
    "env": ["%env COLOUR=red\nimport os\nseen = os.environ['COLOUR']"],
    "cd": ["import os\nos.makedirs('sub')\n%cd sub\nseen = os.path.basename(os.getcwd())\n%cd .."],
    "threads": [
        "from multiprocessing.pool import ThreadPool",
        "with ThreadPool(20) as pool:\n    seen = pool.map(abs, [-1, -2])",
    ],
    "processes": [
        "import multiprocessing\nfrom concurrent.futures import ProcessPoolExecutor",
        "with multiprocessing.Pool(2) as pool, ProcessPoolExecutor(2) as other:\n"
        "    seen = pool.map(abs, [-1]) + list(other.map(abs, [-2]))",
    ],
    "seeded_pool": [
        "import multiprocessing, random\ndef draw(seed):\n    random.seed(seed)\n"
        "    return sum(random.random() for _ in range(300_000))",
        "with multiprocessing.Pool(2) as pool:\n    seen = pool.map(draw, [1, 2])",
    ],
    "store": ["k = 3\n%store k\ndel k\n%store -r k\n%store -d k\nseen = k"],
    "kernel_magics": ["%autosave 60\n%clear\nseen = type(get_ipython().kernel).__name__"],
    "shell": ["seen = type(get_ipython()).__name__, 'IPKernelApp' in get_ipython().config"],
    "loop": ["import asyncio\nseen = type(asyncio.create_task(asyncio.sleep(0))).__name__"],
    "encoding": ["import sys\nseen = sys.stdout.encoding.lower(), sys.stderr.writable()"],
    "prompts": [
        "In [1]: k = 2\nIn [2]: def twice(x):\n   ...:     return k * x",
        "seen = twice(4)",
    ],
    "display": ["from IPython.display import Markdown, display\nseen = display(Markdown('a'))"],
    "pickle": ["import pickle\nclass P: x = 1", "seen = pickle.loads(pickle.dumps(P())).x"],
}


def notebook(*sources):
    return notebooks.notebook([notebooks.cell(f"c{n}", True, x) for n, x in enumerate(sources)])


@pytest.fixture(scope="module")
def patient(released):
    with grader(released, A, limits={"call_seconds": 10, "statement_seconds": 10}) as grade:
        yield grade


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """Runs cells in one ipykernel, which is reset for each notebook, and gives what they left."""
    manager = KernelManager()
    manager.start_kernel(cwd=tmp_path_factory.mktemp("kernel"))
    client = manager.client()
    client.wait_for_ready(120)

    def run(cells):
        client.execute("get_ipython().reset()", silent=True, reply=True)
        for source in cells:
            reply = client.execute(source, reply=True, user_expressions={"it": "repr(seen)"})
            assert reply["content"]["status"] == "ok", reply["content"]
        return eval(reply["content"]["user_expressions"]["it"]["data"]["text/plain"])

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_leaves_what_it_leaves_in_a_kernel(patient, jupyter, name):
    cells = NOTEBOOKS[name]
    notes = patient(notebook(*cells, "raise RuntimeError(f'<<{seen!r}>>')"))["notes"]
    assert re.findall("RuntimeError: <<(.*?)>>", " ".join(notes)) == [jupyter(cells)], notes


def test_the_value_of_a_provided_cell_can_be_read(released):
    work = released.model_with(A, children_mse="children_mse = _")
    at = next(n for n, cell in enumerate(work["cells"]) if cell["id"] == "children_mse-answer")
    work["cells"].insert(at, notebooks.cell("shown", True, "9 / 118"))
    nbformat.validate(nbformat.from_dict(work))
    with grader(released, A) as grade:
        assert not lost(grade(work))


@pytest.mark.parametrize(
    "above, body",
    [
        ("float = 2.5", "X = X.astype(float)"),
        ("int = 0.5", "n = np.zeros(2, dtype=int)"),
        ("list = [1]", "assert isinstance([], list)"),
        ("max = 10\nrange = 3", "n = [k for k in range(max)]"),
    ],
)
def test_a_reused_name_is_forgiven_whatever_the_error_says(released, patient, above, body):
    source = f"{above}\n{GRADIENT.replace(HEADER, f'{HEADER}    {body}{chr(10)}')}"
    student = patient(released.model_with(A, mse_gradient=source))
    assert not lost(student) and "judged without" in " ".join(student["notes"])
    assert not student["attention"]


@pytest.mark.parametrize(
    "name, first, later",
    [
        ("children_weights", "= [33.39, 4.17, -0.32]", "children_weights[0] = 30"),
        ("children_weights", "= [33.39, 4.17, -0.32]", "children_weights.append(1)"),
        ("children_weights", "= [33.39, 4.17, -0.32]", "list.sort(children_weights)"),
        ("mse_gradient", GRADIENT.replace("2 /", "TWO /") + "TWO = 2", "TWO = 1"),
    ],
)
def test_a_changed_answer_is_not_a_second_guess(released, patient, name, first, later):
    source = first if name in first else f"{name} {first}"
    source = f"TWO = 2\n{source}" if name in first else source
    answers = {"children_mse": "children_mse = 0.076", name: source}
    student = patient(released.model_with(A, after=later, **answers))
    assert lost(student) == {name}
    assert [f"`{name}` would earn more as it stood" in x for x in student["attention"]] == [True]


def test_an_answer_that_is_put_right_later_counts(released, patient):
    first = "children_weights = [30, 4.17, -0.32]"
    work = released.model_with(A, children_weights=first, after="children_weights[0] = 33.39")
    assert "children_weights" not in lost(patient(work))


@pytest.mark.parametrize("ending", ["plt", "plt.show", "plt.gcf()", "np.array([plt.gca()])"])
def test_a_drawing_counts_whatever_is_returned(ending):
    import matplotlib.pyplot as plt
    import numpy as np

    from autograder.checks import as_plot
    from autograder.checks.wire.outcome import Namespace
    from autograder.checks.wire.remote import pack

    names = {"plt": plt, "np": np}
    exec(f"def draw():\n    plt.plot([1, 2], [3, 4])\n    return {ending}", names)
    assert as_plot(Namespace(names).call("draw", pack((), {})).value).find([1, 2], [3, 4])


def test_a_data_file_is_found_under_another_path(released, tmp_path):
    kit = released.copy(tmp_path / "why? [2031] *")  # which are no patterns
    kit.edit(f"exercises/{A}/lesson.py", "# %%\n", "# %%\nFILE = 'data/longley.csv'\n\n# %%\n")
    reads = [
        "pd.read_csv('/content/data/longley.csv')",
        r"pd.read_csv(r'C:\Users\me\longley.csv')",
        "np.loadtxt('../longley.csv', delimiter=',', skiprows=1)",
        "(Path('/content') / 'longley.csv').read_text().splitlines()[1:]",
    ]
    with grader(kit, A) as grade:
        for read in reads:
            source = f"import pandas as pd\nfrom pathlib import Path\nrows = len({read})\n"
            student = grade(kit.model_with(A, children_mse=f"{source}children_mse = 1.22 / rows"))
            assert not lost(student) and "handout's own file" in " ".join(student["notes"]), read
        student = grade(kit.model_with(A, children_mse="children_mse = open('/content/a.csv')"))
    assert lost(student) == {"children_mse"}


SOLVES = "import numpy as np\nfrom numpy.linalg import lstsq as solve\n\n"
SOLVES += "def inner(X, y):\n    return solve(X, y, rcond=None)[0]\n\n"
SOLVES += "def fit(X, y):\n    return inner(X, y)\n"
SOLVES += "def fair(X, y):\n    return np.linalg.solve(X.T @ X, X.T @ y)\n"


@pytest.fixture(scope="module")
def forbidding(released, tmp_path_factory):
    kit = released.copy(tmp_path_factory.mktemp("forbids") / "kit")
    old = '"normal_equations": Exercise(points=3'
    kit.edit("grading_config.py", old, f'{old}, forbid=["numpy.linalg.lstsq"]')
    with grader(kit, A) as grade:
        yield grade


@pytest.mark.parametrize(
    "source",
    [
        "from mine import {} as normal_equations",
        "from mine import *\nnormal_equations = {}",
        "%run mine.py\nnormal_equations = {}",
        "import mine as m\ndef normal_equations(X, y):\n    return m.{}(X, y)",
        "def normal_equations(X, y):\n    from mine import {} as f\n    return f(X, y)",
    ],
)
def test_what_is_forbidden_is_followed_into_a_module(released, forbidding, source):
    for helpers, before in (
        ({"mine.py": SOLVES.encode()}, ""),
        ({}, f"%%writefile mine.py\n{SOLVES}"),
    ):
        fair, unfair = (
            forbidding(
                released.model_with(A, before=before, normal_equations=source.format(x)), helpers
            )
            for x in ("fair", "fit")
        )
        assert not lost(fair)
        assert (
            "(mine.py, line 5, `return solve("
            in unfair["exercises"]["normal_equations"]["messages"][0]
        )


def test_what_is_forbidden_is_found_under_capture(released, forbidding):
    source = f"%%capture out\n{SOLVES}normal_equations = fit"
    student = forbidding(released.model_with(A, normal_equations=source))
    assert "line 6, `return solve(" in student["exercises"]["normal_equations"]["messages"][0]


def test_one_mistake_in_a_module_costs_once(released, patient):
    mine = b"def predict(X, w):\n    return X @ w + 1\n"
    mine += b"def mse(X, y, w):\n    return ((predict(X, w) - y) ** 2).mean()"
    work = released.model_with(A, predict="from mine import predict", mse="from mine import mse")
    assert lost(patient(work, {"mine.py": mine})) == {"predict"}


def test_a_spawned_worker_imports_only_what_the_notebook_needs(released, monkeypatch):
    monkeypatch.delattr(os, "fork")
    names = json.dumps([name[::-1] for name in ("pandas", "matplotlib", "IPython")])
    look = f"import sys\nraise RuntimeError([n for n in {names} if n[::-1] in sys.modules])"
    with grader(released, A, limits={"statement_seconds": 20}, needs_sandbox=False) as grade:
        student = grade(released.model_with(A, after=look))
        assert not lost(student) and "RuntimeError: [] " in " ".join(student["notes"])
        assert not lost(
            grade(released.model_with(A, children_mse="x = %time 9 / 118\nchildren_mse = x"))
        )


@pytest.mark.parametrize(
    "drawing",
    [
        "<svg xmlns='http://www.w3.org/2000/svg'>" + "<path d='M 0 0 L 1 1'/>" * 55_000 + "</svg>",
        "![](data:image/svg+xml;utf8," + "%3Cpath%2F%3E" * 100_000 + ")",
    ],
    ids=["svg", "address"],
)
def test_a_large_drawing_in_a_text_cell_costs_nothing(released, patient, drawing):
    work = released.model(A)
    work["cells"].append(notebooks.cell("drawing", False, f"My sketch: {drawing}"))
    assert not lost(patient(work))


@pytest.mark.parametrize(
    "saved",
    ["{}", "<html><head></head><body><pre style='white-space: pre-wrap'>{}</pre></body></html>"],
    ids=["plain", "page"],
)
def test_a_script_that_a_browser_saved_as_html_is_graded(kit, saved):
    script = "import numpy as np\n\ndef predict(X, w):\n    return X @ w if 1 < 2 else 0\n"
    text = saved.format(html.escape(script) if "<pre" in saved else script)
    ada = kit.grade(A, kit.submit({"ada/work.py.html": text, "bo/work.py": script}))["ada"]
    assert ada["exercises"]["predict"]["score"] > 0


@needs_linux_sandbox
@pytest.mark.parametrize(
    "above, body, is_flagged",
    [
        ("", "try: __import__('socket').socket()\n    except OSError: return 0 * w", True),
        ("import os", "if os.system('true'): return 0 * w", True),
        ("!curl -O n.txt", "open('n.txt')", True),
        ("!ls\nimport sklearn.cluster", "return 0 * w", False),
    ],
)
def test_a_mark_lost_to_the_sandbox_is_flagged(released, patient, above, body, is_flagged):
    source = f"{above}\n{GRADIENT.replace(HEADER, f'{HEADER}    {body}{chr(10)}')}"
    student = patient(released.model_with(A, mse_gradient=source))
    assert lost(student) and ("not allowed here" in str(student["attention"])) == is_flagged
