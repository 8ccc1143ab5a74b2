"""A plot is judged by what it shows."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns

from autograder.checks.suite.same_plot import assert_shows
from autograder.checks.wire.outcome import Namespace
from autograder.checks.wire.remote import pack

pytestmark = pytest.mark.quick
plt.switch_backend("agg")
RNG = np.random.default_rng(0)
DATA = {
    "P": RNG.normal(size=(9, 2)),
    "c": np.arange(9) % 3,
    "t": [0.1, 1, 10],
    "plt": plt,
    "sns": sns,
}
DATA |= {"a": [1, 2, 4], "b": [5, 3, 6]}

AXES = "plt.xscale('log'); plt.xlabel('penalty'); plt.ylabel('mean squared error')\n"
TWO = "plt.plot(t, a, label='training'); plt.plot(t, b, label='validation'); plt.legend()\n"
BARE = "one, = plt.plot(t, a); two, = plt.plot(t, b)\n"
CLASSES = "for k in range(3): plt.scatter(*P[c == k].T, label=f'class {k}')\nplt.legend()"


def drawn(code):
    return Namespace({"f": lambda: exec(code, dict(DATA))}).call("f", pack([], {})).value


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        (TWO + AXES, TWO + AXES + "plt.yscale('log'); plt.axhline(2); plt.title('Mine')"),
        (TWO + AXES, BARE + AXES + "plt.legend(['train', 'held out from training'])"),
        (TWO + AXES, BARE + AXES + "plt.legend([two, one], ['CV', 'fit'])"),
        (TWO + AXES, TWO + AXES + "plt.xlabel('λ'); plt.ylabel('score for each penalty')"),
        (TWO + AXES, "plt.figure(); plt.plot([1]); plt.figure()\n" + TWO + AXES),
        (TWO, "plt.close()\n" + TWO + "plt.show(); plt.close()"),
        (TWO, "plt.axvline(1, label='best')\n" + BARE + TWO.replace("plot", "scatter")),
        (TWO + "plt.fill_between(t, a, b)", TWO),
        (
            TWO,
            TWO.replace("label='t", "c='k', ls='--', label='t").replace(
                "label='v", "c='k', label='v"
            ),
        ),
        (TWO, "sns.lineplot(x=t + t, y=a + b, hue=['train'] * 3 + ['val'] * 3)"),
        (CLASSES, "sns.scatterplot(x=P[:, 0], y=P[:, 1], hue=c)"),
        (CLASSES, "sns.scatterplot(x=P[:, 0], y=P[:, 1], style=c)"),
        (CLASSES, "plt.legend(*plt.scatter(*P.T, c=c).legend_elements())"),
        (CLASSES, "for k in (2, 0, 1): plt.plot(*P[c == k].T, 'o', label=k)\nplt.legend()"),
        ("sns.scatterplot(x=P[:, 0], y=P[:, 1], hue=c)", CLASSES),
        ("plt.scatter(*P.T)", CLASSES),
    ],
)
def test_it_shows_the_same(reference, answer):
    assert_shows(drawn(answer), drawn(reference))


@pytest.mark.parametrize(
    ("reference", "answer", "told"),
    [
        (TWO + AXES, BARE + AXES + "plt.legend(['validation', 'training'])", "legend says"),
        (TWO + AXES, TWO + AXES + "plt.legend(['val', 'train'])", "legend says"),
        (TWO + AXES, BARE + AXES + "plt.legend([two, one], ['training', 'test'])", "legend says"),
        (TWO + AXES, BARE + AXES + "plt.legend(['MSE', 'MSE'])", "one name"),
        (TWO + AXES, BARE + AXES, "no legend"),
        (TWO + AXES, TWO + AXES + "plt.xlabel('MSE'); plt.ylabel('lambda')", "other axis"),
        (TWO + AXES, TWO + AXES + "plt.xscale('linear')", "not log"),
        (TWO, TWO.replace("; plt.plot", "; plt.legend(); plt.figure(); plt.plot"), "separate"),
        (TWO, TWO.replace("; plt.plot", "; plt.legend(); plt.show(); plt.plot"), "separate"),
        (TWO, TWO.replace("label", "c='b', label"), "look like one"),
        (CLASSES, CLASSES.replace("label", "color='b', label"), "look like one"),
        (CLASSES, CLASSES.replace("scatter", "plot"), "separate points"),
        (TWO, TWO.replace("t, ", ""), "other values of x"),
        (CLASSES, "plt.scatter(*P.T, label='all'); plt.legend()", "class 0"),
        (CLASSES, "sns.scatterplot(x=P[:, 0], y=P[:, 1], hue=2 - c)", "legend says"),
        (CLASSES, "sns.scatterplot(x=P[:, 1], y=P[:, 0], hue=c)", "x and y exchanged"),
    ],
)
def test_it_shows_something_else(reference, answer, told):
    with pytest.raises(AssertionError, match=told):
        assert_shows(drawn(answer), drawn(reference))
