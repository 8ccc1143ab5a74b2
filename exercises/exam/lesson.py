# %% [markdown]
# # Exam: linear and logistic regression
#
# The numbers on this paper are yours alone. Replace each `...` or `raise NotImplementedError` with
# your answer. You may use Python as a calculator.
#
# - Type a vector as `[1, 2, 3]`, a matrix row by row as `[[1, 2], [3, 4]]`, and a word in quotes.
# - Give numbers exactly, such as `2 / 7`, or rounded to **at least 2 decimals** unless a question
#   asks for more. Round only at the end.
# - A slip costs once: a later answer that follows rightly from your earlier one keeps its marks.
# - `check("name")` says only whether an answer is present and well-formed, never if it is right.

# %%
import numpy as np

# %% [markdown]
# ## 1. The design matrix
#
# A clinic measures {{ study_features }} features of each of {{ study_samples }} patients, to
# predict the length of each one's stay. How many `rows` and `columns` has the design matrix $X$
# before it is augmented? How many `labels` are in $y$? How many `weights` has a linear model of
# this data, counting its bias?

# %% exercise="study_sizes" slides="9-13, 17"
study_sizes = {"rows": ..., "columns": ..., "labels": ..., "weights": ...}

# %% [markdown]
# We want to predict a child's weight from two features: $x_1$, the age, and $x_2$, the height.
#
# | Child | Height (cm) | Weight (kg) | Age (years) |
# |---|---|---|---|
# | Ana | {{ heights[0] }} | {{ kilos[0] }} | {{ ages[0] }} |
# | Ben | {{ heights[1] }} | {{ kilos[1] }} | {{ ages[1] }} |
# | Cai | {{ heights[2] }} | {{ kilos[2] }} | {{ ages[2] }} |
# | Dev | {{ heights[3] }} | {{ kilos[3] }} | {{ ages[3] }} |
#
# Write down the design matrix $X$, not augmented. Keep the children in this order.

# %% exercise="children_X" slides="13"
children_X = ...

# %% [markdown]
# Write down the vector of labels $y$.

# %% exercise="children_y" slides="13"
children_y = ...

# %% [markdown]
# A fifth child, Eve, is {{ eve_age }} years old and {{ eve_height }} cm tall, and weighs
# {{ eve_kilos }} kg. She comes last. Write down the **augmented** design matrix of all five
# children, for the weights $w = (b, w_1, w_2)$.

# %% exercise="augmented_X" slides="17-18"
augmented_X = ...

# %% [markdown]
# ## 2. Linear regression
#
# A random search tries $w = ({{ trial }})$. Give its prediction $\hat{y}$ for each of the five.

# %% exercise="trial_predictions" slides="18, 25-26"
trial_predictions = ...

# %% [markdown]
# What is the mean squared error of those five predictions, as the lecture defines it?

# %% exercise="trial_mse" slides="24-30"
trial_mse = ...

# %% [markdown]
# Use Python to solve the normal equations for the five children. Give $w_{min} = (b, w_1, w_2)$.

# %% exercise="best_weights" slides="35, 37"
best_weights = ...

# %% [markdown]
# What is the mean squared error of $w_{min}$ on the five children?

# %% exercise="best_mse" slides="37"
best_mse = ...

# %% [markdown]
# Another model has a single weight, and {{ sum_samples }} training samples. Its mean squared error
# is lowest at $w = {{ sum_weight }}$, where it is {{ sum_mse }}. At which `weight` is the **sum**
# of its squared errors lowest, and what `value` has the sum there?

# %% exercise="lowest_sum" slides="32"
lowest_sum = {"weight": ..., "value": ...}

# %% [markdown]
# ## 3. Stationary points and norms
#
# Find the stationary point `x0` of $f(x) = {{ quadratic_text }}$, and the `second_derivative`
# there.

# %% exercise="quadratic_point" slides="21"
quadratic_point = {"x0": ..., "second_derivative": ...}

# %% [markdown]
# Is that point a `"minimum"` or a `"maximum"`?

# %% exercise="quadratic_kind" slides="21, 31"
quadratic_kind = ...

# %% [markdown]
# Find the $x$ of both stationary points of $g(x) = {{ cubic_text }}$, the smaller first.

# %% exercise="cubic_points" slides="21"
cubic_points = ...

# %% [markdown]
# Give $g''(x)$ at each of your two points, in the same order.

# %% exercise="cubic_second_derivatives" slides="21"
cubic_second_derivatives = ...

# %% [markdown]
# Is each a local `"minimum"` or a local `"maximum"`? Give a list of two words, in the same order.

# %% exercise="cubic_kinds" slides="21, 31"
cubic_kinds = ...

# %% [markdown]
# Compute ${\left\| v \right\|}_2$ for
#
# $$v = \begin{pmatrix} {{ vector[0] }} \\ {{ vector[1] }} \\ {{ vector[2] }} \end{pmatrix}$$

# %% exercise="vector_norm" slides="22"
vector_norm = ...

# %% [markdown]
# Compute the Euclidean distance between $A = ({{ point_a }})$ and $B = ({{ point_b }})$.

# %% exercise="point_distance" slides="23"
point_distance = ...

# %% [markdown]
# ## 4. One step of gradient descent
#
# The model $\hat{y} = b + w_1 x$ is trained on these samples. It starts at
# $(b, w_1) = ({{ start }})$.
#
# | Sample | 1 | 2 | 3 | 4 |
# |---|---|---|---|---|
# | $x$ | {{ step_x[0] }} | {{ step_x[1] }} | {{ step_x[2] }} | {{ step_x[3] }} |
# | $y$ | {{ step_y[0] }} | {{ step_y[1] }} | {{ step_y[2] }} | {{ step_y[3] }} |
#
# The loss is $\frac{1}{N} {\left\| Xw - y \right\|}_2^2$. Give its gradient at the start, with the
# entry for $b$ first.

# %% exercise="step_gradient" slides="34, 51-53"
step_gradient = ...

# %% [markdown]
# Take one step of gradient descent with a learning rate of {{ rate }}. Give the new $(b, w_1)$.

# %% exercise="step_weights" slides="51-53"
step_weights = ...

# %% [markdown]
# ## 5. The confusion matrix
#
# A classifier sorts road users into four classes. Each row below is a true class, and each column
# a predicted one.
#
# | Truth | car | pedestrian | motorbike | lorry |
# |---|---|---|---|---|
# | **car** | {{ cm[0][0] }} | {{ cm[0][1] }} | {{ cm[0][2] }} | {{ cm[0][3] }} |
# | **pedestrian** | {{ cm[1][0] }} | {{ cm[1][1] }} | {{ cm[1][2] }} | {{ cm[1][3] }} |
# | **motorbike** | {{ cm[2][0] }} | {{ cm[2][1] }} | {{ cm[2][2] }} | {{ cm[2][3] }} |
# | **lorry** | {{ cm[3][0] }} | {{ cm[3][1] }} | {{ cm[3][2] }} | {{ cm[3][3] }} |
#
# How many samples truly belong to each class? Keep the table's order.

# %% exercise="class_sizes" slides="57"
class_sizes = ...

# %% [markdown]
# What is the accuracy? Give a fraction between 0 and 1, to at least **3 decimals**.

# %% exercise="overall_accuracy" slides="56-57"
overall_accuracy = ...

# %% [markdown]
# Now **{{ positive_name }}** is the positive class, and the other three together are the negative
# class. Write down the confusion matrix in the lecture's layout:
#
# $$\begin{pmatrix} TP & FN \\ FP & TN \end{pmatrix}$$

# %% exercise="binary_table" slides="56-57"
binary_table = ...

# %% [markdown]
# Give its `precision` and `recall`, between 0 and 1, to at least **3 decimals**.

# %% exercise="binary_scores" slides="56-57"
binary_scores = {"precision": ..., "recall": ...}

# %% [markdown]
# ## 6. Logistic regression
#
# A logistic model has the bias $b = {{ bias }}$ and the weight $w_1 = {{ slope }}$.
#
# | Point | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|
# | $x$ | {{ xs[0] }} | {{ xs[1] }} | {{ xs[2] }} | {{ xs[3] }} | {{ xs[4] }} |
# | $y$ | {{ ys[0] }} | {{ ys[1] }} | {{ ys[2] }} | {{ ys[3] }} | {{ ys[4] }} |
#
# For each point, what probability does it give to **class 1**? Give at least **3 decimals**.

# %% exercise="probabilities" slides="62-63"
probabilities = ...

# %% [markdown]
# What is the log-loss on these five points? Use the natural logarithm.

# %% exercise="points_log_loss" slides="64-69"
points_log_loss = ...

# %% [markdown]
# ## 7. Concepts
#
# Is each task `"classification"`, `"regression"` or `"clustering"`? Words may repeat.
#
# - `a`: {{ tasks[0] }}
# - `b`: {{ tasks[1] }}
# - `c`: {{ tasks[2] }}
# - `d`: {{ tasks[3] }}

# %% exercise="task_kinds" slides="5-8"
task_kinds = {"a": ..., "b": ..., "c": ..., "d": ...}

# %% [markdown]
# Over all real $x$, is each function `"convex"`, `"concave"` or `"neither"`?
#
# - `a`: ${{ curves[0] }}$
# - `b`: ${{ curves[1] }}$
# - `c`: ${{ curves[2] }}$
# - `d`: ${{ curves[3] }}$

# %% exercise="curve_shapes" slides="38-40"
curve_shapes = {"a": ..., "b": ..., "c": ..., "d": ...}

# %% [markdown]
# On some task, an error of up to {{ acceptable }} is acceptable. Is each of these models
# `"underfitting"`, `"overfitting"` or `"neither"`?
#
# | Model | `a` | `b` | `c` | `d` |
# |---|---|---|---|---|
# | Training error | {{ train[0] }} | {{ train[1] }} | {{ train[2] }} | {{ train[3] }} |
# | Test error | {{ test[0] }} | {{ test[1] }} | {{ test[2] }} | {{ test[3] }} |

# %% exercise="model_fits" slides="45-49"
model_fits = {"a": ..., "b": ..., "c": ..., "d": ...}

# %% [markdown]
# ## 8. Short code
#
# Both functions take NumPy arrays of any size, return one unrounded number, and leave their
# arguments unchanged.

# %% [markdown]
# Write `root_mse(X, y, w)`, the square root of a linear model's mean squared error. `X` has a row
# for each sample and is **not** augmented. `w` holds the bias, then a weight for each column.


# %% exercise="root_mse" slides="17, 24-28"
def root_mse(X, y, w):
    """The square root of the mean squared error."""
    raise NotImplementedError


# %% [markdown]
# Write `error_rate(y, p, threshold)`, the fraction of samples that are classified wrongly. `y`
# holds the true classes, 0 or 1. A sample is put in class 1 if its probability in `p` is
# **at least** `threshold`.


# %% exercise="error_rate" slides="7, 55-58"
def error_rate(y, p, threshold):
    """The fraction of wrong predictions, between 0 and 1."""
    raise NotImplementedError
