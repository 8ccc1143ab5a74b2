# %% [markdown]
# # Generalisation
#
# A model is useful only if it does well on data that it has never seen. That ability is called
# **generalisation**, and a low training error does not prove it. Here you will hold data back, give
# a linear model more and more freedom, watch it go from too stiff to too flexible, and choose the
# right amount without fooling yourself.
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
# ## 1. Holding data back
#
# To learn how a model will do on new data, we hide some samples from it while it trains. The split
# must obey three rules: every sample goes into exactly one part, each $x$ stays with its own $y$,
# and the two parts are alike, which a shuffle takes care of.
#
# So that a split can be repeated, the shuffle is given to you as `order`: the positions $0$ to
# $N - 1$, each once. The samples at the **first** `n_held` positions listed in `order` are held
# out, and the rest are for training. With `order = [2, 0, 3, 1]` and `n_held = 1`, sample 2 is held
# out, and samples 0, 3 and 1 are for training.
#
# - **In:** the vectors `x`, `y` and `order`, each of length $N$; a whole number `n_held`, from 1 to
#   $N - 1$.
# - **Out:** four vectors, in the order `x_train, y_train, x_held, y_held`. Within a part, the
#   samples may come in any order.


# %% exercise="hold_out" slides="42, 45"
def hold_out(x, y, order, n_held):
    """Split the samples, and return x_train, y_train, x_held, y_held."""
    raise NotImplementedError


# %% [markdown]
# Does the shuffle matter? Here are the heights and weights of 2,571 children from the CDC's NHANES
# survey. We hold out 500 of them in two ways: at random, and from the top of a list sorted by
# height.

# %%
children = pd.read_csv("data/nhanes_children.csv")
child_cm, child_kg = children["height_cm"].to_numpy(), children["weight_kg"].to_numpy()
child_orders = {
    "Shuffled": np.random.RandomState(0).permutation(len(children)),
    "Tallest first": np.argsort(-child_cm, kind="stable"),
}

# %%
if ready("hold_out"):
    fig, panels = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True, layout="constrained")
    for ax, (title, listing) in zip(panels, child_orders.items()):
        parts = hold_out(child_cm, child_kg, listing, 500)
        ax.plot(*parts[:2], ".", color="silver", markersize=4, label="training")
        ax.plot(*parts[2:], "kx", markersize=4, label="held out")
        ax.set(xlabel="height (cm)", ylabel="weight (kg)", title=title)
        ax.legend()
    plt.show()

# %% [markdown]
# Imagine a straight line fitted to the training points. In which panel would its training error be
# a fair guide to its held-out error?
#
# ## 2. Curves from a linear model
#
# The set of functions that a learning algorithm may choose from is its **hypothesis space**. The
# wider the variety in that set, the greater the model's **capacity**. We can go from straight lines
# to polynomials of degree $p$ by treating each power of $x$ as a feature:
#
# $$\hat{y} = w_0 + w_1 x + w_2 x^2 + \dots + w_p x^p$$
#
# This is still linear regression, because $\hat{y}$ is linear in the *weights*. Only the design
# matrix changes. The row for a sample $x$ becomes $(1, x, x^2, \dots, x^p)$.
#
# - **In:** `x`, a vector of length $N$; `degree`, a whole number $p \geq 1$.
# - **Out:** an $N \times (p + 1)$ matrix. The ones come first, and the powers rise from left to
#   right.


# %% exercise="polynomial_features" slides="46-47"
def polynomial_features(x, degree):
    """The design matrix with columns 1, x, ..., x to the power degree."""
    raise NotImplementedError


# %% [markdown]
# With that matrix as $X$, the best weights are found as for any linear model. They minimise
#
# $$\mathrm{MSE}(\mathbf{w}) = \frac{1}{N} \lVert X\mathbf{w} - \mathbf{y} \rVert^2,
# \qquad \text{so they solve} \qquad X^T X \mathbf{w} = X^T \mathbf{y}$$
#
# Write `fit_polynomial`. You may solve these normal equations, or use `np.linalg.lstsq`, which
# loses fewer digits when the degree is high. It returns four things, and the weights are the first.
#
# - **In:** the vectors `x` and `y`, of length $N$; `degree`. There are more distinct values in `x`
#   than `degree`.
# - **Out:** the vector $(w_0, w_1, \dots, w_p)$, with the bias first.


# %% exercise="fit_polynomial" slides="35, 47"
def fit_polynomial(x, y, degree):
    """The least-squares weights of a polynomial, lowest power first."""
    raise NotImplementedError


# %% [markdown]
# From here on we use made-up data, so that we know the truth: a smooth curve, plus noise with a
# variance of 0.04. There are three separate sets, each with its own job.
#
# | Set | Samples | Used to |
# |---|---|---|
# | Training | 12 | fit the weights |
# | Validation | 40 | choose between models, such as between degrees |
# | Test | 40 | measure the chosen model, once, at the very end |
#
# Validation and test data are both held out: neither is ever used to fit weights.

# %%
source = np.random.RandomState(1435)
x_train = np.linspace(-1, 1, 12)
x_validation, x_test = source.uniform(-1, 1, (2, 40))
y_train = np.sin(3 * x_train + 1) + source.normal(0, 0.2, 12)
y_validation = np.sin(3 * x_validation + 1) + source.normal(0, 0.2, 40)
y_test = np.sin(3 * x_test + 1) + source.normal(0, 0.2, 40)

# %%
if ready("fit_polynomial"):
    fig, panels = plt.subplots(1, 3, figsize=(11, 3.8), sharey=True, layout="constrained")
    sweep = np.linspace(-1, 1, 300)
    for ax, shown in zip(panels, [1, 5, 10]):
        curve = np.polynomial.Polynomial(np.ravel(fit_polynomial(x_train, y_train, shown)))
        ax.plot(sweep, np.sin(3 * sweep + 1), ":", color="grey", label="truth")
        ax.plot(sweep, curve(sweep), label="fit")
        ax.plot(x_train, y_train, "ko", label="training data")
        ax.set(xlabel="x", title=f"Degree {shown}")
    panels[0].set_ylabel("y")
    panels[0].legend(loc=(0.36, 0.02))
    plt.show()

# %% [markdown]
# Which curve passes closest to the training points? Which would you trust at $x = 0.93$? What
# degree would let the curve pass through all 12 points exactly?
#
# ## 3. Error against capacity
#
# We can put numbers on that. For each degree, fit the weights to the **training data only**. Then
# measure the MSE of those same weights twice: on the training data, and on the held-out data. Each
# MSE is the mean of the squared errors over its own set, with no half and no square root.
#
# - **In:** the vectors `x_train` and `y_train`, of length $N$; `x_held` and `y_held`, of length
#   $M$; `degrees`, a vector of whole numbers that need not be consecutive.
# - **Out:** two vectors, `training_errors, held_errors`, each with one MSE for each entry of
#   `degrees`, in the same order.


# %% exercise="errors_by_degree" slides="44-46"
def errors_by_degree(x_train, y_train, x_held, y_held, degrees):
    """Fit each degree, and return the training MSEs and the held-out MSEs."""
    raise NotImplementedError


# %% [markdown]
# Now write `plot_errors`, which draws errors that have already been computed.
#
# - **In:** three vectors of the same length.
# - **Draw:** on one set of axes, the training errors and the validation errors against the degree.
#   Make the $y$ axis logarithmic, label both axes, and add a legend that says which line is
#   "training" and which is "validation". There is nothing to return.
#
# Different markers will help a reader who cannot tell your colours apart.


# %% exercise="plot_errors" slides="46, 48"
def plot_errors(degrees, training_errors, validation_errors):
    """Draw both kinds of error against the degree."""
    raise NotImplementedError


# %%
candidate_degrees = np.arange(1, 11)

# %%
if ready("errors_by_degree", "plot_errors"):
    both = errors_by_degree(x_train, y_train, x_validation, y_validation, candidate_degrees)
    plot_errors(candidate_degrees, *map(np.ravel, both))
    plt.show()

# %% [markdown]
# The training error never rises with the degree. Why can it not? (What does a model of degree 4
# become when $w_4 = 0$?) It even falls below 0.04, the variance of the noise. What must the model
# be fitting there?
#
# Averaged over many draws of the data, the training error of a least-squares fit is less than or
# equal to its error on new data from the same source. One small held-out set can still come out
# lower by luck.
#
# ## 4. Choose on validation data, test last
#
# Which of `candidate_degrees`, 1 to 10, should we use? Choose the one with the lowest MSE on the
# set that is meant for choosing, and give it as a whole number.

# %% exercise="chosen_degree" slides="45-46"
chosen_degree = ...

# %% [markdown]
# The winner's validation error tends to flatter it: we tried ten models and kept the one that did
# best on those very points, partly by luck. The test set has had no say in anything, so it gives an
# unbiased estimate.
#
# Fit your chosen degree to the 12 training samples alone, and give its MSE on the test set, to at
# least 3 decimals.

# %% exercise="final_test_mse" slides="36, 44-45"
final_test_mse = ...

# %% [markdown]
# If you disliked that number and went back to try another degree, what would the test set have
# turned into?
#
# ## 5. Reading a pair of errors
#
# A good model has a small training error, and a small gap between that and its held-out error.
#
# - It is **underfitting** if it cannot get the training error low enough. More capacity may help.
# - It is **overfitting** if the gap is too large. Less capacity, or more data, may help.
#
# Four models were trained on a task where noise makes an MSE of about 2 the best that any model can
# do on new data.
#
# | Model | Training MSE | Validation MSE |
# |---|---|---|
# | A | 0.1 | 9.4 |
# | B | 2.0 | 2.2 |
# | C | 11.6 | 11.9 |
# | D | 1.9 | 31.0 |
#
# Describe each with one of `"underfitting"`, `"overfitting"` or `"neither"`.

# %% exercise="fit_verdicts" slides="46, 48"
fit_verdicts = {"A": ..., "B": ..., "C": ..., "D": ...}

# %% [markdown]
# The same two symptoms have statistical names. A high training error signals **high bias**: the
# model misses the pattern in the same way whichever samples it is given. (This is not the bias
# weight $w_0$.) A large gap signals **high variance**: the fit depends heavily on which samples it
# happened to get. To see both, we fit 15 training sets that differ only in their noise.

# %%
if ready("fit_polynomial"):
    fig, panels = plt.subplots(1, 3, figsize=(11, 3.8), sharey=True, layout="constrained")
    sweep = np.linspace(-1, 1, 300)
    redraws = np.sin(3 * x_train + 1) + np.random.RandomState(1).normal(0, 0.2, (15, 12))
    for ax, shown in zip(panels, [1, 5, 10]):
        for redraw in redraws:
            curve = np.polynomial.Polynomial(np.ravel(fit_polynomial(x_train, redraw, shown)))
            ax.plot(sweep, curve(sweep), color="tab:blue", alpha=0.4, linewidth=1)
        ax.plot(sweep, np.sin(3 * sweep + 1), "k--", linewidth=2, label="truth")
        ax.set(xlabel="x", title=f"Degree {shown}: 15 fits")
    panels[0].set_ylabel("y")
    panels[0].legend(loc="upper left")
    plt.show()

# %% [markdown]
# Where do the fits agree with each other and miss the truth? Where do they scatter around it?
#
# The two symptoms are separate, so a model can have both. On another task, an MSE of about 50 is
# the best possible.
#
# | Model | Training MSE | Validation MSE |
# |---|---|---|
# | P | 310 | 318 |
# | Q | 290 | 940 |
# | R | 49 | 53 |
# | S | 12 | 405 |
#
# Describe each with one of `"high bias"`, `"high variance"`, `"both"` or `"neither"`.

# %% exercise="bias_and_variance" slides="49-50"
bias_and_variance = {"P": ..., "Q": ..., "R": ..., "S": ...}

# %% [markdown] written="training_or_learning" slides="42, 44"
# What is the difference between **training** and **learning**? Use the polynomial of degree 10 as
# your example. Then say what must be true of the data before a low test error tells us that a model
# will do well in use. Four to six sentences are enough.
