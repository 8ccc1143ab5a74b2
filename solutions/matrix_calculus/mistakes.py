"""Hints and known mistakes for matrix_calculus."""

import numpy as np

from autograder.checks import mistakes

HINTS = {
    "first_derivative": [
        "Take the four terms one at a time.",
        "The power comes down in front, and then drops by one. A constant has no slope.",
    ],
    "second_derivative": ["Differentiate your first derivative, by the same rule."],
    "predictions": [
        "Entry i of a matrix times a vector is row i of the matrix times that vector.",
        "Which order of `X` and `w` has shapes that fit?",
    ],
    "loss": [
        "First write the vector of all the errors: predictions less labels.",
        "That vector is the v in `v^T v`. What turns the sum into a mean?",
    ],
    "loss_gradient": [
        "The transpose of `X w` is `w^T X^T`. Multiplying out gives four terms.",
        "The two middle terms are the same number. In the first term, A is `X^T X`.",
    ],
    "sample_gradient": [
        "Use the chain rule: the outside is a square, and the inside is the error.",
        "The error is a number. What is the gradient of `x^T w` by `w`?",
    ],
    "sgd": [
        "`np.random.default_rng().integers(n)` is one of 0 to n - 1. Draw again in every step.",
        "`X[i]` and `y[i]` are the x and y of your formula for one sample.",
    ],
    "sgd_facts": ["Look at the plot. Is any one sample's gradient 0 at the best weights?"],
}


@mistakes("first_derivative", slide=21)
class FirstDerivative:
    constant_kept = "15x^2 + 4x + 1"
    """The constant 4 is still there. How does a constant change as x does?"""
    linear_term_lost = "15x^2 + 4x"
    """The term -3x has left nothing behind. What is the slope of a straight line?"""
    powers_kept = "15x^3 + 4x^2 - 3x"
    """The powers came down in front, and stayed as they were. What happens to each power?"""
    not_multiplied = "5x^2 + 2x - 3"
    """The powers have dropped by one. What comes down in front?"""


@mistakes("second_derivative", slide=21)
class SecondDerivative:
    constant_kept = "30x + 1"
    """The first derivative's constant is still there. How does a constant change as x does?"""
    third_derivative = "30"
    """This has been differentiated three times. How many are asked for?"""


@mistakes("predictions", slide=26)
class Predictions:
    errors = "X w - y"
    """These are the errors. Does a prediction need the label?"""


@mistakes("loss", slide=28)
class Loss:
    summed = "||X w - y||^2"
    """This is the sum of the squared errors. What makes it a mean?"""
    halved = "||X w - y||^2 / (2N)"
    """Some courses divide by 2N. What does ours divide by?"""
    not_squared = "||X w - y|| / N"
    """The norm is the root of the sum of squares. How do you get the sum itself?"""
    outer_product = "(X w - y)(X w - y)^T / N"
    """A column times a row is a matrix. Which of the two should be transposed?"""


@mistakes("loss_gradient", slide=34)
class LossGradient:
    of_the_sum = "2 X^T (X w - y)"
    """This is the gradient of the sum of the squared errors. What does the mean add?"""
    two_lost = "X^T (X w - y) / N"
    """A factor is missing. What is the gradient of `w^T A w`?"""
    downhill = "2 X^T (y - X w) / N"
    """This points downhill. Which way does a gradient point?"""
    one_cross_term = "(2 X^T X w - X^T y) / N"
    """Multiplying out gives two terms that have both w and y. Have you kept both?"""


@mistakes("sample_gradient", slide=34)
class SampleGradient:
    inner_lost = "2 (x^T w - y)"
    """This is the derivative of the square alone. What does the chain rule multiply it by?"""
    two_lost = "(x^T w - y) x"
    """A factor is missing. What is the derivative of a square?"""
    by_x = "2 (x^T w - y) w"
    """This is the gradient by x. Which of the two does training change?"""


def _descend(X, y, w, rate, rows):
    for i in rows:
        w = w - rate * 2 * (X[i] @ w - y[i]) * X[i]
    return w


def _rows(count, steps):
    return np.random.randint(count, size=steps)


@mistakes("sgd", slide=52)
class Sgd:
    def two_lost(X, y, w0, rate, steps):
        """Every step is half as long as it should be. What is in front of the gradient?"""
        return _descend(X, y, w0, rate / 2, _rows(len(y), steps))

    def divided_by_n(X, y, w0, rate, steps):
        """The steps are divided by N. Is one sample's squared error a mean?"""
        return _descend(X, y, w0, rate / len(y), _rows(len(y), steps))

    def ascent(X, y, w0, rate, steps):
        """The steps go uphill. Is the gradient added, or is the error the wrong way round?"""
        return _descend(X, y, w0, -rate, _rows(len(y), steps))

    def in_order(X, y, w0, rate, steps):
        """The samples are taken in turn. Where is the chance in that?"""
        return _descend(X, y, w0, rate, np.arange(steps) % len(y))

    def one_sample(X, y, w0, rate, steps):
        """One sample is picked, and used for every step. Is the draw inside your loop?"""
        return _descend(X, y, w0, rate, _rows(len(y), 1).repeat(steps))

    def never_the_last(X, y, w0, rate, steps):
        """The last sample is never picked. Does your generator include its upper end?"""
        return _descend(X, y, w0, rate, _rows(len(y) - 1, steps))

    def shuffled(X, y, w0, rate, steps):
        """No sample comes again until all have been used. What does the task say of each pick?"""
        rows = np.concatenate([np.random.permutation(len(y)) for _ in range(steps)])
        return _descend(X, y, w0, rate, rows[:steps])

    def whole_data_set(X, y, w0, rate, steps):
        """This is ordinary gradient descent. How many samples should one step read?"""
        for _ in range(steps):
            w0 = w0 - rate * 2 * X.T @ (X @ w0 - y) / len(y)
        return w0


@mistakes("sgd_facts", slide=52)
class SgdFacts:
    always_down = ["a"]
    """A step lowers the error of one sample. What may it do to the others?"""
    stays = ["c"]
    """At the best weights the gradients of the samples add up to 0. Is each of them 0?"""
