"""Practice: the activity of slides 63 to 69."""

import random

import numpy as np

from autograder.checks import Problem, Vector, practice_topic

from . import reference


def _samples(rng: random.Random) -> tuple[Vector, Vector]:
    """Labels and probabilities whose loss rounds the same way from logarithms to 3 decimals."""
    while True:
        y = np.array(rng.sample([0, 1, rng.randint(0, 1)], 3))
        truth = np.array(rng.sample([15, 25, 35, 45, 55, 65, 70, 75, 80, 85, 90, 95], 3))
        p = np.where(y == 1, truth, 100 - truth) / 100
        if abs(100 * reference.log_loss(y, p) % 1 - 0.5) > 0.1:
            return y, p


@practice_topic
def log_loss(rng: random.Random) -> Problem:
    """Work out the log loss of three predictions."""
    y, p = _samples(rng)
    truth = np.round(reference.true_class_probability(y, p), 2)
    costs, loss = -np.log(truth), reference.log_loss(y, p)
    return Problem(
        question=f"""
            Three samples have the labels y. A model gives them the probabilities p of class 1.

                y = {y.tolist()}
                p = {p.tolist()}

            - `"true_class"`: the probability that it gave to each sample's true class.
            - `"loss"`: the log loss, to at least 2 decimals. Keep 3 or more as you work.
        """,
        answer={"true_class": truth, "loss": loss},
        working=f"""
            The true class was given p where the label is 1, and 1 - p where it is 0.

                true_class = {truth.tolist()}

            Each sample costs minus the natural logarithm of that, and the loss is the mean cost.

                loss = -({" + ".join(f"ln {each}" for each in truth)}) / 3
                     = ({" + ".join(f"{each:.4f}" for each in costs)}) / 3
                     = {loss:.4f}
        """,
        mistakes={
            "You used p for every sample. What did the model give to class 0? (slide 64)": {
                "true_class": p,
                "loss": -np.log(p).mean(),
            },
            "The classes are exchanged. Which class is p the probability of? (slide 63)": {
                "true_class": 1 - truth,
                "loss": -np.log(1 - truth).mean(),
            },
            "Samples of class 0 count for nothing here. What is their term? (slide 69)": {
                "true_class": y * p,
                "loss": (y * costs).mean(),
            },
            "That is the total cost. What is it divided by? (slide 68)": {"loss": costs.sum()},
            "That is the logarithm to base 10. Which key gives the natural one?": {
                "loss": loss / np.log(10)
            },
            "That is the logarithm to base 2. Which base do we use?": {"loss": loss / np.log(2)},
            "A loss is never negative. What is the sign of ln p? (slide 67)": {"loss": -loss},
            "You took the logarithm of the mean. Which comes first? (slide 68)": {
                "loss": -np.log(truth.mean())
            },
        },
    )
