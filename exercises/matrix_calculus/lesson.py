# %% [markdown]
# # From formulas to stochastic gradient descent
#
# *Do `calculus` and `linear_regression` first.*
#
# A learning algorithm starts as a few lines of algebra. Here you will write those lines yourself:
# the model, its loss and the loss's gradient. Then you will turn the last one into the method that
# trains almost every large model.
#
# Replace each `...` or `raise NotImplementedError` with your answer, then run `check("name")`. If
# you are stuck, `hint("name")` gives a hint. Functions must leave their arguments unchanged. Answer
# in words where you see YOUR ANSWER HERE.
#
# **Write a formula in quotes**, as you would on paper or in Python: `"3x^2 - 1"`, `"3*x**2 - 1"`,
# `"A^T (b + c)"` or `"A.T @ (b + c)"`. Any equal form will do. `check` shows how it was read.

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% [markdown]
# ## 1. One variable
#
# The slope of $x^n$ is $n x^{n-1}$, and a sum is differentiated term by term. Take
#
# $$f(x) = 5x^3 + 2x^2 - 3x + 4$$
#
# Write down its first derivative $f'(x)$, as a formula in `x`.

# %% exercise="first_derivative" slides="21"
first_derivative = ...

# %% [markdown]
# Write down its second derivative $f''(x)$.

# %% exercise="second_derivative" slides="21"
second_derivative = ...

# %% [markdown]
# ## 2. A whole data set at once
#
# The augmented design matrix `X` has a row for each of the `N` samples. The weights `w` and the
# labels `y` are column vectors. Row $i$ of `X` is $x_i^T$, and its prediction is
# $\hat{y}_i = x_i^T w$.
#
# Write the vector of all `N` predictions as a formula in `X` and `w`.

# %% exercise="predictions" slides="25-26"
predictions = ...

# %% [markdown]
# The mean squared error is $\frac{1}{N} \sum_i (\hat{y}_i - y_i)^2$. For any vector $v$, the sum of
# its squared entries is $v^T v$, which may also be written `||v||^2`.
#
# Write the mean squared error as a formula in `X`, `w`, `y` and `N`.

# %% exercise="loss" slides="27-28"
loss = ...

# %% [markdown]
# Multiply your formula out. Each term then has one of these forms, where $a$ is a vector, $A$ is a
# symmetric matrix and $c$ is a number, and none of them depends on $w$:
#
# | Term | $c$ | $w^T a$ or $a^T w$ | $w^T A w$ |
# |---|---|---|---|
# | Its gradient by $w$ | $0$ | $a$ | $2Aw$ |
#
# Write the gradient of the **mean** squared error by `w`, in `X`, `w`, `y` and `N`. It is a vector
# with an entry for each weight.

# %% exercise="loss_gradient" slides="33-34"
loss_gradient = ...

# %% [markdown]
# ## 3. One sample at a time
#
# That gradient reads every sample, which is slow if there are millions. But it is a mean of `N`
# simpler gradients. One sample has the column vector of features `x`, the label `y`, which is a
# number, and the squared error $(x^T w - y)^2$.
#
# Write the gradient of that squared error by `w`, in `x`, `w` and `y`.

# %% exercise="sample_gradient" slides="33-34"
sample_gradient = ...

# %% [markdown]
# **Stochastic gradient descent** steps against the gradient of one sample, picked at random. Write
# `sgd(X, y, w0, rate, steps)`. It starts at the weights `w0`, and does this `steps` times:
#
# 1. Pick one of the rows of `X`. Every row is equally likely, whatever was picked before.
# 2. Take `rate` times that sample's gradient from the weights.
#
# It returns the last weights, as a vector. Use any random generator, and **do not set a seed**:
# `check` runs your function hundreds of times, and looks at how its results are spread.


# %% exercise="sgd" slides="51-53"
def sgd(X, y, w0, rate, steps):
    """The weights after this many steps, each on one random sample."""
    raise NotImplementedError


# %% [markdown]
# Here are 20 runs at each of two rates, on a noisy line. The cross marks the best weights.

# %%
if ready("sgd"):
    noise = np.random.default_rng(0)
    line_X = np.column_stack([np.ones(50), noise.normal(size=50)])
    line_y = line_X @ [1, 2] + noise.normal(size=50)
    for line_rate in (0.1, 0.01):
        ends = np.array([sgd(line_X, line_y, np.zeros(2), line_rate, 500) for _ in range(20)])
        plt.scatter(*ends.T, label=f"rate {line_rate}")
    plt.scatter(*np.linalg.lstsq(line_X, line_y, rcond=None)[0], c="black", marker="x", s=90)
    plt.gca().set(xlabel="bias", ylabel="slope", title="Where 500 steps end")
    plt.legend()
    plt.show()

# %% [markdown]
# Which of these are true of stochastic gradient descent at a fixed rate? Give a list of all that
# are, such as `["a", "b"]`. Each wrong pick cancels a right one. `check` says only whether your
# answer can be read.
#
# - `a`: Every step lowers the mean squared error.
# - `b`: On average, a step is the same as a step of ordinary gradient descent from the same place.
# - `c`: Once it is at the best weights, it stays there.
# - `d`: The work in one step does not grow with the number of samples.
# - `e`: After very many steps, a smaller rate tends to end nearer to the best weights.

# %% exercise="sgd_facts" slides="51-53"
sgd_facts = ...

# %% [markdown]
# ## More practice
#
# Run `practice("derivatives")`, `practice("matrix_product")`, `practice("gradient_formula")` or
# `practice("sgd_step")` in a new cell, as often as you like. It checks your answer and can show the
# working. It is not marked.
