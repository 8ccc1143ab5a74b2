"""Formulas, however they are written."""

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checks import Formula
from autograder.checks.kinds.typed import judge_typed, make_key, remark
from autograder.checks.wire.outcome import Namespace

pytestmark = pytest.mark.quick
x, w, y, N = sympy.symbols("x w y N")
MX, Mw, My = (sympy.MatrixSymbol(*each) for each in [("X", 5, 3), ("w", 3, 1), ("y", 5, 1)])


def data(rng):
    rows = rng.integers(4, 7)
    sizes = {"X": (rows, 3), "w": 3, "y": rows, "λ": None}
    return {"N": rows, "I": np.eye(3), **{name: rng.normal(size=n) for name, n in sizes.items()}}


def mark(right, given, salt="x"):
    formula = Formula(right, data) if "X" in right else Formula(right)
    return judge_typed(make_key(salt, formula, 6, []), Namespace({"x": given}).value("x").value)[0]


CASES = {
    "15*x**2 + 4*x - 3": (
        [
            "15x^2+4x-3",
            "15x² + 4x − 3",
            "f'(x) = (3x-1)(5x+3)",
            "15 𝑥^2 + 4·x – 3",
            "$15x^{2}+4x-3$",
        ]
        + ["dy/dx = -3 + x(4 + 15x)", sympy.diff(5 * x**3 + 2 * x**2 - 3 * x, x), "1.5e1x^2+4x-3"],
        ["15x^2+4x+3", "(15x)^2+4x-3", "15x^2+4x-3.001", "15x2+4x-3", "15t^2+4t-3", "15x^2+4|x|-3"]
        + ["d/dx (5x^3+2x^2-3x)", "diff(5x^3+2x^2-3x, x)", "(5x^3+2x^2-3x)'", 0, None, [1, 2], True]
        + [sympy.Derivative(5 * x**3 + 2 * x**2 - 3 * x, x), sympy.Integral(30 * x + 4, x) - 3],
    ),
    "2*x*(w*x - y)": (
        ["2*(w*x - y)*x", "2x(wx-y)", "2wx^2 - 2xy", "-2x(y - xw)", 2 * x * (w * x - y)],
        ["-2*x*(w*x - y)", "2*w*(w*x - y)", "x(wx-y)", "2x|wx-y|"],
    ),
    "2x(wx - y)": (["2*x*(w*x - y)"], ["2*x*(w - y)"]),
    "2x^2 - wx^2": (["(2 - w)*x**2"], ["2x^2 - (w*x)^2"]),
    "x*exp(-2*z*x)": (
        ["xe^-2zx", "e^-2xz x", "\frac{x}{e^{2zx}}", "x \times e^-2zx"],
        ["e^-2 zx x"],
    ),
    "wx + b": (["w*x + b", "b + xw"], ["w + b"]),
    "tp/(tp + fp)": (["1 - fp/(fp+tp)"], ["tn/(tn + fn)", "tp/(tp + fn)"]),
    "w - lr*g": (["w - g*lr", "-lr g + w"], ["w + lr*g", "w - g"]),
    "x^3": (["x*x*x", "pow(x, 3)"], ["d/dx x^2", r"\frac{d}{dx} x^2", "|x|^3"]),
    "1/(1+exp(-z))": (
        ["e^z/(1+e^z)", "sigmoid(z)", "σ(z)", r"\frac{1}{1+e^{-z}}", "1/(1 + np.exp(-z))"]
        + ["(1 + tanh(z/2))/2", "1/(1 + np.e**-z)", "1 - sigmoid(-z)"],
        ["1/1+exp(-z)", "1/(1+exp(z))", "1/(1+2.7^-z)"],
    ),
    "-y*log(p) - (1-y)*log(1-p)": (["-(y ln p + (1-y) ln(1-p))"], ["-y log p", "y log p"]),
    "abs(x)": (["|x|", "sqrt(x^2)", "√(x²)", "max(x, -x)", sympy.Abs(x)], ["x", "sqrt(x)^2"]),
    "log(x^2)": (["2 ln|x|"], ["2 ln x", "log10(x^2)"]),
    "sqrt(x - 100)": (["(x-100)^0.5", "(x-100)^½"], ["sqrt(x) - 10"]),
    "max(0, x - 5)": (["relu(x-5)"], ["0", "x - 5"]),
    "TP/(TP+FN)": (["1 - FN/(FN + TP)"], ["TP/(TP+FP)", "TP/TP+FN"]),
    "w_0 + w_1*x": (["w0 + w1 x", "w₀ + w₁x", "x w_{1} + w_0", "w0+w1x"], ["w1 + w0 x"]),
    "2*(y_hat - y)": (["2(ŷ - y)", r"2(\hat{y}-y)", "2yhat - 2y"], ["2(y - ŷ)"]),
    "1/2": (["0.5", 0.5, sympy.Rational(1, 2)], [sympy.Integral(x, (x, 0, 1)), "1 2"]),
    "[2*x, cos(y)]": (
        ["(2x, cos y)", ["2x", "cos(y)"], sympy.Matrix([2 * x, sympy.cos(y)])],
        ["2x"],
    ),
    "X w": (
        ["Xw", "X@w", "X*w", "X.dot(w)", "np.dot(X, w)", "(w^T X^T)^T", MX * Mw],
        ["wX", "X^T w"],
    ),
    "(X w - y)^T (X w - y) / N": (
        ["||Xw - y||^2 / N", "1/N ‖y − Xw‖₂²", "np.mean((X @ w - y)**2)", "(X@w-y) @ (X@w-y) / n"]
        + ["(w^TX^TXw - 2y^TXw + y^Ty)/N", "(1/N)(Xw-y)'(Xw-y)", "((X@w-y)**2).sum() / len(y)"]
        + [r"\frac{1}{N}\left\|Xw-y\right\|^2_2", (MX * Mw - My).T * (MX * Mw - My) / N],
        [
            "||Xw - y||^2",
            "||Xw - y||^2 / 5",
            "||Xw - y||_1^2 / N",
            "(Xw-y)(Xw-y)^T/N",
            "(Xw-y)^2/N",
        ],
    ),
    "2/N X^T (X w - y)": (
        ["2/N * X.T @ (X @ w - y)", "(2XᵀXw − 2Xᵀy)/N", "2 * (X @ w - y) @ X / X.shape[0]"],
        ["2/N X (Xw - y)", "2/N (Xw - y) X", "2 X^T (Xw - y)", "∇ ||Xw-y||^2/N"],
    ),
    "X^T diag(y) X": (["(X.T * y) @ X", "X.T @ (y[:, None] * X)"], ["X.T @ (X * w)", "X^T y X"]),
    "inv(X^T X + λ I) X^T y": (
        ["(X^T X + lam*I)^-1 X^T y", "np.linalg.solve(X.T@X + λ*np.eye(3), X.T@y)"]
        + [r"(X^\top X + \lambda I)^{-1} X^\top y", "(XᵀX + λI)⁻¹Xᵀy"],
        ["(X^T X + λ)^-1 X^T y", "(X^T X)^-1 X^T y"],
    ),
}


@pytest.mark.parametrize(
    ("right", "given", "passes"),
    [
        (right, each, passes)
        for right, lists in CASES.items()
        for passes, answers in zip((True, False), lists)
        for each in answers
    ],
    ids=str,
)
def test_examples(right, given, passes):
    for salt in "abc":
        assert (found := mark(right, given, salt)).passed == passes, found.message


@pytest.mark.parametrize(
    ("right", "given", "cause"),
    [
        ("2x + 1", "-2x - 1", "sign"),
        ("2x + 1", "4x + 2", "factor"),
        ("2x + 1", "2x", "offset"),
        ("x/3", "0.333x", "rounded"),
        ("sqrt(x^2)", "x", "positive_only"),
        ("2x + 1", "x^2", None),
    ],
)
def test_a_cause_is_named_only_if_it_holds_at_every_point(right, given, cause):
    assert [each.id for each in mark(right, given).diagnoses] == [cause] * bool(cause)


def test_an_authors_word_that_may_be_a_product_is_refused():
    with pytest.raises(ValueError, match="one name or a product"):
        Formula("2wx^2 - 3")


def test_the_student_is_shown_how_it_was_read():
    assert "`(1/2)*x`" in mark("1/(2x)", "1/2x").message
    assert "`e^(2*x)*x^2*y`" in remark(make_key("", Formula("x"), 6, []), "e^2x x^2y")
    assert "a vector of 3 and a" in mark("X w", "w X").message
    assert "question's names are" in mark("X w", "X b").message


@pytest.mark.parametrize(
    "text",
    ["9^9^9^9^9", "(" * 400 + "x" + ")" * 400, "-" * 900 + "x", "x+" * 199 + "x", "eye(10^9)"]
    + ["__import__('os').system('true')", "x.__class__", "lambda x: x", "x" * 5000, "X^(10^9)"],
    ids=lambda text: text[:20],
)
def test_only_bounded_arithmetic_is_worked_out(text):
    assert not mark("X w", text).passed and not mark("x + 1", text).passed


PIECES = [*"Xwyx2N()[]|^*/+-.,'@_ {}", ".T", "^T", "||", "0", "sum", "log", "norm", "inv", "diag"]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12))
def test_no_text_breaks_the_grader_and_what_is_shown_reads_back_the_same(text):
    shown = remark(KEY, text)
    assert not judge_typed(KEY, text)[0].passed
    assert not shown or remark(KEY, shown.split("`")[1]) == shown


KEY = make_key("", Formula("X^T X w + 17 w", data), 6, [])


@pytest.mark.parametrize("text", ["15x^2 + 4x - 3", "x*exp(-x^2)/(1+x)", "log(1+e^x) - tanh(3x)^2"])
def test_derivatives_are_sympys(text):
    ours = Formula(text)
    exact = sympy.sympify(str(ours.tree), {"e": sympy.E}).diff(x).subs(x, 0.7)
    assert ours.derivative("x").at(x=0.7) == pytest.approx(float(exact))
