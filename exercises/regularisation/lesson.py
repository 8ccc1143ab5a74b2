# %% [markdown]
# # Regularisation
#
# *This assignment goes beyond the lecture. Do `generalisation` first.*
#
# A flexible model overfits by giving its features huge weights that cancel on the training data and
# nowhere else. We could take features away. **Ridge regression** keeps them all, and charges for
# large weights instead. Here you will build it, and choose the size of the charge by
# **cross-validation**. Write both yourself: an answer that uses scikit-learn scores 0.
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
# ## 1. A price on large weights
#
# Ridge regression predicts $\hat{\mathbf{y}} = X\mathbf{w} + b$. It minimises the **sum** of the
# squared errors, plus a **penalty** $\lambda \geq 0$ times the squared length of the weights:
#
# $$\lVert X\mathbf{w} + b - \mathbf{y} \rVert^2 + \lambda \lVert \mathbf{w} \rVert^2$$
#
# The bias $b$ is free of charge, or the answer would depend on where the zero of $y$ lies. With one
# feature, and $x$ and $y$ both averaging zero, $b = 0$ and the derivative vanishes at
#
# $$w = \frac{\sum_i x_i y_i}{\sum_i x_i^2 + \lambda}$$
#
# Take $x = (-2, 0, 2)$ and $y = (-5, -2, 7)$. Work out `shrinking_slopes`, the values of $w$ for
# $\lambda = 0$, $2$ and $24$, in that order, to at least 2 decimals.

# %% exercise="shrinking_slopes"
shrinking_slopes = [..., ..., ...]

# %% [markdown]
# ## 2. A model as an object
#
# For many features, first **centre** the data. Let $X_c$ be $X$ with each column's mean taken from
# that column, and $\mathbf{y}_c$ be $\mathbf{y}$ less its mean. With $\bar{\mathbf{x}}$ for the
# columns' means, and $I$ for the identity matrix,
#
# $$(X_c^T X_c + \lambda I)\,\mathbf{w} = X_c^T \mathbf{y}_c,
# \qquad b = \bar{y} - \bar{\mathbf{x}} \cdot \mathbf{w}$$
#
# For $\lambda > 0$ this always has one solution, even when two features are the same. Write the
# class `Ridge`, in the style that machine-learning libraries use.
#
# - `Ridge(penalty)` keeps the penalty, and raises a `ValueError` if it is negative.
# - `fit(X, y)` takes an $N \times n$ array, with no column of ones, and a vector of length $N$. It
#   sets the attributes `weights`, a vector of length $n$, and `bias`, a number. It returns `self`.
# - `predict(X)` returns a vector with a prediction for each row of `X`.


# %% exercise="Ridge"
class Ridge:
    """Linear regression with a penalty on the weights, and none on the bias."""

    def __init__(self, penalty):
        raise NotImplementedError

    def fit(self, X, y):
        raise NotImplementedError

    def predict(self, X):
        raise NotImplementedError


# %% [markdown]
# Try it where overfitting is easy. We predict weight from the first 8 powers of height, with only
# 25 children of the CDC's NHANES survey. The penalty treats all weights alike, so we put the
# features on one scale.

# %%
children = pd.read_csv("data/nhanes_children.csv").sample(25, random_state=4)
child_cm, child_kg = children["height_cm"].to_numpy(), children["weight_kg"].to_numpy()


def powers_of_height(cm):
    """Eight features, each with a standard deviation of 1 among our 25 children."""
    ours, theirs = (
        ((each[:, None] - child_cm.mean()) / child_cm.std()) ** np.arange(1, 9)
        for each in (child_cm, cm)
    )
    return theirs / ours.std(axis=0)


child_X = powers_of_height(child_cm)

# %%
if ready("Ridge"):
    grid_cm = np.linspace(child_cm.min() - 5, child_cm.max() + 5, 200)
    fig, panels = plt.subplots(1, 3, figsize=(10, 3.4), sharey=True, layout="constrained")
    for ax, strength in zip(panels, [0.0001, 1, 1000]):
        fitted = Ridge(strength).fit(child_X, child_kg)
        ax.plot(child_cm, child_kg, "k.")
        ax.plot(grid_cm, fitted.predict(powers_of_height(grid_cm)))
        ax.set(xlabel="height (cm)", ylim=(0, 110), title=f"penalty {strength}")
    panels[0].set_ylabel("weight (kg)")
    plt.show()

# %% [markdown]
# Which curve would you trust for a child a little taller than any of these?
#
# ## 3. Cross-validation
#
# With 25 samples, we cannot spare a validation set. So we deal the samples into $k$ **folds**, like
# cards: sample $i$ goes to fold `i % k`, counting from 0. Each fold is held out in turn, while a
# **new** model is fitted to all the other samples.
#
# Write `cross_validate`. It must work for any model with `fit` and `predict`, so it is given a
# function that makes one, such as `lambda: Ridge(1)`.
#
# - **In:** `make_model`, a function with no arguments; `X` and `y`, as for `fit`; `k`, a whole
#   number from 2 to $N$.
# - **Out:** a vector of length $k$, with the MSE on each held-out fold, fold 0 first.


# %% exercise="cross_validate"
def cross_validate(make_model, X, y, k):
    """The held-out MSE of a new model, for each of k folds."""
    raise NotImplementedError


# %% [markdown]
# ## 4. Choosing the penalty
#
# Write `score_table`, which tries several penalties.
#
# - **In:** `X`, `y` and `k`, as above; `penalties`, a list of different positive numbers.
# - **Out:** a pandas DataFrame, whose **index** holds the penalties. The column `"training"` has
#   the MSE, on all the samples, of a `Ridge` fitted to all of them. The column `"validation"` has
#   the mean of the $k$ numbers from `cross_validate`.


# %% exercise="score_table"
def score_table(X, y, penalties, k):
    """The training and validation MSE of ridge regression, indexed by penalty."""
    raise NotImplementedError


# %%
if ready("score_table"):
    child_scores = score_table(child_X, child_kg, [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000], 5)
    print(pd.DataFrame(child_scores).round(1))

# %% [markdown]
# Write `plot_scores`. On one set of axes, draw a line for each column of such a table, against the
# penalty. The penalties span many powers of ten, so make the $x$ axis logarithmic. Label both axes,
# and add a legend.


# %% exercise="plot_scores"
def plot_scores(table):
    """Draw the training and validation MSE against the penalty."""
    raise NotImplementedError


# %%
if ready("score_table", "plot_scores"):
    plot_scores(child_scores)
    plt.show()

# %% [markdown] written="which_penalty"
# Which penalty would you choose for the children, and why does the validation error rise on each
# side of it? Why could the training error never make this choice? Write three to five sentences.
