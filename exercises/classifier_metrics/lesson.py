# %% [markdown]
# # Measuring a classifier
#
# A classifier that is right 98% of the time can be useless. To find out, you need to know *which*
# mistakes it makes. In this lab you will learn to
#
# - count a classifier's hits and mistakes in a confusion matrix,
# - reduce a problem with many classes to one class against the rest,
# - compute accuracy, precision, recall and specificity, and say which one matters when.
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
# ## 1. Two ways to be right, and two ways to be wrong
#
# A **binary classifier** puts each input in exactly one of two classes. The class that we are
# looking for is called **positive**, and the other **negative**. Each prediction is then one of
# four outcomes: a true positive (TP), a true negative (TN), a false positive (FP) or a false
# negative (FN). The second word is what the classifier *said*. The first is whether it was right.
#
# A classifier looks for reptiles, so *reptile* is the positive class. It makes these predictions:
#
# | Animal | Is it a reptile? | The classifier says |
# |---|---|---|
# | tortoise | yes | not a reptile |
# | rabbit | no | not a reptile |
# | cobra | yes | reptile |
# | newt | no | reptile |
#
# Name each outcome with one of `"TP"`, `"TN"`, `"FP"` and `"FN"`.

# %% exercise="reptile_outcomes" slides="55"
reptile_outcomes = {"tortoise": ..., "rabbit": ..., "cobra": ..., "newt": ...}

# %% [markdown]
# ## 2. The confusion matrix
#
# With any number of classes, every prediction is a pair: the true class and the predicted one.
# The **confusion matrix** $C$ counts those pairs:
#
# $$C_{ij} = \text{the number of samples of true class } i \text{ that were predicted as } j.$$
#
# So **rows are the truth and columns are the prediction**. Some books have it the other way round.
# Write `confusion_matrix`.
#
# - **In:** `y_true` and `y_pred`, integer arrays of shape `(N,)`, and the integer `n_classes`.
#   Labels count from 0, so they run up to `n_classes - 1`.
# - **Out:** an array of counts of shape `(n_classes, n_classes)`, with the classes in the order
#   0, 1, 2 and so on. A class that never occurs still has its row and its column, full of zeros.


# %% exercise="confusion_matrix" slides="56-57"
def confusion_matrix(y_true, y_pred, n_classes):
    """Count the samples for each true class (row) and predicted class (column)."""
    raise NotImplementedError


# %% [markdown]
# Try it on real flowers. The rule below guesses the species of 150 irises from a single
# measurement, the length of the sepal: under 5.5 cm is *setosa*, 6.3 cm or more is *virginica*, and
# anything between is *versicolor*.

# %%
iris = pd.read_csv("data/iris.csv")
species_names = ["setosa", "versicolor", "virginica"]
true_species = np.repeat([0, 1, 2], 50)  # the file lists 50 of each, in this order
guessed_species = np.digitize(iris["sepal_length"], [5.5, 6.3])


# %%
def draw_counts(counts, names, title):
    """Draw a confusion matrix, with darker cells for larger counts."""
    counts = np.asarray(counts)
    _, axes = plt.subplots(figsize=(5, 4.6))
    axes.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if count > 0.6 * counts.max() else "black"
        axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=ink)
    axes.set_xticks(range(len(names)), names)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Predicted class", ylabel="True class", title=title)
    plt.show()


# %%
if ready("confusion_matrix"):
    draw_counts(confusion_matrix(true_species, guessed_species, 3), species_names, "Irises")

# %% [markdown]
# Where do the right answers lie? Which two species does the rule confuse most?
#
# ## 3. Reading a confusion matrix
#
# A camera on a road sorts what it sees into four classes. The lecture calls them $C_1$ to $C_4$.
# In Python they are 0 to 3. Here is its confusion matrix, again with the truth in the rows.

# %%
traffic_names = ["car", "pedestrian", "motorbike", "lorry"]
traffic_counts = np.array(
    [
        [52, 3, 7, 2],
        [2, 28, 2, 0],
        [5, 2, 25, 12],
        [1, 1, 9, 40],
    ]
)

# %%
draw_counts(traffic_counts, traffic_names, "Traffic")

# %% [markdown]
# How many samples really belong to each class? Give a list of four whole numbers, in the order
# car, pedestrian, motorbike, lorry.

# %% exercise="class_sizes" slides="57"
class_sizes = ...

# %% [markdown]
# ## 4. Accuracy
#
# The simplest summary of a confusion matrix is the share of all samples that were classified
# rightly:
#
# $$\text{accuracy} = \frac{\text{right predictions}}{\text{all predictions}}.$$
#
# With two classes that is $(TP + TN) / (TP + FN + FP + TN)$. One minus the accuracy is the
# **error rate**. Write `accuracy` for **any number of classes**.
#
# - **In:** `cm`, a square array of counts that are not all zero.
# - **Out:** one number between 0 and 1, neither rounded nor turned into a percentage.


# %% exercise="accuracy" slides="56-57"
def accuracy(cm):
    """The fraction of the samples in a confusion matrix that were classified rightly."""
    raise NotImplementedError


# %%
if ready("accuracy"):
    print(f"Accuracy of the road camera: {float(np.ravel(accuracy(traffic_counts))[0]):.3f}")

# %% [markdown]
# ## 5. One class against the rest
#
# Accuracy does not say how well the camera finds *cars*. For that, call one class positive and
# merge all the others into a single negative class. The result is a binary confusion matrix:
#
# | | Predicted positive | Predicted negative |
# |---|---|---|
# | **Truly positive** | TP | FN |
# | **Truly negative** | FP | TN |
#
# We always write it as `[[TP, FN], [FP, TN]]`, with **the positive class first**. Take care with
# code from elsewhere: scikit-learn puts the negative class first, as does your own
# `confusion_matrix` when label 1 means positive.
#
# First by hand. Work out this table for the road camera with **car** as the positive class, and
# give it as a 2 x 2 `np.array` of whole numbers, which your functions can take. Every sample lands
# in exactly one of the four cells.

# %% exercise="car_table" slides="57"
car_table = ...

# %% [markdown]
# Now for any class of any confusion matrix. Write `one_vs_rest`.
#
# - **In:** `cm`, a square array of counts for two or more classes with the truth in its rows, and
#   `positive`, the index of the positive class, **counting from 0**.
# - **Out:** the counts `[[TP, FN], [FP, TN]]`, as an array of shape `(2, 2)`.


# %% exercise="one_vs_rest" slides="56-57"
def one_vs_rest(cm, positive):
    """Merge every class but `positive` into one, and return [[TP, FN], [FP, TN]]."""
    raise NotImplementedError


# %%
if ready("one_vs_rest"):
    draw_counts(one_vs_rest(traffic_counts, 3), ["lorry", "other"], "Lorries against the rest")

# %% [markdown]
# The camera took 7 cars for motorbikes. Which of these four cells are they in?
#
# ## 6. Precision, recall and specificity
#
# Three ratios each ask a different question of the binary table. The next three functions all have
# the same form.
#
# - **In:** `cm2`, an array of counts of shape `(2, 2)`, laid out as `[[TP, FN], [FP, TN]]`.
#   You may assume that the ratio's denominator is not zero.
# - **Out:** one number between 0 and 1, neither rounded nor turned into a percentage.
#
# **Precision:** when the classifier says "positive", how often is it right? It matters when a false
# alarm is costly, as when a real email is thrown away as spam.
#
# $$\text{precision} = \frac{TP}{TP + FP}$$


# %% exercise="precision" slides="56-57"
def precision(cm2):
    """The fraction of the positive predictions that are right."""
    raise NotImplementedError


# %% [markdown]
# **Recall**, also called **sensitivity:** of the samples that really are positive, how many does
# the classifier find? It matters when a miss is costly, as when a car fails to see a pedestrian.
#
# $$\text{recall} = \frac{TP}{TP + FN}$$


# %% exercise="recall" slides="56-57"
def recall(cm2):
    """The fraction of the truly positive samples that are found."""
    raise NotImplementedError


# %% [markdown]
# **Specificity:** of the samples that really are negative, how many does the classifier leave
# alone? It matters when negatives are so common that a small share of them is still a crowd.
#
# $$\text{specificity} = \frac{TN}{TN + FP}$$


# %% exercise="specificity" slides="56"
def specificity(cm2):
    """The fraction of the truly negative samples that are predicted to be negative."""
    raise NotImplementedError


# %% [markdown]
# How well does the camera find cars? Work out the three ratios from your `car_table`, by hand or
# with your functions. Give fractions between 0 and 1, to at least 3 decimals.

# %% exercise="car_scores" slides="57"
car_scores = {"precision": ..., "recall": ..., "specificity": ...}

# %% [markdown]
# Here are the same ratios with each class in turn as the positive one.

# %%
if ready("one_vs_rest", "precision", "recall", "specificity"):
    _tables = [np.asarray(one_vs_rest(traffic_counts, k)) for k in range(4)]
    _bars = [
        ("precision", precision, "white", "///"),
        ("recall", recall, "tab:blue", ""),
        ("specificity", specificity, "lightgrey", ".."),
    ]
    plt.figure(figsize=(7, 4))
    for _slot, (_name, _ratio, _colour, _hatch) in enumerate(_bars):
        _heights = [float(np.ravel(_ratio(table))[0]) for table in _tables]
        _places = np.arange(4) + 0.28 * (_slot - 1)
        _style = {"color": _colour, "hatch": _hatch, "edgecolor": "black"}
        plt.bar_label(plt.bar(_places, _heights, 0.28, label=_name, **_style), fmt="%.2f")
    plt.xticks(range(4), traffic_names)
    plt.xlabel("Positive class")
    plt.ylabel("Ratio")
    plt.ylim(0, 1.08)
    plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    plt.show()

# %% [markdown]
# Which class gives the camera most trouble? Why is specificity high even for that one?
#
# ## 7. When accuracy misleads
#
# Of 1,000 people who are screened for a disease, 20 have it, and they are the positive class.
# Test A simply tells everybody that they are healthy. Test B measures something. Before you run the
# second cell, guess which has the higher accuracy.

# %%
screening_tests = {
    "A": np.array([[0, 20], [0, 980]]),
    "B": np.array([[18, 2], [49, 931]]),
}

# %%
if ready("accuracy", "precision", "recall", "specificity"):
    _ratios = {
        "accuracy": accuracy,
        "recall": recall,
        "specificity": specificity,
        "precision": precision,
    }
    for _test, _table in screening_tests.items():
        print(f"Test {_test}")
        for _name, _ratio in _ratios.items():
            if (_test, _name) == ("A", "precision"):
                print("  precision    0/0, since it never says 'ill'")
            else:
                print(f"  {_name:12} {float(np.ravel(_ratio(_table))[0]):.3f}")

# %% [markdown] written="when_accuracy_misleads" slides="55-57"
# Which test would you use to screen people? In three to five sentences, explain why accuracy is a
# poor guide here, which ratio shows the difference that matters, and what the price of your choice
# is. Quote numbers from the two tables.

# %% [markdown]
# ## More practice
#
# To score another classifier on paper, run `practice("confusion_matrix")` in a new cell, as often
# as you like. It checks your answer and can show the working. It is not marked.
