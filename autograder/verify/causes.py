"""One line for each cause, however many checks and cells it breaks."""

import re

_ERROR = re.compile(
    r"\b\w*(?:Error|Exception)\b: .*?(?= \((?:cell|line) \d| \[(?:public|hidden) checks|$)"
)
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_FAILS_A_CHECK = re.compile(r"the reference's (\w+) fails the check")


def each_cause_once(problems: list[str], exercises: list[str]) -> list[str]:
    """The first objection of each cause, which says how many more there are and what they touch."""
    groups: dict[str, list[str]] = {}
    for problem in dict.fromkeys(problems):
        groups.setdefault(_cause(problem, groups), []).append(problem)
    lines = []
    for first, *rest in groups.values():
        others = [x for x in exercises if _names(x, " ".join(rest)) and not _names(x, first)]
        where = f", also in {', '.join(others)}" * bool(others)
        lines.append(first + f" ({len(rest)} more from the same cause{where})" * bool(rest))
    return lines


def _cause(problem: str, earlier: dict[str, list[str]]) -> str:
    """The error, if there is one. A name is undefined because an earlier cell has failed."""
    if _UNDEFINED.search(problem):
        for cause, (first, *_) in earlier.items():
            if "notebook: Skipped" in first and "notebook: Skipped" in problem:
                return cause
    if error := _ERROR.search(problem):
        return re.sub(r"\d+", "", error[0])
    check = _FAILS_A_CHECK.search(problem)
    return check[0] if check else problem


def _names(exercise: str, text: str) -> bool:
    return bool(re.search(rf"(?:: |'s ){exercise}\b", text))
