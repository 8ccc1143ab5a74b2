"""Hints and known mistakes for logistic regression."""

from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistake

from . import reference
from .reference import X_ten, log_loss, log_loss_gradient, p_patients, sigmoid, y_patients, y_ten

HINTS = {
    "sigmoid": [
        "A large positive logit should give nearly 1, a large negative one nearly 0, and 0 a half.",
        "The denominator is the whole of 1 + e^(-t), so it needs brackets.",
        "`np.exp` works on every entry of an array at once. `math.exp` does not.",
    ],
    "shift_and_stretch": [
        "The sigmoid is 0.5 exactly where the logit is 0.",
        "Solve b + w1 x = 0: first for x, and then for b.",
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
        "That is -ln p where y is 1 and -ln(1 - p) where y is 0. Average over all N samples.",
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
        "Each sample costs ln(1 + e^a), where the label decides whether a is -t or t.",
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


@mistake("sigmoid", slide=62)
def sigmoid_mirrored(t: Vector) -> Any:
    """Your curve falls from 1 to 0: it is the sigmoid of -t, which is also 1 minus the sigmoid. For
    a large positive t, should the exponential in the denominator be huge or tiny?"""
    return sigmoid(-t)


@mistake("sigmoid", slide=62)
def sigmoid_missing_brackets(t: Vector) -> Any:
    """Your result is 1 + e^(-t), which is above 1. Python divides before it adds: is the whole of
    that sum under a fraction bar?"""
    return 1 + np.exp(-t)


@mistake("sigmoid", slide=62)
def sigmoid_missing_brackets_and_minus(t: Vector) -> Any:
    """Your result is 1 + e^t, which is above 1. What is in the formula's denominator, and what sign
    has its exponent?"""
    return 1 + np.exp(t)


@mistake("sigmoid", slide=62)
def sigmoid_minus_in_denominator(t: Vector) -> Any:
    """Your result is 1 / (1 - e^(-t)), which is infinite at t = 0. Which sign joins the two terms
    of the denominator?"""
    return 1 / (1 - np.exp(-t))


@mistake("sigmoid", slide=62)
def sigmoid_minus_outside_exponential(t: Vector) -> Any:
    """Your result is 1 / (1 - e^t), which is infinite at t = 0. Does the minus belong in front of
    the exponential, or inside it?"""
    return 1 / (1 - np.exp(t))


@mistake("sigmoid", slide=62)
def sigmoid_one_missing(t: Vector) -> Any:
    """Your result is just e^t, which can exceed 1. What must be added to the exponential in the
    denominator?"""
    return np.exp(t)


@mistake("sigmoid", slide=62)
def sigmoid_exponential_only(t: Vector) -> Any:
    """Your result is just e^(-t), which can exceed 1. Where does that term sit in the formula?"""
    return np.exp(-t)


@mistake("sigmoid", slide=62)
def sigmoid_one_inside_exponential(t: Vector) -> Any:
    """Your result is 1 / e^(1 - t). Is the 1 added to the exponent, or to the exponential?"""
    return 1 / np.exp(1 - t)


@mistake("sigmoid", slide=62)
def sigmoid_no_exponential(t: Vector) -> Any:
    """Your result is 1 / (1 - t). What happened to the exponential?"""
    return 1 / (1 - t)


@mistake("sigmoid", slide=62)
def sigmoid_e_multiplied(t: Vector) -> Any:
    """Your result is 1 / (1 - e t): e is multiplied by -t. How do you raise e to a power?"""
    return 1 / (1 - np.e * t)


@mistake("sigmoid", slide=62)
def sigmoid_mixed_forms(t: Vector) -> Any:
    """Your result is e^t / (1 + e^(-t)), which can exceed 1. That mixes two ways to write the
    sigmoid. Which numerator goes with this denominator?"""
    return np.exp(t) / (1 + np.exp(-t))


@mistake("sigmoid", slide=62)
def sigmoid_mixed_forms_mirrored(t: Vector) -> Any:
    """Your result is e^(-t) / (1 + e^t), which can exceed 1. That mixes two ways to write the
    sigmoid. What is the formula's numerator, and what sign has its exponent?"""
    return np.exp(-t) / (1 + np.exp(t))


@mistake("sigmoid", slide=62)
def sigmoid_absolute_logit(t: Vector) -> Any:
    """Your result is the sigmoid of |t|, so it is never below 0.5. What should a negative logit
    give?"""
    return sigmoid(np.abs(t))


@mistake("sigmoid", slide=62)
def sigmoid_negative_branch_only(t: Vector) -> Any:
    """Your result is the sigmoid of -|t|, so it is never above 0.5. What should a positive logit
    give?"""
    return sigmoid(-np.abs(t))


@mistake("sigmoid", slide=62)
def sigmoid_base_two(t: Vector) -> Any:
    """Your curve uses powers of 2, so it rises too slowly. What is the base in the formula?"""
    return 1 / (1 + 2.0**-t)


@mistake("sigmoid", slide=62)
def sigmoid_base_ten(t: Vector) -> Any:
    """Your curve uses powers of 10, so it rises too fast. What is the base in the formula?"""
    return 1 / (1 + 10.0**-t)


@mistake("sigmoid", slide=62)
def sigmoid_e_as_2_718(t: Vector) -> Any:
    """Your result is close, but it takes e to be 2.718. Which NumPy function knows e in full?"""
    return 1 / (1 + 2.718**-t)


@mistake("sigmoid", slide=62)
def sigmoid_e_as_2_72(t: Vector) -> Any:
    """Your result is close, but it takes e to be 2.72. Which NumPy function knows e in full?"""
    return 1 / (1 + 2.72**-t)


@mistake("sigmoid", slide=62)
def sigmoid_e_as_2_71(t: Vector) -> Any:
    """Your result is close, but it takes e to be 2.71. Which NumPy function knows e in full?"""
    return 1 / (1 + 2.71**-t)


@mistake("sigmoid", slide=62)
def sigmoid_e_as_2_7(t: Vector) -> Any:
    """Your result is close, but it takes e to be 2.7. Which NumPy function knows e in full?"""
    return 1 / (1 + 2.7**-t)


@mistake("sigmoid", slide=58)
def sigmoid_thresholded(t: Vector) -> Any:
    """Your result holds only 0s and 1s: classes, not probabilities. Should the sigmoid itself
    round, or apply a threshold?"""
    return (t >= 0).astype(int)


@mistake("sigmoid", slide=58)
def sigmoid_rounded_to_a_class(t: Vector) -> Any:
    """Your result holds only 0s and 1s: classes, not probabilities. Should the sigmoid itself
    round, or apply a threshold?"""
    return (t > 0).astype(int)


@mistake("sigmoid", slide=62)
def sigmoid_tanh(t: Vector) -> Any:
    """This is tanh, an S-curve that runs from -1 to 1. Between which values must a probability
    lie?"""
    return np.tanh(t)


@mistake("sigmoid", slide=62)
def sigmoid_between_minus_one_and_one(t: Vector) -> Any:
    """Your curve is the sigmoid stretched to run from -1 to 1, which is tanh(t/2). Between which
    values must a probability lie?"""
    return np.tanh(t / 2)


@mistake("sigmoid", slide=62)
def sigmoid_twice_as_steep(t: Vector) -> Any:
    """Your result is the sigmoid of 2t. If you went through tanh, what should its argument be?"""
    return sigmoid(2 * t)


@mistake("sigmoid", slide=62)
def sigmoid_derivative(t: Vector) -> Any:
    """This is the slope of the sigmoid, which peaks at 0.25. What should the sigmoid itself be at t
    = 0?"""
    return sigmoid(t) * sigmoid(-t)


@mistake("sigmoid", slide=62)
def sigmoid_squared_denominator(t: Vector) -> Any:
    """Your result is the square of the sigmoid. Is anything squared in the formula?"""
    return sigmoid(t) ** 2


@mistake("sigmoid", slide=62)
def sigmoid_softmax(t: Vector) -> Any:
    """This is the softmax: your entries add up to 1. Should one sample's probability depend on the
    other samples' logits?"""
    return np.exp(t) / np.exp(t).sum()


@mistake("sigmoid", slide=62)
def sigmoid_summed_denominator(t: Vector) -> Any:
    """Your denominator adds up the exponentials of all the entries. Should one sample's probability
    depend on the other samples' logits?"""
    return np.exp(t) / (1 + np.exp(t).sum())


@mistake("sigmoid", slide=62)
def sigmoid_maximum_subtracted(t: Vector) -> Any:
    """The largest logit has been subtracted from every entry. That is harmless in a softmax, but
    should one sample's sigmoid depend on the others?"""
    return sigmoid(t - t.max())


@mistake("sigmoid", slide=62)
def sigmoid_logarithm(t: Vector) -> Any:
    """This is the logarithm of the sigmoid, which is always negative. What turns it back into a
    probability?"""
    return np.log(sigmoid(t))


@mistake("sigmoid", slide=62)
def sigmoid_softplus(t: Vector) -> Any:
    """This is ln(1 + e^t), which grows without limit. Is there a logarithm in the sigmoid?"""
    return np.logaddexp(0, t)


@mistake("sigmoid", slide=62)
def sigmoid_logit(t: Vector) -> Any:
    """This is ln(t / (1 - t)), the sigmoid's inverse, which turns a probability into a logit. Which
    way round do you need?"""
    return np.log(t / (1 - t))


@mistake("sigmoid", slide=62)
def sigmoid_logits_clipped_at_five(t: Vector) -> Any:
    """Your curve goes flat beyond t = -5 and t = 5. Does anything overflow that early?"""
    return sigmoid(np.clip(t, -5, 5))


@mistake("sigmoid", slide=62)
def sigmoid_logits_clipped_at_six(t: Vector) -> Any:
    """Your curve goes flat beyond t = -6 and t = 6. Does anything overflow that early?"""
    return sigmoid(np.clip(t, -6, 6))


@mistake("sigmoid", slide=62)
def sigmoid_clipped_to_a_hundredth(t: Vector) -> Any:
    """Your result never goes below 0.01 or above 0.99. How close to 0 and 1 should the sigmoid be
    able to get?"""
    return np.clip(sigmoid(t), 0.01, 0.99)


@mistake("sigmoid", slide=62)
def sigmoid_clipped_to_a_thousandth(t: Vector) -> Any:
    """Your result never goes below 0.001 or above 0.999. How close to 0 and 1 should the sigmoid be
    able to get?"""
    return np.clip(sigmoid(t), 0.001, 0.999)


@mistake("sigmoid", slide=62)
def sigmoid_first_entry_only(t: Vector) -> Any:
    """You return the sigmoid of the first entry alone. Is there a `return` inside a loop, or an
    index that should not be there?"""
    return sigmoid(t)[0]


@mistake("sigmoid", slide=62)
def sigmoid_last_entry_only(t: Vector) -> Any:
    """You return the sigmoid of the last entry alone. Does a loop overwrite its result where it
    should collect it?"""
    return sigmoid(t)[-1]


@mistake("sigmoid", slide=62)
def sigmoid_averaged(t: Vector) -> Any:
    """You return one number, the mean of the right results. How many results should N logits
    give?"""
    return sigmoid(t).mean()


@mistake("sigmoid", slide=62)
def sigmoid_exponential_form_not_bracketed(t: Vector) -> Any:
    """Your result is e^t + e^t, as Python divides before it adds. Is the whole denominator in
    brackets?"""
    return 2 * np.exp(t)


@mistake("sigmoid", slide=62)
def sigmoid_one_subtracted(t: Vector) -> Any:
    """Your result is 1 / (e^(-t) - 1), which is infinite at t = 0. Is the 1 added or subtracted?"""
    return 1 / (np.exp(-t) - 1)


@mistake("sigmoid", slide=62)
def sigmoid_times_the_logit(t: Vector) -> Any:
    """Your result is t times the sigmoid. What is the formula's numerator?"""
    return t * sigmoid(t)


@mistake("sigmoid", slide=62)
def sigmoid_logit_outside_exponential(t: Vector) -> Any:
    """Your result is 1 / (1 + t/e): the exponent is just -1. Is t inside the exponential's
    brackets?"""
    return 1 / (1 + t / np.e)


@mistake("sigmoid", slide=62)
def sigmoid_logarithm_for_exponential(t: Vector) -> Any:
    """Your result is 1 / (1 + ln(-t)), which is `nan` for a positive t. Which NumPy function raises
    e to a power?"""
    return 1 / (1 + np.log(-t))


@mistake("sigmoid", slide=62)
def sigmoid_of_the_sum(t: Vector) -> Any:
    """You return one number, the sigmoid of the sum of the logits. How many results should N logits
    give?"""
    return sigmoid(t.sum())


@mistake("shift_and_stretch", slide=62)
def shift_and_stretch_sign_lost() -> dict[str, float]:
    """Put this number into b + w1 x. Does the logit come to 0 at the midpoint?"""
    return {"midpoint": -2.5, "shifted b": -6}


@mistake("shift_and_stretch", slide=62)
def shift_and_stretch_slope_ignored() -> dict[str, float]:
    """This would be right if w1 were 1. Where is b + w1 x equal to 0 when w1 is 2?"""
    return {"midpoint": 5, "shifted b": 3}


@mistake("shift_and_stretch", slide=62)
def shift_and_stretch_logit_set_to_a_half() -> dict[str, float]:
    """This makes the logit 0.5. Which logit makes the probability 0.5?"""
    return {"midpoint": 2.75, "shifted b": 6.5}


@mistake("shift_and_stretch", slide=62)
def shift_and_stretch_bias_taken_as_midpoint() -> dict[str, float]:
    """The bias is not the midpoint itself. Which x makes b + w1 x equal to 0?"""
    return {"midpoint": -5, "shifted b": -3}


@mistake("shift_and_stretch", slide=62)
def shift_and_stretch_steeper_not_wider() -> dict[str, float]:
    """Look at the right-hand picture. Does a larger w1 make the curve wider, or steeper?"""
    return {"stretched w1": 8}


@mistake("predict_probability", slide=62)
def predict_probability_logits(X: Matrix, w: Vector) -> Any:
    """These are the logits, which can be any real number. What turns them into probabilities?"""
    return X @ w


@mistake("predict_probability", slide=58)
def predict_probability_classes(X: Matrix, w: Vector) -> Any:
    """These are classes, 0 or 1. What did you have before the threshold?"""
    return (X @ w >= 0).astype(int)


@mistake("predict_probability", slide=58)
def predict_probability_of_class_zero(X: Matrix, w: Vector) -> Any:
    """These are the probabilities of class 0. Is there a minus too many, or one too few?"""
    return sigmoid(-X @ w)


@mistake("predict_probability", slide=62)
def predict_probability_elementwise(X: Matrix, w: Vector) -> Any:
    """Your result has an entry for every entry of X, because `*` multiplies without adding up.
    Which product gives one logit for each row?"""
    return sigmoid(X * w)


@mistake("predict_probability", slide=62)
def predict_probability_bias_left_out(X: Matrix, w: Vector) -> Any:
    """Your logits leave out the bias. Which column of X does `w[0]` belong to?"""
    return sigmoid(X[:, 1:] @ w[1:])


@mistake("predict_probability", slide=62)
def predict_probability_bias_twice(X: Matrix, w: Vector) -> Any:
    """The bias is in your logits twice. What does the column of ones already do?"""
    return sigmoid(X @ w + w[0])


@mistake("predict_probability", slide=62)
def predict_probability_one_feature_only(X: Matrix, w: Vector) -> Any:
    """Only the bias and the first feature reach your logits. What if X has more columns?"""
    return sigmoid(X[:, :2] @ w[:2])


@mistake("predict_probability", slide=62)
def predict_probability_sigmoid_first(X: Matrix, w: Vector) -> Any:
    """You apply the sigmoid to X, and the weights afterwards. Which comes first?"""
    return sigmoid(X) @ w


@mistake("predict_probability", slide=58)
def predict_probability_both_classes(X: Matrix, w: Vector) -> Any:
    """You return a column for each class. Which class's probability is asked for?"""
    return np.c_[sigmoid(-X @ w), sigmoid(X @ w)]


@mistake("true_class_probability", slide=64)
def true_class_probability_always_class_one(y: Vector, p: Vector) -> Any:
    """This is p unchanged, the probability of class 1. What was given to the true class when the
    label is 0?"""
    return p


@mistake("true_class_probability", slide=65)
def true_class_probability_wrong_class(y: Vector, p: Vector) -> Any:
    """These are the probabilities of the class that each sample is not in. For which label is p
    itself the answer?"""
    return np.abs(y - p)


@mistake("true_class_probability", slide=65)
def true_class_probability_favoured_class(y: Vector, p: Vector) -> Any:
    """This is the probability of whichever class the model favours. Should the choice depend on p,
    or on the label?"""
    return np.maximum(p, 1 - p)


@mistake("true_class_probability", slide=64)
def true_class_probability_class_zero_gets_nothing(y: Vector, p: Vector) -> Any:
    """Samples of class 0 all come out as 0. How long is the bar above the curve?"""
    return y * p


@mistake("true_class_probability", slide=64)
def true_class_probability_class_one_only(y: Vector, p: Vector) -> Any:
    """Only the samples of class 1 are left. What belongs in the places of the others?"""
    return p[y == 1]


@mistake("true_class_probability", slide=66)
def true_class_probability_grouped_by_class(y: Vector, p: Vector) -> Any:
    """The numbers are right, but the samples of class 1 have moved to the front. How can each stay
    in its place?"""
    return np.r_[p[y == 1], 1 - p[y == 0]]


@mistake("true_class_probability", slide=68)
def true_class_probability_losses(y: Vector, p: Vector) -> Any:
    """These are already the losses. What did you have before the logarithm?"""
    return _losses(y, p)


@mistake("true_class_probability", slide=66)
def true_class_probability_averaged(y: Vector, p: Vector) -> Any:
    """This is the mean of the right numbers. How many should N samples give?"""
    return reference.true_class_probability(y, p).mean()


@mistake("log_loss", slide=67)
def log_loss_negative(y: Vector, p: Vector) -> Any:
    """Your result is minus the loss. The logarithm of a probability is negative: how many minus
    signs make it a positive cost?"""
    return -log_loss(y, p)


@mistake("log_loss", slide=68)
def log_loss_summed(y: Vector, p: Vector) -> Any:
    """Your result is the total of the samples' losses, so it grows with N. What does the formula
    divide by?"""
    return _losses(y, p).sum()


@mistake("log_loss", slide=69)
def log_loss_log_likelihood(y: Vector, p: Vector) -> Any:
    """Your result is the log-likelihood: a sum, and negative. Which two things stand in front of
    the formula's sum?"""
    return -_losses(y, p).sum()


@mistake("log_loss", slide=69)
def log_loss_halved(y: Vector, p: Vector) -> Any:
    """Your result is exactly half the loss. Some courses halve the squared error, and a mean over
    both classes' terms halves too. Is the log loss divided by N, or by 2N?"""
    return log_loss(y, p) / 2


@mistake("log_loss", slide=69)
def log_loss_doubled(y: Vector, p: Vector) -> Any:
    """Your result is exactly twice the loss, which statisticians call the mean deviance. Is there a
    2 in the formula?"""
    return 2 * log_loss(y, p)


@mistake("log_loss", slide=69)
def log_loss_divided_twice(y: Vector, p: Vector) -> Any:
    """Your result is the loss divided by N once more. Does a mean still need dividing?"""
    return log_loss(y, p) / len(y)


@mistake("log_loss", slide=69)
def log_loss_ten_samples(y: Vector, p: Vector) -> Any:
    """You divide the total by 10, whatever the number of samples. Where can you read N from?"""
    return _losses(y, p).sum() / 10


@mistake("log_loss", slide=69)
def log_loss_n_minus_one(y: Vector, p: Vector) -> Any:
    """You divide the total by N - 1, as for a sample variance. What does a plain mean divide by?"""
    return _losses(y, p).sum() / (len(y) - 1)


@mistake("log_loss", slide=69)
def log_loss_n_plus_one(y: Vector, p: Vector) -> Any:
    """You divide the total by N + 1. How many samples are there?"""
    return _losses(y, p).sum() / (len(y) + 1)


@mistake("log_loss", slide=69)
def log_loss_base_two(y: Vector, p: Vector) -> Any:
    """Your loss is in bits: it uses logarithms to base 2. Which base do we use?"""
    return log_loss(y, p) / np.log(2)


@mistake("log_loss", slide=69)
def log_loss_base_ten(y: Vector, p: Vector) -> Any:
    """Your loss uses logarithms to base 10, like a calculator's log key. Which base do we use?"""
    return log_loss(y, p) / np.log(10)


@mistake("log_loss", slide=68)
def log_loss_not_averaged(y: Vector, p: Vector) -> Any:
    """You return each sample's loss. How do they become one number?"""
    return _losses(y, p)


@mistake("log_loss", slide=68)
def log_loss_divided_but_not_summed(y: Vector, p: Vector) -> Any:
    """You return each sample's loss divided by N. Where is the formula's sum?"""
    return _losses(y, p) / len(y)


@mistake("log_loss", slide=69)
def log_loss_class_one_term_only(y: Vector, p: Vector) -> Any:
    """Only the term y ln p is there, so samples of class 0 cost nothing. What should they cost?"""
    return -np.mean(y * np.log(p))


@mistake("log_loss", slide=69)
def log_loss_class_one_term_summed(y: Vector, p: Vector) -> Any:
    """This is the sum of -y ln p alone. What should samples of class 0 cost, and what does the
    formula divide by?"""
    return -np.sum(y * np.log(p))


@mistake("log_loss", slide=69)
def log_loss_class_one_samples_only(y: Vector, p: Vector) -> Any:
    """This is the mean loss of the samples of class 1 alone. What should those of class 0 cost?"""
    return -np.sum(y * np.log(p)) / y.sum()


@mistake("log_loss", slide=69)
def log_loss_class_zero_term_only(y: Vector, p: Vector) -> Any:
    """Only the term (1 - y) ln(1 - p) is there, so samples of class 1 cost nothing. What should
    they cost?"""
    return -np.mean((1 - y) * np.log(1 - p))


@mistake("log_loss", slide=67)
def log_loss_labels_ignored(y: Vector, p: Vector) -> Any:
    """Your result is the mean of -ln p, whatever the labels. What probability was given to the true
    class when y is 0?"""
    return -np.mean(np.log(p))


@mistake("log_loss", slide=69)
def log_loss_minus_on_first_term_only(y: Vector, p: Vector) -> Any:
    """Samples of class 0 lower your loss: their term has the wrong sign. Does the minus in front
    cover both terms?"""
    return np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_minus_on_second_term_only(y: Vector, p: Vector) -> Any:
    """Samples of class 1 lower your loss: their term has the wrong sign. Does the minus in front
    cover both terms?"""
    return np.mean(y * np.log(p) - (1 - y) * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_only_first_term_divided(y: Vector, p: Vector) -> Any:
    """The term for class 1 is divided by N, and the term for class 0 is not. Do your brackets
    enclose both?"""
    return -np.mean(y * np.log(p)) - np.sum((1 - y) * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_only_second_term_divided(y: Vector, p: Vector) -> Any:
    """The term for class 0 is divided by N, and the term for class 1 is not. Do your brackets
    enclose both?"""
    return -np.sum(y * np.log(p)) - np.mean((1 - y) * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_factor_on_first_term_only(y: Vector, p: Vector) -> Any:
    """The factor -1/N reaches only the term for class 1. Do your brackets enclose both terms?"""
    return -np.mean(y * np.log(p)) + np.sum((1 - y) * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_one_minus_log(y: Vector, p: Vector) -> Any:
    """Your second term has 1 - ln p. Is the subtraction inside the logarithm, or outside it?"""
    return -np.mean(y * np.log(p) + (1 - y) * (1 - np.log(p)))


@mistake("log_loss", slide=69)
def log_loss_label_not_bracketed(y: Vector, p: Vector) -> Any:
    """Your second term is 1 - y ln(1 - p), as Python multiplies before it subtracts. What should
    multiply the logarithm?"""
    return -np.mean(y * np.log(p) + 1 - y * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_label_not_complemented(y: Vector, p: Vector) -> Any:
    """Both of your terms are multiplied by y, so samples of class 0 cost nothing. What switches the
    second term on?"""
    return -np.mean(y * np.log(p) + y * np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_log_of_one_plus_p(y: Vector, p: Vector) -> Any:
    """Your second term has ln(1 + p), which is what `np.log1p(p)` means. What is the probability of
    class 0?"""
    return -np.mean(y * np.log(p) + (1 - y) * np.log1p(p))


@mistake("log_loss", slide=69)
def log_loss_both_terms_always(y: Vector, p: Vector) -> Any:
    """Every sample pays both -ln p and -ln(1 - p). How does its label switch one of them off?"""
    return -np.mean(np.log(p) + np.log(1 - p))


@mistake("log_loss", slide=69)
def log_loss_classes_exchanged(y: Vector, p: Vector) -> Any:
    """Your loss rewards the wrong class: it takes ln p where y is 0, and ln(1 - p) where y is 1.
    Which class is p the probability of?"""
    return log_loss(1 - y, p)


@mistake("log_loss", slide=69)
def log_loss_log_of_zero(y: Vector, p: Vector) -> Any:
    """Your result is infinite, so somewhere you take the logarithm of 0. Is each logarithm given
    the probabilities themselves, and not labels or rounded predictions?"""
    return np.mean(_losses(p, y))


@mistake("log_loss", slide=69)
def log_loss_entropy(y: Vector, p: Vector) -> Any:
    """This is the entropy of p, in which the labels play no part. What should multiply each
    logarithm?"""
    return np.mean(_losses(p, p))


@mistake("log_loss", slide=65)
def log_loss_favoured_class(y: Vector, p: Vector) -> Any:
    """You take the probability of whichever class the model favours, so it is never wrong. What
    should decide between p and 1 - p?"""
    return -np.mean(np.log(np.maximum(p, 1 - p)))


@mistake("log_loss", slide=69)
def log_loss_sigmoid_again(y: Vector, p: Vector) -> Any:
    """You pass p through the sigmoid first. Is p a logit, or already a probability?"""
    return log_loss(y, sigmoid(p))


@mistake("log_loss", slide=68)
def log_loss_log_of_the_mean(y: Vector, p: Vector) -> Any:
    """You average the true-class probabilities and then take one logarithm. Which comes first?"""
    return -np.log(reference.true_class_probability(y, p).mean())


@mistake("log_loss", slide=67)
def log_loss_no_logarithm(y: Vector, p: Vector) -> Any:
    """Your result is minus the mean probability of the true class. Which function makes a
    probability near 0 cost a great deal?"""
    return -reference.true_class_probability(y, p).mean()


@mistake("log_loss", slide=67)
def log_loss_mean_probability(y: Vector, p: Vector) -> Any:
    """Your result is the mean probability of the true class, which is high for good predictions.
    Which function turns a probability into a loss?"""
    return reference.true_class_probability(y, p).mean()


@mistake("log_loss", slide=67)
def log_loss_absolute_error(y: Vector, p: Vector) -> Any:
    """Your result follows the mean of |y - p|, which charges too little for a confident mistake. Do
    you take logarithms, and are they of the probabilities?"""
    return np.mean(np.abs(y - p))


@mistake("log_loss", slide=67)
def log_loss_squared_error(y: Vector, p: Vector) -> Any:
    """This is the mean squared error, under which no mistake costs more than 1. Which function
    makes a confident mistake cost a great deal?"""
    return np.mean((y - p) ** 2)


@mistake("log_loss", slide=60)
def log_loss_error_rate(y: Vector, p: Vector) -> Any:
    """Your result follows the fraction of samples classified wrongly, so a near miss costs as much
    as a confident mistake. Should p be rounded, or compared with a threshold?"""
    return np.mean((p >= 0.5) != y)


@mistake("log_loss", slide=69)
def log_loss_every_label_with_every_probability(y: Vector, p: Vector) -> Any:
    """This is the mean of an N x N table, which pairs every label with every probability. Is one of
    `y` and `p` a column while the other is flat?"""
    return np.mean(_losses(y[:, None], p))


@mistake("log_loss", slide=69)
def log_loss_table_divided_by_n(y: Vector, p: Vector) -> Any:
    """This is the sum of an N x N table, divided by N: every label meets every probability. Is one
    of `y` and `p` a column while the other is flat?"""
    return np.sum(_losses(y[:, None], p)) / len(y)


@mistake("log_loss", slide=68)
def log_loss_class_means_added(y: Vector, p: Vector) -> Any:
    """You average each class by itself and add the two means. Should every sample count the
    same?"""
    return sum(_losses(y, p)[y == label].sum() / np.sum(y == label) for label in (0, 1))


@mistake("log_loss", slide=68)
def log_loss_class_means_averaged(y: Vector, p: Vector) -> Any:
    """You average each class by itself and then the two means, so the smaller class counts for
    more. Should every sample count the same?"""
    return sum(_losses(y, p)[y == label].sum() / np.sum(y == label) for label in (0, 1)) / 2


@mistake("log_loss", slide=69)
def log_loss_labels_and_probabilities_exchanged(y: Vector, p: Vector) -> Any:
    """You take the logarithms of the labels, kept off 0 and 1 by a guard, and multiply them by p.
    Which argument holds the probabilities?"""
    return np.mean(_losses(p, np.clip(y, 1e-15, 1 - 1e-15)))


@mistake("log_loss", slide=69)
def log_loss_always_nan(y: Vector, p: Vector) -> Any:
    """Your result is always `nan`, as from the logarithm of a negative number, or 0 times ln 0. Is
    everything inside your logarithms between 0 and 1?"""
    return np.nan


@mistake("log_loss", slide=69)
def log_loss_always_zero(y: Vector, p: Vector) -> Any:
    """Your result is always 0. One of the formula's two terms is 0 for every sample: are they
    added, or multiplied? And is the total ever updated, or cut to a whole number?"""
    return 0.0


@mistake("log_loss", slide=67)
def log_loss_likelihood(y: Vector, p: Vector) -> Any:
    """This is the likelihood, the product of the true-class probabilities. Which function turns a
    probability into a loss?"""
    return np.prod(reference.true_class_probability(y, p))


@mistake("log_loss", slide=69)
def log_loss_labels_inverted_bitwise(y: Vector, p: Vector) -> Any:
    """Your second term is multiplied by `~y`, which for the integers 0 and 1 is -1 and -2. What
    should it be multiplied by?"""
    return -np.mean(y * np.log(p) + ~y * np.log(1 - p))


@mistake("log_loss", slide=66)
def log_loss_labels_as_positions(y: Vector, p: Vector) -> Any:
    """You use the labels as positions in `p`, so only its first two entries are read. How do you
    pick out the samples with a given label?"""
    return -np.mean(np.log(p[y]))


@mistake("log_loss", slide=69)
def log_loss_log_of_one(y: Vector, p: Vector) -> Any:
    """Your second term is ln 1 minus p, as if a bracket closed too early. What is the logarithm
    taken of?"""
    return -np.mean(y * np.log(p) - p)


@mistake("log_loss", slide=68)
def log_loss_median(y: Vector, p: Vector) -> Any:
    """This is the median of the samples' losses, which ignores the worst mistakes. Which average
    does the formula take?"""
    return np.median(_losses(y, p))


@mistake("log_loss", slide=69)
def log_loss_first_sample_only(y: Vector, p: Vector) -> Any:
    """Your result is the loss of the first sample alone. Is there a `return` inside the loop?"""
    return _losses(y, p)[0]


@mistake("log_loss", slide=69)
def log_loss_first_sample_divided(y: Vector, p: Vector) -> Any:
    """Your result is the first sample's loss divided by N. Is there a `return` inside the loop?"""
    return _losses(y, p)[0] / len(y)


@mistake("log_loss", slide=69)
def log_loss_last_sample_only(y: Vector, p: Vector) -> Any:
    """Your result is the loss of the last sample alone. Does your loop add to a total, or overwrite
    it?"""
    return _losses(y, p)[-1]


@mistake("log_loss", slide=69)
def log_loss_last_sample_divided(y: Vector, p: Vector) -> Any:
    """Your result is the last sample's loss divided by N. Does your loop add to the total, or
    overwrite it?"""
    return _losses(y, p)[-1] / len(y)


@mistake("log_loss", slide=69)
def log_loss_first_sample_skipped(y: Vector, p: Vector) -> Any:
    """The first sample is missing from your total. The formula counts from 1: where does Python
    start?"""
    return _losses(y, p)[1:].sum() / len(y)


@mistake("log_loss", slide=69)
def log_loss_last_sample_skipped(y: Vector, p: Vector) -> Any:
    """The last sample is missing from your total. Where does your `range` or slice stop?"""
    return _losses(y, p)[:-1].sum() / len(y)


@mistake("log_loss", slide=67)
def log_loss_clipped_to_a_tenth(y: Vector, p: Vector) -> Any:
    """You keep p between 0.1 and 0.9, so a confident mistake costs too little. How small can a
    guard against ln 0 be?"""
    return log_loss(y, np.clip(p, 0.1, 0.9))


@mistake("log_loss", slide=67)
def log_loss_clipped_to_a_twentieth(y: Vector, p: Vector) -> Any:
    """You keep p between 0.05 and 0.95, so a confident mistake costs too little. How small can a
    guard against ln 0 be?"""
    return log_loss(y, np.clip(p, 0.05, 0.95))


@mistake("log_loss", slide=67)
def log_loss_tenth_added(y: Vector, p: Vector) -> Any:
    """You add 0.1 inside the logarithms, which changes every sample's loss. How small can a guard
    against ln 0 be?"""
    return -np.mean(np.log(reference.true_class_probability(y, p) + 0.1))


@mistake("log_loss", slide=67)
def log_loss_hundredth_added(y: Vector, p: Vector) -> Any:
    """You add 0.01 inside the logarithms, which changes every sample's loss. How small can a guard
    against ln 0 be?"""
    return -np.mean(np.log(reference.true_class_probability(y, p) + 0.01))


@mistake("log_loss", slide=67)
def log_loss_thousandth_added(y: Vector, p: Vector) -> Any:
    """You add 0.001 inside the logarithms, which is enough to change the loss. How small can a
    guard against ln 0 be?"""
    return -np.mean(np.log(reference.true_class_probability(y, p) + 0.001))


@mistake("log_loss", slide=69)
def log_loss_needs_both_classes(y: Vector, p: Vector) -> Any:
    """It is right when both classes occur, and raises an error when the labels are all the same.
    Does something work out the classes from `y`, as scikit-learn does unless it is given
    `labels`?"""
    if y.min() == y.max():
        raise ValueError("only one label")
    return log_loss(y, p)


@mistake("loss_at_zero", slide=62)
def loss_at_zero_zero() -> float:
    """Zero weights do not mean zero loss. What probability does a logit of 0 give?"""
    return 0


@mistake("loss_at_zero", slide=67)
def loss_at_zero_probability() -> float:
    """This is the probability that every sample gets. What loss does that probability earn?"""
    return 0.5


@mistake("loss_at_zero", slide=68)
def loss_at_zero_summed() -> float:
    """This is the total over the ten points. Is the log loss a sum, or a mean?"""
    return 10 * np.log(2)


@mistake("loss_at_zero", slide=69)
def loss_at_zero_base_ten() -> float:
    """This uses the logarithm to base 10, like a calculator's log key. Which base do we use?"""
    return np.log10(2)


@mistake("loss_at_zero", slide=69)
def loss_at_zero_base_two() -> float:
    """This is the loss in bits, with logarithms to base 2. Which base do we use?"""
    return 1


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_summed(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is the gradient of the total loss, so it grows with N. Some courses use that. What does
    our loss divide by?"""
    return X.T @ _errors(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_sign(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result is minus the gradient: it points downhill. Is the error the probability minus the
    label, or the other way round?"""
    return -log_loss_gradient(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_of_log_likelihood(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is the gradient of the log-likelihood, which some courses climb: it is -N times ours.
    Which way round is our error, and what do we divide by?"""
    return -X.T @ _errors(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_doubled(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result is twice the gradient. The 2 in the MSE's gradient came from a square. Is there
    one in the log loss?"""
    return 2 * log_loss_gradient(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_halved(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result is half the gradient. Is the log loss divided by N, or by 2N?"""
    return log_loss_gradient(X, y, w) / 2


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_divided_twice(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result is the gradient divided by N once more. Does a mean still need dividing?"""
    return log_loss_gradient(X, y, w) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_divided_by_weights(X: Matrix, y: Vector, w: Vector) -> Any:
    """You divide by the number of weights, which is the number of columns of X. What does N
    count?"""
    return X.T @ _errors(X, y, w) / len(w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_divided_by_all_entries(X: Matrix, y: Vector, w: Vector) -> Any:
    """You divide by the number of entries in X, rows times columns. What does N count?"""
    return X.T @ _errors(X, y, w) / X.size


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_n_minus_one(X: Matrix, y: Vector, w: Vector) -> Any:
    """You divide by N - 1. What does the mean in the loss divide by?"""
    return X.T @ _errors(X, y, w) / (len(y) - 1)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_ten_samples(X: Matrix, y: Vector, w: Vector) -> Any:
    """You divide by 10, whatever the number of samples. Where can you read N from?"""
    return X.T @ _errors(X, y, w) / 10


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_no_sigmoid(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors are Xw - y, as in linear regression. What turns the logits into probabilities?"""
    return X.T @ (X @ w - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_of_mse(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is the gradient of linear regression's MSE. What is the prediction here, and is there
    still a 2?"""
    return 2 * X.T @ (X @ w - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_extra_slope(X: Matrix, y: Vector, w: Vector) -> Any:
    """Each of your errors is multiplied by p(1 - p), as for the squared error of a sigmoid. What
    cancels that factor in the log loss?"""
    p = sigmoid(X @ w)
    return X.T @ ((p - y) * p * (1 - p)) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_slope_left_out(X: Matrix, y: Vector, w: Vector) -> Any:
    """Each of your errors is divided by p(1 - p), so the chain rule is one link short. What is the
    slope of the sigmoid?"""
    p = sigmoid(X @ w)
    return X.T @ ((p - y) / (p * (1 - p))) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_slope_for_probability(X: Matrix, y: Vector, w: Vector) -> Any:
    """You subtract the labels from p(1 - p), the slope of the sigmoid. What should they be
    subtracted from?"""
    p = sigmoid(X @ w)
    return X.T @ (p * (1 - p) - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_with_respect_to_p(X: Matrix, y: Vector, w: Vector) -> Any:
    """These are the slopes of the samples' losses with respect to p, one for each sample. How does
    the chain rule carry them back to the weights?"""
    p = sigmoid(X @ w)
    return (p - y) / (p * (1 - p))


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_errors_only(X: Matrix, y: Vector, w: Vector) -> Any:
    """These are the errors, one for each sample. Which matrix turns them into one number for each
    weight?"""
    return _errors(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_mean_error(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is the mean error, which is only the bias's entry of the gradient. What do the other
    weights' entries multiply the errors by?"""
    return _errors(X, y, w).mean()


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_entries_added(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your one number is the sum of the gradient's entries. Should you add over everything, or only
    over the samples?"""
    return log_loss_gradient(X, y, w).sum()


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_entries_averaged(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your one number is the mean of the gradient's entries. Should you average over everything, or
    only over the samples?"""
    return log_loss_gradient(X, y, w).mean()


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_summed_then_averaged(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your one number is the mean, over the weights, of the summed gradient. The matrix product has
    already added up the samples: what is left to do?"""
    return np.mean(X.T @ _errors(X, y, w))


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_elementwise(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your matrix holds every sample's contribution separately, because `*` multiplies without
    adding up. Which product also sums over the samples?"""
    return X.T * _errors(X, y, w) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_rows_not_added(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your matrix has a row for each sample's contribution. Where are the rows added up?"""
    return X * _errors(X, y, w)[:, None] / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_mean_along_rows(X: Matrix, y: Vector, w: Vector) -> Any:
    """You average across the columns of X, which leaves a number for each sample. Along which axis
    do the samples lie?"""
    return np.mean(X * _errors(X, y, w)[:, None], axis=1)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_sum_along_rows(X: Matrix, y: Vector, w: Vector) -> Any:
    """You add across the columns of X, which leaves a number for each sample. Along which axis do
    the samples lie?"""
    return np.sum(X * _errors(X, y, w)[:, None], axis=1) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_means_multiplied(X: Matrix, y: Vector, w: Vector) -> Any:
    """You multiply the mean error by the mean of each column. Should each sample's error meet its
    own row before you average?"""
    return X.mean(axis=0) * _errors(X, y, w).mean()


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_labels_as_column(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors form an N x N table, as when a column of labels is subtracted from flat
    probabilities. Which shapes do the two have?"""
    return X.T @ (sigmoid(X @ w) - y[:, None]) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_probabilities_as_column(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors form an N x N table, as when flat labels are subtracted from a column of
    probabilities. Which shapes do the two have?"""
    return X.T @ (sigmoid(X @ w)[:, None] - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_not_transposed(X: Matrix, y: Vector, w: Vector) -> Any:
    """A matrix product does not fit: a length of N meets a length of n + 1. X has a row for each
    sample. Which way round must it be to meet the weights, and which to meet the errors?"""
    return X @ _errors(X, y, w) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_not_transposed_in_dot(X: Matrix, y: Vector, w: Vector) -> Any:
    """X has n + 1 columns and there are N errors, so `dot` cannot pair them. Which way round must X
    be?"""
    return np.dot(X, _errors(X, y, w)) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_samples_as_columns_in_dot(X: Matrix, y: Vector, w: Vector) -> Any:
    """`dot` cannot form the logits: some courses keep a sample in each column. Ours are rows, so on
    which side of X does w go?"""
    return np.dot(X, sigmoid(np.dot(w, X)) - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_augmented_again(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your matrix has one more column than there are weights. Does X already have its ones?"""
    return log_loss_gradient(np.c_[np.ones(len(X)), X], y, w)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_augmented_again_in_dot(X: Matrix, y: Vector, w: Vector) -> Any:
    """`dot` is given one more column than there are weights. Does X already have its ones?"""
    return np.dot(np.c_[np.ones(len(X)), X], w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_labels_inside_sigmoid(X: Matrix, y: Vector, w: Vector) -> Any:
    """You take the sigmoid of Xw - y. Is the label subtracted from the logit, or from the
    probability?"""
    return X.T @ sigmoid(X @ w - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_sigmoid_first(X: Matrix, y: Vector, w: Vector) -> Any:
    """You apply the sigmoid to X, and the weights afterwards. Which comes first?"""
    return X.T @ (sigmoid(X) @ w - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_sigmoid_twice(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your probabilities have been through the sigmoid twice. Are they probabilities after the
    first time?"""
    return X.T @ (sigmoid(sigmoid(X @ w)) - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_mirrored_sigmoid(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your probabilities are those of class 0, the sigmoid of -Xw. Is there a minus too many, or
    one too few?"""
    return X.T @ (sigmoid(-X @ w) - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_sigmoid_not_bracketed(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your probabilities are 1 + e^(-t), which is above 1. Is the whole denominator of the sigmoid
    in brackets?"""
    return X.T @ (1 + np.exp(-X @ w) - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_only_labels_divided(X: Matrix, y: Vector, w: Vector) -> Any:
    """Only the labels are divided by N. Do your brackets enclose the whole error?"""
    return X.T @ (sigmoid(X @ w) - y / len(y))


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_labels_left_out(X: Matrix, y: Vector, w: Vector) -> Any:
    """The labels play no part in your result. What is each probability compared with?"""
    return X.T @ sigmoid(X @ w) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_labels_added(X: Matrix, y: Vector, w: Vector) -> Any:
    """You add the labels to the probabilities. What should the error of a perfect prediction be?"""
    return X.T @ (sigmoid(X @ w) + y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_classes_exchanged(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors are p - (1 - y), as if p were the probability of class 0. Which class is it
    for?"""
    return log_loss_gradient(X, 1 - y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_true_class_for_probability(X: Matrix, y: Vector, w: Vector) -> Any:
    """You subtract the labels from the probability of the true class. Which class's probability
    does the formula use?"""
    return X.T @ (reference.true_class_probability(y, sigmoid(X @ w)) - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_absolute_errors(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors have lost their signs. How would the gradient know whether a probability is too
    high or too low?"""
    return X.T @ np.abs(_errors(X, y, w)) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_squared_errors(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors are squared, so they have lost their signs. Is there a square in the gradient's
    formula?"""
    return X.T @ _errors(X, y, w) ** 2 / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_thresholded(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your errors use predicted classes, 0 or 1, as the perceptron does. What should the labels be
    subtracted from?"""
    return X.T @ ((X @ w >= 0) - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_signed_formula(X: Matrix, y: Vector, w: Vector) -> Any:
    """Samples of class 0 add nothing to your result, as in the formula for labels of -1 and +1, or
    the gradient of y ln p alone. With our labels, what error does a sample of class 0 have?"""
    return X.T @ (y * _errors(X, y, w)) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_signed_labels(X: Matrix, y: Vector, w: Vector) -> Any:
    """You subtract labels of -1 and +1 from the probabilities. Which labels does this formula
    expect?"""
    return log_loss_gradient(X, 2 * y - 1, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_bias_entry_missing(X: Matrix, y: Vector, w: Vector) -> Any:
    """The entries for the features are right, and the bias's is missing. How many weights are
    there?"""
    return log_loss_gradient(X, y, w)[1:]


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_bias_entry_zero(X: Matrix, y: Vector, w: Vector) -> Any:
    """The entries for the features are right, and the bias's is 0, so it would never learn. Is it
    treated differently in the formula?"""
    return np.r_[0, log_loss_gradient(X, y, w)[1:]]


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_bias_entry_twice(X: Matrix, y: Vector, w: Vector) -> Any:
    """The bias's entry appears twice. What does the column of ones already give you?"""
    return np.r_[_errors(X, y, w).mean(), log_loss_gradient(X, y, w)]


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_bias_not_in_logits(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your logits leave out the bias. Which column of X does `w[0]` belong to?"""
    return X.T @ (sigmoid(X[:, 1:] @ w[1:]) - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_bias_twice_in_logits(X: Matrix, y: Vector, w: Vector) -> Any:
    """The bias is in your logits twice. What does the column of ones already do?"""
    return X.T @ (sigmoid(X @ w + w[0]) - y) / len(y)


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_one_feature_only(X: Matrix, y: Vector, w: Vector) -> Any:
    """It works with one feature only, as on the slides: further columns are ignored. What if X has
    more?"""
    return log_loss_gradient(X[:, :2], y, w[:2])


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_two_entries_only(X: Matrix, y: Vector, w: Vector) -> Any:
    """You return two entries, however many weights there are. How long should the gradient be?"""
    return log_loss_gradient(X, y, w)[:2]


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_weights_ignored(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is the gradient at w = 0, whatever weights are given. Does your function use its
    parameter `w`?"""
    return log_loss_gradient(X, y, 0 * w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_first_sample_only(X: Matrix, y: Vector, w: Vector) -> Any:
    """Only the first sample contributes to your result. Is there a `return` inside the loop?"""
    return X[0] * _errors(X, y, w)[0] / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_last_sample_only(X: Matrix, y: Vector, w: Vector) -> Any:
    """Only the last sample contributes to your result. Does your loop add to the total, or
    overwrite it?"""
    return X[-1] * _errors(X, y, w)[-1] / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_first_sample_skipped(X: Matrix, y: Vector, w: Vector) -> Any:
    """The first sample is missing from your total. The formula counts from 1: where does Python
    start?"""
    return X[1:].T @ _errors(X, y, w)[1:] / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_last_sample_skipped(X: Matrix, y: Vector, w: Vector) -> Any:
    """The last sample is missing from your total. Where does your `range` or slice stop?"""
    return X[:-1].T @ _errors(X, y, w)[:-1] / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_penalised(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result has an extra w/N, from a penalty on the weights such as scikit-learn's. Does our
    loss have one?"""
    return log_loss_gradient(X, y, w) + w / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_penalised_except_bias(X: Matrix, y: Vector, w: Vector) -> Any:
    """Every entry but the bias's has an extra w/N, from a penalty such as scikit-learn's default.
    Does our loss have one?"""
    return log_loss_gradient(X, y, w) + np.r_[0, w[1:]] / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_penalised_by_a_tenth(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result has an extra 0.1 w, from a penalty on the weights. Does our loss have one?"""
    return log_loss_gradient(X, y, w) + 0.1 * w


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_penalised_by_a_hundredth(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result has an extra 0.01 w, from a penalty on the weights. Does our loss have one?"""
    return log_loss_gradient(X, y, w) + 0.01 * w


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_step_of_a_tenth(X: Matrix, y: Vector, w: Vector) -> Any:
    """These are the weights after a step of descent at the rate 0.1. Is this function asked for the
    step, or for the gradient?"""
    return w - 0.1 * log_loss_gradient(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_step_of_a_hundredth(X: Matrix, y: Vector, w: Vector) -> Any:
    """These are the weights after a step of descent at the rate 0.01. Is this function asked for
    the step, or for the gradient?"""
    return w - 0.01 * log_loss_gradient(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_step_of_one(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is w minus the gradient, a whole step of descent. Is this function asked for the step,
    or for the gradient?"""
    return w - log_loss_gradient(X, y, w)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_labels_against_mean_probability(X: Matrix, y: Vector, w: Vector) -> Any:
    """Each label is compared with the mean of all the probabilities, as when an N x N table of
    errors is averaged. Is one of the two a column while the other is flat?"""
    return X.T @ (sigmoid(X @ w).mean() - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_probabilities_against_mean_label(X: Matrix, y: Vector, w: Vector) -> Any:
    """Each probability is compared with the mean of all the labels, as when an N x N table of
    errors is averaged. Is one of the two a column while the other is flat?"""
    return X.T @ (sigmoid(X @ w) - y.mean()) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_same_for_every_weight(X: Matrix, y: Vector, w: Vector) -> Any:
    """Every entry of your result is the mean error, which is right only for the bias. What do the
    other weights' entries multiply the errors by?"""
    return np.full(len(w), _errors(X, y, w).mean())


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_normalised(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result has the gradient's direction, and length 1. Should it not shrink as the minimum
    comes near?"""
    gradient = log_loss_gradient(X, y, w)
    return gradient / np.linalg.norm(gradient)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_divided_inside_loop(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your running total is divided by N after every sample, so the early ones fade away. Should
    the division be inside the loop?"""
    return X.T @ (_errors(X, y, w) / float(len(y)) ** np.arange(len(y), 0, -1))


@mistake("log_loss_gradient", slide=62)
def log_loss_gradient_bias_last(X: Matrix, y: Vector, w: Vector) -> Any:
    """The numbers are right, with the bias's entry at the end. Where is the bias in `w`?"""
    return np.roll(log_loss_gradient(X, y, w), -1)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_weights_added(X: Matrix, y: Vector, w: Vector) -> Any:
    """Your result has an extra w, as from a penalty on the weights. Does our loss have one?"""
    return log_loss_gradient(X, y, w) + w


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_log_probabilities(X: Matrix, y: Vector, w: Vector) -> Any:
    """You subtract the labels from ln p. Does the logarithm survive differentiation?"""
    return X.T @ (np.log(sigmoid(X @ w)) - y) / len(y)


@mistake("log_loss_gradient", slide=69)
def log_loss_gradient_the_loss(X: Matrix, y: Vector, w: Vector) -> Any:
    """This is the log loss itself, one number. How many slopes does its gradient have?"""
    return log_loss(y, sigmoid(X @ w))


@mistake("ten_point_fit", slide=69)
def ten_point_fit_default_penalty() -> dict[str, float]:
    """This is what scikit-learn's `LogisticRegression` gives by default, since it adds a penalty
    that shrinks w1. What does your own descent find, on the log loss alone?"""
    w = np.zeros(2)
    for _ in range(300):
        w = w - 0.5 * (log_loss_gradient(X_ten, y_ten, w) + np.r_[0, w[1]] / len(y_ten))
    return _weights_and_loss(w)


@mistake("ten_point_fit", slide=62)
def ten_point_fit_weights_exchanged() -> dict[str, float]:
    """This is the other weight. Which column of `X_ten` holds the ones?"""
    return {"b": reference.ten_point_fit["w1"], "w1": reference.ten_point_fit["b"]}


@mistake("ten_point_fit", slide=69)
def ten_point_fit_one_step() -> dict[str, float]:
    """This is the result of a single step. Does each pass of your loop start from the weights that
    the last one left?"""
    return _weights_and_loss(reference.descend(1))


@mistake("ten_point_fit", slide=68)
def ten_point_fit_loss_summed() -> dict[str, float]:
    """This is the total loss of the ten points. Is the log loss a sum, or a mean?"""
    return {"loss": 10 * reference.ten_point_fit["loss"]}


@mistake("ten_point_fit", slide=56)
def ten_point_fit_points_counted() -> dict[str, float]:
    """This is the number of points that are right. What fraction of the ten is that?"""
    return {"accuracy": 8}


@mistake("ten_point_fit", slide=56)
def ten_point_fit_error_rate() -> dict[str, float]:
    """This is the fraction of the points that are wrong. What does accuracy count?"""
    return {"accuracy": 0.2}


@mistake("threshold_scores", slide=56)
def threshold_scores_exchanged() -> dict[str, float]:
    """Precision and recall have changed places. Which one divides by the patients who are flagged,
    and which by those who are ill?"""
    return _at_both(
        lambda flagged, ill: flagged[ill].mean(), lambda flagged, ill: ill[flagged].mean()
    )


@mistake("threshold_scores", slide=56)
def threshold_scores_accuracy() -> dict[str, float]:
    """This is the accuracy, which also counts true negatives. Do they appear in either formula?"""
    return _at_both(precision=lambda flagged, ill: np.mean(flagged == ill))


@mistake("threshold_scores", slide=56)
def threshold_scores_miss_rate() -> dict[str, float]:
    """This is the share of the ill patients who are missed. Which of them does recall count?"""
    return {"recall at 0.2": 1 / 7, "recall at 0.8": 4 / 7}


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_through_probabilities(y: Vector, t: Vector) -> Any:
    """It is right on moderate logits, but on extreme ones a probability rounds to 0 or 1, and 0
    times ln 0 is `nan`. Can you work from the logits without forming p?"""
    return np.mean(_losses(y, sigmoid(t)))


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_infinite(y: Vector, t: Vector) -> Any:
    """It is right until a prediction is confidently wrong. Then an exponential overflows, or a
    probability rounds to 0. How can you keep every exponent at or below 0, without forming p?"""
    return np.mean(np.log(1 + np.exp(np.where(y == 1, -t, t))))


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_exponential_of_logit(y: Vector, t: Vector) -> Any:
    """It is right until a logit is large and positive, when e^t overflows. Which form of ln(1 +
    e^a) never has a positive exponent?"""
    return np.mean(np.log(1 + np.exp(t)) - y * t)


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_clipped_at_1e_15(y: Vector, t: Vector) -> Any:
    """Your loss is finite because p is clipped, so no mistake costs more than about 35. What should
    a wrong logit of 800 cost?"""
    return np.mean(_losses(y, np.clip(sigmoid(t), 1e-15, 1 - 1e-15)))


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_clipped_at_1e_12(y: Vector, t: Vector) -> Any:
    """Your loss is finite because p is kept from 0 and 1, so no mistake costs more than about 28.
    What should a wrong logit of 800 cost?"""
    return np.mean(_losses(y, np.clip(sigmoid(t), 1e-12, 1 - 1e-12)))


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_clipped_at_1e_7(y: Vector, t: Vector) -> Any:
    """Your loss is finite because p is kept from 0 and 1, so no mistake costs more than about 16.
    What should a wrong logit of 800 cost?"""
    return np.mean(_losses(y, np.clip(sigmoid(t), 1e-7, 1 - 1e-7)))


@mistake("log_loss_from_logits", slide=69)
def log_loss_from_logits_labels_ignored(y: Vector, t: Vector) -> Any:
    """Every sample is charged as if its label were 0. Which exponent belongs to a label of 1?"""
    return np.mean(np.logaddexp(0, t))


@mistake("log_loss_from_logits", slide=69)
def log_loss_from_logits_signed_formula(y: Vector, t: Vector) -> Any:
    """Every sample of class 0 costs ln 2, as the exponent -y t is meant for labels of -1 and +1.
    Which exponent belongs to a label of 0?"""
    return np.mean(np.logaddexp(0, -y * t))


@mistake("log_loss_from_logits", slide=67)
def log_loss_from_logits_logits_clipped(y: Vector, t: Vector) -> Any:
    """You clip the logits at 500, so no mistake costs more than that. What should a wrong logit of
    800 cost?"""
    return reference.log_loss_from_logits(y, np.clip(t, -500, 500))


@mistake("log_loss_from_logits", slide=69)
def log_loss_from_logits_classes_exchanged(y: Vector, t: Vector) -> Any:
    """Your loss is large when the prediction is right. For a sample of class 1 with a large
    positive logit, which sign should the exponent have?"""
    return reference.log_loss_from_logits(1 - y, t)


@mistake("log_loss_from_logits", slide=69)
def log_loss_from_logits_largest_of_all(y: Vector, t: Vector) -> Any:
    """Every sample is charged the largest a in the array. Which function compares each entry with
    0: `np.max`, or `np.maximum`?"""
    a = np.where(y == 1, -t, t)
    return np.mean(a.max() + np.log1p(np.exp(-np.abs(a))))


@mistake("log_loss_from_logits", slide=68)
def log_loss_from_logits_summed(y: Vector, t: Vector) -> Any:
    """Your result is the total of the samples' losses. What does the log loss divide by?"""
    return len(y) * reference.log_loss_from_logits(y, t)
