"""Wrong answers that learners give on classifier metrics, and hints."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistake

from . import reference

HINTS = {
    "reptile_outcomes": [
        "Start with the second letter: did the classifier say reptile (P) or not (N)?",
        "Then the first letter: was what it said true (T) or false (F)?",
    ],
    "confusion_matrix": [
        "Start from a table of zeros. Each sample adds 1 to exactly one cell.",
        "A sample's true label picks the row, and its predicted label picks the column.",
        "`np.zeros` takes the shape as a tuple, and `zip` walks through two arrays in step.",
    ],
    "class_sizes": [
        "A car is a car whatever the camera took it for. Where in the table are all the cars?",
        "Each size is a total of four counts.",
    ],
    "accuracy": [
        "In which cells is the predicted class the same as the true one?",
        "Divide the total of the diagonal by the total of the whole matrix.",
        "Look up `np.trace` or `np.diag`. With no axis, `np.sum` adds up every entry.",
    ],
    "car_table": [
        "Rule a line under the row for cars, and another to the right of their column.",
        "The lines cut the matrix into four blocks. Each block's total is one of your counts.",
        "A lorry taken for a motorbike is not a car, and was not called a car.",
    ],
    "one_vs_rest": [
        "Mark the positive class's row and column. A cell is in both, in just one or in neither.",
        "The row holds TP and FN, and the column TP and FP. The four counts add up to the total.",
        "`cm[k, :]` is row k and `cm[:, k]` is column k. Both have a `sum` method.",
    ],
    "precision": [
        "Only the samples that were predicted to be positive matter. Are they a row or a column?",
        "TP / (TP + FP), where the layout is [[TP, FN], [FP, TN]].",
        "`cm2[i, j]` is the count in row i and column j, both counted from 0.",
    ],
    "recall": [
        "Only the samples that really are positive matter. Are they a row or a column?",
        "TP / (TP + FN), where the layout is [[TP, FN], [FP, TN]].",
        "`cm2[i, j]` is the count in row i and column j, both counted from 0.",
    ],
    "specificity": [
        "Only the samples that really are negative matter. Are they a row or a column?",
        "TN / (TN + FP), where the layout is [[TP, FN], [FP, TN]].",
        "`cm2[i, j]` is the count in row i and column j, both counted from 0.",
    ],
    "car_scores": [
        "Write TP, FN, FP and TN beside the four counts of your `car_table`.",
        "Your three functions can do the arithmetic, if you give them a NumPy array.",
    ],
}


def tally(pairs: Iterable[tuple[int, int]], size: int) -> Matrix:
    counts = np.zeros((size, size), dtype=int)
    for row, column in pairs:
        counts[row, column] += 1
    return counts


def among(y_true: Vector, y_pred: Vector, rows: Iterable[int], columns: Any) -> Matrix:
    """The counts for these labels alone."""
    return np.array([[np.sum((y_true == i) & (y_pred == j)) for j in columns] for i in rows])


def stored_as(counts: Matrix, dtype: type) -> Matrix:
    """Raises for a count that does not fit, where `astype` would wrap it round."""
    return np.array(counts.tolist(), dtype=dtype)


def four_counts(cm: Matrix, positive: int) -> Vector:
    """TP, FN, FP and TN."""
    return reference.one_vs_rest(cm, positive).ravel()


@mistake("reptile_outcomes", slide=55)
def reptile_outcomes_errors_swapped() -> Any:
    """The second letter is what the classifier said, not what the animal is. What did it say?"""
    return {"tortoise": "FP", "newt": "FN"}


@mistake("reptile_outcomes", slide=55)
def reptile_outcomes_spelt_out() -> Any:
    """You mean the right outcome. Can you give it as the question's two letters?"""
    return {
        "tortoise": "false negative",
        "rabbit": "true negative",
        "cobra": "true positive",
        "newt": "false positive",
    }


@mistake("reptile_outcomes", slide=55)
def reptile_outcomes_wrong_positive_class() -> Any:
    """The classifier was right, so the T is right. Which class is the positive one here?"""
    return {"rabbit": "TP", "cobra": "TN"}


@mistake("reptile_outcomes", slide=55)
def reptile_outcomes_first_letter_is_the_animal() -> Any:
    """The first letter says whether the classifier was right, not whether the animal is a reptile.
    Was it right?"""
    return {"tortoise": "TN", "rabbit": "FN", "newt": "TP"}


@mistake("confusion_matrix", slide=56)
def confusion_matrix_transposed(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Your rows are the predictions and your columns the truth, as in some books. Which label picks
    the row here?"""
    return reference.confusion_matrix(y_true, y_pred, n_classes).T


@mistake("confusion_matrix", slide=56)
def confusion_matrix_classes_reversed(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Your classes run from the highest label down to 0. Which label belongs to the first row and
    column?"""
    return np.flip(reference.confusion_matrix(y_true, y_pred, n_classes))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_aliased_rows(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Every row holds the totals of the columns. `[row] * n` repeats one list, and does not copy
    it. Does each true class have a row of its own?"""
    return np.tile(np.bincount(y_pred, minlength=n_classes), (n_classes, 1))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_aliased_rows_transposed(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Every row holds the sizes of the true classes. `[row] * n` repeats one list, and does not
    copy it. Are your rows separate, and does the true label pick one?"""
    return np.tile(np.bincount(y_true, minlength=n_classes), (n_classes, 1))


@mistake("confusion_matrix", slide=57)
def confusion_matrix_binary_only(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the labels 0 and 1 are counted. Where does `n_classes` come in?"""
    return among(y_true, y_pred, [0, 1], [0, 1])


@mistake("confusion_matrix", slide=57)
def confusion_matrix_binary_positive_first(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """This is [[TP, FN], [FP, TN]] for the labels 1 and 0 alone. How would it hold `n_classes`
    classes, in the order 0, 1, 2?"""
    return among(y_true, y_pred, [1, 0], [1, 0])


@mistake("confusion_matrix", slide=57)
def confusion_matrix_room_for_two_classes(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """It works for two classes, and runs off the edge of the table with more. What should set the
    table's size?"""
    return tally(zip(y_true, y_pred), 2)


@mistake("confusion_matrix", slide=57)
def confusion_matrix_room_for_four_classes(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Your table is always 4 x 4, like the road camera's. What should set its size?"""
    return tally(zip(y_true, y_pred), 4)


@mistake("confusion_matrix", slide=57)
def confusion_matrix_room_for_three_classes(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Your table is always 3 x 3. What should set its size?"""
    return tally(zip(y_true, y_pred), 3)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_counts_stop_at_one(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """No count goes above 1. Either a cell is set instead of increased, or `+=` is given whole
    arrays of indices, which counts a repeated pair once. How can every sample add 1?"""
    return np.minimum(reference.confusion_matrix(y_true, y_pred, n_classes), 1)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_absent_classes_dropped(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """A class that does not occur loses its row and column, as it does by default in scikit-learn.
    Which argument says how many classes there are?"""
    seen = np.union1d(y_true, y_pred)
    return among(y_true, y_pred, seen, seen)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_empty_rows_and_columns_dropped(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """Empty rows and empty columns are missing, as they are from `pd.crosstab`. What shape should
    the result have, whichever labels occur?"""
    return among(y_true, y_pred, np.unique(y_true), np.unique(y_pred))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_transposed_and_absent_classes_dropped(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """Your rows are the predictions, and a class that does not occur loses its row and column.
    Which label picks the row, and which argument sets the size?"""
    seen = np.union1d(y_true, y_pred)
    return among(y_true, y_pred, seen, seen).T


@mistake("confusion_matrix", slide=56)
def confusion_matrix_labels_renumbered(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The classes that occur are renumbered, so they move up when one is absent. Can a label serve
    as an index just as it is?"""
    seen = np.union1d(y_true, y_pred)
    return tally(zip(seen.searchsorted(y_true), seen.searchsorted(y_pred)), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_looked_up_among_true_labels(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """The classes are taken from `y_true`, so it fails on one that is only ever predicted. Which
    argument says how many classes there are?"""
    seen = sorted(set(y_true))
    return tally(zip(map(seen.index, y_true), map(seen.index, y_pred)), len(seen))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_keyed_by_true_labels(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The classes are taken from `y_true`, so one that is only ever predicted has no key. Which
    argument says how many classes there are?"""
    place = {label: k for k, label in enumerate(np.unique(y_true))}
    return tally([(place[i], place[j]) for i, j in zip(y_true, y_pred)], len(place))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_margins_included(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """There is an extra row and column of totals. What shape is asked for?"""
    counts = among(y_true, y_pred, np.unique(y_true), np.unique(y_pred))
    counts = np.column_stack([counts, counts.sum(axis=1)])
    return np.vstack([counts, counts.sum(axis=0)])


@mistake("confusion_matrix", slide=57)
def confusion_matrix_binary_predictions_in_rows(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """This is [[TP, FP], [FN, TN]] for the labels 1 and 0 alone. How would it hold `n_classes`
    classes, with the truth in the rows?"""
    return among(y_true, y_pred, [1, 0], [1, 0]).T


@mistake("confusion_matrix", slide=56)
def confusion_matrix_starts_from_ones(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Every count is too large by 1. What should the table hold before any sample is counted?"""
    return reference.confusion_matrix(y_true, y_pred, n_classes) + 1


@mistake("confusion_matrix", slide=56)
def confusion_matrix_shape_not_a_tuple(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """NumPy took your second number for a data type. How do you give it a shape as one argument?"""
    return np.zeros(n_classes, n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_classes_from_true_labels(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """Only the classes that occur in `y_true` get a row and a column. Which argument says how many
    classes there are?"""
    return among(y_true, y_pred, np.unique(y_true), np.unique(y_true))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_size_from_distinct_true_labels(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """The table's size is the number of different labels in `y_true`, which is too small when a
    class is absent. Which argument gives the size?"""
    return tally(zip(y_true, y_pred), len(set(y_true)))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_size_from_distinct_labels(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """The table's size is the number of different labels that occur, which is too small when a
    class is absent. Which argument gives the size?"""
    return tally(zip(y_true, y_pred), len(np.union1d(y_true, y_pred)))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_loops_over_distinct_true_labels(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """The table has as many classes as `y_true` has different labels, so an absent class cuts off
    the last one. Which argument gives the size?"""
    labels = range(len(set(y_true)))
    return among(y_true, y_pred, labels, labels)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_size_from_largest_label(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The table stops at the largest label that occurs. What if the last class has no samples?"""
    return tally(zip(y_true, y_pred), max(*y_true, *y_pred) + 1)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_size_from_largest_true_label(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """The table stops at the largest label in `y_true`. What if the last class is never the true
    one?"""
    return tally(zip(y_true, y_pred), max(y_true) + 1)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_size_from_samples(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Your table has a row and a column for each sample. What should it have one for?"""
    return tally(zip(y_true, y_pred), len(y_true))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_bincount_too_short(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """It fails when the last cell of the table is empty. `np.bincount` stops at the largest value
    that it sees. How can you make it go on?"""
    return np.bincount(y_true * n_classes + y_pred).reshape(n_classes, n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_histogram_without_range(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The classes shift when the first or last one is absent, as when `np.histogram2d` spreads its
    bins over the labels that it sees. Where should the bins' edges be?"""
    return np.histogram2d(y_true, y_pred, bins=n_classes)[0]


@mistake("confusion_matrix", slide=56)
def confusion_matrix_one_based(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Every count is one row and one column too early, and class 0 has wrapped round to the end.
    What do the labels count from?"""
    return tally(zip(y_true - 1, y_pred - 1), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_class_zero_skipped(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Your rows and columns are for the labels 1 to `n_classes`, so class 0 is missed. What do the
    labels count from?"""
    labels = range(1, n_classes + 1)
    return among(y_true, y_pred, labels, labels)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_one_class_too_many(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """There is an extra row and column of zeros. If labels count from 0, what is the largest?"""
    return tally(zip(y_true, y_pred), n_classes + 1)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_last_class_skipped(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The last class's row and column are never filled. Where does your `range` stop?"""
    return np.pad(reference.confusion_matrix(y_true, y_pred, n_classes)[:-1, :-1], (0, 1))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_diagonal_only(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the right predictions are counted. Where should a wrong one go?"""
    return np.diag(np.diag(reference.confusion_matrix(y_true, y_pred, n_classes)))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_errors_only(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the wrong predictions are counted. Where should a right one go?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    return counts - np.diag(np.diag(counts))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_first_sample_only(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the first sample is counted. Is `return` inside the loop?"""
    return tally(zip(y_true[:1], y_pred[:1]), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_first_row_only(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the first row is filled. Is `return` inside the outer loop?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    counts[1:] = 0
    return counts


@mistake("confusion_matrix", slide=56)
def confusion_matrix_last_sample_only(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the last sample is counted. Which lines belong inside the loop, and which before it?"""
    return tally(zip(y_true[-1:], y_pred[-1:]), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_last_sample_skipped(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The last sample is not counted. Where does your loop stop?"""
    return tally(zip(y_true[:-1], y_pred[:-1]), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_first_sample_skipped(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The first sample is not counted. Where does your loop start?"""
    return tally(zip(y_true[1:], y_pred[1:]), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_loops_over_classes(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Only the first `n_classes` samples are counted. Should the loop run over classes or over
    samples?"""
    return tally(zip(y_true[:n_classes], y_pred[:n_classes]), n_classes)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_all_pairs(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Every true label is paired with every prediction, so the counts add up to N x N. Which
    prediction belongs with sample i?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    return np.outer(counts.sum(axis=1), counts.sum(axis=0))


@mistake("confusion_matrix", slide=56)
def confusion_matrix_or_for_and(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """A cell counts the samples that match its row or its column. How many of the two must
    match?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    return counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts


@mistake("confusion_matrix", slide=56)
def confusion_matrix_counted_both_ways(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Each sample is counted in its own cell and in the mirror image. Is a car taken for a lorry
    also a lorry taken for a car?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    return counts + counts.T


@mistake("confusion_matrix", slide=56)
def confusion_matrix_divided_by_total(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """These are fractions of all the samples. What should each cell hold?"""
    return reference.confusion_matrix(y_true, y_pred, n_classes) / len(y_true)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_rows_normalised(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Each row has been divided by its total. What should each cell hold?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    return counts / counts.sum(axis=1, keepdims=True)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_nonempty_rows_normalised(
    y_true: Vector, y_pred: Vector, n_classes: int
) -> Any:
    """Each row with any samples has been scaled to add up to 1. What should each cell hold?"""
    counts = reference.confusion_matrix(y_true, y_pred, n_classes)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_flattened(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """The counts are right, but in one long vector. What shape is asked for?"""
    return reference.confusion_matrix(y_true, y_pred, n_classes).ravel()


@mistake("confusion_matrix", slide=56)
def confusion_matrix_int8_overflow(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Counts above 127 wrap round, as they do in `int8`. Which type has room for them?"""
    return reference.confusion_matrix(y_true, y_pred, n_classes).astype(np.int8)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_uint8_overflow(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """Counts above 255 wrap round, as they do in `uint8`. Which type has room for them?"""
    return reference.confusion_matrix(y_true, y_pred, n_classes).astype(np.uint8)


@mistake("confusion_matrix", slide=56)
def confusion_matrix_integer_type_too_small(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """A large count does not fit into the array's type of integer. Which type has room for it?"""
    return stored_as(reference.confusion_matrix(y_true, y_pred, n_classes), np.int8)


@mistake("confusion_matrix", slide=57)
def confusion_matrix_hard_coded(y_true: Vector, y_pred: Vector, n_classes: int) -> Any:
    """This is always the road camera's table. How can you count it from `y_true` and `y_pred`?"""
    return reference.traffic_counts


@mistake("class_sizes", slide=57)
def class_sizes_column_totals() -> Any:
    """These are the numbers of times that each class was predicted. Is the truth in the rows or in
    the columns?"""
    return reference.traffic_counts.sum(axis=0)


@mistake("class_sizes", slide=57)
def class_sizes_diagonal() -> Any:
    """These are only the samples that were classified rightly. Is a car that was taken for a lorry
    still a car?"""
    return np.diag(reference.traffic_counts)


@mistake("class_sizes", slide=57)
def class_sizes_grand_total() -> Any:
    """That is the number of samples in all. How many are in each class?"""
    return reference.traffic_counts.sum()


@mistake("class_sizes", slide=57)
def class_sizes_errors_only() -> Any:
    """These are only the samples that were classified wrongly. What about the others?"""
    return reference.class_sizes - np.diag(reference.traffic_counts)


@mistake("accuracy", slide=57)
def accuracy_binary_only(cm: Matrix) -> Any:
    """Only the first two cells of the diagonal count as right. What about the other classes?"""
    return (cm[0, 0] + cm[1, 1]) / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_top_left_block(cm: Matrix) -> Any:
    """Only the top left 2 x 2 block is used. What about the other classes?"""
    return reference.accuracy(cm[:2, :2])


@mistake("accuracy", slide=57)
def accuracy_unpacks_four_counts(cm: Matrix) -> Any:
    """It works for two classes and fails with more, where there are more than four counts. Which
    cells of a larger matrix hold right predictions?"""
    tp, fn, fp, tn = cm.ravel()
    return (tp + tn) / (tp + fn + fp + tn)


@mistake("accuracy", slide=57)
def accuracy_four_classes_only(cm: Matrix) -> Any:
    """It adds up exactly four cells of the diagonal, as for the road camera. How many classes can
    `cm` have?"""
    return sum(cm[k, k] for k in range(4)) / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_four_by_four_block(cm: Matrix) -> Any:
    """It reads exactly four rows and columns, as for the road camera. How many classes can `cm`
    have?"""
    return reference.accuracy(cm[np.ix_(range(4), range(4))])


@mistake("accuracy", slide=57)
def accuracy_three_classes_only(cm: Matrix) -> Any:
    """It adds up exactly three cells of the diagonal. How many classes can `cm` have?"""
    return sum(cm[k, k] for k in range(3)) / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_total_hard_coded(cm: Matrix) -> Any:
    """It always divides by 191, the road camera's total. How many samples are in `cm`?"""
    return np.trace(cm) / 191


@mistake("accuracy", slide=57)
def accuracy_hard_coded(cm: Matrix) -> Any:
    """This is always the road camera's accuracy. How can you work it out from `cm`?"""
    return 145 / 191


@mistake("accuracy", slide=7)
def accuracy_error_rate(cm: Matrix) -> Any:
    """This is the error rate, the share of wrong predictions. Which cells hold the right ones?"""
    return 1 - reference.accuracy(cm)


@mistake("accuracy", slide=56)
def accuracy_percent(cm: Matrix) -> Any:
    """This is a percentage. What is it as a fraction between 0 and 1?"""
    return 100 * reference.accuracy(cm)


@mistake("accuracy", slide=56)
def accuracy_rounded_percent(cm: Matrix) -> Any:
    """This is a rounded percentage. What is it as an unrounded fraction between 0 and 1?"""
    return round(100 * reference.accuracy(cm), 2)


@mistake("accuracy", slide=57)
def accuracy_corners_only(cm: Matrix) -> Any:
    """Only the first and last cells of the diagonal count as right. What about the classes between
    them?"""
    return (cm[0, 0] + cm[-1, -1]) / cm.sum()


@mistake("accuracy", slide=56)
def accuracy_binary_missing_brackets(cm: Matrix) -> Any:
    """This is the first cell plus a fraction, and it ignores any classes after the second. Where do
    the brackets go, and how long is the diagonal?"""
    return cm[0, 0] + cm[1, 1] / cm.sum()


@mistake("accuracy", slide=56)
def accuracy_errors_counted_twice(cm: Matrix) -> Any:
    """Each wrong prediction is counted twice, as one class's FP and another's FN. How many samples
    are there?"""
    return np.trace(cm) / (2 * cm.sum() - np.trace(cm))


@mistake("accuracy", slide=56)
def accuracy_not_divided(cm: Matrix) -> Any:
    """This is the number of right predictions. Out of how many?"""
    return np.trace(cm)


@mistake("accuracy", slide=56)
def accuracy_mean_recall(cm: Matrix) -> Any:
    """This is the mean of the classes' recalls, or balanced accuracy, in which every class counts
    equally. What if every sample counts equally?"""
    return np.mean(np.diag(cm) / cm.sum(axis=1))


@mistake("accuracy", slide=56)
def accuracy_mean_precision(cm: Matrix) -> Any:
    """This is the mean of the classes' precisions, in which every class counts equally. What if
    every sample counts equally?"""
    return np.mean(np.diag(cm) / cm.sum(axis=0))


@mistake("accuracy", slide=56)
def accuracy_recall_per_class(cm: Matrix) -> Any:
    """This is one ratio for each row: the classes' recalls. What single ratio covers all the
    samples?"""
    return np.diag(cm) / cm.sum(axis=1)


@mistake("accuracy", slide=56)
def accuracy_precision_per_class(cm: Matrix) -> Any:
    """This is one ratio for each column: the classes' precisions. What single ratio covers all the
    samples?"""
    return np.diag(cm) / cm.sum(axis=0)


@mistake("accuracy", slide=56)
def accuracy_diagonal_not_summed(cm: Matrix) -> Any:
    """Each cell of the diagonal is divided by the total on its own. How many right predictions are
    there altogether?"""
    return np.diag(cm) / cm.sum()


@mistake("accuracy", slide=56)
def accuracy_divided_by_column_totals(cm: Matrix) -> Any:
    """You divide by each column's total, which is what Python's own `sum` gives for a matrix. How
    do you add up every entry?"""
    return np.trace(cm) / cm.sum(axis=0)


@mistake("accuracy", slide=56)
def accuracy_divided_by_row_totals(cm: Matrix) -> Any:
    """You divide by each row's total. How do you add up every entry?"""
    return np.trace(cm) / cm.sum(axis=1)


@mistake("accuracy", slide=56)
def accuracy_divided_by_cells(cm: Matrix) -> Any:
    """You divide by the number of cells in the matrix. How many samples does it hold?"""
    return np.trace(cm) / cm.size


@mistake("accuracy", slide=56)
def accuracy_divided_by_classes(cm: Matrix) -> Any:
    """You divide by the number of classes. How many samples does the matrix hold?"""
    return np.trace(cm) / len(cm)


@mistake("accuracy", slide=56)
def accuracy_diagonal_averaged(cm: Matrix) -> Any:
    """This is the accuracy divided by the number of classes. Should the diagonal be averaged or
    added up?"""
    return np.diag(cm).mean() / cm.sum()


@mistake("accuracy", slide=56)
def accuracy_divided_by_errors(cm: Matrix) -> Any:
    """This is right predictions over wrong ones. Which samples belong in the denominator?"""
    return np.trace(cm) / (cm.sum() - np.trace(cm))


@mistake("accuracy", slide=56)
def accuracy_diagonal_counted_twice(cm: Matrix) -> Any:
    """The denominator counts the right predictions twice. Does the matrix's total include them
    already?"""
    return np.trace(cm) / (cm.sum() + np.trace(cm))


@mistake("accuracy", slide=56)
def accuracy_first_class_only(cm: Matrix) -> Any:
    """Only the top left cell counts as right. Does the rest of the diagonal get added before you
    return?"""
    return cm[0, 0] / cm.sum()


@mistake("accuracy", slide=56)
def accuracy_last_class_only(cm: Matrix) -> Any:
    """Only the last cell of the diagonal counts as right. Does your loop add to its total, or
    overwrite it?"""
    return cm[-1, -1] / cm.sum()


@mistake("accuracy", slide=56)
def accuracy_first_row_only(cm: Matrix) -> Any:
    """This is the accuracy on the first row alone, which is that class's recall. What about the
    other rows?"""
    return cm[0, 0] / cm[0].sum()


@mistake("accuracy", slide=56)
def accuracy_divided_by_first_row(cm: Matrix) -> Any:
    """You divide by the total of the first row. How many samples does the whole matrix hold?"""
    return np.trace(cm) / cm[0].sum()


@mistake("accuracy", slide=57)
def accuracy_last_class_skipped(cm: Matrix) -> Any:
    """The last cell of the diagonal is left out. Where does your loop or slice stop?"""
    return np.diag(cm)[:-1].sum() / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_first_class_skipped(cm: Matrix) -> Any:
    """The first cell of the diagonal is left out. Where does your loop or slice start?"""
    return np.diag(cm)[1:].sum() / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_other_diagonal(cm: Matrix) -> Any:
    """This uses the diagonal from top right to bottom left. In which cells do the row and the
    column name the same class?"""
    return np.trace(np.fliplr(cm)) / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_largest_in_each_row(cm: Matrix) -> Any:
    """You count the largest cell of each row as right. Is the commonest prediction always the true
    class?"""
    return cm.max(axis=1).sum() / cm.sum()


@mistake("accuracy", slide=57)
def accuracy_mean_one_vs_rest(cm: Matrix) -> Any:
    """This averages the accuracy of each class against the rest, which rewards some wrong
    predictions as true negatives. Which cells of `cm` itself are right?"""
    return np.mean([reference.accuracy(reference.one_vs_rest(cm, k)) for k in range(len(cm))])


@mistake("accuracy", slide=57)
def accuracy_first_class_vs_rest(cm: Matrix) -> Any:
    """This is the accuracy of class 0 against the rest, which forgives mix-ups among the other
    classes. Which cells of `cm` itself are right?"""
    return reference.accuracy(reference.one_vs_rest(cm, 0))


@mistake("accuracy", slide=56)
def accuracy_missing_brackets(cm: Matrix) -> Any:
    """Only the last cell of the diagonal is divided by the total. Where do the brackets go?"""
    return np.diag(cm)[:-1].sum() + cm[-1, -1] / cm.sum()


@mistake("car_table", slide=56)
def car_table_fp_fn_swapped() -> Any:
    """FP and FN have changed places. Are the other entries in the positive class's row missed
    positives, or false alarms?"""
    return reference.car_table.T


@mistake("car_table", slide=56)
def car_table_sklearn_layout() -> Any:
    """This is scikit-learn's layout, [[TN, FP], [FN, TP]]. Which class comes first in ours?"""
    return np.flip(reference.car_table)


@mistake("car_table", slide=57)
def car_table_tn_diagonal_only() -> Any:
    """Your TN counts only the other classes' right predictions. Is a lorry that was taken for a
    motorbike rightly called 'not a car'?"""
    return [[52, 12], [8, 93]]


@mistake("car_table", slide=57)
def car_table_top_left_block() -> Any:
    """This is cars against pedestrians alone. Where do the motorbikes and lorries go?"""
    return reference.traffic_counts[:2, :2]


@mistake("car_table", slide=56)
def car_table_flattened() -> Any:
    """The counts are right. How do you write them as two rows of two?"""
    return reference.car_table.ravel()


@mistake("one_vs_rest", slide=57)
def one_vs_rest_always_first(cm: Matrix, positive: int) -> Any:
    """Class 0 is always the positive one. Where does `positive` come in?"""
    return reference.one_vs_rest(cm, 0)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_always_class_one(cm: Matrix, positive: int) -> Any:
    """Class 1 is always the positive one. Where does `positive` come in?"""
    return reference.one_vs_rest(cm, 1)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_one_based(cm: Matrix, positive: int) -> Any:
    """This is the table for the class before `positive`. The slide numbers its classes from 1. What
    does `positive` count from?"""
    return reference.one_vs_rest(cm, positive - 1)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_next_class(cm: Matrix, positive: int) -> Any:
    """This is the table for the class after `positive`. Does an index that counts from 0 need
    adjusting?"""
    return reference.one_vs_rest(cm, positive + 1)


@mistake("one_vs_rest", slide=56)
def one_vs_rest_fp_fn_swapped(cm: Matrix, positive: int) -> Any:
    """FP and FN have changed places. Are the other entries in the positive class's row missed
    positives, or false alarms?"""
    return reference.one_vs_rest(cm, positive).T


@mistake("one_vs_rest", slide=56)
def one_vs_rest_sklearn_layout(cm: Matrix, positive: int) -> Any:
    """This is scikit-learn's layout, [[TN, FP], [FN, TP]]. Which class comes first in ours?"""
    return np.flip(reference.one_vs_rest(cm, positive))


@mistake("one_vs_rest", slide=56)
def one_vs_rest_tp_tn_swapped(cm: Matrix, positive: int) -> Any:
    """TP and TN have changed places. Which one belongs at the top left?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tn, fn], [fp, tp]]


@mistake("one_vs_rest", slide=56)
def one_vs_rest_right_then_wrong(cm: Matrix, positive: int) -> Any:
    """The counts are right, laid out as [[TP, TN], [FP, FN]]. Which true class does each row stand
    for, and which prediction each column?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, tn], [fp, fn]]


@mistake("one_vs_rest", slide=56)
def one_vs_rest_right_then_wrong_fn_first(cm: Matrix, positive: int) -> Any:
    """The counts are right, laid out as [[TP, TN], [FN, FP]]. Which true class does each row stand
    for, and which prediction each column?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, tn], [fn, fp]]


@mistake("one_vs_rest", slide=56)
def one_vs_rest_second_row_swapped(cm: Matrix, positive: int) -> Any:
    """The counts are right, laid out as [[TP, FN], [TN, FP]]. Which true class does each row stand
    for, and which prediction each column?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [tn, fp]]


@mistake("one_vs_rest", slide=56)
def one_vs_rest_grouped_by_prediction(cm: Matrix, positive: int) -> Any:
    """The counts are right, laid out as [[TP, FP], [TN, FN]]. Which true class does each row stand
    for, and which prediction each column?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fp], [tn, fn]]


@mistake("one_vs_rest", slide=56)
def one_vs_rest_rows_swapped(cm: Matrix, positive: int) -> Any:
    """The counts are right, laid out as [[FP, TN], [TP, FN]]. Which true class does each row stand
    for, and which prediction each column?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[fp, tn], [tp, fn]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_diagonal_only(cm: Matrix, positive: int) -> Any:
    """Your TN counts only the other classes' right predictions. If one negative class is taken for
    another, was it called positive?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, np.trace(cm) - tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_fp_fn_swapped_and_tn_diagonal_only(cm: Matrix, positive: int) -> Any:
    """FP and FN have changed places, and your TN counts only the diagonal. Which cells are in the
    positive row, which in its column, and which in neither?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fp], [fn, np.trace(cm) - tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_left_at_zero(cm: Matrix, positive: int) -> Any:
    """Your TN is always 0. Where do the samples go that are in neither the positive row nor its
    column?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, 0]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tp_whole_diagonal(cm: Matrix, positive: int) -> Any:
    """Your TP is the total of the diagonal. Which right predictions are of the positive class?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[np.trace(cm), fn], [fp, cm.sum() - np.trace(cm) - fn - fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_binary_only(cm: Matrix, positive: int) -> Any:
    """One other class stands in for all the rest, which is enough only when there are two. How do
    the negative classes get merged?"""
    return cm[np.ix_([positive, 1 - positive], [positive, 1 - positive])]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_is_a_vector(cm: Matrix, positive: int) -> Any:
    """Your TN is a vector, since Python's own `sum` adds a matrix up column by column. How do you
    add up every entry?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, sum(cm) - tp - fn - fp]]


@mistake("one_vs_rest", slide=56)
def one_vs_rest_returns_dict(cm: Matrix, positive: int) -> Any:
    """The counts are right, but in a dict. Where does each go in a 2 x 2 array?"""
    return dict(zip(["TP", "FN", "FP", "TN"], four_counts(cm, positive)))


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_whole_diagonal(cm: Matrix, positive: int) -> Any:
    """Your TN is the total of the diagonal. Which cells are in neither the positive row nor the
    positive column?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, np.trace(cm)]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tp_subtracted_twice(cm: Matrix, positive: int) -> Any:
    """Your TN is too small by TP. If you take away a whole row and a whole column, how often does
    their shared cell go?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [fp, tn - tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_includes_tp(cm: Matrix, positive: int) -> Any:
    """Your TN is too large by TP. Do your four counts add up to the number of samples?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [fp, tn + tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_includes_errors(cm: Matrix, positive: int) -> Any:
    """Your TN is everything except TP, so it includes FP and FN. Do your four counts add up to the
    number of samples?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [fp, tn + fn + fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_includes_fp(cm: Matrix, positive: int) -> Any:
    """Your TN is every truly negative sample, false alarms included. Do your four counts add up to
    the number of samples?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [fp, tn + fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_includes_fn(cm: Matrix, positive: int) -> Any:
    """Your TN is every negative prediction, missed positives included. Do your four counts add up
    to the number of samples?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [fp, tn + fn]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_errors_added(cm: Matrix, positive: int) -> Any:
    """Your TN has FN and FP added to it where they should be taken away. Does a minus sign cover
    all that it should?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, cm.sum() - tp + fn + fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_is_total(cm: Matrix, positive: int) -> Any:
    """Your TN is the total of the whole matrix. Which samples are already in the other three
    cells?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, cm.sum()]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_errors_include_tp(cm: Matrix, positive: int) -> Any:
    """Your FN and FP are the totals of a whole row and a whole column. Which cell of those is not
    an error?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn + tp], [fp + tp, tn]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_errors_include_tp_and_tn_short(cm: Matrix, positive: int) -> Any:
    """Your FN and FP each include TP, which leaves too little for TN. Which cell of the positive
    row and column is not an error?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn + tp], [fp + tp, tn - 2 * tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_errors_include_tp_and_tn_outside(cm: Matrix, positive: int) -> Any:
    """Your FN and FP each include TP, and your TN is short by TP. Which cell is in both the
    positive row and the positive column?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn + tp], [fp + tp, tn - tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_fn_includes_tp(cm: Matrix, positive: int) -> Any:
    """Your FN is the whole positive row, which leaves too little for TN. Which cell of that row is
    not an error?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn + tp], [fp, tn - tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_fp_includes_tp(cm: Matrix, positive: int) -> Any:
    """Your FP is the whole positive column, which leaves too little for TN. Which cell of that
    column is not an error?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return [[tp, fn], [fp + tp, tn - tp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_both_errors_from_row(cm: Matrix, positive: int) -> Any:
    """Your FP is the same as your FN: both come from the positive row. Where are the samples that
    were wrongly called positive?"""
    tp, fn, _, _ = four_counts(cm, positive)
    return [[tp, fn], [fn, cm.sum() - tp - 2 * fn]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_both_errors_from_column(cm: Matrix, positive: int) -> Any:
    """Your FN is the same as your FP: both come from the positive column. Where are the positives
    that were missed?"""
    tp, _, fp, _ = four_counts(cm, positive)
    return [[tp, fp], [fp, cm.sum() - tp - 2 * fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_later_classes_only(cm: Matrix, positive: int) -> Any:
    """Only the classes after `positive` count as negative. What about those before it?"""
    return reference.one_vs_rest(cm[positive:, positive:], 0)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_errors_from_later_classes(cm: Matrix, positive: int) -> Any:
    """Your FN and FP count only the classes after `positive`. What about those before it?"""
    tp = cm[positive, positive]
    fn, fp = cm[positive, positive + 1 :].sum(), cm[positive + 1 :, positive].sum()
    return [[tp, fn], [fp, cm.sum() - tp - fn - fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_rest_starts_at_one(cm: Matrix, positive: int) -> Any:
    """You take 'the rest' to be the classes from 1 on, which holds only when class 0 is positive.
    Which classes are negative otherwise?"""
    return [
        [cm[positive, positive], cm[positive, 1:].sum()],
        [cm[1:, positive].sum(), cm[1:, 1:].sum()],
    ]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_starts_at_one(cm: Matrix, positive: int) -> Any:
    """Your TN is always the block without row 0 and column 0. Which row and column should it leave
    out?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, cm[1:, 1:].sum()]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_from_later_classes(cm: Matrix, positive: int) -> Any:
    """Your TN is only the block below and to the right of TP. Which other cells are in neither the
    positive row nor its column?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, cm[positive + 1 :, positive + 1 :].sum()]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_tn_misses_corners(cm: Matrix, positive: int) -> Any:
    """Your TN has the top left and bottom right blocks. The positive row and column cut the matrix
    into how many?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    before, after = cm[:positive, :positive], cm[positive + 1 :, positive + 1 :]
    return [[tp, fn], [fp, before.sum() + after.sum()]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_top_left_block(cm: Matrix, positive: int) -> Any:
    """This is the top left corner of `cm`. How do the negative classes get merged into one?"""
    return cm[:2, :2]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_four_classes_only(cm: Matrix, positive: int) -> Any:
    """It reads exactly four rows and columns, as for the road camera. How many classes can `cm`
    have?"""
    return reference.one_vs_rest(cm[np.ix_(range(4), range(4))], positive)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_total_hard_coded(cm: Matrix, positive: int) -> Any:
    """Your counts always add up to 191, the road camera's total. How many samples are in `cm`?"""
    tp, fn, fp, _ = four_counts(cm, positive)
    return [[tp, fn], [fp, 191 - tp - fn - fp]]


@mistake("one_vs_rest", slide=57)
def one_vs_rest_hard_coded(cm: Matrix, positive: int) -> Any:
    """This is always the table for the road camera's cars. How can you work it out from `cm`?"""
    return reference.car_table


@mistake("one_vs_rest", slide=56)
def one_vs_rest_flattened(cm: Matrix, positive: int) -> Any:
    """These are the right counts, side by side. How do you make them two rows of two?"""
    return four_counts(cm, positive)


@mistake("one_vs_rest", slide=56)
def one_vs_rest_flattened_fp_first(cm: Matrix, positive: int) -> Any:
    """These are TP, FP, FN, TN, side by side. Where does each go in a 2 x 2 table?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return tp, fp, fn, tn


@mistake("one_vs_rest", slide=56)
def one_vs_rest_flattened_right_first(cm: Matrix, positive: int) -> Any:
    """These are TP, TN, FP, FN, side by side. Where does each go in a 2 x 2 table?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return tp, tn, fp, fn


@mistake("one_vs_rest", slide=56)
def one_vs_rest_flattened_sklearn_order(cm: Matrix, positive: int) -> Any:
    """These are TN, FP, FN, TP, side by side. Where does each go in a 2 x 2 table?"""
    tp, fn, fp, tn = four_counts(cm, positive)
    return tn, fp, fn, tp


@mistake("one_vs_rest", slide=56)
def one_vs_rest_divided_by_total(cm: Matrix, positive: int) -> Any:
    """These are fractions of all the samples. What should each cell hold?"""
    return reference.one_vs_rest(cm, positive) / cm.sum()


@mistake("one_vs_rest", slide=57)
def one_vs_rest_int8_overflow(cm: Matrix, positive: int) -> Any:
    """Counts above 127 wrap round, as they do in `int8`. Which type has room for them?"""
    return reference.one_vs_rest(cm, positive).astype(np.int8)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_uint8_overflow(cm: Matrix, positive: int) -> Any:
    """Counts above 255 wrap round, as they do in `uint8`. Which type has room for them?"""
    return reference.one_vs_rest(cm, positive).astype(np.uint8)


@mistake("one_vs_rest", slide=57)
def one_vs_rest_integer_type_too_small(cm: Matrix, positive: int) -> Any:
    """A large count does not fit into the array's type of integer. Which type has room for it?"""
    return stored_as(reference.one_vs_rest(cm, positive), np.uint8)


@mistake("precision", slide=56)
def precision_is_recall(cm2: Matrix) -> Any:
    """This is the recall, TP / (TP + FN). In [[TP, FN], [FP, TN]], where are the samples that were
    predicted to be positive?"""
    return reference.recall(cm2)


@mistake("precision", slide=56)
def precision_sklearn_layout(cm2: Matrix) -> Any:
    """This is TN / (TN + FN), the precision of the negative class. It is what you get by reading
    scikit-learn's layout, with TP last. Where is TP in ours?"""
    _, fn, _, tn = cm2.ravel()
    return tn / (tn + fn)


@mistake("precision", slide=56)
def precision_is_specificity(cm2: Matrix) -> Any:
    """This is the specificity, TN / (TN + FP). In [[TP, FN], [FP, TN]], which count is the positive
    predictions that were right?"""
    return reference.specificity(cm2)


@mistake("precision", slide=56)
def precision_false_discovery_rate(cm2: Matrix) -> Any:
    """This is FP / (TP + FP), the share of positive predictions that are wrong. Which count is the
    right ones?"""
    tp, _, fp, _ = cm2.ravel()
    return fp / (tp + fp)


@mistake("precision", slide=56)
def precision_miss_rate(cm2: Matrix) -> Any:
    """This is FN / (TP + FN), the share of positives that were missed. Where are TP and FP in [[TP,
    FN], [FP, TN]]?"""
    tp, fn, _, _ = cm2.ravel()
    return fn / (tp + fn)


@mistake("precision", slide=56)
def precision_is_f1(cm2: Matrix) -> Any:
    """This is the F1 score, which blends precision with recall. Does precision depend on FN?"""
    tp, fn, fp, _ = cm2.ravel()
    return 2 * tp / (2 * tp + fp + fn)


@mistake("precision", slide=56)
def precision_share_predicted_positive(cm2: Matrix) -> Any:
    """This is the share of all samples that were predicted to be positive. How many of those were
    right?"""
    tp, _, fp, _ = cm2.ravel()
    return (tp + fp) / cm2.sum()


@mistake("precision", slide=56)
def precision_is_accuracy(cm2: Matrix) -> Any:
    """This is the accuracy, which is about all the samples. Which samples is precision about?"""
    return reference.accuracy(cm2)


@mistake("precision", slide=56)
def precision_over_total(cm2: Matrix) -> Any:
    """You divide TP by all the samples. Which of them is precision about?"""
    tp, _, _, _ = cm2.ravel()
    return tp / cm2.sum()


@mistake("precision", slide=56)
def precision_over_right_predictions(cm2: Matrix) -> Any:
    """This is TP / (TP + TN), a share of the right predictions. Which kind of error belongs in the
    denominator?"""
    tp, _, _, tn = cm2.ravel()
    return tp / (tp + tn)


@mistake("precision", slide=56)
def precision_both_errors(cm2: Matrix) -> Any:
    """Your denominator has both kinds of error in it. Which one is among the positive
    predictions?"""
    tp, fn, fp, _ = cm2.ravel()
    return tp / (tp + fp + fn)


@mistake("precision", slide=56)
def precision_errors_only_in_denominator(cm2: Matrix) -> Any:
    """This is TP / FP, which can be above 1. What else is among the positive predictions?"""
    tp, _, fp, _ = cm2.ravel()
    return tp / fp


@mistake("precision", slide=56)
def precision_errors_only_in_guarded_denominator(cm2: Matrix) -> Any:
    """This is TP / FP, or 0 when there are no such errors. What else is among the positive
    predictions?"""
    tp, _, fp, _ = cm2.ravel()
    return tp / fp if fp else 0


@mistake("precision", slide=56)
def precision_rounded_percent(cm2: Matrix) -> Any:
    """This is a rounded percentage. What is it as an unrounded fraction between 0 and 1?"""
    return round(100 * reference.precision(cm2), 2)


@mistake("precision", slide=56)
def precision_laplace_smoothed(cm2: Matrix) -> Any:
    """You add 1 to each count, which pulls the ratio towards a half. Does the formula smooth
    anything?"""
    return reference.precision(cm2 + 1)


@mistake("precision", slide=56)
def precision_indices_from_one(cm2: Matrix) -> Any:
    """Index 2 is past the edge of a 2 x 2 array. What do rows and columns count from?"""
    return cm2[2, 1]


@mistake("precision", slide=56)
def precision_missing_brackets(cm2: Matrix) -> Any:
    """This is 1 + FP, which is what TP / TP + FP comes to. Which is done first, division or
    addition?"""
    _, _, fp, _ = cm2.ravel()
    return 1 + fp


@mistake("precision", slide=56)
def precision_missing_brackets_error_first(cm2: Matrix) -> Any:
    """This is TP / FP + TP. Which is done first, division or addition?"""
    tp, _, fp, _ = cm2.ravel()
    return tp / fp + tp


@mistake("precision", slide=56)
def precision_minus_in_denominator(cm2: Matrix) -> Any:
    """Your denominator is TP - FP. How many are the positive predictions altogether?"""
    tp, _, fp, _ = cm2.ravel()
    return tp / (tp - fp)


@mistake("precision", slide=56)
def precision_not_divided(cm2: Matrix) -> Any:
    """This is the count TP. Out of how many?"""
    tp, _, _, _ = cm2.ravel()
    return tp


@mistake("precision", slide=56)
def precision_upside_down(cm2: Matrix) -> Any:
    """Your fraction is upside down. Can a share be more than 1?"""
    tp, _, fp, _ = cm2.ravel()
    return (tp + fp) / tp


@mistake("precision", slide=56)
def precision_percent(cm2: Matrix) -> Any:
    """This is a percentage. What is it as a fraction between 0 and 1?"""
    return 100 * reference.precision(cm2)


@mistake("precision", slide=56)
def precision_smoothed(cm2: Matrix) -> Any:
    """Your denominator is too large by 1, which changes the ratio. You may assume that it is not
    zero. How many are the positive predictions?"""
    tp, _, fp, _ = cm2.ravel()
    return tp / (tp + fp + 1)


@mistake("precision", slide=56)
def precision_zero_without_errors(cm2: Matrix) -> Any:
    """It gives 0 when FP is 0. Is the denominator zero then, and how good is such a classifier?"""
    _, _, fp, _ = cm2.ravel()
    return reference.precision(cm2) if fp else 0


@mistake("precision", slide=56)
def precision_both_classes(cm2: Matrix) -> Any:
    """This is one ratio for each column. Which of the two is about the positive predictions?"""
    return np.diag(cm2) / cm2.sum(axis=0)


@mistake("precision", slide=56)
def precision_both_classes_wrong_axis(cm2: Matrix) -> Any:
    """This is one ratio for each row. Which single row or column holds the positive predictions?"""
    return np.diag(cm2) / cm2.sum(axis=1)


@mistake("precision", slide=56)
def precision_macro_average(cm2: Matrix) -> Any:
    """This is the mean of both columns' ratios. Which of the two is about the positive
    predictions?"""
    return np.mean(np.diag(cm2) / cm2.sum(axis=0))


@mistake("precision", slide=56)
def precision_macro_average_wrong_axis(cm2: Matrix) -> Any:
    """This is the mean of both rows' ratios. Which single row or column holds the positive
    predictions?"""
    return np.mean(np.diag(cm2) / cm2.sum(axis=1))


@mistake("precision", slide=56)
def precision_divided_by_both_totals(cm2: Matrix) -> Any:
    """You divide TP by the totals of both columns. Which one holds the positive predictions?"""
    tp, _, _, _ = cm2.ravel()
    return tp / cm2.sum(axis=0)


@mistake("precision", slide=56)
def precision_divided_by_both_totals_wrong_axis(cm2: Matrix) -> Any:
    """You divide TP by the totals of both rows. Which single row or column holds the positive
    predictions?"""
    tp, _, _, _ = cm2.ravel()
    return tp / cm2.sum(axis=1)


@mistake("precision", slide=56)
def precision_whole_column(cm2: Matrix) -> Any:
    """This is both shares of the right column. Which of the two did the classifier get right?"""
    return cm2[:, 0] / cm2[:, 0].sum()


@mistake("precision", slide=57)
def precision_hard_coded(cm2: Matrix) -> Any:
    """This is always the precision for the road camera's cars. How can you work it out from
    `cm2`?"""
    return 52 / 60


@mistake("recall", slide=56)
def recall_is_precision(cm2: Matrix) -> Any:
    """This is the precision, TP / (TP + FP). In [[TP, FN], [FP, TN]], where are the samples that
    really are positive?"""
    return reference.precision(cm2)


@mistake("recall", slide=56)
def recall_sklearn_layout(cm2: Matrix) -> Any:
    """This is the specificity, TN / (TN + FP). It is what you get by reading scikit-learn's layout,
    with TP last. Where is TP in ours?"""
    return reference.specificity(cm2)


@mistake("recall", slide=56)
def recall_is_npv(cm2: Matrix) -> Any:
    """This is TN / (TN + FN), the share of negative predictions that are right. In [[TP, FN], [FP,
    TN]], which count is the positives that were found?"""
    _, fn, _, tn = cm2.ravel()
    return tn / (tn + fn)


@mistake("recall", slide=56)
def recall_miss_rate(cm2: Matrix) -> Any:
    """This is FN / (TP + FN), the share of positives that were missed. Which count is those that
    were found?"""
    tp, fn, _, _ = cm2.ravel()
    return fn / (tp + fn)


@mistake("recall", slide=56)
def recall_false_positive_rate(cm2: Matrix) -> Any:
    """This is FP / (FP + TN), the share of negatives that raised a false alarm. Which row is recall
    about?"""
    _, _, fp, tn = cm2.ravel()
    return fp / (fp + tn)


@mistake("recall", slide=56)
def recall_is_f1(cm2: Matrix) -> Any:
    """This is the F1 score, which blends recall with precision. Does recall depend on FP?"""
    tp, fn, fp, _ = cm2.ravel()
    return 2 * tp / (2 * tp + fp + fn)


@mistake("recall", slide=56)
def recall_share_truly_positive(cm2: Matrix) -> Any:
    """This is the share of all samples that really are positive. How many of those were found?"""
    tp, fn, _, _ = cm2.ravel()
    return (tp + fn) / cm2.sum()


@mistake("recall", slide=56)
def recall_is_accuracy(cm2: Matrix) -> Any:
    """This is the accuracy, which is about all the samples. Which samples is recall about?"""
    return reference.accuracy(cm2)


@mistake("recall", slide=56)
def recall_over_total(cm2: Matrix) -> Any:
    """You divide TP by all the samples. Which of them is recall about?"""
    tp, _, _, _ = cm2.ravel()
    return tp / cm2.sum()


@mistake("recall", slide=56)
def recall_over_right_predictions(cm2: Matrix) -> Any:
    """This is TP / (TP + TN), a share of the right predictions. Which kind of error belongs in the
    denominator?"""
    tp, _, _, tn = cm2.ravel()
    return tp / (tp + tn)


@mistake("recall", slide=56)
def recall_both_errors(cm2: Matrix) -> Any:
    """Your denominator has both kinds of error in it. Which one is among the truly positive
    samples?"""
    tp, fn, fp, _ = cm2.ravel()
    return tp / (tp + fp + fn)


@mistake("recall", slide=56)
def recall_errors_only_in_denominator(cm2: Matrix) -> Any:
    """This is TP / FN, which can be above 1. What else is among the truly positive samples?"""
    tp, fn, _, _ = cm2.ravel()
    return tp / fn


@mistake("recall", slide=56)
def recall_errors_only_in_guarded_denominator(cm2: Matrix) -> Any:
    """This is TP / FN, or 0 when there are no such errors. What else is among the truly positive
    samples?"""
    tp, fn, _, _ = cm2.ravel()
    return tp / fn if fn else 0


@mistake("recall", slide=56)
def recall_rounded_percent(cm2: Matrix) -> Any:
    """This is a rounded percentage. What is it as an unrounded fraction between 0 and 1?"""
    return round(100 * reference.recall(cm2), 2)


@mistake("recall", slide=56)
def recall_laplace_smoothed(cm2: Matrix) -> Any:
    """You add 1 to each count, which pulls the ratio towards a half. Does the formula smooth
    anything?"""
    return reference.recall(cm2 + 1)


@mistake("recall", slide=56)
def recall_indices_from_one(cm2: Matrix) -> Any:
    """Index 2 is past the edge of a 2 x 2 array. What do rows and columns count from?"""
    return cm2[2, 1]


@mistake("recall", slide=56)
def recall_missing_brackets(cm2: Matrix) -> Any:
    """This is 1 + FN, which is what TP / TP + FN comes to. Which is done first, division or
    addition?"""
    _, fn, _, _ = cm2.ravel()
    return 1 + fn


@mistake("recall", slide=56)
def recall_missing_brackets_error_first(cm2: Matrix) -> Any:
    """This is TP / FN + TP. Which is done first, division or addition?"""
    tp, fn, _, _ = cm2.ravel()
    return tp / fn + tp


@mistake("recall", slide=56)
def recall_minus_in_denominator(cm2: Matrix) -> Any:
    """Your denominator is TP - FN. How many are the truly positive samples altogether?"""
    tp, fn, _, _ = cm2.ravel()
    return tp / (tp - fn)


@mistake("recall", slide=56)
def recall_not_divided(cm2: Matrix) -> Any:
    """This is the count TP. Out of how many?"""
    tp, _, _, _ = cm2.ravel()
    return tp


@mistake("recall", slide=56)
def recall_upside_down(cm2: Matrix) -> Any:
    """Your fraction is upside down. Can a share be more than 1?"""
    tp, fn, _, _ = cm2.ravel()
    return (tp + fn) / tp


@mistake("recall", slide=56)
def recall_percent(cm2: Matrix) -> Any:
    """This is a percentage. What is it as a fraction between 0 and 1?"""
    return 100 * reference.recall(cm2)


@mistake("recall", slide=56)
def recall_smoothed(cm2: Matrix) -> Any:
    """Your denominator is too large by 1, which changes the ratio. You may assume that it is not
    zero. How many are the truly positive samples?"""
    tp, fn, _, _ = cm2.ravel()
    return tp / (tp + fn + 1)


@mistake("recall", slide=56)
def recall_zero_without_errors(cm2: Matrix) -> Any:
    """It gives 0 when FN is 0. Is the denominator zero then, and how good is such a classifier?"""
    _, fn, _, _ = cm2.ravel()
    return reference.recall(cm2) if fn else 0


@mistake("recall", slide=56)
def recall_both_classes(cm2: Matrix) -> Any:
    """This is one ratio for each row. Which of the two is about the truly positive samples?"""
    return np.diag(cm2) / cm2.sum(axis=1)


@mistake("recall", slide=56)
def recall_both_classes_wrong_axis(cm2: Matrix) -> Any:
    """This is one ratio for each column. Which single row or column holds the truly positive
    samples?"""
    return np.diag(cm2) / cm2.sum(axis=0)


@mistake("recall", slide=56)
def recall_macro_average(cm2: Matrix) -> Any:
    """This is the mean of both rows' ratios. Which of the two is about the truly positive
    samples?"""
    return np.mean(np.diag(cm2) / cm2.sum(axis=1))


@mistake("recall", slide=56)
def recall_macro_average_wrong_axis(cm2: Matrix) -> Any:
    """This is the mean of both columns' ratios. Which single row or column holds the truly positive
    samples?"""
    return np.mean(np.diag(cm2) / cm2.sum(axis=0))


@mistake("recall", slide=56)
def recall_divided_by_both_totals(cm2: Matrix) -> Any:
    """You divide TP by the totals of both rows. Which one holds the truly positive samples?"""
    tp, _, _, _ = cm2.ravel()
    return tp / cm2.sum(axis=1)


@mistake("recall", slide=56)
def recall_divided_by_both_totals_wrong_axis(cm2: Matrix) -> Any:
    """You divide TP by the totals of both columns. Which single row or column holds the truly
    positive samples?"""
    tp, _, _, _ = cm2.ravel()
    return tp / cm2.sum(axis=0)


@mistake("recall", slide=56)
def recall_whole_row(cm2: Matrix) -> Any:
    """This is both shares of the right row. Which of the two did the classifier get right?"""
    return cm2[0] / cm2[0].sum()


@mistake("recall", slide=57)
def recall_hard_coded(cm2: Matrix) -> Any:
    """This is always the recall for the road camera's cars. How can you work it out from `cm2`?"""
    return 52 / 64


@mistake("specificity", slide=56)
def specificity_is_npv(cm2: Matrix) -> Any:
    """This is TN / (TN + FN), the share of negative predictions that are right. In [[TP, FN], [FP,
    TN]], where are the samples that really are negative?"""
    _, fn, _, tn = cm2.ravel()
    return tn / (tn + fn)


@mistake("specificity", slide=56)
def specificity_is_recall(cm2: Matrix) -> Any:
    """This is the recall, or sensitivity: TP / (TP + FN). You also get it by reading scikit-learn's
    layout, with TN first. Where is TN in ours?"""
    return reference.recall(cm2)


@mistake("specificity", slide=56)
def specificity_is_precision(cm2: Matrix) -> Any:
    """This is the precision, TP / (TP + FP). In [[TP, FN], [FP, TN]], which count is the negatives
    that were left alone?"""
    return reference.precision(cm2)


@mistake("specificity", slide=56)
def specificity_false_positive_rate(cm2: Matrix) -> Any:
    """This is FP / (TN + FP), the share of negatives that raised a false alarm. Which count is
    those that did not?"""
    _, _, fp, tn = cm2.ravel()
    return fp / (tn + fp)


@mistake("specificity", slide=56)
def specificity_one_minus_recall(cm2: Matrix) -> Any:
    """This is 1 minus the recall, the share of positives that were missed. Which row is specificity
    about?"""
    tp, fn, _, _ = cm2.ravel()
    return fn / (tp + fn)


@mistake("specificity", slide=56)
def specificity_one_minus_precision(cm2: Matrix) -> Any:
    """This is 1 minus the precision, the share of positive predictions that are wrong. Which row is
    specificity about?"""
    tp, _, fp, _ = cm2.ravel()
    return fp / (tp + fp)


@mistake("specificity", slide=56)
def specificity_fn_taken_for_tn(cm2: Matrix) -> Any:
    """This is FN / (FN + FP), as if the counts came in the order TP, TN, FP, FN. Where is TN in our
    layout?"""
    _, fn, fp, _ = cm2.ravel()
    return fn / (fn + fp)


@mistake("specificity", slide=56)
def specificity_false_alarms_over_total(cm2: Matrix) -> Any:
    """This is 1 minus FP's share of all the samples. Which of them could raise a false alarm?"""
    _, _, fp, _ = cm2.ravel()
    return 1 - fp / cm2.sum()


@mistake("specificity", slide=56)
def specificity_false_omission_rate(cm2: Matrix) -> Any:
    """This is FN / (FN + TN), the share of negative predictions that are wrong. Where are the truly
    negative samples?"""
    _, fn, _, tn = cm2.ravel()
    return fn / (fn + tn)


@mistake("specificity", slide=56)
def specificity_tp_in_numerator(cm2: Matrix) -> Any:
    """This is TP / (TN + FP). Are the true positives among the truly negative samples?"""
    tp, _, fp, tn = cm2.ravel()
    return tp / (tn + fp)


@mistake("specificity", slide=56)
def specificity_over_positives(cm2: Matrix) -> Any:
    """You divide TN by the number of truly positive samples. Which row holds the negative ones?"""
    tp, fn, _, tn = cm2.ravel()
    return tn / (tp + fn)


@mistake("specificity", slide=56)
def specificity_over_predicted_positives(cm2: Matrix) -> Any:
    """You divide TN by the number of positive predictions. Where are the truly negative samples?"""
    tp, _, fp, tn = cm2.ravel()
    return tn / (tp + fp)


@mistake("specificity", slide=56)
def specificity_share_truly_negative(cm2: Matrix) -> Any:
    """This is the share of all samples that really are negative. How many of those were left
    alone?"""
    _, _, fp, tn = cm2.ravel()
    return (tn + fp) / cm2.sum()


@mistake("specificity", slide=56)
def specificity_is_accuracy(cm2: Matrix) -> Any:
    """This is the accuracy, which is about all the samples. Which samples is specificity about?"""
    return reference.accuracy(cm2)


@mistake("specificity", slide=56)
def specificity_over_total(cm2: Matrix) -> Any:
    """You divide TN by all the samples. Which of them is specificity about?"""
    _, _, _, tn = cm2.ravel()
    return tn / cm2.sum()


@mistake("specificity", slide=56)
def specificity_over_right_predictions(cm2: Matrix) -> Any:
    """This is TN / (TP + TN), a share of the right predictions. Which kind of error belongs in the
    denominator?"""
    tp, _, _, tn = cm2.ravel()
    return tn / (tp + tn)


@mistake("specificity", slide=56)
def specificity_both_errors(cm2: Matrix) -> Any:
    """Your denominator has both kinds of error in it. Which one is among the truly negative
    samples?"""
    _, fn, fp, tn = cm2.ravel()
    return tn / (tn + fp + fn)


@mistake("specificity", slide=56)
def specificity_errors_only_in_denominator(cm2: Matrix) -> Any:
    """This is TN / FP, which can be above 1. What else is among the truly negative samples?"""
    _, _, fp, tn = cm2.ravel()
    return tn / fp


@mistake("specificity", slide=56)
def specificity_errors_only_in_guarded_denominator(cm2: Matrix) -> Any:
    """This is TN / FP, or 0 when there are no such errors. What else is among the truly negative
    samples?"""
    _, _, fp, tn = cm2.ravel()
    return tn / fp if fp else 0


@mistake("specificity", slide=56)
def specificity_rounded_percent(cm2: Matrix) -> Any:
    """This is a rounded percentage. What is it as an unrounded fraction between 0 and 1?"""
    return round(100 * reference.specificity(cm2), 2)


@mistake("specificity", slide=56)
def specificity_laplace_smoothed(cm2: Matrix) -> Any:
    """You add 1 to each count, which pulls the ratio towards a half. Does the formula smooth
    anything?"""
    return reference.specificity(cm2 + 1)


@mistake("specificity", slide=56)
def specificity_indices_from_one(cm2: Matrix) -> Any:
    """Index 2 is past the edge of a 2 x 2 array. What do rows and columns count from?"""
    return cm2[2, 1]


@mistake("specificity", slide=56)
def specificity_missing_brackets(cm2: Matrix) -> Any:
    """This is 1 + FP, which is what TN / TN + FP comes to. Which is done first, division or
    addition?"""
    _, _, fp, _ = cm2.ravel()
    return 1 + fp


@mistake("specificity", slide=56)
def specificity_missing_brackets_error_first(cm2: Matrix) -> Any:
    """This is TN / FP + TN. Which is done first, division or addition?"""
    _, _, fp, tn = cm2.ravel()
    return tn / fp + tn


@mistake("specificity", slide=56)
def specificity_minus_in_denominator(cm2: Matrix) -> Any:
    """Your denominator is TN - FP. How many are the truly negative samples altogether?"""
    _, _, fp, tn = cm2.ravel()
    return tn / (tn - fp)


@mistake("specificity", slide=56)
def specificity_not_divided(cm2: Matrix) -> Any:
    """This is the count TN. Out of how many?"""
    _, _, _, tn = cm2.ravel()
    return tn


@mistake("specificity", slide=56)
def specificity_upside_down(cm2: Matrix) -> Any:
    """Your fraction is upside down. Can a share be more than 1?"""
    _, _, fp, tn = cm2.ravel()
    return (tn + fp) / tn


@mistake("specificity", slide=56)
def specificity_percent(cm2: Matrix) -> Any:
    """This is a percentage. What is it as a fraction between 0 and 1?"""
    return 100 * reference.specificity(cm2)


@mistake("specificity", slide=56)
def specificity_smoothed(cm2: Matrix) -> Any:
    """Your denominator is too large by 1, which changes the ratio. You may assume that it is not
    zero. How many are the truly negative samples?"""
    _, _, fp, tn = cm2.ravel()
    return tn / (tn + fp + 1)


@mistake("specificity", slide=56)
def specificity_zero_without_errors(cm2: Matrix) -> Any:
    """It gives 0 when FP is 0. Is the denominator zero then, and how good is such a classifier?"""
    _, _, fp, _ = cm2.ravel()
    return reference.specificity(cm2) if fp else 0


@mistake("specificity", slide=56)
def specificity_both_classes(cm2: Matrix) -> Any:
    """This is one ratio for each row. Which of the two is about the truly negative samples?"""
    return np.diag(cm2) / cm2.sum(axis=1)


@mistake("specificity", slide=56)
def specificity_both_classes_wrong_axis(cm2: Matrix) -> Any:
    """This is one ratio for each column. Which single row or column holds the truly negative
    samples?"""
    return np.diag(cm2) / cm2.sum(axis=0)


@mistake("specificity", slide=56)
def specificity_macro_average(cm2: Matrix) -> Any:
    """This is the mean of both rows' ratios. Which of the two is about the truly negative
    samples?"""
    return np.mean(np.diag(cm2) / cm2.sum(axis=1))


@mistake("specificity", slide=56)
def specificity_macro_average_wrong_axis(cm2: Matrix) -> Any:
    """This is the mean of both columns' ratios. Which single row or column holds the truly negative
    samples?"""
    return np.mean(np.diag(cm2) / cm2.sum(axis=0))


@mistake("specificity", slide=56)
def specificity_divided_by_both_totals(cm2: Matrix) -> Any:
    """You divide TN by the totals of both rows. Which one holds the truly negative samples?"""
    _, _, _, tn = cm2.ravel()
    return tn / cm2.sum(axis=1)


@mistake("specificity", slide=56)
def specificity_divided_by_both_totals_wrong_axis(cm2: Matrix) -> Any:
    """You divide TN by the totals of both columns. Which single row or column holds the truly
    negative samples?"""
    _, _, _, tn = cm2.ravel()
    return tn / cm2.sum(axis=0)


@mistake("specificity", slide=56)
def specificity_whole_row(cm2: Matrix) -> Any:
    """This is both shares of the right row. Which of the two did the classifier get right?"""
    return cm2[1] / cm2[1].sum()


@mistake("specificity", slide=57)
def specificity_hard_coded(cm2: Matrix) -> Any:
    """This is always the specificity for the road camera's cars. How can you work it out from
    `cm2`?"""
    return 119 / 127


@mistake("car_scores", slide=56)
def car_scores_fp_fn_swapped() -> Any:
    """This ratio has the other kind of error in its denominator. Which of your counts is FP, and
    which is FN?"""
    return reference.car_scores(reference.car_table.T)


@mistake("car_scores", slide=56)
def car_scores_sklearn_layout() -> Any:
    """This ratio treats 'not a car' as the positive class. Which of your counts is TP?"""
    return reference.car_scores(np.flip(reference.car_table))


@mistake("car_scores", slide=56)
def car_scores_over_total() -> Any:
    """This divides by all 191 samples. Which of them is this ratio about?"""
    return {"precision": 52 / 191, "recall": 52 / 191, "specificity": 119 / 191}


@mistake("car_scores", slide=56)
def car_scores_one_minus() -> Any:
    """This is the share that the camera got wrong. Which count belongs on top?"""
    return {"precision": 8 / 60, "recall": 12 / 64, "specificity": 8 / 127}
