"""Practice: the activity of slide 57."""

import random

import numpy as np

from autograder.checks import Problem, practice_topic

from . import reference

ANIMALS = ["cat", "dog", "fox", "hare", "deer", "owl"]


@practice_topic
def confusion_matrix(rng: random.Random) -> Problem:
    """Reduce a confusion matrix to one positive class, and score it."""
    names, positive = rng.sample(ANIMALS, 3), rng.randrange(3)
    cm = np.array(
        [[rng.randint(10, 24) if i == j else rng.randint(1, 7) for j in range(3)] for i in range(3)]
    )
    table = reference.one_vs_rest(cm, positive).astype(int)
    (tp, fn), (fp, tn) = table.tolist()
    total, right = cm.sum(), cm.trace()
    precision, recall, specificity = tp / (tp + fp), tp / (tp + fn), tn / (tn + fp)
    rows = [f"| truly {n:4} | {a:9} | {b:9} | {c:9} |" for n, (a, b, c) in zip(names, cm)]
    name = names[positive]
    missed, mistaken = np.delete(cm[positive], positive), np.delete(cm[:, positive], positive)
    return Problem(
        question=f"""
            A wildlife camera sorts its pictures into three classes.

            |            | said {names[0]:4} | said {names[1]:4} | said {names[2]:4} |
            |:-----------|----------:|----------:|----------:|
            {rows[0]}
            {rows[1]}
            {rows[2]}

            Give each ratio as a fraction, such as `3 / 7`, or to at least 3 decimals.

            - `"accuracy"`: over all three classes.
            - `"table"`: `[[TP, FN], [FP, TN]]`, with {name} as the positive class.
            - `"precision"`, `"recall"` and `"specificity"`: from that table.
        """,
        answer={
            "accuracy": reference.accuracy(cm),
            "table": table,
            "precision": precision,
            "recall": recall,
            "specificity": specificity,
        },
        decimals=3,
        working=f"""
            The right answers lie on the diagonal, and there are {total} pictures in all.

                accuracy = ({" + ".join(map(str, cm.diagonal()))}) / {total} = {right / total:.4f}

            TP is where the row and the column for {name} meet. FN is the rest of that row, and FP
            the rest of that column. Every other picture is a true negative, even if one negative
            class was taken for the other.

                FN = {missed[0]} + {missed[1]} = {fn}
                FP = {mistaken[0]} + {mistaken[1]} = {fp}
                TN = {total} - {tp} - {fn} - {fp} = {tn}
                table = {table.tolist()}

            Precision is a share of the first column, recall of the first row, and specificity of
            the second row.

                precision = TP / (TP + FP) = {tp} / {tp + fp} = {precision:.4f}
                recall = TP / (TP + FN) = {tp} / {tp + fn} = {recall:.4f}
                specificity = TN / (TN + FP) = {tn} / {tn + fp} = {specificity:.4f}
        """,
        mistakes={
            "That is the error rate. Where in the matrix are the right answers? (slide 7)": {
                "accuracy": 1 - right / total
            },
            "That is the accuracy of the 2 x 2 table. Which errors does it hide? (slide 57)": {
                "accuracy": (tp + tn) / total
            },
            "FP and FN have changed places. Which is a positive that was missed? (slide 56)": {
                "table": table.T,
                "precision": recall,
                "recall": precision,
                "specificity": tn / (tn + fn),
            },
            "That is scikit-learn's layout. Which class do we put first? (slide 56)": {
                "table": table[::-1, ::-1]
            },
            "Your TN holds only the diagonal. Is one negative class taken for the other still "
            "called negative? (slide 57)": {
                "table": [[tp, fn], [fp, right - tp]],
                "specificity": (right - tp) / (right - tp + fp),
            },
            "Your FN and FP include TP. Does each picture land in just one cell? (slide 55)": {
                "table": [[tp, fn + tp], [fp + tp, tn]]
            },
            "You divided by all the pictures. Which ones is this ratio a share of? (slide 56)": {
                "precision": tp / total,
                "recall": tp / total,
                "specificity": tn / total,
            },
            "That is the share of false alarms. Which negatives does specificity count?": {
                "specificity": 1 - specificity
            },
        },
    )
