import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.model_selection import PredefinedSplit, cross_val_score

from solutions.regularisation import reference
from tests.kits import REPOSITORY

pytestmark = pytest.mark.quick


def held_out_errors(X, y, penalty, k):
    folds = PredefinedSplit(np.arange(len(y)) % k)
    model = linear_model.Ridge(penalty)
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")


@pytest.mark.parametrize("rows, columns, penalty", [(20, 3, 0), (11, 4, 2.5), (5, 9, 0.1)])
def test_the_reference_agrees_with_scikit_learn(rows, columns, penalty):
    rng = np.random.default_rng(rows)
    X, y = rng.normal(3, 2, (rows, columns)), rng.normal(7, 2, rows)
    ours, theirs = reference.Ridge(penalty).fit(X, y), linear_model.Ridge(penalty).fit(X, y)
    assert [*ours.weights, ours.bias] == pytest.approx([*theirs.coef_, theirs.intercept_])
    assert ours.predict(X + 1) == pytest.approx(theirs.predict(X + 1))
    errors = held_out_errors(X, y, penalty, 3)
    assert reference.cross_validate(lambda: ours, X, y, 3) == pytest.approx(errors)
    assert reference.score_table(X, y, [penalty], 3).loc[penalty].to_dict() == pytest.approx(
        {"training": np.mean((theirs.predict(X) - y) ** 2), "validation": errors.mean()}
    )


def test_the_slopes_worked_by_hand():
    fits = [linear_model.Ridge(each).fit([[-2], [0], [2]], [-5, -2, 7]) for each in (0, 2, 24)]
    assert reference.shrinking_slopes == pytest.approx([each.coef_[0] for each in fits])


def test_the_written_answer_names_the_best_penalty():
    children = pd.read_csv(REPOSITORY / "datasets/nhanes_children.csv").sample(25, random_state=4)
    cm, kg = children["height_cm"].to_numpy(), children["weight_kg"].to_numpy()
    powers = ((cm[:, None] - cm.mean()) / cm.std()) ** np.arange(1, 9)
    best = min(
        10.0 ** np.arange(-4, 4),
        key=lambda each: held_out_errors(powers / powers.std(axis=0), kg, each, 5).mean(),
    )
    assert reference.which_penalty.answer.startswith(f"A penalty of {best:g},")
