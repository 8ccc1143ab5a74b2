# %% [markdown]
# # Capstone: real data from end to end
#
# Two small projects bring the course together. First you put the lecture's model of children's
# weight to the test on a real survey. Then you take a table of penguins from raw measurements to
# a classifier: cleaning, splitting, scaling, fitting, and an honest score on birds that it has
# never seen. You may copy in your own functions from earlier labs.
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
# ## Part 1. Do taller children weigh less?
#
# The lecture fitted four children almost perfectly, with an MSE of 0.076. Rounded, its model is
#
# $$\text{weight} = 33.39 + 4.17 \times \text{age} - 0.32 \times \text{height}$$
#
# Taken at its word, this says that of two children of the same age, the taller is the lighter.
# Here are 2,571 children aged 2 to 17, measured in 2017-18 for the National Health and Nutrition
# Examination Survey of the United States' CDC. (They are a sample, and not national figures.)

# %%
children = pd.read_csv("data/nhanes_children.csv")
lecture_weights = np.array([33.38983, 4.16949, -0.32203])
children.head()

# %%
_, panels = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for panel, column, label, four in [
    (panels[0], "age_years", "age (years)", [4, 6, 9, 10]),
    (panels[1], "weight_kg", "weight (kg)", [17, 21, 28, 31]),
]:
    panel.plot(children["height_cm"], children[column], ".", alpha=0.2, label="the survey")
    panel.plot([103, 116, 132, 138], four, "kD", label="the lecture's four children")
    panel.set(xlabel="height (cm)", ylabel=label)
    panel.legend(loc="upper left")
plt.show()

# %% [markdown]
# ### 1. Fit the survey
#
# Fit the same model, $\text{weight} = b + w_1 \times \text{age} + w_2 \times \text{height}$, to
# **all** the children, in the table's own units. The least-squares weights solve the normal
# equations
#
# $$X^T X \, \mathbf{w} = X^T \mathbf{y}$$
#
# where $X$ is the $2571 \times 3$ augmented design matrix and $\mathbf{y}$ is the column
# `weight_kg`. Any least-squares solver will do; `np.linalg.lstsq` returns four things, of which the
# solution is the first. Set `survey_weights` to the vector $(b, w_1, w_2)$, in that order, to at
# least 2 decimals.

# %%
# Your working: build the design matrix and fit it here.

# %% exercise="survey_weights" slides="18, 35-37"
survey_weights = ...

# %% [markdown]
# ### 2. Compare the two models
#
# Work out the mean squared error on all 2,571 children, with no half and no square root,
#
# $$\text{MSE} = \frac{1}{N} \, \lVert X\mathbf{w} - \mathbf{y} \rVert^2$$
#
# for your weights (`"survey"`) and for `lecture_weights` (`"lecture"`). Do not round the weights
# first. Each MSE may be rounded to a whole number.

# %% exercise="survey_errors" slides="24, 36, 42"
survey_errors = {"survey": ..., "lecture": ...}

# %% [markdown]
# An MSE is one number, and residuals tell you more. Where does each model go wrong? Does even the
# better one miss a pattern that a straight line cannot follow?

# %%
if ready("survey_weights"):
    _, panels = plt.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
    models = {"The lecture's weights": lecture_weights, "Your weights": survey_weights}
    for panel, (title, model) in zip(panels, models.items()):
        bias, per_year, per_cm = np.ravel(model).astype(float)
        estimate = bias + per_year * children["age_years"] + per_cm * children["height_cm"]
        panel.plot(children["height_cm"], estimate - children["weight_kg"], ".", alpha=0.2)
        panel.axhline(0, color="black")
        panel.set(title=title, xlabel="height (cm)")
    panels[0].set_ylabel("predicted minus true weight (kg)")
    plt.show()

# %% [markdown] written="why_the_sign_changed" slides="37, 42, 46"
# The lecture's model had a far smaller *training* error than yours, yet it is much worse on the
# survey, and its $w_2$, for height, has the opposite sign. Explain both facts in three or four
# sentences. Count its samples and its parameters, and look again at the plot of age against height.

# %% [markdown]
# ## Part 2. Which penguins are Chinstraps?
#
# Kristen Gorman and the Palmer Station in Antarctica measured 344 penguins of three species from
# 2007 to 2009 (Gorman, Williams and Fraser, 2014; published as a data set by Horst, Hill and
# Gorman, 2020). Your task is to tell from two measurements of its bill whether a penguin is a
# **Chinstrap (class 1)** or one of the **other two species (class 0)**.

# %%
penguins = pd.read_csv("data/penguins.csv")
bill_columns = ["bill_length_mm", "bill_depth_mm"]
penguins.head()

# %% [markdown]
# Real tables have gaps, which pandas shows as `NaN`. This cell counts them.

# %%
penguins.isna().sum()

# %% [markdown]
# ### 3. Missing values
#
# A single `NaN` among the features turns every weight into `NaN`, so those rows must go. But a gap
# in a column that we do not use, such as `sex`, is no reason to lose a bird.
#
# Write `drop_incomplete(table, columns)`. `table` is a DataFrame and `columns` a list of some of
# its column names. Return a new DataFrame without the rows that lack a value in **any of those
# columns**. Keep **all** the table's columns, and keep the rows in their order.


# %% exercise="drop_incomplete" slides="10-12"
def drop_incomplete(table, columns):
    """The rows of the table that have a value in each of the given columns."""
    raise NotImplementedError


# %%
if ready("drop_incomplete"):
    print(len(drop_incomplete(penguins, bill_columns)), "of", len(penguins), "penguins are left.")

# %% [markdown]
# ### 4. Features on one scale
#
# Gradient descent is slow when the features are far from 0 or have different spreads, so we
# *standardise* each one:
#
# $$z = \frac{x - m}{s} \qquad m = \frac{1}{N}\sum_{i=1}^{N} x^{(i)} \qquad
# s = \sqrt{\frac{1}{N}\sum_{i=1}^{N} \big(x^{(i)} - m\big)^2}$$
#
# The mean $m$ and the standard deviation $s$ are part of the model, so they come from the
# **training set alone**, even when it is the test set that is being scaled. Note that $s$
# **divides by $N$**, as NumPy does. pandas divides by $N - 1$ unless you tell it otherwise.
#
# Write `prepare(table, train, columns)`. `table` is a DataFrame of $M$ rows to be converted,
# `train` is the training DataFrame, and `columns` lists the names of $n$ features, which have no
# gaps and are not constant. Return the $M \times (n + 1)$ design matrix of `table` as a NumPy
# array: **ones first**, then the standardised features in the order of `columns`.


# %% exercise="prepare" slides="18, 36, 45"
def prepare(table, train, columns):
    """The augmented design matrix of table, standardised with the statistics of train."""
    raise NotImplementedError


# %% [markdown]
# ### 5. The learning algorithm
#
# Logistic regression predicts $\sigma(X\mathbf{w})$, where $\sigma(t) = 1 / (1 + e^{-t})$. One step
# of gradient descent on its mean log loss, with the learning rate $\eta$, is
#
# $$\mathbf{w} \leftarrow \mathbf{w} - \eta \, \frac{1}{N} X^T
# \big(\sigma(X\mathbf{w}) - \mathbf{y}\big)$$
#
# Write `fit_logistic(X, y, w0, learning_rate, n_steps)`. `X` is $N \times (n + 1)$ and **already
# augmented**, `y` holds $N$ labels, each 0 or 1, and `w0` is the starting vector of $n + 1$
# weights. Take exactly `n_steps` steps, each on all the samples and with no penalty. Return the
# final weights, and leave `w0` as it was.


# %% exercise="fit_logistic" slides="51, 62, 69"
def fit_logistic(X, y, w0, learning_rate, n_steps):
    """The weights after n_steps of gradient descent on the log loss, starting from w0."""
    raise NotImplementedError


# %% [markdown]
# ### 6. Train the classifier
#
# A classifier like this would be used on next season's birds, so we test it in the same way. Put
# your pieces together:
#
# 1. Drop the penguins that lack a value in `bill_columns`.
# 2. Split them by `year`: 2007 and 2008 are the **training set**, and 2009 is held out as the
#    **test set**. You should have 223 and 119 birds.
# 3. Prepare the training set's design matrix from `bill_columns`. Its labels are 1 where
#    `species` is `"Chinstrap"`, and 0 elsewhere.
# 4. Start from zero weights, and take 1,000 steps with a learning rate of 1.
#
# Set `penguin_weights` to the resulting vector (bias, bill length, bill depth), to at least
# 2 decimals.

# %%
# Your working: clean, split, prepare and fit here.

# %% exercise="penguin_weights" slides="45, 58, 69"
penguin_weights = ...

# %% [markdown]
# The *decision boundary* is the line on which the probability is 0.5. Here it is, among the
# training birds. Can any straight line cut the Chinstraps off from both other species?

# %%
if ready("prepare", "penguin_weights"):
    shown = pd.read_csv("data/penguins.csv").query("year < 2009 and bill_length_mm > 0")
    lengths, depths = np.meshgrid(np.linspace(31, 61, 30), np.linspace(12.5, 22, 30))
    mesh = pd.DataFrame({"bill_length_mm": lengths.ravel(), "bill_depth_mm": depths.ravel()})
    heights = np.asarray(prepare(mesh, shown, bill_columns)) @ np.ravel(penguin_weights)
    plt.figure(figsize=(8, 4.5))
    for (species, birds), marker in zip(shown.groupby("species"), "xo^"):
        plt.plot(birds["bill_length_mm"], birds["bill_depth_mm"], marker, alpha=0.7, label=species)
    plt.contour(lengths, depths, heights.reshape(lengths.shape), levels=[0], colors="black")
    plt.plot([], [], "k", label="probability 0.5")
    plt.xlabel("bill length (mm)")
    plt.ylabel("bill depth (mm)")
    plt.legend(loc="lower left")
    plt.show()

# %% [markdown]
# ### 7. Test it
#
# Only now use the 119 birds of 2009. Prepare them with the training set's statistics, and predict
# "Chinstrap" where the probability is 0.5 or more. Set `penguin_confusion` to the $2 \times 2$
# matrix of counts, `[[TP, FN], [FP, TN]]`. This is the lecture's layout, and not scikit-learn's:
#
# | | Predicted Chinstrap | Predicted other |
# |---|---|---|
# | **Truly Chinstrap** | TP | FN |
# | **Truly other** | FP | TN |

# %%
# Your working: predict the test set and count here.

# %% exercise="penguin_confusion" slides="36, 55-56"
penguin_confusion = ...

# %% [markdown]
# ### 8. Score it
#
# From your confusion matrix, work out these numbers between 0 and 1, to at least 2 decimals:
#
# - `"accuracy"`: the fraction of the test birds that are classified rightly.
# - `"precision"`: the fraction of the birds predicted to be Chinstraps that are Chinstraps.
# - `"recall"`: the fraction of the Chinstraps that are found.
# - `"baseline"`: the accuracy, on the test set, of a classifier that always answers "other".

# %% exercise="penguin_scores" slides="56-57"
penguin_scores = {"accuracy": ..., "precision": ..., "recall": ..., "baseline": ...}

# %% [markdown] written="penguin_report" slides="42, 46-47, 56"
# A biologist asks whether she can rely on your classifier to pick out Chinstraps. Answer her in
# four or five sentences, using your scores. Suggest one change that might improve the model, and
# say how you would judge that change without spoiling the test set.
