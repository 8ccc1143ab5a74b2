"""Works an exam paper from its text, with sympy and scikit-learn, and rounds as a student would."""

import re

import numpy as np
import sympy
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss
from sympy.parsing.sympy_parser import parse_expr

SLIPS = {
    "children_X",
    "children_y",
    "cubic_points",
    "step_gradient",
    "class_sizes",
    "probabilities",
}
CODE = {
    "root_mse": "def root_mse(X, y, w):\n    return (((X @ w[1:] + w[0]) - y) ** 2).mean() ** 0.5",
    "error_rate": "def error_rate(y, p, threshold):\n    return abs(y - (p >= threshold)).mean()",
}
x = sympy.Symbol("x", real=True)


def solve(notebook, slips):
    """With `slips`, each of `SLIPS` has one wrong entry, which is then carried on."""
    text = "\n".join(c["source"] for c in notebook["cells"] if c["cell_type"] == "markdown")
    sections = re.split(r"## \d\.", text)[1:]
    answers = {}

    def write(name, value, decimals=2):
        value = np.array(value, dtype=float).round(decimals)
        if slips and name in SLIPS:
            value.flat[0] += 0.02 if name == "probabilities" else 1
        answers[name] = value.tolist()
        return value

    answers |= _regression(sections[0], sections[1], write)
    answers |= _calculus(sections[2], write)
    _descent(sections[3], write)
    answers |= _confusion(sections[4], write)
    _logistic(sections[5], write)
    return answers | _concepts(sections[6])


def _numbers(text, pattern=r"(?s)(.*)"):
    found = re.search(pattern, text, re.DOTALL)[1]
    return np.array([float(each) for each in re.findall(r"-?\d+\.?\d*", found)])


def _table(text):
    rows = re.search(r"(?m)^\|-.*\n((?:\|.*\n)+)", text)[1]
    return np.array([_numbers(row) for row in rows.splitlines()])


def _formula(latex):
    plain = re.sub(r"\\(sin|cos) x", r"\1(x)", latex).replace("e^", "E^")
    return parse_expr(plain.translate(str.maketrans("{}", "()")), {"x": x}, transformations="all")


def _regression(data, questions, write):
    features, patients = _numbers(data, "measures(.*?)patients").tolist()
    heights, kilos, ages = _table(data).T
    age, height, weight = _numbers(data, "Eve(.*?)kg")
    X = np.vstack([write("children_X", np.c_[ages, heights]), [age, height]])
    y = np.append(write("children_y", kilos), weight)
    trial = _numbers(questions, r"w = \((.*?)\)")
    predictions = write("trial_predictions", write("augmented_X", np.c_[np.ones(5), X]) @ trial)
    write("trial_mse", np.mean((predictions - y) ** 2))
    fit = LinearRegression().fit(X, y)
    write("best_weights", [fit.intercept_, *fit.coef_])
    write("best_mse", np.mean((fit.predict(X) - y) ** 2))
    count, where, mean = _numbers(questions, "single weight(.*?)At which").tolist()
    sizes = {"rows": patients, "columns": features, "labels": patients, "weights": features + 1}
    return {"study_sizes": sizes, "lowest_sum": {"weight": where, "value": count * mean}}


def _calculus(text, write):
    f, g = map(_formula, re.findall(r"[fg]\(x\) = (.*?)\$", text))
    points = write("cubic_points", sorted(sympy.solve(g.diff(x))))
    bends = write("cubic_second_derivatives", [g.diff(x, 2).subs(x, each) for each in points])
    write("vector_norm", np.linalg.norm(_numbers(text, "pmatrix(.*)pmatrix")))
    a, b = _numbers(text, "between(.*)").reshape(2, 3)
    write("point_distance", np.linalg.norm(a - b))
    bend = int(f.diff(x, 2))
    return {
        "quadratic_point": {"x0": sympy.solve(f.diff(x))[0], "second_derivative": bend},
        "quadratic_kind": "Minimum" if bend > 0 else "Maximum",
        "cubic_kinds": ["minimum" if each > 0 else "maximum" for each in bends],
    }


def _descent(text, write):
    b, w = sympy.symbols("b w")
    start = _numbers(text, r"= \((.*?)\)")
    loss = sum((b + w * each - y) ** 2 for each, y in _table(text).T.tolist()) / 4
    slopes = [loss.diff(each).subs({b: start[0], w: start[1]}) for each in (b, w)]
    write(
        "step_weights", start - _numbers(text, "rate of(.*?)Give") * write("step_gradient", slopes)
    )


def _confusion(text, write):
    cm = _table(text)
    positive = re.findall(r"\| \*\*(\w+)", text).index(re.search(r"Now \*\*(\w+)", text)[1])
    total, tp = write("class_sizes", cm.sum(axis=1)).sum(), cm[positive, positive]
    write("overall_accuracy", np.trace(cm) / total, 3)
    fn, fp = cm[positive].sum() - tp, cm[:, positive].sum() - tp
    write("binary_table", [[tp, fn], [fp, total - tp - fn - fp]])
    scores = {"precision": tp / (tp + fp), "recall": tp / (tp + fn)}
    return {"binary_scores": {name: f"{each:.3f}" for name, each in scores.items()}}


def _logistic(text, write):
    points, labels = _table(text)
    logits = _numbers(text, r"b = (.*?)\$") + _numbers(text, r"w_1 = (.*?)\$") * points
    chances = write("probabilities", (1 + np.tanh(logits / 2)) / 2, 3)
    write("points_log_loss", log_loss(labels, chances))


def _concepts(text):
    items = re.findall(r"- `(\w)`: (.*)", text)
    verbs = {"to say": "classification", "to predict": "regression", "unlabelled": "clustering"}
    limit = _numbers(text, "up to(.*?)is")[0]
    return {
        "task_kinds": {k: verbs[re.search("|".join(verbs), task)[0]] for k, task in items[:4]},
        "curve_shapes": {k: _shape(_formula(curve.strip("$"))) for k, curve in items[4:]},
        "model_fits": {
            k: "underfitting" if train > limit else "overfitting" if test > limit else "neither"
            for k, (train, test) in zip("abcd", _table(text).T)
        },
    }


def _shape(f):
    bends = [f.diff(x, 2).subs(x, each) for each in range(-5, 6)]
    return "convex" if min(bends) >= 0 else "concave" if max(bends) <= 0 else "neither"
