"""From the many ways to type or paste mathematics to one plain way."""

import re
import unicodedata
from collections.abc import Iterable

from .tree import BadFormula

MAX_LENGTH = 1000
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
} | {"Σ": "Sigma", "Φ": "Phi", "Θ": "Theta", "Λ": "Lambda", "Δ": "Delta"}
_SIGNS = {
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("×∗", "*"),
    **dict.fromkeys("·⋅∙•", "·"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("′’", "'"),
    **dict.fromkeys("‖∥", "||"),
    **dict.fromkeys("$`\u200b\u2061\u2062", ""),
    **{"√": " sqrt ", "⊤": "T", "ˆ": "^", "∣": "|", "ŷ": " yhat ", "\u0302": "hat ", "∑": " sum "},
}
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ", "₀₁₂₃₄₅₆₇₈₉"
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_LATEX = [
    (r"\\(left|right|big+[lr]?|Big+[lr]?|displaystyle)(?![a-zA-Z])|\\[,;:! ]", " "),
    (r"\\(\||[lr]?Vert)", "||"),
    (r"\\[lr]?vert", "|"),
    (r"\\cdot", "·"),
    (r"\\times", "*"),
    (r"\\(top|intercal)", "T"),
    (r"\\(?:math\w+|bold\w+|operatorname|text|vec|bm)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\hat\s*\{?\s*(\w)\s*\}?", r" \1hat "),
    (r"\\[dt]?frac\s*(\d)\s*(\w)", r" (\1/\2) "),
    *[(rf"\\[dt]?frac\s*{_BRACED}\s*{_BRACED}", r" ((\1)/(\2)) ")] * 4,  # each round goes deeper
    (r"_\{\s*(\w+)\s*\}", r"_\1"),
    (r"\\(?=[a-zA-Z])", " "),
]
_ESCAPES = dict(zip("\a\b\f\v\t\r\n", "abfvtrn"))
_ESCAPED = re.compile(
    r"[\a\x08\f\v]|\t(?=op|imes|ext|heta|frac|an|au)|\r(?=ight|ho|.ert)|\n(?=abla)"
)
"""Without an `r` before its quotes, Python turns the start of `\\frac` into a control character."""
_AS_A_COLUMN = re.compile(r"\[:, *(None|np\.newaxis)\]|\.reshape\(-1, *1\)")
_LIBRARY = re.compile(
    r"(?<![\w.])(np|numpy|math|sp|sym|sympy|torch)\.(linalg\.)?(?!T\b)(?=[a-zA-Z])"
)


def plain(text: str) -> str:
    """The right-hand side of a formula, in ASCII but for the dot `·`."""
    if len(text) > MAX_LENGTH:
        raise BadFormula(f"it is longer than {MAX_LENGTH} characters")
    if re.search("[<>≤≥≠]|[=!]=", text):
        raise BadFormula("it is a comparison, and not an expression")
    text = _ESCAPED.sub(lambda found: f"\\{_ESCAPES[found[0]]}", text.rpartition("=")[2])
    text = re.sub(f"[{_RAISED}]+", r"^(\g<0>)", text).replace("ᵀ", "^T ")
    text = re.sub(f"[{_LOWERED}]+", r"_\g<0> ", text)
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text.replace("ˆ", "^")).translate(str.maketrans(_SIGNS))
    for pattern, replacement in _LATEX if "\\" in text or "{" in text else []:
        text = re.sub(pattern, replacement, text)
    text = re.sub(f"[{''.join(GREEK)}]", lambda found: f" {GREEK[found[0]]}", text)
    text = re.sub(r"(\w+)\.shape\[([01])\]", lambda x: f" len({x[1]}{'.T' * int(x[2])})", text)
    text = _AS_A_COLUMN.sub("", text)
    text = _LIBRARY.sub("", text).replace("**", "^").replace("{", "(").replace("}", ")")
    return text.strip().removesuffix(".")


def spelling(name: str) -> str:
    """One form for `w_1`, `w1` and `w₁`, and for `λ` and `lambda_`."""
    return re.sub("^(lam|lambd|lamda|lmbda)$", "lambda", re.sub(r"[_\s]", "", plain(name)))


def two_letter_names(names: Iterable[str]) -> list[str]:
    """Those that may be meant as products, such as `wx`."""
    return [x for x in names if re.fullmatch("[A-Za-z][a-z]", x) and x not in GREEK.values()]
