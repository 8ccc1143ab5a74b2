# %% [markdown]
# # Calculus for finding a minimum
#
# To train a model is to find the lowest point of its error. This lab gathers the tools:
# derivatives to find where a curve is flat, norms to measure how far apart two vectors are, and
# convexity to know when a minimum is the lowest of all. Keep pen and paper beside you.
#
# Replace each `raise NotImplementedError` or `...` with your answer, then run `check("name")`. If
# you are stuck, `hint("name")` gives a hint. Functions must leave their arguments unchanged. Answer
# in words where you see YOUR ANSWER HERE. Other questions in the text are to think about, and are
# not marked.

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% [markdown]
# ## 1. The derivative of a polynomial
#
# We store a polynomial as an array of its coefficients, **highest power first**, with a zero for
# any missing power. So $2x^3 - x + 7$ is `[2, 0, -1, 7]`. The first coefficient is never zero.
# `np.polyval(coefficients, x)` gives the polynomial's value at `x`.
#
# The derivative $f'(x)$ is the slope of $f$ at $x$. Take it term by term, with the power rule:
#
# $$\frac{d}{dx}\, c\,x^k = k\,c\,x^{k-1}$$
#
# A constant term vanishes. Our example has the derivative $6x^2 - 1$, which is `[6, 0, -1]`.
#
# Write `differentiate(coefficients)`. It takes a one-dimensional array of at least two
# coefficients, and returns those of the derivative: highest power first, and **one fewer**.


# %% exercise="differentiate" slides="21"
def differentiate(coefficients):
    """The coefficients of the derivative, highest power first."""
    raise NotImplementedError


# %% [markdown]
# Here is $f(x) = x^4 - 4x^2 + x + 2$, above its derivative. What is $f$ doing where $f'$ is
# negative? Where $f'$ crosses zero, what does the direction of the crossing tell you?

# %%
two_valleys = np.array([1.0, 0.0, -4.0, 1.0, 2.0])
x_grid = np.linspace(-2.2, 2.2, 300)

# %%
if ready("differentiate"):
    fig, (top, bottom) = plt.subplots(2, figsize=(6, 4.5), sharex=True, layout="constrained")
    top.plot(x_grid, np.polyval(two_valleys, x_grid))
    top.set(ylabel="f(x)")
    bottom.plot(x_grid, np.polyval(np.ravel(differentiate(two_valleys)), x_grid))
    bottom.axhline(0, color="black", linewidth=0.8)
    bottom.set(xlabel="x", ylabel="f'(x)", ylim=(-10, 10))
    top.grid(axis="x")
    bottom.grid(axis="x")
    plt.show()

# %% [markdown]
# ## 2. Stationary points, by hand
#
# A *stationary point* is an $x_0$ at which the curve is flat: $f'(x_0) = 0$. The **second
# derivative test** asks which way the curve bends there.
#
# | $f''(x_0)$ | The slope is | Verdict |
# |---|---|---|
# | positive | rising through zero | a local `"minimum"` |
# | negative | falling through zero | a local `"maximum"` |
# | zero | not settled by this test | `"inconclusive"` |
#
# Only a strict sign decides. At $x_0 = 0$, all of $x^4$, $-x^4$ and $x^3$ have $f' = f'' = 0$, yet
# the first has a minimum, the second a maximum, and the third neither.
#
# On paper, find the stationary point of $f(x) = x^2 - 6x + 2$. Give `x0`, the `second_derivative`
# there, and its `kind`: `"minimum"`, `"maximum"` or `"inconclusive"`. Numbers must be exact, or
# right to at least 2 decimals.

# %% exercise="quadratic_by_hand" slides="21"
quadratic_by_hand = {"x0": ..., "second_derivative": ..., "kind": ...}

# %% [markdown]
# Now do the same for $f(x) = 5x^3 + 2x^2 - 3x + 4$, with the same three words. It has two
# stationary points, and `left` is the one with the smaller $x$. Keep to fractions as you work.
# Type them as they are (such as `-2 / 7`), or to at least 2 decimals.

# %% exercise="cubic_by_hand" slides="21"
cubic_by_hand = {
    "left_x0": ...,
    "left_second_derivative": ...,
    "left_kind": ...,
    "right_x0": ...,
    "right_second_derivative": ...,
    "right_kind": ...,
}

# %% [markdown]
# ## 3. Stationary points, by computer
#
# Paper gets slow beyond cubics. `np.roots` finds all the zeros of a polynomial, but in no promised
# order, and it includes the complex ones, which are not points on the graph. Here are the zeros
# of $x^3 - 2x^2 + 4x - 8$. Python writes $\sqrt{-1}$ as `1j`. How many of them are real?

# %%
np.roots([1, -2, 4, -8]).round(6)

# %% [markdown]
# Write `stationary_points(coefficients)`. It takes the coefficients of $f$, highest power first,
# for any degree from 2 upwards. It returns the **real zeros of $f'$ in increasing order**,
# unrounded, as an array or a list, which is empty if there are none.
#
# To allow for rounding, you may count a zero as real if its imaginary part is smaller in size than
# $10^{-9}$. You may assume that $f'$ has no repeated zeros.


# %% exercise="stationary_points" slides="21, 31"
def stationary_points(coefficients):
    """The real x at which the polynomial's slope is zero, in increasing order."""
    raise NotImplementedError


# %% [markdown]
# Next, automate the second derivative test. Write `classify_point(coefficients, x0)`, where the
# number `x0` is known to be a stationary point. It returns one of the strings `"minimum"`,
# `"maximum"` or `"inconclusive"`. To allow for rounding, you may count $f''(x_0)$ as zero if it is
# smaller in size than $10^{-9}$.


# %% exercise="classify_point" slides="21, 31"
def classify_point(coefficients, x0):
    """The verdict of the second derivative test at the stationary point x0."""
    raise NotImplementedError


# %% [markdown]
# Your two functions now label the curve from section 1. There are two minima. Does the second
# derivative test say which is the *global* one, the lowest point of the whole curve?

# %%
if ready("stationary_points", "classify_point"):
    fig, ax = plt.subplots(figsize=(6, 3.5), layout="constrained")
    ax.plot(x_grid, np.polyval(two_valleys, x_grid))
    for flat in np.array(stationary_points(two_valleys), dtype=complex).real.ravel():
        spot = flat, np.polyval(two_valleys, flat)
        verdict = f"{classify_point(two_valleys, flat)}\nx = {flat:.3f}"
        ax.plot(*spot, "o", color="black")
        ax.annotate(verdict, spot, (0, -32), textcoords="offset points", ha="center")
    ax.set(xlabel="x", ylabel="f(x)", ylim=(-6, 6))
    plt.show()

# %% [markdown]
# ## 4. Length and distance
#
# A model makes many errors at once, one for each sample, and we need to say how large that whole
# vector is. Its *2-norm* is its length, by Pythagoras in $n$ dimensions:
#
# $$\lVert x \rVert_2 = \sqrt{x_1^2 + x_2^2 + \dots + x_n^2}$$
#
# The lower 2 is the norm's name, and does not square anything. An upper 2 does, and gives a result
# that linear regression relies on: $\lVert x \rVert_2^2 = x^T x$.
#
# The *Euclidean distance* between two points is the length of the vector from one to the other:
#
# $$d(a, b) = \lVert b - a \rVert_2$$
#
# On paper, find the `norm` of $x = (6, 2, 9)$, and the `distance` between $a = (9, 3, 13)$ and
# $b = (12, 7, 25)$. Numbers must be exact, or right to at least 2 decimals.

# %% exercise="lengths_by_hand" slides="22-23"
lengths_by_hand = {"norm": ..., "distance": ...}

# %% [markdown]
# Write `norm2(x)`. It takes a one-dimensional array of any length, and returns a single number:
# $\lVert x \rVert_2$ itself, and not its square.


# %% exercise="norm2" slides="22"
def norm2(x):
    """The Euclidean length of the vector x."""
    raise NotImplementedError


# %% [markdown]
# Write `distance(a, b)`. It takes two one-dimensional arrays of the same length, whatever that is,
# and returns a single number. You can use your `norm2`.


# %% exercise="distance" slides="23"
def distance(a, b):
    """The Euclidean distance between the points a and b."""
    raise NotImplementedError


# %% [markdown]
# Each contour below joins the points at one distance from $a = (2, 1)$. Why are they circles? What
# shape would you get by adding up the sizes of the differences, with no squares and no root?

# %%
if ready("distance"):
    centre = np.array([2.0, 1.0])
    across, up = np.meshgrid(np.linspace(-2, 6, 50), np.linspace(-3, 5, 50))
    plane = np.column_stack([across.ravel(), up.ravel()])
    how_far = np.array([distance(centre, point) for point in plane], dtype=float)

    fig, ax = plt.subplots(figsize=(4, 4), layout="constrained")
    ax.clabel(ax.contour(across, up, how_far.reshape(up.shape), levels=[1, 2, 3], colors="grey"))
    ax.plot(*centre, "o", color="black")
    ax.annotate("a", centre, (6, 4), textcoords="offset points")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", title="Distance from a", aspect="equal")
    plt.show()

# %% [markdown]
# ## 5. Convexity
#
# A *chord* is the straight segment between two points of a graph. A function is **convex** if no
# chord ever goes below the graph, as with a bowl, and **concave** if no chord ever goes above it,
# as with a dome. Most functions are neither.
#
# Go a fraction $t$ of the way from $a$ to $b$, so that $t = 0$ is at $a$ and $t = 1$ is at $b$.
# The chord lies above the graph there by
#
# $$\text{gap} = \underbrace{(1 - t)\, f(a) + t\, f(b)}_{\text{the chord}}
# \; - \; \underbrace{f\big((1 - t)\, a + t\, b\big)}_{\text{the graph}}$$
#
# Write `chord_gap(coefficients, a, b, t)` for a polynomial $f$. Here `a`, `b` and `t` are single
# numbers, and so is the result. It is negative where the chord is below the graph.


# %% exercise="chord_gap" slides="38"
def chord_gap(coefficients, a, b, t):
    """How far the chord from a to b lies above the polynomial, a fraction t of the way along."""
    raise NotImplementedError


# %% [markdown]
# Here are two chords of our curve. How many chords does it take to show that a function is *not*
# convex? Could any number of them prove that it *is*?

# %%
if ready("chord_gap"):
    fig, panels = plt.subplots(1, 2, figsize=(9, 3.2), sharey=True, layout="constrained")
    for panel, ends in zip(panels, [(0.8, 2.0), (-1.5, 1.3)]):
        middle = np.mean(ends)
        level = np.polyval(two_valleys, middle)
        gap = float(np.ravel(chord_gap(two_valleys, *ends, 0.5))[0])
        panel.plot(x_grid, np.polyval(two_valleys, x_grid), label="graph")
        panel.plot(ends, np.polyval(two_valleys, ends), "o--", color="black", label="chord")
        panel.vlines(middle, level, level + gap, color="grey", linewidth=4, label="gap")
        panel.set(xlabel="x", title=f"Gap at t = 0.5: {gap:+.2f}")
    panels[0].set_ylabel("f(x)")
    panels[0].legend(loc="upper center", ncols=3)
    plt.show()

# %% [markdown]
# The second derivative settles all the chords at once. A function that has one is convex exactly
# when $f''(x) \ge 0$ **everywhere** in its domain, and concave exactly when $f''(x) \le 0$
# everywhere.
#
# Call each of these six functions `"convex"`, `"concave"` or `"neither"`. The domain is $x > 0$
# for $\sqrt{x}$ and $\ln x$, and all real $x$ for the others. Work out $f''$, or make a sketch.

# %% exercise="convexity" slides="38-40"
convexity = {
    "x**2": ...,
    "sqrt(x)": ...,
    "x**3": ...,
    "exp(x)": ...,
    "cos(x)": ...,
    "ln(x)": ...,
}

# %% [markdown]
# Convexity turns local facts into global ones. Every local minimum of a **convex** function is a
# global minimum, and every local maximum of a **concave** function is a global maximum.

# %% [markdown] written="why_convexity_matters" slides="39-41"
# A training method stops at a point $x_0$ where its loss has $f'(x_0) = 0$ and $f''(x_0) > 0$.
# In a few sentences:
#
# 1. If that is all you know, what can you say about $x_0$, and what can you not? Give an example
#    from this lab.
# 2. Now you learn that $f$ is convex. Explain why no point $x_1$ can have $f(x_1) < f(x_0)$. Think
#    about the chord from $x_0$ to $x_1$.

# %% [markdown]
# ## More practice
#
# To work more of these on paper, run `practice("stationary_points")`, `practice("norm")` or
# `practice("distance")` in a new cell, as often as you like. It checks your answer and can show the
# working. It is not marked.
