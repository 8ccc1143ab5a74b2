"""Practice problems for a handout, worked out ahead so that no solution code goes with them."""

import inspect
import json
import random
import re
from collections import Counter
from typing import Any

from ..checks.declarations import Problem, Topic
from ..checks.kinds.typed import tells_apart
from ..checks.kinds.value import is_blank
from ..checks.notebook.cells import read_text
from ..checks.wire.compare import WrongForm
from ..errors import UserError
from .solutions import Solutions, authors_code

_PROBLEMS = 30
_MAX_DRAWS = 600
_DECLARATION = re.compile(r"(?m)^@practice_topic\s+def (\w+)")


def practice_bank(solutions: Solutions) -> dict[str, Any]:
    """The course secret has no part in it, so it can say nothing about anyone's paper."""
    topics = solutions.practice_topics()
    if solutions.generators and topics:
        raise UserError(f"{_file(solutions)}: an assignment with personal numbers has no practice.")
    with authors_code(solutions.root):
        return {
            "topics": {each.function.__name__: _topic(solutions, each) for each in topics},
            "elsewhere": {} if solutions.generators else _elsewhere(solutions),
        }


def _file(solutions: Solutions) -> str:
    return f"solutions/{solutions.assignment}/practice.py"


def _elsewhere(solutions: Solutions) -> dict[str, str]:
    """Other assignments are read and not run, so that a fault in one cannot stop this one."""
    return {
        topic: path.parent.name
        for path in sorted(solutions.root.glob("solutions/*/practice.py"))
        if path.parent.name != solutions.assignment
        for topic in _DECLARATION.findall(read_text(path.read_bytes()))
    }


def _topic(solutions: Solutions, topic: Topic) -> dict[str, Any]:
    """A draw is kept if it is new, and if no mistake gives its right answer."""
    name = topic.function.__name__
    where = f"{_file(solutions)}: {name}"
    summary = " ".join((inspect.getdoc(topic.function) or "").split())
    if not summary:
        raise UserError(f"{where} needs a docstring, which `practice()` lists.")
    rng = random.Random(f"practice/{solutions.assignment}/{name}")
    problems: dict[str, dict[str, Any]] = {}
    unclear: Counter[str] = Counter()
    for _ in range(_MAX_DRAWS):
        problem = _as_data(topic.function(rng), where)
        harmless = _harmless_mistakes(problem, where)
        unclear.update(harmless)
        if not harmless:
            problems.setdefault(problem["question"], problem)
        if len(problems) == _PROBLEMS:
            break
    if not problems:
        advice = unclear.most_common(1)[0][0]
        raise UserError(f"{where}: the mistake {advice!r} keeps giving the right answer.")
    return {"summary": summary, "problems": list(problems.values())}


def _as_data(problem: Any, where: str) -> dict[str, Any]:
    if not isinstance(problem, Problem):
        raise UserError(f"{where} must return a Problem.")
    texts = problem.question, problem.working
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise UserError(f"{where} needs a question and its working, both as text.")
    if not isinstance(problem.mistakes, dict):
        raise UserError(f"{where}: `mistakes` must be a dict from advice to a wrong answer.")
    if problem.decimals not in range(13):
        raise UserError(f"{where}: `decimals` must be a whole number from 0 to 12.")
    data = {
        "question": inspect.cleandoc(problem.question).strip(),
        "answer": problem.answer,
        "working": inspect.cleandoc(problem.working).strip(),
        "mistakes": list(problem.mistakes.items()),
        "decimals": int(problem.decimals),
    }
    try:
        return json.loads(json.dumps(data, default=_as_number))
    except TypeError:
        raise UserError(f"{where}: an answer is made of numbers, words, lists and dicts.") from None


def _as_number(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else float(value)


def _harmless_mistakes(problem: dict[str, Any], where: str) -> list[str]:
    right, decimals = problem["answer"], problem["decimals"]
    parts = right if isinstance(right, dict) else {}
    if right in ([], {}) or any(map(is_blank, [right, *parts.values()])):
        raise UserError(f"{where} has an empty answer.")
    for advice, wrong in problem["mistakes"]:
        named = wrong if isinstance(wrong, dict) else {}
        if bool(named) != bool(parts) or named.keys() - parts.keys():
            form = f"a dict of some of {', '.join(parts)}" if parts else "a value, and not a dict"
            raise UserError(f"{where}: the mistake {advice!r} must be {form}.")
    try:
        tells_apart(right, right, decimals)  # reads every part, even those with no mistake
        return [a for a, wrong in problem["mistakes"] if not tells_apart(right, wrong, decimals)]
    except WrongForm as wrong_form:
        raise UserError(f"{where} has an answer that cannot be typed: {wrong_form}") from None
