"""Practice: the activities of slides 13 and 18."""

import random

import numpy as np

from autograder.checks import Problem, practice_topic

from . import reference

STREETS = ["Ash Road", "Birch Lane", "Cedar Way", "Elm Street", "Oak Hill", "Yew Close"]


@practice_topic
def design_matrix(rng: random.Random) -> Problem:
    """Write X and y, augment X, and make a prediction."""
    streets = rng.sample(STREETS, 5)
    rooms = rng.sample(range(1, 7), 5)
    areas = [15 * each + rng.randint(5, 25) for each in rooms]
    rents = [10 * (30 + area + rng.randint(-9, 9)) for area in areas]
    w = [10 * rng.randint(20, 35), 10 * rng.randint(2, 6), rng.randint(6, 9)]
    X = np.column_stack([rooms, areas])
    augmented = reference.augment(X).astype(int)
    asked = rng.randrange(5)
    prediction = int(augmented[asked] @ w)
    flats = [f"| {s:10} | {r:5} | {a:4} | {y:4} |" for s, r, a, y in zip(streets, *X.T, rents)]
    return Problem(
        question=f"""
            We want to predict a flat's rent from its number of rooms (x₁) and its area (x₂).

            | Flat       | Rooms | Area | Rent |
            |:-----------|------:|-----:|-----:|
            {flats[0]}
            {flats[1]}
            {flats[2]}
            {flats[3]}
            {flats[4]}

            Keep the flats in this order, and write a matrix as a list of its rows.

            - `"X"`: the design matrix, not yet augmented.
            - `"y"`: the vector of labels.
            - `"augmented"`: the augmented design matrix.
            - `"prediction"`: the rent predicted for {streets[asked]} by w = {w}, bias first.
        """,
        answer={"X": X, "y": rents, "augmented": augmented, "prediction": prediction},
        working=f"""
            Each flat is a row and each feature a column, so X is 5 × 2. The rent is what we
            predict, so it goes into y and not into X.

                X = {X.tolist()}
                y = {rents}

            Augmenting gives every flat the feature x₀ = 1, in front, for the bias to multiply.

                augmented = {augmented.tolist()}

            Multiply the row for {streets[asked]} by w, entry by entry, and add.

                prediction = 1 × {w[0]} + {rooms[asked]} × {w[1]} + {areas[asked]} × {w[2]}
                           = {prediction}
        """,
        mistakes={
            "Each of your rows is a feature. What does the lecture put in a row? (slide 9)": {
                "X": X.T,
                "augmented": augmented.T,
            },
            "The rent is in your matrix. Is it known when we come to predict? (slide 11)": {
                "X": np.c_[X, rents],
                "augmented": np.c_[augmented, rents],
            },
            "The features are exchanged. Which one is x₁? (slide 13)": {
                "X": X[:, ::-1],
                "augmented": augmented[:, [0, 2, 1]],
            },
            "Your X already has its ones. Which part asks for those?": {"X": augmented},
            "Nothing has been added. What does the bias multiply? (slide 17)": {"augmented": X},
            "The ones come last. Where in w is the bias? (slide 17)": {
                "augmented": augmented[:, [1, 2, 0]]
            },
            "A feature of 0 wipes out its weight. What keeps the bias? (slide 17)": {
                "augmented": augmented * [0, 1, 1]
            },
            "You added a row of ones. Is the bias a new sample or a new feature? (slide 17)": {
                "augmented": np.vstack([[1, 1], X])
            },
            "The bias is missing from the prediction. What is x₀? (slide 20)": {
                "prediction": prediction - w[0]
            },
            "You took the last weight as the bias. Which comes first in w? (slide 20)": {
                "prediction": augmented[asked, [1, 2, 0]] @ w
            },
            "That is the true rent. What does the model say? (slide 15)": {
                "prediction": rents[asked]
            },
        },
    )
