"""Tensors, modules and gradients. `make torch` installs PyTorch and runs these."""

import sys

import pytest

from tests.kits import REPOSITORY, Kit, grader, lost, run
from tests.solved import released_lab

NET = """\
class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first, self.last = nn.Linear(1, width), nn.Linear(width, 1)
    def forward(self, x):
        return self.last({})
"""
TRAIN = """\
def train(model, X, y, steps):
    model.train()
    for _ in range(steps):
        {}
        nn.MSELoss()(model(X), y).backward()
        for p in model.parameters():
            p.data -= 0.1 * p.grad
"""
RIGHT = {
    "mse": "def mse(predicted, y): return torch.dot(y - predicted, y - predicted) / len(y)",
    "Net": NET.format("torch.tanh(self.first(x))"),
    "gradient": "def gradient(f, x): return torch.autograd.grad(f(z := x.requires_grad_()), z)[0]",
    "train": TRAIN.format("model.zero_grad()"),
    "step": "def step(w, rate):\n    w.data -= rate * w.grad\n    w.grad.zero_()",
    "trained": "trained = nn.Linear(1, 1)\n"
    "trained.load_state_dict({'weight': torch.tensor([[2.0]]), 'bias': torch.ones(1)})",
}
WRONG = [
    ("mse", "def mse(predicted, y): return ((predicted - y) ** 2).mean().detach()"),
    ("mse", "def mse(predicted, y): return (d := predicted - y).dot(d.detach()) / len(y)"),
    ("Net", NET.format("torch.relu(self.first(x))")),
    ("Net", NET.format("torch.tanh(self.first(x)).detach()")),
    ("gradient", "def gradient(f, x): return 2 * x"),
    ("train", TRAIN.format("pass")),
    ("step", "def step(w, rate): w.data -= rate * w.grad"),
    ("step", "def step(w, rate): w.data = torch.zeros(7)"),
    ("trained", "trained = nn.Linear(1, 1)"),
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    kit = Kit(REPOSITORY / "tests/fixtures/torch").copy(tmp_path_factory.mktemp("torch") / "kit")
    kit.run("release", "lab")
    return kit


@pytest.fixture(scope="module")
def grade(lab):
    with grader(lab, "lab") as grade:
        yield lambda **answers: grade(lab.model_with("lab", **answers))


def test_verify(lab):
    assert "lab: ok" in lab.run("verify", "--secrets", "1").stdout


def test_other_ways_to_be_right(grade):
    marks = grade(**RIGHT)
    assert not lost(marks), marks


@pytest.mark.parametrize(("name", "answer"), WRONG)
def test_a_wrong_answer_costs_only_its_own_marks(grade, name, answer):
    assert lost(grade(**{name: answer})) == {name}


def test_the_self_check_agrees(lab, tmp_path):
    folder = next(lab.unzip_handout("lab", tmp_path).rglob("lab.ipynb")).parent
    answers = RIGHT | dict(WRONG[2:3])
    Kit(folder).submit({"lab.ipynb": lab.model_with("lab", **answers)}, ".")
    assert "5 passed, 1 failed" in run(sys.executable, "-m", "pytest", cwd=folder, ok=False).stdout
    run("jupyter", "execute", "--inplace", "lab.ipynb", cwd=folder)
    assert "5 of 6 passed" in (folder / "lab.ipynb").read_text()


SOLVED = """
%% code
import torch
torch.manual_seed(0)
X, y = torch.randn(50, 4), torch.randn(50)

def layer(X, W, b):
    return torch.relu(X @ W + b)  # SOLUTION

def gradient(X, y, w):
    '''Of the mean squared error, by autograd.'''
    ### BEGIN SOLUTION
    ((X @ w - y) ** 2).mean().backward()
    return w.grad
    ### END SOLUTION

layer(X, torch.randn(4, 6), torch.randn(6))
gradient(X, y, torch.randn(4, requires_grad=True))
"""


def test_a_solved_notebook_with_tensors(tmp_path):
    kit, _ = released_lab(tmp_path, SOLVED)
    right = (
        "import torch\ndef layer(X, W, b): return torch.addmm(b, X, W).clamp(min=0)\n"
        "def gradient(X, y, w): return torch.autograd.grad(((X @ w - y) ** 2).sum(), w)[0] / len(y)"
    )
    wrong = right.replace(".clamp(min=0)", "").replace(" / len(y)", "")
    students = kit.grade("lab", kit.submit({"ada.py": right, "bo.py": wrong}))
    assert (lost(students["ada"]), lost(students["bo"])) == (set(), {"layer", "gradient"})
