"""Hints and known mistakes for logistic regression."""

from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistakes

from . import reference
from .reference import X_ten, log_loss, log_loss_gradient, p_patients, sigmoid, y_patients, y_ten

HINTS = {
    "sigmoid": [
        "A large positive logit should give nearly 1, a large negative one nearly 0, and 0 a half.",
        "The denominator is the whole of $1 + e^{-t}$, so it needs brackets.",
        "`np.exp` works on every entry of an array at once. `math.exp` does not.",
    ],
    "shift_and_stretch": [
        "The sigmoid is 0.5 exactly where the logit is 0.",
        "Solve $b + w_1 x = 0$: first for $x$, and then for $b$.",
        "The rise from 0.1 to 0.9 always takes the same change of logit. How much x is that?",
    ],
    "predict_probability": [
        "Work out each sample's logit as in linear regression, then make it a probability.",
        "The vector of logits is the matrix product Xw. The bias is already part of it.",
        "`@` is the matrix product, and you have already written `sigmoid`.",
    ],
    "true_class_probability": [
        "The label decides which class's probability you keep, whatever the model favours.",
        "It is p where y is 1, and 1 - p where y is 0.",
        "`np.where` chooses between two arrays, entry by entry, and makes a new one.",
    ],
    "log_loss": [
        "Each sample costs minus the logarithm of the probability given to its true class.",
        r"That is $-\ln p$ where y is 1 and $-\ln(1 - p)$ where y is 0. Average over all samples.",
        "`np.log` is the natural logarithm, and `np.mean` averages. Can you reuse section 3?",
    ],
    "loss_at_zero": [
        "With every weight zero, what is each logit, and so each probability?",
        "Every sample then costs the same, whatever its label.",
    ],
    "log_loss_gradient": [
        "Each sample pulls on the weights by its error, probability minus label, times its row.",
        "The errors are a vector of length N. X transposed, which is (n + 1) x N, multiplies it.",
        "You need `X.T`, `@` and `len(y)`. If a matrix comes out, print each piece's `.shape`.",
    ],
    "ten_point_fit": [
        "Start from `np.zeros(2)`, and work out a fresh gradient in every pass of a loop.",
        "After the loop the gradient should be almost zero, and the loss below `loss_at_zero`.",
        "For the accuracy, compare the probabilities with 0.5, then the result with the labels.",
    ],
    "threshold_scores": [
        "In the picture, everyone to the right of a threshold is predicted to be ill.",
        "Precision is the share of the flagged who are ill; recall, of the ill who are flagged.",
    ],
    "log_loss_from_logits": [
        "Work from the logits alone. Once a probability has rounded to 1, nothing brings it back.",
        r"Each sample costs $\ln(1 + e^a)$, where the label decides whether $a$ is $-t$ or $t$.",
        "`np.maximum` works entry by entry, unlike `np.max`. Or look up `np.logaddexp`.",
    ],
}


def _losses(y: Vector, p: Vector) -> Vector:
    return -(y * np.log(p) + (1 - y) * np.log(1 - p))


def _errors(X: Matrix, y: Vector, w: Vector) -> Vector:
    return sigmoid(X @ w) - y


def _weights_and_loss(w: Vector) -> dict[str, float]:
    return {key: value for key, value in reference.describe_fit(w).items() if key != "accuracy"}


def _at_both(precision: Any = None, recall: Any = None) -> dict[str, float]:
    """Wrong scores at both thresholds, each a function of the predictions and the truth."""
    return {
        f"{name} at {threshold}": score(p_patients >= threshold, y_patients == 1)
        for name, score in [("precision", precision), ("recall", recall)]
        for threshold in (0.2, 0.8)
        if score
    }


@mistakes("sigmoid", slide=62)
class Sigmoid:
    mirrored = lambda t: sigmoid(-t)
    """Your curve falls from 1 to 0: it is the sigmoid of -t, which is also 1 minus the sigmoid. For
    a large positive t, should the exponential in the denominator be huge or tiny?"""
    missing_brackets = lambda t: 1 + np.exp(-t)
    """Your result is 1 + e^(-t), which is above 1. Python divides before it adds: is the whole of
    that sum under a fraction bar?"""
    minus_in_denominator = lambda t: 1 / (1 - np.exp(-t))
    """Your result is 1 / (1 - e^(-t)), which is infinite at t = 0. Which sign joins the two terms
    of the denominator?"""
    minus_outside_exponential = lambda t: 1 / (1 - np.exp(t))
    """Your result is 1 / (1 - e^t), which is infinite at t = 0. Does the minus belong in front of
    the exponential, or inside it?"""
    one_missing = lambda t: np.exp(t)
    """This is e^t, which can exceed 1. What must be added to the exponential in the denominator?"""
    exponential_only = lambda t: np.exp(-t)
    """Your result is just e^(-t), which can exceed 1. Where does that term sit in the formula?"""
    one_inside_exponential = lambda t: 1 / np.exp(1 - t)
    """Your result is 1 / e^(1 - t). Is the 1 added to the exponent, or to the exponential?"""
    no_exponential = lambda t: 1 / (1 - t)
    """Your result is 1 / (1 - t). What happened to the exponential?"""
    e_multiplied = lambda t: 1 / (1 - np.e * t)
    """Your result is 1 / (1 - e t): e is multiplied by -t. How do you raise e to a power?"""
    mixed_forms = lambda t: np.exp(t) / (1 + np.exp(-t))
    """Your result is e^t / (1 + e^(-t)), which can exceed 1. That mixes two ways to write the
    sigmoid. Which numerator goes with this denominator?"""
    mixed_forms_mirrored = lambda t: np.exp(-t) / (1 + np.exp(t))
    """Your result is e^(-t) / (1 + e^t), which can exceed 1. That mixes two ways to write the
    sigmoid. What is the formula's numerator, and what sign has its exponent?"""
    absolute_logit = lambda t: sigmoid(np.abs(t))
    """This is the sigmoid of |t|, so it is never below 0.5. What should a negative logit give?"""
    negative_branch_only = lambda t: sigmoid(-np.abs(t))
    """This is the sigmoid of -|t|, so it is never above 0.5. What should a positive logit give?"""
    base_two = lambda t: 1 / (1 + 2.0**-t)
    """Your curve uses powers of 2, so it rises too slowly. What is the base in the formula?"""
    base_ten = lambda t: 1 / (1 + 10.0**-t)
    """Your curve uses powers of 10, so it rises too fast. What is the base in the formula?"""
    e_as_2_718 = lambda t: 1 / (1 + 2.718**-t)
    """Your result is close, but it takes e to be 2.718. Which NumPy function knows e in full?"""
    e_as_2_72 = lambda t: 1 / (1 + 2.72**-t)
    """Your result is close, but it takes e to be 2.72. Which NumPy function knows e in full?"""
    e_as_2_71 = lambda t: 1 / (1 + 2.71**-t)
    """Your result is close, but it takes e to be 2.71. Which NumPy function knows e in full?"""
    e_as_2_7 = lambda t: 1 / (1 + 2.7**-t)
    """Your result is close, but it takes e to be 2.7. Which NumPy function knows e in full?"""
    thresholded = lambda t: (t >= 0).astype(int)
    """Your result holds only 0s and 1s: classes, not probabilities. Should the sigmoid itself
    round, or apply a threshold? (slide 58)"""
    tanh = lambda t: np.tanh(t)
    """This is tanh, an S-curve from -1 to 1. Between which values must a probability lie?"""
    between_minus_one_and_one = lambda t: np.tanh(t / 2)
    """Your curve is the sigmoid stretched to run from -1 to 1, which is tanh(t/2). Between which
    values must a probability lie?"""
    twice_as_steep = lambda t: sigmoid(2 * t)
    """Your result is the sigmoid of 2t. If you went through tanh, what should its argument be?"""
    derivative = lambda t: sigmoid(t) * sigmoid(-t)
    """This is the slope of the sigmoid, which peaks at 0.25. What should the sigmoid be at 0?"""
    softmax = lambda t: np.exp(t) / np.exp(t).sum()
    """This is the softmax: your entries add up to 1. Should one sample's probability depend on the
    other samples' logits?"""
    summed_denominator = lambda t: np.exp(t) / (1 + np.exp(t).sum())
    """Your denominator adds up the exponentials of all the entries. Should one sample's probability
    depend on the other samples' logits?"""
    maximum_subtracted = lambda t: sigmoid(t - t.max())
    """The largest logit has been subtracted from every entry. That is harmless in a softmax, but
    should one sample's sigmoid depend on the others?"""
    logarithm = lambda t: np.log(sigmoid(t))
    """This is the sigmoid's logarithm, always negative. What turns it back into a probability?"""
    softplus = lambda t: np.logaddexp(0, t)
    """This is ln(1 + e^t), which grows without limit. Is there a logarithm in the sigmoid?"""
    logit = lambda t: np.log(t / (1 - t))
    """This is ln(t / (1 - t)), the sigmoid's inverse, which turns a probability into a logit. Which
    way round do you need?"""
    logits_clipped_at_five = lambda t: sigmoid(np.clip(t, -5, 5))
    """Your curve goes flat beyond t = -5 and t = 5. Does anything overflow that early?"""
    logits_clipped_at_six = lambda t: sigmoid(np.clip(t, -6, 6))
    """Your curve goes flat beyond t = -6 and t = 6. Does anything overflow that early?"""
    clipped_to_a_hundredth = lambda t: np.clip(sigmoid(t), 0.01, 0.99)
    """Your result never goes below 0.01 or above 0.99. How close to 0 and 1 can a sigmoid get?"""
    clipped_to_a_thousandth = lambda t: np.clip(sigmoid(t), 0.001, 0.999)
    """Your result never goes below 0.001 or above 0.999. How close to 0 and 1 can a sigmoid get?"""
    first_entry_only = lambda t: sigmoid(t)[0]
    """You return the sigmoid of the first entry alone. Is there a `return` inside a loop, or an
    index that should not be there?"""
    last_entry_only = lambda t: sigmoid(t)[-1]
    """You return the sigmoid of the last entry alone. Does a loop overwrite its result where it
    should collect it?"""
    averaged = lambda t: sigmoid(t).mean()
    """This is the mean of the right results. How many results should N logits give?"""
    exponential_form_not_bracketed = lambda t: 2 * np.exp(t)
    """This is e^t + e^t, as Python divides before it adds. Is the whole denominator in brackets?"""
    one_subtracted = lambda t: 1 / (np.exp(-t) - 1)
    """Your result is 1 / (e^(-t) - 1), which is infinite at t = 0. Is the 1 added or subtracted?"""
    times_the_logit = lambda t: t * sigmoid(t)
    """Your result is t times the sigmoid. What is the formula's numerator?"""
    logit_outside_exponential = lambda t: 1 / (1 + t / np.e)
    """This is 1 / (1 + t/e): the exponent is just -1. Is t inside the exponential's brackets?"""
    logarithm_for_exponential = lambda t: 1 / (1 + np.log(-t))
    """This is 1 / (1 + ln(-t)), `nan` for positive t. Which NumPy function raises e to a power?"""
    of_the_sum = lambda t: sigmoid(t.sum())
    """This is the sigmoid of the sum of the logits. How many results should N logits give?"""


@mistakes("shift_and_stretch", slide=62)
class ShiftAndStretch:
    sign_lost = {"midpoint": -2.5, "shifted b": -6}
    """Put this number into b + w1 x. Does the logit come to 0 at the midpoint?"""
    slope_ignored = {"midpoint": 5, "shifted b": 3}
    """This would be right if w1 were 1. Where is b + w1 x equal to 0 when w1 is 2?"""
    logit_set_to_a_half = {"midpoint": 2.75, "shifted b": 6.5}
    """This makes the logit 0.5. Which logit makes the probability 0.5?"""
    bias_taken_as_midpoint = {"midpoint": -5, "shifted b": -3}
    """The bias is not the midpoint itself. Which x makes b + w1 x equal to 0?"""
    steeper_not_wider = {"stretched w1": 8}
    """Look at the right-hand picture. Does a larger w1 make the curve wider, or steeper?"""


@mistakes("predict_probability", slide=62)
class PredictProbability:
    logits = lambda X, w: X @ w
    """These are the logits, which can be any real number. What turns them into probabilities?"""
    classes = lambda X, w: (X @ w >= 0).astype(int)
    """These are classes, 0 or 1. What did you have before the threshold? (slide 58)"""
    of_class_zero = lambda X, w: sigmoid(-X @ w)
    """These are the probabilities of class 0. Is a minus extra, or missing? (slide 58)"""
    elementwise = lambda X, w: sigmoid(X * w)
    """Your result has an entry for every entry of X, because `*` multiplies without adding up.
    Which product gives one logit for each row?"""
    bias_left_out = lambda X, w: sigmoid(X[:, 1:] @ w[1:])
    """Your logits leave out the bias. Which column of X does `w[0]` belong to?"""
    bias_twice = lambda X, w: sigmoid(X @ w + w[0])
    """The bias is in your logits twice. What does the column of ones already do?"""
    one_feature_only = lambda X, w: sigmoid(X[:, :2] @ w[:2])
    """Only the bias and the first feature reach your logits. What if X has more columns?"""
    sigmoid_first = lambda X, w: sigmoid(X) @ w
    """You apply the sigmoid to X, and the weights afterwards. Which comes first?"""
    both_classes = lambda X, w: np.c_[sigmoid(-X @ w), sigmoid(X @ w)]
    """You return a column for each class. Which class's probability is asked for? (slide 58)"""


@mistakes("true_class_probability", slide=64)
class TrueClassProbability:
    always_class_one = lambda y, p: p
    """This is p unchanged, the probability of class 1. What does the true class get if it is 0?"""
    wrong_class = lambda y, p: np.abs(y - p)
    """These are the probabilities of the class that each sample is not in. For which label is p
    itself the answer? (slide 65)"""
    favoured_class = lambda y, p: np.maximum(p, 1 - p)
    """This is the probability of whichever class the model favours. Should the choice depend on p,
    or on the label? (slide 65)"""
    class_zero_gets_nothing = lambda y, p: y * p
    """Samples of class 0 all come out as 0. How long is the bar above the curve?"""
    class_one_only = lambda y, p: p[y == 1]
    """Only the samples of class 1 are left. What belongs in the places of the others?"""
    losses = lambda y, p: _losses(y, p)
    """These are already the losses. What did you have before the logarithm? (slide 68)"""
    averaged = lambda y, p: reference.true_class_probability(y, p).mean()
    """This is the mean of the right numbers. How many should N samples give? (slide 66)"""


@mistakes("log_loss", slide=69)
class LogLoss:
    negative = lambda y, p: -log_loss(y, p)
    """Your result is minus the loss. The logarithm of a probability is negative: how many minus
    signs make it a positive cost? (slide 67)"""
    summed = lambda y, p: _losses(y, p).sum()
    """Your result is the total of the samples' losses, so it grows with N. What does the formula
    divide by? (slide 68)"""
    log_likelihood = lambda y, p: -_losses(y, p).sum()
    """Your result is the log-likelihood: a sum, and negative. Which two things stand in front of
    the formula's sum?"""
    ten_samples = lambda y, p: _losses(y, p).sum() / 10
    """You divide the total by 10, whatever the number of samples. Where can you read N from?"""
    n_minus_one = lambda y, p: _losses(y, p).sum() / (len(y) - 1)
    """You divide the total by N - 1, as for a sample variance. What does a plain mean divide by?"""
    n_plus_one = lambda y, p: _losses(y, p).sum() / (len(y) + 1)
    """You divide the total by N + 1. How many samples are there?"""
    base_two = lambda y, p: log_loss(y, p) / np.log(2)
    """Your loss is in bits: it uses logarithms to base 2. Which base do we use?"""
    base_ten = lambda y, p: log_loss(y, p) / np.log(10)
    """Your loss uses logarithms to base 10, like a calculator's log key. Which base do we use?"""
    not_averaged = lambda y, p: _losses(y, p)
    """You return each sample's loss. How do they become one number? (slide 68)"""
    divided_but_not_summed = lambda y, p: _losses(y, p) / len(y)
    """You return each sample's loss divided by N. Where is the formula's sum? (slide 68)"""
    class_one_term_only = lambda y, p: -np.mean(y * np.log(p))
    """Only the term y ln p is there, so samples of class 0 cost nothing. What should they cost?"""
    class_one_samples_only = lambda y, p: -np.sum(y * np.log(p)) / y.sum()
    """This is the mean loss of the samples of class 1 alone. What should those of class 0 cost?"""
    class_zero_term_only = lambda y, p: -np.mean((1 - y) * np.log(1 - p))
    """Only the term (1 - y) ln(1 - p) is there, so class 1 costs nothing. What should it cost?"""
    labels_ignored = lambda y, p: -np.mean(np.log(p))
    """Your result is the mean of -ln p, whatever the labels. What probability was given to the true
    class when y is 0? (slide 67)"""
    minus_on_first_term_only = lambda y, p: np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p))
    """Samples of class 0 lower your loss: their term has the wrong sign. Does the minus in front
    cover both terms?"""
    only_first_term_divided = lambda y, p: -np.mean(y * np.log(p)) - np.sum((1 - y) * np.log(1 - p))
    """The term for class 1 is divided by N, and the other is not. Do your brackets enclose both?"""
    one_minus_log = lambda y, p: -np.mean(y * np.log(p) + (1 - y) * (1 - np.log(p)))
    """Your second term has 1 - ln p. Is the subtraction inside the logarithm, or outside it?"""
    label_not_bracketed = lambda y, p: -np.mean(y * np.log(p) + 1 - y * np.log(1 - p))
    """Your second term is 1 - y ln(1 - p), as Python multiplies before it subtracts. What should
    multiply the logarithm?"""
    label_not_complemented = lambda y, p: -np.mean(y * np.log(p) + y * np.log(1 - p))
    """Both of your terms are multiplied by y, so samples of class 0 cost nothing. What switches the
    second term on?"""
    log_of_one_plus_p = lambda y, p: -np.mean(y * np.log(p) + (1 - y) * np.log1p(p))
    """Your second term has ln(1 + p), as `np.log1p(p)` is. What is the probability of class 0?"""
    both_terms_always = lambda y, p: -np.mean(np.log(p) + np.log(1 - p))
    """Every sample pays both -ln p and -ln(1 - p). How does its label switch one of them off?"""
    classes_exchanged = lambda y, p: log_loss(1 - y, p)
    """Your loss rewards the wrong class: it takes ln p where y is 0, and ln(1 - p) where y is 1.
    Which class is p the probability of?"""
    log_of_zero = lambda y, p: np.mean(_losses(p, y))
    """Your result is infinite, so somewhere you take the logarithm of 0. Is each logarithm given
    the probabilities themselves, and not labels or rounded predictions?"""
    entropy = lambda y, p: np.mean(_losses(p, p))
    """This is the entropy of p, with no labels in it. What should multiply each logarithm?"""
    favoured_class = lambda y, p: -np.mean(np.log(np.maximum(p, 1 - p)))
    """You take the probability of whichever class the model favours, so it is never wrong. What
    should decide between p and 1 - p? (slide 65)"""
    sigmoid_again = lambda y, p: log_loss(y, sigmoid(p))
    """You pass p through the sigmoid first. Is p a logit, or already a probability?"""
    log_of_the_mean = lambda y, p: -np.log(reference.true_class_probability(y, p).mean())
    """You average the probabilities and then take one logarithm. Which comes first? (slide 68)"""
    no_logarithm = lambda y, p: -reference.true_class_probability(y, p).mean()
    """Your result is minus the mean probability of the true class. Which function makes a
    probability near 0 cost a great deal? (slide 67)"""
    mean_probability = lambda y, p: reference.true_class_probability(y, p).mean()
    """Your result is the mean probability of the true class, which is high for good predictions.
    Which function turns a probability into a loss? (slide 67)"""
    absolute_error = lambda y, p: np.mean(np.abs(y - p))
    """Your result follows the mean of |y - p|, which charges too little for a confident mistake. Do
    you take logarithms, and are they of the probabilities? (slide 67)"""
    squared_error = lambda y, p: np.mean((y - p) ** 2)
    """This is the mean squared error, under which no mistake costs more than 1. Which function
    makes a confident mistake cost a great deal? (slide 67)"""
    error_rate = lambda y, p: np.mean((p >= 0.5) != y)
    """Your result follows the fraction of samples classified wrongly, so a near miss costs as much
    as a confident mistake. Should p be rounded, or compared with a threshold? (slide 60)"""
    every_label_with_every_probability = lambda y, p: np.mean(_losses(y[:, None], p))
    """This is the mean of an N x N table, which pairs every label with every probability. Is one of
    `y` and `p` a column while the other is flat?"""
    always_nan = lambda y, p: np.nan
    """Your result is always `nan`, as from the logarithm of a negative number, or 0 times ln 0. Is
    everything inside your logarithms between 0 and 1?"""
    always_zero = lambda y, p: 0.0
    """Your result is always 0. One of the formula's two terms is 0 for every sample: are they
    added, or multiplied? And is the total ever updated, or cut to a whole number?"""
    likelihood = lambda y, p: np.prod(reference.true_class_probability(y, p))
    """This is the likelihood, the product of the true-class probabilities. Which function turns a
    probability into a loss? (slide 67)"""
    labels_inverted_bitwise = lambda y, p: -np.mean(y * np.log(p) + ~y * np.log(1 - p))
    """Your second term is multiplied by `~y`, which for the integers 0 and 1 is -1 and -2. What
    should it be multiplied by?"""
    labels_as_positions = lambda y, p: -np.mean(np.log(p[y]))
    """You use the labels as positions in `p`, so only its first two entries are read. How do you
    pick out the samples with a given label? (slide 66)"""
    log_of_one = lambda y, p: -np.mean(y * np.log(p) - p)
    """Your second term is ln 1 minus p, as if a bracket closed early. What belongs inside it?"""
    median = lambda y, p: np.median(_losses(y, p))
    """This is the median of the samples' losses, which ignores the worst mistakes. Which average
    does the formula take? (slide 68)"""
    first_sample_only = lambda y, p: _losses(y, p)[0]
    """Your result is the loss of the first sample alone. Is there a `return` inside the loop?"""
    last_sample_only = lambda y, p: _losses(y, p)[-1]
    """This is the loss of the last sample alone. Does your loop add to a total, or overwrite it?"""
    first_sample_skipped = lambda y, p: _losses(y, p)[1:].sum() / len(y)
    """The first sample is left out. The formula counts from 1: where does Python start?"""
    last_sample_skipped = lambda y, p: _losses(y, p)[:-1].sum() / len(y)
    """The last sample is missing from your total. Where does your `range` or slice stop?"""
    clipped_to_a_tenth = lambda y, p: log_loss(y, np.clip(p, 0.1, 0.9))
    """You keep p between 0.1 and 0.9, so a confident mistake costs too little. How small can a
    guard against ln 0 be? (slide 67)"""
    clipped_to_a_twentieth = lambda y, p: log_loss(y, np.clip(p, 0.05, 0.95))
    """You keep p between 0.05 and 0.95, so a confident mistake costs too little. How small can a
    guard against ln 0 be? (slide 67)"""
    tenth_added = lambda y, p: -np.mean(np.log(reference.true_class_probability(y, p) + 0.1))
    """You add 0.1 inside the logarithms, which changes every sample's loss. How small can a guard
    against ln 0 be? (slide 67)"""
    hundredth_added = lambda y, p: -np.mean(np.log(reference.true_class_probability(y, p) + 0.01))
    """You add 0.01 inside the logarithms, which changes every sample's loss. How small can a guard
    against ln 0 be? (slide 67)"""
    thousandth_added = lambda y, p: -np.mean(np.log(reference.true_class_probability(y, p) + 0.001))
    """You add 0.001 inside the logarithms, which is enough to change the loss. How small can a
    guard against ln 0 be? (slide 67)"""

    def only_second_term_divided(y, p):
        """The term for class 0 is divided by N, and the other is not. Are both in the brackets?"""
        return -np.sum(y * np.log(p)) - np.mean((1 - y) * np.log(1 - p))

    def factor_on_first_term_only(y, p):
        """The factor -1/N reaches only the term for class 1. Do your brackets enclose both?"""
        return -np.mean(y * np.log(p)) + np.sum((1 - y) * np.log(1 - p))

    def class_means_added(y, p):
        """You add the two classes' own means. Should every sample count the same? (slide 68)"""
        return sum(_losses(y, p)[y == label].sum() / np.sum(y == label) for label in (0, 1))

    def labels_and_probabilities_exchanged(y, p):
        """You take the logarithms of the labels, kept off 0 and 1 by a guard, and multiply them by
        p. Which argument holds the probabilities?"""
        return np.mean(_losses(p, np.clip(y, 1e-15, 1 - 1e-15)))

    def needs_both_classes(y, p):
        """It is right when both classes occur, and raises an error when the labels are all the
        same. Does something work out the classes from `y`, as scikit-learn does unless it is given
        `labels`?"""
        if y.min() == y.max():
            raise ValueError("only one label")
        return log_loss(y, p)


@mistakes("loss_at_zero", slide=69)
class LossAtZero:
    zero = 0
    """Zero weights do not mean zero loss. What probability does a logit of 0 give? (slide 62)"""
    probability = 0.5
    """This is the probability that every sample gets. What loss does it earn? (slide 67)"""
    summed = lambda: 10 * np.log(2)
    """This is the total over the ten points. Is the log loss a sum, or a mean? (slide 68)"""
    base_ten = lambda: np.log10(2)
    """This uses the logarithm to base 10, like a calculator's log key. Which base do we use?"""
    base_two = 1
    """This is the loss in bits, with logarithms to base 2. Which base do we use?"""


@mistakes("log_loss_gradient", slide=69)
class LogLossGradient:
    summed = lambda X, y, w: X.T @ _errors(X, y, w)
    """This is the gradient of the total loss, so it grows with N. Some courses use that. What does
    our loss divide by?"""
    of_log_likelihood = lambda X, y, w: -X.T @ _errors(X, y, w)
    """This is the gradient of the log-likelihood, which some courses climb: it is -N times ours.
    Which way round is our error, and what do we divide by?"""
    divided_by_weights = lambda X, y, w: X.T @ _errors(X, y, w) / len(w)
    """You divide by the number of weights, or of columns of X. What does N count?"""
    divided_by_all_entries = lambda X, y, w: X.T @ _errors(X, y, w) / X.size
    """You divide by the number of entries in X, rows times columns. What does N count?"""
    n_minus_one = lambda X, y, w: X.T @ _errors(X, y, w) / (len(y) - 1)
    """You divide by N - 1. What does the mean in the loss divide by?"""
    ten_samples = lambda X, y, w: X.T @ _errors(X, y, w) / 10
    """You divide by 10, whatever the number of samples. Where can you read N from?"""
    no_sigmoid = lambda X, y, w: X.T @ (X @ w - y) / len(y)
    """Your errors are Xw - y, as in linear regression. What turns the logits into probabilities?"""
    of_mse = lambda X, y, w: 2 * X.T @ (X @ w - y) / len(y)
    """This is the MSE's gradient. What is the prediction here, and is there still a 2?"""
    errors_only = lambda X, y, w: _errors(X, y, w)
    """These are the errors, one for each sample. Which matrix turns them into one per weight?"""
    mean_error = lambda X, y, w: _errors(X, y, w).mean()
    """This is the mean error, which is only the bias's entry of the gradient. What do the other
    weights' entries multiply the errors by?"""
    entries_added = lambda X, y, w: log_loss_gradient(X, y, w).sum()
    """Your one number is the sum of the gradient's entries. Should you add over everything, or only
    over the samples?"""
    entries_averaged = lambda X, y, w: log_loss_gradient(X, y, w).mean()
    """Your one number is the mean of the gradient's entries. Should you average over everything, or
    only over the samples?"""
    summed_then_averaged = lambda X, y, w: np.mean(X.T @ _errors(X, y, w))
    """Your one number is the mean, over the weights, of the summed gradient. The matrix product has
    already added up the samples: what is left to do?"""
    elementwise = lambda X, y, w: X.T * _errors(X, y, w) / len(y)
    """Your matrix holds every sample's contribution separately, because `*` multiplies without
    adding up. Which product also sums over the samples?"""
    rows_not_added = lambda X, y, w: X * _errors(X, y, w)[:, None] / len(y)
    """Your matrix has a row for each sample's contribution. Where are the rows added up?"""
    mean_along_rows = lambda X, y, w: np.mean(X * _errors(X, y, w)[:, None], axis=1)
    """You average across the columns of X, which leaves a number for each sample. Along which axis
    do the samples lie?"""
    sum_along_rows = lambda X, y, w: np.sum(X * _errors(X, y, w)[:, None], axis=1) / len(y)
    """You add across the columns of X, which leaves a number for each sample. Along which axis do
    the samples lie?"""
    means_multiplied = lambda X, y, w: X.mean(axis=0) * _errors(X, y, w).mean()
    """You multiply the mean error by the mean of each column. Should each sample's error meet its
    own row before you average?"""
    labels_as_column = lambda X, y, w: X.T @ (sigmoid(X @ w) - y[:, None]) / len(y)
    """Your errors form an N x N table, as when a column of labels is subtracted from flat
    probabilities. Which shapes do the two have?"""
    probabilities_as_column = lambda X, y, w: X.T @ (sigmoid(X @ w)[:, None] - y) / len(y)
    """Your errors form an N x N table, as when flat labels are subtracted from a column of
    probabilities. Which shapes do the two have?"""
    augmented_again = lambda X, y, w: log_loss_gradient(np.c_[np.ones(len(X)), X], y, w)
    """Your matrix has a column too many. Does X already have its ones? (slide 62)"""
    labels_inside_sigmoid = lambda X, y, w: X.T @ sigmoid(X @ w - y) / len(y)
    """You take sigmoid(Xw - y). Is the label subtracted from the logit or the probability?"""
    sigmoid_first = lambda X, y, w: X.T @ (sigmoid(X) @ w - y) / len(y)
    """You apply the sigmoid to X, and the weights afterwards. Which comes first? (slide 62)"""
    sigmoid_twice = lambda X, y, w: X.T @ (sigmoid(sigmoid(X @ w)) - y) / len(y)
    """Your probabilities have been through the sigmoid twice. Are they probabilities after the
    first time? (slide 62)"""
    mirrored_sigmoid = lambda X, y, w: X.T @ (sigmoid(-X @ w) - y) / len(y)
    """Your probabilities are those of class 0, the sigmoid of -Xw. Is there a minus too many, or
    one too few? (slide 62)"""
    sigmoid_not_bracketed = lambda X, y, w: X.T @ (1 + np.exp(-X @ w) - y) / len(y)
    """Your probabilities are 1 + e^(-t), which is above 1. Is the whole denominator of the sigmoid
    in brackets? (slide 62)"""
    only_labels_divided = lambda X, y, w: X.T @ (sigmoid(X @ w) - y / len(y))
    """Only the labels are divided by N. Do your brackets enclose the whole error?"""
    labels_left_out = lambda X, y, w: X.T @ sigmoid(X @ w) / len(y)
    """The labels play no part in your result. What is each probability compared with?"""
    labels_added = lambda X, y, w: X.T @ (sigmoid(X @ w) + y) / len(y)
    """You add the labels to the probabilities. What should the error of a perfect prediction be?"""
    classes_exchanged = lambda X, y, w: log_loss_gradient(X, 1 - y, w)
    """Your errors are p - (1 - y), as if p were the probability of class 0. Whose is it?"""
    absolute_errors = lambda X, y, w: X.T @ np.abs(_errors(X, y, w)) / len(y)
    """Your errors have lost their signs. How would the gradient know whether a probability is too
    high or too low?"""
    squared_errors = lambda X, y, w: X.T @ _errors(X, y, w) ** 2 / len(y)
    """Your errors are squared, so they have lost their signs. Has the gradient a square in it?"""
    thresholded = lambda X, y, w: X.T @ ((X @ w >= 0) - y) / len(y)
    """Your errors use predicted classes, 0 or 1, as the perceptron does. What should the labels be
    subtracted from?"""
    signed_formula = lambda X, y, w: X.T @ (y * _errors(X, y, w)) / len(y)
    """Samples of class 0 add nothing to your result, as in the formula for labels of -1 and +1, or
    the gradient of y ln p alone. With our labels, what error does a sample of class 0 have?"""
    signed_labels = lambda X, y, w: log_loss_gradient(X, 2 * y - 1, w)
    """You subtract labels of -1 and +1 from the probabilities. Which labels does this expect?"""
    bias_entry_missing = lambda X, y, w: log_loss_gradient(X, y, w)[1:]
    """The features' entries are right, and the bias's is missing. How many weights are there?"""
    bias_entry_zero = lambda X, y, w: np.r_[0, log_loss_gradient(X, y, w)[1:]]
    """The entries for the features are right, and the bias's is 0, so it would never learn. Is it
    treated differently in the formula?"""
    bias_entry_twice = lambda X, y, w: np.r_[_errors(X, y, w).mean(), log_loss_gradient(X, y, w)]
    """The bias's entry appears twice. What does the column of ones already give you?"""
    bias_not_in_logits = lambda X, y, w: X.T @ (sigmoid(X[:, 1:] @ w[1:]) - y) / len(y)
    """Your logits leave out the bias. Which column of X does `w[0]` belong to? (slide 62)"""
    bias_twice_in_logits = lambda X, y, w: X.T @ (sigmoid(X @ w + w[0]) - y) / len(y)
    """The bias is in your logits twice. What does the column of ones already do? (slide 62)"""
    one_feature_only = lambda X, y, w: log_loss_gradient(X[:, :2], y, w[:2])
    """It works with one feature only, as on the slides: further columns are ignored. What if X has
    more? (slide 62)"""
    two_entries_only = lambda X, y, w: log_loss_gradient(X, y, w)[:2]
    """You always return two entries. How long should the gradient be? (slide 62)"""
    weights_ignored = lambda X, y, w: log_loss_gradient(X, y, 0 * w)
    """This is the gradient at w = 0, whatever weights are given. Do you use the parameter `w`?"""
    first_sample_only = lambda X, y, w: X[0] * _errors(X, y, w)[0] / len(y)
    """Only the first sample contributes to your result. Is there a `return` inside the loop?"""
    last_sample_only = lambda X, y, w: X[-1] * _errors(X, y, w)[-1] / len(y)
    """Only the last sample counts. Does your loop add to the total, or overwrite it?"""
    first_sample_skipped = lambda X, y, w: X[1:].T @ _errors(X, y, w)[1:] / len(y)
    """The first sample is left out. The formula counts from 1: where does Python start?"""
    last_sample_skipped = lambda X, y, w: X[:-1].T @ _errors(X, y, w)[:-1] / len(y)
    """The last sample is missing from your total. Where does your `range` or slice stop?"""
    penalised = lambda X, y, w: log_loss_gradient(X, y, w) + w / len(y)
    """This has an extra w/N, from a penalty such as scikit-learn's. Does our loss have one?"""
    penalised_except_bias = lambda X, y, w: log_loss_gradient(X, y, w) + np.r_[0, w[1:]] / len(y)
    """Every entry but the bias's has an extra w/N, from a penalty such as scikit-learn's default.
    Does our loss have one?"""
    penalised_by_a_tenth = lambda X, y, w: log_loss_gradient(X, y, w) + 0.1 * w
    """Your result has an extra 0.1 w, from a penalty on the weights. Does our loss have one?"""
    penalised_by_a_hundredth = lambda X, y, w: log_loss_gradient(X, y, w) + 0.01 * w
    """Your result has an extra 0.01 w, from a penalty on the weights. Does our loss have one?"""
    step_of_a_tenth = lambda X, y, w: w - 0.1 * log_loss_gradient(X, y, w)
    """These are the weights after a step of descent at the rate 0.1. Is this function asked for the
    step, or for the gradient?"""
    step_of_a_hundredth = lambda X, y, w: w - 0.01 * log_loss_gradient(X, y, w)
    """These are the weights after a step of descent at the rate 0.01. Is this function asked for
    the step, or for the gradient?"""
    step_of_one = lambda X, y, w: w - log_loss_gradient(X, y, w)
    """This is w minus the gradient, a whole step of descent. Is this function asked for the step,
    or for the gradient?"""
    labels_against_mean_probability = lambda X, y, w: X.T @ (sigmoid(X @ w).mean() - y) / len(y)
    """Each label is compared with the mean of all the probabilities, as when an N x N table of
    errors is averaged. Is one of the two a column while the other is flat?"""
    probabilities_against_mean_label = lambda X, y, w: X.T @ (sigmoid(X @ w) - y.mean()) / len(y)
    """Each probability is compared with the mean of all the labels, as when an N x N table of
    errors is averaged. Is one of the two a column while the other is flat?"""
    same_for_every_weight = lambda X, y, w: np.full(len(w), _errors(X, y, w).mean())
    """Every entry of your result is the mean error, which is right only for the bias. What do the
    other weights' entries multiply the errors by?"""
    bias_last = lambda X, y, w: np.roll(log_loss_gradient(X, y, w), -1)
    """The numbers are right, with the bias's entry last. Where is the bias in `w`? (slide 62)"""
    weights_added = lambda X, y, w: log_loss_gradient(X, y, w) + w
    """Your result has an extra w, as from a penalty on the weights. Does our loss have one?"""
    log_probabilities = lambda X, y, w: X.T @ (np.log(sigmoid(X @ w)) - y) / len(y)
    """You subtract the labels from ln p. Does the logarithm survive differentiation?"""
    the_loss = lambda X, y, w: log_loss(y, sigmoid(X @ w))
    """This is the log loss itself, one number. How many slopes does its gradient have?"""

    def extra_slope(X, y, w):
        """Each of your errors is multiplied by p(1 - p), as for the squared error of a sigmoid.
        What cancels that factor in the log loss?"""
        p = sigmoid(X @ w)
        return X.T @ ((p - y) * p * (1 - p)) / len(y)

    def slope_left_out(X, y, w):
        """Each of your errors is divided by p(1 - p), so the chain rule is one link short. What is
        the slope of the sigmoid?"""
        p = sigmoid(X @ w)
        return X.T @ ((p - y) / (p * (1 - p))) / len(y)

    def slope_for_probability(X, y, w):
        """You subtract the labels from p(1 - p), the slope of the sigmoid. What belongs there?"""
        p = sigmoid(X @ w)
        return X.T @ (p * (1 - p) - y) / len(y)

    def with_respect_to_p(X, y, w):
        """These are the slopes of the samples' losses with respect to p, one for each sample. How
        does the chain rule carry them back to the weights?"""
        p = sigmoid(X @ w)
        return (p - y) / (p * (1 - p))

    def true_class_for_probability(X, y, w):
        """You subtract the labels from the probability of the true class. Which class's probability
        does the formula use?"""
        return X.T @ (reference.true_class_probability(y, sigmoid(X @ w)) - y) / len(y)

    def normalised(X, y, w):
        """This is the gradient, scaled to length 1. Should it not shrink near the minimum?"""
        gradient = log_loss_gradient(X, y, w)
        return gradient / np.linalg.norm(gradient)

    def divided_inside_loop(X, y, w):
        """Your running total is divided by N after every sample, so the early ones fade away.
        Should the division be inside the loop?"""
        return X.T @ (_errors(X, y, w) / float(len(y)) ** np.arange(len(y), 0, -1))


@mistakes("ten_point_fit", slide=69)
class TenPointFit:
    one_step = lambda: _weights_and_loss(reference.descend(1))
    """This is the result of a single step. Does each pass of your loop start from the weights that
    the last one left?"""
    loss_summed = lambda: {"loss": 10 * reference.ten_point_fit["loss"]}
    """This is the total loss of the ten points. Is the log loss a sum, or a mean? (slide 68)"""
    points_counted = {"accuracy": 8}
    """This is the number of points that are right. What fraction of the ten is that? (slide 56)"""
    error_rate = {"accuracy": 0.2}
    """This is the fraction of the points that are wrong. What does accuracy count? (slide 56)"""

    def default_penalty():
        """This is what scikit-learn's `LogisticRegression` gives by default, since it adds a
        penalty that shrinks w1. What does your own descent find, on the log loss alone?"""
        w = np.zeros(2)
        for _ in range(300):
            w = w - 0.5 * (log_loss_gradient(X_ten, y_ten, w) + np.r_[0, w[1]] / len(y_ten))
        return _weights_and_loss(w)

    def weights_exchanged():
        """This is the other weight. Which column of `X_ten` holds the ones? (slide 62)"""
        return {"b": reference.ten_point_fit["w1"], "w1": reference.ten_point_fit["b"]}


@mistakes("threshold_scores", slide=56)
class ThresholdScores:
    accuracy = lambda: _at_both(precision=lambda flagged, ill: np.mean(flagged == ill))
    """This is the accuracy, which also counts true negatives. Do they appear in either formula?"""
    miss_rate = {"recall at 0.2": 1 / 7, "recall at 0.8": 4 / 7}
    """This is the share of the ill patients who are missed. Which of them does recall count?"""

    def exchanged():
        """Precision and recall have changed places. Which one divides by the patients who are
        flagged, and which by those who are ill?"""
        return _at_both(
            lambda flagged, ill: flagged[ill].mean(), lambda flagged, ill: ill[flagged].mean()
        )


@mistakes("log_loss_from_logits", slide=67)
class LogLossFromLogits:
    through_probabilities = lambda y, t: np.mean(_losses(y, sigmoid(t)))
    """It is right on moderate logits, but on extreme ones a probability rounds to 0 or 1, and 0
    times ln 0 is `nan`. Can you work from the logits without forming p?"""
    infinite = lambda y, t: np.mean(np.log(1 + np.exp(np.where(y == 1, -t, t))))
    """It is right until a prediction is confidently wrong. Then an exponential overflows, or a
    probability rounds to 0. How can you keep every exponent at or below 0, without forming p?"""
    exponential_of_logit = lambda y, t: np.mean(np.log(1 + np.exp(t)) - y * t)
    """It is right until a logit is large and positive, when e^t overflows. Which form of ln(1 +
    e^a) never has a positive exponent?"""
    clipped_at_1e_15 = lambda y, t: np.mean(_losses(y, np.clip(sigmoid(t), 1e-15, 1 - 1e-15)))
    """Your loss is finite because p is clipped, so no mistake costs more than about 35. What should
    a wrong logit of 800 cost?"""
    clipped_at_1e_12 = lambda y, t: np.mean(_losses(y, np.clip(sigmoid(t), 1e-12, 1 - 1e-12)))
    """Your loss is finite because p is kept from 0 and 1, so no mistake costs more than about 28.
    What should a wrong logit of 800 cost?"""
    clipped_at_1e_7 = lambda y, t: np.mean(_losses(y, np.clip(sigmoid(t), 1e-7, 1 - 1e-7)))
    """Your loss is finite because p is kept from 0 and 1, so no mistake costs more than about 16.
    What should a wrong logit of 800 cost?"""
    labels_ignored = lambda y, t: np.mean(np.logaddexp(0, t))
    """Every sample is charged as if its label were 0. Which exponent suits label 1? (slide 69)"""
    signed_formula = lambda y, t: np.mean(np.logaddexp(0, -y * t))
    """Every sample of class 0 costs ln 2, as the exponent -y t is meant for labels of -1 and +1.
    Which exponent belongs to a label of 0? (slide 69)"""
    logits_clipped = lambda y, t: reference.log_loss_from_logits(y, np.clip(t, -500, 500))
    """You clip the logits at 500, which caps a mistake's cost. What should a wrong 800 cost?"""
    classes_exchanged = lambda y, t: reference.log_loss_from_logits(1 - y, t)
    """Your loss is large when the prediction is right. For a sample of class 1 with a large
    positive logit, which sign should the exponent have? (slide 69)"""
    summed = lambda y, t: len(y) * reference.log_loss_from_logits(y, t)
    """This is the total of the samples' losses. What does the log loss divide by? (slide 68)"""

    def largest_of_all(y, t):
        """Every sample is charged the largest a in the array. Which function compares each entry
        with 0: `np.max`, or `np.maximum`? (slide 69)"""
        a = np.where(y == 1, -t, t)
        return np.mean(a.max() + np.log1p(np.exp(-np.abs(a))))
