"""Practice problems for a handout, worked out ahead so that no solution code goes with them."""

import inspect
import json
import random
import re
from collections import Counter
from dataclasses import asdict, replace
from typing import Any

from ..checks.declarations import Diagnosis, Problem, Topic
from ..checks.kinds.registry import describe_kinds, kind_of
from ..checks.kinds.typed import is_an_object, make_key, tells_apart
from ..checks.kinds.value import is_blank
from ..checks.notebook.cells import read_text
from ..checks.wire.convert import WrongForm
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
        problem = _well_formed(topic.function(rng), where)
        harmless = _harmless_mistakes(problem, where)
        unclear.update(harmless)
        if not harmless and problem.question not in problems:
            problems[problem.question] = _as_data(name, problem)
        if len(problems) == _PROBLEMS:
            break
    if not problems:
        advice = unclear.most_common(1)[0][0]
        raise UserError(f"{where}: the mistake {advice!r} keeps giving the right answer.")
    return {"summary": summary, "problems": list(problems.values())}


def _well_formed(problem: Any, where: str) -> Problem:
    if not isinstance(problem, Problem):
        raise UserError(f"{where} must return a Problem.")
    texts = problem.question, problem.working
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise UserError(f"{where} needs a question and its working, both as text.")
    if not isinstance(problem.mistakes, dict):
        raise UserError(f"{where}: `mistakes` must be a dict from advice to a wrong answer.")
    if problem.decimals not in range(13):
        raise UserError(f"{where}: `decimals` must be a whole number from 0 to 12.")
    question, working = (inspect.cleandoc(text).strip() for text in texts)
    return replace(problem, question=question, working=working, decimals=int(problem.decimals))


def _as_data(topic: str, problem: Problem) -> dict[str, Any]:
    """Numbers and words are smaller than their key, which the handout can make for itself."""
    right, mistakes = problem.answer, list(problem.mistakes.items())
    data = {"question": problem.question, "working": problem.working, "decimals": problem.decimals}
    parts = right.values() if isinstance(right, dict) else [right]
    if all(kind_of(each).name in ("number", "word") for each in parts):
        data |= {"answer": right, "mistakes": mistakes}
    else:
        known = [(Diagnosis("practice", advice), wrong) for advice, wrong in mistakes]
        key = make_key(topic, right, problem.decimals, known)
        data |= {"answer": dict.fromkeys(key.entries) or None, "key": asdict(key)}
    return json.loads(json.dumps(data, default=_as_number))


def _as_number(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else float(value)


def _harmless_mistakes(problem: Problem, where: str) -> list[str]:
    right, decimals = problem.answer, problem.decimals
    parts = right if isinstance(right, dict) else {}
    is_empty = isinstance(right, list | tuple | dict) and not right
    if is_empty or any(map(is_blank, [right, *parts.values()])):
        raise UserError(f"{where} has an empty answer.")
    if is_an_object(right):
        raise UserError(f"{where} has an answer that cannot be typed: give {describe_kinds()}.")
    for advice, wrong in problem.mistakes.items():
        named = wrong if isinstance(wrong, dict) else {}
        if bool(named) != bool(parts) or named.keys() - parts.keys():
            form = f"a dict of some of {', '.join(parts)}" if parts else "a value, and not a dict"
            raise UserError(f"{where}: the mistake {advice!r} must be {form}.")
    try:
        return [
            a for a, wrong in problem.mistakes.items() if not tells_apart(right, wrong, decimals)
        ]
    except WrongForm as wrong_form:
        raise UserError(f"{where} has an answer that cannot be typed: {wrong_form}") from None
