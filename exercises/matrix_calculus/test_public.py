"""The checks of `sgd`, which are both the self-check and the marks. Formulas need none."""

import numpy as np

from autograder.checks import agrees

X, Y = np.array([[1.0, -1.0], [1.0, 0.5], [1.0, 2.0]]), np.array([0.0, 1.0, 4.5])
W0 = np.array([0.5, -1.0])


def a_longer_run(rng):
    features = np.column_stack([np.ones(6), rng.uniform(-1, 1, (6, 2))]).round(1)
    labels = features @ [2, -3, 1] + rng.normal(0, 0.5, 6)
    return features, labels.round(1), rng.uniform(-3, -1, 3).round(1), 0.03, 12


# After one or two steps there are few possible results, so any other one is soon seen.
test_sgd = agrees("sgd", (X, Y, W0, 0.1, 1), (X[1:], Y[1:], W0, 0.05, 2), a_longer_run, random=True)
