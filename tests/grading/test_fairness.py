"""Right answers in any form, and one mistake costing once."""

import re

import pytest

from tests.kits import grader, lost
from tests.mishaps import A

WRONG_PREDICT = "def predict(X, w):\n    return X[:, 1:] @ w[1:]"
GRADIENT = "2 / len(y) * X.T @ (X @ w - y)"
MSE = "np.mean((X @ w - y) ** 2)"


def function(name, body):
    return {name: f"def {name}(X, y, w):\n    {body}"}


def said(student, name):
    return " ".join(student["exercises"][name]["messages"])


@pytest.mark.parametrize(
    "name, body",
    [
        ("mse_gradient", f"return list({GRADIENT})"),
        ("mse_gradient", f"return tuple({GRADIENT})"),
        ("mse_gradient", f"return ({GRADIENT})[:, None]"),
        ("mse_gradient", f"return np.matrix({GRADIENT})"),
        ("mse_gradient", f"return [np.array([g]) for g in {GRADIENT}]"),
        ("mse_gradient", f"import pandas; return pandas.Series({GRADIENT}).add_prefix('w')"),
        ("mse_gradient", f"import pandas; return pandas.DataFrame({GRADIENT})"),
        ("mse_gradient", f"y.shape = (-1, 1); y = y[:, 0]; return {GRADIENT}"),
        ("mse", f"return np.array([[{MSE}]])"),
        ("mse", f"return complex({MSE})"),
        ("mse", f"return np.longdouble({MSE})"),
        ("mse", f"import fractions; return fractions.Fraction({MSE})"),
        ("mse", f"import decimal; return decimal.Decimal({MSE})"),
        ("mse", f"import sympy; return sympy.sqrt(sympy.Rational({MSE}) ** 2)"),
        ("mse", f"plt.plot(y); return {MSE}"),
    ],
)
def test_results_are_converted(released, patient, name, body):
    assert not lost(patient(released.model_with(A, **function(name, body))))


@pytest.fixture(scope="module")
def patient(released):
    """With the time to import a large library."""
    with grader(released, A, limits={"call_seconds": 10}) as grade:
        yield grade


@pytest.mark.parametrize(
    "body, mistake",
    [
        (f"return {MSE} * 7", "constant_factor"),
        (f"return -{MSE}", "sign"),
        (f"return {MSE} + 3", "constant_offset"),
        (f"return round({MSE}, 2)", "rounded"),
        (f"print({MSE})", "printed"),
        (MSE, "no_return"),
        (f"return f'{{{MSE}}}'", "returns_text"),
        (f"return {MSE}, w", "returns_extras"),
        ("return 9 / 118", "ignores_arguments"),
        ("return np.mean((X @ w - y) ^ 2)", "caret_for_power"),
        ("return np.mat(X)", "removed_from_numpy"),
        ("return y[len(y)]", "index_past_the_end"),
        ("return X.tolist()[0, 0]", "list_indexed_as_array"),
        ("return nump.mean(y)", "undefined_name"),
        ("y -= X @ w; return np.mean(y**2)", "changed_argument"),
    ],
)
def test_general_relations_are_named(released, grade, body, mistake):
    student = grade(released.model_with(A, **function("mse", body)))
    assert lost(student) == {"mse"}
    assert student["exercises"]["mse"]["mistakes"] == [mistake]


def test_an_unknown_fault_gets_an_example_and_no_diagnosis(released, grade):
    student = grade(released.model_with(A, **function("mse", f"return {MSE} + np.sin(w[0])")))
    assert student["exercises"]["mse"]["mistakes"] == []
    assert "np.array([[1.0, " in said(student, "mse") and "expected" in said(student, "mse")


@pytest.mark.parametrize(
    "name, value, is_right",
    [
        ("children_weights", "[33.39, 4.17, -0.32]", True),
        ("children_weights", "np.array([[33.38983], [4.1695], [-0.3220]])", True),
        ("children_weights", "[33.4, 4.2, -0.3]", False),
        ("children_weights", "[33.39, 4.17, 0.32]", False),
        ("children_weights", "33.39", False),
        ("children_mse", "0.076289", True),
        ("children_mse", "'9/118'", True),
        ("children_mse", "0.1409", False),
        ("children_mse", "float('nan')", False),
        (
            "effect_of_n",
            "dict(best_weights=' Same', lowest_loss='LARGER', gradient_length='larger')",
            True,
        ),
        ("effect_of_n", "dict(best_weights='same', lowest_loss=['larger', 'same'])", False),
    ],
)
def test_typed_answers(released, grade, name, value, is_right):
    answers = {"children_mse": "children_mse = 0.076", name: f"{name} = {value}"}
    assert lost(grade(released.model_with(A, **answers))) == (set() if is_right else {name})


@pytest.mark.parametrize(
    "body", ["return X[:, 1:] @ w[1:]", "return (", "while True: pass", "raise NotImplementedError"]
)
def test_a_wrong_helper_costs_once(released, grade, body):
    student = grade(released.model_with(A, predict=f"def predict(X, w):\n    {body}"))
    assert lost(student) == {"predict"}
    assert "`predict`" in said(student, "mse") and "`predict`" in said(student, "children_mse")


def test_only_the_answer_at_fault_is_blamed(released, grade):
    student = grade(released.model_with(A, predict=WRONG_PREDICT))
    assert said(student, "held_out_mse").endswith("The fault is in `predict`.")


def test_a_second_fault_is_still_found(released, grade):
    halved = function("mse", "return np.mean((predict(X, w) - y) ** 2) / 2")
    student = grade(released.model_with(A, predict=WRONG_PREDICT, **halved))
    assert lost(student) == {"predict", "mse"}
    assert student["exercises"]["mse"]["mistakes"] == ["halved"]


def test_answers_that_lean_on_each_other_earn_nothing(grade):
    circle = (
        "def mse(X, y, w):\n    g = mse_gradient(X, y, w) + mse_gradient(X, y, 0 * w)\n"
        "    return g @ w / 2 + y @ y / len(y)\n"
        "def mse_gradient(X, y, w):\n"
        "    return [(mse(X, y, w + h) - mse(X, y, w - h)) / 2 for h in np.eye(len(w))]"
    )
    assert {"mse", "mse_gradient"} <= lost(grade(circle))


def test_the_right_helper_gives_neither_its_code_nor_its_results_away(released, grade):
    pry = (
        "import inspect; predict(X, w); raise "
        "ValueError(inspect.getsource(predict), predict(X, w) + 7e7)"
    )
    broken = "def predict(X, w):\n    return 1 / 0"
    student = grade(released.model_with(A, predict=broken, **function("mse", pry)))
    assert "mse" in lost(student) and not re.search(r"X @|7\d{7}|7e\+07", said(student, "mse"))


def test_a_missing_library_is_put_to_the_instructor(released, grade):
    student = grade(released.model_with(A, **function("mse", "import nosuchlibrary")))
    assert student["attention"] == ["`mse` needs a library that is not installed here."]


def test_the_setting_turns_it_off(released):
    with grader(released, A, costs_once=False) as grade:
        student = grade(released.model_with(A, predict=WRONG_PREDICT))
    assert {"predict", "mse"} <= lost(student)
    assert student["exercises"]["mse"]["mistakes"] == []
    assert "`predict`" in said(student, "mse")


@pytest.mark.parametrize(
    "answers",
    [
        {
            "children_weights": "children_weights = [30, 4, 0]",
            "children_mse": "w = np.array(children_weights + [0])[:-1]\n"
            "children_mse = mse(X_children, y_children, w)",
        },
        {
            "predict": "def predict(X, w):\n    return list(X[:, 1:] @ w[1:])",
            **function("mse", "return np.mean((np.array(predict(X, w) + []) - y) ** 2)"),
        },
        {
            "predict": "def predict(X, w):\n    return (X[:, 1:] @ w[1:])[:, None]",
            **function("mse", "return np.mean((predict(X, w)[:, 0] - y) ** 2)"),
        },
        {
            "predict": WRONG_PREDICT,
            "mse": "class Model:\n    def predict(self, X, w):\n        return predict(X, w)\n"
            "def mse(X, y, w):\n    return np.mean((Model().predict(X, w) - y) ** 2)",
        },
    ],
    ids=["list value", "list result", "column", "through a method"],
)
def test_a_right_helper_takes_the_students_own_form(released, grade, answers):
    wrong, built_on_it = answers
    student = grade(released.model_with(A, **answers))
    assert built_on_it not in lost(student) and wrong in lost(student)
