"""Practice problems: solved afresh from their text, answered as a student would, and declared."""

import ast
import inspect
import json
import random
import re
import subprocess
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import nbformat
import numpy as np
import pytest
import sympy
from nbclient import NotebookClient
from sklearn import metrics
from sklearn.linear_model import LinearRegression, SGDRegressor

from autograder import notebooks
from autograder.checks.kinds.typed import as_given
from autograder.checks.selfcheck import handout
from autograder.checks.selfcheck import practice as practice_module
from autograder.checks.selfcheck.practice import practice
from autograder.errors import UserError
from autograder.kit.folder import open_kit
from autograder.kit.practice import practice_bank
from autograder.kit.solutions import load_solutions
from autograder.verify.assignment import verify
from tests.checks.test_handout import PYTHON
from tests.kits import REPOSITORY, Kit, lost
from tests.mishaps import A


def given(question):
    """The `name = value` lines of a question."""
    lines = re.findall(r"(?m)^    (\w+) = (.+)$", question)
    return {name: ast.literal_eval(value) for name, value in lines}


def table(question):
    """The labels and the numbers of a question's table."""
    rows = [line.strip("|").split("|") for line in question.splitlines() if line[:1] == "|"][2:]
    return [row[0].strip() for row in rows], np.array([row[1:] for row in rows], dtype=int)


def cubic(question):
    text = (
        re.search(r"f\(x\) = (.+)", question)[1]
        .replace("⁴", "**4")
        .replace("³", "**3")
        .replace("²", "**2")
    )
    return sympy.Poly(re.sub(r"(\d)x", r"\1*x", text))


def solve_design_matrix(question):
    streets, cells = table(question)
    street, w = re.search(r"predicted for (.+) by w = (\[.+\])", question).groups()
    (bias, *slopes), X = json.loads(w), cells[:, :2]
    return {
        "X": X,
        "y": cells[:, 2],
        "augmented": [[1, *row] for row in X],
        "prediction": bias + X[streets.index(street)] @ slopes,
    }


def solve_stationary_points(question):
    f = cubic(question)
    points, nudge = f.diff().real_roots(), sympy.Rational(1, 100)
    return {
        "x": points,
        "second": [f.diff().diff()(x) for x in points],
        "kinds": ["minimum" if f(x + nudge) > f(x) else "maximum" for x in points],
    }


def solve_mse(question):
    x, y, w = given(question).values()
    predictions = np.polyval(w[::-1], x)
    return {"predictions": predictions, "mse": metrics.mean_squared_error(y, predictions)}


def solve_normal_equations(question):
    x, y = given(question).values()
    fit = LinearRegression().fit(np.c_[x], y)
    return {
        "XtX": [[len(x), sum(x)], [sum(x), np.dot(x, x)]],
        "Xty": [sum(y), np.dot(x, y)],
        "w": [fit.intercept_, *fit.coef_],
        "mse": metrics.mean_squared_error(y, fit.predict(np.c_[x])),
    }


def solve_confusion_matrix(question):
    labels, cm = table(question)
    positive = labels.index("truly " + re.search(r"with (\w+) as the positive", question)[1])
    truth, said = (np.repeat(each.ravel(), cm.ravel()) for each in np.indices(cm.shape))
    binary = truth == positive, said == positive
    return {
        "accuracy": metrics.accuracy_score(truth, said),
        "table": metrics.confusion_matrix(*binary, labels=[True, False]),
        "precision": metrics.precision_score(*binary),
        "recall": metrics.recall_score(*binary),
        "specificity": metrics.recall_score(*binary, pos_label=False),
    }


def solve_log_loss(question):
    y, p = given(question).values()
    true_class = [[1 - chance, chance][label] for label, chance in zip(y, p)]
    return {"true_class": true_class, "loss": metrics.log_loss(y, p)}


def solve_gradient_descent(question):
    x, y, w, rate = given(question).values()
    b, a = sympy.symbols("b a")
    loss = sympy.Poly(sum((b + a * xi - yi) ** 2 for xi, yi in zip(x, y)) / len(x), b, a)
    gradient = [loss.diff(each)(*w) for each in (b, a)]
    return {"gradient": gradient, "new_w": [wi - rate * gi for wi, gi in zip(w, gradient)]}


def solve_matrix_product(question):
    X, w, y = given(question).values()
    return {"predictions": np.dot(X, w), "mse": metrics.mean_squared_error(y, np.dot(X, w))}


def solve_gradient_formula(question):
    X, w, y = (sympy.MatrixSymbol(*each) for each in [("X", 5, 3), ("w", 3, 1), ("y", 5, 1)])
    a, b, term = re.search(r"of (\d)\S+ - \S+ \+ (\d)(\S+),", question).groups()
    terms = {"wᵀw": w.T * w, "yᵀXw": y.T * X * w, "||Xw||²": w.T * X.T * X * w}
    return {"gradient": (int(a) * (X * w - y).T * (X * w - y) + int(b) * terms[term]).diff(w)}


def solve_sgd_step(question):
    x, y, w, rate = given(question).values()
    fit = SGDRegressor(penalty=None, fit_intercept=False, learning_rate="constant", eta0=2 * rate)
    return {"new_w": fit.set_params(max_iter=1, tol=None).fit([x], [y], coef_init=w).coef_}


ORACLES = {
    "derivatives": lambda question: {
        part: cubic(question).as_expr().diff("x", n) for n, part in [(1, "first"), (2, "second")]
    },
    "matrix_product": solve_matrix_product,
    "gradient_formula": solve_gradient_formula,
    "sgd_step": solve_sgd_step,
    "design_matrix": solve_design_matrix,
    "stationary_points": solve_stationary_points,
    "norm": lambda question: sympy.Matrix(given(question)["x"]).norm(),
    "distance": lambda question: sympy.Point(given(question)["A"]).distance(given(question)["B"]),
    "mse": solve_mse,
    "normal_equations": solve_normal_equations,
    "confusion_matrix": solve_confusion_matrix,
    "log_loss": solve_log_loss,
    "gradient_descent": solve_gradient_descent,
}


@pytest.fixture(scope="module")
def topics():
    """Those of every shipped assignment, as a handout stores them."""
    names = [path.parent.name for path in REPOSITORY.glob("solutions/*/practice.py")]
    banks = [practice_bank(load_solutions(REPOSITORY, name))["topics"] for name in names]
    return json.loads(json.dumps({name: topic for bank in banks for name, topic in bank.items()}))


@pytest.fixture
def said(topics, monkeypatch, capsys):
    """What a call of `practice` prints, on one line, in a handout that has every topic."""
    bank = {"topics": topics, "elsewhere": {"fahrenheit": "temperature"}}
    monkeypatch.setattr(handout, "stored", lambda: {"practice": bank, "manifest": {"slides": True}})
    monkeypatch.setattr(practice_module, "_posed", defaultdict(list))

    def said(*arguments, **options):
        practice(*arguments, **options)
        return " ".join(capsys.readouterr().out.split())

    return said


def test_every_topic_has_an_oracle_and_is_named_in_its_lesson(topics):
    assert topics.keys() == ORACLES.keys()
    lessons = "".join(path.read_text() for path in REPOSITORY.glob("exercises/*/lesson.py"))
    assert set(re.findall(r'practice\("(\w+)"\)', lessons)) == topics.keys()


@pytest.mark.parametrize("name", ORACLES)
def test_an_independent_solution_is_right_and_the_working_ends_in_it(topics, said, name):
    problems = topics[name]["problems"]
    assert len({each["question"] for each in problems}) == 30
    for number, problem in enumerate(problems, 1):
        solution = ORACLES[name](problem["question"])
        assert ": right." in said(name, number, answer=solution)
        working = re.sub(r"\n +=", " =", problem["working"])
        shown = dict(re.findall(r"(?m)^    (\w+) = (?:.* = )?(.+)$", working))
        if isinstance(solution, dict):
            read = str if "key" in problem else json.loads
            copied = {part: read(shown[part]) for part in solution}
        else:
            copied = json.loads(shown[name])
        assert ": right." in said(name, number, answer=copied)


@pytest.mark.parametrize("name", ORACLES)
def test_each_mistake_is_wrong_and_is_named_once(topics, said, name):
    path = next(
        x for x in REPOSITORY.glob("solutions/*/practice.py") if f"def {name}(" in x.read_text()
    )
    solutions, rng = (
        load_solutions(REPOSITORY, path.parent.name),
        random.Random(f"practice/{path.parent.name}/{name}"),
    )
    draws = [getattr(solutions.module("practice"), name).function(rng) for _ in range(100)]
    for number, problem in enumerate(topics[name]["problems"][:2], 1):
        declared = next(
            x for x in draws if inspect.cleandoc(x.question).strip() == problem["question"]
        )
        for advice, wrong in declared.mistakes.items():
            answer = as_given(declared.answer) | wrong if isinstance(wrong, dict) else wrong
            reply = said(name, number, answer=answer)
            assert reply.count(advice) == 1 and ": right." not in reply and "working=True" in reply


def test_no_problem_can_be_on_an_exam_paper(topics):
    """Each activity differs from the exam's in size or in kind, and not merely by luck."""
    exam, rng = load_solutions(REPOSITORY, "exam"), random.Random(0)
    papers = [
        {name: value for each in exam.generators for name, value in each.function(rng).items()}
        for _ in range(200)
    ]

    def practised(topic, trait):
        return {trait(each["question"]) for each in topics[topic]["problems"]}

    def size(topic, name):
        return practised(topic, lambda question: len(given(question)[name]))

    for topic, ours, theirs in [
        ("norm", "x", "vector"),
        ("distance", "A", "point_a"),
        ("log_loss", "y", "ys"),
        ("gradient_descent", "x", "step_x"),
        ("mse", "x", "step_x"),
        ("mse", "w", "trial"),
    ]:
        assert size(topic, ours).isdisjoint(len(paper[theirs]) for paper in papers), topic
    n_weights = {len(each["answer"]["w"]) for each in topics["normal_equations"]["problems"]}
    assert n_weights.isdisjoint(len(exam.answer("best_weights", paper)) for paper in papers)
    n_classes = practised("confusion_matrix", lambda question: len(table(question)[1]))
    assert n_classes.isdisjoint(len(paper["cm"]) for paper in papers)
    rents = practised("design_matrix", lambda question: table(question)[1][:, 2].min())
    assert min(rents) > 2 * max(max(paper["kilos"]) for paper in papers)

    def are_whole(points):
        return np.allclose(points, np.round(points))

    assert all(are_whole(each["answer"]["x"]) for each in topics["stationary_points"]["problems"])
    assert not any(are_whole(exam.answer("cubic_points", paper)) for paper in papers)


def test_an_exam_carries_no_practice_and_may_declare_none(author):
    exam = load_solutions(REPOSITORY, "exam")
    assert practice_bank(exam) == {"topics": {}, "elsewhere": {}}
    with pytest.raises(UserError, match="personal numbers has no practice"):
        practice_bank(replace(author(), generators=exam.generators))


def test_parts_can_be_answered_one_at_a_time(topics, said):
    (tp, _), (fp, _) = topics["confusion_matrix"]["problems"][0]["answer"]["table"]
    answer = {"Precision": Fraction(tp, tp + fp), "recall": ..., "table": [1, 2]}
    reply = said("Confusion matrix", 1, answer=answer)
    assert "1 of 5 parts right" in reply and "ok 'precision'" in reply
    assert "'recall': not answered" in reply and "expected a 2 x 2 matrix" in reply


def test_no_problem_repeats_and_the_latest_needs_no_number(topics, said):
    numbers = [int(re.search(r"problem (\d+)", said("norm"))[1]) for _ in range(31)]
    assert sorted(numbers[:30]) == list(range(1, 31))
    latest = topics["norm"]["problems"][numbers[-1] - 1]
    assert ": right." in said("norm", answer=latest["answer"])
    assert f"problem {numbers[-1]} " in said("norm", working=True)


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [
        ((), 'practice("norm") Work out the norm 2'),
        ((), "temperature.zip: fahrenheit"),
        (("norm2",), 'Did you mean "norm"?'),
        (("fahrenheit",), '"fahrenheit" is in the temperature handout.'),
        (("zzz",), "Try: "),
        ((np.arange(3),), "no topic of that name"),
        (("norm", 31), "from 1 to 30"),
        (("norm", [1, 2]), "from 1 to 30"),
        (("norm", None, 5), "Which problem?"),
        (("norm", 1, ...), 'in place of each `...`: practice("norm", 1, answer=...)'),
        (("norm", 1, "many"), "expected a single number"),
        (("norm", 1, len), "expected a single number"),
        (("norm", 1, float("nan")), "nan is not right"),
        (("mse", 1, 4.2), 'answer={"predictions": ..., "mse": ...}'),
        (("mse", 1, {"loss": 4.2}), 'answer={"predictions": ..., "mse": ...}'),
    ],
)
def test_lists_and_bad_input_get_a_helpful_line(said, arguments, reply):
    assert reply in said(*arguments)


def test_in_a_kernel_the_lines_that_a_problem_shows_do_what_it_says(released, grade, tmp_path):
    released.unzip_handout(A, tmp_path)
    setup = "".join(released.blank(A)["cells"][1]["source"])

    def outputs(client, source):
        client.nb.cells.append(nbformat.v4.new_code_cell(source))
        return client.execute_cell(client.nb.cells[-1], len(client.nb.cells) - 1).outputs

    notebook = nbformat.from_dict(notebooks.notebook([]))
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    with client.setup_kernel():
        (posed,) = outputs(client, setup + '\npractice("mse")')
        question = posed.data["text/plain"]
        assert posed.data["text/markdown"].replace("\n> ", "\n") == question
        to_answer, to_see = re.findall(r"(?m)^    (practice\(.+)$", question)
        predictions, mse = solve_mse(question).values()
        to_answer = to_answer.replace("...", str(predictions.tolist()), 1)
        halved = outputs(client, to_answer.replace("...", f"{mse}/2"))[0].data["text/html"]
        assert "1 of 2 parts right" in halved and "divide by 2N" in halved
        assert (
            ": right." in outputs(client, to_answer.replace("...", str(mse)))[0].data["text/plain"]
        )
        assert f"= {mse:g}" in outputs(client, to_see)[0].data["text/markdown"]

    marked = grade(released.model_with(A, after=f'practice("mse")\n{to_answer}\n{to_see}'))
    assert (lost(marked), marked["notes"]) == (set(), [])


def test_at_a_plain_prompt_without_utf8_or_any_solution_code(released, tmp_path):
    released.unzip_handout(A, tmp_path)
    (tmp_path / "autograder.py").write_text("raise ImportError('students do not have this')")
    script = (
        f"from selfcheck_{A}.live import practice as p; p('normal equations', 3); p('log-loss')"
    )
    environment = {"PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([PYTHON, "-c", script], cwd=tmp_path, env=environment).decode()
    assert 'practice("normal_equations", 3, working=True)' in output
    assert '"log_loss" is in the logistic_regression handout' in output
    stored = json.loads((tmp_path / f"selfcheck_{A}/assignment.json").read_text())["practice"]
    assert not re.search(r"\bdef |np\.|reference", json.dumps(stored))
    # The checkout has no course secret, and gives the same problems.
    assert stored == json.loads(json.dumps(practice_bank(load_solutions(REPOSITORY, A))))


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    """Gives `generalisation` the manual's example as its practice, with one change."""
    kit = Kit.create(tmp_path_factory.mktemp("author") / "kit")
    manual = (REPOSITORY / "docs/check-api.md").read_text()
    example = re.search(r"## Practice\n.*?```python\n(.*?)```", manual, re.DOTALL)[1]
    (kit.root / "solutions/generalisation/mistakes.py").write_text("")

    def author(old="", new=""):
        assert old in example
        kit.submit({"solutions/generalisation/practice.py": example.replace(old, new, 1)}, ".")
        return load_solutions(kit.root, "generalisation")

    return author


def test_the_manuals_example_skips_draws_on_which_a_mistake_is_right(author):
    problems = practice_bank(author())["topics"]["fahrenheit"]["problems"]
    assert sorted(each["answer"] for each in problems) == list(range(-40, 213, 9))
    unconverted = practice_bank(author(": f - 32", ": c"))["topics"]["fahrenheit"]["problems"]
    assert sorted(each["answer"] for each in unconverted) == list(range(-31, 213, 9))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (": f - 32", ": f + 0.001", "keeps giving the right answer"),
        (": f - 32", ': {"f": 1}', "must be a value, and not a dict"),
        ("answer=f", 'answer={"f": f}', "must be a dict of some of f"),
        ("answer=f", "answer=None", "has an empty answer"),
        ("answer=f", "answer=[[1], [2, 3]]", "cannot be typed"),
        ("answer=f", "answer=len", "cannot be typed: give numbers"),
        ("working=f", 'working="" and f', "needs a question and its working"),
        ("mistakes={", "mistakes=[f] or {", "`mistakes` must be a dict"),
        ("answer=f", "answer=f, decimals=0.01", "`decimals` must be a whole number"),
        ('"""Convert a temperature by hand."""', "", "needs a docstring"),
        ("return Problem", "Problem", "must return a Problem"),
        ("// 5", "// 0", "line 8: ZeroDivisionError"),
    ],
)
def test_an_authors_fault_gets_one_line(author, old, new, message):
    with pytest.raises(UserError, match=rf"^solutions/generalisation/practice\.py.*{message}"):
        practice_bank(author(old, new))


def test_verify_reports_a_faulty_topic(author):
    solutions = author(": f - 32", ": f")
    found = verify(open_kit(solutions.root), "generalisation", secrets=1)
    assert "fahrenheit: the mistake 'Nothing was added." in str(found.problems)
