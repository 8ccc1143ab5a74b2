"""The model answers on classifier metrics, against scikit-learn and the slide's values."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from solutions.classifier_metrics import reference

pytestmark = pytest.mark.quick

seeded = settings(derandomize=True, max_examples=25, deadline=None)


@st.composite
def labelled(draw):
    n_classes = draw(st.integers(2, 6))
    label = st.integers(0, n_classes - 1)
    y_true, y_pred = np.array(draw(st.lists(st.tuples(label, label), min_size=1, max_size=40))).T
    return y_true, y_pred, n_classes, draw(label)


@seeded
@given(labelled())
def test_counts_and_accuracy_agree_with_scikit_learn(case):
    y_true, y_pred, n_classes, positive = case
    labels = np.arange(n_classes)
    cm = reference.confusion_matrix(y_true, y_pred, n_classes)
    assert np.array_equal(cm, metrics.confusion_matrix(y_true, y_pred, labels=labels))
    assert reference.accuracy(cm) == pytest.approx(metrics.accuracy_score(y_true, y_pred))
    negative_first = metrics.multilabel_confusion_matrix(y_true, y_pred, labels=labels)[positive]
    assert np.array_equal(reference.one_vs_rest(cm, positive), np.flip(negative_first))


@seeded
@given(st.lists(st.integers(1, 300), min_size=4, max_size=4))
def test_ratios_agree_with_scikit_learn(counts):
    y_true, y_pred = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    cm2 = np.reshape(counts, (2, 2))
    assert reference.precision(cm2) == pytest.approx(metrics.precision_score(y_true, y_pred))
    assert reference.recall(cm2) == pytest.approx(metrics.recall_score(y_true, y_pred))
    negative_recall = metrics.recall_score(y_true, y_pred, pos_label=0)
    assert reference.specificity(cm2) == pytest.approx(negative_recall)


def test_the_road_camera():
    assert reference.class_sizes.tolist() == [64, 32, 44, 51]
    assert reference.accuracy(reference.traffic_counts) == pytest.approx(145 / 191)
    assert reference.car_table.tolist() == [[52, 12], [8, 119]]
    assert np.array_equal(reference.one_vs_rest(reference.traffic_counts, 0), reference.car_table)
    scores = {"precision": 0.86667, "recall": 0.8125, "specificity": 0.93701}
    assert reference.car_scores(reference.car_table) == pytest.approx(scores, abs=5e-6)
