# %% [markdown]
# # From data to a design matrix
#
# Before a program can learn anything, somebody must say what the problem is and turn the data into
# numbers. In this lab you will learn to
#
# - describe a learning problem by its task, performance measure and experience,
# - build a design matrix and a vector of labels, by hand and from a table,
# - fold the bias into the weights, and make a linear model's predictions for every sample at once.
#
# Replace each `raise NotImplementedError` or `...` with your answer, then run `check("name")`. If
# you are stuck, `hint("name")` gives a hint. Functions must leave their arguments unchanged. Answer
# in words where you see YOUR ANSWER HERE. Other questions in the text are to think about, and are
# not marked.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# %% [markdown]
# ## 1. What is a learning problem?
#
# A program *learns* if it gets better at something as it sees more data. To make that precise we
# name three things:
#
# - the **task**, which is what the finished program should do (learning is only the means),
# - the **performance** measure, a number that says how well it does it,
# - the **experience**, which is the data that it learns from.
#
# A company is building a spam filter. Match each of these with `"task"`, `"performance"` or
# `"experience"`.
#
# - `archive`: last year's emails, each marked as spam or not by the person who received it.
# - `sorting`: sending each new email either to the inbox or to the spam folder.
# - `share_right`: the fraction of new emails that end up in the right place.

# %% exercise="spam_filter_parts" slides="3-4, 7-8"
spam_filter_parts = {"archive": ..., "sorting": ..., "share_right": ...}

# %% [markdown]
# Tasks are told apart by what goes in and what comes out.
#
# | Kind of task | What the program does |
# |---|---|
# | `"classification"` | says which of a fixed set of categories the input belongs to |
# | `"regression"` | predicts a quantity |
# | `"transcription"` | turns unstructured data, such as sound or an image, into text |
# | `"translation"` | turns text in one language into text in another |
# | `"synthesis"` | makes new examples that resemble those it has seen |
# | `"imputation"` | fills in the missing entries of an example |
# | `"denoising"` | recovers a clean example from a corrupted one |
#
# Give the word from the table that best fits each of these.
#
# - `rent`: estimate a flat's monthly rent from its floor area and location.
# - `bus_route`: decide from a phone's movements whether its owner is on bus 4, 17 or 52.
# - `subtitles`: write down, in the same language, what is said in a recorded lecture.
# - `survey`: supply likely values for whichever questions a person left blank.
# - `landscapes`: invent new scenery for a game, in the style of an artist's drawings.
# - `old_record`: take the hiss out of an old piece of music.

# %% exercise="task_kinds" slides="5-6"
task_kinds = {
    "rent": ...,
    "bus_route": ...,
    "subtitles": ...,
    "survey": ...,
    "landscapes": ...,
    "old_record": ...,
}

# %% [markdown]
# Experience comes in two main kinds. In **supervised** learning each example comes with a **label**
# or **target**: the answer that the program should give. In **unsupervised** learning there are no
# labels, and the program looks for structure in the examples themselves.
#
# Answer `"supervised"` or `"unsupervised"` for each of these.
#
# - `shoppers`: sort a shop's customers into groups with similar habits, given only their receipts.
# - `x_rays`: learn to spot fractures from X-rays that a doctor has marked as broken or sound.
# - `house_prices`: learn to value houses from the details and prices of past sales.
# - `news`: discover which topics recur in a heap of untagged news articles.

# %% exercise="supervision_kinds" slides="8, 11"
supervision_kinds = {"shoppers": ..., "x_rays": ..., "house_prices": ..., "news": ...}

# %% [markdown]
# ## 2. The design matrix
#
# Each example, or **sample**, is described by a few measurements called **features**. With $N$
# samples and $n$ features, the data fits into the $N \times n$ **design matrix** $X$:
#
# $$X_{ij} = \text{feature } j \text{ of sample } i.$$
#
# So there is **one row for each sample and one column for each feature**. Some books have it the
# other way round. The labels are kept apart in a vector $y$, where $y_i$ belongs to row $i$.
#
# We want to predict a child's weight from their age and height.
#
# | Child | Age $x_1$ (years) | Height $x_2$ (cm) | Weight $y$ (kg) |
# |---|---|---|---|
# | Paul | 4 | 103 | 17 |
# | Ronaldo | 6 | 116 | 21 |
# | Chang | 9 | 132 | 28 |
# | Manuel | 10 | 138 | 31 |
#
# How many rows and columns has $X$, and how many entries has $y$? Give three whole numbers.

# %% exercise="children_sizes" slides="9, 13"
children_sizes = {"X_rows": ..., "X_columns": ..., "y_entries": ...}

# %% [markdown]
# Write down $X$ in whole numbers, with the children and the features in the order of the table.
# A matrix is typed row by row: `np.array([[1, 2, 3], [4, 5, 6]])` has two rows and three columns.

# %% exercise="children_X" slides="13"
children_X = ...

# %% [markdown]
# Now write down $y$, also in whole numbers. A vector needs only one pair of square brackets.

# %% exercise="children_y" slides="13"
children_y = ...

# %% [markdown]
# ## 3. From a table to arrays
#
# Real data usually arrives as a table, with features and labels side by side. Fisher's iris data
# has four measurements, in cm, of 150 flowers from three species. The task is to tell the species
# from the measurements. Here is every thirtieth row.

# %%
iris = pd.read_csv("data/iris.csv")

# %%
iris[::30]

# %% [markdown]
# Write `iris_features`, which takes the design matrix out of such a table.
#
# - **In:** `table`, a DataFrame with the same five columns as `iris`, in the same order. It has $N$
#   rows, which need not be those of `iris`.
# - **Out:** an array of shape `(N, 4)`, with the rows and the measurements in the table's order.


# %% exercise="iris_features" slides="10, 12"
def iris_features(table):
    """The design matrix of a table of irises."""
    raise NotImplementedError


# %% [markdown]
# A model cannot calculate with names, so each species gets a number. The numbering must not depend
# on which flowers happen to be in the table, or a label would change its meaning between the data
# that we train on and the data that we test on. Write `iris_labels`.
#
# - **In:** `table`, as above. Its rows may be in any order, and a species may be absent.
# - **Out:** an array of shape `(N,)`, with **0 for `"setosa"`, 1 for `"versicolor"` and 2 for
#   `"virginica"`**.


# %% exercise="iris_labels" slides="11-12"
def iris_labels(table):
    """The species of each row of a table of irises, as 0, 1 or 2."""
    raise NotImplementedError


# %%
if ready("iris_features", "iris_labels"):
    _features = np.asarray(iris_features(iris), dtype=float)
    _labels = np.ravel(iris_labels(iris))
    print("X has shape", _features.shape, "and y has shape", _labels.shape)
    _, _panels = plt.subplots(1, 2, figsize=(9, 3.8), layout="constrained")
    for _axes, _part, _first in zip(_panels, ["Sepal", "Petal"], [0, 2]):
        for _label, _marker in enumerate("o^x"):
            _points = _features[_labels == _label, _first : _first + 2]
            _axes.scatter(*_points.T, marker=_marker, s=22, label=f"y = {_label}")
        _axes.set_xlabel(f"{_part} length (cm), column {_first}")
        _axes.set_ylabel(f"{_part} width (cm), column {_first + 1}")
    _panels[1].legend()
    plt.show()

# %% [markdown]
# Each point is one row of $X$. Which pair of features would make the species easier to tell apart?
#
# ## 4. The bias, and a column of ones
#
# A linear model multiplies each feature by a number called its **weight** (nothing to do with
# kilograms) and adds up the results. Usually it also adds a constant $b$, called the **bias** or
# intercept:
#
# $$\hat y = b + w_1 x_1 + \dots + w_n x_n.$$
#
# Carrying $b$ separately would clutter every formula. So we give each sample an extra feature
# $x_0$ that is always 1, and call the bias $w_0$:
#
# $$\hat y = w_0 x_0 + w_1 x_1 + \dots + w_n x_n = w^T x.$$
#
# The design matrix with this extra feature is called **augmented**. In this course **the ones come
# first**. Write down the augmented design matrix of the four children, in whole numbers.

# %% exercise="children_augmented" slides="17-18"
children_augmented = ...

# %% [markdown]
# Now for any design matrix. Write `augment`.
#
# - **In:** `X`, an array of floats of shape `(N, n)`.
# - **Out:** a new array of shape `(N, n + 1)`: a column of ones, followed by the columns of `X`.


# %% exercise="augment" slides="17-18"
def augment(X):
    """X with a column of ones in front."""
    raise NotImplementedError


# %% [markdown]
# ## 5. Making predictions
#
# First one child, by hand. Suppose that a model predicts a child's weight in kg as
#
# $$\hat y = 1.5 \times \text{age} + 0.2 \times \text{height} - 10.$$
#
# Give Paul's augmented feature vector $x$ and the model's weight vector $w$, each as a list of
# numbers, and the prediction $w^T x$ to 1 decimal. Does it agree with the formula above?

# %% exercise="paul_by_hand" slides="18, 20"
paul_by_hand = {"x": ..., "w": ..., "prediction": ...}

# %% [markdown]
# Each row of the augmented matrix is one sample's $x$. A single matrix product therefore works out
# $w^T x$ for all the samples:
#
# $$\hat y = Xw, \qquad \hat y_i = \sum_{j=0}^{n} X_{ij} w_j.$$
#
# Write `predict`.
#
# - **In:** `X` of shape `(N, n + 1)`, which is **already augmented**, and `w` of shape `(n + 1,)`,
#   with the bias first.
# - **Out:** the $N$ predictions, unrounded, as an array of shape `(N,)`.


# %% exercise="predict" slides="15, 20"
def predict(X, w):
    """The linear model's prediction for each row of the augmented matrix X."""
    raise NotImplementedError


# %% [markdown]
# To see what the bias does, predict the children's weights from height alone. The picture shows the
# best line with a bias, and the best line with the bias held at 0. You will learn how to find such
# weights in the lab on linear regression.

# %%
if ready("children_X", "children_y", "augment", "predict"):
    _heights = np.asarray(children_X, dtype=float)[:, 1]
    _masses = np.asarray(children_y, dtype=float).ravel()
    _grid = np.linspace(0, 150, 31)
    _design = np.asarray(augment(_grid.reshape(-1, 1)), dtype=float)
    plt.figure(figsize=(7, 4.5))
    plt.axhline(0, color="grey", linewidth=0.6)
    for _weights, _style in [([-24.92, 0.4022], "-"), ([0.0, 0.2009], "--")]:
        _line = np.ravel(predict(_design, np.array(_weights)))
        plt.plot(_grid, _line, _style, label=f"b = {_weights[0]:.0f}, $w_1$ = {_weights[1]:.2f}")
    plt.scatter(_heights, _masses, color="black", zorder=3, label="the four children")
    plt.xlim(0, 150)
    plt.xlabel("Height (cm)")
    plt.ylabel("Weight (kg)")
    plt.legend()
    plt.show()

# %% [markdown] written="what_the_bias_buys" slides="15-17"
# What does the bias buy? In three to five sentences, say what a model without one is forced to do
# and how that shows in the picture. Then explain why a column of ones has the same effect as adding
# $b$, and whether it matters that the bias here is a negative number of kilograms.

# %% [markdown]
# ## More practice
#
# To build another design matrix on paper, run `practice("design_matrix")` in a new cell, as often
# as you like. It checks your answer and can show the working. It is not marked.
