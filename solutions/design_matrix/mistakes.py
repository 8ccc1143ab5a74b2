"""Wrong answers that learners give on the design matrix, and hints."""

import numpy as np
import pandas as pd

from autograder.checks import mistakes

from . import reference

HINTS = {
    "spam_filter_parts": ["Which one is a job to do, which is a number, and which is data?"],
    "task_kinds": [
        "Ask what comes out: a category, a quantity, text, or a whole example?",
        "A number can be just a name. Would the average of two answers make sense?",
        "If an example comes out, is it a new one, a completed one or a cleaned one?",
    ],
    "supervision_kinds": [
        "Does each example in the data come with the answer that the program should give?",
        "A label can be a quantity as well as a category.",
    ],
    "children_sizes": [
        "What is one sample here? Which measurements go into the model, and which comes out?",
    ],
    "children_X": [
        "Each inner list is one child.",
        "It holds only what the model is given, and not what it should predict.",
    ],
    "children_y": ["Which column of the table do we want to predict?"],
    "iris_features": [
        "The design matrix is the table without its labels.",
        "Keep all N rows, and the four columns of measurements.",
        "Look up a DataFrame's `drop` or `iloc`, and `to_numpy`.",
    ],
    "iris_labels": [
        "Look up each row's species in a code that you have written down yourself.",
        "A dict can hold the code, with names as keys and numbers as values.",
        "A column of a DataFrame has a `map` method, which accepts a dict.",
    ],
    "children_augmented": [
        "Start from `children_X`. Each child gets one more feature, the same for all of them.",
    ],
    "augment": [
        "Make a column of ones, and join it to the left of X.",
        "The column needs one entry for each row of X, so that N x n becomes N x (n + 1).",
        "Look up `np.ones` and `np.column_stack`. `X.shape[0]` is the number of rows.",
    ],
    "paul_by_hand": [
        "Paul's x is his row of the augmented matrix.",
        "Each weight must sit in the same place as the feature that it multiplies.",
        "Multiply matching entries and add up the three products.",
    ],
    "predict": [
        "Each prediction is one row of X times w, entry by entry, added up.",
        "An N x (n + 1) matrix times a vector of n + 1 weights gives N numbers, bias included.",
        "In NumPy `*` multiplies entry by entry, and `@` is the matrix product.",
    ],
}


@mistakes("spam_filter_parts", slide=3)
class SpamFilterParts:
    called_the_task = {"archive": "task", "share_right": "task"}
    """The task is the job that the finished filter does all day. Is this a job? (slide 4)"""
    called_performance = {"archive": "performance", "sorting": "performance"}
    """A performance measure is a number that says how well things went. Is this one? (slide 7)"""
    called_experience = {"sorting": "experience", "share_right": "experience"}
    """The experience is the data that the filter learns from. Is this data? (slide 8)"""
    two_words = {"share_right": "performance measure"}
    """Right idea. Can you give it as one of the three words in the question?"""
    initials = {"archive": "E", "sorting": "T", "share_right": "P"}
    """Right idea. Can you write the word in full?"""


@mistakes("task_kinds", slide=6)
class TaskKinds:
    route_as_quantity = {"bus_route": "regression"}
    """Are route numbers quantities? Is bus 17 somewhere between bus 4 and bus 52? (slide 5)"""
    rent_as_category = {"rent": "classification"}
    """Is a rent one of a fixed set of categories? (slide 5)"""
    speech_as_translation = {"subtitles": "translation"}
    """The language stays the same. What changes between the input and the output? (slide 5)"""
    gaps_misread = {"survey": "denoising"}
    """Most of the example is there and is sound, and any of its entries may be absent. Which task
    deals with that?"""
    gaps_as_one_target = {"survey": "regression"}
    """There is no one target: any question may be blank. Which task completes an example?"""
    repair_as_synthesis = {"survey": "synthesis", "old_record": "synthesis"}
    """Does the program make a new example here, or repair the one that it is given?"""
    noise_as_gaps = {"old_record": "imputation"}
    """Is anything missing from the recording, or has something been added to it?"""


@mistakes("supervision_kinds", slide=8)
class SupervisionKinds:
    groups_as_labels = {"shoppers": "supervised", "news": "supervised"}
    """The program finds these groups for itself. Does the data give each example's group?"""
    marks_overlooked = {"x_rays": "unsupervised"}
    """What has the doctor added to each X-ray?"""
    prices_overlooked = {"house_prices": "unsupervised"}
    """A label need not be a category. Does each past sale come with the answer to predict?"""


@mistakes("children_sizes", slide=13)
class ChildrenSizes:
    transposed = {"X_rows": 2, "X_columns": 4}
    """That fits a matrix with a column per child. What does a row stand for in ours? (slide 9)"""
    extra_column = {"X_columns": 3}
    """That is one column too many. With no ones yet, are the names or the weights features?"""
    label_columns_counted = {"y_entries": 1}
    """There is one kind of label. How many children have one? (slide 11)"""
    headings_counted = {"X_rows": 5, "y_entries": 5}
    """The table's headings are not data. How many children are there?"""


@mistakes("children_X", slide=9)
class ChildrenX:
    transposed = lambda: reference.children_X.T
    """You have one column for each child. What does a row stand for in our design matrix?"""
    labels_included = lambda: np.column_stack([reference.children_X, reference.children_y])
    """The weights are what we want to predict. Should the model be given them? (slide 11)"""
    already_augmented = lambda: reference.augment(reference.children_X)
    """The column of ones comes later. What are the features in the table? (slide 13)"""
    features_swapped = lambda: np.fliplr(reference.children_X)
    """Your columns are height and then age. Which feature is x1? (slide 13)"""
    flattened = lambda: reference.children_X.ravel()
    """The numbers are right, but in one long list. How do you give each child a row?"""


@mistakes("children_y", slide=13)
class ChildrenY:
    heights = lambda: reference.children_X[:, 1]
    """These are the heights, which are a feature. What do we want to predict?"""
    ages = lambda: reference.children_X[:, 0]
    """These are the ages, which are a feature. What do we want to predict?"""
    one_in_front = lambda: [1, *reference.children_y]
    """Only the features get an extra 1. How many children are there?"""


@mistakes("iris_features", slide=10)
class IrisFeatures:
    last_feature_dropped = lambda table: reference.iris_features(table)[:, :3]
    """The petal width is missing. Is the end of a slice included?"""
    first_feature_dropped = lambda table: reference.iris_features(table)[:, 1:]
    """The sepal length is missing. What is the number of the first column?"""
    augmented = lambda table: reference.augment(reference.iris_features(table))
    """There is a column of ones, which comes later. What shape is asked for?"""
    first_row_dropped = lambda table: reference.iris_features(table)[1:]
    """The first flower is missing. Are a DataFrame's headings one of its rows?"""
    fixed_size = lambda table: reference.iris_features(table).reshape(150, 4)
    """It works only for exactly 150 rows. How many can `table` have?"""

    def numeric_labels_included(table):
        """The last column is the label. Should the model be given it? (slide 11)"""
        return np.column_stack([reference.iris_features(table), reference.iris_labels(table)])


@mistakes("iris_labels", slide=11)
class IrisLabels:
    names_returned = lambda table: table["species"].to_numpy()
    """These are still the names. Which number stands for each?"""
    one_based = lambda table: reference.iris_labels(table) + 1
    """Your labels run from 1 to 3. Which number does setosa get?"""
    order_of_appearance = lambda table: pd.factorize(table["species"])[0]
    """The species are numbered in the order in which they first appear. What happens to the code
    when the rows are shuffled?"""
    fifty_of_each = lambda table: np.repeat([0, 1, 2], 50)
    """This is always 50 of each label, as in the file. Which column of `table` says what each row
    is?"""
    species_swapped = lambda table: np.array([0, 2, 1])[reference.iris_labels(table)]
    """Versicolor and virginica have each other's numbers. Which comes first in the code?"""
    two_classes = lambda table: np.minimum(reference.iris_labels(table), 1)
    """Versicolor and virginica both get 1. How many different labels should there be?"""
    one_hot = lambda table: pd.get_dummies(table["species"]).to_numpy()
    """This has a column for each species. How many numbers should each flower get?"""

    def numbered_among_those_present(table):
        """Only the species in this table are numbered, so the code shifts when one is absent. Where
        can you fix the code once and for all?"""
        return np.unique(reference.iris_labels(table), return_inverse=True)[1]


@mistakes("children_augmented", slide=17)
class ChildrenAugmented:
    ones_last = lambda: np.column_stack([reference.children_X, np.ones(4)])
    """The ones are last. The bias is w0, so which column must it multiply?"""
    zeros = lambda: np.column_stack([np.zeros(4), reference.children_X])
    """The extra feature is 0. What would the bias add to a prediction then?"""
    row_of_ones = lambda: np.vstack([np.ones(2), reference.children_X])
    """A row of ones is a fifth child. Is the extra feature a row or a column?"""
    child_missing = lambda: reference.augment(reference.children_X[:3])
    """The slide says three samples, which is a slip. How many children are there? (slide 18)"""
    not_augmented = lambda: reference.children_X
    """This is X as it was. Which feature does the bias multiply?"""

    def labels_included():
        """The weights are in your matrix. Do labels belong in a design matrix? (slide 11)"""
        return np.column_stack([np.ones(4), reference.children_X, reference.children_y])


@mistakes("augment", slide=17)
class Augment:
    ones_last = lambda X: np.column_stack([X, np.ones(len(X))])
    """The ones come last, as in some courses. Our bias is w0, so which column must it multiply?"""
    ones_before_last_column = lambda X: np.insert(X, -1, 1, axis=1)
    """The ones are just before the last column, which is where inserting at -1 puts them. Which
    position is the front?"""
    ones_second = lambda X: np.insert(X, 1, 1, axis=1)
    """The ones are in the second column. What is the index of the first?"""
    ones_at_both_ends = lambda X: np.column_stack([np.ones(len(X)), X, np.ones(len(X))])
    """There are ones on both sides. How many extra features does one bias need?"""
    zeros = lambda X: np.insert(X, 0, 0, axis=1)
    """The new column holds zeros. What would the bias add to a prediction then?"""
    minus_ones = lambda X: np.insert(X, 0, -1, axis=1)
    """The new column holds -1, as in some books on perceptrons. What is x0 here?"""
    row_numbers = lambda X: np.column_stack([np.arange(len(X)), X])
    """The new column counts the rows. Should x0 differ from one sample to the next?"""
    single_one = lambda X: np.column_stack([np.eye(len(X), 1), X])
    """Only the first sample gets a 1. Which samples need the bias?"""
    row_of_ones = lambda X: np.insert(X, 0, 1, axis=0)
    """You added a row of ones on top: an extra sample. Along which axis do the features lie?"""
    ones_on_every_side = lambda X: np.pad(X, 1, constant_values=1)
    """There are new rows of ones as well as a new column. Should the number of samples change?"""
    row_and_column = lambda X: np.pad(X, (1, 0), constant_values=1)
    """There is a new row of ones as well as the column. Should the number of samples change?"""
    column_stacked_on_top = lambda X: np.vstack([np.ones((len(X), 1)), X])
    """The column of ones is joined on top of X, which fits only when X has one column. Along which
    axis should they be joined?"""
    flattened = lambda X: np.insert(X, 0, 1)
    """The result is one long vector with a single 1 in front. What does `np.insert` or `np.append`
    do when it is given no axis?"""
    flattened_after_ones = lambda X: np.append(np.ones(len(X)), X)
    """The result is one long vector: all the ones, then all of X. What does `np.append` do when it
    is given no axis?"""
    flattened_before_ones = lambda X: np.append(X, np.ones(len(X)))
    """The result is one long vector: all of X, then the ones. Which axis should they be joined
    along, and which comes first?"""
    rows_run_together = lambda X: reference.augment(X).ravel()
    """The numbers are right, but in one long vector. How does each sample keep a row of its own?"""
    first_feature_overwritten = lambda X: np.column_stack([np.ones(len(X)), X[:, 1:]])
    """The ones have replaced the first feature. How many columns should the result have?"""
    last_feature_dropped = lambda X: reference.augment(X)[:, :-1]
    """The last feature is missing. How many columns should the result have?"""
    block_of_ones = lambda X: np.hstack([np.ones_like(X), X])
    """There is a column of ones for every feature. How many does one bias need?"""
    square_of_ones = lambda X: np.hstack([np.ones((len(X), len(X))), X])
    """There is a column of ones for every sample. What shape should the block of ones have?"""
    augmented_twice = lambda X: reference.augment(reference.augment(X))
    """There are two columns of ones. How many does one bias need?"""
    one_added_to_entries = lambda X: X + 1
    """Every entry is up by 1, with no new column. On arrays `+` adds numbers. What joins arrays?"""
    unchanged = lambda X: X
    """This is X as it came in. Joining makes a new array. Is that what you return?"""
    ones_only = lambda X: np.ones((len(X), 1))
    """This is the column of ones alone. Where are the features?"""
    features_not_copied = lambda X: np.ones_like(reference.augment(X))
    """The shape is right, but every entry is 1. Where are the features copied in?"""
    first_row_only = lambda X: reference.augment(X)[:1]
    """Only the first sample comes back. Is `return` inside the loop?"""
    last_row_only = lambda X: reference.augment(X)[-1:]
    """Only the last sample comes back. Does your loop keep each row, or overwrite it?"""
    four_rows_only = lambda X: np.column_stack([np.ones(4), X])
    """It works only for exactly four samples, like the children. Where can you read off the number
    of rows? (slide 18)"""
    two_features_only = lambda X: np.column_stack([np.ones(len(X)), X[:, 0], X[:, 1]])
    """It copies exactly two features, like the children's. How many can X have? (slide 18)"""
    first_feature_only = lambda X: reference.augment(X)[:, :2]
    """Only the first feature is kept. How many can X have?"""
    features_in_one_column = lambda X: reference.augment(X.reshape(-1, 1))
    """All the entries of X have been put into a single column. Does X need reshaping?"""
    ones_counted_by_features = lambda X: np.column_stack([np.ones(X.shape[1]), X])
    """It works only when X is square. Do you need a 1 for each feature, or for each sample?"""
    ones_counted_by_entries = lambda X: np.column_stack([np.ones(X.size), X])
    """It works only for one column. `X.size` counts every entry. How many ones do you need?"""
    ones_as_a_row = lambda X: np.hstack([np.ones((1, len(X))), X])
    """The block that you join to X has one row. How many does it need?"""
    stacked_in_a_new_axis = lambda X: np.stack([np.ones((len(X), 1)), X], axis=1)
    """`np.stack` piles equal arrays along a new axis. Which functions join them side by side?"""
    list_method = lambda X: X.insert(0, 1)
    """`insert` is a list's method, and X is an array. Which NumPy functions build a wider one?"""
    standardised = lambda X: reference.augment((X - X.mean(axis=0)) / X.std(axis=0))
    """The features have been standardised as well. Should augmenting change them?"""
    ones_not_a_column = lambda X: np.hstack([np.ones(len(X)), X])
    """A flat array cannot be joined to a matrix like this. Which shape makes the ones a column?"""
    shape_not_a_tuple = lambda X: np.hstack([np.ones(len(X), 1), X])
    """`np.ones` took your second number for a data type. How can a shape be one argument?"""
    hard_coded = lambda X: reference.augment(reference.children_X)
    """This is always the children's matrix. How can you build it from `X`? (slide 18)"""

    def room_for_two_features(X):
        """It always has the children's three columns. What should set their number? (slide 18)"""
        result = np.ones((len(X), 3))
        result[:, 1:] = X
        return result


@mistakes("paul_by_hand", slide=17)
class PaulByHand:
    not_augmented = {"x": [4, 103], "w": [1.5, 0.2]}
    """This has nothing for the bias. How many entries do the augmented vectors have?"""
    bias_last = {"x": [4, 103, 1], "w": [1.5, 0.2, -10]}
    """The entry for the bias is last. Where does it go in this course?"""
    bias_sign = {"w": [10, 1.5, 0.2], "prediction": 36.6}
    """The formula takes 10 away. What is b, then? (slide 20)"""
    bias_left_out = {"prediction": 26.6}
    """That is the two features' share alone. What does w0 x0 add? (slide 20)"""
    one_and_bias_confused = {"x": [-10, 4, 103], "w": [1, 1.5, 0.2]}
    """The constant 1 is a feature and the bias is its weight. Which vector does each belong to?"""
    true_weight = {"prediction": 17}
    """That is Paul's true weight, or the prediction rounded too far. What does the model give, to 1
    decimal? (slide 15)"""


@mistakes("predict", slide=20)
class Predict:
    w_times_X = lambda X, w: w @ X
    """This multiplies w into the columns of X, which fits only when X is square. In w^T x, the x is
    one sample. Is a sample a row of X or a column?"""
    elementwise = lambda X, w: X * w
    """This is a table of products, each feature times its weight, which is what `*` gives. What
    turns each row into one prediction?"""
    elementwise_transposed = lambda X, w: (X * w).T
    """This is a table of products, with a column for each sample. What turns each sample's products
    into one prediction?"""
    elementwise_with_column = lambda X, w: X * w[:, None]
    """This scales each row of X by one weight, so X must be square. Is `*` the matrix product?"""
    summed_over_everything = lambda X, w: np.sum(X * w)
    """All the predictions are added into one number. Along which axis should the sum run?"""
    summed_over_samples = lambda X, w: np.sum(X * w, axis=0)
    """The sum runs down the columns, one for each weight. Along which axis does one sample lie?"""
    averaged_over_features = lambda X, w: np.mean(X * w, axis=1)
    """Each prediction is divided by the number of weights. Is w^T x a mean or a sum?"""
    three_weights = lambda X, w: w[0] * X[:, 0] + w[1] * X[:, 1] + w[2] * X[:, 2]
    """It uses exactly three weights, as for the children. How many can `w` have?"""
    needs_three_weights = lambda X, w: X @ w.reshape(3)
    """It works only with exactly three weights, as for the children. How many can `w` have?"""
    weights_hard_coded = lambda X, w: X @ np.array([-10, 1.5, 0.2])
    """It uses the weights of the model for Paul, whatever it is given. Where does `w` come in?"""
    outer_product = lambda X, w: np.outer(X, w)
    """Every entry of X is multiplied by every weight. Which one weight belongs to each column?"""
    two_weights = lambda X, w: X[:, :2] @ w[:2]
    """It uses only the bias and the first feature. How many features can there be?"""
    four_samples = lambda X, w: [X[i] @ w for i in range(4)]
    """It makes exactly four predictions, as for the children. How many rows can X have?"""
    needs_four_samples = lambda X, w: (X @ w).reshape(4)
    """It works only for exactly four samples, like the children. How many rows can X have?"""
    rows_counted_by_weights = lambda X, w: [X[i] @ w for i in range(len(w))]
    """It makes one prediction for each weight. Should your loop run over columns or rows?"""
    bias_dropped = lambda X, w: X[:, 1:] @ w[1:]
    """The bias is missing from every prediction. At which index does the sum start?"""
    bias_added_twice = lambda X, w: X @ w + w[0]
    """The bias is in every prediction twice. What does the column of ones already do? (slide 17)"""
    last_weight_added = lambda X, w: X @ w + w[-1]
    """The last weight is added to every prediction, as if it were a separate bias. What does the
    column of ones already do? (slide 17)"""
    bias_last = lambda X, w: X[:, 1:] @ w[:-1] + w[-1]
    """The last weight is used as the bias. Which entry of `w` is it here? (slide 17)"""
    last_column_taken_for_ones = lambda X, w: X[:, :-1] @ w[:-1] + w[-1]
    """The last feature is treated as the column of ones. Which end are the ones at? (slide 17)"""
    bias_subtracted = lambda X, w: X[:, 1:] @ w[1:] - w[0]
    """The bias is taken away. Which sign does it have in the model?"""
    weights_shifted = lambda X, w: w[0] + X[:, :-1] @ w[1:]
    """Each weight is one column early, as if X had no ones. What is in column 0? (slide 17)"""
    weights_shifted_two_features = lambda X, w: w[0] + w[1] * X[:, 0] + w[2] * X[:, 1]
    """It takes column 0 for the first of two features. What is in column 0, and how many features
    can there be? (slide 17)"""
    weights_reversed = lambda X, w: X @ w[::-1]
    """The weights are used in reverse order. Which one goes with the column of ones? (slide 17)"""
    last_feature_skipped = lambda X, w: X[:, :-1] @ w[:-1]
    """The last feature is left out. With the bias, how many terms does the sum have?"""
    last_term_only = lambda X, w: X[:, -1] * w[-1]
    """Each prediction is only the last feature times its weight. Does your loop add to its total,
    or overwrite it?"""
    bias_only = lambda X, w: X[:, 0] * w[0]
    """Each prediction is only the bias. Does the sum get past its first term?"""
    total_not_reset = lambda X, w: np.cumsum(X @ w)
    """Each prediction includes all the earlier ones. Where should the total go back to 0?"""
    first_sample_only = lambda X, w: X[0] @ w
    """Only the first sample is predicted. Is `return` inside the loop, or is only row 0 used?"""
    last_sample_only = lambda X, w: X[-1] @ w
    """Only the last sample is predicted. Does your loop keep each one, or overwrite it?"""
    first_sample_skipped = lambda X, w: X[1:] @ w
    """The first sample has no prediction. The ones are a column, so should any row be left out?"""
    last_sample_skipped = lambda X, w: X[:-1] @ w
    """The last sample has no prediction. Where does your loop stop?"""
    weights_added = lambda X, w: np.sum(X + w, axis=1)
    """The weights are added to the features. What does a weight do to its feature?"""
    sums_multiplied = lambda X, w: X.sum(axis=1) * w.sum()
    """The features are added up before they meet the weights. Which weight belongs to each?"""
    weights_ignored = lambda X, w: X.sum(axis=1)
    """This is the sum of each sample's features. Where does `w` come in?"""
    column_against_vector = lambda X, w: (X[:, 1:] @ w[1:])[:, None] + X[:, 0] * w[0]
    """This is an N x N table, which comes of combining a column with a one-dimensional array. Which
    shapes do your terms have?"""
    sigmoid_applied = lambda X, w: 1 / (1 + np.exp(-X @ w))
    """The predictions have been squashed by a sigmoid, as in logistic regression. What does a
    linear model do after w^T x? (slide 15)"""
    thresholded = lambda X, w: (X @ w > 0).astype(int)
    """These are classes, 0 or 1. What does a regression model predict? (slide 15)"""
    sign_taken = lambda X, w: np.sign(X @ w)
    """These are classes, -1 or 1. What does a regression model predict? (slide 15)"""
    clipped_at_zero = lambda X, w: np.maximum(X @ w, 0)
    """Negative predictions have become 0. Does the linear model have a floor? (slide 15)"""
    augmented_twice = lambda X, w: reference.augment(X) @ w
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1? (slide 17)"""
    augmented_twice_in_product = lambda X, w: np.sum(reference.augment(X) * w, axis=1)
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1? (slide 17)"""
    bias_split_off = lambda X, w: X @ w[1:] + w[0]
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment? (slide 17)"""
    bias_split_off_in_product = lambda X, w: np.sum(X * w[1:], axis=1) + w[0]
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment? (slide 17)"""
    ones_removed = lambda X, w: X[:, 1:] @ w
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment? (slide 17)"""
    weights_augmented_in_dot = lambda X, w: np.dot(X, np.r_[1, w])
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1? (slide 17)"""
    weights_as_a_row = lambda X, w: X @ w.reshape(1, -1)
    """`w` has become a matrix with one row, which does not fit on the right of X. Which shape does
    the product need?"""
