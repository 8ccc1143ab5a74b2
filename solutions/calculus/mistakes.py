"""Wrong answers that learners give in calculus, and hints."""

import math
from typing import Any

import numpy as np

from autograder.checks import Matrix, Vector, mistake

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
        "ax² + bx + c is zero at (-b ± √(b² - 4ac)) / (2a). Use the a, b and c of f', not of f.",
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


# differentiate


@mistake("differentiate", slide=21)
def differentiate_lowest_power_first(coefficients: Vector) -> Vector:
    """This treats the first coefficient as the constant. Which power does ours belong to?"""
    return np.polyder(coefficients[::-1])[::-1]


@mistake("differentiate", slide=21)
def differentiate_powers_one_too_high(coefficients: Vector) -> Vector:
    """Each coefficient is multiplied by one more than its power. What is the degree of a
    polynomial with four coefficients?"""
    return (coefficients * (_powers(coefficients) + 1))[:-1]


@mistake("differentiate", slide=21)
def differentiate_powers_one_too_low(coefficients: Vector) -> Vector:
    """Each coefficient is multiplied by one less than its power. Is it the old power that comes
    down, or the new one?"""
    return (coefficients * (_powers(coefficients) - 1))[:-1]


@mistake("differentiate", slide=21)
def differentiate_powers_count_up(coefficients: Vector) -> Vector:
    """The coefficients are multiplied by 1, 2, 3 and so on. Which has the highest power?"""
    return coefficients[:-1] * np.arange(1, len(coefficients))


@mistake("differentiate", slide=21)
def differentiate_constant_kept(coefficients: Vector) -> Vector:
    """The constant leaves a 0 at the end, so every other term keeps its old power. How many
    coefficients should the derivative have?"""
    return coefficients * _powers(coefficients)


@mistake("differentiate", slide=21)
def differentiate_leading_zero(coefficients: Vector) -> Vector:
    """This is the derivative with an extra 0 in front. How many coefficients are asked for?"""
    return np.r_[0, np.polyder(coefficients)]


@mistake("differentiate", slide=21)
def differentiate_not_multiplied(coefficients: Vector) -> Vector:
    """The constant has gone, and nothing else has changed. What is the derivative of x³?"""
    return coefficients[:-1]


@mistake("differentiate", slide=21)
def differentiate_wrong_end_dropped(coefficients: Vector) -> Vector:
    """The highest term is dropped. Which term vanishes, and at which end is it?"""
    return (coefficients * _powers(coefficients))[1:]


@mistake("differentiate", slide=21)
def differentiate_zeros_dropped(coefficients: Vector) -> Vector:
    """Coefficients of zero are left out. Without them, how can you tell the others' powers?"""
    slope = np.polyder(coefficients)
    return slope[slope != 0]


# quadratic_by_hand


@mistake("quadratic_by_hand", slide=21)
def quadratic_by_hand_height_for_position() -> dict[str, Any]:
    """This is the curve's height at the stationary point. At which x is it reached?"""
    return {"x0": -7}


@mistake("quadratic_by_hand", slide=21)
def quadratic_by_hand_two_lost() -> dict[str, Any]:
    """What comes down in front when you differentiate x²?"""
    return {"x0": 6, "second_derivative": 1}


@mistake("quadratic_by_hand", slide=21)
def quadratic_by_hand_first_derivative() -> dict[str, Any]:
    """The first derivative is zero there. What do you get by differentiating again?"""
    return {"second_derivative": 0}


@mistake("quadratic_by_hand", slide=31)
def quadratic_by_hand_kind_swapped() -> dict[str, Any]:
    """Sketch the parabola. Does it open upwards or downwards?"""
    return {"kind": "maximum"}


# cubic_by_hand


@mistake("cubic_by_hand", slide=21)
def cubic_by_hand_signs_flipped() -> dict[str, Any]:
    """This is a zero of f' with its sign changed. Does the quadratic formula start with b or -b?"""
    return {"left_x0": -1 / 3, "right_x0": 3 / 5}


@mistake("cubic_by_hand", slide=21)
def cubic_by_hand_order_swapped() -> dict[str, Any]:
    """This is the other stationary point. Which of the two lies further left on the x axis?"""
    return {"left_x0": 1 / 3, "right_x0": -3 / 5}


@mistake("cubic_by_hand", slide=21)
def cubic_by_hand_divided_by_a() -> dict[str, Any]:
    """This is twice a zero of f'. What is the denominator of the quadratic formula?"""
    return {"left_x0": -6 / 5, "right_x0": 2 / 3}


@mistake("cubic_by_hand", slide=31)
def cubic_by_hand_kinds_swapped() -> dict[str, Any]:
    """What sign has f'' at this point, and does that sign make a bowl or a dome?"""
    return {"left_kind": "minimum", "right_kind": "maximum"}


@mistake("cubic_by_hand", slide=21)
def cubic_by_hand_heights() -> dict[str, Any]:
    """This is the value of f at that point. Which function tells you how the curve bends?"""
    return {"left_second_derivative": 136 / 25, "right_second_derivative": 92 / 27}


@mistake("cubic_by_hand", slide=21)
def cubic_by_hand_rounded_too_early() -> dict[str, Any]:
    """This comes from a rounded x0. What do you get with the exact fraction?"""
    return {"right_second_derivative": 13.9}


# stationary_points


@mistake("stationary_points", slide=21)
def stationary_points_zeros_of_f(coefficients: Vector) -> Vector:
    """These are the zeros of f itself, where the curve meets the axis. Which function is zero
    where the curve is flat?"""
    return _real_zeros(coefficients)


@mistake("stationary_points", slide=21)
def stationary_points_real_parts_of_zeros_of_f(coefficients: Vector) -> Vector:
    """These are the real parts of the zeros of f itself. Which function is zero where the curve is
    flat, and which of its zeros count?"""
    return np.sort(np.roots(coefficients).real)


@mistake("stationary_points", slide=31)
def stationary_points_second_derivative(coefficients: Vector) -> Vector:
    """These are the zeros of f''. How many times do you differentiate to get the slope?"""
    return _real_zeros(np.polyder(coefficients, 2))


@mistake("stationary_points", slide=21)
def stationary_points_integrated(coefficients: Vector) -> Vector:
    """These are the zeros of the integral of f. Should the powers go up, or down?"""
    return _real_zeros(np.polyint(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_lowest_power_first(coefficients: Vector) -> Vector:
    """The coefficients are read lowest power first, as `np.polynomial` reads them. Which power
    comes first in ours?"""
    return reference.stationary_points(coefficients[::-1])


@mistake("stationary_points", slide=21)
def stationary_points_derivative_reversed(coefficients: Vector) -> Vector:
    """These are 1 over the right points, which happens when the root finder reads the derivative
    backwards. Which power does it expect first?"""
    return _real_zeros(np.polyder(coefficients)[::-1])


@mistake("stationary_points", slide=21)
def stationary_points_differentiated_backwards(coefficients: Vector) -> Vector:
    """Your derivative treats the first coefficient as the constant. Which power is it for?"""
    return _real_zeros(np.polyder(coefficients[::-1])[::-1])


@mistake("stationary_points", slide=21)
def stationary_points_powers_one_too_high(coefficients: Vector) -> Vector:
    """Your derivative multiplies each coefficient by one more than its power. What is the degree
    of a polynomial with four coefficients?"""
    return _real_zeros((coefficients * (_powers(coefficients) + 1))[:-1])


@mistake("stationary_points", slide=21)
def stationary_points_powers_one_too_low(coefficients: Vector) -> Vector:
    """Your derivative multiplies each coefficient by one less than its power. Is it the old power
    that comes down, or the new one?"""
    return _real_zeros((coefficients * (_powers(coefficients) - 1))[:-1])


@mistake("stationary_points", slide=21)
def stationary_points_powers_count_up(coefficients: Vector) -> Vector:
    """Your derivative multiplies the coefficients by 1, 2, 3 and so on. Which of them has the
    highest power?"""
    return _real_zeros(coefficients[:-1] * np.arange(1, len(coefficients)))


@mistake("stationary_points", slide=21)
def stationary_points_not_multiplied(coefficients: Vector) -> Vector:
    """Your derivative only drops the constant. What else does the power rule do to each term?"""
    return _real_zeros(coefficients[:-1])


@mistake("stationary_points", slide=21)
def stationary_points_differences_of_coefficients(coefficients: Vector) -> Vector:
    """Your derivative is the differences between neighbouring coefficients, as `np.diff` gives.
    What does the power rule do to each term?"""
    return _real_zeros(np.diff(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_numerical_gradient(coefficients: Vector) -> Vector:
    """`np.gradient` takes its argument to be heights along a curve, and these are coefficients.
    What does the power rule do to each term?"""
    return _real_zeros(np.gradient(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_constant_kept(coefficients: Vector) -> Vector:
    """There is always an extra point at 0, which a 0 on the end of the derivative gives. How many
    coefficients should the derivative have?"""
    return _real_zeros(coefficients * _powers(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_complex_zeros_kept(coefficients: Vector) -> Vector:
    """The complex zeros of f' are included, and they are not points on the graph. How can you tell
    them from the real ones?"""
    return np.sort(_all_zeros_of_slope(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_complex_zeros_kept_unsorted(coefficients: Vector) -> Vector:
    """These are all the zeros of f', just as `np.roots` gives them. Which of them are points on the
    graph, and in which order are they asked for?"""
    return _all_zeros_of_slope(coefficients)


@mistake("stationary_points", slide=21)
def stationary_points_all_zeros_of_f(coefficients: Vector) -> Vector:
    """These are the zeros of f itself, complex ones too. Which function is zero where the curve is
    flat?"""
    return np.sort(np.roots(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_all_zeros_of_f_unsorted(coefficients: Vector) -> Vector:
    """These are the zeros of f itself, just as `np.roots` gives them. Which function is zero where
    the curve is flat?"""
    return np.roots(coefficients)


@mistake("stationary_points", slide=21)
def stationary_points_lowest_power_first_complex_kept(coefficients: Vector) -> Vector:
    """The coefficients are read lowest power first, as `np.polynomial` reads them, and complex
    zeros are kept. Which power comes first in ours?"""
    return np.sort(_all_zeros_of_slope(coefficients[::-1]))


@mistake("stationary_points", slide=21)
def stationary_points_real_parts_kept(coefficients: Vector) -> Vector:
    """The real parts of the complex zeros are included, and the slope is not zero there. How can
    you leave those zeros out before you take real parts?"""
    return np.sort(_all_zeros_of_slope(coefficients).real)


@mistake("stationary_points", slide=21)
def stationary_points_real_parts_kept_unsorted(coefficients: Vector) -> Vector:
    """These are the real parts of all the zeros of f', complex ones too, and they are not sorted.
    Which zeros are points on the graph?"""
    return _all_zeros_of_slope(coefficients).real


@mistake("stationary_points", slide=21)
def stationary_points_one_of_each_complex_pair(coefficients: Vector) -> Vector:
    """Each pair of complex zeros leaves its real part behind, once. Do you test the size of the
    imaginary part, whichever its sign?"""
    zeros = _all_zeros_of_slope(coefficients)
    return np.sort(zeros[zeros.imag < 1e-9].real)


@mistake("stationary_points", slide=21)
def stationary_points_complex_zeros_chosen(coefficients: Vector) -> Vector:
    """This keeps the complex zeros and drops the real ones. Which way round is your test?"""
    zeros = _all_zeros_of_slope(coefficients)
    return np.sort(zeros[np.abs(zeros.imag) > 1e-9].real)


@mistake("stationary_points", slide=21)
def stationary_points_all_or_nothing(coefficients: Vector) -> Vector:
    """When some zeros of f' are complex, the real ones are lost too. Does your test look at each
    zero's imaginary part, or at the type of the array?"""
    zeros = _all_zeros_of_slope(coefficients)
    return np.array([]) if np.iscomplexobj(zeros) else np.sort(zeros)


@mistake("stationary_points", slide=21)
def stationary_points_absolute_values(coefficients: Vector) -> Vector:
    """Negative points come back positive. What does `abs` do besides dropping a zero imaginary
    part?"""
    return np.sort(np.abs(reference.stationary_points(coefficients)))


@mistake("stationary_points", slide=21)
def stationary_points_sizes_of_all_zeros(coefficients: Vector) -> Vector:
    """These are the sizes of all the zeros of f', complex ones too. How can you keep just the real
    zeros, with their signs?"""
    return np.sort(np.abs(_all_zeros_of_slope(coefficients)))


@mistake("stationary_points", slide=21)
def stationary_points_positive_only(coefficients: Vector) -> Vector:
    """Only the positive points come back. Can a curve not be flat at a negative x, or at 0?"""
    points = reference.stationary_points(coefficients)
    return points[points > 0]


@mistake("stationary_points", slide=21)
def stationary_points_negatives_dropped(coefficients: Vector) -> Vector:
    """The negative points are missing. Is a real number the same thing as a positive one?"""
    points = reference.stationary_points(coefficients)
    return points[points >= 0]


@mistake("stationary_points", slide=21)
def stationary_points_zero_dropped(coefficients: Vector) -> Vector:
    """A stationary point at x = 0 goes missing. Does your code take 0 to mean that there is
    nothing there?"""
    points = reference.stationary_points(coefficients)
    return points[points != 0]


@mistake("stationary_points", slide=21)
def stationary_points_signs_flipped(coefficients: Vector) -> Vector:
    """Every point has the wrong sign. Where is x - 3 zero?"""
    return np.sort(-reference.stationary_points(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_unsorted(coefficients: Vector) -> Vector:
    """The points are right, but still in the order that `np.roots` gave. Do you sort them, and
    return the sorted result?"""
    zeros = _all_zeros_of_slope(coefficients)
    return zeros[np.abs(zeros.imag) < 1e-9].real


@mistake("stationary_points", slide=21)
def stationary_points_decreasing_order(coefficients: Vector) -> Vector:
    """The points are right, but the largest comes first. Which order is asked for?"""
    return reference.stationary_points(coefficients)[::-1]


@mistake("stationary_points", slide=21)
def stationary_points_returns_set(coefficients: Vector) -> set[float]:
    """This is a set, which has no order. How can you get a sorted list from it?"""
    return set(reference.stationary_points(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_smallest_only(coefficients: Vector) -> float:
    """Only the leftmost point comes back. How many can a polynomial have?"""
    return reference.stationary_points(coefficients)[0]


@mistake("stationary_points", slide=21)
def stationary_points_min_of_points(coefficients: Vector) -> float:
    """This takes the least of the points, and fails when there are none. How many are asked for?"""
    return min(reference.stationary_points(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_max_of_points(coefficients: Vector) -> float:
    """This takes the greatest of the points, and fails when there are none. How many are asked
    for?"""
    return max(reference.stationary_points(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_first_found_only(coefficients: Vector) -> Vector:
    """Only the first real zero that is found comes back. Is `return` inside the loop?"""
    zeros = _all_zeros_of_slope(coefficients)
    return zeros[np.abs(zeros.imag) < 1e-9].real[:1]


@mistake("stationary_points", slide=31)
def stationary_points_minima_only(coefficients: Vector) -> Vector:
    """These are the minima alone. Is the curve not flat at a maximum too?"""
    points = reference.stationary_points(coefficients)
    return points[_bend(coefficients, points) > 0]


@mistake("stationary_points", slide=31)
def stationary_points_maxima_only(coefficients: Vector) -> Vector:
    """These are the maxima alone. Is the curve not flat at a minimum too?"""
    points = reference.stationary_points(coefficients)
    return points[_bend(coefficients, points) < 0]


@mistake("stationary_points", slide=21)
def stationary_points_heights(coefficients: Vector) -> Vector:
    """These are the heights f(x) at the stationary points. Which coordinate is asked for?"""
    return np.polyval(coefficients, reference.stationary_points(coefficients))


@mistake("stationary_points", slide=21)
def stationary_points_sorted_heights(coefficients: Vector) -> Vector:
    """These are the heights f(x) at the stationary points, sorted. At which x are they reached?"""
    return np.sort(np.polyval(coefficients, reference.stationary_points(coefficients)))


@mistake("stationary_points", slide=21)
def stationary_points_with_heights(coefficients: Vector) -> list[tuple[float, float]]:
    """Each point comes with its height. Can you return the x values alone?"""
    return [(x, float(np.polyval(coefficients, x))) for x in _real_zeros(np.polyder(coefficients))]


@mistake("stationary_points", slide=21)
def stationary_points_returns_derivative(coefficients: Vector) -> Vector:
    """These are the coefficients of f'. What is left to do, to find where it is zero?"""
    return np.polyder(coefficients)


@mistake("stationary_points", slide=21)
def stationary_points_quadratics_only(coefficients: Vector) -> Vector:
    """This is -b/(2a), which holds only for a quadratic. What finds the zeros at any degree?"""
    return np.array([-coefficients[1] / (2 * coefficients[0])])


@mistake("stationary_points", slide=21)
def stationary_points_three_coefficients_unpacked(coefficients: Vector) -> list[float]:
    """This needs exactly three coefficients, so it fails beyond quadratics. What finds the zeros at
    any degree?"""
    a, b, _ = coefficients
    return [-b / (2 * a)]


@mistake("stationary_points", slide=21)
def stationary_points_four_coefficients_unpacked(coefficients: Vector) -> Vector:
    """This needs exactly four coefficients, so it fails on all but cubics. What finds the zeros at
    any degree?"""
    a, b, c, _ = coefficients
    return _real_zeros(np.array([3 * a, 2 * b, c]))


@mistake("stationary_points", slide=21)
def stationary_points_fails_above_cubics(coefficients: Vector) -> Vector:
    """This is right up to cubics, and fails beyond. What finds the zeros at any degree?"""
    if len(coefficients) > 4:
        raise ValueError("degree too high")
    return reference.stationary_points(coefficients)


@mistake("stationary_points", slide=21)
def stationary_points_none_above_cubics(coefficients: Vector) -> Vector | None:
    """This is right up to cubics, and returns None beyond. What finds the zeros at any degree?"""
    return reference.stationary_points(coefficients) if len(coefficients) < 5 else None


@mistake("stationary_points", slide=21)
def stationary_points_empty_above_cubics(coefficients: Vector) -> Vector:
    """This is right up to cubics, and finds nothing beyond. What finds the zeros at any degree?"""
    return reference.stationary_points(coefficients) if len(coefficients) < 5 else np.array([])


@mistake("stationary_points", slide=21)
def stationary_points_higher_degrees_read_as_cubics(coefficients: Vector) -> Vector:
    """Anything above a cubic is cut down to its first four coefficients. What finds the zeros at
    any degree?"""
    return reference.stationary_points(coefficients[:4])


@mistake("stationary_points", slide=21)
def stationary_points_none_for_no_points(coefficients: Vector) -> Vector | None:
    """With no stationary points, this returns None. What is asked for in that case?"""
    points = reference.stationary_points(coefficients)
    return points if len(points) else None


@mistake("stationary_points", slide=21)
def stationary_points_limited_range(coefficients: Vector) -> Vector:
    """Points far from the origin are missed. Can a search of a fixed range find them all?"""
    points = reference.stationary_points(coefficients)
    return points[np.abs(points) <= 100]


@mistake("stationary_points", slide=21)
def stationary_points_integer_coefficients(coefficients: Vector) -> Vector:
    """The coefficients lose their fractional parts. Are they turned into integers?"""
    return reference.stationary_points(np.trunc(coefficients))


# classify_point


@mistake("classify_point", slide=31)
def classify_point_swapped(coefficients: Vector, x0: float) -> str:
    """Minima and maxima have changed places. What is f'' for x², and which does that have?"""
    return _verdict(-_bend(coefficients, x0))


@mistake("classify_point", slide=31)
def classify_point_zero_is_minimum(coefficients: Vector, x0: float) -> str:
    """A second derivative of zero is called a minimum. Does x³ have a minimum at 0?"""
    return "minimum" if _bend(coefficients, x0) >= 0 else "maximum"


@mistake("classify_point", slide=31)
def classify_point_zero_is_maximum(coefficients: Vector, x0: float) -> str:
    """A second derivative of zero is called a maximum. Does x³ have a maximum at 0?"""
    return "minimum" if _bend(coefficients, x0) > 0 else "maximum"


@mistake("classify_point", slide=31)
def classify_point_always_inconclusive(coefficients: Vector, x0: float) -> str:
    """Every verdict is inconclusive. The first derivative is zero at any stationary point: which
    derivative are you testing?"""
    return _verdict(np.polyval(np.polyder(coefficients), x0))


@mistake("classify_point", slide=31)
def classify_point_size_not_taken(coefficients: Vector, x0: float) -> str:
    """Maxima are called inconclusive. Any negative number is below 1e-9: what should you compare
    with it?"""
    return "inconclusive" if _bend(coefficients, x0) < 1e-9 else "minimum"


@mistake("classify_point", slide=31)
def classify_point_sign_of_height(coefficients: Vector, x0: float) -> str:
    """Your verdicts follow the sign of f(x0). Does lifting a curve change how it bends?"""
    return _verdict(np.polyval(coefficients, x0))


@mistake("classify_point", slide=31)
def classify_point_leading_coefficient(coefficients: Vector, x0: float) -> str:
    """Your verdicts follow the sign of the first coefficient. A cubic can have both a minimum and
    a maximum: where does x0 come in?"""
    return _verdict(coefficients[0])


@mistake("classify_point", slide=31)
def classify_point_tested_at_zero(coefficients: Vector, x0: float) -> str:
    """Your verdicts follow f''(0), the last coefficient of f''. At which x should it be taken?"""
    return _verdict(_bend(coefficients, 0))


@mistake("classify_point", slide=21)
def classify_point_lowest_power_first(coefficients: Vector, x0: float) -> str:
    """Your verdicts fit the coefficients read lowest power first. Which comes first in ours?"""
    return _verdict(_bend(coefficients[::-1], x0))


# lengths_by_hand


@mistake("lengths_by_hand", slide=22)
def lengths_by_hand_root_not_taken() -> dict[str, float]:
    """This is the sum of the squares. Which step comes last?"""
    return {"norm": 121, "distance": 169}


@mistake("lengths_by_hand", slide=22)
def lengths_by_hand_not_squared() -> dict[str, float]:
    """This adds up the steps along each axis. How does Pythagoras combine them?"""
    return {"norm": 17, "distance": 19}


@mistake("lengths_by_hand", slide=22)
def lengths_by_hand_root_of_sum() -> dict[str, float]:
    """This is the root of a plain sum. What happens to each number before it is added?"""
    return {"norm": 17**0.5, "distance": 19**0.5}


@mistake("lengths_by_hand", slide=23)
def lengths_by_hand_difference_of_norms() -> dict[str, float]:
    """This is the length of b minus the length of a. Which comes first, subtracting or the norm?"""
    return {"distance": 818**0.5 - 259**0.5}


@mistake("lengths_by_hand", slide=23)
def lengths_by_hand_difference_of_squares() -> dict[str, float]:
    """The coordinates were squared before subtracting. Is 12² - 9² the same as (12 - 9)²?"""
    return {"distance": (818 - 259) ** 0.5}


# norm2


@mistake("norm2", slide=22)
def norm2_squared(x: Vector) -> float:
    """This is xᵀx, the square of the norm. The 2 in `norm2` is only its name: which step turns a
    sum of squares into a length?"""
    return np.sum(x**2)


@mistake("norm2", slide=22)
def norm2_halved_for_root(x: Vector) -> float:
    """This is half the sum of the squares, and not its root. How does Python read `** 1 / 2`, and
    how does `* 0.5` differ from `** 0.5`?"""
    return np.sum(x**2) / 2


@mistake("norm2", slide=22)
def norm2_squared_for_root(x: Vector) -> float:
    """The sum of the squares is squared again. Which power is a square root?"""
    return (x @ x) ** 2


@mistake("norm2", slide=22)
def norm2_sum_of_sizes(x: Vector) -> float:
    """This is the sum of the entries' sizes, the 1-norm. Is the root taken of each square, or once
    of their sum?"""
    return np.abs(x).sum()


@mistake("norm2", slide=22)
def norm2_largest_size(x: Vector) -> float:
    """This is the size of the largest entry, the maximum norm. How do the others count in ours?"""
    return np.abs(x).max()


@mistake("norm2", slide=22)
def norm2_plain_sum(x: Vector) -> float:
    """This is the sum of the entries, so opposite signs cancel. Where are the squares and root?"""
    return x.sum()


@mistake("norm2", slide=22)
def norm2_square_of_sum(x: Vector) -> float:
    """This is the size of the entries' sum. Which comes first, squaring or adding?"""
    return abs(x.sum())


@mistake("norm2", slide=22)
def norm2_root_of_sum(x: Vector) -> float:
    """This is the root of the entries' plain sum. What happens to each before it is added?"""
    return np.sqrt(x.sum())


@mistake("norm2", slide=22)
def norm2_root_of_negative_sum(x: Vector) -> float:
    """The root is taken of the entries' plain sum, which can be negative. What prevents that?"""
    return math.sqrt(x.sum())


@mistake("norm2", slide=22)
def norm2_root_of_sum_of_sizes(x: Vector) -> float:
    """This is the root of the sum of the entries' sizes. What should be added up instead?"""
    return np.sqrt(np.abs(x).sum())


@mistake("norm2", slide=22)
def norm2_times_two_for_square(x: Vector) -> float:
    """The entries are doubled instead of squared. How do `* 2` and `** 2` differ?"""
    return np.sqrt(np.sum(x * 2))


@mistake("norm2", slide=22)
def norm2_times_two_then_negative_root(x: Vector) -> float:
    """The entries are doubled instead of squared, so their sum can be negative. How do `* 2` and
    `** 2` differ?"""
    return math.sqrt(np.sum(x * 2))


@mistake("norm2", slide=22)
def norm2_sum_squared(x: Vector) -> float:
    """This is the square of the entries' sum. What should be squared, and which step comes last?"""
    return x.sum() ** 2


@mistake("norm2", slide=22)
def norm2_always_one(x: Vector) -> float:
    """Your result is always 1. Is the power written `1 // 2`, which is 0? If not, is x scaled to
    length 1 before you measure it?"""
    return np.sum(x**2) ** (1 // 2)


@mistake("norm2", slide=22)
def norm2_sum_of_roots(x: Vector) -> float:
    """This adds up the roots of the entries. What should be done to each, and what to the sum?"""
    return np.sqrt(x).sum()


@mistake("norm2", slide=22)
def norm2_not_summed(x: Vector) -> Vector:
    """This is the size of each entry: the squares were never added. Does `*` between two vectors,
    or `** 2`, take a sum?"""
    return np.abs(x)


@mistake("norm2", slide=22)
def norm2_squares_only(x: Vector) -> Vector:
    """These are the squares of the entries. Which two steps make one length of them?"""
    return x**2


@mistake("norm2", slide=22)
def norm2_outer_product(x: Vector) -> Matrix:
    """This is a table of every entry times every other. For a column x, which of xᵀx and xxᵀ is a
    single number?"""
    return np.sqrt(np.outer(x, x))


@mistake("norm2", slide=22)
def norm2_root_mean_square(x: Vector) -> float:
    """The squares are averaged before the root. Does a length use their mean, or their sum?"""
    return np.sqrt(np.mean(x**2))


@mistake("norm2", slide=22)
def norm2_mean_square(x: Vector) -> float:
    """This is the mean of the squares. Does a length divide by n, and which step ends it?"""
    return np.mean(x**2)


@mistake("norm2", slide=22)
def norm2_divided_by_length(x: Vector) -> float:
    """The norm is divided by the number of entries. Is there a division in its formula?"""
    return reference.norm2(x) / len(x)


@mistake("norm2", slide=22)
def norm2_standard_deviation(x: Vector) -> float:
    """This is the standard deviation, a spread about the mean. From where is a length measured?"""
    return float(np.std(x))


@mistake("norm2", slide=22)
def norm2_number_of_entries(x: Vector) -> int:
    """This counts the entries. How long is the arrow from the origin to the point x?"""
    return len(x)


@mistake("norm2", slide=22)
def norm2_normalised(x: Vector) -> Vector:
    """This is x scaled to length 1. Which single number did you divide it by?"""
    return x / reference.norm2(x)


@mistake("norm2", slide=22)
def norm2_three_entries_only(x: Vector) -> float:
    """This works for exactly three entries, as on the slide. How can it use however many x has?"""
    return reference.norm2(x[[0, 1, 2]])


@mistake("norm2", slide=22)
def norm2_three_entries_unpacked(x: Vector) -> float:
    """This needs exactly three entries, and fails on any other length. How can it take them all?"""
    first, second, third = x
    return math.hypot(first, second, third)


@mistake("norm2", slide=22)
def norm2_two_entries_only(x: Vector) -> float:
    """Only the first two entries are used. The 2 names the norm: how many entries can x have?"""
    return reference.norm2(x[:2])


@mistake("norm2", slide=22)
def norm2_first_entry_only(x: Vector) -> float:
    """Only the first entry is counted. Is `return` inside the loop?"""
    return abs(x[0])


@mistake("norm2", slide=22)
def norm2_last_entry_only(x: Vector) -> float:
    """Only the last entry is counted. Is the total added to on every turn of the loop?"""
    return abs(x[-1])


@mistake("norm2", slide=22)
def norm2_first_entry_skipped(x: Vector) -> float:
    """The first entry is left out. The formula counts from 1: where does Python start?"""
    return reference.norm2(x[1:])


@mistake("norm2", slide=22)
def norm2_last_entry_skipped(x: Vector) -> float:
    """The last entry is left out. Which is the last index that your `range` gives?"""
    return reference.norm2(x[:-1])


@mistake("norm2", slide=22)
def norm2_positions_squared(x: Vector) -> float:
    """This is the norm of the positions 0, 1, 2 and so on. Are you squaring `i`, or `x[i]`?"""
    return reference.norm2(np.arange(len(x)))


@mistake("norm2", slide=22)
def norm2_root_inside_loop(x: Vector) -> float:
    """The root of the running total is taken after every entry. How often should that happen?"""
    total = 0.0
    for entry in x:
        total = math.sqrt(total + entry**2)
    return total


@mistake("norm2", slide=22)
def norm2_total_starts_at_one(x: Vector) -> float:
    """The sum of the squares is 1 too large. What does your total start from?"""
    return np.sqrt(1 + x @ x)


# distance


@mistake("distance", slide=23)
def distance_squared(a: Vector, b: Vector) -> float:
    """This is the square of the distance. Which step turns a sum of squares into a length?"""
    return np.sum((b - a) ** 2)


@mistake("distance", slide=22)
def distance_halved_for_root(a: Vector, b: Vector) -> float:
    """This is half the sum of the squares, and not its root. How does Python read `** 1 / 2`, and
    how does `* 0.5` differ from `** 0.5`?"""
    return np.sum((b - a) ** 2) / 2


@mistake("distance", slide=22)
def distance_root_taken_twice(a: Vector, b: Vector) -> float:
    """This is the root of the distance. Has a norm not taken its root already?"""
    return reference.distance(a, b) ** 0.5


@mistake("distance", slide=23)
def distance_manhattan(a: Vector, b: Vector) -> float:
    """This adds up the steps along each axis: the Manhattan distance. For a straight line, is the
    root taken of each square, or once of their sum?"""
    return np.abs(b - a).sum()


@mistake("distance", slide=23)
def distance_largest_difference(a: Vector, b: Vector) -> float:
    """This is the largest step along any one axis. How do the other coordinates count?"""
    return np.abs(b - a).max()


@mistake("distance", slide=23)
def distance_difference_of_norms(a: Vector, b: Vector) -> float:
    """This is the gap between the lengths of a and b. Two points on one circle have equal lengths:
    is their distance zero?"""
    return abs(reference.norm2(b) - reference.norm2(a))


@mistake("distance", slide=23)
def distance_norm_b_minus_norm_a(a: Vector, b: Vector) -> float:
    """This is the length of b minus the length of a. Which comes first, subtracting or the norm?"""
    return reference.norm2(b) - reference.norm2(a)


@mistake("distance", slide=23)
def distance_norm_a_minus_norm_b(a: Vector, b: Vector) -> float:
    """This is the length of a minus the length of b. Which comes first, subtracting or the norm?"""
    return reference.norm2(a) - reference.norm2(b)


@mistake("distance", slide=23)
def distance_sum_of_norms(a: Vector, b: Vector) -> float:
    """This is the way from a to the origin and on to b. Which vector goes straight there?"""
    return reference.norm2(a) + reference.norm2(b)


@mistake("distance", slide=23)
def distance_points_added(a: Vector, b: Vector) -> float:
    """This is the length of a + b. How far should a point be from itself?"""
    return reference.norm2(a + b)


@mistake("distance", slide=23)
def distance_squares_added(a: Vector, b: Vector) -> float:
    """The coordinates of both points are squared and added, and never subtracted. Which vector
    leads from a to b?"""
    return np.sqrt(a @ a + b @ b)


@mistake("distance", slide=23)
def distance_squares_b_minus_a(a: Vector, b: Vector) -> float:
    """The coordinates are squared before subtracting. Is b² - a² the same as (b - a)²?"""
    return np.sqrt(np.sum(b**2 - a**2))


@mistake("distance", slide=23)
def distance_squares_a_minus_b(a: Vector, b: Vector) -> float:
    """The coordinates are squared before subtracting. Is a² - b² the same as (a - b)²?"""
    return np.sqrt(np.sum(a**2 - b**2))


@mistake("distance", slide=23)
def distance_size_of_difference_of_squares(a: Vector, b: Vector) -> float:
    """The coordinates are squared before subtracting. Which should come first?"""
    return np.sqrt(abs(np.sum(b**2 - a**2)))


@mistake("distance", slide=23)
def distance_sizes_of_differences_of_squares(a: Vector, b: Vector) -> float:
    """The coordinates are squared before subtracting, with `abs` to keep the result positive. In
    which order would you not need it?"""
    return np.sqrt(np.abs(b**2 - a**2).sum())


@mistake("distance", slide=23)
def distance_negative_root_of_b_minus_a(a: Vector, b: Vector) -> float:
    """The coordinates are squared before subtracting, so the sum can be negative. Is b² - a² the
    same as (b - a)²?"""
    return math.sqrt(np.sum(b**2 - a**2))


@mistake("distance", slide=23)
def distance_negative_root_of_a_minus_b(a: Vector, b: Vector) -> float:
    """The coordinates are squared before subtracting, so the sum can be negative. Is a² - b² the
    same as (a - b)²?"""
    return math.sqrt(np.sum(a**2 - b**2))


@mistake("distance", slide=23)
def distance_only_b_squared(a: Vector, b: Vector) -> float:
    """Only b is squared. Where must the brackets go to square the whole difference?"""
    return np.sqrt(np.sum(a - b**2))


@mistake("distance", slide=23)
def distance_only_a_squared(a: Vector, b: Vector) -> float:
    """Only a is squared. Where must the brackets go to square the whole difference?"""
    return np.sqrt(np.sum(b - a**2))


@mistake("distance", slide=22)
def distance_square_of_sum(a: Vector, b: Vector) -> float:
    """This is the size of the differences' sum, in which opposite steps cancel. Which comes first,
    squaring or adding?"""
    return abs(np.sum(b - a))


@mistake("distance", slide=22)
def distance_plain_sum(a: Vector, b: Vector) -> float:
    """This is the plain sum of the differences, which can be negative. How does a norm combine
    them?"""
    return np.sum(b - a)


@mistake("distance", slide=22)
def distance_plain_sum_backwards(a: Vector, b: Vector) -> float:
    """This is the plain sum of a - b, which can be negative. How does a norm combine entries?"""
    return np.sum(a - b)


@mistake("distance", slide=22)
def distance_root_of_sum(a: Vector, b: Vector) -> float:
    """This is the root of the plain sum of b - a. What happens to each entry before it is added?"""
    return np.sqrt(np.sum(b - a))


@mistake("distance", slide=22)
def distance_root_of_sum_backwards(a: Vector, b: Vector) -> float:
    """This is the root of the plain sum of a - b. What happens to each entry before it is added?"""
    return np.sqrt(np.sum(a - b))


@mistake("distance", slide=22)
def distance_times_two_for_square(a: Vector, b: Vector) -> float:
    """The entries of b - a are doubled instead of squared. How do `* 2` and `** 2` differ?"""
    return np.sqrt(np.sum((b - a) * 2))


@mistake("distance", slide=22)
def distance_times_two_for_square_backwards(a: Vector, b: Vector) -> float:
    """The entries of a - b are doubled instead of squared. How do `* 2` and `** 2` differ?"""
    return np.sqrt(np.sum((a - b) * 2))


@mistake("distance", slide=22)
def distance_root_of_sum_of_sizes(a: Vector, b: Vector) -> float:
    """This is the root of the sum of the differences' sizes. What should be added up instead?"""
    return np.sqrt(np.abs(b - a).sum())


@mistake("distance", slide=23)
def distance_not_summed(a: Vector, b: Vector) -> Vector:
    """This is the size of the step along each axis. How do they become one length?"""
    return np.abs(b - a)


@mistake("distance", slide=23)
def distance_vector_from_a_to_b(a: Vector, b: Vector) -> Vector:
    """This is the vector from a to b. How long is it?"""
    return b - a


@mistake("distance", slide=23)
def distance_vector_from_b_to_a(a: Vector, b: Vector) -> Vector:
    """This is the vector from b to a. How long is it?"""
    return a - b


@mistake("distance", slide=23)
def distance_squares_only(a: Vector, b: Vector) -> Vector:
    """These are the squared differences. Which two steps make one length of them?"""
    return (b - a) ** 2


@mistake("distance", slide=22)
def distance_root_mean_square(a: Vector, b: Vector) -> float:
    """The squared differences are averaged. Does a length use their mean, or their sum?"""
    return np.sqrt(np.mean((b - a) ** 2))


@mistake("distance", slide=23)
def distance_mean_square(a: Vector, b: Vector) -> float:
    """This is the mean squared difference. Does a distance divide by n, and which step ends it?"""
    return np.mean((b - a) ** 2)


@mistake("distance", slide=23)
def distance_dot_product(a: Vector, b: Vector) -> float:
    """This is aᵀb. Which single vector should be multiplied by itself, and what comes after?"""
    return np.sum(a * b)


@mistake("distance", slide=23)
def distance_root_of_dot_product(a: Vector, b: Vector) -> float:
    """This is the root of aᵀb. Which single vector should be multiplied by itself?"""
    return np.sqrt(a @ b)


@mistake("distance", slide=23)
def distance_cosine(a: Vector, b: Vector) -> float:
    """This is the cosine distance, which compares only directions. Which distance is asked for?"""
    return 1 - a @ b / (reference.norm2(a) * reference.norm2(b))


@mistake("distance", slide=23)
def distance_norm_of_a(a: Vector, b: Vector) -> float:
    """This is the distance from the origin to a. Where does b come in?"""
    return reference.norm2(a)


@mistake("distance", slide=23)
def distance_norm_of_b(a: Vector, b: Vector) -> float:
    """This is the distance from the origin to b. Where does a come in?"""
    return reference.norm2(b)


@mistake("distance", slide=23)
def distance_second_point_as_order(a: Vector, b: Any) -> Any:
    """`np.linalg.norm` measures one vector, and its second argument chooses the kind of norm.
    Which one vector should it be given?"""
    return np.linalg.norm(a, b)


@mistake("distance", slide=23)
def distance_every_pair_of_coordinates(a: Vector, b: Vector) -> float:
    """Every coordinate of a is compared with every one of b. Are there two nested loops, or a
    column minus a flat vector?"""
    return float(np.linalg.norm(np.subtract.outer(b, a)))


@mistake("distance", slide=23)
def distance_coordinates_mixed_up(a: Vector, b: Vector) -> float:
    """This subtracts coordinates within each point. Do `a` and `b` hold the x and y values, or is
    each a point?"""
    return math.hypot(a[1] - a[0], b[1] - b[0])


@mistake("distance", slide=23)
def distance_two_dimensions_only(a: Vector, b: Vector) -> float:
    """Only the first two coordinates are used. How can you use however many the points have?"""
    return reference.distance(a[:2], b[:2])


@mistake("distance", slide=23)
def distance_two_dimensions_unpacked(a: Vector, b: Vector) -> float:
    """This needs points in a plane, and fails on any others. How can it take every coordinate?"""
    across, up = b - a
    return math.hypot(across, up)


@mistake("distance", slide=23)
def distance_three_dimensions_only(a: Vector, b: Vector) -> float:
    """This works for exactly three coordinates, as on the slide. How can it use however many the
    points have?"""
    return reference.norm2((b - a)[[0, 1, 2]])


@mistake("distance", slide=23)
def distance_three_dimensions_unpacked(a: Vector, b: Vector) -> float:
    """This needs exactly three coordinates, and fails otherwise. How can it take them all?"""
    across, along, up = b - a
    return math.hypot(across, along, up)


@mistake("distance", slide=23)
def distance_first_coordinate_only(a: Vector, b: Vector) -> float:
    """Only the first coordinate is counted. Is `return` inside the loop?"""
    return abs(b[0] - a[0])


@mistake("distance", slide=23)
def distance_last_coordinate_only(a: Vector, b: Vector) -> float:
    """Only the last coordinate is counted. Is the total added to on every turn of the loop?"""
    return abs(b[-1] - a[-1])


@mistake("distance", slide=23)
def distance_first_coordinate_skipped(a: Vector, b: Vector) -> float:
    """The first coordinate is left out. The formula counts from 1: where does Python start?"""
    return reference.distance(a[1:], b[1:])


@mistake("distance", slide=23)
def distance_last_coordinate_skipped(a: Vector, b: Vector) -> float:
    """The last coordinate is left out. Which is the last index that your `range` gives?"""
    return reference.distance(a[:-1], b[:-1])


@mistake("distance", slide=22)
def distance_root_inside_loop(a: Vector, b: Vector) -> float:
    """The root of the running total is taken after every coordinate. How often should it be?"""
    total = 0.0
    for step in b - a:
        total = math.sqrt(total + step**2)
    return total


# chord_gap


def _chord(coefficients: Vector, a: float, b: float, t: float) -> Any:
    return (1 - t) * np.polyval(coefficients, a) + t * np.polyval(coefficients, b)


def _graph(coefficients: Vector, a: float, b: float, t: float) -> Any:
    return np.polyval(coefficients, (1 - t) * a + t * b)


@mistake("chord_gap", slide=38)
def chord_gap_graph_minus_chord(coefficients: Vector, a: float, b: float, t: float) -> float:
    """This is the graph minus the chord. Which is on top when the gap is positive?"""
    return -reference.chord_gap(coefficients, a, b, t)


@mistake("chord_gap", slide=38)
def chord_gap_sign_lost(coefficients: Vector, a: float, b: float, t: float) -> float:
    """Your gap is never negative. How would it show a chord that lies below the graph?"""
    return abs(reference.chord_gap(coefficients, a, b, t))


@mistake("chord_gap", slide=38)
def chord_gap_measured_from_b(coefficients: Vector, a: float, b: float, t: float) -> float:
    """This goes a fraction t of the way from b to a. At which end should t = 0 be?"""
    return reference.chord_gap(coefficients, b, a, t)


@mistake("chord_gap", slide=38)
def chord_gap_chord_from_b(coefficients: Vector, a: float, b: float, t: float) -> float:
    """The chord's two weights have changed places. What should its height be at t = 0?"""
    return _chord(coefficients, b, a, t) - _graph(coefficients, a, b, t)


@mistake("chord_gap", slide=38)
def chord_gap_always_midpoint(coefficients: Vector, a: float, b: float, t: float) -> float:
    """This is always the gap halfway along. Where does t come in?"""
    return reference.chord_gap(coefficients, a, b, 0.5)


@mistake("chord_gap", slide=38)
def chord_gap_graph_at_t(coefficients: Vector, a: float, b: float, t: float) -> float:
    """The graph is taken at x = t. Which x lies a fraction t of the way from a to b?"""
    return _chord(coefficients, a, b, t) - np.polyval(coefficients, t)


@mistake("chord_gap", slide=38)
def chord_gap_chord_only(coefficients: Vector, a: float, b: float, t: float) -> float:
    """This is the height of the chord. What should it be compared with?"""
    return _chord(coefficients, a, b, t)


@mistake("chord_gap", slide=38)
def chord_gap_lowest_power_first(coefficients: Vector, a: float, b: float, t: float) -> float:
    """The coefficients are read lowest power first. Which power comes first in ours?"""
    return reference.chord_gap(coefficients[::-1], a, b, t)


# convexity


@mistake("convexity", slide=38)
def convexity_bowl_called_concave() -> dict[str, str]:
    """This graph bends upwards. Do its chords lie above it or below, and which word is that?"""
    return {"x**2": "concave", "exp(x)": "concave"}


@mistake("convexity", slide=38)
def convexity_dome_called_convex() -> dict[str, str]:
    """This graph rises, but ever more slowly. What sign does that give f''?"""
    return {"sqrt(x)": "convex", "ln(x)": "convex"}


@mistake("convexity", slide=40)
def convexity_turning_point_expected() -> dict[str, str]:
    """A function needs no minimum or maximum to bend one way. Does this f'' ever change sign?"""
    return {"exp(x)": "neither", "sqrt(x)": "neither", "ln(x)": "neither"}


@mistake("convexity", slide=40)
def convexity_positive_side_only() -> dict[str, str]:
    """That is true for positive x. What sign has f'' when x is negative?"""
    return {"x**3": "convex"}


@mistake("convexity", slide=40)
def convexity_one_arch_only() -> dict[str, str]:
    """That is true around x = 0. Which way does the graph bend around x = π?"""
    return {"cos(x)": "concave"}


@mistake("convexity", slide=40)
def convexity_part_of_the_domain() -> dict[str, str]:
    """That is true on part of the domain. Does f'' keep its sign over all of it?"""
    return {"x**3": "concave", "cos(x)": "convex"}
