# %% [markdown]
# # Linear regression
#
# Which weights fit the data best? In this lab you will measure the error of a linear model, try
# to lower it by guessing, and then use calculus to go straight to the best weights. You will
# finish by testing the model on data that it has never seen.
#
# Replace each `raise NotImplementedError` or `...` with your answer, then run `check("name")`. If
# you are stuck, `hint("name")` gives a hint. Functions must leave their arguments unchanged. Answer
# in words where you see YOUR ANSWER HERE. Other questions in the text are to think about, and are
# not marked.

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% [markdown]
# ## The data
#
# There are $N$ samples, each with $n$ features. The names mean the same throughout:
#
# | Name | Shape | Holds |
# |---|---|---|
# | `X` | `(N, n + 1)` | One row for each sample, **already augmented**: column 0 is all ones |
# | `y` | `(N,)` | One label for each sample |
# | `w` | `(n + 1,)` | One weight for each column of `X`, so `w[0]` is the bias |
#
# Your functions must work for any $N$ and $n$. You have two data sets to try them on: the
# lecture's four children (age in years and height in cm, labelled with weight in kg), and 20
# made-up points scattered about a line.

# %%
X_children = np.array([[1, 4, 103], [1, 6, 116], [1, 9, 132], [1, 10, 138]], dtype=float)
y_children = np.array([17.0, 21.0, 28.0, 31.0])

line_rng = np.random.default_rng(6)
x_line = line_rng.uniform(0, 15, size=20)
X_line = np.vander(x_line, 2, increasing=True)  # the columns 1 and x
y_line = 3 + 1.3 * x_line + line_rng.normal(0, 2, size=20)

# %% [markdown]
# ## 1. All the predictions at once
#
# The prediction for sample $i$ is a weighted sum of its row:
#
# $$\hat y_i = w_0 X_{i0} + w_1 X_{i1} + \dots + w_n X_{in}$$
#
# Write out the matrix product $Xw$ on paper for two children, and compare its entries with this
# sum. One product makes every prediction: $\hat y = Xw$.
#
# Write `predict(X, w)`. It returns the $N$ predictions, as an array of shape `(N,)`.


# %% exercise="predict" slides="25-26"
def predict(X, w):
    """The prediction for each row of the augmented matrix X."""
    raise NotImplementedError


# %% [markdown]
# ## 2. One number for the error
#
# The *residual* $\hat y_i - y_i$ says how far one prediction is out. Residuals of opposite sign
# would cancel in a sum, so we square them first. Their mean is the **mean squared error**:
#
# $$\mathrm{MSE}(w) = \frac{1}{N} \sum_{i=1}^{N} (\hat y_i - y_i)^2
# = \frac{1}{N} \lVert Xw - y \rVert_2^2$$
#
# Write `mse(X, y, w)`, which returns a single number. You can use your `predict`. Some courses
# divide by $2N$; we divide by $N$, and take no square root.


# %% exercise="mse" slides="24, 27-28"
def mse(X, y, w):
    """The mean squared error of the weights w on the samples X with labels y."""
    raise NotImplementedError


# %% [markdown]
# Here are three guesses at the weights of the line, with each residual drawn as a stick. Rank
# them by eye before you read the titles. Which sticks add most to the error?

# %%
if ready("predict", "mse"):
    fig, panels = plt.subplots(1, 3, figsize=(10, 3.2), sharey=True, layout="constrained")
    for panel, guess in zip(panels, np.array([[-10, 2], [8, 0.5], [2, 1.5]])):
        guessed = np.ravel(predict(X_line, guess))
        panel.vlines(x_line, y_line, guessed, color="grey", linewidth=1)
        panel.plot(x_line, y_line, "o", markersize=4)
        panel.plot(np.sort(x_line), guessed[np.argsort(x_line)], color="black")
        guess_error = np.ravel(mse(X_line, y_line, guess))[0]
        panel.set(xlabel="x", title=f"w = ({guess[0]:g}, {guess[1]:g}): MSE {guess_error:.2f}")
    panels[0].set_ylabel("y")
    plt.show()

# %% [markdown]
# ## 3. Random search
#
# The simplest way to train a model is to make many guesses and keep the best.
#
# Write `best_candidate(X, y, candidates)`. Each **row** of `candidates`, of shape `(K, n + 1)`,
# is one guess at `w`. Return the row whose MSE is lowest: the weights themselves, of shape
# `(n + 1,)`. There will be no ties.


# %% exercise="best_candidate" slides="29-30"
def best_candidate(X, y, candidates):
    """The row of candidates with the lowest mean squared error."""
    raise NotImplementedError


# %% [markdown]
# The next cell tries more and more random guesses. How much does ten times the work buy? Could
# you ever tell from these numbers alone that you had reached the best fit?

# %%
if ready("mse", "best_candidate"):
    guesses = np.random.default_rng(1).uniform([-10, -1], [15, 3], size=(10_000, 2))
    for count in (10, 100, 1000, 10_000):
        winner = np.ravel(best_candidate(X_line, y_line, guesses[:count]))
        winner_error = np.ravel(mse(X_line, y_line, winner))[0]
        print(f"{count:>6} guesses: w = {winner.round(3)}, MSE {winner_error:.4f}")

# %% [markdown]
# ## 4. The gradient
#
# Calculus does better than guessing. The data are fixed, so the MSE is a function of $n + 1$
# variables: the weights. Its *gradient* lists the slope along each of them, and points uphill.
# Multiply out the squared norm,
#
# $$\lVert Xw - y \rVert_2^2 = w^T X^T X w - 2\, w^T X^T y + y^T y,$$
#
# and use the rules $\nabla_w (w^T A w) = (A + A^T)\, w$ and $\nabla_w (w^T a) = a$. That gives
# $2 X^T X w - 2 X^T y$. The MSE also has a factor $1/N$, so
#
# $$\nabla_w \mathrm{MSE}(w) = \frac{2}{N} X^T (Xw - y).$$
#
# Write `mse_gradient(X, y, w)`. It returns one slope for each weight, in an array of shape
# `(n + 1,)`. Keep both the 2 and the $1/N$.


# %% exercise="mse_gradient" slides="33-34"
def mse_gradient(X, y, w):
    """The gradient of the mean squared error with respect to w."""
    raise NotImplementedError


# %% [markdown]
# Each contour below joins weights of equal error, and each arrow points *against* your gradient.
# Where do the arrows lead? Do they aim straight at the bottom of the valley?

# %%
if ready("mse", "mse_gradient"):
    biases, slopes = np.meshgrid(np.linspace(-5, 11, 60), np.linspace(-0.6, 3.2, 60))
    grid = np.stack([biases, slopes], axis=-1)
    heights = np.reshape([[mse(X_line, y_line, at) for at in row] for row in grid], biases.shape)
    starts = grid[5::12, 3::6].reshape(-1, 2)
    downhill = -np.array([np.ravel(mse_gradient(X_line, y_line, at)) for at in starts])
    downhill /= np.linalg.norm(downhill, axis=1, keepdims=True)

    fig, ax = plt.subplots(figsize=(11, 3.2), layout="constrained")
    ax.clabel(ax.contour(biases, slopes, heights, levels=[4, 10, 30, 100, 250], colors="grey"))
    ax.quiver(*starts.T, *downhill.T, angles="xy", scale_units="xy", scale=3.2, width=0.002)
    ax.set(xlabel="bias $w_0$", ylabel="slope $w_1$", title="MSE on the line data", aspect="equal")
    plt.show()

# %% [markdown]
# ### Does $N$ matter?
#
# Suppose that we leave out the $1/N$, and minimise the *sum* of the squared residuals on the 20
# points instead. What happens to each of these? Answer `"smaller"`, `"same"` or `"larger"`.
#
# - `best_weights`: the weights at which the loss is lowest.
# - `lowest_loss`: the value of the loss at those weights.
# - `gradient_length`: the length of the gradient at some other, fixed `w`.

# %% exercise="effect_of_n" slides="32"
effect_of_n = {"best_weights": ..., "lowest_loss": ..., "gradient_length": ...}

# %% [markdown]
# ## 5. The normal equations
#
# At the bottom of the valley the gradient is zero. Setting it to zero gives the **normal
# equations**, which have exactly one solution when $X^T X$ is invertible:
#
# $$X^T X\, w = X^T y \qquad \Longrightarrow \qquad w_{\min} = (X^T X)^{-1} X^T y$$
#
# Write `normal_equations(X, y)`. It returns $w_{\min}$, unrounded and with the bias first, in an
# array of shape `(n + 1,)`. Remember that `X` already has its column of ones. You may assume that
# $X^T X$ is invertible, and use anything in `np.linalg`.


# %% exercise="normal_equations" slides="35"
def normal_equations(X, y):
    """The weights with the lowest mean squared error on the augmented matrix X."""
    raise NotImplementedError


# %% [markdown]
# Compare this fit with the best that random search found in 10,000 guesses.

# %%
if ready("predict", "mse", "normal_equations"):
    line_fit = np.ravel(normal_equations(X_line, y_line))
    line_error = np.ravel(mse(X_line, y_line, line_fit))[0]
    line_ends = np.array([[1.0, 0.0], [1.0, 15.0]])

    fig, ax = plt.subplots(figsize=(6, 3.5), layout="constrained")
    ax.plot(x_line, y_line, "o", label="training samples")
    ax.plot([0, 15], np.ravel(predict(line_ends, line_fit)), color="black", label="best fit")
    ax.set(xlabel="x", ylabel="y", title=f"w = {line_fit.round(3)}: MSE {line_error:.4f}")
    ax.legend()
    plt.show()

# %% [markdown]
# ## 6. The four children
#
# Find $w_{\min}$ for `X_children` and `y_children`, in the order bias, age, height. Call your
# function, or type the three numbers to at least 2 decimals.

# %% exercise="children_weights" slides="37"
children_weights = ...

# %% [markdown]
# What is the training MSE at $w_{\min}$? Give at least 3 decimals. Work from the **unrounded**
# weights: heights are over 100 cm, so they magnify any rounding of $w_2$.

# %% exercise="children_mse" slides="37"
children_mse = ...

# %% [markdown]
# Look at the sign of $w_2$, for height. Do you believe that, of two children of the same age, the
# taller is the lighter? Three weights can fit four samples closely and still be wrong about
# everyone else.
#
# ## 7. The error on a test set
#
# The training error flatters a model, because the weights were chosen to make it small. For a
# fair measure we keep back $M$ samples, the *test set*, which play no part in the fit:
#
# $$\mathrm{MSE}_{\text{test}}
# = \frac{1}{M} \lVert X_{\text{test}}\, w_{\min} - y_{\text{test}} \rVert_2^2$$
#
# Write `held_out_mse(X_train, y_train, X_test, y_test)`. It finds $w_{\min}$ from the training
# set, and returns a single number: the MSE of those weights on the test set. Both matrices are
# already augmented, with $N$ and $M$ rows.


# %% exercise="held_out_mse" slides="36"
def held_out_mse(X_train, y_train, X_test, y_test):
    """The test error of the weights that fit the training set best."""
    raise NotImplementedError


# %% [markdown]
# The next cell trains on the first few points of the line data, and tests on 500 fresh points
# from the same source. Why is the training error zero with two samples? The noise in the labels
# has variance 4: could any line have a test error far below that?

# %%
if ready("held_out_mse"):
    fresh_rng = np.random.default_rng(2)
    X_fresh = np.vander(fresh_rng.uniform(0, 15, size=500), 2, increasing=True)
    y_fresh = 3 + 1.3 * X_fresh[:, 1] + fresh_rng.normal(0, 2, size=500)
    print("samples  training MSE  test MSE")
    for count in (2, 3, 5, 10, 20):
        seen = X_line[:count], y_line[:count]
        on_seen = np.ravel(held_out_mse(*seen, *seen))[0]
        on_fresh = np.ravel(held_out_mse(*seen, X_fresh, y_fresh))[0]
        print(f"{count:>7}  {on_seen:>12.2f}  {on_fresh:>8.2f}")

# %% [markdown]
# ## 8. Is it really the minimum?
#
# A zero gradient could also mark a maximum or a saddle. With one variable you would look at
# $f''$. With several you look at the *Hessian*, the matrix of second derivatives. For the MSE it
# is the same at every $w$:
#
# $$H = \frac{2}{N} X^T X$$
#
# $H$ is *positive semi-definite* if $v^T H v \ge 0$ for every vector $v$, which is to say that no
# eigenvalue is negative. A function whose Hessian is positive semi-definite everywhere is
# *convex*: it curves downwards in no direction. Here are the eigenvalues for our data, and for
# the children with one more feature, their age in months.

# %%
X_months = np.column_stack([X_children, 12 * X_children[:, 1]])
for title, matrix in [("line", X_line), ("children", X_children), ("with months", X_months)]:
    eigenvalues = np.linalg.eigvalsh(2 / len(matrix) * matrix.T @ matrix)
    print(f"{title:<12}", *(f"{round(value, 6) + 0:>14.6f}" for value in eigenvalues))

# %% [markdown] written="why_global_minimum" slides="39-41"
# Three examples are not a proof. Show that $v^T H v \ge 0$ for every $X$ and every $v$. What does
# that tell you about the point $w_{\min}$, where the gradient is zero? Two or three lines will do.

# %% [markdown] written="no_inverse" slides="35"
# With age in both years and months, an eigenvalue is zero, so $X^T X$ has no inverse. In a few
# sentences:
#
# 1. What is it about the columns of $X$ that causes this? Give one other way for it to happen.
# 2. Are there still weights with the lowest MSE, and how many? What would you do to fit the model?

# %% [markdown]
# ## More practice
#
# To score or fit another line on paper, run `practice("mse")` or `practice("normal_equations")` in
# a new cell, as often as you like. It checks your answer and can show the working. It is not
# marked.
