"""Wrong answers that learners give on classifier metrics, and hints."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistakes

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


@mistakes("reptile_outcomes", slide=55)
class ReptileOutcomes:
    errors_swapped = {"tortoise": "FP", "newt": "FN"}
    """The second letter is what the classifier said, not what the animal is. What did it say?"""
    wrong_positive_class = {"rabbit": "TP", "cobra": "TN"}
    """The classifier was right, so the T is right. Which class is the positive one here?"""
    first_letter_is_the_animal = {"tortoise": "TN", "rabbit": "FN", "newt": "TP"}
    """The first letter says whether the classifier was right, not what the animal is. Was it?"""

    def spelt_out():
        """You mean the right outcome. Can you give it as the question's two letters?"""
        return {
            "tortoise": "false negative",
            "rabbit": "true negative",
            "cobra": "true positive",
            "newt": "false positive",
        }


@mistakes("confusion_matrix", slide=56)
class ConfusionMatrix:
    transposed = lambda *given: reference.confusion_matrix(*given).T
    """Your rows are the predictions, as in some books. Which label picks the row here?"""
    classes_reversed = lambda *given: np.flip(reference.confusion_matrix(*given))
    """Your classes run from the highest label down to 0. Which belongs to the first row?"""
    binary_only = lambda y_true, y_pred, n_classes: among(y_true, y_pred, [0, 1], [0, 1])
    """Only the labels 0 and 1 are counted. Where does `n_classes` come in? (slide 57)"""
    binary_positive_first = lambda y_true, y_pred, n_classes: among(y_true, y_pred, [1, 0], [1, 0])
    """This is [[TP, FN], [FP, TN]] for the labels 1 and 0 alone. How would it hold `n_classes`
    classes, in the order 0, 1, 2? (slide 57)"""
    room_for_two_classes = lambda y_true, y_pred, n_classes: tally(zip(y_true, y_pred), 2)
    """It works for two classes, and runs off the edge of the table with more. What should set the
    table's size? (slide 57)"""
    room_for_four_classes = lambda y_true, y_pred, n_classes: tally(zip(y_true, y_pred), 4)
    """Your table is always 4 x 4, like the road camera's. What should set its size? (slide 57)"""
    room_for_three_classes = lambda y_true, y_pred, n_classes: tally(zip(y_true, y_pred), 3)
    """Your table is always 3 x 3. What should set its size? (slide 57)"""
    counts_stop_at_one = lambda *given: np.minimum(reference.confusion_matrix(*given), 1)
    """No count goes above 1. Either a cell is set instead of increased, or `+=` is given whole
    arrays of indices, which counts a repeated pair once. How can every sample add 1?"""
    starts_from_ones = lambda *given: reference.confusion_matrix(*given) + 1
    """Every count is too large by 1. What should the table hold before any sample is counted?"""
    shape_not_a_tuple = lambda y_true, y_pred, n_classes: np.zeros(n_classes, n_classes)
    """NumPy took your second number for a data type. How do you give it a shape as one argument?"""
    size_from_samples = lambda y_true, y_pred, n_classes: tally(zip(y_true, y_pred), len(y_true))
    """Your table has a row and a column for each sample. What should it have one for?"""
    one_based = lambda y_true, y_pred, n_classes: tally(zip(y_true - 1, y_pred - 1), n_classes)
    """Every count is one row and one column too early, and class 0 has wrapped round to the end.
    What do the labels count from?"""
    one_class_too_many = lambda y_true, y_pred, n_classes: tally(zip(y_true, y_pred), n_classes + 1)
    """There is an extra row and column of zeros. If labels count from 0, what is the largest?"""
    last_class_skipped = lambda *given: np.pad(reference.confusion_matrix(*given)[:-1, :-1], (0, 1))
    """The last class's row and column are never filled. Where does your `range` stop?"""
    diagonal_only = lambda *given: np.diag(np.diag(reference.confusion_matrix(*given)))
    """Only the right predictions are counted. Where should a wrong one go?"""
    flattened = lambda *given: reference.confusion_matrix(*given).ravel()
    """The counts are right, but in one long vector. What shape is asked for?"""
    int8_overflow = lambda *given: reference.confusion_matrix(*given).astype(np.int8)
    """Counts above 127 wrap round, as they do in `int8`. Which type has room for them?"""
    uint8_overflow = lambda *given: reference.confusion_matrix(*given).astype(np.uint8)
    """Counts above 255 wrap round, as they do in `uint8`. Which type has room for them?"""
    integer_type_too_small = lambda *given: stored_as(reference.confusion_matrix(*given), np.int8)
    """A large count does not fit the array's integer type. Which type has room for it?"""
    hard_coded = lambda y_true, y_pred, n_classes: reference.traffic_counts
    """This is always the road camera's table. Where are `y_true` and `y_pred` used? (slide 57)"""

    def aliased_rows(y_true, y_pred, n_classes):
        """Every row holds the totals of the columns. `[row] * n` repeats one list, and does not
        copy it. Does each true class have a row of its own?"""
        return np.tile(np.bincount(y_pred, minlength=n_classes), (n_classes, 1))

    def absent_classes_dropped(y_true, y_pred, n_classes):
        """A class that does not occur loses its row and column, as it does by default in
        scikit-learn. Which argument says how many classes there are?"""
        seen = np.union1d(y_true, y_pred)
        return among(y_true, y_pred, seen, seen)

    def empty_rows_and_columns_dropped(y_true, y_pred, n_classes):
        """Empty rows and empty columns are missing, as they are from `pd.crosstab`. What shape
        should the result have, whichever labels occur?"""
        return among(y_true, y_pred, np.unique(y_true), np.unique(y_pred))

    def looked_up_among_true_labels(y_true, y_pred, n_classes):
        """The classes are taken from `y_true`, so it fails on one that is only ever predicted.
        Which argument says how many classes there are?"""
        seen = sorted(set(y_true))
        return tally(zip(map(seen.index, y_true), map(seen.index, y_pred)), len(seen))

    def keyed_by_true_labels(y_true, y_pred, n_classes):
        """The classes are taken from `y_true`, so one that is only ever predicted has no key. Which
        argument says how many classes there are?"""
        place = {label: k for k, label in enumerate(np.unique(y_true))}
        return tally([(place[i], place[j]) for i, j in zip(y_true, y_pred)], len(place))

    def margins_included(y_true, y_pred, n_classes):
        """There is an extra row and column of totals. What shape is asked for?"""
        counts = among(y_true, y_pred, np.unique(y_true), np.unique(y_pred))
        counts = np.column_stack([counts, counts.sum(axis=1)])
        return np.vstack([counts, counts.sum(axis=0)])

    def binary_predictions_in_rows(y_true, y_pred, n_classes):
        """This is [[TP, FP], [FN, TN]] for the labels 1 and 0 alone. How would it hold `n_classes`
        classes, with the truth in the rows? (slide 57)"""
        return among(y_true, y_pred, [1, 0], [1, 0]).T

    def classes_from_true_labels(y_true, y_pred, n_classes):
        """Only the classes that occur in `y_true` get a row and a column. Which argument says how
        many classes there are?"""
        return among(y_true, y_pred, np.unique(y_true), np.unique(y_true))

    def size_from_distinct_true_labels(y_true, y_pred, n_classes):
        """The table's size is the number of different labels in `y_true`, which is too small when a
        class is absent. Which argument gives the size?"""
        return tally(zip(y_true, y_pred), len(set(y_true)))

    def size_from_distinct_labels(y_true, y_pred, n_classes):
        """The table's size is the number of different labels that occur, which is too small when a
        class is absent. Which argument gives the size?"""
        return tally(zip(y_true, y_pred), len(np.union1d(y_true, y_pred)))

    def loops_over_distinct_true_labels(y_true, y_pred, n_classes):
        """The table has as many classes as `y_true` has different labels, so an absent class cuts
        off the last one. Which argument gives the size?"""
        labels = range(len(set(y_true)))
        return among(y_true, y_pred, labels, labels)

    def size_from_largest_label(y_true, y_pred, n_classes):
        """The table stops at the largest label that occurs. What if the last class is empty?"""
        return tally(zip(y_true, y_pred), max(*y_true, *y_pred) + 1)

    def size_from_largest_true_label(y_true, y_pred, n_classes):
        """The table stops at the largest label in `y_true`. What if the last class is not in it?"""
        return tally(zip(y_true, y_pred), max(y_true) + 1)

    def bincount_too_short(y_true, y_pred, n_classes):
        """It fails when the last cell of the table is empty. `np.bincount` stops at the largest
        value that it sees. How can you make it go on?"""
        return np.bincount(y_true * n_classes + y_pred).reshape(n_classes, n_classes)

    def class_zero_skipped(y_true, y_pred, n_classes):
        """Your rows and columns are for the labels 1 to `n_classes`, so class 0 is missed. What do
        the labels count from?"""
        labels = range(1, n_classes + 1)
        return among(y_true, y_pred, labels, labels)

    def errors_only(y_true, y_pred, n_classes):
        """Only the wrong predictions are counted. Where should a right one go?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        return counts - np.diag(np.diag(counts))

    def first_sample_only(y_true, y_pred, n_classes):
        """Only the first sample is counted. Is `return` inside the loop?"""
        return tally(zip(y_true[:1], y_pred[:1]), n_classes)

    def first_row_only(y_true, y_pred, n_classes):
        """Only the first row is filled. Is `return` inside the outer loop?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        counts[1:] = 0
        return counts

    def last_sample_only(y_true, y_pred, n_classes):
        """Only the last sample is counted. What belongs inside the loop, and what before it?"""
        return tally(zip(y_true[-1:], y_pred[-1:]), n_classes)

    def last_sample_skipped(y_true, y_pred, n_classes):
        """The last sample is not counted. Where does your loop stop?"""
        return tally(zip(y_true[:-1], y_pred[:-1]), n_classes)

    def first_sample_skipped(y_true, y_pred, n_classes):
        """The first sample is not counted. Where does your loop start?"""
        return tally(zip(y_true[1:], y_pred[1:]), n_classes)

    def loops_over_classes(y_true, y_pred, n_classes):
        """Only the first `n_classes` samples are counted. What should the loop run over?"""
        return tally(zip(y_true[:n_classes], y_pred[:n_classes]), n_classes)

    def all_pairs(y_true, y_pred, n_classes):
        """Every true label is paired with every prediction, so the counts add up to N x N. Which
        prediction belongs with sample i?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        return np.outer(counts.sum(axis=1), counts.sum(axis=0))

    def or_for_and(y_true, y_pred, n_classes):
        """A cell counts the samples that match its row or its column. Is one match enough?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        return counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts

    def counted_both_ways(y_true, y_pred, n_classes):
        """Each sample is counted in its own cell and in the mirror image. Is a car taken for a
        lorry also a lorry taken for a car?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        return counts + counts.T

    def divided_by_total(y_true, y_pred, n_classes):
        """These are fractions of all the samples. What should each cell hold?"""
        return reference.confusion_matrix(y_true, y_pred, n_classes) / len(y_true)

    def rows_normalised(y_true, y_pred, n_classes):
        """Each row has been divided by its total. What should each cell hold?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        return counts / counts.sum(axis=1, keepdims=True)

    def nonempty_rows_normalised(y_true, y_pred, n_classes):
        """Each row with any samples has been scaled to add up to 1. What should each cell hold?"""
        counts = reference.confusion_matrix(y_true, y_pred, n_classes)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


@mistakes("class_sizes", slide=57)
class ClassSizes:
    column_totals = lambda: reference.traffic_counts.sum(axis=0)
    """These count the predictions of each class. Is the truth in the rows or in the columns?"""
    diagonal = lambda: np.diag(reference.traffic_counts)
    """These are only the right predictions. Is a car that was taken for a lorry still a car?"""
    grand_total = lambda: reference.traffic_counts.sum()
    """That is the number of samples in all. How many are in each class?"""
    errors_only = lambda: reference.class_sizes - np.diag(reference.traffic_counts)
    """These are only the samples that were classified wrongly. What about the others?"""


@mistakes("accuracy", slide=56)
class Accuracy:
    binary_only = lambda cm: (cm[0, 0] + cm[1, 1]) / cm.sum()
    """Only two cells of the diagonal count. What about the other classes? (slide 57)"""
    top_left_block = lambda cm: reference.accuracy(cm[:2, :2])
    """Only the top left 2 x 2 block is used. What about the other classes? (slide 57)"""
    four_classes_only = lambda cm: sum(cm[k, k] for k in range(4)) / cm.sum()
    """It adds up exactly four cells of the diagonal, as for the road camera. How many classes can
    `cm` have? (slide 57)"""
    four_by_four_block = lambda cm: reference.accuracy(cm[np.ix_(range(4), range(4))])
    """It reads exactly four rows and columns. How many classes can `cm` have? (slide 57)"""
    three_classes_only = lambda cm: sum(cm[k, k] for k in range(3)) / cm.sum()
    """It adds up exactly three cells of the diagonal. How many classes can `cm` have? (slide 57)"""
    total_hard_coded = lambda cm: np.trace(cm) / 191
    """It divides by 191, the road camera's total. How many samples are in `cm`? (slide 57)"""
    hard_coded = lambda cm: 145 / 191
    """This is always the road camera's accuracy. How can you work it out from `cm`? (slide 57)"""
    error_rate = lambda cm: 1 - reference.accuracy(cm)
    """This is the error rate, the share of wrong predictions. Which cells are right? (slide 7)"""
    corners_only = lambda cm: (cm[0, 0] + cm[-1, -1]) / cm.sum()
    """Only the first and last cells of the diagonal count as right. What about the classes between
    them? (slide 57)"""
    binary_missing_brackets = lambda cm: cm[0, 0] + cm[1, 1] / cm.sum()
    """This is the first cell plus a fraction, and it ignores any classes after the second. Where do
    the brackets go, and how long is the diagonal?"""
    errors_counted_twice = lambda cm: np.trace(cm) / (2 * cm.sum() - np.trace(cm))
    """Each error counts twice, as one class's FP and another's FN. How many samples are there?"""
    not_divided = lambda cm: np.trace(cm)
    """This is the number of right predictions. Out of how many?"""
    mean_recall = lambda cm: np.mean(np.diag(cm) / cm.sum(axis=1))
    """This is the mean of the classes' recalls, or balanced accuracy, in which every class counts
    equally. What if every sample counts equally?"""
    mean_precision = lambda cm: np.mean(np.diag(cm) / cm.sum(axis=0))
    """This is the mean of the classes' precisions, in which every class counts equally. What if
    every sample counts equally?"""
    recall_per_class = lambda cm: np.diag(cm) / cm.sum(axis=1)
    """This is one ratio for each row: the classes' recalls. What one ratio covers all samples?"""
    precision_per_class = lambda cm: np.diag(cm) / cm.sum(axis=0)
    """These are the precisions of the classes. What single ratio covers all the samples?"""
    diagonal_not_summed = lambda cm: np.diag(cm) / cm.sum()
    """Each cell of the diagonal is divided by the total on its own. How many right predictions are
    there altogether?"""
    divided_by_column_totals = lambda cm: np.trace(cm) / cm.sum(axis=0)
    """You divide by each column's total, which is what Python's own `sum` gives for a matrix. How
    do you add up every entry?"""
    divided_by_row_totals = lambda cm: np.trace(cm) / cm.sum(axis=1)
    """You divide by each row's total. How do you add up every entry?"""
    divided_by_cells = lambda cm: np.trace(cm) / cm.size
    """You divide by the number of cells in the matrix. How many samples does it hold?"""
    divided_by_classes = lambda cm: np.trace(cm) / len(cm)
    """You divide by the number of classes. How many samples does the matrix hold?"""
    divided_by_errors = lambda cm: np.trace(cm) / (cm.sum() - np.trace(cm))
    """This is right predictions over wrong ones. Which samples belong in the denominator?"""
    diagonal_counted_twice = lambda cm: np.trace(cm) / (cm.sum() + np.trace(cm))
    """The denominator counts the right predictions twice. Are they in the total already?"""
    first_class_only = lambda cm: cm[0, 0] / cm.sum()
    """Only the top left cell counts as right. Is the rest of the diagonal added in time?"""
    last_class_only = lambda cm: cm[-1, -1] / cm.sum()
    """Only the last diagonal cell counts. Does your loop add to its total, or overwrite it?"""
    first_row_only = lambda cm: cm[0, 0] / cm[0].sum()
    """This is the first row's accuracy, which is its class's recall. What about the other rows?"""
    divided_by_first_row = lambda cm: np.trace(cm) / cm[0].sum()
    """You divide by the total of the first row. How many samples does the whole matrix hold?"""
    last_class_skipped = lambda cm: np.diag(cm)[:-1].sum() / cm.sum()
    """The last cell of the diagonal is left out. Where does your loop or slice stop? (slide 57)"""
    first_class_skipped = lambda cm: np.diag(cm)[1:].sum() / cm.sum()
    """The first cell of the diagonal is missing. Where does your loop or slice start? (slide 57)"""
    other_diagonal = lambda cm: np.trace(np.fliplr(cm)) / cm.sum()
    """This uses the diagonal from top right to bottom left. In which cells do the row and the
    column name the same class? (slide 57)"""
    largest_in_each_row = lambda cm: cm.max(axis=1).sum() / cm.sum()
    """You count the largest cell of each row as right. Is the commonest prediction always the true
    class? (slide 57)"""
    first_class_vs_rest = lambda cm: reference.accuracy(reference.one_vs_rest(cm, 0))
    """This is the accuracy of class 0 against the rest, which forgives mix-ups among the other
    classes. Which cells of `cm` itself are right? (slide 57)"""
    missing_brackets = lambda cm: np.diag(cm)[:-1].sum() + cm[-1, -1] / cm.sum()
    """Only the last cell of the diagonal is divided by the total. Where do the brackets go?"""

    def mean_one_vs_rest(cm):
        """This averages the accuracy of each class against the rest, which rewards some wrong
        predictions as true negatives. Which cells of `cm` itself are right? (slide 57)"""
        return np.mean([reference.accuracy(reference.one_vs_rest(cm, k)) for k in range(len(cm))])


@mistakes("car_table", slide=56)
class CarTable:
    fp_fn_swapped = lambda: reference.car_table.T
    """FP and FN have changed places. Are the other entries in the positive class's row missed
    positives, or false alarms?"""
    sklearn_layout = lambda: np.flip(reference.car_table)
    """This is scikit-learn's layout, [[TN, FP], [FN, TP]]. Which class comes first in ours?"""
    tn_diagonal_only = [[52, 12], [8, 93]]
    """Your TN counts only the other classes' right predictions. Is a lorry that was taken for a
    motorbike rightly called 'not a car'? (slide 57)"""
    top_left_block = lambda: reference.traffic_counts[:2, :2]
    """This is cars against pedestrians alone. Where do the motorbikes and lorries go? (slide 57)"""
    flattened = lambda: reference.car_table.ravel()
    """The counts are right. How do you write them as two rows of two?"""


def tabled(cm: Matrix, positive: int, layout: Callable[..., Any]) -> Any:
    return layout(*four_counts(cm, positive))


@mistakes("one_vs_rest", slide=57)
class OneVsRest:
    always_first = lambda cm, positive: reference.one_vs_rest(cm, 0)
    """Class 0 is always the positive one. Where does `positive` come in?"""
    always_class_one = lambda cm, positive: reference.one_vs_rest(cm, 1)
    """Class 1 is always the positive one. Where does `positive` come in?"""
    one_based = lambda cm, positive: reference.one_vs_rest(cm, positive - 1)
    """This is the table for the class before `positive`. The slide numbers its classes from 1. What
    does `positive` count from?"""
    next_class = lambda cm, positive: reference.one_vs_rest(cm, positive + 1)
    """This is the table for the class after `positive`. Does an index from 0 need adjusting?"""
    fp_fn_swapped = lambda cm, positive: reference.one_vs_rest(cm, positive).T
    """FP and FN have changed places. Are the other entries in the positive class's row missed
    positives, or false alarms? (slide 56)"""
    sklearn_layout = lambda cm, positive: np.flip(reference.one_vs_rest(cm, positive))
    """This is scikit-learn's layout, [[TN, FP], [FN, TP]]. Which class is our first? (slide 56)"""
    rows_swapped = lambda *given: tabled(*given, lambda tp, fn, fp, tn: [[fp, tn], [tp, fn]])
    """The counts are right, laid out as [[FP, TN], [TP, FN]]. Which true class does each row stand
    for, and which prediction each column? (slide 56)"""
    tn_left_at_zero = lambda *given: tabled(*given, lambda tp, fn, fp, tn: [[tp, fn], [fp, 0]])
    """Your TN is always 0. Where do the samples outside the positive row and column go?"""
    tn_includes_tp = lambda *given: tabled(*given, lambda tp, fn, fp, tn: [[tp, fn], [fp, tn + tp]])
    """Your TN is too large by TP. Do your four counts add up to the number of samples?"""
    tn_includes_fp = lambda *given: tabled(*given, lambda tp, fn, fp, tn: [[tp, fn], [fp, tn + fp]])
    """Your TN is every truly negative sample, false alarms included. Do your four counts add up to
    the number of samples?"""
    tn_includes_fn = lambda *given: tabled(*given, lambda tp, fn, fp, tn: [[tp, fn], [fp, tn + fn]])
    """Your TN is every negative prediction, missed positives included. Do your four counts add up
    to the number of samples?"""
    later_classes_only = lambda cm, positive: reference.one_vs_rest(cm[positive:, positive:], 0)
    """Only the classes after `positive` count as negative. What about those before it?"""
    top_left_block = lambda cm, positive: cm[:2, :2]
    """This is the top left corner of `cm`. How do the negative classes get merged into one?"""
    hard_coded = lambda cm, positive: reference.car_table
    """This is always the table for the road camera's cars. How can you work it out from `cm`?"""
    flattened = lambda cm, positive: four_counts(cm, positive)
    """These are the right counts, side by side. How do you make them two rows of two? (slide 56)"""
    flattened_fp_first = lambda *given: tabled(*given, lambda tp, fn, fp, tn: (tp, fp, fn, tn))
    """These are TP, FP, FN, TN, side by side. Where does each go in a 2 x 2 table? (slide 56)"""
    flattened_right_first = lambda *given: tabled(*given, lambda tp, fn, fp, tn: (tp, tn, fp, fn))
    """These are TP, TN, FP, FN, side by side. Where does each go in a 2 x 2 table? (slide 56)"""
    flattened_sklearn_order = lambda *given: tabled(*given, lambda tp, fn, fp, tn: (tn, fp, fn, tp))
    """These are TN, FP, FN, TP, side by side. Where does each go in a 2 x 2 table? (slide 56)"""
    divided_by_total = lambda cm, positive: reference.one_vs_rest(cm, positive) / cm.sum()
    """These are fractions of all the samples. What should each cell hold? (slide 56)"""
    int8_overflow = lambda cm, positive: reference.one_vs_rest(cm, positive).astype(np.int8)
    """Counts above 127 wrap round, as they do in `int8`. Which type has room for them?"""
    uint8_overflow = lambda cm, positive: reference.one_vs_rest(cm, positive).astype(np.uint8)
    """Counts above 255 wrap round, as they do in `uint8`. Which type has room for them?"""

    def tn_diagonal_only(cm, positive):
        """Your TN counts only the other classes' right predictions. If one negative class is taken
        for another, was it called positive?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, np.trace(cm) - tp]]

    def tp_whole_diagonal(cm, positive):
        """Your TP is the whole diagonal. Which right predictions are of the positive class?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[np.trace(cm), fn], [fp, cm.sum() - np.trace(cm) - fn - fp]]

    def binary_only(cm, positive):
        """One other class stands in for all the rest, which is enough only when there are two. How
        do the negative classes get merged?"""
        return cm[np.ix_([positive, 1 - positive], [positive, 1 - positive])]

    def tn_is_a_vector(cm, positive):
        """Your TN is a vector, since Python's own `sum` adds a matrix up column by column. How do
        you add up every entry?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, sum(cm) - tp - fn - fp]]

    def returns_dict(cm, positive):
        """The counts are right, but in a dict. Where does each go in a 2 x 2 array? (slide 56)"""
        return dict(zip(["TP", "FN", "FP", "TN"], four_counts(cm, positive)))

    def tn_whole_diagonal(cm, positive):
        """Your TN is the total of the diagonal. Which cells are in neither the positive row nor the
        positive column?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, np.trace(cm)]]

    def tp_subtracted_twice(cm, positive):
        """Your TN is too small by TP. If you take away a whole row and a whole column, how often
        does their shared cell go?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn], [fp, tn - tp]]

    def tn_includes_errors(cm, positive):
        """Your TN is everything except TP, so it includes FP and FN. Do your four counts add up to
        the number of samples?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn], [fp, tn + fn + fp]]

    def tn_errors_added(cm, positive):
        """Your TN has FN and FP added to it where they should be taken away. Does a minus sign
        cover all that it should?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, cm.sum() - tp + fn + fp]]

    def tn_is_total(cm, positive):
        """Your TN is the matrix's total. Which samples are already in the other three cells?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, cm.sum()]]

    def errors_include_tp(cm, positive):
        """Your FN and FP are the totals of a whole row and a whole column. Which cell of those is
        not an error?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn + tp], [fp + tp, tn]]

    def errors_include_tp_and_tn_short(cm, positive):
        """Your FN and FP each include TP, which leaves too little for TN. Which cell of the
        positive row and column is not an error?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn + tp], [fp + tp, tn - 2 * tp]]

    def errors_include_tp_and_tn_outside(cm, positive):
        """Your FN and FP each include TP, and your TN is short by TP. Which cell is in both the
        positive row and the positive column?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn + tp], [fp + tp, tn - tp]]

    def fn_includes_tp(cm, positive):
        """Your FN is the whole positive row, which leaves too little for TN. Which cell of that row
        is not an error?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn + tp], [fp, tn - tp]]

    def fp_includes_tp(cm, positive):
        """Your FP is the whole positive column, which leaves too little for TN. Which cell of that
        column is not an error?"""
        tp, fn, fp, tn = four_counts(cm, positive)
        return [[tp, fn], [fp + tp, tn - tp]]

    def both_errors_from_row(cm, positive):
        """Your FP is the same as your FN: both come from the positive row. Where are the samples
        that were wrongly called positive?"""
        tp, fn, _, _ = four_counts(cm, positive)
        return [[tp, fn], [fn, cm.sum() - tp - 2 * fn]]

    def both_errors_from_column(cm, positive):
        """Your FN is the same as your FP: both come from the positive column. Where are the
        positives that were missed?"""
        tp, _, fp, _ = four_counts(cm, positive)
        return [[tp, fp], [fp, cm.sum() - tp - 2 * fp]]

    def errors_from_later_classes(cm, positive):
        """Your FN and FP count only the classes after `positive`. What about those before it?"""
        tp = cm[positive, positive]
        fn, fp = cm[positive, positive + 1 :].sum(), cm[positive + 1 :, positive].sum()
        return [[tp, fn], [fp, cm.sum() - tp - fn - fp]]

    def rest_starts_at_one(cm, positive):
        """You take 'the rest' to be the classes from 1 on, which holds only when class 0 is
        positive. Which classes are negative otherwise?"""
        return [
            [cm[positive, positive], cm[positive, 1:].sum()],
            [cm[1:, positive].sum(), cm[1:, 1:].sum()],
        ]

    def tn_starts_at_one(cm, positive):
        """Your TN is always the block without row 0 and column 0. Which should it leave out?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, cm[1:, 1:].sum()]]

    def tn_from_later_classes(cm, positive):
        """Your TN is only the block below and to the right of TP. Which other cells are in neither
        the positive row nor its column?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, cm[positive + 1 :, positive + 1 :].sum()]]

    def tn_misses_corners(cm, positive):
        """Your TN has the top left and bottom right blocks. The positive row and column cut the
        matrix into how many?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        before, after = cm[:positive, :positive], cm[positive + 1 :, positive + 1 :]
        return [[tp, fn], [fp, before.sum() + after.sum()]]

    def four_classes_only(cm, positive):
        """It reads exactly four rows and columns. How many classes can `cm` have?"""
        return reference.one_vs_rest(cm[np.ix_(range(4), range(4))], positive)

    def total_hard_coded(cm, positive):
        """Your counts add up to 191, the road camera's total. How many samples are in `cm`?"""
        tp, fn, fp, _ = four_counts(cm, positive)
        return [[tp, fn], [fp, 191 - tp - fn - fp]]

    def integer_type_too_small(cm, positive):
        """A large count does not fit the array's integer type. Which type has room for it?"""
        return stored_as(reference.one_vs_rest(cm, positive), np.uint8)


tp = lambda cm2: cm2[0, 0]
fn = lambda cm2: cm2[0, 1]
fp = lambda cm2: cm2[1, 0]
tn = lambda cm2: cm2[1, 1]


@mistakes("precision", slide=56)
class Precision:
    is_recall = lambda cm2: reference.recall(cm2)
    """This is the recall, TP / (TP + FN). In [[TP, FN], [FP, TN]], where are the samples that were
    predicted to be positive?"""
    sklearn_layout = lambda cm2: tn(cm2) / (tn(cm2) + fn(cm2))
    """This is TN / (TN + FN), the precision of the negative class. It is what you get by reading
    scikit-learn's layout, with TP last. Where is TP in ours?"""
    is_specificity = lambda cm2: reference.specificity(cm2)
    """This is the specificity, TN / (TN + FP). In [[TP, FN], [FP, TN]], which count is the positive
    predictions that were right?"""
    false_discovery_rate = lambda cm2: fp(cm2) / (tp(cm2) + fp(cm2))
    """This is FP / (TP + FP), the false alarms' share. Which count holds the true alarms?"""
    miss_rate = lambda cm2: fn(cm2) / (tp(cm2) + fn(cm2))
    """This is FN / (TP + FN), the share of positives that were missed. Where are TP and FP in [[TP,
    FN], [FP, TN]]?"""
    is_f1 = lambda cm2: 2 * tp(cm2) / (2 * tp(cm2) + fp(cm2) + fn(cm2))
    """This is the F1 score, which blends precision with recall. Does precision depend on FN?"""
    share_predicted_positive = lambda cm2: (tp(cm2) + fp(cm2)) / cm2.sum()
    """This is the share of all samples predicted positive. How many of those were right?"""
    is_accuracy = lambda cm2: reference.accuracy(cm2)
    """This is the accuracy, which is about all the samples. Which samples is precision about?"""
    over_total = lambda cm2: tp(cm2) / cm2.sum()
    """You divide TP by all the samples. Which of them is precision about?"""
    over_right_predictions = lambda cm2: tp(cm2) / (tp(cm2) + tn(cm2))
    """This is TP / (TP + TN), a share of the right predictions. Which kind of error belongs in the
    denominator?"""
    both_errors = lambda cm2: tp(cm2) / (tp(cm2) + fp(cm2) + fn(cm2))
    """Your denominator has both kinds of error. Which one is among the positive predictions?"""
    errors_only_in_denominator = lambda cm2: tp(cm2) / fp(cm2)
    """This is TP / FP, which can be above 1. What else is among the positive predictions?"""
    errors_only_in_guarded_denominator = lambda cm2: tp(cm2) / fp(cm2) if fp(cm2) else 0
    """This is TP / FP, or 0 with no such errors. What else is among the positive predictions?"""
    laplace_smoothed = lambda cm2: reference.precision(cm2 + 1)
    """You add 1 to each count, which pulls the ratio towards a half. Does the formula do that?"""
    indices_from_one = lambda cm2: cm2[2, 1]
    """Index 2 is past the edge of a 2 x 2 array. What do rows and columns count from?"""
    missing_brackets = lambda cm2: 1 + fp(cm2)
    """This is 1 + FP, as TP / TP + FP is. Which is done first, division or addition?"""
    missing_brackets_error_first = lambda cm2: tp(cm2) / fp(cm2) + tp(cm2)
    """This is TP / FP + TP. Which is done first, division or addition?"""
    minus_in_denominator = lambda cm2: tp(cm2) / (tp(cm2) - fp(cm2))
    """Your denominator is TP - FP. How many are the positive predictions altogether?"""
    not_divided = lambda cm2: tp(cm2)
    """This is the count TP. Out of how many?"""
    smoothed = lambda cm2: tp(cm2) / (tp(cm2) + fp(cm2) + 1)
    """Your denominator is too large by 1, which changes the ratio. You may assume that it is not
    zero. How many are the positive predictions?"""
    zero_without_errors = lambda cm2: reference.precision(cm2) if fp(cm2) else 0
    """It gives 0 when FP is 0. Is the denominator zero then, and how good is such a classifier?"""
    both_classes = lambda cm2: np.diag(cm2) / cm2.sum(axis=0)
    """This is one ratio for each column. Which of the two is about the positive predictions?"""
    both_classes_wrong_axis = lambda cm2: np.diag(cm2) / cm2.sum(axis=1)
    """This is one ratio for each row. Which single row or column holds the positive predictions?"""
    macro_average = lambda cm2: np.mean(np.diag(cm2) / cm2.sum(axis=0))
    """This is the mean of both columns' ratios. Which is about the positive predictions?"""
    macro_average_wrong_axis = lambda cm2: np.mean(np.diag(cm2) / cm2.sum(axis=1))
    """This is the mean of both rows' ratios. Which row or column holds the positive predictions?"""
    divided_by_both_totals = lambda cm2: tp(cm2) / cm2.sum(axis=0)
    """You divide TP by the totals of both columns. Which one holds the positive predictions?"""
    divided_by_both_totals_wrong_axis = lambda cm2: tp(cm2) / cm2.sum(axis=1)
    """You divide TP by both row totals. Which row or column holds the positive predictions?"""
    whole_column = lambda cm2: cm2[:, 0] / cm2[:, 0].sum()
    """This is both shares of the right column. Which of the two did the classifier get right?"""
    hard_coded = lambda cm2: 52 / 60
    """This is always the precision for the road camera's cars. Where is `cm2` used? (slide 57)"""


@mistakes("recall", slide=56)
class Recall:
    is_precision = lambda cm2: reference.precision(cm2)
    """This is the precision, TP / (TP + FP). In [[TP, FN], [FP, TN]], where are the samples that
    really are positive?"""
    sklearn_layout = lambda cm2: reference.specificity(cm2)
    """This is the specificity, TN / (TN + FP). It is what you get by reading scikit-learn's layout,
    with TP last. Where is TP in ours?"""
    is_npv = lambda cm2: tn(cm2) / (tn(cm2) + fn(cm2))
    """This is TN / (TN + FN), the share of negative predictions that are right. In [[TP, FN], [FP,
    TN]], which count is the positives that were found?"""
    miss_rate = lambda cm2: fn(cm2) / (tp(cm2) + fn(cm2))
    """This is FN / (TP + FN), the share of positives missed. Which count is those found?"""
    false_positive_rate = lambda cm2: fp(cm2) / (fp(cm2) + tn(cm2))
    """This is FP / (FP + TN), the share of negatives wrongly flagged. Which row is recall about?"""
    is_f1 = lambda cm2: 2 * tp(cm2) / (2 * tp(cm2) + fp(cm2) + fn(cm2))
    """This is the F1 score, which blends recall with precision. Does recall depend on FP?"""
    share_truly_positive = lambda cm2: (tp(cm2) + fn(cm2)) / cm2.sum()
    """This is the share of all samples that really are positive. How many of those were found?"""
    is_accuracy = lambda cm2: reference.accuracy(cm2)
    """This is the accuracy, which is about all the samples. Which samples is recall about?"""
    over_total = lambda cm2: tp(cm2) / cm2.sum()
    """You divide TP by all the samples. Which of them is recall about?"""
    over_right_predictions = lambda cm2: tp(cm2) / (tp(cm2) + tn(cm2))
    """This is TP / (TP + TN), a share of the right predictions. Which kind of error belongs in the
    denominator?"""
    both_errors = lambda cm2: tp(cm2) / (tp(cm2) + fp(cm2) + fn(cm2))
    """Your denominator has both kinds of error. Which one is among the truly positive samples?"""
    errors_only_in_denominator = lambda cm2: tp(cm2) / fn(cm2)
    """This is TP / FN, which can be above 1. What else is among the truly positive samples?"""
    errors_only_in_guarded_denominator = lambda cm2: tp(cm2) / fn(cm2) if fn(cm2) else 0
    """This is TP / FN, or 0 with no such errors. What else is among the truly positive samples?"""
    laplace_smoothed = lambda cm2: reference.recall(cm2 + 1)
    """You add 1 to each count, which pulls the ratio towards a half. Does the formula do that?"""
    indices_from_one = lambda cm2: cm2[2, 1]
    """Index 2 is past the edge of a 2 x 2 array. What do rows and columns count from?"""
    missing_brackets = lambda cm2: 1 + fn(cm2)
    """This is 1 + FN, as TP / TP + FN is. Which is done first, division or addition?"""
    missing_brackets_error_first = lambda cm2: tp(cm2) / fn(cm2) + tp(cm2)
    """This is TP / FN + TP. Which is done first, division or addition?"""
    minus_in_denominator = lambda cm2: tp(cm2) / (tp(cm2) - fn(cm2))
    """Your denominator is TP - FN. How many are the truly positive samples altogether?"""
    not_divided = lambda cm2: tp(cm2)
    """This is the count TP. Out of how many?"""
    smoothed = lambda cm2: tp(cm2) / (tp(cm2) + fn(cm2) + 1)
    """Your denominator is too large by 1, which changes the ratio. You may assume that it is not
    zero. How many are the truly positive samples?"""
    zero_without_errors = lambda cm2: reference.recall(cm2) if fn(cm2) else 0
    """It gives 0 when FN is 0. Is the denominator zero then, and how good is such a classifier?"""
    both_classes = lambda cm2: np.diag(cm2) / cm2.sum(axis=1)
    """This is one ratio for each row. Which of the two is about the truly positive samples?"""
    both_classes_wrong_axis = lambda cm2: np.diag(cm2) / cm2.sum(axis=0)
    """This is one ratio for each column. Which row or column holds the truly positive samples?"""
    macro_average = lambda cm2: np.mean(np.diag(cm2) / cm2.sum(axis=1))
    """This is the mean of both rows' ratios. Which is about the truly positive samples?"""
    macro_average_wrong_axis = lambda cm2: np.mean(np.diag(cm2) / cm2.sum(axis=0))
    """This is the mean of both columns' ratios. Which row or column holds the positive class?"""
    divided_by_both_totals = lambda cm2: tp(cm2) / cm2.sum(axis=1)
    """You divide TP by the totals of both rows. Which one holds the truly positive samples?"""
    divided_by_both_totals_wrong_axis = lambda cm2: tp(cm2) / cm2.sum(axis=0)
    """You divide TP by both column totals. Which row or column holds the truly positive samples?"""
    whole_row = lambda cm2: cm2[0] / cm2[0].sum()
    """This is both shares of the right row. Which of the two did the classifier get right?"""
    hard_coded = lambda cm2: 52 / 64
    """This is always the recall for the road camera's cars. Where is `cm2` used? (slide 57)"""


@mistakes("specificity", slide=56)
class Specificity:
    is_npv = lambda cm2: tn(cm2) / (tn(cm2) + fn(cm2))
    """This is TN / (TN + FN), the share of negative predictions that are right. In [[TP, FN], [FP,
    TN]], where are the samples that really are negative?"""
    is_recall = lambda cm2: reference.recall(cm2)
    """This is the recall, or sensitivity: TP / (TP + FN). You also get it by reading scikit-learn's
    layout, with TN first. Where is TN in ours?"""
    is_precision = lambda cm2: reference.precision(cm2)
    """This is the precision, TP / (TP + FP). In [[TP, FN], [FP, TN]], which count is the negatives
    that were left alone?"""
    false_positive_rate = lambda cm2: fp(cm2) / (tn(cm2) + fp(cm2))
    """This is FP / (TN + FP), the share of negatives that raised a false alarm. Which count is
    those that did not?"""
    one_minus_recall = lambda cm2: fn(cm2) / (tp(cm2) + fn(cm2))
    """This is 1 minus the recall, the share of positives missed. Which row is specificity about?"""
    one_minus_precision = lambda cm2: fp(cm2) / (tp(cm2) + fp(cm2))
    """This is 1 minus the precision, the share of positive predictions that are wrong. Which row is
    specificity about?"""
    fn_taken_for_tn = lambda cm2: fn(cm2) / (fn(cm2) + fp(cm2))
    """This is FN / (FN + FP), as if the order were TP, TN, FP, FN. Where is TN in our layout?"""
    false_alarms_over_total = lambda cm2: 1 - fp(cm2) / cm2.sum()
    """This is 1 minus FP's share of all the samples. Which of them could raise a false alarm?"""
    false_omission_rate = lambda cm2: fn(cm2) / (fn(cm2) + tn(cm2))
    """This is FN / (FN + TN), the share of negative predictions that are wrong. Where are the truly
    negative samples?"""
    tp_in_numerator = lambda cm2: tp(cm2) / (tn(cm2) + fp(cm2))
    """This is TP / (TN + FP). Are the true positives among the truly negative samples?"""
    over_positives = lambda cm2: tn(cm2) / (tp(cm2) + fn(cm2))
    """You divide TN by the number of truly positive samples. Which row holds the negative ones?"""
    over_predicted_positives = lambda cm2: tn(cm2) / (tp(cm2) + fp(cm2))
    """You divide TN by the number of positive predictions. Where are the truly negative samples?"""
    share_truly_negative = lambda cm2: (tn(cm2) + fp(cm2)) / cm2.sum()
    """This is the share of all samples that are negative. How many of those were left alone?"""
    is_accuracy = lambda cm2: reference.accuracy(cm2)
    """This is the accuracy, which is about all the samples. Which samples is specificity about?"""
    over_total = lambda cm2: tn(cm2) / cm2.sum()
    """You divide TN by all the samples. Which of them is specificity about?"""
    over_right_predictions = lambda cm2: tn(cm2) / (tp(cm2) + tn(cm2))
    """This is TN / (TP + TN), a share of the right predictions. Which kind of error belongs in the
    denominator?"""
    both_errors = lambda cm2: tn(cm2) / (tn(cm2) + fp(cm2) + fn(cm2))
    """Your denominator has both kinds of error. Which one is among the truly negative samples?"""
    errors_only_in_denominator = lambda cm2: tn(cm2) / fp(cm2)
    """This is TN / FP, which can be above 1. What else is among the truly negative samples?"""
    errors_only_in_guarded_denominator = lambda cm2: tn(cm2) / fp(cm2) if fp(cm2) else 0
    """This is TN / FP, or 0 with no such errors. What else is among the truly negative samples?"""
    laplace_smoothed = lambda cm2: reference.specificity(cm2 + 1)
    """You add 1 to each count, which pulls the ratio towards a half. Does the formula do that?"""
    indices_from_one = lambda cm2: cm2[2, 1]
    """Index 2 is past the edge of a 2 x 2 array. What do rows and columns count from?"""
    missing_brackets = lambda cm2: 1 + fp(cm2)
    """This is 1 + FP, as TN / TN + FP is. Which is done first, division or addition?"""
    missing_brackets_error_first = lambda cm2: tn(cm2) / fp(cm2) + tn(cm2)
    """This is TN / FP + TN. Which is done first, division or addition?"""
    minus_in_denominator = lambda cm2: tn(cm2) / (tn(cm2) - fp(cm2))
    """Your denominator is TN - FP. How many are the truly negative samples altogether?"""
    not_divided = lambda cm2: tn(cm2)
    """This is the count TN. Out of how many?"""
    smoothed = lambda cm2: tn(cm2) / (tn(cm2) + fp(cm2) + 1)
    """Your denominator is too large by 1, which changes the ratio. You may assume that it is not
    zero. How many are the truly negative samples?"""
    zero_without_errors = lambda cm2: reference.specificity(cm2) if fp(cm2) else 0
    """It gives 0 when FP is 0. Is the denominator zero then, and how good is such a classifier?"""
    both_classes = lambda cm2: np.diag(cm2) / cm2.sum(axis=1)
    """This is one ratio for each row. Which of the two is about the truly negative samples?"""
    both_classes_wrong_axis = lambda cm2: np.diag(cm2) / cm2.sum(axis=0)
    """This is one ratio for each column. Which row or column holds the truly negative samples?"""
    macro_average = lambda cm2: np.mean(np.diag(cm2) / cm2.sum(axis=1))
    """This is the mean of both rows' ratios. Which is about the truly negative samples?"""
    macro_average_wrong_axis = lambda cm2: np.mean(np.diag(cm2) / cm2.sum(axis=0))
    """This is the mean of both columns' ratios. Which row or column holds the negative class?"""
    divided_by_both_totals = lambda cm2: tn(cm2) / cm2.sum(axis=1)
    """You divide TN by the totals of both rows. Which one holds the truly negative samples?"""
    divided_by_both_totals_wrong_axis = lambda cm2: tn(cm2) / cm2.sum(axis=0)
    """You divide TN by both column totals. Which row or column holds the truly negative samples?"""
    whole_row = lambda cm2: cm2[1] / cm2[1].sum()
    """This is both shares of the right row. Which of the two did the classifier get right?"""
    hard_coded = lambda cm2: 119 / 127
    """This is always the specificity for the road camera's cars. Where is `cm2` used? (slide 57)"""


@mistakes("car_scores", slide=56)
class CarScores:
    fp_fn_swapped = lambda: reference.car_scores(reference.car_table.T)
    """The denominator has the other kind of error. Which of your counts is FP, and which is FN?"""
    sklearn_layout = lambda: reference.car_scores(np.flip(reference.car_table))
    """This ratio treats 'not a car' as the positive class. Which of your counts is TP?"""
    over_total = {"precision": 52 / 191, "recall": 52 / 191, "specificity": 119 / 191}
    """This divides by all 191 samples. Which of them is this ratio about?"""
    one_minus = {"precision": 8 / 60, "recall": 12 / 64, "specificity": 8 / 127}
    """This is the share that the camera got wrong. Which count belongs on top?"""
