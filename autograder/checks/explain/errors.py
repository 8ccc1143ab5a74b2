"""Advice for the common errors whose cause can be read from the exception's type and message."""

import re

from ..declarations import Diagnosis
from ..wire.outcome import Failure

MISSING_LIBRARY = "missing_library"
_REMOVED_FROM_NUMPY = (
    "mat|asfarray|float_?|int|bool8|complex_?|object|str|product|cumproduct|alltrue|sometrue"
    "|round_|NaN|NAN|Inf|Infinity|infty|PINF|NINF|math|trapz|row_stack|in1d|asscalar|msort"
)
# Each cause has a pattern for "ExceptionName: message", the id of its diagnosis, and its advice.
# The first pattern that matches is used.
_CAUSES = [
    (
        r"^AttributeError: .*(was removed in the NumPy"
        rf"|'numpy' has no attribute '({_REMOVED_FROM_NUMPY})')",
        "removed_from_numpy",
        "That name was removed in a newer version of NumPy. What does the current one call it?",
    ),
    (
        r"^RecursionError",
        "calls_itself",
        "The function calls itself without end. Does its name hide a function that you imported?",
    ),
    (
        r"^TypeError: (.*bitwise_xor|unsupported operand type\(s\) for \^)",
        "caret_for_power",
        "In Python `^` is not a power. Which operator is?",
    ),
    (
        r"^TypeError: only (length-1|size-1|0-dimensional) arrays can be converted",
        "array_used_as_number",
        "A whole array reached something that takes one number, such as `float` or a `math` "
        "function. Should it be an array there, and if so does NumPy have that function?",
    ),
    (
        r"^ValueError: The truth value of an array",
        "array_in_condition",
        "`if`, `and`, `max` and `min` need one truth value, and got one for each entry. "
        "How can NumPy choose entry by entry?",
    ),
    (
        r"^ValueError: (matmul: .*mismatch|shapes .* not aligned|solve1?: .*mismatch)",
        "product_shapes",
        "In a matrix product, the left side needs as many columns as the right side has rows. "
        "Write down both shapes: is the order wrong, or a transpose missing or extra?",
    ),
    (
        r"^ValueError: (operands could not be broadcast|non-broadcastable output)",
        "elementwise_shapes",
        "`*`, `+` and `-` work entry by entry, and were given two shapes that do not match. "
        "Write down both shapes: is one the wrong array, or should this be a matrix product?",
    ),
    (
        r"^ValueError: all the input array",
        "joined_shapes",
        "Arrays that are joined need the same number of dimensions, and the same length along the "
        "edge where they meet. What are their shapes, and along which axis are you joining them?",
    ),
    (
        r"^LinAlgError: Last 2 dimensions",
        "not_square",
        "`inv` and `solve` need a square matrix. Which matrix in the formula is square?",
    ),
    (
        r"^LinAlgError: Singular matrix",
        "singular",
        "The matrix that you solve with has no inverse, though the right one has. Print it for "
        "this example: does a row or a column repeat, or hold only zeros?",
    ),
    (
        r"^TypeError: list indices must be integers or slices, not tuple",
        "list_indexed_as_array",
        "A nested list cannot be indexed as `[row, column]`. How can you make an array of it?",
    ),
    (
        r"^IndexError: (arrays used as indices|only integers)|^TypeError: .*indices must be int",
        "index_not_integer",
        "An index must be a whole number. What is the type of the one that you use there?",
    ),
    (
        r"^IndexError: (index -?\d+ is out of bounds|(list|tuple) index out of range)",
        "index_past_the_end",
        "An index lies past the end, and positions count from 0. For this input, how many entries "
        "are there, and which one is asked for?",
    ),
    (
        r"^ValueError: (too many|not enough) values to unpack",
        "unpacked",
        "The names on the left are not as many as the values on the right. How many values are "
        "there, and is that so for every input?",
    ),
    (
        r"^TypeError: (.*stack.* takes 1 positional|only integer scalar arr|Cannot interpret '\d)",
        "not_one_argument",
        "NumPy takes a shape, or the arrays to join, as one argument, and an index as a whole "
        "number. What is each argument or index there?",
    ),
    (
        r"^(AttributeError|TypeError): .*'NoneType'",
        "none_used",
        "Something there is None. Where does it come from: a method that works in place, or a "
        "function with no `return`?",
    ),
    (
        r"^TypeError: ('[\w.]*(int|float)\d*' object is not (iterable|subscriptable)|"
        r"argument of type '(int|float)')",
        "number_used_as_sequence",
        "A single number is used where a list or an array is needed. Which one is it?",
    ),
    (
        r"^UFuncTypeError: Cannot cast ufunc",
        "integer_array",
        "An array of integers cannot take fractions in place. How could it start as floats?",
    ),
    (
        r"^UnboundLocalError",
        "undefined_name",
        "That variable has no value yet. Which line gives it one, and has that line run by then?",
    ),
    (
        r"^NameError",
        "undefined_name",
        "That name has no value there. Is it misspelt, or defined in a cell that you deleted?",
    ),
    (
        r"^ModuleNotFoundError",
        MISSING_LIBRARY,
        "The grader does not have that module. If it is a file of yours, did you hand it in? "
        "If it is a library, can you do without it?",
    ),
    (
        r"^TypeError: '[\w.]+' object is not callable",
        "not_callable",
        "Something that is not a function is being called. Is a `*` missing before a bracket, "
        "or has a variable taken a function's name?",
    ),
]


def gist(text: str) -> str:
    """Reduce an error about the shapes in a matrix product to the two sizes that do not match.

    `@` and `dot` word that error differently, and this makes them equal. Other text is unchanged.
    """
    if found := re.search(r"^matmul: .*size (\d+) is different from (\d+)", text):
        return f"{found[2]} by {found[1]}"
    if found := re.search(r"not aligned: (\d+) \(dim \d\) != (\d+)", text):
        return f"{found[1]} by {found[2]}"
    return text


def find_cause(failure: Failure, parameters: list[str]) -> Diagnosis | None:
    """The diagnosis of an error, or None. `parameters` are those that the exercise asks for."""
    # An error with no line of the student's comes from the call itself, and not from the body.
    if failure.kind == "TypeError" and not failure.line and "argument" in failure.text:
        advice = f"The checks call it with ({', '.join(parameters)}). Are those its parameters?"
        return Diagnosis("changed_signature", advice)
    for pattern, name, advice in _CAUSES:
        if re.search(pattern, f"{failure.kind}: {failure.text}"):
            return Diagnosis(name, advice)
    return None
