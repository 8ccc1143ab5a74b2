"""Wrong answers that learners give on the design matrix, and hints."""

from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import Matrix, Vector, mistake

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


@mistake("spam_filter_parts", slide=4)
def spam_filter_parts_called_the_task() -> Any:
    """The task is the job that the finished filter does all day. Is this a job?"""
    return {"archive": "task", "share_right": "task"}


@mistake("spam_filter_parts", slide=7)
def spam_filter_parts_called_performance() -> Any:
    """A performance measure is a number that says how well things went. Is this a number?"""
    return {"archive": "performance", "sorting": "performance"}


@mistake("spam_filter_parts", slide=8)
def spam_filter_parts_called_experience() -> Any:
    """The experience is the data that the filter learns from. Is this data?"""
    return {"sorting": "experience", "share_right": "experience"}


@mistake("spam_filter_parts", slide=3)
def spam_filter_parts_two_words() -> Any:
    """Right idea. Can you give it as one of the three words in the question?"""
    return {"share_right": "performance measure"}


@mistake("spam_filter_parts", slide=3)
def spam_filter_parts_initials() -> Any:
    """Right idea. Can you write the word in full?"""
    return {"archive": "E", "sorting": "T", "share_right": "P"}


@mistake("task_kinds", slide=5)
def task_kinds_route_as_quantity() -> Any:
    """The routes have numbers, but are they quantities? Is bus 17 somewhere between bus 4 and bus
    52?"""
    return {"bus_route": "regression"}


@mistake("task_kinds", slide=5)
def task_kinds_rent_as_category() -> Any:
    """Is a rent one of a fixed set of categories?"""
    return {"rent": "classification"}


@mistake("task_kinds", slide=5)
def task_kinds_speech_as_translation() -> Any:
    """The language stays the same. What changes between the input and the output?"""
    return {"subtitles": "translation"}


@mistake("task_kinds", slide=6)
def task_kinds_gaps_misread() -> Any:
    """Most of the example is there and is sound, and any of its entries may be absent. Which task
    deals with that?"""
    return {"survey": "denoising"}


@mistake("task_kinds", slide=6)
def task_kinds_gaps_as_one_target() -> Any:
    """There is no single target here, since any question may be the blank one. Which task completes
    an example?"""
    return {"survey": "regression"}


@mistake("task_kinds", slide=6)
def task_kinds_repair_as_synthesis() -> Any:
    """Does the program make a new example here, or repair the one that it is given?"""
    return {"survey": "synthesis", "old_record": "synthesis"}


@mistake("task_kinds", slide=6)
def task_kinds_noise_as_gaps() -> Any:
    """Is anything missing from the recording, or has something been added to it?"""
    return {"old_record": "imputation"}


@mistake("supervision_kinds", slide=8)
def supervision_kinds_groups_as_labels() -> Any:
    """The program finds these groups for itself. Does the data say which group each example belongs
    to?"""
    return {"shoppers": "supervised", "news": "supervised"}


@mistake("supervision_kinds", slide=8)
def supervision_kinds_marks_overlooked() -> Any:
    """What has the doctor added to each X-ray?"""
    return {"x_rays": "unsupervised"}


@mistake("supervision_kinds", slide=8)
def supervision_kinds_prices_overlooked() -> Any:
    """A label need not be a category. Does each past sale come with the answer that we want to
    predict?"""
    return {"house_prices": "unsupervised"}


@mistake("children_sizes", slide=9)
def children_sizes_transposed() -> Any:
    """That fits a matrix with one column for each child. What does a row stand for in ours?"""
    return {"X_rows": 2, "X_columns": 4}


@mistake("children_sizes", slide=13)
def children_sizes_extra_column() -> Any:
    """That is one column too many. There is no column of ones yet, and are the names or the weights
    features?"""
    return {"X_columns": 3}


@mistake("children_sizes", slide=11)
def children_sizes_label_columns_counted() -> Any:
    """There is one kind of label. How many children have one?"""
    return {"y_entries": 1}


@mistake("children_sizes", slide=13)
def children_sizes_headings_counted() -> Any:
    """The table's headings are not data. How many children are there?"""
    return {"X_rows": 5, "y_entries": 5}


@mistake("children_X", slide=9)
def children_X_transposed() -> Any:
    """You have one column for each child. What does a row stand for in our design matrix?"""
    return reference.children_X.T


@mistake("children_X", slide=11)
def children_X_labels_included() -> Any:
    """The weights are what we want to predict. Should the model be given them?"""
    return np.column_stack([reference.children_X, reference.children_y])


@mistake("children_X", slide=13)
def children_X_already_augmented() -> Any:
    """The column of ones comes later. What are the features in the table?"""
    return reference.augment(reference.children_X)


@mistake("children_X", slide=13)
def children_X_features_swapped() -> Any:
    """Your columns are height and then age. Which feature is x1?"""
    return np.fliplr(reference.children_X)


@mistake("children_X", slide=9)
def children_X_flattened() -> Any:
    """The numbers are right, but in one long list. How do you give each child a row?"""
    return reference.children_X.ravel()


@mistake("children_y", slide=13)
def children_y_heights() -> Any:
    """These are the heights, which are a feature. What do we want to predict?"""
    return reference.children_X[:, 1]


@mistake("children_y", slide=13)
def children_y_ages() -> Any:
    """These are the ages, which are a feature. What do we want to predict?"""
    return reference.children_X[:, 0]


@mistake("children_y", slide=13)
def children_y_one_in_front() -> Any:
    """Only the features get an extra 1. How many children are there?"""
    return [1, *reference.children_y]


@mistake("iris_features", slide=11)
def iris_features_numeric_labels_included(table: pd.DataFrame) -> Any:
    """The last column is the label. Should the model be given it?"""
    return np.column_stack([reference.iris_features(table), reference.iris_labels(table)])


@mistake("iris_features", slide=10)
def iris_features_last_feature_dropped(table: pd.DataFrame) -> Any:
    """The petal width is missing. Is the end of a slice included?"""
    return reference.iris_features(table)[:, :3]


@mistake("iris_features", slide=10)
def iris_features_first_feature_dropped(table: pd.DataFrame) -> Any:
    """The sepal length is missing. What is the number of the first column?"""
    return reference.iris_features(table)[:, 1:]


@mistake("iris_features", slide=9)
def iris_features_transposed(table: pd.DataFrame) -> Any:
    """You have one column for each flower. What does a row stand for in our design matrix?"""
    return reference.iris_features(table).T


@mistake("iris_features", slide=10)
def iris_features_augmented(table: pd.DataFrame) -> Any:
    """There is a column of ones, which comes later. What shape is asked for?"""
    return reference.augment(reference.iris_features(table))


@mistake("iris_features", slide=10)
def iris_features_first_row_dropped(table: pd.DataFrame) -> Any:
    """The first flower is missing. Are a DataFrame's headings one of its rows?"""
    return reference.iris_features(table)[1:]


@mistake("iris_features", slide=10)
def iris_features_fixed_size(table: pd.DataFrame) -> Any:
    """It works only for exactly 150 rows. How many can `table` have?"""
    return reference.iris_features(table).reshape(150, 4)


@mistake("iris_labels", slide=11)
def iris_labels_names_returned(table: pd.DataFrame) -> Any:
    """These are still the names. Which number stands for each?"""
    return table["species"].to_numpy()


@mistake("iris_labels", slide=11)
def iris_labels_one_based(table: pd.DataFrame) -> Any:
    """Your labels run from 1 to 3. Which number does setosa get?"""
    return reference.iris_labels(table) + 1


@mistake("iris_labels", slide=11)
def iris_labels_order_of_appearance(table: pd.DataFrame) -> Any:
    """The species are numbered in the order in which they first appear. What happens to the code
    when the rows are shuffled?"""
    return pd.factorize(table["species"])[0]


@mistake("iris_labels", slide=11)
def iris_labels_numbered_among_those_present(table: pd.DataFrame) -> Any:
    """Only the species in this table are numbered, so the code shifts when one is absent. Where can
    you fix the code once and for all?"""
    return np.unique(reference.iris_labels(table), return_inverse=True)[1]


@mistake("iris_labels", slide=11)
def iris_labels_fifty_of_each(table: pd.DataFrame) -> Any:
    """This is always 50 of each label, as in the file. Which column of `table` says what each row
    is?"""
    return np.repeat([0, 1, 2], 50)


@mistake("iris_labels", slide=11)
def iris_labels_species_swapped(table: pd.DataFrame) -> Any:
    """Versicolor and virginica have each other's numbers. Which comes first in the code?"""
    return np.array([0, 2, 1])[reference.iris_labels(table)]


@mistake("iris_labels", slide=11)
def iris_labels_two_classes(table: pd.DataFrame) -> Any:
    """Versicolor and virginica both get 1. How many different labels should there be?"""
    return np.minimum(reference.iris_labels(table), 1)


@mistake("iris_labels", slide=11)
def iris_labels_one_hot(table: pd.DataFrame) -> Any:
    """This has a column for each species. How many numbers should each flower get?"""
    return pd.get_dummies(table["species"]).to_numpy()


@mistake("children_augmented", slide=17)
def children_augmented_ones_last() -> Any:
    """The ones are last. The bias is w0, so which column must it multiply?"""
    return np.column_stack([reference.children_X, np.ones(4)])


@mistake("children_augmented", slide=17)
def children_augmented_zeros() -> Any:
    """The extra feature is 0. What would the bias add to a prediction then?"""
    return np.column_stack([np.zeros(4), reference.children_X])


@mistake("children_augmented", slide=17)
def children_augmented_row_of_ones() -> Any:
    """A row of ones is a fifth child. Is the extra feature a row or a column?"""
    return np.vstack([np.ones(2), reference.children_X])


@mistake("children_augmented", slide=11)
def children_augmented_labels_included() -> Any:
    """The weights are in your matrix. Do labels belong in a design matrix?"""
    return np.column_stack([np.ones(4), reference.children_X, reference.children_y])


@mistake("children_augmented", slide=18)
def children_augmented_child_missing() -> Any:
    """The slide speaks of three samples, which is a slip. How many children are there?"""
    return reference.augment(reference.children_X[:3])


@mistake("children_augmented", slide=17)
def children_augmented_not_augmented() -> Any:
    """This is X as it was. Which feature does the bias multiply?"""
    return reference.children_X


@mistake("augment", slide=17)
def augment_ones_last(X: Matrix) -> Any:
    """The ones are in the last column, as in some courses. Our bias is w0, so which column must it
    multiply?"""
    return np.column_stack([X, np.ones(len(X))])


@mistake("augment", slide=17)
def augment_ones_before_last_column(X: Matrix) -> Any:
    """The ones are just before the last column, which is where inserting at -1 puts them. Which
    position is the front?"""
    return np.insert(X, -1, 1, axis=1)


@mistake("augment", slide=17)
def augment_ones_second(X: Matrix) -> Any:
    """The ones are in the second column. What is the index of the first?"""
    return np.insert(X, 1, 1, axis=1)


@mistake("augment", slide=17)
def augment_ones_at_both_ends(X: Matrix) -> Any:
    """There are ones on both sides. How many extra features does one bias need?"""
    return np.column_stack([np.ones(len(X)), X, np.ones(len(X))])


@mistake("augment", slide=17)
def augment_zeros(X: Matrix) -> Any:
    """The new column holds zeros. What would the bias add to a prediction then?"""
    return np.insert(X, 0, 0, axis=1)


@mistake("augment", slide=17)
def augment_zeros_second(X: Matrix) -> Any:
    """There are zeros in the second column. In `np.insert`, which argument is the position and
    which is the value?"""
    return np.insert(X, 1, 0, axis=1)


@mistake("augment", slide=17)
def augment_zeros_last(X: Matrix) -> Any:
    """There is a column of zeros at the end. What is the extra feature's value, and where does it
    go?"""
    return np.column_stack([X, np.zeros(len(X))])


@mistake("augment", slide=17)
def augment_minus_ones(X: Matrix) -> Any:
    """The new column holds -1, as in some books on perceptrons. What is x0 here?"""
    return np.insert(X, 0, -1, axis=1)


@mistake("augment", slide=17)
def augment_row_numbers(X: Matrix) -> Any:
    """The new column counts the rows. Should x0 differ from one sample to the next?"""
    return np.column_stack([np.arange(len(X)), X])


@mistake("augment", slide=17)
def augment_single_one(X: Matrix) -> Any:
    """Only the first sample gets a 1. Which samples need the bias?"""
    return np.column_stack([np.eye(len(X), 1), X])


@mistake("augment", slide=17)
def augment_row_of_ones(X: Matrix) -> Any:
    """You added a row of ones on top, which is an extra sample. Along which axis do the features
    lie?"""
    return np.insert(X, 0, 1, axis=0)


@mistake("augment", slide=17)
def augment_row_of_ones_last(X: Matrix) -> Any:
    """You added a row of ones at the bottom, which is an extra sample. Along which axis do the
    features lie?"""
    return np.vstack([X, np.ones(X.shape[1])])


@mistake("augment", slide=17)
def augment_ones_on_every_side(X: Matrix) -> Any:
    """There are new rows of ones as well as a new column. Should the number of samples change?"""
    return np.pad(X, 1, constant_values=1)


@mistake("augment", slide=17)
def augment_row_and_column(X: Matrix) -> Any:
    """There is a new row of ones as well as the column. Should the number of samples change?"""
    return np.pad(X, (1, 0), constant_values=1)


@mistake("augment", slide=17)
def augment_column_stacked_on_top(X: Matrix) -> Any:
    """The column of ones is joined on top of X, which fits only when X has one column. Along which
    axis should they be joined?"""
    return np.vstack([np.ones((len(X), 1)), X])


@mistake("augment", slide=9)
def augment_transposed(X: Matrix) -> Any:
    """You have one column for each sample. What does a row stand for in our design matrix?"""
    return reference.augment(X).T


@mistake("augment", slide=17)
def augment_flattened(X: Matrix) -> Any:
    """The result is one long vector with a single 1 in front. What does `np.insert` or `np.append`
    do when it is given no axis?"""
    return np.insert(X, 0, 1)


@mistake("augment", slide=17)
def augment_flattened_after_ones(X: Matrix) -> Any:
    """The result is one long vector: all the ones, then all of X. What does `np.append` do when it
    is given no axis?"""
    return np.append(np.ones(len(X)), X)


@mistake("augment", slide=17)
def augment_flattened_before_ones(X: Matrix) -> Any:
    """The result is one long vector: all of X, then the ones. Which axis should they be joined
    along, and which comes first?"""
    return np.append(X, np.ones(len(X)))


@mistake("augment", slide=17)
def augment_rows_run_together(X: Matrix) -> Any:
    """The numbers are right, but in one long vector. How does each sample keep a row of its own?"""
    return reference.augment(X).ravel()


@mistake("augment", slide=17)
def augment_first_feature_overwritten(X: Matrix) -> Any:
    """The ones have replaced the first feature. How many columns should the result have?"""
    return np.column_stack([np.ones(len(X)), X[:, 1:]])


@mistake("augment", slide=17)
def augment_last_feature_dropped(X: Matrix) -> Any:
    """The last feature is missing. How many columns should the result have?"""
    return reference.augment(X)[:, :-1]


@mistake("augment", slide=17)
def augment_block_of_ones(X: Matrix) -> Any:
    """There is a column of ones for every feature. How many does one bias need?"""
    return np.hstack([np.ones_like(X), X])


@mistake("augment", slide=17)
def augment_square_of_ones(X: Matrix) -> Any:
    """There is a column of ones for every sample. What shape should the block of ones have?"""
    return np.hstack([np.ones((len(X), len(X))), X])


@mistake("augment", slide=17)
def augment_augmented_twice(X: Matrix) -> Any:
    """There are two columns of ones. How many does one bias need?"""
    return reference.augment(reference.augment(X))


@mistake("augment", slide=17)
def augment_one_added_to_entries(X: Matrix) -> Any:
    """Every entry has gone up by 1, and there is no new column. On arrays `+` adds numbers. What
    joins arrays?"""
    return X + 1


@mistake("augment", slide=17)
def augment_unchanged(X: Matrix) -> Any:
    """This is X as it came in. NumPy's joining functions make a new array. Is that what you
    return?"""
    return X


@mistake("augment", slide=17)
def augment_ones_only(X: Matrix) -> Any:
    """This is the column of ones alone. Where are the features?"""
    return np.ones((len(X), 1))


@mistake("augment", slide=17)
def augment_features_not_copied(X: Matrix) -> Any:
    """The shape is right, but every entry is 1. Where are the features copied in?"""
    return np.ones_like(reference.augment(X))


@mistake("augment", slide=17)
def augment_truncated(X: Matrix) -> Any:
    """The features have lost their fractional parts. Is the new array made of integers?"""
    return reference.augment(X).astype(int)


@mistake("augment", slide=17)
def augment_first_row_only(X: Matrix) -> Any:
    """Only the first sample comes back. Is `return` inside the loop?"""
    return reference.augment(X)[:1]


@mistake("augment", slide=17)
def augment_last_row_only(X: Matrix) -> Any:
    """Only the last sample comes back. Does your loop keep each row, or overwrite it?"""
    return reference.augment(X)[-1:]


@mistake("augment", slide=18)
def augment_four_rows_only(X: Matrix) -> Any:
    """It works only for exactly four samples, like the children. Where can you read off the number
    of rows?"""
    return np.column_stack([np.ones(4), X])


@mistake("augment", slide=18)
def augment_three_rows_only(X: Matrix) -> Any:
    """It works only for exactly three samples. Where can you read off the number of rows?"""
    return np.column_stack([np.ones(3), X])


@mistake("augment", slide=17)
def augment_iris_rows_only(X: Matrix) -> Any:
    """It works only for exactly 150 samples, like the irises. Where can you read off the number of
    rows?"""
    return np.column_stack([np.ones(150), X])


@mistake("augment", slide=18)
def augment_two_features_only(X: Matrix) -> Any:
    """It copies exactly two features, like the children's. How many can X have?"""
    return np.column_stack([np.ones(len(X)), X[:, 0], X[:, 1]])


@mistake("augment", slide=18)
def augment_room_for_two_features(X: Matrix) -> Any:
    """Your result always has three columns, like the children's. What should set their number?"""
    result = np.ones((len(X), 3))
    result[:, 1:] = X
    return result


@mistake("augment", slide=18)
def augment_unpacks_two_features(X: Matrix) -> Any:
    """It works only for exactly two features, like the children's. How many can X have?"""
    return [[1, age, height] for age, height in X]


@mistake("augment", slide=17)
def augment_first_feature_only(X: Matrix) -> Any:
    """Only the first feature is kept. How many can X have?"""
    return reference.augment(X)[:, :2]


@mistake("augment", slide=17)
def augment_features_in_one_column(X: Matrix) -> Any:
    """All the entries of X have been put into a single column. Does X need reshaping?"""
    return reference.augment(X.reshape(-1, 1))


@mistake("augment", slide=17)
def augment_ones_counted_by_features(X: Matrix) -> Any:
    """It works only when X is square. Do you need a 1 for each feature, or for each sample?"""
    return np.column_stack([np.ones(X.shape[1]), X])


@mistake("augment", slide=17)
def augment_ones_counted_by_entries(X: Matrix) -> Any:
    """It works only when X has one column. `X.size` counts every entry. How many ones do you
    need?"""
    return np.column_stack([np.ones(X.size), X])


@mistake("augment", slide=17)
def augment_ones_as_a_row(X: Matrix) -> Any:
    """The block that you join to X has one row. How many does it need?"""
    return np.hstack([np.ones((1, len(X))), X])


@mistake("augment", slide=17)
def augment_stacked_in_a_new_axis(X: Matrix) -> Any:
    """`np.stack` piles arrays of equal shape along a new axis. Which functions join them side by
    side?"""
    return np.stack([np.ones((len(X), 1)), X], axis=1)


@mistake("augment", slide=17)
def augment_list_method(X: Matrix) -> Any:
    """`insert` is a method of lists and DataFrames, and X is an array. Which NumPy functions build
    a wider one?"""
    return X.insert(0, 1)  # type: ignore[attr-defined]


@mistake("augment", slide=17)
def augment_standardised(X: Matrix) -> Any:
    """The features have been standardised as well. Should augmenting change them?"""
    return reference.augment((X - X.mean(axis=0)) / X.std(axis=0))


@mistake("augment", slide=17)
def augment_ones_not_a_column(X: Matrix) -> Any:
    """A one-dimensional array cannot be joined to a matrix in this way. Which shape makes the ones
    a column?"""
    return np.hstack([np.ones(len(X)), X])


@mistake("augment", slide=17)
def augment_ones_last_and_not_a_column(X: Matrix) -> Any:
    """A one-dimensional array cannot be joined to a matrix in this way. Which shape makes the ones
    a column, and which side does it go on?"""
    return np.hstack([X, np.ones(len(X))])


@mistake("augment", slide=17)
def augment_shape_not_a_tuple(X: Matrix) -> Any:
    """`np.ones` took your second number for a data type. How do you give it a shape as one
    argument?"""
    return np.hstack([np.ones(len(X), 1), X])  # type: ignore[call-overload]


@mistake("augment", slide=17)
def augment_hstack_without_tuple(X: Matrix) -> Any:
    """The arrays to join are passed as separate arguments. How do you pass them as one?"""
    return np.hstack(np.ones((len(X), 1)), X)  # type: ignore[call-overload]


@mistake("augment", slide=17)
def augment_column_stack_without_tuple(X: Matrix) -> Any:
    """The arrays to join are passed as separate arguments. How do you pass them as one?"""
    return np.column_stack(np.ones((len(X), 1)), X)  # type: ignore[call-overload]


@mistake("augment", slide=17)
def augment_concatenate_without_tuple(X: Matrix) -> Any:
    """The arrays to join are passed as separate arguments. How do you pass them as one?"""
    return np.concatenate(np.ones((len(X), 1)), X)


@mistake("augment", slide=18)
def augment_hard_coded(X: Matrix) -> Any:
    """This is always the children's matrix. How can you build it from `X`?"""
    return reference.augment(reference.children_X)


@mistake("paul_by_hand", slide=17)
def paul_by_hand_not_augmented() -> Any:
    """This has nothing for the bias. How many entries do the augmented vectors have?"""
    return {"x": [4, 103], "w": [1.5, 0.2]}


@mistake("paul_by_hand", slide=17)
def paul_by_hand_bias_last() -> Any:
    """The entry for the bias is last. Where does it go in this course?"""
    return {"x": [4, 103, 1], "w": [1.5, 0.2, -10]}


@mistake("paul_by_hand", slide=20)
def paul_by_hand_bias_sign() -> Any:
    """The formula takes 10 away. What is b, then?"""
    return {"w": [10, 1.5, 0.2], "prediction": 36.6}


@mistake("paul_by_hand", slide=20)
def paul_by_hand_bias_left_out() -> Any:
    """That is the two features' share alone. What does w0 x0 add?"""
    return {"prediction": 26.6}


@mistake("paul_by_hand", slide=17)
def paul_by_hand_one_and_bias_confused() -> Any:
    """The constant 1 is a feature and the bias is its weight. Which vector does each belong to?"""
    return {"x": [-10, 4, 103], "w": [1, 1.5, 0.2]}


@mistake("paul_by_hand", slide=15)
def paul_by_hand_true_weight() -> Any:
    """That is Paul's true weight, or the prediction rounded too far. What does the model give, to 1
    decimal?"""
    return {"prediction": 17}


@mistake("predict", slide=20)
def predict_w_times_X(X: Matrix, w: Vector) -> Any:
    """This multiplies w into the columns of X, which fits only when X is square. In w^T x, the x is
    one sample. Is a sample a row of X or a column?"""
    return w @ X


@mistake("predict", slide=20)
def predict_elementwise(X: Matrix, w: Vector) -> Any:
    """This is a table of products, each feature times its weight, which is what `*` gives. What
    turns each row into one prediction?"""
    return X * w


@mistake("predict", slide=20)
def predict_elementwise_transposed(X: Matrix, w: Vector) -> Any:
    """This is a table of products, with a column for each sample. What turns each sample's products
    into one prediction?"""
    return (X * w).T


@mistake("predict", slide=20)
def predict_elementwise_with_column(X: Matrix, w: Vector) -> Any:
    """This scales each row of X by one weight, which fits only when X is square. Is `*` the matrix
    product?"""
    return X * w[:, None]


@mistake("predict", slide=20)
def predict_summed_over_everything(X: Matrix, w: Vector) -> Any:
    """All the samples' predictions are added into one number. Along which axis should the sum
    run?"""
    return np.sum(X * w)


@mistake("predict", slide=20)
def predict_summed_over_samples(X: Matrix, w: Vector) -> Any:
    """The sum runs down the columns, giving one number for each weight. Along which axis does one
    sample lie?"""
    return np.sum(X * w, axis=0)


@mistake("predict", slide=20)
def predict_averaged_over_features(X: Matrix, w: Vector) -> Any:
    """Each prediction is divided by the number of weights. Is w^T x a mean or a sum?"""
    return np.mean(X * w, axis=1)


@mistake("predict", slide=20)
def predict_averaged_over_samples(X: Matrix, w: Vector) -> Any:
    """This is the mean of the predictions. How many results should there be?"""
    return np.mean(X @ w)


@mistake("predict", slide=20)
def predict_divided_by_n(X: Matrix, w: Vector) -> Any:
    """Each prediction is divided by the number of samples. Should one sample's prediction depend on
    how many others there are?"""
    return X @ w / len(X)


@mistake("predict", slide=20)
def predict_three_weights(X: Matrix, w: Vector) -> Any:
    """It uses exactly three weights, as for the children. How many can `w` have?"""
    return w[0] * X[:, 0] + w[1] * X[:, 1] + w[2] * X[:, 2]


@mistake("predict", slide=20)
def predict_needs_three_weights(X: Matrix, w: Vector) -> Any:
    """It works only with exactly three weights, as for the children. How many can `w` have?"""
    return X @ w.reshape(3)


@mistake("predict", slide=20)
def predict_weights_hard_coded(X: Matrix, w: Vector) -> Any:
    """It uses the weights of the model for Paul, whatever it is given. Where does `w` come in?"""
    return X @ np.array([-10, 1.5, 0.2])


@mistake("predict", slide=20)
def predict_outer_product(X: Matrix, w: Vector) -> Any:
    """Every entry of X is multiplied by every weight. Which single weight belongs to each
    column?"""
    return np.outer(X, w)


@mistake("predict", slide=20)
def predict_two_weights(X: Matrix, w: Vector) -> Any:
    """It uses only the bias and the first feature. How many features can there be?"""
    return X[:, :2] @ w[:2]


@mistake("predict", slide=20)
def predict_four_samples(X: Matrix, w: Vector) -> Any:
    """It makes exactly four predictions, as for the children. How many rows can X have?"""
    return [X[i] @ w for i in range(4)]


@mistake("predict", slide=20)
def predict_needs_four_samples(X: Matrix, w: Vector) -> Any:
    """It works only for exactly four samples, like the children. How many rows can X have?"""
    return (X @ w).reshape(4)


@mistake("predict", slide=20)
def predict_rows_counted_by_weights(X: Matrix, w: Vector) -> Any:
    """It makes one prediction for each weight. Should your loop run over the columns of X or its
    rows?"""
    return [X[i] @ w for i in range(len(w))]


@mistake("predict", slide=20)
def predict_bias_dropped(X: Matrix, w: Vector) -> Any:
    """The bias is missing from every prediction. At which index does the sum start?"""
    return X[:, 1:] @ w[1:]


@mistake("predict", slide=17)
def predict_bias_added_twice(X: Matrix, w: Vector) -> Any:
    """The bias is in every prediction twice. What does the column of ones already do?"""
    return X @ w + w[0]


@mistake("predict", slide=17)
def predict_one_added(X: Matrix, w: Vector) -> Any:
    """Every prediction is too large by 1. The 1 is a feature, so is it added or multiplied by its
    weight?"""
    return X @ w + 1


@mistake("predict", slide=17)
def predict_last_weight_added(X: Matrix, w: Vector) -> Any:
    """The last weight is added to every prediction, as if it were a separate bias. What does the
    column of ones already do?"""
    return X @ w + w[-1]


@mistake("predict", slide=17)
def predict_bias_last(X: Matrix, w: Vector) -> Any:
    """The last weight is used as the bias. Which entry of `w` is it here?"""
    return X[:, 1:] @ w[:-1] + w[-1]


@mistake("predict", slide=17)
def predict_last_column_taken_for_ones(X: Matrix, w: Vector) -> Any:
    """The last feature is treated as if it were the column of ones. Which end are the ones at?"""
    return X[:, :-1] @ w[:-1] + w[-1]


@mistake("predict", slide=20)
def predict_bias_subtracted(X: Matrix, w: Vector) -> Any:
    """The bias is taken away. Which sign does it have in the model?"""
    return X[:, 1:] @ w[1:] - w[0]


@mistake("predict", slide=17)
def predict_weights_shifted(X: Matrix, w: Vector) -> Any:
    """Each weight meets the column before its own, as if X had no ones yet. What is in column 0?"""
    return w[0] + X[:, :-1] @ w[1:]


@mistake("predict", slide=17)
def predict_weights_shifted_two_features(X: Matrix, w: Vector) -> Any:
    """It takes column 0 for the first of two features. What is in column 0, and how many features
    can there be?"""
    return w[0] + w[1] * X[:, 0] + w[2] * X[:, 1]


@mistake("predict", slide=17)
def predict_weights_reversed(X: Matrix, w: Vector) -> Any:
    """The weights are used in reverse order. Which one goes with the column of ones?"""
    return X @ w[::-1]


@mistake("predict", slide=20)
def predict_last_feature_skipped(X: Matrix, w: Vector) -> Any:
    """The last feature is left out. With the bias, how many terms does the sum have?"""
    return X[:, :-1] @ w[:-1]


@mistake("predict", slide=20)
def predict_last_term_only(X: Matrix, w: Vector) -> Any:
    """Each prediction is only the last feature times its weight. Does your loop add to its total,
    or overwrite it?"""
    return X[:, -1] * w[-1]


@mistake("predict", slide=20)
def predict_bias_only(X: Matrix, w: Vector) -> Any:
    """Each prediction is only the bias. Does the sum get past its first term?"""
    return X[:, 0] * w[0]


@mistake("predict", slide=20)
def predict_total_not_reset(X: Matrix, w: Vector) -> Any:
    """Each prediction includes all the earlier ones. Where should the running total go back to
    0?"""
    return np.cumsum(X @ w)


@mistake("predict", slide=20)
def predict_first_sample_only(X: Matrix, w: Vector) -> Any:
    """Only the first sample's prediction comes back. Is `return` inside the loop, or is only row 0
    used?"""
    return X[0] @ w


@mistake("predict", slide=20)
def predict_last_sample_only(X: Matrix, w: Vector) -> Any:
    """Only the last sample's prediction comes back. Does your loop keep each one, or overwrite
    it?"""
    return X[-1] @ w


@mistake("predict", slide=20)
def predict_first_sample_skipped(X: Matrix, w: Vector) -> Any:
    """The first sample has no prediction. The ones are a column, so should any row be left out?"""
    return X[1:] @ w


@mistake("predict", slide=20)
def predict_last_sample_skipped(X: Matrix, w: Vector) -> Any:
    """The last sample has no prediction. Where does your loop stop?"""
    return X[:-1] @ w


@mistake("predict", slide=20)
def predict_weights_added(X: Matrix, w: Vector) -> Any:
    """The weights are added to the features. What does a weight do to its feature?"""
    return np.sum(X + w, axis=1)


@mistake("predict", slide=20)
def predict_sums_multiplied(X: Matrix, w: Vector) -> Any:
    """The features are added up before they meet the weights. Which weight should each feature be
    multiplied by?"""
    return X.sum(axis=1) * w.sum()


@mistake("predict", slide=20)
def predict_weights_ignored(X: Matrix, w: Vector) -> Any:
    """This is the sum of each sample's features. Where does `w` come in?"""
    return X.sum(axis=1)


@mistake("predict", slide=20)
def predict_column_against_vector(X: Matrix, w: Vector) -> Any:
    """This is an N x N table, which comes of combining a column with a one-dimensional array. Which
    shapes do your terms have?"""
    return (X[:, 1:] @ w[1:])[:, None] + X[:, 0] * w[0]


@mistake("predict", slide=15)
def predict_sigmoid_applied(X: Matrix, w: Vector) -> Any:
    """The predictions have been squashed by a sigmoid, as in logistic regression. What does a
    linear model do after w^T x?"""
    return 1 / (1 + np.exp(-X @ w))


@mistake("predict", slide=15)
def predict_thresholded(X: Matrix, w: Vector) -> Any:
    """These are classes, 0 or 1. What does a regression model predict?"""
    return (X @ w > 0).astype(int)


@mistake("predict", slide=15)
def predict_sign_taken(X: Matrix, w: Vector) -> Any:
    """These are classes, -1 or 1. What does a regression model predict?"""
    return np.sign(X @ w)


@mistake("predict", slide=15)
def predict_clipped_at_zero(X: Matrix, w: Vector) -> Any:
    """Negative predictions have become 0. Does the linear model have a floor?"""
    return np.maximum(X @ w, 0)


@mistake("predict", slide=20)
def predict_truncated(X: Matrix, w: Vector) -> Any:
    """The predictions have lost their fractional parts. Are they stored as integers?"""
    return (X @ w).astype(int)


# The rest fail on every input, so they are known by the error's wording, which differs between
# `@`, `np.dot` and `*`.


@mistake("predict", slide=17)
def predict_augmented_twice(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return reference.augment(X) @ w


@mistake("predict", slide=17)
def predict_augmented_twice_in_dot(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return np.dot(reference.augment(X), w)


@mistake("predict", slide=17)
def predict_augmented_twice_in_product(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return np.sum(reference.augment(X) * w, axis=1)


@mistake("predict", slide=17)
def predict_augmented_twice_with_column(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return np.dot(reference.augment(X), w.reshape(-1, 1))


@mistake("predict", slide=17)
def predict_augmented_twice_transposed(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return np.dot(w, reference.augment(X).T)


@mistake("predict", slide=17)
def predict_augmented_twice_row_by_row(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return [np.dot(row, w) for row in reference.augment(X)]


@mistake("predict", slide=17)
def predict_index_past_the_end(X: Matrix, w: Vector) -> Any:
    """An index runs one past the last weight or feature. X is already augmented, so which weight
    goes with column j?"""
    return [w[0] + sum(x * w[j + 1] for j, x in enumerate(row)) for row in X]


@mistake("predict", slide=17)
def predict_bias_split_off(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment?"""
    return X @ w[1:] + w[0]


@mistake("predict", slide=17)
def predict_bias_split_off_in_dot(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment?"""
    return np.dot(X, w[1:]) + w[0]


@mistake("predict", slide=17)
def predict_bias_split_off_in_product(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment?"""
    return np.sum(X * w[1:], axis=1) + w[0]


@mistake("predict", slide=17)
def predict_ones_removed(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment?"""
    return X[:, 1:] @ w


@mistake("predict", slide=17)
def predict_ones_removed_in_dot(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because only one of X and `w` has had its entry for
    the bias taken off. With a column of ones, does the bias need separate treatment?"""
    return np.dot(X[:, 1:], w)


@mistake("predict", slide=17)
def predict_augmented_twice_on_the_right(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return w @ reference.augment(X).T


@mistake("predict", slide=17)
def predict_weights_augmented_in_dot(X: Matrix, w: Vector) -> Any:
    """The sizes in your product differ by one, because X or `w` has gained an entry. X is already
    augmented and `w` holds the bias. Does either need another 1?"""
    return np.dot(X, np.r_[1, w])


@mistake("predict", slide=20)
def predict_weights_as_a_row(X: Matrix, w: Vector) -> Any:
    """`w` has become a matrix with one row, which does not fit on the right of X. Which shape does
    the product need?"""
    return X @ w.reshape(1, -1)


@mistake("predict", slide=20)
def predict_weights_as_a_row_in_dot(X: Matrix, w: Vector) -> Any:
    """`w` has become a matrix with one row, which does not fit on the right of X. Which shape does
    the product need?"""
    return np.dot(X, w.reshape(1, -1))
