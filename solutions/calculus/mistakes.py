"""Wrong answers that learners give in calculus, and hints."""

import math
from typing import Any

import numpy as np

from autograder.checks import Vector, mistakes

from . import reference

HINTS = {
    "differentiate": [
        "Write each coefficient's power under it. Which term disappears?",
        "With m coefficients the powers run from m - 1 down to 0. Each multiplies its coefficient.",
        "`np.arange` counts down if its step is -1, and the slice `[:-1]` drops the last entry.",
    ],
    "quadratic_by_hand": [
        "Differentiate, set the result to zero, and solve for x.",
        "Differentiate once more, and look up the sign in the table.",
    ],
    "cubic_by_hand": [
        "The derivative is a quadratic, so it can have two zeros.",
        r"$ax^2 + bx + c$ is zero at $\frac{-b \pm \sqrt{b^2 - 4ac}}{2a}$. "
        "Use the a, b and c of f', not of f.",
        "This time f'' depends on x. Put each of your two points into it.",
    ],
    "stationary_points": [
        "There are four steps: differentiate, find the zeros, keep the real ones, and sort.",
        "You want each z with f'(z) = 0 whose imaginary part is, in size, below 1e-9.",
        "The result of `np.roots` has `.real` and `.imag`. A boolean mask selects from an array, "
        "and `np.sort` returns a sorted copy.",
    ],
    "classify_point": [
        "The second derivative is the derivative of the derivative.",
        "Find the single number f''(x0). Deal with zero first, then with the two signs.",
        "`np.polyval` evaluates coefficients at a point, and `abs` gives a number's size.",
    ],
    "lengths_by_hand": [
        "For the norm: square each entry, add, and take the root.",
        "For the distance: subtract coordinate by coordinate, then take the norm of the result.",
    ],
    "norm2": [
        "This is Pythagoras, with as many sides as x has entries.",
        "Square every entry, add up the squares, and take one square root at the end.",
        "`** 2` squares a whole array. `np.sum` and `np.sqrt` do the rest.",
    ],
    "distance": [
        "Which vector leads from a to b? The distance is its length.",
        "d(a, b) = ‖b - a‖₂: subtract first, and square afterwards.",
        "`-` subtracts arrays entry by entry, and you have a function for a length.",
    ],
    "chord_gap": [
        "You need f at three places: a, b, and the point that is a fraction t of the way between.",
        "The chord mixes the heights f(a) and f(b) in the same shares as that point mixes a and b.",
        "`np.polyval` gives each of the three heights.",
    ],
    "convexity": [
        "Sketch each graph over its whole domain. Is it a bowl, a dome, or some of each?",
        "Differentiate twice. Does f'' keep to one sign, for negative x too where that is allowed?",
    ],
}


def _real_zeros(coefficients: Vector) -> Vector:
    zeros = np.roots(coefficients)
    return np.sort(zeros[np.abs(zeros.imag) < 1e-9].real)


def _all_zeros_of_slope(coefficients: Vector) -> Vector:
    return np.roots(np.polyder(coefficients))


def _powers(coefficients: Vector) -> Vector:
    return np.arange(len(coefficients))[::-1]


def _bend(coefficients: Vector, x: Any) -> Any:
    return np.polyval(np.polyder(coefficients, 2), x)


def _verdict(value: Any) -> str:
    return "inconclusive" if abs(value) < 1e-9 else "minimum" if value > 0 else "maximum"


@mistakes("differentiate", slide=21)
class Differentiate:
    lowest_power_first = lambda coefficients: np.polyder(coefficients[::-1])[::-1]
    """This treats the first coefficient as the constant. Which power does ours belong to?"""
    powers_one_too_high = lambda coefficients: (coefficients * (_powers(coefficients) + 1))[:-1]
    """Each coefficient is multiplied by one more than its power. What is the degree of a polynomial
    with four coefficients?"""
    powers_one_too_low = lambda coefficients: (coefficients * (_powers(coefficients) - 1))[:-1]
    """Each coefficient is multiplied by one less than its power. Is it the old power that comes
    down, or the new one?"""
    powers_count_up = lambda coefficients: coefficients[:-1] * np.arange(1, len(coefficients))
    """The coefficients are multiplied by 1, 2, 3 and so on. Which has the highest power?"""
    constant_kept = lambda coefficients: coefficients * _powers(coefficients)
    """The constant leaves a 0 at the end, so every other term keeps its old power. How many
    coefficients should the derivative have?"""
    leading_zero = lambda coefficients: np.r_[0, np.polyder(coefficients)]
    """This is the derivative with an extra 0 in front. How many coefficients are asked for?"""
    not_multiplied = lambda coefficients: coefficients[:-1]
    """The constant has gone, and nothing else has changed. What is the derivative of x³?"""
    wrong_end_dropped = lambda coefficients: (coefficients * _powers(coefficients))[1:]
    """The highest term is dropped. Which term vanishes, and at which end is it?"""
    zeros_dropped = lambda coefficients: np.polyder(coefficients)[np.polyder(coefficients) != 0]
    """Coefficients of zero are left out. Without them, how can you tell the others' powers?"""


@mistakes("quadratic_by_hand", slide=21)
class QuadraticByHand:
    height_for_position = {"x0": -7}
    """This is the curve's height at the stationary point. At which x is it reached?"""
    two_lost = {"x0": 6, "second_derivative": 1}
    """What comes down in front when you differentiate x²?"""
    first_derivative = {"second_derivative": 0}
    """The first derivative is zero there. What do you get by differentiating again?"""
    kind_swapped = {"kind": "maximum"}
    """Sketch the parabola. Does it open upwards or downwards? (slide 31)"""


_CUBIC = reference.cubic_by_hand


@mistakes("cubic_by_hand", slide=21)
class CubicByHand:
    signs_flipped = {"left_x0": -1 / 3, "right_x0": 3 / 5}
    """This is a zero of f' with its sign changed. Does the quadratic formula start with b or -b?"""
    order_swapped = dict(zip(_CUBIC, np.roll(np.array([*_CUBIC.values()], dtype=object), 3)))
    """This belongs to the other stationary point. Which of the two has the smaller x?"""
    divided_by_a = {"left_x0": -6 / 5, "right_x0": 2 / 3}
    """This is twice a zero of f'. What is the denominator of the quadratic formula?"""
    kinds_swapped = {"left_kind": "minimum", "right_kind": "maximum"}
    """What sign has f'' at this point, and does that sign make a bowl or a dome? (slide 31)"""
    heights = {"left_second_derivative": 136 / 25, "right_second_derivative": 92 / 27}
    """This is the value of f at that point. Which function tells you how the curve bends?"""
    rounded_too_early = {"right_second_derivative": 13.9}
    """This comes from a rounded x0. What do you get with the exact fraction?"""


@mistakes("stationary_points", slide=21)
class StationaryPoints:
    zeros_of_f = lambda coefficients: _real_zeros(coefficients)
    """These are the zeros of f itself, where the curve meets the axis. Which function is zero where
    the curve is flat?"""
    real_parts_of_zeros_of_f = lambda coefficients: np.sort(np.roots(coefficients).real)
    """These are the real parts of the zeros of f itself. Which function is zero where the curve is
    flat, and which of its zeros count?"""
    second_derivative = lambda coefficients: _real_zeros(np.polyder(coefficients, 2))
    """These are the zeros of f''. How many times do you differentiate for the slope? (slide 31)"""
    integrated = lambda coefficients: _real_zeros(np.polyint(coefficients))
    """These are the zeros of the integral of f. Should the powers go up, or down?"""
    lowest_power_first = lambda coefficients: reference.stationary_points(coefficients[::-1])
    """The coefficients are read lowest power first, as `np.polynomial` reads them. Which power
    comes first in ours?"""
    derivative_reversed = lambda coefficients: _real_zeros(np.polyder(coefficients)[::-1])
    """These are 1 over the right points, which happens when the root finder reads the derivative
    backwards. Which power does it expect first?"""
    not_multiplied = lambda coefficients: _real_zeros(coefficients[:-1])
    """Your derivative only drops the constant. What else does the power rule do to each term?"""
    differences_of_coefficients = lambda coefficients: _real_zeros(np.diff(coefficients))
    """Your derivative is the differences between neighbouring coefficients, as `np.diff` gives.
    What does the power rule do to each term?"""
    numerical_gradient = lambda coefficients: _real_zeros(np.gradient(coefficients))
    """`np.gradient` takes its argument to be heights along a curve, and these are coefficients.
    What does the power rule do to each term?"""
    constant_kept = lambda coefficients: _real_zeros(coefficients * _powers(coefficients))
    """There is always an extra point at 0, which a 0 on the end of the derivative gives. How many
    coefficients should the derivative have?"""
    complex_zeros_kept = lambda coefficients: np.sort(_all_zeros_of_slope(coefficients))
    """The complex zeros of f' are included, and they are not points on the graph. How can you tell
    them from the real ones?"""
    all_zeros_of_f = lambda coefficients: np.sort(np.roots(coefficients))
    """These are the zeros of f itself, complex ones too. Which function is zero where f is flat?"""
    real_parts_kept = lambda coefficients: np.sort(_all_zeros_of_slope(coefficients).real)
    """The real parts of the complex zeros are included, and the slope is not zero there. How can
    you leave those zeros out before you take real parts?"""
    sizes_of_all_zeros = lambda coefficients: np.sort(np.abs(_all_zeros_of_slope(coefficients)))
    """These are the sizes of all the zeros of f', complex ones too. How can you keep just the real
    zeros, with their signs?"""
    signs_flipped = lambda coefficients: np.sort(-reference.stationary_points(coefficients))
    """Every point has the wrong sign. Where is x - 3 zero?"""
    smallest_only = lambda coefficients: reference.stationary_points(coefficients)[0]
    """Only the leftmost point comes back. How many can a polynomial have?"""
    min_of_points = lambda coefficients: min(reference.stationary_points(coefficients))
    """This takes the least of the points, and fails when there are none. How many are asked for?"""
    max_of_points = lambda coefficients: max(reference.stationary_points(coefficients))
    """This takes the greatest of the points, and fails when there are none. How many are wanted?"""
    returns_derivative = lambda coefficients: np.polyder(coefficients)
    """These are the coefficients of f'. What is left to do, to find where it is zero?"""
    quadratics_only = lambda coefficients: np.array([-coefficients[1] / (2 * coefficients[0])])
    """This is -b/(2a), which holds only for a quadratic. What finds the zeros at any degree?"""
    integer_coefficients = lambda coefficients: reference.stationary_points(np.trunc(coefficients))
    """The coefficients lose their fractional parts. Are they turned into integers?"""

    def differentiated_backwards(coefficients):
        """Your derivative treats the first coefficient as the constant. Which power is it for?"""
        return _real_zeros(np.polyder(coefficients[::-1])[::-1])

    def powers_one_too_high(coefficients):
        """Your derivative multiplies each coefficient by one more than its power. What is the
        degree of a polynomial with four coefficients?"""
        return _real_zeros((coefficients * (_powers(coefficients) + 1))[:-1])

    def powers_one_too_low(coefficients):
        """Your derivative multiplies each coefficient by one less than its power. Is it the old
        power that comes down, or the new one?"""
        return _real_zeros((coefficients * (_powers(coefficients) - 1))[:-1])

    def powers_count_up(coefficients):
        """Your coefficients are multiplied by 1, 2, 3 and so on. Whose power is highest?"""
        return _real_zeros(coefficients[:-1] * np.arange(1, len(coefficients)))

    def one_of_each_complex_pair(coefficients):
        """Each pair of complex zeros leaves its real part behind, once. Do you test the size of the
        imaginary part, whichever its sign?"""
        zeros = _all_zeros_of_slope(coefficients)
        return np.sort(zeros[zeros.imag < 1e-9].real)

    def complex_zeros_chosen(coefficients):
        """This keeps the complex zeros and drops the real ones. Which way round is your test?"""
        zeros = _all_zeros_of_slope(coefficients)
        return np.sort(zeros[np.abs(zeros.imag) > 1e-9].real)

    def all_or_nothing(coefficients):
        """When some zeros of f' are complex, the real ones are lost too. Does your test look at
        each zero's imaginary part, or at the type of the array?"""
        zeros = _all_zeros_of_slope(coefficients)
        return np.array([]) if np.iscomplexobj(zeros) else np.sort(zeros)

    def absolute_values(coefficients):
        """Negative points come back positive. What does `abs` do to a negative real number?"""
        return np.sort(np.abs(reference.stationary_points(coefficients)))

    def positive_only(coefficients):
        """Only the positive points come back. Can a curve not be flat at a negative x, or at 0?"""
        points = reference.stationary_points(coefficients)
        return points[points > 0]

    def negatives_dropped(coefficients):
        """The negative points are missing. Is a real number the same thing as a positive one?"""
        points = reference.stationary_points(coefficients)
        return points[points >= 0]

    def zero_dropped(coefficients):
        """A stationary point at x = 0 goes missing. Does your code take 0 for nothing found?"""
        points = reference.stationary_points(coefficients)
        return points[points != 0]

    def unsorted(coefficients):
        """The points are right, but still in the order that `np.roots` gave. Do you sort them, and
        return the sorted result?"""
        zeros = _all_zeros_of_slope(coefficients)
        return zeros[np.abs(zeros.imag) < 1e-9].real

    def first_found_only(coefficients):
        """Only the first real zero that is found comes back. Is `return` inside the loop?"""
        zeros = _all_zeros_of_slope(coefficients)
        return zeros[np.abs(zeros.imag) < 1e-9].real[:1]

    def minima_only(coefficients):
        """These are the minima alone. Is the curve not flat at a maximum too? (slide 31)"""
        points = reference.stationary_points(coefficients)
        return points[_bend(coefficients, points) > 0]

    def maxima_only(coefficients):
        """These are the maxima alone. Is the curve not flat at a minimum too? (slide 31)"""
        points = reference.stationary_points(coefficients)
        return points[_bend(coefficients, points) < 0]

    def heights(coefficients):
        """These are the heights f(x) at the stationary points. Which coordinate is asked for?"""
        return np.polyval(coefficients, reference.stationary_points(coefficients))

    def sorted_heights(coefficients):
        """These are the heights at the stationary points, sorted. At which x are they reached?"""
        return np.sort(np.polyval(coefficients, reference.stationary_points(coefficients)))

    def with_heights(coefficients):
        """Each point comes with its height. Can you return the x values alone?"""
        return [
            (x, float(np.polyval(coefficients, x))) for x in _real_zeros(np.polyder(coefficients))
        ]

    def fails_above_cubics(coefficients):
        """This is right up to cubics, and fails beyond. What finds the zeros at any degree?"""
        if len(coefficients) > 4:
            raise ValueError("degree too high")
        return reference.stationary_points(coefficients)

    def empty_above_cubics(coefficients):
        """It finds nothing beyond cubics. What finds the zeros at any degree?"""
        return reference.stationary_points(coefficients) if len(coefficients) < 5 else np.array([])

    def higher_degrees_read_as_cubics(coefficients):
        """Only the first four coefficients are used. What finds the zeros at any degree?"""
        return reference.stationary_points(coefficients[:4])

    def limited_range(coefficients):
        """Points far from the origin are missed. Can a search of a fixed range find them all?"""
        points = reference.stationary_points(coefficients)
        return points[np.abs(points) <= 100]


@mistakes("classify_point", slide=31)
class ClassifyPoint:
    swapped = lambda coefficients, x0: _verdict(-_bend(coefficients, x0))
    """Minima and maxima have changed places. What is f'' for x², and which does that have?"""
    sign_of_height = lambda coefficients, x0: _verdict(np.polyval(coefficients, x0))
    """Your verdicts follow the sign of f(x0). Does lifting a curve change how it bends?"""
    leading_coefficient = lambda coefficients, x0: _verdict(coefficients[0])
    """Your verdicts follow the sign of the first coefficient. A cubic can have both a minimum and a
    maximum: where does x0 come in?"""
    tested_at_zero = lambda coefficients, x0: _verdict(_bend(coefficients, 0))
    """Your verdicts follow f''(0), the last coefficient of f''. At which x should it be taken?"""
    lowest_power_first = lambda coefficients, x0: _verdict(_bend(coefficients[::-1], x0))
    """You read the coefficients lowest power first. Which comes first in ours? (slide 21)"""

    def zero_is_minimum(coefficients, x0):
        """A second derivative of zero is called a minimum. Does x³ have a minimum at 0?"""
        return "minimum" if _bend(coefficients, x0) >= 0 else "maximum"

    def zero_is_maximum(coefficients, x0):
        """A second derivative of zero is called a maximum. Does x³ have a maximum at 0?"""
        return "minimum" if _bend(coefficients, x0) > 0 else "maximum"

    def always_inconclusive(coefficients, x0):
        """Every verdict is inconclusive. The first derivative is zero at any stationary point:
        which derivative are you testing?"""
        return _verdict(np.polyval(np.polyder(coefficients), x0))

    def size_not_taken(coefficients, x0):
        """Maxima are called inconclusive. All negatives are below 1e-9: what should be compared?"""
        return "inconclusive" if _bend(coefficients, x0) < 1e-9 else "minimum"


@mistakes("lengths_by_hand", slide=22)
class LengthsByHand:
    root_not_taken = {"norm": 121, "distance": 169}
    """This is the sum of the squares. Which step comes last?"""
    not_squared = {"norm": 17, "distance": 19}
    """This adds up the steps along each axis. How does Pythagoras combine them?"""
    root_of_sum = {"norm": 17**0.5, "distance": 19**0.5}
    """This is the root of a plain sum. What happens to each number before it is added?"""
    difference_of_norms = {"distance": 818**0.5 - 259**0.5}
    """This is b's length minus a's. Which comes first, subtracting or the norm? (slide 23)"""
    difference_of_squares = {"distance": (818 - 259) ** 0.5}
    """You square before subtracting. Is 12² - 9² the same as (12 - 9)²? (slide 23)"""


@mistakes("norm2", slide=22)
class Norm2:
    halved_for_root = lambda x: np.sum(x**2) / 2
    """This is half the sum of the squares, and not its root. How does Python read `** 1 / 2`, and
    how does `* 0.5` differ from `** 0.5`?"""
    squared_for_root = lambda x: (x @ x) ** 2
    """The sum of the squares is squared again. Which power is a square root?"""
    sum_of_sizes = lambda x: np.abs(x).sum()
    """This is the 1-norm. Is the root taken of each square, or once of their sum?"""
    largest_size = lambda x: np.abs(x).max()
    """This is the size of the largest entry, the maximum norm. How do the others count in ours?"""
    plain_sum = lambda x: x.sum()
    """This is the sum of the entries, so opposite signs cancel. Where are the squares and root?"""
    square_of_sum = lambda x: abs(x.sum())
    """This is the size of the entries' sum. Which comes first, squaring or adding?"""
    root_of_sum = lambda x: np.sqrt(x.sum())
    """This is the root of the entries' plain sum. What happens to each before it is added?"""
    root_of_negative_sum = lambda x: math.sqrt(x.sum())
    """The root is taken of the entries' plain sum, which can be negative. What prevents that?"""
    root_of_sum_of_sizes = lambda x: np.sqrt(np.abs(x).sum())
    """This is the root of the sum of the entries' sizes. What should be added up instead?"""
    times_two_for_square = lambda x: np.sqrt(np.sum(x * 2))
    """The entries are doubled instead of squared. How do `* 2` and `** 2` differ?"""
    times_two_then_negative_root = lambda x: math.sqrt(np.sum(x * 2))
    """Doubled entries, unlike squares, can have a negative sum. How do `* 2` and `** 2` differ?"""
    sum_squared = lambda x: x.sum() ** 2
    """This is the square of the entries' sum. What should be squared, and which step comes last?"""
    always_one = lambda x: np.sum(x**2) ** (1 // 2)
    """Your result is always 1. Is the power written `1 // 2`, which is 0? If not, is x scaled to
    length 1 before you measure it?"""
    sum_of_roots = lambda x: np.sqrt(x).sum()
    """This adds up the roots of the entries. What should be done to each, and what to the sum?"""
    not_summed = lambda x: np.abs(x)
    """This is the size of each entry: the squares were never added. Does `*` between two vectors,
    or `** 2`, take a sum?"""
    squares_only = lambda x: x**2
    """These are the squares of the entries. Which two steps make one length of them?"""
    outer_product = lambda x: np.sqrt(np.outer(x, x))
    """This is every entry times every other. For a column x, which of xᵀx and xxᵀ is one number?"""
    root_mean_square = lambda x: np.sqrt(np.mean(x**2))
    """The squares are averaged before the root. Does a length use their mean, or their sum?"""
    standard_deviation = lambda x: float(np.std(x))
    """This is the standard deviation, a spread about the mean. From where is a length measured?"""
    number_of_entries = lambda x: len(x)
    """This counts the entries. How long is the arrow from the origin to the point x?"""
    normalised = lambda x: x / reference.norm2(x)
    """This is x scaled to length 1. Which single number did you divide it by?"""
    three_entries_only = lambda x: reference.norm2(x[[0, 1, 2]])
    """This works for exactly three entries, as on the slide. How can it use however many x has?"""
    two_entries_only = lambda x: reference.norm2(x[:2])
    """Only the first two entries are used. The 2 names the norm: how many entries can x have?"""
    first_entry_only = lambda x: abs(x[0])
    """Only the first entry is counted. Is `return` inside the loop?"""
    last_entry_only = lambda x: abs(x[-1])
    """Only the last entry is counted. Is the total added to on every turn of the loop?"""
    first_entry_skipped = lambda x: reference.norm2(x[1:])
    """The first entry is left out. The formula counts from 1: where does Python start?"""
    last_entry_skipped = lambda x: reference.norm2(x[:-1])
    """The last entry is left out. Which is the last index that your `range` gives?"""
    positions_squared = lambda x: reference.norm2(np.arange(len(x)))
    """This is the norm of the positions 0, 1, 2 and so on. Are you squaring `i`, or `x[i]`?"""
    total_starts_at_one = lambda x: np.sqrt(1 + x @ x)
    """The sum of the squares is 1 too large. What does your total start from?"""

    def root_inside_loop(x):
        """The root of the running total is taken after every entry. How often should it be?"""
        total = 0.0
        for entry in x:
            total = math.sqrt(total + entry**2)
        return total


@mistakes("distance", slide=23)
class Distance:
    halved_for_root = lambda a, b: np.sum((b - a) ** 2) / 2
    """This is half the sum of the squares, and not its root. How does Python read `** 1 / 2`, and
    how does `* 0.5` differ from `** 0.5`? (slide 22)"""
    manhattan = lambda a, b: np.abs(b - a).sum()
    """This adds up the steps along each axis: the Manhattan distance. For a straight line, is the
    root taken of each square, or once of their sum?"""
    largest_difference = lambda a, b: np.abs(b - a).max()
    """This is the largest step along any one axis. How do the other coordinates count?"""
    difference_of_norms = lambda a, b: abs(reference.norm2(b) - reference.norm2(a))
    """This is the gap between the lengths of a and b. Two points on one circle have equal lengths:
    is their distance zero?"""
    norm_b_minus_norm_a = lambda a, b: reference.norm2(b) - reference.norm2(a)
    """This is the length of b minus the length of a. Which comes first, subtracting or the norm?"""
    sum_of_norms = lambda a, b: reference.norm2(a) + reference.norm2(b)
    """This is the way from a to the origin and on to b. Which vector goes straight there?"""
    points_added = lambda a, b: reference.norm2(a + b)
    """This is the length of a + b. How far should a point be from itself?"""
    squares_added = lambda a, b: np.sqrt(a @ a + b @ b)
    """The coordinates are squared, and never subtracted. Which vector leads from a to b?"""
    squares_b_minus_a = lambda a, b: np.sqrt(np.sum(b**2 - a**2))
    """The coordinates are squared before subtracting. Is b² - a² the same as (b - a)²?"""
    squares_a_minus_b = lambda a, b: np.sqrt(np.sum(a**2 - b**2))
    """The coordinates are squared before subtracting. Is a² - b² the same as (a - b)²?"""
    size_of_difference_of_squares = lambda a, b: np.sqrt(abs(np.sum(b**2 - a**2)))
    """The coordinates are squared before subtracting. Which should come first?"""
    sizes_of_differences_of_squares = lambda a, b: np.sqrt(np.abs(b**2 - a**2).sum())
    """The coordinates are squared before subtracting, with `abs` to keep the result positive. In
    which order would you not need it?"""
    negative_root_of_b_minus_a = lambda a, b: math.sqrt(np.sum(b**2 - a**2))
    """The coordinates are squared before subtracting, so the sum can be negative. Is b² - a² the
    same as (b - a)²?"""
    negative_root_of_a_minus_b = lambda a, b: math.sqrt(np.sum(a**2 - b**2))
    """The coordinates are squared before subtracting, so the sum can be negative. Is a² - b² the
    same as (a - b)²?"""
    only_b_squared = lambda a, b: np.sqrt(np.sum(a - b**2))
    """Only b is squared. Where must the brackets go to square the whole difference?"""
    only_a_squared = lambda a, b: np.sqrt(np.sum(b - a**2))
    """Only a is squared. Where must the brackets go to square the whole difference?"""
    square_of_sum = lambda a, b: abs(np.sum(b - a))
    """This is the size of the differences' sum, in which opposite steps cancel. Which comes first,
    squaring or adding? (slide 22)"""
    plain_sum = lambda a, b: np.sum(b - a)
    """This is the plain sum of the differences. How does a norm combine them? (slide 22)"""
    root_of_sum = lambda a, b: np.sqrt(np.sum(b - a))
    """This is the root of the plain sum of b - a. What is done to each entry first? (slide 22)"""
    times_two_for_square = lambda a, b: np.sqrt(np.sum((b - a) * 2))
    """The differences are doubled, not squared. How do `* 2` and `** 2` differ? (slide 22)"""
    root_of_sum_of_sizes = lambda a, b: np.sqrt(np.abs(b - a).sum())
    """This is the root of the sum of the differences' sizes. What should be added? (slide 22)"""
    not_summed = lambda a, b: np.abs(b - a)
    """This is the size of the step along each axis. How do they become one length?"""
    vector_from_a_to_b = lambda a, b: b - a
    """This is the vector from a to b. How long is it?"""
    squares_only = lambda a, b: (b - a) ** 2
    """These are the squared differences. Which two steps make one length of them?"""
    root_mean_square = lambda a, b: np.sqrt(np.mean((b - a) ** 2))
    """The squared differences are averaged. Does a length use their mean or sum? (slide 22)"""
    dot_product = lambda a, b: np.sum(a * b)
    """This is aᵀb. Which single vector should be multiplied by itself, and what comes after?"""
    root_of_dot_product = lambda a, b: np.sqrt(a @ b)
    """This is the root of aᵀb. Which single vector should be multiplied by itself?"""
    cosine = lambda a, b: 1 - a @ b / (reference.norm2(a) * reference.norm2(b))
    """This is the cosine distance, which compares only directions. Which distance is asked for?"""
    norm_of_a = lambda a, b: reference.norm2(a)
    """This is the distance from the origin to a. Where does b come in?"""
    norm_of_b = lambda a, b: reference.norm2(b)
    """This is the distance from the origin to b. Where does a come in?"""
    second_point_as_order = lambda a, b: np.linalg.norm(a, b)
    """A whole array went where one value is needed: into an `if`, say, or as the second argument of
    `np.linalg.norm`, which chooses the kind of norm. Which one vector should be measured?"""
    every_pair_of_coordinates = lambda a, b: float(np.linalg.norm(np.subtract.outer(b, a)))
    """Every coordinate of a is compared with every one of b. Are there two nested loops, or a
    column minus a flat vector?"""
    coordinates_mixed_up = lambda a, b: math.hypot(a[1] - a[0], b[1] - b[0])
    """This subtracts coordinates within each point. What does each of `a` and `b` hold?"""
    two_dimensions_only = lambda a, b: reference.distance(a[:2], b[:2])
    """Only the first two coordinates are used. How can you use however many the points have?"""
    three_dimensions_only = lambda a, b: reference.norm2((b - a)[[0, 1, 2]])
    """This needs exactly three coordinates. How can it use however many the points have?"""
    first_coordinate_only = lambda a, b: abs(b[0] - a[0])
    """Only the first coordinate is counted. Is `return` inside the loop?"""
    last_coordinate_only = lambda a, b: abs(b[-1] - a[-1])
    """Only the last coordinate is counted. Is the total added to on every turn of the loop?"""
    first_coordinate_skipped = lambda a, b: reference.distance(a[1:], b[1:])
    """The first coordinate is left out. The formula counts from 1: where does Python start?"""
    last_coordinate_skipped = lambda a, b: reference.distance(a[:-1], b[:-1])
    """The last coordinate is left out. Which is the last index that your `range` gives?"""

    def root_inside_loop(a, b):
        """The root of the running total is taken every round. How often is it due? (slide 22)"""
        total = 0.0
        for step in b - a:
            total = math.sqrt(total + step**2)
        return total


def _chord(coefficients: Vector, a: float, b: float, t: float) -> Any:
    return (1 - t) * np.polyval(coefficients, a) + t * np.polyval(coefficients, b)


def _graph(coefficients: Vector, a: float, b: float, t: float) -> Any:
    return np.polyval(coefficients, (1 - t) * a + t * b)


@mistakes("chord_gap", slide=38)
class ChordGap:
    graph_minus_chord = lambda coefficients, a, b, t: -reference.chord_gap(coefficients, a, b, t)
    """This is the graph minus the chord. Which is on top when the gap is positive?"""
    measured_from_b = lambda coefficients, a, b, t: reference.chord_gap(coefficients, b, a, t)
    """This goes a fraction t of the way from b to a. At which end should t = 0 be?"""
    always_midpoint = lambda coefficients, a, b, t: reference.chord_gap(coefficients, a, b, 0.5)
    """This is always the gap halfway along. Where does t come in?"""
    chord_only = lambda coefficients, a, b, t: _chord(coefficients, a, b, t)
    """This is the height of the chord. What should it be compared with?"""

    def chord_from_b(coefficients, a, b, t):
        """The chord's two weights have changed places. What should its height be at t = 0?"""
        return _chord(coefficients, b, a, t) - _graph(coefficients, a, b, t)

    def graph_at_t(coefficients, a, b, t):
        """The graph is taken at x = t. Which x lies a fraction t of the way from a to b?"""
        return _chord(coefficients, a, b, t) - np.polyval(coefficients, t)

    def lowest_power_first(coefficients, a, b, t):
        """The coefficients are read lowest power first. Which power comes first in ours?"""
        return reference.chord_gap(coefficients[::-1], a, b, t)


@mistakes("convexity", slide=40)
class Convexity:
    bowl_called_concave = {"x**2": "concave", "exp(x)": "concave"}
    """This graph bends upwards. Are its chords above or below, and which word fits? (slide 38)"""
    dome_called_convex = {"sqrt(x)": "convex", "ln(x)": "convex"}
    """This graph rises, but ever more slowly. What sign does that give f''? (slide 38)"""
    turning_point_expected = {"exp(x)": "neither", "sqrt(x)": "neither", "ln(x)": "neither"}
    """A function needs no minimum or maximum to bend one way. Does this f'' ever change sign?"""
    positive_side_only = {"x**3": "convex"}
    """That is true for positive x. What sign has f'' when x is negative?"""
    one_arch_only = {"cos(x)": "concave"}
    """That is true around x = 0. Which way does the graph bend around x = π?"""
    part_of_the_domain = {"x**3": "concave", "cos(x)": "convex"}
    """That is true on part of the domain. Does f'' keep its sign over all of it?"""
