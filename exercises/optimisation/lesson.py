# %% [markdown]
# # Optimisation by gradient descent
#
# Linear regression has a formula for its best weights. Most models, logistic regression and neural
# networks among them, have none, so we start from a guess and improve it a little at a time. Here
# you will write gradient descent, check its gradient, choose its learning rate, and see the two
# things that defeat it: a narrow valley, and more than one valley.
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
# ## 1. Walking downhill
#
# The derivative $f'(w)$ says which way is uphill and how steep it is. To go down, step the other
# way:
#
# $$w \leftarrow w - \eta \, f'(w)$$
#
# The **learning rate** $\eta$ is a positive number that sets the size of the steps.
#
# Take $f(w) = w^2 - 6w + 2$, start at $w = 1$ and use $\eta = 0.1$. Work out by hand where you are
# after one step and after two. Give a list of the two positions, to 2 decimals.

# %% exercise="two_steps_by_hand" slides="51"
two_steps_by_hand = ...

# %% [markdown]
# The minimum is at 3. Why was the second step shorter than the first, when $\eta$ stayed the same?
#
# ## 2. Descent on the mean squared error
#
# With several weights, the **gradient** takes the place of the derivative. For a linear model on
# $N$ samples, the loss and its gradient are
#
# $$\mathrm{MSE}(\mathbf{w}) = \frac{1}{N} \lVert X\mathbf{w} - \mathbf{y} \rVert^2
# \qquad\qquad
# \nabla \mathrm{MSE}(\mathbf{w}) = \frac{2}{N} X^T (X\mathbf{w} - \mathbf{y})$$
#
# Our MSE has no factor of a half, so its gradient keeps the 2. One step is
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \eta \, \nabla \mathrm{MSE}(\mathbf{w})$$
#
# Write `gradient_descent`. Each step uses all the samples (**full batch**) and moves all the
# weights together. Take exactly `n_steps` steps at the rate given, even if they become tiny or the
# loss rises: we want to watch it fail as well as succeed.
#
# - **In:** `X`, $N \times d$, whose $d$ columns already include the ones; `y`, of length $N$; the
#   start `w0`, of length $d$; the number `learning_rate`; the whole number `n_steps`.
# - **Out:** the final weights alone, a vector of length $d$. `w0` must be left as it was.
#
# You may write helper functions of your own, for the MSE or its gradient, in the same cell.


# %% exercise="gradient_descent" slides="51-53"
def gradient_descent(X, y, w0, learning_rate, n_steps):
    """The weights after n_steps steps of full-batch descent on the MSE, starting from w0."""
    raise NotImplementedError


# %% [markdown]
# Here are eight made-up points near a line. A line has two weights, so we can draw the MSE as a
# map and follow the descent across it.

# %%
x_line = np.array([-1.5, -1.0, -0.2, 0.4, 1.1, 1.6, 2.2, 2.8])
y_line = np.array([-1.6, -1.4, 1.1, 1.3, 3.8, 3.9, 5.9, 6.2])
X_line = np.c_[np.ones(8), x_line]
line_start = np.array([-3.0, -1.0])

# %%
if ready("gradient_descent"):
    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    trail = [line_start] + [
        np.ravel(gradient_descent(X_line, y_line, line_start, 0.1, k)) for k in range(1, 26)
    ]
    biases, slopes = np.meshgrid(np.linspace(-4, 4, 80), np.linspace(-2, 5, 80))
    heights = sum((biases + slopes * a - b) ** 2 for a, b in zip(x_line, y_line)) / 8
    contours = left.contour(biases, slopes, heights, [0.5, 2, 5, 10, 20, 40], colors="grey")
    spots = [(1.3, 1.6), (1, 1.15), (1, 0.6), (1, 0), (1, -0.8), (-0.5, -1.6)]
    left.clabel(contours, fmt="%g", fontsize=9, manual=spots)
    left.plot([], [], color="grey", label="equal MSE")
    left.plot(*np.transpose(trail), "o-", markersize=4, label="your steps")
    left.plot(*np.polyfit(x_line, y_line, 1)[::-1], "k+", markersize=10, label="minimum")
    left.legend(loc="upper right", framealpha=1)
    left.annotate("start", line_start, xytext=(6, -10), textcoords="offset points")
    left.set(xlabel="bias", ylabel="slope", title="25 steps across the contours of the MSE")
    left.set_aspect("equal")
    right.plot(x_line, y_line, "ko", label="data")
    for k, dashes in [(0, ":"), (1, "-."), (3, "--"), (25, "-")]:
        right.plot(x_line, X_line @ trail[k], dashes, label=f"step {k}")
    right.set(xlabel="x", ylabel="y", title="The line at some of those steps")
    right.legend()
    plt.show()

# %% [markdown]
# At what angle does the path cross the contours? Does it head straight for the minimum?
#
# ## 3. Checking a gradient
#
# A wrong gradient often still leads downhill, so the bug goes unnoticed. The usual test needs no
# calculus: nudge one weight by a small amount $h$, and see how much the loss changes.
#
# $$g_j = \frac{\mathrm{MSE}(\mathbf{w} + h\,\mathbf{e}_j) - \mathrm{MSE}(\mathbf{w})}{h}$$
#
# Here $\mathbf{e}_j$ has a 1 in position $j$ and zeros elsewhere, so only weight $j$ moves. This is
# the **forward difference**. Use this one, with the `h` that you are given, and not the central
# difference that you may meet elsewhere.
#
# - **In:** `X`, $N \times d$, with its ones; `y`, of length $N$; `w`, of length $d$; a positive
#   number `h`.
# - **Out:** the estimates $g_j$, a vector of length $d$.


# %% exercise="numerical_gradient" slides="51-53"
def numerical_gradient(X, y, w, h):
    """The forward-difference estimate of the gradient of the MSE at w."""
    raise NotImplementedError


# %% [markdown]
# One step of descent at rate 1 subtracts exactly the gradient. That lets us recover the gradient
# that your `gradient_descent` uses, and hold it against your estimate.

# %%
if ready("gradient_descent", "numerical_gradient"):
    used = line_start - np.ravel(gradient_descent(X_line, y_line, line_start, 1.0, 1))
    nudges = np.logspace(-14, 0, 29)
    estimates = [np.ravel(numerical_gradient(X_line, y_line, line_start, h)) for h in nudges]
    print("Used by descent:        ", used.round(2))
    print("Estimated with h = 0.01:", estimates[24].round(2))
    fig, ax = plt.subplots(figsize=(6, 3.5), layout="constrained")
    ax.loglog(nudges, np.abs(np.array(estimates) - used).max(axis=1), "o-")
    ax.set(xlabel="h", ylabel="largest disagreement", title="The estimate against the formula")
    plt.show()

# %% [markdown]
# Read it from right to left. A smaller $h$ helps at first, then does harm. A float holds about 16
# digits: how many are left when you subtract two losses that are nearly equal?
#
# ## 4. Choosing the learning rate
#
# With a thousand weights there is no map to look at, but we can always plot the loss against the
# step. Write `loss_curve`, which makes the same descent as `gradient_descent` and records the MSE
# at the start and after every step.
#
# - **In:** the same as `gradient_descent`.
# - **Out:** a vector of `n_steps + 1` losses. Entry 0 is the MSE at `w0`, and entry $k$ is the MSE
#   after $k$ steps.


# %% exercise="loss_curve" slides="51-53"
def loss_curve(X, y, w0, learning_rate, n_steps):
    """The MSE at w0 and after each of n_steps steps of descent."""
    raise NotImplementedError


# %% [markdown]
# Now write `plot_loss_curves`, which draws curves that have already been computed.
#
# - **In:** `curves`, a matrix with one loss curve in each of its two or three **rows**; `rates`, a
#   vector with the learning rate of each row.
# - **Draw:** on one set of axes, a line for each row against the steps 0, 1, 2, ... Make the $y$
#   axis logarithmic, label both axes, and add a legend that gives each line's rate as a number.
#   There is nothing to return.
#
# Different line styles will help a reader who cannot tell your colours apart.


# %% exercise="plot_loss_curves" slides="51-53"
def plot_loss_curves(curves, rates):
    """Draw each row of curves against the step, with its learning rate in the legend."""
    raise NotImplementedError


# %%
if ready("loss_curve", "plot_loss_curves"):
    three_rates = np.array([0.01, 0.1, 0.4])
    three_curves = [np.ravel(loss_curve(X_line, y_line, line_start, r, 40)) for r in three_rates]
    plot_loss_curves(np.array(three_curves), three_rates)
    plt.show()

# %% [markdown]
# Which rate is too small, and which too large? Why does the best curve level off above zero?
#
# ## 5. How large a rate is too large?
#
# On the parabola $f(w) = \frac{1}{2} c w^2$, whose second derivative is $c$, a step multiplies $w$
# by $1 - \eta c$. Once $\eta > 2/c$, each step overshoots the minimum and lands further away than
# it began: the descent **diverges**.
#
# The MSE is a bowl that curves by different amounts in different directions. Those curvatures are
# the eigenvalues of its Hessian $H$, and the largest, $\lambda_{\max}$, sets the limit:
#
# $$H = \frac{2}{N} X^T X \qquad\qquad \eta_{\text{limit}} = \frac{2}{\lambda_{\max}}$$
#
# Here are the lecture's four children, with age in years, height in cm and weight in kg.

# %%
children_features = np.array([[4.0, 103.0], [6.0, 116.0], [9.0, 132.0], [10.0, 138.0]])
X_children = np.c_[np.ones(4), children_features]
y_children = np.array([17.0, 21.0, 28.0, 31.0])

# %% [markdown]
# Find $\eta_{\text{limit}}$ for `X_children`, to at least 6 decimals. `np.linalg.eigvalsh` gives
# the eigenvalues of a symmetric matrix.

# %% exercise="children_rate_limit" slides="43, 51-53"
children_rate_limit = ...

# %%
if ready("loss_curve", "children_rate_limit"):
    fig, ax = plt.subplots(figsize=(6, 3.5), layout="constrained")
    for share, dashes in [(1.05, "--"), (0.95, "-")]:
        trial_rate = share * float(np.ravel(children_rate_limit)[0])
        trial_losses = np.ravel(loss_curve(X_children, y_children, np.zeros(3), trial_rate, 60))
        ax.semilogy(trial_losses, dashes, label=f"{share:.0%} of the limit")
    ax.axhline(9 / 118, color="black", linestyle=":", label="lowest possible MSE")
    ax.set(xlabel="step", ylabel="MSE", title="Descent on the four children")
    ax.legend()
    plt.show()

# %% [markdown]
# Even the rate that is safe stalls far above the lowest possible MSE. The bowl is a long, narrow
# valley. Its steep sides force a tiny rate, and at that rate progress along its floor is a crawl.
#
# ## 6. Standardising the features
#
# Part of the trouble is that heights are much larger numbers than ages, and neither is centred on
# zero. **Standardising** replaces each entry of column $j$ by
#
# $$z = \frac{x - \mu_j}{\sigma_j}$$
#
# where $\mu_j$ and $\sigma_j$ are that column's mean and standard deviation **in the training
# data**. New data must go through the same transformation as the data that the weights were fitted
# to, so it borrows those statistics too. Our standard deviation divides by $N$, not $N - 1$.
#
# - **In:** `X_train`, $N \times n$; `X`, $M \times n$, the rows to transform. Neither has a column
#   of ones, and no column of `X_train` is constant.
# - **Out:** `X` standardised, an $M \times n$ matrix.


# %% exercise="standardise" slides="43, 51-53"
def standardise(X_train, X):
    """X, standardised with the mean and standard deviation of each column of X_train."""
    raise NotImplementedError


# %% [markdown]
# How narrow the valley is can be measured by the **condition number** of $X^T X$: its largest
# eigenvalue divided by its smallest. `np.linalg.cond` gives that ratio. At 1 the bowl is round. The
# number of steps that descent needs grows roughly in proportion to it.
#
# Find the condition number of $X^T X$ in two cases, each to the nearest whole number or better.
#
# - `"raw_in_millions"`: $X$ is `X_children`. Give it in millions, so that 25,000,000 is 25.
# - `"standardised"`: $X$ is `children_features`, standardised with its own statistics and then
#   given a column of ones. Give the number itself.

# %% exercise="condition_numbers" slides="43, 51-53"
condition_numbers = {"raw_in_millions": ..., "standardised": ...}

# %% [markdown]
# That is far better, and still far from 1. These children's ages and heights have a correlation of
# 0.999, so the two columns say almost the same thing, and no change of scale can alter that.
#
# To see descent converge we need kinder data. We predict the mass of a penguin from the lengths of
# its flipper and bill, which are less closely related. (The data are from Palmer Station: Gorman,
# Williams and Fraser, 2014.)

# %%
penguins = pd.read_csv("data/penguins.csv").dropna(subset="body_mass_g")
penguin_features = penguins[["flipper_length_mm", "bill_length_mm"]].to_numpy()
penguin_kg = penguins["body_mass_g"].to_numpy() / 1000

# %%
if ready("gradient_descent", "loss_curve", "standardise"):
    fig, ax = plt.subplots(figsize=(6, 3.5), layout="constrained")
    for title, columns, trial_rate, dashes in [
        ("raw", penguin_features, 2e-5, "--"),
        ("standardised", standardise(penguin_features, penguin_features), 0.2, "-"),
    ]:
        problem = np.c_[np.ones(len(penguin_kg)), columns], penguin_kg
        reached = np.ravel(gradient_descent(*problem, np.zeros(3), trial_rate, 60))
        exact = np.linalg.lstsq(*problem, rcond=None)[0]
        print(f"{title}: descent reaches {reached.round(3)}, the best is {exact.round(3)}")
        trial_losses = np.ravel(loss_curve(*problem, np.zeros(3), trial_rate, 60))
        ax.semilogy(trial_losses, dashes, label=f"{title}, rate {trial_rate}")
    ax.set(xlabel="step", ylabel="MSE (kg²)", title="Descent on the penguins")
    ax.legend()
    plt.show()

# %% [markdown]
# Both curves go flat. Which run has found the best weights?
#
# ## 7. More than one valley
#
# The MSE of a linear model is convex, so any local minimum is a global one. Many losses are not,
# and descent feels only the slope under its feet. Here is a function with two valleys:
#
# $$f(w) = w^4 - 4w^2 + w$$

# %%
fig, ax = plt.subplots(figsize=(6, 3.5), layout="constrained")
sweep = np.linspace(-2.2, 2.2, 200)
ax.plot(sweep, np.polyval([1, 0, -4, 1, 0], sweep))
for letter, spot in {"A": -2.0, "B": 0.0, "C": 0.3, "D": 2.0}.items():
    marker = spot, np.polyval([1, 0, -4, 1, 0], spot)
    ax.plot(*marker, "ko")
    ax.annotate(letter, marker, xytext=(8 if spot < 0 else -12, 6), textcoords="offset points")
ax.set(xlabel="w", ylabel="f(w)", title="Four places to start")
plt.show()

# %% [markdown]
# Predict where descent will end from each of the starts A ($w = -2$), B ($w = 0$), C ($w = 0.3$)
# and D ($w = 2$). Then write a short loop with the rule from section 1, and take 1,000 steps with
# $\eta = 0.01$. Give the final $w$ from each start, to at least 2 decimals.

# %%
# Your working: run the four descents here.

# %% exercise="resting_points" slides="43"
resting_points = {"A": ..., "B": ..., "C": ..., "D": ...}

# %% [markdown] written="flat_loss_curve" slides="43, 51-53"
# A friend says: "My loss curve has gone flat, so gradient descent has found the best weights."
# Using what you saw in this notebook, give two different reasons why they may be wrong. For each,
# say what you would try, and whether it can happen with the MSE of a linear model. Four to six
# sentences are enough.

# %% [markdown]
# ## More practice
#
# To take another step of descent on paper, run `practice("gradient_descent")` in a new cell, as
# often as you like. It checks your answer and can show the working. It is not marked.
